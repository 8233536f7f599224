//! An entry point's inputs and outputs, taken together.

use rowan::TextRange;
use rustc_hash::FxHashMap;

use super::super::checker::Checker;
use super::super::meaning::Signature;
use super::member_syntax;
use super::structs::surely_meet;
use crate::base::db::{Diagnostic, Span};
use crate::base::diagnostic::Rule;
use crate::languages::wgsl::builtins::{BuiltinValue, Direction, Stage};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Condition, Field, Function, Name};
use crate::languages::wgsl::types::{Io, Member, Struct, Type};

/// One input or output: a parameter, a result, or a member of either.
pub(in super::super) struct Port<'a> {
    /// Empty for a result.
    pub name: &'a str,
    pub ty: &'a Type,
    pub io: &'a Io,
    pub condition: Condition,
    /// The parameter's index.
    pub index: usize,
    pub member: Option<(&'a Struct, &'a Member)>,
}

pub(in super::super) fn ports(signature: &Signature, direction: Direction) -> Vec<Port<'_>> {
    let whole = |index, name, ty, io, condition| Port { name, ty, io, condition, index, member: None };
    let wholes: Vec<_> = match direction {
        Direction::Input => {
            let parameters = signature.parameters.iter().enumerate();
            parameters.map(|(index, it)| whole(index, it.name.as_str(), &it.ty, &it.io, it.condition.clone())).collect()
        }
        Direction::Output => {
            signature.result.iter().map(|ty| whole(0, "", ty, &signature.result_io, Condition::ALWAYS)).collect()
        }
    };
    let mut ports = Vec::new();
    for port in wholes {
        match port.ty {
            Type::Struct(it) if !port.io.is_broken && !it.is_broken => {
                ports.extend(it.members.iter().map(|member| Port {
                    name: &member.name,
                    ty: &member.ty,
                    io: &member.io,
                    condition: port.condition.and(&member.condition),
                    index: port.index,
                    member: Some((it, member)),
                }))
            }
            _ => ports.push(port),
        }
    }
    ports
}

impl Port<'_> {
    pub(in super::super) fn subject(&self) -> String {
        if self.name.is_empty() { "the result".into() } else { format!("`{}`", self.name) }
    }

    /// What it lacks proves nothing.
    pub(in super::super) fn is_doubtful(&self) -> bool {
        let may_be_struct = self.ty.is_unknown() || matches!(self.ty, Type::Struct(_));
        self.io.is_broken || (self.member.is_none() && may_be_struct)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Slot {
    Builtin(BuiltinValue),
    Location(u32, Option<Option<u32>>),
}

/// One side of an entry point.
struct Side<'a> {
    stage: Stage,
    direction: Direction,
    entry_point: Name<'a>,
    /// Of each parameter, or of the result: all of it, and the name or type before which an attribute can go.
    places: Vec<(TextRange, TextRange)>,
}

impl Checker<'_> {
    pub(super) fn check_interface(
        &mut self,
        stage: Stage,
        signature: &Signature,
        function: &Function,
        fields: &[&Field],
    ) {
        let (tree, name) = (self.tree, self.tree.name(function.name));
        let places = fields.iter().map(|field| (field.range, tree[field.name].range)).collect();
        let side = |direction, places| Side { stage, direction, entry_point: name, places };
        self.check_side(&side(Direction::Input, places), &ports(signature, Direction::Input));

        let with_attributes =
            |ty: TextRange| tree[function.result_attributes].iter().fold(ty, |all, it| all.cover(it.range));
        let places = function.result.iter().map(|&ty| (with_attributes(self.range(ty)), self.range(ty))).collect();
        let (reported, outputs) = (self.diagnostics.len(), ports(signature, Direction::Output));
        self.check_side(&side(Direction::Output, places), &outputs);
        let may_be_position = |port: &Port<'_>| port.is_doubtful() || port.io.builtin == Some(BuiltinValue::POSITION);
        if stage == Stage::Vertex && self.diagnostics.len() == reported && !outputs.iter().any(may_be_position) {
            self.error(MISSING_ATTRIBUTE, name.range, "a vertex shader must return a `@builtin(position)`");
        }
    }

    fn check_side(&mut self, side: &Side<'_>, ports: &[Port<'_>]) {
        let mut seen: FxHashMap<Slot, &Port<'_>> = FxHashMap::default();
        for port in ports.iter().filter(|port| !port.is_doubtful()) {
            if let Some((rule, message)) = misfit(side, port) {
                let is_compute_output = (side.stage, side.direction) == (Stage::Compute, Direction::Output);
                let diagnostic = self.at_port(rule, side, port, message);
                self.for_browsers_if(
                    is_compute_output && port.io.builtin.is_none() && rule == INVALID_STAGE_IO,
                    |this| this.report(diagnostic),
                );
                continue;
            }
            self.check_flat(side, port);
            let slot = match (port.io.builtin, port.io.location) {
                (Some(builtin), _) => Slot::Builtin(builtin),
                (_, Some(Some(location))) => Slot::Location(location, port.io.blend_src),
                _ => continue,
            };
            // A struct has reported the locations that repeat within it.
            let is_reported = |first: &Port<'_>| first.index == port.index && port.io.builtin.is_none();
            if let Some(first) =
                seen.insert(slot, port).filter(|it| !is_reported(it) && surely_meet(&it.condition, &port.condition))
            {
                self.report(self.repetition(side, first, port));
            }
        }
    }

    fn repetition(&self, side: &Side<'_>, first: &Port<'_>, second: &Port<'_>) -> Diagnostic {
        let Some(builtin) = second.io.builtin else {
            let message =
                format!("{} has `@location({})` already", first.subject(), second.io.location.flatten().unwrap_or(0));
            return self.at_port(DUPLICATE_STAGE_IO, side, second, message);
        };
        let message =
            format!("`{}` has `@builtin({})` twice as an {}", side.entry_point.text, builtin.name(), side.direction);
        let place = |port| self.at_port(DUPLICATE_STAGE_IO, side, port, String::new()).place;
        let diagnostic = self.diagnostic(DUPLICATE_STAGE_IO, side.entry_point.range, message);
        diagnostic.related(place(first), "this is the first").related(place(second), "this is the second")
    }

    fn check_flat(&mut self, side: &Side<'_>, port: &Port<'_>) {
        let is_between_stages = matches!(
            (side.stage, side.direction),
            (Stage::Vertex, Direction::Output) | (Stage::Fragment, Direction::Input)
        );
        let is_integer = port.ty.components().is_some_and(|(_, scalar)| scalar.is_integer());
        if !is_between_stages || !is_integer || port.io.location.is_none() || port.io.interpolation.is_some() {
            return;
        }
        let message = format!("{} is an integer between stages, so it needs `@interpolate(flat)`", port.subject());
        let mut diagnostic = self.at_port(INTEGER_NOT_FLAT, side, port, message);
        let before = match port.member.and_then(|(it, member)| member_syntax(self.db, it, member)) {
            Some((piece, tree, field)) => Span::new(piece, tree[field.name].range),
            None => self.span(side.places[port.index].1),
        };
        if before.piece == diagnostic.place.piece {
            let place = Span::new(before.piece, TextRange::empty(before.range.start()));
            diagnostic = diagnostic.fix("Add `@interpolate(flat)`", place, "@interpolate(flat) ");
        }
        self.report_for_browsers(diagnostic);
    }

    fn at_port(&self, rule: &'static Rule, side: &Side<'_>, port: &Port<'_>, message: String) -> Diagnostic {
        let diagnostic = self.diagnostic(rule, side.places[port.index].0, message);
        let Some((it, member)) = port.member else { return diagnostic };
        let mut diagnostic = self.blame_member(
            diagnostic,
            it,
            member,
            format!("it is an {} of `{}`", side.direction, side.entry_point.text),
        );
        // The fault lies in the member's attributes as often as in its name.
        if let Some((_, _, field)) =
            member_syntax(self.db, it, member).filter(|(piece, ..)| *piece == diagnostic.place.piece)
        {
            diagnostic.place.range = field.range;
        }
        diagnostic
    }
}

/// Why a port cannot be on this side of this stage.
fn misfit(side: &Side<'_>, port: &Port<'_>) -> Option<(&'static Rule, String)> {
    let Side { stage, direction, .. } = *side;
    let message = match (port.io.builtin, port.io.location) {
        _ if matches!(port.ty, Type::Struct(_)) => {
            format!("{} is a struct inside a struct of inputs or outputs", port.subject())
        }
        (None, None) => {
            return Some((MISSING_ATTRIBUTE, format!("{} needs `@location` or `@builtin`", port.subject())));
        }
        (Some(_), Some(_)) => {
            return Some((DUPLICATE_ATTRIBUTE, format!("{} has both `@location` and `@builtin`", port.subject())));
        }
        (Some(builtin), None) if !builtin.uses().contains(&(stage, direction)) => {
            let uses: Vec<_> =
                builtin.uses().iter().map(|(stage, direction)| format!("a {stage} {direction}")).collect();
            format!("`{}` is {}, not a {stage} {direction}", builtin.name(), uses.join(" or "))
        }
        (None, Some(_)) if stage == Stage::Compute => "a compute shader has no `@location`; use a buffer".into(),
        _ if port.io.blend_src.is_some() && (stage, direction) != (Stage::Fragment, Direction::Output) => {
            format!("`@blend_src` belongs on a fragment output, not a {stage} {direction}")
        }
        _ => return None,
    };
    Some((INVALID_STAGE_IO, message))
}
