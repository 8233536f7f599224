//! Keywords and attributes.

use super::super::facts::Target;
use super::super::operand::Operand;
use super::super::{Checker, Diagnostic, rules};
use crate::slang::resolve::Visibility;
use crate::slang::syntax::ast::{AggregateKind, Attribute, Decl, DeclKind, Symbol};
use crate::slang::types::Def;

/// Attributes whose arguments are plain expressions. Others take words of their own, such as capabilities.
const WITH_EXPRESSIONS: [&str; 25] = [
    "numthreads",
    "NumThreads",
    "WaveSize",
    "unroll",
    "ForceUnroll",
    "MaxIters",
    "maxvertexcount",
    "instance",
    "shader",
    "outputcontrolpoints",
    "maxtessfactor",
    "domain",
    "partitioning",
    "outputtopology",
    "patchconstantfunc",
    "vk_binding",
    "vk_location",
    "vk_index",
    "vk_offset",
    "vk_constant_id",
    "vk_input_attachment_index",
    "anyValueSize",
    "format",
    "vk_image_format",
    "__AttributeUsage",
];

/// Attributes that name a function.
const WITH_FUNCTIONS: [&str; 6] = [
    "ForwardDerivative",
    "BackwardDerivative",
    "PrimalSubstitute",
    "ForwardDerivativeOf",
    "BackwardDerivativeOf",
    "PrimalSubstituteOf",
];

impl Checker<'_> {
    pub(in super::super) fn attribute_arguments(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let name = attribute.name.text.as_str();
            if WITH_FUNCTIONS.contains(&name) {
                self.custom_derivative(attribute);
            } else if WITH_EXPRESSIONS.contains(&name) {
                attribute.arguments.iter().for_each(|&argument| _ = self.operand(argument, false));
            } else if !name.starts_with("layout_") {
                self.own_attribute(attribute);
            }
        }
    }

    /// `[Range(0, 1)]` fills the fields of the struct `RangeAttribute`.
    fn own_attribute(&mut self, attribute: &Attribute) {
        let model = self.model;
        let name = Symbol::new(&format!("{}Attribute", attribute.name.text));
        let found = model.lookup(self.scope, name, true);
        let Some(def) =
            found.members.first().map(|member| member.def).filter(|&def| model.is_marked(def, "__AttributeUsage"))
        else {
            return;
        };
        let fields = model.fields(model.type_of(def));
        for (&argument, &(_, ty)) in attribute.arguments.iter().zip(&fields) {
            if let Operand::Value(value) = self.operand(argument, false) {
                self.coerce(value, ty);
            }
        }
        let usages = model.decl(def).modifiers.attributes.iter().filter(|usage| usage.name.text == "__AttributeUsage");
        let target_of = |usage: &Attribute| {
            let mut checker = Checker::quiet(model, def);
            checker.operand(*usage.arguments.first()?, false);
            if let Some(Target::Def(case)) = checker.last_target { Some(model.name(case).as_str()) } else { None }
        };
        let targets: Option<Vec<_>> = usages.map(target_of).collect();
        let here = match model.decl(self.scope.def).kind {
            _ if self.frame.is_running => return,
            DeclKind::Aggregate { kind: AggregateKind::Struct, .. } => "Struct",
            DeclKind::Variable(_) => "Var",
            DeclKind::Function(_) => "Function",
            _ => return,
        };
        if targets.is_some_and(|targets| !targets.contains(&here)) {
            self.misplaced(attribute);
        }
    }

    fn misplaced(&mut self, attribute: &Attribute) {
        let message =
            format!("`[{}]` does not apply to this kind of declaration", attribute.name.text.replace("vk_", "vk::"));
        self.error(rules::INVALID_MODIFIER, "E31002", attribute.loc, message);
    }

    pub(super) fn modifiers(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        let mut visibilities =
            decl.modifiers.keywords.iter().filter(|keyword| Visibility::named(&keyword.text).is_some());
        if let (Some(first), Some(second)) = (visibilities.next(), visibilities.next()) {
            let message = format!("this is already `{}`", first.text);
            self.report(Diagnostic::new(rules::INVALID_MODIFIER, second.loc, message).compiler_code("E31202"));
        }
        let is_function = matches!(decl.kind, DeclKind::Function(_));
        let is_requirement = model.parent(def).is_some_and(|parent| model.is_interface(parent));
        for attribute in &decl.modifiers.attributes {
            let (code, message) = match attribute.name.text.as_str() {
                "numthreads" | "shader" | "mutating" | "earlydepthstencil" | "WaveSize" | "maxvertexcount"
                    if !is_function && !matches!(decl.kind, DeclKind::Property { .. }) =>
                {
                    self.misplaced(attribute);
                    continue;
                }
                "vk_offset" | "vk_binding"
                    if is_function
                        || matches!(decl.kind, DeclKind::Aggregate { .. })
                            && !decl.name.text.is_empty()
                            && attribute.name.text == "vk_offset" =>
                {
                    self.misplaced(attribute);
                    continue;
                }
                "TreatAsDifferentiable" if is_requirement => {
                    ("E30313", "a requirement has no body to treat as differentiable: write `[Differentiable]`")
                }
                "MaybeDifferentiable" if !model.ancestors(def).any(|outer| model.is_interface(outer)) => {
                    ("E30314", "`[MaybeDifferentiable]` belongs on an interface's requirement")
                }
                "DerivativeMember" if decl.parent.is_none() => {
                    ("E31132", "`[DerivativeMember]` belongs on a struct's field")
                }
                _ => continue,
            };
            self.error(rules::INVALID_DERIVATIVE, code, attribute.loc, message);
        }
    }

    pub(in super::super) fn local_modifiers(&mut self, decl: &Decl) {
        self.attribute_arguments(&decl.modifiers.attributes);
        if let Some(keyword) = decl.modifiers.keyword("groupshared").filter(|_| !decl.modifiers.has("static")) {
            self.error(
                rules::INVALID_MODIFIER,
                "E31201",
                keyword.loc,
                "`groupshared` memory is declared outside functions, or as `static`",
            );
        }
    }
}
