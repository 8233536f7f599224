//! Writes the layouts of bind groups and vertices for wgpu.

use std::collections::BTreeMap;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::module::{Attribute, Slot, Vertex};
use super::names::Names;
use super::{HostLanguage, comment_text};
use crate::reflect::demand::{DIMENSIONS, ResourceKind};
use crate::reflect::layout::ScalarKind;

pub fn group(name: &str, slots: &BTreeMap<u64, Slot<'_>>) -> String {
    let mut text = format!("\npub const {name}: &[wgpu::BindGroupLayoutEntry] = &[\n");
    for (binding, slot) in slots {
        let flags = slot.stages.iter().map(|stage| format!("wgpu::ShaderStages::{stage}"));
        let visibility = flags.reduce(|all, flag| format!("{all}.union({flag})")).unwrap_or_default();
        text += &format!("    // {}\n    wgpu::BindGroupLayoutEntry {{\n", comment_text(slot.name));
        text += &format!("        binding: {binding},\n        visibility: {visibility},\n");
        text += &format!("        ty: wgpu::BindingType::{},\n        count: None,\n    }},\n", binding_type(slot));
    }
    text + "];\n"
}

/// `rgba8unorm` is `Rgba8Unorm`.
fn texture_format(name: &str) -> String {
    let name = name.replace("rg11b10float", "rg11b10ufloat");
    let (channels, number) =
        name.split_at(name.rfind(|letter: char| letter.is_ascii_digit()).map_or(0, |last| last + 1));
    channels.to_upper_camel_case() + &number.to_upper_camel_case()
}

fn binding_type(slot: &Slot<'_>) -> String {
    let ty = &slot.ty;
    let variant = |name: &str, fields: &[String]| {
        format!("{name} {{\n            {},\n        }}", fields.join(",\n            "))
    };
    let buffer = |kind: &str| {
        let size = format!("min_binding_size: wgpu::BufferSize::new({})", ty.min_size.unwrap_or(0));
        variant("Buffer", &[format!("ty: wgpu::BufferBindingType::{kind}"), "has_dynamic_offset: false".into(), size])
    };
    let dimension = DIMENSIONS.iter().find(|(web, _)| Some(*web) == ty.dimension).map_or("D2", |(_, native)| native);
    let dimension = format!("view_dimension: wgpu::TextureViewDimension::{dimension}");
    match ty.kind {
        ResourceKind::UniformBuffer => buffer("Uniform"),
        ResourceKind::StorageBuffer => buffer(&format!("Storage {{ read_only: {} }}", ty.access == Some("read-only"))),
        ResourceKind::Sampler if ty.is_comparison == Some(true) => {
            "Sampler(wgpu::SamplerBindingType::Comparison)".into()
        }
        ResourceKind::Sampler => "Sampler(wgpu::SamplerBindingType::Filtering)".into(),
        ResourceKind::Texture => {
            let sample_type = match ty.sample_type {
                Some("float") | None => format!("Float {{ filterable: {} }}", slot.is_filterable()),
                Some(other) => other.to_upper_camel_case(),
            };
            let multisampled = format!("multisampled: {}", ty.is_multisampled == Some(true));
            variant(
                "Texture",
                &[format!("sample_type: wgpu::TextureSampleType::{sample_type}"), dimension, multisampled],
            )
        }
        ResourceKind::StorageTexture => {
            let access =
                format!("access: wgpu::StorageTextureAccess::{}", ty.access.unwrap_or_default().to_upper_camel_case());
            let format =
                format!("format: wgpu::TextureFormat::{}", texture_format(ty.format.as_deref().unwrap_or_default()));
            variant("StorageTexture", &[access, format, dimension])
        }
        ResourceKind::ExternalTexture => "ExternalTexture".into(),
        ResourceKind::AccelerationStructure => "AccelerationStructure { vertex_return: false }".into(),
    }
}

pub fn vertex(entry_point: &str, vertex: &Vertex<'_>, names: &mut Names) -> String {
    let name = names.claim(&format!("{}Vertex", entry_point.to_upper_camel_case()));
    let layout = names.claim(&format!("{}_BUFFER", entry_point.to_shouty_snake_case()));
    let (mut members, mut fields, mut attributes) =
        (Names::of_members(HostLanguage::Rust), String::new(), String::new());
    for Attribute { input, offset, format } in &vertex.attributes {
        let number = match input.scalar.kind {
            ScalarKind::Signed => "i32",
            ScalarKind::Unsigned => "u32",
            _ => "f32",
        };
        let ty = if input.components == 1 { number.into() } else { format!("[{number}; {}]", input.components) };
        fields += &format!("    pub {}: {ty},\n", members.claim(&input.name));
        let (location, format) = (input.location, format.to_upper_camel_case());
        attributes += &format!(
            "        wgpu::VertexAttribute {{ shader_location: {location}, offset: {offset}, format: wgpu::VertexFormat::{format} }},\n"
        );
    }
    let lint = if fields.contains(char::is_uppercase) { "#[allow(non_snake_case)]\n" } else { "" };
    format!(
        "\n/// What `{}` takes.\n#[repr(C)]\n#[derive(Clone, Copy, Debug)]\n{lint}pub struct {name} {{\n{fields}}}\n\n\
         pub const {layout}: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {{\n    \
         array_stride: core::mem::size_of::<{name}>() as u64,\n    step_mode: wgpu::VertexStepMode::Vertex,\n    \
         attributes: &[\n{attributes}    ],\n}};\n",
        comment_text(entry_point)
    )
}
