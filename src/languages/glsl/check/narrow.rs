//! Numbers of fewer than 32 bits. The storage extensions let them be copied and converted, and no more.

use super::{Checker, Gate, rules};
use crate::languages::c_family::Loc;
use crate::languages::glsl::types::{Scalar, Storage, Type, Variable};

pub(super) const FLOAT16_ARITHMETIC: Gate =
    Gate("EXT_shader_explicit_arithmetic_types_float16 AMD_gpu_shader_half_float NV_gpu_shader5");

fn arithmetic_gate(scalar: Scalar) -> Option<Gate> {
    Some(match scalar {
        Scalar::Float16 => FLOAT16_ARITHMETIC,
        Scalar::Int16 | Scalar::Uint16 => {
            Gate("EXT_shader_explicit_arithmetic_types_int16 AMD_gpu_shader_int16 NV_gpu_shader5")
        }
        Scalar::Int8 | Scalar::Uint8 => Gate("EXT_shader_explicit_arithmetic_types_int8 NV_gpu_shader5"),
        _ => return None,
    })
}

impl Checker<'_> {
    /// Reports `what` on a type that is or holds a small number without arithmetic. Tells whether all is well.
    pub(super) fn require_arithmetic(&mut self, ty: &Type, loc: Loc, what: &str) -> bool {
        let lacking = |scalar| arithmetic_gate(scalar).filter(|gate| !self.dialect.allows(*gate));
        let gate = ty.traits().scalars.narrow().find_map(lacking);
        gate.is_none_or(|gate| self.require(gate, loc, format_args!("{what} `{ty}`")))
    }

    /// Tells whether an operator may be applied to it.
    pub(super) fn check_operand(&mut self, ty: &Type, loc: Loc) -> bool {
        if let Some(format) = ty.traits().scalars.narrow().find(|scalar| scalar.is_format()) {
            let message = format!("`{}` has no operators: convert it to `float` first", format.name());
            self.error(rules::INVALID_OPERATION, loc, message);
            return false;
        }
        self.require_arithmetic(ty, loc, "arithmetic on")
    }

    /// For a variable, or for a member of a block that is `storage`.
    pub(super) fn check_narrow_storage(&mut self, variable: &Variable, storage: Storage) {
        let (ty, loc) = (&variable.ty, variable.name.loc);
        let is_memory = storage.is_resource() || storage == Storage::Shared;
        let is_refused =
            |scalar: &Scalar| (storage.is_stage_io() && scalar.is_format()) || (is_memory && scalar.bits() < 8);
        if let Some(scalar) = ty.traits().scalars.narrow().find(is_refused) {
            let message = format!("`{}` cannot lie in what is `{}`", scalar.name(), storage.keyword());
            self.error(rules::INVALID_DECLARATION, loc, message);
        } else if is_memory {
            self.check_not_cooperative(ty, loc);
        } else if matches!(storage, Storage::Plain | Storage::Const) {
            self.require_arithmetic(ty, loc, "a variable of");
        }
    }
}
