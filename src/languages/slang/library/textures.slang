// The texture and sampler types.

/// How a texture is filtered and addressed.
[__resource("sampler")]
struct SamplerState : __Descriptor {}
/// How a texture is filtered and addressed, and how its texels are compared with a reference.
[__resource("sampler")]
struct SamplerComparisonState : __Descriptor {}

/// A 1D texture that is only read.
[__resource("texture")]
struct Texture1D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float, float, int>, __Loaded<T, int2, uint, int>, __Size1D {}
/// An array of 1D textures that is only read.
[__resource("texture")]
struct Texture1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float2, float, int>, __Loaded<T, int3, uint2, int>, __Size1DArray {}
/// A 2D texture that is only read.
[__resource("texture")]
struct Texture2D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float2, float2, int2>, __Loaded<T, int3, uint2, int2>, __Footprints<2>, __Size2D {}
/// An array of 2D textures that is only read.
[__resource("texture")]
struct Texture2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float3, float2, int2>, __Loaded<T, int4, uint3, int2>, __Size2DArray {}
/// A 3D texture that is only read.
[__resource("texture")]
struct Texture3D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float3, float3, int3>, __Loaded<T, int4, uint3, int3>, __Footprints<3>, __Size3D {}
/// A cube map that is only read.
[__resource("texture")]
struct TextureCube<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float3, float3, int2>, __Loaded<T, int4, uint3, int2>, __Size2D {}
/// An array of cube maps that is only read.
[__resource("texture")]
struct TextureCubeArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Sampled<T, float4, float3, int2>, __Loaded<T, vector<int, 5>, uint4, int2>, __Size2DArray {}
/// A multisampled 2D texture that is only read.
[__resource("texture")]
struct Texture2DMS<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Multisampled<T, int3, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures that is only read.
[__resource("texture")]
struct Texture2DMSArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Multisampled<T, int4, uint3>, __Size2DMSArray {}

/// A 1D texture and its sampler, in one binding.
[__resource("combined")]
struct Sampler1D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float, float, int>, __Loaded<T, int2, uint, int>, __Size1D {}
/// An array of 1D textures and its sampler, in one binding.
[__resource("combined")]
struct Sampler1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float2, float, int>, __Loaded<T, int3, uint2, int>, __Size1DArray {}
/// A 2D texture and its sampler, in one binding.
[__resource("combined")]
struct Sampler2D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float2, float2, int2>, __Loaded<T, int3, uint2, int2>, __Size2D {}
/// An array of 2D textures and its sampler, in one binding.
[__resource("combined")]
struct Sampler2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float3, float2, int2>, __Loaded<T, int4, uint3, int2>, __Size2DArray {}
/// A 3D texture and its sampler, in one binding.
[__resource("combined")]
struct Sampler3D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float3, float3, int3>, __Loaded<T, int4, uint3, int3>, __Size3D {}
/// A cube map and its sampler, in one binding.
[__resource("combined")]
struct SamplerCube<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float3, float3, int2>, __Loaded<T, int4, uint3, int2>, __Size2D {}
/// An array of cube maps and its sampler, in one binding.
[__resource("combined")]
struct SamplerCubeArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Combined<T, float4, float3, int2>, __Loaded<T, vector<int, 5>, uint4, int2>, __Size2DArray {}
/// A multisampled 2D texture and its sampler, in one binding.
[__resource("combined")]
struct Sampler2DMS<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Multisampled<T, int3, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures and its sampler, in one binding.
[__resource("combined")]
struct Sampler2DMSArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Multisampled<T, int4, uint3>, __Size2DMSArray {}

/// A 1D texture of depths.
[__resource("texture")]
struct DepthTexture1D<let format : int = 0>
    : __Sampled<float, float, float, int>, __Loaded<float, int2, uint, int>, __Size1D {}
/// An array of 1D textures of depths.
[__resource("texture")]
struct DepthTexture1DArray<let format : int = 0>
    : __Sampled<float, float2, float, int>, __Loaded<float, int3, uint2, int>, __Size1DArray {}
/// A 2D texture of depths.
[__resource("texture")]
struct DepthTexture2D<let format : int = 0>
    : __Sampled<float, float2, float2, int2>, __Loaded<float, int3, uint2, int2>, __Size2D {}
/// An array of 2D textures of depths.
[__resource("texture")]
struct DepthTexture2DArray<let format : int = 0>
    : __Sampled<float, float3, float2, int2>, __Loaded<float, int4, uint3, int2>, __Size2DArray {}
/// A 3D texture of depths.
[__resource("texture")]
struct DepthTexture3D<let format : int = 0>
    : __Sampled<float, float3, float3, int3>, __Loaded<float, int4, uint3, int3>, __Size3D {}
/// A cube map of depths.
[__resource("texture")]
struct DepthTextureCube<let format : int = 0>
    : __Sampled<float, float3, float3, int2>, __Loaded<float, int4, uint3, int2>, __Size2D {}
/// An array of cube maps of depths.
[__resource("texture")]
struct DepthTextureCubeArray<let format : int = 0>
    : __Sampled<float, float4, float3, int2>, __Loaded<float, vector<int, 5>, uint4, int2>, __Size2DArray {}
/// A multisampled 2D texture of depths.
[__resource("texture")]
struct DepthTexture2DMS<let format : int = 0> : __Multisampled<float, int3, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures of depths.
[__resource("texture")]
struct DepthTexture2DMSArray<let format : int = 0> : __Multisampled<float, int4, uint3>, __Size2DMSArray {}

/// A 1D texture of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler1DShadow<let format : int = 0>
    : __Combined<float, float, float, int>, __Loaded<float, int2, uint, int>, __Size1D {}
/// An array of 1D textures of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler1DArrayShadow<let format : int = 0>
    : __Combined<float, float2, float, int>, __Loaded<float, int3, uint2, int>, __Size1DArray {}
/// A 2D texture of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler2DShadow<let format : int = 0>
    : __Combined<float, float2, float2, int2>, __Loaded<float, int3, uint2, int2>, __Size2D {}
/// An array of 2D textures of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler2DArrayShadow<let format : int = 0>
    : __Combined<float, float3, float2, int2>, __Loaded<float, int4, uint3, int2>, __Size2DArray {}
/// A 3D texture of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler3DShadow<let format : int = 0>
    : __Combined<float, float3, float3, int3>, __Loaded<float, int4, uint3, int3>, __Size3D {}
/// A cube map of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct SamplerCubeShadow<let format : int = 0>
    : __Combined<float, float3, float3, int2>, __Loaded<float, int4, uint3, int2>, __Size2D {}
/// An array of cube maps of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct SamplerCubeArrayShadow<let format : int = 0>
    : __Combined<float, float4, float3, int2>, __Loaded<float, vector<int, 5>, uint4, int2>, __Size2DArray {}
/// A multisampled 2D texture of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler2DMSShadow<let format : int = 0> : __Multisampled<float, int3, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures of depths and its comparison sampler, in one binding.
[__resource("combined")]
struct Sampler2DMSArrayShadow<let format : int = 0> : __Multisampled<float, int4, uint3>, __Size2DMSArray {}

/// A 1D texture that is read and written.
[__resource("storage-texture")]
struct RWTexture1D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint>, __Size1D {}
/// An array of 1D textures that is read and written.
[__resource("storage-texture")]
struct RWTexture1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size1DArray {}
/// A 2D texture that is read and written.
[__resource("storage-texture")]
struct RWTexture2D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint2>, __Size2D {}
/// An array of 2D textures that is read and written.
[__resource("storage-texture")]
struct RWTexture2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size2DArray {}
/// A 3D texture that is read and written.
[__resource("storage-texture")]
struct RWTexture3D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint3>, __Size3D {}
/// A multisampled 2D texture that is read and written.
[__resource("storage-texture")]
struct RWTexture2DMS<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures that is read and written.
[__resource("storage-texture")]
struct RWTexture2DMSArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint3>, __Size2DMSArray {}

/// A 1D texture that is only written.
[__resource("storage-texture")]
struct WTexture1D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint>, __Size1D {}
/// An array of 1D textures that is only written.
[__resource("storage-texture")]
struct WTexture1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size1DArray {}
/// A 2D texture that is only written.
[__resource("storage-texture")]
struct WTexture2D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint2>, __Size2D {}
/// An array of 2D textures that is only written.
[__resource("storage-texture")]
struct WTexture2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size2DArray {}
/// A 3D texture that is only written.
[__resource("storage-texture")]
struct WTexture3D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint3>, __Size3D {}
/// A multisampled 2D texture that is only written.
[__resource("storage-texture")]
struct WTexture2DMS<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures that is only written.
[__resource("storage-texture")]
struct WTexture2DMSArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint3>, __Size2DMSArray {}

/// A 1D texture that fragments read and write in the order of their primitives.
[__resource("storage-texture")]
struct RasterizerOrderedTexture1D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint>, __Size1D {}
/// An array of 1D textures that fragments read and write in the order of their primitives.
[__resource("storage-texture")]
struct RasterizerOrderedTexture1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size1DArray {}
/// A 2D texture that fragments read and write in the order of their primitives.
[__resource("storage-texture")]
struct RasterizerOrderedTexture2D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size2D {}
/// An array of 2D textures that fragments read and write in the order of their primitives.
[__resource("storage-texture")]
struct RasterizerOrderedTexture2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size2DArray {}
/// A 3D texture that fragments read and write in the order of their primitives.
[__resource("storage-texture")]
struct RasterizerOrderedTexture3D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size3D {}

/// A 1D texture that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler1D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint>, __Size1D {}
/// An array of 1D textures that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size1DArray {}
/// A 2D texture that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler2D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint2>, __Size2D {}
/// An array of 2D textures that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size2DArray {}
/// A 3D texture that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler3D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint3>, __Size3D {}
/// A multisampled 2D texture that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler2DMS<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures that is read and written, with a sampler.
[__resource("storage-combined")]
struct RWSampler2DMSArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint3>, __Size2DMSArray {}

/// A 1D texture that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler1D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint>, __Size1D {}
/// An array of 1D textures that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size1DArray {}
/// A 2D texture that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler2D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint2>, __Size2D {}
/// An array of 2D textures that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size2DArray {}
/// A 3D texture that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler3D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Stored<T, uint3>, __Size3D {}
/// A multisampled 2D texture that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler2DMS<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint2>, __Size2DMS {}
/// An array of multisampled 2D textures that is only written, with a sampler.
[__resource("storage-combined")]
struct WSampler2DMSArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __StoredSamples<T, uint3>, __Size2DMSArray {}

/// A 1D texture that is accessed in the order of primitives, with a sampler.
[__resource("storage-combined")]
struct RasterizerOrderedSampler1D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint>, __Size1D {}
/// An array of 1D textures that is accessed in the order of primitives, with a sampler.
[__resource("storage-combined")]
struct RasterizerOrderedSampler1DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size1DArray {}
/// A 2D texture that is accessed in the order of primitives, with a sampler.
[__resource("storage-combined")]
struct RasterizerOrderedSampler2D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint2>, __Size2D {}
/// An array of 2D textures that is accessed in the order of primitives, with a sampler.
[__resource("storage-combined")]
struct RasterizerOrderedSampler2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size2DArray {}
/// A 3D texture that is accessed in the order of primitives, with a sampler.
[__resource("storage-combined")]
struct RasterizerOrderedSampler3D<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Stored<T, uint3>, __Size3D {}

/// Records which parts of a 2D texture were sampled.
[__resource("storage-texture")]
struct FeedbackTexture2D<T = float4, let sampleCount : int = 0, let format : int = 0> : __Feedback<float2>, __Size2D {}
/// Records which parts of an array of 2D textures were sampled.
[__resource("storage-texture")]
struct FeedbackTexture2DArray<T = float4, let sampleCount : int = 0, let format : int = 0>
    : __Feedback<float3>, __Size2DArray {}
/// Feedback that holds the finest level that was sampled.
struct SAMPLER_FEEDBACK_MIN_MIP : ITexelElement {}
/// Feedback that holds whether each region of each level was sampled.
struct SAMPLER_FEEDBACK_MIP_REGION_USED : ITexelElement {}

/// Another name for `Texture2D`.
typedef Texture2D texture2D;
/// Any texture, described by its arguments.
typealias _Texture<
    T, Shape, let isArray : int, let isMS : int, let sampleCount : int, let access : int, let isShadow : int,
    let isCombined : int, let format : int> = __Unknown;

/// An attachment of the render pass, read at this fragment.
[__resource("input-attachment")]
struct SubpassInput<T = float4, let isMS : int = 0>
{
    /// The value at this fragment.
    T SubpassLoad();
}

/// A multisampled attachment of the render pass, read at this fragment.
[__resource("input-attachment")]
struct SubpassInputMS<T = float4, let isMS : int = 1>
{
    /// One sample at this fragment.
    T SubpassLoad(int sample);
}

/// The texels that a sample would read, as a mask over groups of them.
[__open]
struct TextureFootprint<let N : int>
{
    /// The corner from which the groups are counted.
    property anchor : vector<uint, N> { get; }
    /// How far the mask is shifted from the anchor.
    property offset : vector<uint, N> { get; }
    /// One bit for each of 64 groups.
    property mask : uint2 { get; }
    /// The level.
    property lod : uint { get; }
    /// 0, or the size of the groups if it had to be larger than was asked.
    property granularity : uint { get; }
    /// Whether the sample reads one level alone.
    property isSingleLevel : bool { get; }
}

/// The footprint of a sample in a 2D texture.
typealias TextureFootprint2D = TextureFootprint<2>;
/// The footprint of a sample in a 3D texture.
typealias TextureFootprint3D = TextureFootprint<3>;

/// Whether everything that a load or sample read from a sparse resource was in memory.
bool CheckAccessFullyMapped(uint status);
