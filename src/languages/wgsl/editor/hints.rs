//! Inferred types, and the names of parameters at calls.

use super::unit::{Referent, Unit, fields};
use crate::base::db::{Db, File, Span, par_map};
use crate::base::text::TextRange;
use crate::languages::wgsl::syntax::ast::{DeclarationKind, ExprId, ExprKind, List, Path, Variable};
use crate::languages::wgsl::syntax::declaration;
use crate::languages::{Hint, HintKind};

pub(crate) fn hints(db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
    let in_piece = |db: &dyn Db, span: &Span| Unit::of(db, span.piece).map_or_else(Vec::new, |unit| of_unit(&unit));
    par_map(db, &file.spans_in(db, within), in_piece).into_iter().flatten().collect()
}

fn of_unit(unit: &Unit<'_>) -> Vec<Hint> {
    let global = match declaration(unit.db, unit.item).kind {
        DeclarationKind::Variable(variable) => Some(variable),
        _ => None,
    };
    let variables = unit.locals.all().map(|(_, local)| local.variable).chain(global);
    let mut hints: Vec<_> = variables.filter_map(|variable| inferred_type(unit, variable)).collect();
    for expression in &unit.tree.exprs {
        if let ExprKind::Call { callee, arguments } = expression.kind
            && let ExprKind::Path(path) = &unit.tree[callee].kind
        {
            parameter_names(unit, path, arguments, &mut hints);
        }
    }
    hints.sort_by_key(|hint| hint.span.range.start());
    hints
}

/// The name that an expression ends in, past any `&` or `-`.
fn last_name<'a>(unit: &Unit<'a>, id: ExprId) -> Option<&'a str> {
    match unit.tree[id].kind {
        ExprKind::Path(Path { name, .. }) | ExprKind::Member { name, .. } => Some(unit.tree.name(name).text),
        ExprKind::Unary { operand, .. } => last_name(unit, operand),
        _ => None,
    }
}

fn inferred_type(unit: &Unit<'_>, variable: Variable) -> Option<Hint> {
    let value = variable.initializer.filter(|_| variable.ty.is_none())?;
    let ty = Some(unit.facts().declared(variable.name).0).filter(|ty| !ty.is_unknown())?;
    // A constructor says it already.
    if matches!(unit.tree[value].kind, ExprKind::Call { callee, .. } if unit.facts().ty(callee) == ty) {
        return None;
    }
    let span = Span::new(unit.piece, unit.tree[variable.name].range);
    (!span.range.is_empty()).then(|| Hint { span, kind: HintKind::Type, label: format!(": {ty}") })
}

fn parameter_names(unit: &Unit<'_>, callee: &Path, arguments: List<ExprId>, hints: &mut Vec<Hint>) {
    let [Referent::Item(piece)] = unit.referents(callee)[..] else { return };
    let declaration = declaration(unit.db, piece);
    // Past a conditional one, positions depend on the flags.
    let parameters = fields(declaration).iter().take_while(|field| field.condition.is_always());
    let is_certain = |id: &&ExprId| !matches!(unit.tree[**id].kind, ExprKind::Conditional { .. } | ExprKind::Error);
    for (parameter, &argument) in parameters.zip(unit.tree[arguments].iter().take_while(is_certain)) {
        let name = declaration.tree.name(parameter.name).text;
        if !name.is_empty() && last_name(unit, argument) != Some(name) {
            let span = Span::new(unit.piece, unit.tree[argument].range);
            hints.push(Hint { span, kind: HintKind::Parameter, label: format!("{name}:") });
        }
    }
}
