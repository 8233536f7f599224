//! Checks the declarations in order. After an edit, those that it cannot have touched only repeat what they did.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Checker, Entity, Globals, Item, Report};
use crate::languages::Census;
use crate::languages::c_family::changes::{Changes, Stretch};
use crate::languages::c_family::source::Kind;
use crate::languages::glsl::dialect::Dialect;
use crate::languages::glsl::syntax::{self, Parsed, TopLevel};

/// How long the lists were that declarations add to.
#[derive(Clone, Copy, Debug, Default)]
struct Marks {
    entities: usize,
    items: usize,
    overloads: usize,
    mentions: usize,
}

/// What checking one stretch did.
#[derive(Clone, Copy, Debug)]
struct Trace {
    start: Marks,
    end: Marks,
    census: Census,
    /// It did nothing but add to the lists, and read nothing but the names that it has.
    is_repeatable: bool,
}

/// The declarations of a unit, checked.
#[derive(Debug)]
pub(crate) struct Declared {
    pub globals: Globals,
    /// Of the facts, it has the mentions.
    pub report: Report,
    pub stretches: Vec<Arc<Stretch>>,
    /// One for each stretch.
    traces: Vec<Trace>,
}

struct Pass<'a> {
    dialect: &'a Dialect,
    checker: Checker<'a>,
    stretches: Vec<Arc<Stretch>>,
    traces: Vec<Trace>,
}

impl Declared {
    pub(crate) fn new(parsed: Parsed<Vec<TopLevel>>, dialect: &Dialect, lacks_text: bool) -> Self {
        let mut pass = Pass::new(dialect, Globals::new(parsed.lost_words, lacks_text));
        parsed.tree.into_iter().for_each(|part| _ = pass.check(part));
        pass.finish()
    }

    /// With other declarations in the place of some stretches. No stretch may have a syntax error.
    pub(crate) fn spliced(&self, replaced: std::ops::Range<usize>, new: Vec<TopLevel>, dialect: &Dialect) -> Self {
        let mut pass = Pass::new(dialect, Globals::new(Default::default(), self.globals.lacks_text));
        let mut changes = Changes::default();
        (0..replaced.start).for_each(|index| pass.follow(self, index, &mut changes));
        self.stretches[replaced.clone()].iter().for_each(|gone| changes.add(gone));
        new.into_iter().for_each(|part| changes.add(pass.check(part)));
        (replaced.end..self.stretches.len()).for_each(|index| pass.follow(self, index, &mut changes));
        pass.finish()
    }
}

impl<'a> Pass<'a> {
    fn new(dialect: &'a Dialect, globals: Globals) -> Self {
        let checker = Checker::new(dialect, Cow::Owned(globals), usize::MAX, true);
        Self { dialect, checker, stretches: Vec::new(), traces: Vec::new() }
    }

    fn finish(self) -> Declared {
        let Self { checker, stretches, traces, .. } = self;
        Declared { globals: checker.globals.into_owned(), report: checker.report, stretches, traces }
    }

    fn marks(&self) -> Marks {
        let Checker { globals, report, .. } = &self.checker;
        Marks {
            entities: globals.entities.len(),
            items: globals.items.len(),
            overloads: globals.overloads.len(),
            mentions: report.facts.as_ref().map_or(0, |facts| facts.mentions.len()),
        }
    }

    fn check(&mut self, part: TopLevel) -> &Stretch {
        let start = self.marks();
        let checker = &mut self.checker;
        checker.dialect = self.dialect.at(&part.tokens);
        let (errors, counted) = (checker.report.diagnostics.len(), std::mem::take(&mut checker.report.census));
        let (settings, claims) = (checker.globals.setting_count(), checker.globals.claim_count());
        checker.reads_unnamed.set(false);
        part.declaration.iter().for_each(|declaration| checker.declaration(declaration));
        let census = checker.report.census;
        checker.report.census = [counted, census].into_iter().sum();

        let declared = &checker.globals.entities[start.entities..];
        let stretch = Stretch {
            declares: declared.iter().map(|(name, _)| name.clone()).collect(),
            is_pervasive: checker.globals.setting_count() != settings
                || declared.iter().any(|(_, entity)| matches!(entity, Entity::Precision)),
            is_unsteady: checker.reads_unnamed.get(),
            ..Stretch::new(part.tokens)
        };
        let is_repeatable = !stretch.is_pervasive
            && !stretch.is_unsteady
            && checker.globals.claim_count() == claims
            && checker.report.diagnostics.len() == errors;
        self.traces.push(Trace { start, end: self.marks(), census, is_repeatable });
        self.stretches.push(Arc::new(stretch));
        &self.stretches[self.stretches.len() - 1]
    }

    /// Takes over a stretch whose tokens are as they were.
    fn follow(&mut self, old: &Declared, index: usize, changes: &mut Changes) {
        let (stretch, trace) = (&old.stretches[index], old.traces[index]);
        // A function knows its number among the overloads.
        let is_renumbered = trace.start.overloads != self.checker.globals.overloads.len();
        let is_touched = is_renumbered || stretch.is_unsteady || changes.touch(&stretch.words);
        if trace.is_repeatable && !is_touched {
            return self.repeat(old, index);
        }
        // A struct that is checked again is another type.
        let is_changed = is_touched || stretch.tokens.iter().any(|token| token.kind == Kind::OpenBrace);
        for part in syntax::parse_declarations(stretch.tokens.to_vec(), self.dialect).tree {
            let new = self.check(part);
            if is_changed || new != &**stretch {
                changes.add(stretch);
                changes.add(new);
            }
        }
    }

    fn repeat(&mut self, old: &Declared, index: usize) {
        let (trace, start) = (old.traces[index], self.marks());
        let checker = &mut self.checker;
        for (name, entity) in &old.globals.entities[trace.start.entities..trace.end.entities] {
            checker.insert(name, entity.clone());
        }
        for item in &old.globals.items[trace.start.items..trace.end.items] {
            match item {
                Item::Function(function, body) => {
                    let tokens = body.map(|body| old.globals.bodies[body].tokens.clone());
                    checker.add_function(function.clone(), tokens);
                }
                other => checker.add_item(other.clone()),
            }
        }
        if let Some((new, old)) = checker.report.facts.as_mut().zip(old.report.facts.as_ref()) {
            new.mentions.extend_from_slice(&old.mentions[trace.start.mentions..trace.end.mentions]);
        }
        checker.report.census = [checker.report.census, trace.census].into_iter().sum();
        self.traces.push(Trace { start, end: self.marks(), ..trace });
        self.stretches.push(old.stretches[index].clone());
    }
}
