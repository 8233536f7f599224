//! What all attributes have in common: a known name, a fitting place, and the right number of arguments.

use rowan::TextRange;
use smallvec::SmallVec;

use super::super::checker::Checker;
use super::super::directives::word;
use super::super::expressions::Phase;
use super::super::one_of;
use crate::base::text::nearest;
use crate::languages::wgsl::builtins::{ATTRIBUTES, AttributeInfo, Position};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Attribute, Attributes, ExprId};

/// An attribute that stands in its place, with a fitting number of arguments.
#[derive(Clone, Copy)]
pub(in super::super) struct Given<'db> {
    pub name: &'static str,
    pub arguments: &'db [ExprId],
    pub range: TextRange,
}

/// The attributes of one node.
#[derive(Default)]
pub(in super::super) struct Found<'db> {
    given: SmallVec<[Given<'db>; 3]>,
    /// One was wrong, so the lack of another proves nothing.
    pub is_broken: bool,
}

/// WESL's test runner and viewer read these, and its linker removes them.
const TOOL_ATTRIBUTES: [&str; 4] = ["test", "snapshot", "extent", "toy"];

impl<'db> Found<'db> {
    pub(super) fn get(&self, name: &str) -> Option<Given<'db>> {
        self.given.iter().find(|given| given.name == name).copied()
    }
}

impl<'db> Checker<'db> {
    /// `position` is `None` where no attribute can stand. `@diagnostic` stays in force until `filters` is cut back.
    pub(in super::super) fn attributes(&mut self, list: Attributes, position: Option<Position>) -> Found<'db> {
        let (tree, mut found) = (self.tree, Found::default());
        if list.is_empty() {
            return found;
        }
        let mut filters = SmallVec::<[&Attribute; 2]>::new();
        for attribute in &tree[list] {
            let arguments = attribute.arguments.map_or(&[][..], |list| &tree[list]);
            match self.attribute(attribute, position, &found) {
                Some("diagnostic") => filters.push(attribute),
                Some(name) => found.given.push(Given { name, arguments, range: attribute.range }),
                None => found.is_broken = true,
            }
        }
        self.diagnostic_attributes(filters.into_iter());
        found
    }

    fn attribute(
        &mut self,
        attribute: &Attribute,
        position: Option<Position>,
        earlier: &Found<'_>,
    ) -> Option<&'static str> {
        let (name, range) = (self.tree.name(attribute.name), attribute.range);
        let Some(info) = ATTRIBUTES.iter().find(|info| info.name == name.text) else {
            let is_for_tools = self.environment.is_composed && TOOL_ATTRIBUTES.contains(&name.text);
            if !self.environment.may_have(name.text) && !is_for_tools {
                let diagnostic =
                    self.diagnostic(UNKNOWN_ATTRIBUTE, name.range, format!("there is no attribute `@{}`", name.text));
                self.report(diagnostic.suggest(nearest(name.text, ATTRIBUTES.iter().map(|info| info.name))));
            }
            return None;
        };
        if info.is_native {
            self.needs_naga(range, &format!("@{}", info.name));
        }
        if !position.is_some_and(|position| info.positions.contains(&position)) {
            let places: Vec<_> = info.positions.iter().map(|position| position.phrase()).collect();
            return self.fail(
                MISPLACED_ATTRIBUTE,
                range,
                format!("`@{}` belongs on {}", info.name, places.join(" or on ")),
            );
        }
        if let Some(first) = earlier.get(info.name) {
            let diagnostic = self.diagnostic(DUPLICATE_ATTRIBUTE, range, format!("`@{}` is given twice", info.name));
            self.report(diagnostic.related(self.span(first.range), "it is first given here"));
            return None;
        }
        let arguments = attribute.arguments.map(|list| &self.tree[list]);
        if arguments.is_some_and(|arguments| self.has_conditional(arguments)) {
            return None;
        }
        let (fewest, most) = info.arity;
        let fits = arguments.map_or(fewest == 0, |arguments| (fewest.max(1)..=most).contains(&arguments.len()));
        if fits { Some(info.name) } else { self.fail(INVALID_ATTRIBUTE, range, arity_of(info)) }
    }

    /// An attribute's one argument, if it is a constant integer from `least` up. `None` if it is wrong or not known.
    pub(super) fn integer_argument(&mut self, given: Given<'_>, least: u32) -> Option<u32> {
        let (id, what) = (given.arguments[0], || format!("`@{}`", given.name));
        let operand = self.value(id);
        if !operand.ty.is_unknown() && !operand.ty.is_integer_scalar() {
            return self.fail(
                INVALID_ATTRIBUTE,
                given.range,
                format!("{} takes an integer, not `{}`", what(), operand.ty),
            );
        }
        if operand.phase != Phase::Const {
            self.is_known_by(&operand, Phase::Const, id, &what());
        }
        let value = self.concretize(operand, id).integer()?;
        match u32::try_from(value) {
            Ok(value) if value >= least => Some(value),
            _ => self.fail(INVALID_ATTRIBUTE, given.range, format!("{} must be at least {least}, not {value}", what())),
        }
    }

    /// Which of `words` an argument is. `what` names them: "an interpolation type".
    pub(super) fn word_argument(&mut self, id: ExprId, words: &[&str], what: &str) -> Option<usize> {
        let written = word(self.tree, id);
        let index = words.iter().position(|it| written.is_some_and(|written| written == *it));
        if index.is_none() {
            let subject = written.map_or("this".into(), |word| format!("`{word}`"));
            let diagnostic = self.diagnostic(INVALID_ATTRIBUTE, self.range(id), format!("{subject} is not {what}"));
            let spelling = written.and_then(|written| nearest(written, words.iter().copied()));
            self.report(diagnostic.help(format!("use {}", one_of(words))).suggest(spelling));
        }
        index
    }
}

fn arity_of(info: &AttributeInfo) -> String {
    match info.arity {
        (0, 0) => format!("`@{}` takes no arguments and no parentheses", info.name),
        (1, 1) => format!("`@{}` takes one argument", info.name),
        (fewest, most) if fewest == most => format!("`@{}` takes {most} arguments", info.name),
        (fewest, most) => format!("`@{}` takes from {fewest} to {most} arguments", info.name),
    }
}
