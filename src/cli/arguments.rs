//! The commands' flags. Doc comments here are the help text.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::base::config::{Compiler, Define, Dialect, Language, Level, Options, SpirvOptions, Target, WgslOptions};
use crate::ide::catalogue;
use crate::reflect::Stage;
use crate::reflect::layout::Rules;

/// Checks WGSL, WESL, Slang, HLSL, GLSL and SPIR-V, and shows their true layouts and bindings.
///
/// With no command, it runs the language server. Exit status: 0 no errors, 1 errors in the input, 2 could not do the
/// job.
#[derive(Parser)]
#[command(name = "shaderlens", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Some editors add this flag of their own accord.
    #[arg(long, hide = true)]
    stdio: bool,
    /// The server ends when this process does.
    #[arg(long = "clientProcessId", hide = true, global = true)]
    pub client_process: Option<u32>,
}

// Only the command that is run gets its flags built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Report the errors and warnings of files and folders
    Check(Check),
    /// Show where each member of a struct lies in memory
    Layout(Layout),
    /// Show where each resource is bound
    Bindings(Report),
    /// Show how a file is compiled, and where each fact came from
    Config(Report),
    /// Write a shaderlens.toml from what was found in the build
    Init {
        /// The project's root
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Write Rust, C, C++, C# or TypeScript with the layout of a shader's struct
    Emit(Emit),
    /// Print a shader's entry points, resources and layouts as JSON
    Reflect(Reflect),
    /// Compare host structs with a shader's, or find and compare all of a project's
    Host(Host),
    /// Format files and folders in place
    Fmt(Fmt),
    /// Print a SPIR-V binary as assembly
    Disassemble {
        /// The binary, or - for standard input
        file: PathBuf,
    },
    /// Explain a rule, or list them all
    Explain(Explain),
    /// Print the JSON schema of shaderlens.toml
    Schema,
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
}

// The flags that say how a shader is read. A doc comment here would replace that of each command.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Shader options")]
pub struct Shader {
    /// The language, whatever the file's extension
    #[arg(long)]
    pub language: Option<Language>,
    /// The name of standard input, which sets its language and its project
    #[arg(long, value_name = "PATH")]
    pub stdin_path: Option<PathBuf>,
    /// Look for imports and includes here too
    #[arg(short = 'I', value_name = "DIR")]
    search_paths: Vec<PathBuf>,
    /// Define a macro, or set a WESL or naga_oil flag
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// A variant from shaderlens.toml
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Make a rule an error
    #[arg(long, value_name = "CODE", value_parser = rule_code)]
    deny: Vec<String>,
    /// Silence a rule
    #[arg(long, value_name = "CODE", value_parser = rule_code)]
    allow: Vec<String>,
    /// WGSL: what browsers accept, or that with naga's native extensions
    #[arg(long)]
    dialect: Option<Dialect>,
    /// The compiler's own flags, as the build passes them to slangc, dxc, glslang or glslc
    #[arg(long, value_name = "STRING", allow_hyphen_values = true)]
    flags: Option<String>,
    /// The file in which a header is judged, where several include it
    #[arg(long, value_name = "FILE")]
    includer: Vec<PathBuf>,
    /// HLSL and GLSL: whose verdicts, layouts and bindings are given
    #[arg(long)]
    compiler: Option<Compiler>,
    /// Slang and HLSL: what is compiled for [default: spirv]
    #[arg(long)]
    target: Option<Target>,
    /// Slang and HLSL: an entry point that has no [shader("...")]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// Slang and HLSL: the stage of that entry point
    #[arg(long, value_parser = stage_name)]
    stage: Option<String>,
    /// SPIR-V: the environment, by spirv-val's name, such as vulkan1.3
    #[arg(long, value_name = "ENV", value_parser = PossibleValuesParser::new(SpirvOptions::TARGET_ENVS), hide_possible_values = true)]
    target_env: Option<String>,
    /// SPIR-V: allow the layouts of VK_KHR_relaxed_block_layout
    #[arg(long)]
    relax_block_layout: bool,
    /// SPIR-V: allow the layouts of VK_EXT_scalar_block_layout
    #[arg(long)]
    scalar_block_layout: bool,
    /// SPIR-V: allow the layouts of VK_KHR_uniform_buffer_standard_layout
    #[arg(long)]
    uniform_buffer_standard_layout: bool,
    /// SPIR-V: do not check block layouts
    #[arg(long)]
    skip_block_layout: bool,
}

fn rule_code(code: &str) -> Result<String, String> {
    catalogue::require_known(code).map(|()| code.into())
}

fn stage_name(name: &str) -> Result<String, String> {
    Stage::named_in_flag(name).map(|_| name.into()).ok_or_else(|| "there is no such stage".into())
}

impl Shader {
    /// The flags as the top layer of configuration.
    pub fn options(&self) -> Options {
        let denied = self.deny.iter().map(|code| (code.clone(), Level::Error));
        Options {
            search_paths: self.search_paths.clone(),
            defines: self.defines.iter().map(|text| Define::parse(text)).collect(),
            compiler: self.compiler,
            flags: self.flags.clone(),
            includers: self.includer.clone(),
            target: self.target,
            entry: self.entry.clone(),
            stage: self.stage.clone(),
            variant: self.variant.clone(),
            wgsl: WgslOptions { dialect: self.dialect },
            spirv: SpirvOptions {
                target_env: self.target_env.clone(),
                relax_block_layout: self.relax_block_layout.then_some(true),
                scalar_block_layout: self.scalar_block_layout.then_some(true),
                uniform_buffer_standard_layout: self.uniform_buffer_standard_layout.then_some(true),
                skip_block_layout: self.skip_block_layout.then_some(true),
            },
            rules: self.allow.iter().map(|code| (code.clone(), Level::Allow)).chain(denied).collect(),
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Human,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum LayoutFormat {
    #[default]
    Human,
    Json,
    Svg,
}

#[derive(Args)]
pub struct Check {
    /// Files and folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
    /// Also list unused and inactive code
    #[arg(long)]
    pub hints: bool,
    /// Check every variant and every target of shaderlens.toml
    #[arg(long, conflicts_with = "variant")]
    pub all_variants: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    pub watch: bool,
    /// Print the share of expressions whose type is unknown
    #[arg(long, hide = true)]
    pub unknown_share: bool,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Layout {
    /// The shader, or - for standard input
    pub file: PathBuf,
    /// The struct [default: every struct in the file]
    #[arg(value_name = "TYPE")]
    pub name: Option<String>,
    /// The packing rules [default: those of the buffers that hold the struct]
    #[arg(long)]
    pub rules: Option<Rules>,
    #[arg(long, value_enum, default_value_t)]
    pub format: LayoutFormat,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Report {
    /// The shader, or - for standard input
    pub file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Emit {
    /// The shader, or - for standard input
    pub file: PathBuf,
    /// The struct [default: every struct in the file]
    #[arg(value_name = "TYPE")]
    pub name: Option<String>,
    #[command(flatten)]
    pub format: crate::host::Format,
    /// Also write the binding numbers, and for WGSL the layouts of bind groups and vertices
    #[arg(long, conflicts_with = "name")]
    pub module: bool,
    /// Write nothing, and exit with 1 if this file does not hold the code
    #[arg(long, value_name = "GENERATED")]
    pub check: Option<PathBuf>,
    /// The packing rules [default: those of the buffers that hold the struct]
    #[arg(long)]
    pub rules: Option<Rules>,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Reflect {
    /// The shader, or - for standard input
    pub file: PathBuf,
    /// Accepted for the sake of scripts; there is no other
    #[arg(long, value_parser = ["json"], hide = true)]
    format: Option<String>,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Host {
    /// The Rust, C, C++, C#, TypeScript or JavaScript file; or a folder in which to find pairs [default: .]
    pub host_file: Option<PathBuf>,
    /// The shader, or - for standard input
    pub shader_file: Option<PathBuf>,
    /// The struct, or HOST_NAME=SHADER_NAME where its names differ [default: all that have the same name]
    #[arg(value_name = "TYPE")]
    pub name: Option<String>,
    /// The packing rules [default: those of the buffers that hold the struct]
    #[arg(long, requires = "shader_file")]
    pub rules: Option<Rules>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Fmt {
    /// Files and folders, or - to format standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Write nothing, and exit with 1 if a file would change
    #[arg(long)]
    pub check: bool,
    /// The program that formats Slang, HLSL and GLSL [default: clang-format]
    #[arg(long, value_name = "PROGRAM")]
    pub clang_format: Option<PathBuf>,
    #[command(flatten)]
    pub shader: Shader,
}

#[derive(Args)]
pub struct Explain {
    /// A rule's code, or the reference compiler's number for it
    pub code: Option<String>,
    /// Print every rule as the Markdown of the reference page
    #[arg(long, conflicts_with = "code")]
    pub markdown: bool,
}
