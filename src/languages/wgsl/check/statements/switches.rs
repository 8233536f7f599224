//! `switch`.

use rowan::{TextRange, TextSize};
use rustc_hash::FxHashMap;

use super::super::checker::Checker;
use super::super::expressions::{Operand, Phase};
use super::Behaviour;
use super::jumps::{Construct, Flow};
use crate::languages::wgsl::builtins::Position;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Attributes, Case, ExprId, Selector};

/// Tint's limit.
const MAX_SELECTORS: u64 = 16383;

/// One value after `case`, or `default`.
struct Label {
    value: Option<(Operand, ExprId)>,
    range: TextRange,
    /// It exists whatever the flags.
    is_certain: bool,
}

impl<'db> Checker<'db> {
    pub(super) fn switch(
        &mut self,
        selector: ExprId,
        attributes: Attributes,
        cases: &[Case],
        range: TextRange,
        flow: &mut Flow<'db>,
    ) -> Behaviour {
        let mut operand = self.value(selector);
        if !operand.ty.is_unknown() && !operand.ty.is_integer_scalar() {
            operand = self.fail(
                TYPE_MISMATCH,
                self.range(selector),
                format!("`switch` needs `i32` or `u32`, but this is `{}`", operand.ty),
            );
        }
        let (mut labels, mut behaviour) = (Vec::new(), Behaviour::NONE);
        flow.constructs.push(Construct::Switch);
        self.with_attributes(attributes, Some(Position::Block), |this| {
            for case in cases {
                this.when(&case.condition, |this, open| {
                    labels.extend(this.tree[case.selectors].iter().map(|&it| this.label(it, open.is_always())));
                    behaviour = behaviour | this.block(&case.body, flow);
                    flow.is_uncertain |= !open.is_always();
                });
            }
        });
        flow.constructs.pop();
        let keyword = TextRange::at(range.start(), TextSize::of("switch"));
        if !flow.is_broken && labels.iter().all(|label| label.value.is_some()) {
            self.error(INVALID_SWITCH, keyword, "this `switch` needs a `default`");
        }
        self.is_within(labels.len() as u64, MAX_SELECTORS, "case values", keyword);
        self.check_labels((operand, selector), labels);
        if behaviour == Behaviour::NONE { Behaviour::NEXT } else { behaviour.of_switch() }
    }

    fn label(&mut self, selector: Selector, is_certain: bool) -> Label {
        match selector {
            Selector::Default(range) => Label { value: None, range, is_certain },
            Selector::Value(id) => {
                let operand = self.value(id);
                self.is_known_by(&operand, Phase::Const, id, "a case value");
                Label { value: Some((operand, id)), range: self.range(id), is_certain }
            }
        }
    }

    fn check_labels(&mut self, (selector, selector_id): (Operand, ExprId), labels: Vec<Label>) {
        let types =
            labels.iter().filter_map(|label| Some(&label.value.as_ref()?.0.ty)).filter(|ty| ty.is_integer_scalar());
        let ty = types.fold(selector.ty.clone(), |so_far, ty| so_far.common(ty).unwrap_or(so_far)).concrete();
        self.materialize(selector, &ty, selector_id);
        let mut seen = FxHashMap::default();
        for Label { value, range, is_certain } in labels {
            let number = match value {
                Some((operand, id)) => match self.convert(operand, &ty, id, || "the `switch` is on".into()).integer() {
                    None => continue,
                    number => number,
                },
                None => None,
            };
            if is_certain && let Some(first) = seen.insert(number, range) {
                let label = number.map_or("`default`".into(), |number| format!("case for {number}"));
                let diagnostic = self.diagnostic(INVALID_SWITCH, range, format!("this `switch` has a {label} already"));
                self.report(diagnostic.related(self.span(first), "it is here"));
            }
        }
    }
}
