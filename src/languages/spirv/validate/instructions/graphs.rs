//! Graphs of tensor operations: their types, entry points, inputs and outputs.

use rustc_hash::FxHashMap;

use super::judged;
use super::vocabulary::*;
use crate::languages::spirv::module::Module;

/// The operand of `OpTypeGraphARM` that holds its first input; the outputs follow the inputs.
const FIRST_PORT: usize = 2;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::TypeGraphARM => {
            let (inputs, ports) = (op.word(1), op.operand_count() - FIRST_PORT);
            let predicate = format_args!("needs types for {inputs} inputs and at least one output, but has {ports}");
            op.require(ports > inputs as usize, GRAPH_INTERFACE, predicate)?;
            (FIRST_PORT..op.operand_count()).try_for_each(|operand| {
                let port = op.type_named_by(operand)?;
                let is_tensor = types::without_array(port.ty).is_some_and(|ty| ty.op() == Op::TypeTensorARM);
                port.expect(is_tensor, "a tensor or an array of them").map(drop)
            })
        }
        Op::GraphConstantARM => op.output()?.is_declared_by(Op::TypeTensorARM).map(drop),
        Op::GraphARM => op.output()?.is_declared_by(Op::TypeGraphARM).map(drop),
        Op::GraphEntryPointARM => entry_point(op),
        _ => Ok(()),
    }
}

fn entry_point(op: Instruction<'_>) -> Checked {
    let graph = op.judged(op.def(0))?;
    op.require(
        graph.op() == Op::GraphARM,
        GRAPH_INTERFACE,
        format_args!("needs a graph, but {graph} comes from `{}`", graph.op()),
    )?;
    let ty = op.judged(graph.ty().filter(|ty| ty.op() == Op::TypeGraphARM))?;
    let (given, needed) = (op.operand_count() - 2, ty.operand_count() - FIRST_PORT);
    op.require(
        given == needed,
        GRAPH_INTERFACE,
        format_args!("lists {given} variables, but {graph} has {needed} inputs and outputs"),
    )?;
    for operand in FIRST_PORT..op.operand_count() {
        let (variable, port) = (op.judged(op.def(operand))?, op.judged(ty.def(operand))?);
        let is_resource =
            variable.op() == Op::Variable && variable.get::<StorageClass>(2) == StorageClass::UniformConstant;
        let predicate =
            format_args!("makes {variable}, which must be a variable in `UniformConstant` to serve a graph");
        variable
            .require(is_resource, GRAPH_INTERFACE, predicate)
            .map_err(|fault| fault.noting(op, "it is listed here"))?;
        let held = op.value(operand)?.pointee()?;
        held.expect(held.ty == port, format_args!("{port}, as {ty} says"))?;
    }
    Ok(())
}

/// What needs the graph around an instruction, or the instructions before it.
pub fn check_module(module: &Module<'_>) -> Vec<Diagnostic> {
    if !module.has(Capability::GraphARM) {
        return Vec::new();
    }
    let (mut found, mut graph) = (Vec::new(), None);
    let (mut constants, mut ports) = (FxHashMap::default(), FxHashMap::default());
    for op in module.globals() {
        let earlier = match op.op() {
            Op::GraphARM => {
                graph = op.ty().filter(|_| !op.is_faulty());
                ports.clear();
                None
            }
            _ if op.is_faulty() => None,
            Op::GraphConstantARM => constants.insert(op.word(2), op),
            Op::GraphInputARM | Op::GraphSetOutputARM => {
                let place = if op.op() == Op::GraphInputARM { 2 } else { 1 };
                found.extend(graph.and_then(|ty| judged(port(op, place, ty)).err()).map(|fault| *fault));
                let element = op.constant(place + 1);
                let index = op.constant(place).filter(|_| element.is_some() || op.operand_count() == place + 1);
                let whole = index.and_then(|index| ports.get(&(op.op(), index, None)).copied());
                whole.or_else(|| ports.insert((op.op(), index?, element), op))
            }
            _ => None,
        };
        found.extend(earlier.map(|earlier| {
            *op.fault(GRAPH_INTERFACE, "repeats the index of an earlier one").noting(earlier, "it is first used here")
        }));
    }
    found
}

/// An input or an output, whose index lies at `place`, against the type of its graph.
fn port<'m>(op: Instruction<'m>, place: usize, graph: Instruction<'m>) -> Checked {
    let is_input = op.op() == Op::GraphInputARM;
    for operand in (place..op.operand_count()).take(2) {
        let index = op.value(operand)?.is(INT.bits(&[32]).scalar())?;
        if op.module.is_vulkan() {
            index.is_constant().cite(if is_input {
                standalone!("OpGraphInputARM-09931")
            } else {
                standalone!("OpGraphSetOutputARM-09932")
            })?;
        }
    }
    let Some(index) = op.constant(place) else { return Ok(()) };
    let outputs = FIRST_PORT + graph.word(1) as usize;
    let mut ports = if is_input { FIRST_PORT..outputs } else { outputs..graph.operand_count() };
    let count = ports.len();
    let beyond =
        || op.fault(GRAPH_INTERFACE, format_args!("has the index {index}, but {graph} has only {count} of these"));
    let mut ty = op.judged(graph.def(ports.nth(index as usize).ok_or_else(beyond)?))?;
    if op.operand_count() > place + 1 {
        op.require(
            types::is_array(ty),
            GRAPH_INTERFACE,
            format_args!("has an element index, but {ty} is not an array"),
        )?;
        if let Some((element, length)) = op.constant(place + 1).zip(types::length(ty)) {
            op.require(
                element < length,
                GRAPH_INTERFACE,
                format_args!("selects element {element} of {ty}, which has only {length}"),
            )?;
        }
        ty = op.judged(ty.def(1))?;
    }
    let value = if is_input { op.output()? } else { op.input(0)? };
    value.expect(value.ty == ty, format_args!("{ty}, as {graph} says")).map(drop)
}
