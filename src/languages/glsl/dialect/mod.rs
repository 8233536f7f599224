//! Which GLSL a file is written in: its version, extensions, stage and API, as far as anything tells.

mod directives;
mod extensions;
mod gate;
pub(super) mod stage;

use rustc_hash::FxHashSet;

pub(super) use self::directives::{preprocess, shows_vulkan};
pub(super) use self::extensions::{Extension, Offered};
pub(super) use self::gate::{Gate, Lack};
use crate::base::config::Compiler;
use crate::base::db::{Db, File, Span};
use crate::compilation::{self, Compilation, Origin};
use crate::languages::c_family::Token;
use crate::languages::glsl::types::Conversions;
use crate::reflect::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Version {
    pub number: u16,
    pub is_es: bool,
    pub is_compatibility: bool,
}

impl Version {
    const DESKTOP: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
    const ES: [u16; 4] = [100, 300, 310, 320];

    fn numbered(number: u16) -> Self {
        Self { number, is_es: Self::ES.contains(&number), is_compatibility: false }
    }

    /// From a flag's value, such as `450`, `310es` or `450compatibility`.
    fn of_flag(value: &str) -> Option<Self> {
        let number = value.trim_end_matches(char::is_alphabetic).parse().ok()?;
        Some(Self { is_compatibility: value.ends_with("compatibility"), ..Self::numbered(number) })
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::DESKTOP.into_iter().chain(Self::ES).map(Self::numbered)
    }
}

/// As `#version` writes it.
impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let profile = match self {
            Self { is_es: true, number: 300.., .. } => " es",
            Self { is_compatibility: true, .. } => " compatibility",
            _ => "",
        };
        write!(f, "{}{profile}", self.number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Api {
    Vulkan,
    /// `-G`.
    OpenGlSpirv,
    /// Also OpenGL ES and WebGL.
    OpenGl,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Dialect {
    pub version: Version,
    /// Nothing states the version, so the host probably puts one in front, and perhaps declarations too.
    pub is_open: bool,
    /// It has placeholders, so the host that fills them may add declarations.
    pub is_template: bool,
    pub stage: Option<Stage>,
    /// `None` while neither the flags nor the text settle it.
    pub api: Option<Api>,
    /// The flags name the API, so what they leave out is not given.
    pub is_stated: bool,
    /// `-R`: Vulkan takes OpenGL's loose uniforms and built-ins.
    pub is_relaxed: bool,
    /// The 3 of SPIR-V 1.3, where the flags settle it.
    spirv_minor: Option<u8>,
    pub needs_bindings: bool,
    pub needs_locations: bool,
    /// Those that are enabled anywhere in the text, without `GL_`.
    extensions: FxHashSet<&'static str>,
    /// Empty if the same extensions are enabled throughout.
    phases: Vec<Phase>,
    /// One of them has built-ins or qualifiers that our tables lack.
    pub has_partly_known_extension: bool,
    /// One that only drivers have is enabled, and may bring anything.
    pub has_unknown_extension: bool,
    /// They follow from the rest, once that is settled.
    pub conversions: Conversions,
    /// What follows `#version`, for quick fixes.
    version_operands: Option<Span>,
}

/// The text between two `#extension` lines.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Phase {
    /// The revision of the first token after it.
    until: u32,
    /// It has the extensions that are enabled there.
    dialect: Dialect,
}

fn stated_api(compilation: &Compilation) -> Option<Api> {
    let flag = compilation.flags.iter().rev().find_map(|flag| match (flag.name, flag.value()) {
        ("--client", "none") => Some(Api::OpenGl),
        ("-V", _) => Some(Api::Vulkan),
        ("-G", _) => Some(Api::OpenGlSpirv),
        ("--client" | "--target-env", value) if value.starts_with("vulkan") => Some(Api::Vulkan),
        ("--client" | "--target-env", value) if value.starts_with("opengl") => Some(Api::OpenGlSpirv),
        _ => None,
    });
    flag.or((compilation.compiler.value == Compiler::Glslc).then_some(Api::Vulkan))
}

fn spirv_minor(compilation: &Compilation) -> Option<u8> {
    let targets =
        || compilation.flags.iter().rev().filter(|flag| flag.name.starts_with("--target-")).map(|flag| flag.value());
    if let Some(minor) = targets().find_map(|target| target.strip_prefix("spirv1.").or(target.strip_prefix("spv1."))) {
        return minor.parse().ok();
    }
    match targets().next() {
        // A build may pass the target in a way that we did not follow.
        None => compilation
            .flags
            .iter()
            .all(|flag| matches!(flag.origin, Origin::Setting(_)))
            .then_some(0)
            .filter(|_| compilation.has_command),
        Some("vulkan" | "vulkan1.0") => Some(0),
        Some("vulkan1.1") => Some(3),
        Some("vulkan1.2") => Some(5),
        Some(_) => None,
    }
}

impl Dialect {
    /// What the flags and the file's name say, before the text is read.
    fn of_flags(db: &dyn Db, file: File) -> Self {
        let compilation = compilation::of(db, file);
        let (flags, api) = (&compilation.flags, stated_api(compilation));
        let forced = Self::forced_version(compilation);
        let makes_spirv = api.is_some_and(|api| api != Api::OpenGl);
        Self {
            version: forced.unwrap_or(Version::numbered(if flags.has("-d") { 110 } else { 100 })),
            // SPIR-V cannot be made from glslang's default version, so such a file is a piece of another.
            is_open: forced.is_none() && api != Some(Api::OpenGl),
            stage: compilation.stage().and_then(Stage::named_in_flag).or_else(|| stage::of_path(file.path(db))),
            is_template: false,
            api,
            is_stated: api.is_some(),
            is_relaxed: flags.has("-R"),
            spirv_minor: (api == Some(Api::Vulkan)).then(|| spirv_minor(compilation)).flatten(),
            needs_bindings: makes_spirv && !flags.has("--amb"),
            needs_locations: makes_spirv && !flags.has("--aml"),
            extensions: FxHashSet::default(),
            phases: Vec::new(),
            has_partly_known_extension: false,
            has_unknown_extension: false,
            conversions: Conversions::default(),
            version_operands: None,
        }
    }

    fn forced_version(compilation: &Compilation) -> Option<Version> {
        Version::of_flag(compilation.flags.last_of(&["--glsl-version", "-std"])?.value())
    }

    /// Once all else is known, works out what follows from it, between the `#extension` lines too.
    pub(super) fn settle(&mut self) {
        self.conversions = Conversions::of(self);
        let mut phases = std::mem::take(&mut self.phases);
        for Phase { dialect, .. } in &mut phases {
            *dialect = Self { extensions: std::mem::take(&mut dialect.extensions), phases: Vec::new(), ..*self };
            dialect.conversions = Conversions::of(dialect);
        }
        self.phases = phases;
    }

    /// With the extensions that are enabled where the tokens stand. If that changes among them, with all.
    pub(super) fn at(&self, tokens: &[Token]) -> &Self {
        let phase_of = |token: &Token| self.phases.partition_point(|phase| phase.until <= token.revision);
        let (first, last) = (tokens.first().map(phase_of), tokens.last().map(phase_of));
        first.filter(|_| first == last).and_then(|only| self.phases.get(only)).map_or(self, |phase| &phase.dialect)
    }

    pub(super) fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether ES's stricter rules surely apply.
    pub(super) fn is_es(&self) -> bool {
        self.version.is_es && !self.is_open
    }

    /// Whether it is surely older than the first of these on the desktop, or the second in ES.
    pub(super) fn is_before(&self, desktop: u16, es: u16) -> bool {
        !self.is_open && self.version.number < if self.version.is_es { es } else { desktop }
    }

    pub(super) fn may_be(&self, api: Api) -> bool {
        self.api.is_none_or(|own| own == api)
    }

    pub(super) fn is_vulkan(&self) -> bool {
        self.api == Some(Api::Vulkan)
    }

    pub(super) fn is_in(&self, stage: Stage) -> bool {
        self.stage == Some(stage)
    }

    /// Whether a name that we do not know may be a built-in of an extension that is enabled.
    pub(super) fn may_bring(&self, name: &str) -> bool {
        const VENDORS: [&str; 8] = ["NV", "EXT", "KHR", "AMD", "ARM", "QCOM", "ARB", "INTEL"];
        let looks_built_in = name.starts_with("gl_") || VENDORS.iter().any(|vendor| name.ends_with(vendor));
        self.has_unknown_extension || (self.has_partly_known_extension && looks_built_in)
    }
}
