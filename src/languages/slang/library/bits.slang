// Reinterpreting, counting and packing bits.

/// The bits of `x` as `float`s.
__Like<T, float> asfloat<T : __Values>(T x);
/// The bits of `x` as `int`s.
__Like<T, int> asint<T : __Values>(T x);
/// The bits of `x` as `uint`s, or the two halves of a `double`.
__Like<T, uint> asuint<T : __Values>(T x);
void asuint(double x, out uint low, out uint high);
/// The `double` made of two 32-bit halves.
double asdouble(uint low, uint high);
double2 asdouble(uint2 low, uint2 high);
/// The bits of a 16-bit `x` as `half`s.
__Like<T, half> asfloat16<T : __Numbers>(T x);
/// The bits of a 16-bit `x` as `int16_t`s.
__Like<T, int16_t> asint16<T : __Numbers>(T x);
/// The bits of a 16-bit `x` as `uint16_t`s.
__Like<T, uint16_t> asuint16<T : __Numbers>(T x);
/// The `half` in the low 16 bits of `x`, as a `float`.
__Like<T, float> f16tof32<T : __Integers>(T x) where T : __NotMatrix;
vector<float, N> f16tof32<let N : int>(vector<half, N> x);
float f16tof32(half x);
/// `x` rounded to a `half`, in the low 16 bits of a `uint`.
__Like<T, uint> f32tof16<T : __Values>(T x) where T : __NotMatrix;
/// `x` rounded to a `half`.
__Like<T, half> f32tof16_<T : __Values>(T x) where T : __NotMatrix;

/// The number of bits that are set.
__Like<T, uint> countbits<T : __Integers>(T x) where T : __NotMatrix;
/// The place of the highest bit that is set (or clear, in a negative number); all ones if there is none.
__Like<T, uint> firstbithigh<T : __Integers>(T x) where T : __NotMatrix;
/// The place of the lowest bit that is set; all ones if there is none.
__Like<T, uint> firstbitlow<T : __Integers>(T x) where T : __NotMatrix;
/// The bits in the opposite order.
T reversebits<T : __Integers>(T x) where T : __NotMatrix;
/// `count` bits of `value`, from bit `offset` up. A signed type extends the sign.
T bitfieldExtract<T>(T value, uint offset, uint count);
/// `base` with `count` bits, from bit `offset` up, replaced by the low bits of `insert`.
T bitfieldInsert<T>(T base, T insert, uint offset, uint count);
/// Adds to `sum` the differences between the bytes of `reference` and four windows of `source`.
uint4 msad4(uint reference, uint2 source, uint4 sum);
/// `sum` plus the dot product of two sets of four unsigned bytes.
uint dot4add_u8packed(uint x, uint y, uint sum);
/// `sum` plus the dot product of two sets of four signed bytes.
int dot4add_i8packed(uint x, uint y, int sum);
/// `sum` plus the dot product of two `half2`s.
float dot2add(half2 x, half2 y, float sum);
/// A colour scaled to 0..255, with red and blue exchanged.
int4 D3DCOLORtoUBYTE4(float4 color);

/// Four unsigned bytes in one `uint`.
typealias uint8_t4_packed = uint;
/// Four signed bytes in one `uint`.
typealias int8_t4_packed = uint;
/// Four signed bytes, widened to 16 bits.
int16_t4 unpack_s8s16(int8_t4_packed packed);
/// Four unsigned bytes, widened to 16 bits.
uint16_t4 unpack_u8u16(uint8_t4_packed packed);
/// Four signed bytes, widened to 32 bits.
int4 unpack_s8s32(int8_t4_packed packed);
/// Four unsigned bytes, widened to 32 bits.
uint4 unpack_u8u32(uint8_t4_packed packed);
/// Four signed bytes, widened to 16 bits.
int16_t4 unpackInt4x8ToInt16(uint packed);
/// Four unsigned bytes, widened to 16 bits.
uint16_t4 unpackUint4x8ToUint16(uint packed);
/// Four signed bytes, widened to 32 bits.
int4 unpackInt4x8ToInt32(uint packed);
/// Four unsigned bytes, widened to 32 bits.
uint4 unpackUint4x8ToUint32(uint packed);
/// The low byte of each component, packed.
uint8_t4_packed pack_u8(uint4 values);
uint8_t4_packed pack_u8(uint16_t4 values);
/// The low byte of each component, packed.
int8_t4_packed pack_s8(int4 values);
int8_t4_packed pack_s8(int16_t4 values);
/// Each component held to 0..255, packed.
uint8_t4_packed pack_clamp_u8(int4 values);
uint8_t4_packed pack_clamp_u8(int16_t4 values);
/// Each component held to -128..127, packed.
int8_t4_packed pack_clamp_s8(int4 values);
int8_t4_packed pack_clamp_s8(int16_t4 values);
/// The low byte of each component, packed.
uint packUint4x8(uint4 values);
uint packUint4x8(uint16_t4 values);
/// The low byte of each component, packed.
uint packInt4x8(int4 values);
uint packInt4x8(int16_t4 values);
/// Each component held to 0..255, packed.
uint packUint4x8Clamp(int4 values);
uint packUint4x8Clamp(int16_t4 values);
/// Each component held to -128..127, packed.
uint packInt4x8Clamp(int4 values);
uint packInt4x8Clamp(int16_t4 values);
/// Four numbers from 0 to 1, a byte each, packed.
uint packUnorm4x8(float4 values);
uint packUnorm4x8(half4 values);
/// Four numbers from 0 to 1, a byte each, unpacked.
float4 unpackUnorm4x8ToFloat(uint packed);
/// Four numbers from 0 to 1, a byte each, unpacked.
half4 unpackUnorm4x8ToHalf(uint packed);
/// Four numbers from -1 to 1, a byte each, packed.
uint packSnorm4x8(float4 values);
uint packSnorm4x8(half4 values);
/// Four numbers from -1 to 1, a byte each, unpacked.
float4 unpackSnorm4x8ToFloat(uint packed);
/// Four numbers from -1 to 1, a byte each, unpacked.
half4 unpackSnorm4x8ToHalf(uint packed);
/// Two numbers from 0 to 1, 16 bits each, packed.
uint packUnorm2x16(float2 values);
uint packUnorm2x16(half2 values);
/// Two numbers from 0 to 1, 16 bits each, unpacked.
float2 unpackUnorm2x16ToFloat(uint packed);
/// Two numbers from 0 to 1, 16 bits each, unpacked.
half2 unpackUnorm2x16ToHalf(uint packed);
/// Two numbers from -1 to 1, 16 bits each, packed.
uint packSnorm2x16(float2 values);
uint packSnorm2x16(half2 values);
/// Two numbers from -1 to 1, 16 bits each, unpacked.
float2 unpackSnorm2x16ToFloat(uint packed);
/// Two numbers from -1 to 1, 16 bits each, unpacked.
half2 unpackSnorm2x16ToHalf(uint packed);
/// Two `half`s, packed.
uint packHalf2x16(float2 values);
uint packHalf2x16(half2 values);
/// Two `half`s, unpacked.
float2 unpackHalf2x16ToFloat(uint packed);
/// Two `half`s, unpacked.
half2 unpackHalf2x16ToHalf(uint packed);
