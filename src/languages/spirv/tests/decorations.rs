use super::{FILE, LIBRARY, SAMPLE, TYPES, check, check_shader};
use crate::testing::Project;

#[test]
fn decorations_need_the_right_target() {
    let module = "OpDecorate %float Block
;          ^^^^^^ error: decoration-target needs a struct type
OpDecorate %Pair RowMajor
; error: decoration-target only to a member
OpMemberDecorate %Pair 2 Offset 0
;                      ^ error: id-kind has 2 members
OpDecorate %Pair Block
OpDecorate %Pair BufferBlock
OpDecorate %sum NoSignedWrap
OpDecorate %sum SpecId 1
; error: decoration-target specialization constant
TYPES
%Pair = OpTypeStruct %float %float
; error: decoration-conflict both `Block` and `BufferBlock`
%main = OpFunction %void None %fn
%entry = OpLabel
%sum = OpFAdd %float %half %half
; error: decoration-target can wrap
OpReturn
OpFunctionEnd";
    let head = LIBRARY.replace("OpMemoryModel", "OpExtension \"SPV_KHR_no_integer_wrap_decoration\"\nOpMemoryModel");
    check("spv1.3", &format!("{head}{module}"));
}

const COMPUTE: &str = "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n";

/// A uniform block of a float, a `vec3` and an array of floats.
fn uniform_block(vector: u32, array: u32, stride: u32) -> String {
    format!(
        "{COMPUTE}OpMemberName %Data 1 \"normal\"
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset {vector}
OpMemberDecorate %Data 2 Offset {array}
OpDecorate %floats ArrayStride {stride}
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
TYPES
%floats = OpTypeArray %float %two
;ARRAY
%Data = OpTypeStruct %float %vec3 %floats
;STRUCT
%to_data = OpTypePointer Uniform %Data
%data = OpVariable %to_data Uniform"
    )
}

#[test]
fn offsets_and_strides_keep_to_the_rules_of_their_class() {
    let check =
        |block: String, place, error| check_shader(&block.replace(place, &format!(" error: block-layout {error}")), "");
    check_shader(&uniform_block(4, 16, 16), "");
    check(
        uniform_block(8, 32, 16),
        "STRUCT",
        "member 1 (`normal`) of `%Data` is at offset 8, but there its 12 bytes straddle",
    );
    check(uniform_block(16, 16, 16), "STRUCT", "member 1 reaches up to 28");
    check(uniform_block(4, 20, 16), "STRUCT", "needs a multiple of 16");
    check(uniform_block(4, 16, 4), "ARRAY", "has a stride of 4");
}

#[test]
fn settings_loosen_the_layout_rules() {
    let errors = |setting: &str, block: String| {
        let main = "%main = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
        let source =
            format!("OpCapability Shader\nOpMemoryModel Logical GLSL450\n{block}\n{main}").replace("TYPES\n", TYPES);
        let settings = format!("[spirv]\ntarget-env = \"vulkan1.0\"\n{setting} = true\n");
        Project::new(&[("shaderlens.toml", &settings), (FILE, &source)]).diagnostics(FILE).len()
    };
    assert_eq!(errors("uniform-buffer-standard-layout", uniform_block(4, 16, 4)), 1);
    assert_eq!(errors("uniform-buffer-standard-layout", uniform_block(16, 28, 4)), 0);
    assert_eq!(errors("relax-block-layout", uniform_block(4, 16, 16)), 0);
    assert_eq!(errors("scalar-block-layout", uniform_block(8, 20, 4)), 0);
    assert_eq!(errors("scalar-block-layout", uniform_block(8, 16, 4)), 1);
    assert_eq!(errors("skip-block-layout", uniform_block(8, 16, 4)), 0);
}

#[test]
fn a_vulkan_error_cites_its_rule() {
    let variable = "%light = OpVariable %to_light Uniform\n";
    let error =
        "; error: missing-decoration needs a `Binding` decoration [VUID-StandaloneSpirv-UniformConstant-06677]\n";
    let unbound = SAMPLE.replace("OpDecorate %light Binding 2\n", "");
    check("vulkan1.2", &unbound.replace(variable, &format!("{variable}{error}")));
    check("spv1.5", &unbound);
}
