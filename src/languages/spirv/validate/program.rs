//! Puts the results of the three steps together. This runs at every keystroke, so it costs little for a function
//! that has no error.

use rustc_hash::FxHashMap;

use super::linkage::{Key, Owner, definitions};
use super::structure::ids::{self, Stranger};
use super::wording::{Details, Diagnostics, fault};
use super::{CheckedFunction, CheckedGlobals, Diagnostic, Linkage, check_meaning, instructions, interface, structure};
use crate::languages::spirv::module::{Instruction, Module, Part};

/// Trying an instruction with an id of another function may index the whole module, so few are tried.
const MAX_TRIALS: usize = 50;

pub struct Program<'p> {
    pub globals: &'p CheckedGlobals,
    pub functions: Vec<&'p CheckedFunction>,
    pub linkage: &'p Linkage,
}

/// Finds the instruction that an [`Owner`] stands for.
struct Owners<'m> {
    headers: Vec<Instruction<'m>>,
    listed: FxHashMap<usize, Vec<Instruction<'m>>>,
}

impl<'m> Owners<'m> {
    fn get(&mut self, Owner { function, ordinal }: Owner) -> Instruction<'m> {
        self.listed.entry(function).or_insert_with(|| definitions(self.headers[function]).collect())[ordinal]
    }
}

impl<'p> Program<'p> {
    pub fn parts(&self) -> Vec<&'p Part> {
        self.functions.iter().map(|function| &function.part).collect()
    }

    /// `module` has all of [`Self::parts`] in view.
    pub fn diagnostics(&self, module: &Module<'_>) -> Vec<Diagnostic> {
        let Self { globals, linkage, .. } = *self;
        let mut found = Diagnostics([&globals.diagnostics[..], &linkage.diagnostics].concat());
        let mut owners = Owners { headers: module.functions().collect(), listed: FxHashMap::default() };
        for &index in &linkage.doubtful_strangers {
            self.judge(module, globals.strangers[index], &mut owners, &mut found);
        }
        let is_clean =
            |it: &CheckedFunction| it.diagnostics.is_empty() && it.strangers.is_empty() && it.unfit_stages.is_empty();
        for (index, function) in self.functions.iter().enumerate().filter(|(_, function)| !is_clean(function)) {
            found.0.extend_from_slice(&function.diagnostics);
            for &stranger in &function.strangers {
                self.judge(module, stranger, &mut owners, &mut found);
            }
            let unfit =
                linkage.reached[index].iter().filter(|(stage, _)| function.unfit_stages.binary_search(stage).is_ok());
            let entry_points = unfit.map(|&(_, entry)| &module.entry_points()[entry]);
            interface::report_stages(owners.headers[index], entry_points, &globals.built_ins, &mut found);
        }
        for &(again, first) in &linkage.duplicates {
            found.add(ids::duplicate(owners.get(again), owners.get(first)));
        }
        for function in linkage.late_declarations.iter().map(|&index| owners.headers[index]) {
            let end = function.body().next_back().unwrap_or(function);
            let fault =
                fault!(SECTION_ORDER, end, "{function} has no blocks, so it must come before every function that has");
            found.add(fault.noting(function, "the function starts here"));
        }
        structure::variable_pointers::check(module, &mut found);
        if instructions::needs_whole_module(module) {
            found.0.extend(instructions::check_whole(module));
        }
        found.0
    }

    fn judge<'m>(&self, module: &'m Module<'m>, stranger: Stranger, owners: &mut Owners<'m>, found: &mut Diagnostics) {
        let Some(user) = module.at(stranger.place) else { return };
        let owner = self.linkage.owners.get(&Key::of(module, user.id(stranger.operand)));
        let (definition, is_among_first) = (owner.map(|&owner| owners.get(owner)), found.0.len() < MAX_TRIALS);
        let would_fit = || {
            let Some(definition) = definition.filter(|_| is_among_first) else { return true };
            let trial = module.with_alias(user.id(stranger.operand), definition.place());
            trial.at(stranger.place).is_none_or(|user| check_meaning(user).is_ok())
        };
        found.keep(ids::check_stranger(user, stranger.operand, definition, would_fit));
    }
}
