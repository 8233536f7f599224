//! DXC's flags.

use std::borrow::Cow;

use super::Meaning::*;
use super::Row;
use super::Takes::*;

pub(super) const TABLE: &[Row] = &[
    Row(Define, WordOrSuffix, "-D"),
    Row(Undefine, WordOrSuffix, "-U"),
    Row(SearchPath, WordOrSuffix, "-I"),
    Row(Entry, WordOrSuffix, "-E"),
    Row(Profile, WordOrSuffix, "-T"),
    Row(Target, Words(0), "-spirv -metal"),
    Row(
        Other,
        Words(0),
        "-Zpr -Zpc -enable-16bit-types -fvk-use-gl-layout -fvk-use-dx-layout -fvk-use-scalar-layout
         -fvk-auto-shift-bindings -flegacy-resource-reservation -flegacy-macro-expansion
         -no-legacy-cbuf-layout|-not_use_legacy_cbuf_load -fspv-flatten-resource-arrays
         -fspv-use-legacy-buffer-matrix-order -fvk-allow-rwstructuredbuffer-arrays -enable-payload-qualifiers
         -disable-payload-qualifiers -export-shaders-only -Gec -Ges -WX -no-warnings",
    ),
    Row(
        Other,
        Words(1),
        "-HV -rootsig-define -auto-binding-space -exports -default-linkage -include -fspv-target-env -fspv-extension",
    ),
    Row(
        Other,
        Words(2),
        "-fvk-b-shift -fvk-t-shift -fvk-s-shift -fvk-u-shift -fvk-bind-globals -fvk-bind-resource-heap
         -fvk-bind-sampler-heap -fvk-bind-counter-heap",
    ),
    Row(Other, Words(4), "-fvk-bind-register|-vkbr"),
    Row(Other, Suffix, "-W"),
    Row(
        Nothing,
        Suffix,
        "-O -Q -fno- -fdiagnostics- -fconstexpr- -ftime- -fspv- -fvk-support- -fvk-stage-io-order -ferror-limit
         -ast-dump -pack- -pack_",
    ),
    Row(
        Nothing,
        Words(0),
        "-H -M -MD -w -v -verbose -fcgl -fcolor-diagnostics -ffinite-math-only -fsigned-zeros -fdisable-loc-tracking
         -fnew-inlining-behavior -funroll-loops -preserve-intermediate-values -ignore-line-directives
         -ignore-opt-semdefs -force-zero-store-lifetimes -enable-lifetime-markers -disable-lifetime-markers
         -fvk-invert-y -fvk-use-dx-position-w -Vi -Vd -Zi -Zs -Zss -Zsb -Gpp -Gfa -Gfp -Gis -Cc -Ni -No -Lx -P -Po
         -enable_unbounded_descriptor_tables -res-may-alias -res_may_alias -all-resources-bound -all_resources_bound
         -nologo -verify",
    ),
    Row(
        Nothing,
        WordOrSuffix,
        "-Fo -Fl -Fc -Fx -Fh -Fe -Fd -Fi -Vn -MF -denorm -force-rootsig-ver -force_rootsig_ver -setrootsignature
         -verifyrootsignature -setprivate -getprivate",
    ),
    Row(
        Nothing,
        Words(1),
        "-o -opt-disable -opt-enable -mllvm -external -external-fn -precise-output -encoding -validator-version
         -print-before -print-after -ignore-semdef -override-semdef -Fre -Frs -Fsh -memdep-block-scan-limit
         -fspv-max-id",
    ),
    Row(Nothing, Words(2), "-opt-select"),
];

/// A flag may also start with a slash, as a path does, or with two dashes.
pub(super) fn with_dash(word: &str) -> Cow<'_, str> {
    let is_flag = |rest: &&str| rest.starts_with(['I', 'D', 'F']) || !rest.contains(['/', '.']);
    match word.strip_prefix("--").or_else(|| word.strip_prefix('/').filter(is_flag)) {
        Some(rest) => format!("-{rest}").into(),
        None => word.into(),
    }
}
