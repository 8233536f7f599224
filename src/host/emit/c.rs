//! Writes planned structs as C11 or C++11.

use heck::ToShoutySnakeCase;

use super::names::identifier;
use super::plan::{Definition, Field, Type};
use super::{Format, HostLanguage};
use crate::reflect::layout::ScalarKind;

/// What stands before a member's name, and what after.
fn spell(ty: &Type, siblings: &[Field]) -> (String, String) {
    let base = match ty {
        Type::Scalar(scalar) => match (scalar.kind, u32::from(scalar.bytes) * 8) {
            (ScalarKind::Float, 32) => "float".into(),
            (ScalarKind::Float, 64) => "double".into(),
            (ScalarKind::Signed, bits) => format!("int{bits}_t"),
            (_, bits) => format!("uint{bits}_t"),
        },
        Type::Array(element, length) => {
            let (base, inner) = spell(element, siblings);
            return (base, format!("[{length}]{inner}"));
        }
        // In C++ a member hides a type of the same name.
        Type::Named { name, .. } if siblings.iter().any(|field| field.name == *name) => format!("struct {name}"),
        Type::Named { name, .. } => name.clone(),
    };
    (base, String::new())
}

pub fn write(definitions: &[Definition], format: Format) -> String {
    let mut text = String::from("#include <stddef.h>\n#include <stdint.h>\n");
    if format.library.is_some() {
        text += "\n#include <glm/glm.hpp>\n";
    }
    for definition in definitions {
        text += &format!("\n{}\n", lines(definition, format.to == HostLanguage::C).join("\n"));
    }
    text
}

fn lines(Definition { name, comment, size, pack, fields }: &Definition, is_c: bool) -> Vec<String> {
    let mut lines = Vec::from_iter(pack.map(|pack| format!("#pragma pack(push, {pack})")));
    lines.push(format!("// {comment}."));
    lines.push(format!("{}struct {name} {{", if is_c { "typedef " } else { "" }));
    for field in fields {
        let (base, lengths) = spell(&field.ty, fields);
        let comment = field.comment.as_ref().map_or(String::new(), |comment| format!(" // {comment}"));
        lines.push(format!("    {base} {}{lengths};{comment}", field.name));
    }
    lines.push(if is_c { format!("}} {name};") } else { "};".into() });
    lines.extend(pack.map(|_| "#pragma pack(pop)".into()));
    lines.push(String::new());

    for field in fields {
        let Some(stride) = field.runtime_stride else { continue };
        let stem = identifier(&format!("{name}_{}", field.name).to_shouty_snake_case());
        lines.push(format!("// `{}` is runtime-sized: the struct holds only its first element.", field.name));
        for (suffix, value) in [("OFFSET", field.offset), ("STRIDE", stride)] {
            lines.push(match is_c {
                true => format!("#define {stem}_{suffix} {value}"),
                false => format!("constexpr size_t {stem}_{suffix} = {value};"),
            });
        }
        lines.push(String::new());
    }

    let assert = if is_c { "_Static_assert" } else { "static_assert" };
    lines.push(format!("{assert}(sizeof({name}) == {size}, \"size of {name}\");"));
    for Field { name: member, offset, .. } in fields.iter().filter(|field| field.comment.is_some()) {
        lines.push(format!("{assert}(offsetof({name}, {member}) == {offset}, \"offset of {name}.{member}\");"));
    }
    lines
}
