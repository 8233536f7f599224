// Buffers, and the rules that lay out what they hold.

/// Rules for laying out the data in a buffer.
interface IBufferDataLayout {}
/// The target's own rules for the kind of buffer.
struct DefaultDataLayout : IBufferDataLayout {}
/// The target's own rules for push constants.
[__rules("std430")]
struct DefaultPushConstantDataLayout : IBufferDataLayout {}
/// GLSL's rules for uniform blocks: arrays and structs align to 16 bytes.
[__rules("std140")]
struct Std140DataLayout : IBufferDataLayout {}
/// GLSL's rules for storage blocks: a vector of three aligns as one of four.
[__rules("std430")]
struct Std430DataLayout : IBufferDataLayout {}
/// Everything aligns as its scalars do.
[__rules("scalar")]
struct ScalarDataLayout : IBufferDataLayout {}
/// C's rules: as scalar, with a `bool` of one byte and padding at the end of a struct.
[__rules("c")]
struct CDataLayout : IBufferDataLayout {}

/// A `T` in a buffer of constants. Its members are used as the buffer's own.
[__resource("constant-buffer")] [__deref]
struct ConstantBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __Descriptor {}

/// A `T` in a buffer that is read as a texture is. Its members are used as the buffer's own.
[__resource("texture-buffer")] [__deref]
struct TextureBuffer<T> : __Descriptor {}

/// A `T` whose data and resources are bound together, in a descriptor set or register space of their own.
[__resource("parameter-block")] [__deref]
struct ParameterBlock<T> {}

/// A `T` in a buffer that is read and written. Its members are used as the buffer's own.
[__resource("storage-block")] [__deref]
struct GLSLShaderStorageBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __Descriptor {}

interface __Structured<T> : __Descriptor
{
    /// The number of elements, and the size of each in bytes.
    void GetDimensions(out uint count, out uint stride);
    /// The element at `index`.
    T Load<Index : __BuiltinIntegerType>(Index index);
    T Load<Index : __BuiltinIntegerType>(Index index, out uint status);
}

/// An array of `T` that is only read.
[__resource("structured-buffer")]
struct StructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __Structured<T>, IArray<T>
{
    /// The element at `index`.
    __subscript(uint index) -> T { get; }
}

/// An array of `T` that is read and written.
[__resource("storage-structured-buffer")]
struct RWStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __Structured<T>, IRWArray<T>
{
    /// The element at `index`.
    __subscript(uint index) -> T { ref; }
    /// Atomically adds one to the buffer's counter, and returns the old count.
    uint IncrementCounter();
    /// Atomically subtracts one from the buffer's counter, and returns the new count.
    uint DecrementCounter();
}

/// An array of `T` that fragments read and write in the order of their primitives.
[__resource("storage-structured-buffer")]
struct RasterizerOrderedStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : __Structured<T>, IRWArray<T>
{
    /// The element at `index`.
    __subscript(uint index) -> T { ref; }
    /// Atomically adds one to the buffer's counter, and returns the old count.
    uint IncrementCounter();
    /// Atomically subtracts one from the buffer's counter, and returns the new count.
    uint DecrementCounter();
}

/// A list of `T` to which threads add.
[__resource("counted-buffer")]
struct AppendStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __Descriptor
{
    /// Adds `value` at the end.
    void Append(T value);
    /// The number of elements, and the size of each in bytes.
    void GetDimensions(out uint count, out uint stride);
}

/// A list of `T` from which threads take.
[__resource("counted-buffer")]
struct ConsumeStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __Descriptor
{
    /// Removes the last element and returns it.
    T Consume();
    /// The number of elements, and the size of each in bytes.
    void GetDimensions(out uint count, out uint stride);
}

interface __Texels<T> : __Descriptor
{
    /// The number of elements.
    void GetDimensions(out uint count);
    /// The element at `index`.
    T Load(int index);
    T Load(int index, out uint status);
}

/// An array of texels that is only read, converted from the format of its view.
[__resource("texel-buffer")]
struct Buffer<T, let format : int = 0> : __Texels<T>
{
    /// The element at `index`.
    __subscript(uint index) -> T { get; }
}

/// An array of texels that is read and written, converted from and to the format of its view.
[__resource("storage-texel-buffer")]
struct RWBuffer<T, let format : int = 0> : __Texels<T>
{
    /// The element at `index`.
    __subscript(uint index) -> T { get; [nonmutating] set; }
}

/// An array of texels that fragments read and write in the order of their primitives.
[__resource("storage-texel-buffer")]
struct RasterizerOrderedBuffer<T, let format : int = 0> : __Texels<T>
{
    /// The element at `index`.
    __subscript(uint index) -> T { get; [nonmutating] set; }
}

/// Bytes that can be read at any offset.
interface IPhysicalBuffer
{
    /// The `T` at `offset`.
    T LoadByteOffset<T>(int offset);
    /// The address of the first word.
    Ptr<uint[]> GetBufferPointer();
}

/// Bytes that can be read and written at any offset.
interface IRWPhysicalBuffer : IPhysicalBuffer
{
    /// Puts `value` at `offset`.
    void StoreByteOffset<T>(int offset, T value);
}

interface __Bytes : IPhysicalBuffer, __Descriptor
{
    /// The size in bytes.
    void GetDimensions(out uint size);
    /// The word, or the `T`, at a byte offset.
    uint Load(int offset);
    uint Load(int offset, out uint status);
    T Load<T>(uint offset);
    /// The `T` at a byte offset that is a multiple of `alignment`, or of its size.
    T LoadAligned<T>(uint offset);
    T LoadAligned<T>(uint offset, uint alignment);
    /// The two words at a byte offset.
    uint2 Load2(uint offset);
    uint2 Load2(uint offset, out uint status);
    /// The two words at a byte offset that is a multiple of `alignment`, or of their size.
    uint2 Load2Aligned(uint offset);
    uint2 Load2Aligned(uint offset, uint alignment);
    /// The three words at a byte offset.
    uint3 Load3(uint offset);
    uint3 Load3(uint offset, out uint status);
    /// The three words at a byte offset that is a multiple of `alignment`, or of their size.
    uint3 Load3Aligned(uint offset);
    uint3 Load3Aligned(uint offset, uint alignment);
    /// The four words at a byte offset.
    uint4 Load4(uint offset);
    uint4 Load4(uint offset, out uint status);
    /// The four words at a byte offset that is a multiple of `alignment`, or of their size.
    uint4 Load4Aligned(uint offset);
    uint4 Load4Aligned(uint offset, uint alignment);
}

interface __StoredBytes : __Bytes, IRWPhysicalBuffer
{
    /// Puts a word, or a `T`, at a byte offset.
    void Store(uint offset, uint value);
    void Store<T>(uint offset, T value);
    void Store<T>(uint offset, T value, uint alignment);
    /// Puts a `T` at a byte offset that is a multiple of its size.
    void StoreAligned<T>(uint offset, T value);
    /// Puts two words at a byte offset.
    void Store2(uint offset, uint2 value);
    void Store2(uint offset, uint2 value, uint alignment);
    /// Puts two words at a byte offset that is a multiple of their size.
    void Store2Aligned(uint offset, uint2 value);
    /// Puts three words at a byte offset.
    void Store3(uint offset, uint3 value);
    void Store3(uint offset, uint3 value, uint alignment);
    /// Puts three words at a byte offset that is a multiple of their size.
    void Store3Aligned(uint offset, uint3 value);
    /// Puts four words at a byte offset.
    void Store4(uint offset, uint4 value);
    void Store4(uint offset, uint4 value, uint alignment);
    /// Puts four words at a byte offset that is a multiple of their size.
    void Store4Aligned(uint offset, uint4 value);
    /// Atomically adds `value` to the word at `offset`; `original` gets what was there.
    void InterlockedAdd(uint offset, uint value);
    void InterlockedAdd(uint offset, uint value, out uint original);
    /// Atomically adds `value` to the 64 bits at `offset`; `original` gets what was there.
    void InterlockedAdd64(uint offset, int64_t value);
    void InterlockedAdd64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically adds `value` to the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedAddU64(uint offset, uint64_t value);
    /// Atomically keeps the lesser of `value` and the word at `offset`; `original` gets what was there.
    void InterlockedMin(uint offset, uint value);
    void InterlockedMin(uint offset, uint value, out uint original);
    /// Atomically keeps the lesser of `value` and the 64 bits at `offset`; `original` gets what was there.
    void InterlockedMin64(uint offset, int64_t value);
    void InterlockedMin64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically keeps the lesser of `value` and the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedMinU64(uint offset, uint64_t value);
    /// Atomically keeps the greater of `value` and the word at `offset`; `original` gets what was there.
    void InterlockedMax(uint offset, uint value);
    void InterlockedMax(uint offset, uint value, out uint original);
    /// Atomically keeps the greater of `value` and the 64 bits at `offset`; `original` gets what was there.
    void InterlockedMax64(uint offset, int64_t value);
    void InterlockedMax64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically keeps the greater of `value` and the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedMaxU64(uint offset, uint64_t value);
    /// Atomically ands `value` into the word at `offset`; `original` gets what was there.
    void InterlockedAnd(uint offset, uint value);
    void InterlockedAnd(uint offset, uint value, out uint original);
    /// Atomically ands `value` into the 64 bits at `offset`; `original` gets what was there.
    void InterlockedAnd64(uint offset, int64_t value);
    void InterlockedAnd64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically ands `value` into the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedAndU64(uint offset, uint64_t value);
    /// Atomically ors `value` into the word at `offset`; `original` gets what was there.
    void InterlockedOr(uint offset, uint value);
    void InterlockedOr(uint offset, uint value, out uint original);
    /// Atomically ors `value` into the 64 bits at `offset`; `original` gets what was there.
    void InterlockedOr64(uint offset, int64_t value);
    void InterlockedOr64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically ors `value` into the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedOrU64(uint offset, uint64_t value);
    /// Atomically xors `value` into the word at `offset`; `original` gets what was there.
    void InterlockedXor(uint offset, uint value);
    void InterlockedXor(uint offset, uint value, out uint original);
    /// Atomically xors `value` into the 64 bits at `offset`; `original` gets what was there.
    void InterlockedXor64(uint offset, int64_t value);
    void InterlockedXor64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically xors `value` into the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedXorU64(uint offset, uint64_t value);
    /// Atomically puts `value` in the word at `offset`; `original` gets what was there.
    void InterlockedExchange(uint offset, uint value);
    void InterlockedExchange(uint offset, uint value, out uint original);
    /// Atomically puts `value` in the 64 bits at `offset`; `original` gets what was there.
    void InterlockedExchange64(uint offset, int64_t value);
    void InterlockedExchange64<T : __BuiltinInt64Type>(uint offset, T value, out T original);
    /// Atomically puts `value` in the 64 bits at `offset`, and returns what was there.
    uint64_t InterlockedExchangeU64(uint offset, uint64_t value);
    /// Atomically adds `value` to the `half` at `offset`; `original` gets what was there.
    void InterlockedAddF16(uint offset, half value, out half original);
    /// Atomically adds `value` to the `half` at `offset`; `original` gets what was there.
    void InterlockedAddF16Emulated(uint offset, half value, out half original);
    /// Atomically adds `value` to the `float` at `offset`; `original` gets what was there.
    void InterlockedAddF32(uint offset, float value);
    void InterlockedAddF32(uint offset, float value, out float original);
    /// Atomically adds `value` to the `double` at `offset`; `original` gets what was there.
    void InterlockedAddF64(uint offset, double value, out double original);
    /// Atomically adds `value` to the `int64_t` at `offset`; `original` gets what was there.
    void InterlockedAddI64(uint offset, int64_t value);
    void InterlockedAddI64(uint offset, int64_t value, out int64_t original);
    /// Atomically adds a pair of `half`s to the pair at `offset`, and returns what was there.
    uint _NvInterlockedAddFp16x2(uint offset, uint pair);
    /// Atomically puts `value` in the `float` at `offset`; `original` gets what was there.
    void InterlockedExchangeFloat(uint offset, float value, out float original);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there; `original` gets what was there.
    void InterlockedCompareExchange(uint offset, uint expected, uint value, out uint original);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there.
    void InterlockedCompareStore(uint offset, uint expected, uint value);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there; `original` gets what was there.
    void InterlockedCompareExchange64<T : __BuiltinInt64Type>(uint offset, T expected, T value, out T original);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there.
    void InterlockedCompareStore64<T : __BuiltinInt64Type>(uint offset, T expected, T value);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there; `original` gets what was there.
    void InterlockedCompareExchangeU64(uint offset, uint64_t expected, uint64_t value, out uint64_t original);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there; `original` gets what was there.
    void InterlockedCompareExchangeFloatBitwise(uint offset, float expected, float value, out float original);
    /// Atomically puts `value` at `offset` if the bits of `expected` are there.
    void InterlockedCompareStoreFloatBitwise(uint offset, float expected, float value);
}

/// Bytes that are only read, by their offset.
[__resource("raw-buffer")]
struct ByteAddressBuffer : __Bytes {}

/// Bytes that are read and written, by their offset.
[__resource("storage-raw-buffer")]
struct RWByteAddressBuffer : __StoredBytes {}

/// Bytes that fragments read and write in the order of their primitives.
[__resource("storage-raw-buffer")]
struct RasterizerOrderedByteAddressBuffer : __StoredBytes {}
