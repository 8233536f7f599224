use super::check_main;
use crate::languages::glsl::builtins;
use crate::testing::{Project, check, with_large_stack};

#[test]
fn operators_follow_linear_algebra() {
    check_main(
        "
mat2x3 m; vec2 v;
vec3 a = m * v;
vec2 b = a * m;
mat3 c = m * transpose(m);
bool d = true ^^ a == vec3(1);
a = v * m;
//  ^^^^^ error: invalid-operation `vec2` and `mat2x3`
v *= m;
// error: invalid-operation
int i = 1.0;
// error: incompatible-types
i += 0.5;
// error: incompatible-types
float f = 1.0 % 2.0;
// error: invalid-operation",
    );
}

#[test]
fn members_indices_and_constructors() {
    check_main(
        "
const int N = max(2, int(sqrt(9.0)));
float a[N] = float[](1, 2, 3);
vec2 v = vec2(a[2], a.length());
a[N] = 1.0;
//^ error: index-out-of-bounds
v.xz;
// error: no-such-member
v.xx = v;
// error: not-mutable twice
vec4(v, 1);
// error: invalid-constructor needs 4
vec2(v, 1);
// error: invalid-constructor more arguments
float b[int(v.x)];
// error: needs-constant
float c[N - 3];
// error: invalid-array-count
v = v(1);
// error: wrong-kind-of-name
int octal = 09;
// error: invalid-literal",
    );
}

#[test]
fn statements() {
    check_main(
        "
if (1) discard;
//  ^ error: invalid-condition
for (int i = 0; i < 2; i++) { if (i == 1) break; }
continue;
// error: misplaced-jump
switch (2) { case 1: case 3 - 2: break; }
// error: invalid-switch already
float x = colour;
// error: undefined-name
float y = 1.0 +;
// error: syntax
y = 2.0;",
    );
}

#[test]
fn calls_choose_the_nearest_overload() {
    check(
        "a.comp",
        "#version 450
layout(binding = 0, r32f) uniform writeonly image2D target;
layout(binding = 1) writeonly buffer Out { uint count; float results[]; };
int pick(float x) { return 1; }
bool pick(double x) { return true; }
void both(int a, float b) {}
void both(float a, int b) {}
void give(out float x) { x = 1.0; }
float lacking() {}
// error: missing-return
void main() {
    int nearest = pick(1);
    atomicAdd(count, 1);
    float smoothed = smoothstep(0, 4, 2.0);
    both(1, 1);
    // error: no-matching-call equally well
    give(1.0);
    // error: not-mutable
    cross(vec2(1), vec2(1));
    // error: no-matching-call
    imageLoad(target, ivec2(0));
    // error: not-readable
    results[gl_LocalInvocationIndex] = results[0];
    // error: not-readable
}",
    );
}

#[test]
fn recursion_is_found_through_prototypes() {
    check(
        "a.vert",
        "#version 330
void odd();
void later();
void even() { odd(); }
void odd() { even(); }
//           ^^^^ error: recursive-call
void main() { later(); }
void later() {}",
    );
}

#[test]
fn every_row_of_the_tables_parses() {
    for name in builtins::functions().map(|entry| &entry.name) {
        let entry = builtins::function(name).unwrap();
        assert!(entry.rows().iter().all(|(_, overloads)| !overloads.is_empty()), "{name}");
        assert!(!entry.docs.is_empty(), "{name}");
    }
    for name in builtins::variables().map(|entry| &entry.name) {
        assert!(builtins::variable(name).unwrap().rows().iter().all(|(_, it)| !it.ty.is_unjudged()), "{name}");
    }
}

#[test]
fn deep_input_meets_a_limit() {
    with_large_stack(|| {
        let structs: String = (0..300).map(|level| format!("struct S{} {{ S{level} a, b; }};\n", level + 1)).collect();
        for text in [
            format!("void main() {{ int a = {}1; }}", "(".repeat(5000)),
            format!("void main() {{ int a = 1{}; }}", " + 1".repeat(5000)),
            format!("float a{};", "[1]".repeat(300)),
            format!("struct S0 {{ float a; }};\n{structs}"),
        ] {
            let found = Project::new(&[("a.frag", &format!("#version 450\n{text}"))]).diagnostics("a.frag");
            assert!(found.iter().any(|diagnostic| diagnostic.rule.code == "limit-exceeded"), "{}", &text[..30]);
        }
    });
}
