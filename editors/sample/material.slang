struct Material
{
    float roughness;
    float3 tint;
    float weights[3];
#ifdef CLEAR_COAT
    float4 coat;
#endif
};

[[vk::binding(0, 1)]] ConstantBuffer<Material> material;
[[vk::binding(1, 1)]] Texture2D albedo;
[[vk::binding(1, 1)]] Texture2D normals;
[[vk::binding(0, 0)]] SamplerState bilinear;

[shader("fragment")]
float4 shade(float2 uv : TEXCOORD, [[vk::binding(3, 0)]] uniform float exposure) : SV_Target
{
    float4 lit = albedo.Sample(bilinear, uv) * normals.Sample(bilinear, uv).z;
    return lit * float4(material.tint, 1.0) * exposure;
}
