//! A file's declarations in order, each with the flags that it exists under.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::flags::Flags;
use crate::base::config::Language;
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::shared::SYNTAX;
use crate::base::text::TextRange;
use crate::languages::wgsl::parts::is_textual;
use crate::languages::wgsl::syntax::ast::Condition;
use crate::languages::wgsl::syntax::directive::{Directive, GuardChain, Regions};
use crate::languages::wgsl::syntax::errors::{null_in_comment, read_directive};
use crate::languages::wgsl::syntax::rules::{MISPLACED_DIRECTIVE, UNMATCHED_CONDITIONAL};
use crate::languages::wgsl::syntax::template::included_path;
use crate::languages::wgsl::syntax::{Element, Kind, body_of, lowered_body, lowered_declaration, node, stray_guard};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Item {
    pub piece: Piece,
    pub kind: Kind,
    /// What is left to decide once the flags that are set have been applied.
    pub condition: Condition,
}

/// How a file joins others.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    #[default]
    Plain,
    Wesl,
    NagaOil,
    /// It includes other files as text, or is a template.
    Textual,
}

/// What one pass over the top level finds.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Survey {
    items: Vec<Item>,
    flags: Flags,
    style: Style,
    include_paths: Vec<SmolStr>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the conditional directives pair up without those in bodies.
    pub is_balanced: bool,
}

/// Bodies are read only if it cannot be helped, so that typing in one disturbs nothing at module scope.
#[salsa::tracked]
pub(super) fn survey(db: &dyn Db, file: File) -> Survey {
    let survey = Surveyor::run(db, file, false);
    if survey.is_balanced { survey } else { Survey { is_balanced: false, ..Surveyor::run(db, file, true) } }
}

/// Those that the flags switch off included.
#[salsa::tracked(returns(deref))]
pub(crate) fn all_items(db: &dyn Db, file: File) -> Vec<Item> {
    survey(db, file).items.clone()
}

/// Declarations, directives and imports that may exist.
#[salsa::tracked(returns(deref))]
pub(crate) fn items(db: &dyn Db, file: File) -> Vec<Item> {
    all_items(db, file).iter().filter(|item| !item.condition.is_never()).cloned().collect()
}

#[salsa::tracked]
pub(super) fn flags(db: &dyn Db, file: File) -> Flags {
    survey(db, file).flags.clone()
}

#[salsa::tracked(returns(copy))]
pub(crate) fn style(db: &dyn Db, file: File) -> Style {
    survey(db, file).style
}

/// The paths that the file includes at module scope.
#[salsa::tracked(returns(deref))]
pub(crate) fn include_paths(db: &dyn Db, file: File) -> Vec<SmolStr> {
    survey(db, file).include_paths.clone()
}

/// Whether WESL or naga_oil links the file, so that a name from elsewhere needs an import.
#[salsa::tracked(returns(copy))]
pub(crate) fn has_modules(db: &dyn Db, file: File) -> bool {
    let links = |item: &Item| item.kind == Kind::ModulePath || item.kind == Kind::Import && !is_textual(db, item.piece);
    style(db, file) == Style::Wesl || all_items(db, file).iter().any(links)
}

/// Whether the file is one part of a program.
pub(crate) fn is_composed(db: &dyn Db, file: File) -> bool {
    style(db, file) != Style::Plain
}

#[salsa::tracked]
fn conditions(db: &dyn Db, file: File) -> FxHashMap<Piece, Condition> {
    let conditional = all_items(db, file).iter().filter(|item| !item.condition.is_always());
    conditional.map(|item| (item.piece, item.condition.clone())).collect()
}

pub(crate) fn condition_of(db: &dyn Db, item: Piece) -> &Condition {
    static ALWAYS: Condition = Condition::ALWAYS;
    conditions(db, item.file(db)).get(&item).unwrap_or(&ALWAYS)
}

/// Whether an `#if` stands between the declaration's attributes and its keyword, and ends after it.
pub(crate) fn opens_branch_after_attributes(db: &dyn Db, item: Piece) -> bool {
    let lowered = lowered_declaration(db, item);
    let opens_early = |(range, directive): &(TextRange, Directive)| {
        matches!(directive, Directive::If(_)) && range.end() <= lowered.ast.range.start()
    };
    !lowered.unmatched.is_empty() && lowered.unmatched.iter().all(opens_early)
}

/// Pairs up conditional directives, and reports those that are left over.
#[derive(Default)]
pub(super) struct Pairing {
    regions: Regions,
    spans: Vec<Span>,
    strays: Vec<Span>,
}

impl Pairing {
    pub(super) fn follow(&mut self, span: Span, directive: &Directive) {
        if !self.regions.follow(directive, self.spans.len()) {
            self.strays.push(span);
        }
        self.spans.push(span);
    }

    fn condition(&self) -> &Condition {
        self.regions.condition(self.regions.current())
    }

    pub(super) fn finish(self) -> Vec<Diagnostic> {
        let report = |span, message| Diagnostic::new(UNMATCHED_CONDITIONAL, span, message);
        let unclosed = self.regions.unclosed().map(|index| report(self.spans[index], "this has no `#endif`"));
        unclosed.chain(self.strays.iter().map(|&span| report(span, "no `#if` or `#ifdef` is open here"))).collect()
    }
}

/// WESL's `@if(A) { ... }` around declarations.
struct Group {
    opener: Piece,
    condition: Condition,
    outer_chain: GuardChain,
}

struct Surveyor<'db> {
    db: &'db dyn Db,
    survey: Survey,
    pairing: Pairing,
    chain: GuardChain,
    groups: Vec<Group>,
    /// After a syntax error a stray `}` is no news.
    has_error: bool,
    /// Whether a declaration that always exists has been seen.
    has_declaration: bool,
    /// The macros that an `#undef` names.
    undefined: Vec<SmolStr>,
}

impl<'db> Surveyor<'db> {
    fn run(db: &'db dyn Db, file: File, reads_bodies: bool) -> Survey {
        let style = if file.language(db) == Some(Language::Wesl) { Style::Wesl } else { Style::Plain };
        let mut this = Self {
            db,
            survey: Survey { flags: Flags::configured(db, file), style, ..Survey::default() },
            pairing: Pairing::default(),
            chain: GuardChain::default(),
            groups: Vec::new(),
            has_error: false,
            has_declaration: false,
            undefined: Vec::new(),
        };
        let root = file.root(db);
        let mut pieces = root.children(db).iter();
        for child in node(db, root).all_children() {
            if !child.kind.is_piece() {
                this.token(root, child);
            } else if let Some(&piece) = pieces.next() {
                this.piece(piece, child.kind, reads_bodies);
            }
        }
        this.finish()
    }

    fn token(&mut self, root: Piece, token: Element<'_>) {
        let mut errors = Vec::new();
        let path = included_path(token.kind, token.text());
        if path.is_some() || matches!(token.kind, Kind::Gap | Kind::Instruction) {
            self.adopt(Style::Textual);
            self.survey.include_paths.extend(path.map(SmolStr::new));
            self.undefined.extend(
                token.text().strip_prefix("#undef").and_then(|it| it.split_whitespace().next()).map(SmolStr::new),
            );
        }
        if token.kind.is_conditional() {
            self.adopt(if token.text().starts_with('#') { Style::NagaOil } else { Style::Textual });
            self.pairing.follow(Span::new(root, token.range), &read_directive(token, &mut errors));
        } else if token.kind.is_comment() {
            errors.extend(null_in_comment(token));
        } else if token.kind == Kind::Semicolon && self.survey.style == Style::Plain {
            self.has_declaration = true;
        }
        self.survey.diagnostics.extend(errors.iter().map(|error| error.in_piece(self.db, root)));
    }

    fn adopt(&mut self, style: Style) {
        if matches!(self.survey.style, Style::Plain | Style::Textual) {
            self.survey.style = style;
        }
    }

    fn piece(&mut self, piece: Piece, kind: Kind, reads_bodies: bool) {
        let lowered = lowered_declaration(self.db, piece);
        self.survey.diagnostics.extend(lowered.errors.iter().map(|error| error.in_piece(self.db, piece)));
        let own = self.chain.follow(lowered.guard.as_ref()).unwrap_or_else(|| {
            self.survey
                .diagnostics
                .extend(lowered.guard.iter().map(|guard| stray_guard(guard).in_piece(self.db, piece)));
            Condition::unreadable()
        });
        let mut condition = self.groups.last().map_or(&Condition::ALWAYS, |group| &group.condition).and(&own);
        let span = Span::new(piece, lowered.ast.range);
        self.has_error |= lowered.ast.is_broken;
        if lowered.guard.is_some() {
            self.adopt(Style::Wesl);
        }
        match kind {
            Kind::GroupStart => {
                if lowered.guard.is_none() && lowered.errors.is_empty() {
                    self.survey.diagnostics.push(Diagnostic::new(SYNTAX, span, "expected a declaration, found `{`"));
                }
                self.groups.push(Group { opener: piece, condition, outer_chain: std::mem::take(&mut self.chain) });
                return;
            }
            Kind::GroupEnd => return self.close_group(span),
            _ => {}
        }

        let before = self.pairing.condition().clone();
        let body = reads_bodies.then(|| body_of(self.db, piece)).flatten();
        let in_body = body.map(|body| (body, &lowered_body(self.db, body).unmatched));
        let mut straddles = false;
        for (piece, directives) in [(piece, &lowered.unmatched)].into_iter().chain(in_body) {
            for (range, directive) in directives {
                self.pairing.follow(Span::new(piece, *range), directive);
                straddles = true;
            }
        }
        // A declaration that starts in one branch and ends after `#endif` exists in the other branches too.
        condition = match straddles {
            true if opens_branch_after_attributes(self.db, piece) => self.pairing.condition().clone(),
            true => before.or(self.pairing.condition()),
            false => before,
        }
        .and(&condition);
        self.note(span, kind, condition.is_always());
        self.survey.items.push(Item { piece, kind, condition });
    }

    fn close_group(&mut self, span: Span) {
        match self.groups.pop() {
            Some(group) => self.chain = group.outer_chain,
            None if std::mem::replace(&mut self.has_error, true) => {}
            None => self.survey.diagnostics.push(Diagnostic::new(SYNTAX, span, "this `}` closes nothing")),
        }
    }

    /// Notes what a piece says of the file as a whole, and holds it to its place.
    fn note(&mut self, span: Span, kind: Kind, is_certain: bool) {
        let words = || node(self.db, span.piece).children().filter(|child| child.is_token());
        match kind {
            Kind::Define | Kind::ModulePath => {
                let mut words = words();
                self.adopt(Style::NagaOil);
                if let Some(name) = words.nth(1).filter(|_| kind == Kind::Define && is_certain) {
                    self.survey.flags.define(name.text(), &words.map(Element::text).collect::<String>());
                }
            }
            Kind::Import if words().any(|word| word.kind == Kind::HashImport) => self.adopt(Style::NagaOil),
            Kind::Import => {
                self.adopt(Style::Wesl);
                self.require_first(span, "an import");
            }
            Kind::Enable | Kind::Requires | Kind::Diagnostic => self.require_first(span, "a directive"),
            Kind::EngineGlobal => self.adopt(Style::Textual),
            Kind::Junk => {}
            _ => self.has_declaration |= is_certain,
        }
    }

    fn require_first(&mut self, span: Span, what: &str) {
        if self.has_declaration {
            let message = format!("{what} must come before every declaration");
            self.survey.diagnostics.push(Diagnostic::new(MISPLACED_DIRECTIVE, span, message).help("move it up"));
        }
    }

    fn finish(self) -> Survey {
        let Self { db, mut survey, pairing, groups, has_error, undefined, .. } = self;
        undefined.iter().for_each(|name| survey.flags.forget(name));
        let unpaired = pairing.finish();
        survey.is_balanced = unpaired.is_empty();
        survey.diagnostics.extend(unpaired);
        if let Some(group) = groups.last().filter(|_| !has_error) {
            let span = Span::new(group.opener, lowered_declaration(db, group.opener).ast.range);
            survey.diagnostics.push(Diagnostic::new(SYNTAX, span, "this `{` has no `}`"));
        }
        for item in &mut survey.items {
            item.condition = survey.flags.decide(&item.condition);
        }
        survey
    }
}
