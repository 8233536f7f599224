struct Light {
    radius: f32,
    colour: vec3f,
    direction: vec3f,
    cone: vec2f,
    shadow: mat3x3f,
    layer: u32,
}

@group(0) @binding(0) var<uniform> light: Light;

@fragment
fn shade(@location(0) normal: vec3f) -> @location(0) vec4f {
    let facing = max(dot(normal, -light.direction), 0.0);
    return vec4f(light.colour * facing, 1.0);
}
