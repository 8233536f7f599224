//! Under which flags a piece of code exists: WESL's `@if` and naga_oil's `#ifdef`, as one kind of formula.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

/// Questions about more flags than this get the answer that claims nothing.
const MAX_FLAGS: usize = 12;
/// A longer formula is replaced by a flag of its own, which bounds every walk over one.
const MAX_TERMS: u32 = 256;

/// A formula over flags. The default holds always, and costs nothing.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Condition(Option<Arc<Formula>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Formula {
    terms: u32,
    kind: Kind,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Kind {
    Test(Test),
    Not(Condition),
    And(Condition, Condition),
    Or(Condition, Condition),
}

/// A question about one flag.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    /// WESL's `@if(NAME)`.
    Feature(SmolStr),
    /// naga_oil's `#ifdef NAME`.
    Defined(SmolStr),
    /// naga_oil's `#if NAME >= 3`.
    Compare { flag: SmolStr, operator: SmolStr, value: SmolStr },
}

impl Test {
    pub(crate) fn flag(&self) -> &SmolStr {
        let (Self::Feature(flag) | Self::Defined(flag) | Self::Compare { flag, .. }) = self;
        flag
    }
}

impl Condition {
    pub(crate) const ALWAYS: Self = Self(None);

    fn new(terms: u32, kind: Kind) -> Self {
        if terms > MAX_TERMS {
            return Self::unreadable();
        }
        Self(Some(Arc::new(Formula { terms, kind })))
    }

    pub(crate) fn test(test: Test) -> Self {
        Self::new(1, Kind::Test(test))
    }

    /// Stands for a condition that is broken or too long.
    pub(crate) fn unreadable() -> Self {
        Self::test(Test::Feature(SmolStr::new_static("…")))
    }

    pub(crate) fn constant(holds: bool) -> Self {
        if holds { Self::ALWAYS } else { Self::ALWAYS.not() }
    }

    fn terms(&self) -> u32 {
        self.0.as_ref().map_or(0, |formula| formula.terms)
    }

    fn kind(&self) -> Option<&Kind> {
        self.0.as_ref().map(|formula| &formula.kind)
    }

    /// Whether no flag was written at all.
    pub(crate) fn is_always(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn is_never(&self) -> bool {
        matches!(self.kind(), Some(Kind::Not(inner)) if inner.is_always())
    }

    pub(crate) fn not(&self) -> Self {
        match self.kind() {
            Some(Kind::Not(inner)) => inner.clone(),
            _ => Self::new(self.terms() + 1, Kind::Not(self.clone())),
        }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        if other.is_always() || self.is_never() {
            self.clone()
        } else if self.is_always() || other.is_never() {
            other.clone()
        } else {
            Self::new(self.terms() + other.terms() + 1, Kind::And(self.clone(), other.clone()))
        }
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        if self.is_always() || other.is_never() {
            self.clone()
        } else if other.is_always() || self.is_never() {
            other.clone()
        } else {
            Self::new(self.terms() + other.terms() + 1, Kind::Or(self.clone(), other.clone()))
        }
    }

    /// What is left to decide once `known` has answered the tests that it can.
    pub(crate) fn given(&self, known: &dyn Fn(&Test) -> Option<bool>) -> Self {
        match self.kind() {
            None => Self::ALWAYS,
            Some(Kind::Test(test)) => known(test).map_or_else(|| self.clone(), Self::constant),
            Some(Kind::Not(inner)) => inner.given(known).not(),
            Some(Kind::And(left, right)) => left.given(known).and(&right.given(known)),
            Some(Kind::Or(left, right)) => left.given(known).or(&right.given(known)),
        }
    }

    /// Whether some setting of the flags may make both hold.
    pub(crate) fn is_compatible_with(&self, other: &Self) -> bool {
        self.is_always() && other.is_always() || self.may_hold_with(other, true)
    }

    /// Whether `other` is sure to hold wherever this does.
    pub(crate) fn implies(&self, other: &Self) -> bool {
        other.is_always() || !self.may_hold_with(other, false)
    }

    fn may_hold_with(&self, other: &Self, wanted: bool) -> bool {
        let mut tests = Vec::new();
        self.collect_tests(&mut tests);
        other.collect_tests(&mut tests);
        tests.len() > MAX_FLAGS
            || (0..1 << tests.len())
                .any(|setting| self.holds(&tests, setting) && other.holds(&tests, setting) == wanted)
    }

    /// Bit `n` of `setting` answers `tests[n]`.
    fn holds(&self, tests: &[&Test], setting: u32) -> bool {
        match self.kind() {
            None => true,
            Some(Kind::Test(test)) => {
                tests.iter().position(|&it| it == test).is_some_and(|bit| setting >> bit & 1 == 1)
            }
            Some(Kind::Not(inner)) => !inner.holds(tests, setting),
            Some(Kind::And(left, right)) => left.holds(tests, setting) && right.holds(tests, setting),
            Some(Kind::Or(left, right)) => left.holds(tests, setting) || right.holds(tests, setting),
        }
    }

    fn collect_tests<'a>(&'a self, tests: &mut Vec<&'a Test>) {
        match self.kind() {
            Some(Kind::Test(test)) if !tests.contains(&test) => tests.push(test),
            Some(Kind::Not(inner)) => inner.collect_tests(tests),
            Some(Kind::And(left, right) | Kind::Or(left, right)) => {
                left.collect_tests(tests);
                right.collect_tests(tests);
            }
            _ => {}
        }
    }

    /// The flags that it depends on.
    pub(crate) fn flags(&self) -> Vec<SmolStr> {
        let mut tests = Vec::new();
        self.collect_tests(&mut tests);
        tests.into_iter().map(|test| test.flag().clone()).collect()
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grouped = |inner: &Self, is_bare: bool| if is_bare { inner.to_string() } else { format!("({inner})") };
        let conjunct = |inner: &Self| grouped(inner, !matches!(inner.kind(), Some(Kind::Or(..))));
        match self.kind() {
            None => f.write_str("true"),
            Some(Kind::Test(Test::Compare { flag, operator, value })) => write!(f, "({flag} {operator} {value})"),
            Some(Kind::Test(test)) => f.write_str(test.flag()),
            Some(Kind::Not(inner)) => write!(f, "!{}", grouped(inner, inner.terms() <= 1)),
            Some(Kind::And(left, right)) => write!(f, "{} && {}", conjunct(left), conjunct(right)),
            Some(Kind::Or(left, right)) => write!(f, "{left} || {right}"),
        }
    }
}
