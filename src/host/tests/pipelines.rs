//! Pipelines in wgpu, WebGPU and Bevy. Each test changes one thing in a pipeline that is right.

use super::host_file;
use crate::host::{Diagnostic, check, live};
use crate::testing::Project;

const SHADER: &str = "
struct Frame { scale: f32, tint: vec4f }
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
@group(0) @binding(3) var<storage> weights: array<f32>;
@group(0) @binding(9) var unreached: texture_3d<u32>;
fn shade() -> vec4f { return textureSample(image, smooth_sampler, vec2f()) * weights[0]; }
@vertex fn vertex(@location(0) at: vec3f, @location(1) id: u32) -> @builtin(position) vec4f { return frame.tint; }
@fragment fn fragment() -> @location(0) vec4f { return shade(); }";

const WGPU: &str = r#"
use wgpu::*;
const FIRST: u32 = 0;
#[repr(C)] struct Vertex { at: [f32; 3], id: u32 }
impl Vertex {
    const ATTRIBUTES: [VertexAttribute; 2] = vertex_attr_array![0 => Float32x3, 1 => Uint32];
    fn layout() -> VertexBufferLayout<'static> {
        VertexBufferLayout { array_stride: size_of::<Self>() as u64, attributes: &Self::ATTRIBUTES }
    }
}
fn entry(binding: u32, ty: BindingType) -> BindGroupLayoutEntry {
    BindGroupLayoutEntry { binding, visibility: ShaderStages::FRAGMENT, ty, count: None }
}
fn build(device: &Device) {
    let module = device.create_shader_module(include_wgsl!("a.wgsl"));
    let entries = vec![
        BindGroupLayoutEntry {
            binding: FIRST,
            visibility: ShaderStages::VERTEX,
            ty: BindingType::Buffer { ty: BufferBindingType::Uniform, min_binding_size: BufferSize::new(32) },
        },
        entry(1, BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: true },
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        }),
        entry(2, BindingType::Sampler(SamplerBindingType::Filtering)),
        entry(3, BindingType::Buffer { ty: BufferBindingType::Storage { read_only: true }, min_binding_size: None }),
    ];
    let group = device.create_bind_group_layout(&BindGroupLayoutDescriptor { entries: &entries });
    let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor { bind_group_layouts: &[&group] });
    device.create_render_pipeline(&RenderPipelineDescriptor {
        layout: Some(&layout),
        vertex: VertexState { module: &module, entry_point: Some("vertex"), buffers: &[Vertex::layout()] },
        fragment: Some(FragmentState { module: &module, entry_point: None }),
    });
}"#;

const WEBGPU: &str = "
import code from './a.wgsl?raw';
const entry = (binding, rest) => ({ binding, visibility: GPUShaderStage.FRAGMENT, ...rest });
export function build(device) {
  const module = device.createShaderModule({ code });
  const entries = [
    { binding: 0, visibility: GPUShaderStage.VERTEX, buffer: {} },
    entry(1, { texture: {} }),
    entry(2, { sampler: {} }),
    entry(3, { buffer: { type: 'read-only-storage' } }),
  ];
  const group = device.createBindGroupLayout({ entries });
  const attributes = [{ shaderLocation: 0, offset: 0, format: 'float32x3' }, { shaderLocation: 1, offset: 12, format: 'uint32' }];
  return device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [group] }),
    vertex: { module, buffers: [{ arrayStride: 4 * 4, attributes }] },
    fragment: { module, entryPoint: 'fragment' },
  });
}";

const BEVY: &str = r#"
use bevy::prelude::*;
#[derive(AsBindGroup)]
struct Glow {
    #[uniform(0)] scale: f32,
    #[uniform(0)] tint: LinearRgba,
    #[texture(1)] #[sampler(2)] image: Handle<Image>,
    #[storage(3, read_only)] weights: Handle<ShaderStorageBuffer>,
}
impl Material for Glow {
    fn vertex_shader() -> ShaderRef { "a.wgsl".into() }
    fn fragment_shader() -> ShaderRef { "a.wgsl".into() }
}"#;

fn project(name: &str, host: &str) -> Project {
    let material = SHADER.replace("@group(0)", "@group(2)");
    let manifest = "[dependencies]\nbevy = '0.16'";
    Project::new(&[(name, host), ("a.wgsl", SHADER), ("assets/a.wgsl", &material), ("Cargo.toml", manifest)])
}

fn diagnostics(name: &str, host: &str) -> Vec<Diagnostic> {
    let project = project(name, host);
    check(&project.db, &[host_file(&project, name)])
}

/// Each case is a text, its replacement, and the start of the only diagnostic, if there is one.
#[track_caller]
fn hold(name: &str, host: &str, cases: &[(&str, &str, &str)]) {
    assert_eq!(diagnostics(name, host), []);
    for (old, new, expected) in cases {
        assert!(host.contains(old), "{old}");
        let found = diagnostics(name, &host.replacen(old, new, 1));
        let found: Vec<_> = found.iter().map(|one| format!("{}: {}", one.rule.code, one.message)).collect();
        let is_expected = found.len() == usize::from(!expected.is_empty()) && found.concat().starts_with(expected);
        assert!(is_expected, "with `{new}`: {found:?}");
    }
}

#[test]
fn wgpu_descriptors_are_held_against_the_entry_points() {
    hold(
        "a.rs",
        WGPU,
        &[
            (
                "entry(2,",
                "entry(4,",
                "pipeline-binding: this layout has no binding 2, where `fragment` uses `smooth_sampler`",
            ),
            (
                "ShaderStages::VERTEX",
                "ShaderStages::COMPUTE",
                "pipeline-binding: binding 0 is not visible to the vertex stage",
            ),
            (
                "new(32)",
                "new(20)",
                "pipeline-binding: binding 0 has a least size of 20 bytes, but the shader's `frame` needs 32",
            ),
            ("::D2", "::D2Array", "pipeline-binding: binding 1 has the dimension `2d-array`"),
            ("Float { filterable: true }", "Uint", "pipeline-binding: binding 1 has the sample type `uint`"),
            ("Float { filterable: true }", "Depth", ""),
            ("multisampled: false", "multisampled: true", "pipeline-binding: binding 1 is multisampled"),
            ("::Filtering", "::Comparison", "pipeline-binding: binding 2 is a comparison sampler"),
            ("read_only: true", "read_only: false", "pipeline-binding: binding 3 is read-write"),
            ("Storage { read_only: true }", "Uniform", "pipeline-binding: binding 3 is a uniform buffer"),
            ("1 => Uint32", "2 => Uint32", "pipeline-vertex: no attribute has location 1"),
            ("1 => Uint32", "1 => Unorm8x4", "pipeline-vertex: `Unorm8x4` gives floats to location 1"),
            ("id: u32 }", "}", "pipeline-vertex: this attribute ends at byte 16, past the buffer's stride of 12"),
            ("\"vertex\"", "\"vs\"", "pipeline-entry-point: `a.wgsl` has no entry point `vs`"),
            (
                "\"vertex\"",
                "\"fragment\"",
                "pipeline-entry-point: `fragment` is a fragment entry point, not a vertex one",
            ),
        ],
    );
    let without_group = diagnostics("a.rs", &WGPU.replace("&[&group]", "&[None]"));
    assert!(without_group.len() == 4 && without_group[0].message.contains("has no group 0"));
}

#[test]
fn what_rust_computes_at_run_time_gets_no_error() {
    let faulty = WGPU.replace("entry(2,", "entry(4,");
    for (old, new) in [
        ("let entries", "let mut entries"),
        ("entry(4,", "entry(next(),"),
        ("entry(4,", "#[cfg(unix)] entry(4,"),
        ("let layout", "let (group, _) = other(); let layout"),
        ("let layout", "#[cfg(unix)] let group = other(); let layout"),
        ("let group", "for entries in all { let group"),
        ("    BindGroupLayoutEntry { binding,", "if late() { return other(); } BindGroupLayoutEntry { binding,"),
        ("Some(&layout)", "None"),
        ("a.wgsl", "gone.wgsl"),
        ("let module", "let let module"),
    ] {
        let closer = if new.starts_with("for") { "}" } else { "" };
        assert_eq!(diagnostics("a.rs", &(faulty.replacen(old, new, 1) + closer)), [], "{new}");
    }
}

#[test]
fn webgpu_descriptors_are_held_against_the_entry_points() {
    for name in ["a.js", "a.ts"] {
        hold(
            name,
            WEBGPU,
            &[
                ("entry(2,", "entry(4,", "pipeline-binding: this layout has no binding 2"),
                ("texture: {}", "storageTexture: {}", "pipeline-binding: binding 1 is a storage texture"),
                ("texture: {}", "texture: { sampleType: 'unfilterable-float' }", ""),
                (
                    "texture: {}",
                    "texture: { viewDimension: 'cube' }",
                    "pipeline-binding: binding 1 has the dimension `cube`",
                ),
                ("texture: {}", "texture: { viewDimension: 'cube', ...more() }", ""),
                ("'uint32'", "'sint32'", "pipeline-vertex: `sint32` gives signed integers"),
                ("4 * 4", "0", ""),
                ("4 * 4", "24 / 2", "pipeline-vertex: this attribute ends at byte 16"),
                ("'fragment'", "'frag'", "pipeline-entry-point: `a.wgsl` has no entry point `frag`"),
            ],
        );
    }
}

#[test]
fn what_javascript_computes_at_run_time_gets_no_error() {
    let faulty = WEBGPU.replace("entry(2,", "entry(4,");
    for (old, new) in [
        ("const group", "entries.push(last); const group"),
        ("const group", "entries[2].binding = 2; const group"),
        ("const group", "complete(entries); const group"),
        ("const group", "const alias = entries; const group"),
        ("const group", "if (late) { group = other; } let group"),
        ("return device", "return (group) => device"),
        ("entry(4,", "...more, entry(4,"),
        ("{ code }", "{ code: prelude + code }"),
        ("const module", "const const module"),
    ] {
        assert_eq!(diagnostics("a.ts", &faulty.replacen(old, new, 1)), [], "{new}");
    }
}

#[test]
fn a_shader_in_a_string_is_read_with_its_constants() {
    let inline = format!("const N = 3, code = String.raw`{}`;", SHADER.replace("binding(3)", "binding(${N})"));
    hold(
        "a.ts",
        &WEBGPU.replace("import code from './a.wgsl?raw';", &inline),
        &[("N = 3", "N = 5", "pipeline-binding: this layout has no binding 5"), ("N = 3", "N = pick()", "")],
    );
}

#[test]
fn a_bevy_material_is_held_against_its_shaders() {
    hold(
        "a.rs",
        BEVY,
        &[
            ("#[sampler(2)]", "", "pipeline-binding: this layout has no binding 2"),
            ("#[uniform(0)] scale", "scale", "pipeline-binding: binding 0 has a least size of 16 bytes"),
            (
                "texture(1)",
                "texture(1, sample_type = \"s_int\")",
                "pipeline-binding: binding 1 has the sample type `sint`",
            ),
            ("texture(1)", "texture(1, visibility(vertex, compute))", "pipeline-binding: binding 1 is not visible"),
            ("3, read_only", "3", "pipeline-binding: binding 3 is read-write"),
        ],
    );
    let faulty = BEVY.replace("#[sampler(2)]", "");
    for (old, new) in [("Material for", "MaterialExtension for"), ("struct Glow", "#[bindless] struct Glow")] {
        assert_eq!(diagnostics("a.rs", &faulty.replace(old, new)), [], "{new}");
    }
}

#[test]
fn a_fault_shows_on_both_files_and_its_fix_mends_it() {
    for (name, host) in [
        ("a.rs", WGPU.replace("ShaderStages::VERTEX", "ShaderStages::COMPUTE")),
        ("a.ts", WEBGPU.replace("'fragment'", "'frag'")),
    ] {
        let project = project(name, &host);
        let (file, shader) = (host_file(&project, name), project.file("a.wgsl"));
        let found = live(&project.db, shader, &[file]);
        assert_eq!((found.len(), found[0].place.file), (1, shader));
        let ((place, new), mut mended) = (&found[0].fixes[0].edits[0], host.clone());
        mended.replace_range(std::ops::Range::<usize>::from(place.range), new);
        assert_eq!(diagnostics(name, &mended), []);
    }
}

#[test]
fn endless_definitions_end() {
    crate::testing::with_large_stack(|| {
        let rust = WGPU.replace("const FIRST: u32 = 0;", "const FIRST: u32 = f(); fn f() -> u32 { f() + f() + FIRST }");
        assert_eq!(diagnostics("a.rs", &rust), []);
        assert_eq!(diagnostics("a.js", &format!("const f = () => [f(), f()];{}", WEBGPU.replace("4 * 4", "f()"))), []);
    });
}

#[test]
fn constants_are_followed_into_the_module_that_exports_them() {
    let host = format!("import {{ size as stride }} from './mesh.js';{}", WEBGPU.replace("4 * 4", "stride"));
    for (module, faults) in [("export const size = 12;", 1), ("export let size = 12; size++;", 0)] {
        let project = Project::new(&[("a.ts", &host), ("a.wgsl", SHADER), ("mesh.ts", module)]);
        assert_eq!(check(&project.db, &[host_file(&project, "a.ts")]).len(), faults, "{module}");
    }
}
