//! What a module-scope declaration means to the code that uses it.
//!
//! A [`Meaning`] holds no place in the text, so moving or reformatting a sound declaration disturbs none of its users.

use std::sync::Arc;

use smol_str::SmolStr;

use super::checker::Checker;
use super::order::{cycles, dependencies};
use crate::base::db::{Db, Diagnostic, Piece};
use crate::languages::wgsl::builtins::Stage;
use crate::languages::wgsl::consts::Value;
use crate::languages::wgsl::syntax::ast::Condition;
use crate::languages::wgsl::syntax::declaration;
use crate::languages::wgsl::types::{Access, AddressSpace, Io, Type};

/// A declaration with more expressions than this may nest them deeply.
const FEW_EXPRESSIONS: usize = 16;

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It is broken, differs between variants, or declares no name.
    #[default]
    Unknown,
    Type(Type),
    Const(Type, Option<Value>),
    Override {
        ty: Type,
        id: Option<u32>,
    },
    Variable(Global),
    Function(Arc<Signature>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Global {
    pub ty: Type,
    pub space: AddressSpace,
    pub access: Access,
    pub group: Option<u32>,
    pub binding: Option<u32>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub result_io: Io,
    pub stage: Option<Stage>,
    pub workgroup_size: crate::reflect::WorkgroupSize,
    /// It has a stage, or an attribute that may have been meant as one.
    pub is_entry_point: bool,
    pub must_use: bool,
    /// A syntax error may have swallowed parameters or the result.
    pub is_broken: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Parameter {
    pub name: SmolStr,
    pub ty: Type,
    pub io: Io,
    pub condition: Condition,
}

impl Meaning {
    /// What holds whichever of two variants is in force.
    pub(super) fn shared_with(self, other: &Self) -> Self {
        match (&self, other) {
            _ if self == *other => self,
            (Self::Type(one), Self::Type(two)) => Self::Type(one.shared_with(two)),
            (Self::Const(one, _), Self::Const(two, _)) => Self::Const(one.shared_with(two), None),
            (Self::Variable(one), Self::Variable(two)) => {
                // With two access modes, a pointer to it fits no one pointer type.
                let space =
                    if one.access == two.access { one.space.shared_with(two.space) } else { AddressSpace::Unknown };
                let access = if one.access.allows(two.access) { one.access } else { two.access };
                Self::Variable(Global { ty: one.ty.shared_with(&two.ty), space, access, group: None, binding: None })
            }
            _ => Self::Unknown,
        }
    }
}

/// A declaration, checked without its body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Head {
    pub meaning: Meaning,
    pub diagnostics: Vec<Diagnostic>,
    /// The declarations that it names.
    pub references: Vec<Piece>,
    pub is_broken: bool,
}

pub(super) fn head(db: &dyn Db, piece: Piece) -> &Head {
    usable_head(db, piece).as_ref().unwrap_or_else(|| cut_head(db, piece))
}

pub(super) fn meaning(db: &dyn Db, piece: Piece) -> &Meaning {
    usable_head(db, piece).as_ref().map_or(&Meaning::Unknown, |head| &head.meaning)
}

/// `None` where [`cycles`] cuts one. It sees all that lie in one file; the fallback is for those that run through several.
#[salsa::tracked(cycle_result = |_, _, _| Some(Head::default()))]
fn usable_head(db: &dyn Db, piece: Piece) -> Option<Head> {
    (!cycles(db, piece.file(db)).cut.contains(&piece)).then(|| check_head(db, piece))
}

/// Its mistakes count, though its users do not see it.
#[salsa::tracked]
fn cut_head(db: &dyn Db, piece: Piece) -> Head {
    Head { meaning: Meaning::Unknown, ..check_head(db, piece) }
}

fn check_head(db: &dyn Db, piece: Piece) -> Head {
    let source = declaration(db, piece);
    source.tree.prefetch();
    if source.tree.exprs.len() > FEW_EXPRESSIONS {
        // Asking from here keeps the depths of a chain's expressions from adding up on the stack.
        dependencies(db, piece).into_iter().for_each(|item| _ = meaning(db, item));
    }
    let mut checker = Checker::new(db, piece, &source.tree, piece);
    let meaning = checker.declaration(source);
    let diagnostics = if source.is_broken { Vec::new() } else { checker.diagnostics };
    Head { meaning, diagnostics, references: checker.effects.summary.references, is_broken: source.is_broken }
}

pub(super) fn signature(db: &dyn Db, function: Piece) -> Option<&Signature> {
    if let Meaning::Function(signature) = meaning(db, function) { Some(signature) } else { None }
}

pub(super) fn global(db: &dyn Db, variable: Piece) -> Option<&Global> {
    if let Meaning::Variable(global) = meaning(db, variable) { Some(global) } else { None }
}
