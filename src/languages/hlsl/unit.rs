//! One file with what it includes: preprocessed, and parsed but for its bodies.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::check::Checker;
use super::engines::{self, Engine};
use super::options::Options;
use super::syntax::ast::{Body, DeclId, Stmt, Tree};
use super::syntax::doubts::{Evidence, is_balanced};
use super::syntax::{self, Packing, Parts};
use crate::base::db::{Db, File, Latest, Piece, amended};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::UNRESOLVED_IMPORT;
use crate::compilation::{self, Compilation};
use crate::languages::c_family::changes::Words;
use crate::languages::c_family::preprocess::{self, Environment, Macros, Notes, Preprocessed, Profile, body_piece};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::Aside;
use crate::languages::c_family::{Diagnostic, Loc, Token};
use crate::reflect::layout::MatrixOrder;

pub static PROFILE: Profile = Profile {
    predefined: &[
        ("__hlsl_dx_compiler", "1"),
        ("__DXC_VERSION_MAJOR", "1"),
        ("__DXC_VERSION_MINOR", "8"),
        ("__DXC_VERSION_RELEASE", "2405"),
        ("__DXC_VERSION_COMMITS", "0"),
        ("__SHADER_TARGET_MAJOR", "6"),
    ],
    own_directives: &["include_with_pragmas"],
    ..Profile::CLANG
};

#[derive(Debug, PartialEq, Eq)]
pub struct Unit {
    pub file: File,
    pub options: Options,
    pub compilation: Compilation,
    pub tree: Tree,
    pub parts: Parts,
    pub macros: Arc<Macros>,
    pub notes: Notes,
    pub diagnostics: Vec<Diagnostic>,
    /// The declarations that could not be parsed to their end.
    pub broken: Vec<Loc>,
    /// It names a type that exists only under `-enable-16bit-types`.
    pub names_16_bit_types: bool,
    /// Those that have a body, in order.
    pub functions: Vec<DeclId>,
    /// The bodies of those, which only their own checks read.
    pub late_pieces: FxHashSet<Piece>,
    /// No syntax error was placed or dropped for what lies in another part.
    pub parses_in_parts: bool,
    /// Stands for the tree of a body, where none is being checked.
    pub no_body: Tree,
}

pub struct ParsedBody {
    pub tree: Tree,
    pub block: Stmt,
    pub notes: Notes,
    pub diagnostics: Vec<Diagnostic>,
    /// Preprocessing stopped short, so the tree is not the whole body.
    pub lacks_text: bool,
    /// With the names of the function and of what it lies in.
    pub words: Words,
}

/// The file whose compilation judges this one: an includer that holds it under its conditions, else itself.
#[salsa::tracked(returns(copy))]
pub fn main_file(db: &dyn Db, file: File) -> File {
    let holds_it = |includer: &File| parse_unit(db, *includer).holds(file);
    compilation::includers(db, file).iter().copied().find(holds_it).unwrap_or(file)
}

/// The unit in which a file's text is judged.
pub fn home(db: &dyn Db, file: File) -> &Arc<Unit> {
    parse_unit(db, main_file(db, file))
}

pub fn parse_unit(db: &dyn Db, file: File) -> &Arc<Unit> {
    &latest_unit(db, file).0
}

#[salsa::tracked]
fn latest_unit(db: &dyn Db, file: File) -> Latest<Unit> {
    let amend = |earlier: &Arc<Unit>, edited: &[Piece]| {
        // An edit to a comment changes nothing, and then no query that reads the unit runs again.
        earlier.amended(db, edited).or_else(|| (fresh_unit(db, file) == earlier).then(|| earlier.clone()))
    };
    amended(db, file, amend, || fresh_unit(db, file).clone())
}

pub fn is_16_bit_type(token: &Token) -> bool {
    token.kind == Kind::Word && token.text.contains("16_t") && super::builtins::is_type(&token.text)
}

pub fn uses_vulkan(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| pair[1].kind == Kind::Scope && pair[0].is_word("vk"))
}

#[salsa::tracked(no_eq)]
fn fresh_unit(db: &dyn Db, file: File) -> Arc<Unit> {
    let (options, mut text, macros) = preprocess_settled(db, file);
    if let Some(engine) = options.engine {
        engine.excuse(&mut text);
    }
    let (names_16_bit_types, is_balanced) = (text.tokens.iter().any(is_16_bit_type), is_balanced(&text.tokens));
    let (gap, copy) = (first_gap(&options, &text), options.lacks_headers.then(|| text.tokens.clone()));
    let (pragmas, mut notes, mut diagnostics) = (packings(&text.notes), text.notes, text.diagnostics);
    let mut open = |body: &Token| open_body(db, body, &macros, &mut notes, &mut diagnostics).0;
    let mut parsed = syntax::parse_unit(text.tokens, pragmas, gap, &options, &mut open);
    let parses_in_parts = is_balanced && (!options.lacks_headers || parsed.diagnostics.is_empty());
    diagnostics.extend(parsed.diagnostics.drain(parsed.sure));
    if let Some(tokens) = &copy {
        Evidence { tokens, trees: [&parsed.tree; 2], inactive: &notes.inactive }.sift(&mut parsed.diagnostics);
    }
    diagnostics.extend(parsed.diagnostics);
    let mut unit = Unit {
        file,
        options,
        compilation: compilation::of(db, file).clone(),
        tree: parsed.tree,
        parts: parsed.parts,
        macros: Arc::new(macros),
        notes,
        diagnostics,
        broken: parsed.broken,
        names_16_bit_types,
        functions: Vec::new(),
        late_pieces: FxHashSet::default(),
        parses_in_parts,
        no_body: Tree::default(),
    };
    unit.list_functions(0..unit.parts.all.last().map_or(0, |last| last.chunks.end));
    Arc::new(unit)
}

/// The text may show a target, an engine or a variant whose macros it should have been read with. It is then read again.
pub fn preprocess_settled(db: &dyn Db, file: File) -> (Options, Preprocessed, Macros) {
    let compilation = compilation::of(db, file);
    let assumed = Options { engine: Engine::of_place(db, file), ..Options::of(compilation) };
    let run = |options: &Options, variant: Vec<(String, String)>| {
        let mut environment = Environment { prelude: file.prelude(db).collect(), ..Environment::of(db, file) };
        let of_engine = options.engine.map(Engine::macros).unwrap_or_default();
        environment.defines.splice(0..0, [options.macros(), of_engine, variant].concat());
        preprocess::file(db, file, &PROFILE, &environment)
    };
    let (mut text, mut macros) = run(&assumed, Vec::new());
    let mut options = Options {
        is_spirv: assumed.is_spirv
            || (compilation.target().is_none() && !compilation.flags.has("-T") && uses_vulkan(&text.tokens)),
        engine: assumed.engine.or_else(|| Engine::of_text(&text).filter(|_| !compilation.has_command)),
        ..assumed.clone()
    };
    let variant = engines::default_variant(&text.notes);
    if options != assumed || !variant.is_empty() {
        (text, macros) = run(&options, variant);
    }
    options.lacks_headers = options.engine.is_some() || text.is_incomplete;
    let is_compute = file.path(db).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("compute"));
    options.lacks_only_support = is_compute && !text.is_incomplete;
    options.has_fatal_warnings &= !tunes_warnings(&text.notes);
    (options, text, macros)
}

/// The position of the first include that was not found, if nothing is out of sight above it.
fn first_gap(options: &Options, text: &Preprocessed) -> Option<usize> {
    let is_only_fault =
        text.diagnostics.iter().all(|it| it.rule == UNRESOLVED_IMPORT || it.severity != Severity::Error);
    text.notes.missing_includes.first().filter(|_| options.engine.is_none() && is_only_fault).map(|it| it.position)
}

/// Whether a pragma may turn a warning off.
pub fn tunes_warnings(notes: &Notes) -> bool {
    engines::pragmas(notes).any(|(name, _)| matches!(name, "warning" | "dxc" | "clang"))
}

fn packings(notes: &Notes) -> Vec<Packing> {
    let pragmas =
        notes.directives.iter().filter(|it| it.operands.first().is_some_and(|word| word.is_word("pack_matrix")));
    let order = |operands: &[Token]| {
        operands.iter().find_map(|token| match token.text.as_str() {
            "row_major" => Some(MatrixOrder::RowMajor),
            "column_major" => Some(MatrixOrder::ColumnMajor),
            _ => None,
        })
    };
    pragmas.map(|pragma| (pragma.position, order(&pragma.operands))).collect()
}

/// Gives a body's tokens, and whether preprocessing stopped short.
pub fn open_body(
    db: &dyn Db,
    body: &Token,
    macros: &Macros,
    notes: &mut Notes,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Token>, bool) {
    let mut opened = preprocess::body(db, body, macros, &PROFILE);
    notes.directives.append(&mut opened.notes.directives);
    notes.append(opened.notes);
    diagnostics.extend(opened.diagnostics);
    (opened.tokens, opened.is_incomplete)
}

impl Unit {
    /// Whether the text of `file` is a part of this unit.
    pub fn holds(&self, file: File) -> bool {
        self.file == file || self.notes.includes.iter().any(|&(_, included)| included == file)
    }

    /// One that is in no body.
    pub fn checker(&self) -> Checker<'_> {
        Checker::new(&self.tree, &self.no_body, &self.options)
    }

    /// Empty if it has no body.
    pub fn body_tokens(&self, function: DeclId) -> &[Token] {
        match self.tree[function].function().and_then(|function| function.body.as_ref()) {
            Some(Body::Late(tokens)) => tokens,
            _ => &[],
        }
    }

    /// Those that have a body.
    pub fn functions(&self) -> impl Iterator<Item = DeclId> {
        self.functions.iter().copied()
    }

    /// Enters the functions of some chunks, in place of any that those had.
    pub fn list_functions(&mut self, chunks: Range<usize>) {
        let [start, end] =
            [chunks.start, chunks.end].map(|chunk| self.functions.partition_point(|id| id.chunk() < chunk));
        let own: Vec<_> =
            self.tree.in_chunks(chunks).map(|(id, _)| id).filter(|&id| !self.body_tokens(id).is_empty()).collect();
        let pieces: Vec<_> = own.iter().flat_map(|&id| self.body_tokens(id)).filter_map(body_piece).collect();
        self.late_pieces.extend(pieces);
        self.functions.splice(start..end, own);
    }

    pub fn parse_body(&self, db: &dyn Db, function: DeclId, aside: &Aside) -> ParsedBody {
        let (mut tokens, mut notes, mut diagnostics, mut lacks_text) =
            (Vec::new(), Notes::default(), Vec::new(), false);
        for token in self.body_tokens(function) {
            if token.kind == Kind::Body {
                let (inner, is_incomplete) = open_body(db, token, &self.macros, &mut notes, &mut diagnostics);
                tokens.extend(inner);
                lacks_text |= is_incomplete;
            } else {
                tokens.push(token.clone());
            }
        }
        if self.options.lacks_headers {
            diagnostics.retain(|diagnostic| diagnostic.rule != crate::languages::c_family::rules::ERROR_DIRECTIVE);
        }
        aside.apply(&mut tokens);
        let mut words = Words::of(&tokens);
        let around = self.checker().ancestors(function).filter(|&id| id != DeclId::ROOT);
        around.for_each(|id| words.insert(&self.tree[id].name.text));
        let copy = (self.options.lacks_headers && function.0 >= self.tree.sure_count).then(|| tokens.clone());
        let (mut parsed, block) = syntax::parse_body(tokens, &self.tree, function, &self.options);
        if let Some(tokens) = &copy {
            Evidence { tokens, trees: [&parsed.tree, &self.tree], inactive: &notes.inactive }
                .sift(&mut parsed.diagnostics);
        }
        diagnostics.extend(parsed.diagnostics.into_iter().filter(|_| !lacks_text));
        ParsedBody { tree: parsed.tree, block, notes, diagnostics, lacks_text, words }
    }
}
