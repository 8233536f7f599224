//! Walks a Rust file's functions and constants for pipelines and vertex layouts, keeping track of the variables.

use syn::visit::{self, Visit};
use syn::{Item, Stmt};

use super::items::name;
use super::values::Evaluator;
use crate::base::db::File;
use crate::host::declarations::Declarations;
use crate::host::pipeline::descriptors;

struct Walker<'w, 'r, 'a> {
    evaluator: &'w mut Evaluator<'r, 'a>,
    found: &'w mut Declarations,
}

pub fn find_descriptors(evaluator: &mut Evaluator<'_, '_>, file: File, found: &mut Declarations) {
    let items = &evaluator.resolver.items;
    let functions: Vec<_> = items.functions.iter().filter(|it| items.file_of(it.scope) == file).copied().collect();
    let constants: Vec<_> = items.constants.iter().filter(|it| items.file_of(it.0) == file).copied().collect();
    let mut walker = Walker { evaluator, found };
    for (scope, value) in constants {
        walker.evaluator.scope = scope;
        walker.visit_expr(value);
        walker.evaluator.locals.clear();
    }
    for function in functions {
        walker.evaluator.scope = function.scope;
        walker.visit_signature(function.signature);
        function.body.stmts.iter().for_each(|statement| walker.visit_stmt(statement));
        walker.evaluator.locals.clear();
    }
}

impl Walker<'_, '_, '_> {
    fn shadow(&mut self, ident: &syn::Ident) {
        let unknown = self.evaluator.unknown();
        self.evaluator.locals.push((name(ident), unknown));
    }
}

impl<'a> Visit<'a> for Walker<'_, '_, 'a> {
    /// Each function and constant is walked by itself.
    fn visit_item(&mut self, _: &'a Item) {}

    fn visit_block(&mut self, block: &'a syn::Block) {
        let outer = self.evaluator.locals.len();
        // Only the items of a function's outermost block are known to the search for names.
        for statement in &block.stmts {
            match statement {
                Stmt::Item(Item::Const(syn::ItemConst { ident, .. }) | Item::Static(syn::ItemStatic { ident, .. })) => {
                    self.shadow(ident);
                }
                Stmt::Item(Item::Fn(function)) => self.shadow(&function.sig.ident),
                _ => {}
            }
        }
        visit::visit_block(self, block);
        self.evaluator.locals.truncate(outer);
    }

    fn visit_local(&mut self, local: &'a syn::Local) {
        let outer = self.evaluator.locals.len();
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.evaluator.locals.truncate(outer);
        if self.evaluator.bind(local).is_none() {
            self.visit_pat(&local.pat);
        }
    }

    /// Any other name that a pattern binds is unknown. It stays in scope to the end of the block, which does no harm.
    fn visit_pat_ident(&mut self, pattern: &'a syn::PatIdent) {
        // `None` in a pattern binds nothing.
        if pattern.ident != "None" {
            self.shadow(&pattern.ident);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr(&mut self, expression: &'a syn::Expr) {
        match expression {
            syn::Expr::MethodCall(call) if call.args.len() == 1 && descriptors::makes_pipeline(&name(&call.method)) => {
                self.found.pipelines.push(descriptors::pipeline(&self.evaluator.value(&call.args[0])));
            }
            syn::Expr::Struct(literal)
                if literal.path.segments.last().is_some_and(|it| it.ident == "VertexBufferLayout") =>
            {
                self.found.vertex_buffers.push(descriptors::vertex_buffer(&self.evaluator.value(expression)));
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }
}

/// Whether a `let` holds a `return`, after which its function's last expression is not all that it may give.
pub fn may_return(local: &syn::Local) -> bool {
    struct Returns(bool);
    impl Visit<'_> for Returns {
        fn visit_expr_return(&mut self, _: &syn::ExprReturn) {
            self.0 = true;
        }
    }
    let mut returns = Returns(false);
    returns.visit_local(local);
    returns.0
}
