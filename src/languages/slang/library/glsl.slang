// The module that `import glsl;` brings in. Types are exact; a function that is `__Unknown` is known by name alone.

typealias vec2 = float2; typealias vec3 = float3; typealias vec4 = float4;
typealias dvec2 = double2; typealias dvec3 = double3; typealias dvec4 = double4;
typealias f16vec2 = half2; typealias f16vec3 = half3; typealias f16vec4 = half4;
typealias bvec2 = bool2; typealias bvec3 = bool3; typealias bvec4 = bool4;
typealias ivec2 = int2; typealias ivec3 = int3; typealias ivec4 = int4;
typealias uvec2 = uint2; typealias uvec3 = uint3; typealias uvec4 = uint4;
typealias i8vec2 = int8_t2; typealias i8vec3 = int8_t3; typealias i8vec4 = int8_t4;
typealias u8vec2 = uint8_t2; typealias u8vec3 = uint8_t3; typealias u8vec4 = uint8_t4;
typealias i16vec2 = int16_t2; typealias i16vec3 = int16_t3; typealias i16vec4 = int16_t4;
typealias u16vec2 = uint16_t2; typealias u16vec3 = uint16_t3; typealias u16vec4 = uint16_t4;
typealias i64vec2 = int64_t2; typealias i64vec3 = int64_t3; typealias i64vec4 = int64_t4;
typealias u64vec2 = uint64_t2; typealias u64vec3 = uint64_t3; typealias u64vec4 = uint64_t4;
typealias mat2 = float2x2; typealias mat3 = float3x3; typealias mat4 = float4x4;
typealias mat2x2 = float2x2; typealias mat2x3 = float2x3; typealias mat2x4 = float2x4;
typealias mat3x2 = float3x2; typealias mat3x3 = float3x3; typealias mat3x4 = float3x4;
typealias mat4x2 = float4x2; typealias mat4x3 = float4x3; typealias mat4x4 = float4x4;
typealias dmat2 = double2x2; typealias dmat3 = double3x3; typealias dmat4 = double4x4;
typealias dmat2x2 = double2x2; typealias dmat2x3 = double2x3; typealias dmat2x4 = double2x4;
typealias dmat3x2 = double3x2; typealias dmat3x3 = double3x3; typealias dmat3x4 = double3x4;
typealias dmat4x2 = double4x2; typealias dmat4x3 = double4x3; typealias dmat4x4 = double4x4;
typealias f16mat2 = half2x2; typealias f16mat3 = half3x3; typealias f16mat4 = half4x4;
typealias f16mat2x2 = half2x2; typealias f16mat2x3 = half2x3; typealias f16mat2x4 = half2x4;
typealias f16mat3x2 = half3x2; typealias f16mat3x3 = half3x3; typealias f16mat3x4 = half3x4;
typealias f16mat4x2 = half4x2; typealias f16mat4x3 = half4x3; typealias f16mat4x4 = half4x4;

typealias sampler1D = Sampler1D<float4>;
typealias isampler1D = Sampler1D<int4>;
typealias usampler1D = Sampler1D<uint4>;
typealias itexture1D = Texture1D<int4>;
typealias utexture1D = Texture1D<uint4>;
typealias image1D = RWTexture1D<float4>;
typealias iimage1D = RWTexture1D<int4>;
typealias uimage1D = RWTexture1D<uint4>;
typealias i64image1D = RWTexture1D<int64_t4>;
typealias u64image1D = RWTexture1D<uint64_t4>;
typealias sampler1DShadow = Sampler1DShadow;
typealias sampler1DArray = Sampler1DArray<float4>;
typealias isampler1DArray = Sampler1DArray<int4>;
typealias usampler1DArray = Sampler1DArray<uint4>;
typealias texture1DArray = Texture1DArray<float4>;
typealias itexture1DArray = Texture1DArray<int4>;
typealias utexture1DArray = Texture1DArray<uint4>;
typealias image1DArray = RWTexture1DArray<float4>;
typealias iimage1DArray = RWTexture1DArray<int4>;
typealias uimage1DArray = RWTexture1DArray<uint4>;
typealias i64image1DArray = RWTexture1DArray<int64_t4>;
typealias u64image1DArray = RWTexture1DArray<uint64_t4>;
typealias sampler1DArrayShadow = Sampler1DArrayShadow;
typealias sampler2D = Sampler2D<float4>;
typealias isampler2D = Sampler2D<int4>;
typealias usampler2D = Sampler2D<uint4>;
typealias itexture2D = Texture2D<int4>;
typealias utexture2D = Texture2D<uint4>;
typealias image2D = RWTexture2D<float4>;
typealias iimage2D = RWTexture2D<int4>;
typealias uimage2D = RWTexture2D<uint4>;
typealias i64image2D = RWTexture2D<int64_t4>;
typealias u64image2D = RWTexture2D<uint64_t4>;
typealias sampler2DShadow = Sampler2DShadow;
typealias sampler2DArray = Sampler2DArray<float4>;
typealias isampler2DArray = Sampler2DArray<int4>;
typealias usampler2DArray = Sampler2DArray<uint4>;
typealias texture2DArray = Texture2DArray<float4>;
typealias itexture2DArray = Texture2DArray<int4>;
typealias utexture2DArray = Texture2DArray<uint4>;
typealias image2DArray = RWTexture2DArray<float4>;
typealias iimage2DArray = RWTexture2DArray<int4>;
typealias uimage2DArray = RWTexture2DArray<uint4>;
typealias i64image2DArray = RWTexture2DArray<int64_t4>;
typealias u64image2DArray = RWTexture2DArray<uint64_t4>;
typealias sampler2DArrayShadow = Sampler2DArrayShadow;
typealias sampler3D = Sampler3D<float4>;
typealias isampler3D = Sampler3D<int4>;
typealias usampler3D = Sampler3D<uint4>;
typealias itexture3D = Texture3D<int4>;
typealias utexture3D = Texture3D<uint4>;
typealias image3D = RWTexture3D<float4>;
typealias iimage3D = RWTexture3D<int4>;
typealias uimage3D = RWTexture3D<uint4>;
typealias i64image3D = RWTexture3D<int64_t4>;
typealias u64image3D = RWTexture3D<uint64_t4>;
typealias samplerCube = SamplerCube<float4>;
typealias isamplerCube = SamplerCube<int4>;
typealias usamplerCube = SamplerCube<uint4>;
typealias itextureCube = TextureCube<int4>;
typealias utextureCube = TextureCube<uint4>;
typealias imageCube = RWTexture2DArray<float4>;
typealias iimageCube = RWTexture2DArray<int4>;
typealias uimageCube = RWTexture2DArray<uint4>;
typealias i64imageCube = RWTexture2DArray<int64_t4>;
typealias u64imageCube = RWTexture2DArray<uint64_t4>;
typealias samplerCubeShadow = SamplerCubeShadow;
typealias samplerCubeArray = SamplerCubeArray<float4>;
typealias isamplerCubeArray = SamplerCubeArray<int4>;
typealias usamplerCubeArray = SamplerCubeArray<uint4>;
typealias textureCubeArray = TextureCubeArray<float4>;
typealias itextureCubeArray = TextureCubeArray<int4>;
typealias utextureCubeArray = TextureCubeArray<uint4>;
typealias imageCubeArray = RWTexture2DArray<float4>;
typealias iimageCubeArray = RWTexture2DArray<int4>;
typealias uimageCubeArray = RWTexture2DArray<uint4>;
typealias i64imageCubeArray = RWTexture2DArray<int64_t4>;
typealias u64imageCubeArray = RWTexture2DArray<uint64_t4>;
typealias samplerCubeArrayShadow = SamplerCubeArrayShadow;
typealias sampler2DMS = Sampler2DMS<float4>;
typealias isampler2DMS = Sampler2DMS<int4>;
typealias usampler2DMS = Sampler2DMS<uint4>;
typealias texture2DMS = Texture2DMS<float4>;
typealias itexture2DMS = Texture2DMS<int4>;
typealias utexture2DMS = Texture2DMS<uint4>;
typealias image2DMS = RWTexture2DMS<float4>;
typealias iimage2DMS = RWTexture2DMS<int4>;
typealias uimage2DMS = RWTexture2DMS<uint4>;
typealias i64image2DMS = RWTexture2DMS<int64_t4>;
typealias u64image2DMS = RWTexture2DMS<uint64_t4>;
typealias sampler2DMSArray = Sampler2DMSArray<float4>;
typealias isampler2DMSArray = Sampler2DMSArray<int4>;
typealias usampler2DMSArray = Sampler2DMSArray<uint4>;
typealias texture2DMSArray = Texture2DMSArray<float4>;
typealias itexture2DMSArray = Texture2DMSArray<int4>;
typealias utexture2DMSArray = Texture2DMSArray<uint4>;
typealias image2DMSArray = RWTexture2DMSArray<float4>;
typealias iimage2DMSArray = RWTexture2DMSArray<int4>;
typealias uimage2DMSArray = RWTexture2DMSArray<uint4>;
typealias i64image2DMSArray = RWTexture2DMSArray<int64_t4>;
typealias u64image2DMSArray = RWTexture2DMSArray<uint64_t4>;
typealias sampler2DRect = Sampler2D<float4>;
typealias isampler2DRect = Sampler2D<int4>;
typealias usampler2DRect = Sampler2D<uint4>;
typealias texture2DRect = Texture2D<float4>;
typealias itexture2DRect = Texture2D<int4>;
typealias utexture2DRect = Texture2D<uint4>;
typealias image2DRect = RWTexture2D<float4>;
typealias iimage2DRect = RWTexture2D<int4>;
typealias uimage2DRect = RWTexture2D<uint4>;
typealias i64image2DRect = RWTexture2D<int64_t4>;
typealias u64image2DRect = RWTexture2D<uint64_t4>;
typealias sampler2DRectShadow = Sampler2DShadow;
typealias samplerBuffer = RWBuffer<float4>;
typealias isamplerBuffer = RWBuffer<int4>;
typealias usamplerBuffer = RWBuffer<uint4>;
typealias textureBuffer = Buffer<float4>;
typealias itextureBuffer = Buffer<int4>;
typealias utextureBuffer = Buffer<uint4>;
typealias imageBuffer = RWBuffer<float4>;
typealias iimageBuffer = RWBuffer<int4>;
typealias uimageBuffer = RWBuffer<uint4>;
typealias subpassInput = SubpassInput<float4>;
typealias isubpassInput = SubpassInput<int4>;
typealias usubpassInput = SubpassInput<uint4>;
typealias subpassInputMS = SubpassInputMS<float4>;
typealias isubpassInputMS = SubpassInputMS<int4>;
typealias usubpassInputMS = SubpassInputMS<uint4>;
typealias Sampler2DRect<T = float4> = Sampler2D<T>;
typealias SamplerBuffer<T = float4> = RWBuffer<T>;
typealias sampler = SamplerState;
typealias samplerShadow = SamplerComparisonState;
typealias rayQueryEXT = RayQuery;
typealias accelerationStructureEXT = RaytracingAccelerationStructure;
typealias accelerationStructureNV = RaytracingAccelerationStructure;
typealias hitObjectEXT = HitObject;
typealias hitObjectNV = HitObject;

/// A counter that is changed atomically.
[__resource("storage-raw-buffer")]
struct atomic_uint {}

extension<T, let N : int> Array<T, N>
{
    /// The number of elements.
    int length();
}

/// The angle of the point (`x`, `y`) from the x axis, between -pi and pi.
T atan<T : __Floats>(T y, T x);
/// `1 / sqrt(x)`.
T inversesqrt<T : __Floats>(T x);
/// The whole number nearest to `x`; a half goes to the even one.
T roundEven<T : __Floats>(T x);
/// `x - y * floor(x / y)`.
T mod<T : __Floats>(T x, T y);
/// `x` where `s` is 0 or false, and `y` where it is 1 or true.
T mix<T : __Values>(T x, T y, T s);
/// The bits of `x` as `int`s.
__Like<T, int> floatBitsToInt<T : __Floats>(T x);
/// The bits of `x` as `uint`s.
__Like<T, uint> floatBitsToUint<T : __Floats>(T x);
/// The bits of `x` as `float`s.
__Like<T, float> intBitsToFloat<T : __Integers>(T x);
/// The bits of `x` as `float`s.
__Like<T, float> uintBitsToFloat<T : __Integers>(T x);
/// The bits in the opposite order.
T bitfieldReverse<T : __Integers>(T x);
/// The number of bits that are set.
__Like<T, int> bitCount<T : __Integers>(T x);
/// The place of the lowest bit that is set, or -1.
__Like<T, int> findLSB<T : __Integers>(T x);
/// The place of the highest bit that differs from the sign, or -1.
__Like<T, int> findMSB<T : __Integers>(T x);
/// The inverse of a square matrix.
matrix<T, N, N> inverse<T : __BuiltinFloatingPointType, let N : int>(matrix<T, N, N> m);
/// Logical not of each component.
T not<T : __Values>(T x);
/// `x == y` for each pair of components.
__Like<T, bool> equal<T : __Values>(T x, T y);
/// `x != y` for each pair of components.
__Like<T, bool> notEqual<T : __Values>(T x, T y);
/// `x < y` for each pair of components.
__Like<T, bool> lessThan<T : __Values>(T x, T y);
/// `x <= y` for each pair of components.
__Like<T, bool> lessThanEqual<T : __Values>(T x, T y);
/// `x > y` for each pair of components.
__Like<T, bool> greaterThan<T : __Values>(T x, T y);
/// `x >= y` for each pair of components.
__Like<T, bool> greaterThanEqual<T : __Values>(T x, T y);

/// Reads a texture, or says how large it is.
static const __Unknown
    shadow1D, shadow1DLod, shadow1DProj, shadow1DProjLod, shadow2D, shadow2DLod, shadow2DProj, shadow2DProjLod,
    texelFetch, texelFetchOffset, texture, texture1D, texture1DLod, texture1DProj, texture1DProjLod, texture2D,
    texture2DLod, texture2DProj, texture2DProjLod, texture3D, texture3DLod, texture3DProj, texture3DProjLod,
    textureCube, textureCubeLod, textureGather, textureGatherOffset, textureGatherOffsets, textureGrad,
    textureGradOffset, textureLod, textureLodOffset, textureOffset, textureProj, textureProjGrad, textureProjGradOffset,
    textureProjLod, textureProjLodOffset, textureProjOffset, textureQueryLevels, textureQueryLod, textureSamples,
    textureSize;
/// Reads, writes or measures an image.
static const __Unknown
    imageAtomicAdd, imageAtomicAnd, imageAtomicCompSwap, imageAtomicExchange, imageAtomicLoad, imageAtomicMax,
    imageAtomicMin, imageAtomicOr, imageAtomicStore, imageAtomicXor, imageLoad, imageSamples, imageSize, imageStore,
    subpassLoad;
/// An atomic operation.
static const __Unknown
    atomicAdd, atomicAnd, atomicCompSwap, atomicCounter, atomicCounterAdd, atomicCounterAnd, atomicCounterCompSwap,
    atomicCounterDecrement, atomicCounterExchange, atomicCounterIncrement, atomicCounterMax, atomicCounterMin,
    atomicCounterOr, atomicCounterSubtract, atomicCounterXor, atomicExchange, atomicLoad, atomicMax, atomicMin,
    atomicOr, atomicStore, atomicXor;
/// An operation across the lanes of a subgroup.
static const __Unknown
    allInvocations, allInvocationsEqual, anyInvocation, subgroupAdd, subgroupAll, subgroupAllEqual, subgroupAnd,
    subgroupAny, subgroupBallot, subgroupBallotBitCount, subgroupBallotBitExtract, subgroupBallotExclusiveBitCount,
    subgroupBallotFindLSB, subgroupBallotFindMSB, subgroupBallotInclusiveBitCount, subgroupBarrier, subgroupBroadcast,
    subgroupBroadcastFirst, subgroupClusteredAdd, subgroupClusteredAnd, subgroupClusteredMax, subgroupClusteredMin,
    subgroupClusteredMul, subgroupClusteredOr, subgroupClusteredRotate, subgroupClusteredXor, subgroupElect,
    subgroupExclusiveAdd, subgroupExclusiveAnd, subgroupExclusiveMax, subgroupExclusiveMin, subgroupExclusiveMul,
    subgroupExclusiveOr, subgroupExclusiveXor, subgroupInclusiveAdd, subgroupInclusiveAnd, subgroupInclusiveMax,
    subgroupInclusiveMin, subgroupInclusiveMul, subgroupInclusiveOr, subgroupInclusiveXor, subgroupInverseBallot,
    subgroupMax, subgroupMemoryBarrier, subgroupMemoryBarrierBuffer, subgroupMemoryBarrierImage,
    subgroupMemoryBarrierShared, subgroupMin, subgroupMul, subgroupOr, subgroupPartitionNV, subgroupPartitionedAddNV,
    subgroupPartitionedAndNV, subgroupPartitionedExclusiveAddNV, subgroupPartitionedExclusiveAndNV,
    subgroupPartitionedExclusiveMaxNV, subgroupPartitionedExclusiveMinNV, subgroupPartitionedExclusiveMulNV,
    subgroupPartitionedExclusiveOrNV, subgroupPartitionedExclusiveXorNV, subgroupPartitionedInclusiveAddNV,
    subgroupPartitionedInclusiveAndNV, subgroupPartitionedInclusiveMaxNV, subgroupPartitionedInclusiveMinNV,
    subgroupPartitionedInclusiveMulNV, subgroupPartitionedInclusiveOrNV, subgroupPartitionedInclusiveXorNV,
    subgroupPartitionedMaxNV, subgroupPartitionedMinNV, subgroupPartitionedMulNV, subgroupPartitionedOrNV,
    subgroupPartitionedXorNV, subgroupQuadBroadcast, subgroupQuadSwapDiagonal, subgroupQuadSwapHorizontal,
    subgroupQuadSwapVertical, subgroupRotate, subgroupShuffle, subgroupShuffleDown, subgroupShuffleUp,
    subgroupShuffleXor, subgroupXor;
/// An operation on a ray query.
static const __Unknown
    rayQueryConfirmIntersectionEXT, rayQueryGenerateIntersectionEXT, rayQueryGetIntersectionBarycentricsEXT,
    rayQueryGetIntersectionCandidateAABBOpaqueEXT, rayQueryGetIntersectionFrontFaceEXT,
    rayQueryGetIntersectionGeometryIndexEXT, rayQueryGetIntersectionInstanceCustomIndexEXT,
    rayQueryGetIntersectionInstanceIdEXT, rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT,
    rayQueryGetIntersectionObjectRayDirectionEXT, rayQueryGetIntersectionObjectRayOriginEXT,
    rayQueryGetIntersectionObjectToWorldEXT, rayQueryGetIntersectionPrimitiveIndexEXT, rayQueryGetIntersectionTEXT,
    rayQueryGetIntersectionTypeEXT, rayQueryGetIntersectionWorldToObjectEXT, rayQueryGetRayFlagsEXT,
    rayQueryGetRayTMinEXT, rayQueryGetWorldRayDirectionEXT, rayQueryGetWorldRayOriginEXT, rayQueryInitializeEXT,
    rayQueryProceedEXT, rayQueryTerminateEXT;
/// An operation on a hit object.
static const __Unknown
    hitObjectExecuteShaderEXT, hitObjectExecuteShaderNV, hitObjectGetAttributesEXT, hitObjectGetAttributesNV,
    hitObjectGetCurrentTimeEXT, hitObjectGetCurrentTimeNV, hitObjectGetGeometryIndexEXT, hitObjectGetGeometryIndexNV,
    hitObjectGetHitKindEXT, hitObjectGetHitKindNV, hitObjectGetInstanceCustomIndexEXT,
    hitObjectGetInstanceCustomIndexNV, hitObjectGetInstanceIdEXT, hitObjectGetInstanceIdNV,
    hitObjectGetIntersectionTriangleVertexPositionsEXT, hitObjectGetObjectRayDirectionEXT,
    hitObjectGetObjectRayDirectionNV, hitObjectGetObjectRayOriginEXT, hitObjectGetObjectRayOriginNV,
    hitObjectGetObjectToWorldEXT, hitObjectGetObjectToWorldNV, hitObjectGetPrimitiveIndexEXT,
    hitObjectGetPrimitiveIndexNV, hitObjectGetRayFlagsEXT, hitObjectGetRayTMaxEXT, hitObjectGetRayTMaxNV,
    hitObjectGetRayTMinEXT, hitObjectGetRayTMinNV, hitObjectGetShaderBindingTableRecordIndexEXT,
    hitObjectGetShaderBindingTableRecordIndexNV, hitObjectGetShaderRecordBufferHandleEXT,
    hitObjectGetShaderRecordBufferHandleNV, hitObjectGetWorldRayDirectionEXT, hitObjectGetWorldRayDirectionNV,
    hitObjectGetWorldRayOriginEXT, hitObjectGetWorldRayOriginNV, hitObjectGetWorldToObjectEXT,
    hitObjectGetWorldToObjectNV, hitObjectIsEmptyEXT, hitObjectIsEmptyNV, hitObjectIsHitEXT, hitObjectIsHitNV,
    hitObjectIsMissEXT, hitObjectIsMissNV, hitObjectRecordEmptyEXT, hitObjectRecordEmptyNV, hitObjectRecordFromQueryEXT,
    hitObjectRecordHitMotionNV, hitObjectRecordHitNV, hitObjectRecordHitWithIndexMotionNV,
    hitObjectRecordHitWithIndexNV, hitObjectRecordMissEXT, hitObjectRecordMissMotionEXT, hitObjectRecordMissMotionNV,
    hitObjectRecordMissNV, hitObjectReorderExecuteEXT, hitObjectSetShaderBindingTableRecordIndexEXT,
    hitObjectTraceMotionReorderExecuteEXT, hitObjectTraceRayEXT, hitObjectTraceRayMotionEXT, hitObjectTraceRayMotionNV,
    hitObjectTraceRayNV, hitObjectTraceReorderExecuteEXT, reorderThreadEXT, reorderThreadNV;
/// The index of a face of a cube map.
static const __Unknown
    GL_TEXTURE_CUBE_MAP_NEGATIVE_X, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, GL_TEXTURE_CUBE_MAP_NEGATIVE_Z,
    GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL_TEXTURE_CUBE_MAP_POSITIVE_Y, GL_TEXTURE_CUBE_MAP_POSITIVE_Z;
/// One of GLSL's built-in functions.
static const __Unknown
    EmitVertex, EndPrimitive, barrier, dFdx, dFdxCoarse, dFdxFine, dFdy, dFdyCoarse, dFdyFine, debugPrintfEXT,
    executeCallableEXT, fwidthCoarse, fwidthFine, groupMemoryBarrier, ignoreIntersectionEXT, imulExtended,
    interpolateAtCentroid, interpolateAtOffset, interpolateAtSample, matrixCompMult, memoryBarrier,
    memoryBarrierAtomicCounter, memoryBarrierBuffer, memoryBarrierImage, memoryBarrierShared, noise1, noise2, noise3,
    noise4, nonuniformEXT, outerProduct, pack32, packDouble2x32, reportIntersectionEXT, terminateRayEXT, traceRayEXT,
    traceRayMotionNV, uaddCarry, umulExtended, unpack16, unpack8, unpackDouble2x32, unpackHalf2x16, unpackSnorm2x16,
    unpackSnorm4x8, unpackUnorm2x16, unpackUnorm4x8, usubBorrow;
