//! From a name to what it stands for.

use super::facts::Target;
use super::operand::{Operand, Overloads, Place, Value};
use super::{Checker, Diagnostic, rules};
use crate::base::diagnostic::shared::UNDEFINED_NAME;
use crate::base::text::nearest;
use crate::languages::c_family::{Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Found, Member, Namespace, Visibility};
use crate::languages::slang::syntax::ast::{AggregateKind, BufferKind, Decl, DeclKind, ExprId, ExprKind, FunctionKind};
use crate::languages::slang::types::{Builtin, Def, Gap, Ty};

/// Looking for a near spelling reads every name in scope, so only a function's first errors get one.
const MAX_SUGGESTIONS: usize = 16;

/// Whether `typed` is `known` with a small letter added, dropped or swapped with the next. Names of one family, such as
/// `min_x` and `min_y` or `light` and `lights`, differ by another letter or at an end, so those do not count.
fn is_slip(typed: &str, known: &str) -> bool {
    let (typed, known) = (typed.as_bytes(), known.as_bytes());
    let front = typed.iter().zip(known).take_while(|(a, b)| a == b).count();
    let (typed_rest, known_rest) = (typed[front..].iter().rev(), known[front..].iter().rev());
    let back = typed_rest.zip(known_rest).take_while(|(a, b)| a == b).count();
    let is_one_slip = match (&typed[front..typed.len() - back], &known[front..known.len() - back]) {
        ([letter], []) | ([], [letter]) => letter.is_ascii_lowercase(),
        ([a, b], [c, d]) => (a, b) == (d, c) && a.is_ascii_lowercase() && b.is_ascii_lowercase(),
        _ => false,
    };
    is_one_slip && front > 0 && back > 0 && known.len() >= 4
}

/// What stands before the name.
#[derive(Clone)]
pub(super) enum Qualifier {
    Nothing,
    Type(Ty),
    Object(Value),
}

impl Checker<'_> {
    pub(super) fn name(&mut self, expr: ExprId, text: &str, types_only: bool) -> Operand {
        if let Some(local) = self.locals.get(text, types_only) {
            self.note_target(expr, Target::Local(local.id));
            return local.operand(expr);
        }
        let (model, name) = (self.model, Name { text: text.into(), loc: self.loc(expr) });
        let mut found = model.lookup(self.scope, text, types_only);
        for namespace in self.locals.usings.iter().rev() {
            let used = model.lookup_in_namespace(self.scope.def, namespace, text).members;
            found.members.insert_many(0, used);
        }
        if !found.members.is_empty() {
            return self.found(expr, &name, found, Qualifier::Nothing);
        }
        if let Some(builtin) = self.builtin(expr, text) {
            return builtin;
        }
        if text == "This"
            && let Some(container) = self.enclosing_type()
        {
            self.note_target(expr, Target::Def(container));
            return Operand::Type(model.this_type(container));
        }
        if text == "newValue"
            && let Some(property) = model.parent(self.scope.def)
            && model.function(self.scope.def).is_some_and(|function| function.kind == FunctionKind::Setter)
        {
            return Operand::Value(Value::new(expr, model.type_of(property)).at(Place::Mutable));
        }
        if types_only {
            return self.name(expr, text, false);
        }
        Operand::of(expr, self.undefined(&name, &found))
    }

    pub(super) fn builtin(&mut self, expr: ExprId, name: &str) -> Option<Operand> {
        let builtin = Builtin::named(name)?;
        self.note_target(expr, Target::Builtin(name.into()));
        Some(match builtin {
            Builtin::Type(ty) => Operand::Type(ty),
            Builtin::Former(former) => Operand::Former(former),
        })
    }

    pub(super) fn enclosing_type(&self) -> Option<Def> {
        self.model.ancestors(self.scope.def).find(|&def| self.model.is_type_scope(def))
    }

    /// Reports a name that is there but out of reach.
    pub(super) fn inaccessible(&mut self, name: &Name, def: Def) -> Ty {
        let model = self.model;
        let reason = match (model.visibility(def), model.parent(def), model.module_of(def)) {
            (Visibility::Private, Some(owner), _) => format!("private to `{}`", self.show(&model.type_of(owner))),
            (_, _, Some(module)) => format!("internal to the module `{}`", model.program.modules[module].name),
            _ => "internal".to_owned(),
        };
        let error = Diagnostic::new(rules::NOT_ACCESSIBLE, name.loc, format!("`{}` is {reason}", name.text));
        self.report(
            error.help("mark it `public` to use it here").related(model.decl(def).name.loc, "it is declared here"),
        );
        Ty::error()
    }

    pub(super) fn undefined(&mut self, name: &Name, found: &Found) -> Ty {
        let (model, from) = (self.model, self.scope.def);
        if let Some(def) = found.inaccessible {
            return self.inaccessible(name, def);
        }
        if name.text.is_empty() || self.locals.is_open {
            return Ty::error();
        }
        if model.may_lack_names(from) {
            if self.is_reporting && self.unknown_names.last() != Some(&name.loc) {
                self.unknown_names.push(name.loc);
            }
            if !(self.reports_slips && self.names_in_scope().iter().any(|known| is_slip(&name.text, known))) {
                return Ty::error();
            }
        }
        // The compiler's own library has many more such names than ours.
        if name.text.starts_with("__") {
            return Ty::unknown(Gap::Intrinsic);
        }
        if self.uses_glsl() && name.text.starts_with("gl_") {
            return Ty::unknown(Gap::Glsl);
        }
        if found.is_open {
            return Ty::unknown(Gap::Library);
        }
        // A type is in scope in all of its block, also before its declaration.
        let is_local_type =
            |decl: &Decl| decl.name.text == name.text && matches!(decl.kind, DeclKind::Aggregate { .. });
        if self.frame.is_running && self.ast.decls.iter().any(is_local_type) {
            return Ty::unknown(Gap::LocalType);
        }
        let mut error = Diagnostic::new(UNDEFINED_NAME, name.loc, format!("`{}` is not declared", name.text));
        if let Some(def) = model.unimported(from, &name.text)
            && let Some(module) = model.module_of(def)
        {
            let module = &model.program.modules[module].name;
            error = error.help(format!("the module `{module}` declares it: import that here"));
        } else if self.may_suggest() {
            error = self.suggest(error, name, &self.names_in_scope());
        }
        self.report(error.compiler_code("E30015"));
        Ty::error()
    }

    fn names_in_scope(&self) -> Vec<Symbol> {
        let mut names: Vec<Symbol> = self.locals.names().chain(Builtin::names()).collect();
        self.model.each_in_scope(self.scope.def, &mut |name, _| names.push(name.clone()));
        names
    }

    pub(super) fn may_suggest(&self) -> bool {
        self.is_reporting && self.diagnostics.len() < MAX_SUGGESTIONS
    }

    pub(super) fn suggest(&self, error: Diagnostic, name: &Name, names: &[Symbol]) -> Diagnostic {
        // An edit changes at most two of a name's set of letters, and comparing sets is far cheaper than comparing names.
        let letters = |name: &str| name.bytes().fold(0_u32, |set, letter| set | 1 << (letter & 31));
        let (own, most_edits) = (letters(&name.text), (name.text.len() as u32 / 3).clamp(1, 3));
        let is_near = |other: &&str| {
            other.len().abs_diff(name.text.len()) <= 3 && (letters(other) ^ own).count_ones() <= 2 * most_edits
        };
        let spelling = nearest(
            &name.text,
            names.iter().map(|name| name.as_str()).filter(is_near).filter(|name| !name.starts_with("__")),
        );
        match spelling {
            Some(spelling) if name.loc.in_macro.is_some() => error.help(format!("did you mean `{spelling}`?")),
            _ => error.suggest(spelling),
        }
    }

    /// The object that the code being checked runs on.
    pub(super) fn this_value(&self, expr: ExprId) -> Option<Value> {
        let model = self.model;
        let container = self.enclosing_type()?;
        let ty = model.this_type(container);
        let mut is_mutable = model.aggregate_kind(&ty) == Some(AggregateKind::Class);
        for def in model.ancestors(self.scope.def).take_while(|&def| def != container) {
            if model.decl(def).modifiers.has("static") {
                return None;
            }
            is_mutable |= match model.function(def).map(|function| function.kind) {
                Some(FunctionKind::Constructor | FunctionKind::RefAccessor) => true,
                Some(FunctionKind::Setter) => !model.is_marked(def, "nonmutating"),
                _ => model.is_marked(def, "mutating") || model.is_marked(def, "__ref"),
            };
        }
        Some(Value::new(expr, ty).at(if is_mutable { Place::Mutable } else { Place::ImmutableThis }))
    }

    /// `found` holds at least one declaration.
    pub(super) fn found(&mut self, expr: ExprId, name: &Name, mut found: Found, qualifier: Qualifier) -> Operand {
        let model = self.model;
        self.drop_met_requirements(&mut found);
        let first = &found.members[0];
        self.note_target(expr, Target::Def(first.def));
        let receiver = match qualifier {
            Qualifier::Object(object) => Some(object),
            Qualifier::Nothing if first.through.is_none() || first.through != self.enclosing_type() => None,
            Qualifier::Nothing => self.this_value(expr),
            Qualifier::Type(ty) => self.this_value(expr).filter(|this| model.is_subtype(&this.ty, &ty)),
        };
        if model.is_callable(first.def) {
            found.members.retain(|member| model.is_callable(member.def));
            let is_open = found.is_open || model.may_lack_names(self.scope.def);
            let overloads = Overloads { name: name.clone(), members: found.members, receiver, written: None, is_open };
            return Operand::Functions(Box::new(overloads));
        }
        if let [first, second, ..] = &found.members[..]
            && let Some(ty) = self.clash(name, first, second)
        {
            return Operand::of(expr, ty);
        }
        self.declared(expr, name, found.members.swap_remove(0), receiver)
    }

    /// A type's own member stands for the requirement that it meets. The library's `__` interfaces only lend members.
    pub(super) fn drop_met_requirements(&self, found: &mut Found) {
        let model = self.model;
        let is_requirement = |member: &Member| {
            let is_lender = |interface: Def| interface.is_library() && model.name(interface).starts_with("__");
            model.parent(member.def).is_some_and(|parent| model.is_interface(parent) && !is_lender(parent))
                && (member.def.is_library() || model.function(member.def).is_none())
        };
        if found.members.len() > 1 && found.members[0].through.is_none() && !found.members.iter().all(is_requirement) {
            found.members.retain(|member| !is_requirement(member));
        }
    }

    /// What to make of a name with two declarations, unless the first will do.
    fn clash(&mut self, name: &Name, first: &Member, second: &Member) -> Option<Ty> {
        let model = self.model;
        let decls = [first, second].map(|member| model.decl(member.def));
        let is_distinct = decls.iter().all(|decl| {
            matches!(decl.kind, DeclKind::Variable(_) | DeclKind::Aggregate { .. })
                && !decl.modifiers.has("extern")
                && !decl.modifiers.has("export")
        });
        if !is_distinct || first.rank != second.rank || model.module_of(first.def) == model.module_of(second.def) {
            return None;
        }
        let message = match model.module_of(first.def) == model.module_of(self.scope.def) {
            true => format!("`{}` is declared both by this module and by one that it imports", name.text),
            false => format!("`{}` is declared by two of the imported modules", name.text),
        };
        let error = Diagnostic::new(rules::AMBIGUOUS_NAME, name.loc, message);
        self.report(error.related(decls[0].name.loc, "one is here").related(decls[1].name.loc, "the other is here"));
        Some(Ty::error())
    }

    fn declared(&mut self, expr: ExprId, name: &Name, member: Member, receiver: Option<Value>) -> Operand {
        let (model, def) = (self.model, member.def);
        let decl = model.decl(def);
        match decl.kind {
            DeclKind::Namespace { .. } => {
                let namespace = model.namespace_of(def);
                self.note_target(expr, Target::Namespace(namespace.clone()));
                return Operand::Namespace(namespace);
            }
            DeclKind::Aggregate { .. } | DeclKind::Alias { .. } if !decl.generic_parameters().is_empty() => {
                return Operand::Generic(Box::new(member));
            }
            _ => {}
        }
        if matches!(decl.kind, DeclKind::Property { .. }) {
            self.record_call(expr, def, &member.substitution, name.loc);
        }
        let ty = model.substitute(&model.type_of(def), &member.substitution);
        match decl.kind {
            DeclKind::Aggregate { .. }
            | DeclKind::Alias { .. }
            | DeclKind::AssociatedType { .. }
            | DeclKind::TypeParameter { .. } => Operand::Type(ty),
            _ if model.is_instance_member(def) => Operand::Value(match receiver {
                Some(object) => self.field(expr, &object, def, &ty),
                None => Value::new(expr, self.needs_object(name)),
            }),
            _ => {
                let constant = match model.value_of(def) {
                    Constant::Deferred(value) => {
                        Constant::from_argument(&model.substitute(&value, &member.substitution))
                    }
                    constant => constant,
                };
                Operand::Value(Value::new(expr, ty).at(self.place_of(def)).worth(constant))
            }
        }
    }

    pub(super) fn needs_object(&mut self, name: &Name) -> Ty {
        let message = format!("`{}` belongs to an object, and there is none here", name.text);
        self.report(
            Diagnostic::new(rules::NEEDS_OBJECT, name.loc, message).help("use it on a value, or make it `static`"),
        );
        Ty::error()
    }

    fn field(&self, expr: ExprId, object: &Value, def: Def, ty: &Ty) -> Value {
        let decl = self.model.decl(def);
        let place = match decl.kind {
            DeclKind::Property { .. } => self.accessor_place(def, Some(object.clone())),
            DeclKind::Variable(variable) if variable.is_let || decl.modifiers.has("const") => {
                Place::Constant(decl.name.text.clone())
            }
            _ if self.model.aggregate_kind(&object.ty) == Some(AggregateKind::Class) => Place::Mutable,
            _ => object.place.clone(),
        };
        object.part(expr, ty.clone()).at(place)
    }

    /// Whether a property or a subscript can be written to.
    pub(super) fn accessor_place(&self, def: Def, object: Option<Value>) -> Place {
        let model = self.model;
        let mut place = Place::ReadOnly;
        for accessor in model.decl(def).members().iter().map(|&id| def.sibling(id)) {
            match (model.function(accessor).map(|function| function.kind), &object) {
                (Some(FunctionKind::Getter), _) => {}
                (Some(FunctionKind::Setter), Some(object))
                    if !model.is_marked(accessor, "nonmutating")
                        && model.aggregate_kind(&object.ty) != Some(AggregateKind::Class) =>
                {
                    place = object.place.clone();
                }
                _ => return Place::Mutable,
            }
        }
        if model.decl(def).is_broken { Place::Mutable } else { place }
    }

    /// Whether a declaration that needs no object can be written to.
    fn place_of(&self, def: Def) -> Place {
        let model = self.model;
        let decl = model.decl(def);
        let (modifiers, name) = (&decl.modifiers, decl.name.text.clone());
        let is_writable = |keyword: &Name| {
            matches!(&*keyword.text, "static" | "groupshared" | "shared" | "out" | "inout" | "in" | "__global")
        };
        let buffer = model.ancestors(def).take(2).find_map(|outer| match model.decl(outer).kind {
            DeclKind::Buffer { kind, .. } => Some(kind),
            _ => None,
        });
        match decl.kind {
            DeclKind::Property { .. } => self.accessor_place(def, None),
            DeclKind::EnumCase { .. } | DeclKind::ValueParameter { .. } => Place::Temporary,
            DeclKind::Variable(variable) if variable.is_let => Place::Constant(name),
            _ if modifiers.has("const") || modifiers.has("__constref") => Place::Constant(name),
            DeclKind::Parameter(_) => Place::Mutable,
            _ if matches!(buffer, Some(BufferKind::Storage | BufferKind::Varying)) => Place::Mutable,
            _ if modifiers.keywords.iter().any(is_writable) || self.uses_glsl() => Place::Mutable,
            _ if modifiers.attributes.iter().any(|attribute| attribute.name.text.starts_with("__")) => Place::Mutable,
            _ => Place::Uniform(name),
        }
    }

    /// The namespace that a `using` names.
    pub(super) fn used_namespace(&mut self, target: ExprId) -> Option<Namespace> {
        match self.operand(target, true) {
            Operand::Namespace(namespace) => return Some(namespace),
            Operand::Value(value) if value.ty.is_silent() => {}
            _ => _ = self.error(rules::WRONG_KIND_OF_NAME, "E30061", self.loc(target), "`using` needs a namespace"),
        }
        self.locals.is_open = true;
        None
    }

    /// The declaration that a type expression names, before any alias is followed.
    pub(crate) fn declaration_named(&mut self, mut expr: ExprId) -> Option<Def> {
        while let ExprKind::Generic { base, .. } = self.ast[expr].kind {
            expr = base;
        }
        if !matches!(self.ast[expr].kind, ExprKind::Name(_) | ExprKind::GlobalName(_) | ExprKind::Member { .. }) {
            return None;
        }
        self.operand(expr, true);
        if let Some(Target::Def(def)) = self.last_target { Some(def) } else { None }
    }
}
