//! Atomic operations and barriers: their types, and the semantics that Vulkan's memory model allows them.

use super::calls::Call;
use super::layout::format_of;
use super::{Checker, Gate, Operand, rules};
use crate::languages::glsl::builtins::Overload;
use crate::languages::glsl::types::{Constancy, Form, Opaque, Scalar, Storage, Type};

const ACQUIRE: i64 = 0x2;
const RELEASE: i64 = 0x4;
const ACQUIRE_RELEASE: i64 = 0x8;
const ORDERS: i64 = ACQUIRE | RELEASE | ACQUIRE_RELEASE;
const MAKE_AVAILABLE: i64 = 0x2000;
const MAKE_VISIBLE: i64 = 0x4000;
const VOLATILE: i64 = 0x8000;
const STORAGE_CLASSES: i64 = 0x40 | 0x100 | 0x800 | 0x1000;

/// A pair of arguments: which memory is ordered, and how.
#[derive(Clone, Copy)]
struct Semantics {
    storage: i64,
    flags: i64,
}

impl Semantics {
    fn has(self, flags: i64) -> bool {
        self.flags & flags != 0
    }

    fn acquires(self) -> bool {
        self.has(ACQUIRE | ACQUIRE_RELEASE)
    }

    fn releases(self) -> bool {
        self.has(RELEASE | ACQUIRE_RELEASE)
    }

    /// What is wrong with it for any operation.
    fn fault(self) -> Option<&'static str> {
        Some(if self.has(!(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE)) {
            "the semantics are made of `gl_Semantics...` flags"
        } else if self.storage & !STORAGE_CLASSES != 0 {
            "the storage is made of `gl_StorageSemantics...` flags"
        } else if (self.flags & ORDERS).count_ones() > 1 {
            "only one of acquire, release and acquire-release can be given"
        } else if self.has(ORDERS) != (self.storage != 0) {
            "an order needs a storage class, and a storage class needs an order"
        } else if self.has(MAKE_AVAILABLE) && !self.releases() {
            "only a release makes writes available"
        } else if self.has(MAKE_VISIBLE) && !self.acquires() {
            "only an acquire makes writes visible"
        } else {
            return None;
        })
    }

    fn fault_in(self, function: &str) -> Option<&'static str> {
        Some(match function {
            _ if function.ends_with("Store") && self.acquires() => "a store cannot acquire",
            _ if function.ends_with("Load") && self.releases() => "a load cannot release",
            _ if function.contains("Barrier") && self.has(VOLATILE) => "a barrier cannot be volatile",
            "memoryBarrier" if !self.has(ORDERS) => "a memory barrier must acquire or release",
            "controlBarrierArrive" if self.acquires() => "arriving can only release",
            "controlBarrierWait" if self.releases() => "waiting can only acquire",
            _ => return None,
        })
    }

    /// As those of a comparison that fails, beside those of one that succeeds.
    fn fault_beside(self, equal: Self) -> Option<&'static str> {
        let is_stronger = (self.acquires() && !equal.acquires())
            || (self.has(MAKE_VISIBLE) && !equal.has(MAKE_VISIBLE))
            || self.storage & !equal.storage != 0;
        Some(if self.releases() {
            "a comparison that fails writes nothing, and cannot release"
        } else if is_stronger {
            "a comparison that fails cannot order more than one that succeeds"
        } else if self.has(VOLATILE) != equal.has(VOLATILE) {
            "both outcomes of a comparison are volatile, or neither"
        } else {
            return None;
        })
    }
}

impl Checker<'_> {
    pub(super) fn check_semantics(&mut self, name: &str, overload: &Overload, call: &Call<'_>) {
        let pair = |storage: &str| {
            let position = overload.parameters.iter().position(|parameter| parameter.name == storage)?;
            let value = |it: &Operand| it.integer().filter(|_| it.constancy == Constancy::Constant);
            let [storage, flags] = [position, position + 1].map(|it| call.arguments.get(it).and_then(value));
            Some(Semantics { storage: storage?, flags: flags? })
        };
        let Some(first) = pair("storage").or_else(|| pair("storageEqual")) else { return };
        let of_unequal = || pair("storageUnequal").and_then(|it| it.fault().or_else(|| it.fault_beside(first)));
        if let Some(fault) = first.fault().or_else(|| first.fault_in(name)).or_else(of_unequal) {
            self.error(rules::INVALID_OPERATION, call.loc, format!("`{name}` cannot have these semantics: {fault}"));
        }
    }

    /// For `atomicAdd`, `imageAtomicAdd` and their kin.
    pub(super) fn check_atomic(&mut self, name: &str, call: &Call<'_>) {
        let (target, loc) = (&call.arguments[0], call.exprs[0].loc);
        let scalar = match target.ty {
            Type::Numeric(scalar, Form::Scalar) => {
                if matches!(target.place.as_ref().map(|it| it.storage), Some(Storage::Plain | Storage::Out)) {
                    let message = format!("`{name}` needs a member of a buffer, or a `shared` variable");
                    self.error(rules::INVALID_OPERATION, loc, message);
                }
                scalar
            }
            Type::Opaque(Opaque::Texture(image)) if !self.dialect.has("NV_shader_atomic_fp16_vector") => {
                self.check_atomic_format(name, call, image.texel);
                image.texel
            }
            _ => return,
        };
        let gate = match scalar {
            Scalar::Float if name == "imageAtomicExchange" => return,
            Scalar::Float | Scalar::Double if !name.ends_with("Min") && !name.ends_with("Max") => {
                "EXT_shader_atomic_float EXT_shader_atomic_float2"
            }
            _ if scalar.is_float() => "EXT_shader_atomic_float2",
            _ => return,
        };
        self.require(Gate(gate), call.loc, format_args!("`{name}` on `{}`", scalar.name()));
    }

    fn check_atomic_format(&mut self, name: &str, call: &Call<'_>, texel: Scalar) {
        let Some(place) = call.arguments[0].place.as_ref().filter(|place| !place.is_in_struct) else { return };
        let is_unfit = match format_of(&place.variable.qualifiers) {
            Some(format) => !["r32", "r64", "size1x32"].iter().any(|start| format.text.starts_with(start)),
            // Drivers take a parameter's format from its argument.
            None => self.dialect.is_vulkan() && !self.globals.lacks_text && !self.dialect.is_open,
        };
        if is_unfit && (texel.is_integer() || self.dialect.is_es()) {
            let message = format!("`{name}` needs an image whose format is one component of 32 or 64 bits");
            self.error(rules::INVALID_OPERATION, call.exprs[0].loc, message);
        }
    }
}
