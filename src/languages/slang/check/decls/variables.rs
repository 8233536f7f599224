//! Globals, fields and locals.

use rustc_hash::FxHashSet;

use crate::languages::c_family::Loc;
use crate::languages::slang::check::{Checker, Diagnostic, convert::surround, rules};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Member, is_specialized};
use crate::languages::slang::syntax::ast::{AggregateKind, Decl, DeclKind, ExprId, ExprKind, Variable};
use crate::languages::slang::types::{Def, Kind, Scalar, Ty};

/// How many distinct types are looked at in search of a part.
const MAX_SEARCHED_PARTS: usize = 512;

impl Checker<'_> {
    pub(super) fn variable(&mut self, def: Def, variable: &Variable) {
        let (model, decl) = (self.model, self.model.decl(def));
        let (ty, _) = self.initialized(variable);
        if decl.is_broken {
            return;
        }
        let (name, has) = (&decl.name, |keyword| decl.modifiers.has(keyword));
        let parent = model.parent(def).map(|parent| (parent, &model.decl(parent).kind));
        let is_requirement = parent.is_some_and(|(parent, _)| model.is_interface(parent));
        if !is_requirement {
            self.variable_rules(decl, variable, &ty);
        }
        match parent {
            None | Some((_, DeclKind::Namespace { .. })) => self.global(decl, variable, &ty),
            // `extern` repeats one of the type's own fields, to give it attributes.
            Some((extension, DeclKind::Extension { .. }))
                if has("extern")
                    && model
                        .fields(&model.type_of(extension))
                        .iter()
                        .any(|&(field, _)| *model.name(field) == name.text) => {}
            Some((_, DeclKind::Extension { .. })) if !has("static") => {
                let code = if has("extern") { "E31143" } else { "E31400" };
                self.error(
                    rules::MALFORMED_DECLARATION,
                    code,
                    name.loc,
                    "an extension cannot add a field: make it a property, or `static`",
                );
            }
            _ if is_requirement && !has("static") => {
                self.error(
                    rules::MALFORMED_DECLARATION,
                    "E31400",
                    name.loc,
                    "an interface cannot require a field: make it a property",
                );
            }
            _ if is_requirement && variable.value.is_some() => {
                let message =
                    format!("`{}` gets its value from each conforming type, not from the interface", name.text);
                self.error(rules::MALFORMED_DECLARATION, "E30623", name.loc, message);
            }
            Some((parent, DeclKind::Aggregate { members, .. })) if !has("static") && self.is_unsized(&ty) => {
                let is_field =
                    |decl: &Decl| matches!(decl.kind, DeclKind::Variable(_)) && !decl.modifiers.has("static");
                if members.iter().any(|&id| id > def.id && is_field(model.decl(parent.sibling(id)))) {
                    self.error(
                        rules::UNUSABLE_TYPE,
                        "E30070",
                        name.loc,
                        format!("`{}` has no size, so it must be the last field", name.text),
                    );
                }
            }
            _ => {}
        }
    }

    /// What holds for a variable wherever it stands.
    pub(in crate::languages::slang::check) fn variable_rules(&mut self, decl: &Decl, variable: &Variable, ty: &Ty) {
        let (name, has) = (&decl.name, |keyword| decl.modifiers.has(keyword));
        if variable.ty.is_none() && variable.value.is_none() {
            self.error(
                rules::MALFORMED_DECLARATION,
                "E30620",
                name.loc,
                format!("`{}` needs a type or a value", name.text),
            );
        } else if variable.ty.is_some()
            && (ty.is_void() || matches!(ty.kind(), Kind::Array(element, _) if element.is_void()))
        {
            self.error(rules::UNUSABLE_TYPE, "E30009", name.loc, format!("`{}` cannot be `void`", name.text));
        } else if has("static") && has("const") && variable.value.is_none() && !has("extern") && !is_specialized(decl) {
            if ty.def().is_none() && !ty.is_silent() {
                self.error(
                    rules::MALFORMED_DECLARATION,
                    "E31225",
                    name.loc,
                    format!("the constant `{}` needs a value", name.text),
                );
            }
        } else if let Kind::Array(element, _) = ty.kind()
            && self.holds(element, &|part| self.model.library_name(part) == Some("ParameterBlock"))
        {
            let message =
                format!("`{}` is or holds a `ParameterBlock`, so there can be no array of it", self.show(element));
            self.error(rules::UNUSABLE_TYPE, "E30028", name.loc, message);
        }
    }

    fn global(&mut self, decl: &Decl, variable: &Variable, ty: &Ty) {
        let (name, has) = (&decl.name, |keyword| decl.modifiers.has(keyword));
        if let Some(value) = variable.value.filter(|_| has("static") && has("const"))
            && let Some(cause) = self.runtime_part(value, ty)
        {
            let message = format!("`{}` is `static const`, so its value must be known when compiling", name.text);
            let error = Diagnostic::new(rules::NEEDS_CONSTANT, name.loc, message).compiler_code("E31226");
            self.report(error.related(self.loc(cause), "this is not").help("drop `const`, or make it a function"));
        }
        if has("groupshared") && variable.value.is_some() {
            let message = format!("`{}` is `groupshared`, so it takes no value here: let one thread set it", name.text);
            self.error(rules::MALFORMED_DECLARATION, "E30623", name.loc, message);
        } else if is_specialized(decl) {
            if has("static")
                || decl.modifiers.attributes.iter().any(|attribute| attribute.name.text.ends_with("push_constant"))
            {
                let message = "a specialization constant can be neither `static` nor a push constant";
                self.error(rules::INVALID_MODIFIER, "E31219", name.loc, message);
            } else if ty.as_scalar().is_none() && !ty.is_silent() && self.model.enum_tag(ty).is_none() {
                let message = format!("a specialization constant must be a scalar, not `{}`", self.show(ty));
                self.error(rules::UNUSABLE_TYPE, "E31218", name.loc, message);
            }
        } else if (has("extern") || has("export")) && has("const") != has("static") {
            self.error(
                rules::INVALID_MODIFIER,
                "E31223",
                name.loc,
                "a constant that is linked must be both `static` and `const`",
            );
        } else if variable.value.is_some() && (has("const") || has("uniform")) && !has("static") && !self.uses_glsl() {
            let message =
                format!("`{}` is a shader parameter that the host sets, so it takes no value here", name.text);
            let mut error = Diagnostic::new(rules::GLOBAL_NEEDS_STATIC, name.loc, message)
                .help("write `static const` for a constant");
            if let Some(keyword) = decl.modifiers.keyword("const").filter(|_| !has("uniform")) {
                error.fixes =
                    surround(Diagnostic::new(error.rule, keyword.loc, ""), "Make it `static`".into(), "static ", "")
                        .fixes;
            }
            self.report(error);
        }
    }

    /// A global variable, or a call of one of the program's functions, in the value of a constant of type `ty`.
    fn runtime_part(&self, expr: ExprId, ty: &Ty) -> Option<ExprId> {
        let model = self.model;
        let named = |expr: ExprId| match self.ast[expr].kind {
            ExprKind::Name(ref name) => model.lookup(self.scope, name, false).members,
            _ => Default::default(),
        };
        let is_variable = |member: &Member| {
            let decl = model.decl(member.def);
            let is_constant = decl.modifiers.has("static") && decl.modifiers.has("const");
            let is_folded = !ty.element().as_scalar().is_some_and(Scalar::is_float)
                && model.value_of(member.def) != Constant::Runtime;
            matches!(decl.kind, DeclKind::Variable(variable) if !variable.is_let)
                && !(member.def.is_library() || is_constant || is_folded || decl.modifiers.has("constexpr"))
        };
        let is_impure = |member: &Member| {
            let modifiers = &model.decl(member.def).modifiers;
            let mut marks =
                modifiers.attributes.iter().map(|it| it.name.clone()).chain(modifiers.keywords.iter().cloned());
            model.is_callable(member.def)
                && !member.def.is_library()
                && !marks.any(|mark| mark.text.starts_with("__") || mark.text == "constexpr")
        };
        match &self.ast[expr].kind {
            ExprKind::Name(_) => named(expr).first().is_some_and(is_variable).then_some(expr),
            ExprKind::Keyword { .. } | ExprKind::Is { .. } => None,
            ExprKind::Call { callee, arguments } => {
                let overloads = named(*callee);
                let is_run = !overloads.is_empty() && overloads.iter().all(is_impure);
                is_run.then_some(expr).or_else(|| arguments.iter().find_map(|&it| self.runtime_part(it, ty)))
            }
            kind => {
                let mut cause = None;
                kind.for_each_operand(|operand| cause = cause.or_else(|| self.runtime_part(operand, ty)));
                cause
            }
        }
    }

    /// An array of plain data without a size, or a struct that ends in one.
    fn is_unsized(&self, ty: &Ty) -> bool {
        let last_field = |ty: &Ty| self.model.fields(ty).pop().map(|(_, ty)| ty);
        let last = std::iter::successors(Some(ty.clone()), last_field).take(8).last();
        matches!(last.as_ref().map(Ty::kind), Some(Kind::Array(element, None)) if !element.is_vague() && !element.is_generic() && !self.holds_resource(element))
    }

    pub(in crate::languages::slang::check) fn holds_resource(&self, ty: &Ty) -> bool {
        self.holds(ty, &|part| {
            part.def().is_some_and(|def| def.is_library() && self.model.is_marked(def, "__resource"))
        })
    }

    /// Whether the type, or a field or element at any depth, passes the test.
    fn holds(&self, ty: &Ty, test: &dyn Fn(&Ty) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![ty.clone()], FxHashSet::default());
        while let Some(ty) = pending.pop().filter(|_| seen.len() < MAX_SEARCHED_PARTS) {
            match ty.kind() {
                Kind::Array(element, _) => pending.push(element.clone()),
                Kind::Named(..) if test(&ty) => return true,
                Kind::Named(..)
                    if self.model.aggregate_kind(&ty) == Some(AggregateKind::Struct) && seen.insert(ty.clone()) =>
                {
                    pending.extend(
                        self.model.fields(&ty).into_iter().map(|(_, field)| field).chain(self.model.base_struct(&ty)),
                    );
                }
                _ => {}
            }
        }
        false
    }

    /// What the library's types need of their arguments, beyond their constraints.
    pub(in crate::languages::slang::check) fn library_type_rules(&mut self, loc: Loc, ty: &Ty) {
        let model = self.model;
        let (Some(def), Some(content)) = (ty.def().filter(|def| def.is_library()), ty.arguments().first()) else {
            return;
        };
        let has_texels = model
            .marker(def, "__resource")
            .is_some_and(|kind| kind.ends_with("texture") || kind.ends_with("texel-buffer"));
        if model.name(def) == "Optional" && self.holds_resource(content) && self.is_bound_by_slot() {
            let message = format!("`{}` is or holds a resource, which an `Optional` cannot", self.show(content));
            self.error(rules::UNUSABLE_TYPE, "E30902", loc, message);
        } else if has_texels
            && (matches!(content.kind(), Kind::Matrix(..) | Kind::Array(..))
                || self.holds_resource(content)
                || content.def().is_some_and(|def| !def.is_library() && !model.implements(content, "ITexelElement")))
            && !model.name(def).starts_with("Feedback")
        {
            let message = format!("a texel is a scalar or a vector, not `{}`", self.show(content));
            self.error(rules::UNMET_CONSTRAINT, "E38029", loc, message);
        }
    }

    fn is_bound_by_slot(&self) -> bool {
        !matches!(self.model.program.target, crate::base::config::Target::Cuda | crate::base::config::Target::Cpp)
    }
}
