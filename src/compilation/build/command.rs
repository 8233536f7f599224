//! One command of a build, from the words that a reader found.

use std::path::{Path, PathBuf};

use super::branches::Branches;
use crate::base::config::{Compiler, Language, Target};
use crate::base::system::normalize;
use crate::compilation::flags::{self, Flag, Meaning};
use crate::compilation::{Fact, Origin};

/// Stands for text that is computed when the build runs.
pub const UNKNOWN: &str = "$";

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    /// From 1.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub compiler: Fact<Compiler>,
    /// Those that are always passed, and whose values are known.
    pub flags: Vec<Flag>,
    /// The shaders that it names. Empty where they are computed.
    pub inputs: Vec<PathBuf>,
    /// Where its relative paths start.
    pub folder: PathBuf,
    /// A flag that moves numbers is passed only sometimes, or with a computed value.
    pub has_doubts: bool,
}

impl Command {
    /// A build may run in any folder, so a relative input is matched by its end.
    pub fn names(&self, shader: &Path, scope: &Path) -> bool {
        let names = |input: &PathBuf| {
            shader.file_name() == input.file_name()
                && (normalize(&self.folder.join(input)) == shader
                    || shader.starts_with(scope) && shader.ends_with(input))
        };
        self.inputs.iter().any(names)
    }

    pub fn may_be_for_vulkan(&self) -> bool {
        let mut targets =
            self.flags.iter().filter(|flag| flag.name == "-target").map(|flag| flags::target_named(flag.value()));
        match self.compiler.value {
            Compiler::Dxc => self.flags.iter().any(|flag| flag.name == "-spirv" || flag.name.starts_with("-fvk-")),
            _ => targets.all(|target| target == Some(Target::Spirv)),
        }
    }

    pub fn may_take_hlsl(&self) -> bool {
        self.inputs.iter().any(|input| Language::of_extension(input) == Some(Language::Hlsl))
    }
}

pub fn mentions_a_compiler(text: &str) -> bool {
    const SIGNS: [&str; 11] = [
        "slang",
        "Slang",
        "SLANG",
        "dxc",
        "Dxc",
        "DXC",
        "glslc",
        "GLSLC",
        "FxCompile",
        "glsl_compiler",
        "GLSL_VALIDATOR",
    ];
    SIGNS.iter().any(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
}

/// The compiler that a word runs: by its path, or by the name of a variable or a target that stands for it.
pub fn program_in(word: &str) -> Option<Compiler> {
    let is_symbolic = word.contains(['$', '%', ':']) && !word.starts_with('-') && !word.contains(['/', '\\']);
    Compiler::of_program(word.trim_start_matches(['@', '&']))
        .or_else(|| compiler_named_by(word).filter(|_| is_symbolic))
}

/// As `DXC_PATH` and `glslangValidator` do.
pub fn compiler_named_by(identifier: &str) -> Option<Compiler> {
    let name = identifier.to_ascii_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    match () {
        () if has(&["flag", "arg", "option", "dir", "lib", "include"]) => None,
        () if has(&["glslang", "glsl_validator"]) => Some(Compiler::Glslang),
        () if has(&["glslc"]) => Some(Compiler::Glslc),
        () if has(&["slangc", "slang_compiler", "slang_exe"]) => Some(Compiler::Slangc),
        () if has(&["dxc"]) => Some(Compiler::Dxc),
        () => None,
    }
}

/// One build file.
pub struct Reader<'a> {
    pub path: &'a Path,
    pub root: &'a Path,
    pub text: &'a str,
    pub branches: Branches,
    line_starts: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a Path, root: &'a Path, text: &'a str) -> Self {
        let line_starts =
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect();
        Self { path, root, text, branches: Branches::of(text), line_starts }
    }

    pub fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(self.root)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= offset) as u32
    }

    pub fn origin(&self, line: u32) -> Origin {
        Origin::Build { path: self.path.into(), line }
    }

    /// The command that a statement holds, from the word that names its program on.
    pub fn command_at(&self, runs_at: u32, statement: &[Word]) -> Option<Command> {
        let (position, compiler) =
            statement.iter().enumerate().find_map(|(at, word)| Some((at, program_in(&word.text)?)))?;
        let command = self.command(compiler, runs_at, &statement[position + 1..]);
        (!command.inputs.is_empty() || !command.flags.is_empty()).then_some(command)
    }

    /// `runs_at` is a line that is reached whenever the command runs.
    pub fn command(&self, compiler: Compiler, runs_at: u32, words: &[Word]) -> Command {
        let texts: Vec<_> = words.iter().map(|word| word.text.clone()).collect();
        let parsed = flags::parse(compiler, &texts, |position| self.origin(words[position].line));
        let line_of = |flag: &Flag| if let Origin::Build { line, .. } = flag.origin { line } else { runs_at };
        let is_reached = |flag: &Flag, anchor| self.branches.is_reached_with(line_of(flag), anchor);
        // Vulkan's flags bear on SPIR-V alone, so they hold wherever that is asked for together with them.
        let for_vulkan = parsed.flags.iter().find(|flag| flag.name == "-spirv").map(line_of);
        let is_certain = |flag: &Flag| {
            let is_passed = is_reached(flag, runs_at)
                || flag.name.starts_with("-fvk-") && for_vulkan.is_some_and(|line| is_reached(flag, line));
            is_passed && !flag.values.iter().any(|value| is_computed(value))
        };
        let (flags, doubtful): (Vec<_>, Vec<_>) = parsed.flags.iter().cloned().partition(is_certain);
        let is_shader = |path: &PathBuf| path.extension().is_some() && !path.to_string_lossy().contains(['*', '{']);
        let inputs = parsed.operands.iter().map(|operand| known_end(operand)).filter(is_shader).collect();
        Command {
            compiler: self.origin(runs_at).says(compiler),
            flags: flags.into_iter().filter(|flag| flag.meaning != Meaning::Nothing || flag.name == "-o").collect(),
            inputs,
            folder: self.folder().into(),
            has_doubts: doubtful.iter().any(Flag::moves_numbers),
        }
    }
}

fn is_computed(text: &str) -> bool {
    text.contains(['$', '%', '{'])
}

/// The last parts of a path that are literal.
fn known_end(path: &str) -> PathBuf {
    let path = path.replace('\\', "/");
    let mut parts: Vec<_> =
        path.rsplit('/').take_while(|part| !is_computed(part)).filter(|part| *part != ".").collect();
    parts.reverse();
    parts.join("/").into()
}
