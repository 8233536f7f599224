//! Struct declarations.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::super::checker::Checker;
use super::attributes::Given;
use crate::base::db::{Db, Diagnostic, Piece, Span};
use crate::base::diagnostic::shared::DUPLICATE_NAME;
use crate::languages::wgsl::builtins::Position;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Condition, Declaration, DeclarationKind, Field, NameId, Tree};
use crate::languages::wgsl::syntax::declaration;
use crate::languages::wgsl::types::{Member, Origin, Struct, Type};

/// Tint's limit.
const MAX_MEMBERS: u64 = 16383;

/// Where a member is written. A query that asks depends on the places in the struct's text.
pub(in super::super) fn member_syntax<'db>(
    db: &'db dyn Db,
    it: &Struct,
    member: &Member,
) -> Option<(Piece, &'db Tree, &'db Field)> {
    let piece = it.piece()?;
    let source = declaration(db, piece);
    let DeclarationKind::Struct { members, .. } = &source.kind else { return None };
    Some((piece, &source.tree, members.get(member.index as usize)?))
}

/// Whether the flags that give one also give the other.
pub(super) fn surely_meet(one: &Condition, other: &Condition) -> bool {
    one.implies(other) || other.implies(one)
}

impl<'db> Checker<'db> {
    pub(super) fn structure(&mut self, name_id: NameId, fields: &'db [Field], source: &Declaration) -> Type {
        let name = self.tree.name(name_id);
        if fields.is_empty() {
            self.error(EMPTY_STRUCT, source.range, format!("`{}` needs at least one member", name.text));
        }
        if !self.is_within(fields.len() as u64, MAX_MEMBERS, "members", name.range) {
            return Type::Unknown;
        }
        let member = |(field, index): (&Field, u32)| {
            self.when(&field.condition, |this, open| this.struct_field(field, index, open))
        };
        let mut members: Vec<Member> = Vec::with_capacity(fields.len());
        members.extend(fields.iter().zip(0..).filter_map(member));
        self.check_distinct(members.iter().map(|member| (&fields[member.index as usize], &member.condition)), "member");
        for index in 0..members.len() {
            let (member, later) = (&members[index], &members[index + 1..]);
            if member.ty.traits().has_runtime_array
                && later.iter().any(|next| member.condition.implies(&next.condition))
            {
                let message = format!("`{}` has no fixed size, so it must be the last member", member.name);
                members[index].ty =
                    self.fail(RUNTIME_ARRAY_NOT_LAST, self.tree[fields[member.index as usize].name].range, message);
            }
        }
        self.check_locations(&members, fields);
        let is_broken = source.is_broken || fields.is_empty();
        let ty =
            Type::Struct(Arc::new(Struct::new(name.text.into(), Origin::Declared(self.piece), members, is_broken)));
        self.record_declared(name_id, &ty, None);
        if self.is_within_type_limits(&ty, name.range) { ty } else { Type::Unknown }
    }

    /// Reports members or parameters that share a name.
    pub(super) fn check_distinct<'a>(&mut self, fields: impl Iterator<Item = (&'a Field, &'a Condition)>, noun: &str) {
        let mut seen = FxHashMap::with_capacity_and_hasher(fields.size_hint().0, FxBuildHasher);
        for (field, condition) in fields {
            let name = self.tree.name(field.name);
            if let Some((first, _)) =
                seen.insert(name.text, (name.range, condition)).filter(|(_, it)| surely_meet(it, condition))
            {
                let diagnostic =
                    self.diagnostic(DUPLICATE_NAME, name.range, format!("there is a {noun} `{}` already", name.text));
                self.report(diagnostic.related(self.span(first), "it is first declared here"));
            }
        }
    }

    fn struct_field(&mut self, field: &Field, index: u32, condition: &Condition) -> Member {
        let (mut ty, range) = (self.ty(field.ty), self.range(field.ty));
        if matches!(ty, Type::Struct(_)) && ty.traits().has_runtime_array {
            ty = self.fail(
                RUNTIME_ARRAY_NOT_LAST,
                range,
                format!("`{ty}` has no fixed size, so it cannot be inside a struct"),
            );
        } else if !self.is_storable_part(&ty, "a struct", range) {
            ty = Type::Unknown;
        }
        self.record_declared(field.name, &ty, None);
        let attributes = self.attributes(field.attributes, Some(Position::Member));
        // A misspelt attribute may have been meant to move the member.
        let lost = attributes.is_broken.then_some(None);
        let align = attributes.get("align").map(|given| self.alignment(given, &ty)).or(lost);
        let size = attributes.get("size").map(|given| self.size(given, &ty));
        let io = self.stage_io(&attributes, &ty);
        Member {
            name: self.tree.name(field.name).text.into(),
            ty,
            index,
            condition: condition.clone(),
            align,
            size,
            io,
        }
    }

    fn alignment(&mut self, given: Given<'_>, ty: &Type) -> Option<u32> {
        let align = self.integer_argument(given, 1)?;
        let message = match ty.extent() {
            _ if !align.is_power_of_two() => format!("`@align` must be a power of two, not {align}"),
            Some(own) if u64::from(align) < own.align => {
                format!("`{ty}` needs an alignment of at least {}, not {align}", own.align)
            }
            _ => return Some(align),
        };
        self.fail(INVALID_ATTRIBUTE, given.range, message)
    }

    fn size(&mut self, given: Given<'_>, ty: &Type) -> Option<u32> {
        let size = self.integer_argument(given, 1)?;
        let message = match ty.extent() {
            _ if ty.traits().has_runtime_array => format!("`{ty}` has no fixed size, so it takes no `@size`"),
            Some(own) if u64::from(size) < own.size => {
                format!("`{ty}` needs a size of at least {}, not {size}", own.size)
            }
            _ => return Some(size),
        };
        self.fail(INVALID_ATTRIBUTE, given.range, message)
    }

    /// Moves a diagnostic from where a struct is used to the member at fault, if that is in the same file.
    pub(super) fn blame_member(
        &self,
        mut diagnostic: Diagnostic,
        it: &Struct,
        member: &Member,
        usage: String,
    ) -> Diagnostic {
        let Some((piece, tree, field)) = member_syntax(self.db, it, member) else { return diagnostic };
        let place = Span::new(piece, tree[field.name].range);
        if piece.file(self.db) != self.piece.file(self.db) {
            return diagnostic.related(place, "the member is declared here");
        }
        let used = std::mem::replace(&mut diagnostic.place, place);
        diagnostic.related(used, usage)
    }
}
