// One of the two bindings on `fragmentMain` has no effect, and shaderlens says which.

struct Material
{
    float roughness;
    float3 tint;
    Texture2D albedo;
    SamplerState bilinear;
}

struct Camera
{
    float4x4 viewProjection;
    float3 position;
}

ConstantBuffer<Camera> camera;

[shader("fragment")]
float4 fragmentMain(
    float2 uv : TEXCOORD0,
    [[vk::binding(0, 1)]] uniform ParameterBlock<Material> material,
    [[vk::binding(5, 0)]] uniform float exposure) : SV_Target
{
    float3 colour = material.albedo.Sample(material.bilinear, uv).rgb * material.tint;
    return float4(colour * exposure, 1.0);
}
