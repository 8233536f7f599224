//! Withdraws the errors that text from elsewhere could explain. Not for queries.

use rustc_hash::FxHashSet;

use super::includes::{included, is_relative};
use super::is_part;
use super::marks::{Hole, Marks};
use super::neighbours::{
    declarer_nearby, has_entry_point, is_included, is_macro_nearby, is_supplied_to_others, names_nearby, shaders_around,
};
use crate::base::db::{Db, Diagnostic, File, Locator, Piece, Span};
use crate::base::diagnostic::shared::{INACTIVE_CODE, SET_BY_HOST, SYNTAX, UNDEFINED_NAME, UNRESOLVED_IMPORT, UNUSED};
use crate::base::diagnostic::{Rule, Severity};
use crate::base::text::{TextRange, is_typo_of, nearest};
use crate::compilation;
use crate::languages::wgsl::imports::is_bound_by_host;
use crate::languages::wgsl::module::{
    Meaning, Style, Table, all_items, has_modules, opens_branch_after_attributes, style,
};
use crate::languages::wgsl::rules::{
    EXTENSION_NOT_ENABLED, MISPLACED_ATTRIBUTE, MISSING_ATTRIBUTE, WRONG_KIND_OF_NAME,
};
use crate::languages::wgsl::syntax::ast::{DeclarationKind, VariableKind};
use crate::languages::wgsl::syntax::directive::is_c_conditional;
use crate::languages::wgsl::syntax::rules::INVALID_CONDITION;
use crate::languages::wgsl::syntax::{Kind, declaration, errors_as_statements};
use crate::languages::wgsl::types::Predeclared;

/// Each may cost a search of the project's names. Further ones in a part are withdrawn without one.
const MAX_MISSING_NAMES: usize = 500;

/// A diagnostic, and where it lies in the file's text.
struct Placed {
    diagnostic: Diagnostic,
    range: TextRange,
}

struct Judge<'db> {
    db: &'db dyn Db,
    file: File,
    text: &'db str,
    marks: Marks<'db>,
    found: Vec<Placed>,
}

pub(crate) fn settle(db: &dyn Db, file: File, found: &mut Vec<Diagnostic>) {
    let is_complaint = |it: &Diagnostic| it.severity == Severity::Error || it.rule == UNDEFINED_NAME;
    if style(db, file) == Style::Plain && !found.iter().any(is_complaint) {
        return;
    }
    let marks = Marks::of(db, file, found.iter().all(|it| it.rule != SYNTAX));
    let mut judge = Judge { db, file, text: file.text(db), marks, found: Vec::new() };
    let mut locator = Locator::new(db);
    for diagnostic in std::mem::take(found) {
        match locator.locate(diagnostic.place).filter(|place| place.file == file) {
            Some(place) => judge.found.push(Placed { diagnostic, range: place.range }),
            None => found.push(diagnostic),
        }
    }
    if judge.holds_statements() {
        found.extend(errors_as_statements(judge.text).iter().filter_map(|(range, message)| {
            let is_explained = judge.marks.holes.iter().any(|hole| hole.reach.intersect(*range).is_some());
            (!is_explained).then(|| Diagnostic::new(SYNTAX, file.span_of(db, *range), message))
        }));
        let message = "these statements go into a function elsewhere, so only their syntax is checked";
        return found.push(Diagnostic::new(SET_BY_HOST, Span::new(file.root(db), TextRange::default()), message));
    }
    judge.withdraw_at_holes();
    judge.withdraw_shared_attributes();
    judge.settle_missing_names();
    judge.settle_bindings();
    found.extend(judge.marks.lost_includes.iter().map(|&(range, path)| judge.lost_include(range, path)));
    found.extend(judge.found.into_iter().map(|placed| placed.diagnostic));
}

/// How many resources the file has, if it gives a slot to none. Else 0.
fn unbound_resources(db: &dyn Db, file: File) -> usize {
    let mut count = 0;
    for source in all_items(db, file).iter().map(|item| declaration(db, item.piece)) {
        let DeclarationKind::Variable(variable) = &source.kind else { continue };
        if variable.kind == VariableKind::Var && !source.attributes.is_empty() {
            return 0;
        }
        let mut names = source.tree.all_names().map(|name| name.text);
        let shows_resource =
            |name: &str| matches!(name, "uniform" | "storage" | "sampler") || name.starts_with("texture_");
        count += usize::from(variable.kind == VariableKind::Var && names.any(shows_resource));
    }
    count
}

impl Judge<'_> {
    fn has(&self, rule: &'static Rule) -> bool {
        self.found.iter().any(|it| it.diagnostic.rule == rule)
    }

    /// Whether the file is a run of statements, which is included in a body.
    fn holds_statements(&self) -> bool {
        let is_declaration = |kind| matches!(kind, Kind::Function | Kind::Struct);
        self.has(SYNTAX)
            && !all_items(self.db, self.file).iter().any(|item| is_declaration(item.kind))
            && (is_included(self.db, self.file)
                || self.marks.is_preprocessed && errors_as_statements(self.text).is_empty())
    }

    /// A hole or a macro may hold any tokens, so nothing on a line that does not parse for that reason can be judged.
    fn withdraw_at_holes(&mut self) {
        let (source, holes) = (self.file.source(self.db), &self.marks.holes);
        let lines = |range: TextRange| source.line_of(range.start())..=source.line_of(range.end());
        let around = |range: TextRange| {
            let after = holes.partition_point(|hole| hole.reach.end() < range.start());
            holes[after..].iter().take_while(move |hole| hole.reach.start() <= range.end())
        };
        let mut unreadable = FxHashSet::default();
        for error in self.found.iter().filter(|it| it.diagnostic.rule == SYNTAX) {
            let whole_lines = source.line(*lines(error.range).start()).cover(source.line(*lines(error.range).end()));
            let is_on_the_line = around(whole_lines).any(|it| !it.is_macro && whole_lines.contains_range(it.range));
            // A macro in the place of an operator is what the parser stops at.
            let is_beside = |hole: &Hole| !hole.is_macro || hole.range.start() <= error.range.end();
            if is_on_the_line || around(error.range).any(is_beside) {
                unreadable.extend(lines(error.range));
            }
        }
        let (text, is_linked) = (self.text, has_modules(self.db, self.file));
        let has_engine_globals = self.marks.has_engine_globals;
        self.found.retain(|Placed { diagnostic, range }| {
            let is_hole = around(*range).any(|hole| hole.range.contains_range(*range));
            let is_foreign = diagnostic.rule == INVALID_CONDITION && !is_linked && is_c_conditional(&text[*range])
                || diagnostic.rule == WRONG_KIND_OF_NAME && has_engine_globals && &text[*range] == "uniform";
            let is_unreadable = unreadable.contains(lines(*range).start());
            diagnostic.rule == INACTIVE_CODE || !(is_hole || is_foreign || is_unreadable)
        });
    }

    /// Attributes that stand before an `#ifdef` belong to the declaration of each branch, but the tree gives them to the
    /// first alone.
    fn withdraw_shared_attributes(&mut self) {
        let (db, table) = (self.db, Table::of(self.db, self.file));
        let root = self.file.root(db);
        let shares_attributes = |piece: Piece| {
            let name = declaration(db, piece).name().map_or("", |name| name.text);
            let mut twins =
                table.get(name).iter().filter(|twin| twin.piece != piece && twin.meaning == Meaning::Declared);
            twins.any(|twin| opens_branch_after_attributes(db, twin.piece))
        };
        self.found.retain(|Placed { diagnostic, .. }| {
            let piece = diagnostic.place.piece;
            let is_about_attributes = [MISSING_ATTRIBUTE, MISPLACED_ATTRIBUTE].contains(&diagnostic.rule);
            !(is_about_attributes && piece.parent(db) == Some(root) && shares_attributes(piece))
        });
    }

    fn settle_missing_names(&mut self) {
        let Self { db, file, text, .. } = *self;
        if !self.has(UNDEFINED_NAME) && !self.has(EXTENSION_NOT_ENABLED) {
            return;
        }
        let is_missing =
            |it: &Placed| it.diagnostic.rule == UNDEFINED_NAME && !text[..it.range.start().into()].ends_with("::");
        let missing: Vec<&Placed> = self.found.iter().filter(|it| is_missing(it)).take(MAX_MISSING_NAMES).collect();
        if !is_part(db, file) && !self.show_a_whole(&missing) {
            return;
        }
        let tables = included(db, file).iter().map(|&other| Table::of(db, other));
        let included: Vec<&str> = tables.flat_map(Table::declared).map(|binding| binding.name.as_str()).collect();
        let misspelt = |name: &str| {
            let is_in_reach = |known: &&str| is_typo_of(name, known) && declarer_nearby(db, file, known).is_some();
            let known = included.iter().copied().chain(names_nearby(db, file).filter(is_in_reach));
            nearest(name, known).filter(|meant| is_typo_of(name, meant))
        };
        let (mut explained, mut searches) = (FxHashSet::default(), 0);
        self.found.sort_by_key(|it| it.range.start());
        self.found.retain_mut(|placed| {
            if !is_missing(placed) {
                return placed.diagnostic.rule != EXTENSION_NOT_ENABLED;
            }
            let (name, place) = (&text[placed.range], placed.diagnostic.place);
            searches += 1;
            if explained.contains(name) || searches > MAX_MISSING_NAMES {
                return false;
            }
            let mut suggestions = placed.diagnostic.fixes.iter().filter_map(|fix| fix.edits.first());
            let message = match declarer_nearby(db, file, name) {
                Some(other) => {
                    let other = other.path(db).file_name().unwrap_or_default().to_string_lossy();
                    format!("`{name}` may be the one in `{other}`; nothing shows that the two are joined, so it is not checked")
                }
                None if suggestions.any(|(_, spelling)| is_typo_of(name, spelling)) => return true,
                None if let Some(meant) = misspelt(name) => {
                    let message = format!("`{name}` is not declared");
                    placed.diagnostic = Diagnostic::new(UNDEFINED_NAME, place, message).suggest(Some(meant));
                    return true;
                }
                None => format!("`{name}` is not declared in this part of the shader; it is taken to come from the host"),
            };
            placed.diagnostic = Diagnostic::new(SET_BY_HOST, place, message);
            explained.insert(name)
        });
        // The rest of the whole may use any declaration.
        let is_global = |span: Span| span.piece.parent(db) == Some(file.root(db));
        self.found.retain(|it| it.diagnostic.rule != UNUSED || !is_global(it.diagnostic.place));
    }

    /// Whether the names that the file lacks show that it is a part, though nothing else does.
    fn show_a_whole(&self, missing: &[&Placed]) -> bool {
        let Self { db, file, text, .. } = *self;
        let table = Table::of(db, file);
        // What a program declares and never uses was most likely meant by the similar name that it lacks.
        let is_left_unused = |known: &str| {
            // The host uses entry points and resources, which have attributes.
            let mut declared = table.get(known).iter().filter(|it| it.meaning == Meaning::Declared);
            let is_inner = declared.any(|it| declaration(db, it.piece).attributes.is_empty());
            is_inner && has_entry_point(db, file) && text.matches(known).nth(1).is_none()
        };
        // Any file may happen to declare `a`, and `F32` is more likely a slip.
        let is_telling = |placed: &Placed| {
            let name = &text[placed.range];
            let mut spellings = placed.diagnostic.fixes.iter().filter_map(|fix| fix.edits.first());
            let is_meant = |known: &str| {
                known.eq_ignore_ascii_case(name) && Predeclared::named(known).is_some() || is_left_unused(known)
            };
            (name.len() > 2 || compilation::is_shouted(name)) && !spellings.any(|(_, known)| is_meant(known))
        };
        let names: FxHashSet<&str> = missing.iter().filter(|it| is_telling(it)).map(|it| &text[it.range]).collect();
        if names.is_empty() || has_modules(db, file) {
            return false;
        }
        let declarers: Vec<File> = names.iter().filter_map(|&name| declarer_nearby(db, file, name)).collect();
        let is_macro = |name: &str| {
            compilation::is_shouted(name)
                && (is_macro_nearby(db, file, name) || compilation::set_by_host(db, file, name).is_some())
        };
        // A file with an entry point may be a program of its own, so one name in common is too little.
        let has_two_in_one = declarers.iter().collect::<FxHashSet<_>>().len() < declarers.len();
        has_two_in_one
            || declarers.iter().any(|&declarer| !has_entry_point(db, declarer))
            || names.iter().any(|name| is_macro(name) || is_supplied_to_others(db, file, name))
    }

    /// Some engines give every resource its slot, and every vertex input its location.
    fn settle_bindings(&mut self) {
        let Self { db, file, .. } = *self;
        let is_unassigned = |it: &Placed| {
            let needs = |what| it.diagnostic.message.contains(what);
            it.diagnostic.rule == MISSING_ATTRIBUTE && (needs("`@group` and `@binding`") || needs("`@location"))
        };
        let Some(first) = self.found.iter().find(|it| is_unassigned(it)).map(|it| it.diagnostic.place) else { return };
        let is_habit = || shaders_around(db, file).any(|other| unbound_resources(db, other) > 0);
        let is_assigned = self.marks.has_engine_globals
            || is_bound_by_host(db, file)
            || match unbound_resources(db, file) {
                0 => false,
                1 => is_part(db, file) || is_habit(),
                _ => true,
            };
        if is_assigned {
            self.found.retain(|it| !is_unassigned(it));
            let message = "the host is taken to assign the bindings and locations that this file leaves out";
            self.found
                .push(Placed { diagnostic: Diagnostic::new(SET_BY_HOST, first, message), range: TextRange::default() });
        }
    }

    /// Engines include their own chunks by name, so only a path that must be a file of the project is an error.
    fn lost_include(&self, range: TextRange, path: &str) -> Diagnostic {
        let span = self.file.span_of(self.db, range);
        let name = path.rsplit('/').next().unwrap_or(path);
        let names = shaders_around(self.db, self.file).filter_map(|it| it.path(self.db).file_name()?.to_str());
        let meant = { names }.find(|known| is_typo_of(name, known));
        if !is_relative(path) && meant.is_none() {
            let message = format!("no file of the project is `{path}`; it is taken to come from the host");
            return Diagnostic::new(SET_BY_HOST, span, message);
        }
        let diagnostic = Diagnostic::new(UNRESOLVED_IMPORT, span, format!("there is no file `{path}`"));
        meant.into_iter().fold(diagnostic, |diagnostic, meant| diagnostic.help(format!("did you mean `{meant}`?")))
    }
}
