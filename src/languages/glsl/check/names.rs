//! Declares names, and explains those that mean nothing.

use super::{Checker, Entity, rules};
use crate::base::diagnostic::shared::{DUPLICATE_NAME, UNDEFINED_NAME};
use crate::base::text::nearest;
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Name};
use crate::languages::glsl::builtins;
use crate::languages::glsl::syntax::words;
use crate::languages::glsl::types::{Type, names};

/// glslang's limit.
const MAX_NAME_LENGTH: usize = 1024;
/// Past so many errors in one body or unit, no spelling is suggested: each search reads every name.
const MAX_SUGGESTIONS: usize = 100;
/// How many declared names a misspelling is held against.
const MAX_CANDIDATES: usize = 2000;
/// Shorter names often differ by one letter on purpose.
const LEAST_LENGTH_OF_A_TYPO: usize = 4;

/// What a name's place needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Value,
    Type,
    Callee,
}

/// Whether one slip of the fingers turns `meant` into `written`. A digit, a prefix or a plural tells kindred names apart.
pub(super) fn is_typo(written: &str, meant: &str) -> bool {
    let (written, meant) = (written.as_bytes(), meant.as_bytes());
    let start = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let end = written[start..].iter().rev().zip(meant[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let differing = (&written[start..written.len() - end], &meant[start..meant.len() - end]);
    let is_slip = match differing {
        ([letter], []) | ([], [letter]) => letter.is_ascii_lowercase() && (end > 0 || *letter != b's'),
        ([a, b], [c, d]) => a == d && b == c,
        _ => false,
    };
    is_slip && start > 0 && meant.len() >= LEAST_LENGTH_OF_A_TYPO
}

impl Checker<'_> {
    pub(super) fn check_new_name(&mut self, name: &Name) {
        let text = name.text.as_str();
        let problem = if words::is_reserved(text, self.dialect) {
            "is a reserved word"
        } else if text.starts_with("gl_") && !self.dialect.may_bring(text) && !self.dialect.is_open {
            "starts with `gl_`, which is reserved"
        } else if text.contains("__") && self.dialect.is_before(0, 300) {
            "has two underscores in a row, which is reserved"
        } else if !text.is_ascii() {
            "has a letter outside ASCII"
        } else if text.len() > MAX_NAME_LENGTH {
            "is longer than 1024 characters"
        } else {
            return;
        };
        self.error(rules::RESERVED_NAME, name.loc, format!("{} {problem}", crate::base::text::quoted(text)));
    }

    pub(super) fn report_duplicate(&mut self, name: &Name, earlier: Option<Name>) {
        let diagnostic = Diagnostic::new(DUPLICATE_NAME, name.loc, format!("`{}` is already declared", name.text));
        self.push(match earlier {
            Some(earlier) => diagnostic.related(earlier.loc, "it is first declared here"),
            None => diagnostic,
        });
    }

    /// Version 110 keeps functions apart from variables.
    pub(super) fn separates_functions(&self) -> bool {
        self.dialect.is_before(120, 0)
    }

    /// GLSL ES 300 lets no global take the name of a built-in function.
    pub(super) fn is_built_in_name(&self, name: &Name) -> bool {
        let is_guarded = self.is_global() && self.dialect.is_es() && self.dialect.version.number >= 300;
        is_guarded && builtins::function(&name.text).is_some_and(|function| function.is_in(self.dialect))
    }

    pub(super) fn declare(&mut self, name: &Name, entity: Entity) {
        self.check_new_name(name);
        self.mention(name, Role::Declaration, || entity.referent());
        match self.in_this_scope(&name.text) {
            Some(Entity::Function(_)) if self.separates_functions() => {}
            Some(earlier) => self.report_duplicate(name, earlier.name().cloned()),
            None if self.is_built_in_name(name) => self.report_duplicate(name, None),
            None => {}
        }
        self.insert(&name.text, entity);
    }

    /// Whether text that we do not see may have declared it.
    pub(super) fn may_be_declared_unseen(&self, name: &Name) -> bool {
        self.reads_unnamed.set(self.reads_unnamed.get() || !self.globals.lacks_text);
        self.globals.lacks_text
            || name.text.starts_with('$')
            || self.globals.lost_words.contains(&name.text)
            || self.lost_words.contains(&name.text)
            || self.dialect.may_bring(&name.text)
    }

    /// A host that adds the version, or fills a template, may add declarations too.
    fn is_completed_by_host(&self) -> bool {
        self.dialect.is_open || self.dialect.is_template
    }

    fn spelling_for(&self, name: &Name, wanted: Wanted) -> Option<String> {
        if self.report.diagnostics.len() > MAX_SUGGESTIONS {
            return None;
        }
        let fits = |entity: &&Entity| match entity {
            Entity::Variable(..) | Entity::Member(..) => wanted == Wanted::Value,
            Entity::Type(..) => wanted != Wanted::Value,
            _ => wanted == Wanted::Callee,
        };
        let locals = self.scopes.iter().flat_map(|scope| scope.names.values());
        let declared = locals.chain(self.globals.visible(self.position)).filter(fits).filter_map(Entity::name);
        let mut known: Vec<&str> = declared.take(MAX_CANDIDATES).map(|name| name.text.as_str()).collect();
        let types = if wanted == Wanted::Value { Vec::new() } else { names::all() };
        known.extend(types.iter().map(String::as_str));
        match wanted {
            Wanted::Value => known.extend(builtins::variables().map(|it| it.name.as_str()).chain(["true", "false"])),
            Wanted::Callee => known.extend(builtins::functions().map(|it| it.name.as_str())),
            Wanted::Type => {}
        }
        known.sort_unstable();
        let typo = known.iter().copied().find(|meant| is_typo(&name.text, meant));
        typo.or_else(|| nearest(&name.text, known).filter(|_| !self.is_completed_by_host())).map(str::to_owned)
    }

    /// Reports a name that nothing declares, and gives the type that stands for it.
    pub(super) fn undefined(&mut self, name: &Name, wanted: Wanted) -> Type {
        if self.may_be_declared_unseen(name) {
            return Type::Unknown;
        }
        let spelling = self.spelling_for(name, wanted);
        if self.is_completed_by_host() && spelling.is_none() {
            self.lost_words.insert(name.text.clone());
            return Type::Unknown;
        }
        let mut diagnostic = Diagnostic::new(UNDEFINED_NAME, name.loc, format!("`{}` is not declared", name.text));
        match self.globals.meanings(&name.text, usize::MAX).last().and_then(Entity::name) {
            Some(later) => diagnostic = diagnostic.related(later.loc, "it is declared here, after this use"),
            None => diagnostic = diagnostic.suggest(spelling.as_deref()),
        }
        self.push(diagnostic);
        Type::Broken
    }
}
