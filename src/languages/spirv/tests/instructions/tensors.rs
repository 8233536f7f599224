use super::{check, library};

#[test]
fn a_tensor_is_addressed_by_its_rank() {
    let globals = "%plane = OpTypeTensorARM %float %two
%place = OpTypeArray %uint %two
%deep = OpTypeArray %uint %three
%a_plane = OpUndef %plane
%a_place = OpConstantNull %place
%a_deep = OpConstantNull %deep";
    let statements = "_ = OpTensorReadARM %float %a_plane %a_place OutOfBoundsValueARM %half
_ = OpTensorReadARM %uint %a_plane %a_place
; error: result-type
OpTensorWriteARM %a_plane %a_deep %half
; error: operand-type an array of 2
_ = OpTensorQuerySizeARM %uint %a_plane %one
_ = OpTensorQuerySizeARM %uint %a_plane %two
; error: operand-value rank 2";
    check("spv1.6", &library("TensorsARM SPV_ARM_tensors"), globals, statements);
}

#[test]
fn cooperative_matrices_multiply_where_their_sizes_meet() {
    let head =
        library("CooperativeMatrixKHR VulkanMemoryModel SPV_KHR_cooperative_matrix").replace("GLSL450", "Vulkan");
    let globals = "%A = OpTypeCooperativeMatrixKHR %float %three %two %three %zero
%B = OpTypeCooperativeMatrixKHR %float %three %three %two %one
%short = OpTypeCooperativeMatrixKHR %float %three %two %two %one
%C = OpTypeCooperativeMatrixKHR %float %three %two %two %two
%a = OpUndef %A
%b = OpUndef %B
%a_short = OpUndef %short
%c = OpUndef %C";
    let statements = "_ = OpCooperativeMatrixMulAddKHR %C %a %b %c
_ = OpCooperativeMatrixMulAddKHR %C %a %a_short %c
; error: operand-type
_ = OpFAdd %C %c %a
; error: operand-type";
    check("spv1.6", &head, globals, statements);
}

#[test]
fn a_graph_keeps_to_its_type() {
    let source = "OpCapability GraphARM
OpCapability TensorsARM
OpCapability Shader
OpCapability VulkanMemoryModel
OpExtension \"SPV_ARM_graph\"
OpExtension \"SPV_ARM_tensors\"
OpMemoryModel Logical Vulkan
TYPES
%plane = OpTypeTensorARM %float %two
%to_plane = OpTypePointer UniformConstant %plane
%resource = OpVariable %to_plane UniformConstant
%shape = OpTypeGraphARM 1 %plane %plane
%barren = OpTypeGraphARM 1 %plane
; error: graph-interface at least one output
OpGraphEntryPointARM %graph \"main\" %resource
; error: graph-interface lists 1 variables
%graph = OpGraphARM %shape
%input = OpGraphInputARM %plane %zero
%again = OpGraphInputARM %plane %zero
; error: graph-interface repeats
%beyond = OpGraphInputARM %plane %two
; error: graph-interface the index 2
OpGraphSetOutputARM %half %zero
; error: operand-type `%plane`
OpGraphEndARM
";
    crate::languages::spirv::tests::check("spv1.6", source);
}
