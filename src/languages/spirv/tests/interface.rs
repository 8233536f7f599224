use super::{SAMPLE, check, check_shader};

#[test]
fn modes_fit_their_entry_point() {
    let head = "OpEntryPoint Fragment %main \"main\"
; error: execution-mode needs the mode `OriginUpperLeft` or `OriginLowerLeft`
OpExecutionMode %main LocalSize 1 1 1
;                     ^^^^^^^^^ error: execution-mode \"main\" is `Fragment`
OpExecutionMode %main DepthReplacing
OpExecutionMode %main DepthReplacing
; error: execution-mode already
TYPES";
    check_shader(head, "");
}

#[test]
fn locations_are_given_and_do_not_overlap() {
    let head = "OpEntryPoint Vertex %main \"main\" %a %b %c %d
; error: interface-location `%a` and `%c` both take component 2 of `Input` location 1
OpDecorate %a Location 1
OpDecorate %b Location 1
OpDecorate %b Component 3
OpDecorate %c Location 1
OpDecorate %c Component 2
TYPES
%to_vec3 = OpTypePointer Input %vec3
%to_float = OpTypePointer Input %float
%a = OpVariable %to_vec3 Input
%b = OpVariable %to_float Input
%c = OpVariable %to_float Input
%d = OpVariable %to_float Input
; error: interface-location needs a `Location`";
    check_shader(head, "");
}

#[test]
fn built_ins_have_their_type_class_and_stage() {
    let head = "OpEntryPoint Vertex %main \"main\" %coord %index %facing
OpDecorate %coord BuiltIn FragCoord
OpDecorate %index BuiltIn VertexIndex
OpDecorate %facing BuiltIn InstanceIndex
TYPES
%to_vec4 = OpTypePointer Input %vec4
%to_uint = OpTypePointer Output %uint
%coord = OpVariable %to_vec4 Input
%index = OpVariable %to_vec4 Input
; error: built-in-variable must be a 32-bit integer, not `%vec4` [VUID-VertexIndex-VertexIndex-04400]
%facing = OpVariable %to_uint Output
; error: built-in-variable must be in `Input`, not `Output`";
    check_shader(
        head,
        "%a = OpLoad %vec4 %coord\n; error: built-in-variable cannot be used by a `Vertex` entry point\n%b = OpLoad %vec4 %coord",
    );
}

#[test]
fn a_built_in_is_listed_once() {
    let head = "OpEntryPoint Vertex %main \"main\" %index %index
OpDecorate %index BuiltIn VertexIndex
TYPES
%to_uint = OpTypePointer Input %uint
%index = OpVariable %to_uint Input
; error: built-in-variable `VertexIndex` twice";
    check_shader(head, "");
}

#[test]
fn an_entry_point_lists_the_variables_that_it_uses() {
    let unlisted = SAMPLE.replace("%colour %light", "%colour");
    check(
        "vulkan1.2",
        &unlisted.replace("%to_light Uniform\n", "%to_light Uniform\n; error: interface-list does not list it\n"),
    );
    check("vulkan1.1", &unlisted.replace(" %maps\n", "\n"));
}

#[test]
fn a_function_is_judged_by_the_stages_that_reach_it() {
    let head = "OpEntryPoint Vertex %main \"main\"
TYPES
%discard = OpFunction %void None %fn
ERROR
%start = OpLabel
OpKill
OpFunctionEnd";
    check_shader(&head.replace("ERROR", ""), "");
    check_shader(&head.replace("ERROR", "; error: execution-model `OpKill`"), "%call = OpFunctionCall %void %discard");
}

#[test]
fn vulkan_forbids_recursion() {
    let recursive = SAMPLE.replace("OpExtInst %float %glsl Sqrt", "OpFunctionCall %float %soften");
    check("spv1.5", &recursive);
    check(
        "vulkan1.2",
        &recursive.replace("None %fn\n", "None %fn\n; error: entry-point-declaration `%soften`, which is recursive\n"),
    );
}
