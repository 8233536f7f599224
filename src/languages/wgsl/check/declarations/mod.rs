//! Module-scope declarations.

mod attributes;
mod functions;
mod interface;
mod spaces;
mod stage_io;
mod structs;
mod uniform_layout;
mod variables;

pub(super) use interface::{Port, ports};
pub(super) use structs::member_syntax;

use super::checker::Checker;
use super::meaning::Meaning;
use crate::languages::wgsl::builtins::Position;
use crate::languages::wgsl::syntax::ast::{Declaration, DeclarationKind, VariableKind};

impl<'db> Checker<'db> {
    pub(super) fn declaration(&mut self, source: &'db Declaration) -> Meaning {
        let tree = self.tree;
        let position = match &source.kind {
            DeclarationKind::Error | DeclarationKind::Import(_) => return Meaning::Unknown,
            DeclarationKind::Function(_) => Some(Position::Function),
            DeclarationKind::Variable(variable) if variable.kind == VariableKind::Var => Some(Position::Variable),
            DeclarationKind::Variable(variable) if variable.kind == VariableKind::Override => Some(Position::Override),
            _ => None,
        };
        let attributes = self.attributes(source.attributes, position);
        match source.kind {
            DeclarationKind::Variable(ref variable) => return self.global(variable, &attributes, source),
            DeclarationKind::Function(ref function) => return self.function(function, &attributes, source),
            DeclarationKind::Struct { name, ref members } => {
                return Meaning::Type(self.structure(name, members, source));
            }
            DeclarationKind::Alias { name, ty } => {
                let ty = self.ty(ty);
                self.record_declared(name, &ty, None);
                return Meaning::Type(ty);
            }
            DeclarationKind::ConstAssert(condition) => self.const_assert(condition),
            DeclarationKind::Enable(names) => tree.names(names).for_each(|name| self.enable(name)),
            DeclarationKind::Requires(names) => tree.names(names).for_each(|name| self.requires(name)),
            DeclarationKind::Diagnostic(arguments) => self.diagnostic_directive(&tree[arguments], source.range),
            DeclarationKind::Error | DeclarationKind::Import(_) => {}
        }
        Meaning::Unknown
    }
}
