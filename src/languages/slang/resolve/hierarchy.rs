//! What a type inherits, conforms to and is extended by.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::memo::Query;
use super::{Model, Solver, library_index};
use crate::languages::slang::syntax::ast::{AggregateKind, ConstraintKind, DeclKind, ExprId, ExprKind};
use crate::languages::slang::types::{Def, Kind, Scalar, Substitution, Ty, Tys};

/// How many bases and interfaces of one type are followed.
const MAX_SUPERTYPES: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Hierarchy {
    /// The declarations that give the type members, nearest first.
    pub facets: Vec<Facet>,
    /// The type itself, then its bases and interfaces.
    pub supertypes: Vec<Ty>,
    /// It may have members and supertypes besides these.
    pub is_open: bool,
}

#[derive(Debug)]
pub(crate) struct Facet {
    pub container: Def,
    pub substitution: Substitution,
}

/// Which blanket extensions, those of the form `extension<T : I> T`, a hierarchy takes in. Matching one asks about other
/// types, so each question uses the least reach that can answer it, and cost follows the number of extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// None of them.
    Declared,
    /// Those that add an interface.
    Conformances,
    /// All of them.
    Members,
}

/// The outermost part of a type, by which extensions are filed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Scalar(Scalar),
    Vector,
    Matrix,
    Array,
    Pointer,
    Tuple,
    Named(Def),
    /// `extension<T : I> T`
    Any,
    /// An extension of we know not what.
    Unknown,
}

#[derive(Default)]
pub(super) struct Extensions {
    by_head: FxHashMap<Head, Vec<Def>>,
    /// The blanket extensions that add an interface.
    conforming_blankets: Vec<Def>,
}

impl Extensions {
    fn of(&self, head: Head) -> &[Def] {
        self.by_head.get(&head).map_or(&[], Vec::as_slice)
    }

    fn blankets(&self, reach: Reach) -> &[Def] {
        match reach {
            Reach::Declared => &[],
            Reach::Conformances => &self.conforming_blankets,
            Reach::Members => self.of(Head::Any),
        }
    }
}

fn head(ty: &Ty) -> Head {
    match ty.kind() {
        Kind::Scalar(scalar) => Head::Scalar(*scalar),
        Kind::Vector(..) => Head::Vector,
        Kind::Matrix(..) => Head::Matrix,
        Kind::Array(..) => Head::Array,
        Kind::Pointer(..) => Head::Pointer,
        Kind::Tuple(_) => Head::Tuple,
        Kind::Named(def, _) => Head::Named(*def),
        Kind::Param(_) => Head::Any,
        _ => Head::Unknown,
    }
}

struct Builder<'a> {
    model: &'a Model,
    subject: Ty,
    extensions: Arc<Extensions>,
    hierarchy: Hierarchy,
    /// The containers of the facets so far.
    applied: FxHashSet<Def>,
    /// How many supertypes have had their own bases added.
    expanded: usize,
}

impl Builder<'_> {
    fn add(&mut self, ty: &Ty) {
        let supertypes = &mut self.hierarchy.supertypes;
        if ty.is_silent() || supertypes.len() >= MAX_SUPERTYPES {
            self.hierarchy.is_open = true;
        } else if !supertypes.contains(ty) {
            supertypes.push(ty.clone());
        }
    }

    fn add_facet(&mut self, container: Def, substitution: Substitution) {
        let model = self.model;
        self.hierarchy.is_open |= model.decl(container).is_broken || model.is_marked(container, "__open");
        match model.try_bases(container) {
            Some(bases) if !model.is_enum(container) => {
                bases.iter().for_each(|base| self.add(&model.substitute(base, &substitution)));
            }
            Some(bases) => {
                let interfaces = bases.iter().filter(|&base| !base.is_numeric()).cloned();
                interfaces.chain(model.library_type("__EnumType")).for_each(|interface| self.add(&interface));
            }
            None => self.hierarchy.is_open = true,
        }
        self.applied.insert(container);
        self.hierarchy.facets.push(Facet { container, substitution });
    }

    fn expand(&mut self) {
        let model = self.model;
        while let Some(ty) = self.hierarchy.supertypes.get(self.expanded).cloned() {
            self.expanded += 1;
            match ty.kind() {
                Kind::Named(def, _) => {
                    let mut substitution = model.substitution_of(&ty);
                    if model.is_interface(*def) {
                        substitution.bind(&Ty::new(Kind::This(*def)), &self.subject);
                    }
                    self.add_facet(*def, substitution);
                }
                Kind::Both(a, b) => [a, b].into_iter().for_each(|part| self.add(part)),
                Kind::This(interface) => self.add(&model.type_of(*interface)),
                Kind::Param(_) | Kind::Associated(..) => self.add_bounds(&ty),
                Kind::Like(..) | Kind::ElementOf(_) => self.hierarchy.is_open = true,
                _ => {}
            }
            if !ty.is_abstract() {
                let extensions = self.extensions.clone();
                for &extension in extensions.of(head(&ty)) {
                    self.apply(extension, &ty);
                }
            }
        }
    }

    fn apply(&mut self, extension: Def, ty: &Ty) -> bool {
        if self.applied.contains(&extension) {
            return false;
        }
        let solver = Solver::new(self.model, extension).assuming(&self.subject, &self.hierarchy.supertypes);
        let substitution = solver.match_extension(ty);
        substitution.map(|substitution| self.add_facet(extension, substitution)).is_some()
    }

    /// Adds what is declared of a generic parameter or an associated type.
    fn add_bounds(&mut self, ty: &Ty) {
        let model = self.model;
        let (Kind::Param(def) | Kind::Associated(_, def)) = ty.kind() else { return };
        let mut substitution = Substitution::default();
        let mut root = ty;
        if let Kind::Associated(base, _) = ty.kind() {
            let has_owner = |facet: &Facet| Some(facet.container) == model.parent(*def);
            let mut outer = model.hierarchy_within(base, Reach::Declared);
            if !outer.facets.iter().any(has_owner) {
                outer = model.hierarchy_within(base, Reach::Conformances);
            }
            self.hierarchy.is_open |= outer.is_open;
            if let Some(facet) = outer.facets.iter().find(|facet| has_owner(facet)) {
                substitution = facet.substitution.clone();
            }
            self.add_where_clauses(*def, *def, ty, &substitution);
        }
        match model.try_bases(*def) {
            Some(bounds) => bounds.iter().for_each(|bound| self.add(&model.substitute(bound, &substitution))),
            None => self.hierarchy.is_open = true,
        }
        while let Kind::Associated(base, _) = root.kind() {
            root = base;
        }
        let owner = match root.kind() {
            Kind::Param(parameter) => model.parent(*parameter),
            Kind::This(interface) => Some(*interface),
            _ => None,
        };
        // A method may constrain its type's parameter further. Granting that to every method errs towards silence.
        if let Some(owner) = owner {
            for id in model.decl(owner).members().iter().copied().chain([owner.id]) {
                self.add_where_clauses(owner.sibling(id), *def, ty, &Substitution::default());
            }
        }
    }

    /// Only clauses that end in the subject's name are resolved, since the others may need the subject's bounds.
    fn add_where_clauses(&mut self, owner: Def, subject: Def, ty: &Ty, substitution: &Substitution) {
        let model = self.model;
        let name = model.name(subject);
        for constraint in model.decl(owner).generics.iter().flat_map(|generics| &generics.constraints) {
            let names_subject = |side: ExprId| match model.ast(owner.unit)[side].kind {
                ExprKind::Name(ref last) => last == name,
                ExprKind::Member { name: ref last, .. } => last.text == *name,
                _ => false,
            };
            let is_equality = constraint.kind == ConstraintKind::Equals;
            let resolve = |expr| model.substitute(&model.type_in_header(owner, expr), substitution);
            let is_subject = |side| names_subject(side) && resolve(side).may_equal(ty);
            let other = match constraint.kind {
                ConstraintKind::Converts => continue,
                _ if is_subject(constraint.subject) => resolve(constraint.bound),
                ConstraintKind::Equals if is_subject(constraint.bound) => resolve(constraint.subject),
                _ => continue,
            };
            // Two abstract types share their bounds. A body replaces one that equals any other type.
            if is_equality && !other.is_abstract() {
                self.hierarchy.is_open = true;
            } else {
                self.add(&other);
            }
        }
    }

    /// Whether the subject has every interface that the extension's parameter is declared with, whatever their arguments.
    fn may_match(&self, blanket: Def) -> bool {
        let Kind::Param(parameter) = *self.model.type_of(blanket).kind() else { return true };
        let is_supertype = |interface| self.hierarchy.supertypes.iter().any(|ty| ty.def() == Some(interface));
        self.model.bases(parameter).iter().filter_map(Ty::def).all(is_supertype)
    }

    fn build(mut self, reach: Reach) -> Hierarchy {
        let subject = self.subject.clone();
        self.add(&subject);
        self.expand();
        let extensions = self.extensions.clone();
        let mut waiting = extensions.blankets(reach).to_vec();
        // An interface that one extension adds may let another apply.
        loop {
            let known = self.hierarchy.supertypes.len();
            waiting.retain(|&extension| !(self.may_match(extension) && self.apply(extension, &subject)));
            self.expand();
            if self.hierarchy.supertypes.len() == known {
                break;
            }
        }
        self.hierarchy.is_open |= !extensions.of(Head::Unknown).is_empty();
        self.hierarchy
    }
}

impl Model {
    /// With every supertype. For the members that blanket extensions add, see [`Reach::Members`].
    pub(crate) fn hierarchy(&self, ty: &Ty) -> Arc<Hierarchy> {
        self.hierarchy_within(ty, Reach::Conformances)
    }

    pub(crate) fn hierarchy_within(&self, ty: &Ty, reach: Reach) -> Arc<Hierarchy> {
        let blankets = &self.index.blankets;
        let reach = match reach {
            Reach::Members if !blankets.names.is_empty() => reach,
            Reach::Members | Reach::Conformances if blankets.add_interfaces => Reach::Conformances,
            _ => Reach::Declared,
        };
        let build = || {
            let extensions = self.extensions();
            let hierarchy = Hierarchy { is_open: extensions.is_none(), ..Hierarchy::default() };
            let extensions = extensions.unwrap_or_default();
            let applied = FxHashSet::default();
            Arc::new(
                Builder { model: self, subject: ty.clone(), extensions, hierarchy, applied, expanded: 0 }.build(reach),
            )
        };
        self.hierarchies.get((ty.clone(), reach), Query::Hierarchy(ty.clone(), reach), build).unwrap_or_else(|_| {
            let own = ty.def().map(|container| Facet { container, substitution: self.substitution_of(ty) });
            Arc::new(Hierarchy { facets: own.into_iter().collect(), supertypes: vec![ty.clone()], is_open: true })
        })
    }

    fn extensions(&self) -> Option<Arc<Extensions>> {
        let file = || {
            let mut extensions = Extensions::default();
            let sections =
                crate::languages::slang::library::extending(self.modules.iter().any(|module| module.uses_glsl));
            for &extension in
                self.index.extensions.iter().chain(sections.flat_map(|section| &library_index(section).extensions))
            {
                let head = head(&self.type_of(extension));
                if head != Head::Unknown || !extension.is_library() {
                    extensions.by_head.entry(head).or_default().push(extension);
                }
                let adds_interface =
                    matches!(&self.decl(extension).kind, DeclKind::Extension { bases, .. } if !bases.is_empty());
                if head == Head::Any && adds_interface {
                    extensions.conforming_blankets.push(extension);
                }
            }
            Arc::new(extensions)
        };
        self.extensions.get((), Query::Extensions, file).ok()
    }

    /// The types after the colon of a type, an extension, an associated type or a generic parameter.
    pub(crate) fn bases(&self, def: Def) -> Tys {
        self.try_bases(def).unwrap_or_default()
    }

    fn try_bases(&self, def: Def) -> Option<Tys> {
        let (DeclKind::Aggregate { bases, .. }
        | DeclKind::Extension { bases, .. }
        | DeclKind::AssociatedType { bounds: bases }
        | DeclKind::TypeParameter { bounds: bases, .. }) = &self.decl(def).kind
        else {
            return Some(Tys::new());
        };
        if bases.is_empty() {
            return Some(Tys::new());
        }
        let resolve = || bases.iter().map(|&base| self.type_in_header(def, base)).collect();
        self.bases.get(def, Query::Bases(def), resolve).ok()
    }

    /// Whether `ty` is known to be, or to derive from, `bound`.
    pub(crate) fn is_subtype(&self, ty: &Ty, bound: &Ty) -> bool {
        match bound.kind() {
            Kind::Both(a, b) => self.is_subtype(ty, a) && self.is_subtype(ty, b),
            _ => {
                let is_within = |reach| {
                    self.hierarchy_within(ty, reach).supertypes.iter().any(|supertype| supertype.may_equal(bound))
                };
                is_within(Reach::Declared) || (self.index.blankets.add_interfaces && is_within(Reach::Conformances))
            }
        }
    }

    /// False only if `ty` certainly does not meet `bound`.
    pub(crate) fn may_conform(&self, ty: &Ty, bound: &Ty) -> bool {
        if let Kind::Both(a, b) = bound.kind() {
            return self.may_conform(ty, a) && self.may_conform(ty, b);
        }
        if ty.is_silent() || bound.def().is_none() || self.is_subtype(ty, bound) || self.hierarchy(ty).is_open {
            return true;
        }
        // The library does not list every conformance of its own types, and the compiler synthesizes some.
        self.library_name(bound).is_some_and(|name| {
            let is_listed = ty.is_numeric()
                || matches!(ty.kind(), Kind::Array(..))
                || ty.is_abstract()
                || ty.def().is_some_and(|def| !def.is_library());
            let is_builtin = name.starts_with("__")
                || (ty.def().is_some() && matches!(name, "IComparable" | "IArithmetic" | "ILogical"));
            let is_synthesized = name == "IDefaultInitializable" || name.ends_with("Func");
            is_synthesized || ty.is_vague() || !(is_listed || (is_builtin && !matches!(ty.kind(), Kind::Callable(_))))
        })
    }

    /// Whether `ty` owes its conformance to extensions in modules that `from` does not import.
    pub(crate) fn conforms_out_of_sight(&self, from: Def, ty: &Ty, bound: &Ty) -> bool {
        let hierarchy = self.hierarchy(ty);
        let gives_it = |facet: &&Facet| {
            let mut bases = self.bases(facet.container).into_iter();
            !self.is_interface(facet.container)
                && bases.any(|base| self.is_subtype(&self.substitute(&base, &facet.substitution), bound))
        };
        let is_hidden = |facet: &Facet| self.is_unimported_extension(from, facet.container);
        hierarchy.facets.iter().any(is_hidden)
            && !hierarchy.is_open
            && hierarchy.facets.iter().filter(gives_it).map(is_hidden).reduce(|a, b| a && b) == Some(true)
    }

    pub(crate) fn is_unimported_extension(&self, from: Def, def: Def) -> bool {
        matches!(self.decl(def).kind, DeclKind::Extension { .. }) && !self.sees(from, def)
    }

    /// Whether `ty` conforms to the library's interface of that name.
    pub(crate) fn implements(&self, ty: &Ty, interface: &str) -> bool {
        self.hierarchy(ty).supertypes.iter().any(|supertype| self.library_name(supertype) == Some(interface))
    }

    /// The struct or class that `ty` derives from.
    pub(crate) fn base_struct(&self, ty: &Ty) -> Option<Ty> {
        let is_struct = |ty: &Ty| matches!(self.aggregate_kind(ty), Some(AggregateKind::Struct | AggregateKind::Class));
        let def = ty.def().filter(|_| is_struct(ty))?;
        let substitution = self.substitution_of(ty);
        self.bases(def).iter().map(|base| self.substitute(base, &substitution)).find(|base| is_struct(base))
    }

    /// The integer type that holds an enum.
    pub(crate) fn enum_tag(&self, ty: &Ty) -> Option<Ty> {
        let def = ty.def().filter(|&def| self.is_enum(def))?;
        let tag = self.bases(def).into_iter().find(|base| base.def().is_none());
        Some(tag.map_or(Ty::scalar(Scalar::Int), |tag| self.substitute(&tag, &self.substitution_of(ty))))
    }
}
