//! Mends a checked text after edits to its bodies, or to the operands of one declaration or decoration.
//!
//! An instruction's verdict rests on the ids that it refers to, however indirectly, and on their decorations. So only
//! what leads to the edited id is checked again. Where a rule could reach it by another way, nothing is mended.

use std::sync::Arc;

use rowan::{GreenNode, TextRange};
use rustc_hash::FxHashSet;

use super::analysis::{Function, Skeleton, Text, link};
use super::assembly::{Assembled, Statement, assemble_one, line_break, statements};
use super::grammar::Op;
use super::module::{Globals, Id, Instruction, Module};
use crate::base::db::{Db, File, Piece, par_map};
use crate::base::syntax::is_equal;

/// Each pass over the globals follows one more reference to a later id, and few modules have any.
const MAX_PASSES: usize = 3;

/// The words of the ids whose meaning may have changed.
type Affected = FxHashSet<u32>;

/// `edited` may hold pieces of other files too.
pub fn amend(db: &dyn Db, file: File, earlier: &Arc<Text>, edited: &[Piece]) -> Option<Arc<Text>> {
    let root = file.root(db);
    let (skeleton, affected) = match edited.contains(&root) {
        true => amend_skeleton(&earlier.skeleton, root.green(db))?,
        false => (earlier.skeleton.clone(), Affected::default()),
    };
    let edited: FxHashSet<Piece> = edited.iter().copied().collect();
    let bodies = root.children(db).iter().zip(&earlier.functions).enumerate();
    let is_stale =
        |body: &Piece, function: &Function| edited.contains(body) || mentions(&skeleton, function, &affected);
    let stale: Vec<_> = bodies.filter(|(_, (body, function))| is_stale(body, function)).collect();
    let checked = par_map(db, &stale, |db, &(index, (&body, _))| (index, skeleton.check_body(db, body)));

    let (mut functions, mut links_hold) = (earlier.functions.clone(), affected.is_empty());
    for (index, function) in checked {
        links_hold &= function.checked.summary == functions[index].checked.summary;
        functions[index] = function;
    }
    let linkage = if links_hold { earlier.linkage.clone() } else { link(&skeleton, &functions) };
    Some(Arc::new(Text { skeleton, functions, linkage }))
}

fn mentions(skeleton: &Skeleton, function: &Function, affected: &Affected) -> bool {
    if affected.is_empty() {
        return false;
    }
    let bodies = [&function.checked.part];
    let module = Module::new(&skeleton.checked.globals, &bodies);
    let header = module.global(bodies[0].header);
    // A look at the bare words is quicker, but takes some literals for ids.
    let may_mention = bodies[0].words.iter().any(|word| affected.contains(word));
    touches(header, affected) || may_mention && header.body().any(|op| touches(op, affected))
}

fn amend_skeleton(earlier: &Skeleton, tree: &GreenNode) -> Option<(Arc<Skeleton>, Affected)> {
    let (old_range, statement) = only_changed_statement(&earlier.tree, tree).filter(|_| earlier.errors.is_empty())?;
    let (old, new_end) = (&earlier.checked.globals, statement.range().end());
    let index = old.part.records.partition_point(|record| record.range.start() < old_range.start());
    let replaced = old.part.records[index..].iter().take_while(|record| record.range.start() < old_range.end());
    let Assembled { part: new, errors, .. } = assemble_one(statement, (&old.part, &earlier.numbers));
    if replaced.count() != 1 || new.records.len() != 1 || !new.names.is_empty() || !errors.is_empty() {
        return None;
    }
    let part = old.part.replacing(index, &new, |range| range - old_range.end() + new_end);
    let globals = Globals::new(part, old.environment, old.version);

    let (old_module, module) = (Module::new(old, &[]), Module::new(&globals, &[]));
    let affected = affected_by(old_module.global(index as u32), module.global(index as u32))?;
    let mut is_affected: Vec<bool> = module.globals().map(|global| touches(global, &affected)).collect();
    is_affected[index] = true;
    let skeleton = Skeleton {
        tree: tree.clone(),
        checked: earlier.checked.again(globals, |index| is_affected[index]),
        numbers: earlier.numbers.clone(),
        errors: Vec::new(),
        bodies: earlier.bodies.clone(),
        line_break: line_break(tree),
    };
    Some((Arc::new(skeleton), affected))
}

/// Where it lay, and what it is now. Nothing before it may have moved, and all after it must have moved alike.
fn only_changed_statement<'t>(old: &GreenNode, new: &'t GreenNode) -> Option<(TextRange, Statement<'t>)> {
    let (mut old, mut new) = (statements(old), statements(new));
    let (before, after) =
        old.by_ref().zip(new.by_ref()).find(|(a, b)| a.offset != b.offset || !is_equal(a.node, b.node))?;
    let has_followed = |a: &Statement<'_>, b: &Statement<'_>| {
        a.offset + after.range().end() == b.offset + before.range().end() && is_equal(a.node, b.node)
    };
    let rest_holds = old.all(|a| new.next().is_some_and(|b| has_followed(&a, &b))) && new.next().is_none();
    (before.offset == after.offset && rest_holds).then_some((before.range(), after))
}

/// `None` if the change may bear on more than the users of one id.
fn affected_by(old: Instruction<'_>, new: Instruction<'_>) -> Option<Affected> {
    let opcode = new.op();
    if (old.op(), old.all_words()) == (opcode, new.all_words()) {
        return Some(Affected::default());
    }
    // Ids are numbered as they first appear.
    if old.op() != opcode || old.result() != new.result() || !unseen_ids(old).eq(unseen_ids(new)) {
        return None;
    }
    let subject = match opcode {
        Op::Decorate | Op::MemberDecorate if old.id(0) == new.id(0) => new.id(0),
        // These decide how later literals are read.
        Op::TypeInt | Op::TypeFloat => return None,
        _ if opcode.is_type() || opcode.is_constant() || opcode.is_variable() => new.result(),
        _ => return None,
    };
    users_of(new.module, subject)
}

/// The ids in an instruction that no earlier one defines.
fn unseen_ids(op: Instruction<'_>) -> impl Iterator<Item = Id> {
    let is_unseen = move |id: &Id| op.module.declaration(*id).is_none_or(|definition| !definition.comes_before(op));
    op.references().map(|(_, id)| id).filter(is_unseen)
}

/// `subject`, and all the globals that lead to it.
fn users_of(module: &Module<'_>, subject: Id) -> Option<Affected> {
    let mut affected = Affected::from_iter([subject.word]);
    for _ in 0..MAX_PASSES {
        let known = affected.len();
        for global in module.globals().filter(|global| global.result() != Id::NONE || joins_ids(global.op())) {
            if touches(global, &affected) {
                affected.insert(Some(global.result()).filter(|_| !joins_ids(global.op()))?.word);
            }
        }
        if affected.len() == known {
            return Some(affected);
        }
    }
    None
}

fn touches(op: Instruction<'_>, affected: &Affected) -> bool {
    affected.contains(&op.result().word) || op.references().any(|(_, id)| affected.contains(&id.word))
}

/// Whether the instruction makes one id bear on another that does not refer to it.
fn joins_ids(opcode: Op) -> bool {
    matches!(
        opcode,
        Op::DecorateId | Op::MemberDecorateIdEXT | Op::GroupDecorate | Op::GroupMemberDecorate | Op::ExecutionModeId
    )
}
