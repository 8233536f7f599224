//! The preprocessor. It passes over bodies, which are expanded when they are parsed.

mod condition;
mod directives;
mod expand;
mod macros;
mod profile;
mod read;
mod search;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::directives::Conditional;
pub(crate) use self::macros::{Macro, Macros, spell};
pub(crate) use self::profile::Profile;
pub(crate) use self::read::{body_piece, read};
pub(crate) use self::search::Search;
use super::source::{Kind, lex};
use crate::base::db::{Db, File, Piece, Span};
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};
use crate::base::text::{TextRange, TextSize};
use crate::compilation;
use crate::languages::c_family::{Diagnostic, Spacing, Token};
use crate::languages::c_family::{Loc, Symbol};

/// What the file that is checked brings to every file that it imports or includes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Environment {
    pub search_paths: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// Whether what is on no search path is looked for among the project's files.
    pub infers_roots: bool,
    /// Read before the file, but after its `#version` and `#extension` lines.
    pub prelude: Vec<File>,
}

impl Environment {
    /// That of the compilation which starts from `file`.
    pub(crate) fn of(db: &dyn Db, file: File) -> Self {
        let compilation = compilation::of(db, file);
        Self {
            search_paths: compilation.search_paths.iter().map(|path| path.value.clone()).collect(),
            defines: compilation.defines.iter().map(|define| define.value.clone()).collect(),
            infers_roots: !compilation.has_stated_search_paths(),
            prelude: Vec::new(),
        }
    }
}

/// What the editor wants to know, and the tokens no longer show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    /// The path in each active `#include`, and its file.
    pub includes: Vec<(Span, File)>,
    /// Each name in the text that meant a macro.
    pub uses: Vec<(Span, Arc<Macro>)>,
    /// The last token before each inactive branch, and the first after it.
    pub inactive: Vec<(Span, Span)>,
    /// The start and the end of each use of a macro that drops an argument, which the parser therefore never sees.
    pub dropping_uses: Vec<(Span, Span)>,
    /// Each name that a condition tested, or `#undef` named, while it was no macro.
    pub undefined: Vec<Token>,
    /// Each `#pragma`, and each of the profile's own directives.
    pub directives: Vec<Passed>,
    /// Each include that was not followed.
    pub missing_includes: Vec<MissingInclude>,
    /// `__LINE__` was expanded, so an edit anywhere above may change the tokens.
    pub reads_line: bool,
    /// The pieces that hold a directive.
    directive_pieces: Vec<Piece>,
    /// A macro's arguments end in another piece than they start in.
    has_long_call: bool,
}

impl Notes {
    /// Adds those of a body or an item, which can have no include.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.uses.append(&mut other.uses);
        self.inactive.append(&mut other.inactive);
        self.dropping_uses.append(&mut other.dropping_uses);
        self.undefined.append(&mut other.undefined);
        self.directive_pieces.append(&mut other.directive_pieces);
        self.reads_line |= other.reads_line;
        self.has_long_call |= other.has_long_call;
    }

    /// Whether these pieces can be expanded by themselves, with no effect on the rest of the unit.
    pub(crate) fn are_independent(&self, pieces: &[Piece], macros: &Macros) -> bool {
        !self.has_long_call && !macros.hide_braces && !self.directive_pieces.iter().any(|it| pieces.contains(it))
    }

    /// Drops those of some independent pieces.
    pub(crate) fn forget(&mut self, pieces: &[Piece]) {
        self.uses.retain(|(span, _)| !pieces.contains(&span.piece));
        self.dropping_uses.retain(|(span, _)| !pieces.contains(&span.piece));
    }
}

/// A directive that the front end obeys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Passed {
    pub name: Token,
    /// Not expanded.
    pub operands: Vec<Token>,
    /// How many tokens of the output come before it.
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MissingInclude {
    pub path: String,
    /// With [`Macros::get`], it gives the macros that the file would have seen.
    pub revision: u32,
    /// How many tokens of the output come before it.
    pub position: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Preprocessed {
    pub tokens: Vec<Token>,
    pub notes: Notes,
    pub diagnostics: Vec<Diagnostic>,
    /// An include was not found or a limit was met, so the tokens need not make sense.
    pub is_incomplete: bool,
}

/// A whole file, with what it includes.
pub(crate) fn file(
    db: &dyn Db,
    file: File,
    profile: &'static Profile,
    environment: &Environment,
) -> (Preprocessed, Macros) {
    let mut preprocessor = Preprocessor::new(db, Cow::Owned(Macros::default()), u32::MAX, profile);
    preprocessor.environment = environment;
    let own = profile.predefined.iter().copied().chain([("__FILE__", "__FILE__"), ("__LINE__", "__LINE__")]);
    let defines = own.map(|(name, value)| (name.into(), value.into())).chain(environment.defines.iter().cloned());
    *preprocessor.macros.to_mut() = predefined(db, defines.collect(), ()).clone();
    preprocessor.enter(file);
    preprocessor.enter_prelude();
    preprocessor.run();
    (preprocessor.out, preprocessor.macros.into_owned())
}

/// Most files of a project start with the same ones, and in GLSL those are hundreds.
#[salsa::tracked]
fn predefined(_db: &dyn Db, defines: Vec<(String, String)>, _: ()) -> Macros {
    let mut macros = Macros::default();
    for (name, value) in defines {
        if let [name, rest @ ..] = &tokenize(&format!("{name} {value}"), Loc::default())[..] {
            macros.set(&name.text, Macro::parse(name, rest).ok());
        }
    }
    macros
}

/// What a `Body` token of a unit with these macros stands for.
pub(crate) fn body(db: &dyn Db, token: &Token, macros: &Macros, profile: &'static Profile) -> Preprocessed {
    let mut preprocessor = Preprocessor::new(db, Cow::Borrowed(macros), token.revision, profile);
    preprocessor.open(token);
    preprocessor.run();
    preprocessor.out
}

/// The item at the top of its file that a piece is or lies in. `None` for the root.
pub(crate) fn item_of(db: &dyn Db, piece: Piece) -> Option<Piece> {
    let parent = piece.parent(db)?;
    Some(if parent.parent(db).is_some() { parent } else { piece })
}

/// An item of a unit with these macros, once more. `first` was its first token. `None` if it has a directive now.
pub(crate) fn item(
    db: &dyn Db,
    item: Piece,
    first: &Token,
    macros: &Macros,
    profile: &'static Profile,
) -> Option<Preprocessed> {
    let mut tokens = read(db, item);
    if tokens.iter().any(|token| token.kind == Kind::Directive) {
        return None;
    }
    tokens.first_mut()?.spacing = first.spacing;
    indent_first_line(&mut tokens, first.indent);
    let mut preprocessor = Preprocessor::new(db, Cow::Borrowed(macros), first.revision, profile);
    preprocessor.push(tokens, Origin::Body);
    preprocessor.run();
    Some(preprocessor.out)
}

fn indent_first_line(tokens: &mut [Token], indent: u8) {
    let length = 1 + tokens[1..].iter().take_while(|token| !token.starts_line()).count();
    tokens[..length].iter_mut().for_each(|token| token.indent = indent);
}

/// Tokens for text that is in no file.
fn tokenize(text: &str, loc: Loc) -> Vec<Token> {
    let (mut tokens, mut spacing) = (Vec::new(), Spacing::Nothing);
    for (kind, text) in lex(text) {
        if kind.is_trivia() {
            spacing = Spacing::Space;
        } else {
            tokens.push(Token::new(kind, text, loc, std::mem::replace(&mut spacing, Spacing::Nothing)));
        }
    }
    tokens
}

/// Tokens that are being read.
struct Frame {
    tokens: Rc<Vec<Token>>,
    position: usize,
    origin: Origin,
}

#[derive(Clone, PartialEq)]
enum Origin {
    /// With how many conditionals were open before it, and whether the unit meets it for the first time.
    File {
        file: File,
        conditionals: usize,
        is_new: bool,
    },
    Body,
    Macro(Symbol),
    /// An argument or a directive's operands. Nothing beyond its end is read.
    Isolated,
}

struct Preprocessor<'a> {
    db: &'a dyn Db,
    environment: &'a Environment,
    macros: Cow<'a, Macros>,
    /// Later definitions are not seen.
    revision: u32,
    profile: &'static Profile,
    frames: Vec<Frame>,
    conditionals: Vec<Conditional>,
    /// Of each file that has been met.
    file_tokens: FxHashMap<File, Rc<Vec<Token>>>,
    /// The real paths of the files with `#pragma once`.
    closed_files: FxHashSet<&'a Path>,
    /// What `#line` adds to the lines of a file.
    line_shifts: FxHashMap<File, i64>,
    expanded_tokens: usize,
    included_tokens: usize,
    /// A limit was met, and nothing more is read.
    is_stopped: bool,
    out: Preprocessed,
}

impl<'a> Preprocessor<'a> {
    fn new(db: &'a dyn Db, macros: Cow<'a, Macros>, revision: u32, profile: &'static Profile) -> Self {
        Preprocessor {
            db,
            environment: const {
                &Environment { search_paths: Vec::new(), defines: Vec::new(), infers_roots: false, prelude: Vec::new() }
            },
            macros,
            revision,
            profile,
            frames: Vec::new(),
            conditionals: Vec::new(),
            file_tokens: FxHashMap::default(),
            closed_files: FxHashSet::default(),
            line_shifts: FxHashMap::default(),
            expanded_tokens: 0,
            included_tokens: 0,
            is_stopped: false,
            out: Preprocessed::default(),
        }
    }

    fn run(&mut self) {
        self.out.tokens.reserve(self.frames[0].tokens.len());
        loop {
            self.copy_plain_tokens();
            let Some(mut token) = self.next_expanded() else { break };
            if token.kind == Kind::Body && self.macros.hide_braces {
                self.open(&token);
                continue;
            }
            if self.profile.has_clang_extensions && token.is_word("_Pragma") {
                self.pragma_operator(&token);
                continue;
            }
            token.revision = self.revision.min(self.macros.revision);
            self.out.tokens.push(token);
        }
        if !self.profile.has_slangc_codes {
            self.out.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.compiler_code = None);
        }
    }

    /// Most tokens are neither macros nor directives, and go out as they came.
    fn copy_plain_tokens(&mut self) {
        let Some(frame) = self.frames.last().filter(|_| self.is_active() && !self.is_stopped) else { return };
        let is_plain = |token: &&Token| match token.kind {
            Kind::Word => self.macro_named(token).is_none() && !token.is_word("_Pragma"),
            kind => !matches!(kind, Kind::Directive | Kind::Body),
        };
        let rest = &frame.tokens[frame.position..];
        let (count, revision) = (rest.iter().take_while(is_plain).count(), self.revision.min(self.macros.revision));
        self.out.tokens.extend(rest[..count].iter().map(|token| Token { revision, ..token.clone() }));
        self.frames.last_mut().into_iter().for_each(|frame| frame.position += count);
    }

    fn push(&mut self, tokens: Vec<Token>, origin: Origin) {
        self.frames.push(Frame { tokens: Rc::new(tokens), position: 0, origin });
    }

    fn enter(&mut self, file: File) {
        let is_new = !self.file_tokens.contains_key(&file);
        let tokens = self.file_tokens.entry(file).or_insert_with(|| Rc::new(read(self.db, file.root(self.db)))).clone();
        let origin = Origin::File { file, conditionals: self.conditionals.len(), is_new };
        self.frames.push(Frame { tokens, position: 0, origin });
        if is_new {
            self.require_closed_comments(file);
        }
    }

    fn require_closed_comments(&mut self, file: File) {
        let comment = read::unclosed_comment(self.db, file.root(self.db));
        let Some(mut span) = comment.filter(|_| !self.profile.allows_unclosed_comment) else { return };
        // glslang blames the end of the file, so there the error reaches it.
        if !self.profile.has_glslang_habits {
            span.range = TextRange::at(span.range.start(), TextSize::of("/*"));
        }
        self.out.diagnostics.push(Diagnostic::new(SYNTAX, span.into(), "this comment has no `*/`"));
    }

    fn enter_prelude(&mut self) {
        let is_at_heading = |frame: &Frame| {
            matches!(&frame.tokens[frame.position..], [hash, name, ..]
                if hash.kind == Kind::Directive && (name.is_word("version") || name.is_word("extension")))
        };
        while !self.environment.prelude.is_empty() && is_at_heading(&self.frames[0]) {
            self.directive();
        }
        self.environment.prelude.iter().rev().for_each(|file| self.enter(*file));
    }

    fn open(&mut self, body: &Token) {
        if let Some(piece) = body_piece(body) {
            let mut tokens = read(self.db, piece);
            tokens[0].spacing = body.spacing;
            indent_first_line(&mut tokens, body.indent);
            self.push(tokens, Origin::Body);
        }
    }

    /// The next active token, not yet expanded. Directives on the way are obeyed.
    fn peek(&mut self) -> Option<Token> {
        while !self.is_stopped {
            let is_active = self.is_active();
            let frame = self.frames.last_mut()?;
            match (frame.tokens.get(frame.position), frame.origin.clone()) {
                (Some(token), _) if token.kind == Kind::Directive => self.directive(),
                (Some(token), origin) if is_active || matches!(origin, Origin::Isolated | Origin::Macro(_)) => {
                    return Some(token.clone());
                }
                (Some(_), _) => frame.position += 1,
                (None, Origin::Isolated) => break,
                (None, origin) => {
                    let end = frame.tokens.last().map(|last| last.loc).unwrap_or_default();
                    self.frames.pop();
                    if let Origin::File { conditionals, .. } = origin {
                        self.close_conditionals(conditionals, end);
                    }
                }
            }
        }
        None
    }

    fn next(&mut self) -> Option<Token> {
        let token = self.peek()?;
        self.frames.last_mut()?.position += 1;
        Some(token)
    }

    fn stop(&mut self, loc: Loc, message: String) {
        if !std::mem::replace(&mut self.is_stopped, true) {
            self.out.diagnostics.push(Diagnostic::new(LIMIT_EXCEEDED, loc, message));
            self.out.is_incomplete = true;
        }
    }
}

/// Those of every profile.
pub(crate) const DIRECTIVES: &[&str] = &[
    "define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "line", "pragma", "undef",
    "warning",
];
