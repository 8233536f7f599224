//! What some callees ask of their arguments, beyond their types.

use super::calls::Arguments;
use super::facts::Restricted;
use super::lookup::Wanted;
use super::{Checker, Place};
use crate::languages::c_family::Loc;
use crate::languages::hlsl::builtins::Intrinsic;
use crate::languages::hlsl::rules::{INVALID_MODIFIER, INVALID_OPERATION};
use crate::languages::hlsl::syntax::ast::{Annotation, Decl, DeclKind, Expr, ExprKind};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Item, Type, Value};

/// The flags of `Barrier`.
const NODE_MEMORY: i64 = 4 | 8;
const ALL_MEMORY: i64 = 15;
const REORDER_SCOPE: i64 = 8;

/// In the order in which a payload passes them. It starts and ends at the caller.
const PAYLOAD_STAGES: [&str; 4] = ["caller", "anyhit", "closesthit", "miss"];

impl<'a> Checker<'a> {
    /// The declaration that a plain name stands for.
    fn declaration_named(&mut self, expr: &Expr) -> Option<&'a Decl> {
        let ExprKind::Path(path) = &expr.kind else { return None };
        let found = self.lookup(&path.simple()?.text, Wanted::Anything);
        Some(self.decl(found.items.first()?.decl))
    }

    pub(super) fn require_readable(&mut self, expr: &Expr) {
        if let ExprKind::Index { base, .. } = &expr.kind
            && self.declaration_named(base).is_some_and(|decl| decl.modifiers.has(Modifiers::INDICES))
        {
            self.error(INVALID_OPERATION, expr.loc, "a mesh shader's `indices` can only be written");
        }
    }

    /// Whether it is, or is a part of, something `nointerpolation`. Also true where we cannot tell.
    fn is_flat(&mut self, expr: &Expr) -> bool {
        let is_marked = |decl: &Decl| decl.modifiers.has(Modifiers::NOINTERPOLATION);
        match &expr.kind {
            ExprKind::Index { base, .. } | ExprKind::Cast { operand: base, .. } => self.is_flat(base),
            ExprKind::Member { base, member, .. } => match self.muted(|checker| checker.expression(base)).ty {
                Type::Struct(item) => {
                    let found = self.lookup_in(&item, &member.last.name.text, Wanted::Anything);
                    found.items.first().is_none_or(|field| is_marked(self.decl(field.decl))) || self.is_flat(base)
                }
                ty => !ty.is_known() || self.is_flat(base),
            },
            _ => self.declaration_named(expr).is_none_or(is_marked),
        }
    }

    fn require_flat(&mut self, expr: &Expr) {
        if self.options.is_spirv && !self.lacks_headers() && !self.is_flat(expr) {
            self.error(INVALID_OPERATION, expr.loc, "this argument must be declared `nointerpolation`");
        }
    }

    /// Of one of the user's functions, once it is chosen.
    pub(super) fn check_callee(&mut self, function: &Item, arguments: &Arguments<'_>, loc: Loc) {
        let decl = self.decl(function.decl);
        let may_define =
            |other: &Decl| other.has_body() || other.attributes.iter().any(|it| it.name.text.starts_with("vk::ext_"));
        let is_plain = function.instance.is_empty()
            && !function.decl.is_local()
            && self.decl(decl.parent).kind == DeclKind::Namespace;
        if is_plain && !self.namesakes(function.decl).iter().any(|&other| may_define(self.decl(other))) {
            self.note_restricted(Restricted::Undefined(function.decl), loc);
        }
        if !self.options.is_spirv {
            return;
        }
        for (&parameter, (argument, expr)) in decl.children.iter().zip(arguments) {
            let parameter = self.decl(parameter);
            if parameter.modifiers.has(Modifiers::NOINTERPOLATION) {
                self.require_flat(expr);
            }
            let is_value = matches!(expr.kind, ExprKind::Integer(..) | ExprKind::Float(..) | ExprKind::Binary(..))
                || matches!(&expr.kind, ExprKind::Call { callee, .. } if matches!(callee.kind, ExprKind::Path(_)));
            if parameter.attribute("vk::ext_reference").is_some() && argument.place == Place::Temporary && is_value {
                self.note_restricted(Restricted::Refused("a `vk::ext_reference` parameter takes a variable"), expr.loc);
            }
        }
    }

    pub(super) fn check_special_arguments(&mut self, intrinsic: &Intrinsic, arguments: &Arguments<'_>) {
        let (Some((first, first_expr)), Some((last, last_expr))) = (arguments.first(), arguments.last()) else {
            return;
        };
        let is_spirv = self.options.is_spirv;
        let is_negative_or_varying = last.value == Value::Runtime || last.value.int().is_some_and(|it| it < 0);
        let (why, loc) = match (intrinsic.name, arguments.len()) {
            ("GetAttributeAtVertex", _) => return self.require_flat(first_expr),
            ("Barrier", _) => return self.check_barrier(arguments),
            ("TraceRay", _)
                if let Type::Struct(payload) = &last.ty
                    && self.options.has_payload_qualifiers =>
            {
                let loc = self.declaration_named(last_expr).map_or(last_expr.loc, |decl| decl.name.loc);
                return self.note_restricted(Restricted::Payload(payload.decl), loc);
            }
            ("firstbithigh" | "firstbitlow", _)
                if is_spirv && first.ty.as_numeric().is_some_and(|it| it.scalar.bytes(false) != 4) =>
            {
                ("in SPIR-V, this function takes only 32-bit integers", first_expr.loc)
            }
            ("RawBufferLoad", 2) | ("RawBufferStore", 3) if is_negative_or_varying => {
                ("the alignment must be a constant, and not negative", last_expr.loc)
            }
            (name, _) if is_spirv && name.starts_with("Interlocked") && self.is_component_of_texel(first_expr) => {
                ("in SPIR-V, an atomic operation needs a texel that is a scalar", first_expr.loc)
            }
            _ => return,
        };
        self.note_restricted(Restricted::Refused(why), loc);
    }

    fn is_component_of_texel(&mut self, expr: &Expr) -> bool {
        let ExprKind::Member { base, .. } = &expr.kind else { return false };
        let ExprKind::Index { base: resource, .. } = &base.kind else { return false };
        self.muted(|checker| checker.expression(resource)).ty.as_object().is_some_and(|object| {
            matches!(object.class.kind, "storage-texture" | "storage-texel-buffer")
                && object.element.as_numeric().is_some_and(|it| it.form.count() > 1)
        })
    }

    fn check_barrier(&mut self, arguments: &Arguments<'_>) {
        let [(memory, memory_expr), (semantics, semantics_expr)] = arguments else { return };
        match memory.value.int() {
            Some(flags) if flags & !ALL_MEMORY != 0 => {
                self.note_restricted(Restricted::Refused("these are no `MEMORY_TYPE_FLAG`s"), memory_expr.loc);
            }
            Some(flags) if flags != ALL_MEMORY && flags & NODE_MEMORY != 0 => {
                self.note_restricted(Restricted::NodeBarrier, memory_expr.loc);
            }
            _ => {}
        }
        let end = if self.options.model.is_some_and(|model| model < 9) { REORDER_SCOPE } else { REORDER_SCOPE * 2 };
        if semantics.value.int().is_some_and(|flags| !(0..end).contains(&flags)) {
            self.note_restricted(Restricted::Refused("these are no `BARRIER_SEMANTIC_FLAG`s"), semantics_expr.loc);
        }
    }

    /// What a stage writes to a payload's field, a later one must read, and the other way round.
    pub(super) fn check_payload_access(&mut self, field: &Decl) {
        let (mut writers, mut readers) = (Vec::new(), Vec::new());
        for annotation in &field.annotations {
            let Annotation::PayloadAccess { is_write, stages } = annotation else { continue };
            for stage in stages {
                if !PAYLOAD_STAGES.contains(&stage.text.as_str()) {
                    if !self.lacks_headers() {
                        let message = format!("a payload passes only `{}`", PAYLOAD_STAGES.join("`, `"));
                        self.error(INVALID_MODIFIER, stage.loc, message);
                    }
                    return;
                }
                if *is_write { &mut writers } else { &mut readers }.push(stage.text.as_str());
            }
        }
        let reaches = |writer: &str, reader: &str| matches!(writer, "caller" | "anyhit") || reader == "caller";
        let unread = writers.iter().find(|writer| !readers.iter().any(|reader| reaches(writer, reader)));
        let unwritten = readers.iter().find(|reader| !writers.iter().any(|writer| reaches(writer, reader)));
        let fault = unread.map(|it| format!("is written by `{it}`, but no later stage reads it"));
        if let Some(fault) = fault.or(unwritten.map(|it| format!("is read by `{it}`, but no earlier stage writes it")))
        {
            self.error(INVALID_MODIFIER, field.name.loc, format!("`{}` {fault}", field.name.text));
        }
    }
}
