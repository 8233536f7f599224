//! How uniformity flows through expressions and calls.

use smallvec::SmallVec;

use super::super::declarations::ports;
use super::super::effects::{BuiltinCall, Role};
use super::super::meaning::Signature;
use super::graph::{Node, Step};
use super::{Demand, Origin, Requirement, Walk, tags};
use crate::base::db::{Piece, Span};
use crate::languages::wgsl::builtins::{Collective, Direction, Sharing};
use crate::languages::wgsl::syntax::ast::{BinaryOperator, ExprId, ExprKind, UnaryOperator};
use crate::languages::wgsl::types::{Access, AddressSpace, Type};

#[derive(Clone, Copy)]
pub(super) enum Flow {
    Value(Node),
    /// An entry point's parameter, which depends on this source.
    Input(Node),
    Reference(Place),
    Pointer(Place),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub memory: Memory,
    /// Which part of the memory is meant.
    pub address: Node,
    /// It is all of its variable, so writing to it leaves nothing of the old value.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Memory {
    /// By its index in [`Walk::variables`].
    Variable(usize),
    /// Other invocations, or calls, may write it.
    Mutable,
    ReadOnly,
}

struct Call<'a> {
    id: ExprId,
    ids: &'a [ExprId],
    /// Each one's value, and where it leads if it is a pointer.
    arguments: &'a [(Node, Option<Place>)],
}

impl Walk<'_> {
    pub(super) fn parameters(&mut self, signature: &Signature) {
        let inputs = signature.stage.map(|stage| (stage, ports(signature, Direction::Input)));
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let flow = match (&inputs, &parameter.ty) {
                (Some((stage, ports)), _) => {
                    let own = ports.iter().filter(|port| port.index == index && !port.is_doubtful());
                    let sharing =
                        own.map(|port| port.io.builtin.map_or(Sharing::None, |builtin| builtin.sharing(*stage))).min();
                    match sharing.unwrap_or_default() {
                        Sharing::None => Flow::Input(Node::VARYING),
                        Sharing::Subgroup => Flow::Input(Node::PER_SUBGROUP),
                        Sharing::All => Flow::Value(Node::UNIFORM),
                    }
                }
                (None, Type::Pointer(pointer)) => {
                    let memory = match (pointer.space, pointer.access) {
                        (AddressSpace::Function, _) => {
                            self.outputs.push((index, self.graph.add(&[])));
                            self.new_variable(Node::contents(index))
                        }
                        (_, Access::Read) => Memory::ReadOnly,
                        _ => Memory::Mutable,
                    };
                    Flow::Pointer(Place { memory, address: Node::parameter(index), is_whole: true })
                }
                (None, _) => Flow::Value(Node::parameter(index)),
            };
            self.locals.push(flow);
        }
    }

    pub(super) fn new_variable(&mut self, contents: Node) -> Memory {
        self.variables.push(contents);
        Memory::Variable(self.variables.len() - 1)
    }

    /// The value of an expression, loaded if it is a reference. A pointer's value is its address.
    pub(super) fn value(&mut self, id: ExprId) -> Node {
        let flow = self.expression(id);
        self.loaded(flow, id)
    }

    pub(super) fn loaded(&mut self, flow: Flow, id: ExprId) -> Node {
        match flow {
            Flow::Value(node) | Flow::Input(node) | Flow::Pointer(Place { address: node, .. }) => node,
            Flow::Reference(place) => self.contents(place, id),
        }
    }

    fn contents(&mut self, place: Place, id: ExprId) -> Node {
        match place.memory {
            Memory::Variable(index) => {
                self.graph.join(place.address, self.variables.get(index).copied().unwrap_or(Node::UNIFORM))
            }
            Memory::Mutable => self.graph.add_step(Node::VARYING, Step::Memory, self.tree[id].range),
            Memory::ReadOnly => place.address,
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Node) {
        let Memory::Variable(index) = place.memory else { return };
        let Some(&old) = self.variables.get(index) else { return };
        let new = self.graph.join(value, self.control);
        let kept = if place.is_whole { Node::UNIFORM } else { self.graph.join(old, place.address) };
        self.variables[index] = self.graph.join(new, kept);
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Node {
        let value = self.value(id);
        if value == self.control { value } else { self.graph.add_step(value, Step::Condition, self.tree[id].range) }
    }

    pub(super) fn expression(&mut self, id: ExprId) -> Flow {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Path(_) => self.name(id),
            ExprKind::Call { arguments, .. } => self.call(id, &tree[arguments]),
            ExprKind::Parenthesized(inner) => self.expression(inner),
            ExprKind::Unary { operator, operand } => match (operator, self.expression(operand)) {
                (UnaryOperator::AddressOf, Flow::Reference(place)) => Flow::Pointer(place),
                (UnaryOperator::Dereference, Flow::Pointer(place)) => Flow::Reference(place),
                (_, flow) => Flow::Value(self.loaded(flow, operand)),
            },
            ExprKind::Binary { operator: BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr, left, right } => {
                let left = self.condition(left);
                let outer = std::mem::replace(&mut self.control, left);
                let right = self.value(right);
                self.control = outer;
                Flow::Value(right)
            }
            ExprKind::Binary { left, right, .. } => {
                let (left, right) = (self.value(left), self.value(right));
                Flow::Value(self.graph.join(left, right))
            }
            ExprKind::Index { base, index } => {
                let (base, index) = (self.expression(base), self.value(index));
                self.part(base, index)
            }
            ExprKind::Member { base, .. } => match (self.expression(base), self.checked.roles[id.index()]) {
                (Flow::Reference(place) | Flow::Pointer(place), Role::Permutation) => Flow::Reference(place),
                (base, _) => self.part(base, Node::UNIFORM),
            },
            ExprKind::Literal(_) | ExprKind::HostValue(_) | ExprKind::Conditional { .. } | ExprKind::Error => {
                Flow::Value(self.control)
            }
        }
    }

    fn part(&mut self, base: Flow, index: Node) -> Flow {
        match base {
            Flow::Value(node) | Flow::Input(node) => Flow::Value(self.graph.join(node, index)),
            Flow::Reference(place) | Flow::Pointer(place) => {
                Flow::Reference(Place { address: self.graph.join(place.address, index), is_whole: false, ..place })
            }
        }
    }

    fn name(&mut self, id: ExprId) -> Flow {
        let control = self.control;
        let flow = match self.checked.roles[id.index()] {
            Role::Local(number) => self.locals.get(number as usize).copied().unwrap_or(Flow::Value(control)),
            Role::Global { is_mutable } => {
                let memory = if is_mutable { Memory::Mutable } else { Memory::ReadOnly };
                Flow::Reference(Place { memory, address: control, is_whole: true })
            }
            _ => Flow::Value(control),
        };
        match flow {
            Flow::Input(source) => {
                let input = self.graph.add_step(source, Step::Input, self.tree[id].range);
                Flow::Value(self.graph.join(input, control))
            }
            Flow::Value(node) => Flow::Value(self.graph.join(node, control)),
            Flow::Reference(place) => {
                Flow::Reference(Place { address: self.graph.join(place.address, control), ..place })
            }
            Flow::Pointer(place) => Flow::Pointer(Place { address: self.graph.join(place.address, control), ..place }),
        }
    }

    fn call(&mut self, id: ExprId, ids: &[ExprId]) -> Flow {
        let argument = |&id: &ExprId| {
            let flow = self.expression(id);
            (self.loaded(flow, id), if let Flow::Pointer(place) = flow { Some(place) } else { None })
        };
        let arguments: SmallVec<[_; 4]> = ids.iter().map(argument).collect();
        let call = Call { id, ids, arguments: &arguments };
        match self.checked.roles[id.index()] {
            Role::Call(index) => {
                Flow::Value(self.call_function(self.checked.summary.calls[index as usize].callee, &call))
            }
            Role::Builtin(index) => self.call_builtin(self.checked.builtins[index as usize], &call),
            Role::Unknown => {
                // It may have written something uniform through each pointer.
                arguments.iter().filter_map(|&(_, place)| place).for_each(|place| self.store(place, Node::UNIFORM));
                Flow::Value(self.control)
            }
            _ => Flow::Value(self.all_of(&call)),
        }
    }

    fn all_of(&mut self, call: &Call<'_>) -> Node {
        call.arguments.iter().fold(self.control, |all, &(argument, _)| self.graph.join(all, argument))
    }

    fn require(&mut self, demand: Demand, node: Node, at: ExprId, is_argument: bool, origin: Origin) {
        let (place, is_certain) = (Span::new(self.piece, self.tree[at].range), self.undecided == 0);
        self.requirements.push(Requirement { demand, node, place, is_argument, origin, is_certain });
    }

    fn call_builtin(&mut self, builtin: BuiltinCall, call: &Call<'_>) -> Flow {
        let BuiltinCall { function, severity, reads_mutable_memory } = builtin;
        let (marks, range) = (function.marks, self.tree[call.id].range);
        if let Some((collective, severity)) = marks.collective.zip(severity) {
            let (demand, origin) =
                (Demand { collective, severity }, Origin::Builtin(function.name, Span::new(self.piece, range)));
            self.require(demand, self.control, call.id, false, origin);
            for ((parameter, &(node, _)), &id) in
                function.overloads()[0].parameters.iter().zip(call.arguments).zip(call.ids)
            {
                if parameter.must_be_uniform {
                    self.require(demand, node, id, true, origin);
                }
            }
        }
        let all = self.all_of(call);
        Flow::Value(match (marks.collective, call.arguments.first()) {
            _ if reads_mutable_memory => self.graph.add_step(Node::VARYING, Step::Memory, range),
            (Some(Collective::Barrier), _) => self.control,
            (Some(Collective::Subgroup), _) if !marks.is_varying => {
                let result = self.graph.add_step(Node::PER_SUBGROUP, Step::Result, range);
                self.graph.join(result, all)
            }
            (collective, _) if collective.is_some() || marks.is_varying => {
                self.graph.add_step(Node::VARYING, Step::Result, range)
            }
            (_, Some(&(_, Some(buffer)))) if marks.takes_template => {
                return Flow::Pointer(Place { address: all, is_whole: false, ..buffer });
            }
            _ => all,
        })
    }

    fn call_function(&mut self, callee: Piece, call: &Call<'_>) -> Node {
        let tags = tags(self.db, callee);
        for (demand, sources) in &tags.needs {
            for &source in sources {
                let argument = source.as_parameter().and_then(|(index, _)| call.ids.get(index));
                let node = self.at_call(&[source], call, Step::Result);
                self.require(*demand, node, *argument.unwrap_or(&call.id), argument.is_some(), Origin::Call(callee));
            }
        }
        let result = self.at_call(&tags.result, call, Step::Result);
        let written = |(index, sources): &(usize, Vec<Node>)| {
            Some((call.arguments.get(*index)?.1?, self.at_call(sources, call, Step::Written)))
        };
        for (place, contents) in tags.outputs.iter().filter_map(written).collect::<SmallVec<[_; 2]>>() {
            self.store(place, contents);
        }
        self.graph.join(result, self.control)
    }

    /// What a callee's sources stand for at one call.
    fn at_call(&mut self, sources: &[Node], call: &Call<'_>, step: Step) -> Node {
        sources.iter().fold(Node::UNIFORM, |all, &source| {
            let node = match source.as_parameter() {
                Some((index, is_contents)) => match call.arguments.get(index) {
                    Some(&(_, Some(place))) if is_contents => self.contents(place, call.ids[index]),
                    argument => argument.map_or(Node::UNIFORM, |&(node, _)| node),
                },
                None if source == Node::START => self.control,
                None => self.graph.add_step(source, step, self.tree[call.id].range),
            };
            self.graph.join(all, node)
        })
    }
}
