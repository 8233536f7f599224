use crate::testing::check;

#[test]
fn absent_headers_get_one_warning_and_the_rest_is_checked() {
    check(
        "blur.compute",
        "
#pragma kernel Blur
#include \"Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl\"
// warning: engine-headers-absent Unity
#include \"UnityCG.cginc\"
TEXTURE2D(_Source);
CBUFFER_START(Frame)
    fixed4 _Tint;
CBUFFER_END
struct Input { float2 uv; UNITY_VERTEX_INPUT_INSTANCE_ID };
float weight(float x, float y) { return x * y; }
[numthreads(8, 8, 1)]
void Blur(uint2 id : SV_DispatchThreadID) {
    real3 colour = LOAD_TEXTURE2D(_Source, id).rgb * _Tint.rgb;
    UNITY_UNROLL
    for (int i = 0; i < 4; i++) { colour += weight(i); }
    //                                      ^^^^^^^^^ error: wrong-argument-count
    _Tint.x = id.z;
    //           ^ error: no-such-member
}
",
    );
}

#[test]
fn an_absent_macro_may_take_a_type_or_return() {
    check(
        "shade.cginc",
        "#include \"UnityCG.cginc\"\n// warning: engine-headers-absent Unity\nstruct Pixel { float2 uv; };
float4 shade() {\n Pixel pixel;\n INITIALIZE(Pixel, pixel);\n SHADOW_FRAGMENT(pixel)\n}",
    );
}

#[test]
fn the_first_variant_is_the_one_that_is_checked() {
    check(
        "fog.compute",
        "#pragma multi_compile NEAR FAR\n#ifdef NEAR\nstatic float2 v = float2(1, 2, 3);\n// error: wrong-component-count\n#endif\n",
    );
}

#[test]
fn unreal_declares_its_parameters_elsewhere() {
    check(
        "Fill.usf",
        "#include \"/Engine/Public/Platform.ush\"\n// warning: engine-headers-absent Unreal\nfloat f() { return View.GameTime; }",
    );
}

#[test]
fn elsewhere_a_missing_header_is_an_error() {
    check("main.hlsl", "#include \"common.hlsli\"\n// error: unresolved-import\nfloat f() { return unseen; }");
}

#[test]
fn a_syntax_error_stands_where_no_macro_could_explain_it() {
    check(
        "shade.cginc",
        "
#include \"UnityCG.cginc\"
// warning: engine-headers-absent Unity
float sure(float a) { return a * ; }
//                               ^ error: syntax
float shouted(float a) { return SCALE(a, , ); }
float quiet(float a) { forever { a++; } return a; }
",
    );
}

#[test]
fn a_compute_shader_with_all_its_includes_declares_its_names() {
    check(
        "fill.compute",
        "
#pragma kernel Fill
RWTexture2D<float> target;
[numthreads(8, 8, 1)]
void Fill(uint2 id : SV_DispatchThreadID) { target[id] = UNITY_PI + targte[id]; }
//                                                                  ^^^^^^ error: undefined-name
",
    );
}

#[test]
fn a_missing_header_excuses_only_what_follows_it() {
    check(
        "main.hlsl",
        "
float above() { return lost; }
//                     ^^^^ error: undefined-name
namespace inner {
#include \"gone.hlsli\"
// error: unresolved-import
float below() { return lost; }
}
",
    );
}

#[test]
fn a_neighbour_that_only_has_shader_in_its_name_is_no_sign_of_unity() {
    let source = "float f() { return lost; }\n// error: undefined-name";
    crate::testing::Project::new(&[("a.shader-record.hlsl", ""), ("main.hlsl", source)]).check("main.hlsl");
}

#[test]
fn a_function_may_wrap_a_namesake_from_an_absent_header() {
    check("shadow.cginc", "float4 coord(float3 at, float4 clip) { return coord(at); }");
}
