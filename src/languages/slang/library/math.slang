// Arithmetic on scalars, vectors and matrices. A bound such as `__Floats` covers all three, component by component.

/// The magnitude of `x`, without its sign.
T abs<T : __Numbers>(T x);
/// The magnitude of `x`, without its sign.
T fabs<T : __Floats>(T x);
/// -1, 0 or 1, as `x` is negative, zero or positive.
__Like<T, int> sign<T : __Numbers>(T x);
/// The magnitude of `x` with the sign of `y`.
T copysign<T : __Floats>(T x, T y);
/// The magnitude of `x` with the sign of `y`.
vector<half, N> copysign_half<let N : int>(vector<half, N> x, vector<half, N> y);
/// The magnitude of `x` with the sign of `y`.
vector<float, N> copysign_float<let N : int>(vector<float, N> x, vector<float, N> y);
/// The magnitude of `x` with the sign of `y`.
vector<double, N> copysign_double<let N : int>(vector<double, N> x, vector<double, N> y);
/// The lesser of `x` and `y`.
T min<T : IComparable>(T x, T y);
/// The greater of `x` and `y`.
T max<T : IComparable>(T x, T y);
/// The least of three values.
T min3<T : __Numbers>(T x, T y, T z);
/// The greatest of three values.
T max3<T : __Numbers>(T x, T y, T z);
/// The middle one of three values.
T median3<T : __Numbers>(T x, T y, T z);
/// The lesser of `x` and `y`, or the other if one is NaN.
T fmin<T : __Floats>(T x, T y);
/// The greater of `x` and `y`, or the other if one is NaN.
T fmax<T : __Floats>(T x, T y);
/// The least of three floating-point values.
T fmin3<T : __Floats>(T x, T y, T z);
/// The greatest of three floating-point values.
T fmax3<T : __Floats>(T x, T y, T z);
/// The middle one of three floating-point values.
T fmedian3<T : __Floats>(T x, T y, T z);
/// `x`, held between `low` and `high`.
T clamp<T : __Numbers>(T x, T low, T high);
/// `x`, held between 0 and 1.
T saturate<T : __Floats>(T x);
/// `x + s * (y - x)`: `x` where `s` is 0 and `y` where it is 1.
T lerp<T : __Floats>(T x, T y, T s);
/// 1 where `x` is at least `edge`, else 0.
T step<T : __Floats>(T edge, T x);
/// 0 below `low`, 1 above `high`, and a smooth cubic curve between them.
T smoothstep<T : __Floats>(T low, T high, T x);
/// `a * b + c`, which the hardware may fuse.
T mad<T : __Numbers>(T a, T b, T c);
/// `a * b + c`, rounded once.
T fma<T : __Floats>(T a, T b, T c);
/// `1 / x`, perhaps approximate.
T rcp<T : __Floats>(T x);
/// `x / y`.
T divide<T : __Floats>(T x, T y);
/// `x - y` if that is positive, else 0.
T fdim<T : __Floats>(T x, T y);
/// The remainder of `x / y`, with the sign of `x`.
T fmod<T : __Floats>(T x, T y);

/// The greatest whole number that is not above `x`.
T floor<T : __Floats>(T x);
/// The least whole number that is not below `x`.
T ceil<T : __Floats>(T x);
/// `x` without its fraction, so rounded towards zero.
T trunc<T : __Floats>(T x);
/// The whole number nearest to `x`.
T round<T : __Floats>(T x);
/// The whole number nearest to `x`; a half goes to the even one.
T rint<T : __Floats>(T x);
/// `x - floor(x)`, from 0 up to 1.
T frac<T : __Floats>(T x);
/// `x - floor(x)`, from 0 up to 1.
T fract<T : __Floats>(T x);
/// Splits `x` into its fraction, which is returned, and its whole part. Both have the sign of `x`.
T modf<T : __Floats>(T x, out T whole);
/// Splits `x` into a mantissa, which is returned, and a power of two.
T frexp<T : __Floats>(T x, out __Like<T, int> exponent);
/// `x` times two to the power `exponent`.
T ldexp<T : __Floats>(T x, T exponent);
T ldexp<T : __Floats, Power : __Integers>(T x, Power exponent);
/// The next value after `x` that the type can hold, in the direction of `y`.
T nextafter<T : __Floats>(T x, T y);
/// Whether `x` is neither infinite nor NaN.
__Like<T, bool> isfinite<T : __Floats>(T x);
/// Whether `x` is infinite.
__Like<T, bool> isinf<T : __Floats>(T x);
/// Whether `x` is not a number.
__Like<T, bool> isnan<T : __Floats>(T x);

/// The square root of `x`.
T sqrt<T : __Floats>(T x);
/// `1 / sqrt(x)`.
T rsqrt<T : __Floats>(T x);
/// `x` to the power `y`.
T pow<T : __Floats>(T x, T y);
/// `x`, which must not be negative, to the power `y`.
T powr<T : __Floats>(T x, T y);
/// e to the power `x`.
T exp<T : __Floats>(T x);
/// Two to the power `x`.
T exp2<T : __Floats>(T x);
/// Ten to the power `x`.
T exp10<T : __Floats>(T x);
/// The natural logarithm of `x`.
T log<T : __Floats>(T x);
/// The logarithm of `x` to base two.
T log2<T : __Floats>(T x);
/// The logarithm of `x` to base ten.
T log10<T : __Floats>(T x);

/// An angle in radians, converted to degrees.
T degrees<T : __Floats>(T x);
/// An angle in degrees, converted to radians.
T radians<T : __Floats>(T x);
/// The sine of an angle in radians.
T sin<T : __Floats>(T x);
/// The cosine of an angle in radians.
T cos<T : __Floats>(T x);
/// The tangent of an angle in radians.
T tan<T : __Floats>(T x);
/// The sine and the cosine of an angle in radians.
void sincos<T : __Floats>(T x, out T sine, out T cosine);
/// The sine of `x` times pi.
T sinpi<T : __Floats>(T x);
/// The cosine of `x` times pi.
T cospi<T : __Floats>(T x);
/// The tangent of `x` times pi.
T tanpi<T : __Floats>(T x);
/// The angle in radians whose sine is `x`.
T asin<T : __Floats>(T x);
/// The angle in radians whose cosine is `x`.
T acos<T : __Floats>(T x);
/// The angle in radians whose tangent is `x`.
T atan<T : __Floats>(T x);
/// The angle of the point (`x`, `y`) from the x axis, between -pi and pi.
T atan2<T : __Floats>(T y, T x);
/// The hyperbolic sine of `x`.
T sinh<T : __Floats>(T x);
/// The hyperbolic cosine of `x`.
T cosh<T : __Floats>(T x);
/// The hyperbolic tangent of `x`.
T tanh<T : __Floats>(T x);
/// The inverse hyperbolic sine of `x`.
T asinh<T : __Floats>(T x);
/// The inverse hyperbolic cosine of `x`.
T acosh<T : __Floats>(T x);
/// The inverse hyperbolic tangent of `x`.
T atanh<T : __Floats>(T x);

/// Whether every component is true or not zero.
bool all<T : __Values>(T x);
/// Whether some component is true or not zero.
bool any<T : __Values>(T x);
/// The sum of the products of the components.
__Scalar<T> dot<T : __Numbers>(T x, T y) where T : __NotMatrix;
BFloat16 dot<let N : int>(vector<BFloat16, N> x, vector<BFloat16, N> y);
/// The vector at right angles to both, as long as the area that they span.
vector<T, 3> cross<T : __BuiltinArithmeticType>(vector<T, 3> left, vector<T, 3> right);
/// The Euclidean length of `x`.
__Scalar<T> length<T : __Floats>(T x) where T : __NotMatrix;
/// The length of `x - y`.
__Scalar<T> distance<T : __Floats>(T x, T y) where T : __NotMatrix;
/// `x` scaled to length 1.
T normalize<T : __Floats>(T x) where T : __NotMatrix;
/// The direction of `incident` after it bounces off a surface.
T reflect<T : __Floats>(T incident, T normal) where T : __NotMatrix;
/// The direction of `incident` after it enters a surface; `eta` is the ratio of the refractive indices.
T refract<T : __Floats>(T incident, T normal, __Scalar<T> eta) where T : __NotMatrix;
/// `normal`, turned round if `reference` does not face against `incident`.
T faceforward<T : __Floats>(T normal, T incident, T reference) where T : __NotMatrix;
/// The distance vector of fixed-function lighting: `(1, x.y * y.y, x.z, y.w)`.
vector<T, 4> dst<T : __BuiltinFloatingPointType>(vector<T, 4> x, vector<T, 4> y);
/// Blinn-Phong coefficients: `(1, diffuse, specular, 1)`.
float4 lit(float normalDotLight, float normalDotHalf, float exponent);
/// The product of linear algebra. A vector on the left is a row, and one on the right a column.
T mul<T : __BuiltinArithmeticType>(T left, T right);
vector<T, N> mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> left, T right);
vector<T, N> mul<T : __BuiltinArithmeticType, let N : int>(T left, vector<T, N> right);
T mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> left, vector<T, N> right);
matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(matrix<T, R, C> left, T right);
matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(T left, matrix<T, R, C> right);
vector<T, C> mul<T : __BuiltinType, let R : int, let C : int>(vector<T, R> left, matrix<T, R, C> right);
vector<T, R> mul<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> left, vector<T, C> right);
matrix<T, R, C> mul<T : __BuiltinType, let R : int, let N : int, let C : int>(
    matrix<T, R, N> left, matrix<T, N, C> right);
/// The matrix with rows and columns exchanged.
matrix<T, C, R> transpose<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> m);
/// The determinant of a square matrix.
T determinant<T : __BuiltinArithmeticType, let N : int>(matrix<T, N, N> m);
