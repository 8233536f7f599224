//! Writes the layouts of bind groups and vertices for WebGPU.

use std::collections::BTreeMap;

use heck::ToShoutySnakeCase;

use super::comment_text;
use super::module::{Attribute, Slot, Vertex};
use super::names::Names;
use crate::reflect::demand::ResourceKind;

pub fn group(name: &str, slots: &BTreeMap<u64, Slot<'_>>) -> String {
    let mut text = format!("\nexport const {name}: GPUBindGroupLayoutEntry[] = [\n");
    for (binding, slot) in slots {
        let flags: Vec<_> = slot.stages.iter().map(|stage| format!("GPUShaderStage.{stage}")).collect();
        let (visibility, ty, comment) = (flags.join(" | "), binding_type(slot), comment_text(slot.name));
        text += &format!("  {{ binding: {binding}, visibility: {visibility}, {ty} }}, // {comment}\n");
    }
    text + "];\n"
}

fn binding_type(slot: &Slot<'_>) -> String {
    let ty = &slot.ty;
    let buffer = |kind: &str| format!("buffer: {{ type: '{kind}', minBindingSize: {} }}", ty.min_size.unwrap_or(0));
    let dimension = format!("viewDimension: '{}'", ty.dimension.unwrap_or("2d"));
    match ty.kind {
        ResourceKind::UniformBuffer => buffer("uniform"),
        ResourceKind::StorageBuffer => {
            buffer(if ty.access == Some("read-only") { "read-only-storage" } else { "storage" })
        }
        ResourceKind::Sampler if ty.is_comparison == Some(true) => "sampler: { type: 'comparison' }".into(),
        ResourceKind::Sampler => "sampler: { type: 'filtering' }".into(),
        ResourceKind::Texture => {
            let sample_type = match ty.sample_type.unwrap_or("float") {
                "float" if !slot.is_filterable() => "unfilterable-float",
                other => other,
            };
            let multisampled = if ty.is_multisampled == Some(true) { ", multisampled: true" } else { "" };
            format!("texture: {{ sampleType: '{sample_type}', {dimension}{multisampled} }}")
        }
        ResourceKind::StorageTexture => {
            let (access, format) = (ty.access.unwrap_or_default(), ty.format.as_deref().unwrap_or_default());
            format!("storageTexture: {{ access: '{access}', format: '{format}', {dimension} }}")
        }
        ResourceKind::ExternalTexture => "externalTexture: {}".into(),
        // WebGPU has none yet, and a type checker will say so.
        ResourceKind::AccelerationStructure => "accelerationStructure: {}".into(),
    }
}

pub fn vertex(entry_point: &str, vertex: &Vertex<'_>, names: &mut Names) -> String {
    let name = names.claim(&format!("{}_BUFFER", entry_point.to_shouty_snake_case()));
    let mut text = format!(
        "\nexport const {name}: GPUVertexBufferLayout = {{\n  arrayStride: {},\n  attributes: [\n",
        vertex.stride
    );
    for Attribute { input, offset, format } in &vertex.attributes {
        let (location, comment) = (input.location, comment_text(&input.name));
        text += &format!("    {{ shaderLocation: {location}, offset: {offset}, format: '{format}' }}, // {comment}\n");
    }
    text + "  ],\n};\n"
}
