//! One file with what it includes: preprocessed, and parsed but for its bodies.

use std::cell::RefCell;
use std::sync::Arc;

use super::directives;
use crate::base::db::{Db, File};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::c_family;
use crate::languages::c_family::changes::Words;
use crate::languages::c_family::preprocess::{self, Environment, Macros, Notes, Profile};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::Aside;
use crate::languages::c_family::{Diagnostic, Token};
use crate::languages::c_family::{Loc, Name};
use crate::languages::slang::syntax::ast::{Ast, DeclId, DeclKind, ReferenceKind, StmtId};
use crate::languages::slang::syntax::{
    self, Dialect, Item, Language, LateBody, Lesson, Meaning, Meanings, Surroundings,
};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub file: File,
    pub language: Language,
    pub profile: &'static Profile,
    pub ast: Arc<Ast>,
    pub bodies: Vec<LateBody>,
    pub items: Vec<Item>,
    pub meanings: Meanings,
    pub macros: Arc<Macros>,
    pub notes: Notes,
    pub diagnostics: Vec<Diagnostic>,
    /// The declarations that could not be parsed to their end.
    pub broken: Vec<Loc>,
    /// Text is missing, and macros with it, so what looks like a syntax error may be none.
    pub lacks_text: bool,
    pub has_lost_declarations: bool,
    /// Each `import`, `__include`, `implementing` and `module`.
    pub references: Vec<Reference>,
    pub(super) parsing: Parsing,
}

/// What it takes to parse a part of a unit again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Parsing {
    pub is_hlsl: bool,
    pub environment: Arc<Environment>,
    /// By the directives alone.
    pub language: Language,
    pub lessons: Arc<[Lesson]>,
    /// Otherwise braces were put in or dropped, by the look of the whole text.
    pub is_balanced: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub kind: ReferenceKind,
    pub name: Name,
    pub decl: DeclId,
    pub is_quoted: bool,
}

/// A body's own tree.
pub(crate) struct Body {
    pub ast: Ast,
    pub root: StmtId,
    /// With its macros expanded.
    pub words: Words,
    pub notes: Notes,
    pub diagnostics: Vec<Diagnostic>,
    /// The statements that could not be parsed to their end.
    pub broken: Vec<Loc>,
    /// Preprocessing stopped short, so the tree is not the whole body.
    pub lacks_text: bool,
}

pub(super) struct Outside<'a> {
    db: &'a dyn Db,
    macros: &'a Macros,
    profile: &'static Profile,
    meaning: &'a dyn Fn(&str) -> Meaning,
    notes: RefCell<Notes>,
    lacks_text: std::cell::Cell<bool>,
}

impl<'a> Outside<'a> {
    /// For the declarations in a file.
    pub(super) fn of_text(
        db: &'a dyn Db,
        macros: &'a Macros,
        profile: &'static Profile,
        notes: Notes,
        lacks_text: bool,
    ) -> Self {
        Outside {
            db,
            macros,
            profile,
            meaning: &super::library_meaning,
            notes: notes.into(),
            lacks_text: lacks_text.into(),
        }
    }

    /// A method that is not closed yet takes its type's `}`, which is indented less. Its tokens must be in view for
    /// the braces to be mended.
    fn open_overlong_body(&self, tokens: &mut Vec<Token>, diagnostics: &mut Vec<Diagnostic>) {
        let is_overlong = |pair: &[Token]| {
            let (body, next) = (&pair[0], &pair[1]);
            let closer = || preprocess::read(self.db, preprocess::body_piece(body)?).pop();
            let may_end_type = next.kind == Kind::Semicolon || next.indent < body.indent;
            may_end_type && closer().is_some_and(|closer| closer.starts_line() && closer.indent < body.indent)
        };
        if let Some(position) = tokens.windows(2).position(is_overlong) {
            let opened = self.open(&tokens[position], diagnostics);
            tokens.splice(position..=position, opened);
        }
    }

    /// The notes, and whether text is missing.
    pub(super) fn finish(self) -> (Notes, bool) {
        (self.notes.into_inner(), self.lacks_text.get())
    }
}

impl Surroundings for Outside<'_> {
    fn open(&self, body: &Token, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token> {
        let opened = preprocess::body(self.db, body, self.macros, self.profile);
        let mut notes = self.notes.borrow_mut();
        notes.uses.extend(opened.notes.uses);
        notes.inactive.extend(opened.notes.inactive);
        notes.undefined.extend(opened.notes.undefined);
        notes.dropping_uses.extend(opened.notes.dropping_uses);
        diagnostics.extend(opened.diagnostics);
        self.lacks_text.update(|lacks| lacks || opened.is_incomplete);
        opened.tokens
    }

    fn meaning(&self, name: &str) -> Meaning {
        (self.meaning)(name)
    }
}

/// Where text is missing, drops what may only follow from that.
pub(super) fn drop_syntax_errors(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics
        .retain(|diagnostic| diagnostic.rule == LIMIT_EXCEEDED || diagnostic.rule == c_family::rules::MACRO_ARGUMENTS);
}

#[salsa::tracked]
pub(crate) fn parse_unit(db: &dyn Db, file: File, is_hlsl: bool, environment: Arc<Environment>) -> Arc<Unit> {
    let dialect = if is_hlsl { Dialect::Hlsl } else { Dialect::Slang };
    let profile = if is_hlsl { &directives::HLSL } else { &directives::SLANG };
    let (mut text, macros) = preprocess::file(db, file, profile, &environment);
    let stated_language = directives::language_of(&mut text, dialect);
    let is_balanced = has_balanced_braces(&text.tokens);
    let outside = Outside::of_text(db, &macros, profile, text.notes, text.is_incomplete);
    if !is_balanced {
        outside.open_overlong_body(&mut text.tokens, &mut text.diagnostics);
    }
    let mut parsed = syntax::parse_declarations(text.tokens, stated_language, &outside);
    let (notes, lacks_text) = outside.finish();
    if lacks_text {
        drop_syntax_errors(&mut parsed.diagnostics);
    }
    let (references, mut language) = (references_in(&parsed.ast), stated_language);
    if references.iter().any(|reference| reference.kind == ReferenceKind::Module) {
        language.version = language.version.max(2025);
    }
    Arc::new(Unit {
        file,
        language,
        profile,
        ast: Arc::new(parsed.ast),
        bodies: parsed.bodies,
        items: parsed.items,
        meanings: parsed.meanings,
        macros: Arc::new(macros),
        notes,
        diagnostics: [text.diagnostics, parsed.diagnostics].concat(),
        broken: parsed.broken,
        lacks_text,
        has_lost_declarations: parsed.has_lost_declarations,
        references,
        parsing: Parsing {
            is_hlsl,
            environment,
            language: stated_language,
            lessons: parsed.lessons.into(),
            is_balanced,
        },
    })
}

pub(super) fn has_balanced_braces(tokens: &[Token]) -> bool {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    count(Kind::OpenBrace) == count(Kind::CloseBrace)
}

pub(super) fn references_in(ast: &Ast) -> Vec<Reference> {
    let reference = |(decl, declared): (DeclId, &syntax::ast::Decl)| match declared.kind {
        DeclKind::Reference { kind, is_quoted } => {
            Some(Reference { kind, name: declared.name.clone(), decl, is_quoted })
        }
        _ => None,
    };
    ast.all_decls().filter_map(reference).collect()
}

impl Unit {
    pub(crate) fn reference(&self, kind: ReferenceKind) -> Option<&Reference> {
        self.references.iter().find(|reference| reference.kind == kind)
    }

    /// Whether the text of `file` is a part of this unit.
    pub(crate) fn holds(&self, file: File) -> bool {
        self.file == file || self.notes.includes.iter().any(|&(_, included)| included == file)
    }

    /// `meaning` tells of the names outside the body.
    pub(super) fn parse_body(
        &self,
        db: &dyn Db,
        late: &LateBody,
        aside: &Aside,
        meaning: &dyn Fn(&str) -> Meaning,
    ) -> Body {
        let (macros, language) = (&self.macros, self.language);
        let outside =
            Outside { db, macros, profile: self.profile, meaning, notes: RefCell::default(), lacks_text: false.into() };
        let mut diagnostics = Vec::new();
        let mut tokens = Vec::new();
        for token in late.tokens.iter() {
            match token.kind {
                Kind::Body if tokens.is_empty() => tokens = outside.open(token, &mut diagnostics),
                Kind::Body => tokens.extend(outside.open(token, &mut diagnostics)),
                _ => tokens.push(token.clone()),
            }
        }
        let words = Words::of(&tokens);
        aside.apply(&mut tokens);
        let owners = std::iter::successors(Some(late.function), |&decl| self.ast[decl].parent);
        let parameters =
            owners.flat_map(|owner| self.ast[owner].parameters()).map(|&decl| self.ast[decl].name.text.clone());
        let (mut parsed, root) = syntax::parse_body(tokens, parameters.collect(), language, &outside);
        let lacks_text = outside.lacks_text.get();
        if lacks_text || self.lacks_text {
            drop_syntax_errors(&mut parsed.diagnostics);
        }
        diagnostics.append(&mut parsed.diagnostics);
        Body {
            ast: parsed.ast,
            root,
            words,
            notes: outside.notes.into_inner(),
            diagnostics,
            broken: parsed.broken,
            lacks_text,
        }
    }
}
