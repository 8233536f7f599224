//! The rules that span functions. They read only summaries and roles, so most keystrokes do not reach them.

mod aliasing;
mod buffers;
mod resources;
mod role;
mod stages;
mod unused;

use std::sync::Arc;

pub(super) use resources::repeated_ids;
pub(super) use role::Role;
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{site_span, summary};
use super::directives::environment;
use super::effects::{Site, Summary};
use super::heads::{Heads, heads};
use super::name_span;
use super::order::Order;
use crate::base::db::{Db, Diagnostic, File, Piece};
use crate::languages::wgsl::builtins::Stage;
use crate::languages::wgsl::module::items;
use crate::languages::wgsl::syntax::Kind;

/// A place that typing does not move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    /// That of a declaration.
    Name(Piece),
    Body(Piece, Site),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Program {
    diagnostics: Vec<Diagnostic<Place>>,
    /// The functions that reach an operation that needs uniformity, and no cycle, and all that those call.
    pub analysed: FxHashSet<Piece>,
    pub calls_other_files: bool,
    /// The resources whose slot is taken twice in some entry point.
    pub colliding: FxHashSet<Piece>,
}

/// A file's functions, and all that they call in other files.
struct Calls<'db> {
    db: &'db dyn Db,
    file: File,
    is_naga: bool,
    heads: &'db Heads,
    summaries: FxHashMap<Piece, &'db Summary>,
    /// Callees come first.
    functions: Vec<Function<'db>>,
}

struct Function<'db> {
    piece: Piece,
    stage: Option<Stage>,
    summary: &'db Summary,
    /// The index of the callee of each of the summary's calls.
    callees: Vec<usize>,
    is_own: bool,
}

impl Function<'_> {
    fn place(&self, site: Site) -> Place {
        Place::Body(self.piece, site)
    }
}

impl Program {
    /// Not for queries.
    pub(super) fn diagnostics(&self, db: &dyn Db) -> impl Iterator<Item = Diagnostic> {
        let span = move |place| match place {
            Place::Name(item) => Some(name_span(db, item)),
            Place::Body(function, site) => site_span(db, function, site),
        };
        self.diagnostics.iter().filter_map(move |diagnostic| diagnostic.clone().map_places(span))
    }
}

#[salsa::tracked]
pub(super) fn program(db: &dyn Db, file: File) -> Arc<Program> {
    let own = items(db, file).iter().filter(|item| item.kind == Kind::Function).map(|item| item.piece);
    let mut summaries = FxHashMap::default();
    let Order { sorted, cycles } = Order::new(own, |function| {
        let summary = summary(db, function);
        summaries.insert(function, summary);
        summary.calls.iter().map(|call| call.callee)
    });
    let calls = Calls::new(db, file, &sorted, summaries);
    let calls_other_files = calls.functions.iter().any(|function| !function.is_own);
    let mut program = Program { analysed: calls.analysed(&cycles.cut), calls_other_files, ..Program::default() };
    let recursions = cycles.diagnostics(db, file, "calls").into_iter();
    program.diagnostics.extend(recursions.filter_map(|it| it.map_places(|name| Some(Place::Name(name.piece)))));
    program.diagnostics.extend(unused::hints(&calls));
    stages::check(&calls, &mut program.diagnostics);
    aliasing::check(&calls, &mut program.diagnostics);
    buffers::check(&calls, &mut program.diagnostics);
    resources::check(&calls, &mut program);
    Arc::new(program)
}

impl<'db> Calls<'db> {
    fn new(db: &'db dyn Db, file: File, sorted: &[Piece], summaries: FxHashMap<Piece, &'db Summary>) -> Self {
        let heads = heads(db, file);
        let indices: FxHashMap<Piece, usize> = sorted.iter().copied().zip(0..).collect();
        let function = |&piece: &Piece| {
            let summary = summaries[&piece];
            let callees = summary.calls.iter().map(|call| indices[&call.callee]).collect();
            let is_own = heads.index_of(piece).is_some() || piece.file(db) == file;
            Function { piece, stage: heads.role(db, piece).stage, summary, callees, is_own }
        };
        let functions = sorted.iter().map(function).collect();
        Self { db, file, is_naga: environment(db, file).is_naga, heads, summaries, functions }
    }

    fn role(&self, item: Piece) -> Role {
        self.heads.role(self.db, item)
    }

    fn analysed(&self, cut: &FxHashSet<Piece>) -> FxHashSet<Piece> {
        let is_in_cycle = self.spread(|function| cut.contains(&function.piece));
        let mut is_needed = self.spread(|function| function.summary.is_collective);
        let mut analysed = FxHashSet::default();
        for (index, function) in self.functions.iter().enumerate().rev() {
            if is_needed[index] && !is_in_cycle[index] {
                function.callees.iter().for_each(|&callee| is_needed[callee] = true);
                analysed.insert(function.piece);
            }
        }
        analysed
    }

    /// For each function, whether it or one that it reaches is `marked`.
    fn spread(&self, marked: impl Fn(&Function<'_>) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = Vec::with_capacity(self.functions.len());
        for function in &self.functions {
            found.push(marked(function) || function.callees.iter().any(|&callee| found.get(callee) == Some(&true)));
        }
        found
    }

    /// For each function, which of `count` things it or one that it reaches has. `own` gives their numbers.
    fn gather<Own: IntoIterator<Item = usize>>(&self, count: usize, own: impl Fn(&Function<'db>) -> Own) -> Sets {
        let width = count.div_ceil(64);
        let mut words = vec![0_u64; width * self.functions.len()];
        for (index, function) in self.functions.iter().enumerate() {
            let (earlier, row) = words.split_at_mut(index * width);
            own(function).into_iter().for_each(|number| row[number / 64] |= 1 << (number % 64));
            for &callee in function.callees.iter().filter(|&&callee| callee < index) {
                row.iter_mut().zip(&earlier[callee * width..][..width]).for_each(|(word, more)| *word |= more);
            }
        }
        Sets { width, words }
    }

    /// The file's own entry points, with their indices.
    fn entry_points(&self) -> impl Iterator<Item = (usize, &Function<'db>, Stage)> {
        let own = self.functions.iter().enumerate().filter(|(_, function)| function.is_own);
        own.filter_map(|(index, function)| Some((index, function, function.stage?)))
    }
}

/// A set of numbers for each function.
struct Sets {
    width: usize,
    words: Vec<u64>,
}

impl Sets {
    fn contains(&self, function: usize, number: usize) -> bool {
        self.words[function * self.width + number / 64] >> (number % 64) & 1 == 1
    }

    fn of(&self, function: usize) -> impl Iterator<Item = usize> {
        let row = self.words[function * self.width..][..self.width].iter().enumerate();
        row.flat_map(|(at, &word)| {
            let remainders = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remainders.take_while(|&word| word != 0).map(move |word| at * 64 + word.trailing_zeros() as usize)
        })
    }
}
