//! Cuts a file's declarations into items, by which two versions of it are compared.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;

use super::declarations::Scope;
use super::*;
use crate::languages::c_family::changes::Words;

/// A declaration at file or namespace scope with all that it holds, or a namespace's heading, after its contents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    /// Of its tokens. A body that the source tree set apart is one token without text.
    pub spelling: Arc<[Symbol]>,
    /// Those of `spelling`, to rule a name out without reading them all.
    pub words: Words,
    /// A hash of where those tokens lie.
    pub places: u64,
    pub first: Token,
    pub last: Loc,
    /// How many namespaces are around it.
    pub depth: u32,
    pub start: Counts,
    pub end: Counts,
    /// It has a syntax error, so its lines and indentation may bear on its tree.
    pub is_broken: bool,
}

/// How much the parser has made, at some point in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub decls: u32,
    pub exprs: u32,
    pub stmts: u32,
    pub bodies: u32,
    pub lessons: u32,
}

impl Item {
    pub(crate) fn decls(&self) -> Range<u32> {
        self.start.decls..self.end.decls
    }

    /// Whether the two have the same tree, but for places and numbers.
    pub(crate) fn reads_as(&self, other: &Item) -> bool {
        let shape = |item: &Item| (item.depth, item.decls().len(), item.end.bodies - item.start.bodies, item.is_broken);
        (Arc::ptr_eq(&self.spelling, &other.spelling) || self.spelling == other.spelling)
            && shape(self) == shape(other)
            && (!self.is_broken || self.places == other.places)
    }
}

impl Parser<'_> {
    pub(super) fn counts(&self) -> Counts {
        let (ast, count) = (&self.out.ast, |length: usize| length as u32);
        Counts {
            decls: count(ast.decls.len()),
            exprs: count(ast.exprs.len()),
            stmts: count(ast.stmts.len()),
            bodies: count(self.out.bodies.len()),
            lessons: count(self.out.lessons.len()),
        }
    }

    /// Parses one declaration at file or namespace scope. Returns whether text was skipped.
    pub(super) fn item(&mut self, list: &mut Vec<DeclId>) -> bool {
        let (start, errors, first_decl) = (self.position, self.cursor.diagnostics.len(), list.len());
        let opened = self.opened.len();
        let has_skipped = self.recovering(list, &mut |parser, list| parser.declaration(Scope::File, list));

        let mut tokens = self.cursor.tokens.slice(start, self.cursor.position);
        let opened = self.opened.split_off(opened);
        let is_namespace = |&id: &DeclId| matches!(self.out.ast[id].kind, DeclKind::Namespace { .. });
        let is_heading = matches!(&list[first_decl..], [only] if is_namespace(only));
        if is_heading && !has_skipped {
            tokens = tokens.split(|token| token.kind == Kind::OpenBrace).next().unwrap_or_default();
        }
        // An unfinished declaration may have been read into the next line.
        let beyond = (0..if has_skipped { 2 } else { 0 }).map(|ahead| self.cursor.nth(ahead));
        let all = || tokens.iter().chain(&opened).chain(beyond.clone());
        let mut places = FxHasher::default();
        all().for_each(|token| token.loc.span.hash(&mut places));
        let mut words = Words::default();
        all().filter(|token| token.kind == Kind::Word).for_each(|token| words.insert(&token.text));
        let end = self.counts();
        self.out.items.push(Item {
            words,
            spelling: all().map(|token| token.text.clone()).collect(),
            places: places.finish(),
            first: self.cursor.tokens.get(start).clone(),
            last: self.cursor.previous(),
            depth: self.namespaces,
            start: self.out.items.last().map_or(Counts::default(), |last| last.end),
            end,
            is_broken: has_skipped || (!is_heading && self.cursor.diagnostics.len() > errors),
        });
        has_skipped
    }
}
