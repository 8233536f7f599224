//! What is known of an expression: its type, its value, and the memory that it names.

use std::sync::Arc;

use super::{Checker, rules};
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc};
use crate::languages::glsl::types::{Constancy, Number, Qualifiers, Storage, Type, Value, Variable};

#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub ty: Type,
    pub constancy: Constancy,
    /// A constant may lack one that we can work out. That of a specialization constant is its default.
    pub value: Option<Value>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    /// The variable that it is a part of, or the member of a buffer reference.
    pub variable: Arc<Variable>,
    pub storage: Storage,
    pub is_readonly: bool,
    pub is_writeonly: bool,
    /// It is a swizzle that names a component twice.
    pub repeats: bool,
    pub is_swizzled: bool,
    /// It lies in a struct that is no block.
    pub is_in_struct: bool,
    /// It is the array at the end of a buffer, whose length is known only when the shader runs.
    pub is_runtime_sized: bool,
    /// It is an output of a tessellation control shader for a vertex that may be another invocation's.
    pub is_foreign_vertex: bool,
    /// The last name in it, among the facts.
    pub mention: Option<usize>,
}

impl Place {
    pub(super) fn of(variable: &Arc<Variable>, storage: Storage, mention: Option<usize>) -> Self {
        let place = Self {
            variable: variable.clone(),
            storage,
            is_readonly: false,
            is_writeonly: false,
            repeats: false,
            is_swizzled: false,
            is_in_struct: false,
            is_runtime_sized: false,
            is_foreign_vertex: false,
            mention,
        };
        place.qualified(&variable.qualifiers)
    }

    pub(super) fn qualified(self, qualifiers: &Qualifiers) -> Self {
        Self {
            is_readonly: self.is_readonly || qualifiers.has("readonly"),
            is_writeonly: self.is_writeonly || qualifiers.has("writeonly"),
            ..self
        }
    }
}

impl Operand {
    pub(super) fn runtime(ty: Type) -> Self {
        // What cannot be judged may as well be constant.
        let constancy = if ty.is_unjudged() { Constancy::Constant } else { Constancy::Runtime };
        Self { ty, constancy, value: None, place: None }
    }

    pub(super) fn constant(ty: Type, number: Number) -> Self {
        Self { ty, constancy: Constancy::Constant, value: Some(Arc::new([number])), place: None }
    }

    /// The result of an operation, which is as constant as the least constant of its operands.
    pub(super) fn of_operation(ty: Type, operands: &[&Self], fold: impl FnOnce() -> Option<Value>) -> Self {
        let constancy = operands.iter().map(|operand| operand.constancy).max().unwrap_or_default();
        let is_format = matches!(ty, Type::Numeric(scalar, _) if scalar.is_format());
        Self {
            ty,
            constancy,
            value: (constancy == Constancy::Constant && !is_format).then(fold).flatten(),
            place: None,
        }
    }

    pub(super) fn broken() -> Self {
        Self::runtime(Type::Broken)
    }

    /// What an operation gives if nothing can be said about one of its operands.
    pub(super) fn unjudged<'a>(operands: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let types = operands.into_iter().map(|operand| operand.ty.innermost()).filter(|ty| ty.is_unjudged());
        types.max_by_key(|ty| **ty == Type::Broken).cloned().map(Self::runtime)
    }

    pub(super) fn integer(&self) -> Option<i64> {
        Some(self.value.as_ref().filter(|_| self.ty.is_scalar_integer())?.first()?.as_int())
    }

    /// Its value as that of a type that it converts to.
    pub(super) fn value_as(&self, ty: &Type) -> Option<Value> {
        match ty {
            Type::Numeric(scalar, _) => Some(self.value.as_ref()?.iter().map(|number| number.cast(*scalar)).collect()),
            _ => self.value.clone(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_readable(&mut self, operand: &Operand, loc: Loc) {
        let is_handle = matches!(operand.ty.innermost(), Type::Opaque(_) | Type::Reference(_) | Type::Generic(_));
        if operand.place.as_ref().is_some_and(|place| place.is_writeonly) && !is_handle && !operand.ty.is_unjudged() {
            self.error(rules::NOT_READABLE, loc, "this is `writeonly`, and cannot be read");
        }
    }

    pub(super) fn check_writable(&mut self, operand: &Operand, loc: Loc) {
        let Some(place) = &operand.place else {
            if !operand.ty.is_unjudged() {
                self.error(rules::NOT_MUTABLE, loc, "this is a value, not a variable, and cannot be changed");
            }
            return;
        };
        if let (Some(facts), Some(mention)) = (&mut self.report.facts, place.mention) {
            facts.mentions[mention].role = Role::Write;
        }
        let tests_early = || self.setting(Storage::In, |item| item == "early_fragment_tests").is_some();
        let is_handle = operand.ty.traits().has_opaque && !self.dialect.has("ARB_bindless_texture");
        let reason = match place.storage {
            Storage::Const => "it is a constant",
            Storage::Uniform => "it is a uniform",
            Storage::In => "it is an input of the stage",
            Storage::Buffer if place.is_readonly => "it is `readonly`",
            Storage::Buffer if place.variable.qualifiers.is_shader_record() => "it lies in a shader record",
            Storage::Special("hitAttribute") if !self.dialect.allows(super::Gate("rint")) => {
                "only an intersection shader writes a hit's attributes"
            }
            Storage::Special("taskPayloadShared") if !self.dialect.allows(super::Gate("task")) => {
                "only a task shader writes the payload"
            }
            Storage::Out if self.dialect.is_es() && place.variable.name.text == "gl_FragDepth" && tests_early() => {
                "`early_fragment_tests` has tested the depth already"
            }
            _ if place.repeats => "the swizzle names a component twice",
            _ if place.is_foreign_vertex => "an invocation writes only the vertex `[gl_InvocationID]`",
            _ if is_handle => "it is a handle",
            _ => return,
        };
        let name = &place.variable.name;
        let subject = if name.text.is_empty() { "this".into() } else { format!("`{}`", name.text) };
        let diagnostic = Diagnostic::new(rules::NOT_MUTABLE, loc, format!("{subject} cannot be changed: {reason}"));
        self.push(diagnostic.related(name.loc, "it is declared here"));
    }

    /// Reports a value that does not convert, and tells whether it does.
    pub(super) fn check_converts(&mut self, operand: &Operand, to: &Type, loc: Loc) -> bool {
        if operand.ty.is_unjudged() || to.is_unjudged() || self.dialect.conversions.cost(&operand.ty, to).is_some() {
            return true;
        }
        let message = format!("expected `{to}`, but this is `{}`", operand.ty);
        let diagnostic = Diagnostic::new(rules::INCOMPATIBLE_TYPES, loc, message);
        self.push(match (&operand.ty, to) {
            (Type::Numeric(_, from), Type::Numeric(_, form)) if from == form => {
                diagnostic.help(format!("convert it with `{to}(...)`"))
            }
            _ => diagnostic,
        });
        false
    }
}
