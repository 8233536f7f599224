// The core interfaces, and how the built-in types conform to them.

/// Another name for `uint`.
typedef uint UINT;
/// Another name for `uint`, from Direct3D 9.
typedef uint dword;
/// An unsigned integer as wide as a pointer.
typedef uintptr_t size_t;
/// An unsigned integer as wide as a pointer.
typedef uintptr_t usize_t;
/// A signed integer as wide as a pointer.
typedef intptr_t ssize_t;

/// A type that can be made with no arguments.
interface IDefaultInitializable
{
    /// Makes the default value.
    __init();
}

/// A type whose values can be tested for equality and order.
interface IComparable
{
    /// Whether this is the same value as `other`.
    bool equals(This other);
    /// Whether this comes before `other`.
    bool lessThan(This other);
    /// Whether this comes before `other` or is the same.
    bool lessThanOrEquals(This other);
}

/// A type with a least and a greatest value.
interface IRangedValue
{
    /// The greatest finite value.
    static const This maxValue;
    /// The least finite value.
    static const This minValue;
}

/// A type with the arithmetic operators.
interface IArithmetic : IComparable
{
    /// Converts an integer.
    __init(int value);
    __init(This value);
    /// `this + other`.
    This add(This other);
    /// `this - other`.
    This sub(This other);
    /// `this * other`.
    This mul(This other);
    /// `this / other`.
    This div(This other);
    /// `this % other`.
    This mod(This other);
    /// `-this`.
    This neg();
}

/// A type with the bitwise and logical operators.
interface ILogical : IComparable
{
    /// Converts an integer.
    __init(int value);
    /// `this << count`.
    This shl(int count);
    /// `this >> count`.
    This shr(int count);
    /// `this & other`.
    This bitAnd(This other);
    /// `this | other`.
    This bitOr(This other);
    /// `this ^ other`.
    This bitXor(This other);
    /// `~this`.
    This bitNot();
    /// `this && other`.
    This and(This other);
    /// `this || other`.
    This or(This other);
    /// `!this`.
    This not();
}

/// A type that behaves as an integer, or as a vector of them.
interface IInteger : IArithmetic, ILogical
{
    /// Converts a 64-bit integer.
    __init(int64_t value);
    /// The value as an `int`.
    int toInt();
    /// The value as an `int64_t`.
    int64_t toInt64();
    /// The value as a `uint`.
    uint toUInt();
    /// The value as a `uint64_t`.
    uint64_t toUInt64();
}

/// A type that behaves as a floating-point number, or as a vector or matrix of them.
interface IFloat : IArithmetic, IDifferentiable
{
    /// Converts a `float`.
    __init(float value);
    /// The value as a `float`.
    float toFloat();
    /// The value with each component multiplied by `factor`.
    This scale<T : __BuiltinFloatingPointType>(T factor);
}

/// A sequence that can be counted and read by index.
interface IArray<T>
{
    /// The number of elements.
    int getCount();
    /// The element at `index`.
    __subscript(int index) -> T { get; }
}

/// A sequence that can be counted, and read and written by index.
interface IRWArray<T> : IArray<T>
{
    /// The element at `index`.
    __subscript(int index) -> T { get; set; }
}

/// A value that can be called, and that a call may change.
interface IMutatingFunc<Result, each Parameter>
{
    /// Makes the call.
    [mutating] Result operator()(expand each Parameter arguments);
}

/// A value that can be called, such as a lambda.
interface IFunc<Result, each Parameter> : IMutatingFunc<Result, expand each Parameter>
{
    /// Makes the call.
    Result operator()(expand each Parameter arguments);
}

/// A scalar, vector or matrix of booleans or numbers.
interface __Values {}
/// A scalar, vector or matrix of numbers.
interface __Numbers : __Values, IComparable {}
/// A scalar, vector or matrix of booleans or integers.
interface __Bits : __Values {}
/// A scalar, vector or matrix of integers.
interface __Integers : __Numbers, __Bits {}
/// A number, or a vector of `half`.
interface __AtomicNumbers : __Numbers {}
/// A scalar, vector or matrix of floating-point numbers.
interface __Floats : __Numbers {}

/// A scalar or a vector.
interface __NotMatrix {}

/// A built-in scalar.
interface __BuiltinType : __Values, __NotMatrix {}
/// A built-in scalar with the logical operators: `bool` or an integer.
interface __BuiltinLogicalType : __BuiltinType, ILogical, __Bits {}
/// A built-in scalar number.
interface __BuiltinArithmeticType : __BuiltinType, IArithmetic, ICoopElement, ITexelElement, __AtomicNumbers {}
/// A built-in scalar number that can be negative.
interface __BuiltinSignedArithmeticType : __BuiltinArithmeticType {}
/// A built-in integer.
interface __BuiltinIntegerType : __BuiltinArithmeticType, IInteger, __Integers {}
/// `int` or `uint`.
interface __BuiltinInt32Type : __BuiltinIntegerType {}
/// `int64_t` or `uint64_t`.
interface __BuiltinInt64Type : __BuiltinIntegerType {}
/// A built-in scalar that stands for a real number.
interface __BuiltinRealType : __BuiltinSignedArithmeticType {}
/// `half`, `float` or `double`.
interface __BuiltinFloatingPointType : __BuiltinRealType, IFloat, IFloatingPointCoopElement, __Floats
{
    /// The nearest value to pi.
    static This getPi();
}

/// Any enum.
interface __EnumType : ILogical
{
    /// The integer type that holds the enum's values.
    associatedtype __Tag : __BuiltinIntegerType;
    /// The case with this value.
    __init(__Tag value);
}

interface __Scalars : IRangedValue, IDefaultInitializable {}
interface __Unsigned : __BuiltinIntegerType, __BuiltinLogicalType, __Scalars {}
interface __Signed : __Unsigned, __BuiltinSignedArithmeticType {}
interface __Real : __BuiltinFloatingPointType, IArithmeticAtomicable, IDifferentiableArithmetic, __Scalars {}

extension bool : __BuiltinLogicalType, __Scalars {}
extension int8_t : __Signed {}
extension int16_t : __Signed {}
extension int : __Signed, __BuiltinInt32Type, IBitAtomicable {}
extension int64_t : __Signed, __BuiltinInt64Type, IBitAtomicable {}
extension intptr_t : __Signed
{
    /// The width in bytes.
    static const int size;
}
extension uint8_t : __Unsigned {}
extension uint16_t : __Unsigned {}
extension uint : __Unsigned, __BuiltinInt32Type, IBitAtomicable {}
extension uint64_t : __Unsigned, __BuiltinInt64Type, IBitAtomicable {}
extension uintptr_t : __Unsigned
{
    /// The width in bytes.
    static const int size;
}
extension half : __Real { typealias Differential = half; }
extension float : __Real { typealias Differential = float; }
extension double : __Real { typealias Differential = double; }

extension<T, let N : int> Array<T, N> : IRWArray<T> {}

extension<T, let N : int> vector<T, N> : IRWArray<T>, IDefaultInitializable
{
    /// The type of each component.
    typealias Element = T;
}
extension<T : __BuiltinType, let N : int> vector<T, N> : __Values, __NotMatrix {}
extension<T : __BuiltinArithmeticType, let N : int> vector<T, N> : __Numbers, ITexelElement {}
extension<T : __BuiltinLogicalType, let N : int> vector<T, N> : __Bits {}
extension<T : __BuiltinArithmeticType> vector<T, 1> : __AtomicNumbers {}
extension<let N : int> vector<half, N> : __AtomicNumbers {}
extension<T : __BuiltinIntegerType, let N : int> vector<T, N> : IInteger, __Integers {}
extension<T : __BuiltinFloatingPointType, let N : int> vector<T, N> : IFloat, IDifferentiableArithmetic, __Floats {}

extension<T, let R : int, let C : int> matrix<T, R, C> : IRWArray<vector<T, C>>, IDefaultInitializable {}
extension<T : __BuiltinType, let R : int, let C : int> matrix<T, R, C> : __Values {}
extension<T : __BuiltinArithmeticType, let R : int, let C : int> matrix<T, R, C> : __Numbers {}
extension<T : __BuiltinLogicalType, let R : int, let C : int> matrix<T, R, C> : __Bits {}
extension<T : __BuiltinIntegerType, let R : int, let C : int> matrix<T, R, C> : __Integers {}
extension<T : __BuiltinFloatingPointType, let R : int, let C : int> matrix<T, R, C>
    : IFloat, IDifferentiableArithmetic, __Floats {}

/// As a matrix's fourth argument: each row is stored in one piece.
static const int kRowMajorMatrixLayout = 1;
/// As a matrix's fourth argument: each column is stored in one piece.
static const int kColumnMajorMatrixLayout = 2;

/// Calls `equals`.
bool operator==<T : IComparable>(T left, T right);
/// The opposite of `equals`.
bool operator!=<T : IComparable>(T left, T right);
/// Calls `lessThan`.
bool operator< <T : IComparable>(T left, T right);
/// Calls `lessThan` with the operands swapped.
bool operator> <T : IComparable>(T left, T right);
/// Calls `lessThanOrEquals`.
bool operator<=<T : IComparable>(T left, T right);
/// Calls `lessThanOrEquals` with the operands swapped.
bool operator>=<T : IComparable>(T left, T right);
/// Calls `add`.
T operator+<T : IArithmetic>(T left, T right);
T operator+<T : IArithmetic>(T value);
/// Calls `sub`, or `neg` for one operand.
T operator-<T : IArithmetic>(T left, T right);
T operator-<T : IArithmetic>(T value);
/// Calls `mul`.
T operator*<T : IArithmetic>(T left, T right);
/// Calls `div`.
T operator/<T : IArithmetic>(T left, T right);
/// Calls `mod`.
T operator%<T : IArithmetic>(T left, T right);
/// Calls `bitAnd`.
T operator&<T : ILogical>(T left, T right);
/// Calls `bitOr`.
T operator|<T : ILogical>(T left, T right);
/// Calls `bitXor`.
T operator^<T : ILogical>(T left, T right);
/// Calls `and`.
T operator&&<T : ILogical>(T left, T right);
/// Calls `or`.
T operator||<T : ILogical>(T left, T right);
/// Calls `bitNot`.
T operator~<T : ILogical>(T value);
/// Calls `not`.
T operator!<T : ILogical>(T value);
