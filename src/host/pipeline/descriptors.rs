//! Reads the descriptors of WebGPU and wgpu, which differ in little but the type of a binding.

use std::sync::Arc;

use super::formats::VertexFormat;
use super::model::{
    Attribute, Entry, EntryName, Group, GroupLayout, Input, Layout, Module, Pipeline, ProgrammableStage, VertexBuffer,
    VertexInput,
};
use super::value::{Kind, Object, Value};
use crate::base::db::Location;
use crate::host::compare::{folded, is_same_name};
use crate::reflect::Stage;
use crate::reflect::demand::{BindingType, ResourceKind, dimension_named};

const MODULE: &str = "createShaderModule";
const MODULE_DESCRIPTOR: &str = "ShaderModuleDescriptor";
const GROUP_LAYOUT: &str = "createBindGroupLayout";
const PIPELINE_LAYOUT: &str = "createPipelineLayout";

/// Whether the device's method makes an object that a pipeline's descriptor refers to.
pub fn is_constructor(method: &str) -> bool {
    [MODULE, GROUP_LAYOUT, PIPELINE_LAYOUT].iter().any(|known| is_same_name(known, method))
}

pub fn makes_pipeline(method: &str) -> bool {
    let name = folded(method);
    ["createrenderpipeline", "createcomputepipeline"].contains(&name.trim_end_matches("async"))
}

/// What a constructor makes: its descriptor under the method's name, placed on that name.
pub fn constructed(method: &str, place: Location, descriptor: &Value) -> Value {
    let renamed = |object: &Object| Kind::Object(Arc::new(Object { name: method.into(), ..object.clone() }));
    descriptor.object().map_or(Kind::Unknown, renamed).at(place)
}

pub fn module_of_file(file: Value) -> Kind {
    Kind::object(MODULE_DESCRIPTOR, [("code", file)])
}

fn is_made_by(value: &Value, method: &str) -> bool {
    value.object().is_some_and(|object| is_same_name(&object.name, method))
}

/// Whether it is a shader module, or the descriptor or the file of one.
pub fn is_shader(value: &Value) -> bool {
    matches!(value.kind, Kind::File(_)) || is_made_by(value, MODULE) || is_made_by(value, MODULE_DESCRIPTOR)
}

pub fn pipeline(place: Location, descriptor: &Value) -> Pipeline {
    let vertex = descriptor.get("vertex");
    // wgpu writes a compute stage's fields into the pipeline's descriptor.
    let compute = Some(descriptor.get("compute")).filter(|stage| stage.object().is_some());
    let described = [
        (Stage::Vertex, &vertex),
        (Stage::Fragment, &descriptor.get("fragment")),
        (Stage::Compute, compute.as_ref().unwrap_or(descriptor)),
    ];
    Pipeline {
        place,
        stages: described.into_iter().filter_map(|(stage, value)| programmable_stage(stage, value)).collect(),
        layout: layout(&descriptor.get("layout")).unwrap_or(Layout::Unknown),
        vertex_input: vertex_input(&vertex.get("buffers")),
    }
}

fn programmable_stage(stage: Stage, value: &Value) -> Option<ProgrammableStage> {
    let made = Some(value.get("module")).filter(|made| is_made_by(made, MODULE))?;
    let source = made.get("source");
    let code = if source.word() == Some("Wgsl") { source.get("0") } else { made.get("code") };
    let module = match code.kind {
        Kind::File(path) => Module::File(path),
        Kind::Text(text) => Module::Inline(text, code.place),
        _ => return None,
    };
    let name = value.get("entry_point");
    let entry = match &name.kind {
        Kind::Text(text) => EntryName::Given(text.to_string(), name.place),
        Kind::Nothing => EntryName::Omitted(value.place),
        _ => return None,
    };
    Some(ProgrammableStage { stage, module, entry })
}

fn layout(value: &Value) -> Option<Layout> {
    let groups = is_made_by(value, PIPELINE_LAYOUT).then(|| value.get("bind_group_layouts"))?;
    let group = |value: &Value| match value.is_nothing() {
        true => Group::Absent,
        false => group_layout(value).map_or(Group::Unknown, Group::Known),
    };
    Some(Layout::Groups(groups.list()?.iter().map(group).collect(), value.place))
}

fn group_layout(value: &Value) -> Option<GroupLayout> {
    let listed = is_made_by(value, GROUP_LAYOUT).then(|| value.get("entries"))?;
    let listed = listed.list()?;
    let entries: Vec<_> = listed.iter().filter_map(entry).collect();
    Some(GroupLayout { place: value.place, complete_from: (entries.len() == listed.len()).then_some(0), entries })
}

fn entry(value: &Value) -> Option<Entry> {
    let (visibility, native) = (value.get("visibility"), value.get("ty"));
    let (ty, buffer) = match native.is_nothing() {
        true => (web_type(value), value.get("buffer")),
        false => (native_type(&native), native),
    };
    // A size of 0 leaves the check to each draw.
    let size = buffer.get("min_binding_size");
    Some(Entry {
        place: value.place,
        binding: value.get("binding").number()?,
        visibility: visibility.number(),
        visibility_place: Some(visibility.place),
        ty: ty.map(|ty| BindingType { min_size: size.number().filter(|bytes| *bytes > 0), ..ty }),
        contents: size.measured(),
    })
}

pub fn storage_buffer(is_read_only: Option<bool>) -> BindingType {
    let access = is_read_only.map(|is_read_only| if is_read_only { "read-only" } else { "read-write" });
    BindingType { access, ..BindingType::new(ResourceKind::StorageBuffer) }
}

pub fn access_named(name: &str) -> Option<&'static str> {
    ["read-only", "write-only", "read-write", "atomic"].into_iter().find(|known| is_same_name(known, name))
}

pub fn sample_type_named(name: &str) -> Option<&'static str> {
    let name = folded(name);
    ["float", "depth", "sint", "uint"].into_iter().find(|known| *known == name.trim_start_matches("unfilterable"))
}

fn dimension(value: &Value) -> Option<&'static str> {
    value.get_or("view_dimension", "2d", |name| dimension_named(name.word()?))
}

fn texture(value: &Value) -> BindingType {
    BindingType {
        sample_type: value.get_or("sample_type", "float", |name| sample_type_named(name.word()?)),
        dimension: dimension(value),
        is_multisampled: value.get_or("multisampled", false, Value::boolean),
        ..BindingType::new(ResourceKind::Texture)
    }
}

fn storage_texture(value: &Value) -> BindingType {
    BindingType {
        access: value.get_or("access", "write-only", |name| access_named(name.word()?)),
        dimension: dimension(value),
        format: value.get("format").word().map(folded),
        ..BindingType::new(ResourceKind::StorageTexture)
    }
}

fn sampler(value: &Value, field: &str) -> BindingType {
    let is_comparison = value.get_or(field, false, |name| Some(is_same_name(name.word()?, "comparison")));
    BindingType { is_comparison, ..BindingType::new(ResourceKind::Sampler) }
}

/// WebGPU's entry has one field for each kind, of which one is given.
fn web_type(entry: &Value) -> Option<BindingType> {
    let kinds = ["buffer", "sampler", "texture", "storageTexture", "externalTexture"];
    let (kind, value) = kinds.into_iter().map(|kind| (kind, entry.get(kind))).find(|(_, it)| it.object().is_some())?;
    Some(match kind {
        "buffer" => match value.get_or("type", "uniform".into(), |name| name.word().map(String::from))?.as_str() {
            "uniform" => BindingType::new(ResourceKind::UniformBuffer),
            "storage" => storage_buffer(Some(false)),
            "read-only-storage" => storage_buffer(Some(true)),
            _ => return None,
        },
        "sampler" => sampler(&value, "type"),
        "texture" => texture(&value),
        "storageTexture" => storage_texture(&value),
        _ => BindingType::new(ResourceKind::ExternalTexture),
    })
}

/// wgpu's `BindingType`.
fn native_type(value: &Value) -> Option<BindingType> {
    Some(match (value.word()?, value.get("ty").word()) {
        ("Buffer", Some("Uniform")) => BindingType::new(ResourceKind::UniformBuffer),
        ("Buffer", Some("Storage")) => storage_buffer(value.get("ty").get("read_only").boolean()),
        // Until version 0.12 it had named fields.
        ("Sampler", _) if !value.get("0").is_nothing() => sampler(value, "0"),
        ("Texture", _) => texture(value),
        ("StorageTexture", _) => storage_texture(value),
        ("ExternalTexture", _) => BindingType::new(ResourceKind::ExternalTexture),
        ("AccelerationStructure", _) => BindingType::new(ResourceKind::AccelerationStructure),
        _ => return None,
    })
}

fn vertex_input(value: &Value) -> Option<VertexInput> {
    let listed = if value.is_nothing() { &[] } else { value.list()? };
    let buffers: Vec<_> = listed.iter().filter(|buffer| !buffer.is_nothing()).map(vertex_buffer).collect();
    Some(VertexInput { place: value.place, is_complete: buffers.iter().all(|buffer| buffer.is_complete), buffers })
}

pub fn vertex_buffer(value: &Value) -> VertexBuffer {
    let attribute = |value: &Value| {
        Some(Attribute {
            place: value.place,
            input: Input::Location(value.get("shader_location").number()?),
            offset: value.get("offset").number(),
            format: value.get("format").word().and_then(VertexFormat::of_webgpu),
        })
    };
    let (stride, listed) = (value.get("array_stride"), value.get("attributes"));
    let attributes: Vec<_> = listed.list().into_iter().flatten().filter_map(attribute).collect();
    let is_complete = listed.list().is_some_and(|listed| listed.len() == attributes.len());
    VertexBuffer { stride: stride.number(), owner: stride.measured(), attributes, is_complete }
}
