// Cooperative vectors, and the names of cooperative matrices, whose operations are not checked.

/// A type that a cooperative matrix can hold.
interface ICoopElement
{
    /// Converts an integer.
    __init(int value);
}

/// A floating-point type that a cooperative matrix can hold.
interface IFloatingPointCoopElement : ICoopElement {}

/// A 16-bit floating-point number with the range of a `float`.
[__holds("16-bits")] [__open]
struct BFloat16 : IFloatingPointCoopElement
{
    /// Converts a number.
    __init<T : ICoopElement>(T value);
}

/// An 8-bit floating-point number with four bits of exponent.
[__holds("8-bits")] [__open]
struct FloatE4M3 : IFloatingPointCoopElement
{
    /// Converts a number.
    __init<T : ICoopElement>(T value);
}

/// An 8-bit floating-point number with five bits of exponent.
[__holds("8-bits")] [__open]
struct FloatE5M2 : IFloatingPointCoopElement
{
    /// Converts a number.
    __init<T : ICoopElement>(T value);
}

/// Converts between floating-point types, the narrow ones included.
T floatCast<T : IFloatingPointCoopElement, U : IFloatingPointCoopElement>(U value);

/// How the matrix of a cooperative product is stored.
enum CoopVecMatrixLayout
{
    RowMajor,
    ColumnMajor,
    InferencingOptimal,
    TrainingOptimal,
}

/// How the elements of a cooperative product are read.
enum CoopVecComponentType
{
    FloatE4M3,
    FloatE5M2,
    BFloat16,
    Float16,
    Float32,
    Float64,
    SignedInt8,
    SignedInt16,
    SignedInt32,
    SignedInt64,
    SignedInt8Packed,
    UnsignedInt8,
    UnsignedInt16,
    UnsignedInt32,
    UnsignedInt64,
    UnsignedInt8Packed,
}

/// A vector of any length, whose products with matrices the lanes of a wave compute together.
struct CoopVec<T : __BuiltinArithmeticType, let N : int> : IRWArray<T>, IArithmetic
{
    /// Zeros, one value in every place, a vector of another element type, or the elements in order.
    __init();
    __init(T value);
    __init<U : __BuiltinArithmeticType>(CoopVec<U, N> other);
    __init<each U>(expand each U elements);
    /// Sets every element to `value`.
    [mutating] void fill(T value);
    /// Sets each element to that of `other`, converted.
    [mutating] void copyFrom<U : __BuiltinArithmeticType>(CoopVec<U, N> other);
    /// Adds to this vector what `coopVecMatMul` gives.
    [mutating] void matMulAccum<U, let K : int, Matrix>(
        CoopVec<U, K> input, CoopVecComponentType inputType,
        Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
        CoopVecMatrixLayout layout, bool transpose, uint stride);
    /// Adds to this vector what `coopVecMatMulPacked` gives.
    [mutating] void matMulAccumPacked<U, let K : int, Matrix>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int count,
        Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
        CoopVecMatrixLayout layout, bool transpose, uint stride);
    /// Adds to this vector what `coopVecMatMulAdd` gives.
    [mutating] void matMulAddAccum<U, let K : int, Matrix, Bias>(
        CoopVec<U, K> input, CoopVecComponentType inputType,
        Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
        Bias bias, int biasOffset, CoopVecComponentType biasType,
        CoopVecMatrixLayout layout, bool transpose, uint stride);
    /// Adds to this vector what `coopVecMatMulAddPacked` gives.
    [mutating] void matMulAddAccumPacked<U, let K : int, Matrix, Bias>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int count,
        Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
        Bias bias, int biasOffset, CoopVecComponentType biasType,
        CoopVecMatrixLayout layout, bool transpose, uint stride);
    /// A vector with `value` in every place.
    static CoopVec<T, N> replicate(T value);
    /// Reads a vector from a buffer, a pointer or a `groupshared` array.
    static CoopVec<T, N> load<Memory>(Memory memory, int byteOffset = 0);
    /// Reads a vector from a `groupshared` array of another element type.
    static CoopVec<T, N> loadAny<Memory>(Memory memory, int byteOffset = 0);
    /// Reads a vector that the threads of `scope` have made visible.
    static CoopVec<T, N> loadCoherent(T* address, int byteOffset = 0, MemoryScope scope = MemoryScope.Device);
    /// Writes the vector to a buffer, a pointer or a `groupshared` array.
    void store<Memory>(Memory memory, int byteOffset = 0);
    /// Writes the vector to a `groupshared` array of another element type.
    void storeAny<Memory>(Memory memory, int byteOffset = 0);
    /// Writes the vector so that the threads of `scope` can see it.
    void storeCoherent(T* address, int byteOffset = 0, MemoryScope scope = MemoryScope.Device);
}

extension<T : __BuiltinFloatingPointType, let N : int> CoopVec<T, N> : IDifferentiableArithmetic
{
    typealias Differential = CoopVec<T, N>;
}

/// Multiplies each element by a scalar.
CoopVec<T, N> operator*<T, let N : int>(CoopVec<T, N> left, T right);
CoopVec<T, N> operator*<T, let N : int>(T left, CoopVec<T, N> right);
/// The lesser of each pair of elements.
CoopVec<T, N> min<T : __BuiltinArithmeticType, let N : int>(
    CoopVec<T, N> x, CoopVec<T, N> y);
/// The greater of each pair of elements.
CoopVec<T, N> max<T : __BuiltinArithmeticType, let N : int>(
    CoopVec<T, N> x, CoopVec<T, N> y);
/// Each element, kept between its bounds.
CoopVec<T, N> clamp<T : __BuiltinArithmeticType, let N : int>(
    CoopVec<T, N> x, CoopVec<T, N> low, CoopVec<T, N> high);
/// 1 for each element that is not below its edge, and else 0.
CoopVec<T, N> step<T : __BuiltinFloatingPointType, let N : int>(
    CoopVec<T, N> edge, CoopVec<T, N> x);
/// `a * b + c`, element by element.
CoopVec<T, N> fma<T : __BuiltinFloatingPointType, let N : int>(
    CoopVec<T, N> a, CoopVec<T, N> b, CoopVec<T, N> c);
/// `sin` of each element.
CoopVec<T, N> sin<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `cos` of each element.
CoopVec<T, N> cos<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `exp` of each element.
CoopVec<T, N> exp<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `exp2` of each element.
CoopVec<T, N> exp2<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `log` of each element.
CoopVec<T, N> log<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `log2` of each element.
CoopVec<T, N> log2<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `tanh` of each element.
CoopVec<T, N> tanh<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);
/// `atan` of each element.
CoopVec<T, N> atan<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> x);

/// Reads a cooperative vector from a buffer or through a pointer.
CoopVec<T, N> coopVecLoad<let N : int, T>(ByteAddressBuffer buffer, int byteOffset = 0);
CoopVec<T, N> coopVecLoad<let N : int, T>(RWByteAddressBuffer buffer, int byteOffset = 0);
CoopVec<T, N> coopVecLoad<let N : int, T, L>(StructuredBuffer<T, L> buffer, int byteOffset = 0);
CoopVec<T, N> coopVecLoad<let N : int, T, L>(RWStructuredBuffer<T, L> buffer, int byteOffset = 0);
CoopVec<T, N> coopVecLoad<let N : int, T>(T* address, int byteOffset = 0);
/// Reads a cooperative vector that the threads of `scope` have made visible.
CoopVec<T, N> coopVecLoadCoherent<let N : int, T>(
    T* address, int byteOffset = 0, MemoryScope scope = MemoryScope.Device);
/// Reads a cooperative vector from `groupshared` memory.
CoopVec<T, N> coopVecLoadGroupshared<let N : int, T, let M : int>(T memory[M], int byteOffset = 0);
/// A matrix in a buffer or behind a pointer, times a cooperative vector.
CoopVec<T, M> coopVecMatMul<T, let M : int, let K : int, U, Matrix>(
    CoopVec<U, K> input, CoopVecComponentType inputType,
    Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
CoopVec<T, M> coopVecMatMul<T, let M : int, let K : int, U>(
    CoopVec<U, K> input, CoopVecComponentType inputType,
    void* matrix, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
/// As `coopVecMatMul`, with `count` inputs packed into the elements.
CoopVec<T, M> coopVecMatMulPacked<T, let M : int, let K : int, U, Matrix>(
    CoopVec<U, K> input, CoopVecComponentType inputType, int count,
    Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
CoopVec<T, M> coopVecMatMulPacked<T, let M : int, let K : int, U>(
    CoopVec<U, K> input, CoopVecComponentType inputType, int count,
    void* matrix, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
/// A matrix in a buffer or behind a pointer, times a cooperative vector, plus a bias.
CoopVec<T, M> coopVecMatMulAdd<T, let M : int, let K : int, U, Matrix, Bias>(
    CoopVec<U, K> input, CoopVecComponentType inputType,
    Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
    Bias bias, int biasOffset, CoopVecComponentType biasType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
CoopVec<T, M> coopVecMatMulAdd<T, let M : int, let K : int, U>(
    CoopVec<U, K> input, CoopVecComponentType inputType,
    void* matrix, CoopVecComponentType matrixType,
    void* bias, CoopVecComponentType biasType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
/// As `coopVecMatMulAdd`, with `count` inputs packed into the elements.
CoopVec<T, M> coopVecMatMulAddPacked<T, let M : int, let K : int, U, Matrix, Bias>(
    CoopVec<U, K> input, CoopVecComponentType inputType, int count,
    Matrix matrix, int matrixOffset, CoopVecComponentType matrixType,
    Bias bias, int biasOffset, CoopVecComponentType biasType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
CoopVec<T, M> coopVecMatMulAddPacked<T, let M : int, let K : int, U>(
    CoopVec<U, K> input, CoopVecComponentType inputType, int count,
    void* matrix, CoopVecComponentType matrixType,
    void* bias, CoopVecComponentType biasType,
    CoopVecMatrixLayout layout, bool transpose, uint stride);
/// Atomically adds the outer product of two cooperative vectors to a matrix in memory.
void coopVecOuterProductAccumulate<T, let M : int, let N : int, Matrix>(
    CoopVec<T, M> a, CoopVec<T, N> b, Matrix matrix, int matrixOffset,
    uint stride, CoopVecMatrixLayout layout, CoopVecComponentType matrixType);
void coopVecOuterProductAccumulate<T, let M : int, let N : int>(
    CoopVec<T, M> a, CoopVec<T, N> b, void* matrix,
    uint stride, CoopVecMatrixLayout layout, CoopVecComponentType matrixType);
/// Atomically adds a cooperative vector to one in memory.
void coopVecReduceSumAccumulate<T, let N : int, Memory>(CoopVec<T, N> vector, Memory memory, int byteOffset);
void coopVecReduceSumAccumulate<T, let N : int>(CoopVec<T, N> vector, void* address);

/// Cooperative matrices, and the tensors from which they are read.
[__open]
namespace linalg
{
    /// The part that a matrix plays in `A * B + accumulator`.
    enum CoopMatMatrixUse { MatrixA, MatrixB, MatrixAccumulator }
    /// How a matrix is stored.
    enum CoopMatMatrixLayout { RowMajor, ColumnMajor }
    /// What is read outside a tensor.
    enum CoopMatClampMode { Undefined, Constant, ClampToEdge, Repeat, RepeatMirrored }

    /// A matrix whose elements are spread over the threads of `scope`.
    typealias CoopMat<T, let scope : MemoryScope, let rows : int, let columns : int, let use : CoopMatMatrixUse> =
        __Unknown;
    /// The size and strides of a tensor in memory.
    typealias TensorLayout<let dimensions : uint, let clamp : CoopMatClampMode = CoopMatClampMode.Undefined> =
        __Unknown;
    /// How the dimensions of a tensor are permuted when it is loaded or stored.
    typealias TensorView<let dimensions : uint, let hasDimensions : bool, let each order : uint> = __Unknown;

    /// Reads a cooperative matrix from memory.
    static const __Unknown coopMatLoad;
    /// Reads a cooperative matrix that other threads have made visible.
    static const __Unknown coopMatLoadCoherent;
    /// `a * b + accumulator`, of cooperative matrices.
    static const __Unknown coopMatMulAdd;
}
