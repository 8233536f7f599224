//! The rules of built-in functions that a signature cannot state.

use super::calls::Call;
use super::{Checker, Gate, Operand, rules};
use crate::languages::glsl::builtins::Overload;
use crate::languages::glsl::dialect::Api;
use crate::languages::glsl::types::{Constancy, Scalar, Storage, Type};
use crate::reflect::Stage;

/// glslang's `gl_MinProgramTexelOffset` and `gl_MaxProgramTexelOffset`.
const TEXEL_OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;
pub(super) const VARIABLE_OFFSETS: Gate = Gate("EXT_texture_offset_non_const NV_gpu_shader5");

impl Checker<'_> {
    pub(super) fn check_special_call(&mut self, name: &str, overload: &Overload, call: &Call<'_>) {
        let starts = |start| name.starts_with(start);
        if name.ends_with("InvocationInterlockARB") || (name == "barrier" && self.dialect.is_in(Stage::Hull)) {
            self.check_ordered(name, call);
        } else if starts("subgroup") {
            self.check_subgroup_call(name, call);
        }
        let Some(first) = call.arguments.first() else { return };
        if starts("texture") || starts("texel") {
            self.check_sampling(name, overload, call);
        } else if starts("sparse") {
            self.check_sparse_offset(name, call);
        } else if starts("dFd") || starts("fwidth") {
            self.check_derivative(name, call);
        } else if starts("interpolateAt") {
            self.check_interpolant(name, first, call);
        } else if starts("image") || starts("atomic") {
            let is_atomic = starts("imageAtomic") || starts("atomic");
            let (may_read, may_write) = (!name.ends_with("Store"), !name.ends_with("Load"));
            if is_atomic || !(may_read && may_write) {
                self.check_image_access(first, call.exprs[0].loc, may_read, may_write);
            }
            if is_atomic {
                self.check_atomic(name, call);
                self.check_semantics(name, overload, call);
            }
        } else if starts("controlBarrier") || name == "memoryBarrier" {
            self.check_semantics(name, overload, call);
        } else if matches!(name, "traceRayEXT" | "executeCallableEXT") {
            self.check_payload(name, call);
        }
    }

    fn check_ordered(&mut self, name: &str, call: &Call<'_>) {
        let is_in_main = self.flow.function.as_ref().is_some_and(|function| function.name.text == "main");
        let is_out_of_turn = name != "barrier" && self.flow.interlocks != u32::from(name.starts_with("end"));
        self.flow.interlocks += u32::from(name != "barrier");
        let problem = if !is_in_main || self.flow.branches > 0 || self.flow.has_returned {
            "must stand in `main`, outside any condition or loop, and before any `return`"
        } else if is_out_of_turn {
            "is out of turn: an interlock begins once, and then ends once"
        } else {
            return;
        };
        self.error(rules::INVALID_OPERATION, call.loc, format!("`{name}` {problem}"));
    }

    fn check_subgroup_call(&mut self, name: &str, call: &Call<'_>) {
        self.report.diagnostics.extend(self.dialect.refuse_older_spirv(3, &call.name));
        let (Some(first), Some(last)) = (call.arguments.first(), call.arguments.last()) else { return };
        let gate = match first.ty {
            Type::Numeric(Scalar::Float16, _) => "EXT_shader_subgroup_extended_types_float16",
            Type::Numeric(Scalar::Int8 | Scalar::Uint8, _) => "EXT_shader_subgroup_extended_types_int8",
            Type::Numeric(Scalar::Int16 | Scalar::Uint16, _) => "EXT_shader_subgroup_extended_types_int16",
            Type::Numeric(Scalar::Int64 | Scalar::Uint64, _) => "EXT_shader_subgroup_extended_types_int64",
            _ => "",
        };
        self.require(Gate(gate), call.loc, format_args!("a subgroup operation on `{}`", first.ty));
        let needs_constant =
            || self.dialect.api == Some(Api::OpenGl) || self.dialect.refuse_older_spirv(5, &call.name).is_some();
        if name.ends_with("Broadcast") && last.constancy == Constancy::Runtime && needs_constant() {
            let message = format!("before SPIR-V 1.5, `{name}` needs a constant for `id`");
            self.error(rules::NEEDS_CONSTANT, call.loc, message);
        } else if name.starts_with("subgroupClustered") && last.integer().is_some_and(|size| size.count_ones() != 1) {
            self.error(rules::INVALID_OPERATION, call.loc, "a cluster's size must be a power of 2");
        }
    }

    fn check_sampling(&mut self, name: &str, overload: &Overload, call: &Call<'_>) {
        for ((parameter, argument), expr) in overload.parameters.iter().zip(&call.arguments).zip(call.exprs) {
            let mut values = argument.value.iter().flat_map(|value| value.iter()).map(|number| number.as_int());
            match parameter.name {
                "component" if values.any(|value| !(0..4).contains(&value)) => {
                    self.error(rules::INVALID_OPERATION, expr.loc, "a component is 0, 1, 2 or 3");
                }
                "offset" if name == "textureGatherOffset" => {
                    let is_variable = argument.constancy == Constancy::Runtime;
                    let gate = if is_variable { "110 320es EXT_gpu_shader5 OES_gpu_shader5" } else { "" };
                    self.require(Gate(gate), expr.loc, "a variable offset");
                }
                // A driver may allow more.
                "offset" if self.dialect.is_stated && values.any(|value| !TEXEL_OFFSETS.contains(&value)) => {
                    self.error(rules::INVALID_OPERATION, expr.loc, "glslang takes offsets from -8 to 7");
                }
                _ => {}
            }
        }
    }

    /// The table has no signatures for these.
    fn check_sparse_offset(&mut self, name: &str, call: &Call<'_>) {
        let is_integer = |it: &&Operand| matches!(it.ty.innermost(), Type::Numeric(Scalar::Int, _));
        let has_constant_offset = name.ends_with("OffsetsARB") || (name.contains("Offset") && !name.contains("Gather"));
        let first_possible = match name {
            "sparseTextureLodOffsetARB" | "sparseTexelFetchOffsetARB" => 3,
            "sparseTextureGradOffsetARB" => 4,
            _ => 2,
        };
        // The last is the texel.
        let offset = call.arguments[..call.arguments.len() - 1].iter().skip(first_possible).take(2).find(is_integer);
        let may_vary = !has_constant_offset || self.dialect.allows(VARIABLE_OFFSETS);
        if !may_vary && offset.is_some_and(|offset| offset.constancy == Constancy::Runtime) {
            self.error(rules::NEEDS_CONSTANT, call.loc, format!("`{name}` needs a constant offset"));
        }
    }

    fn check_derivative(&mut self, name: &str, call: &Call<'_>) {
        if !matches!(self.dialect.stage, Some(Stage::Compute | Stage::Mesh | Stage::Amplification)) {
            return;
        }
        let gate = Gate("KHR_compute_shader_derivatives NV_compute_shader_derivatives");
        self.require(gate, call.loc, format_args!("`{name}` outside a fragment shader"));
        let has_groups = self.setting(Storage::In, |item| item.starts_with("derivative_group")).is_some();
        let is_whole = !self.dialect.is_open && !self.globals.lacks_text;
        if is_whole && !has_groups && self.dialect.has("KHR_compute_shader_derivatives") {
            let message = format!("`{name}` needs `layout(derivative_group_quadsKHR) in;` or its kin above");
            self.error(rules::INVALID_LAYOUT, call.loc, message);
        }
    }

    fn check_interpolant(&mut self, name: &str, interpolant: &Operand, call: &Call<'_>) {
        let problem = match &interpolant.place {
            _ if interpolant.ty.is_unjudged() => return,
            Some(place) if place.storage != Storage::In => "one of the stage's inputs",
            Some(place) if place.is_swizzled && self.dialect.is_before(440, u16::MAX) => "an input with no swizzle",
            Some(place) if place.is_in_struct && self.dialect.is_es() => "an input that is no member of a struct",
            Some(_) => return,
            None => "one of the stage's inputs",
        };
        self.error(rules::INVALID_OPERATION, call.exprs[0].loc, format!("`{name}` needs {problem}"));
    }

    fn check_payload(&mut self, name: &str, call: &Call<'_>) {
        let Some(location) = call.arguments.last().and_then(Operand::integer) else { return };
        let kind = if name == "traceRayEXT" { "rayPayload" } else { "callableData" };
        self.reads_unnamed.set(true);
        let is_there = self.globals.variables().any(|variable| {
            variable.storage().keyword().starts_with(kind)
                && variable.qualifiers.value("location").is_none_or(|own| i64::from(own) == location)
        });
        if !is_there && !self.dialect.is_open && !self.globals.lacks_text {
            self.error(rules::INVALID_LAYOUT, call.loc, format!("no `{kind}EXT` has `location = {location}`"));
        }
    }
}
