//! Finds what a name or a path means.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::facts::Target;
use super::{Checker, Operand};
use crate::base::diagnostic::shared::{DUPLICATE_NAME, UNDEFINED_NAME};
use crate::base::text::nearest;
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name, Symbol};
use crate::languages::hlsl::builtins::{self, Intrinsic};
use crate::languages::hlsl::engines::may_be_implied;
use crate::languages::hlsl::rules::{NO_SUCH_MEMBER, WRONG_KIND_OF_NAME};
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind, Path, Segment};
use crate::languages::hlsl::types::{Arg, Item, Length, Type};

/// Past so many reports in one body or unit, no spelling is suggested.
const MAX_SUGGESTIONS: usize = 50;

#[derive(Clone, Debug)]
pub enum Entity {
    /// Also what is unknown or wrong.
    Type(Type),
    Namespace(DeclId),
    Value(Operand),
    Functions(Overloads),
}

#[derive(Clone, Debug, Default)]
pub struct Overloads {
    pub functions: Items,
    pub intrinsics: Vec<&'static Intrinsic>,
    /// Those in `<>`.
    pub arguments: Option<Vec<Arg>>,
    /// There may be more, out of sight.
    pub is_partial: bool,
}

pub type Items = SmallVec<[Item; 2]>;

#[derive(Default)]
pub(super) struct Found {
    pub items: Items,
    /// A scope on the way may hold more than we see.
    pub is_partial: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Anything,
    /// Or a namespace. Values of the same name are passed over.
    Type,
}

struct Local {
    decl: DeclId,
    depth: usize,
    /// A loop's variable that outlives the loop, as in HLSL 2018.
    is_leaked: bool,
}

#[derive(Default)]
pub(super) struct Locals {
    by_name: FxHashMap<Symbol, Vec<Local>>,
    /// What each open block declares.
    blocks: Vec<Vec<DeclId>>,
    directives: Vec<DeclId>,
}

impl Locals {
    /// How many blocks are open, that of the function included.
    pub fn depth(&self) -> usize {
        self.blocks.len()
    }
}

impl Checker<'_> {
    pub(super) fn open_block(&mut self) {
        self.locals.blocks.push(Vec::new());
    }

    /// Gives what the block declared. `extent` ends where it does.
    pub(super) fn close_block(&mut self, extent: Loc) -> Vec<DeclId> {
        let declared = self.locals.blocks.pop().unwrap_or_default();
        for &id in &declared {
            self.locals.by_name.get_mut(&self.decl(id).name.text).and_then(Vec::pop);
        }
        if let Some(facts) = self.facts() {
            facts.locals.extend(declared.iter().map(|&id| (id, extent)));
        }
        declared
    }

    pub(super) fn declare_local(&mut self, id: DeclId) {
        let decl = self.decl(id);
        if let DeclKind::UsingNamespace(_) = decl.kind {
            return self.locals.directives.push(id);
        }
        let earlier = self.locals.by_name.get(&decl.name.text).and_then(|all| all.last());
        let rival =
            earlier.filter(|it| it.depth == self.locals.blocks.len() && !it.is_leaked).map(|it| self.decl(it.decl));
        if let Some(rival) = rival.filter(|it| it.variable().is_some() && decl.variable().is_some()) {
            self.report_duplicate(&decl.name, &rival.name);
        }
        self.push_local(id, false);
    }

    pub(super) fn leak_local(&mut self, id: DeclId) {
        if self.lookup(&self.decl(id).name.text, Wanted::Anything).items.is_empty() {
            self.push_local(id, true);
        }
    }

    fn push_local(&mut self, decl: DeclId, is_leaked: bool) {
        let (name, depth) = (self.decl(decl).name.text.clone(), self.locals.blocks.len());
        if let Some(block) = self.locals.blocks.last_mut().filter(|_| !name.is_empty()) {
            block.push(decl);
            self.locals.by_name.entry(name).or_default().push(Local { decl, depth, is_leaked });
        }
    }

    pub(super) fn report_duplicate(&mut self, name: &Name, first: &Name) {
        // We do not count, so the names that are pasted from it all look alike.
        if name.text.contains("__COUNTER__") {
            return;
        }
        let diagnostic = Diagnostic::new(DUPLICATE_NAME, name.loc, format!("`{}` is already declared", name.text));
        self.report(diagnostic.related(first.loc, "it is declared here"));
    }

    fn suits(&self, id: DeclId, wanted: Wanted) -> bool {
        let decl = self.decl(id);
        wanted == Wanted::Anything || decl.is_type() || matches!(decl.kind, DeclKind::Namespace | DeclKind::Using(_))
    }

    /// An unqualified name, from the inside out.
    pub(super) fn lookup(&mut self, name: &str, wanted: Wanted) -> Found {
        let mut found = Found::default();
        let locals = self.locals.by_name.get(name).filter(|_| self.scope.sees_locals).into_iter().flatten();
        if let Some(local) = locals.rev().find(|local| self.suits(local.decl, wanted)) {
            found.items.push(Item { decl: local.decl, instance: self.scope.instance.clone() });
            return found;
        }
        let mut container = Item { decl: self.scope.owner, instance: self.scope.instance.clone() };
        loop {
            let decl = self.decl(container.decl);
            let sees_all = self.scope.is_body && decl.kind != DeclKind::Namespace;
            let horizon = if sees_all { DeclId::FIRST_LOCAL } else { self.scope.horizon };
            self.collect(&container, name, wanted, horizon, &mut found, &mut FxHashSet::default());
            if container.decl == DeclId::ROOT {
                break;
            }
            if !found.items.is_empty() {
                return found;
            }
            container = Item { decl: decl.parent, instance: container.instance.outside(container.decl).clone() };
        }
        if self.scope.sees_locals && !self.locals.directives.is_empty() {
            let directives = self.locals.directives.clone();
            self.collect_from_directives(&directives, name, wanted, &mut found, &mut FxHashSet::default());
        }
        found
    }

    /// A member of a namespace, a struct or an enum.
    pub(super) fn lookup_in(&mut self, container: &Item, name: &str, wanted: Wanted) -> Found {
        let is_namespace = self.decl(container.decl).kind == DeclKind::Namespace;
        let sees_all = !is_namespace || !self.scope.instance.is_empty();
        let horizon = if sees_all { DeclId::FIRST_LOCAL } else { self.scope.horizon };
        let mut found = Found::default();
        self.collect(container, name, wanted, horizon, &mut found, &mut FxHashSet::default());
        found
    }

    fn collect(
        &mut self,
        container: &Item,
        name: &str,
        wanted: Wanted,
        horizon: DeclId,
        found: &mut Found,
        seen: &mut FxHashSet<Item>,
    ) {
        let (tree, decl) = (self.tree_of(container.decl), self.decl(container.decl));
        let is_seen = |id: &&DeclId| (id.is_local() || **id < horizon) && self.suits(**id, wanted);
        let own = tree.named(container.decl, name).iter().filter(is_seen);
        let before = found.items.len();
        found.items.extend(own.map(|&id| container.child(id)));
        match &decl.kind {
            DeclKind::Namespace => {
                if let Some(all) = tree.directives.get(&container.decl).filter(|_| seen.insert(container.clone())) {
                    self.collect_from_directives(
                        &all[..all.partition_point(|&id| id < horizon)],
                        name,
                        wanted,
                        found,
                        seen,
                    );
                }
            }
            _ if found.items.len() > before => {}
            DeclKind::Struct { bases, .. } => {
                found.is_partial |= decl.is_open;
                if bases.is_empty() || !seen.insert(container.clone()) || seen.len() > super::MAX_DEPTH as usize {
                    return;
                }
                for base in self.bases(container).iter() {
                    match base {
                        Type::Struct(base) if self.decl(base.decl).name.text == name => found.items.push(base.clone()),
                        Type::Struct(base) => self.collect(base, name, wanted, DeclId::FIRST_LOCAL, found, seen),
                        _ => found.is_partial = true,
                    }
                }
            }
            DeclKind::Function(_) => found.is_partial |= decl.is_open,
            _ => {}
        }
    }

    fn collect_from_directives(
        &mut self,
        directives: &[DeclId],
        name: &str,
        wanted: Wanted,
        found: &mut Found,
        seen: &mut FxHashSet<Item>,
    ) {
        for &directive in directives {
            match self.used_namespace(directive) {
                Some(namespace) => {
                    found.is_partial |= self.may_be_builtin_member(namespace, name);
                    self.collect(&Item::plain(namespace), name, wanted, self.scope.horizon, found, seen);
                }
                None => found.is_partial = true,
            }
        }
    }

    /// Whether it may be one of the members of `dx` or `vk` that the prelude does not declare.
    fn may_be_builtin_member(&self, namespace: DeclId, name: &str) -> bool {
        match self.decl(namespace).name {
            Name { loc: Loc { span: Some(_), .. }, .. } => false,
            ref own => {
                own.text == "dx" || builtins::is_opaque_type(name) || !builtins::overloads(&own.text, name).is_empty()
            }
        }
    }

    /// Those that a namespace's `using namespace` directives name.
    pub fn used_namespaces(&mut self, owner: DeclId) -> Vec<DeclId> {
        let directives = self.tree_of(owner).directives.get(&owner).into_iter().flatten();
        directives.filter_map(|&directive| self.used_namespace(directive)).collect()
    }

    fn used_namespace(&mut self, directive: DeclId) -> Option<DeclId> {
        let DeclKind::UsingNamespace(path) = &self.decl(directive).kind else { return None };
        if let Some(known) = self.memo.namespaces.get(&directive) {
            return *known;
        }
        self.memo.namespaces.insert(directive, None);
        let entity = self.elsewhere(&Item::plain(directive), |checker| checker.path(path, Wanted::Type));
        let namespace = if let Some(Entity::Namespace(namespace)) = entity { Some(namespace) } else { None };
        self.memo.namespaces.insert(directive, namespace);
        namespace
    }

    pub(super) fn path(&mut self, path: &Path, wanted: Wanted) -> Entity {
        let mut container = path.is_global.then_some(Entity::Namespace(DeclId::ROOT));
        for qualifier in &path.qualifiers {
            container = Some(self.segment(container, qualifier, Wanted::Type));
        }
        self.segment(container, &path.last, wanted)
    }

    fn segment(&mut self, container: Option<Entity>, segment: &Segment, wanted: Wanted) -> Entity {
        let name = &segment.name;
        let (found, section) = match &container {
            _ if name.text.is_empty() => return Entity::Type(Type::Error),
            None => (self.lookup(&name.text, wanted), builtins::GLOBAL),
            Some(Entity::Namespace(namespace)) => {
                let section = match self.decl(*namespace) {
                    _ if *namespace == DeclId::ROOT => builtins::GLOBAL,
                    decl if decl.name.loc.span.is_none() => decl.name.text.as_str(),
                    _ => "",
                };
                (self.lookup_in(&Item::plain(*namespace), &name.text, wanted), section)
            }
            Some(Entity::Type(Type::Struct(item) | Type::Enum(item))) => (self.lookup_in(item, &name.text, wanted), ""),
            Some(Entity::Type(ty)) if !ty.is_known() => {
                self.template_arguments(segment);
                return Entity::Type(ty.clone());
            }
            Some(_) => {
                let message = format!("what stands before `::{}` is no namespace, struct or enum", name.text);
                return Entity::Type(self.error(WRONG_KIND_OF_NAME, name.loc, message));
            }
        };
        // The user's global functions overload the intrinsics, and any others hide them.
        let is_global_function = |item: &Item| {
            let decl = self.decl(item.decl);
            decl.function().is_some() && decl.parent == DeclId::ROOT
        };
        let sees_intrinsics =
            wanted == Wanted::Anything && (found.items.is_empty() || found.items.iter().any(is_global_function));
        let intrinsics = if sees_intrinsics { builtins::overloads(section, &name.text) } else { Vec::new() };
        if !found.items.is_empty() || !intrinsics.is_empty() {
            return self.entity(found, intrinsics, segment, wanted);
        }
        if let Some(builtin) = self.builtin(section, segment) {
            return builtin;
        }
        self.template_arguments(segment);
        Entity::Type(if found.is_partial { Type::Unknown } else { self.not_found(container, name, wanted) })
    }

    fn builtin(&mut self, section: &str, segment: &Segment) -> Option<Entity> {
        let name = &segment.name;
        // All of `dx` is newer than shader model 6.8.
        if section == "dx" || (!section.is_empty() && builtins::is_opaque_type(&name.text)) {
            self.template_arguments(segment);
            return Some(Entity::Type(Type::Unknown));
        }
        if section != builtins::GLOBAL {
            return (section == builtins::VULKAN && name.text.starts_with("Subpass"))
                .then(|| self.builtin(builtins::GLOBAL, segment))?;
        }
        let heap = match name.text.as_str() {
            "__COUNTER__" => return Some(Entity::Value(Operand::new(Type::UINT))),
            "ResourceDescriptorHeap" => &builtins::HEAP_RESOURCE,
            "SamplerDescriptorHeap" => &builtins::HEAP_SAMPLER,
            _ => {
                let ty = self.builtin_type(segment)?;
                self.refer_to_type(name, Target::BuiltinType, &ty, Role::Read);
                return Some(Entity::Type(ty));
            }
        };
        let operand = Operand::new(Type::Array(Type::object(heap, Type::Void).into(), Length::Unbounded));
        self.refer(name, Target::BuiltinValue, &operand, Role::Read);
        Some(Entity::Value(operand))
    }

    /// What some declarations of one name stand for.
    pub(super) fn entity(
        &mut self,
        found: Found,
        intrinsics: Vec<&'static Intrinsic>,
        segment: &Segment,
        wanted: Wanted,
    ) -> Entity {
        let Found { items, is_partial } = found;
        let mut overloads = Overloads { intrinsics, is_partial, ..Overloads::default() };
        let mut others = Items::new();
        for item in items {
            match &self.decl(item.decl).kind {
                DeclKind::Function(_) => overloads.functions.push(item),
                DeclKind::Using(path) => match self.follow_using(&item, path, segment, wanted) {
                    Entity::Functions(used) => {
                        overloads.functions.extend(used.functions);
                        overloads.intrinsics.extend(used.intrinsics);
                    }
                    other => return other,
                },
                _ => others.push(item),
            }
        }
        // A value hides a struct of its name, and what the user declares hides the prelude's.
        let is_written = |item: &Item| self.decl(item.decl).name.loc.span.is_some();
        if others.iter().any(is_written) {
            others.retain(|item| is_written(item));
        }
        let value = others.iter().find(|item| !self.suits(item.decl, Wanted::Type)).cloned();
        let Some(item) = value.or_else(|| others.first().filter(|_| overloads.functions.is_empty()).cloned()) else {
            overloads.arguments = self.template_arguments(segment);
            return Entity::Functions(overloads);
        };
        if self.decl(item.decl).kind == DeclKind::Namespace {
            self.refer_to_type(&segment.name, Target::Decl(item.clone()), &Type::Void, Role::Read);
            return Entity::Namespace(item.decl);
        }
        if self.decl(item.decl).is_type() {
            let ty = self.named_type(&item, &others, segment);
            let named = match &ty {
                Type::Struct(chosen) if self.decl(item.decl).is_struct() => chosen.clone(),
                _ => item,
            };
            self.refer_to_type(&segment.name, Target::Decl(named), &ty, Role::Read);
            return Entity::Type(ty);
        }
        let operand = self.named_value(&item, &others, segment);
        self.refer(&segment.name, Target::Decl(item), &operand, Role::Read);
        Entity::Value(operand)
    }

    fn follow_using(&mut self, using: &Item, path: &Path, segment: &Segment, wanted: Wanted) -> Entity {
        // The template's arguments are those of the use.
        let has_arguments = self.template_arguments(segment).is_some();
        let followed = (!has_arguments).then(|| self.elsewhere(using, |checker| checker.path(path, wanted))).flatten();
        followed.filter(|entity| !matches!(entity, Entity::Type(Type::Error))).unwrap_or(Entity::Type(Type::Unknown))
    }

    fn may_be_declared(&mut self, name: &str) -> bool {
        let only_support = self.options.lacks_only_support;
        if self.lacks_headers() && (!only_support || may_be_implied(name)) {
            return true;
        }
        // One of Unity's macros may paste a prefix to its argument.
        let is_lost = [self.unit, self.body].iter().any(|tree| match only_support {
            true => tree.lost_names.keys().any(|lost| name.ends_with(lost.as_str())),
            false => tree.lost_names.contains_key(name),
        });
        self.excused_names += usize::from(is_lost);
        is_lost
    }

    fn not_found(&mut self, container: Option<Entity>, name: &Name, wanted: Wanted) -> Type {
        if self.may_be_declared(&name.text) {
            return Type::Unknown;
        }
        if !self.is_reporting() {
            return Type::Error;
        }
        let owner = match container {
            Some(Entity::Type(ty)) => return self.no_such_member(&ty, name),
            Some(Entity::Namespace(namespace)) if namespace != DeclId::ROOT => namespace,
            _ => return self.undefined(name, wanted),
        };
        let message = format!("the namespace `{}` has no `{}`", self.decl(owner).name.text, name.text);
        let known: Vec<_> = self.names_in(owner).map(|(name, _)| name.as_str()).collect();
        self.report(Diagnostic::new(NO_SUCH_MEMBER, name.loc, message).suggest(nearest(&name.text, known)))
    }

    fn undefined(&mut self, name: &Name, wanted: Wanted) -> Type {
        // Whoever checks the template itself reports it, unless only an instance brings the name into view.
        if !self.scope.instance.is_empty() && wanted == Wanted::Anything {
            return Type::Unknown;
        }
        if wanted == Wanted::Type && !self.lookup(&name.text, Wanted::Anything).items.is_empty() {
            return self.error(WRONG_KIND_OF_NAME, name.loc, format!("`{}` is not a type", name.text));
        }
        let what = if wanted == Wanted::Type { "the type " } else { "" };
        let diagnostic = Diagnostic::new(UNDEFINED_NAME, name.loc, format!("{what}`{}` is not declared", name.text));
        let below =
            self.ancestors(self.scope.owner).find_map(|owner| self.tree_of(owner).named(owner, &name.text).first());
        if let Some(&below) = below {
            let diagnostic = diagnostic.help("HLSL needs a declaration above its first use");
            return self.report(diagnostic.related(self.decl(below).name.loc, "it is declared here"));
        }
        let mut known: Vec<&str> = Vec::new();
        if self.diagnostics.len() < MAX_SUGGESTIONS {
            known.extend(self.locals.by_name.iter().filter(|(_, all)| !all.is_empty()).map(|(name, _)| name.as_str()));
            known.extend(
                self.ancestors(self.scope.owner).flat_map(|owner| self.names_in(owner)).map(|(name, _)| name.as_str()),
            );
            known.extend(builtins::all_in(builtins::GLOBAL).map(|intrinsic| intrinsic.name));
            known.extend(builtins::CLASSES.iter().map(|class| class.name));
            known.extend([
                "float", "float2", "float3", "float4", "float3x3", "float4x4", "int", "uint", "uint2", "uint3",
            ]);
            known.sort_unstable();
        }
        self.report(diagnostic.suggest(nearest(&name.text, known)))
    }

    /// Each name that a scope itself declares, with its first declaration.
    pub fn names_in(&self, owner: DeclId) -> impl Iterator<Item = (&Symbol, DeclId)> {
        let all = self.tree_of(owner).scopes.iter();
        all.filter(move |((scope, _), _)| *scope == owner).map(|((_, name), ids)| (name, ids[0]))
    }
}
