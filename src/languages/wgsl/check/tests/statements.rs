use super::check;

#[test]
fn assignments() {
    check(
        "
@group(0) @binding(0) var<storage> data: array<u32>;
var<workgroup> total: atomic<u32>;
fn f(x: f32, p: ptr<function, f32>) {
    var v = vec3f();
    v.zx = vec2(1);
    v.xx = vec2(1);
//  ^^^^ error: not-assignable twice
    x = 1;
//  ^ error: not-assignable copy the parameter
    p = 1;
//  ^ error: not-assignable with `*`
    data[0] = 1;
//  ^^^^^^^ error: not-assignable read_write
    total = 1;
//  ^^^^^ error: not-assignable atomicStore
    *p *= v;
// error: type-mismatch
    v.x++;
//  ^^^ error: invalid-operands
}
",
    );
}

#[test]
fn scopes() {
    check(
        "
fn f(x: i32) {
    let x = 1;
//      ^ error: duplicate-name
    for (var i = 0; i < 2; i++) { let i = 1.5; _ = i; }
    _ = i;
//      ^ error: undefined-name
    let spare = 1;
//      ^^^^^ hint: unused
}
",
    );
}

#[test]
fn behaviours() {
    check(
        "
fn both(a: bool) -> i32 { if a { return 1; } else { return 2; } }
fn looped() -> i32 { loop { return 1; } }
fn one(a: bool) -> i32 {
    while true { return 1; }
}
// error: missing-return
fn stuck() {
    loop { continue; }
//  ^^^^ error: infinite-loop
}
fn dead() {
    return;
    dead_end();
//  ^^^^^^^^^^ hint: unreachable-code
}
fn dead_end() {}
",
    );
}

#[test]
fn jumps() {
    check(
        "
fn f(a: bool) {
    break;
// error: misplaced-jump
    loop {
        if a { continue; }
//             ^^^^^^^^ error: misplaced-jump jumps over the declaration of `late`
        let late = a;
        continuing {
            if a { return; }
//                 ^^^^^^ error: misplaced-jump
            break if late;
        }
    }
}
",
    );
}

#[test]
fn switches() {
    check(
        "
fn f(kind: u32) {
    switch kind {
//  ^^^^^^ error: invalid-switch needs a `default`
        case 1, 2u {}
        case 1 + 1 {}
//           ^^^^^ error: invalid-switch
        case 3i {}
//           ^^ error: type-mismatch
        case kind {}
//           ^^^^ error: not-constant
    }
}
",
    );
}
