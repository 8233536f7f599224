use crate::reflect::StructInfo;
use crate::testing::Project;

fn structs(name: &str, source: &str, wanted: Option<&str>) -> Vec<StructInfo> {
    let project = Project::new(&[(name, source)]);
    project.front_end(name).structs(&project.db, project.file(name), wanted, None)
}

#[test]
fn lays_out_with_attributes_constants_and_aliases() {
    let source = "
const COUNT = 1 + 2;
struct Light { position: vec3f, radius: f32 }
struct Scene { time: f32, @align(32) @size(COUNT * 8) size: vec2f, lights: array<Light, COUNT>, rest: array<u32> }
alias World = Scene;
@group(0) @binding(0) var<storage> world: World;
";
    let [scene] = &structs("main.wgsl", source, Some("World"))[..] else { panic!() };
    let layout = scene.layout.as_ref().unwrap();
    assert_eq!(layout.members().iter().map(|member| member.offset).collect::<Vec<_>>(), [0, 32, 64, 112]);
    assert_eq!((layout.size, layout.align), (128, 32));
    assert_eq!(structs("main.wgsl", source, Some("Light"))[0].holder.as_deref(), Some("storage buffer `world`"));
}

#[test]
fn a_layout_is_never_guessed() {
    let reason = |name, source| structs(name, source, Some("S"))[0].layout.as_ref().unwrap_err().to_string();
    assert_eq!(reason("main.wesl", "struct S { a: f32, @if(SKINNED) b: f32 }"), "it depends on the flag `SKINNED`");
    let variants = "@if(A) struct T { x: f32 } @else struct T { x: vec4f } struct S { t: T }";
    assert_eq!(reason("main.wesl", variants), "it depends on the flag `A`");
    assert_eq!(reason("main.wgsl", "struct S { a: Missing }"), "the type of `a` is not known");
    assert_eq!(reason("main.wgsl", "struct S { @align(3) a: f32 }"), "an attribute of `a` has no known value");
}

#[test]
fn lists_own_and_reached_resources() {
    let main = "
import package::base::{time, unused};
@group(1) @binding(0) var image: texture_storage_2d<r32float, write>;
var<private> own: f32;
@fragment fn main() { own = time(); }
";
    let base = "
@group(0) @binding(2) var<uniform> clock: f32;
@group(0) @binding(3) var unused: sampler;
fn time() -> f32 { return clock; }
";
    let project = Project::new(&[("main.wesl", main), ("base.wesl", base)]);
    let rows = project.front_end("main.wesl").bindings(&project.db, project.file("main.wesl"));
    let rows: Vec<_> =
        rows.iter().map(|it| (&*it.binding.name, it.binding.set, it.binding.binding, it.binding.kind)).collect();
    assert_eq!(rows, [("image", Some(1), Some(0), "storage-texture"), ("clock", Some(0), Some(2), "uniform-buffer")]);
}
