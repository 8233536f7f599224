//! What a whole module adds to the structs: binding numbers, and for WGSL the layouts of bind groups and vertices.

use std::collections::BTreeMap;
use std::sync::Arc;

use heck::ToShoutySnakeCase;

use super::names::Names;
use super::{HostLanguage, comment_text, webgpu, wgpu};
use crate::base::db::{Db, File};
use crate::languages::registry;
use crate::reflect::demand::{BindingType, Demand};
use crate::reflect::layout::ScalarKind;
use crate::reflect::{EntryPoint, Resource, Stage, Varying};

/// All that a module is written from, besides the structs.
pub struct Interface {
    resources: Vec<Resource>,
    entry_points: Arc<[EntryPoint]>,
    demands: Option<Vec<Demand>>,
}

/// One entry of a bind group layout.
pub struct Slot<'a> {
    pub name: &'a str,
    pub ty: BindingType,
    /// The names of the stages that use it, in capitals.
    pub stages: Vec<String>,
}

/// A vertex shader's inputs, packed tightly into one buffer as 32-bit numbers.
pub struct Vertex<'a> {
    pub stride: u64,
    pub attributes: Vec<Attribute<'a>>,
}

pub struct Attribute<'a> {
    pub input: &'a Varying,
    pub offset: u64,
    /// As WebGPU spells it.
    pub format: String,
}

impl Interface {
    pub fn of(db: &dyn Db, file: File) -> Self {
        let front_end = registry::of_file(db, file);
        Self {
            resources: front_end.map(|it| it.bindings(db, file)).unwrap_or_default(),
            entry_points: front_end.map(|it| it.entry_points(db, file)).unwrap_or_default(),
            demands: registry::demands(db, file).map(<[_]>::to_vec),
        }
    }

    /// `structs` is the code before it, whose names are taken.
    pub(super) fn write(&self, language: HostLanguage, structs: &str) -> Result<String, String> {
        let mut names = Names::of_types(language);
        for word in structs.split(|letter| !unicode_ident::is_xid_continue(letter)) {
            if !names.is_taken(word) {
                names.claim(word);
            }
        }
        let mut text = self.numbers(language, &mut names);
        let (write_group, write_vertex) = match language {
            HostLanguage::Rust => (wgpu::group as GroupWriter, wgpu::vertex as VertexWriter),
            HostLanguage::Typescript => (webgpu::group as GroupWriter, webgpu::vertex as VertexWriter),
            HostLanguage::C | HostLanguage::Cpp | HostLanguage::Csharp => return Ok(text),
        };
        let Some(demands) = &self.demands else { return Ok(text) };
        for (group, slots) in self.groups(demands)? {
            text += &write_group(&names.claim(&format!("GROUP_{group}_ENTRIES")), &slots);
        }
        for entry in self.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex) {
            let vertex = vertex(entry)?;
            if !vertex.attributes.is_empty() {
                text += &write_vertex(&entry.name, &vertex, &mut names);
            }
        }
        Ok(text)
    }

    fn numbers(&self, language: HostLanguage, names: &mut Names) -> String {
        let mut lines = Vec::new();
        for row in self.resources.iter().map(|resource| &resource.binding) {
            let Some((set, binding)) = row.set.zip(row.binding) else {
                lines.push(format!("// `{}` has no known place.", comment_text(&row.name)));
                continue;
            };
            let words = match (row.register, &self.demands) {
                (Some(_), _) => ["SPACE", "REGISTER"],
                (None, Some(_)) => ["GROUP", "BINDING"],
                (None, None) => ["SET", "BINDING"],
            };
            let stem =
                format!("{} {}", row.entry_point.as_deref().unwrap_or_default(), row.name).to_shouty_snake_case();
            for (word, number) in words.into_iter().zip([set, binding]) {
                let name = names.claim(&format!("{stem}_{word}"));
                lines.push(match language {
                    HostLanguage::Rust => format!("pub const {name}: u32 = {number};"),
                    HostLanguage::C => format!("#define {name} {number}u"),
                    HostLanguage::Cpp => format!("constexpr uint32_t {name} = {number};"),
                    HostLanguage::Csharp => format!("public const uint {name} = {number};"),
                    HostLanguage::Typescript => format!("export const {name} = {number};"),
                });
            }
        }
        match language {
            _ if lines.is_empty() => String::new(),
            HostLanguage::Csharp => {
                format!("\npublic static class {}\n{{\n    {}\n}}\n", names.claim("Bindings"), lines.join("\n    "))
            }
            _ => format!("\n{}\n", lines.join("\n")),
        }
    }

    /// The resources that some entry point uses, by group and binding.
    fn groups<'a>(&self, demands: &'a [Demand]) -> Result<BTreeMap<u64, BTreeMap<u64, Slot<'a>>>, String> {
        let mut groups: BTreeMap<u64, BTreeMap<u64, Slot<'_>>> = BTreeMap::new();
        for demand in demands.iter().filter(|demand| !demand.used_by.is_empty()) {
            let (name, Some(group), Some(binding), Some(ty)) = (&demand.name, demand.group, demand.binding, &demand.ty)
            else {
                return Err(format!("the layout entry of `{}` is not known", demand.name));
            };
            let slot = groups.entry(group).or_default().entry(binding);
            let slot = slot.or_insert(Slot { name, ty: ty.clone(), stages: Vec::new() });
            if slot.ty != *ty {
                return Err(format!("`{}` and `{name}` share a binding, and no one layout serves both", slot.name));
            }
            let users = self.entry_points.iter().filter(|entry| demand.used_by.contains(&entry.name));
            slot.stages.extend(users.map(|entry| entry.stage.name().to_uppercase()));
            slot.stages.sort();
            slot.stages.dedup();
        }
        Ok(groups)
    }
}

type GroupWriter = fn(&str, &BTreeMap<u64, Slot<'_>>) -> String;
type VertexWriter = fn(&str, &Vertex<'_>, &mut Names) -> String;

fn vertex(entry: &EntryPoint) -> Result<Vertex<'_>, String> {
    let mut vertex = Vertex { stride: 0, attributes: Vec::new() };
    for input in entry.inputs.as_ref().ok_or_else(|| format!("the inputs of `{}` are not known", entry.name))? {
        let number = match input.scalar.kind {
            _ if input.scalar.bytes > 4 => return Err(format!("`{}` has no portable vertex format", input.name)),
            ScalarKind::Signed => "sint32",
            ScalarKind::Unsigned => "uint32",
            _ => "float32",
        };
        let format = if input.components == 1 { number.into() } else { format!("{number}x{}", input.components) };
        vertex.attributes.push(Attribute { input, offset: vertex.stride, format });
        vertex.stride += 4 * u64::from(input.components);
    }
    Ok(vertex)
}

impl Slot<'_> {
    /// A multisampled texture cannot be filtered. Of the others, the shader does not tell.
    pub fn is_filterable(&self) -> bool {
        self.ty.is_multisampled != Some(true)
    }
}
