//! Types, constants, variables and accesses.

use super::{LIBRARY, SAMPLE, check, check_shader};

#[test]
fn types_have_parts_that_fit() {
    let types = "%again = OpTypeFloat 32
; error: type-declaration declares again what `%float` declares
%double = OpTypeFloat 64
; error: missing-capability `Float64`
%doubles = OpTypeVector %double 2
%vec5 = OpTypeVector %float 5
; error: type-declaration not 5
%grid = OpTypeMatrix %float 2
;                    ^^^^^^ error: operand-type
%none = OpTypeArray %float %zero
;                          ^^^^^ error: operand-value at least 1
%odd = OpTypeStruct %float %half
;                          ^^^^^ error: id-kind
%to_fn = OpTypePointer Private %fn
;                              ^^^ error: id-kind only for `OpFunction`";
    check("spv1.5", &format!("{LIBRARY}TYPES\n{types}"));
}

#[test]
fn constants_match_their_types() {
    let constants = "%good = OpConstantComposite %vec3 %half %half %half
%short = OpConstantComposite %vec3 %half %half
; error: operand-count needs 3 constituents
%mixed = OpConstantComposite %vec3 %half %two %half
;                                        ^^^^ error: operand-type
%open = OpSpecConstant %float 1
%frozen = OpConstantComposite %vec3 %half %half %open
; error: operand-value use `OpSpecConstantComposite`
%nothing = OpConstantNull %void
; error: result-type null value
%sum = OpSpecConstantOp %float FAdd %half %open
; error: missing-capability `Kernel`";
    check("spv1.5", &format!("{LIBRARY}TYPES\n{constants}"));
}

#[test]
fn a_variable_holds_what_its_class_allows() {
    let head = "OpEntryPoint Vertex %main \"main\"
TYPES
%to_flag = OpTypePointer Output %bool
%flag = OpVariable %to_flag Output
; error: storage-class boolean
%to_input = OpTypePointer Input %float
%given = OpVariable %to_input Input %half
; error: storage-class initializer
%to_loose = OpTypePointer Uniform %float
%loose = OpVariable %to_loose Uniform
; error: storage-class takes a struct
%to_local = OpTypePointer Function %float
%stray = OpVariable %to_local Function
; error: storage-class outside any function";
    check_shader(head, "");
}

#[test]
fn accesses_follow_the_types_of_their_pointers() {
    let wrong = |statement: &str| check("vulkan1.2", &SAMPLE.replace("OpStore", &format!("{statement}\nOpStore")));
    wrong("%x = OpLoad %uint %place\n;           ^^^^^ error: result-type");
    wrong("%x = OpLoad %float %place Aligned 3\n; error: memory-operands power of two");
    wrong("OpStore %place %half\n; error: storage-class `%light`, which is a uniform block");
    wrong("OpStore %colour %one\n;               ^^^^ error: operand-type");
    wrong("%x = OpAccessChain %to_weight %light %uint_3\n; error: operand-value the struct has 2 members");
    wrong("%x = OpAccessChain %to_weight %light %one\n; error: result-type what the indices select, `%weights`");
    wrong("%x = OpAccessChain %to_colour %light %one %one\n; error: storage-class `Uniform`");
    wrong("%x = OpArrayLength %uint %light 1\n; error: operand-type ends in a runtime array");
}

#[test]
fn a_type_for_storage_is_only_loaded_and_widened() {
    let module = "OpCapability Shader
OpCapability Linkage
OpCapability StorageInputOutput16
OpMemoryModel Logical GLSL450
TYPES
%f16 = OpTypeFloat 16
%to_f16 = OpTypePointer Input %f16
%input = OpVariable %to_f16 Input
%main = OpFunction %void None %fn
%entry = OpLabel
%small = OpLoad %f16 %input
%wide = OpFConvert %float %small
%negated = OpFNegate %f16 %small
; error: storage-only-type `Float16`
OpReturn
OpFunctionEnd";
    check("spv1.3", module);
}

#[test]
fn a_stage_uses_only_its_own_classes() {
    let head = "OpEntryPoint Vertex %main \"main\"
TYPES
%to_shared = OpTypePointer Workgroup %float
%shared = OpVariable %to_shared Workgroup
%write = OpFunction %void None %fn
; error: execution-model a use of the class `Workgroup` [VUID-StandaloneSpirv-None-04645]
%start = OpLabel
OpStore %shared %half
OpStore %shared %half
OpReturn
OpFunctionEnd";
    check_shader(head, "%call = OpFunctionCall %void %write");
}
