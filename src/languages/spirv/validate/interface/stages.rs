//! The rules that hold for a function because of the entry points that reach it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::BuiltIns;
use crate::languages::spirv::grammar::{Decoration, Enumerant, ExecutionMode, ExecutionModel, FPFastMathMode, Op};
use crate::languages::spirv::module::{EntryPoint, Instruction, Module};
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, require, standalone};
use crate::languages::spirv::validate::{Checked, flow, instructions};

/// With more stages than this, trying each on every function costs more than trying those that reach it each time.
const MAX_TRIED_AHEAD: usize = 16;

/// The entry points, sorted into those with the same model and the same kinds of mode.
pub struct Stages {
    by_entry_point: Vec<usize>,
    /// The first entry point of each stage.
    examples: Vec<usize>,
}

impl Stages {
    pub fn of(module: &Module<'_>) -> Self {
        let (mut stages, mut numbers) =
            (Self { by_entry_point: Vec::new(), examples: Vec::new() }, FxHashMap::default());
        for (index, entry) in module.entry_points().iter().enumerate() {
            let mut modes: Vec<_> = module.modes(entry.function).map(as_rules_see_it).collect();
            modes.sort_unstable();
            let stage = *numbers.entry((entry.model, modes)).or_insert_with(|| {
                stages.examples.push(index);
                stages.examples.len() - 1
            });
            stages.by_entry_point.push(stage);
        }
        stages
    }

    pub fn of_entry_point(&self, index: usize) -> usize {
        self.by_entry_point[index]
    }

    /// The stages that may find fault with a function, in order. This does not depend on who calls it.
    pub fn unfit_for(&self, function: Instruction<'_>, built_ins: &BuiltIns) -> Vec<usize> {
        let is_unfit = |stage: &usize| {
            let mut found = Diagnostics::default();
            check(function, &function.module.entry_points()[self.examples[*stage]], built_ins, &mut found);
            !found.0.is_empty()
        };
        (0..self.examples.len()).filter(|stage| self.examples.len() > MAX_TRIED_AHEAD || is_unfit(stage)).collect()
    }
}

/// A mode, with its value where the rule of an instruction reads that.
fn as_rules_see_it(mode: Instruction<'_>) -> (u32, u32) {
    let limits_a_mesh = matches!(mode.get(1), ExecutionMode::OutputVertices | ExecutionMode::OutputPrimitivesEXT);
    (mode.word(1), if limits_a_mesh { mode.word(2) } else { 0 })
}

/// Reports each fault once, for the first of the entry points that it concerns.
pub fn report_stages<'e>(
    function: Instruction<'_>,
    entry_points: impl Iterator<Item = &'e EntryPoint>,
    built_ins: &BuiltIns,
    found: &mut Diagnostics,
) {
    let mut seen = FxHashSet::default();
    for entry in entry_points {
        let mut own = Diagnostics::default();
        check(function, entry, built_ins, &mut own);
        for fault in own.0.into_iter().filter(|fault| seen.insert((fault.place, fault.message.clone()))) {
            found.add(Box::new(fault).noting(function.module.global(entry.index), "this entry point reaches it"));
        }
    }
}

fn check(function: Instruction<'_>, entry: &EntryPoint, built_ins: &BuiltIns, found: &mut Diagnostics) {
    let module = function.module;
    let has_fast_math_default = entry.mode(module, ExecutionMode::FPFastMathDefault).is_some();
    let mut judged_built_ins = FxHashSet::default();
    for op in std::iter::once(function).chain(function.body()).filter(|op| !op.is_faulty()) {
        found.keep(built_ins.check_use(op, entry, &mut judged_built_ins));
        if op == function || op.references().any(|(_, id)| module.def(id).is_none()) {
            continue;
        }
        if let Err(mut fault) = check_terminator(op, entry.model).and_then(|()| instructions::check_reached(op, entry))
        {
            if fault.place == op.place() {
                (fault.place, fault.operand) = (function.place(), None);
            }
            found.add(fault.noting(op, "the instruction is here"));
        }
        if has_fast_math_default {
            found.keep(check_fast_math(op));
        }
    }
    if entry.mode(module, ExecutionMode::MaximallyReconvergesKHR).is_some() {
        found.keep(flow::check_reconvergence(function));
        function.body().for_each(|op| _ = found.keep(check_no_repacking(op)));
    }
}

/// Invocations cannot reconverge after an instruction that may deal them out to other subgroups.
fn check_no_repacking(op: Instruction<'_>) -> Checked {
    let repacks = matches!(
        op.op(),
        Op::TraceRayKHR
            | Op::TraceRayMotionNV
            | Op::ExecuteCallableKHR
            | Op::ReportIntersectionKHR
            | Op::ReorderThreadWithHintNV
            | Op::ReorderThreadWithHintEXT
            | Op::ReorderThreadWithHitObjectNV
            | Op::ReorderThreadWithHitObjectEXT
            | Op::HitObjectTraceRayEXT
            | Op::HitObjectTraceRayMotionEXT
            | Op::HitObjectReorderExecuteShaderEXT
            | Op::HitObjectTraceReorderExecuteEXT
            | Op::HitObjectTraceMotionReorderExecuteEXT
    );
    let fault = || {
        fault!(
            EXECUTION_MODE,
            op,
            "`{}` may regroup invocations, so it cannot be used under `MaximallyReconvergesKHR`",
            op.op()
        )
    };
    require!(!repacks, fault().citing(standalone!("MaximallyReconvergesKHR-09565")));
    Ok(())
}

fn check_terminator(op: Instruction<'_>, model: ExecutionModel) -> Checked {
    let needed = match op.op() {
        Op::Kill | Op::TerminateInvocation => ExecutionModel::Fragment,
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => ExecutionModel::AnyHitKHR,
        _ => return Ok(()),
    };
    require!(
        model == needed,
        fault!(
            EXECUTION_MODEL,
            op,
            "`{}` is only for `{needed}` entry points, but a `{model}` one reaches it",
            op.op()
        )
    );
    Ok(())
}

/// `FPFastMathDefault` replaces the older ways to say the same, on the instruction or on a constant that it uses.
fn check_fast_math(op: Instruction<'_>) -> Checked {
    let constants = op.references().filter_map(|(operand, _)| op.def(operand)).filter(|used| used.function().is_none());
    let is_older = |decoration, value| {
        decoration == Decoration::NoContraction
            || decoration == Decoration::FPFastMathMode && FPFastMathMode(value).has(FPFastMathMode::Fast)
    };
    let older = known!(
        std::iter::once(op)
            .chain(constants)
            .flat_map(Instruction::decorations)
            .find(|it| is_older(it.decoration, it.value()))
    );
    let name = if older.decoration == Decoration::NoContraction { "NoContraction" } else { "FPFastMathMode Fast" };
    let fault = fault!(EXECUTION_MODE, op, "`{name}` cannot be used by an entry point that has `FPFastMathDefault`");
    Err(fault.noting(older.source, "the decoration is here"))
}
