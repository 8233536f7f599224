use super::errors;
use crate::testing::with_large_stack;

fn chain(count: usize, link: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| link(index, index + 1) + "\n").collect()
}

#[test]
fn long_chains_get_one_error() {
    with_large_stack(|| {
        let constants = chain(2100, |this, next| format!("const c{this} = c{next};")) + "const c2100 = 1;";
        assert_eq!(errors(&constants), ["limit-exceeded"]);
        let calls =
            chain(2100, |this, next| format!("fn f{this}() {{ f{next}(); }}")) + "fn f2100() { workgroupBarrier(); }";
        assert_eq!(errors(&calls), ["limit-exceeded"]);
    });
}

#[test]
fn doubling_gets_one_error() {
    let constants = chain(70, |this, next| format!("const c{next} = array(c{this}, c{this});")) + "const c0 = 1;";
    assert_eq!(errors(&constants), ["limit-exceeded"]);
    let structs =
        chain(70, |this, next| format!("struct S{next} {{ a: S{this}, b: S{this} }}")) + "struct S0 { a: f32 }";
    assert_eq!(errors(&structs), ["limit-exceeded"]);
}

#[test]
fn sizes_stay_within_what_browsers_take() {
    assert_eq!(errors("alias A = array<f32, 1073741823>; var<private> a: array<f32, 65535>;"), [""; 0]);
    assert_eq!(errors("alias A = array<f32, 1073741824>; var<private> a: array<f32, 65536>;"), ["limit-exceeded"; 2]);
}
