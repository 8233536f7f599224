//! From a piece's lossless tree to its abstract syntax, with the errors that the parser lets through.

mod declarations;
mod expressions;
mod statements;

use std::cell::Cell;

use rowan::TextRange;
use smallvec::SmallVec;

use super::ast::{Arenas, Attribute, Attributes, Body, Condition, Declaration, Id, Identifier, List, NameId, Tree};
use super::condition::Test;
use super::directive::{Directive, Guard, GuardChain, Region, RegionMap};
use super::errors::{Scan, SyntaxError};
use super::kind::Kind;
use super::node::{Element, FlatTree};
use super::rules::*;
use super::words::objection_to;
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};

/// A piece's abstract syntax, and what else was found on the way.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Lowered<T> {
    pub ast: T,
    pub errors: Vec<SyntaxError>,
    /// The conditional directives whose partners lie outside the piece.
    pub unmatched: Vec<(TextRange, Directive)>,
    pub guard: Option<Guard>,
}

pub(crate) fn lower_declaration(tree: &FlatTree) -> Lowered<Declaration> {
    let node = tree.root();
    let (mut lowering, unmatched) = Lowering::new(tree);
    let guard = lowering.guard(node);
    let attributes = lowering.attributes(node.leading_attributes());
    let kind = lowering.declaration(node);
    let is_broken = lowering.is_broken || !unmatched.is_empty() || node.child(Kind::Alternative).is_some();
    let ast = Declaration { attributes, kind, range: own_range(node), is_broken, tree: lowering.take_tree(tree) };
    Lowered { ast, errors: lowering.errors, unmatched, guard }
}

pub(crate) fn lower_body(tree: &FlatTree) -> Lowered<Body> {
    let node = tree.root();
    let (mut lowering, unmatched) = Lowering::new(tree);
    let block = lowering.block(node);
    let ast = Body { block, is_broken: lowering.is_broken, tree: lowering.take_tree(tree) };
    Lowered { ast, errors: lowering.errors, unmatched, guard: None }
}

/// Without leading attributes, a final `;`, or the hole of a body.
fn own_range(node: Element<'_>) -> TextRange {
    let mut parts = node.children().filter(|child| !child.range.is_empty());
    let Some(first) = parts.find(|child| child.kind != Kind::Attribute) else { return node.range };
    parts.filter(|child| child.kind != Kind::Semicolon).fold(first.range, |range, child| range.cover(child.range))
}

/// The token after the `@`.
fn attribute_name(attribute: Element<'_>) -> Option<Element<'_>> {
    attribute.children().nth(1).filter(|name| name.is_token())
}

fn is_guard(attribute: Element<'_>) -> bool {
    attribute_name(attribute).is_some_and(|name| matches!(name.text(), "if" | "elif" | "else"))
}

thread_local! {
    static SPARE: Cell<Arenas> = Cell::default();
}

struct Lowering {
    tree: Arenas,
    errors: Vec<SyntaxError>,
    map: RegionMap,
    /// The region of the statement, field or operand being lowered.
    region: Region,
    is_broken: bool,
}

impl Lowering {
    fn new(piece: &FlatTree) -> (Self, Vec<(TextRange, Directive)>) {
        let Scan { errors, directives, is_broken, .. } = Scan::new(piece);
        let (map, unmatched) = RegionMap::new(&directives);
        (Self { tree: SPARE.take(), errors, map, region: 0, is_broken }, unmatched)
    }

    /// The arenas keep their room for the next piece.
    fn take_tree(&mut self, piece: &FlatTree) -> Tree {
        let tree = self.tree.drain(piece.text());
        SPARE.set(std::mem::take(&mut self.tree));
        tree
    }

    /// Reports what the grammar forbids, unless it may follow from a reported error.
    fn forbid(&mut self, range: TextRange, message: impl Into<String>) {
        if !self.is_broken {
            self.errors.push(SyntaxError::new(SYNTAX, range, message));
        }
    }

    fn push_name(&mut self, range: TextRange) -> NameId {
        self.tree.identifiers.push(Identifier { range });
        Id::new(self.tree.identifiers.len() - 1)
    }

    /// An empty name at the end of `parent` stands in for a missing one.
    fn name(&mut self, token: Option<Element<'_>>, parent: Element<'_>) -> NameId {
        self.push_name(token.map_or(parent.end(), |token| token.range))
    }

    fn names<'a>(&mut self, tokens: impl Iterator<Item = Element<'a>>) -> List<Identifier> {
        List::append(&mut self.tree.identifiers, tokens.map(|token| Identifier { range: token.range }))
    }

    fn declared_name(&mut self, declaration: Element<'_>) -> NameId {
        let token = declaration.child(Kind::Name).and_then(|name| name.children().next());
        if let Some((token, message)) = token.and_then(|token| Some((token, objection_to(token.text())?))) {
            self.errors.push(SyntaxError::new(RESERVED_NAME, token.range, message));
        }
        self.name(token, declaration)
    }

    /// The attributes among `elements`, without the guards.
    fn attributes<'a>(&mut self, elements: impl Iterator<Item = Element<'a>>) -> Attributes {
        // An argument holds no attribute, so those of one list come to lie side by side.
        let first = self.tree.attributes.len();
        for node in elements.filter(|&node| node.kind == Kind::Attribute && !is_guard(node)) {
            let Some(token) = attribute_name(node) else { continue };
            let name = self.push_name(token.range);
            let arguments = node.child(Kind::Arguments).map(|list| self.expressions(list));
            self.tree.attributes.push(Attribute { name, arguments, range: node.range });
        }
        List::since(&self.tree.attributes, first)
    }

    fn guard(&mut self, node: Element<'_>) -> Option<Guard> {
        let mut guards = node.leading_attributes().filter(|&it| is_guard(it));
        let attribute = guards.next()?;
        if let Some(second) = guards.next() {
            self.errors.push(SyntaxError::new(
                INVALID_CONDITION,
                second.range,
                "one node takes one condition; join them with `&&`",
            ));
        }
        let directive = match attribute_name(attribute)?.text() {
            "else" => Directive::Else,
            "if" => Directive::If(self.guard_condition(attribute)),
            _ => Directive::ElseIf(self.guard_condition(attribute)),
        };
        Some(Guard { directive, range: attribute.range })
    }

    fn guard_condition(&mut self, attribute: Element<'_>) -> Condition {
        let mut arguments = attribute.child(Kind::Arguments).into_iter().flat_map(Element::expressions);
        let condition = arguments.next().filter(|_| arguments.next().is_none()).and_then(formula);
        if condition.is_none() && !self.is_broken {
            let message = "a condition is made of feature names, `true`, `false`, `!`, `&&`, `||` and parentheses";
            self.errors.push(SyntaxError::new(INVALID_CONDITION, attribute.range, message));
        }
        condition.unwrap_or_else(Condition::unreadable)
    }

    /// Lowers the next of a list of siblings with `lower`, which is given the node's condition.
    fn sibling<T>(
        &mut self,
        node: Element<'_>,
        chain: &mut GuardChain,
        lower: impl FnOnce(&mut Self, Condition) -> T,
    ) -> T {
        let guard = self.guard(node);
        let mut condition = chain.follow(guard.as_ref()).unwrap_or_else(|| {
            self.errors.extend(guard.map(|guard| stray_guard(&guard)));
            Condition::unreadable()
        });
        let outer = self.region;
        self.region = self.map.around(node.range);
        if self.region != outer {
            condition = self.map.regions.condition(self.region).and(&condition);
        }
        let lowered = lower(self, condition);
        self.region = outer;
        lowered
    }
}

pub(crate) fn stray_guard(guard: &Guard) -> SyntaxError {
    SyntaxError::new(UNMATCHED_CONDITIONAL, guard.range, "this must come straight after a node with `@if` or `@elif`")
}

fn formula(node: Element<'_>) -> Option<Condition> {
    let parts: SmallVec<[Element<'_>; 3]> = node.children().collect();
    match (node.kind, &parts[..]) {
        (Kind::Literal, [word]) if word.kind.is_keyword() => Some(Condition::constant(word.kind == Kind::TrueKw)),
        (Kind::Path, [flag]) => Some(Condition::test(Test::Feature(flag.text().into()))),
        (Kind::Parenthesized, [_, inner, _]) => formula(*inner),
        (Kind::Unary, [operator, operand]) if operator.kind == Kind::Bang => Some(formula(*operand)?.not()),
        (Kind::Binary, [left, operator, right]) => match operator.kind {
            Kind::AndAnd => Some(formula(*left)?.and(&formula(*right)?)),
            Kind::OrOr => Some(formula(*left)?.or(&formula(*right)?)),
            _ => None,
        },
        _ => None,
    }
}
