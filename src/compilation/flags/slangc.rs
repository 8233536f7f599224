//! slangc's flags.

use super::Meaning::*;
use super::Row;
use super::Takes::*;

pub(super) const TABLE: &[Row] = &[
    Row(Define, WordOrSuffix, "-D"),
    Row(SearchPath, WordOrSuffix, "-I"),
    Row(Target, Words(1), "-target"),
    Row(Entry, Words(1), "-entry"),
    Row(Stage, Words(1), "-stage"),
    Row(Profile, Words(1), "-profile"),
    Row(
        Other,
        Words(0),
        "-matrix-layout-row-major -matrix-layout-column-major -fvk-use-scalar-layout|-force-glsl-scalar-layout
         -fvk-use-dx-layout -fvk-use-c-layout -fvk-use-gl-layout -ignore-capabilities -restrictive-capability-check
         -unscoped-enum -allow-glsl -enable-effect-annotations -experimental-feature -msvc-style-bitfield-packing",
    ),
    Row(Other, Words(1), "-lang -std -capability -warnings-as-errors -warnings-disable"),
    Row(Other, Words(2), "-fvk-b-shift -fvk-s-shift -fvk-t-shift -fvk-u-shift -fvk-bind-globals"),
    Row(
        Nothing,
        Suffix,
        "-g -O -W -report- -dump- -emit- -verbose- -validate- -verify- -disable- -enable- -skip- -no- -get-",
    ),
    Row(
        Nothing,
        Words(0),
        "-h -v -version -minimum-slang-optimization -trace-coverage -trace-function-coverage -trace-branch-coverage
         -trace-coverage-boolean -preserve-params -default-image-format-unknown -obfuscate -fvk-invert-y
         -fvk-use-dx-position-w -fvk-use-entrypoint-name -fspv-reflect -incomplete-library
         -spirv-unified-descriptor-heap-stride -separate-debug-info -debug-info-include-source -E
         -output-preprocessor -output-includes -serial-ir -heterogeneous -embed-downstream-ir -zero-initialize
         -loop-inversion",
    ),
    Row(
        Nothing,
        Words(1),
        "-o -depfile -specialize -module-name -trace-coverage-reserved-space -coverage-manifest-output
         -trace-coverage-counter-width -source-embed-style -source-embed-name -source-embed-language -conformance
         -reflection-json -fp-mode -floating-point-mode -denorm-mode-fp16 -denorm-mode-fp32 -denorm-mode-fp64
         -line-directive-mode -spirv-core-grammar -bindless-space-index -spirv-resource-heap-stride
         -spirv-sampler-heap-stride -separate-debug-info-output -llvm-target-triple -llvm-cpu -llvm-features
         -pass-through -dump-intermediate-prefix -dump-ir-before -dump-ir-after -file-system -diagnostic-color -r
         -dxc-path -fxc-path -glslang-path -nvrtc-path -Xdxc -Xfxc -Xglslang -Xnvrtc -Xspirv-opt -Xmetal -Xgcc
         -Xclang",
    ),
    Row(Nothing, Words(2), "-trace-coverage-binding -default-downstream-compiler"),
];
