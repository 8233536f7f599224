//! One file with what it includes: preprocessed, parsed and checked, but for its functions' bodies.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use super::check::{self, Declared, LateBody, Report};
use super::dialect::{self, Dialect};
use super::{pieces, rules, syntax};
use crate::base::db::{Db, File, Latest, Span, amended};
use crate::base::diagnostic::shared::{DUPLICATE_NAME, LIMIT_EXCEEDED, SYNTAX};
use crate::base::text::TextRange;
use crate::compilation::{self, Compilation};
use crate::languages::c_family::changes::Words;
use crate::languages::c_family::preprocess::{self, Macros, Notes, Preprocessed};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::Aside;
use crate::languages::c_family::{Diagnostic, Token};

pub(super) struct Unit {
    pub file: File,
    pub dialect: Dialect,
    pub compilation: Compilation,
    pub macros: Arc<Macros>,
    pub notes: Notes,
    pub declared: Declared,
    /// The preprocessor's and the parser's.
    pub text_diagnostics: Vec<Diagnostic>,
    /// Each declaration would parse by itself as it does in its place.
    pub parses_in_parts: bool,
    /// Text is missing, and macros with it, so what looks like a syntax error may be none.
    pub lacks_text: bool,
}

impl Deref for Unit {
    type Target = Declared;

    fn deref(&self) -> &Declared {
        &self.declared
    }
}

/// A function's body, checked.
pub(super) struct Body {
    pub notes: Notes,
    pub report: Report,
    /// With its function's name.
    pub words: Words,
}

/// Puts the tokens of some `Body` tokens in their place.
fn open_bodies(
    db: &dyn Db,
    tokens: &[Token],
    (dialect, macros): (&Dialect, &Macros),
    is_wanted: impl Fn(usize) -> bool,
    out: &mut Preprocessed,
) {
    for (position, token) in tokens.iter().enumerate() {
        if token.kind != Kind::Body || !is_wanted(position) {
            out.tokens.push(token.clone());
            continue;
        }
        let mut opened = preprocess::body(db, token, macros, dialect.profile());
        match out.tokens.capacity() {
            0 => out.tokens = opened.tokens,
            _ => out.tokens.append(&mut opened.tokens),
        }
        out.notes.append(opened.notes);
        out.diagnostics.append(&mut opened.diagnostics);
        out.is_incomplete |= opened.is_incomplete;
    }
}

/// The source tree takes the braces after `layout(...) uniform Name` for a body too.
pub(super) fn open_members(db: &dyn Db, dialect: &Dialect, macros: &Macros, text: &mut Preprocessed) {
    let tokens = std::mem::take(&mut text.tokens);
    text.tokens.reserve(2 * tokens.len());
    let holds_members = |position: usize| !follows_parameters(&tokens[..position]);
    open_bodies(db, &tokens, (dialect, macros), holds_members, text);
}

/// Whether the tokens end in a function's head.
fn follows_parameters(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let opener = tokens.iter().rposition(|token| {
        depth += i32::from(token.kind == Kind::CloseParen) - i32::from(token.kind == Kind::OpenParen);
        depth <= 0 || matches!(token.kind, Kind::Semicolon | Kind::Body)
    });
    match opener.map(|opener| &tokens[..=opener]) {
        Some([.., word, Token { kind: Kind::OpenParen, .. }]) => {
            !matches!(word.text.as_str(), "if" | "for" | "while" | "switch")
        }
        Some([.., last]) => last.kind == Kind::CloseBracket,
        _ => false,
    }
}

fn is_declared_twice_by_one_text(diagnostic: &Diagnostic) -> bool {
    let is_within = |inner: Span, outer: Span| inner.piece == outer.piece && outer.range.contains_range(inner.range);
    let earlier =
        diagnostic.related.first().and_then(|(earlier, _)| earlier.span).filter(|_| diagnostic.rule == DUPLICATE_NAME);
    earlier.zip(diagnostic.place.span).is_some_and(|(earlier, own)| is_within(earlier, own))
}

fn drop_syntax_errors(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|diagnostic| diagnostic.rule != SYNTAX);
}

#[salsa::tracked]
fn latest_unit(db: &dyn Db, file: File) -> Latest<Unit> {
    amended(db, file, |earlier: &Arc<Unit>, edited| earlier.amended(db, edited), || fresh_unit(db, file).clone())
}

fn own_unit(db: &dyn Db, file: File) -> &Arc<Unit> {
    &latest_unit(db, file).0
}

#[salsa::tracked(no_eq)]
fn fresh_unit(db: &dyn Db, file: File) -> Arc<Unit> {
    let (mut dialect, mut text, macros) = dialect::preprocess(db, file);
    open_members(db, &dialect, &macros, &mut text);
    dialect.is_template = pieces::fill_placeholders(&mut text, &dialect);
    dialect.settle();
    pieces::excuse_hosts_directives(&mut text, &dialect);
    let refusal = match pieces::has_sections(db, file, &text, &dialect) {
        true => Some("this holds several shaders, and is not checked"),
        false => pieces::is_another_language(&text.tokens, &dialect)
            .then_some("this does not look like GLSL, and is not checked"),
    };
    if let Some(refusal) = refusal {
        let hint = Diagnostic::new(rules::NOT_GLSL, Span::new(file.root(db), TextRange::default()).into(), refusal);
        text = Preprocessed { diagnostics: vec![hint], ..Preprocessed::default() };
    }
    let lacks_text = text.is_incomplete;
    let mut parsed = syntax::parse_on_all_cores(db.system(), text.tokens, &dialect);
    let parses_in_parts = parsed.is_sound() && !dialect.is_template && !lacks_text;
    if lacks_text {
        drop_syntax_errors(&mut parsed.diagnostics);
    }
    text.diagnostics.append(&mut parsed.diagnostics);
    Arc::new(Unit {
        file,
        declared: Declared::new(parsed, &dialect, lacks_text),
        dialect,
        compilation: compilation::of(db, file).clone(),
        macros: Arc::new(macros),
        notes: text.notes,
        text_diagnostics: text.diagnostics,
        parses_in_parts,
        lacks_text,
    })
}

/// The file whose compilation judges this one: an includer that holds it under its conditions, else itself.
#[salsa::tracked(returns(copy))]
fn main_file(db: &dyn Db, file: File) -> File {
    let holds_it =
        |includer: &File| own_unit(db, *includer).notes.includes.iter().any(|&(_, included)| included == file);
    compilation::includers(db, file).iter().copied().find(holds_it).unwrap_or(file)
}

/// The unit in which a file's text is checked.
pub(super) fn unit_of(db: &dyn Db, file: File) -> &Arc<Unit> {
    own_unit(db, main_file(db, file))
}

impl Unit {
    /// Of all but the bodies.
    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        // A host that resolves includes itself often takes each file once.
        let is_for_compiler = self.dialect.is_vulkan() || self.dialect.has("GOOGLE_include_directive");
        let may_be_once = self.dialect.is_open || !(self.dialect.is_stated || is_for_compiler);
        let is_excused = move |diagnostic: &Diagnostic| may_be_once && is_declared_twice_by_one_text(diagnostic);
        self.report.diagnostics.iter().filter(move |diagnostic| !is_excused(diagnostic)).chain(&self.text_diagnostics)
    }

    pub(super) fn check_body(&self, db: &dyn Db, late: &LateBody, aside: &Aside, wants_facts: bool) -> Body {
        let mut text = Preprocessed::default();
        open_bodies(db, &late.tokens, (&self.dialect, &self.macros), |_| true, &mut text);
        let has_placeholders = pieces::fill_placeholders(&mut text, &self.dialect);
        let mut words = Words::of(&text.tokens);
        words.insert(&late.function.name.text);
        aside.apply(&mut text.tokens);
        let mut parsed = syntax::parse_body(text.tokens, &self.dialect);
        if self.lacks_text || text.is_incomplete {
            drop_syntax_errors(&mut parsed.diagnostics);
        }
        text.diagnostics.append(&mut parsed.diagnostics);
        let is_cut_short =
            text.is_incomplete || text.diagnostics.iter().any(|diagnostic| diagnostic.rule == LIMIT_EXCEEDED);
        let mut dialect = Cow::Borrowed(self.dialect.at(&late.tokens));
        if has_placeholders {
            dialect.to_mut().is_template = true;
        }
        let mut report = check::body(parsed, late, &dialect, &self.globals, wants_facts);
        if is_cut_short {
            report.diagnostics.clear();
        }
        report.diagnostics.append(&mut text.diagnostics);
        Body { notes: text.notes, report, words }
    }
}
