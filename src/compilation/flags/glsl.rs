//! The flags of glslang and glslc. None means one thing to one and another to the other, but for `-S` and `-x`.

use super::Meaning::*;
use super::Row;
use super::Takes::*;

pub(super) const TABLE: &[Row] = &[
    Row(Define, WordOrSuffix, "-D|--D|--define-macro"),
    Row(Undefine, WordOrSuffix, "-U|--U|--undef-macro"),
    Row(SearchPath, WordOrSuffix, "-I"),
    Row(Entry, Words(1), "-e|--entry-point|-fentry-point"),
    Row(Stage, Words(1), "-S|-fshader-stage"),
    Row(Other, Suffix, "-V -G"),
    Row(Other, WordOrSuffix, "-P|--P|--preamble-text"),
    Row(
        Other,
        Words(0),
        "-d -R -r|--relaxed-errors -l --no-link --amb|--auto-map-binding|--auto-map-bindings|-fauto-bind-uniforms
         --aml|--auto-map-locations|-fauto-map-locations --relax-set-binding-limits --hlsl-offsets|-fhlsl-offsets
         -Werror",
    ),
    Row(Other, Words(1), "--client --target-env --target-spv --glsl-version -std"),
    Row(
        Other,
        StagesAndNumbers,
        "--sib|--shift-image-binding|--shift-image-bindings|-fimage-binding-base
         --ssb|--shift-sampler-binding|--shift-sampler-bindings|-fsampler-binding-base
         --sbb|--shift-ssbo-binding|--shift-ssbo-bindings|-fssbo-binding-base
         --stb|--shift-texture-binding|--shift-texture-bindings|-ftexture-binding-base
         --sub|--shift-ubo-binding|--shift-UBO-binding|--shift-ubo-bindings|-fubo-binding-base|--scb|--shift-cbuffer-binding|--shift-cbuffer-bindings
         --scsb|--shift-combined-sampler-binding|--shift-combined-sampler-bindings
         --sab|--shift-as-binding|--shift-as-bindings
         --suavb|--shift-uav-binding|--shift-uav-bindings|-fuav-binding-base
         --rsb|--resource-set-binding|--resource-set-bindings|-fresource-set-binding",
    ),
    Row(Nothing, Suffix, "-O -g -u --reflect- --hlsl- -fhlsl -mfmt -flimit"),
    Row(
        Nothing,
        Words(0),
        "-C -E -H -c -i -m -q -s -t -v -w -x -M -MM -MD --suppress-warnings --absolute-path --auto-sampled-textures
         --discard-is-terminate --enhanced-msgs --error-column --flatten-uniform-arrays --fua --invert-y --iy
         --keep-uncalled --ku --lto --nan-clamp --no-storage-format --nsf --quiet --spirv-dis --spirv-val --stdin
         --validate-io -finvert-y -fnan-clamp -fpreserve-bindings -fauto-combined-image-sampler",
    ),
    Row(
        Nothing,
        Words(1),
        "-o -MF -MT --depfile --source-entrypoint --sep --uniform-base --variable-name --vn -flimit-file",
    ),
];
