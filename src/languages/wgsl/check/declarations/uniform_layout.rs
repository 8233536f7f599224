//! The extra rules on where things lie in a uniform buffer.

use rowan::TextRange;
use rustc_hash::FxHashSet;

use super::super::checker::Checker;
use super::member_syntax;
use crate::base::db::{Diagnostic, Piece, Span};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::Variable;
use crate::languages::wgsl::types::{AddressSpace, Array, Member, Scalar, Struct, Type};

const BOUNDARY: u64 = 16;

/// One use of a type in a uniform buffer.
struct Holder<'a> {
    ty: &'a Type,
    place: Span,
    /// Of the variable.
    name: Option<&'a str>,
    visited: FxHashSet<Piece>,
}

impl Checker<'_> {
    pub(in super::super) fn check_layout(
        &mut self,
        space: AddressSpace,
        ty: &Type,
        range: TextRange,
        variable: Option<&Variable>,
    ) {
        if space == AddressSpace::Uniform && !self.environment.has_standard_layout {
            let tree = self.tree;
            let name = variable.map(|variable| tree.name(variable.name).text);
            self.uniform_type(
                ty,
                None,
                &mut Holder { ty, place: self.span(range), name, visited: FxHashSet::default() },
            );
        }
    }

    /// `owner` is the member whose type this is, or is a part of.
    fn uniform_type(&mut self, ty: &Type, owner: Option<(&Struct, &Member)>, holder: &mut Holder<'_>) {
        match ty {
            Type::BindingArray(array) => self.uniform_type(&array.element, owner, holder),
            Type::Array(array) => {
                match array.element.extent().and_then(|extent| crate::reflect::layout::Rules::Wgsl.stride(extent)) {
                    Some(stride) if stride % BOUNDARY != 0 => self.report_stride(array, stride, owner, holder),
                    _ => self.uniform_type(&array.element, owner, holder),
                }
            }
            Type::Struct(it) if !it.has_variants() && it.piece().is_some_and(|piece| holder.visited.insert(piece)) => {
                let reported = self.diagnostics.len();
                it.members.iter().for_each(|member| self.uniform_type(&member.ty, Some((it, member)), holder));
                // Mending a member's type moves the members, so their offsets are judged only once all types pass.
                if self.diagnostics.len() == reported {
                    self.uniform_offsets(it, holder);
                }
            }
            _ => {}
        }
    }

    /// Only the first fault counts, as mending it moves the members after it.
    fn uniform_offsets(&mut self, it: &Struct, holder: &Holder<'_>) {
        let mut reserved: Option<(&Member, u64)> = None;
        for (member, (offset, _)) in it.members.iter().zip(it.offsets()) {
            let (name, ty) = (&member.name, &member.ty);
            let message = match reserved {
                _ if matches!(ty, Type::Struct(_) | Type::Array(_)) && offset % BOUNDARY != 0 => {
                    format!(
                        "`{name}` is at offset {offset}, but in a uniform buffer `{ty}` must start at a multiple of 16"
                    )
                }
                Some((before, end)) if offset < end => {
                    format!(
                        "`{name}` is at offset {offset}, but in a uniform buffer the struct `{}` takes up to {end}",
                        before.name
                    )
                }
                _ => {
                    let size = ty.extent().filter(|_| matches!(ty, Type::Struct(_))).map(|extent| extent.size);
                    reserved = size.map(|size| (member, offset.saturating_add(size.next_multiple_of(BOUNDARY))));
                    continue;
                }
            };
            let mut diagnostic =
                self.at_member(Diagnostic::new(UNIFORM_MEMBER_OFFSET, holder.place, message), it, member, holder);
            diagnostic = self.offer_attribute(diagnostic, it, member, "align", BOUNDARY);
            return self.report(diagnostic.help(format!("give `{name}` the attribute `@align(16)`")));
        }
    }

    fn report_stride(&mut self, array: &Array, stride: u64, owner: Option<(&Struct, &Member)>, holder: &Holder<'_>) {
        let subject = owner
            .map(|(_, member)| member.name.as_str())
            .or(holder.name)
            .map_or("the array".into(), |it| format!("`{it}`"));
        let message = format!("{subject} has a stride of {stride} bytes, but a uniform buffer needs a multiple of 16");
        let mut diagnostic = Diagnostic::new(UNIFORM_ARRAY_STRIDE, holder.place, message);
        if let Some((it, member)) = owner {
            diagnostic = self.at_member(diagnostic, it, member, holder);
        }
        let remedy = match (&array.element, array.count.fixed()) {
            (Type::Struct(element), _) => {
                if let Some((last, (offset, _))) = element.members.iter().zip(element.offsets()).last() {
                    diagnostic = self.offer_attribute(
                        diagnostic,
                        element,
                        last,
                        "size",
                        stride.next_multiple_of(BOUNDARY) - offset,
                    );
                }
                format!("pad `{}` to {} bytes with `@size`", element.name, stride.next_multiple_of(BOUNDARY))
            }
            (Type::Scalar(scalar) | Type::Vector(_, scalar), Some(count)) if *scalar != Scalar::F16 => {
                format!("use `array<vec4<{scalar}>, {}>`", (stride * u64::from(count)).div_ceil(BOUNDARY))
            }
            _ => "wrap each element in a struct of 16 bytes".into(),
        };
        self.report(diagnostic.help(format!("{remedy}, or make the buffer `var<storage>`")));
    }

    fn at_member(&self, diagnostic: Diagnostic, it: &Struct, member: &Member, holder: &Holder<'_>) -> Diagnostic {
        self.blame_member(diagnostic, it, member, format!("`{}` is used as a uniform here", holder.ty))
    }

    /// Adds the fix that gives a member an attribute, in place of the one of that name that it may have.
    fn offer_attribute(
        &self,
        diagnostic: Diagnostic,
        it: &Struct,
        member: &Member,
        name: &str,
        bytes: u64,
    ) -> Diagnostic {
        let Some((piece, tree, field)) = member_syntax(self.db, it, member) else { return diagnostic };
        if piece.file(self.db) != self.piece.file(self.db) {
            return diagnostic;
        }
        let text = format!("@{name}({bytes})");
        let title = format!("Add `{text}` to `{}`", member.name);
        match tree[field.attributes].iter().find(|attribute| tree.name(attribute.name).text == name) {
            Some(old) => diagnostic.fix(title, Span::new(piece, old.range), text),
            None => {
                diagnostic.fix(title, Span::new(piece, TextRange::empty(tree[field.name].range.start())), text + " ")
            }
        }
    }
}
