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
