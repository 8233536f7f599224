#version 450

#define LIGHTS 4

struct Light {
    vec3 position;
    float radius;
    vec3 colour;
};

layout(set = 0, binding = 0) uniform Scene {
    float density;
    vec3 tint;
    Light lights[LIGHTS];
} scene;

layout(set = 1, binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 lit(Light light) {
    return light.colour * max(0.0, 1.0 - distance(position, light.position) / light.radius);
}

void main() {
    vec3 total = vec3(0);
    for (int i = 0; i < LIGHTS; i++) {
        total += lit(scene.lights[i]);
    }
    colour = vec4(mix(scene.tint, total * texture(albedo, uv).rgb, exp(-scene.density * position.z)), 1);
}
