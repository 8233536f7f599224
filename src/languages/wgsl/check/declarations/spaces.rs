//! Which types each address space can hold.

use rowan::TextRange;

use super::super::checker::Checker;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::types::{Access, AddressSpace, Type};

/// Tint's limit on the arrays that each invocation has for itself.
const MAX_PRIVATE_ELEMENTS: u64 = 65535;

impl Checker<'_> {
    /// Reports unless a variable in `space` can hold `ty`.
    pub(super) fn check_store_type(
        &mut self,
        space: AddressSpace,
        access: Access,
        ty: &Type,
        range: TextRange,
    ) -> bool {
        let objection = match ty {
            Type::RayQuery if space == AddressSpace::Function => None,
            Type::BindingArray(array) if space.is_resource() => {
                return self.check_store_type(space, access, &array.element, range);
            }
            _ if !ty.is_plain() && !matches!(ty, Type::Buffer(_)) => Some("it is not plain data"),
            _ if ty.traits().has_runtime_array && space != AddressSpace::Storage => {
                Some("only `storage` can hold what has no fixed size")
            }
            _ => None,
        };
        match objection {
            Some(objection) => {
                self.fail(INVALID_STORE_TYPE, range, format!("`{space}` cannot hold `{ty}`: {objection}"))
            }
            None => self.check_pointee(space, access, ty, range),
        }
    }

    /// Reports unless a pointer into `space` can lead to `ty`.
    pub(in super::super) fn check_pointee(
        &mut self,
        space: AddressSpace,
        access: Access,
        ty: &Type,
        range: TextRange,
    ) -> bool {
        use AddressSpace::*;
        let traits = ty.traits();
        let is_per_invocation = matches!(space, Function | Private);
        if traits.has_atomic && space == Storage && access != Access::ReadWrite {
            let message = format!("`{ty}` holds an atomic, which needs `read_write` access");
            self.report_for_browsers(self.diagnostic(INVALID_STORE_TYPE, range, message));
        }
        let objection = if traits.has_bool && space.is_host_shared() {
            "`bool` has no layout that the host can share; use `u32`"
        } else if traits.has_atomic && !matches!(space, Storage | Workgroup) {
            "an atomic must be in `storage` or `workgroup`"
        } else if traits.has_override_count && space != Workgroup {
            "only `workgroup` can hold what has an `override` count"
        } else if matches!(ty, Type::Buffer(_)) && !matches!(space, Storage | Uniform | Workgroup) {
            "a buffer must be in `storage`, `uniform` or `workgroup`"
        } else if traits.has_runtime_array && (is_per_invocation || space.is_immediate()) {
            "only `storage` can hold what has no fixed size"
        } else if traits.longest_array > 0 && space == Immediate && !self.environment.is_naga {
            "immediate data has no arrays"
        } else {
            let longest = if is_per_invocation { traits.longest_array.into() } else { 0 };
            return self.is_within(longest, MAX_PRIVATE_ELEMENTS, "elements in one array", range);
        };
        self.fail(INVALID_STORE_TYPE, range, format!("`{space}` cannot hold `{ty}`: {objection}"))
    }
}
