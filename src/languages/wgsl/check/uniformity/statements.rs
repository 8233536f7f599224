//! How uniformity flows through statements, and the values of variables with it.

use super::super::statements::Behaviour;
use super::Walk;
use super::expressions::{Flow, Place};
use super::graph::Node;
use crate::languages::wgsl::syntax::ast::{
    Block, Branch, Case, Condition, ExprId, List, StmtId, StmtKind, Variable, VariableKind,
};

/// The contents of the variables where several paths meet. `None` until one arrives.
type Meeting = Option<Vec<Node>>;

/// A loop or `switch` that is being walked.
pub(super) struct Target {
    is_loop: bool,
    breaks: Meeting,
    continues: Meeting,
}

/// A loop of any of the three forms.
struct Loop<'a> {
    test: Option<ExprId>,
    body: &'a Block,
    continuing: Option<&'a Block>,
    update: Option<StmtId>,
    end: End,
}

/// What of the end of a body reaches the next iteration even if no path leads there. The specification says nothing
/// does; Tint is more careful with two kinds of loop, and its verdict is the one that counts.
#[derive(PartialEq)]
enum End {
    Nothing,
    /// In a `loop` without `continuing` that ends in a jump.
    Values,
    /// In a `while`.
    Control,
}

impl Walk<'_> {
    pub(super) fn function_body(&mut self, body: &Block) {
        if self.statements(body.statements).has(Behaviour::NEXT) {
            self.leave();
        }
    }

    fn leave(&mut self) {
        for (&(_, output), &contents) in self.outputs.iter().zip(&self.variables) {
            self.graph.connect(output, contents);
        }
    }

    /// Adds the path at hand to those that meet. Variables that not all of them have are out of scope there.
    fn arrive(&mut self, meeting: &mut Meeting) {
        let Some(others) = meeting else { return *meeting = Some(self.variables.clone()) };
        others.truncate(self.variables.len());
        for (other, &own) in others.iter_mut().zip(&self.variables) {
            *other = self.graph.join(*other, own);
        }
    }

    /// Goes on from where paths meet, with `count` variables in scope.
    fn resume(&mut self, meeting: Meeting, count: usize) {
        if let Some(variables) = meeting {
            self.variables = variables;
        }
        self.variables.resize(count, Node::UNIFORM);
    }

    fn block(&mut self, block: &Block) -> Behaviour {
        let count = self.variables.len();
        let behaviour = self.statements(block.statements);
        self.variables.truncate(count);
        behaviour
    }

    fn statements(&mut self, list: List<StmtId>) -> Behaviour {
        let tree = self.tree;
        tree[list].iter().fold(Behaviour::NEXT, |so_far, &id| match so_far.has(Behaviour::NEXT) {
            true => so_far.then(self.when(&tree[id].condition, |this| this.statement(id)).unwrap_or(Behaviour::NEXT)),
            false => so_far,
        })
    }

    /// Code that exists only under some flags is checked, but proves nothing about the code after it.
    fn when(&mut self, condition: &Condition, walk: impl FnOnce(&mut Self) -> Behaviour) -> Option<Behaviour> {
        let condition = self.scope.decide(condition);
        if self.under.implies(&condition) {
            return Some(walk(self));
        }
        if condition.is_compatible_with(&self.under) {
            let inner = self.under.and(&condition);
            let outer = std::mem::replace(&mut self.under, inner);
            let (control, before, targets) = (self.control, self.variables.clone(), std::mem::take(&mut self.targets));
            let (result, outputs) = (self.result, std::mem::take(&mut self.outputs));
            (self.result, self.undecided) = (self.graph.add(&[]), self.undecided + 1);
            walk(self);
            (self.under, self.control, self.targets, self.result, self.outputs) =
                (outer, control, targets, result, outputs);
            self.undecided -= 1;
            for (variable, _) in self.variables.iter_mut().zip(before).filter(|(now, before)| **now != *before) {
                *variable = Node::UNIFORM;
            }
        }
        None
    }

    fn statement(&mut self, id: StmtId) -> Behaviour {
        let tree = self.tree;
        match tree[id].kind {
            StmtKind::Block(ref block) => return self.block(block),
            StmtKind::Variable(ref variable) => self.declaration(variable),
            StmtKind::Assign { target, operator, value, .. } => {
                self.assignment(target, operator.is_some(), Some(value))
            }
            StmtKind::Increment(target) | StmtKind::Decrement(target) => self.assignment(target, true, None),
            StmtKind::Phony(value) | StmtKind::Call(value) => _ = self.expression(value),
            StmtKind::If { branches, ref otherwise } => return self.branches(&tree[branches], otherwise.as_ref()),
            StmtKind::Switch { selector, cases, .. } => return self.switch(selector, &tree[cases]),
            StmtKind::Loop { ref body, ref continuing } => {
                let is_jump = |&id: &StmtId| matches!(tree[id].kind, StmtKind::Break | StmtKind::Return(_));
                let is_plain = continuing.is_none() && tree[body.statements].last().is_some_and(is_jump);
                let end = if is_plain { End::Values } else { End::Nothing };
                return self.repeat(&Loop { test: None, body, continuing: continuing.as_ref(), update: None, end });
            }
            StmtKind::While { test, ref body } => {
                return self.repeat(&Loop {
                    test: Some(test),
                    body,
                    continuing: None,
                    update: None,
                    end: End::Control,
                });
            }
            StmtKind::For { initializer, test, update, ref body } => {
                let count = self.variables.len();
                initializer.into_iter().for_each(|initializer| _ = self.statement(initializer));
                let behaviour = self.repeat(&Loop { test, body, continuing: None, update, end: End::Nothing });
                self.variables.truncate(count);
                return behaviour;
            }
            StmtKind::Return(value) => {
                let value = value.map_or(Node::UNIFORM, |value| self.value(value));
                self.graph.connect(self.result, value);
                self.leave();
                return Behaviour::RETURN;
            }
            StmtKind::Break => return self.jump(Behaviour::BREAK),
            StmtKind::Continue => return self.jump(Behaviour::CONTINUE),
            StmtKind::BreakIf(test) => {
                self.control = self.condition(test);
                return self.jump(Behaviour::BREAK) | Behaviour::NEXT;
            }
            StmtKind::Discard | StmtKind::ConstAssert(_) | StmtKind::Error(_) => {}
        }
        Behaviour::NEXT
    }

    fn declaration(&mut self, variable: &Variable) {
        let flow = match variable
            .initializer
            .filter(|_| variable.kind != VariableKind::Const)
            .map(|id| (self.expression(id), id))
        {
            Some((pointer @ Flow::Pointer(_), _)) => pointer,
            initial => {
                let value = initial.map_or(self.control, |(flow, id)| self.loaded(flow, id));
                match variable.kind {
                    VariableKind::Var => Flow::Reference(Place {
                        memory: self.new_variable(value),
                        address: Node::UNIFORM,
                        is_whole: true,
                    }),
                    VariableKind::Let => Flow::Value(value),
                    _ => Flow::Value(Node::UNIFORM),
                }
            }
        };
        if let Ok(at) = self.checked.numbers.binary_search_by_key(&variable.name.index(), |(name, _)| name.index()) {
            let number = self.checked.numbers[at].1 as usize;
            self.locals.resize(self.locals.len().max(number + 1), Flow::Value(Node::UNIFORM));
            self.locals[number] = flow;
        }
    }

    fn assignment(&mut self, target: ExprId, keeps_old: bool, value: Option<ExprId>) {
        let flow = self.expression(target);
        let old = if keeps_old { self.loaded(flow, target) } else { Node::UNIFORM };
        let value = value.map_or(Node::UNIFORM, |value| self.value(value));
        if let Flow::Reference(place) = flow {
            let new = self.graph.join(old, value);
            self.store(place, new);
        }
    }

    fn jump(&mut self, behaviour: Behaviour) -> Behaviour {
        let mut targets = std::mem::take(&mut self.targets);
        if let Some(target) = targets.iter_mut().rfind(|target| target.is_loop || behaviour == Behaviour::BREAK) {
            self.arrive(if behaviour == Behaviour::BREAK { &mut target.breaks } else { &mut target.continues });
        }
        self.targets = targets;
        behaviour
    }

    /// An `else if` counts as an `if` inside an `else`, so each link of the chain may bring its invocations together.
    fn branches(&mut self, branches: &[Branch], otherwise: Option<&Block>) -> Behaviour {
        let (count, mut meeting, mut links) = (self.variables.len(), None, Vec::new());
        for branch in branches {
            let (before, test) = (self.control, self.condition(branch.test));
            let untaken = self.variables.clone();
            self.control = test;
            let behaviour = self.block(&branch.body);
            if behaviour.has(Behaviour::NEXT) {
                self.arrive(&mut meeting);
            }
            links.push((before, behaviour, self.control));
            (self.control, self.variables) = (test, untaken);
        }
        let mut all = otherwise.map_or(Behaviour::NEXT, |block| self.block(block));
        if all.has(Behaviour::NEXT) {
            self.arrive(&mut meeting);
        }
        for (before, behaviour, end) in links.into_iter().rev() {
            all = all | behaviour;
            self.control = if all == Behaviour::NEXT { before } else { self.graph.join(end, self.control) };
        }
        self.resume(meeting, count);
        all
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Behaviour {
        let (before, test) = (self.control, self.condition(selector));
        let (start, mut end, mut all) = (self.variables.clone(), Node::UNIFORM, Behaviour::NONE);
        self.targets.push(Target { is_loop: false, breaks: None, continues: None });
        for case in cases {
            self.control = test;
            self.variables.clone_from(&start);
            let Some(behaviour) = self.when(&case.condition, |this| this.block(&case.body)) else { continue };
            if behaviour.has(Behaviour::NEXT) {
                self.jump(Behaviour::BREAK);
            }
            (end, all) = (self.graph.join(end, self.control), all | behaviour);
        }
        let breaks = self.targets.pop().and_then(|target| target.breaks);
        self.resume(breaks, start.len());
        let all = if all == Behaviour::NONE { Behaviour::NEXT } else { all.of_switch() };
        self.control = if all == Behaviour::NEXT { before } else { end };
        all
    }

    fn repeat(&mut self, it: &Loop<'_>) -> Behaviour {
        let (before, top) = (self.control, self.graph.add(&[self.control]));
        let entering: Vec<Node> = self.variables.iter().map(|&contents| self.graph.add(&[contents])).collect();
        self.variables.clone_from(&entering);
        self.control = top;
        self.targets.push(Target { is_loop: true, breaks: None, continues: None });
        let mut body = Behaviour::NEXT;
        if let Some(test) = it.test {
            self.control = self.condition(test);
            body = body | self.jump(Behaviour::BREAK);
        }
        body = body.then(self.statements(it.body.statements));
        if it.end == End::Control {
            self.graph.connect(top, self.control);
        }
        let mut continuing = Behaviour::NEXT;
        if body.has(Behaviour::NEXT | Behaviour::CONTINUE) {
            let count = self.variables.len();
            if body.has(Behaviour::NEXT) || it.end == End::Values {
                self.jump(Behaviour::CONTINUE);
            }
            let continues = self.targets.last_mut().and_then(|target| target.continues.take());
            self.resume(continues, count);
            it.update.into_iter().for_each(|update| _ = self.statement(update));
            continuing = it.continuing.map_or(Behaviour::NEXT, |block| self.block(block));
            self.graph.connect(top, self.control);
            entering
                .iter()
                .zip(&self.variables)
                .for_each(|(&entering, &leaving)| self.graph.connect(entering, leaving));
        }
        let breaks = self.targets.pop().and_then(|target| target.breaks);
        self.resume(breaks, entering.len());
        let behaviour = body.of_loop(continuing);
        if !behaviour.has(Behaviour::RETURN) {
            self.control = before;
        }
        behaviour
    }
}
