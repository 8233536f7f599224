// Cooperative vectors and matrices. Their names are known; the arguments of their operations are not checked.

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
[__open]
struct CoopVec<T, let N : int> : IRWArray<T>, IDifferentiableArithmetic, __Floats, __Integers
{
    /// The type of its derivative.
    typealias Differential = CoopVec<T, N>;
    /// Sets every element to `value`.
    [mutating] void fill(T value);
    /// A vector with `value` in every place.
    static CoopVec<T, N> replicate(T value);
}

/// Multiplies each element by a scalar.
CoopVec<T, N> operator*<T, let N : int>(CoopVec<T, N> left, T right);
CoopVec<T, N> operator*<T, let N : int>(T left, CoopVec<T, N> right);
/// Reads a cooperative vector from a buffer or through a pointer.
static const __Unknown coopVecLoad;
/// Reads a cooperative vector that other threads have made visible.
static const __Unknown coopVecLoadCoherent;
/// Reads a cooperative vector from `groupshared` memory.
static const __Unknown coopVecLoadGroupshared;
/// A matrix in memory times a cooperative vector.
static const __Unknown coopVecMatMul;
/// As `coopVecMatMul`, with several inputs packed in each element.
static const __Unknown coopVecMatMulPacked;
/// A matrix in memory times a cooperative vector, plus a bias.
static const __Unknown coopVecMatMulAdd;
/// As `coopVecMatMulAdd`, with several inputs packed in each element.
static const __Unknown coopVecMatMulAddPacked;
/// Atomically adds the outer product of two cooperative vectors to a matrix in memory.
static const __Unknown coopVecOuterProductAccumulate;
/// Atomically adds a cooperative vector to one in memory.
static const __Unknown coopVecReduceSumAccumulate;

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
