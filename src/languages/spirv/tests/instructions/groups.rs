use super::{check, library, shader};

#[test]
fn subgroup_operations_have_their_scopes_values_and_clusters() {
    let capabilities = "GroupNonUniformVote GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformClustered GroupNonUniformArithmetic";
    let statements = "_ = OpGroupNonUniformElect %bool %three
_ = OpGroupNonUniformElect %uint %three
; error: result-type
_ = OpGroupNonUniformElect %bool %half
; error: operand-type
_ = OpGroupNonUniformAll %bool %three %true
_ = OpGroupNonUniformAll %bool %three %one
; error: operand-type
_ = OpGroupNonUniformBallot %uvec4 %three %true
_ = OpGroupNonUniformBallot %uvec2 %three %true
; error: result-type
_ = OpGroupNonUniformShuffle %float %three %half %one
_ = OpGroupNonUniformShuffle %float %three %one %one
; error: operand-type
_ = OpGroupNonUniformIAdd %uint %three ClusteredReduce %one %two
_ = OpGroupNonUniformIAdd %uint %three ClusteredReduce %one
; error: operand-count";
    check("spv1.5", &library(capabilities), "", statements);
}

#[test]
fn bit_fields_and_shifts_take_integers() {
    let statements = "_ = OpBitCount %uint %one
_ = OpBitCount %uint %a_uvec2
; error: result-type
_ = OpBitFieldUExtract %uint %one %zero %two
_ = OpBitFieldUExtract %uint %one %half %two
; error: operand-type
_ = OpNot %float %half
; error: result-type";
    check("spv1.5", &library(""), "", statements);
}

#[test]
fn a_vertex_is_emitted_to_a_constant_stream() {
    let modes =
        ["InputPoints", "OutputPoints", "OutputVertices 1"].map(|mode| format!("\nOpExecutionMode %main {mode}"));
    let statements = "OpEmitVertex\nOpEmitStreamVertex %one\nOpEmitStreamVertex %a_uint\n; error: operand-value";
    check("spv1.5", &shader("Geometry GeometryStreams", "Geometry", &modes.concat()), "", statements);
}

#[test]
fn a_clock_is_read_for_a_subgroup_or_a_device() {
    let statements = "_ = OpReadClockKHR %uvec2 %three
_ = OpReadClockKHR %float %three
; error: result-type
_ = OpReadClockKHR %uvec2 %two
; error: scope";
    check("vulkan1.2", &shader("ShaderClockKHR SPV_KHR_shader_clock", "Vertex", ""), "", statements);
}

#[test]
fn debug_information_names_things_of_the_right_kind() {
    let head = "OpCapability Shader\nOpCapability Linkage\nOpExtension \"SPV_KHR_non_semantic_info\"
%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\nOpMemoryModel Logical GLSL450\n%path = OpString \"a.hlsl\"";
    let globals = "%source = OpExtInst %void %debug DebugSource %path
_ = OpExtInst %void %debug DebugSource %one
; error: operand-value
_ = OpExtInst %void %debug DebugCompilationUnit %one %two %source %one
_ = OpExtInst %void %debug DebugCompilationUnit %one %two %path %one
; error: operand-value";
    check("spv1.5", head, globals, "");
}
