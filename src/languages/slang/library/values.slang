// Optionals, tuples, strings, pointers, and functions over any type.

/// A value of `T`, or `none`.
[__holds("optional")]
struct Optional<T> : IDefaultInitializable
{
    /// Holds `value`, or nothing if there is no argument.
    __init();
    __init(T value);
    __implicit_conversion(400) __init<let present : bool>(Conditional<T, present> value);
    /// Whether there is a value.
    property hasValue : bool { get; }
    /// The value, which must be there.
    property value : T { get; }
}

/// A `T` if `hasValue` is true; otherwise nothing, taking no room and no binding.
[__holds("conditional")]
struct Conditional<T, let hasValue : bool>
{
    /// Holds `value` if `hasValue` is true.
    __implicit_conversion(400) __init(T value);
    /// The value, or `none` if `hasValue` is false.
    Optional<T> get();
    /// Replaces the value if `hasValue` is true.
    [mutating] void set(T value);
}

extension<each T> Tuple<expand each T> : IComparable {}

/// A tuple of the arguments.
[__tuple] Tuple<expand each T> makeTuple<each T>(expand each T values);
/// One tuple with the elements of `first` and then those of `second`.
__Unknown concat(__Unknown first, __Unknown second);
/// An array with `element` in every place.
Array<T, N> makeArrayFromElement<T, let N : int>(T element);

/// Text. On a GPU only literals exist, for `getStringHash` and `printf`.
struct String
{
    /// The text of a number, or a copy of a C string.
    __init<T : __BuiltinArithmeticType>(T value);
    __implicit_conversion(400) __init(NativeString value);
    /// The length in bytes.
    int64_t getLength();
    /// The length in bytes.
    property length : int { get; }
}

/// Another name for `String`.
typedef String string;

/// A C string: a pointer to bytes that end with a zero.
struct NativeString
{
    /// Points at the bytes of `value`, or at nothing.
    __init();
    __implicit_conversion(400) __init(String value);
    /// The length in bytes.
    int getLength();
    /// The address of the first byte.
    Ptr<void> getBuffer();
    /// The length in bytes.
    property length : int { get; }
}

/// A 32-bit hash of a string literal, made when compiling.
int getStringHash(String text);

/// Where a pointer points.
enum AddressSpace : uint64_t
{
    /// Memory of the device, reached by a 64-bit address.
    Device,
    /// Memory that a thread group shares.
    GroupShared,
    /// The inputs of a stage.
    VaryingInput,
}

/// What may be done through a pointer.
enum Access : uint64_t
{
    /// Reading and writing.
    ReadWrite,
    /// Only reading; others may write.
    Read,
    /// Only reading; nobody writes.
    Immutable,
}

/// The threads among which an access to memory is coherent.
enum MemoryScope : int
{
    /// Those of every device.
    CrossDevice,
    /// Those of one device.
    Device,
    /// Those of one thread group.
    Workgroup,
    /// Those of one wave.
    Subgroup,
    /// The thread itself.
    Invocation,
    /// Those of one queue family.
    QueueFamily,
}

/// A pointer to memory that nobody writes.
typealias ImmutablePtr<T, let space : AddressSpace = AddressSpace.Device, L = DefaultDataLayout> =
    Ptr<T, Access.Immutable, space, L>;
/// A pointer to device memory that is laid out under the rules `L`.
typealias LayoutPtr<T, L> = Ptr<T, Access.ReadWrite, AddressSpace.Device, L>;
/// A reference to a place that holds a `T`.
typealias Ref<T, let access : Access = Access.ReadWrite, let space : AddressSpace = AddressSpace.Device> = T;
/// The type of an `out` parameter.
typealias OutParam<T> = T;
/// The type of an `inout` parameter.
typealias BorrowInOutParam<T> = T;
/// The type of a `__constref` parameter.
typealias BorrowInParam<T> = T;
/// The type of a `__ref` parameter.
typealias RefParam<T> = T;
/// The type of `nullptr`.
typealias NullPtr = __Unknown;
/// A pointer to a host object that does not count as a reference to it.
typealias NativeRef<T> = __Unknown;

/// Reads through a pointer that is known to be a multiple of `alignment`.
T loadAligned<let alignment : int, T>(T* address);
/// Writes through a pointer that is known to be a multiple of `alignment`.
void storeAligned<let alignment : int, T>(T* address, T value);
/// Reads what the threads of `scope` have made visible.
T loadCoherent<let alignment : int, let scope : MemoryScope, T>(T* address);
/// Writes so that the threads of `scope` can see the value.
void storeCoherent<let alignment : int, let scope : MemoryScope, T>(T* address, T value);

/// A 64-bit address of read-only elements in device memory.
[__holds("pointer")]
struct ConstBufferPointer<T, let alignment : int = 16>
{
    /// Points at `address`.
    __implicit_conversion(400) __init(T* address);
    __init(uint64_t address);
    /// The first element.
    T get();
    /// The element at `index`.
    __subscript(int index) -> T { get; }
    /// The same address as a plain pointer.
    T* getPtr();
    /// Points at `address`.
    static ConstBufferPointer<T> fromUInt(uint64_t address);
    /// The address as an integer.
    uint64_t toUInt();
    /// Whether the address is not null.
    bool isValid();
}

/// Vulkan's additions to HLSL.
[__open]
namespace vk
{
    /// A 64-bit address of a value in device memory.
    [__holds("pointer")] [__open]
    struct BufferPointer<T, let alignment : int = 0>
    {
        /// Points at `address`.
        __init(T* address);
        __init(uint64_t address);
        /// The value that is pointed at.
        __Unknown Get();
        /// The same address as a plain pointer.
        T* getPtr();
    }

    /// The same address as a pointer to a base type.
    BufferPointer<U, alignment> static_pointer_cast<U, let alignment : int = 0>(__Unknown pointer);
    /// The same address as a pointer to any type.
    BufferPointer<U, alignment> reinterpret_pointer_cast<U, let alignment : int = 0>(__Unknown pointer);
    /// Reads a value from a 64-bit device address.
    T RawBufferLoad<T = uint>(uint64_t address, uint alignment = 4);
    /// Writes a value to a 64-bit device address.
    void RawBufferStore<T>(uint64_t address, T value, uint alignment = 4);
}

/// `ifTrue` where `condition` holds and `ifFalse` elsewhere. Both are always evaluated.
T select<T>(bool condition, T ifTrue, T ifFalse);
vector<T, N> select<T, let N : int>(vector<bool, N> condition, vector<T, N> ifTrue, vector<T, N> ifFalse);
matrix<T, R, C> select<T, let R : int, let C : int>(
    matrix<bool, R, C> condition, matrix<T, R, C> ifTrue, matrix<T, R, C> ifFalse);
/// Logical and of each pair of components. Both operands are always evaluated.
__Like<T, bool> and<T : __Values>(T left, T right);
/// Logical or of each pair of components. Both operands are always evaluated.
__Like<T, bool> or<T : __Values>(T left, T right);

/// The bits of `value` as a `T` of the same size.
T bit_cast<T, U>(U value);
/// The scalars of `value`, packed tightly and read back as a `T`.
T reinterpret<T, U>(U value);
/// A value of the interface `T`, whose concrete type is chosen at run time by `typeId`.
T createDynamicObject<T, U>(uint typeId, U value);
T createDynamicObject<T>(uint typeId);
/// Says that a variable is left unused on purpose.
void unused<T>(inout T value);
/// Says that an `out` parameter is left unset on purpose.
void unmodified<T>(out T value);
/// Promises that `value` is the same in every thread.
T asDynamicUniform<T>(T value);
/// Says that an index into an array of resources may differ between the threads of a wave.
T NonUniformResourceIndex<T>(T index);
/// Stops compilation with `message` unless `condition` holds.
[__assertion] void static_assert(bool condition, NativeString message);
/// Writes formatted text to the debug output.
void printf<each T>(NativeString format, expand each T values);
/// Ends the draw or dispatch, with a formatted message if one is given.
void abort();
void abort<each T>(NativeString format, expand each T values);
/// Stops in the debugger, if one is attached.
void debugBreak();

/// The declarations on which an attribute of one's own may stand.
enum _AttributeTargets
{
    /// Structs.
    Struct,
    /// Variables and fields.
    Var,
    /// Functions.
    Function,
    /// Parameters.
    Param,
}
