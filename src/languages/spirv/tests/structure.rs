use super::{FILE, LIBRARY, SAMPLE, check, check_body, project};

#[test]
fn each_unreadable_instruction_gets_one_error() {
    check_body(
        r#"%entry = OpLabel
%a = OpFAd %float %half %half
;    ^^^^^ error: unknown-opcode did you mean `OpFAdd`
%b = OpFAdd %float %a
; error: missing-operand Operand 2
%c OpFAdd %float %b %b
; error: syntax expected `=`
%d = OpCompositeExtract %float %c 1.5
;                                 ^^^ error: malformed-literal
%e = OpLoad %float %d Alligned 4
;                     ^^^^^^^^ error: unknown-enumerant did you mean `Aligned`
%f = OpFNegate %float 7
;                     ^ error: malformed-operand
OpReturn"#,
    );
}

#[test]
fn ids_are_defined_once_and_before_their_use() {
    check_body(
        "%entry = OpLabel
%sum = OpFAdd %float %hlaf %later
;                    ^^^^^ error: undefined-name did you mean `%half`
;                          ^^^^^^ error: forward-reference
%later = OpFNegate %float %float
;                         ^^^^^^ error: id-kind is a type
%two = OpFNegate %float %half
; error: duplicate-name
OpReturn",
    );
}

#[test]
fn functions_do_not_share_ids() {
    let functions = "%one = OpFunction %void None %fn
%start = OpLabel
%value = OpFNegate %float %half
OpReturn
OpFunctionEnd
%other = OpFunction %void None %fn
%start = OpLabel
; error: duplicate-name
; error: dominance `%value` belongs to the function `%one`
%copy = OpFNegate %float %value
%wrong = OpSNegate %uint %value
; error: dominance
OpReturn
OpFunctionEnd";
    check(
        "spv1.5",
        &format!("{LIBRARY}OpName %value \"v\"\nOpName %gone \"g\"\n; error: undefined-name\nTYPES\n{functions}"),
    );
}

#[test]
fn one_moved_instruction_gives_one_error() {
    let moved = "%int = OpTypeInt 32 1\nOpName %int \"int\"\n; error: section-order belongs with the names\n";
    check(
        "spv1.5",
        &format!(
            "{LIBRARY}{moved}TYPES\n%sum = OpIAdd %uint %two %two\n; error: section-order outside a function\nOpReturn"
        ),
    );
    check(
        "spv1.5",
        "OpCapability Shader\nOpCapability Linkage\n%void = OpTypeVoid\n; error: section-order OpMemoryModel",
    );
}

#[test]
fn the_version_comes_from_the_settings_or_else_the_header() {
    let source = "; Version: 1.2\nOpCapability Shader\nOpCapability Linkage\nOpCapability GroupNonUniform\nANNOTATION\nOpMemoryModel Logical GLSL450";
    crate::testing::check(
        FILE,
        &source.replace("ANNOTATION", "; error: spirv-version needs SPIR-V 1.3, but this module is 1.2"),
    );
    check("spv1.3", &source.replace("ANNOTATION", ""));
}

#[test]
fn an_environment_offers_only_its_own_capabilities() {
    let source =
        SAMPLE.replace("%glsl =", "OpCapability Kernel\n;            ^^^^^^ error: environment-support\n%glsl =");
    check("vulkan1.2", &source);
}

#[test]
fn a_missing_declaration_is_reported_once_and_has_a_fix() {
    let source = "  OpCapability Linkage\r\n  OpMemoryModel Logical GLSL450\r\n%f = OpTypeFloat 32\r\n%p = OpTypePointer StorageBuffer %f\r\n";
    let project = project("spv1.0", source);
    assert_eq!(project.diagnostics(FILE).len(), 1);
    let fixed = project.fixed(FILE, "Add `OpCapability Shader`");
    assert!(fixed.starts_with("  OpCapability Linkage\r\n  OpCapability Shader\r\n  OpMemoryModel"), "{fixed}");
    let fixed = super::project("spv1.0", &fixed).fixed(FILE, "Add `OpExtension");
    assert_eq!(super::project("spv1.0", &fixed).diagnostics(FILE), []);
}

#[test]
fn calls_and_returns_keep_to_the_function_type() {
    let functions = "%unary = OpTypeFunction %float %float
%negate = OpFunction %float None %unary
%x = OpFunctionParameter %uint
;                        ^^^^^ error: function-signature
%start = OpLabel
%a = OpFunctionCall %float %negate %two
;                                  ^^^^ error: function-signature `%two` is a `%uint`
%b = OpFunctionCall %float %negate
; error: function-signature takes 1 argument
OpReturn
; error: function-signature needs `OpReturnValue`
OpFunctionEnd
%short = OpFunction %float None %unary
; warning: missing-parameter
%only = OpLabel
OpReturnValue %half
OpFunctionEnd";
    check("spv1.5", &format!("{LIBRARY}TYPES\n{functions}"));
}

#[test]
fn variable_pointers_are_followed_through_calls() {
    let module = "OpCapability Shader
OpCapability Linkage
OpCapability VariablePointers
OpMemoryModel Logical GLSL450
TYPES
%matrix = OpTypeMatrix %vec3 3
%to_matrix = OpTypePointer Workgroup %matrix
%to_column = OpTypePointer Workgroup %vec3
%shared = OpVariable %to_matrix Workgroup
%taking = OpTypeFunction %void %to_column
%take = OpFunction %void None %taking
%column = OpFunctionParameter %to_column
%start = OpLabel
%chosen = OpSelect %to_column %true %column %column
OpReturn
OpFunctionEnd
%main = OpFunction %void None %fn
%entry = OpLabel
%first = OpAccessChain %to_column %shared %zero
; error: logical-pointer `%chosen` is a variable pointer, so it cannot point into a matrix
%called = OpFunctionCall %void %take %first
OpReturn
OpFunctionEnd";
    check("spv1.5", module);
}

#[test]
fn types_nest_only_so_deep() {
    let nested = |count, opcode: &str, tail: &str| {
        let types: String = (0..count).map(|level| format!("%t{} = {opcode} %t{level} {tail}\n", level + 1)).collect();
        let source = format!("{LIBRARY}%t0 = OpTypeInt 32 0\n%one = OpConstant %t0 1\n{types}");
        project("spv1.5", &source).diagnostics(FILE).iter().map(|found| found.rule.code).collect::<Vec<_>>()
    };
    assert!(nested(255, "OpTypeStruct", "").is_empty());
    assert_eq!(nested(300, "OpTypeStruct", ""), ["universal-limit"]);
    crate::testing::with_large_stack(|| assert_eq!(nested(4200, "OpTypeArray", "%one"), ["limit-exceeded"]));
}

#[test]
fn debug_printf_goes_by_its_name_or_its_number() {
    let module = "OpCapability Shader
OpCapability Linkage
%printing = OpExtInstImport \"NonSemantic.DebugPrintf\"
OpMemoryModel Logical GLSL450
%format = OpString \"%f\"
TYPES
%named = OpExtInst %void %printing DebugPrintf %format %half
%numbered = OpExtInst %void %printing 1 %format %half";
    check("spv1.6", module);
}

#[test]
fn an_extension_is_declared_and_known() {
    let clock = |extension: &str| {
        format!(
            "OpCapability Shader\nOpCapability Linkage\nOpCapability ShaderClockKHR\n{extension}\nOpMemoryModel Logical GLSL450\n"
        )
    };
    check("spv1.5", &clock("OpExtension \"SPV_KHR_shader_clock\""));
    check("spv1.5", &clock("; error: missing-extension"));
    check(
        "spv1.5",
        &clock(
            "OpExtension \"SPV_KHR_shader_clock\"\nOpExtension \"SPV_ACME_lasers\"\n; warning: unknown-spirv-extension",
        ),
    );
}

#[test]
fn a_decoration_by_string_takes_a_string() {
    check("spv1.5", &format!("{LIBRARY}OpDecorateString %two UserSemantic \"a\"\nTYPES\n"));
    check(
        "spv1.5",
        &format!("{LIBRARY}OpDecorateString %two RelaxedPrecision\n; warning: ignored-decoration\nTYPES\n"),
    );
}
