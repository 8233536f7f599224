//! Keywords and attributes.

use super::placement::Site;
use crate::languages::c_family::Symbol;
use crate::languages::slang::check::facts::Target;
use crate::languages::slang::check::operand::Operand;
use crate::languages::slang::check::{Checker, Diagnostic, rules};
use crate::languages::slang::resolve::{Scope, Visibility};
use crate::languages::slang::syntax::ast::{Attribute, Decl};
use crate::languages::slang::types::{Def, Scalar, Ty};

const WITH_NUMBERS: [&str; 17] = [
    "numthreads",
    "NumThreads",
    "WaveSize",
    "unroll",
    "ForceUnroll",
    "MaxIters",
    "maxvertexcount",
    "instance",
    "outputcontrolpoints",
    "maxtessfactor",
    "vk_binding",
    "vk_location",
    "vk_index",
    "vk_offset",
    "vk_constant_id",
    "vk_input_attachment_index",
    "anyValueSize",
];

/// Attributes with other expressions. The rest take words of their own, such as capabilities.
const WITH_EXPRESSIONS: [&str; 9] = [
    "shader",
    "domain",
    "partitioning",
    "outputtopology",
    "patchconstantfunc",
    "format",
    "vk_image_format",
    "vk_builtin",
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
    pub(in crate::languages::slang::check) fn attribute_arguments(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let name = attribute.name.text.as_str();
            if WITH_FUNCTIONS.contains(&name) {
                self.custom_derivative(attribute);
            } else if WITH_NUMBERS.contains(&name) {
                for &argument in &attribute.arguments {
                    if let Operand::Value(value) = self.operand(argument, false)
                        && self.model.enum_tag(&value.ty).is_none()
                    {
                        self.coerce(&value, &Ty::scalar(Scalar::Int));
                        self.constant_argument(argument, value.constant, "an attribute's argument");
                    }
                }
            } else if name == "require" {
                self.capability_names(&attribute.arguments);
            } else if name == "DerivativeMember" {
                self.derivative_member(attribute);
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
        let name = Symbol::new(format!("{}Attribute", attribute.name.text));
        let found = model.lookup(self.scope, &name, true);
        let Some(def) =
            found.members.first().map(|member| member.def).filter(|&def| model.is_marked(def, "__AttributeUsage"))
        else {
            return;
        };
        let fields = model.fields(&model.type_of(def));
        for (&argument, (_, ty)) in attribute.arguments.iter().zip(&fields) {
            if let Operand::Value(value) = self.operand(argument, false) {
                self.coerce(&value, ty);
            }
        }
        let usages = model.decl(def).modifiers.attributes.iter().filter(|usage| usage.name.text == "__AttributeUsage");
        let target_of = |usage: &Attribute| {
            let mut checker = Checker::quiet(model, Scope::inside(def));
            checker.operand(*usage.arguments.first()?, false);
            if let Some(Target::Def(case)) = checker.last_target { Some(model.name(case).as_str()) } else { None }
        };
        let targets: Option<Vec<_>> = usages.map(target_of).collect();
        let (site, here) = match self.site_of(self.scope.def).filter(|_| !self.frame.is_running) {
            Some(site @ Site::Struct) => (site, "Struct"),
            Some(site @ (Site::Global | Site::Field)) => (site, "Var"),
            Some(site @ Site::Function) => (site, "Function"),
            _ => return,
        };
        if targets.is_some_and(|targets| !targets.contains(&here)) {
            self.misplaced(attribute, site);
        }
    }

    pub(super) fn modifiers(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        let mut visibilities =
            decl.modifiers.keywords.iter().filter(|keyword| Visibility::named(&keyword.text).is_some());
        if let (Some(first), Some(second)) = (visibilities.next(), visibilities.next()) {
            let message = format!("this is already `{}`", first.text);
            self.report(Diagnostic::new(rules::INVALID_MODIFIER, second.loc, message).compiler_code("E31202"));
        }
        if let Some(site) = self.site_of(def) {
            self.placement(&decl.modifiers, site);
        }
        let is_requirement = model.parent(def).is_some_and(|parent| model.is_interface(parent));
        for attribute in &decl.modifiers.attributes {
            let (code, message) = match attribute.name.text.as_str() {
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

    pub(in crate::languages::slang::check) fn local_modifiers(&mut self, decl: &Decl) {
        self.attribute_arguments(&decl.modifiers.attributes);
        self.placement(&decl.modifiers, Site::Local);
    }
}
