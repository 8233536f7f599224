//! As much of the preprocessor as a layout needs: plain macros, conditions, `#pragma pack` and a project's headers.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{Meaning, Reader, children, parse};
use crate::base::config::Family;
use crate::base::db::Content;
use crate::host::model::alignment;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pack {
    #[default]
    Natural,
    To(u64),
    Undecided,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Macro {
    Text(String),
    /// It takes arguments, or its definition depends on a condition.
    Unknown,
    Undefined,
}

#[derive(Default)]
pub struct Preprocessor {
    pub macros: FxHashMap<String, Macro>,
    /// How many macros the constant that is being evaluated has expanded.
    pub expansions: usize,
    pub pack: Pack,
    pushed_packs: Vec<Pack>,
    /// How many of the enclosing conditions may go either way.
    pub open_conditions: usize,
}

impl Preprocessor {
    pub fn is_undecided(&self) -> bool {
        self.open_conditions > 0
    }

    pub fn is_defined(&self, name: &str) -> Option<bool> {
        match self.macros.get(name) {
            Some(Macro::Text(_)) => Some(true),
            Some(Macro::Undefined) => Some(false),
            // A header that is shared with shaders tests these.
            None if name == "__cplusplus" => Some(true),
            None if ["__SLANG__", "__HLSL__", "__HLSL_VERSION"].contains(&name) => Some(false),
            _ => None,
        }
    }

    fn define(&mut self, name: &str, definition: Macro) {
        let conflicts = self.macros.get(name).is_some_and(|old| *old != definition);
        let is_open = self.is_undecided() && (conflicts || definition == Macro::Text(String::new()));
        self.macros.insert(name.into(), if is_open { Macro::Unknown } else { definition });
    }
}

fn without_comment(text: &str) -> &str {
    text.split("//").next().unwrap_or_default().trim()
}

impl Reader<'_> {
    pub(super) fn directive(&mut self, node: Node<'_>) {
        let field = |name| without_comment(self.field_source(node, name).unwrap_or_default());
        match (node.kind(), field("directive").trim_start_matches('#').trim()) {
            ("preproc_def", _) => self.preprocessor.define(field("name"), Macro::Text(field("value").into())),
            ("preproc_function_def", _) => self.preprocessor.define(field("name"), Macro::Unknown),
            ("preproc_call", "undef") => self.preprocessor.define(field("argument"), Macro::Undefined),
            ("preproc_call", "pragma") => self.pragma(field("argument")),
            ("preproc_include", _) => self.include(field("path")),
            _ => {}
        }
    }

    fn pragma(&mut self, text: &str) {
        let arguments = text.strip_prefix("pack").and_then(|rest| rest.trim_start().strip_prefix('('));
        let Some((arguments, _)) = arguments.and_then(|rest| rest.split_once(')')) else { return };
        let mut is_pop = false;
        for argument in arguments.split(',').map(str::trim) {
            let state = &mut self.preprocessor;
            match argument {
                "" => state.pack = Pack::Natural,
                "push" => state.pushed_packs.push(state.pack),
                "pop" => (state.pack, is_pop) = (state.pushed_packs.pop().unwrap_or_default(), true),
                number => state.pack = number.parse().ok().and_then(alignment).map_or(Pack::Undecided, Pack::To),
            }
        }
        if self.preprocessor.is_undecided() && !is_pop && self.preprocessor.pack != Pack::Natural {
            self.preprocessor.pack = Pack::Undecided;
        }
    }

    /// Follows a quoted path from the file's own folder or the project's root, once for each header.
    fn include(&mut self, path: &str) {
        let Some(path) = path.strip_prefix('"').and_then(|path| path.strip_suffix('"')) else { return };
        let db = self.db;
        let folders = self.file.path(db).parent().into_iter().chain([self.file.settings(db).root.as_path()]);
        let mut candidates = folders.map(|folder| db.file(&folder.join(path), Family::Plain));
        let Some(header) = candidates.find(|file| *file.content(db) == Content::Text) else { return };
        if self.included.insert(header)
            && let Some(tree) = parse(header.text(db))
        {
            let outer = (self.file, self.text);
            (self.file, self.text) = (header, header.text(db));
            self.item(tree.root_node());
            (self.file, self.text) = outer;
        }
    }

    /// Visits the branch that is taken, or every branch that may be.
    pub(super) fn conditional(&mut self, node: Node<'_>, visit: &mut dyn FnMut(&mut Self, Node<'_>)) {
        let (outer, mut branch) = (self.preprocessor.open_conditions, Some(node));
        while let Some(node) = branch {
            let test = node.child_by_field_name("condition").or(node.child_by_field_name("name"));
            branch = node.child_by_field_name("alternative");
            let body: Vec<_> = children(node).into_iter().filter(|one| ![test, branch].contains(&Some(*one))).collect();
            match self.holds(node, test, body.first().copied()) {
                Some(false) => continue,
                Some(true) => branch = None,
                None => self.preprocessor.open_conditions = outer + 1,
            }
            body.into_iter().for_each(|child| visit(self, child));
        }
        self.preprocessor.open_conditions = outer;
    }

    fn holds(&mut self, branch: Node<'_>, test: Option<Node<'_>>, first: Option<Node<'_>>) -> Option<bool> {
        let Some(test) = test else { return Some(true) };
        if !branch.kind().ends_with("def") {
            return self.constant(test).map(|value| value != 0);
        }
        let (name, is_negated) = (self.source(test), branch.child(0)?.kind().ends_with("ndef"));
        // An include guard, or a default value.
        let defines_it = first.is_some_and(|first| self.field_source(first, "name") == Some(name));
        let is_defined = self.preprocessor.is_defined(name).or((is_negated && defines_it).then_some(false))?;
        Some(is_defined != is_negated)
    }

    pub(super) fn named_constant(&mut self, name: &str) -> Option<i128> {
        match (self.preprocessor.macros.get(name), self.meaning(name)) {
            (Some(Macro::Unknown), _) => None,
            (_, Some(Meaning::Constant(value))) => *value,
            _ => None,
        }
    }
}
