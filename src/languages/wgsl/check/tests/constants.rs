use proptest::prelude::*;

use super::{check, errors};
use crate::languages::wgsl::builtins::Function;

#[test]
fn evaluates_operators_and_constructors() {
    check(
        "
const_assert 7 / 2 == 3 && -7 % 2 == -1 && 7.0 / 2 == 3.5;
const_assert 2147483647i + 1i == -2147483647i - 1i;
const_assert (1u << 31u) == 2147483648u && (-8 >> 1) == -4 && (~0u) == 4294967295u;
const_assert all(vec4(vec2(1, 2), 3, 4).wzx == vec3(4, 3, 1));
const_assert all(mat2x2(1, 2, 3, 4) * vec2(1, 10) == vec2(31.0, 42.0));
const_assert array(1, 2.5)[0] == 1.0 && array<u32, 1000000>()[999999] == 0;
const_assert i32(-2.9) == -2 && u32(-1.0) == 0 && u32(-1i) == 4294967295u && bool(0.5);
struct Pair { first: u32, second: vec2f }
const_assert Pair(1, vec2(2, 3)).second.y == 3 && Pair().first == 0;
const_assert 1 > 2;
//           ^^^^^ error: assertion-failed
",
    );
}

#[test]
fn evaluates_built_in_functions() {
    check(
        "
const_assert round(2.5) == 2 && fract(-0.25) == 0.75 && pow(2, 10) == 1024 && sign(-3) == -1;
const_assert frexp(12.0).exp == 4 && modf(-1.5).whole == -1 && ldexp(3, 2) == 12;
const_assert determinant(mat2x2(1, 2, 3, 4)) == -2 && length(vec2(3, 4)) == 5;
const_assert all(cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1));
const_assert countOneBits(255u) == 8 && firstLeadingBit(-1) == -1 && reverseBits(1u) == 0x80000000;
const_assert extractBits(0xf0, 4, 4) == -1 && insertBits(0u, 5u, 8, 4) == 0x500;
const_assert pack4x8unorm(vec4(1, 0, 0, 1)) == 0xff0000ff && unpack2x16float(0x3c00).x == 1;
const_assert bitcast<u32>(1.0) == 0x3f800000 && bitcast<u32>(3000000000) == 3000000000;
const_assert bitcast<u32>(vec2(1, 0)) == 0x3c00;
",
    );
}

#[test]
fn reports_what_has_no_value() {
    check(
        "
const a: u32 = -1;
//             ^^ error: const-overflow -1 does not fit in `u32`
const b = 1e38f * 10;
//        ^^^^^^^^^^ error: const-overflow
const c = sqrt(-1.0);
//        ^^^^^^^^^^ error: argument-out-of-range
const d = array(1, 2)[2];
//                    ^ error: index-out-of-bounds
fn f(x: i32) {
    _ = x / 0;
//      ^^^^^ error: division-by-zero
    _ = x << 32;
//      ^^^^^^^ error: shift-too-far
    _ = clamp(x, 2, 1);
//      ^^^^^^^^^^^^^^ error: argument-out-of-range
    const e = x;
//            ^ error: not-constant until the shader runs
    const skipped = false && x / 0 == 1;
}
",
    );
}

#[test]
fn every_const_function_has_an_evaluator() {
    let samples = ["0.5", "1.5", "1u", "true", "vec2(0.5, 1)", "vec3(0.5)", "vec4(1)", "mat2x2(1, 2, 3, 4)"];
    let calls = |function: &Function| {
        let count = function.overloads()[0].parameters.len();
        let uniform = samples.map(|sample| vec![sample; count].join(", "));
        let mixed = ["1.0, 2", "1, 2, true", "0, 1, 0.5", "vec2(1.0), vec2(1.0), 0.5"].map(String::from);
        uniform.into_iter().chain(mixed).map(|list| format!("{}({list})", function.name)).collect::<Vec<_>>()
    };
    for function in Function::all().filter(|it| it.marks.is_const && !it.marks.takes_template) {
        let part = match function.name {
            "frexp" | "modf" => ".fract",
            "transpose" => "[0]",
            _ => "",
        };
        let assertion = |call| format!("const_assert any({call}{part} != {call}{part});\n");
        let source: String = calls(function).iter().map(assertion).collect();
        assert!(errors(&source).contains(&"assertion-failed"), "`{}` gives no value", function.name);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn concrete_integers_wrap_as_the_hardware_does(a: i32, b: i32) {
        let results = [("+", a.wrapping_add(b)), ("-", a.wrapping_sub(b)), ("*", a.wrapping_mul(b)), ("^", a ^ b)];
        let assertions = |(operator, result)| {
            format!("const_assert (i32({a}) {operator} i32({b})) == {result};\nconst_assert (i32({a}) {operator} i32({b})) != {result};\n")
        };
        prop_assert_eq!(errors(&results.map(assertions).concat()), ["assertion-failed"; 4]);
    }
}
