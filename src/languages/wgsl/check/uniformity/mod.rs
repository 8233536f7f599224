//! Uniformity analysis: whether all the invocations that an operation needs reach it together.
//!
//! Each function becomes a graph, as in the specification, and its callers see only the [`Tags`] drawn from that.
//! One graph serves both scopes: a value that is uniform within each subgroup has a source of its own.

mod expressions;
mod graph;
mod statements;

use graph::{Graph, Node, Step};
use rowan::TextRange;

use super::body::{Checked, checked};
use super::meaning::signature;
use super::name_of;
use crate::base::db::{Db, Diagnostic, Piece, Span};
use crate::base::diagnostic::Severity;
use crate::languages::wgsl::builtins::Collective;
use crate::languages::wgsl::module::{Scope, condition_of};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Condition, Tree};
use crate::languages::wgsl::syntax::{body, body_of};

/// What a call of a function needs and gives. Each list holds sources: nodes that stand for something outside it.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(super) struct Tags {
    needs: Vec<(Demand, Vec<Node>)>,
    result: Vec<Node>,
    /// What it leaves behind each pointer into the function address space, by the parameter's index.
    outputs: Vec<(usize, Vec<Node>)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Demand {
    collective: Collective,
    severity: Severity,
}

/// A call that needs a node to be uniform.
struct Requirement {
    demand: Demand,
    node: Node,
    /// The call, or the argument that must be uniform.
    place: Span,
    is_argument: bool,
    origin: Origin,
    /// It exists whatever the flags.
    is_certain: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// With its call.
    Builtin(&'static str, Span),
    Call(Piece),
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Analysis {
    tags: Tags,
    diagnostics: Vec<Diagnostic>,
    /// For each demand in the tags, one call that makes it.
    origins: Vec<(Demand, Origin)>,
}

/// The state of the walk over one body.
struct Walk<'db> {
    db: &'db dyn Db,
    piece: Piece,
    tree: &'db Tree,
    checked: &'db Checked,
    scope: Scope<'db>,
    under: Condition,
    undecided: u32,
    graph: Graph,
    /// Control flow at this point.
    control: Node,
    locals: Vec<expressions::Flow>,
    /// The contents of each variable in scope, after those behind the pointer parameters.
    variables: Vec<Node>,
    targets: Vec<statements::Target>,
    requirements: Vec<Requirement>,
    result: Node,
    /// Of each pointer into the function address space: its parameter's index, and its contents on return.
    outputs: Vec<(usize, Node)>,
}

/// The function must not reach a cycle or an overlong chain of calls.
pub(super) fn diagnostics(db: &dyn Db, function: Piece) -> &[Diagnostic] {
    &analysis(db, function).diagnostics
}

#[salsa::tracked]
pub(super) fn tags(db: &dyn Db, function: Piece) -> Tags {
    analysis(db, function).tags.clone()
}

#[salsa::tracked]
fn analysis(db: &dyn Db, function: Piece) -> Analysis {
    let (Some(piece), Some(signature)) = (body_of(db, function), signature(db, function)) else {
        return Analysis::default();
    };
    let (source, checked) = (body(db, piece), checked(db, function));
    if source.is_broken || signature.is_broken {
        return Analysis::default();
    }
    source.tree.prefetch();
    let mut graph = Graph::new(signature.parameters.len());
    let mut walk = Walk {
        db,
        piece,
        tree: &source.tree,
        checked,
        scope: Scope::of(db, function.file(db)),
        under: condition_of(db, function).clone(),
        undecided: 0,
        result: graph.add(&[]),
        graph,
        control: Node::START,
        locals: Vec::new(),
        variables: Vec::new(),
        targets: Vec::new(),
        requirements: Vec::new(),
        outputs: Vec::new(),
    };
    walk.parameters(signature);
    walk.function_body(&source.block);
    walk.conclude()
}

impl Walk<'_> {
    fn conclude(self) -> Analysis {
        let mut analysis = Analysis::default();
        let mut pending: Vec<&Requirement> = Vec::new();
        if !self.requirements.is_empty() {
            let taints =
                [&[Node::VARYING][..], &[Node::VARYING, Node::PER_SUBGROUP]].map(|sources| self.graph.taint(sources));
            let mut failed_call = None;
            for requirement in &self.requirements {
                let taint = &taints[usize::from(requirement.demand.collective != Collective::Subgroup)];
                // Where control flow is not uniform, no argument is either.
                let is_reported = failed_call.is_some_and(|(call, demand): (TextRange, _)| {
                    requirement.is_argument
                        && demand == requirement.demand
                        && call.contains_range(requirement.place.range)
                });
                if !taint.reaches(requirement.node) {
                    pending.extend(requirement.is_certain.then_some(requirement));
                } else if !is_reported {
                    failed_call = Some((requirement.place.range, requirement.demand));
                    analysis.diagnostics.push(self.failure(requirement, self.graph.explain(taint, requirement.node)));
                }
            }
        }
        while let Some(&&Requirement { demand, origin, .. }) = pending.first() {
            let mut sources = self.graph.sources(pending.extract_if(.., |it| it.demand == demand).map(|it| it.node));
            sources.retain(|&source| source != Node::PER_SUBGROUP);
            analysis.tags.needs.push((demand, sources));
            analysis.origins.push((demand, origin));
        }
        analysis.tags.result = self.graph.sources([self.result]);
        analysis.tags.outputs = self.outputs.iter().map(|&(index, node)| (index, self.graph.sources([node]))).collect();
        analysis
    }

    fn failure(&self, requirement: &Requirement, steps: Vec<(Step, TextRange)>) -> Diagnostic {
        let Requirement { demand, place, is_argument, origin, .. } = *requirement;
        let (rule, group, help) = match demand.collective {
            Collective::Barrier => {
                (BARRIER_UNIFORMITY, "workgroup", "move it out of the branch, or make the condition uniform")
            }
            Collective::Subgroup => {
                (SUBGROUP_UNIFORMITY, "subgroup", "move it out of the branch, or make the condition uniform")
            }
            Collective::Derivative => (
                DERIVATIVE_UNIFORMITY,
                "draw",
                "move it before the branch, or sample with an explicit level or gradient",
            ),
        };
        let builtin = self.builtin_behind(origin, demand);
        let subject = match (origin, builtin) {
            (Origin::Builtin(name, _), _) => format!("`{name}`"),
            (Origin::Call(callee), Some((name, _))) => {
                format!("`{}` reaches `{name}`, so it", name_of(self.db, callee))
            }
            (Origin::Call(callee), None) => format!("`{}`", name_of(self.db, callee)),
        };
        let mut diagnostic = match is_argument {
            true => {
                Diagnostic::new(rule, place, format!("{subject} needs this argument to be the same across the {group}"))
            }
            false => {
                Diagnostic::new(rule, place, format!("{subject} must be called in uniform control flow")).help(help)
            }
        };
        let elsewhere = builtin.filter(|_| matches!(origin, Origin::Call(_)));
        diagnostic.related.extend(elsewhere.map(|(name, call)| (call, format!("`{name}` is called here"))));
        for (step, range) in steps {
            let note = match step {
                Step::Condition => "control flow depends on this".into(),
                Step::Input => format!("this input may differ across the {group}"),
                Step::Memory => "this reads memory that may change, so its value may differ".into(),
                Step::Result => format!("the result of this call may differ across the {group}"),
                Step::Written => format!("this call may write a value that differs across the {group}"),
            };
            diagnostic = diagnostic.related(Span::new(self.piece, range), note);
        }
        diagnostic.severity(demand.severity)
    }

    /// Follows calls down to the built-in function that makes a demand.
    fn builtin_behind(&self, mut origin: Origin, demand: Demand) -> Option<(&'static str, Span)> {
        loop {
            match origin {
                Origin::Builtin(name, call) => return Some((name, call)),
                Origin::Call(callee) => {
                    origin = analysis(self.db, callee).origins.iter().find(|(it, _)| *it == demand)?.1
                }
            }
        }
    }
}
