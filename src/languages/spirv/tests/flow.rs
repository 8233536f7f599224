use super::check_body;

#[test]
fn blocks_end_in_one_terminator() {
    check_body(
        "%entry = OpLabel
%a = OpFNegate %float %half
%next = OpLabel
; error: instruction-order `%entry` has no terminator
OpReturn
%b = OpFNegate %float %half
; error: instruction-order in no block
OpReturn",
    );
}

#[test]
fn a_definition_dominates_its_uses() {
    check_body(
        "%entry = OpLabel
OpSelectionMerge %done None
OpBranchConditional %true %then %done
%then = OpLabel
%value = OpFNegate %float %half
OpBranch %done
%done = OpLabel
; error: dominance `%value` is used in `%done`
%good = OpPhi %float %value %then %half %entry
%swapped = OpPhi %float %half %then %value %entry
;                                   ^^^^^^ error: dominance
%short = OpPhi %float %value %then
; error: phi-operands no value for `%entry`
%use = OpFNegate %float %value
OpReturn",
    );
}

#[test]
fn a_selection_needs_a_merge() {
    check_body(
        "%entry = OpLabel
OpBranchConditional %true %a %b
; error: structured-control-flow needs an `OpSelectionMerge`
%a = OpLabel
OpReturn
%b = OpLabel
OpReturn",
    );
}

#[test]
fn only_a_loop_has_a_back_edge() {
    check_body(
        "%entry = OpLabel\nOpBranch %again\n%again = OpLabel\n; error: structured-control-flow no `OpLoopMerge`\nOpBranch %again",
    );
    check_body(
        "%entry = OpLabel
OpBranch %again
%again = OpLabel
OpLoopMerge %done %again None
OpBranchConditional %true %again %done
%done = OpLabel
OpReturn",
    );
}

#[test]
fn a_break_leaves_only_the_innermost_loop() {
    let loops = "%entry = OpLabel
OpBranch %outer
%outer = OpLabel
OpLoopMerge %outer_done %outer_next None
OpBranch %inner
%inner = OpLabel
OpLoopMerge %inner_done %inner_next None
OpBranch %body
%body = OpLabel
BREAK
%inner_next = OpLabel
OpBranch %inner
%inner_done = OpLabel
OpBranch %outer_next
%outer_next = OpLabel
OpBranch %outer
%outer_done = OpLabel
OpReturn";
    check_body(&loops.replace("BREAK", "OpBranchConditional %true %inner_done %inner_next"));
    let far = "; error: structured-control-flow breaks out of the loop that starts at `%inner`\nOpBranchConditional %true %outer_done %inner_next";
    check_body(&loops.replace("BREAK", far));
}

#[test]
fn a_case_falls_through_only_to_the_next() {
    let switch = "%entry = OpLabel
OpSelectionMerge %done None
OpSwitch %two %done CASES
%a = OpLabel
OpBranch %b
%b = OpLabel
OpBranch %done
%done = OpLabel
OpReturn";
    check_body(&switch.replace("CASES", "1 %a 2 %a 3 %b"));
    check_body(&switch.replace("CASES", "1 %b 2 %a\n; error: structured-control-flow `%a` falls through to `%b`"));
}

#[test]
fn a_branch_goes_to_a_label_and_never_to_the_first() {
    check_body("%entry = OpLabel\nOpBranch %next\n%next = OpLabel\nOpReturn");
    check_body("%entry = OpLabel\nOpBranch %two\n; error: branch-operand needs a label");
}
