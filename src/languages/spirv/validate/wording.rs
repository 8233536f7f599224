//! How the rules that span instructions word and collect what they find.

use super::diagnostic::{Checked, Diagnostic};
use crate::languages::spirv::module::Instruction;

/// `fault!(RULE, instruction, "message")`, for a rule of [`crate::languages::spirv::rules`].
macro_rules! fault {
    ($rule:ident, $at:expr, $($message:tt)+) => {
        Box::new($crate::languages::spirv::validate::Diagnostic::new($crate::languages::spirv::rules::$rule, $at, format!($($message)+)))
    };
}

/// Returns the fault unless the condition holds.
macro_rules! require {
    ($condition:expr, $fault:expr) => {
        let holds: bool = $condition;
        if !holds {
            return Err($fault);
        }
    };
}

/// The value, or else the end of the check: what is missing has an error of its own.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(()),
        }
    };
}

/// The name of one of Vulkan's rules for a module alone, from its last two parts.
macro_rules! standalone {
    ($name:literal) => {
        concat!("VUID-StandaloneSpirv-", $name)
    };
}

pub(crate) use {fault, known, require, standalone};

pub trait Details {
    fn on_operand(self, operand: usize) -> Self;
    fn noting(self, at: Instruction<'_>, note: impl Into<String>) -> Self;
    fn advising(self, help: impl Into<String>) -> Self;
    fn citing(self, vuid: impl Into<Option<&'static str>>) -> Self;
}

impl Details for Box<Diagnostic> {
    fn on_operand(mut self, operand: usize) -> Self {
        self.operand = Some(operand);
        self
    }

    fn noting(mut self, at: Instruction<'_>, note: impl Into<String>) -> Self {
        if at.place() != self.place {
            self.related.push((at.place(), note.into()));
        }
        self
    }

    fn advising(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    fn citing(mut self, vuid: impl Into<Option<&'static str>>) -> Self {
        self.vuid = vuid.into();
        self
    }
}

#[derive(Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn add(&mut self, diagnostic: impl Into<Box<Diagnostic>>) {
        self.0.push(*diagnostic.into());
    }

    /// Returns whether the check passed.
    pub fn keep(&mut self, checked: Checked) -> bool {
        checked.map_err(|diagnostic| self.add(diagnostic)).is_ok()
    }
}

/// "`A`, `B` or `C`"
pub fn one_of<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}
