//! Writes a layout as offsets and typed-array views.

use heck::ToUpperCamelCase;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::{HostLanguage, comment_text, each_layout};
use crate::host::run::{Run, scalar_of};
use crate::reflect::StructInfo;
use crate::reflect::layout::{Layout, LayoutKind, Rules, Scalar, ScalarKind};

struct Writer {
    rules: Rules,
    names: Names,
    by_address: FxHashMap<*const Layout, String>,
    by_content: FxHashMap<(String, String), String>,
    text: String,
}

/// The code, and a sentence for each struct that was left out.
pub fn write(structs: &[StructInfo]) -> (String, Vec<String>) {
    let mut writer = Writer {
        rules: Rules::C,
        names: Names::of_types(HostLanguage::Typescript),
        by_address: FxHashMap::default(),
        by_content: FxHashMap::default(),
        text: "/// <reference lib=\"es2020\" />\n".into(),
    };
    let refusals = each_layout(structs, |info, layout| {
        writer.rules = info.rules;
        writer.structure(&info.name, layout);
        Ok(())
    });
    (writer.text, refusals)
}

fn array_class(scalar: Scalar) -> String {
    let bits = u32::from(scalar.bytes) * 8;
    let big = if bits == 64 { "Big" } else { "" };
    match scalar.kind {
        ScalarKind::Float if bits >= 32 => format!("Float{bits}Array"),
        ScalarKind::Signed => format!("{big}Int{bits}Array"),
        _ => format!("{big}Uint{bits}Array"),
    }
}

impl Writer {
    /// Defines the struct, after those that it holds, and returns its name.
    fn structure(&mut self, name: &str, layout: &Layout) -> String {
        if let Some(known) = self.by_address.get(&std::ptr::from_ref(layout)) {
            return known.clone();
        }
        let key = (name.to_owned(), self.body(layout));
        let defined = self.by_content.get(&key).cloned().unwrap_or_else(|| {
            let rules = self.rules.name();
            let suffix = if self.names.is_taken(name) { rules.to_upper_camel_case() } else { String::new() };
            let defined = self.names.claim(&format!("{name}{suffix}"));
            self.text += &format!("\n// `{}` under {rules} rules.\n", comment_text(name));
            self.text += &format!("export const {defined} = {{\n{}}} as const;\n", key.1);
            defined
        });
        self.by_address.insert(layout, defined.clone());
        self.by_content.insert(key, defined.clone());
        defined
    }

    fn body(&mut self, layout: &Layout) -> String {
        let mut names = Names::of_members(HostLanguage::Typescript);
        let (mut offsets, mut strides, mut views) = (String::new(), String::new(), String::new());
        let mut parameters = String::from("buffer: ArrayBufferLike, byteOffset = 0");
        for member in layout.members().iter().filter(|member| member.layout.size > 0) {
            let (name, offset) = (names.claim(&member.name), member.offset);
            offsets += &format!("    {name}: {offset},\n");
            if let LayoutKind::Array { stride, .. } | LayoutKind::Matrix { stride, .. } = member.layout.kind {
                strides += &format!("    {name}: {stride},\n");
            }
            if let LayoutKind::Array { length: None, stride, .. } = member.layout.kind {
                parameters += &format!(", count = Math.floor((buffer.byteLength - byteOffset - {offset}) / {stride})");
            }
            let view = self.view(&member.layout, &format!("byteOffset + {offset}"), 0);
            views += &format!("      {name}: {view}, // {}\n", comment_text(&member.type_name));
        }
        let strides = if strides.is_empty() { strides } else { format!("  strides: {{\n{strides}  }},\n") };
        let views = format!("  views({parameters}) {{\n    return {{\n{views}    }};\n  }},\n");
        format!("  size: {},\n  offsets: {{\n{offsets}  }},\n{strides}{views}", layout.size)
    }

    /// Numbers get one flat view, with the padding between them. Structs get an object of views each.
    fn view(&mut self, layout: &Layout, at: &str, depth: usize) -> String {
        match (scalar_of(layout), Run::of(layout), &layout.kind) {
            (Some(scalar), run, _) => {
                let bytes = u64::from(scalar.bytes);
                let length = match run {
                    Some(Run { length: None, stride, .. }) => format!("count * {}", stride / bytes),
                    _ => (layout.size / bytes).to_string(),
                };
                format!("new {}(buffer, {at}, {length})", array_class(scalar))
            }
            (None, Some(run), _) => {
                let length = run.length.map_or("count".into(), |length| length.to_string());
                // No name of a shader has a dollar sign.
                let index = format!("$i{}", if depth == 0 { String::new() } else { depth.to_string() });
                let element = self.view(&run.element, &format!("{at} + {index} * {}", run.stride), depth + 1);
                format!("Array.from({{ length: {length} }}, (_, {index}) => {element})")
            }
            (None, None, kind) => {
                let name = if let LayoutKind::Struct { shape, .. } = kind { shape.name.as_str() } else { "" };
                format!("{}.views(buffer, {at})", self.structure(name, layout))
            }
        }
    }
}
