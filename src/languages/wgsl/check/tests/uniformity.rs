use super::{check, errors};
use crate::testing::Project;

/// Whether a compute shader with these helpers and this body passes. `lane` varies, and `group` does not.
#[track_caller]
fn passes(helpers: &str, body: &str) -> bool {
    let source = format!(
        "enable subgroups;
        var<workgroup> common_flag: u32;
        {helpers}
        @compute @workgroup_size(64)
        fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {{ {body} }}"
    );
    let found = errors(&source);
    assert!(found.iter().all(|code| code.ends_with("-uniformity")), "{found:?}");
    found.is_empty()
}

#[test]
fn control_flow_meets_again_unless_a_branch_jumps() {
    assert!(passes("", "if lane == 0 { common_flag = 1; } workgroupBarrier();"));
    assert!(passes("", "if group.x == 0 { return; } workgroupBarrier();"));
    assert!(!passes("", "if lane == 0 { return; } workgroupBarrier();"));
    assert!(passes("", "loop { if lane == 0 { break; } } workgroupBarrier();"));
    assert!(!passes("", "loop { workgroupBarrier(); if lane == 0 { break; } }"));
    assert!(!passes("", "switch lane { default { workgroupBarrier(); } }"));
    assert!(!passes("", "_ = lane == 0 && workgroupUniformLoad(&common_flag) == 0;"));
}

#[test]
fn the_end_of_a_loop_that_never_repeats_counts_as_in_tint() {
    assert!(!passes("", "while group.x == 0 { workgroupBarrier(); if lane == 0 { break; } break; }"));
    assert!(passes("", "for (; group.x == 0;) { workgroupBarrier(); if lane == 0 { break; } break; }"));
    let body = "if x == 0 { workgroupBarrier(); } if group.x == 0 { continue; } x = lane; break;";
    assert!(!passes("", &format!("var x = 0u; loop {{ {body} }}")));
    assert!(passes("", &format!("var x = 0u; loop {{ {body} continuing {{}} }}")));
}

#[test]
fn variables_carry_their_values() {
    assert!(passes("", "var x = lane; x = 1; if x == 0 { workgroupBarrier(); }"));
    assert!(passes("", "var x = vec2(lane); x.yx = vec2(1); if x.x == 0 { workgroupBarrier(); }"));
    assert!(!passes("", "var x = vec2(lane); x.x = 1; if x.x == 0 { workgroupBarrier(); }"));
    assert!(!passes("", "var x = 0; if lane == 0 { x = 1; } if x == 0 { workgroupBarrier(); }"));
    assert!(!passes("", "var x = 0u; for (var i = 0; i < 2; i++) { if x == 0 { workgroupBarrier(); } x = lane; }"));
    assert!(!passes("", "if common_flag == 0 { workgroupBarrier(); }"));
    assert!(passes("", "if workgroupUniformLoad(&common_flag) == 0 { workgroupBarrier(); }"));
}

#[test]
fn calls_carry_needs_results_and_writes() {
    let guarded = "fn wait(when: u32) { if when == 0 { workgroupBarrier(); } }";
    assert!(passes(guarded, "wait(group.x);"));
    assert!(!passes(guarded, "wait(lane);"));
    let first = "fn first(a: u32, b: u32) -> u32 { return a; }";
    assert!(passes(first, "if first(1, lane) == 0 { workgroupBarrier(); }"));
    assert!(!passes(first, "if first(lane, 1) == 0 { workgroupBarrier(); }"));
    let put = "fn put(p: ptr<function, u32>, value: u32) { *p = value; }";
    assert!(passes(put, "var x = lane; put(&x, 1); if x == 0 { workgroupBarrier(); }"));
    assert!(!passes(put, "var x = 1u; put(&x, lane); if x == 0 { workgroupBarrier(); }"));
}

#[test]
fn a_subgroup_is_a_scope_of_its_own() {
    assert!(passes("", "if subgroupAny(group.x == 0) { _ = subgroupElect(); }"));
    assert!(!passes("", "if subgroupAny(group.x == 0) { workgroupBarrier(); }"));
    assert!(!passes("", "_ = subgroupShuffleUp(1, lane);"));
}

#[test]
fn the_nearest_filter_sets_the_severity() {
    check(
        "
diagnostic(info, derivative_uniformity);
@fragment fn main(@location(0) x: f32) {
    if x > 0 {
        _ = dpdx(x);
//          ^^^^^^^ info: derivative-uniformity
        @diagnostic(off, derivative_uniformity) { _ = dpdx(x); }
        @diagnostic(error, derivative_uniformity) { _ = dpdy(x); }
// error: derivative-uniformity `dpdy`
    }
}
",
    );
}

#[test]
fn notes_lead_from_the_call_to_the_value() {
    let source = "
fn wait() { workgroupBarrier(); }
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    let is_last = lane == 63;
    if is_last { wait(); }
}";
    let found = Project::new(&[("main.wgsl", source)]).diagnostics("main.wgsl");
    let [only] = &found[..] else { panic!("{found:?}") };
    let places = [only.place].into_iter().chain(only.related.iter().map(|(place, _)| *place));
    assert_eq!(
        places.map(|place| &source[place.range]).collect::<Vec<_>>(),
        ["wait()", "workgroupBarrier()", "is_last", "lane"]
    );
}

#[test]
fn each_kind_of_collective_has_its_own_code() {
    let shader = |call: &str| {
        format!(
            "enable subgroups;\n@compute @workgroup_size(64)\nfn main(@builtin(local_invocation_index) lane: u32) {{ if lane == 0 {{ {call} }} }}"
        )
    };
    assert_eq!(errors(&shader("workgroupBarrier();")), ["barrier-uniformity"]);
    assert_eq!(errors(&shader("_ = subgroupAdd(1);")), ["subgroup-uniformity"]);
}
