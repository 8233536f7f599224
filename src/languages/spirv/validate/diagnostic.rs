//! A broken rule, placed on an instruction rather than in text.

use crate::base::diagnostic::Rule;
use crate::languages::spirv::grammar::{Capability, Extension};
use crate::languages::spirv::module::{Instruction, Place};

pub type Checked<T = ()> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub message: String,
    pub place: Place,
    /// The operand at fault, if the whole instruction is not.
    pub operand: Option<usize>,
    pub related: Vec<(Place, String)>,
    pub help: Option<String>,
    /// The whole name, as in `VUID-StandaloneSpirv-None-04643`. It is shown only under Vulkan.
    pub vuid: Option<&'static str>,
    /// Declaring it would mend the fault.
    pub missing_capability: Option<Capability>,
    pub missing_extension: Option<Extension>,
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, at: Instruction<'_>, message: String) -> Self {
        Self {
            rule,
            message,
            place: at.place(),
            operand: None,
            related: Vec::new(),
            help: None,
            vuid: None,
            missing_capability: None,
            missing_extension: None,
        }
    }
}
