//! Indexing, members and swizzles.

use smallvec::SmallVec;

use super::super::checker::Checker;
use super::super::effects::Role;
use super::super::name_span;
use super::{Operand, Part, Phase, View};
use crate::base::text::nearest;
use crate::languages::wgsl::consts::Value;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{ExprId, Name};
use crate::languages::wgsl::types::{Scalar, Struct, Type};

const SWIZZLE_SETS: [&str; 2] = ["xyzw", "rgba"];

impl Checker<'_> {
    pub(super) fn index(&mut self, base_id: ExprId, index_id: ExprId) -> Operand {
        let mut base = self.expression(base_id).dereferenced();
        let index = self.value(index_id);
        let index = match index.ty.is_unknown() || index.ty.is_integer_scalar() {
            true => self.concretize(index, index_id),
            false => {
                self.report(self.mismatch(&index.ty, &Type::U32, index_id, "an index must be `i32` or"));
                Operand::default()
            }
        };
        if index.phase != Phase::Const {
            base = self.concretize(base, base_id);
        }
        let Some(ty) = base.ty.element() else {
            if base.ty.is_unknown() {
                return Operand::default();
            }
            return self.fail(INVALID_OPERANDS, self.range(base_id), format!("`{}` cannot be indexed", base.ty));
        };
        let position = index.integer().filter(|&position| self.is_in_bounds(position, &base.ty, index_id));
        let value = base.value.zip(position).and_then(|(value, position)| value.part(position as usize, &ty));
        let view = base.view.map(|view| match (view.part, &base.ty) {
            (Part::Addressable, Type::Vector(..)) => View { part: Part::Component, ..view },
            _ => view,
        });
        Operand { ty, phase: base.phase.max(index.phase), value, view, root: base.root }
    }

    fn is_in_bounds(&mut self, position: i128, ty: &Type, id: ExprId) -> bool {
        let is_inside = position >= 0 && ty.length().is_none_or(|length| position < length.into());
        if !is_inside && !self.is_skipped {
            let last = ty.length().map_or(String::new(), |length| format!(" to {}", length - 1));
            self.error(
                INDEX_OUT_OF_BOUNDS,
                self.range(id),
                format!("`{ty}` is indexed from 0{last}, but this is {position}"),
            );
        }
        is_inside
    }

    pub(super) fn member(&mut self, id: ExprId, base_id: ExprId, name: Name<'_>) -> Operand {
        let base = self.expression(base_id).dereferenced();
        match &base.ty {
            _ if name.text.is_empty() => Operand::default(),
            Type::Unknown => Operand::default(),
            Type::Struct(it) => self.struct_member(&base, it, name).unwrap_or_default(),
            &Type::Vector(width, scalar) => self.swizzle(id, &base, width, scalar, name).unwrap_or_default(),
            other => {
                self.fail(UNKNOWN_MEMBER, name.range, format!("`{other}` has no members, so it has no `{}`", name.text))
            }
        }
    }

    fn struct_member(&mut self, base: &Operand, it: &Struct, name: Name<'_>) -> Option<Operand> {
        let named = || it.members.iter().enumerate().filter(|(_, member)| member.name == name.text);
        let Some((index, first)) = named().next() else {
            if !it.is_broken {
                let mut diagnostic =
                    self.diagnostic(UNKNOWN_MEMBER, name.range, format!("`{}` has no member `{}`", it.name, name.text));
                diagnostic
                    .related
                    .extend(it.piece().map(|piece| (name_span(self.db, piece), "it is declared here".into())));
                self.report(
                    diagnostic.suggest(nearest(name.text, it.members.iter().map(|member| member.name.as_str()))),
                );
            }
            return None;
        };
        let mut ty = first.ty.clone();
        if !first.condition.is_always() {
            let present = named().filter(|(_, member)| member.condition.is_compatible_with(&self.under));
            ty = present.map(|(_, member)| member.ty.clone()).reduce(|one, other| one.shared_with(&other))?;
        }
        let value = base.value.as_ref().and_then(|value| value.part(index, &ty));
        Some(Operand { ty, phase: base.phase, value, view: base.view, root: base.root })
    }

    fn swizzle(&mut self, id: ExprId, base: &Operand, width: u8, scalar: Scalar, name: Name<'_>) -> Option<Operand> {
        let indices_in = |set: &str| name.text.chars().map(|letter| set[..width.into()].find(letter)).collect();
        let indices: Option<SmallVec<[usize; 4]>> = SWIZZLE_SETS.into_iter().find_map(indices_in);
        let Some(indices) = indices.filter(|indices| indices.len() <= 4) else {
            let [first, second] = SWIZZLE_SETS.map(|set| &set[..width.into()]);
            let diagnostic =
                self.diagnostic(UNKNOWN_MEMBER, name.range, format!("`{}` has no `{}`", base.ty, name.text));
            self.report(diagnostic.help(format!("use one to four letters, all from `{first}` or all from `{second}`")));
            return None;
        };
        if indices.len() == usize::from(width) && (0..indices.len()).all(|index| indices.contains(&index)) {
            self.effects.set_role(id, Role::Permutation);
        }
        let value = base.value.as_ref().and_then(|value| match indices[..] {
            [index] => value.components().get(index).cloned(),
            _ => indices.iter().map(|&index| value.components().get(index).cloned()).collect::<Option<Value>>(),
        });
        let view = base.view.map(|view| {
            let outer = if let Part::Swizzle(outer) = view.part { outer } else { [0, 1, 2, 3] };
            let part = match (view.part, indices.len()) {
                (Part::Addressable, 1) => Part::Component,
                _ => Part::Swizzle(std::array::from_fn(|at| indices.get(at).map_or(0, |&index| outer[index]))),
            };
            View { part, ..view }
        });
        Some(Operand {
            ty: Type::of_width(indices.len() as u8, scalar),
            phase: base.phase,
            value,
            view,
            root: base.root,
        })
    }
}
