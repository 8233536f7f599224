//! The rules that extensions bring.

use super::with_flags;
use crate::testing::check;

/// Checks a shader of version 460 with these extensions enabled.
#[track_caller]
fn check_with(name: &str, extensions: &str, text: &str) {
    let lines: String = extensions.split(' ').map(|it| format!("#extension GL_{it} : require\n")).collect();
    check(name, &format!("#version 460\n{lines}{text}"));
}

#[test]
fn an_extension_holds_from_its_line_until_it_is_disabled() {
    check(
        "a.frag",
        "#version 450
        int64_t early;
        // error: unavailable-feature
        #extension GL_ARB_gpu_shader_int64 : enable
        int64_t fine;
        void between() { int64_t local; }
        #extension GL_ARB_gpu_shader_int64 : disable
        void late() { int64_t local; }
        // error: unavailable-feature",
    );
}

#[test]
fn a_storage_extension_only_copies_and_converts() {
    check_with(
        "a.comp",
        "EXT_shader_16bit_storage",
        "struct Pair { float16_t a, b; };
        layout(binding = 0) buffer Data { float16_t one; f16vec4 four; Pair pairs[2]; };
        void take(Pair pair) {}
        // error: unavailable-feature a parameter of `Pair`
        void main() {
            one = float16_t(float(four.x) * 2.0);
            four = f16vec4(vec4(1.0));
            float16_t local;
            // error: unavailable-feature a variable of
            pairs[0] = pairs[1];
            // error: unavailable-feature assigning a whole
            vec2 half_of = vec2(four.xy);
            // error: unavailable-feature a swizzle of
            one = -one;
            // error: unavailable-feature arithmetic on
            float wide = one;
            // error: incompatible-types
        }",
    );
}

#[test]
fn small_formats_are_converted_and_have_no_operators() {
    check_with(
        "a.frag",
        "EXT_bfloat16 EXT_float_e2m1",
        "layout(location = 0) in bfloat16_t passed;
        // error: invalid-declaration cannot lie in
        layout(binding = 0) buffer Data { bf16vec2 pair; floate2m1_t nibble; };
        // error: invalid-declaration `floate2m1_t` cannot lie in
        void main() {
            bfloat16_t brain = dot(pair, bf16vec2(1.0));
            float wide = brain;
            brain = wide;
            // error: incompatible-types
            brain + brain;
            // error: invalid-operation has no operators
            floate2m1_t(wide);
            // error: invalid-constructor
        }",
    );
}

#[test]
fn cooperative_matrices_have_shapes() {
    check_with(
        "a.comp",
        "KHR_cooperative_matrix KHR_memory_scope_semantics",
        "#define MATRIX(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>
        layout(constant_id = 0) const int N = 4;
        layout(binding = 0) buffer Data { float data[]; };
        shared MATRIX(8, 8, A) kept;
        // error: invalid-declaration cannot lie in a block
        coopmat<float, gl_ScopeSubgroup, 8> few;
        // error: invalid-declaration a scalar type and 4 numbers
        void main() {
            MATRIX(16, 8, A) a;
            MATRIX(8, N, B) b;
            MATRIX(16, N, Accumulator) c = MATRIX(16, N, Accumulator)(0.0);
            coopMatLoad(a, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
            c = coopMatMulAdd(a, b, c) * 2.0 + c;
            float first = c[c.length() - 1];
            coopMatMulAdd(a, a, c);
            // error: no-matching-call as many columns
            a + 1.0;
            // error: invalid-operation
            a = c;
            // error: incompatible-types coopmat<float, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA>
            float local[4];
            coopMatStore(c, local, 0, 4, gl_CooperativeMatrixLayoutRowMajor);
            // error: invalid-operation in a buffer
        }",
    );
}

#[test]
fn cooperative_vectors_and_tensors() {
    check_with(
        "a.comp",
        "NV_cooperative_vector ARM_tensors",
        "layout(binding = 0) uniform tensorARM<int, 2> table;
        void main() {
            coopvecNV<float, 4> lanes = coopvecNV<float, 4>(1.0);
            lanes = max(lanes, lanes) * 2.0;
            lanes[4] = 0.0;
            // error: index-out-of-bounds
            int cell;
            tensorReadARM(table, uint[](0, 1), cell, gl_TensorOperandsOutOfBoundsValueARM, -1);
            tensorReadARM(table, uint[](0), cell);
            // error: no-matching-call one coordinate for each
            tensorWriteARM(table, uint[](0, 1), 0.5);
            // error: no-matching-call the tensor's own type
        }",
    );
}

#[test]
fn atomics_follow_the_memory_model() {
    check_with(
        "a.comp",
        "KHR_memory_scope_semantics",
        "#define IN_BUFFERS gl_ScopeDevice, gl_StorageSemanticsBuffer
        layout(binding = 0) buffer Data { uint count; float sum; };
        layout(binding = 1, rgba8ui) uniform uimage2D colours;
        void main() {
            atomicStore(count, 1u, IN_BUFFERS, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
            atomicAdd(count, 1u, gl_ScopeDevice, 0, gl_SemanticsRelaxed);
            atomicStore(count, 1u, IN_BUFFERS, gl_SemanticsAcquire);
            // error: invalid-operation a store cannot acquire
            atomicLoad(count, IN_BUFFERS, gl_SemanticsRelaxed);
            // error: invalid-operation a storage class needs an order
            atomicCompSwap(count, 0u, 1u, IN_BUFFERS, gl_SemanticsRelease, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
            // error: invalid-operation cannot order more
            atomicAdd(sum, 1.0, gl_ScopeDevice, 0, 0);
            // error: unavailable-feature GL_EXT_shader_atomic_float
            imageAtomicAdd(colours, ivec2(0), 1u);
            // error: invalid-operation format
        }",
    );
}

#[test]
fn arguments_that_a_signature_cannot_limit() {
    check_with(
        "a.frag",
        "KHR_shader_subgroup_clustered ARB_fragment_shader_interlock",
        "layout(set = 0, binding = 0) uniform texture2D image;
        layout(set = 0, binding = 1) uniform sampler linear;
        vec4 read(sampler2D joined) { return textureGather(joined, vec2(0), 4); }
        // error: invalid-operation a component
        void main() {
            subgroupClusteredAdd(1.0, 6);
            // error: invalid-operation power of 2
            read(sampler2D(image, linear));
            // error: invalid-constructor pass the two apart
            endInvocationInterlockARB();
            // error: invalid-operation out of turn
        }",
    );
    check(
        "a.comp",
        "#version 450\nvoid main() { dFdx(1.0); }\n// error: unavailable-feature outside a fragment shader",
    );
    let offset = "#version 330\nuniform sampler2D s;\nvoid main() { textureOffset(s, vec2(0), ivec2(9)); }";
    check("a.frag", offset);
    with_flags("--client none", "a.frag", &format!("{offset}\n// error: invalid-operation -8 to 7")).check("a.frag");
}

#[test]
fn what_extensions_ask_of_declarations() {
    check_with(
        "a.comp",
        "EXT_shared_memory_block EXT_descriptor_heap",
        "shared Tile { float cells[4]; };
        shared float loose;
        // error: invalid-declaration lie in blocks
        layout(descriptor_heap) uniform texture2D all[];
        layout(descriptor_heap) uniform texture2D one;
        // error: invalid-declaration must be an array
        layout(constant_id = 3) const int WIDTH = 1;
        layout(constant_id = 3) const int HEIGHT = 1;
        // error: invalid-layout is taken by `WIDTH`",
    );
    check_with("a.rmiss", "NV_ray_tracing", "void main() { gl_RayTmaxNV; gl_HitTNV; }\n// error: wrong-stage");
}
