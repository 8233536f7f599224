// What belongs to one stage of the pipeline: fragment, tessellation, geometry, mesh and compute.

/// How much `value` changes from one pixel to the next, horizontally.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T ddx<T : __Floats>(T value);
/// How much `value` changes from one pixel to the next, horizontally, perhaps once for a whole quad.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T ddx_coarse<T : __Floats>(T value);
/// How much `value` changes from one pixel to the next, horizontally, for each row or column of a quad.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T ddx_fine<T : __Floats>(T value);
/// How much `value` changes from one pixel to the next, vertically.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T ddy<T : __Floats>(T value);
/// How much `value` changes from one pixel to the next, vertically, perhaps once for a whole quad.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T ddy_coarse<T : __Floats>(T value);
/// How much `value` changes from one pixel to the next, vertically, for each row or column of a quad.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T ddy_fine<T : __Floats>(T value);
/// `abs(ddx(value)) + abs(ddy(value))`.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T fwidth<T : __Floats>(T value);
/// `abs(ddx_coarse(value)) + abs(ddy_coarse(value))`.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T fwidth_coarse<T : __Floats>(T value);
/// `abs(ddx_fine(value)) + abs(ddy_fine(value))`.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T fwidth_fine<T : __Floats>(T value);
/// Discards the fragment if any component of `x` is negative.
[require(fragment)]
void clip<T : __Floats>(T x);
/// An input, interpolated at the centre of the covered samples.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T EvaluateAttributeAtCentroid<T : __Numbers>(T input);
/// An input, interpolated at one sample.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T EvaluateAttributeAtSample<T : __Numbers>(T input, uint sample);
/// An input, interpolated at an offset in sixteenths of a pixel.
[require(fragment_compute_amplification_mesh)] [require(raygen_intersection_anyhit_closesthit_miss_callable)]
T EvaluateAttributeSnapped<T : __Numbers>(T input, int2 offset);
/// An input as it was at one vertex of the primitive.
[require(fragment)] [__per_vertex]
T GetAttributeAtVertex<T : __Values>(T input, uint vertex);
/// The number of samples in each pixel of the render target.
uint GetRenderTargetSampleCount();
/// Where a sample lies, from the centre of its pixel.
float2 GetRenderTargetSamplePosition(int sample);

/// The control points that a hull shader is given.
[__varying("patch")]
struct InputPatch<T, let N : int>
{
    /// The control point at `index`.
    __subscript(uint index) -> T { get; }
}

/// The control points that a hull shader has made.
[__varying("patch")]
struct OutputPatch<T, let N : int>
{
    /// The control point at `index`.
    __subscript(uint index) -> T { get; }
}

/// Rounds the tessellation factors of an isoline.
void ProcessIsolineTessFactors(float detail, float density, out float roundedDetail, out float roundedDensity);
/// Rounds the tessellation factors of a triangle, taking the inside from the mean of the edges.
void ProcessTriTessFactorsAvg(
    float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside, out float inside);
/// Rounds the tessellation factors of a triangle, taking the inside from the greatest of the edges.
void ProcessTriTessFactorsMax(
    float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside, out float inside);
/// Rounds the tessellation factors of a triangle, taking the inside from the least of the edges.
void ProcessTriTessFactorsMin(
    float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside, out float inside);
/// Rounds the tessellation factors of a quad, taking the inside from the mean of the edges.
void ProcessQuadTessFactorsAvg(
    float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);
/// Rounds the tessellation factors of a quad, taking the inside from the greatest of the edges.
void ProcessQuadTessFactorsMax(
    float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);
/// Rounds the tessellation factors of a quad, taking the inside from the least of the edges.
void ProcessQuadTessFactorsMin(
    float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);
/// Rounds the tessellation factors of a quad, in each direction, taking the inside from the mean of the edges.
void Process2DQuadTessFactorsAvg(
    float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);
/// Rounds the tessellation factors of a quad, in each direction, taking the inside from the greatest of the edges.
void Process2DQuadTessFactorsMax(
    float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);
/// Rounds the tessellation factors of a quad, in each direction, taking the inside from the least of the edges.
void Process2DQuadTessFactorsMin(
    float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

interface __Stream<T>
{
    /// Adds a vertex to the current strip.
    void Append(T vertex);
    /// Ends the current strip and starts another.
    void RestartStrip();
}

/// The points that a geometry shader makes.
[__varying("stream")]
struct PointStream<T> : __Stream<T> {}

/// The strips of lines that a geometry shader makes.
[__varying("stream")]
struct LineStream<T> : __Stream<T> {}

/// The strips of triangles that a geometry shader makes.
[__varying("stream")]
struct TriangleStream<T> : __Stream<T> {}

/// The vertices that a mesh shader makes, at most `N`.
[__varying("vertices")]
struct OutputVertices<T, let N : uint>
{
    /// The output at `index`.
    __subscript(uint index) -> T { ref; }
}

/// The vertex indices of a mesh shader's primitives, at most `N`.
[__varying("indices")]
struct OutputIndices<T, let N : uint>
{
    /// The output at `index`.
    __subscript(uint index) -> T { ref; }
}

/// The attributes of a mesh shader's primitives, at most `N`.
[__varying("primitives")]
struct OutputPrimitives<T, let N : uint>
{
    /// The output at `index`.
    __subscript(uint index) -> T { ref; }
}

/// Says how many vertices and primitives this group of a mesh shader makes.
[require(amplification_mesh)]
void SetMeshOutputCounts(uint vertices, uint primitives);
/// Starts a grid of mesh shader groups, and gives each `payload`.
[require(amplification_mesh)]
void DispatchMesh<P>(uint groupsX, uint groupsY, uint groupsZ, P payload);

/// The number of threads in a group, in each dimension.
[require(compute_amplification_mesh)]
int3 WorkgroupSize();
/// The number of groups in the dispatch, in each dimension.
[require(compute_amplification_mesh)]
uint3 WorkgroupCount();
/// CUDA's `threadIdx`.
uint3 cudaThreadIdx();
/// CUDA's `blockIdx`.
uint3 cudaBlockIdx();
/// CUDA's `blockDim`.
uint3 cudaBlockDim();
/// The device's clock, low word first.
uint2 getRealtimeClock();
/// The low word of the device's clock.
uint getRealtimeClockLow();
/// The wave's clock.
uint64_t clockARB();
/// The wave's clock, low word first.
uint2 clock2x32ARB();

/// Puts a syntax error into the generated source text, to see how the next compiler reports it.
[require(cpp_cuda_hlsl)]
int __SyntaxError();
