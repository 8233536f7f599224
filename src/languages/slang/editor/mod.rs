//! What the editor asks about a file.
//!
//! Names are explained by the checker's facts. Where there are none (in an inactive branch, in a macro's definition,
//! or in text too broken to parse) they are guessed from the tokens.

mod calls;
mod completion;
mod describe;
mod guess;
mod hints;
mod imports;
mod names;
mod outline;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::names::Mention;
pub(super) use self::outline::outline;
pub(super) use self::vocabulary::refuse_name;
use super::analysis::model;
use super::check::{self, Facts};
use super::modules::{Assembly, Body, Unit, assembly};
use super::resolve::{Model, Namespace};
use super::syntax::LateBody;
use super::syntax::ast::{Ast, Decl, DeclId, DeclKind, ExprId, StmtId};
use super::types::Def;
use crate::base::db::{Db, File, Locator, Piece, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::Loc;
use crate::languages::c_family::Token;
use crate::languages::c_family::editing::{Lexeme, lexemes};
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::c_family::source::{Kind, is_body};
use crate::languages::c_family::unfinished::Aside;

/// A unit's declarations by piece, so that a question about one place is quick in a large file.
#[derive(Default)]
struct Index {
    pieces: FxHashMap<Piece, Contents>,
    /// The first declaration of each.
    namespaces: FxHashMap<Namespace, Def>,
}

#[derive(Default)]
struct Contents {
    decls: Few<DeclId>,
    exprs: Few<ExprId>,
    /// The bodies that have a token in the piece.
    bodies: Few<usize>,
}

type Few<T> = SmallVec<[T; 2]>;

#[salsa::tracked(no_eq)]
fn index(db: &dyn Db, file: File) -> Index {
    let (assembly, model) = (assembly(db, file), model(db, file));
    let unit = &assembly.units[assembly.main];
    let mut index = Index::default();
    let pieces = |loc: Loc| loc.span.into_iter().chain(loc.in_macro).map(|span| span.piece);
    for (id, decl) in unit.ast.all_decls() {
        for piece in [decl.name.loc, decl.loc, decl.end].into_iter().flat_map(pieces) {
            push_once(&mut index.pieces.entry(piece).or_default().decls, id);
        }
    }
    for (id, expr) in (0..).map(ExprId).zip(&unit.ast.exprs) {
        pieces(expr.loc).for_each(|piece| push_once(&mut index.pieces.entry(piece).or_default().exprs, id));
    }
    for (number, body) in unit.bodies.iter().enumerate() {
        for span in body.tokens.iter().filter_map(|token| token.loc.span) {
            push_once(&mut index.pieces.entry(span.piece).or_default().bodies, number);
        }
    }
    for (unit, parsed) in (0..).zip(&assembly.units) {
        for (id, _) in parsed.ast.all_decls().filter(|(_, decl)| matches!(decl.kind, DeclKind::Namespace { .. })) {
            index.namespaces.entry(model.namespace_of(Def { unit, id })).or_insert(Def { unit, id });
        }
    }
    index
}

/// This checks every declaration again, and a question about a body needs none of it.
#[salsa::tracked(no_eq)]
fn declaration_facts(db: &dyn Db, file: File) -> Facts {
    check::declaration_facts(model(db, file), assembly(db, file).main as u32)
}

fn push_once<T: PartialEq>(list: &mut Few<T>, item: T) {
    if list.last() != Some(&item) {
        list.push(item);
    }
}

/// Turns places into ranges of one file's text.
struct Places<'a> {
    db: &'a dyn Db,
    file: File,
    locator: RefCell<Locator<'a>>,
}

impl<'a> Places<'a> {
    fn new(db: &'a dyn Db, file: File) -> Self {
        Places { db, file, locator: RefCell::new(Locator::new(db)) }
    }

    /// `None` if it lies in another file.
    fn of_span(&self, span: Span) -> Option<TextRange> {
        self.locator.borrow_mut().locate(span).filter(|place| place.file == self.file).map(|place| place.range)
    }

    fn of(&self, loc: Loc) -> Option<TextRange> {
        self.of_span(loc.span?)
    }

    fn of_piece(&self, piece: Piece) -> Option<TextRange> {
        self.of_span(piece.whole(self.db))
    }

    /// With its members or its body.
    fn of_declaration(&self, decl: &Decl) -> Option<TextRange> {
        let body = decl.end.span.map(|end| end.piece).filter(|piece| is_body(piece.green(self.db)));
        let end = body.map_or_else(|| self.of(decl.end), |piece| self.of_piece(piece));
        self.of(decl.loc).map(|start| start.cover(end.unwrap_or(start)))
    }

    fn of_body(&self, body: &LateBody) -> Option<TextRange> {
        let whole = |token: &Token| body_piece(token).map_or_else(|| self.of(token.loc), |piece| self.of_piece(piece));
        Some(whole(body.tokens.first()?)?.cover(whole(body.tokens.last()?)?))
    }
}

/// A body, parsed and checked.
struct Checked {
    function: Def,
    body: Body,
    facts: Facts,
}

fn check_body(db: &dyn Db, file: File, number: usize) -> Arc<Checked> {
    let assembly = assembly(db, file);
    let late = &assembly.units[assembly.main].bodies[number];
    let function = Def { unit: assembly.main as u32, id: late.function };
    let body = assembly.parse_body(db, assembly.main, late, &Aside::default());
    Arc::new(Checked { function, facts: check::body_facts(model(db, file), function, &body.ast, body.root), body })
}

/// Each move of the cursor brings several requests about one body. Keeping every body would take too much memory.
#[salsa::tracked(no_eq, lru = 2, returns(clone))]
fn recent_body(db: &dyn Db, file: File, number: usize) -> Arc<Checked> {
    check_body(db, file, number)
}

/// A tree with its facts: the unit's declarations, or one body.
#[derive(Clone, Copy)]
struct Code<'a> {
    ast: &'a Ast,
    source: FactSource<'a>,
    /// Of a body: its function, and its outermost block.
    body: Option<(Def, StmtId)>,
}

#[derive(Clone, Copy)]
enum FactSource<'a> {
    Body(&'a Facts),
    /// Those of this file's unit, which are worked out when first wanted.
    Declarations(&'a dyn Db, File),
}

impl<'a> Code<'a> {
    fn facts(self) -> &'a Facts {
        match self.source {
            FactSource::Body(facts) => facts,
            FactSource::Declarations(db, root) => declaration_facts(db, root),
        }
    }
}

impl Checked {
    fn code(&self) -> Code<'_> {
        Code { ast: &self.body.ast, source: FactSource::Body(&self.facts), body: Some((self.function, self.body.root)) }
    }
}

/// One request's view of a file.
pub(super) struct View<'a> {
    db: &'a dyn Db,
    /// The file whose program this one is read in.
    root: File,
    file: File,
    assembly: &'a Assembly,
    unit: &'a Unit,
    model: &'a Model,
    index: &'a Index,
    places: Places<'a>,
}

impl<'a> View<'a> {
    pub(super) fn new(db: &'a dyn Db, file: File) -> Self {
        Self::within(db, file, file)
    }

    /// The text of `file`, as a part of `root`.
    pub(super) fn within(db: &'a dyn Db, root: File, file: File) -> Self {
        let (assembly, places) = (assembly(db, root), Places::new(db, file));
        let unit = &assembly.units[assembly.main];
        View { db, root, file, assembly, unit, model: model(db, root), index: index(db, root), places }
    }

    fn def(&self, id: DeclId) -> Def {
        Def { unit: self.assembly.main as u32, id }
    }

    fn declarations(&self) -> Code<'a> {
        Code { ast: &self.unit.ast, source: FactSource::Declarations(self.db, self.root), body: None }
    }

    /// One kind of content of the pieces that touch a range.
    fn contents<T: Copy + Ord>(&self, within: TextRange, list: fn(&Contents) -> &Few<T>) -> Vec<T> {
        let pieces =
            self.file.spans_in(self.db, within).into_iter().filter_map(|span| self.index.pieces.get(&span.piece));
        let mut all: Vec<_> = pieces.flat_map(list).copied().collect();
        all.sort();
        all.dedup();
        all
    }

    /// Whether the range lies between a body's braces, and so touches no expression of the declarations.
    fn is_inside_body(&self, within: TextRange) -> bool {
        let Span { piece, range } = self.file.span_of(self.db, within);
        let green = piece.green(self.db);
        // What the source tree takes for a body may hold members.
        let has_expressions = self.index.pieces.get(&piece).is_some_and(|contents| !contents.exprs.is_empty());
        is_body(green) && range.start() > 0.into() && range.end() < green.text_len() && !has_expressions
    }

    fn bodies_in(&self, within: TextRange) -> impl Iterator<Item = Arc<Checked>> {
        let mut bodies = self.contents(within, |contents| &contents.bodies);
        let range_of = |number: usize| self.places.of_body(&self.unit.bodies[number]);
        bodies.retain(|&number| range_of(number).is_some_and(|range| range.intersect(within).is_some()));
        let check = if bodies.len() == 1 { recent_body } else { check_body };
        bodies.into_iter().map(move |number| check(self.db, self.root, number))
    }

    /// The body that is being typed in: one that is not closed reaches to the cursor.
    fn body_at(&self, offset: TextSize) -> Option<Arc<Checked>> {
        let holds = |number: &usize| {
            let late = &self.unit.bodies[*number];
            let is_open = late.tokens.last().is_some_and(|last| last.kind == Kind::CloseBrace && last.is_painted);
            self.places.of_body(late).is_some_and(|range| {
                range.start() < offset && (offset < range.end() || (is_open && offset == range.end()))
            })
        };
        let bodies = self.contents(TextRange::empty(offset), |contents| &contents.bodies);
        bodies.into_iter().rfind(holds).map(|number| recent_body(self.db, self.root, number))
    }

    /// The innermost declaration around an offset that has a scope of its own.
    fn enclosing(&self, offset: TextSize) -> Option<Def> {
        let has_scope = |id: &DeclId| {
            let decl = &self.unit.ast[*id];
            let is_scope =
                !matches!(decl.kind, DeclKind::Variable(_) | DeclKind::Parameter(_) | DeclKind::EnumCase { .. });
            is_scope
                && self.places.of_declaration(decl).is_some_and(|range| range.start() < offset && offset < range.end())
        };
        // A declaration is numbered after all that it holds.
        self.contents(TextRange::empty(offset), |contents| &contents.decls)
            .into_iter()
            .find(has_scope)
            .map(|id| self.def(id))
    }

    /// Any declaration of the unit, to say whose imports count.
    fn observer(&self) -> Def {
        self.unit.ast.top_level.first().map_or(Def { unit: Def::LIBRARY, id: DeclId(0) }, |&id| self.def(id))
    }

    fn lexemes(&self, within: TextRange) -> Vec<Lexeme<'a>> {
        lexemes(self.db, self.file, within)
    }

    fn text(&self) -> &'a str {
        self.file.text(self.db)
    }
}
