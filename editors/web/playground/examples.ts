import convert from "../../../examples/convert.spvasm?raw";
import fog from "../../../examples/fog.frag?raw";
import lights from "../../../examples/lights.wgsl?raw";
import material from "../../../examples/material.slang?raw";
import particles from "../../../examples/particles.hlsl?raw";
import { EMPTY, type State } from "./state.js";

const arrays = `#version 450

// One struct, two sizes: std140 gives each element of an array 16 bytes.
struct Blur {
    vec2 direction;
    float weights[3];
    mat2 rotation;
    float strength;
};

layout(binding = 0) uniform Settings {
    Blur blur;
};

layout(location = 0) out vec4 colour;

void main() {
    vec2 step = blur.rotation * blur.direction;
    colour = vec4(step, blur.weights[0], blur.strength);
}
`;

const registers = `// In a cbuffer no vector crosses a 16-byte register.
// Try the flags -spirv, then -spirv -fvk-use-scalar-layout.
cbuffer Sun : register(b0)
{
    float2 size;
    float3 direction;
    float glow[2];
    float haze;
};

float4 main() : SV_Target
{
    return float4(direction * glow[1] * haze, size.x);
}
`;

const features = `// A feature moves every member after it. Try the flags -D SKINNED=false.
struct Mesh {
    scale: vec3f,
    @if(SKINNED) joints: vec4u,
    opacity: f32,
}

@group(0) @binding(0) var<uniform> mesh: Mesh;

@fragment
fn main() -> @location(0) vec4f {
    return vec4f(mesh.scale, mesh.opacity);
}
`;

/** The cursor starts at the first `mark`. */
function example(extension: string, text: string, mark: string, more: Partial<State> = {}): State {
  const plain = text.replaceAll("\r\n", "\n");
  return { ...EMPTY, extension, text: plain, cursor: plain.indexOf(mark), ...more };
}

export const FIRST = example("wgsl", lights, "position: vec3f");

export const EXAMPLES = new Map([
  ["WGSL: the padding before a vec3", FIRST],
  ["WESL: a member behind a feature", example("wesl", features, "opacity", { flags: "-D SKINNED" })],
  ["GLSL: std140 beside std430", example("frag", arrays, "weights", { compare: "std430", host: "C++ with glm" })],
  ["GLSL: an array of structs", example("frag", fog, "tint", { host: "C++ with glm" })],
  ["HLSL: the registers of a cbuffer", example("hlsl", registers, "direction", { host: "C++" })],
  ["HLSL: particles, with bit-fields", example("hlsl", particles, "velocity", { host: "C#" })],
  ["Slang: a binding that is ignored", example("slang", material, "position", { host: "C++" })],
  ["SPIR-V: a wrong conversion", example("spvasm", convert, "OpConvertFToU")],
]);
