//! Of a Rust file, what another can use: its types, imports, constants and plain functions.
//!
//! syn's trees cannot be cached, so each edit of a host file parses again all the files that it leads to. Their
//! outlines can be, and are a small part of the text.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{ImplItem, Item, Stmt};

use super::attributes::Attributes;
use crate::base::db::{Db, File};

#[derive(PartialEq)]
pub struct Outline {
    pub text: String,
    /// Where each stretch that is kept starts, here and in the file.
    starts: Vec<(usize, usize)>,
}

impl Outline {
    pub fn in_file(&self, range: Range<usize>) -> Range<usize> {
        let shift = |offset: usize| {
            let (here, there) = self.starts[self.starts.partition_point(|(here, _)| *here <= offset) - 1];
            offset - here + there
        };
        let start = shift(range.start);
        start..if range.is_empty() { start } else { shift(range.end - 1) + 1 }
    }
}

/// `None` if the file does not parse.
#[salsa::tracked(returns(ref))]
pub fn outline(db: &dyn Db, file: File) -> Option<Outline> {
    let (source, mut cuts) = (file.text(db), Cuts::default());
    cuts.visit_file(&super::parse(file, source).ok()?);
    cuts.0.sort_by_key(|cut| cut.start);
    let (mut outline, mut position) = (Outline { text: String::new(), starts: Vec::new() }, 0);
    for cut in cuts.0.into_iter().chain(std::iter::once(source.len()..source.len())) {
        outline.starts.push((outline.text.len(), position));
        outline.text += source.get(position..cut.start).unwrap_or_default();
        position = position.max(cut.end);
    }
    Some(outline)
}

/// The ranges that are left out.
#[derive(Default)]
struct Cuts(Vec<Range<usize>>);

/// Whether [`super::values::Evaluator`] may find what a call gives.
fn is_plain(signature: &syn::Signature, body: &syn::Block) -> bool {
    let only_names = |statement: &Stmt| matches!(statement, Stmt::Local(_) | Stmt::Item(Item::Use(_)));
    let has_result = matches!(signature.output, syn::ReturnType::Type(..));
    has_result && matches!(&body.stmts[..], [others @ .., Stmt::Expr(_, None)] if others.iter().all(only_names))
}

/// Whether a path such as `Light::COUNT` or `Light::layout` can lead to something in it.
fn is_reached(item: &ImplItem) -> bool {
    match item {
        ImplItem::Fn(function) => function.sig.receiver().is_none(),
        other => matches!(other, ImplItem::Const(_)),
    }
}

impl Cuts {
    fn cut(&mut self, syntax: &impl Spanned) {
        self.0.push(syntax.span().byte_range());
    }

    /// Any other function keeps its name, which hides those that a glob imports.
    fn function(&mut self, signature: &syn::Signature, body: &syn::Block) {
        if !is_plain(signature, body) {
            for brackets in [signature.paren_token.span, body.brace_token.span] {
                self.0.push(brackets.open().byte_range().end..brackets.close().byte_range().start);
            }
        }
    }
}

impl Visit<'_> for Cuts {
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if attribute.path().is_ident("doc") {
            self.cut(attribute);
        }
    }

    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Trait(_) | Item::Macro(_) => return self.cut(item),
            Item::Mod(module) if Attributes::of(&module.attrs).is_for_tests => return self.cut(item),
            Item::Impl(block) if !block.items.iter().any(is_reached) => return self.cut(item),
            Item::Fn(function) => self.function(&function.sig, &function.block),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            _ if !is_reached(item) => return self.cut(item),
            ImplItem::Fn(function) => self.function(&function.sig, &function.block),
            _ => {}
        }
        visit::visit_impl_item(self, item);
    }

    /// A body is kept or left out whole.
    fn visit_block(&mut self, _: &syn::Block) {}
}
