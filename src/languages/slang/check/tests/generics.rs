use super::check;
use crate::testing::{Project, with_large_stack};

#[test]
fn arguments_are_inferred_and_held_to_their_constraints() {
    check(
        "
interface ILight { associatedtype Sample; Sample sample(); };
struct Sun : ILight { typealias Sample = float3; float3 sample() { return 1; } };
L.Sample take<L : ILight>(L light) { return light.sample(); }
vector<T, N> twice<T : __BuiltinArithmeticType, let N : int>(vector<T, N> v) { return v + v; }
T make<T>();
void f(Sun sun) {
    float3 a = twice(take(sun));
    int b = make<int>();
    take(a);
//  ^^^^ error: unmet-constraint `float3` does not conform to `ILight`
    make();
//  ^^^^ error: generic-arguments
}",
    );
}

#[test]
fn a_parameter_has_only_what_its_constraints_give() {
    check(
        "
interface ISized { int size(); };
int f<T, U>(T t, U u) where T : ISized {
    T copy = t;
    u = t;
//      ^ error: incompatible-types
    return t.size() + u.size();
//                      ^^^^ error: no-such-member
}
T g<T : IFloat>(T x) { return x < x || x > x || x >= x ? x * x : x + T(1); }",
    );
}

#[test]
fn extensions_add_members_and_conformances() {
    check(
        "
interface IHalf { This half(); };
struct Box<T> { T content; };
extension float : IHalf { float half() { return this / 2; } }
extension<T : IHalf> Box<T> { T part() { return content.half(); } }
extension<T : IHalf> T { T quarter() { return this.half().half(); } }
void f(Box<float> a, Box<int> b) {
    float x = a.part().quarter();
    b.part();
//    ^^^^ error: no-such-member
}",
    );
}

#[test]
fn a_generic_type_takes_its_own_kind_and_number_of_arguments() {
    check(
        "
struct Grid<T, let N : int = 4> { T cells[N]; };
static Grid<float> fine;
static Grid<float, 2, 2> many;
//     ^^^^^^^^^^^^^^^^^ error: generic-arguments
static Grid<3> value;
//     ^^^^^^^ error: generic-arguments must be a type
static Grid bare;
//     ^^^^ error: generic-arguments
void late<A : IArray<B>, B>() {}
//            ^^^^^^^^^ error: invalid-generic",
    );
}

#[test]
fn expansion_past_the_limit_is_one_error() {
    let aliases = |count: usize| {
        let each = (1..=count).map(|n| format!("typealias T{n} = Box<T{}>;\n", n - 1));
        format!("struct Box<T> {{ T* content; }};\ntypealias T0 = int;\n{}", each.collect::<String>())
    };
    with_large_stack(|| {
        check(&aliases(255));
        check(&format!("{}// error: limit-exceeded 256 levels\ntypealias Next = Box<T256>;", aliases(256)));
    });
}

#[test]
fn a_type_that_doubles_at_each_step_stays_cheap() {
    let each = (1..=100).map(|n| format!("typealias T{n} = Pair<T{0}, T{0}>;\n", n - 1));
    let source = format!("struct Pair<A, B> {{ A* a; B* b; }};\ntypealias T0 = int;\n{}", each.collect::<String>());
    check(&format!("{source}int f(T100 pair) {{ return pair; }}\n// error: incompatible-types"));
}

#[test]
fn runaway_types_and_lists_end() {
    let steps = |count: usize, line: fn(usize) -> String| (1..=count).map(line).collect::<String>();
    let tuples = steps(60, |n| format!("typedef Tuple<A{0}, A{0}> A{n}; typedef Tuple<B{0}, B{0}> B{n};\n", n - 1));
    let empties = steps(60, |n| format!("struct E{n} {{ E{0} a; E{0} b; }};\n", n - 1));
    let chain = steps(600, |n| format!("static const int C{} = C{n};\n", n - 1));
    with_large_stack(|| {
        check(&format!("typedef int A0; typedef float B0;\n{tuples}B60 f(A60 a) {{ return a; }}"));
        check(&format!("struct E0 {{}};\n{empties}void f() {{ E60 e = {{ 1 }}; }}"));
        check(&format!("static int x = {}\"text\"{};\n// error: incompatible-types", "{".repeat(60), "}".repeat(60)));
        let project = Project::new(&[("main.slang", &format!("{chain}static const int C600 = 1;"))]);
        let codes: Vec<_> = project.diagnostics("main.slang").iter().map(|found| found.rule.code).collect();
        assert_eq!(codes, ["limit-exceeded"]);
    });
}

#[test]
fn looser_forms_that_slangc_takes_are_accepted() {
    check(
        "
interface IBase {};
interface IDerived : IBase {};
extension<T : IBase> T : IDerived {}
extension<int N> Array<float, N> { float first() { return this[0]; } }
namespace inner { int one() { return 1; } }
namespace outer { using inner; }
using outer;
Ref<uint> slot() { static uint stored; return stored; }
bool isSet<E : __EnumType>(E flag) { return flag; }
Optional<float> widen(Optional<int> value, float pair[2]) {
    slot() = one() + int(pair.first());
    return value;
}",
    );
}

#[test]
fn an_extension_applies_inside_itself_and_to_every_layout_of_matrix() {
    check(
        "
interface IGrid<T, let D : int> { T read(); T load(int[D] index); };
extension<T, G : IGrid<T, 2>> G {
    T load(int x, int y) { return this.read(); }
    T corner() { return this.load(0, 0); }
}
interface ICounted { static int count(); };
extension<T, let R : int, let C : int, let L : int> matrix<T, R, C, L> : ICounted { static int count() { return R * C; } }
int f() { const float k[3] = float[](1, 2, 3); return float2x2.count(); }",
    );
}

#[test]
fn the_arguments_of_a_pack_are_checked() {
    check(
        "
interface ILight {};
struct Sun : ILight {};
struct Rock {};
void take<T>(T item) {}
void shine<each T : ILight>(expand each T lights) where nonempty(T) {
    expand take(each lights);
    take(each lights);
//       ^^^^^^^^^^^ error: invalid-generic
}
struct Late<each T, U> {};
//                  ^ error: invalid-generic
void f(Sun sun, Rock rock) {
    shine(sun, sun);
    shine(sun, rock);
//  ^^^^^ error: unmet-constraint `Rock`
    shine();
//  ^^^^^ error: unmet-constraint at least 1
    makeTuple(1, sun)._2;
//                    ^^ error: no-such-member
}",
    );
}

#[test]
fn cooperative_vectors_have_checked_operations() {
    check(
        "
ByteAddressBuffer weights;
CoopVec<half, 4> f(CoopVec<int, 4> whole) {
    let input = coopVecLoad<8, half>(weights);
    let kind = CoopVecComponentType.Float16;
    CoopVec<half, 4> wrong = exp(input);
//                           ^^^^^^^^^^ error: incompatible-types
    return coopVecMatMul<half, 4, 8>(input, kind, weights, 0, kind, CoopVecMatrixLayout.RowMajor, false, 16);
}",
    );
}

/// Each of these once looked at all the others, in every order.
#[test]
fn constrained_blanket_extensions_do_not_need_one_another() {
    let extension = |n| {
        format!(
            "extension<T : IDifferentiable, G : IGrid<T, {n}>> G where T.Differential : IAdd {{
                T load{n}(T.Differential d) {{ return this.read(); }}
            }}\n"
        )
    };
    let start = "interface IAdd {}; interface IGrid<T : IDifferentiable, let D : int> { T read(); };\n";
    check(&format!("{start}{}", (0..100).map(extension).collect::<String>()));
}

#[test]
fn an_equality_loosens_only_the_types_in_it() {
    check(
        "
interface ISource { associatedtype Value; Value get(); };
int f<S : ISource>(S source) where S.Value == int {
    source.put();
//         ^^^ error: no-such-member
    return source.get() + 1;
}
struct Pair { void pick(int a, float b) {} void pick(float a, int b) {} };
void g(Pair pair) { pair.pick(1, 1); }
//                       ^^^^ error: no-matching-call equally well",
    );
}

#[test]
fn a_where_clause_makes_two_types_one() {
    check(
        "
interface ISource { associatedtype Item; Item next(); };
struct Light { float power; };
float power<S : ISource>(S source) where S.Item == Light {
    Light light = source.next();
    S.Item item = light;
    return item.power + source.next().colour;
//                                    ^^^^^^ error: no-such-member
}
B.Item pass<A : ISource, B : ISource>(A a) where A.Item == B.Item {
    int wrong = a.next();
//              ^^^^^^^^ error: incompatible-types
    return a.next();
}
float sure<S : ISource>(S source) where Light == S.Item { return power(source); }
float unsure<S : ISource>(S source) { return power(source); }
//                                           ^^^^^ error: unmet-constraint
int narrow<T>(T value) where int(T) { return value.x; }
//                                                 ^ error: no-such-member",
    );
}

#[test]
fn a_constructor_infers_no_generic_argument() {
    check(
        "
void f() {
    let pair = DifferentialPair<float>(1, 2);
    let other = DifferentialPair(1.0, 2.0);
//              ^^^^^^^^^^^^^^^^ error: generic-arguments
    let two = vector(1.0, 2.0);
//            ^^^^^^ error: generic-arguments
}",
    );
}

#[test]
fn an_element_of_a_pack_has_the_bounds_of_the_pack() {
    check(
        "
interface IShape { float area(); };
struct Group<each T : IShape> {};
void add(inout float sum, float area) { sum += area; }
void total<each T : IShape>(inout float sum, expand each T shapes) {
    expand add(sum, (each shapes).area());
    expand add(sum, (each shapes).size());
//                                ^^^^ error: no-such-member
    expand add(sum, each sum);
//                       ^^^ error: invalid-generic needs a pack
    expand sum;
//         ^^^ error: invalid-generic no `each`
    Group<int> group;
//  ^^^^^^^^^^ error: unmet-constraint
}",
    );
}

#[test]
fn cooperative_matrices_agree_in_size_and_use() {
    check(
        "
using namespace linalg;
typealias Tile<let use : CoopMatMatrixUse> = CoopMat<half, MemoryScope.Subgroup, 16, 16, use>;
void f(RWByteAddressBuffer memory) {
    let a = Tile<CoopMatMatrixUse.MatrixA>.Load<CoopMatMatrixLayout.RowMajor>(memory, 0, 16);
    let b = Tile<CoopMatMatrixUse.MatrixB>(a + a * 2.0h);
    var sum = Tile<CoopMatMatrixUse.MatrixAccumulator>(0);
    sum = coopMatMulAdd<half, false>(a, b, sum);
    sum = coopMatMulAdd<half, false>(b, a, sum);
//        ^^^^^^^^^^^^^ error: no-matching-call
    sum = a;
//        ^ error: incompatible-types 16, 16, CoopMatMatrixUse.MatrixA>`
}",
    );
}
