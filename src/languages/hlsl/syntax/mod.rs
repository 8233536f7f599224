//! The grammar, over preprocessed tokens.

pub mod ast;
mod declarations;
mod declarators;
pub mod doubts;
mod expressions;
mod parts;
mod statements;
mod tree;
mod types;
mod unfinished;
pub mod words;

use std::ops::{Deref, DerefMut, Range};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use self::ast::{Decl, DeclId, DeclKind, Stmt, Tree};
pub use self::declarators::CONVERSION;
pub use self::parts::{Parts, parse_again};
use self::tree::PartNumber;
use super::builtins;
use super::options::Options;
use crate::base::diagnostic::shared::SYNTAX;
use crate::languages::c_family::cursor::{Cursor, Parse};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Loc, Name, Symbol, Token};
use crate::reflect::layout::MatrixOrder;

/// Gives the tokens that a `Body` token stands for.
pub type Opener<'a> = &'a mut dyn FnMut(&Token) -> Vec<Token>;

/// A `#pragma pack_matrix`, and how many tokens come before it.
pub type Packing = (usize, Option<MatrixOrder>);

pub struct Parsed {
    pub tree: Tree,
    pub diagnostics: Vec<Diagnostic>,
    /// The declarations that could not be parsed to their end.
    pub broken: Vec<Loc>,
    /// Those of the diagnostics that lie above a missing header's `#include`.
    pub sure: Range<usize>,
    pub parts: Parts,
}

struct Parser<'a> {
    cursor: Cursor,
    options: &'a Options,
    tree: Tree,
    /// The unit's tree, where a body is being parsed.
    outer: Option<&'a Tree>,
    open: Opener<'a>,
    /// What the next declaration belongs to.
    owner: DeclId,
    /// Among statements, whose scopes the checker keeps.
    is_in_block: bool,
    /// The declarations of the list that is being parsed.
    declared: Vec<DeclId>,
    /// Local variables and parameters, which hide types and templates of the same name.
    values: FxHashSet<Symbol>,
    /// How many links the expressions that are open have.
    chain: u32,
    /// The pragmas that lie ahead, the nearest last.
    pragmas: Vec<Packing>,
    packing: Option<MatrixOrder>,
    /// Macros that are out of sight may stand here.
    lacks_headers: bool,
    /// The position from which they may, while that lies ahead.
    gap: Option<usize>,
    sure: Range<usize>,
    /// The one that is being parsed.
    part: PartNumber,
    /// The tokens of the braces that it has opened.
    opened: Vec<Token>,
    parts: Parts,
}

impl Deref for Parser<'_> {
    type Target = Cursor;

    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl Parse for Parser<'_> {}

/// All of a unit but the bodies of its functions. `gap` is the position of the first header that is missing.
pub fn parse_unit(
    tokens: Vec<Token>,
    mut pragmas: Vec<Packing>,
    gap: Option<usize>,
    options: &Options,
    open: Opener<'_>,
) -> Parsed {
    let gap = gap.map(|gap| doubts::start_of_declaration(&tokens[..gap.min(tokens.len())]));
    let mut parser = Parser::new(tokens, options, None, open);
    (parser.tree, parser.declared) = prelude(options).clone();
    pragmas.reverse();
    parser.pragmas = pragmas;
    (parser.gap, parser.lacks_headers) = (gap, options.lacks_headers && gap.is_none());
    parser.sure = parser.diagnostics.len()..parser.diagnostics.len();
    parser.parts();
    parser.pass_gap(usize::MAX);
    parser.tree[DeclId::ROOT].children = std::mem::take(&mut parser.declared);
    parser.finish()
}

/// The tree that every unit starts from, and the declarations at its top level. Units share its chunks.
fn prelude(options: &Options) -> &'static (Tree, Vec<DeclId>) {
    /// Of the options, only the type of literals bears on it.
    static PARSED: [OnceLock<(Tree, Vec<DeclId>)>; 2] = [const { OnceLock::new() }; 2];
    PARSED[usize::from(options.has_plain_literals())].get_or_init(|| {
        let mut open = |_: &Token| Vec::new();
        let mut parser = Parser::new(builtins::prelude(), options, None, &mut open);
        parser.add(&Name { text: Symbol::new(""), loc: Loc::default() }, DeclKind::Namespace);
        parser.declared.clear();
        // Each unit gives the root other children, and so copies its chunk.
        parser.tree.start_chunk();
        parser.declarations_until(Kind::End);
        (parser.tree, parser.declared)
    })
}

/// The body of `function`, in whose tokens no `Body` is left.
pub fn parse_body(tokens: Vec<Token>, unit: &Tree, function: DeclId, options: &Options) -> (Parsed, Stmt) {
    let mut open = |_: &Token| Vec::new();
    let mut parser = Parser::new(tokens, options, Some(unit), &mut open);
    parser.values.extend(unit[function].children.iter().map(|&parameter| unit[parameter].name.text.clone()));
    (parser.owner, parser.is_in_block) = (function, true);
    parser.lacks_headers = options.lacks_headers && function.0 >= unit.sure_count;
    let block = parser.statement();
    if !parser.at(Kind::End) {
        parser.expected("the end of the function");
    }
    (parser.finish(), block)
}

impl<'a> Parser<'a> {
    fn new(tokens: Vec<Token>, options: &'a Options, outer: Option<&'a Tree>, open: Opener<'a>) -> Self {
        Self {
            cursor: Cursor::new(tokens, None),
            options,
            tree: Tree::default(),
            outer,
            open,
            owner: DeclId::ROOT,
            is_in_block: false,
            declared: Vec::new(),
            values: FxHashSet::default(),
            chain: 0,
            pragmas: Vec::new(),
            packing: None,
            lacks_headers: false,
            gap: None,
            sure: 0..0,
            part: 0,
            opened: Vec::new(),
            parts: Parts::default(),
        }
    }

    fn finish(self) -> Parsed {
        Parsed {
            tree: self.tree,
            diagnostics: self.cursor.diagnostics,
            broken: self.cursor.broken,
            sure: self.sure,
            parts: self.parts,
        }
    }

    /// Notes that a declaration starts at this position.
    fn pass_gap(&mut self, start: usize) {
        if self.gap.take_if(|gap| *gap <= start).is_some() {
            self.lacks_headers = true;
            self.sure.end = self.diagnostics.len();
            self.tree.sure_count = self.tree.end();
        }
    }

    fn decl(&self, id: DeclId) -> &Decl {
        match self.outer {
            Some(outer) if !id.is_local() => &outer[id],
            _ => &self.tree[id],
        }
    }

    /// Makes a declaration of the current owner, which no name leads to yet.
    fn add(&mut self, name: &Name, kind: DeclKind) -> DeclId {
        let first = if self.outer.is_some() { DeclId::FIRST_LOCAL.0 } else { 0 };
        let id = DeclId(first + self.tree.end());
        self.tree.push(Decl {
            name: name.clone(),
            kind,
            parent: self.owner,
            loc: name.loc,
            modifiers: Default::default(),
            attributes: Vec::new(),
            annotations: Vec::new(),
            template: None,
            specialization: None,
            children: Vec::new(),
            is_open: false,
            is_out_of_line: false,
            packing: self.packing,
        });
        self.declared.push(id);
        id
    }

    /// Makes a declaration, and enters its name in its scope.
    fn declare(&mut self, name: &Name, kind: DeclKind) -> DeclId {
        let id = self.add(name, kind);
        if self.tree[id].is_type() {
            self.note_name(&name.text, |tree| &mut tree.type_names);
            self.values.remove(&name.text);
        } else if self.outer.is_some() && self.tree[id].variable().is_some() {
            self.values.insert(name.text.clone());
        }
        if !self.is_in_block {
            self.enter_name(self.scope_of(self.owner), id);
        }
        id
    }

    /// The members of a `cbuffer` belong to the namespace around it.
    fn scope_of(&self, mut owner: DeclId) -> DeclId {
        while matches!(self.decl(owner).kind, DeclKind::Buffer { .. }) {
            owner = self.decl(owner).parent;
        }
        owner
    }

    fn enter_name(&mut self, scope: DeclId, id: DeclId) {
        let name = self.tree[id].name.text.clone();
        if !name.is_empty() {
            self.tree.scopes.entry((scope, name)).or_default().push(id);
        }
    }

    /// Parses declarations that belong to `owner`, and gives them.
    fn within(&mut self, owner: DeclId, parse: impl FnOnce(&mut Self)) -> Vec<DeclId> {
        let outer_owner = std::mem::replace(&mut self.owner, owner);
        let was_in_block = std::mem::replace(&mut self.is_in_block, false);
        let siblings = std::mem::take(&mut self.declared);
        self.nested(parse);
        (self.owner, self.is_in_block) = (outer_owner, was_in_block);
        std::mem::replace(&mut self.declared, siblings)
    }

    /// Runs `parse` with a `{` ahead, also where the source tree took those braces for a body.
    fn with_braces<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if !self.at(Kind::Body) {
            return parse(self);
        }
        let body = self.bump();
        let tokens = (self.open)(&body);
        self.opened.extend_from_slice(&tokens);
        let (outer, pragmas) = (self.enter(tokens), std::mem::take(&mut self.pragmas));
        let result = parse(self);
        self.leave(outer);
        self.pragmas = pragmas;
        result
    }

    fn note_name(&mut self, name: &str, names: impl Fn(&mut Tree) -> &mut FxHashMap<Symbol, PartNumber>) {
        let first = names(&mut self.tree).entry(name.into()).or_insert(self.part);
        *first = self.part.min(*first);
    }

    fn knows(&self, name: &str, names: impl Fn(&Tree) -> &FxHashMap<Symbol, PartNumber>) -> bool {
        names(&self.tree).get(name).is_some_and(|first| *first <= self.part)
            || self.outer.is_some_and(|outer| names(outer).contains_key(name))
    }

    fn is_type_name(&self, name: &str) -> bool {
        !self.values.contains(name) && (self.knows(name, |tree| &tree.type_names) || builtins::is_type(name))
    }

    fn is_template_name(&self, name: &str) -> bool {
        self.knows(name, |tree| &tree.template_names) || builtins::is_template(name)
    }

    fn identifier(&mut self) -> Name {
        if words::is_reserved(self.word()) {
            self.expected("a name");
        }
        self.name()
    }

    fn refuse(&mut self, loc: Loc, message: &str) {
        self.report(SYNTAX, loc, message);
    }

    /// Skips the rest of what began at `start` and failed. Its words may be names that it declares.
    fn recover_names(&mut self, start: usize) -> bool {
        let has_failed = self.recover(start).is_some();
        if has_failed {
            self.lose_names(start);
        }
        has_failed
    }

    fn lose_names(&mut self, start: usize) {
        for position in start..self.position {
            if let Token { kind: Kind::Word, text, .. } = self.tokens.get(position).clone() {
                self.lose_name(&text);
            }
        }
    }

    fn lose_name(&mut self, name: &str) {
        let losers = self.tree.lost_names.entry(name.into()).or_default();
        if losers.last() != Some(&self.part) {
            losers.push(self.part);
        }
    }

    /// Where headers are missing, skips what can only be a use of one of their macros.
    fn skip_unknown_macro(&mut self) -> bool {
        let (start, first) = (self.position, &self.nth(0));
        if !self.lacks_headers || !crate::compilation::is_shouted(self.word()) || self.is_type_name(&first.text) {
            return false;
        }
        let has_arguments = self.nth(1).kind == Kind::OpenParen;
        let Some(last) = (if has_arguments { self.tokens.partner(start + 1) } else { Some(start) }) else {
            return false;
        };
        let (next, after) = (self.tokens.get(last + 1), self.tokens.get(last + 2));
        let is_macro = match next.kind {
            Kind::Semicolon | Kind::Comma | Kind::CloseParen => !self.is_in_block,
            Kind::CloseBrace | Kind::End => true,
            Kind::OpenBracket | Kind::OpenBrace => {
                next.starts_line() && (self.is_in_block || next.kind != Kind::OpenBrace)
            }
            Kind::Word => next.starts_line() || after.kind == Kind::Word || words::is_keyword(&next.text),
            _ => false,
        };
        if is_macro {
            self.position = last + 1;
            self.lose_names(start);
            self.mark_owner_open();
        }
        is_macro
    }

    fn mark_owner_open(&mut self) {
        if !self.is_in_block && self.decl(self.owner).kind != DeclKind::Namespace {
            self.tree[self.owner].is_open = true;
        }
    }
}
