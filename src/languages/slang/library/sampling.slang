// What textures can do. Each family of methods is one interface, over the types of its coordinates, and each texture
// type lists the families that it has.

/// A type that a texel can have: a number, or a vector of up to four.
interface ITexelElement
{
    /// The type of each component.
    associatedtype Element : __BuiltinArithmeticType;
    /// The number of components.
    static const int elementCount;
    /// Sets every component to `value`.
    __init(Element value);
}

/// A texture that is sampled through a separate sampler.
interface __Sampled<T, At, Step, Offset>
{
    /// The filtered value at `location`, from the level that the derivatives choose.
    T Sample(SamplerState sampler, At location);
    T Sample(SamplerState sampler, At location, constexpr Offset offset);
    T Sample(SamplerState sampler, At location, constexpr Offset offset, float clamp);
    T Sample(SamplerState sampler, At location, constexpr Offset offset, float clamp, out uint status);
    /// The filtered value at `location`, with `bias` added to the level that the derivatives choose.
    T SampleBias(SamplerState sampler, At location, float bias);
    T SampleBias(SamplerState sampler, At location, float bias, constexpr Offset offset);
    T SampleBias(SamplerState sampler, At location, float bias, constexpr Offset offset, float clamp);
    T SampleBias(SamplerState sampler, At location, float bias, constexpr Offset offset, float clamp, out uint status);
    /// The filtered value at `location`, from the given level.
    T SampleLevel(SamplerState sampler, At location, float level);
    T SampleLevel(SamplerState sampler, At location, float level, constexpr Offset offset);
    T SampleLevel(SamplerState sampler, At location, float level, constexpr Offset offset, out uint status);
    /// The filtered value at `location`, from the level that the given derivatives choose.
    T SampleGrad(SamplerState sampler, At location, Step dx, Step dy);
    T SampleGrad(SamplerState sampler, At location, Step dx, Step dy, constexpr __Like<Step, int> offset);
    T SampleGrad(SamplerState sampler, At location, Step dx, Step dy, constexpr __Like<Step, int> offset, float clamp);
    T SampleGrad(
        SamplerState sampler, At location, Step dx, Step dy, constexpr __Like<Step, int> offset, float clamp, out uint status);
    /// The filtered result of comparing the texels at `location` with `reference`.
    float SampleCmp(SamplerComparisonState sampler, At location, float reference);
    float SampleCmp(SamplerComparisonState sampler, At location, float reference, constexpr Offset offset);
    float SampleCmp(SamplerComparisonState sampler, At location, float reference, constexpr Offset offset, float clamp);
    float SampleCmp(
        SamplerComparisonState sampler, At location, float reference, constexpr Offset offset, float clamp, out uint status);
    /// As `SampleCmp`, from level 0.
    float SampleCmpLevelZero(SamplerComparisonState sampler, At location, float reference);
    float SampleCmpLevelZero(SamplerComparisonState sampler, At location, float reference, constexpr Offset offset);
    float SampleCmpLevelZero(
        SamplerComparisonState sampler, At location, float reference, constexpr Offset offset, out uint status);
    /// As `SampleCmp`, from the given level.
    float SampleCmpLevel(SamplerComparisonState sampler, At location, float reference, float level);
    float SampleCmpLevel(SamplerComparisonState sampler, At location, float reference, float level, constexpr Offset offset);
    float SampleCmpLevel(
        SamplerComparisonState sampler, At location, float reference, float level, constexpr Offset offset, out uint status);
    /// As `SampleCmp`, with `bias` added to the level.
    float SampleCmpBias(SamplerComparisonState sampler, At location, float reference, float bias);
    float SampleCmpBias(SamplerComparisonState sampler, At location, float reference, float bias, constexpr Offset offset);
    float SampleCmpBias(
        SamplerComparisonState sampler, At location, float reference, float bias, constexpr Offset offset, float clamp);
    float SampleCmpBias(
        SamplerComparisonState sampler, At location, float reference, float bias, constexpr Offset offset, float clamp,
        out uint status);
    float SampleCmpBias(
        SamplerComparisonState sampler, At location, float reference, float bias, constexpr Offset offset, out uint status);
    /// As `SampleCmp`, from the level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState sampler, At location, float reference, Step dx, Step dy);
    float SampleCmpGrad(
        SamplerComparisonState sampler, At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset);
    float SampleCmpGrad(
        SamplerComparisonState sampler, At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset,
        float clamp);
    float SampleCmpGrad(
        SamplerComparisonState sampler, At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset,
        out uint status);
    float SampleCmpGrad(
        SamplerComparisonState sampler, At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset,
        float clamp, out uint status);
    /// The level that `Sample` would use, held to the levels that exist.
    float CalculateLevelOfDetail(SamplerState sampler, Step location);
    float CalculateLevelOfDetail(SamplerComparisonState sampler, Step location);
    /// The level that `Sample` would use, whether or not it exists.
    float CalculateLevelOfDetailUnclamped(SamplerState sampler, Step location);
    float CalculateLevelOfDetailUnclamped(SamplerComparisonState sampler, Step location);
    /// The first component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> Gather(SamplerState sampler, At location);
    vector<__Scalar<T>, 4> Gather(SamplerState sampler, At location, Offset offset);
    vector<__Scalar<T>, 4> Gather(SamplerState sampler, At location, out uint status);
    vector<__Scalar<T>, 4> Gather(SamplerState sampler, At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> Gather(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> Gather(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The red component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherRed(SamplerState sampler, At location);
    vector<__Scalar<T>, 4> GatherRed(SamplerState sampler, At location, Offset offset);
    vector<__Scalar<T>, 4> GatherRed(SamplerState sampler, At location, out uint status);
    vector<__Scalar<T>, 4> GatherRed(SamplerState sampler, At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherRed(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherRed(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The green component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherGreen(SamplerState sampler, At location);
    vector<__Scalar<T>, 4> GatherGreen(SamplerState sampler, At location, Offset offset);
    vector<__Scalar<T>, 4> GatherGreen(SamplerState sampler, At location, out uint status);
    vector<__Scalar<T>, 4> GatherGreen(SamplerState sampler, At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherGreen(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherGreen(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The blue component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherBlue(SamplerState sampler, At location);
    vector<__Scalar<T>, 4> GatherBlue(SamplerState sampler, At location, Offset offset);
    vector<__Scalar<T>, 4> GatherBlue(SamplerState sampler, At location, out uint status);
    vector<__Scalar<T>, 4> GatherBlue(SamplerState sampler, At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherBlue(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherBlue(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The alpha component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherAlpha(SamplerState sampler, At location);
    vector<__Scalar<T>, 4> GatherAlpha(SamplerState sampler, At location, Offset offset);
    vector<__Scalar<T>, 4> GatherAlpha(SamplerState sampler, At location, out uint status);
    vector<__Scalar<T>, 4> GatherAlpha(SamplerState sampler, At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherAlpha(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherAlpha(
        SamplerState sampler, At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The first component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmp(SamplerComparisonState sampler, At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmp(SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmp(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmp(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmp(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth);
    vector<__Scalar<T>, 4> GatherCmp(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth, out uint status);
    /// The red component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpRed(SamplerComparisonState sampler, At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpRed(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpRed(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpRed(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpRed(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpRed(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth, out uint status);
    /// The green component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpGreen(SamplerComparisonState sampler, At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth, out uint status);
    /// The blue component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpBlue(SamplerComparisonState sampler, At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth, out uint status);
    /// The alpha component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpAlpha(SamplerComparisonState sampler, At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        SamplerComparisonState sampler, At location, __Scalar<T> reference, Offset first, Offset second, Offset third,
        Offset fourth, out uint status);
}

/// A texture with a sampler of its own.
interface __Combined<T, At, Step, Offset>
{
    /// The filtered value at `location`, from the level that the derivatives choose.
    T Sample(At location);
    T Sample(At location, constexpr Offset offset);
    T Sample(At location, constexpr Offset offset, float clamp);
    T Sample(At location, constexpr Offset offset, float clamp, out uint status);
    /// The filtered value at `location`, with `bias` added to the level that the derivatives choose.
    T SampleBias(At location, float bias);
    T SampleBias(At location, float bias, constexpr Offset offset);
    T SampleBias(At location, float bias, constexpr Offset offset, float clamp);
    T SampleBias(At location, float bias, constexpr Offset offset, float clamp, out uint status);
    /// The filtered value at `location`, from the given level.
    T SampleLevel(At location, float level);
    T SampleLevel(At location, float level, constexpr Offset offset);
    T SampleLevel(At location, float level, constexpr Offset offset, out uint status);
    /// The filtered value at `location`, from level 0.
    T SampleLevelZero(At location);
    T SampleLevelZero(At location, constexpr Offset offset);
    T SampleLevelZero(At location, constexpr Offset offset, out uint status);
    /// The filtered value at `location`, from the level that the given derivatives choose.
    T SampleGrad(At location, Step dx, Step dy);
    T SampleGrad(At location, Step dx, Step dy, constexpr __Like<Step, int> offset);
    T SampleGrad(At location, Step dx, Step dy, constexpr __Like<Step, int> offset, float clamp);
    T SampleGrad(At location, Step dx, Step dy, constexpr __Like<Step, int> offset, float clamp, out uint status);
    /// The filtered result of comparing the texels at `location` with `reference`.
    float SampleCmp(At location, float reference);
    float SampleCmp(At location, float reference, constexpr Offset offset);
    float SampleCmp(At location, float reference, constexpr Offset offset, float clamp);
    float SampleCmp(At location, float reference, constexpr Offset offset, float clamp, out uint status);
    /// As `SampleCmp`, from level 0.
    float SampleCmpLevelZero(At location, float reference);
    float SampleCmpLevelZero(At location, float reference, constexpr Offset offset);
    float SampleCmpLevelZero(At location, float reference, constexpr Offset offset, out uint status);
    /// As `SampleCmp`, from the given level.
    float SampleCmpLevel(At location, float reference, float level);
    float SampleCmpLevel(At location, float reference, float level, constexpr Offset offset);
    float SampleCmpLevel(At location, float reference, float level, constexpr Offset offset, out uint status);
    /// As `SampleCmp`, with `bias` added to the level.
    float SampleCmpBias(At location, float reference, float bias);
    float SampleCmpBias(At location, float reference, float bias, constexpr Offset offset);
    float SampleCmpBias(At location, float reference, float bias, constexpr Offset offset, float clamp);
    float SampleCmpBias(At location, float reference, float bias, constexpr Offset offset, float clamp, out uint status);
    float SampleCmpBias(At location, float reference, float bias, constexpr Offset offset, out uint status);
    /// As `SampleCmp`, from the level that the given derivatives choose.
    float SampleCmpGrad(At location, float reference, Step dx, Step dy);
    float SampleCmpGrad(At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset);
    float SampleCmpGrad(At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset, float clamp);
    float SampleCmpGrad(At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset, out uint status);
    float SampleCmpGrad(
        At location, float reference, Step dx, Step dy, constexpr __Like<Step, int> offset, float clamp, out uint status);
    /// The level that `Sample` would use, held to the levels that exist.
    float CalculateLevelOfDetail(Step location);
    /// The level that `Sample` would use, whether or not it exists.
    float CalculateLevelOfDetailUnclamped(Step location);
    /// The first component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> Gather(At location);
    vector<__Scalar<T>, 4> Gather(At location, Offset offset);
    vector<__Scalar<T>, 4> Gather(At location, out uint status);
    vector<__Scalar<T>, 4> Gather(At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> Gather(At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> Gather(
        At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The red component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherRed(At location);
    vector<__Scalar<T>, 4> GatherRed(At location, Offset offset);
    vector<__Scalar<T>, 4> GatherRed(At location, out uint status);
    vector<__Scalar<T>, 4> GatherRed(At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherRed(At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherRed(
        At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The green component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherGreen(At location);
    vector<__Scalar<T>, 4> GatherGreen(At location, Offset offset);
    vector<__Scalar<T>, 4> GatherGreen(At location, out uint status);
    vector<__Scalar<T>, 4> GatherGreen(At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherGreen(At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherGreen(
        At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The blue component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherBlue(At location);
    vector<__Scalar<T>, 4> GatherBlue(At location, Offset offset);
    vector<__Scalar<T>, 4> GatherBlue(At location, out uint status);
    vector<__Scalar<T>, 4> GatherBlue(At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherBlue(At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherBlue(
        At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The alpha component of each of the four texels around `location`.
    vector<__Scalar<T>, 4> GatherAlpha(At location);
    vector<__Scalar<T>, 4> GatherAlpha(At location, Offset offset);
    vector<__Scalar<T>, 4> GatherAlpha(At location, out uint status);
    vector<__Scalar<T>, 4> GatherAlpha(At location, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherAlpha(At location, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherAlpha(
        At location, Offset first, Offset second, Offset third, Offset fourth, out uint status);
    /// The first component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmp(At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmp(At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmp(At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmp(At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmp(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherCmp(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth,
        out uint status);
    /// The red component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpRed(At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpRed(At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpRed(At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpRed(At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpRed(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpRed(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth,
        out uint status);
    /// The green component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpGreen(At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpGreen(At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpGreen(At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpGreen(At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpGreen(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth,
        out uint status);
    /// The blue component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpBlue(At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpBlue(At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpBlue(At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpBlue(At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpBlue(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth,
        out uint status);
    /// The alpha component of each of the four texels around `location`, compared with `reference`.
    vector<__Scalar<T>, 4> GatherCmpAlpha(At location, __Scalar<T> reference);
    vector<__Scalar<T>, 4> GatherCmpAlpha(At location, __Scalar<T> reference, Offset offset);
    vector<__Scalar<T>, 4> GatherCmpAlpha(At location, __Scalar<T> reference, out uint status);
    vector<__Scalar<T>, 4> GatherCmpAlpha(At location, __Scalar<T> reference, Offset offset, out uint status);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth);
    vector<__Scalar<T>, 4> GatherCmpAlpha(
        At location, __Scalar<T> reference, Offset first, Offset second, Offset third, Offset fourth,
        out uint status);
}

/// A texture whose texels are read by their coordinates and level.
interface __Loaded<T, AtLevel, At, Offset>
{
    /// The texel at `location`, whose last component is the level.
    T Load(AtLevel location);
    T Load(AtLevel location, constexpr Offset offset);
    T Load(AtLevel location, constexpr Offset offset, out uint status);
    /// The texel at `location` in level 0.
    __subscript(At location) -> T { get; }
    /// The levels: `mips[level][location]` is a texel.
    property mips : __Planes<T, At> { get; }
}

/// A multisampled texture.
interface __Multisampled<T, AtSample, At>
{
    /// One sample of the texel at `location`.
    T Load(AtSample locationAndSample);
    T Load(__Like<At, int> location, int sample);
    T Load(__Like<At, int> location, int sample, constexpr int2 offset);
    T Load(__Like<At, int> location, int sample, constexpr int2 offset, out uint status);
    /// One sample of the texel at `location`: the first, unless another is given.
    __subscript(At location) -> T { get; }
    __subscript(At location, int sample) -> T { get; }
    /// The samples: `sample[index][location]` is one sample of a texel.
    property sample : __Planes<T, At> { get; }
    /// Where a sample lies, from the centre of its pixel.
    float2 GetSamplePosition(int sample);
}

/// The levels or samples of a texture.
struct __Planes<T, At>
{
    /// One level or sample of every texel.
    __subscript(int index) -> __Plane<T, At> { get; }
}

/// One level or sample of a texture.
struct __Plane<T, At>
{
    /// The texel at `location`.
    __subscript(At location) -> T { get; }
}

/// A texture whose texels are read and written.
interface __Stored<T, At>
{
    /// The texel at `location`.
    T Load(__Like<At, int> location);
    T Load(__Like<At, int> location, out uint status);
    T Load(__Like<At, int> location, __Like<At, int> offset);
    T Load(__Like<At, int> location, __Like<At, int> offset, out uint status);
    /// Replaces the texel at `location`.
    void Store(At location, T value);
    /// The texel at `location`.
    __subscript(At location) -> T { get; [nonmutating] set; }
    /// Atomically adds `value` to the texel at `location`, and gives what was there.
    float InterlockedAddF32(At location, float value);
    void InterlockedAddF32(At location, float value, out float original);
}

/// A multisampled texture whose samples are read and written.
interface __StoredSamples<T, At>
{
    /// One sample of the texel at `location`.
    T Load(__Like<At, int> location, int sample);
    T Load(__Like<At, int> location, int sample, __Like<At, int> offset);
    T Load(__Like<At, int> location, int sample, __Like<At, int> offset, out uint status);
    /// Replaces one sample of the texel at `location`.
    void Store(At location, int sample, T value);
    /// One sample of the texel at `location`.
    __subscript(At location, int sample) -> T { get; [nonmutating] set; }
    /// Where a sample lies, from the centre of its pixel.
    float2 GetSamplePosition(int sample);
}

/// A texture that records which parts of another were sampled.
interface __Feedback<At>
{
    /// Records what `Sample` would read.
    void WriteSamplerFeedback<Sampled>(Sampled texture, SamplerState sampler, At location, float clamp = 0);
    /// Records what `SampleBias` would read.
    void WriteSamplerFeedbackBias<Sampled>(
        Sampled texture, SamplerState sampler, At location, float bias, float clamp = 0);
    /// Records what `SampleGrad` would read.
    void WriteSamplerFeedbackGrad<Sampled>(
        Sampled texture, SamplerState sampler, At location, At dx, At dy, float clamp = 0);
    /// Records what `SampleLevel` would read.
    void WriteSamplerFeedbackLevel<Sampled>(Sampled texture, SamplerState sampler, At location, float level);
}

/// A texture that can say which texels a sample would read.
interface __Footprints<let N : int>
{
    /// The texels that `Sample` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarse<each A>(expand each A arguments);
    /// The texels that `Sample` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarseClamp<each A>(expand each A arguments);
    /// The texels that `SampleBias` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarseBias<each A>(expand each A arguments);
    /// The texels that `SampleBias` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarseBiasClamp<each A>(expand each A arguments);
    /// The texels that `SampleLevel` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarseLevel<each A>(expand each A arguments);
    /// The texels that `SampleGrad` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarseGrad<each A>(expand each A arguments);
    /// The texels that `SampleGrad` would read in the coarser of two levels.
    TextureFootprint<N> queryFootprintCoarseGradClamp<each A>(expand each A arguments);
    /// The texels that `Sample` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFine<each A>(expand each A arguments);
    /// The texels that `Sample` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFineClamp<each A>(expand each A arguments);
    /// The texels that `SampleBias` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFineBias<each A>(expand each A arguments);
    /// The texels that `SampleBias` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFineBiasClamp<each A>(expand each A arguments);
    /// The texels that `SampleLevel` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFineLevel<each A>(expand each A arguments);
    /// The texels that `SampleGrad` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFineGrad<each A>(expand each A arguments);
    /// The texels that `SampleGrad` would read in the finer of two levels.
    TextureFootprint<N> queryFootprintFineGradClamp<each A>(expand each A arguments);
    /// What the queries return.
    typealias Footprint = TextureFootprint<N>;
    /// The size of the groups of texels that a footprint counts.
    typealias FootprintGranularity = uint;
    /// The type of a location.
    typealias Coords = vector<float, N>;
}

interface __Size1D : __Descriptor
{
    /// The size in texels, of level 0 unless another is given.
    void GetDimensions(out uint width);
    void GetDimensions(uint level, out uint width, out uint levels);
    void GetDimensions(out int width);
    void GetDimensions(uint level, out int width, out int levels);
    void GetDimensions(out float width);
    void GetDimensions(uint level, out float width, out float levels);
}

interface __Size1DArray : __Descriptor
{
    /// The size in texels, of level 0 unless another is given.
    void GetDimensions(out uint width, out uint layers);
    void GetDimensions(uint level, out uint width, out uint layers, out uint levels);
    void GetDimensions(out int width, out int layers);
    void GetDimensions(uint level, out int width, out int layers, out int levels);
    void GetDimensions(out float width, out float layers);
    void GetDimensions(uint level, out float width, out float layers, out float levels);
}

interface __Size2D : __Descriptor
{
    /// The size in texels, of level 0 unless another is given.
    void GetDimensions(out uint width, out uint height);
    void GetDimensions(uint level, out uint width, out uint height, out uint levels);
    void GetDimensions(out int width, out int height);
    void GetDimensions(uint level, out int width, out int height, out int levels);
    void GetDimensions(out float width, out float height);
    void GetDimensions(uint level, out float width, out float height, out float levels);
}

interface __Size2DArray : __Descriptor
{
    /// The size in texels, of level 0 unless another is given.
    void GetDimensions(out uint width, out uint height, out uint layers);
    void GetDimensions(uint level, out uint width, out uint height, out uint layers, out uint levels);
    void GetDimensions(out int width, out int height, out int layers);
    void GetDimensions(uint level, out int width, out int height, out int layers, out int levels);
    void GetDimensions(out float width, out float height, out float layers);
    void GetDimensions(uint level, out float width, out float height, out float layers, out float levels);
}

interface __Size3D : __Descriptor
{
    /// The size in texels, of level 0 unless another is given.
    void GetDimensions(out uint width, out uint height, out uint depth);
    void GetDimensions(uint level, out uint width, out uint height, out uint depth, out uint levels);
    void GetDimensions(out int width, out int height, out int depth);
    void GetDimensions(uint level, out int width, out int height, out int depth, out int levels);
    void GetDimensions(out float width, out float height, out float depth);
    void GetDimensions(uint level, out float width, out float height, out float depth, out float levels);
}

interface __Size2DMS : __Descriptor
{
    /// The size in texels, and the number of samples.
    void GetDimensions(out uint width, out uint height, out uint samples);
    void GetDimensions(out int width, out int height, out int samples);
    void GetDimensions(out float width, out float height, out float samples);
}

interface __Size2DMSArray : __Descriptor
{
    /// The size in texels, and the number of samples.
    void GetDimensions(out uint width, out uint height, out uint layers, out uint samples);
    void GetDimensions(out int width, out int height, out int layers, out int samples);
    void GetDimensions(out float width, out float height, out float layers, out float samples);
}
