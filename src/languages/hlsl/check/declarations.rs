//! The rules for each kind of declaration.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::facts::Target;
use super::lookup::Wanted;
use super::{Checker, Operand};
use crate::base::diagnostic::shared::ASSERTION_FAILED;
use crate::languages::Role;
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{Body, Decl, DeclId, DeclKind, Function, TypeBase, Variable};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Form, Item, Length, Type, Value};

/// What tells two functions of one name apart.
#[derive(PartialEq, Eq, Hash)]
struct Overload {
    parameters: Vec<(Type, bool)>,
    is_const: bool,
}

impl Checker<'_> {
    /// The declarations of some of a unit's chunks, but for the bodies of functions.
    pub fn check_chunks(&mut self, chunks: Range<usize>) {
        for (id, decl) in self.unit.in_chunks(chunks) {
            // What depends on a template's parameters is counted in its instances.
            let census = self.census;
            self.check_declaration(&Item::plain(id));
            if decl.kind != DeclKind::Namespace && self.is_in_template(id) {
                self.census = census;
            }
        }
    }

    pub(super) fn check_local(&mut self, id: DeclId) {
        let decl = self.decl(id);
        self.declare_local(id);
        if matches!(decl.kind, DeclKind::Enum { is_scoped: false, .. }) {
            decl.children.iter().for_each(|&enumerator| self.declare_local(enumerator));
        }
        if decl.has_body() {
            self.error(MALFORMED_DECLARATION, decl.name.loc, "a function cannot be defined inside another");
        }
        self.check_with_members(id);
    }

    fn check_with_members(&mut self, id: DeclId) {
        let (decl, item) = (self.decl(id), Item { decl: id, instance: self.scope.instance.clone() });
        self.check_declaration(&item);
        decl.children.iter().for_each(|&member| self.check_with_members(member));
        if let Some(Function { body: Some(Body::Parsed(body)), .. }) = decl.function() {
            self.check_body(&item, body);
        }
    }

    /// Without its members and parameters.
    pub fn check_declaration(&mut self, item: &Item) {
        let decl = self.decl(item.decl);
        let operand = self.at(item, |checker| {
            decl.specialization.iter().flatten().for_each(|argument| _ = checker.template_argument(argument));
            let operand = checker.check_kind(item, decl);
            checker.check_attributes(item, &operand.ty);
            operand
        });
        if self.facts.is_some() {
            self.refer(&decl.name, Target::Decl(item.clone()), &operand, Role::Declaration);
        }
    }

    fn check_kind(&mut self, item: &Item, decl: &Decl) -> Operand {
        let ty = match &decl.kind {
            DeclKind::Variable(_) | DeclKind::Enumerator { .. } => {
                let operand = self.define_value(item);
                self.memo.variables.insert(item.clone(), operand.clone());
                if let Some(variable) = decl.variable() {
                    self.check_variable(item.decl, variable, &operand.ty);
                }
                return operand;
            }
            DeclKind::Function(function) => self.check_function(decl, function),
            DeclKind::Alias(syntax) => {
                if !decl.annotations.is_empty() {
                    self.error(
                        INVALID_MODIFIER,
                        decl.name.loc,
                        "a typedef takes no semantic, `register` or `packoffset`",
                    );
                }
                self.resolve(syntax)
            }
            DeclKind::Struct { bases, .. } => {
                for syntax in bases {
                    let base = self.resolve(syntax);
                    if base.is_known() && !matches!(base, Type::Struct(_)) {
                        self.error(UNUSABLE_TYPE, syntax.loc, "a struct can derive only from a struct");
                    }
                }
                Type::Struct(item.clone())
            }
            DeclKind::Enum { underlying, .. } => {
                underlying.iter().for_each(|syntax| _ = self.resolve(syntax));
                Type::Enum(item.clone())
            }
            DeclKind::TypeParameter { default } => {
                default.iter().for_each(|default| _ = self.template_argument(default));
                Type::Unknown
            }
            DeclKind::ValueParameter { ty, default } => {
                default.iter().for_each(|default| _ = self.template_argument(default));
                self.resolve(ty)
            }
            DeclKind::UsingNamespace(path) | DeclKind::Using(path) => {
                self.path(path, Wanted::Anything);
                Type::Void
            }
            DeclKind::Assertion(condition) => {
                if self.expression(condition).value.truth() == Some(false) {
                    self.error(ASSERTION_FAILED, condition.loc, "this assertion does not hold");
                }
                Type::Void
            }
            DeclKind::Namespace | DeclKind::Buffer { .. } => Type::Void,
        };
        Operand::new(ty)
    }

    fn check_function(&mut self, decl: &Decl, function: &Function) -> Type {
        let name = &decl.name;
        if let Some(operator) = name
            .text
            .strip_prefix("operator")
            .filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !rest.is_empty())
        {
            let is_assignment = operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=");
            if self.options.version.is_some_and(|version| version < 2021) {
                self.error(NEEDS_NEWER_VERSION, name.loc, "overloading an operator needs HLSL 2021");
            } else if is_assignment || matches!(operator, "++" | "--" | "->") {
                self.error(MALFORMED_DECLARATION, name.loc, format!("`{operator}` cannot be overloaded"));
            } else if !self.decl(decl.parent).is_struct() && !decl.is_out_of_line {
                self.error(
                    MALFORMED_DECLARATION,
                    name.loc,
                    "an operator can be overloaded only by a member of a struct",
                );
            }
        }
        let has_default = |id: &&DeclId| self.decl(**id).variable().is_some_and(|it| it.initializer.is_some());
        let gap = decl.children.iter().skip_while(|id| !has_default(id)).find(|id| !has_default(id));
        if let Some(&gap) = gap.filter(|_| !self.is_overloaded(self.scope.owner)) {
            self.error(
                MALFORMED_DECLARATION,
                self.decl(gap).loc,
                "a parameter after one with a default needs a default too",
            );
        }
        if let TypeBase::Declared(inner) = function.result.base
            && self.decl(inner).kind != (DeclKind::Struct { bases: Vec::new(), is_defined: false })
        {
            self.error(MALFORMED_DECLARATION, self.decl(inner).loc, "a type cannot be defined in a function's result");
        }
        self.resolve(&function.result)
    }

    fn check_variable(&mut self, id: DeclId, variable: &Variable, ty: &Type) {
        let decl = self.decl(id);
        let (loc, is_field) = (decl.name.loc, self.decl(decl.parent).is_struct() && !decl.is_out_of_line);
        let is_static = decl.modifiers.has(Modifiers::STATIC);
        match ty.innermost() {
            Type::Void => _ = self.error(UNUSABLE_TYPE, loc, "a variable cannot be `void`"),
            Type::String if is_field || id.is_local() || variable.is_parameter || *ty != Type::String => {
                self.error(UNUSABLE_TYPE, loc, "only a global can be a `string`, and no array of them");
            }
            Type::Object(object)
                if variable.is_parameter
                    && object.class.has_section("stream")
                    && !decl.modifiers.is_output()
                    && self.options.is_library =>
            {
                self.error(INVALID_MODIFIER, loc, "a stream must be an `inout` parameter");
            }
            Type::Object(object)
                if object.class.is_constant_buffer()
                    && matches!(ty, Type::Array(..))
                    && self.holds_objects(&object.element) =>
            {
                self.error(UNUSABLE_TYPE, loc, "the buffers of an array cannot hold objects");
            }
            Type::Object(object)
                if object.class.is_constant_buffer()
                    && matches!(&object.element, Type::Struct(held) if held.instance.is_empty() && matches!(self.decl(held.decl).kind, DeclKind::Struct { is_defined: false, .. })) =>
            {
                self.error(UNUSABLE_TYPE, loc, format!("`{}` is not complete here", self.type_name(&object.element)));
            }
            Type::Struct(held) if !variable.is_parameter && !is_static && held.instance.is_empty() => {
                let is_defined = matches!(self.decl(held.decl).kind, DeclKind::Struct { is_defined: true, .. });
                let is_around = is_field && self.ancestors(decl.parent).any(|outer| outer == held.decl);
                if !is_defined || is_around {
                    self.error(
                        UNUSABLE_TYPE,
                        loc,
                        format!("`{}` is not complete here", self.type_name(ty.innermost())),
                    );
                }
            }
            _ => {}
        }
        let needs_length = is_field || id.is_local() || is_static;
        if matches!(ty, Type::Array(_, Length::Unbounded))
            && needs_length
            && !variable.is_parameter
            && !self.holds_objects(ty)
            && ty.innermost().is_known()
            && !(is_field && is_static)
        {
            self.error(UNUSABLE_TYPE, loc, "this array needs a length");
        }
        if let Some(semantic) = decl
            .semantic()
            .filter(|_| id.is_local() && !is_field && !variable.is_parameter && self.options.engine.is_none())
        {
            self.error(INVALID_MODIFIER, semantic.loc, "a local variable takes no semantic");
        }
        if is_field && !is_static && variable.initializer.is_some() {
            self.error(MALFORMED_DECLARATION, loc, "a field cannot have an initializer");
        }
        if id.is_local()
            && !variable.is_parameter
            && decl.modifiers.has(Modifiers::GROUPSHARED | Modifiers::UNIFORM | Modifiers::EXTERN)
        {
            self.error(INVALID_MODIFIER, loc, "a local variable cannot be `groupshared`, `uniform` or `extern`");
        }
        if !variable.is_parameter && decl.modifiers.has(Modifiers::IN | Modifiers::OUT | Modifiers::INOUT) {
            self.error(INVALID_MODIFIER, loc, "`in`, `out` and `inout` apply only to parameters");
        }
        let is_written_resource = ty
            .innermost()
            .as_object()
            .is_some_and(|it| it.class.register == Some('u') || it.class.name.starts_with("RW"));
        if decl.modifiers.has(Modifiers::GLOBALLYCOHERENT) && ty.innermost().is_known() && !is_written_resource {
            self.error(INVALID_MODIFIER, loc, "`globallycoherent` applies only to resources that are written");
        }
        self.check_payload_access(decl);
        if let Some(bits) = &variable.bits {
            let (width, number) = (self.expression(bits).value, self.as_number(ty));
            let is_integer = number.is_some_and(|it| it.form == Form::Scalar && !it.scalar.is_float());
            if !is_field || (ty.is_known() && !is_integer) || !decl.annotations.is_empty() {
                self.error(
                    MALFORMED_DECLARATION,
                    bits.loc,
                    "a bit field is a field of an integer type, with no semantic",
                );
            } else if width == Value::Runtime {
                self.error(NEEDS_CONSTANT, bits.loc, "the width of a bit field must be a constant");
            } else if self.options.version.is_some_and(|version| version < 2021) {
                self.error(NEEDS_NEWER_VERSION, bits.loc, "bit fields need HLSL 2021");
            }
        }
    }

    pub fn check_redeclarations(&mut self, name: &str, ids: &[DeclId]) {
        let mut definitions: FxHashMap<Option<Overload>, DeclId> = FxHashMap::default();
        for &id in ids {
            let decl = self.decl(id);
            if decl.is_open
                || decl.name.loc.span.is_none()
                || (decl.template.is_some() && (!decl.is_struct() || decl.is_out_of_line))
                || decl.specialization.is_some()
                || name.is_empty()
            {
                continue;
            }
            let overload = match &decl.kind {
                DeclKind::Function(function) if function.body.is_some() => {
                    let types = self.signature(&Item::plain(id)).parameters.clone();
                    if !types.iter().all(Type::is_wholly_known) {
                        continue;
                    }
                    let parameters = types
                        .into_iter()
                        .zip(decl.children.iter().map(|&it| self.decl(it).modifiers.is_output()))
                        .collect();
                    Some(Overload { parameters, is_const: function.is_const })
                }
                DeclKind::Variable(_) if !decl.is_out_of_line && !decl.modifiers.has(Modifiers::EXTERN) => None,
                DeclKind::Enumerator { .. } => None,
                DeclKind::Struct { is_defined: true, .. } => {
                    Some(Overload { parameters: vec![(Type::Void, false)], is_const: false })
                }
                _ => continue,
            };
            if let Some(first) = definitions.insert(overload, id) {
                self.report_duplicate(&decl.name, &self.decl(first).name);
            }
        }
    }
}
