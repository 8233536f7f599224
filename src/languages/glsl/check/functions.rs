//! Prototypes, and the heads of functions.

use std::sync::Arc;

use super::qualifiers::Site;
use super::scope::Overloaded;
use super::{Checker, Entity, Gate, Item, LateBody, Referent, rules};
use crate::base::diagnostic::shared::DUPLICATE_NAME;
use crate::languages::c_family::{Diagnostic, Name, Symbol, Token};
use crate::languages::glsl::builtins;
use crate::languages::glsl::syntax::ast::{self, Variables};
use crate::languages::glsl::types::{Function, Opaque, Storage, Type, Variable};
use crate::languages::{Role, SymbolKind};

/// `in` is what a parameter is anyway.
fn direction(parameter: &Variable) -> Storage {
    if parameter.storage() == Storage::In { Storage::Plain } else { parameter.storage() }
}

fn has_types<'a>(parameters: &[Arc<Variable>], types: impl ExactSizeIterator<Item = &'a Type>) -> bool {
    parameters.len() == types.len() && parameters.iter().zip(types).all(|(own, ty)| own.ty == *ty && !ty.is_unjudged())
}

impl Checker<'_> {
    pub(super) fn function(&mut self, written: &ast::Function) {
        let name = &written.name;
        let (qualifiers, result) = (self.qualifiers(&written.qualifiers, Site::Result), self.type_of(&written.result));
        self.check_precision(&qualifiers, &result, written.result.name.loc);
        self.check_sized(&result, name.loc);
        if result.traits().has_array {
            self.require(super::operators::ARRAYS_AS_VALUES, name.loc, "returning an array");
        }
        if matches!(result.innermost(), Type::Opaque(Opaque::Texture(_))) && !self.dialect.is_vulkan() {
            self.require(Gate("ARB_bindless_texture"), name.loc, "returning a sampler or an image");
        }
        if !self.is_global() {
            self.require(Gate("110"), name.loc, "a prototype inside a function");
        }
        let mut parameters = Vec::new();
        self.scoped(written.loc, |checker| {
            parameters.extend(
                written.parameters.iter().map(|parameter| checker.parameter(parameter, written.body.is_some())),
            );
        });
        let same = |other: &Arc<Function>| has_types(&parameters, other.parameters.iter().map(|it| &it.ty));
        let earlier = self.overloads_of(name).into_iter().find(same);
        let overload = earlier.as_ref().map_or(self.globals.overloads.len(), |earlier| earlier.overload);
        let function = Arc::new(Function { name: name.clone(), result, parameters, overload, loc: written.loc });
        self.check_function_name(&function);
        self.mention(name, Role::Declaration, || Referent::Function(function.clone()));
        self.insert(&name.text, Entity::Function(function.clone()));
        if let Some(earlier) = earlier {
            self.check_agreement(&function, &earlier, written.body.is_some());
        }
        if self.is_global() {
            self.add_function(function, written.body.clone());
        }
    }

    /// For one at file scope, whose name has been inserted.
    pub(super) fn add_function(&mut self, function: Arc<Function>, body: Option<Arc<[Token]>>) {
        let globals = self.globals.to_mut();
        if function.overload == globals.overloads.len() {
            globals.overloads.push(Overloaded { first: function.clone(), body: None });
        }
        let body = body.map(|tokens| {
            globals.bodies.push(LateBody { function: function.clone(), tokens, position: globals.entities.len() });
            globals.overloads[function.overload].body.get_or_insert(globals.bodies.len() - 1);
            globals.bodies.len() - 1
        });
        self.add_item(Item::Function(function, body));
    }

    fn parameter(&mut self, written: &Variables, has_body: bool) -> Arc<Variable> {
        let (qualifiers, element) = (self.qualifiers(&written.qualifiers, Site::Parameter), self.type_of(&written.ty));
        self.check_precision(&qualifiers, &element, written.ty.name.loc);
        let declarator = written.declarators.first();
        // A variadic function's `...` keeps that for its name.
        let nameless = if written.ty.name.text == "..." { written.ty.name.text.clone() } else { Symbol::new("") };
        let name = declarator.map_or(Name { text: nameless, loc: written.loc }, |declarator| declarator.name.clone());
        let ty = self.with_dimensions(element, declarator.map_or(&[], |declarator| &declarator.dimensions));
        self.check_not_void(&ty, &name);
        self.check_sized(&ty, name.loc);
        self.require_arithmetic(&ty, name.loc, "a parameter of");
        let is_handle = matches!(ty.innermost(), Type::Opaque(opaque) if !opaque.is_private());
        if is_handle
            && matches!(qualifiers.storage, Storage::Out | Storage::InOut)
            && !self.dialect.has("ARB_bindless_texture")
        {
            self.error(rules::INVALID_QUALIFIER, written.loc, format!("`{ty}` is a handle, and cannot be passed out"));
        }
        let parameter = Arc::new(Variable::new(&name, ty, qualifiers, written.loc));
        let entity = Entity::Variable(parameter.clone(), SymbolKind::Parameter);
        match declarator {
            Some(_) if has_body => self.declare(&name, entity),
            Some(_) => _ = self.mention(&name, Role::Declaration, || entity.referent()),
            None => {}
        }
        parameter
    }

    fn check_function_name(&mut self, function: &Function) {
        let name = &function.name;
        self.check_new_name(name);
        let replaced_built_in = || {
            let rows = builtins::function(&name.text).into_iter().flat_map(|entry| entry.rows());
            let mut overloads =
                rows.filter(|(gate, _)| self.dialect.allows(*gate)).flat_map(|(_, overloads)| overloads);
            overloads.find(|it| has_types(&function.parameters, it.parameters[..it.required].iter().map(|it| &it.ty)))
        };
        match self.in_this_scope(&name.text) {
            Some(Entity::Function(_)) | None => {}
            Some(Entity::Variable(..)) if self.separates_functions() => {}
            Some(other) => return self.report_duplicate(name, other.name().cloned()),
        }
        if self.is_built_in_name(name) || (self.dialect.is_es() && replaced_built_in().is_some()) {
            self.error(
                DUPLICATE_NAME,
                name.loc,
                format!("GLSL ES does not let `{}` be declared again: it is built in", name.text),
            );
        } else if let Some(built_in) = replaced_built_in().filter(|it| {
            !it.result.matches(&function.result) && !self.dialect.is_open && !self.dialect.has_unknown_extension
        }) {
            self.error(
                rules::INVALID_DECLARATION,
                function.loc,
                format!("this differs from the built-in `{}` only in its result", built_in.declaration(&name.text)),
            );
        } else if name.text == "main"
            && (!function.parameters.is_empty() || function.result != Type::Void)
            && !self.dialect.is_open
        {
            self.error(rules::INVALID_DECLARATION, function.loc, "the entry point is `void main()`");
        }
    }

    fn check_agreement(&mut self, function: &Function, earlier: &Function, has_body: bool) {
        let pairs = || function.parameters.iter().zip(&earlier.parameters);
        let precision =
            |parameter: &Variable| ["lowp", "mediump", "highp"].into_iter().find(|word| parameter.qualifiers.has(word));
        let is_defined =
            self.globals.overloads.get(earlier.overload).is_some_and(|overloaded| overloaded.body.is_some());
        let (rule, problem) = if has_body && is_defined {
            (DUPLICATE_NAME, "already has a body")
        } else if !function.result.matches(&earlier.result) {
            (rules::INVALID_DECLARATION, "was declared with these parameters and another result")
        } else if pairs().any(|(new, old)| direction(new) != direction(old)) {
            (rules::INVALID_DECLARATION, "was declared with other qualifiers on its parameters")
        } else if self.dialect.is_es()
            && pairs().any(|(new, old)| precision(new).zip(precision(old)).is_some_and(|(a, b)| a != b))
        {
            (rules::INVALID_DECLARATION, "was declared with other precisions")
        } else if !has_body && !is_defined && self.dialect.is_before(0, 300) {
            (DUPLICATE_NAME, "already has a prototype")
        } else {
            return;
        };
        let diagnostic = Diagnostic::new(rule, function.loc, format!("`{}` {problem}", function.name.text));
        self.push(diagnostic.related(earlier.name.loc, "it is declared here"));
    }
}
