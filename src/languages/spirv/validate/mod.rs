//! Validation, in three steps: the globals alone, each function over the globals, and what joins the functions.
//!
//! The last step reads only a [`Summary`] of each function, so most edits repeat the second step alone, once.
//! An error sits on the instruction that spirv-val blames, with notes on the others that take part.

mod decorations;
mod diagnostic;
mod flow;
mod instructions;
mod interface;
mod linkage;
mod program;
mod structure;
mod wording;

use diagnostic::Checked;
pub use diagnostic::Diagnostic;
pub use instructions::ALL_RULES as INSTRUCTION_RULES;
pub use interface::describe_built_in;
use interface::{BuiltIns, Stages};
pub use linkage::Linkage;
use linkage::Summary;
pub use program::Program;
use rustc_hash::FxHashSet;
use structure::ids::{self, Stranger};
use wording::Diagnostics;
pub use wording::one_of;

use super::grammar::Op;
use super::module::{Globals, Id, Instruction, Module, Part};
use crate::base::config::SpirvOptions;

pub struct CheckedGlobals {
    pub globals: Globals,
    pub options: SpirvOptions,
    diagnostics: Vec<Diagnostic>,
    strangers: Vec<Stranger>,
    /// The global variables, and the globals that refer to one.
    carriers: FxHashSet<Id>,
    built_ins: BuiltIns,
    stages: Stages,
    /// For each instruction, whether its own rules had nothing to say.
    silent: Vec<bool>,
}

pub struct CheckedFunction {
    pub part: Part,
    pub summary: Summary,
    diagnostics: Vec<Diagnostic>,
    strangers: Vec<Stranger>,
    /// The stages that could not run this function. That is an error only if one of them reaches it.
    unfit_stages: Vec<usize>,
}

impl CheckedGlobals {
    pub fn new(globals: Globals, options: &SpirvOptions) -> Self {
        Self::check(globals, options, |_| false)
    }

    /// Checks a later version of these globals, in which only the instructions that `is_affected` can have another verdict.
    pub fn again(&self, globals: Globals, is_affected: impl Fn(usize) -> bool) -> Self {
        Self::check(globals, &self.options, |index| self.silent[index] && !is_affected(index))
    }

    fn check(globals: Globals, options: &SpirvOptions, stays_silent: impl Fn(usize) -> bool) -> Self {
        let (mut found, mut strangers) = (Diagnostics::default(), Vec::new());
        let module = &Module::new(&globals, &[]);
        structure::sections::check(module, &mut found);
        structure::limits::check_types(module, &mut found);
        let is_silent = |(index, op): (usize, Instruction<'_>)| {
            let before = (found.0.len(), strangers.len());
            if stays_silent(index) && !op.is_faulty() {
                instructions::note(op);
            } else {
                check_instruction(op, &mut found, &mut strangers);
            }
            before == (found.0.len(), strangers.len()) && !op.is_faulty()
        };
        let silent = module.globals().enumerate().map(is_silent).collect();
        found.0.extend(instructions::check_module(module));
        structure::limits::check_variables(module.globals(), &mut found);
        decorations::check(module.globals(), options, &mut found);
        interface::check_entry_points(module, &mut found);
        let built_ins = BuiltIns::check(module, &mut found);
        let (carriers, stages) = (linkage::carriers(module), Stages::of(module));
        Self { options: options.clone(), diagnostics: found.0, strangers, carriers, built_ins, stages, silent, globals }
    }
}

impl CheckedFunction {
    pub fn new(outer: &CheckedGlobals, part: Part) -> Self {
        let (mut found, mut strangers) = (Diagnostics::default(), Vec::new());
        let bodies = [&part];
        let module = Module::new(&outer.globals, &bodies);
        let function = module.global(part.header);
        let has_sound_blocks = structure::blocks::check(function, &mut found);
        function.body().for_each(|op| check_instruction(op, &mut found, &mut strangers));
        structure::functions::check_body(function, &mut found);
        structure::limits::check_variables(function.body(), &mut found);
        flow::check(function, has_sound_blocks, &mut found);
        interface::check_local_built_ins(function, &mut found);
        decorations::check(function.body(), &outer.options, &mut found);
        let unfit_stages = outer.stages.unfit_for(function, &outer.built_ins);
        Self { summary: Summary::of(function, &outer.carriers), diagnostics: found.0, strangers, unfit_stages, part }
    }
}

/// One mistake gives one error: a result that fails is marked faulty, and what uses it is not judged.
fn check_instruction(op: Instruction<'_>, found: &mut Diagnostics, strangers: &mut Vec<Stranger>) {
    if op.is_faulty() {
        return;
    }
    found.keep(structure::requirements::check(op));
    let opcode = op.op();
    let is_sound = if ids::check(op, found, strangers) {
        let is_sound = found.keep(check_meaning(op));
        if is_sound {
            // A pointer that is chosen where none may be is still a pointer of its type.
            found.keep(structure::pointers::check(op));
        }
        is_sound || opcode == Op::Function
    } else {
        let is_declaration = opcode.is_type() || opcode.is_constant() || opcode.is_variable() || opcode == Op::Function;
        !is_declaration && op.ty().is_some_and(|ty| ty.op().is_type())
    };
    if !is_sound {
        op.mark_faulty();
    }
}

fn check_meaning(op: Instruction<'_>) -> Checked {
    structure::preamble::check(op)?;
    structure::functions::check(op)?;
    flow::check_operands(op)?;
    instructions::check(op)
}
