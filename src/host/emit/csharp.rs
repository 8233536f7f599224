//! Writes planned structs as C#, with every offset stated.

use super::names::Names;
use super::plan::{Definition, Field, Type};
use super::{Format, HostLanguage};
use crate::reflect::layout::{Scalar, ScalarKind};

/// C# has no array of structs within a struct. A longer one is written as its first element.
const MAX_ELEMENTS: u64 = 256;

fn keyword(scalar: Scalar) -> &'static str {
    match (scalar.kind, scalar.bytes) {
        (ScalarKind::Float, 4) => "float",
        (ScalarKind::Float, 8) => "double",
        (ScalarKind::Signed, 1) => "sbyte",
        (ScalarKind::Signed, 2) => "short",
        (ScalarKind::Signed, 4) => "int",
        (ScalarKind::Signed, _) => "long",
        (_, 1) => "byte",
        (_, 2) => "ushort",
        (_, 4) => "uint",
        _ => "ulong",
    }
}

pub fn write(definitions: &[Definition], _: Format) -> String {
    let mut text = String::from("using System.Runtime.InteropServices;\n");
    for Definition { name, comment, size, fields, .. } in definitions {
        let mut names = Names::of_members(HostLanguage::Csharp);
        fields.iter().for_each(|field| _ = names.claim(&field.name));
        // A member may not have the name of its struct.
        let stand_in = names.claim(&format!("{name}_"));
        let mut lines = Vec::new();
        for field in fields.iter().filter(|field| field.comment.is_some()) {
            lines.extend(field_lines(field, if field.name == *name { &stand_in } else { &field.name }, &mut names));
        }
        let safety = if lines.iter().any(|line| line.contains("] public fixed ")) { "unsafe " } else { "" };
        text += &format!("\n// {comment}.\n[StructLayout(LayoutKind.Explicit, Size = {size})]\n");
        text += &format!("public {safety}struct {name}\n{{\n    {}\n}}\n", lines.join("\n    "));
    }
    text
}

fn field_lines(field: &Field, name: &str, names: &mut Names) -> Vec<String> {
    let comment = field.comment.as_deref().unwrap_or_default();
    let line = |offset: u64, declaration: String| format!("[FieldOffset({offset})] public {declaration}; // {comment}");
    let (mut element, mut count) = (&field.ty, None);
    while let Type::Array(inner, length) = element {
        (element, count) = (inner, Some(count.unwrap_or(1) * length));
    }
    let mut stride = field.runtime_stride;
    let mut lines = match (element, count) {
        (Type::Scalar(scalar), None) => vec![line(field.offset, format!("{} {name}", keyword(*scalar)))],
        (Type::Scalar(scalar), Some(count)) => {
            vec![line(field.offset, format!("fixed {} {name}[{count}]", keyword(*scalar)))]
        }
        (Type::Named { name: ty, size, .. }, Some(count @ 2..=MAX_ELEMENTS)) => (0..count)
            .map(|index| line(field.offset + index * size, format!("{ty} {}", names.claim(&format!("{name}_{index}")))))
            .collect(),
        (Type::Named { name: ty, size, .. }, _) => {
            stride = stride.or(count.filter(|count| *count > 1).map(|_| *size));
            vec![line(field.offset, format!("{ty} {name}"))]
        }
        (Type::Array(..), _) => Vec::new(),
    };
    if let Some(stride) = stride {
        lines.push(format!("// `{name}` is the first element, and the others follow at this stride."));
        lines.push(format!("public const int {} = {stride};", names.claim(&format!("{name}_stride"))));
    }
    lines
}
