//! The rules of single instructions.

use super::violation::{Checked, Violation};
use crate::diagnostic::Rule;
use crate::spirv::module::{EntryPoint, Instruction, Module};

pub static ALL_RULES: &[&Rule] = &[];

pub fn check(_op: Instruction<'_>) -> Checked {
    Ok(())
}

pub fn check_reached(_op: Instruction<'_>, _entry: &EntryPoint) -> Checked {
    Ok(())
}

pub fn check_module(_module: &Module<'_>) -> Vec<Violation> {
    Vec::new()
}

pub fn needs_whole_module(_module: &Module<'_>) -> bool {
    false
}

pub fn check_whole(_module: &Module<'_>) -> Vec<Violation> {
    Vec::new()
}
