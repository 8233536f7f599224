//! Attributes, registers and `packoffset`.

use super::Checker;
use crate::base::text::counted;
use crate::languages::hlsl::builtins::{self, Subject};
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{Attribute, Decl, DeclKind};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Form, Item, Numeric, Object, Scalar, Type, Value};
use crate::reflect::layout::ScalarKind;

/// Attributes that cannot be on one declaration.
const RIVALS: [[&str; 2]; 6] = [
    ["vk::push_constant", "vk::binding"],
    ["vk::shader_record_ext", "vk::binding"],
    ["vk::shader_record_nv", "vk::binding"],
    ["vk::builtin", "vk::location"],
    ["vk::ext_builtin_input", "vk::ext_builtin_output"],
    ["MaxRecords", "MaxRecordsSharedWith"],
];

impl Checker<'_> {
    /// Gives what it applies to, if DXC heeds it.
    fn check_attribute(&mut self, attribute: &Attribute) -> Option<Subject> {
        let name = &attribute.name;
        let known =
            builtins::attribute_named(&name.text).filter(|it| self.options.is_spirv || !it.name.starts_with("vk::"))?;
        if !known.counts.contains(&attribute.arguments.len()) {
            let (least, most) = (*known.counts.start(), *known.counts.end());
            let wanted = if least == most { counted(most, "argument") } else { format!("{least} to {most} arguments") };
            self.error(INVALID_MODIFIER, name.loc, format!("`{}` takes {wanted}", name.text));
        }
        let choices: &[&str] = match known.name {
            "domain" => &["tri", "quad", "isoline"],
            "partitioning" => &["integer", "fractional_even", "fractional_odd", "pow2"],
            "outputtopology" => &["point", "line", "triangle", "triangle_cw", "triangle_ccw"],
            _ => &[],
        };
        let is_choice = |text: &str| choices.iter().any(|choice| choice.eq_ignore_ascii_case(text));
        if !choices.is_empty() && !attribute.text().is_some_and(is_choice) && !self.lacks_headers() {
            self.error(
                INVALID_MODIFIER,
                name.loc,
                format!("`{}` takes one of \"{}\"", name.text, choices.join("\", \"")),
            );
        }
        // These name a parameter or a variable, and take no constant.
        if !matches!(known.name, "MaxRecordsSharedWith" | "clipplanes") {
            for argument in &attribute.arguments {
                if self.unless_dead(true, |checker| checker.expression(argument)).value == Value::Runtime {
                    self.error(NEEDS_CONSTANT, argument.loc, format!("`{}` takes only constants", name.text));
                }
            }
        }
        Some(known.subject)
    }

    pub(super) fn check_statement_attributes(&mut self, attributes: &[Attribute]) {
        let has = |name: &str| attributes.iter().any(|attribute| attribute.name.text.eq_ignore_ascii_case(name));
        for attribute in attributes {
            self.check_attribute(attribute);
            if attribute.name.text.eq_ignore_ascii_case("unroll") && (has("loop") || has("fastopt")) {
                self.error(INVALID_MODIFIER, attribute.name.loc, "`unroll` contradicts `loop` and `fastopt`");
            }
        }
    }

    pub(super) fn check_attributes(&mut self, item: &Item, ty: &Type) {
        let decl = self.decl(item.decl);
        let is_function = decl.function().is_some();
        let is_member = decl.variable().is_some_and(|it| it.is_parameter || self.decl(decl.parent).is_struct());
        let is_global = matches!(decl.kind, DeclKind::Buffer { .. })
            || (decl.variable().is_some() && !is_member && !item.decl.is_local());
        for attribute in &decl.attributes {
            let place = match self.check_attribute(attribute) {
                _ if decl.is_open || decl.is_struct() => continue,
                Some(Subject::Function) if !is_function => "functions",
                Some(Subject::Global) if !is_global => "global variables and buffers",
                Some(Subject::Varying) if !is_function && !is_member => "functions, parameters and fields",
                _ => continue,
            };
            self.error(
                INVALID_MODIFIER,
                attribute.name.loc,
                format!("`{}` applies only to {place}", attribute.name.text),
            );
        }
        if !decl.attributes.is_empty() {
            self.check_combinations(decl, ty);
        }
        if let Some((_, loc)) = decl
            .packoffset()
            .filter(|_| !matches!(self.decl(decl.parent).kind, DeclKind::Buffer { .. }) && !self.lacks_headers())
        {
            self.error(INVALID_REGISTER, loc, "`packoffset` applies only to the members of a `cbuffer` or a `tbuffer`");
        }
        if let Some((offset, loc)) = decl.packoffset().filter(|(offset, _)| offset % 16 != 0) {
            let bytes = |number: Numeric| {
                number.form.count() * u64::from(number.scalar.bytes(self.options.has_16_bit_types != Some(false)))
            };
            let fits = ty
                .as_numeric()
                .map_or(!matches!(ty, Type::Struct(_) | Type::Array(..)), |number| offset % 16 + bytes(number) <= 16);
            if !fits {
                self.error(
                    INVALID_REGISTER,
                    loc,
                    format!("`{}` must start a register, or fit in the rest of one", decl.name.text),
                );
            }
        }
        if is_global {
            self.check_registers(decl, ty);
        }
    }

    fn check_combinations(&mut self, decl: &Decl, ty: &Type) {
        let heeded = |name: &str| decl.attribute(name).filter(|_| self.options.is_spirv || !name.starts_with("vk::"));
        let mut faults = Vec::new();
        for [first, second] in RIVALS {
            faults.extend(
                heeded(first).and(heeded(second)).map(|_| format!("`{first}` and `{second}` cannot be used together")),
            );
        }
        let (is_static, is_const) = (decl.modifiers.has(Modifiers::STATIC), decl.modifiers.has(Modifiers::CONST));
        if let Some(variable) = decl.variable() {
            let is_scalar = !ty.is_known()
                || matches!(ty, Type::Enum(_))
                || ty.as_numeric().is_some_and(|it| it.form == Form::Scalar);
            if heeded("vk::constant_id").is_some() && (is_static || !is_scalar || variable.initializer.is_none()) {
                faults.push("a specialization constant is a scalar with a default value, and without `static`".into());
            }
            let is_counted = |object: &Object| object.class.has_section("counted") || object.class.needs_counter();
            if heeded("vk::counter_binding").is_some()
                && ty.is_wholly_known()
                && !ty.innermost().as_object().is_some_and(is_counted)
            {
                faults.push("`vk::counter_binding` applies only to buffers that have a counter".into());
            }
            if heeded("vk::ext_builtin_input").is_some() && !(is_static && is_const) {
                faults.push("a built-in input must be `static const`".into());
            }
            if heeded("vk::ext_builtin_output").is_some() && !is_static {
                faults.push("a built-in output must be `static`".into());
            }
            if heeded("vk::input_attachment_index").is_some() && is_static {
                faults.push("a subpass input cannot be `static`".into());
            }
        }
        if let Some(format) = heeded("vk::image_format").and_then(Attribute::text)
            && let Some(texel) = ty.innermost().as_object().and_then(|object| object.element.as_numeric())
            && format != "unknown"
            && !suits_format(texel.scalar, format)
        {
            faults.push(format!("the format \"{format}\" does not suit texels of `{}`", texel.scalar.name()));
        }
        for fault in faults {
            self.error(INVALID_MODIFIER, decl.attributes[0].name.loc.to(decl.name.loc), fault);
        }
    }

    fn check_registers(&mut self, decl: &Decl, ty: &Type) {
        let letters = match (&decl.kind, ty.innermost()) {
            (DeclKind::Buffer { is_texture }, _) => {
                if *is_texture {
                    "t"
                } else {
                    "b"
                }
            }
            (_, Type::Numeric(_)) => "bcits",
            (_, Type::Object(object)) => match object.class.register {
                // Direct3D 9 bound textures and samplers alike.
                Some('t') if object.class.kind == "texture" => "ts",
                Some('s') => "st",
                Some('t') => "t",
                Some('u') => "u",
                Some(_) => "b",
                None => return,
            },
            _ => "bcistu",
        };
        for register in decl.registers() {
            if let Some((letter, _)) = register.slot.filter(|(letter, _)| !letters.contains(*letter)) {
                let wanted = if ty.innermost().as_numeric().is_some() { "c" } else { &letters[..1] };
                self.error(
                    INVALID_REGISTER,
                    register.loc,
                    format!("`{}` needs a `{wanted}` register, and not `{letter}`", decl.name.text),
                );
            }
        }
    }
}

/// By the end of a name such as `rgba16ui` or `r64i`.
fn suits_format(scalar: Scalar, format: &str) -> bool {
    let kind = match format {
        _ if format.ends_with("ui") => ScalarKind::Unsigned,
        _ if format.ends_with('i') => ScalarKind::Signed,
        _ => ScalarKind::Float,
    };
    scalar.kind() == kind && (kind == ScalarKind::Float || format.contains("64") == (scalar.bytes(true) == 8))
}
