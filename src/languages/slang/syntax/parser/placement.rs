//! Which declarations may stand where.

use super::declarations::Scope;
use super::*;

impl Parser<'_> {
    pub(super) fn check_placement(&mut self, id: DeclId, scope: Scope) {
        let decl = &self.out.ast[id];
        let (what, places): (_, &[Scope]) = match &decl.kind {
            DeclKind::Reference { .. } => ("a reference to a module", &[Scope::File]),
            DeclKind::Namespace { .. } => ("a namespace", &[Scope::File]),
            DeclKind::Extension { .. } => ("an extension", &[Scope::File]),
            DeclKind::Using { .. } => ("`using`", &[Scope::File, Scope::Body]),
            DeclKind::AssociatedType { .. } => ("an associated type", &[Scope::Interface]),
            DeclKind::Aggregate { kind: AggregateKind::Interface, .. } => ("an interface", &[Scope::File, Scope::Body]),
            DeclKind::Aggregate { kind: AggregateKind::Enum, .. } if self.language.dialect == Dialect::Slang => {
                ("an enum", &[Scope::File, Scope::Type])
            }
            DeclKind::Aggregate { .. } | DeclKind::Alias { .. } => ("a type", &[Scope::File, Scope::Type, Scope::Body]),
            DeclKind::Function(Function { kind: FunctionKind::Constructor, .. }) => {
                ("a constructor", &[Scope::Type, Scope::Interface])
            }
            DeclKind::Function(_) | DeclKind::Property { .. } => {
                ("a function", &[Scope::File, Scope::Type, Scope::Interface])
            }
            _ => return,
        };
        // The library, which is in no file, shares aliases through interfaces.
        if !places.contains(&scope) && decl.loc.span.is_some() {
            let place = match scope {
                Scope::File => "outside a type",
                Scope::Type => "inside a type",
                Scope::Interface => "inside an interface",
                Scope::Body => "inside a function",
            };
            self.cursor.report(
                rules::MISPLACED_DECLARATION,
                decl.name.loc,
                format!("{what} cannot be declared {place}"),
            );
        }
    }
}
