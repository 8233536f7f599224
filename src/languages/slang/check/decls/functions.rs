//! Functions, their parameters and accessors.

use crate::languages::slang::check::{Checker, rules};
use crate::languages::slang::resolve::Direction;
use crate::languages::slang::syntax::ast::{DeclId, DeclKind, Function, FunctionKind, Variable};
use crate::languages::slang::types::{Def, Kind};

impl Checker<'_> {
    pub(super) fn function(&mut self, def: Def, function: &Function) {
        let (model, decl) = (self.model, self.model.decl(def));
        function.result.into_iter().chain(function.throws).for_each(|ty| _ = self.ty(ty));
        self.declarations_in(def, &function.parameters);
        self.enter(def);
        if decl.is_broken {
            return;
        }
        let has_default =
            |&id: &DeclId| matches!(self.ast[id].kind, DeclKind::Parameter(Variable { value: Some(_), .. }));
        let is_pack = |&id: &DeclId| model.type_of(def.sibling(id)).is_pack();
        let ids = function.parameters.iter().copied();
        if let Some(id) = ids.skip_while(|id| !has_default(id)).find(|id| !has_default(id) && !is_pack(id)) {
            let name = &self.ast[id].name;
            self.error(
                rules::MALFORMED_DECLARATION,
                "E30704",
                name.loc,
                format!("`{}` needs a default, since it follows a parameter with one", name.text),
            );
        }
        if model.is_marked(def, "NoDiscard") && model.type_of(def).is_void() {
            self.error(
                rules::INVALID_MODIFIER,
                "E30069",
                decl.name.loc,
                "`[NoDiscard]` needs a function with a result",
            );
        }
        self.differentiable_function(def);
        match function.kind {
            FunctionKind::Getter | FunctionKind::Setter | FunctionKind::RefAccessor => self.accessor(def, function),
            FunctionKind::Constructor => self.constructor(def, function),
            _ => {}
        }
    }

    pub(super) fn parameter(&mut self, def: Def, parameter: &Variable) {
        let decl = self.model.decl(def);
        let (ty, _) = self.initialized(parameter);
        if parameter.value.is_some() && Direction::of(&decl.modifiers) != Direction::In && !ty.is_silent() {
            self.error(
                rules::MALFORMED_DECLARATION,
                "E30700",
                decl.name.loc,
                format!("`{}` is written to, so it cannot have a default", decl.name.text),
            );
        } else if *ty.kind() == Kind::Void && !decl.name.text.is_empty() {
            self.error(rules::UNUSABLE_TYPE, "E30009", decl.name.loc, format!("`{}` cannot be `void`", decl.name.text));
        }
    }

    fn constructor(&mut self, def: Def, function: &Function) {
        let model = self.model;
        let (Some(parent), loc) = (model.parent(def), model.decl(def).name.loc) else { return };
        if model.is_interface(parent) && function.body.is_some() {
            self.error(rules::MALFORMED_DECLARATION, "E30317", loc, "an interface cannot give a constructor a body");
        } else if matches!(model.decl(parent).kind, DeclKind::Extension { .. })
            && function.parameters.is_empty()
            && model.type_of(parent).def().is_some_and(|target| !target.is_library())
        {
            self.error(
                rules::INVALID_BASE,
                "E30851",
                loc,
                "a constructor without parameters belongs in the type itself, not in an extension",
            );
        }
    }

    fn accessor(&mut self, def: Def, function: &Function) {
        let model = self.model;
        let (Some(owner), name) = (model.parent(def), &model.decl(def).name) else { return };
        let allowed = usize::from(function.kind == FunctionKind::Setter);
        if let Some(&extra) = function.parameters.get(allowed) {
            let message =
                format!("`{}` takes {}", name.text, ["no parameters", "at most one parameter, the new value"][allowed]);
            self.error(rules::MALFORMED_DECLARATION, ["E31112", "E31113"][allowed], self.ast[extra].name.loc, message);
        } else if let Some(&id) = function.parameters.first()
            && let (given, needed) = (model.type_of(def.sibling(id)), model.type_of(owner))
            && !given.may_equal(&needed)
        {
            let message = format!("the new value is a `{}`, not a `{}`", self.show(&needed), self.show(&given));
            self.error(rules::INCOMPATIBLE_TYPES, "E31114", self.ast[id].name.loc, message);
        } else if function.body.is_some() && model.parent(owner).is_some_and(|parent| model.is_interface(parent)) {
            let lacks_body = |&id: &_| model.function(def.sibling(id)).is_some_and(|other| other.body.is_none());
            if matches!(model.decl(owner).kind, DeclKind::Property { .. }) {
                self.error(
                    rules::MALFORMED_DECLARATION,
                    "E30317",
                    name.loc,
                    "an interface cannot give a property's accessor a body",
                );
            } else if model.decl(owner).members().iter().any(lacks_body) {
                self.error(
                    rules::MALFORMED_DECLARATION,
                    "E30318",
                    name.loc,
                    "give every accessor of this subscript a body, or none",
                );
            }
        }
    }
}
