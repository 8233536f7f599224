//! The standard library, declared in Slang.
//!
//! Each file is a *section*, parsed when a name that it declares is first looked up. A glance at its lines tells which
//! names those are, so a top-level declaration must start at the margin, one to a line.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::syntax::ast::Ast;
use super::syntax::parse_library;

/// The namespace whose names `import glsl;` brings into scope.
pub(crate) const GLSL_NAMESPACE: &str = "__glsl";

const SAMPLING: &str = include_str!("sampling.slang");
const WAVES: &str = include_str!("waves.slang");
const STAGES: &str = include_str!("stages.slang");

const SOURCES: &[&str] = &[
    include_str!("core.slang"),
    include_str!("values.slang"),
    include_str!("math.slang"),
    include_str!("bits.slang"),
    include_str!("buffers.slang"),
    include_str!("textures.slang"),
    SAMPLING,
    include_str!("descriptors.slang"),
    include_str!("atomics.slang"),
    WAVES,
    STAGES,
    include_str!("rays.slang"),
    include_str!("derivatives.slang"),
    include_str!("cooperative.slang"),
    concat!("namespace __glsl {\n", include_str!("glsl.slang"), "}\n"),
];

pub(crate) const SECTIONS: usize = SOURCES.len();
const GLSL_SECTION: usize = SECTIONS - 1;

/// A bit for each section.
type Sections = u32;

pub(crate) fn ast(section: usize) -> &'static Ast {
    static TREES: [OnceLock<Ast>; SECTIONS] = [const { OnceLock::new() }; SECTIONS];
    TREES[section].get_or_init(|| parse_library(SOURCES[section]))
}

/// Whether none of the section's functions is differentiable.
pub(crate) fn lacks_derivatives(section: usize) -> bool {
    [SAMPLING, WAVES, STAGES].contains(&SOURCES[section])
}

/// The sections that may declare a global, or a type at any depth, of this name.
pub(crate) fn declaring(name: &str) -> impl Iterator<Item = usize> + use<> {
    static NAMES: LazyLock<FxHashMap<&str, Sections>> = LazyLock::new(|| {
        let mut names = FxHashMap::with_capacity_and_hasher(1024, rustc_hash::FxBuildHasher);
        names.insert(GLSL_NAMESPACE, 1 << GLSL_SECTION);
        for (section, source) in SOURCES[..GLSL_SECTION].iter().enumerate() {
            source.lines().filter_map(declared_name).for_each(|name| *names.entry(name).or_default() |= 1 << section);
        }
        names
    });
    let mut rest: Sections = NAMES.get(name).copied().unwrap_or(0);
    std::iter::from_fn(move || {
        let section = (rest != 0).then(|| rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        section
    })
}

/// The sections that hold an extension.
pub(crate) fn extending(with_glsl: bool) -> impl Iterator<Item = usize> {
    declaring("extension").chain(with_glsl.then_some(GLSL_SECTION))
}

/// The last word, outside `<...>`, of what a declaration starts with. An extension is filed under its keyword.
fn declared_name(line: &str) -> Option<&str> {
    let mut rest = line.trim_ascii_start();
    let is_type = ["struct ", "enum ", "typealias "].iter().any(|keyword| rest.starts_with(keyword));
    if (rest.len() < line.len() && !is_type) || rest.starts_with('/') {
        return None;
    }
    while rest.starts_with('[') {
        rest = rest.split_once(']')?.1.trim_ascii_start();
    }
    let (mut depth, mut name) = (0, None);
    while let Some(first) = rest.bytes().next() {
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        let (word, after) = rest.split_at(length.max(1));
        match first {
            _ if word == "extension" => return Some(word),
            _ if word == "operator" => {
                let (sign, next) = after.split_at(after.find(|c: char| c == '(' || c.is_alphabetic())?);
                return if next.starts_with('(') { Some(sign) } else { sign.strip_suffix('<').map(str::trim_end) };
            }
            b'<' => depth += 1,
            b'>' => depth -= 1,
            b'(' | b':' | b'=' | b';' | b'{' | b'[' if depth == 0 => break,
            _ if depth == 0 && length > 0 => name = Some(word),
            _ => {}
        }
        rest = after;
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::slang::resolve::each_named;
    use crate::languages::slang::syntax::ast::DeclKind;

    #[test]
    fn a_glance_finds_every_global_and_extension() {
        for section in 0..SECTIONS {
            let ast = ast(section);
            each_named(ast, &ast.top_level, false, &mut |name, _| {
                assert!(name.is_empty() || declaring(name).any(|found| found == section), "{name}");
            });
            let has_extension = ast.decls.iter().any(|decl| matches!(decl.kind, DeclKind::Extension { .. }));
            assert_eq!(extending(true).any(|found| found == section), has_extension || section == GLSL_SECTION);
        }
    }
}
