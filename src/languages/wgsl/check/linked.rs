//! What joins a file's declarations, and how far an edit reaches through that.
//!
//! While an edit changes no name, no role and no summary, the rules on whole programs say what they said before. Then
//! only the edited declarations and their users are asked again, and salsa need not verify the others.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{checked, summary};
use super::directives::environment;
use super::effects::Summary;
use super::heads::{Heads, Seen, heads};
use super::meaning::head;
use super::order::cycles;
use super::program::{Program, program};
use super::uniformity::{self, Tags};
use crate::base::db::{
    Db, Diagnostic, File, Observation, Observed, Piece, Since, Successor, Survey, par_map, par_map_at_once,
};
use crate::languages::wgsl::module::{Table, is_composed, items};
use crate::languages::wgsl::syntax::{Kind, body_of, lowered_body};

pub(super) struct Linked {
    links: Arc<Links>,
    /// The indices of the heads that have diagnostics, in order.
    faulty: Vec<usize>,
}

struct Links {
    scope: Arc<ScopeVersion>,
    heads: Arc<Heads>,
    program: Arc<Program>,
    /// Those that have a body, in order.
    functions: Vec<Piece>,
    interfaces: FxHashMap<Piece, Interface>,
    /// With imports and directives, a body can also bear on other files and on module scope.
    is_alone: bool,
    /// By the index among the heads, and made at the first edit of a declaration. `None` if anything refers to another file.
    users: OnceLock<Option<Vec<Users>>>,
}

/// All that other functions see of one.
struct Interface {
    summary: Arc<Summary>,
    /// Only if the function takes part in uniformity analysis.
    tags: Option<Tags>,
}

/// What names a declaration.
#[derive(Default, Clone)]
struct Users {
    heads: Vec<Piece>,
    bodies: Vec<Piece>,
}

/// Stays the same allocation for as long as every name at module scope means what it did.
struct ScopeVersion;

#[salsa::tracked(no_eq)]
fn scope_version(db: &dyn Db, file: File) -> Arc<ScopeVersion> {
    _ = (items(db, file), Table::of(db, file).all(), environment(db, file), cycles(db, file));
    Arc::new(ScopeVersion)
}

/// Every body asks for the scope, so the other cores lower bodies until it is known.
fn settle_scope(db: &dyn Db, file: File) -> Arc<ScopeVersion> {
    const MANY_DECLARATIONS: usize = 500;
    let declarations = file.root(db).children(db);
    if declarations.len() >= MANY_DECLARATIONS && db.system().has_idle_core() {
        let is_known = AtomicBool::new(false);
        par_map_at_once(db, &[true, false], |db, &is_first| {
            if is_first {
                scope_version(db, file);
                return is_known.store(true, Ordering::Relaxed);
            }
            let bodies = declarations.iter().filter_map(|&declaration| body_of(db, declaration));
            bodies.take_while(|_| !is_known.load(Ordering::Relaxed)).for_each(|body| _ = lowered_body(db, body));
        });
    }
    scope_version(db, file).clone()
}

impl Linked {
    pub(super) fn program(&self) -> &Program {
        &self.links.program
    }

    pub(super) fn is_alone(&self) -> bool {
        self.links.is_alone
    }

    pub(super) fn declaration_diagnostics(&self, db: &dyn Db) -> Vec<Diagnostic> {
        let Heads { all, joint_faults, .. } = &*self.links.heads;
        let own = self.faulty.iter().flat_map(|&index| &head(db, all[index].0).diagnostics);
        joint_faults.iter().chain(own).cloned().collect()
    }
}

impl Survey for Linked {
    type Function = Piece;
    type Summary = ();

    fn new(db: &dyn Db, file: File) -> (Self, Vec<Piece>) {
        let scope = settle_scope(db, file);
        let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function).map(|item| item.piece);
        let summaries = par_map(db, &Vec::from_iter(functions), |db, &function| {
            _ = summary(db, function);
            body_of(db, function).map(|_| (function, checked(db, function).summary.clone()))
        });
        let summaries: Vec<_> = summaries.into_iter().flatten().collect();
        let functions: Vec<Piece> = summaries.iter().map(|(function, _)| *function).collect();
        let (heads, program) = (heads(db, file).clone(), program(db, file).clone());
        let tags = par_map(db, &functions, |db, &function| {
            program.analysed.contains(&function).then(|| uniformity::tags(db, function).clone())
        });
        let interface = |((function, summary), tags)| (function, Interface { summary, tags });
        let interfaces = summaries.into_iter().zip(tags).map(interface).collect();
        let faulty = heads.faulty.clone();
        let is_alone = !is_composed(db, file) && !program.calls_other_files;
        let users = OnceLock::new();
        let links = Links { scope, heads, program, functions: functions.clone(), interfaces, is_alone, users };
        (Self { links: Arc::new(links), faulty }, functions)
    }

    fn is_current(&self, _: &dyn Db, _: File) -> bool {
        self.is_alone()
    }

    fn observe(&self, db: &dyn Db, function: Piece) -> Observation<()> {
        let (body, checked) = (body_of(db, function), checked(db, function));
        let is_uniform =
            !self.program().analysed.contains(&function) || uniformity::diagnostics(db, function).is_empty();
        Observation {
            bodies: body.into_iter().collect(),
            summary: (),
            is_silent: checked.is_well_formed && is_uniform && !checked.is_broken && checked.diagnostics.is_empty(),
        }
    }

    fn summaries_hold(&self, db: &dyn Db, edited: &[(Piece, &())]) -> bool {
        self.links.interfaces_hold(db, &Vec::from_iter(edited.iter().map(|&(function, ())| function)))
    }

    fn succeed(&self, db: &dyn Db, file: File, since: &Since, silent: Vec<Observed<Self>>) -> Option<Successor<Self>> {
        let links = &self.links;
        let is_plain = links.is_alone && links.heads.joint_faults.is_empty() && !since.is_recut;
        if !is_plain || !Arc::ptr_eq(&links.scope, scope_version(db, file)) {
            return None;
        }
        let Reach { heads, bodies } = links.reach(db, file, &since.pieces)?;
        let looks_the_same = |&index: &usize| {
            let (item, seen) = &links.heads.all[index];
            Seen::of(head(db, *item)) == *seen
        };
        if !heads.iter().all(looks_the_same) || !links.interfaces_hold(db, &Vec::from_iter(bodies.iter().copied())) {
            return None;
        }
        let mut faulty: Vec<usize> = self.faulty.iter().copied().filter(|index| !heads.contains(index)).collect();
        faulty.extend(heads.iter().filter(|&&index| !head(db, links.heads.all[index].0).diagnostics.is_empty()));
        faulty.sort_unstable();

        let mut silent = silent.into_iter().filter(|(function, _)| !bodies.contains(function)).peekable();
        let inherit = |&function: &Piece| (function, silent.next_if(|(it, _)| *it == function).map(|(_, seen)| seen));
        let functions = links.functions.iter().map(inherit).collect();
        Some(Successor { survey: Self { links: links.clone(), faulty }, functions })
    }
}

/// What some edits may have changed: heads by their index, and bodies by their function.
#[derive(Default)]
struct Reach {
    heads: FxHashSet<usize>,
    bodies: FxHashSet<Piece>,
}

impl Links {
    fn interfaces_hold(&self, db: &dyn Db, functions: &[Piece]) -> bool {
        // Summaries first: equal ones mean equal calls, so the analysis of uniformity meets no new cycle.
        let summaries = par_map(db, functions, |db, it| checked(db, *it).summary == self.interfaces[it].summary);
        let tags_hold = |it: &Piece| self.interfaces[it].tags.iter().all(|tags| uniformity::tags(db, *it) == tags);
        !summaries.contains(&false) && functions.iter().all(tags_hold)
    }

    /// `None` if one of `edited` lies in another file.
    fn reach(&self, db: &dyn Db, file: File, edited: &FxHashSet<Piece>) -> Option<Reach> {
        let users = self.users.get_or_init(|| self.find_users()).as_ref()?;
        let (mut reach, mut pending) = (Reach::default(), Vec::new());
        for &piece in edited.iter().filter(|&&piece| piece != file.root(db)) {
            match piece.parent(db).filter(|parent| self.interfaces.contains_key(parent)) {
                Some(function) => _ = reach.bodies.insert(function),
                None => pending.push(piece),
            }
        }
        while let Some(item) = pending.pop() {
            let index = self.heads.index_of(item)?;
            if reach.heads.insert(index) {
                let Users { heads, bodies } = &users[index];
                pending.extend(heads);
                reach.bodies.extend(bodies.iter().chain(self.interfaces.contains_key(&item).then_some(&item)));
            }
        }
        Some(reach)
    }

    fn find_users(&self) -> Option<Vec<Users>> {
        let mut users = vec![Users::default(); self.heads.all.len()];
        for (user, seen) in &self.heads.all {
            for used in &seen.references {
                users[self.heads.index_of(*used)?].heads.push(*user);
            }
            for used in self.interfaces.get(user).into_iter().flat_map(|it| &it.summary.references) {
                users[self.heads.index_of(*used)?].bodies.push(*user);
            }
        }
        Some(users)
    }
}
