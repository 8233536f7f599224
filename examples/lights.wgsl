// Lights a surface with a few point lights.

struct Light {
    radius: f32,
    position: vec3f,
    colour: vec3f,
    intensity: f32,
}

struct Scene {
    view_projection: mat4x4f,
    lights: array<Light, 2>,
    light_count: u32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

/// The light that reaches `position`.
fn incoming(light: Light, position: vec3f) -> vec3f {
    let falloff = saturate(1.0 - distance(light.position, position) / light.radius);
    return light.colour * light.intensity * falloff;
}

@vertex
fn vertex_main(@location(0) position: vec3f, @location(1) uv: vec2f) -> Surface {
    return Surface(scene.view_projection * vec4f(position, 1.0), position, uv);
}

@fragment
fn fragment_main(surface: Surface) -> @location(0) vec4f {
    var total = vec3f();
    for (var index = 0u; index < scene.light_count; index++) {
        total += incoming(scene.lights[index], surface.position);
    }
    let base = textureSample(albedo, bilinear, surface.uv);
    return vec4f(base.rgb * total, base.a);
}
