//! How a file of Slang, HLSL or GLSL is compiled: by which compiler, with which flags, and inside which other file.
//!
//! It is found once, from the settings and else from the project's build, and everything else reads it. Each fact
//! knows where it came from.

mod build;
mod command_line;
mod engines;
mod flags;
mod includes;
mod neighbours;
mod origin;
mod roots;
mod signs;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use build::macros::{declared_by_host, has_host, is_shouted, set_by_host, supplied_by_host};
pub use build::unreadable_build_files;
pub use engines::engine_path;
use flags::Mistake;
pub use flags::{Flag, Flags, Meaning, stage_of_profile};
pub use includes::{includers, is_header, shaders_near};
pub use neighbours::{around, ending_with, files_under, neighbourhood};
pub use origin::{Fact, Origin};
pub use roots::{Inferred, infer};

use crate::base::config::{Compiler, Define, Language, Stated, Target};
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::system::normalize;
use crate::reflect::{Basis, Evidence};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compilation {
    /// Where its origin is the default, nothing has told glslang from glslc.
    pub compiler: Fact<Compiler>,
    /// All of them, those that the fields below restate too.
    pub flags: Flags,
    /// Each macro's name and replacement.
    pub defines: Vec<Fact<(String, String)>>,
    /// Absolute, in the order in which they are searched.
    pub search_paths: Vec<Fact<PathBuf>>,
    pub target: Option<Fact<Target>>,
    pub entry: Option<Fact<String>>,
    /// As it was spelt: see [`crate::reflect::Stage::named_in_flag`].
    pub stage: Option<Fact<String>>,
    /// Whether a command line was stated, or found in the build. Without one, the defaults are only assumed.
    pub has_command: bool,
    /// It is a `.hlsl` file that goes to slangc because of what its text, or its project's, is like.
    pub is_written_in_slang: bool,
    mistakes: Vec<Mistake>,
    root: PathBuf,
}

/// The compilation that starts from `file`. For a header, ask about one of its [`includers`].
#[salsa::tracked]
pub fn of(db: &dyn Db, file: File) -> Compilation {
    let (stated, language) = (&file.settings(db).stated, file.language(db).unwrap_or(Language::Slang));
    let chosen = stated_compiler(stated, language);
    // Stated flags are the whole command line.
    let is_pinned = stated.iter().any(|layer| flags_for(layer, language).is_some());
    let found =
        if is_pinned { None } else { build::command_for(db, file, language, chosen.as_ref().map(|it| it.value)) };
    let compiler = chosen.or_else(|| found.as_ref().map(|found| found.compiler.clone()));
    let is_written_in_slang = compiler.is_none() && language == Language::Hlsl && signs::is_written_in_slang(db, file);
    let usual = || usual_compiler(if is_written_in_slang { Language::Slang } else { language });
    let mut compilation = Compilation::new(compiler.unwrap_or_else(usual), &file.settings(db).root);
    compilation.is_written_in_slang = is_written_in_slang;
    if let Some(found) = found {
        compilation.has_command = found.is_whole;
        compilation.obey(found.flags, &found.folder);
    }
    for layer in stated {
        compilation.state(layer, language);
    }
    compilation
}

/// The compiler that judges a file: its own, or for a header that of its likeliest includer.
#[salsa::tracked(returns(copy))]
pub fn compiler_for(db: &dyn Db, file: File) -> Compiler {
    of(db, includers(db, file).first().copied().unwrap_or(file)).compiler.value
}

/// What is wrong with the flags that the user gave for `file`.
pub fn diagnostics(db: &dyn Db, file: File) -> impl Iterator<Item = Diagnostic> {
    let start = Span::new(file.root(db), Default::default());
    let root = &file.settings(db).root;
    of(db, file).mistakes.iter().map(move |mistake| {
        Diagnostic::new(mistake.rule, start, format!("{}, in {}", mistake.message, mistake.origin.describe(root)))
    })
}

fn compiles(compiler: Compiler, language: Language) -> bool {
    match compiler {
        Compiler::Slangc => matches!(language, Language::Slang | Language::Hlsl),
        Compiler::Dxc => language == Language::Hlsl,
        Compiler::Glslang | Compiler::Glslc => language == Language::Glsl,
    }
}

fn usual_compiler(language: Language) -> Fact<Compiler> {
    Origin::Default.says(match language {
        Language::Hlsl => Compiler::Dxc,
        Language::Glsl => Compiler::Glslang,
        _ => Compiler::Slangc,
    })
}

/// The program that a pasted command line starts with.
fn program_of(flags: &str) -> Option<Compiler> {
    Compiler::of_program(flags::words(flags).first()?)
}

/// A command line that names its program is not for the project's other languages.
fn flags_for(layer: &Stated, language: Language) -> Option<&str> {
    layer.flags.as_deref().filter(|flags| program_of(flags).is_none_or(|program| compiles(program, language)))
}

fn stated_compiler(stated: &[Stated], language: Language) -> Option<Fact<Compiler>> {
    stated.iter().rev().find_map(|layer| {
        let named = layer.compiler.into_iter().chain(layer.flags.as_deref().and_then(program_of));
        named
            .into_iter()
            .find(|compiler| compiles(*compiler, language))
            .map(|it| Origin::Setting(layer.layer.clone()).says(it))
    })
}

impl Compilation {
    fn new(compiler: Fact<Compiler>, root: &Path) -> Self {
        Self {
            compiler,
            flags: Flags::default(),
            defines: Vec::new(),
            search_paths: Vec::new(),
            target: None,
            entry: None,
            stage: None,
            has_command: false,
            is_written_in_slang: false,
            mistakes: Vec::new(),
            root: root.into(),
        }
    }

    pub fn entry(&self) -> Option<&str> {
        self.entry.as_ref().map(|entry| entry.value.as_str())
    }

    pub fn stage(&self) -> Option<&str> {
        self.stage.as_ref().map(|stage| stage.value.as_str())
    }

    pub fn target(&self) -> Option<Target> {
        self.target.as_ref().map(|target| target.value)
    }

    /// What a number rests on. `deciding` names the flags that bear on it. `would_move` gives the common flags under
    /// which it would differ, and is asked only while no command line is known.
    pub fn basis(&self, deciding: &[&str], would_move: impl FnOnce() -> Vec<&'static str>) -> Basis {
        let evidence = |flag: &Flag| Evidence { flag: flag.to_string(), origin: flag.origin.describe(&self.root) };
        Basis {
            flags: self.flags.iter().filter(|flag| deciding.contains(&flag.name)).map(evidence).collect(),
            assumed_absent: if self.has_command { Vec::new() } else { would_move() },
        }
    }

    /// Whether the user has listed the search paths, so that no others are to be inferred.
    pub fn has_stated_search_paths(&self) -> bool {
        self.search_paths.iter().any(|path| matches!(path.origin, Origin::Setting(_)))
    }

    /// A layer's keys win over its flags.
    fn state(&mut self, layer: &Stated, language: Language) {
        let origin = Origin::Setting(layer.layer.clone());
        if let Some(text) = flags_for(layer, language) {
            let parsed = flags::parse(self.compiler.value, &flags::words(text), |_| origin.clone());
            self.has_command = true;
            self.mistakes.extend(parsed.mistakes);
            self.obey(parsed.flags, &layer.folder);
        }
        self.search_paths.splice(0..0, layer.search_paths.iter().map(|path| origin.says(path.clone())));
        for (name, value) in &layer.defines {
            self.define(name, value, &origin);
        }
        self.target = layer.target.map(|target| origin.says(target)).or(self.target.take());
        self.entry = layer.entry.clone().map(|entry| origin.says(entry)).or(self.entry.take());
        self.stage = layer.stage.clone().map(|stage| origin.says(stage)).or(self.stage.take());
    }

    fn define(&mut self, name: &str, value: &Define, origin: &Origin) {
        self.defines.retain(|earlier| earlier.value.0 != name);
        let replacement = match value {
            Define::Flag(false) => return,
            Define::Flag(true) => "1".to_owned(),
            Define::Integer(number) => number.to_string(),
            Define::Text(text) => text.clone(),
        };
        self.defines.push(origin.says((name.into(), replacement)));
    }

    /// Relative paths start from `folder`.
    fn obey(&mut self, flags: Vec<Flag>, folder: &Path) {
        let mut search_paths = Vec::new();
        // slangc takes several entry points at once, and then they are found by their attributes.
        let has_one_entry = flags.iter().filter(|flag| flag.meaning == Meaning::Entry).count() <= 1;
        for flag in flags {
            let (value, origin) = (flag.value(), &flag.origin);
            match flag.meaning {
                Meaning::Define => {
                    let (name, value) = Define::parse(value);
                    self.define(&name, &value, origin);
                }
                Meaning::Undefine => self.define(value, &Define::Flag(false), origin),
                Meaning::SearchPath => {
                    search_paths.push(origin.says(normalize(&folder.join(value.replace('\\', "/")))))
                }
                Meaning::Target => {
                    self.target =
                        flags::target_named(flag.values.first().map_or(flag.name, |it| it)).map(|it| origin.says(it))
                }
                Meaning::Entry | Meaning::Stage | Meaning::Profile if !has_one_entry => {}
                Meaning::Entry => self.entry = Some(origin.says(value.into())),
                Meaning::Stage => self.stage = Some(origin.says(value.into())),
                Meaning::Profile => {
                    self.stage = flags::stage_of_profile(value).map(|it| origin.says(it.into())).or(self.stage.take())
                }
                Meaning::Other | Meaning::Nothing => {}
            }
            self.flags.push(flag);
        }
        self.search_paths.splice(0..0, search_paths);
    }
}
