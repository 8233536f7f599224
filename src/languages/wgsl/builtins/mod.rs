//! What WGSL predeclares beside types: functions, attributes, stage inputs and outputs, and extensions.
//!
//! The functions are one table, `functions.txt`, which the checker and the editor both read.

mod attribute;
mod extension;
mod interface;
mod overload;
mod table;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

pub(crate) use attribute::{ATTRIBUTES, AttributeInfo, DIAGNOSTIC_RULES, Position, SEVERITIES};
pub(crate) use extension::{Extension, Extensions, LANGUAGE_EXTENSIONS};
pub(crate) use interface::{BuiltinValue, Direction, Interpolation, Sharing, Stage};
pub(crate) use overload::Resolved;
use overload::{Class, Pattern};
use rustc_hash::FxHashMap;

static FUNCTIONS: LazyLock<FxHashMap<&str, Function>> =
    LazyLock::new(|| table::read(include_str!("functions.txt")).into_iter().map(|it| (it.name, it)).collect());

/// A built-in function.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: &'static str,
    /// One line of Markdown.
    pub description: &'static str,
    pub marks: Marks,
    /// Its lines of the table, which are read when it is first called.
    rows: Vec<&'static str>,
    overloads: OnceLock<Vec<Overload>>,
}

#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Marks {
    /// It can be called in a const-expression.
    pub is_const: bool,
    pub must_use: bool,
    /// It takes its result's type in a template list.
    pub takes_template: bool,
    /// Only naga has it.
    pub is_native: bool,
    /// It reads or changes an atomic through its first argument.
    pub is_atomic: bool,
    /// Its result may differ within a subgroup, even for equal arguments.
    pub is_varying: bool,
    pub collective: Option<Collective>,
}

/// A kind of operation that several invocations must reach together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Collective {
    Barrier,
    Derivative,
    Subgroup,
}

#[derive(Debug, Clone)]
pub(crate) struct Overload {
    pub parameters: Vec<Parameter>,
    result: Option<(&'static str, Pattern)>,
    class: Option<(&'static str, Class)>,
    pub is_native: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Parameter {
    pub name: &'static str,
    /// Its type as the table writes it.
    pub type_text: &'static str,
    pattern: Pattern,
    pub must_be_const: bool,
    pub must_be_uniform: bool,
    /// What each component of a constant argument must lie in.
    pub bounds: Option<RangeInclusive<i128>>,
}

impl Function {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.get(name)
    }

    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        FUNCTIONS.values()
    }

    pub(crate) fn overloads(&self) -> &[Overload] {
        self.overloads.get_or_init(|| self.rows.iter().flat_map(|row| table::overloads(row)).collect())
    }

    pub(crate) fn is_allowed_in(&self, stage: Stage) -> bool {
        match self.marks.collective {
            Some(Collective::Barrier) => stage == Stage::Compute,
            Some(Collective::Derivative) => stage == Stage::Fragment,
            Some(Collective::Subgroup) => stage != Stage::Vertex,
            // An atomic in a vertex shader is reported through its variable.
            None => true,
        }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

impl Overload {
    /// The result's type as the table writes it.
    pub(crate) fn result_text(&self) -> Option<&'static str> {
        self.result.as_ref().map(|(text, _)| *text)
    }

    /// What its type variables stand for, as in "T is S or vecN<S>; S is any float".
    pub(crate) fn legend(&self) -> String {
        let texts = || self.parameters.iter().map(|it| it.type_text).chain(self.result_text());
        let mentions = |variable| texts().flat_map(|text| text.split(['<', '>', ','])).any(|word| word == variable);
        let clauses = [
            mentions("T").then(|| "T is S or vecN<S>".to_owned()),
            self.class.map(|(text, _)| format!("S is any {text}")),
            mentions("I").then(|| "each I is i32 or u32".to_owned()),
            mentions("X").then(|| "X is i32 or AbstractInt".to_owned()),
        ];
        clauses.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.type_text)
    }
}

/// `(e1: T, e2: T) -> T`, to follow the function's name.
impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        write!(f, "({})", parameters.join(", "))?;
        self.result_text().map_or(Ok(()), |result| write!(f, " -> {result}"))
    }
}
