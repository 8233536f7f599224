//! Writes planned structs as Rust.

use heck::ToShoutySnakeCase;

use super::Format;
use super::plan::{Definition, Type};
use crate::reflect::layout::ScalarKind;

fn spell(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => {
            let letter = match scalar.kind {
                ScalarKind::Float if scalar.bytes >= 4 => 'f',
                ScalarKind::Signed => 'i',
                _ => 'u',
            };
            format!("{letter}{}", u32::from(scalar.bytes) * 8)
        }
        Type::Array(element, length) => format!("[{}; {length}]", spell(element)),
        Type::Named { name, .. } => name.clone(),
    }
}

pub fn write(definitions: &[Definition], format: Format) -> String {
    definitions.iter().map(|definition| lines(definition, format).join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn lines(Definition { name, comment, size, pack, fields }: &Definition, format: Format) -> Vec<String> {
    let packed = pack.map_or(String::new(), |pack| format!(", packed({pack})"));
    let pod = if format.library.is_some() { ", bytemuck::Pod, bytemuck::Zeroable" } else { "" };
    let mut lines =
        vec![format!("/// {comment}."), format!("#[repr(C{packed})]"), format!("#[derive(Clone, Copy, Debug{pod})]")];
    if name.contains('_') || !name.starts_with(char::is_uppercase) {
        lines.push("#[allow(non_camel_case_types)]".into());
    }
    if fields.iter().any(|field| field.name.contains(char::is_uppercase) || field.name.contains("__")) {
        lines.push("#[allow(non_snake_case)]".into());
    }
    lines.push(format!("pub struct {name} {{"));
    for field in fields {
        let comment = field.comment.as_ref().map_or(String::new(), |comment| format!(" // {comment}"));
        lines.push(format!("    pub {}: {},{comment}", field.name, spell(&field.ty)));
    }
    lines.extend(["}".into(), String::new()]);

    for field in fields {
        let Some(stride) = field.runtime_stride else { continue };
        let stem = field.name.trim_start_matches("r#").to_shouty_snake_case();
        let stem = super::names::identifier(&stem);
        lines.extend([
            format!("impl {name} {{"),
            format!("    /// `{}` is runtime-sized: the struct holds only its first element.", field.name),
            format!("    pub const {stem}_OFFSET: usize = {};", field.offset),
            format!("    pub const {stem}_STRIDE: usize = {stride};"),
            "}".into(),
            String::new(),
        ]);
    }

    lines.push("const _: () = {".into());
    lines.push(format!("    assert!(core::mem::size_of::<{name}>() == {size});"));
    for field in fields.iter().filter(|field| field.comment.is_some()) {
        lines.push(format!("    assert!(core::mem::offset_of!({name}, {}) == {});", field.name, field.offset));
    }
    lines.push("};".into());
    lines
}
