//! What a pointer that is chosen at run time may point to. These rules follow pointers across calls, so they see the
//! whole module, and run only where a capability allows such pointers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pointers::{has_logical_addressing, logical_class};
use crate::languages::spirv::grammar::{Capability, Op, StorageClass};
use crate::languages::spirv::module::{Id, Instruction, Module, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, require};

/// What is known of where a pointer comes from.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origin<'m> {
    is_variable: bool,
    /// Two different buffers that it may point into, or one, or none.
    buffers: [Option<Instruction<'m>>; 2],
    /// An access chain on the way that goes into a matrix.
    into_matrix: Option<Instruction<'m>>,
    /// It may be an array of blocks, as declared.
    is_block_array: bool,
}

pub fn check(module: &Module<'_>, found: &mut Diagnostics) {
    if !module.has(Capability::VariablePointersStorageBuffer) || !has_logical_addressing(module) {
        return;
    }
    let origins = trace(module);
    let mut blamed_chains = FxHashSet::default();
    for op in module.instructions().filter(|op| !op.is_faulty()) {
        if let Err(fault) = check_access(op, &origins).and_then(|()| check_pointer(op, &origins))
            && blamed_chains.insert(fault.place)
        {
            found.add(fault);
        }
    }
}

fn is_block_array(ty: Instruction<'_>) -> bool {
    types::is_array(ty) && ty.def(1).is_some_and(types::is_block)
}

fn holds_matrix(ty: Instruction<'_>) -> bool {
    types::find_within(ty, |part| part.op() == Op::TypeMatrix).is_some()
}

fn passes_matrix(chain: Instruction<'_>) -> bool {
    let Some((first, base)) = types::chain_start(chain) else { return false };
    let mut indices = (first..chain.operand_count()).map(|operand| chain.def(operand).and_then(types::integer));
    std::iter::successors(Some(base), |&ty| types::select(ty, indices.next()?)).any(|ty| ty.op() == Op::TypeMatrix)
}

impl<'m> Origin<'m> {
    fn of(op: Instruction<'m>) -> Self {
        let is_buffer =
            op.op().is_variable() && matches!(op.get(2), StorageClass::StorageBuffer | StorageClass::Workgroup);
        Self {
            is_variable: matches!(
                op.op(),
                Op::Select
                    | Op::Phi
                    | Op::Load
                    | Op::FunctionCall
                    | Op::ConstantNull
                    | Op::PtrAccessChain
                    | Op::UntypedPtrAccessChainKHR
            ),
            buffers: [is_buffer.then_some(op), None],
            into_matrix: passes_matrix(op).then_some(op),
            is_block_array: op.op().is_variable() && types::pointee_of(op).is_some_and(is_block_array),
        }
    }

    /// Adds what `source` passes on to `op`.
    fn joined(mut self, op: Instruction<'m>, source: Self) -> Self {
        for buffer in source.buffers.into_iter().flatten() {
            if !self.buffers.contains(&Some(buffer))
                && let Some(free) = self.buffers.iter_mut().find(|it| it.is_none())
            {
                *free = Some(buffer);
            }
        }
        self.is_variable |= source.is_variable && !op.op().is_variable();
        self.into_matrix = self.into_matrix.or(source.into_matrix);
        self.is_block_array |= source.is_block_array && types::chain_start(op).is_none();
        self
    }
}

/// Each pair is a value, and a result that it can become.
fn flows<'m>(module: &'m Module<'m>) -> Vec<(Id, Instruction<'m>)> {
    let mut flows = Vec::new();
    for op in module.instructions().filter(|op| !op.is_faulty()) {
        match op.op() {
            Op::ReturnValue => flows.extend(op.function().map(|function| (op.id(0), function))),
            Op::Store => {
                let base = |pointer: &Instruction<'m>| {
                    pointer.def(2).filter(|base| {
                        logical_class(*base).is_some()
                            && pointer.op() != Op::Load
                            && !pointer.op().is_variable()
                            && base.comes_before(*pointer)
                    })
                };
                let variable = std::iter::successors(op.def(0), base).last().filter(|root| root.op().is_variable());
                flows.extend(variable.map(|variable| (op.id(1), variable)));
            }
            Op::FunctionCall => {
                let parameters =
                    op.def(2).into_iter().flat_map(Instruction::body).take_while(|it| it.op() != Op::Label);
                let parameters = parameters.filter(|it| it.op() == Op::FunctionParameter);
                flows.extend((3..op.operand_count()).map(|operand| op.id(operand)).zip(parameters));
                flows.push((op.id(2), op));
            }
            _ if logical_class(op).is_some() => flows.extend(op.references().map(|(_, id)| (id, op))),
            _ => {}
        }
    }
    flows
}

/// The origin of every logical pointer. Each can change only a few times, so the work is linear.
fn trace<'m>(module: &'m Module<'m>) -> FxHashMap<Id, Origin<'m>> {
    let pointers = module.instructions().filter(|&op| !op.is_faulty() && logical_class(op).is_some());
    let mut pending: Vec<_> = pointers.map(|op| (op.result(), Origin::of(op))).collect();
    let mut origins: FxHashMap<_, _> = pending.iter().copied().collect();
    let mut users = FxHashMap::<Id, Vec<Instruction<'m>>>::default();
    for (source, user) in flows(module).into_iter().filter(|(source, _)| origins.contains_key(source)) {
        users.entry(source).or_default().push(user);
    }
    while let Some((id, source)) = pending.pop() {
        for &user in users.get(&id).into_iter().flatten() {
            let Some(origin) = origins.get_mut(&user.result()) else { continue };
            let joined = origin.joined(user, source);
            if std::mem::replace(origin, joined) != joined {
                pending.push((user.result(), joined));
            }
        }
    }
    origins
}

fn check_access(op: Instruction<'_>, origins: &FxHashMap<Id, Origin<'_>>) -> Checked {
    let (operand, data) = match op.op() {
        Op::ArrayLength => (2, None),
        Op::UntypedArrayLengthKHR => (3, None),
        Op::Load => (2, Some(known!(op.ty()))),
        Op::Store => (0, Some(known!(op.def(1).and_then(Instruction::ty)))),
        _ => return Ok(()),
    };
    let pointer =
        known!(op.def(operand).filter(|it| origins.get(&it.result()).is_some_and(|origin| origin.is_variable)));
    let wrong = |so: &str| fault!(LOGICAL_POINTER, op, "{pointer} is a variable pointer, so {so}").on_operand(operand);
    let Some(data) = data else { return Err(wrong("the length of its array cannot be asked for")) };
    let is_untyped = known!(pointer.ty()).op() == Op::TypeUntypedPointerKHR;
    require!(!is_untyped || !holds_matrix(data), wrong("it cannot be used to reach a matrix"));
    Ok(())
}

fn check_pointer(op: Instruction<'_>, origins: &FxHashMap<Id, Origin<'_>>) -> Checked {
    let origin = known!(origins.get(&op.result()).filter(|origin| origin.is_variable && op.op() != Op::Function));
    let wrong = |at, what: &str| {
        fault!(LOGICAL_POINTER, at, "{op} is a variable pointer, so it cannot point {what}")
            .noting(op, "it is made here")
    };
    if let [Some(one), Some(other)] = origin.buffers
        && matches!(op.op(), Op::Select | Op::Phi)
        && !op.module.has(Capability::VariablePointers)
    {
        return Err(
            wrong(op, &format!("into both {one} and {other}")).advising("declare the capability `VariablePointers`")
        );
    }
    let pointee = types::pointee_of(op);
    require!(!pointee.map_or(origin.is_block_array, is_block_array), wrong(op, "to an array of blocks"));
    require!(!pointee.is_some_and(holds_matrix), wrong(op, "to a matrix, or to what holds one"));
    let may_be_column =
        pointee.is_none_or(|ty| types::numbers(ty).is_some_and(|(scalar, _)| scalar.op() == Op::TypeFloat));
    origin.into_matrix.filter(|_| may_be_column).map_or(Ok(()), |chain| Err(wrong(chain, "into a matrix")))
}
