// Cooperative vectors and matrices.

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

    /// A matrix of `M` rows and `N` columns, whose elements are spread over the threads of the scope `S`.
    struct CoopMat<T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse> : IArray<T>
    {
        /// Undefined elements, one value in every place, or a matrix of another element type or use.
        __init();
        __init(T value);
        __init(int value);
        __init<U : ICoopElement, let use : CoopMatMatrixUse>(CoopMat<U, S, M, N, use> other);
        /// One of the elements that this thread holds.
        __subscript(int index) -> T { get; set; }
        /// How many elements this thread holds.
        int getCount();
        /// How many elements each thread holds.
        static uint GetLength();
        /// `M`
        static int GetRowCount();
        /// `N`
        static int GetColumnCount();
        /// Sets every element to `value`.
        [mutating] void fill(T value);
        /// Sets every element to zero.
        [mutating] void clear();
        /// Sets each element to that of `other`, converted.
        [mutating] void copyFrom<U : ICoopElement, let use : CoopMatMatrixUse>(CoopMat<U, S, M, N, use> other);
        /// The same accumulator, for another use.
        CoopMat<T, S, M, N, use> convertUse<let use : CoopMatMatrixUse>();
        /// The rows as columns.
        CoopMat<T, S, N, M, CoopMatMatrixUse.MatrixB> Transpose();
        /// Combines the elements of each row.
        CoopMat<T, S, M, columns, CoopMatMatrixUse.MatrixAccumulator> ReduceRow<let columns : int>(__Unknown combine);
        /// Combines the elements of each column.
        CoopMat<T, S, rows, N, CoopMatMatrixUse.MatrixAccumulator> ReduceColumn<let rows : int>(__Unknown combine);
        /// Combines all elements.
        CoopMat<T, S, rows, columns, CoopMatMatrixUse.MatrixAccumulator>
            ReduceRowAndColumn<let rows : int, let columns : int>(__Unknown combine);
        /// Combines each square of four elements.
        CoopMat<T, S, M / 2, N / 2, CoopMatMatrixUse.MatrixAccumulator> Reduce2x2(__Unknown combine);
        /// Replaces each element by `map(row, column, element)`.
        This MapElement(__Unknown map);
        /// Reads a matrix from a buffer, a pointer or a `groupshared` array, by a stride or as part of a tensor.
        static This Load<let layout : CoopMatMatrixLayout, Memory>(Memory memory, uint element, uint stride);
        static This Load<let layout : CoopMatMatrixLayout, U>(U* address, uint stride);
        static This Load<Memory, let dimensions : uint, let clamp : CoopMatClampMode>(
            Memory memory, __Unknown start, TensorLayout<dimensions, clamp> tensor,
            __Unknown viewOrDecoder = 0, __Unknown decoder = 0);
        /// Reads a matrix that the threads of `scope` have made visible.
        static This LoadCoherent<let layout : CoopMatMatrixLayout>(
            T* address, uint element, uint stride, MemoryScope scope);
        /// Writes the matrix to a buffer, a pointer or a `groupshared` array, by a stride or as part of a tensor.
        void Store<let layout : CoopMatMatrixLayout, Memory>(Memory memory, uint element, uint stride);
        void Store<let layout : CoopMatMatrixLayout, U>(U* address, uint stride);
        void Store<Memory, let dimensions : uint, let clamp : CoopMatClampMode>(
            Memory memory, uint element, TensorLayout<dimensions, clamp> tensor, __Unknown view = 0);
        void Store<U, let dimensions : uint, let clamp : CoopMatClampMode>(
            U* address, TensorLayout<dimensions, clamp> tensor, __Unknown view = 0);
        /// Writes the matrix so that the threads of `scope` can see it.
        void StoreCoherent<let layout : CoopMatMatrixLayout>(T* address, uint element, uint stride, MemoryScope scope);
    }

    /// The size and strides of a tensor in memory.
    struct TensorLayout<let dimensions : uint, let clamp : CoopMatClampMode = CoopMatClampMode.Undefined>
    {
        /// A layout of no size.
        __init();
        /// With a size for each dimension.
        This Dimension<each U>(expand each U sizes);
        /// With a stride for each dimension.
        This Stride<each U>(expand each U strides);
        /// With a block size for each dimension.
        This BlockSize<each U>(expand each U sizes);
        /// A part, by an offset and a size for each dimension.
        This Slice<each U>(expand each U offsetsAndSizes);
        /// With what is read outside the tensor.
        This ClampValue(__Unknown value);
    }

    /// How the dimensions of a tensor are permuted when it is loaded or stored.
    typealias TensorView<let dimensions : uint, let hasDimensions : bool, let each order : uint> = __Unknown;

    /// Reads a cooperative matrix from a buffer, a pointer or a `groupshared` array.
    CoopMat<T, S, M, N, R> coopMatLoad<
        T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse,
        let layout : CoopMatMatrixLayout, Memory>(Memory memory, uint element, uint stride);
    /// Reads a cooperative matrix that the threads of `scope` have made visible.
    CoopMat<T, S, M, N, R> coopMatLoadCoherent<
        T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse,
        let layout : CoopMatMatrixLayout>(T* address, uint element, uint stride, MemoryScope scope);
    /// `a * b + accumulator`, with elements of the type `T`.
    CoopMat<T, S, M, N, CoopMatMatrixUse.MatrixAccumulator> coopMatMulAdd<
        T : ICoopElement, let saturates : bool, A : ICoopElement, B : ICoopElement, C : ICoopElement,
        let S : MemoryScope, let M : int, let K : int, let N : int>(
        CoopMat<A, S, M, K, CoopMatMatrixUse.MatrixA> a,
        CoopMat<B, S, K, N, CoopMatMatrixUse.MatrixB> b,
        CoopMat<C, S, M, N, CoopMatMatrixUse.MatrixAccumulator> accumulator);
}

extension<T : __BuiltinArithmeticType, let S : MemoryScope, let M : int, let N : int, let R : linalg.CoopMatMatrixUse>
    linalg.CoopMat<T, S, M, N, R> : IArithmetic {}
extension<let S : MemoryScope, let M : int, let N : int, let R : linalg.CoopMatMatrixUse>
    linalg.CoopMat<BFloat16, S, M, N, R> : IArithmetic {}

/// Multiplies each element by a scalar.
linalg.CoopMat<T, S, M, N, R> operator*<T : ICoopElement, let S : MemoryScope, let M : int, let N : int,
    let R : linalg.CoopMatMatrixUse>(linalg.CoopMat<T, S, M, N, R> left, T right);
linalg.CoopMat<T, S, M, N, R> operator*<T : ICoopElement, let S : MemoryScope, let M : int, let N : int,
    let R : linalg.CoopMatMatrixUse>(T left, linalg.CoopMat<T, S, M, N, R> right);
