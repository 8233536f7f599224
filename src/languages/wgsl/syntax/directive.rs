//! naga_oil's conditional directives, and the regions of code that they mark out.

use rowan::{TextRange, TextSize};

use super::condition::{Condition, Test};
use super::kind::Kind;
use super::{c_condition, template};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Directive {
    If(Condition),
    ElseIf(Condition),
    Else,
    End,
}

impl Directive {
    /// Reads a conditional token. `Err` holds C's reading of one that naga_oil refuses, or else the best guess.
    pub(super) fn read(kind: Kind, text: &str) -> Result<Self, Self> {
        let Some(text) = text.strip_prefix('#').map(str::trim_start) else {
            return Ok(template::conditional(kind, text));
        };
        let (make, test): (fn(Condition) -> Self, _) = match text.strip_prefix("else").map(str::trim_start) {
            _ if kind == Kind::HashEndif => return Ok(Self::End),
            Some(rest) if rest.starts_with("if") => (Self::ElseIf, rest),
            Some(_) => return Ok(Self::Else),
            None if kind == Kind::HashElse => (Self::ElseIf, text),
            None => (Self::If, text),
        };
        read_test(test).map(make).ok_or_else(|| make(read_c_test(test).unwrap_or_else(Condition::unreadable)))
    }
}

/// Whether C's preprocessor takes a conditional that naga_oil does not.
pub(crate) fn is_c_conditional(directive: &str) -> bool {
    let text = directive.trim_start_matches(['#', ' ', '\t']);
    read_c_test(text.strip_prefix("else").unwrap_or(text).trim_start()).is_some()
}

fn read_c_test(text: &str) -> Option<Condition> {
    match split_word(text) {
        ("if" | "elif", condition) => c_condition::read(condition),
        ("elifdef", flag) => c_condition::read(&format!("defined {flag}")),
        ("elifndef", flag) => c_condition::read(&format!("!defined {flag}")),
        _ => None,
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn read_test(text: &str) -> Option<Condition> {
    let (keyword, operand) = split_word(text);
    let (flag, _) = split_word(operand);
    let defined = || Condition::test(Test::Defined(flag.into()));
    match keyword {
        _ if flag.is_empty() => None,
        // C's way to comment code out.
        "if" | "ifdef" if flag == "0" => Some(Condition::constant(false)),
        "ifdef" => Some(defined()),
        "ifndef" => Some(defined().not()),
        "if" => c_condition::comparison(operand),
        _ => None,
    }
}

/// A branch of a conditional, as an index. The code outside every conditional is region 0.
pub(crate) type Region = usize;

struct Branch {
    parent: Region,
    /// With those of the branches around it.
    condition: Condition,
    /// Holds where this branch or an earlier one of its group is taken.
    taken: Condition,
    /// Its group's `#if`, by the caller's count.
    opener: usize,
}

/// The branches seen so far, as a tree.
pub(crate) struct Regions {
    branches: Vec<Branch>,
    current: Region,
}

impl Default for Regions {
    fn default() -> Self {
        let outside = Branch { parent: 0, condition: Condition::ALWAYS, taken: Condition::ALWAYS, opener: 0 };
        Self { branches: vec![outside], current: 0 }
    }
}

impl Regions {
    /// Follows the caller's directive number `index`. Returns false for one that has no `#if` to belong to.
    pub(crate) fn follow(&mut self, directive: &Directive, index: usize) -> bool {
        let Branch { parent, taken, opener, .. } = &self.branches[self.current];
        let (parent, own, taken, opener) = match directive {
            Directive::If(test) => (self.current, test.clone(), test.clone(), index),
            _ if self.current == 0 => return false,
            Directive::ElseIf(test) => (*parent, taken.not().and(test), taken.or(test), *opener),
            Directive::Else => (*parent, taken.not(), Condition::ALWAYS, *opener),
            Directive::End => {
                self.current = *parent;
                return true;
            }
        };
        self.current = self.branches.len();
        self.branches.push(Branch { parent, condition: self.branches[parent].condition.and(&own), taken, opener });
        true
    }

    pub(crate) fn current(&self) -> Region {
        self.current
    }

    pub(crate) fn condition(&self, region: Region) -> &Condition {
        &self.branches[region].condition
    }

    /// The innermost region that holds both. A parent's index is lower than its child's.
    pub(super) fn around(&self, mut one: Region, mut other: Region) -> Region {
        while one != other {
            let deeper = if one > other { &mut one } else { &mut other };
            *deeper = self.branches[*deeper].parent;
        }
        one
    }

    /// The numbers of the `#if`s that are still open, innermost first.
    pub(crate) fn unclosed(&self) -> impl Iterator<Item = usize> {
        let regions = std::iter::successors(Some(self.current), |&region| Some(self.branches[region].parent));
        regions.take_while(|&region| region != 0).map(|region| self.branches[region].opener)
    }
}

/// The regions of one piece, by offset.
#[derive(Default)]
pub(super) struct RegionMap {
    pub regions: Regions,
    starts: Vec<(TextSize, Region)>,
}

impl RegionMap {
    /// Also returns the directives whose partners lie outside the piece.
    pub(super) fn new(directives: &[(TextRange, Directive)]) -> (Self, Vec<(TextRange, Directive)>) {
        let mut map = Self::default();
        let mut unmatched = Vec::new();
        for (index, (range, directive)) in directives.iter().enumerate() {
            if !map.regions.follow(directive, index) {
                unmatched.push(index);
            }
            map.starts.push((range.end(), map.regions.current()));
        }
        unmatched.extend(map.regions.unclosed());
        unmatched.sort_unstable();
        (map, unmatched.into_iter().map(|index| directives[index].clone()).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub(super) fn at(&self, offset: TextSize) -> Region {
        let after = self.starts.partition_point(|&(start, _)| start <= offset);
        after.checked_sub(1).map_or(0, |index| self.starts[index].1)
    }

    /// The innermost region that holds all of `range`.
    pub(super) fn around(&self, range: TextRange) -> Region {
        self.regions.around(self.at(range.start()), self.at(range.end()))
    }
}

/// WESL's `@if`, `@elif` or `@else` on one node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Guard {
    pub directive: Directive,
    pub range: TextRange,
}

/// Follows the guards of neighbouring nodes.
#[derive(Default)]
pub(crate) struct GuardChain {
    /// Holds where one of the nodes since the last `@if` is taken.
    taken: Option<Condition>,
}

impl GuardChain {
    /// The condition of the next node. `None` for an `@elif` or `@else` that follows no `@if`.
    pub(crate) fn follow(&mut self, guard: Option<&Guard>) -> Option<Condition> {
        let taken = self.taken.take();
        match guard.map(|guard| &guard.directive) {
            Some(Directive::If(test)) => {
                self.taken = Some(test.clone());
                Some(test.clone())
            }
            Some(Directive::ElseIf(test)) => {
                self.taken = Some(taken.as_ref()?.or(test));
                Some(taken?.not().and(test))
            }
            Some(Directive::Else) => Some(taken?.not()),
            Some(Directive::End) | None => Some(Condition::ALWAYS),
        }
    }
}
