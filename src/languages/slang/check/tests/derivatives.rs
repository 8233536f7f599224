use super::check;

#[test]
fn a_result_needs_the_derivative_of_each_call_in_it() {
    check(
        "
float plain(float x) { return x; }
[ForwardDifferentiable] float forward(float x) { return x; }
float lent(float x) { return x; }
[BackwardDerivativeOf(lent)] void lender(inout DifferentialPair<float> x, float d) {}
[Differentiable] float fine(float x) {
    if (plain(x) > 0) return plain(2.0) * lent(x);
    return no_diff plain(x);
}
[Differentiable] float wrong(float x) {
    float y = plain(x + 1);
//            ^^^^^^^^^^^^ error: invalid-derivative `plain` has no derivative
    return sin(y) * forward(x);
//                  ^^^^^^^^^^ error: invalid-derivative no backward derivative
}",
    );
}

#[test]
fn a_derivative_needs_a_place_to_go() {
    check(
        "
RWStructuredBuffer<float> output;
struct Mixed : IDifferentiable { float kept; no_diff float dropped; };
[Differentiable] Mixed f(float x) {
    Mixed m;
    m.kept = x;
    output[0] = detach(x);
    output[1] = x * 2;
//  ^^^^^^^^^^^^^^^^^ error: invalid-derivative
    m.dropped = x;
//  ^^^^^^^^^^^^^ error: invalid-derivative
    return m;
}",
    );
}

#[test]
fn a_differentiable_loop_needs_a_limit() {
    check(
        "
[Differentiable] float f<let N : int>(float x, int n) {
    for (int i = 0; i < 4; i++) x *= x;
    [MaxIters(8)] for (int i = 0; i < n; i++) x *= x;
    for (int i = 0; i < N; i++) x *= x;
//                  ^^^^^ error: invalid-derivative
    while (x < 3) x *= x;
//         ^^^^^ error: invalid-derivative
    return x;
}",
    );
}

#[test]
fn a_struct_gets_a_differential_of_its_differentiable_fields() {
    check(
        "
struct Same : IDifferentiable { float a; };
struct Less : IDifferentiable { float a; int n; };
[Differentiable] Less scale<T : IFloat>(Less s, T by) { return s; }
void f(Same same, Less less) {
    Same.Differential own = same;
    var pair = diffPair(less);
    var by = diffPair(2.0);
    Less.Differential made = { pair.d.a };
    bwd_diff(scale)(pair, by, made);
    int n = pair.d.n;
//                 ^ error: no-such-member
    Less.Differential other = less;
//                            ^^^^ error: incompatible-types
}",
    );
}

#[test]
fn derivatives_keep_to_their_signatures() {
    check(
        "
interface IModel { [Differentiable] float run(float x); };
struct Model : IModel { float run(float x) { return x; } };
//                            ^^^ error: unmet-requirement not `[Differentiable]`
void back(DifferentialPair<float> x, float d) {}
[BackwardDerivative(back)] float f(float x) { return x; }
//                  ^^^^ error: invalid-derivative make it `inout`
struct Slope : IDifferentiable { typealias Differential = Slope; float dy; };
struct Point : IDifferentiable { typealias Differential = Slope; float y; };
//                                                                     ^ error: invalid-derivative",
    );
}

#[test]
fn derivatives_of_overloads_and_lent_derivatives_are_checked() {
    check(
        "
[Differentiable] float g(float x) { return x; }
[Differentiable] float2 g(float2 x) { return x; }
[ForwardDifferentiable] float forward(float x) { return x; }
float plain(float x) { return x; }
[BackwardDerivativeOf(plain)] void back(inout DifferentialPair<float> x) {}
//                    ^^^^^ error: invalid-derivative must take
[Differentiable] float summed(float x) { return WaveActiveSum(x); }
//                                              ^^^^^^^^^^^^^^^^ error: invalid-derivative
void f(inout DifferentialPair<float> x) {
    float slope = fwd_diff(g)(x).d;
    bwd_diff(forward)(x, 1);
//           ^^^^^^^ error: invalid-derivative no backward derivative
    slope = no_diff sin(slope);
//          ^^^^^^^^^^^^^^^^^^ error: invalid-derivative
}",
    );
}

#[test]
fn the_derivative_of_a_method_takes_its_object_first() {
    check(
        "
struct Line : IDifferentiable {
    float slope;
    [Differentiable] float at(float x) { return slope * x; }
    float plain(float x) { return x; }
    void train(inout DifferentialPair<Line> line, inout DifferentialPair<float> x) { bwd_diff(Line.at)(line, x, 1); }
};
void f(Line line, DifferentialPair<float> x) {
    float slope = fwd_diff(Line.at)(diffPair(line), x).d;
    fwd_diff(Line.at)(line, x);
//                    ^^^^ error: incompatible-types
    bwd_diff(line.at)(x);
//                ^^ error: wrong-argument-count
    bwd_diff(line.plain)(x, 1);
//                ^^^^^ error: invalid-derivative
}",
    );
}
