//! The arguments with which the user's own compiler repeats a compilation.

use std::path::Path;

use super::{Compilation, Flag, Meaning};
use crate::base::config::{Compiler, Target};

/// A project must not choose where the compiler writes or what it loads. So only the flags that move a verdict are
/// passed on, and none that names a file of further flags.
fn is_passed_on(flag: &Flag) -> bool {
    let is_restated = matches!(flag.meaning, Meaning::Define | Meaning::Undefine | Meaning::SearchPath);
    !is_restated && flag.meaning != Meaning::Nothing && !flag.words.iter().any(|word| word.starts_with('@'))
}

impl Compilation {
    /// `path` is absolute.
    pub fn arguments(&self, path: &Path) -> Vec<String> {
        let flags: Vec<_> = self.flags.iter().filter(|flag| is_passed_on(flag)).collect();
        let lacks = |meaning| !flags.iter().any(|flag| flag.meaning == meaning);
        let mut words = vec![path.display().to_string()];
        words.extend(flags.iter().flat_map(|flag| flag.words.clone()));
        // A bare `-D` is another flag to glslang, and takes the next word elsewhere.
        let defines = self.defines.iter().map(|it| &it.value).filter(|(name, _)| !name.is_empty());
        words.extend(defines.map(|(name, value)| format!("-D{name}={value}")));
        words.extend(self.search_paths.iter().map(|it| format!("-I{}", it.value.display())));
        let needed: &[&str] = match (self.compiler.value, self.target()) {
            (Compiler::Slangc, _) if !lacks(Meaning::Target) => &[],
            (Compiler::Slangc, None | Some(Target::Spirv)) => &["-target", "spirv-asm"],
            (Compiler::Slangc, Some(target)) => &["-target", target.name()],
            (Compiler::Dxc, Some(Target::Spirv)) if lacks(Meaning::Target) => &["-spirv"],
            (Compiler::Dxc | Compiler::Glslang | Compiler::Glslc, _) => &[],
        };
        words.extend(needed.iter().map(|word| (*word).to_owned()));
        if self.compiler.value == Compiler::Dxc && lacks(Meaning::Profile) {
            words.push("-Tlib_6_6".into());
        }
        words
    }
}
