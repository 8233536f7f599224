use crate::languages::spirv::tests::check;

const KERNEL: &str = "OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
%opencl = OpExtInstImport \"OpenCL.std\"
OpMemoryModel Physical32 OpenCL
TYPES
%to_float = OpTypePointer CrossWorkgroup %float
%pointer = OpUndef %to_float
%a_vec4 = OpUndef %vec4
%main = OpFunction %void None %fn
%entry = OpLabel";

#[track_caller]
fn check_kernel(statements: &str) {
    check("spv1.5", &format!("{KERNEL}\n{statements}\nOpReturn\nOpFunctionEnd\n"));
}

#[test]
fn opencl_functions_have_their_own_signatures() {
    check_kernel(
        "%a = OpExtInst %float %opencl sqrt %half
%b = OpExtInst %float %opencl sqrt %two
; error: operand-type
%c = OpExtInst %uint %opencl sqrt %two
; error: result-type
%d = OpExtInst %vec4 %opencl vloadn %zero %pointer 4
%e = OpExtInst %vec4 %opencl vloadn %zero %half 4
; error: operand-type",
    );
}

#[test]
fn addresses_convert_to_and_from_integers() {
    check_kernel(
        "%a = OpConvertPtrToU %uint %pointer
%b = OpConvertPtrToU %uint %half
; error: operand-type
%c = OpConvertUToPtr %to_float %two
%d = OpConvertUToPtr %float %two
; error: result-type",
    );
}
