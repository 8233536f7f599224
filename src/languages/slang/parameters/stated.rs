//! What a declaration says about its own place: attributes, registers and semantics.

use super::resource::BufferKind;
use crate::languages::c_family::{Literal, Loc, Name, Symbol};
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{self, Attribute, DeclKind, ExprId, ExprKind};
use crate::languages::slang::types::Def;
use crate::reflect::binding::{Class, Place};
use crate::reflect::layout::Rules;

pub(super) const BINDING: &[&str] = &["vk_binding", "gl_binding", "layout_binding"];
pub(super) const LOCATION: &[&str] = &["vk_location", "layout_location"];
pub(super) const NUMTHREADS: &[&str] = &["numthreads", "NumThreads"];
pub(super) const PUSH_CONSTANT: &[&str] = &["vk_push_constant", "push_constant", "layout_push_constant"];
pub(super) const SHADER_RECORD: &[&str] =
    &["vk_shader_record", "shader_record", "layout_shaderRecordEXT", "layout_shaderRecordNV"];
pub(super) const SPECIALIZATION: &[&str] =
    &["vk_constant_id", "SpecializationConstant", "vk_specialization_constant", "layout_constant_id"];
pub(super) const INPUT_ATTACHMENT: &[&str] = &["vk_input_attachment_index", "layout_input_attachment_index"];

pub(super) fn attribute<'a>(model: &'a Model, def: Def, names: &[&str]) -> Option<&'a Attribute> {
    model.decl(def).modifiers.attributes.iter().find(|attribute| names.contains(&attribute.name.text.as_str()))
}

pub(super) fn number_argument(model: &Model, def: Def, attribute: &Attribute, index: usize) -> Option<u64> {
    u32::try_from(model.integer(def, *attribute.arguments.get(index)?)?).ok().map(u64::from)
}

pub(super) fn string_argument(model: &Model, def: Def, attribute: &Attribute) -> Option<Symbol> {
    match model.ast(def.unit)[*attribute.arguments.first()?].kind {
        ExprKind::Literal(Literal::String(ref text)) => Some(text.clone()),
        _ => None,
    }
}

/// The kind of buffer that an attribute makes of a global.
pub(super) fn special_buffer(model: &Model, def: Def) -> Option<BufferKind> {
    let kinds = [(PUSH_CONSTANT, BufferKind::PushConstant), (SHADER_RECORD, BufferKind::ShaderRecord)];
    kinds.into_iter().find(|(names, _)| attribute(model, def, names).is_some()).map(|(_, kind)| kind)
}

/// A type does not carry its pointer's layout argument, so it is read from how the type is written.
pub(super) fn pointer_rules(model: &Model, mut def: Def) -> Option<Rules> {
    const MAX_STEPS: usize = 512;
    let written = |def: Def| match model.decl(def).kind {
        DeclKind::Alias { ty } => Some(ty),
        DeclKind::Variable(variable) | DeclKind::Parameter(variable) => variable.ty,
        _ => None,
    };
    let mut expr: ExprId = written(def)?;
    for _ in 0..MAX_STEPS {
        match model.ast(def.unit)[expr].kind {
            ExprKind::Index { base, .. } | ExprKind::Paren(base) | ExprKind::Modified { ty: base, .. } => expr = base,
            ExprKind::Generic { base, ref arguments } => {
                let rules_of =
                    |&argument: &ExprId| Rules::named(model.marker(model.named_by(def, argument)?, "__rules")?);
                match arguments.iter().skip(1).find_map(rules_of) {
                    Some(rules) => return Some(rules),
                    None => expr = base,
                }
            }
            _ => {
                def = model.named_by(def, expr)?;
                expr = written(def)?;
            }
        }
    }
    None
}

pub(super) struct VulkanBinding<'a> {
    pub attribute: &'a Attribute,
    /// `None` if an argument is not a known number.
    pub place: Option<Place>,
}

pub(super) fn vulkan_binding(model: &Model, def: Def) -> Option<VulkanBinding<'_>> {
    let binding = attribute(model, def, BINDING)?;
    let set = match attribute(model, def, &["layout_set"]) {
        Some(set) => number_argument(model, def, set, 0),
        None if binding.arguments.len() > 1 => number_argument(model, def, binding, 1),
        None => Some(0),
    };
    let place = set.zip(number_argument(model, def, binding, 0)).map(|(set, index)| Place { set, index });
    Some(VulkanBinding { attribute: binding, place })
}

/// `TEXCOORD3` is `TEXCOORD` and `3`.
pub(super) fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|letter: char| letter.is_ascii_digit()).len())
}

#[derive(Clone)]
pub(super) struct Register {
    pub name: Name,
    pub space: Option<Name>,
    pub loc: Loc,
}

impl Register {
    pub(super) fn class(&self) -> Option<Class> {
        match split_number(&self.name.text).0 {
            "space" => Some(Class::Set),
            letter => Class::ALL.into_iter().find(|class| class.register().is_some_and(|own| letter.chars().eq([own]))),
        }
    }

    /// `None` if it is malformed.
    pub(super) fn place(&self) -> Option<Place> {
        let number = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
        let set = self.space.as_ref().map_or(Some(0), |space| number(space.text.strip_prefix("space")?))?;
        Some(Place { set, index: number(split_number(&self.name.text).1)? })
    }
}

pub(super) fn registers(model: &Model, def: Def) -> impl Iterator<Item = Register> {
    model.decl(def).modifiers.semantics.iter().filter_map(|semantic| match *semantic {
        ast::Semantic::Register { ref register, ref space, loc } => {
            Some(Register { name: register.clone(), space: space.clone(), loc })
        }
        _ => None,
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Semantic {
    pub written: Name,
    /// In lower case, without its index.
    pub name: String,
    pub index: u64,
}

impl Semantic {
    pub(super) fn is_system_value(&self) -> bool {
        self.name.starts_with("sv_") || self.name.starts_with("nv_")
    }
}

pub(super) fn semantic(model: &Model, def: Def) -> Option<Semantic> {
    model.decl(def).modifiers.semantics.iter().find_map(|semantic| {
        let ast::Semantic::Named(ref written) = *semantic else { return None };
        let (name, digits) = split_number(&written.text);
        Some(Semantic {
            written: written.clone(),
            name: name.to_ascii_lowercase(),
            index: digits.parse::<u32>().unwrap_or(0).into(),
        })
    })
}

/// The warning that the declaration's `[allow]` names.
pub(super) fn allowed(model: &Model, def: Def) -> Option<crate::languages::c_family::Symbol> {
    string_argument(model, def, attribute(model, def, &["allow"])?)
}
