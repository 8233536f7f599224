//! Inlay hints: the names of parameters, and the values of constants.

use super::describe::value_text;
use super::{Checked, View};
use crate::base::text::TextRange;
use crate::languages::hlsl::check::facts::Target;
use crate::languages::hlsl::syntax::ast::{DeclKind, ExprKind, UnaryOp};
use crate::languages::{Hint, HintKind, Role};

impl View<'_> {
    pub fn hints(&self, within: TextRange) -> Vec<Hint> {
        let (region, mut hints) = (self.region(within), Vec::new());
        self.visit(&region, |checked| {
            self.parameter_hints(&checked, &mut hints);
            constant_hints(&checked, &mut hints);
        });
        hints.retain(|hint| region.touches(hint.span));
        hints
    }

    fn parameter_hints(&self, checked: &Checked<'_, '_>, hints: &mut Vec<Hint>) {
        let (text, checker) = (self.file.text(self.db), &checked.checker);
        for site in checked.facts.calls.iter().filter(|site| site.arguments.len() > 1 && site.opener.in_macro.is_none())
        {
            let names: Vec<&str> = match site.chosen.and_then(|chosen| site.overloads.get(chosen)) {
                Some(Target::Decl(item)) => {
                    checker.decl(item.decl).children.iter().map(|&id| checker.decl(id).name.text.as_str()).collect()
                }
                Some(Target::Intrinsic(intrinsic, this)) => {
                    intrinsic.parameters(this.as_ref().map(|it| it.class)).map(|it| it.name).collect()
                }
                _ => continue,
            };
            for (argument, name) in site.arguments.iter().zip(names).filter(|(_, name)| name.len() > 1) {
                let says_it = |range: TextRange| text[range].to_ascii_lowercase().ends_with(&name.to_ascii_lowercase());
                if let Some(span) =
                    argument.span.filter(|span| self.range_of(Some(*span)).is_some_and(|it| !says_it(it)))
                {
                    hints.push(Hint { span, kind: HintKind::Parameter, label: format!("{name}:") });
                }
            }
        }
    }
}

fn constant_hints(checked: &Checked<'_, '_>, hints: &mut Vec<Hint>) {
    for reference in
        checked.facts.references.iter().filter(|it| it.role == Role::Declaration && it.name.loc.in_macro.is_none())
    {
        let Target::Decl(item) = &reference.target else { continue };
        let initializer = match &checked.checker.decl(item.decl).kind {
            DeclKind::Variable(variable) => &variable.initializer,
            DeclKind::Enumerator { value, .. } => value,
            _ => continue,
        };
        let is_literal = |kind: &ExprKind| matches!(kind, ExprKind::Integer(..) | ExprKind::Float(..));
        let is_plain = initializer.as_ref().is_some_and(|it| match &it.kind {
            ExprKind::Unary(UnaryOp::Negate, operand) => is_literal(&operand.kind),
            kind => is_literal(kind) && it.loc.in_macro.is_none(),
        });
        let place = initializer.as_ref().map_or(reference.name.loc, |it| it.loc).span.filter(|_| !is_plain);
        if let Some((span, value)) = place.zip(value_text(&reference.ty, reference.value)) {
            hints.push(Hint { span, kind: HintKind::Constant, label: format!("= {value}") });
        }
    }
}
