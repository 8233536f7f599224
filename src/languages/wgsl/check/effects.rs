//! What a body does that concerns other functions: its calls, and the memory that it touches.

use rowan::TextRange;
use rustc_hash::FxHashMap;

use super::checker::Checker;
use super::expressions::Operand;
use crate::base::db::Piece;
use crate::base::diagnostic::Severity;
use crate::languages::wgsl::builtins::{Function, Stage};
use crate::languages::wgsl::syntax::ast::{ExprId, NameId};
use crate::languages::wgsl::types::Type;

/// The variable or pointer parameter that a reference or pointer leads into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Local(u32),
    Parameter(u32),
    Global(Piece),
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) struct Accesses {
    pub reads: bool,
    pub writes: bool,
}

impl Accesses {
    pub(super) const READ: Self = Self { reads: true, writes: false };
    pub(super) const WRITE: Self = Self { reads: false, writes: true };
    pub(super) const BOTH: Self = Self { reads: true, writes: true };

    pub(super) fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }

    pub(super) fn conflicts_with(self, other: Self) -> bool {
        (self.writes && (other.reads || other.writes)) || (self.reads && other.writes)
    }
}

/// A place in a body, by its number in [`Effects::sites`]. Typing elsewhere in the body leaves it the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Site(pub u32);

/// All that the rules on whole programs know of a body. Code that depends on unset flags shows only in `references`.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(super) struct Summary {
    /// Every declaration that it names.
    pub references: Vec<Piece>,
    /// The first call of each function, and every call that passes a pointer.
    pub calls: Vec<Call>,
    pub variables: Vec<VariableUse>,
    /// What it does itself through each pointer parameter.
    pub parameters: Vec<(u32, Accesses)>,
    /// Each view of an unsized buffer behind a parameter: the parameter, and the byte at which the view ends.
    pub views: Vec<(u32, u64, Site)>,
    /// The built-in functions that some stage lacks. `None` is a `discard`.
    pub restricted: Vec<(Option<&'static Function>, Site)>,
    /// It calls a built-in function that needs uniform control flow.
    pub is_collective: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Call {
    pub callee: Piece,
    pub site: Site,
    pub pointers: Vec<PointerArgument>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct PointerArgument {
    pub parameter: u32,
    pub root: Root,
    /// The size of the buffer that it leads to, if it has one.
    pub buffer_bytes: Option<u32>,
    pub site: Site,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct VariableUse {
    pub variable: Piece,
    pub site: Site,
    pub accesses: Accesses,
}

/// What a name or a call resolved to, as far as uniformity cares.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    /// A call of something broken, or of one function or another as the flags decide.
    Unknown,
    Local(u32),
    Global {
        is_mutable: bool,
    },
    /// A swizzle that names each component of its vector once.
    Permutation,
    /// By its place in [`Summary::calls`].
    Call(u32),
    /// By its place in [`Effects::builtins`].
    Builtin(u32),
}

/// A call of a built-in function that is not constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct BuiltinCall {
    pub function: &'static Function,
    /// Of a failure to be uniform here.
    pub severity: Option<Severity>,
    pub reads_mutable_memory: bool,
}

#[derive(Default)]
pub(super) struct Effects {
    pub summary: Summary,
    pub sites: Vec<TextRange>,
    /// By expression. Empty outside a body.
    pub roles: Vec<Role>,
    pub builtins: Vec<BuiltinCall>,
    /// The number of each local, by its name in its declaration.
    pub numbers: Vec<(NameId, u32)>,
    /// Each of `summary.references`. A function has its place in `summary.calls`, and a variable that in
    /// `summary.variables`, once it is there.
    places: FxHashMap<Piece, Option<u32>>,
}

impl Effects {
    pub(super) fn new(expressions: usize) -> Self {
        Self { roles: vec![Role::Plain; expressions], ..Self::default() }
    }

    fn site(&mut self, range: TextRange) -> Site {
        self.sites.push(range);
        Site(self.sites.len() as u32 - 1)
    }

    pub(super) fn set_role(&mut self, id: ExprId, role: Role) {
        if let Some(slot) = self.roles.get_mut(id.index()) {
            *slot = role;
        }
    }

    pub(super) fn refer_to(&mut self, item: Piece) {
        self.places.entry(item).or_insert_with(|| {
            self.summary.references.push(item);
            None
        });
    }

    pub(super) fn note_builtin(&mut self, id: ExprId, call: BuiltinCall) {
        self.set_role(id, Role::Builtin(self.builtins.len() as u32));
        self.builtins.push(call);
    }

    fn place_of(&self, item: Piece) -> Option<u32> {
        *self.places.get(&item)?
    }
}

impl Checker<'_> {
    pub(super) fn note_variable(&mut self, variable: Piece, range: TextRange) {
        let effects = &mut self.effects;
        if self.undecided == 0 && effects.place_of(variable).is_none() {
            let site = effects.site(range);
            effects.places.insert(variable, Some(effects.summary.variables.len() as u32));
            effects.summary.variables.push(VariableUse { variable, site, accesses: Accesses::default() });
        }
    }

    pub(super) fn note_access(&mut self, root: Option<Root>, accesses: Accesses) {
        let Effects { summary, places, .. } = &mut self.effects;
        match root.filter(|_| self.undecided == 0) {
            Some(Root::Global(variable)) => {
                if let Some(&Some(place)) = places.get(&variable) {
                    summary.variables[place as usize].accesses.add(accesses);
                }
            }
            Some(Root::Parameter(index)) => match summary.parameters.iter_mut().find(|(it, _)| *it == index) {
                Some((_, so_far)) => so_far.add(accesses),
                None => summary.parameters.push((index, accesses)),
            },
            _ => {}
        }
    }

    /// `None` unless the argument is a pointer into a known variable.
    pub(super) fn pointer_argument(
        &mut self,
        parameter: u32,
        argument: &Operand,
        id: ExprId,
    ) -> Option<PointerArgument> {
        let (Type::Pointer(pointer), Some(root)) = (&argument.ty, argument.root) else { return None };
        let buffer_bytes = if let Type::Buffer(bytes) = &pointer.store { bytes.fixed() } else { None };
        Some(PointerArgument { parameter, root, buffer_bytes, site: self.effects.site(self.tree[id].range) })
    }

    pub(super) fn note_view(&mut self, root: Option<Root>, end: u64, range: TextRange) {
        if let (Some(Root::Parameter(index)), 0) = (root, self.undecided) {
            let site = self.effects.site(range);
            self.effects.summary.views.push((index, end, site));
        }
    }

    pub(super) fn note_call(&mut self, id: ExprId, callee: Piece, pointers: Vec<PointerArgument>) {
        let (range, effects) = (self.range(id), &mut self.effects);
        if self.undecided > 0 {
            return;
        }
        let first = *effects.places.entry(callee).or_default().get_or_insert(effects.summary.calls.len() as u32);
        effects.set_role(id, Role::Call(first));
        if first as usize == effects.summary.calls.len() || !pointers.is_empty() {
            let site = effects.site(range);
            effects.summary.calls.push(Call { callee, site, pointers });
        }
    }

    /// `None` is a `discard`.
    pub(super) fn note_restricted(&mut self, function: Option<&'static Function>, range: TextRange) {
        if self.undecided == 0 && function.is_none_or(|it| !Stage::ALL.iter().all(|&stage| it.is_allowed_in(stage))) {
            let site = self.effects.site(range);
            self.effects.summary.restricted.push((function, site));
        }
    }
}
