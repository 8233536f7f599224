//! Moves declarations and expressions to other places in their arenas.

use super::ast::*;

/// What is added to each number. It wraps, so it may also take away.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shift {
    pub decls: u32,
    pub exprs: u32,
    pub bodies: u32,
}

impl Shift {
    pub(super) fn decl_ids<'a>(self, ids: impl IntoIterator<Item = &'a mut DeclId>) {
        ids.into_iter().for_each(|id| id.0 = id.0.wrapping_add(self.decls));
    }

    fn expr_ids<'a>(self, ids: impl IntoIterator<Item = &'a mut ExprId>) {
        ids.into_iter().for_each(|id| id.0 = id.0.wrapping_add(self.exprs));
    }

    pub(super) fn decl(self, decl: &mut Decl) {
        self.decl_ids(&mut decl.parent);
        decl.modifiers.attributes.iter_mut().for_each(|attribute| self.expr_ids(&mut attribute.arguments));
        if let Some(Generics { parameters, constraints, pack_counts }) = decl.generics.as_deref_mut() {
            self.decl_ids(parameters);
            self.expr_ids(constraints.iter_mut().flat_map(|clause| [&mut clause.subject, &mut clause.bound]));
            self.expr_ids(pack_counts.iter_mut().flat_map(|clause| &mut clause.count));
        }
        match &mut decl.kind {
            DeclKind::Variable(Variable { ty, value, .. })
            | DeclKind::Parameter(Variable { ty, value, .. })
            | DeclKind::ValueParameter { ty, default: value, .. } => self.expr_ids(ty.iter_mut().chain(value)),
            DeclKind::Function(Function { kind: _, parameters, result, throws, body, accessors }) => {
                self.decl_ids(parameters.iter_mut().chain(accessors));
                self.expr_ids(result.iter_mut().chain(throws));
                if let Some(FunctionBody::Late(body)) = body {
                    body.0 = body.0.wrapping_add(self.bodies);
                }
            }
            DeclKind::Property { ty, accessors } => {
                self.expr_ids([ty]);
                self.decl_ids(accessors);
            }
            DeclKind::Aggregate { bases, members, .. } => {
                self.expr_ids(bases);
                self.decl_ids(members);
            }
            DeclKind::Extension { target, bases, members } => {
                self.expr_ids(bases.iter_mut().chain([target]));
                self.decl_ids(members);
            }
            DeclKind::Buffer { members, .. }
            | DeclKind::Namespace { members }
            | DeclKind::AttributeSyntax { parameters: members } => self.decl_ids(members),
            DeclKind::EnumCase { value } => self.expr_ids(value),
            DeclKind::Alias { ty: only } | DeclKind::Using { target: only } => self.expr_ids([only]),
            DeclKind::AssociatedType { bounds } => self.expr_ids(bounds),
            DeclKind::TypeParameter { bounds, default, .. } => self.expr_ids(bounds.iter_mut().chain(default)),
            DeclKind::Reference { .. } | DeclKind::Other => {}
        }
    }

    /// Statements are not moved, so the expression must not be a lambda.
    pub(super) fn expr(self, expr: &mut Expr) {
        use ExprKind::*;
        match &mut expr.kind {
            Error | Opaque(_) | Name(_) | GlobalName(_) | This | Literal(_) | Lambda { .. } => {}
            Declared(id) => self.decl_ids([id]),
            Paren(only) | Pointer(only) | Member { base: only, .. } => self.expr_ids([only]),
            Unary { operand: only, .. } | Modified { ty: only, .. } => self.expr_ids([only]),
            Generic { base, arguments: rest }
            | Call { callee: base, arguments: rest }
            | Index { base, indices: rest } => self.expr_ids(rest.iter_mut().chain([base])),
            Binary { left, right, .. }
            | Assign { target: left, value: right, .. }
            | Cast { ty: left, operand: right }
            | Is { value: left, ty: right }
            | As { value: left, ty: right } => self.expr_ids([left, right]),
            Conditional { condition, then, otherwise } => self.expr_ids([condition, then, otherwise]),
            InitializerList(all) | Tuple(all) | Keyword { operands: all, .. } => self.expr_ids(all),
        }
    }
}
