//! A function's blocks and the edges between them. Blocks go by their index, in the order of the text.

use smallvec::SmallVec;

use crate::languages::spirv::grammar::Op;
use crate::languages::spirv::module::Instruction;

pub struct Block<'m> {
    pub label: Instruction<'m>,
    pub terminator: Instruction<'m>,
    pub header: Option<Header<'m>>,
    /// Each once, in the order of the terminator's operands.
    pub successors: SmallVec<[usize; 2]>,
    /// Each once, sorted.
    pub predecessors: SmallVec<[usize; 2]>,
}

/// What a block's merge instruction says.
#[derive(Clone, Copy)]
pub struct Header<'m> {
    pub instruction: Instruction<'m>,
    pub merge: usize,
    /// Only a loop has one.
    pub continue_target: Option<usize>,
}

pub struct Graph<'m> {
    pub blocks: Vec<Block<'m>>,
}

/// The operands of a terminator that are labels.
pub fn targets(terminator: Instruction<'_>) -> impl Iterator<Item = usize> {
    match terminator.op() {
        Op::Branch => (0..1).step_by(1),
        Op::BranchConditional => (1..3).step_by(1),
        Op::Switch => (1..terminator.operand_count()).step_by(2),
        _ => (0..0).step_by(1),
    }
}

impl<'m> Graph<'m> {
    /// `None` if some edge leads to no block of this function, which is an error of its own.
    pub fn of(function: Instruction<'m>) -> Option<Self> {
        let (mut graph, mut merges) = (Self { blocks: Vec::new() }, Vec::new());
        for op in function.body() {
            match op.op() {
                Op::Label if op.is_first_definition() && !op.is_malformed() => {
                    let (successors, predecessors) = Default::default();
                    graph.blocks.push(Block { label: op, terminator: op, header: None, successors, predecessors });
                }
                Op::Label => return None,
                Op::SelectionMerge | Op::LoopMerge => merges.push((graph.blocks.len().checked_sub(1)?, op)),
                opcode if opcode.is_terminator() => graph.blocks.last_mut()?.terminator = op,
                _ => {}
            }
        }
        for (block, instruction) in merges {
            let continue_target =
                if instruction.op() == Op::LoopMerge { Some(graph.target(instruction, 1)?) } else { None };
            graph.blocks[block].header =
                Some(Header { instruction, merge: graph.target(instruction, 0)?, continue_target });
        }
        for from in 0..graph.blocks.len() {
            let terminator = Some(graph.blocks[from].terminator).filter(|it| !it.is_malformed())?;
            for operand in targets(terminator) {
                let to = graph.target(terminator, operand)?;
                if graph.blocks[to].predecessors.last() != Some(&from) {
                    graph.blocks[to].predecessors.push(from);
                    graph.blocks[from].successors.push(to);
                }
            }
        }
        Some(graph)
    }

    /// The block that an operand names.
    pub fn target(&self, op: Instruction<'m>, operand: usize) -> Option<usize> {
        self.index_of(op.def(operand).filter(|_| !op.is_malformed())?)
    }

    /// The block that a label starts.
    pub fn index_of(&self, label: Instruction<'_>) -> Option<usize> {
        (label.op() == Op::Label).then(|| self.block_holding(label))?
    }

    /// `None` for a global or a parameter.
    pub fn block_holding(&self, op: Instruction<'_>) -> Option<usize> {
        let is_here = self.blocks.first()?.label.place().part == op.place().part;
        is_here.then(|| self.blocks.partition_point(|block| block.label.place() <= op.place()).checked_sub(1))?
    }

    /// The edges that structure follows: a header also leads to its merge block and its continue target.
    pub fn structural_successors(&self, block: usize) -> impl Iterator<Item = usize> {
        let Block { header, successors, .. } = &self.blocks[block];
        let declared = header.iter().flat_map(|header| std::iter::once(header.merge).chain(header.continue_target));
        declared.chain(successors.iter().copied())
    }
}
