//! The rules that span functions. They read only the summaries of bodies.

mod entries;
mod globals;
mod nodes;
mod payloads;
mod root_signature;
mod stages;
mod varyings;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::entries::{Entry, entries, entry_points};
use super::analysis::{Outcome, outcome_of};
use super::reflection;
use super::rules::BINDING_OVERLAP;
use super::syntax::words::Modifiers;
use super::types::Item;
use super::unit::Unit;
use crate::base::db::{Db, Diagnostic};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::RECURSION;
use crate::compilation;
use crate::languages::c_family::{self, place};

/// How many instances of function templates are checked in one unit.
const MAX_FUNCTION_INSTANCES: usize = 10_000;

/// How many instances may each call the next, as in DXC.
const MAX_INSTANCE_CHAIN: u32 = 256;

/// All that some functions call or initialise, at any remove.
pub struct Reach<'db> {
    /// The roots come first.
    pub bodies: Vec<(Item, &'db Outcome)>,
    /// It may reach more than these.
    pub is_partial: bool,
}

impl<'db> Reach<'db> {
    pub fn from(db: &'db dyn Db, unit: &Unit, roots: impl IntoIterator<Item = Item>) -> Self {
        let mut seen = FxHashSet::default();
        let mut waiting: VecDeque<_> =
            roots.into_iter().filter(|root| seen.insert(root.clone())).map(|root| (root, 0)).collect();
        let (mut reach, mut instances) = (Reach { bodies: Vec::new(), is_partial: false }, 0);
        while let Some((item, chain)) = waiting.pop_front() {
            let is_instance = !item.instance.is_empty();
            instances += usize::from(is_instance);
            // A local struct's methods are checked with the body that holds them.
            if item.decl.is_local() {
                continue;
            }
            if is_instance
                && (item.instance.is_local()
                    || instances > MAX_FUNCTION_INSTANCES
                    || chain > MAX_INSTANCE_CHAIN
                    || is_specialized(unit, &item))
            {
                reach.is_partial = true;
                continue;
            }
            let outcome = outcome_of(db, unit, &item);
            reach.is_partial |= outcome.summary.is_partial;
            let has_initializer = |id| {
                unit.tree[id].modifiers.has(Modifiers::STATIC)
                    && unit.tree[id].variable().is_some_and(|it| it.initializer.is_some())
            };
            let statics = outcome
                .summary
                .uses
                .iter()
                .filter(|it| has_initializer(it.variable))
                .map(|it| Item::plain(it.variable));
            let next = outcome.summary.calls.iter().cloned().chain(statics).filter(|next| seen.insert(next.clone()));
            waiting.extend(next.map(|next| (next, if is_instance { chain + 1 } else { 0 })));
            reach.bodies.push((item, outcome));
        }
        reach
    }
}

/// Whether another body than the template's may serve this instance.
fn is_specialized(unit: &Unit, function: &Item) -> bool {
    let decl = &unit.tree[function.decl];
    let mut namesakes = unit.tree.named(decl.parent, decl.name.text).iter().map(|&id| &unit.tree[id]);
    namesakes
        .any(|other| other.template.as_ref().is_some_and(Vec::is_empty) || (other.is_out_of_line && !decl.has_body()))
}

/// The instances of templates that the unit's functions call.
pub fn instances(db: &dyn Db, unit: &Unit) -> Vec<Item> {
    let calls = unit.functions().flat_map(|function| &outcome_of(db, unit, &Item::plain(function)).summary.calls);
    let reach = Reach::from(db, unit, calls.filter(|call| !call.instance.is_empty()).cloned());
    reach.bodies.into_iter().map(|(item, _)| item).filter(|item| !item.instance.is_empty()).collect()
}

pub fn diagnostics(db: &dyn Db, unit: &Unit) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let entries = entries(unit);
    entries::check_declared(unit, &entries, &mut found);
    for entry in &entries {
        let reach = entry.reach(db, unit);
        if !unit.options.is_spirv {
            let used = reflection::used_registers(db, unit, &reach);
            root_signature::check(unit, &compilation::of(db, unit.file).flags, entry, &used, &mut found);
            for resource in used.iter().filter(|resource| resource.collides) {
                let message = format!(
                    "`{}` shares a register with another resource that `{}` uses",
                    resource.name, unit.tree[entry.function].name.text
                );
                found.push(c_family::Diagnostic::new(BINDING_OVERLAP, unit.tree[resource.decl].name.loc, message));
            }
        }
        if !entry.is_presumed {
            stages::check_signature(unit, entry, &mut found);
            stages::check_intrinsics(unit, compilation::of(db, unit.file), entry, &reach, &mut found);
            stages::check_patch_function(db, unit, entry, &mut found);
            payloads::check(unit, entry, &reach, &mut found);
            varyings::check(unit, entry, &mut found);
            check_recursion(unit, &reach, &mut found);
        }
    }
    globals::check(db, unit, &mut found);
    if unit.options.is_library {
        let is_exported = |&id: &_| {
            let modifiers = unit.tree[id].modifiers;
            modifiers.has(Modifiers::EXPORT) || (unit.options.exports_all && !modifiers.has(Modifiers::STATIC))
        };
        check_recursion(
            unit,
            &Reach::from(db, unit, unit.functions().filter(is_exported).map(Item::plain)),
            &mut found,
        );
    }
    found.into_iter().filter_map(place).chain(errors_in_instances(db, unit)).collect()
}

fn errors_in_instances(db: &dyn Db, unit: &Unit) -> Vec<Diagnostic> {
    let (checker, mut found) = (unit.checker(), Vec::new());
    for instance in instances(db, unit) {
        for error in outcome_of(db, unit, &instance).diagnostics.iter().filter(|it| it.severity == Severity::Error) {
            let owner = Item {
                decl: unit.tree[instance.decl].parent,
                instance: instance.instance.outside(instance.decl).clone(),
            };
            let name =
                checker.item_name(if instance.instance.frame_of(instance.decl).is_some() { &instance } else { &owner });
            found.push(Diagnostic { message: format!("{}, in `{name}`", error.message), ..error.clone() });
        }
    }
    found
}

/// Reports each function that a walk from the roots meets again while it is inside it.
fn check_recursion(unit: &Unit, reach: &Reach<'_>, found: &mut Vec<c_family::Diagnostic>) {
    let calls: FxHashMap<&Item, &[Item]> =
        reach.bodies.iter().map(|(item, outcome)| (item, &outcome.summary.calls[..])).collect();
    let mut is_open: FxHashMap<&Item, bool> = FxHashMap::default();
    for (root, _) in &reach.bodies {
        let mut stack = vec![(root, 0)];
        while let Some((function, position)) = stack.pop() {
            if position == 0 && is_open.contains_key(function) {
                continue;
            }
            let callee = calls.get(function).and_then(|all| all.get(position));
            is_open.insert(function, callee.is_some());
            let Some(callee) = callee else { continue };
            if is_open.get(callee) == Some(&true) {
                let (name, caller) = (unit.tree[callee.decl].name, unit.tree[function.decl].name);
                let through = if name == caller { String::new() } else { format!(", through `{}`", caller.text) };
                found.push(c_family::Diagnostic::new(
                    RECURSION,
                    name.loc,
                    format!("`{}` calls itself{through}", name.text),
                ));
            }
            stack.extend([(function, position + 1), (callee, 0)]);
        }
    }
}
