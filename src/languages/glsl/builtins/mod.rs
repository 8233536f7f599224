//! The built-in functions, variables and layout items, each in a table of text.

mod overloads;
mod table;

use std::sync::{Arc, LazyLock};

pub(super) use self::overloads::Overload;
pub(super) use self::table::Entry;
use self::table::{Row, Table};
use super::dialect::{Dialect, Gate};
use super::types::{Constancy, Length, Number, Qualifiers, Storage, Struct, Type, Variable, names};
use crate::languages::c_family::{Loc, Name, Symbol};

pub(super) type BuiltInFunction = Entry<Vec<Overload>>;
/// A struct's row gives a variable of that type.
pub(super) type BuiltInVariable = Entry<Arc<Variable>>;

/// Where an item of `layout(...)` may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stands {
    OnDeclaration,
    /// Alone before `in;` or `out;`. `None` for either.
    Alone(Option<Storage>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LayoutItem {
    pub stands: Stands,
    pub takes_value: bool,
}

static FUNCTIONS: LazyLock<Table<Vec<Overload>>> =
    LazyLock::new(|| Table::new(include_str!("functions.txt"), |_| 1, str::to_owned, overloads::parse));

static VARIABLES: LazyLock<Table<Arc<Variable>>> = LazyLock::new(|| {
    let words_before = |row: &str| if row.starts_with("struct") { 1 } else { 2 };
    Table::new(include_str!("variables.txt"), words_before, str::to_owned, parse_variable)
});

static PRELUDES: LazyLock<Table<Arc<Variable>>> =
    LazyLock::new(|| Table::new(include_str!("preludes.txt"), |_| 2, str::to_owned, parse_variable));

static LAYOUT_ITEMS: LazyLock<Table<LayoutItem>> =
    LazyLock::new(|| Table::new(include_str!("layouts.txt"), |_| 1, str::to_ascii_lowercase, parse_layout_item));

pub(super) fn function(name: &str) -> Option<&'static BuiltInFunction> {
    FUNCTIONS.get(name)
}

pub(super) fn functions() -> impl Iterator<Item = &'static BuiltInFunction> {
    FUNCTIONS.all()
}

/// The structs have no descriptions, and are no variables.
pub(super) fn variable(name: &str) -> Option<&'static BuiltInVariable> {
    name.starts_with("gl_").then(|| VARIABLES.get(name)).flatten().filter(|entry| !entry.docs.is_empty())
}

pub(super) fn variables() -> impl Iterator<Item = &'static BuiltInVariable> {
    VARIABLES.all().filter(|entry| !entry.docs.is_empty())
}

/// A variable that a well-known host declares. `defines` tells whether the file has a function of some name.
pub(super) fn provided(name: &str, defines: impl Fn(&str) -> bool) -> Option<&'static BuiltInVariable> {
    PRELUDES.get(name).filter(|entry| entry.gates().any(|Gate(function)| function.is_empty() || defines(function)))
}

pub(super) fn structure(name: &str) -> Option<Type> {
    let entry = name.starts_with("gl_").then(|| VARIABLES.get(name)).flatten().filter(|entry| entry.docs.is_empty())?;
    Some(entry.rows()[0].1.ty.clone())
}

/// In any case of letters.
pub(super) fn layout_item(name: &str) -> Option<&'static Entry<LayoutItem>> {
    LAYOUT_ITEMS.get(&name.to_ascii_lowercase())
}

pub(super) fn layout_items() -> impl Iterator<Item = &'static Entry<LayoutItem>> {
    LAYOUT_ITEMS.all()
}

impl<T> Entry<T> {
    pub(super) fn is_in(&self, dialect: &Dialect) -> bool {
        self.gates().any(|gate| dialect.allows(gate))
    }

    /// The first row that the dialect has, or else the one that it misses most narrowly.
    pub(super) fn nearest_row(&self, dialect: &Dialect) -> &(Gate, T) {
        self.rows().iter().min_by_key(|(gate, _)| dialect.lack(*gate)).expect("an entry is made for a row")
    }
}

fn plain(name: &str, ty: Type, storage: Storage) -> Variable {
    let name = Name { text: Symbol::new(name), loc: Loc::default() };
    Variable::new(&name, ty, Qualifiers { storage, ..Qualifiers::default() }, Loc::default())
}

fn parse_type(text: &str) -> Type {
    if let Some((element, length)) = text.strip_suffix(']').and_then(|text| text.split_once('[')) {
        let known = length.parse().map_or(Length::Unknown, Length::Known);
        return parse_type(element).array(if length.is_empty() { Length::Unsized } else { known });
    }
    names::built_in(text).map(|(ty, _)| ty).or_else(|| structure(text)).unwrap_or(Type::Unknown)
}

fn parse_variable(name: &str, row: Row) -> Arc<Variable> {
    let Some((keyword, ty)) = row.before.split_once(' ') else {
        let members = row.after.split(", ").filter_map(|member| member.split_once(' '));
        let members = members.map(|(ty, name)| Arc::new(plain(name, parse_type(ty), Storage::Plain))).collect();
        let own = plain(name, Type::Unknown, Storage::Plain);
        return Arc::new(Variable { ty: Type::Struct(Struct::new(&own.name, members, None, own.loc)), ..own });
    };
    let is_written = |storage: &Storage| storage.keyword() == keyword;
    let storage = [Storage::In, Storage::Out, Storage::Uniform].into_iter().find(is_written).unwrap_or(Storage::Const);
    let constancy = if storage == Storage::Const { Constancy::Constant } else { Constancy::Runtime };
    let value = row.after.strip_prefix("= ").and_then(|values| values.split(' ').nth(row.choice)?.parse().ok());
    let value = value.map(|value| [Number::Int(value)].into());
    Arc::new(Variable { constancy, value, ..plain(name, parse_type(ty), storage) })
}

fn parse_layout_item(_: &str, row: Row) -> LayoutItem {
    let stands = match row.before {
        "in" => Stands::Alone(Some(Storage::In)),
        "out" => Stands::Alone(Some(Storage::Out)),
        "either" => Stands::Alone(None),
        _ => Stands::OnDeclaration,
    };
    LayoutItem { stands, takes_value: row.after == "=" }
}
