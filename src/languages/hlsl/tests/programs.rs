use super::{check, check_with};

#[test]
fn recursion_is_an_error_only_where_it_is_reached() {
    check_with(
        "-T ps_6_0",
        "
float unused(float x) { return unused(x); }
float down(int n);
float up(int n) { return down(n); }
//    ^^ error: recursion through `down`
float down(int n) { return up(n); }
float4 main() : SV_Target { return up(1); }
",
    );
}

#[test]
fn a_stage_has_its_own_needs() {
    check(
        "
[shader(\"compute\")] void fill(uint3 id : SV_DispatchThreadId) {}
//                       ^^^^ error: incomplete-entry-point numthreads
[shader(\"miss\")] void miss() {}
//                    ^^^^ error: incomplete-entry-point
[shader(\"vertex\")] float4 place(float3 at, float w : SV_Target) : SV_Position { return ddx(w); }
// error: invalid-varying needs a semantic
// error: invalid-system-value no input of a vertex shader
// error: unavailable-feature in a vertex shader
",
    );
}

#[test]
fn what_only_looks_like_an_entry_point_gets_no_errors_as_one() {
    check("float4 main(float3 at) : SV_Position { return ddx(at.x); }");
}

#[test]
fn a_root_signature_covers_what_is_used() {
    let source = |root: &str| {
        format!(
            "cbuffer Frame : register(b1) {{ float4 tint; }};\nTexture2D unused : register(t9);\nTexture2D map : register(t2, space1);
[RootSignature(\"{root}\")]{{}}\nfloat4 main() : SV_Target {{ return tint * map[uint2(0, 0)]; }}"
        )
    };
    let table = "DescriptorTable(SRV(t0, numDescriptors = 3, space = 1), visibility = SHADER_VISIBILITY_PIXEL)";
    check(&source(&format!("RootFlags(0), CBV(b1), {table}")).replace("{}", ""));
    check(&source(&format!("CBV(b0), {table}")).replace("{}", "\n// error: invalid-root-signature lacks `b1`"));
    check(&source("CBV(b1) SRV(t2)").replace("{}", "\n// error: invalid-root-signature malformed"));
}

#[test]
fn registers_overlap_only_if_both_are_used() {
    check(
        "
Buffer<float> a : register(t0);
// warning: binding-overlap
Buffer<float> b : register(t0);
// warning: binding-overlap
Buffer<float> spare : register(t0);
float4 main() : SV_Target { return a[0] + b[0]; }
",
    );
}
