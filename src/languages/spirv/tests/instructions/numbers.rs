use super::{check, library};

#[track_caller]
fn check_statements(statements: &str) {
    check("spv1.3", &library("Float64"), "%double = OpTypeFloat 64", statements);
}

#[test]
fn a_conversion_changes_one_thing() {
    check_statements(
        "_ = OpConvertFToU %uvec2 %a_vec2
_ = OpConvertFToU %int %half
; error: result-type `%int`
_ = OpConvertSToF %vec2 %a_int
; error: operand-type `%a_int`
_ = OpFConvert %double %half
%same = OpFConvert %float %half
;                         ^^^^^ error: operand-type
_ = OpBitcast %double %a_uvec2
_ = OpBitcast %double %a_vec3
; error: operand-type
_ = OpQuantizeToF16 %double %half
; error: result-type",
    );
}

#[test]
fn what_uses_a_broken_result_is_not_judged() {
    check_statements(
        "%wrong = OpFAdd %uint %half %half
; error: result-type
_ = OpFNegate %float %wrong
_ = OpFAdd %float %missing %a_int
; error: undefined-name",
    );
}

#[test]
fn arithmetic_matches_shapes_but_not_signs() {
    check_statements(
        "_ = OpIAdd %int %one %a_int
_ = OpUDiv %uint %one %a_int
; error: operand-type `%a_int`
_ = OpMatrixTimesVector %vec3 %a_mat2x3 %a_vec2
_ = OpVectorTimesMatrix %vec2 %a_vec3 %a_mat2x3
_ = OpMatrixTimesVector %vec3 %a_mat2x3 %a_vec3
; error: operand-type
_ = OpDot %float %a_vec2 %a_vec3
; error: operand-type `%a_vec3`
_ = OpShiftLeftLogical %uvec2 %a_uvec2 %one
; error: operand-type `%one`
_ = OpBitwiseAnd %uint %one %half
; error: operand-type `%half`",
    );
}

#[test]
fn comparisons_give_a_boolean_for_each_component() {
    check_statements(
        "_ = OpFOrdEqual %bvec2 %a_vec2 %a_vec2
_ = OpIEqual %bool %a_uvec2 %a_uvec2
; error: operand-type
_ = OpSelect %vec2 %a_bvec2 %a_vec2 %a_vec2
_ = OpSelect %pair %true %a_pair %a_pair
; error: result-type",
    );
    check("spv1.4", &library(""), "", "_ = OpSelect %pair %true %a_pair %a_pair");
}

#[test]
fn composites_are_indexed_within_their_bounds() {
    check_statements(
        "_ = OpCompositeExtract %float %a_mat2x3 1 2
_ = OpCompositeExtract %float %a_mat2x3 2 1
; error: operand-value
_ = OpCompositeExtract %float %a_pair 0
; error: result-type
_ = OpCompositeConstruct %vec4 %a_vec3 %half
_ = OpCompositeConstruct %vec4 %a_vec2 %half
; error: operand-count
_ = OpVectorShuffle %vec2 %a_vec2 %a_vec3 4 0xFFFFFFFF
_ = OpVectorShuffle %vec2 %a_vec2 %a_vec3 5 0
; error: operand-value",
    );
}

#[test]
fn extended_instructions_have_their_own_signatures() {
    check_statements(
        "_ = OpExtInst %vec3 %glsl Cross %a_vec3 %a_vec3
_ = OpExtInst %vec2 %glsl Cross %a_vec2 %a_vec2
; error: result-type `Cross`
_ = OpExtInst %float %glsl Length %a_vec4
_ = OpExtInst %uint %glsl PackHalf2x16 %a_vec4
; error: operand-type `%a_vec4`
_ = OpExtInst %float %glsl Determinant %a_mat2x3
; error: operand-type",
    );
}

#[test]
fn packed_dot_products_name_their_format() {
    let head = library("DotProduct DotProductInput4x8BitPacked");
    let statements = "_ = OpUDot %uint %one %two PackedVectorFormat4x8Bit
_ = OpUDot %uint %one %two
; error: operand-count
_ = OpSDot %float %one %two PackedVectorFormat4x8Bit
; error: result-type";
    check("spv1.6", &head, "", statements);
}
