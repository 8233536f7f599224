use super::{check, library};

#[test]
fn types_have_possible_sizes_and_parts() {
    let globals = "_ = OpTypeInt 64 0
; error: missing-capability `Int64`
_ = OpTypeVector %float 5
; error: type-declaration
_ = OpTypeMatrix %uvec2 2
; error: operand-type
_ = OpTypeArray %float %zero
; error: operand-value
_ = OpTypeArray %float %two
_ = OpTypeArray %float %two
_ = OpTypeVector %float 3
; error: type-declaration `%vec3`";
    check("spv1.5", &library(""), globals, "");
}

#[test]
fn constants_match_their_types() {
    let globals = "_ = OpConstantComposite %pair %one %half
_ = OpConstantComposite %pair %half %half
; error: operand-type `%half`
_ = OpConstantComposite %vec3 %half %half
; error: operand-count
%open = OpSpecConstant %uint 1
_ = OpSpecConstantComposite %uvec2 %open %one
_ = OpConstantComposite %uvec2 %open %one
; error: operand-value
_ = OpSpecConstantOp %uint IAdd %open %half
; error: operand-type `%half`
_ = OpConstantTrue %uint
; error: result-type";
    check("spv1.5", &library(""), globals, "");
}

#[test]
fn a_storage_capability_allows_no_arithmetic() {
    let statements = "%narrow = OpFConvert %f16 %half
_ = OpFConvert %float %narrow
_ = OpFAdd %f16 %narrow %narrow
; error: storage-only-type `Float16`";
    check("spv1.5", &library("StorageBuffer16BitAccess"), "%f16 = OpTypeFloat 16", statements);
}
