// Ray tracing pipelines, ray queries, and the reordering of threads.

/// Bits that change how a ray is traced.
typedef uint RAY_FLAG;
/// No flags.
static const RAY_FLAG RAY_FLAG_NONE = 0x0;
/// Treats all geometry as opaque.
static const RAY_FLAG RAY_FLAG_FORCE_OPAQUE = 0x1;
/// Treats no geometry as opaque.
static const RAY_FLAG RAY_FLAG_FORCE_NON_OPAQUE = 0x2;
/// Stops at the first hit that is found, which need not be the closest.
static const RAY_FLAG RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4;
/// Runs no closest-hit shader.
static const RAY_FLAG RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x8;
/// Ignores triangles that face away.
static const RAY_FLAG RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;
/// Ignores triangles that face the ray.
static const RAY_FLAG RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;
/// Ignores opaque geometry.
static const RAY_FLAG RAY_FLAG_CULL_OPAQUE = 0x40;
/// Ignores geometry that is not opaque.
static const RAY_FLAG RAY_FLAG_CULL_NON_OPAQUE = 0x80;
/// Ignores all triangles.
static const RAY_FLAG RAY_FLAG_SKIP_TRIANGLES = 0x100;
/// Ignores all procedural primitives.
static const RAY_FLAG RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;
/// Treats each part of an opacity micromap as wholly opaque or wholly clear.
static const RAY_FLAG RAY_FLAG_FORCE_OMM_2_STATE = 0x400;
/// The hit is on the front of a triangle.
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;
/// The hit is on the back of a triangle.
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;

/// A ray, and the stretch of it to search.
struct RayDesc
{
    /// Where the ray starts.
    float3 Origin;
    /// The least distance of a hit, in lengths of `Direction`.
    float TMin;
    /// Which way the ray goes.
    float3 Direction;
    /// The greatest distance of a hit, in lengths of `Direction`.
    float TMax;
}

/// The geometry of a scene, arranged for tracing rays.
[__resource("acceleration-structure")]
struct RaytracingAccelerationStructure : __Descriptor
{
    /// The structure at a device address.
    __init(uint64_t address);
}

/// Where a ray hit a triangle.
struct BuiltInTriangleIntersectionAttributes
{
    /// The weights of the second and third vertices.
    float2 barycentrics;
}

/// Traces `ray`, and runs the hit or miss shaders with `payload`.
[require(raygen_closesthit_miss)]
void TraceRay<P>(
    RaytracingAccelerationStructure scene, uint flags, uint instanceMask, uint hitGroupOffset, uint hitGroupStride,
    uint missIndex, RayDesc ray, inout P payload);
/// As `TraceRay`, through moving geometry as it is at `time`.
[require(raygen_closesthit_miss)]
void TraceMotionRay<P>(
    RaytracingAccelerationStructure scene, uint flags, uint instanceMask, uint hitGroupOffset, uint hitGroupStride,
    uint missIndex, RayDesc ray, float time, inout P payload);
/// Runs a callable shader.
[require(raygen_closesthit_miss_callable)]
void CallShader<P>(uint shaderIndex, inout P payload);
/// Reports a hit at `distance`, and returns whether it was accepted.
[require(intersection)]
bool ReportHit<Attributes>(float distance, uint hitKind, Attributes attributes);
/// As `ReportHit`, with the attributes as separate integers.
bool ReportHitOptix<each Attributes>(float distance, uint hitKind, expand each Attributes attributes);
/// Rejects this hit and ends the any-hit shader.
[require(anyhit)]
void IgnoreHit();
/// Accepts this hit and searches no further.
[require(anyhit)]
void AcceptHitAndEndSearch();
/// This thread's place in the grid of rays.
[require(raygen_intersection_anyhit_closesthit_miss_callable)]
uint3 DispatchRaysIndex();
/// The size of the grid of rays.
[require(raygen_intersection_anyhit_closesthit_miss_callable)]
uint3 DispatchRaysDimensions();
/// Where the ray starts, in world space.
[require(intersection_anyhit_closesthit_miss)]
float3 WorldRayOrigin();
/// Which way the ray goes, in world space.
[require(intersection_anyhit_closesthit_miss)]
float3 WorldRayDirection();
/// Where the ray starts, in the instance's space.
[require(intersection_anyhit_closesthit)]
float3 ObjectRayOrigin();
/// Which way the ray goes, in the instance's space.
[require(intersection_anyhit_closesthit)]
float3 ObjectRayDirection();
/// The least distance of a hit.
[require(intersection_anyhit_closesthit_miss)]
float RayTMin();
/// The distance of the closest hit so far.
[require(intersection_anyhit_closesthit_miss)]
float RayTCurrent();
/// The time for which the ray is traced.
[require(intersection_anyhit_closesthit_miss)]
float RayCurrentTime();
/// The flags with which the ray is traced.
[require(intersection_anyhit_closesthit_miss)]
uint RayFlags();
/// The instance's index in the top-level structure.
[require(intersection_anyhit_closesthit)]
uint InstanceIndex();
/// The number that the application gave the instance.
[require(intersection_anyhit_closesthit)]
uint InstanceID();
/// The geometry's index in the bottom-level structure.
[require(intersection_anyhit_closesthit)]
uint GeometryIndex();
/// The primitive's index in its geometry.
[require(intersection_anyhit_closesthit)]
uint PrimitiveIndex();
/// Which side of a triangle was hit, or the kind given to `ReportHit`.
[require(anyhit_closesthit)]
uint HitKind();
/// One vertex of the triangle that was hit, in the instance's space.
[require(anyhit_closesthit)]
float3 HitTriangleVertexPosition(uint vertex);
/// The transform from the instance's space to the world.
[require(intersection_anyhit_closesthit)]
float3x4 ObjectToWorld();
/// The transform from the instance's space to the world.
[require(intersection_anyhit_closesthit)]
float3x4 ObjectToWorld3x4();
/// The transform from the instance's space to the world, transposed.
[require(intersection_anyhit_closesthit)]
float4x3 ObjectToWorld4x3();
/// The transform from the world to the instance's space.
[require(intersection_anyhit_closesthit)]
float3x4 WorldToObject();
/// The transform from the world to the instance's space.
[require(intersection_anyhit_closesthit)]
float3x4 WorldToObject3x4();
/// The transform from the world to the instance's space, transposed.
[require(intersection_anyhit_closesthit)]
float4x3 WorldToObject4x3();
/// The cluster that was hit, or -1.
[require(anyhit_closesthit)]
int GetClusterID();
/// Whether a sphere was hit.
[require(anyhit_closesthit)]
bool IsSphereHit();
/// Whether a linear swept sphere was hit.
[require(anyhit_closesthit)]
bool IsLssHit();
/// The centre and radius of the sphere that was hit.
[require(anyhit_closesthit)]
float4 GetSpherePositionAndRadius();
/// The centre and radius at each end of the swept sphere that was hit.
[require(anyhit_closesthit)]
float2x4 GetLssPositionsAndRadii();

/// How an OptiX traversable transforms its child.
enum TRAVERSABLE_TRANSFORM_TYPE : uint
{
    TRAVERSABLE_TRANSFORM_TYPE_NONE,
    TRAVERSABLE_TRANSFORM_TYPE_STATIC,
    TRAVERSABLE_TRANSFORM_TYPE_MATRIX_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_SRT_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_INSTANCE,
}

/// The number of OptiX transforms that apply to the hit.
uint GetTransformListSize();
/// One of the OptiX transforms that apply to the hit.
uint64_t GetTransformListHandle(uint index);
/// How an OptiX traversable transforms its child.
TRAVERSABLE_TRANSFORM_TYPE GetTraversableTransformType(uint64_t handle);
/// One instance of an OptiX instance structure.
uint64_t GetInstanceTraversable(uint64_t structure, uint index);
/// The number that the application gave an OptiX instance.
uint GetTraversableInstanceId(uint64_t handle);
/// What an OptiX instance refers to.
uint64_t GetTraversableChild(uint64_t handle);
/// The transform from an OptiX instance's space to the world.
float3x4 GetTraversableObjectToWorld(uint64_t handle);
/// The transform from the world to an OptiX instance's space.
float3x4 GetTraversableWorldToObject(uint64_t handle);

/// What a query has committed to.
typedef uint COMMITTED_STATUS;
/// No hit.
static const COMMITTED_STATUS COMMITTED_NOTHING = 0;
/// A hit on a triangle.
static const COMMITTED_STATUS COMMITTED_TRIANGLE_HIT = 1;
/// A hit on a procedural primitive.
static const COMMITTED_STATUS COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;
/// What a query asks the shader to judge.
typedef uint CANDIDATE_TYPE;
/// A triangle that is not opaque.
static const CANDIDATE_TYPE CANDIDATE_NON_OPAQUE_TRIANGLE = 0;
/// The box of a procedural primitive.
static const CANDIDATE_TYPE CANDIDATE_PROCEDURAL_PRIMITIVE = 1;
/// Bits that change what a query supports.
typedef uint RAYQUERY_FLAG;
/// No flags.
static const RAYQUERY_FLAG RAYQUERY_FLAG_NONE = 0;
/// The query may meet opacity micromaps.
static const RAYQUERY_FLAG RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS = 1;

/// A search along a ray that the shader drives itself, step by step.
struct RayQuery<let rayFlags : RAY_FLAG = RAY_FLAG_NONE, let queryFlags : RAYQUERY_FLAG = RAYQUERY_FLAG_NONE>
{
    /// Makes a query that has not started.
    __init();
    /// Starts a search along `ray`.
    [mutating] void TraceRayInline(
        RaytracingAccelerationStructure scene, RAY_FLAG flags, uint instanceMask, RayDesc ray);
    /// Searches on, and returns whether there is a candidate to judge.
    [mutating] bool Proceed();
    /// Ends the search.
    [mutating] void Abort();
    /// Accepts the candidate triangle.
    [mutating] void CommitNonOpaqueTriangleHit();
    /// Accepts a hit on the candidate procedural primitive, at `distance`.
    [mutating] void CommitProceduralPrimitiveHit(float distance);
    /// The flags with which the ray is traced.
    uint RayFlags();
    /// Where the ray starts, in world space.
    float3 WorldRayOrigin();
    /// Which way the ray goes, in world space.
    float3 WorldRayDirection();
    /// The least distance of a hit.
    float RayTMin();
    /// What the candidate is.
    CANDIDATE_TYPE CandidateType();
    /// What the committed hit is.
    COMMITTED_STATUS CommittedStatus();
    /// Whether the candidate procedural primitive is not opaque.
    bool CandidateProceduralPrimitiveNonOpaque();
    /// The distance of the candidate triangle.
    float CandidateTriangleRayT();
    /// The distance of the committed hit.
    float CommittedRayT();
    /// Whether the candidate is a sphere that is not opaque.
    bool CandidateIsNonOpaqueSphereNV();
    /// Whether the committed hit is on a sphere.
    bool CommittedIsSphereNV();
    /// Whether the candidate is a swept sphere that is not opaque.
    bool CandidateIsNonOpaqueLssNV();
    /// Whether the committed hit is on a swept sphere.
    bool CommittedIsLssNV();

    /// The index of the instance of the candidate.
    uint CandidateInstanceIndex();
    /// The index of the instance of the candidate.
    int CandidateRayInstanceId();
    /// The number that the application gave the instance of the candidate.
    uint CandidateInstanceID();
    /// The number that the application gave the instance of the candidate.
    int CandidateRayInstanceCustomIndex();
    /// The offset into the hit groups of the instance of the candidate.
    uint CandidateInstanceContributionToHitGroupIndex();
    /// The offset into the hit groups of the instance of the candidate.
    uint CandidateRayInstanceShaderBindingTableRecordOffset();
    /// The index of the geometry of the candidate.
    uint CandidateGeometryIndex();
    /// The index of the geometry of the candidate.
    int CandidateRayGeometryIndex();
    /// The index of the primitive of the candidate.
    uint CandidatePrimitiveIndex();
    /// The index of the primitive of the candidate.
    int CandidateRayPrimitiveIndex();
    /// The cluster of the candidate, or -1.
    int CandidateClusterID();
    /// The weights of the second and third vertices at the candidate.
    float2 CandidateTriangleBarycentrics();
    /// The weights of the second and third vertices at the candidate.
    float2 CandidateRayBarycentrics();
    /// Whether the candidate is on the front of its triangle.
    bool CandidateTriangleFrontFace();
    /// Whether the candidate is on the front of its triangle.
    bool CandidateRayFrontFace();
    /// The vertices of the triangle of the candidate.
    float3[3] CandidateGetIntersectionTriangleVertexPositions();
    /// Where the ray starts, in the space of the candidate.
    float3 CandidateObjectRayOrigin();
    /// Where the ray starts, in the space of the candidate.
    float3 CandidateRayObjectRayOrigin();
    /// Which way the ray goes, in the space of the candidate.
    float3 CandidateObjectRayDirection();
    /// Which way the ray goes, in the space of the candidate.
    float3 CandidateRayObjectRayDirection();
    /// The transform from the space of the candidate to the world.
    float3x4 CandidateObjectToWorld3x4();
    /// The transform from the space of the candidate to the world, transposed.
    float4x3 CandidateObjectToWorld4x3();
    /// The transform from the space of the candidate to the world, transposed.
    float4x3 CandidateRayObjectToWorld();
    /// The transform from the world to the space of the candidate.
    float3x4 CandidateWorldToObject3x4();
    /// The transform from the world to the space of the candidate, transposed.
    float4x3 CandidateWorldToObject4x3();
    /// The transform from the world to the space of the candidate, transposed.
    float4x3 CandidateRayWorldToObject();
    /// The centre and radius of the sphere of the candidate.
    float4 CandidateSphereObjectPositionAndRadiusNV();
    /// The centre and radius at each end of the swept sphere of the candidate.
    float2x4 CandidateLssObjectPositionsAndRadiiNV();
    /// How far along its swept sphere the candidate is.
    float CandidateLssHitParameterNV();

    /// The index of the instance of the committed hit.
    uint CommittedInstanceIndex();
    /// The index of the instance of the committed hit.
    int CommittedRayInstanceId();
    /// The number that the application gave the instance of the committed hit.
    uint CommittedInstanceID();
    /// The number that the application gave the instance of the committed hit.
    int CommittedRayInstanceCustomIndex();
    /// The offset into the hit groups of the instance of the committed hit.
    uint CommittedInstanceContributionToHitGroupIndex();
    /// The offset into the hit groups of the instance of the committed hit.
    uint CommittedRayInstanceShaderBindingTableRecordOffset();
    /// The index of the geometry of the committed hit.
    uint CommittedGeometryIndex();
    /// The index of the geometry of the committed hit.
    int CommittedRayGeometryIndex();
    /// The index of the primitive of the committed hit.
    uint CommittedPrimitiveIndex();
    /// The index of the primitive of the committed hit.
    int CommittedRayPrimitiveIndex();
    /// The cluster of the committed hit, or -1.
    int CommittedClusterID();
    /// The weights of the second and third vertices at the committed hit.
    float2 CommittedTriangleBarycentrics();
    /// The weights of the second and third vertices at the committed hit.
    float2 CommittedRayBarycentrics();
    /// Whether the committed hit is on the front of its triangle.
    bool CommittedTriangleFrontFace();
    /// Whether the committed hit is on the front of its triangle.
    bool CommittedRayFrontFace();
    /// The vertices of the triangle of the committed hit.
    float3[3] CommittedGetIntersectionTriangleVertexPositions();
    /// Where the ray starts, in the space of the committed hit.
    float3 CommittedObjectRayOrigin();
    /// Where the ray starts, in the space of the committed hit.
    float3 CommittedRayObjectRayOrigin();
    /// Which way the ray goes, in the space of the committed hit.
    float3 CommittedObjectRayDirection();
    /// Which way the ray goes, in the space of the committed hit.
    float3 CommittedRayObjectRayDirection();
    /// The transform from the space of the committed hit to the world.
    float3x4 CommittedObjectToWorld3x4();
    /// The transform from the space of the committed hit to the world, transposed.
    float4x3 CommittedObjectToWorld4x3();
    /// The transform from the space of the committed hit to the world, transposed.
    float4x3 CommittedRayObjectToWorld();
    /// The transform from the world to the space of the committed hit.
    float3x4 CommittedWorldToObject3x4();
    /// The transform from the world to the space of the committed hit, transposed.
    float4x3 CommittedWorldToObject4x3();
    /// The transform from the world to the space of the committed hit, transposed.
    float4x3 CommittedRayWorldToObject();
    /// The centre and radius of the sphere of the committed hit.
    float4 CommittedSphereObjectPositionAndRadiusNV();
    /// The centre and radius at each end of the swept sphere of the committed hit.
    float2x4 CommittedLssObjectPositionsAndRadiiNV();
    /// How far along its swept sphere the committed hit is.
    float CommittedLssHitParameterNV();
}

/// A hit or a miss that has been found but not yet shaded.
struct HitObject
{
    /// Makes neither a hit nor a miss.
    __init();
    /// Traces `ray`, but runs no closest-hit or miss shader.
    static HitObject TraceRay<P>(
        RaytracingAccelerationStructure scene, uint flags, uint instanceMask, uint hitGroupOffset,
        uint hitGroupStride, uint missIndex, RayDesc ray, inout P payload);
    /// As `TraceRay`, through moving geometry as it is at `time`.
    static HitObject TraceMotionRay<P>(
        RaytracingAccelerationStructure scene, uint flags, uint instanceMask, uint hitGroupOffset,
        uint hitGroupStride, uint missIndex, RayDesc ray, float time, inout P payload);
    /// A hit, made without tracing.
    static HitObject MakeHit<Attributes>(
        RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint hitKind,
        uint hitGroupOffset, uint hitGroupStride, RayDesc ray, Attributes attributes);
    static HitObject MakeHit<Attributes>(
        uint hitGroup, RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive,
        uint hitKind, RayDesc ray, Attributes attributes);
    /// A hit at `time`, made without tracing.
    static HitObject MakeMotionHit<Attributes>(
        RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint hitKind,
        uint hitGroupOffset, uint hitGroupStride, RayDesc ray, float time, Attributes attributes);
    static HitObject MakeMotionHit<Attributes>(
        uint hitGroup, RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive,
        uint hitKind, RayDesc ray, float time, Attributes attributes);
    /// A miss, made without tracing.
    static HitObject MakeMiss(uint missIndex, RayDesc ray);
    static HitObject MakeMiss(uint flags, uint missIndex, RayDesc ray);
    /// A miss at `time`, made without tracing.
    static HitObject MakeMotionMiss(uint missIndex, RayDesc ray, float time);
    /// Neither a hit nor a miss.
    static HitObject MakeNop();
    /// The committed hit of a query.
    static HitObject FromRayQuery<Query>(Query query);
    static HitObject FromRayQuery<Query, Attributes>(Query query, uint hitKind, Attributes attributes);
    /// Runs the closest-hit or miss shader.
    static void Invoke<P>(HitObject hit, inout P payload);
    static void Invoke<P>(RaytracingAccelerationStructure scene, HitObject hit, inout P payload);
    /// Whether this is a hit.
    bool IsHit();
    /// Whether this is a miss.
    bool IsMiss();
    /// Whether this is neither a hit nor a miss.
    bool IsNop();
    /// Whether a sphere was hit.
    bool IsSphereHit();
    /// Whether a linear swept sphere was hit.
    bool IsLssHit();
    /// The ray.
    RayDesc GetRayDesc();
    /// The flags with which the ray was traced.
    uint GetRayFlags();
    /// The least distance of a hit.
    float GetRayTMin();
    /// The distance of the hit.
    float GetRayTCurrent();
    /// The time for which the ray was traced.
    float GetCurrentTime();
    /// Where the ray starts, in world space.
    float3 GetWorldRayOrigin();
    /// Which way the ray goes, in world space.
    float3 GetWorldRayDirection();
    /// Where the ray starts, in the instance's space.
    float3 GetObjectRayOrigin();
    /// Which way the ray goes, in the instance's space.
    float3 GetObjectRayDirection();
    /// The index of the shader that `Invoke` would run.
    uint GetShaderTableIndex();
    /// Chooses the shader that `Invoke` runs.
    void SetShaderTableIndex(uint index);
    /// The address of the shader's record.
    uint2 GetShaderRecordBufferHandle();
    /// The word at a byte offset in the shader's record.
    uint LoadLocalRootTableConstant(uint offset);
    /// The instance's index in the top-level structure.
    uint GetInstanceIndex();
    /// The number that the application gave the instance.
    uint GetInstanceID();
    /// The geometry's index in the bottom-level structure.
    uint GetGeometryIndex();
    /// The primitive's index in its geometry.
    uint GetPrimitiveIndex();
    /// Which side of a triangle was hit, or the kind given to `ReportHit`.
    uint GetHitKind();
    /// The cluster that was hit, or -1.
    int GetClusterID();
    /// The attributes of the hit.
    Attributes GetAttributes<Attributes>();
    /// The centre and radius of the sphere that was hit.
    float4 GetSpherePositionAndRadius();
    /// The centre and radius at each end of the swept sphere that was hit.
    float2x4 GetLssPositionsAndRadii();
    /// The transform from the instance's space to the world, transposed.
    float4x3 GetObjectToWorld();
    /// The transform from the instance's space to the world.
    float3x4 GetObjectToWorld3x4();
    /// The transform from the instance's space to the world, transposed.
    float4x3 GetObjectToWorld4x3();
    /// The transform from the world to the instance's space, transposed.
    float4x3 GetWorldToObject();
    /// The transform from the world to the instance's space.
    float3x4 GetWorldToObject3x4();
    /// The transform from the world to the instance's space, transposed.
    float4x3 GetWorldToObject4x3();
}

/// Regroups threads so that those with like hits or hints run together.
[require(raygen)]
void ReorderThread(HitObject hit);
[require(raygen)]
void ReorderThread(uint hint, uint hintBits);
[require(raygen)]
void ReorderThread(HitObject hit, uint hint, uint hintBits);
/// Lets the device regroup threads so that those with like hits or hints run together.
[require(raygen)]
void MaybeReorderThread(HitObject hit);
[require(raygen)]
void MaybeReorderThread(uint hint, uint hintBits);
[require(raygen)]
void MaybeReorderThread(HitObject hit, uint hint, uint hintBits);
