//! What the declarations of a program mean.
//!
//! A [`Model`] knows no function body. It works out each fact when it is first asked for, and is replaced as a whole
//! when a declaration changes. It depends on no checker: see [`Evaluator`].

mod access;
mod crowds;
mod declarations;
mod differential;
mod display;
mod evaluator;
mod generics;
mod hierarchy;
mod index;
mod memo;
mod scope;
mod size;

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

pub(crate) use self::access::Visibility;
pub(crate) use self::declarations::{Direction, Parameter, Signature, is_specialized};
pub(crate) use self::differential::Differentiability;
pub(crate) use self::evaluator::Evaluator;
pub(crate) use self::generics::{Bound, Firmness, Solver, Unsolved, element_of, like};
use self::hierarchy::{Extensions, Hierarchy, Reach};
use self::index::{Holder, Index};
pub(crate) use self::index::{Namespace, each_named};
use self::memo::Memo;
pub(crate) use self::memo::{MAX_DEPENDENCIES, MAX_DEPENDENCY_DEPTH};
use self::scope::Using;
pub(crate) use self::scope::{Found, Member, Scope};
use super::consts::Constant;
use super::library;
use super::syntax::ast::{AggregateKind, Ast, ConstraintKind, Decl, DeclKind, ExprKind, ReferenceKind};
use super::types::{Builtin, Def, Kind, Ty, Tys};
use crate::base::config::Target;
use crate::languages::c_family::{Literal, Symbol};

/// A module, with all that it imports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Program {
    pub units: Vec<Unit>,
    /// The first is the one being checked. The rest come in link order.
    pub modules: Vec<Module>,
    pub entry: Option<String>,
    pub stage: Option<String>,
    pub target: Target,
    /// By `-unscoped-enum`.
    pub are_enums_unscoped: bool,
}

/// One file after preprocessing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub ast: Arc<Ast>,
    pub module: usize,
    pub is_hlsl: bool,
    pub is_glsl: bool,
    /// 2018 is the legacy language.
    pub version: u32,
    /// A syntax error or a missing `#include` may hide declarations.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Module {
    pub name: Symbol,
    /// Its imports, and what they export in turn.
    pub sees: Vec<usize>,
    /// Something that it would see was not found.
    pub is_incomplete: bool,
}

/// What follows from a module's text as a whole.
#[derive(PartialEq)]
struct ModuleTraits {
    default_visibility: Visibility,
    uses_glsl: bool,
    /// Names may be missing from it or from its imports.
    is_open: bool,
}

/// Why a declaration has no type or value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unresolvable {
    Circular,
    TooDeep,
}

pub(crate) struct Model {
    pub program: Program,
    evaluator: &'static dyn Evaluator,
    modules: Vec<ModuleTraits>,
    index: Index,
    usings: Vec<Using>,
    /// Some interface equates its associated types, or some extension gives them to generic parameters.
    has_loose_associations: bool,
    types: Memo<Def, Ty>,
    values: Memo<Def, Constant>,
    defaults: Memo<Def, Ty>,
    bases: Memo<Def, Tys>,
    bounds: Memo<Def, Arc<[Bound]>>,
    signatures: Memo<Def, Arc<Signature>>,
    hierarchies: Memo<(Ty, Reach), Arc<Hierarchy>>,
    associated: Memo<Ty, Ty>,
    extensions: Memo<(), Arc<Extensions>>,
    /// By their first declarations.
    crowds: Memo<Def, Arc<crowds::Crowd>>,
    flaws: DashMap<Def, Unresolvable, FxBuildHasher>,
}

fn library_index(section: usize) -> &'static Index {
    static INDEXES: [OnceLock<Index>; library::SECTIONS] = [const { OnceLock::new() }; library::SECTIONS];
    INDEXES[section].get_or_init(|| {
        let mut index = Index::default();
        index.add_unit(Def::LIBRARY + section as u32, library::ast(section), false);
        index
    })
}

/// The indexes of the library's sections that may have `name` in a namespace.
fn library_indexes(namespace: &Namespace, name: &str) -> impl Iterator<Item = &'static Index> {
    let outermost = if namespace.0.is_empty() { name } else { namespace.0.split('.').next().unwrap_or_default() };
    library::declaring(outermost).map(library_index)
}

/// Whether the name is that of a type, and whether of a generic, among the built-ins and in the library.
pub(crate) fn library_meaning(name: &str) -> (bool, bool) {
    if let Some(builtin) = Builtin::named(name) {
        return (true, matches!(builtin, Builtin::Former(_)));
    }
    let decls = library::declaring(name).flat_map(|section| &library::ast(section).decls);
    decls.filter(|decl| decl.name.text == name).fold((false, false), |(is_type, is_generic), decl| {
        let declares_type = matches!(decl.kind, DeclKind::Aggregate { .. } | DeclKind::Alias { .. });
        (is_type || declares_type, is_generic || decl.generics.is_some())
    })
}

fn module_traits(program: &Program) -> Vec<ModuleTraits> {
    let fresh = |module: &Module| ModuleTraits {
        default_visibility: Visibility::Public,
        uses_glsl: false,
        is_open: module.is_incomplete,
    };
    let mut traits: Vec<_> = program.modules.iter().map(fresh).collect();
    let mut has_holes = vec![false; traits.len()];
    let mut is_public = vec![false; traits.len()];
    for unit in &program.units {
        let own = &mut traits[unit.module];
        has_holes[unit.module] |= unit.is_incomplete;
        own.uses_glsl |= unit.is_glsl;
        // A module that uses none of the newer forms is a legacy one, in which everything is public.
        let mut is_modern = unit.version >= 2025;
        for decl in &unit.ast.decls {
            is_modern |= Visibility::written(&decl.modifiers).is_some();
            if let DeclKind::Reference { kind, .. } = decl.kind {
                own.uses_glsl |= kind == ReferenceKind::Import && decl.name.text == "glsl";
                is_modern |= kind != ReferenceKind::Import;
                is_public[unit.module] |= kind == ReferenceKind::Module && decl.modifiers.has("public");
            }
        }
        if is_modern {
            own.default_visibility = Visibility::Internal;
        }
    }
    for (index, (own, module)) in traits.iter_mut().zip(&program.modules).enumerate() {
        own.is_open |= has_holes[index] || module.sees.iter().any(|&seen| has_holes[seen]);
        if is_public[index] {
            own.default_visibility = Visibility::Public;
        }
    }
    traits
}

fn has_loose_associations(ast: &Ast) -> bool {
    ast.decls.iter().any(|decl| {
        let mut constraints = decl.generics.iter().flat_map(|generics| &generics.constraints);
        match decl.kind {
            DeclKind::Other => decl.parent.is_some(),
            DeclKind::AssociatedType { .. } | DeclKind::Aggregate { kind: AggregateKind::Interface, .. } => {
                constraints.any(|constraint| constraint.kind != ConstraintKind::Conforms)
            }
            DeclKind::Extension { target, ref bases, .. } => {
                decl.generics.is_some() && !bases.is_empty() && matches!(ast[target].kind, ExprKind::Name(_))
            }
            _ => false,
        }
    })
}

impl Model {
    pub(crate) fn new(program: Program, evaluator: &'static dyn Evaluator) -> Model {
        let mut index = Index::default();
        for (number, unit) in (0..).zip(&program.units) {
            index.add_unit(number, &unit.ast, program.are_enums_unscoped);
        }
        let own_units = program.units.iter().filter(|unit| unit.module == 0);
        let declarations = own_units.map(|unit| unit.ast.decls.len()).sum();
        let mut model = Model {
            modules: module_traits(&program),
            has_loose_associations: program.units.iter().any(|unit| has_loose_associations(&unit.ast)),
            program,
            evaluator,
            index,
            usings: Vec::new(),
            types: Memo::new(declarations),
            values: Memo::new(0),
            defaults: Memo::new(0),
            bases: Memo::new(0),
            bounds: Memo::new(0),
            signatures: Memo::new(declarations),
            hierarchies: Memo::new(declarations),
            associated: Memo::new(0),
            extensions: Memo::new(0),
            crowds: Memo::new(0),
            flaws: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2),
        };
        model.resolve_usings();
        model.settle_chains();
        model
    }

    /// Whether the two agree in all that follows from the settings, or from their text as a whole.
    pub(crate) fn has_same_frame_as(&self, other: &Model) -> bool {
        let Program { units, modules, entry, stage, target, are_enums_unscoped } = &self.program;
        let (its, frame) =
            (&other.program, |it: &Unit| (it.module, it.is_hlsl, it.is_glsl, it.version, it.is_incomplete));
        units.iter().map(frame).eq(its.units.iter().map(frame))
            && (modules, entry, stage) == (&its.modules, &its.entry, &its.stage)
            && (*target, *are_enums_unscoped) == (its.target, its.are_enums_unscoped)
            && self.modules == other.modules
            && self.has_loose_associations == other.has_loose_associations
            && self.index.has_function_extensions == other.index.has_function_extensions
            && self.index.lent_derivatives == other.index.lent_derivatives
    }

    fn unit(&self, def: Def) -> Option<&Unit> {
        self.program.units.get(def.unit as usize)
    }

    fn index_of(&self, def: Def) -> &Index {
        if def.is_library() { library_index((def.unit - Def::LIBRARY) as usize) } else { &self.index }
    }

    pub(crate) fn ast(&self, unit: u32) -> &Ast {
        self.program
            .units
            .get(unit as usize)
            .map_or_else(|| library::ast((unit - Def::LIBRARY) as usize), |unit| &*unit.ast)
    }

    pub(crate) fn decl(&self, def: Def) -> &Decl {
        &self.ast(def.unit)[def.id]
    }

    pub(crate) fn name(&self, def: Def) -> &Symbol {
        &self.decl(def).name.text
    }

    pub(crate) fn parent(&self, def: Def) -> Option<Def> {
        self.decl(def).parent.map(|id| def.sibling(id))
    }

    /// Whether it is at file or namespace scope.
    pub(crate) fn is_outermost(&self, def: Def) -> bool {
        self.parent(def).is_none_or(|parent| matches!(self.decl(parent).kind, DeclKind::Namespace { .. }))
    }

    /// The declaration itself, then each that encloses it.
    pub(crate) fn ancestors(&self, def: Def) -> impl Iterator<Item = Def> {
        std::iter::successors(Some(def), |&def| self.parent(def))
    }

    /// `None` for the library.
    pub(crate) fn module_of(&self, def: Def) -> Option<usize> {
        self.unit(def).map(|unit| unit.module)
    }

    /// Whether `def` is in the module of `from`, in one that it imports, or in the library.
    pub(crate) fn sees(&self, from: Def, def: Def) -> bool {
        match (self.module_of(from), self.module_of(def)) {
            (Some(from), Some(to)) => from == to || self.program.modules[from].sees.contains(&to),
            (_, to) => to.is_none(),
        }
    }

    pub(crate) fn is_hlsl(&self, def: Def) -> bool {
        self.unit(def).is_some_and(|unit| unit.is_hlsl)
    }

    pub(crate) fn has_unscoped_enums(&self, def: Def) -> bool {
        self.program.are_enums_unscoped && !def.is_library()
    }

    pub(crate) fn uses_glsl(&self, def: Def) -> bool {
        self.module_of(def).is_some_and(|module| self.modules[module].uses_glsl)
    }

    /// Whether a fault that has been reported may hide names from this place.
    pub(crate) fn may_lack_names(&self, def: Def) -> bool {
        self.module_of(def).is_some_and(|module| self.modules[module].is_open)
    }

    /// Whether the type holds an associated type that a constraint we do not follow may equate with another.
    pub(crate) fn may_be_equated(&self, ty: &Ty) -> bool {
        self.has_loose_associations
            && (matches!(ty.kind(), Kind::Associated(..))
                || ty.is_generic() && ty.kind().parts().into_iter().any(|part| self.may_be_equated(part)))
    }

    /// Whether a `where A == B` or `where A(B)` holds inside the declaration.
    pub(crate) fn has_equalities(&self, def: Def) -> bool {
        let generics = self.ancestors(def).filter_map(|outer| self.decl(outer).generics.as_deref());
        generics.flat_map(|generics| &generics.constraints).any(|clause| clause.kind != ConstraintKind::Conforms)
    }

    pub(crate) fn language_version(&self, def: Def) -> u32 {
        self.unit(def).map_or(2018, |unit| unit.version)
    }

    /// Known only once the declaration's type and value have been asked for.
    pub(crate) fn cause(&self, def: Def) -> Option<Unresolvable> {
        self.flaws.get(&def).map(|cause| *cause)
    }

    pub(crate) fn is_marked(&self, def: Def, attribute: &str) -> bool {
        self.decl(def).modifiers.attribute(attribute).is_some()
    }

    /// The text of an attribute such as `[__resource("texture")]`.
    pub(crate) fn marker(&self, def: Def, attribute: &str) -> Option<&str> {
        let argument = *self.decl(def).modifiers.attribute(attribute)?.arguments.first()?;
        match self.ast(def.unit)[argument].kind {
            ExprKind::Literal(Literal::String(ref text)) => Some(text.as_str()),
            _ => None,
        }
    }

    fn kind_of_aggregate(&self, def: Def) -> Option<AggregateKind> {
        if let DeclKind::Aggregate { kind, .. } = self.decl(def).kind { Some(kind) } else { None }
    }

    pub(crate) fn aggregate_kind(&self, ty: &Ty) -> Option<AggregateKind> {
        self.kind_of_aggregate(ty.def()?)
    }

    pub(crate) fn is_interface(&self, def: Def) -> bool {
        self.kind_of_aggregate(def) == Some(AggregateKind::Interface)
    }

    /// Whether it is a member of an interface.
    pub(crate) fn is_requirement(&self, def: Def) -> bool {
        self.parent(def).is_some_and(|parent| self.is_interface(parent))
    }

    pub(crate) fn is_enum(&self, def: Def) -> bool {
        matches!(self.kind_of_aggregate(def), Some(AggregateKind::Enum | AggregateKind::ScopedEnum))
    }

    /// Whether its members belong to a type.
    pub(crate) fn is_type_scope(&self, def: Def) -> bool {
        matches!(self.decl(def).kind, DeclKind::Aggregate { .. } | DeclKind::Extension { .. })
    }

    /// Whether a value of the type holds any type that conforms to it.
    pub(crate) fn is_existential(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), Kind::Both(..)) || ty.def().is_some_and(|def| self.is_interface(def))
    }

    /// The name of a type that the library declares.
    pub(crate) fn library_name(&self, ty: &Ty) -> Option<&str> {
        ty.def().filter(|def| def.is_library()).map(|def| self.name(def).as_str())
    }

    pub(crate) fn library_type(&self, name: &str) -> Option<Ty> {
        let (global, name) = (Namespace::global(), Symbol::new(name));
        library_indexes(&global, &name)
            .find_map(|index| index.get(Holder::Namespace(global.clone()), &name).first())
            .map(|&def| self.type_of(def))
    }
}
