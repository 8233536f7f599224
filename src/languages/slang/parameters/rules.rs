//! The rules of shader parameters and entry points.

crate::base::diagnostic::rules! {
    /// An explicit place on an entry point's parameter has no effect.
    ///
    /// `[[vk::binding]]` is honoured on the `spirv` and `wgsl` targets, for a parameter that takes a descriptor slot or
    /// a set: a resource, a `ParameterBlock`, or a struct or array that holds one. `register`, `packoffset` and
    /// `[[vk::push_constant]]` are never honoured there.
    BINDING_IGNORED = Warning "binding-ignored" "E38010";

    /// Two parameters state places that overlap.
    ///
    /// On Vulkan and WebGPU the letter of a register does not count, so `t0` and `s0` are the same binding. Move one of
    /// the two. If they alias one descriptor on purpose, write `// shaderlens: allow(binding-overlap)` on the line.
    BINDING_OVERLAP = Warning "binding-overlap" "E39001";

    /// A parameter has a Direct3D register and no Vulkan binding.
    ///
    /// Without shifts, slangc takes the register's number for the binding and its space for the set, whatever the
    /// letter. For a combined sampler it ignores the register. Add `[[vk::binding]]`.
    REGISTER_WITHOUT_BINDING = Warning "register-without-binding" "E39029";

    /// A global of plain data has a binding, which plain data cannot take.
    ///
    /// It goes in the implicit buffer of all such globals instead. Wrap its type in `ConstantBuffer<>`.
    BINDING_ON_DATA = Warning "binding-on-data" "E39071";

    /// A struct's field has `[[vk::binding]]`, which slangc drops in silence.
    ///
    /// Fields take the slots after their parameter's first, in order. Put the attribute on the parameter.
    BINDING_ON_FIELD = Warning "binding-on-field";

    /// `row_major` is on an array of matrices, where slangc drops it in silence.
    ///
    /// The matrices stay column-major. Declare `typedef row_major float3x4 Rows;` and make the array of `Rows`.
    MATRIX_ORDER_IGNORED = Warning "matrix-order-ignored";

    /// A parameter that takes a whole set states a binding other than 0.
    ///
    /// Write `[[vk::binding(0, set)]]`.
    WHOLE_SET_BINDING = Error "whole-set-binding" "E39015";

    /// A `register` is malformed, or its letter does not suit the type.
    ///
    /// `b` is for constant buffers, `t` for what is only read, `u` for what is written and `s` for samplers. A number
    /// follows the letter, and the space is written `space1`.
    INVALID_REGISTER = Error "invalid-register" "E31222";

    /// `[[vk::location]]` is on a resource, or on only some of a struct's varying fields.
    ///
    /// A resource is placed with `[[vk::binding]]`. Give a location to every varying field or to none.
    MISPLACED_LOCATION = Error "misplaced-location" "E39021";

    /// A struct holds itself, so it has no size.
    ///
    /// Hold a pointer or an index instead.
    RECURSIVE_STRUCT = Error "recursive-struct" "E41001";

    /// A parameter's type nests more than 128 deep, or holds itself through a buffer.
    TYPE_TOO_DEEP = Error "type-too-deep" "E39997";

    /// A type has more bytes than 64 bits can count, or takes more slots than 32 bits can.
    ///
    /// Look for a wrong array length.
    PARAMETER_TOO_LARGE = Error "parameter-too-large";

    /// A constant buffer ends in an array of plain data that has no length.
    ///
    /// Give the array a length, or put it in a `StructuredBuffer`.
    UNSIZED_CONSTANT_BUFFER = Error "unsized-constant-buffer" "E31215";

    /// A bit field is not of an integer type, or is wider than its type.
    INVALID_BIT_FIELD = Error "invalid-bit-field" "E31300";

    /// A field of a `[raypayload]` struct does not say which stages read and write it.
    ///
    /// Write `: read(...) : write(...)`, with any of `caller`, `anyhit`, `closesthit` and `miss`.
    INVALID_PAYLOAD_ACCESS = Error "invalid-payload-access" "E40000";

    /// An entry point lacks an attribute or a parameter that its stage needs, or has one of a wrong value.
    INCOMPLETE_ENTRY_POINT = Error "incomplete-entry-point";

    /// An entry point's input or output has a type, or a direction, that cannot pass between stages.
    ///
    /// Resources must be `uniform` parameters or globals.
    INVALID_VARYING = Error "invalid-varying" "E38050";

    /// A semantic that starts with `SV_` is unknown, or does not suit the stage, the direction or the type.
    INVALID_SYSTEM_VALUE = Error "invalid-system-value" "E30702";

    /// A parameter without a semantic is a uniform, because its stage has no other inputs.
    ///
    /// Add `uniform`, or the system value that was meant.
    IMPLIED_UNIFORM = Warning "implied-uniform" "E38040";
}
