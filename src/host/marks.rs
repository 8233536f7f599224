//! The comment that names a host struct's shader: `// shaderlens: mirrors PATH [STRUCT] [RULES]`.

use std::path::{Path, PathBuf};

use super::{is_source, loading, pipeline};
use crate::base::config::Resolver;
use crate::base::db::{Db, File, Walk};
use crate::base::system::System;
use crate::base::text::{TextRange, range_of};
use crate::reflect::layout::Rules;

const MARK: &str = "shaderlens: mirrors ";
/// An editor may be opened on a home folder.
const MAX_FILES_SEARCHED: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub range: TextRange,
    /// Relative to the host file's folder, or to the project's root.
    pub shader: PathBuf,
    pub name: Option<String>,
    pub rules: Option<Rules>,
    /// A word after the struct's name that names no rules.
    pub stray_word: Option<String>,
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "*"].iter().any(|opener| line.trim_start().starts_with(opener))
}

fn parse(text: &str) -> impl Iterator<Item = Mark> {
    text.match_indices(MARK).filter_map(|(start, _)| {
        let opener = text[..start].trim_end_matches([' ', '\t', '/', '*', '!']);
        if !(opener.is_empty() || opener.ends_with(['\n', '\r'])) || !is_comment(&text[opener.len()..start]) {
            return None;
        }
        let line = text[start..].split(['\n', '\r']).next()?.split("*/").next()?.trim_end();
        let rest = line.get(MARK.len()..)?.trim_start();
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (shader, rest) = quoted.or(rest.split_once([' ', '\t'])).unwrap_or((rest, ""));
        let range = range_of(start..start + line.len());
        let mut mark = Mark { range, shader: shader.into(), name: None, rules: None, stray_word: None };
        for word in rest.split_whitespace() {
            match Rules::named(word) {
                Some(rules) if mark.rules.is_none() => mark.rules = Some(rules),
                _ if mark.name.is_none() => mark.name = Some(word.into()),
                _ => _ = mark.stray_word.get_or_insert_with(|| word.into()),
            }
        }
        Some(mark)
    })
}

#[salsa::tracked(returns(deref))]
pub fn marks(db: &dyn Db, host: File) -> Vec<Mark> {
    parse(host.text(db)).collect()
}

impl Mark {
    /// Whether only comments and attributes stand between the mark and the struct that starts at `start`.
    pub fn leads_to(&self, text: &str, start: crate::base::text::TextSize) -> bool {
        let between = text.get(self.range.end().into()..start.into());
        let is_code = |line: &&str| !is_comment(line) && !line.trim_start().starts_with('#');
        between.is_some_and(|between| {
            !between.split(['\n', '\r']).filter(is_code).any(|line| line.contains([';', '{', '}']))
        })
    }
}

/// Whether the file on the disk is host code that names a shader in a comment or a string, or may build a pipeline.
pub fn is_marked(system: &dyn System, path: &Path) -> bool {
    let has_sign =
        |text: &str| parse(text).next().is_some() || pipeline::may_describe(text) || loading::may_load_shader(text);
    is_source(path) && system.read_text(path).is_ok_and(|text| has_sign(&text))
}

/// Reads the host files under `root` through `reader`, which need not watch them: their folders are watched.
pub fn find_marked(root: &Path, resolver: &Resolver, reader: &dyn System) -> Vec<PathBuf> {
    let walk = Walk { max_entries: MAX_FILES_SEARCHED, ..Walk::new(resolver, &is_source) };
    walk.run(root).files.into_iter().filter(|path| is_marked(reader, path)).collect()
}
