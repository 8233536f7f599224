//! What a compilation's flags say about the language.

use crate::base::config::Target;
use crate::compilation::Compilation;
use crate::reflect::Stage;
use crate::reflect::layout::MatrixOrder;

use super::engines::Engine;

/// `None` is what the flags leave open. An error must then hold either way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The year, as in `-HV 2021`.
    pub version: Option<u16>,
    pub has_16_bit_types: Option<bool>,
    /// The minor version of shader model 6.
    pub model: Option<u8>,
    pub is_library: bool,
    pub entry: Option<String>,
    pub stage: Option<Stage>,
    pub is_spirv: bool,
    pub order: MatrixOrder,
    /// `-Gec`: a global may be written to.
    pub is_backward_compatible: bool,
    /// `-Wno-return-type`
    pub allows_missing_return: bool,
    /// The flags are a whole command line, so one that is not there is off.
    pub is_whole: bool,
    /// `-WX`, with nothing that turns a warning off.
    pub has_fatal_warnings: bool,
    /// The fields of a ray's payload must say which stages read and write them.
    pub has_payload_qualifiers: bool,
    /// A library exports each function that is not `static`.
    pub exports_all: bool,
    pub engine: Option<Engine>,
    /// Declarations and macros may be out of sight.
    pub lacks_headers: bool,
    /// It is a compute shader of Unity's whose includes were all found, so only Unity's own names are out of sight.
    pub lacks_only_support: bool,
}

impl Options {
    pub fn of(compilation: &Compilation) -> Self {
        let flags = &compilation.flags;
        // Only a whole command line has a profile, and on one of those a flag that is not there is off.
        let profile = flags.last_of(&["-T"]).map(|flag| flag.value());
        let is_whole = profile.is_some() && compilation.has_command;
        let version = flags.last_of(&["-HV"]).map(|flag| flag.value().replace('x', "9").parse().unwrap_or(2021));
        let is_library = profile.is_some_and(|profile| profile.starts_with("lib"));
        let stage = compilation.stage().and_then(Stage::named_in_flag).filter(|_| !is_library);
        let is_row_major = flags.last_of(&["-Zpr", "-Zpc"]).is_some_and(|flag| flag.name == "-Zpr");
        let is_silenced = flags.iter().any(|flag| {
            flag.name == "-no-warnings"
                || (flag.name == "-W"
                    && matches!(flag.value(), "no-conversion" | "no-error=conversion" | "no-everything" | "no-error"))
        });
        let has_qualifiers = flags.has("-enable-payload-qualifiers")
            || (profile.and_then(model_of) >= Some(7) && !flags.has("-disable-payload-qualifiers"));
        let exports_all = match flags.last_of(&["-default-linkage"]) {
            Some(linkage) => linkage.value() == "external",
            None => profile == Some("lib_6_x") && !flags.has("-export-shaders-only"),
        };
        Self {
            is_whole,
            has_fatal_warnings: is_whole && flags.has("-WX") && !is_silenced,
            has_payload_qualifiers: is_whole && is_library && has_qualifiers,
            exports_all,
            lacks_only_support: false,
            version: version.or(is_whole.then_some(2021)),
            has_16_bit_types: Some(flags.has("-enable-16bit-types")).filter(|&has| has || is_whole),
            model: profile.and_then(model_of),
            is_library,
            entry: compilation.entry().or(profile.and(stage).map(|_| "main")).filter(|_| !is_library).map(Into::into),
            stage,
            is_spirv: compilation.target() == Some(Target::Spirv),
            order: if is_row_major { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor },
            is_backward_compatible: flags.has("-Gec") || version == Some(2016),
            allows_missing_return: flags.iter().any(|flag| flag.name == "-W" && flag.value() == "no-return-type"),
            engine: None,
            lacks_headers: false,
        }
    }

    /// Whether a number without a suffix is an `int` or a `float`, whatever it meets.
    pub fn has_plain_literals(&self) -> bool {
        self.version > Some(2021)
    }

    pub fn is_2021(&self) -> bool {
        self.version.is_some_and(|version| version >= 2021)
    }

    /// The macros that DXC defines for these options.
    pub fn macros(&self) -> Vec<(String, String)> {
        let stages = [
            ("PIXEL", Some(Stage::Fragment), 0),
            ("VERTEX", Some(Stage::Vertex), 1),
            ("GEOMETRY", Some(Stage::Geometry), 2),
            ("HULL", Some(Stage::Hull), 3),
            ("DOMAIN", Some(Stage::Domain), 4),
            ("COMPUTE", Some(Stage::Compute), 5),
            ("LIBRARY", None, 6),
            ("MESH", Some(Stage::Mesh), 13),
            ("AMPLIFICATION", Some(Stage::Amplification), 14),
        ];
        let own_stage = stages.iter().find(|(_, stage, _)| *stage == self.stage).map_or(6, |(.., number)| *number);
        let mut macros = vec![
            ("__HLSL_VERSION".to_owned(), self.version.unwrap_or(2021)),
            ("__SHADER_TARGET_STAGE".to_owned(), own_stage),
            ("__SHADER_TARGET_MINOR".to_owned(), self.model.unwrap_or(8).into()),
        ];
        macros.extend(stages.map(|(name, _, number)| (format!("__SHADER_STAGE_{name}"), number)));
        macros.extend(self.is_spirv.then(|| ("__spirv__".to_owned(), 1)));
        macros.extend((self.has_16_bit_types == Some(true)).then(|| ("__HLSL_ENABLE_16_BIT".to_owned(), 1)));
        macros.into_iter().map(|(name, value)| (name, value.to_string())).collect()
    }
}

/// DXC compiles an older profile as 6.0.
fn model_of(profile: &str) -> Option<u8> {
    let mut numbers = profile.split('_').skip(1);
    if numbers.next()? == "6" { numbers.next()?.parse().ok() } else { Some(0) }
}
