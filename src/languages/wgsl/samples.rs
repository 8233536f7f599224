//! Sources that between them use the whole grammar, laid out as the formatter would.

pub const WGSL: &str = "\
enable f16;
diagnostic(off, derivative_uniformity);

/// A point light.
struct Light {
    @align(16) position: vec3f, // In world space.
    colour: vec3<f32>,
}

alias Lights = array<Light, COUNT>;
const COUNT = 2 * 2;
const_assert COUNT > 1;
@id(1) override gain: f32 = 0.5;
@group(0) @binding(0) var<storage, read> lights: Lights;

// How much of `light` reaches `at`.
fn shade(light: Light, at: vec3f) -> vec3f {
    let offset = light.position - at;
    return light.colour / dot(offset, offset) * gain;
}

fn count_down(left: ptr<function, i32>) {
    loop {
        (*left)--;
        continuing {
            break if *left <= 0;
        }
    }
    while *left < 0 && !false {
        *left += -1 << 2u;
    }
}

@fragment
fn main(@location(0) at: vec3f) -> @location(0) vec4f {
    var sum = vec3f();
    for (var i = 0; i < COUNT; i++) {
        /* Each /* one */ adds up. */
        sum += shade(lights[i], at);
    }
    var left = 3;
    count_down(&left);
    switch left {
        case 0, 1: {
            discard;
        }
        default {}
    }
    if sum.x > 1.0 {
        _ = sum;
    } else if sum.y > 1.0 {
        sum.y = 1.0;
    } else {
        sum.z = 0.0;
    }
    return vec4f(sum, 1.0);
}
";

pub const WESL: &str = "\
import package::lib::{Wave, noise::{hash as scramble}};
@if(FOG)
import super::lib::noise;

struct Cell {
    wave: Wave,
    @if(FOG && !FLAT) depth: f32,
}

@if(FOG) {
    const DENSITY = 1.0;
} @else {
    const DENSITY = 0.0;
}

fn height(cell: Cell) -> f32 {
    @if(FOG) let seed = noise::hash(cell.wave.phase);
    @elif(FLAT) let seed = 0.0;
    @else let seed = package::lib::noise::hash(1.0);
    return scramble(seed) * DENSITY * f32(constants::SCALE);
}
";

pub const NAGA_OIL: &str = "\
#define_import_path pond::surface
#import pond::waves::{Ripple, height as rise}
#import pond::waves
#define CALM

@group(#{GROUP}) @binding(0) var<uniform> ripple: Ripple;

#ifdef DEEP
const DEPTH = 2.0;
#else if LEVEL >= 2
const DEPTH = 1.0;
#else
const DEPTH = 0.0;
#endif

fn level(
    at: vec2f,
#ifdef DEEP
    floor: f32,
#endif
) -> f32 {
    var level = rise(ripple) + waves::height(ripple) + at.x;
#ifndef CALM
    level *= f32(#{WIND}u);
#endif
    return level - DEPTH;
}
";

/// Each sample, with the modules that it imports.
pub const PROJECT: &[(&str, &str)] = &[
    ("plain.wgsl", WGSL),
    ("main.wesl", WESL),
    ("lib.wesl", "struct Wave { phase: f32 }\nconst TAU = 6.28;\n"),
    ("lib/noise.wesl", "// Stirs its input.\nfn hash(seed: f32) -> f32 { return fract(seed); }\n"),
    ("surface.wgsl", NAGA_OIL),
    (
        "waves.wgsl",
        "#define_import_path pond::waves\nstruct Ripple { phase: f32 }\nconst SPEED = 1.0;\n\
         fn height(ripple: Ripple) -> f32 { return ripple.phase; }\n",
    ),
];
