//! The cases of a switch: each falls through to at most one other, which is listed right after it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constructs::Structure;
use super::graph::targets;
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::wording::{Details, fault, require};

pub fn check(structure: &Structure<'_, '_>, header: usize, merge: usize) -> Checked {
    let block = &structure.graph.blocks[header];
    let cases: FxHashSet<usize> = block.successors.iter().copied().filter(|&case| case != merge).collect();
    let mut falls = FxHashMap::default();
    for &case in block.successors.iter().filter(|&&case| case != merge) {
        let outside = || {
            fault!(
                STRUCTURED_CONTROL_FLOW,
                block.label,
                "the case {} can be reached without the switch in {}",
                structure.label(case),
                block.label
            )
        };
        require!(
            structure.dominators.dominates(header, case),
            outside().noting(structure.label(case), "the case starts here")
        );
        falls.extend(falls_to(structure, (header, merge), case, &cases)?.map(|next| (case, next)));
    }
    let listed: Vec<_> =
        targets(block.terminator).filter_map(|operand| structure.graph.target(block.terminator, operand)).collect();
    let Some((&default, listed)) = listed.split_first() else { return Ok(()) };
    let is_default_listed = listed.contains(&default);
    for (position, case) in listed.iter().enumerate().filter(|&(position, case)| listed.get(position + 1) != Some(case))
    {
        // The default has no place in the list, so what counts is where it falls in turn.
        let next = falls
            .get(case)
            .and_then(|next| if *next == default && !is_default_listed { falls.get(next) } else { Some(next) });
        if let Some(&next) = next.filter(|&next| listed.get(position + 1) != Some(next)) {
            let (case, next) = (structure.label(*case), structure.label(next));
            return Err(fault!(
                STRUCTURED_CONTROL_FLOW,
                block.terminator,
                "the case {case} falls through to {next}, so it must be listed just before it"
            ));
        }
    }
    let mut sources = FxHashMap::default();
    for (&case, &next) in block.successors.iter().filter_map(|case| falls.get_key_value(case)) {
        if let Some(first) = sources.insert(next, case) {
            let [first, case, next] = [first, case, next].map(|block| structure.label(block));
            return Err(fault!(
                STRUCTURED_CONTROL_FLOW,
                next,
                "both {first} and {case} fall through to the case {next}, but only one may"
            ));
        }
    }
    Ok(())
}

/// The other case that this one branches to.
fn falls_to(
    structure: &Structure<'_, '_>,
    (header, merge): (usize, usize),
    case: usize,
    cases: &FxHashSet<usize>,
) -> Checked<Option<usize>> {
    let label = structure.label(case);
    let (mut pending, mut seen, mut next) = (vec![case], FxHashSet::from_iter([merge]), None);
    while let Some(block) = pending.pop() {
        if !seen.insert(block) {
            continue;
        }
        let target = structure.label(block);
        if structure.dominators.dominates(case, block) {
            pending.extend(&structure.graph.blocks[block].successors);
        } else if !cases.contains(&block) {
            let fault = || fault!(STRUCTURED_CONTROL_FLOW, label, "the case {label} leaves its switch for {target}");
            require!(
                structure.may_break(header, block),
                fault().advising("go to another case or the merge block, or break or continue the innermost loop")
            );
        } else if let Some(first) = next.replace(block) {
            return Err(fault!(
                STRUCTURED_CONTROL_FLOW,
                label,
                "the case {label} falls through to both {} and {target}",
                structure.label(first)
            ));
        }
    }
    Ok(next)
}
