//! Walks a Rust file's functions and constants for pipelines and vertex layouts, keeping track of the variables.

use syn::visit::{self, Visit};
use syn::{Item, Stmt};

use super::items::{Function, name};
use super::values::{Evaluator, parameters};
use crate::base::db::File;
use crate::host::declarations::Declarations;
use crate::host::pipeline::descriptors;
use crate::host::pipeline::value::Value;

/// How many calls of one file are followed.
const MAX_CALLS: usize = 64;

struct Walker<'w, 'r, 'a> {
    evaluator: &'w mut Evaluator<'r, 'a>,
    found: &'w mut Declarations,
    file: File,
    /// The calls that pass a shader to a function of the file, with its parameters' values.
    calls: Vec<(Function<'a>, Vec<(String, Value)>)>,
    /// The function is walked again for one of its calls.
    is_in_call: bool,
}

pub fn find_descriptors(evaluator: &mut Evaluator<'_, '_>, file: File, found: &mut Declarations) {
    let items = &evaluator.resolver.items;
    let functions: Vec<_> = items.functions.iter().filter(|it| items.file_of(it.scope) == file).copied().collect();
    let constants: Vec<_> = items.constants.iter().filter(|it| items.file_of(it.0) == file).copied().collect();
    let mut walker = Walker { evaluator, found, file, calls: Vec::new(), is_in_call: false };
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
    walker.is_in_call = true;
    // The list grows as a function passes its shader on.
    for index in 0..MAX_CALLS {
        let Some((function, parameters)) = walker.calls.get(index).cloned() else { break };
        (walker.evaluator.scope, walker.evaluator.locals) = (function.scope, parameters);
        let surely_run = function.body.stmts.iter().take_while(|statement| !may_return(statement));
        surely_run.for_each(|statement| walker.visit_stmt(statement));
        walker.evaluator.locals.clear();
    }
}

impl<'a> Walker<'_, '_, 'a> {
    fn note_call(&mut self, call: &'a syn::ExprCall) -> Option<()> {
        // Most calls have nothing to do with shaders, and evaluating their arguments would read other files.
        let mut names_shader = |argument: &&'a syn::Expr| {
            may_be_shader(argument) && descriptors::is_shader(&self.evaluator.value(argument))
        };
        call.args.iter().find(|argument| names_shader(argument)).filter(|_| self.calls.len() < MAX_CALLS)?;
        let function = self.evaluator.callee(call)?;
        (self.evaluator.resolver.items.file_of(function.scope) == self.file).then_some(())?;
        let arguments = call.args.iter().map(|argument| self.evaluator.value(argument)).collect();
        self.calls.push((function, parameters(function, arguments)?));
        Some(())
    }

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
            // This call may not take the branch.
            syn::Expr::If(_) | syn::Expr::Match(_) | syn::Expr::Closure(_) if self.is_in_call => return,
            syn::Expr::ForLoop(_) | syn::Expr::While(_) if self.is_in_call => return,
            syn::Expr::Call(call) => _ = self.note_call(call),
            syn::Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                let items = self.evaluator.macro_arguments(&call.mac).unwrap_or_default();
                items.iter().for_each(|item| self.visit_expr(item));
            }
            syn::Expr::MethodCall(call) if call.args.len() == 1 && descriptors::makes_pipeline(&name(&call.method)) => {
                let (place, descriptor) = (self.evaluator.place(&call.method), self.evaluator.value(&call.args[0]));
                self.found.pipelines.push(descriptors::pipeline(place, &descriptor));
            }
            syn::Expr::Struct(literal)
                if !self.is_in_call
                    && literal.path.segments.last().is_some_and(|it| it.ident == "VertexBufferLayout") =>
            {
                self.found.vertex_buffers.push(descriptors::vertex_buffer(&self.evaluator.value(expression)));
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }
}

/// A variable, a macro or a descriptor.
fn may_be_shader(argument: &syn::Expr) -> bool {
    match argument {
        syn::Expr::Reference(inner) => may_be_shader(&inner.expr),
        syn::Expr::Path(path) => path.path.get_ident().is_some_and(|it| !name(it).contains(char::is_uppercase)),
        syn::Expr::Struct(literal) => {
            literal.path.segments.last().is_some_and(|it| it.ident == "ShaderModuleDescriptor")
        }
        syn::Expr::Macro(call) => {
            call.mac.path.segments.last().is_some_and(|it| name(&it.ident).starts_with("include_"))
        }
        _ => false,
    }
}

/// Whether a statement holds a `return`, so that what follows it may not run.
pub fn may_return(statement: &Stmt) -> bool {
    struct Returns(bool);
    impl Visit<'_> for Returns {
        fn visit_expr_return(&mut self, _: &syn::ExprReturn) {
            self.0 = true;
        }
    }
    let mut returns = Returns(false);
    returns.visit_stmt(statement);
    returns.0
}
