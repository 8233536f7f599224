//! The attributes of an input or output, as far as they can be judged without an entry point.

use rustc_hash::FxHashMap;

use super::super::checker::Checker;
use super::super::directives::word;
use super::attributes::{Found, Given};
use super::structs::surely_meet;
use crate::languages::wgsl::builtins::{BuiltinValue, Extension, Interpolation};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::Field;
use crate::languages::wgsl::types::{Count, Io, Member, Type};

impl Checker<'_> {
    pub(super) fn stage_io(&mut self, attributes: &Found<'_>, ty: &Type) -> Io {
        let reported = self.diagnostics.len();
        let mut io = Io::default();
        if let Some(given) = attributes.get("builtin") {
            io.builtin = self.builtin_value(given, ty);
            io.is_broken |= io.builtin.is_none();
        }
        let is_per_vertex =
            |given: &Given<'_>| word(self.tree, given.arguments[0]).is_some_and(|it| it == "per_vertex");
        if let Some(given) = attributes.get("interpolate").filter(is_per_vertex) {
            return self.per_vertex_input(given, attributes, ty);
        }
        if let Some(given) = attributes.get("location") {
            io.location = Some(self.integer_argument(given, 0));
            let is_numeric = ty.components().is_some_and(|(_, scalar)| scalar.is_numeric());
            if !is_numeric && !ty.is_unknown() {
                self.error(
                    INVALID_STAGE_IO,
                    given.range,
                    format!("a `@location` holds a number or a vector of numbers, not `{ty}`"),
                );
            }
        }
        if let Some(given) = attributes.get("interpolate") {
            (io.interpolation, io.sampling) =
                self.interpolation(given, ty).map_or((None, 0), |(kind, at)| (Some(kind), at));
            io.is_broken |= io.interpolation.is_none();
        }
        if let Some(given) = attributes.get("blend_src") {
            self.needs_extension(Extension::DualSourceBlending, given.range, "@blend_src");
            io.blend_src = Some(match self.integer_argument(given, 0) {
                Some(source @ 2..) => {
                    self.fail(INVALID_ATTRIBUTE, given.range, format!("`@blend_src` is 0 or 1, not {source}"))
                }
                source => source,
            });
        }
        let companions = [
            ("interpolate", io.location.is_some(), "`@location`"),
            ("blend_src", matches!(io.location, Some(Some(0) | None)), "`@location(0)`"),
            ("invariant", io.builtin == Some(BuiltinValue::POSITION), "`@builtin(position)`"),
        ];
        io.is_broken |= attributes.is_broken;
        for (name, _, companion) in companions.into_iter().filter(|&(_, is_met, _)| !is_met && !io.is_broken) {
            if let Some(given) = attributes.get(name) {
                self.error(MISPLACED_ATTRIBUTE, given.range, format!("`@{name}` only goes with {companion}"));
            }
        }
        io.is_broken |= self.diagnostics.len() > reported;
        io
    }

    /// naga's `@interpolate(per_vertex)`: the values at the three corners, not blended.
    fn per_vertex_input(&mut self, given: Given<'_>, attributes: &Found<'_>, ty: &Type) -> Io {
        self.needs_naga(given.range, "per_vertex");
        let has_three = matches!(ty, Type::Array(array) if matches!(array.count, Count::Fixed(3) | Count::Unknown));
        if !has_three && !ty.is_unknown() {
            self.error(INVALID_STAGE_IO, given.range, format!("a `per_vertex` input is an array of 3, not `{ty}`"));
        }
        let location = attributes.get("location").map(|given| self.integer_argument(given, 0));
        // Its type is not that of the output that feeds it, so the rules that compare the two pass it over.
        Io { location, is_broken: true, ..Io::default() }
    }

    fn builtin_value(&mut self, given: Given<'_>, ty: &Type) -> Option<BuiltinValue> {
        let written = word(self.tree, given.arguments[0]);
        let Some(builtin) = BuiltinValue::all().find(|it| written.is_some_and(|written| written == it.name())) else {
            if !written.is_some_and(|written| self.environment.may_have(written)) {
                let names: Vec<_> = BuiltinValue::all().filter(|it| !it.is_native()).map(BuiltinValue::name).collect();
                self.word_argument(given.arguments[0], &names, "a built-in value");
            }
            return None;
        };
        let name = builtin.name();
        if builtin.is_native() {
            self.needs_naga(given.range, name);
        }
        if let Some(extension) = builtin.extension() {
            self.needs_extension(extension, given.range, name);
        }
        if !builtin.accepts(ty) {
            self.error(INVALID_STAGE_IO, given.range, format!("`{name}` must be {}, not `{ty}`", builtin.type_text()));
        }
        match given.arguments.get(1) {
            Some(&mode) if name == "frag_depth" => _ = self.word_argument(mode, &["less", "greater"], "a depth mode"),
            Some(&mode) => self.error(INVALID_ATTRIBUTE, self.range(mode), "only `frag_depth` takes a second argument"),
            None => {}
        }
        Some(builtin)
    }

    fn interpolation(&mut self, given: Given<'_>, ty: &Type) -> Option<(Interpolation, u8)> {
        let names = Interpolation::ALL.map(Interpolation::name);
        let kind = Interpolation::ALL[self.word_argument(given.arguments[0], &names, "an interpolation type")?];
        if kind != Interpolation::Flat && ty.components().is_some_and(|(_, scalar)| scalar.is_integer()) {
            let diagnostic =
                self.diagnostic(INTEGER_NOT_FLAT, given.range, format!("`{ty}` can only be interpolated `flat`"));
            self.report(diagnostic.fix("Change to `@interpolate(flat)`", self.span(given.range), "@interpolate(flat)"));
        }
        let sampling = match given.arguments.get(1) {
            Some(&id) => self.word_argument(id, kind.samplings(), &format!("a sampling for `{}`", kind.name()))?,
            None => 0,
        };
        Some((kind, sampling as u8))
    }

    /// The rules on the locations within one struct.
    pub(super) fn check_locations(&mut self, members: &[Member], fields: &[Field]) {
        let tree = self.tree;
        let range = |member: &Member| fields[member.index as usize].range;
        let located = || members.iter().filter(|member| member.io.location.is_some() && !member.io.is_broken);
        let (mut seen, reported) = (FxHashMap::default(), self.diagnostics.len());
        for (member, location) in located().filter_map(|member| Some((member, member.io.location??))) {
            let first = seen.insert((location, member.io.blend_src), member);
            if let Some(first) = first.filter(|first| surely_meet(&first.condition, &member.condition)) {
                let message = format!("`{}` has `@location({location})` already", first.name);
                let first = self.span(tree[fields[first.index as usize].name].range);
                self.report(
                    self.diagnostic(DUPLICATE_STAGE_IO, range(member), message).related(first, "it is declared here"),
                );
            }
        }
        let Some(source) = located().find(|member| member.io.blend_src.is_some()) else { return };
        if self.diagnostics.len() > reported
            || members.iter().any(|member| member.io.is_broken || !member.condition.is_always())
        {
            return;
        }
        if let Some(other) = located().find(|member| member.io.blend_src.is_none()) {
            self.error(INVALID_STAGE_IO, range(other), "beside `@blend_src`, there can be no other `@location`");
        } else if located().count() < 2 {
            self.error(
                INVALID_STAGE_IO,
                range(source),
                "dual-source blending needs both `@blend_src(0)` and `@blend_src(1)`",
            );
        } else if let Some(other) = located().find(|member| !member.ty.converts_to(&source.ty)) {
            let message = format!(
                "both sources need the same type, but `{}` is `{}` and this is `{}`",
                source.name, source.ty, other.ty
            );
            self.error(INVALID_STAGE_IO, range(other), message);
        }
    }
}
