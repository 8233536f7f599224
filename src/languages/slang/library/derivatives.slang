// Automatic differentiation, and tensors shared with PyTorch.

/// A type that derivatives flow through.
interface IDifferentiable
{
    /// The type of a derivative of this type.
    associatedtype Differential : IDifferentiable;
    /// The derivative that is zero.
    static Differential dzero();
    /// The sum of two derivatives.
    static Differential dadd(Differential left, Differential right);
}

/// A pointer or handle whose derivative is another pointer or handle.
interface IDifferentiablePtrType
{
    /// The type that points at the derivative.
    associatedtype Differential : IDifferentiablePtrType;
}

/// A type whose arithmetic can be differentiated.
interface IDifferentiableArithmetic : IArithmetic, IDifferentiable {}

/// A value whose call can be differentiated, and may change it.
interface IDifferentiableMutatingFunc<Result, each Parameter> : IMutatingFunc<Result, expand each Parameter> {}

/// A value whose call can be differentiated.
interface IDifferentiableFunc<Result, each Parameter>
    : IFunc<Result, expand each Parameter>, IDifferentiableMutatingFunc<Result, expand each Parameter> {}

/// A function with a forward derivative.
[__open]
interface IForwardDifferentiable<Function> {}

/// A function with a backward derivative.
[__open]
interface IBackwardDifferentiable<Function> {}

/// What a forward pass leaves for the backward pass to call.
[__open]
interface IBwdCallable<Function> {}

/// The type of a function's forward derivative.
typealias FwdDiffFuncType<Function> = __Unknown;
/// The type of a function's backward derivative.
typealias BwdDiffFuncType<Function> = __Unknown;
/// The type of the call that makes a function's backward pass.
typealias BwdCallableFuncType<Function, Context> = __Unknown;
/// The type of a function's forward pass, which saves a context.
typealias ApplyForBwdFuncType<Function, Context> = __Unknown;
/// The type of the function that rebuilds what a backward pass needs.
typealias RematFuncType<Function, Context, Callable> = __Unknown;

extension<T : IDifferentiable, let N : int> vector<T, N> : IDifferentiable { typealias Differential = vector<T, N>; }
extension<T : IDifferentiable, let R : int, let C : int> matrix<T, R, C> : IDifferentiable
{
    typealias Differential = matrix<T, R, C>;
}
extension<T : IDifferentiable, let N : int> Array<T, N> : IDifferentiable
{
    typealias Differential = Array<T.Differential, N>;
}
extension<T : IDifferentiablePtrType, let N : int> Array<T, N> : IDifferentiablePtrType
{
    typealias Differential = Array<T.Differential, N>;
}
extension<T : IDifferentiable> Optional<T> : IDifferentiable { typealias Differential = Optional<T.Differential>; }
extension<T : IDifferentiablePtrType> Optional<T> : IDifferentiablePtrType
{
    typealias Differential = Optional<T.Differential>;
}
extension<each T> Tuple<expand each T> : IDifferentiable { typealias Differential = __Unknown; }

/// A value and its derivative.
[__holds("pair")]
struct DifferentialPair<T : IDifferentiable> : IDifferentiable
{
    /// The value.
    property p : T { get; }
    /// The value.
    property v : T { get; }
    /// The derivative.
    property d : T.Differential { get; }
    /// The type of the pair's own derivative.
    typealias Differential = DifferentialPair<T.Differential>;
    /// The type of `d`.
    typealias DifferentialElementType = T.Differential;
    /// Pairs a value with its derivative.
    __init(T primal, T.Differential derivative);
    /// The value.
    T getPrimal();
    /// The derivative.
    T.Differential getDifferential();
}

/// A pointer and the pointer to its derivative.
[__holds("pair")]
struct DifferentialPtrPair<T : IDifferentiablePtrType> : IDifferentiablePtrType
{
    /// The value.
    property p : T { get; }
    /// The value.
    property v : T { get; }
    /// The derivative.
    property d : T.Differential { get; }
    /// The type of the pair's own derivative.
    typealias Differential = DifferentialPtrPair<T.Differential>;
    /// The type of `d`.
    typealias DifferentialElementType = T.Differential;
    /// Pairs a value with its derivative.
    __init(T primal, T.Differential derivative);
}

/// The derivative of what has none.
struct NullDifferential : IDifferentiable
{
    /// The type of its own derivative.
    typealias Differential = NullDifferential;
    /// Unused.
    float dummy;
}

/// Pairs a value with its derivative, or with zero.
DifferentialPair<T> diffPair<T : IDifferentiable>(T primal);
DifferentialPair<T> diffPair<T : IDifferentiable>(T primal, T.Differential derivative);
/// Replaces a pair's value.
void updatePrimal<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal);
/// Replaces a pair's derivative.
void updateDiff<T : IDifferentiable>(inout DifferentialPair<T> pair, T.Differential derivative);
/// Replaces both halves of a pair.
void updatePair<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal, T.Differential derivative);
/// `value`, with no derivative flowing through it.
T detach<T>(T value);

/// Whether `[PreferRecompute]` warns of a function with side effects.
enum SideEffectBehavior
{
    Warn,
    Allow,
}

/// A PyTorch tensor, on the host.
[__open]
struct TorchTensor<T>
{
    /// The number of dimensions.
    uint dims();
    /// The number of elements along a dimension.
    uint size(uint dimension);
    /// The distance between elements along a dimension.
    uint stride(uint dimension);
    /// A view for a kernel to use.
    TensorView<T> getView();
}

/// The shape of a tensor.
interface __Shaped
{
    /// The number of dimensions.
    uint dims();
    /// The number of elements along a dimension.
    uint size(uint dimension);
    /// The distance between elements along a dimension.
    uint stride(uint dimension);
}

/// The elements of a tensor, with up to four indices.
interface __Indexed<T> : __Shaped
{
    /// The element at an index.
    T load(uint index);
    T load<let N : int>(vector<uint, N> index);
    /// Sets the element at an index.
    void store(uint index, T value);
    void store<let N : int>(vector<uint, N> index, T value);
    /// The element at an index.
    __subscript(uint x) -> T { ref; }
    __subscript(uint x, uint y) -> T { ref; }
    __subscript(uint x, uint y, uint z) -> T { ref; }
    __subscript(uint x, uint y, uint z, uint w) -> T { ref; }
    __subscript(uint2 index) -> T { ref; }
    __subscript(uint3 index) -> T { ref; }
    __subscript(uint4 index) -> T { ref; }
}

/// A kernel's view of a PyTorch tensor.
struct TensorView<T> : __Indexed<T>
{
    /// A view of `tensor`.
    __implicit_conversion(400) __init(TorchTensor<T> tensor);
    /// The address of the first element.
    T* data_ptr();
    /// The address of an element.
    T* data_ptr_at(uint index);
    T* data_ptr_at<let N : int>(vector<uint, N> index);
    /// The element at an index.
    T load(uint x, uint y);
    T load(uint x, uint y, uint z);
    T load(uint x, uint y, uint z, uint w);
    T load(uint x, uint y, uint z, uint w, uint v);
    /// Sets the element at an index.
    void store(uint x, uint y, T value);
    void store(uint x, uint y, uint z, T value);
    void store(uint x, uint y, uint z, uint w, T value);
    void store(uint x, uint y, uint z, uint w, uint v, T value);
    /// The element at an index.
    __subscript(uint x, uint y, uint z, uint w, uint v) -> T { ref; }
    /// Atomically adds to an element.
    void InterlockedAdd(uint index, T value, out T original);
    void InterlockedAdd<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically keeps the lesser of an element and `value`.
    void InterlockedMin(uint index, T value, out T original);
    void InterlockedMin<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically keeps the greater of an element and `value`.
    void InterlockedMax<U = T>(uint index, T value, out T original);
    void InterlockedMax<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically applies `&` to an element.
    void InterlockedAnd<U = T>(uint index, T value, out T original);
    void InterlockedAnd<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically applies `|` to an element.
    void InterlockedOr<U = T>(uint index, T value, out T original);
    void InterlockedOr<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically applies `^` to an element.
    void InterlockedXor<U = T>(uint index, T value, out T original);
    void InterlockedXor<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically replaces an element.
    void InterlockedExchange(uint index, T value, out T original);
    void InterlockedExchange<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically replaces an element if it is `expected`.
    void InterlockedCompareExchange(uint index, T expected, T value);
    void InterlockedCompareExchange<let N : int>(vector<uint, N> index, T expected, T value);
}

/// A way to store and gather the derivatives of a tensor's elements.
[__open]
interface IDiffTensorWrapper {}

/// Gathers derivatives by adding them atomically.
[__open]
struct AtomicAdd : IDiffTensorWrapper {}

/// A kernel's view of a tensor and of its derivatives.
struct DiffTensorView<T = float, Gather = AtomicAdd> : __Indexed<T>
{
    /// The values.
    TensorView<T> primal;
    /// The derivatives.
    Gather diff;
    /// A view of values, with or without a place for their derivatives.
    __init(TensorView<T> primal);
    __init(TensorView<T> primal, Gather diff);
    /// As `load`, for an element that one thread reads once, whose derivative needs no atomic sum.
    T loadOnce(uint index);
    T loadOnce<let N : int>(vector<uint, N> index);
    /// As `store`, for an element that one thread writes once.
    void storeOnce(uint index, T value);
    void storeOnce<let N : int>(vector<uint, N> index, T value);
}

/// Waits for the work on PyTorch's CUDA stream.
void syncTorchCudaStream();
