// Operations across the lanes of a wave or a quad.

/// The number of lanes in a wave.
uint WaveGetLaneCount();
/// This lane's index in its wave.
uint WaveGetLaneIndex();
/// The number of waves in the thread group.
[require(compute_amplification_mesh)] [require(cuda_hlsl_metal_wgsl)]
uint WaveGetNumWaves();
/// This wave's index in its thread group.
[require(compute_amplification_mesh)] [require(cuda_hlsl_metal_wgsl)]
uint WaveGetWaveIndex();
/// Whether this is the active lane with the lowest index.
bool WaveIsFirstLane();
/// Whether this lane runs only to supply derivatives.
[require(fragment)]
bool IsHelperLane();
/// A mask of this lane alone.
uint4 WaveGetLaneEqMask();
/// A mask of this lane and those above it.
uint4 WaveGetLaneGeMask();
/// A mask of the lanes above this one.
uint4 WaveGetLaneGtMask();
/// A mask of this lane and those below it.
uint4 WaveGetLaneLeMask();
/// A mask of the lanes below this one.
uint4 WaveGetLaneLtMask();
/// A mask of the active lanes.
uint4 WaveGetActiveMulti();
/// A mask of the lanes that are running together at this point.
uint4 WaveGetConvergedMulti();
/// Whether `condition` holds in every active lane.
bool WaveActiveAllTrue(bool condition);
/// Whether `condition` holds in some active lane.
bool WaveActiveAnyTrue(bool condition);
/// Whether `value` is the same in every active lane.
bool WaveActiveAllEqual<T : __Values>(T value);
/// A mask of the active lanes in which `condition` holds.
uint4 WaveActiveBallot(bool condition);
/// The number of active lanes in which `condition` holds.
uint WaveActiveCountBits(bool condition);
/// The number of active lanes below this one in which `condition` holds.
uint WavePrefixCountBits(bool condition);
/// The number of lanes of `mask` below this one in which `condition` holds.
uint WaveMultiPrefixCountBits(bool condition, uint4 mask);
/// A mask of the active lanes that have the same `value` as this one.
uint4 WaveMatch<T : __Values>(T value);
/// `value` from the active lane with the lowest index.
T WaveReadLaneFirst<T : __Values>(T value);
/// `value` from `lane`.
T WaveReadLaneAt<T : __Values>(T value, int lane);
/// `value` from `lane`, which is a constant.
T WaveBroadcastLaneAt<T : __Values>(T value, int lane);
/// `value` from `lane`, which each lane may choose for itself.
T WaveShuffle<T : __Values>(T value, int lane);
/// `value` from the lane `delta` above this one, wrapping round the wave.
T WaveRotate<T : __NotMatrix>(T value, uint delta);
/// `value` from the lane `delta` above this one, wrapping round a cluster of lanes.
T WaveClusteredRotate<T : __NotMatrix>(T value, uint delta, uint clusterSize);

/// The sum of `value` over the active lanes.
T WaveActiveSum<T : __Numbers>(T value);
/// The product of `value` over the active lanes.
T WaveActiveProduct<T : __Numbers>(T value);
/// The least of `value` over the active lanes.
T WaveActiveMin<T : __Numbers>(T value);
/// The greatest of `value` over the active lanes.
T WaveActiveMax<T : __Numbers>(T value);
/// The bitwise and of `value` over the active lanes.
T WaveActiveBitAnd<T : __Bits>(T value);
/// The bitwise or of `value` over the active lanes.
T WaveActiveBitOr<T : __Bits>(T value);
/// The bitwise exclusive or of `value` over the active lanes.
T WaveActiveBitXor<T : __Bits>(T value);

/// The sum of `value` over the active lanes below this one.
T WavePrefixSum<T : __Numbers>(T value);
/// The product of `value` over the active lanes below this one.
T WavePrefixProduct<T : __Numbers>(T value);
/// The least of `value` over the active lanes below this one.
T WavePrefixMin<T : __Numbers>(T value);
/// The greatest of `value` over the active lanes below this one.
T WavePrefixMax<T : __Numbers>(T value);
/// The bitwise and of `value` over the active lanes below this one.
T WavePrefixBitAnd<T : __Bits>(T value);
/// The bitwise or of `value` over the active lanes below this one.
T WavePrefixBitOr<T : __Bits>(T value);
/// The bitwise exclusive or of `value` over the active lanes below this one.
T WavePrefixBitXor<T : __Bits>(T value);

/// The sum of `value` over the lanes of `mask`.
T WaveMultiSum<T : __Numbers>(T value, uint4 mask);
/// The product of `value` over the lanes of `mask`.
T WaveMultiProduct<T : __Numbers>(T value, uint4 mask);
/// The least of `value` over the lanes of `mask`.
T WaveMultiMin<T : __Numbers>(T value, uint4 mask);
/// The greatest of `value` over the lanes of `mask`.
T WaveMultiMax<T : __Numbers>(T value, uint4 mask);
/// The bitwise and of `value` over the lanes of `mask`.
T WaveMultiBitAnd<T : __Bits>(T value, uint4 mask);
/// The bitwise or of `value` over the lanes of `mask`.
T WaveMultiBitOr<T : __Bits>(T value, uint4 mask);
/// The bitwise exclusive or of `value` over the lanes of `mask`.
T WaveMultiBitXor<T : __Bits>(T value, uint4 mask);

/// The sum of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixSum<T : __Numbers>(T value, uint4 mask);
/// The product of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixProduct<T : __Numbers>(T value, uint4 mask);
/// The bitwise and of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixBitAnd<T : __Bits>(T value, uint4 mask);
/// The bitwise or of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixBitOr<T : __Bits>(T value, uint4 mask);
/// The bitwise exclusive or of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixBitXor<T : __Bits>(T value, uint4 mask);

/// The sum of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveSum<T : __Numbers>(T value, uint4 mask);
/// The product of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveProduct<T : __Numbers>(T value, uint4 mask);
/// The least of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveMin<T : __Numbers>(T value, uint4 mask);
/// The greatest of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveMax<T : __Numbers>(T value, uint4 mask);
/// The bitwise and of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveBitAnd<T : __Bits>(T value, uint4 mask);
/// The bitwise or of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveBitOr<T : __Bits>(T value, uint4 mask);
/// The bitwise exclusive or of `value` over the lanes of `mask` below this one.
T WaveMultiPrefixExclusiveBitXor<T : __Bits>(T value, uint4 mask);

/// The sum of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveSum<T : __Numbers>(T value, uint4 mask);
/// The product of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveProduct<T : __Numbers>(T value, uint4 mask);
/// The least of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveMin<T : __Numbers>(T value, uint4 mask);
/// The greatest of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveMax<T : __Numbers>(T value, uint4 mask);
/// The bitwise and of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveBitAnd<T : __Bits>(T value, uint4 mask);
/// The bitwise or of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveBitOr<T : __Bits>(T value, uint4 mask);
/// The bitwise exclusive or of `value` over the lanes of `mask` up to and including this one.
T WaveMultiPrefixInclusiveBitXor<T : __Bits>(T value, uint4 mask);

/// The sum of `value` over the lanes of `mask`.
T WaveMaskSum<T : __Numbers>(WaveMask mask, T value);
/// The product of `value` over the lanes of `mask`.
T WaveMaskProduct<T : __Numbers>(WaveMask mask, T value);
/// The least of `value` over the lanes of `mask`.
T WaveMaskMin<T : __Numbers>(WaveMask mask, T value);
/// The greatest of `value` over the lanes of `mask`.
T WaveMaskMax<T : __Numbers>(WaveMask mask, T value);
/// The bitwise and of `value` over the lanes of `mask`.
T WaveMaskBitAnd<T : __Bits>(WaveMask mask, T value);
/// The bitwise or of `value` over the lanes of `mask`.
T WaveMaskBitOr<T : __Bits>(WaveMask mask, T value);
/// The bitwise exclusive or of `value` over the lanes of `mask`.
T WaveMaskBitXor<T : __Bits>(WaveMask mask, T value);

/// The sum of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixSum<T : __Numbers>(WaveMask mask, T value);
/// The product of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixProduct<T : __Numbers>(WaveMask mask, T value);
/// The least of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixMin<T : __Numbers>(WaveMask mask, T value);
/// The greatest of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixMax<T : __Numbers>(WaveMask mask, T value);
/// The bitwise and of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixBitAnd<T : __Bits>(WaveMask mask, T value);
/// The bitwise or of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixBitOr<T : __Bits>(WaveMask mask, T value);
/// The bitwise exclusive or of `value` over the lanes of `mask` below this one.
T WaveMaskPrefixBitXor<T : __Bits>(WaveMask mask, T value);

/// One bit for each of up to 32 lanes.
typedef uint WaveMask;
/// A mask of the active lanes.
WaveMask WaveGetActiveMask();
/// A mask of the lanes that are running together at this point.
WaveMask WaveGetConvergedMask();
/// Whether this is the lane of `mask` with the lowest index.
bool WaveMaskIsFirstLane(WaveMask mask);
/// Whether `condition` holds in every lane of `mask`.
bool WaveMaskAllTrue(WaveMask mask, bool condition);
/// Whether `condition` holds in some lane of `mask`.
bool WaveMaskAnyTrue(WaveMask mask, bool condition);
/// Whether `value` is the same in every lane of `mask`.
bool WaveMaskAllEqual<T : __Values>(WaveMask mask, T value);
/// The lanes of `mask` in which `condition` holds.
WaveMask WaveMaskBallot(WaveMask mask, bool condition);
/// The number of lanes of `mask` in which `condition` holds.
uint WaveMaskCountBits(WaveMask mask, bool condition);
/// The number of lanes of `mask` below this one in which `condition` holds.
uint WaveMaskPrefixCountBits(WaveMask mask, bool condition);
/// The lanes of `mask` that have the same `value` as this one.
WaveMask WaveMaskMatch<T : __Values>(WaveMask mask, T value);
/// `value` from the lane of `mask` with the lowest index.
T WaveMaskReadLaneFirst<T : __Values>(WaveMask mask, T value);
/// `value` from `lane`.
T WaveMaskReadLaneAt<T : __Values>(WaveMask mask, T value, int lane);
/// `value` from `lane`, which is a constant.
T WaveMaskBroadcastLaneAt<T : __Values>(WaveMask mask, T value, int lane);
/// `value` from `lane`, which each lane may choose for itself.
T WaveMaskShuffle<T : __Values>(WaveMask mask, T value, int lane);

/// `value` from lane 0, 1, 2 or 3 of this quad.
T QuadReadLaneAt<T : __Values>(T value, uint lane);
/// `value` from the other lane in this row of the quad.
T QuadReadAcrossX<T : __Values>(T value);
/// `value` from the other lane in this column of the quad.
T QuadReadAcrossY<T : __Values>(T value);
/// `value` from the opposite corner of the quad.
T QuadReadAcrossDiagonal<T : __Values>(T value);
/// Whether `condition` holds in some lane of the quad.
bool QuadAny(bool condition);
/// Whether `condition` holds in every lane of the quad.
bool QuadAll(bool condition);

/// Calls `cooperate` once for each distinct input in a full wave, and `fallback` in any other wave.
__Unknown saturated_cooperation(__Unknown cooperate, __Unknown fallback, __Unknown input, __Unknown extra);
/// As `saturated_cooperation`, with one's own functions to match and broadcast the input.
__Unknown saturated_cooperation_using<each T>(expand each T arguments);
