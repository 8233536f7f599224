//! What functions show of themselves to each other, and what follows from the graph of their calls.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::wording::{Details, Diagnostics, fault, standalone};
use super::{CheckedGlobals, Diagnostic, interface, structure};
use crate::languages::spirv::grammar::Op;
use crate::languages::spirv::module::{Id, Instruction, Module};

/// An id, in terms that hold across functions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Shared(u32),
    /// A name that the globals do not mention, which each function numbers by itself.
    Private(SmolStr),
}

impl Key {
    pub fn of(module: &Module<'_>, id: Id) -> Self {
        module
            .written_name(id)
            .filter(|_| id.part != 0)
            .map_or(Self::Shared(id.word), |name| Self::Private(name.clone()))
    }
}

/// It holds no places, so that most edits leave it as it was.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The result of each of the body's [`definitions`].
    defined: Vec<Key>,
    calls: Vec<Id>,
    /// The global variables that it uses.
    variables: Vec<Id>,
    has_blocks: bool,
}

/// The instructions of a body that are the first to define their result.
pub fn definitions(function: Instruction<'_>) -> impl Iterator<Item = Instruction<'_>> {
    function.body().filter(|op| op.result() != Id::NONE && op.is_first_definition())
}

/// The global variables, and the globals that refer to one, however indirectly.
pub fn carriers(module: &Module<'_>) -> FxHashSet<Id> {
    let mut carriers = FxHashSet::default();
    for global in module.globals().filter(|global| global.result() != Id::NONE && !global.is_faulty()) {
        if global.op().is_variable() || global.references().any(|(_, id)| carriers.contains(&id)) {
            carriers.insert(global.result());
        }
    }
    carriers
}

fn sorted(mut ids: Vec<Id>) -> Vec<Id> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

impl Summary {
    pub(super) fn of(function: Instruction<'_>, carriers: &FxHashSet<Id>) -> Self {
        let module = function.module;
        let (mut pending, mut seen, mut variables) = (Vec::new(), FxHashSet::default(), Vec::new());
        let mut visit = |user: Instruction<'_>, pending: &mut Vec<Id>| {
            pending.extend(
                user.references()
                    .map(|(_, id)| id)
                    .filter(|id| id.part == 0 && carriers.contains(id) && seen.insert(*id)),
            );
        };
        function.body().for_each(|op| visit(op, &mut pending));
        while let Some(carrier) = pending.pop().and_then(|id| module.declaration(id)) {
            variables.extend(carrier.op().is_variable().then(|| carrier.result()));
            visit(carrier, &mut pending);
        }
        let calls = function.body().filter(|op| op.op() == Op::FunctionCall).map(|call| call.id(2));
        Self {
            defined: definitions(function).map(|op| Key::of(module, op.result())).collect(),
            calls: sorted(calls.filter(|callee| callee.part == 0).collect()),
            variables: sorted(variables),
            has_blocks: structure::functions::has_blocks(function),
        }
    }
}

/// One of the [`definitions`] of a function.
#[derive(Clone, Copy)]
pub struct Owner {
    pub function: usize,
    pub ordinal: usize,
}

/// Functions are counted from 0, in order.
#[derive(Default)]
pub struct Linkage {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) owners: FxHashMap<Key, Owner>,
    /// Each id that a second function defines again, with its first definition.
    pub(super) duplicates: Vec<(Owner, Owner)>,
    /// The globals' uses of ids that are wrong, or that need a closer look.
    pub(super) doubtful_strangers: Vec<usize>,
    /// Functions without blocks that follow one with blocks.
    pub(super) late_declarations: Vec<usize>,
    /// For each entry point, the global variables in all the functions that it reaches.
    pub used_variables: Vec<Vec<Id>>,
    /// For each function, the stages that reach it, each with the first entry point that does.
    pub(super) reached: Vec<Vec<(usize, usize)>>,
}

impl Linkage {
    pub fn new(outer: &CheckedGlobals, summaries: &[&Summary]) -> Self {
        let module = &Module::new(&outer.globals, &[]);
        let mut linkage = Self { reached: vec![Vec::new(); summaries.len()], ..Self::default() };
        linkage.owners.reserve(summaries.iter().map(|summary| summary.defined.len()).sum());
        for (function, summary) in summaries.iter().enumerate() {
            for (ordinal, key) in summary.defined.iter().enumerate() {
                let first = *linkage.owners.entry(key.clone()).or_insert(Owner { function, ordinal });
                linkage.duplicates.extend((first.function != function).then_some((Owner { function, ordinal }, first)));
            }
        }
        for (index, stranger) in outer.strangers.iter().enumerate() {
            let user = module.global(stranger.place.index);
            let is_defined = linkage.owners.contains_key(&Key::of(module, user.id(stranger.operand)));
            linkage.doubtful_strangers.extend((!is_defined || !structure::ids::only_annotates(user)).then_some(index));
        }
        let after_first_definition = (0..summaries.len()).skip_while(|&index| !summaries[index].has_blocks);
        linkage.late_declarations = after_first_definition.filter(|&index| !summaries[index].has_blocks).collect();
        linkage.follow_calls(outer, module, summaries);
        linkage.check_bound(module);
        linkage
    }

    /// The bound of a text follows from its names, so an id that is written as a raw word can lie beyond it.
    fn check_bound(&mut self, module: &Module<'_>) {
        let named = module.shared.part.names.len();
        let bound = 1 + named + self.owners.len();
        let beyond = module.globals().find(|op| named > 0 && op.result().word as usize >= bound);
        self.diagnostics
            .extend(beyond.map(|op| *fault!(MALFORMED_OPERAND, op, "{op} is past the ids that the text names")));
    }

    fn follow_calls(&mut self, outer: &CheckedGlobals, module: &Module<'_>, summaries: &[&Summary]) {
        let functions: Vec<_> = module.globals().filter(|global| global.op() == Op::Function).collect();
        let numbers: FxHashMap<Id, usize> =
            functions.iter().map(|function| function.result()).zip(0..summaries.len()).collect();
        let callees =
            |summary: &&Summary| summary.calls.iter().filter_map(|callee| numbers.get(callee).copied()).collect();
        let mut graph = CallGraph {
            callees: summaries.iter().map(callees).collect(),
            visits: vec![Visit::default(); summaries.len()],
        };
        let called: FxHashSet<usize> = graph.callees.iter().flatten().copied().collect();
        let mut found = Diagnostics::default();
        for (index, entry) in module.entry_points().iter().enumerate() {
            let Some(&root) = numbers.get(&entry.function) else { continue };
            let (function, stage) = (functions[root], outer.stages.of_entry_point(index));
            let (reached, recursive) = graph.reach(root, index + 1);
            if called.contains(&root) {
                found.add(fault!(
                    ENTRY_POINT_DECLARATION,
                    function,
                    "{function} is an entry point, so no function may call it"
                ));
            } else if let Some(recursive) = recursive.filter(|_| module.is_vulkan()).map(|number| functions[number]) {
                let fault = fault!(
                    ENTRY_POINT_DECLARATION,
                    function,
                    "the entry point {function} reaches {recursive}, which is recursive"
                );
                found.add(
                    fault.noting(recursive, "this calls itself, directly or not").citing(standalone!("None-04634")),
                );
            }
            for &number in &reached {
                if self.reached[number].iter().all(|&(other, _)| other != stage) {
                    self.reached[number].push((stage, index));
                }
            }
            let used = sorted(reached.iter().flat_map(|&number| &summaries[number].variables).copied().collect());
            interface::check_used_variables(module, entry, &used, &mut found);
            self.used_variables.push(used);
        }
        self.diagnostics = found.0;
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    search: usize,
    is_on_path: bool,
}

struct CallGraph {
    callees: Vec<Vec<usize>>,
    visits: Vec<Visit>,
}

impl CallGraph {
    /// The functions that `root` reaches, and one of them that is recursive. Each search has its own number above 0.
    fn reach(&mut self, root: usize, search: usize) -> (Vec<usize>, Option<usize>) {
        let (mut reached, mut recursive, mut path) = (vec![root], None, vec![(root, self.callees[root].iter())]);
        self.visits[root] = Visit { search, is_on_path: true };
        while let Some((caller, callees)) = path.last_mut() {
            match callees.next() {
                Some(&callee) if self.visits[callee].search != search => {
                    self.visits[callee] = Visit { search, is_on_path: true };
                    reached.push(callee);
                    path.push((callee, self.callees[callee].iter()));
                }
                Some(&callee) => recursive = recursive.or(self.visits[callee].is_on_path.then_some(callee)),
                None => {
                    self.visits[*caller].is_on_path = false;
                    path.pop();
                }
            }
        }
        (reached, recursive)
    }
}
