//! The names of types that the checker knows without a declaration.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Gap, Kind, Scalar, Ty};
use crate::languages::c_family::Symbol;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Type(Ty),
    Former(Former),
}

/// A built-in that makes a type from generic arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Former {
    Vector,
    Matrix,
    Array,
    Pointer,
    Tuple,
    Like,
    ElementOf,
}

static BUILTINS: LazyLock<FxHashMap<Symbol, Builtin>> = LazyLock::new(|| {
    let mut names = FxHashMap::default();
    let mut add = |name: &str, builtin| names.insert(Symbol::new(name), builtin);
    for (name, scalar) in Scalar::ALL.map(|scalar| (scalar.name(), scalar)).into_iter().chain(Scalar::ALIASES) {
        let element = Ty::scalar(scalar);
        add(name, Builtin::Type(element.clone()));
        for rows in 1..=4 {
            add(&format!("{name}{rows}"), Builtin::Type(Ty::vector(&element, rows)));
            for columns in 1..=4 {
                let matrix = Kind::Matrix(element.clone(), Ty::int(rows as i64), Ty::int(columns));
                add(&format!("{name}{rows}x{columns}"), Builtin::Type(Ty::new(matrix)));
            }
        }
    }
    add("void", Builtin::Type(Ty::void()));
    add("__Unknown", Builtin::Type(Ty::unknown(Gap::Library)));
    for (name, former) in [
        ("vector", Former::Vector),
        ("matrix", Former::Matrix),
        ("Array", Former::Array),
        ("Ptr", Former::Pointer),
        ("Tuple", Former::Tuple),
        ("__Like", Former::Like),
        ("__Scalar", Former::ElementOf),
    ] {
        add(name, Builtin::Former(former));
    }
    names
});

impl Builtin {
    pub(crate) fn named(name: &str) -> Option<Builtin> {
        BUILTINS.get(name).cloned()
    }

    pub(crate) fn names() -> impl Iterator<Item = Symbol> {
        BUILTINS.keys().cloned()
    }
}
