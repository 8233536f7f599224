use super::{check, library, shader};

const VARIABLES: &str = "%to_pair = OpTypePointer Private %pair
%to_float = OpTypePointer Private %float
%to_input = OpTypePointer Input %float
%to_shared = OpTypePointer Workgroup %uint
%private = OpVariable %to_pair Private
%input = OpVariable %to_input Input
%shared = OpVariable %to_shared Workgroup
%acquire_shared = OpConstant %uint 0x102
%both_orders = OpConstant %uint 0x106";

#[test]
fn loads_stores_and_chains_keep_to_the_pointee() {
    let statements = "%member = OpAccessChain %to_float %private %one
_ = OpAccessChain %to_float %private %zero
; error: result-type
_ = OpAccessChain %to_float %private %a_uint
; error: operand-value
_ = OpLoad %uint %member
; error: result-type
_ = OpLoad %float %member Aligned 3
; error: memory-operands
OpStore %member %half
OpStore %member %one
; error: operand-type `%one`
OpStore %input %half
; error: storage-class
_ = OpLoad %float %half
; error: operand-type";
    check("spv1.5", &library(""), VARIABLES, statements);
}

#[test]
fn atomics_and_barriers_have_coherent_scopes_and_semantics() {
    let statements = "_ = OpAtomicIAdd %uint %shared %two %zero %one
_ = OpAtomicLoad %uint %shared %two %acquire_shared
OpAtomicStore %shared %two %acquire_shared %one
; error: memory-semantics VUID-StandaloneSpirv-MemorySemantics-10867
_ = OpAtomicIAdd %uint %shared %two %both_orders %one
; error: memory-semantics
_ = OpAtomicIAdd %uint %shared %a_uint %zero %one
; error: scope
OpControlBarrier %two %two %acquire_shared
OpControlBarrier %one %two %acquire_shared
; error: scope VUID-StandaloneSpirv-None-04636
_ = OpGroupNonUniformBallot %uvec4 %three %true
_ = OpGroupNonUniformBallot %uvec2 %three %true
; error: result-type
_ = OpGroupNonUniformBallot %uvec4 %two %true
; error: scope";
    let head = shader("GroupNonUniformBallot", "GLCompute", "\nOpExecutionMode %main LocalSize 1 1 1");
    check("vulkan1.1", &head, VARIABLES, statements);
}
