//! One layer of configuration. Doc comments here become the schema's descriptions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{HostOptions, Language};
use crate::base::system::normalize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Options {
    /// The version of this file's format. It is 1.
    #[schemars(range(min = 1, max = 1))]
    pub version: Option<u32>,
    /// Folders in which imports and includes are looked up, relative to the project's root.
    pub search_paths: Vec<PathBuf>,
    /// Macros for Slang, HLSL and GLSL, and flags and values for WESL and naga_oil.
    pub defines: BTreeMap<String, Define>,
    /// Whose verdicts, layouts and bindings are given: `dxc` or `slangc` for HLSL, and `glslang` or `glslc` for GLSL.
    pub compiler: Option<Compiler>,
    /// The compiler's own command line, such as `-T ps_6_6 -spirv`. With it, the build's files are not read.
    pub flags: Option<String>,
    /// The files in which headers are judged, where several include one. The first that does is taken.
    pub includers: Vec<PathBuf>,
    /// Files that the host puts in front of each shader, relative to the project's root.
    pub prelude: Vec<PathBuf>,
    /// What Slang and HLSL are compiled for. The default is the first of `targets`, or else `spirv`.
    pub target: Option<Target>,
    /// Every target that the project ships on. A struct that lays out differently on them gets a warning.
    pub targets: Vec<Target>,
    /// A Slang or HLSL entry point that has no `[shader("...")]` attribute.
    pub entry: Option<String>,
    /// The stage of `entry`, such as `vertex`, `fragment` or `compute`.
    pub stage: Option<String>,
    /// Vertex and fragment shaders that are used together, so that what one writes is held against what the other reads.
    pub pipelines: Vec<Pipeline>,
    /// The name of the variant in force.
    pub variant: Option<String>,
    /// Named sets of defines and flags, each with an optional entry point.
    pub variants: BTreeMap<String, Variant>,
    pub wgsl: WgslOptions,
    pub spirv: SpirvOptions,
    /// The severity of rules, by their own code or by the reference compiler's.
    pub rules: BTreeMap<String, Level>,
    /// The language of the files that match each glob.
    pub associations: BTreeMap<String, Language>,
    /// Globs of files and folders that are neither checked as part of a folder nor indexed.
    pub exclude: Vec<String>,
    /// Settings for the files that match some globs. Later entries win.
    pub overrides: Vec<Override>,
    pub host: HostOptions,
    pub inlay_hints: InlayHintOptions,
    /// The program that formats Slang, HLSL and GLSL. Only an editor's settings or a flag can name it, never a project.
    pub clang_format: Option<PathBuf>,
    /// The program for each compiler that is to run when a file is saved, such as `{ "dxc": "dxc" }`. Its errors join
    /// ours. Only the user's own settings can name one, never a project.
    pub compile_on_save: BTreeMap<Compiler, PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a define must be true, false, an integer or a string")]
pub enum Define {
    /// For the preprocessor, `true` is 1 and `false` leaves the macro undefined.
    Flag(bool),
    Integer(i64),
    Text(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    #[default]
    Spirv,
    Hlsl,
    Metal,
    Wgsl,
    Cuda,
    Cpp,
}

impl Target {
    pub const ALL: [Self; 6] = [Self::Spirv, Self::Hlsl, Self::Metal, Self::Wgsl, Self::Cuda, Self::Cpp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spirv => "spirv",
            Self::Hlsl => "hlsl",
            Self::Metal => "metal",
            Self::Wgsl => "wgsl",
            Self::Cuda => "cuda",
            Self::Cpp => "cpp",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Compiler {
    Slangc,
    Dxc,
    Glslang,
    Glslc,
}

impl Compiler {
    pub fn name(self) -> &'static str {
        match self {
            Self::Slangc => "slangc",
            Self::Dxc => "dxc",
            Self::Glslang => "glslang",
            Self::Glslc => "glslc",
        }
    }

    /// By the name of its program, with any folder and `.exe`.
    pub fn of_program(program: &str) -> Option<Self> {
        let name = program.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        match name.strip_suffix(".exe").unwrap_or(&name) {
            "slangc" => Some(Self::Slangc),
            "dxc" => Some(Self::Dxc),
            "glslang" | "glslangvalidator" => Some(Self::Glslang),
            "glslc" => Some(Self::Glslc),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    Web,
    Naga,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Allow,
    Hint,
    Info,
    #[serde(alias = "warn")]
    Warning,
    #[serde(alias = "deny")]
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    /// `FILE:ENTRY`, with the file relative to the project's root. `FILE` alone means its only vertex shader.
    pub vertex: String,
    /// `FILE:ENTRY`, or `FILE` alone for its only fragment shader.
    pub fragment: String,
}

impl Pipeline {
    /// The file and the entry point that one of a pipeline's ends names.
    pub fn split(end: &str) -> (&Path, Option<&str>) {
        let named = end.rsplit_once(':').filter(|(_, entry)| !entry.contains(['/', '\\', '.']));
        named.map_or((Path::new(end), None), |(file, entry)| (Path::new(file), Some(entry)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Variant {
    pub flags: Option<String>,
    pub defines: BTreeMap<String, Define>,
    pub entry: Option<String>,
    pub stage: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct WgslOptions {
    /// `web` is what browsers accept; `naga` adds wgpu's native extensions. By default it is `naga` in a file with
    /// Bevy's imports or in a Cargo package that depends on wgpu or Bevy, and `web` elsewhere.
    pub dialect: Option<Dialect>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct SpirvOptions {
    /// The environment, by spirv-val's name for it, such as `vulkan1.3`. By default, the module's own version.
    #[schemars(extend("examples" = TARGET_ENVS))]
    #[serde(deserialize_with = "known_target_env")]
    pub target_env: Option<String>,
    /// Allow the block layouts of VK_KHR_relaxed_block_layout.
    pub relax_block_layout: Option<bool>,
    /// Allow the block layouts of VK_EXT_scalar_block_layout.
    pub scalar_block_layout: Option<bool>,
    /// Allow the block layouts of VK_KHR_uniform_buffer_standard_layout.
    pub uniform_buffer_standard_layout: Option<bool>,
    /// Do not check block layouts.
    pub skip_block_layout: Option<bool>,
}

const TARGET_ENVS: [&str; 26] = [
    "spv1.0",
    "spv1.1",
    "spv1.2",
    "spv1.3",
    "spv1.4",
    "spv1.5",
    "spv1.6",
    "vulkan1.0",
    "vulkan1.1",
    "vulkan1.1spv1.4",
    "vulkan1.2",
    "vulkan1.3",
    "vulkan1.4",
    "opencl1.2",
    "opencl1.2embedded",
    "opencl2.0",
    "opencl2.0embedded",
    "opencl2.1",
    "opencl2.1embedded",
    "opencl2.2",
    "opencl2.2embedded",
    "opengl4.0",
    "opengl4.1",
    "opengl4.2",
    "opengl4.3",
    "opengl4.5",
];

impl SpirvOptions {
    pub const TARGET_ENVS: [&str; 26] = TARGET_ENVS;
}

fn known_target_env<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Option::<String>::deserialize(deserializer)? {
        Some(name) if !TARGET_ENVS.contains(&name.as_str()) => {
            Err(serde::de::Error::unknown_variant(&name, &TARGET_ENVS))
        }
        name => Ok(name),
    }
}

/// Each kind of inlay hint is shown unless it is set to false.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct InlayHintOptions {
    /// Show each member's offset, and the padding after it.
    pub offsets: Option<bool>,
    /// Show each struct's size and alignment.
    pub sizes: Option<bool>,
    /// Show the set and binding of a resource that states none.
    pub bindings: Option<bool>,
    /// Show inferred types.
    pub types: Option<bool>,
    /// Show the names of parameters at calls.
    pub parameters: Option<bool>,
    /// In SPIR-V, show the values of constants.
    pub constants: Option<bool>,
    /// In SPIR-V, show the names of accessed members.
    pub members: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Override {
    /// Globs, relative to the project's root.
    pub files: Vec<String>,
    pub search_paths: Vec<PathBuf>,
    pub defines: BTreeMap<String, Define>,
    pub compiler: Option<Compiler>,
    pub flags: Option<String>,
    pub includers: Vec<PathBuf>,
    pub prelude: Vec<PathBuf>,
    pub target: Option<Target>,
    pub entry: Option<String>,
    pub stage: Option<String>,
    pub variant: Option<String>,
    pub wgsl: WgslOptions,
    pub spirv: SpirvOptions,
    pub rules: BTreeMap<String, Level>,
}

impl From<Override> for Options {
    fn from(layer: Override) -> Self {
        let Override {
            files: _,
            search_paths,
            defines,
            compiler,
            flags,
            includers,
            prelude,
            target,
            entry,
            stage,
            variant,
            wgsl,
            spirv,
            rules,
        } = layer;
        Self {
            search_paths,
            defines,
            compiler,
            flags,
            includers,
            prelude,
            target,
            entry,
            stage,
            variant,
            wgsl,
            spirv,
            rules,
            ..Self::default()
        }
    }
}

impl From<Variant> for Options {
    fn from(Variant { flags, defines, entry, stage }: Variant) -> Self {
        Self { flags, defines, entry, stage, ..Self::default() }
    }
}

/// Replaces each listed field of `$under` that `$over` sets.
macro_rules! overrule {
    ($under:expr, $over:expr, $($field:ident),+) => {
        $(if $over.$field.is_some() { $under.$field = $over.$field; })+
    };
}

impl Options {
    /// Lays `over` on top: its values win, its search paths come first, and other lists and tables are joined.
    /// Its relative search paths start from `root`.
    pub fn apply(&mut self, over: Self, root: &Path) {
        self.search_paths.splice(0..0, over.search_paths.iter().map(|path| normalize(&root.join(path))));
        self.includers.splice(0..0, over.includers.iter().map(|path| root.join(path)));
        self.prelude.extend(over.prelude.iter().map(|path| normalize(&root.join(path))));
        self.compile_on_save.extend(over.compile_on_save);
        self.defines.extend(over.defines);
        self.variants.extend(over.variants);
        self.pipelines.extend(over.pipelines);
        self.rules.extend(over.rules.into_iter().map(|(code, level)| (canonical_code(&code), level)));
        self.associations.extend(over.associations);
        self.host.pairs.extend(over.host.pairs);
        self.host.types.extend(over.host.types);
        self.exclude.extend(over.exclude);
        self.overrides.extend(over.overrides);
        if !over.targets.is_empty() {
            self.targets = over.targets;
        }
        overrule!(self, over, compiler, target, entry, stage, variant, clang_format);
        overrule!(self.wgsl, over.wgsl, dialect);
        overrule!(self.spirv, over.spirv, target_env, relax_block_layout, scalar_block_layout);
        overrule!(self.spirv, over.spirv, uniform_buffer_standard_layout, skip_block_layout);
        overrule!(self.inlay_hints, over.inlay_hints, offsets, sizes, bindings, types, parameters, constants, members);
    }
}

/// A compiler's number may be written without its `E`.
pub fn canonical_code(code: &str) -> String {
    match code.strip_prefix(['E', 'e']).unwrap_or(code).parse::<u32>() {
        Ok(number) => format!("E{number:05}"),
        Err(_) => code.to_owned(),
    }
}

impl Define {
    /// Reads `NAME` or `NAME=VALUE`.
    pub fn parse(text: &str) -> (String, Self) {
        let Some((name, value)) = text.split_once('=') else { return (text.into(), Self::Flag(true)) };
        (name.into(), Self::Text(value.into()))
    }
}
