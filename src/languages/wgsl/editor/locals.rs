//! A body's declarations, and where each can be seen.

use rustc_hash::FxHashMap;

use crate::base::text::{TextRange, TextSize};
use crate::languages::wgsl::syntax::ast::{Block, Body, Stmt, StmtKind, Variable};

#[derive(Clone, Copy)]
pub(super) struct Local<'a> {
    pub statement: &'a Stmt,
    pub variable: Variable,
    visible: TextRange,
}

/// By name, in the order of the source.
#[derive(Default)]
pub(super) struct Locals<'a>(FxHashMap<&'a str, Vec<Local<'a>>>);

impl<'a> Locals<'a> {
    pub(super) fn of(body: &'a Body) -> Self {
        let tree = &body.tree;
        let mut blocks: Vec<Block> = vec![body.block];
        blocks.extend(tree.branches.iter().map(|branch| branch.body).chain(tree.cases.iter().map(|case| case.body)));
        let mut scoped = Vec::new();
        for statement in &tree.stmts {
            match statement.kind {
                StmtKind::Block(body) | StmtKind::While { body, .. } => blocks.push(body),
                StmtKind::If { otherwise, .. } => blocks.extend(otherwise),
                StmtKind::Loop { body, continuing } => blocks.extend([body].into_iter().chain(continuing)),
                StmtKind::For { initializer, body, .. } => {
                    blocks.push(body);
                    scoped.extend(initializer.map(|id| (id, statement.range.end())));
                }
                _ => {}
            }
        }
        scoped.extend(blocks.iter().flat_map(|block| tree[block.statements].iter().map(|&id| (id, block.range.end()))));
        scoped.sort_by_key(|&(id, _)| tree[id].range.start());
        let mut locals = Self::default();
        for (id, end) in scoped {
            let statement = &tree[id];
            if let StmtKind::Variable(variable) = statement.kind {
                let visible = TextRange::new(statement.range.end().min(end), end);
                locals.0.entry(tree.name(variable.name).text).or_default().push(Local { statement, variable, visible });
            }
        }
        locals
    }

    /// What `name` means for a token that starts at `offset`.
    pub(super) fn at(&self, name: &str, offset: TextSize) -> Option<Local<'a>> {
        let all = self.0.get(name)?;
        let earlier = &all[..all.partition_point(|local| local.visible.start() <= offset)];
        earlier.iter().rfind(|local| local.visible.contains(offset)).copied()
    }

    /// The first of the declarations that share a name and a block, as they can under different flags.
    pub(super) fn first_twin(&self, name: &str, local: Local<'a>) -> Local<'a> {
        if local.statement.condition.is_always() {
            return local;
        }
        let mut twins = self.0.get(name).into_iter().flatten().filter(|it| it.visible.end() == local.visible.end());
        twins.next().copied().unwrap_or(local)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&'a str, Local<'a>)> {
        self.0.iter().flat_map(|(&name, all)| all.iter().map(move |&local| (name, local)))
    }

    pub(super) fn visible_at(&self, offset: TextSize) -> impl Iterator<Item = (&'a str, Local<'a>)> {
        self.0.keys().filter_map(move |&name| Some((name, self.at(name, offset)?)))
    }
}
