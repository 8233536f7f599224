//! Types as HLSL writes them.

use std::fmt::Write;

use super::Checker;
use crate::languages::hlsl::syntax::ast::{DeclId, TypeBase, TypeExpr};
use crate::languages::hlsl::types::{Arg, Item, Length, Type};

/// Past so many bytes, the arguments of a template are left out.
const MAX_NAME_LENGTH: usize = 200;

impl Checker<'_> {
    pub fn type_name(&self, ty: &Type) -> String {
        let mut text = String::new();
        self.write_type(&mut text, ty);
        text
    }

    /// `float name[4]`
    pub fn declarator(&self, ty: &Type, name: &str) -> String {
        let mut text = format!("{} {name}", self.type_name(ty.innermost()));
        write_dimensions(&mut text, ty);
        text.trim_end().to_owned()
    }

    /// As `ty` if that is known, else by the name that the source has for it.
    pub fn written_declarator(&self, ty: &Type, syntax: &TypeExpr, name: &str) -> String {
        match &syntax.base {
            TypeBase::Path(path) if !ty.innermost().is_known() => {
                self.declarator(ty, name).replacen('?', &path.last.name.text, 1)
            }
            _ => self.declarator(ty, name),
        }
    }

    /// With its modifiers and its semantic.
    pub fn variable_text(&self, id: DeclId, ty: &Type) -> String {
        let decl = self.decl(id);
        let modifiers: String =
            decl.modifiers.words().filter(|word| *word != "unsigned").flat_map(|word| [word, " "]).collect();
        let declarator = match decl.variable() {
            Some(variable) => self.written_declarator(ty, &variable.ty, &decl.name.text),
            None => self.declarator(ty, &decl.name.text),
        };
        let semantic = decl.semantic().map_or(String::new(), |semantic| format!(" : {}", semantic.text));
        format!("{modifiers}{declarator}{semantic}")
    }

    fn write_type(&self, text: &mut String, ty: &Type) {
        match ty.innermost() {
            Type::Void => *text += "void",
            Type::String => *text += "string",
            Type::Numeric(numeric) => _ = write!(text, "{}{}", numeric.scalar.name(), numeric.form),
            Type::Struct(item) | Type::Enum(item) => self.write_item(text, item),
            Type::Object(object) => {
                *text += object.class.name;
                let element = (object.element != Type::Void).then(|| Arg::Type(object.element.clone()));
                self.write_arguments(
                    text,
                    &element.into_iter().chain(object.count.map(Arg::Value)).collect::<Vec<_>>(),
                );
            }
            _ => *text += "?",
        }
        write_dimensions(text, ty);
    }

    pub fn item_name(&self, item: &Item) -> String {
        let mut text = String::new();
        self.write_item(&mut text, item);
        text
    }

    fn write_item(&self, text: &mut String, item: &Item) {
        let name = &self.decl(item.decl).name.text;
        *text += if name.is_empty() { "(unnamed)" } else { name };
        self.write_arguments(text, item.instance.frame_of(item.decl).map_or(&[], |frame| &frame.written));
    }

    fn write_arguments(&self, text: &mut String, arguments: &[Arg]) {
        for (position, argument) in arguments.iter().enumerate() {
            *text += if position == 0 { "<" } else { ", " };
            match argument {
                _ if text.len() > MAX_NAME_LENGTH => *text += "…",
                Arg::Type(ty) => self.write_type(text, ty),
                Arg::Value(value) => _ = write!(text, "{value}"),
            }
        }
        *text += if arguments.is_empty() { "" } else { ">" };
    }
}

fn write_dimensions(text: &mut String, mut ty: &Type) {
    while let Type::Array(element, length) = ty {
        match length {
            Length::Fixed(length) => _ = write!(text, "[{length}]"),
            Length::Unbounded => *text += "[]",
            Length::Unknown => *text += "[?]",
        }
        ty = element;
    }
}
