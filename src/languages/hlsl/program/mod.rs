//! The rules that span functions. They read only the summaries of bodies.

mod entries;
mod globals;
mod nodes;
mod payloads;
mod root_signature;
mod stages;
mod varyings;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::entries::{Entry, entries, entry_points};
use super::analysis::{Outcome, Outcomes};
use super::reflection;
use super::rules::BINDING_OVERLAP;
use super::syntax::ast::DeclId;
use super::syntax::words::Modifiers;
use super::types::Item;
use super::unit::Unit;
use crate::base::db::Diagnostic;
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::RECURSION;
use crate::languages::c_family::{self, place};
use crate::reflect::Stage;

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
    pub fn from(outcomes: Outcomes<'db>, roots: impl IntoIterator<Item = Item>) -> Self {
        let (unit, mut seen) = (outcomes.unit, FxHashSet::default());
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
            let outcome = outcomes.of(&item);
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
    let mut namesakes = unit.tree.named(decl.parent, &decl.name.text).iter().map(|&id| &unit.tree[id]);
    namesakes
        .any(|other| other.template.as_ref().is_some_and(Vec::is_empty) || (other.is_out_of_line && !decl.has_body()))
}

/// The instances of templates that some functions call, at any remove.
pub fn instances(outcomes: Outcomes<'_>, functions: &[DeclId]) -> Vec<Item> {
    let calls = functions.iter().flat_map(|&function| &outcomes.of(&Item::plain(function)).summary.calls);
    let reach = Reach::from(outcomes, calls.filter(|call| !call.instance.is_empty()).cloned());
    reach.bodies.into_iter().map(|(item, _)| item).filter(|item| !item.instance.is_empty()).collect()
}

/// What the rules that span functions found in a unit.
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// The entry points that had nothing to report, with the functions that each reaches.
    silent_entries: FxHashMap<Entry, Arc<[DeclId]>>,
    has_errors_in_instances: bool,
}

impl Findings {
    /// `earlier` are those of another version, with the functions whose outcomes may differ since, in order.
    pub fn new(outcomes: Outcomes<'_>, earlier: Option<(&Self, &[DeclId])>) -> Self {
        let (unit, mut found, mut silent_entries) = (outcomes.unit, Vec::new(), FxHashMap::default());
        let entries = entries(unit);
        entries::check_declared(unit, &entries, &mut found);
        // These also depend on declarations that no body names: a patch function, and resources that are not used.
        let is_unsteady =
            |entry: &Entry| entry.stage == Stage::Hull || unit.compilation.flags.has("-flegacy-resource-reservation");
        for entry in entries {
            let still_silent = earlier.filter(|_| !is_unsteady(&entry)).and_then(|(earlier, touched)| {
                earlier
                    .silent_entries
                    .get(&entry)
                    .filter(|reached| reached.iter().all(|it| touched.binary_search(it).is_err()))
            });
            let before = found.len();
            let reached = still_silent.cloned().unwrap_or_else(|| check_entry(outcomes, &entry, &mut found));
            silent_entries.extend((found.len() == before).then_some((entry, reached)));
        }
        globals::check(outcomes.db, unit, &mut found);
        check_exports(outcomes, &mut found);

        // An instance changes with its template, or with a type that its caller names.
        let checker = unit.checker();
        let callers = earlier
            .filter(|(earlier, touched)| {
                !earlier.has_errors_in_instances && !touched.iter().any(|&it| checker.is_in_template(it))
            })
            .map_or(&unit.functions[..], |(_, touched)| touched);
        let in_instances = errors_in_instances(outcomes, callers);
        let has_errors_in_instances = !in_instances.is_empty();
        Self {
            diagnostics: found.into_iter().filter_map(place).chain(in_instances).collect(),
            silent_entries,
            has_errors_in_instances,
        }
    }
}

/// Gives the functions that it reaches.
fn check_entry(outcomes: Outcomes<'_>, entry: &Entry, found: &mut Vec<c_family::Diagnostic>) -> Arc<[DeclId]> {
    let (unit, reach) = (outcomes.unit, entry.reach(outcomes));
    if !unit.options.is_spirv && has_registers_to_check(unit, entry, &reach) {
        let used = reflection::used_registers(outcomes.db, unit, &reach);
        root_signature::check(unit, &unit.compilation.flags, entry, &used, found);
        for resource in used.iter().filter(|resource| resource.collides) {
            let message = format!(
                "`{}` shares a register with another resource that `{}` uses",
                resource.name, unit.tree[entry.function].name.text
            );
            found.push(c_family::Diagnostic::new(BINDING_OVERLAP, unit.tree[resource.decl].name.loc, message));
        }
    }
    if !entry.is_presumed {
        stages::check_signature(unit, entry, found);
        stages::check_intrinsics(unit, &unit.compilation, entry, &reach, found);
        stages::check_patch_function(outcomes, entry, found);
        payloads::check(unit, entry, &reach, found);
        varyings::check(unit, entry, found);
        check_recursion(unit, &reach, found);
    }
    reach.bodies.iter().map(|(item, _)| item.decl).collect()
}

/// To work registers out takes all of the unit's resources, and only stated ones can overlap.
fn has_registers_to_check(unit: &Unit, entry: &Entry, reach: &Reach<'_>) -> bool {
    let is_stated =
        |id: DeclId| [id, unit.tree[id].parent].iter().any(|&it| unit.tree[it].registers().next().is_some());
    unit.tree[entry.function].attribute("RootSignature").is_some()
        || unit.compilation.flags.has("-rootsig-define")
        || reach.bodies.iter().flat_map(|(_, outcome)| &outcome.summary.uses).any(|used| is_stated(used.variable))
}

fn check_exports(outcomes: Outcomes<'_>, found: &mut Vec<c_family::Diagnostic>) {
    let unit = outcomes.unit;
    let is_exported = |&id: &DeclId| {
        let modifiers = unit.tree[id].modifiers;
        modifiers.has(Modifiers::EXPORT) || (unit.options.exports_all && !modifiers.has(Modifiers::STATIC))
    };
    if unit.options.is_library {
        check_recursion(unit, &Reach::from(outcomes, unit.functions().filter(is_exported).map(Item::plain)), found);
    }
}

fn errors_in_instances(outcomes: Outcomes<'_>, callers: &[DeclId]) -> Vec<Diagnostic> {
    let (unit, mut found) = (outcomes.unit, Vec::new());
    let checker = unit.checker();
    for instance in instances(outcomes, callers) {
        for error in outcomes.of(&instance).diagnostics.iter().filter(|it| it.severity == Severity::Error) {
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
                let (name, caller) = (unit.tree[callee.decl].name.clone(), unit.tree[function.decl].name.clone());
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
