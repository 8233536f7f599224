use super::{check, library, shader};

const IMAGES: &str = "%flat = OpTypeImage %float 2D 0 0 0 1 Unknown
%multi = OpTypeImage %float 2D 0 0 1 1 Unknown
%storage = OpTypeImage %uint 2D 0 1 0 2 R32ui
%sampler = OpTypeSampler
%combined = OpTypeSampledImage %flat
%a_flat = OpUndef %flat
%a_multi = OpUndef %multi
%a_storage = OpUndef %storage
%a_sampler = OpUndef %sampler
%texture = OpUndef %combined";

#[track_caller]
fn check_fragment(globals: &str, statements: &str) {
    let head = shader("ImageQuery ImageGatherExtended", "Fragment", "\nOpExecutionMode %main OriginUpperLeft");
    check("vulkan1.1", &head, &format!("{IMAGES}\n{globals}"), statements);
}

#[test]
fn an_image_type_suits_its_environment() {
    let globals = "_ = OpTypeImage %float 2D 0 0 0 0 Unknown
; error: image-type VUID-StandaloneSpirv-OpTypeImage-04657
_ = OpTypeImage %float 2D 0 0 0 2 R32ui
; error: operand-type `R32ui`
_ = OpTypeImage %float 2D 3 0 0 1 Unknown
; error: image-type Depth 3
_ = OpTypeSampledImage %storage
; error: image-type Sampled 0 or 1";
    check_fragment(globals, "");
    check("spv1.3", &library(""), "_ = OpTypeImage %void 2D 0 0 0 0 Unknown", "");
}

#[test]
fn texels_and_coordinates_suit_the_image() {
    let statements = "_ = OpImageSampleImplicitLod %vec4 %texture %a_vec3
_ = OpImageSampleImplicitLod %uvec4 %texture %a_vec2
; error: result-type the sampled type
_ = OpImageSampleProjImplicitLod %vec4 %texture %a_vec2
; error: operand-type at least 3 components
_ = OpImageSampleDrefImplicitLod %float %texture %a_vec2 %one
; error: operand-type `%one`
_ = OpImageGather %vec4 %texture %a_vec2 %a_uint
; error: operand-value VUID-StandaloneSpirv-OpImageGather-04664
_ = OpImageFetch %vec4 %texture %a_uvec2
; error: operand-type `OpTypeImage`
_ = OpImageRead %uvec4 %a_storage %a_uvec4
_ = OpImageRead %vec4 %a_flat %a_uvec2
; error: image-type Sampled 0 or 2
OpImageWrite %a_storage %a_uvec2 %a_uvec4
; error: operand-type at least 3 components
_ = OpImageQuerySizeLod %uvec2 %a_flat %zero
_ = OpImageQuerySize %uvec2 %a_flat
; error: image-type `OpImageQuerySizeLod`
_ = OpImageQuerySize %uvec2 %a_storage
; error: result-type 3 components";
    check_fragment("", statements);
}

#[test]
fn image_operands_suit_the_instruction_and_each_other() {
    let statements = "_ = OpImageSampleExplicitLod %vec4 %texture %a_vec2 Grad|ConstOffset %a_vec2 %a_vec2 %a_uvec2
_ = OpImageSampleExplicitLod %vec4 %texture %a_vec2 Grad %a_vec2 %a_vec3
; error: operand-type `%a_vec3`
%low = OpImageSampleImplicitLod %vec4 %texture %a_vec2 Lod %half
;                                                      ^^^ error: image-operands
_ = OpImageSampleImplicitLod %vec4 %texture %a_vec2 Offset %a_uvec2
; error: image-operands VUID-RuntimeSpirv-Offset-10213
_ = OpImageGather %vec4 %texture %a_vec2 %zero ConstOffset|Offset %a_uvec2 %a_uvec2
; error: image-operands only one of
_ = OpImageFetch %vec4 %a_flat %a_uvec2 Lod %half
; error: operand-type for `Lod`
_ = OpImageFetch %vec4 %a_multi %a_uvec2 Sample %zero
_ = OpImageFetch %vec4 %a_multi %a_uvec2
; error: image-operands `Sample`";
    check_fragment("", statements);
}

#[test]
fn a_sampled_image_is_used_at_once() {
    let statements = "%near = OpSampledImage %combined %a_flat %a_sampler
_ = OpImageSampleImplicitLod %vec4 %near %a_vec2
%chosen = OpSampledImage %combined %a_flat %a_sampler
; error: image-use `OpSelect`
_ = OpSelect %combined %true %chosen %texture
%far = OpSampledImage %combined %a_flat %a_sampler
; error: image-use the same block
OpBranch %next
%next = OpLabel
_ = OpImageSampleImplicitLod %vec4 %far %a_vec2";
    check_fragment("", statements);
}
