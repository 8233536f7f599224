use super::*;
use crate::testing::check;

#[test]
fn a_stage_needs_its_attributes_and_outputs() {
    check(
        FILE,
        r#"
struct V { float4 position : SV_Position; };
[shader("compute")] [numthreads(0, 1, 1)] void none() {}
//                   ^^^^^^^^^^^^^^^^^^^ error: incomplete-entry-point
[shader("compute")] [WaveSize(5)] [numthreads(1, 1, 1)] void odd(float gain) {}
// error: incomplete-entry-point power of two
// warning: implied-uniform
[shader("fragmnet")] void misspelt() {}
// error: incomplete-entry-point `fragment`
[shader("geometry")] void uncounted(inout PointStream<V> stream) {}
// error: incomplete-entry-point maxvertexcount
[shader("mesh")] [outputtopology("line")] [numthreads(1, 1, 1)] void unindexed(out vertices V v[2]) {}
// error: incomplete-entry-point indices
[shader("mesh")] [outputtopology("line")] [numthreads(1, 1, 1)] void single(out vertices V v, out indices uint2 i[1]) {}
// error: invalid-varying array
[shader("miss")] void missed(V payload) {}
// error: invalid-varying no inputs
"#,
    );
}

#[test]
fn only_data_passes_between_stages() {
    check(
        FILE,
        r#"
struct Input { float2 uv : UV; Texture2D map; };
struct Partly { [[vk::location(1)]] float a : A; float b : B; };
//                                                     ^ error: misplaced-location
[shader("fragment")] void textured(Input input) {}
//                                       ^^^^^ error: invalid-varying resource
[shader("fragment")] void flags(bool2 pair : FLAGS, Partly partly) {}
//                                    ^^^^ error: invalid-varying `bool`
[shader("vertex")] void streams(inout LineStream<float4> stream) {}
// error: invalid-varying geometry
"#,
    );
}

#[test]
fn system_values_suit_their_stage_direction_and_type() {
    check(
        FILE,
        r#"
struct Output { float4 position : SV_Position; float depth : SV_Depth; };
//                                                   ^^^^^ error: invalid-system-value cannot write
[shader("vertex")] Output vertex(int id : sv_vertexid, float view : SV_ViewID) { return {}; }
//                                                           ^^^^ error: invalid-system-value `uint`
[shader("compute")] [numthreads(1, 1, 1)] void kernel(uint2 a : SV_GroupID, uint b : SV_GroupIndx) {}
// error: invalid-system-value `SV_GroupIndex`
[shader("fragment")] void twice(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 0; }
//                                                                ^ error: invalid-system-value second time
Output helper(uint id : SV_VertexID) { return {}; }
"#,
    );
}

#[test]
fn a_misspelt_stage_in_the_settings_is_reported() {
    project("stage = \"vertx\"", "void main() {}\n// error: invalid-configuration `vertex`").check(FILE);
}

#[test]
fn a_parameter_whose_type_grows_without_end_is_refused() {
    crate::testing::with_large_stack(|| {
        let types = "struct A<T> { T a; };\nstruct B<T> { T b; };\nstruct G<T> { G<A<T>> a; G<B<T>> b; };";
        check(
            FILE,
            &format!(
                "{types}\n[numthreads(1, 1, 1)] void main(uniform G<int> g, G<float> h) {{}}\n\
        // warning: implied-uniform\n{}",
                "// error: type-too-deep\n".repeat(2)
            ),
        );
    });
}
