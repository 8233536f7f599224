//! Finding what a name refers to, outside a body's own locals.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::index::{Holder, each_named, has_table, path};
use super::{Model, Namespace, Reach, library_index, library_indexes};
use crate::languages::c_family::Symbol;
use crate::languages::slang::library::{GLSL_NAMESPACE, SECTIONS};
use crate::languages::slang::syntax::ast::{DeclId, DeclKind};
use crate::languages::slang::types::{Def, Kind, Substitution, Ty};

/// How many namespaces are searched for further `using`s.
const MAX_USED_NAMESPACES: usize = 64;

/// A place in the program from which names are looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    /// The innermost declaration around the place.
    pub def: Def,
    /// In the list of bases or constraints, where inherited members are not known yet.
    pub is_header: bool,
}

impl Scope {
    pub(crate) fn inside(def: Def) -> Scope {
        Scope { def, is_header: false }
    }
}

/// A declaration that a lookup found.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub def: Def,
    /// The arguments of the generics around it.
    pub substitution: Substitution,
    /// Lower is nearer: an inner scope before an outer, a type before its bases.
    pub rank: u16,
    /// For a member named without a receiver, the enclosing type or extension that has it.
    pub through: Option<Def>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    /// One declaration, or the overloads of a function.
    pub members: SmallVec<[Member; 2]>,
    /// There may be more that we cannot see, so finding nothing proves nothing.
    pub is_open: bool,
    /// A declaration of that name which is private, or internal to another module.
    pub inaccessible: Option<Def>,
}

/// One lookup in progress.
struct Search<'a> {
    model: &'a Model,
    from: Def,
    name: Symbol,
    types_only: bool,
    /// The struct that a call passes first, if the overloads of a crowd that take another may be left out.
    first_argument: Option<Def>,
    left_out: usize,
    rank: u16,
    found: Found,
}

impl<'a> Search<'a> {
    fn offer(&mut self, def: Def, substitution: &Substitution, through: Option<Def>) {
        let kind = &self.model.decl(def).kind;
        // A variable or an alias is not in scope in its own declaration.
        let is_own_name =
            def == self.from && matches!(kind, DeclKind::Alias { .. } | DeclKind::Variable(_) | DeclKind::Parameter(_));
        if is_own_name || (self.types_only && !names_type_or_namespace(kind)) {
            return;
        }
        if !self.model.is_accessible(def, self.from) {
            self.found.inaccessible = Some(def);
        } else if self.found.members.first().is_none_or(|first| first.rank == self.rank || self.model.is_callable(def))
        {
            let member = Member { def, substitution: substitution.clone(), rank: self.rank, through };
            self.found.members.push(member);
        }
    }

    /// Functions overload those of outer scopes; anything else hides them.
    fn is_done(&mut self) -> bool {
        self.rank = self.rank.saturating_add(1);
        self.found.members.first().is_some_and(|first| !self.model.is_callable(first.def))
    }

    fn in_list(&mut self, owner: Def, ids: &[DeclId]) -> bool {
        let ast = self.model.ast(owner.unit);
        for &id in ids {
            if ast[id].name.text == self.name {
                self.offer(owner.sibling(id), &Substitution::default(), None);
            }
        }
        self.is_done()
    }

    fn in_container(&mut self, container: Def, substitution: &Substitution, through: Option<Def>) -> bool {
        let (model, name) = (self.model, self.name.clone());
        let ast = model.ast(container.unit);
        if has_table(ast, container.id) {
            for &def in model.index_of(container).get(Holder::Type(container), &name) {
                self.offer(def, substitution, through);
            }
        } else {
            each_named(ast, ast[container.id].members(), model.has_unscoped_enums(container), &mut |found, id| {
                if *found == name {
                    self.offer(container.sibling(id), substitution, through);
                }
            });
        }
        self.is_done()
    }

    fn in_type(&mut self, ty: &Ty, through: Option<Def>) -> bool {
        // Blanket extensions come last, and are matched only if they can matter: matching one looks names up too.
        let mut searched = 0;
        for reach in [Reach::Declared, Reach::Members] {
            let hierarchy = self.model.hierarchy_within(ty, reach);
            self.found.is_open |= hierarchy.is_open;
            let mut facets = hierarchy.facets.iter().skip(searched);
            if facets.any(|facet| self.in_container(facet.container, &facet.substitution, through)) {
                return true;
            }
            searched = hierarchy.facets.len();
            if !self.model.blankets_may_add(&self.name) {
                break;
            }
        }
        false
    }

    fn candidates(&mut self, namespace: &Namespace) -> Cow<'a, [Def]> {
        let all = self.model.index.get(Holder::Namespace(namespace.clone()), &self.name);
        let Some(kept) = self.first_argument.and_then(|first| self.model.crowd_taking(namespace, &self.name, first))
        else {
            return all.into();
        };
        self.left_out += all.len() - kept.len();
        kept.into()
    }

    /// The user's own declarations hide the library's.
    fn in_namespace(&mut self, namespace: &Namespace) -> bool {
        let (model, from) = (self.model, self.from);
        let nothing = Substitution::default();
        if !from.is_library() {
            let namespaces = model.with_used(from, namespace);
            // The namespaces in use are equally near.
            for equals in [&namespaces[..1], &namespaces[1..]].into_iter().filter(|equals| !equals.is_empty()) {
                let lists: SmallVec<[_; 2]> = equals.iter().map(|namespace| self.candidates(namespace)).collect();
                let defs = || lists.iter().flat_map(|list| list.iter());
                let is_own = |def: &&Def| model.module_of(**def) == model.module_of(from);
                defs().filter(is_own).for_each(|&def| self.offer(def, &nothing, None));
                let imported = defs().filter(|def| !is_own(def) && model.sees(from, **def));
                // A module's own types and functions come before imported ones. Its variables do not.
                let is_variable = |def: Def| matches!(model.decl(def).kind, DeclKind::Variable(_));
                let own = self.found.members.first().filter(|first| first.rank == self.rank);
                if own.is_some_and(|own| is_variable(own.def)) {
                    imported.filter(|def| is_variable(**def)).for_each(|&def| self.offer(def, &nothing, None));
                    return true;
                }
                if self.is_done() {
                    return true;
                }
                imported.for_each(|&def| self.offer(def, &nothing, None));
                if self.is_done() {
                    return true;
                }
            }
            for namespace in &namespaces[1..] {
                self.in_library(namespace);
            }
            if *namespace == Namespace::global() && model.uses_glsl(from) && self.in_library(&glsl()) {
                return true;
            }
        }
        self.in_library(namespace)
    }

    fn in_library(&mut self, namespace: &Namespace) -> bool {
        let name = self.name.clone();
        for &def in
            library_indexes(namespace, &name).flat_map(|index| index.get(Holder::Namespace(namespace.clone()), &name))
        {
            self.offer(def, &Substitution::default(), None);
        }
        self.is_done()
    }

    fn in_scopes(&mut self, scope: Scope) {
        let model = self.model;
        for def in model.ancestors(scope.def) {
            let decl = model.decl(def);
            let is_done = match &decl.kind {
                DeclKind::Function(function) => {
                    self.found.is_open |= decl.is_broken;
                    self.in_list(def, &function.parameters)
                }
                DeclKind::Namespace { .. } => self.in_namespace(&model.namespace_of(def)),
                _ => false,
            };
            if is_done || self.in_list(def, decl.generic_parameters()) {
                return;
            }
            let is_done = match decl.kind {
                DeclKind::Aggregate { .. } if scope.is_header && def == scope.def => {
                    self.in_container(def, &Substitution::default(), Some(def))
                }
                DeclKind::Extension { .. } if scope.is_header && def == scope.def => false,
                DeclKind::Aggregate { .. } | DeclKind::Extension { .. } => {
                    self.in_type(&model.this_type(def), Some(def))
                }
                _ => false,
            };
            if is_done {
                return;
            }
        }
        self.in_namespace(&Namespace::global());
    }
}

fn glsl() -> Namespace {
    Namespace(Symbol::new(GLSL_NAMESPACE))
}

fn names_type_or_namespace(kind: &DeclKind) -> bool {
    matches!(
        kind,
        DeclKind::Aggregate { .. }
            | DeclKind::Alias { .. }
            | DeclKind::AssociatedType { .. }
            | DeclKind::TypeParameter { .. }
            | DeclKind::Namespace { .. }
    )
}

/// A `using` whose namespace was found.
pub(super) struct Using {
    holder: Namespace,
    def: Def,
    target: Namespace,
}

impl Model {
    fn search(&self, from: Def, name: &str, types_only: bool) -> Search<'_> {
        Search {
            model: self,
            from,
            name: name.into(),
            types_only,
            first_argument: None,
            left_out: 0,
            rank: 0,
            found: Found::default(),
        }
    }

    /// For the bases and constraints of `def`. A generic parameter's belong to the header of what it parameterises.
    pub(crate) fn header_scope(&self, def: Def) -> Scope {
        let is_parameter =
            matches!(self.decl(def).kind, DeclKind::TypeParameter { .. } | DeclKind::ValueParameter { .. });
        Scope { def: self.parent(def).filter(|_| is_parameter).unwrap_or(def), is_header: true }
    }

    /// What an unqualified name means in `scope`.
    pub(crate) fn lookup(&self, scope: Scope, name: &str, types_only: bool) -> Found {
        let mut search = self.search(scope.def, name, types_only);
        search.in_scopes(scope);
        search.found
    }

    /// The same for a call that passes the struct `first` first, without the overloads of a crowd that take another.
    /// Also gives how many those are.
    pub(crate) fn lookup_for_call(&self, scope: Scope, name: &str, first: Def) -> (Found, usize) {
        let mut search = Search { first_argument: Some(first), ..self.search(scope.def, name, false) };
        search.in_scopes(scope);
        (search.found, search.left_out)
    }

    pub(crate) fn lookup_in_type(&self, from: Def, ty: &Ty, name: &str) -> Found {
        let mut search = self.search(from, name, false);
        search.in_type(ty, None);
        search.found
    }

    pub(crate) fn lookup_in_namespace(&self, from: Def, namespace: &Namespace, name: &str) -> Found {
        let mut search = self.search(from, name, false);
        search.in_namespace(namespace);
        let is_open = |(&def, opened): (&Def, &Namespace)| opened == namespace && self.is_marked(def, "__open");
        search.found.is_open = search.found.members.is_empty()
            && library_indexes(namespace, name).flat_map(|index| &index.namespaces).any(is_open);
        search.found
    }

    /// False only if no blanket extension gives a type a member of this name.
    fn blankets_may_add(&self, name: &str) -> bool {
        self.index.blankets.add_interfaces || self.index.blankets.names.contains(name)
    }

    pub(crate) fn is_callable(&self, def: Def) -> bool {
        matches!(self.decl(def).kind, DeclKind::Function(_))
    }

    /// The namespace that a `namespace` declaration opens.
    pub(crate) fn namespace_of(&self, def: Def) -> Namespace {
        self.index_of(def).namespaces.get(&def).cloned().unwrap_or_else(Namespace::global)
    }

    /// The namespace, then those that it uses, and those that they use.
    fn with_used(&self, from: Def, namespace: &Namespace) -> SmallVec<[Namespace; 4]> {
        let (mut all, mut next) = (SmallVec::<[_; 4]>::from_elem(namespace.clone(), 1), 0);
        while let Some(holder) = all.get(next).filter(|_| next < MAX_USED_NAMESPACES).cloned() {
            for using in self.usings.iter().rev().filter(|using| using.holder == holder && self.sees(from, using.def)) {
                if !all.contains(&using.target) {
                    all.push(using.target.clone());
                }
            }
            next += 1;
        }
        all
    }

    /// The others that `using`s bring under this namespace's last name. slangc looks in all of them.
    pub(crate) fn twins_in_use(&self, namespace: &Namespace, local: &[Namespace]) -> impl Iterator<Item = Namespace> {
        let last = namespace.0.rsplit('.').next().unwrap_or_default();
        let used = self.usings.iter().map(|using| using.target.clone()).chain(local.iter().cloned());
        used.filter(move |_| !last.is_empty()).map(move |outer| outer.child(last))
    }

    pub(super) fn resolve_usings(&mut self) {
        for &(ref holder, def) in &self.index.usings {
            let DeclKind::Using { target } = self.decl(def).kind else { continue };
            let Some(names) = path(self.ast(def.unit), target) else { continue };
            let found = self.lookup(Scope { def, is_header: true }, &names[0], true);
            let is_namespace = |member: &&Member| matches!(self.decl(member.def).kind, DeclKind::Namespace { .. });
            if let Some(first) = found.members.iter().find(is_namespace) {
                let target = names[1..].iter().fold(self.namespace_of(first.def), |outer, name| outer.child(name));
                self.usings.push(Using { holder: holder.clone(), def, target });
            }
        }
    }

    /// Visits the members of a type, inherited ones and those of extensions included.
    pub(crate) fn each_member(&self, ty: &Ty, visit: &mut dyn FnMut(&Symbol, Def)) {
        for facet in &self.hierarchy_within(ty, Reach::Members).facets {
            let (container, ast) = (facet.container, self.ast(facet.container.unit));
            let members = ast[container.id].members();
            each_named(ast, members, self.has_unscoped_enums(container), &mut |name, id| {
                visit(name, container.sibling(id))
            });
        }
    }

    /// Visits what `namespace` holds, of the modules that `from` imports and of the library.
    pub(crate) fn each_in_namespace(&self, from: Def, namespace: &Namespace, visit: &mut dyn FnMut(&Symbol, Def)) {
        let glsl = (*namespace == Namespace::global() && self.uses_glsl(from)).then(glsl);
        let namespaces = self.with_used(from, namespace).into_iter().chain(glsl);
        let holders: Vec<_> = namespaces.map(Holder::Namespace).collect();
        for ((holder, name), defs) in
            self.index.names.iter().chain((0..SECTIONS).flat_map(|section| &library_index(section).names))
        {
            if holders.contains(holder) {
                let is_own = |def| self.module_of(def) == self.module_of(from);
                let visible =
                    defs.iter().filter(|&&def| is_own(def) || self.sees(from, def) && self.is_accessible(def, from));
                visible.for_each(|&def| visit(name, def));
            }
        }
    }

    /// Visits every declaration that an unqualified name could mean inside `from`, innermost first.
    pub(crate) fn each_in_scope(&self, from: Def, visit: &mut dyn FnMut(&Symbol, Def)) {
        for def in self.ancestors(from) {
            let decl = self.decl(def);
            let parameters = if let DeclKind::Function(function) = &decl.kind { &*function.parameters } else { &[] };
            for &id in parameters.iter().chain(decl.generic_parameters()) {
                visit(self.name(def.sibling(id)), def.sibling(id));
            }
            if self.is_type_scope(def) {
                self.each_member(&self.this_type(def), visit);
            } else if let DeclKind::Namespace { .. } = decl.kind {
                self.each_in_namespace(from, &self.namespace_of(def), visit);
            }
        }
        self.each_in_namespace(from, &Namespace::global(), visit);
    }

    /// The declarations before `def`, in its own scope and module, that have its name. At most the nearest few.
    pub(crate) fn earlier_namesakes(&self, def: Def) -> SmallVec<[Def; 2]> {
        const MAX_COUNT: usize = 64;
        let (decl, name) = (self.decl(def), self.name(def));
        let is_transparent = |outer: &Def| matches!(self.decl(*outer).kind, DeclKind::Buffer { instance: None, .. });
        let owner = self.ancestors(def).skip(1).find(|outer| !is_transparent(outer));
        let holder = match owner.map(|owner| (owner, self.decl(owner))) {
            _ if name.is_empty() => return SmallVec::new(),
            None => Holder::Namespace(Namespace::global()),
            Some((owner, outer)) => {
                let siblings = match decl.kind {
                    DeclKind::Parameter(_) => outer.parameters(),
                    DeclKind::TypeParameter { .. } | DeclKind::ValueParameter { .. } => outer.generic_parameters(),
                    _ if matches!(outer.kind, DeclKind::Namespace { .. })
                        || has_table(self.ast(def.unit), owner.id) =>
                    {
                        &[]
                    }
                    _ => outer.members(),
                };
                match outer.kind {
                    _ if !siblings.is_empty() => {
                        let earlier =
                            siblings[..siblings.partition_point(|&id| id < def.id)].iter().rev().take(MAX_COUNT);
                        return earlier.map(|&id| def.sibling(id)).filter(|&other| self.name(other) == name).collect();
                    }
                    DeclKind::Namespace { .. } => Holder::Namespace(self.namespace_of(owner)),
                    _ => Holder::Type(owner),
                }
            }
        };
        let all = self.index.get(holder, name);
        let earlier = all[..all.partition_point(|&other| other < def)].iter().rev().take(MAX_COUNT).copied();
        earlier.filter(|&other| self.module_of(other) == self.module_of(def)).collect()
    }

    /// A global of that name in a module that the program has, but that `from` does not import.
    pub(crate) fn unimported(&self, from: Def, name: &str) -> Option<Def> {
        self.index.get(Holder::Namespace(Namespace::global()), name).iter().copied().find(|&def| !self.sees(from, def))
    }

    /// What `This` means inside a type or an extension.
    pub(crate) fn this_type(&self, container: Def) -> Ty {
        if self.is_interface(container) { Ty::new(Kind::This(container)) } else { self.type_of(container) }
    }
}
