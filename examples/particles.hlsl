#define GROUP_SIZE 64

struct Particle
{
    float3 position;
    float age;
    float3 velocity;
    uint colour : 24;
    uint kind : 8;
};

cbuffer Frame : register(b0)
{
    float3x4 wind;
    float step_time;
    uint count;
};

Texture3D<float3> forces;
SamplerState smooth;
RWStructuredBuffer<Particle> particles : register(u0);

template <typename T>
T advance(T value, T rate)
{
    return value + rate * step_time;
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    if (id >= count)
        return;
    Particle particle = particles[id];
    float3 force = forces.SampleLevel(smooth, mul(wind, float4(particle.position, 1)), 0);
    particle.velocity = advance(particle.velocity, force);
    particle.position = advance(particle.position, particle.velocity);
    particle.age = advance(particle.age, 1.0f);
    particles[id] = particle;
}
