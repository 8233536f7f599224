use super::check;

#[test]
fn a_template_is_checked_alone_and_in_each_instance() {
    check(
        "
template <typename T> float depth(T v) { return v.z + missing; }
//                                                    ^^^^^^^ error: undefined-name
//                                                ^ error: no-such-member in `depth<float2>`
template <typename T> float never(T v) { return v.nothing; }
float f() { return depth(float3(1, 2, 3)) + depth(float2(1, 2)); }
",
    );
}

#[test]
fn specialisations_are_chosen_by_their_patterns() {
    check(
        "
template <typename T> struct Lanes { static const uint count = 1; using scalar = T; };
template <typename T, int N> struct Lanes<vector<T, N> > { static const uint count = N; using scalar = T; };
template <> struct Lanes<float4> { static const uint count = 40; };
template <uint N> struct Sum { static const uint value = N + Sum<N - 1>::value; };
template <> struct Sum<0> { static const uint value = 0; };
_Static_assert(Lanes<int>::count == 1 && Lanes<uint3>::count == 3 && Lanes<float4>::count == 40, \"\");
_Static_assert(Sum<4>::value != 10, \"\");
// error: assertion-failed
Lanes<float4>::scalar none;
//             ^^^^^^ error: no-such-member
",
    );
}

#[test]
fn a_substitution_that_fails_removes_an_overload() {
    check(
        "
template <bool B, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };
template <typename T> typename enable_if<sizeof(T) == 4, float2>::type pick(T x) { return 0; }
template <typename T> typename enable_if<sizeof(T) == 8, float3>::type pick(T x) { return 0; }
float f(double d, float s) { return pick(d).z + pick(s).z; }
//                                                      ^ error: no-such-member
",
    );
}

#[test]
fn operators_are_members() {
    check(
        "
struct Angle {
    float turns;
    Angle operator+(Angle other) { Angle sum = { turns + other.turns }; return sum; }
    float operator[](uint i) { return turns; }
};
Angle operator-(Angle a, Angle b) { return a; }
// error: malformed-declaration only by a member
float f(Angle a) { return (a + a).turns + a[0]; }
",
    );
}
