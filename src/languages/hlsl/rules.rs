//! HLSL's rules, as DXC holds them.

crate::base::diagnostic::rules! {
    /// A struct, a namespace or an object has no member of this name.
    ///
    /// A swizzle may name only components that the vector or matrix has, and at most four.
    NO_SUCH_MEMBER = Error "no-such-member";

    /// A value stands where a type is needed, or a type where a value is.
    WRONG_KIND_OF_NAME = Error "wrong-kind-of-name";

    /// A value does not convert to the type that its place needs.
    INCOMPATIBLE_TYPES = Error "incompatible-types";

    /// A vector or a matrix loses components on the way to a smaller type.
    ///
    /// DXC only warns. Write a swizzle or a cast to say that it is meant.
    IMPLICIT_TRUNCATION = Warning "implicit-truncation";

    /// A call has more or fewer arguments than the function takes.
    WRONG_ARGUMENT_COUNT = Error "wrong-argument-count";

    /// No overload of a function takes these arguments.
    NO_MATCHING_CALL = Error "no-matching-call";

    /// A constructor or a list in braces has more or fewer scalars than its type.
    ///
    /// HLSL flattens the items, and fills in nothing. A cast such as `(float4)0` repeats one value.
    WRONG_COMPONENT_COUNT = Error "wrong-component-count";

    /// An operator, a subscript or a condition does not apply to values of these types.
    INVALID_OPERATION = Error "invalid-operation";

    /// Something is written to that cannot change.
    ///
    /// A global without `static` is a constant that the host sets. A swizzle that names a component twice cannot be
    /// written to.
    NOT_MUTABLE = Error "not-mutable";

    /// A value must be known when compiling, and is not.
    NEEDS_CONSTANT = Error "needs-constant";

    /// A constant index lies outside its vector, matrix or array.
    INDEX_OUT_OF_BOUNDS = Error "index-out-of-bounds";

    /// A type cannot be formed, or cannot be used in this place.
    UNUSABLE_TYPE = Error "unusable-type";

    /// A template's arguments are too many, too few or of the wrong kind.
    GENERIC_ARGUMENTS = Error "generic-arguments";

    /// A declaration lacks a part that it needs, or has one that it may not have here.
    MALFORMED_DECLARATION = Error "malformed-declaration";

    /// A modifier or an attribute does not apply here, contradicts another, or has the wrong arguments.
    INVALID_MODIFIER = Error "invalid-modifier";

    /// A statement is out of place, such as a `break` outside a loop or a second `default`.
    INVALID_STATEMENT = Error "invalid-statement";

    /// A function that returns a value can reach its end, or a `return` without one.
    MISSING_RETURN = Error "missing-return";





    /// This needs a later version of HLSL, a later shader model, or a flag that the compilation lacks.
    NEEDS_NEWER_VERSION = Error "needs-newer-version";

    /// The entry point's stage, or the target, lacks something that it uses.
    UNAVAILABLE = Error "unavailable-feature";

    /// A `register` or a `packoffset` is malformed, or does not suit what it is on.
    ///
    /// Constant buffers take `b`, what is only read `t`, what is written `u`, and samplers `s`.
    INVALID_REGISTER = Error "invalid-register";

    /// Two resources that one entry point uses have the same register.
    BINDING_OVERLAP = Warning "binding-overlap";

    /// An entry point lacks an attribute or a parameter that its stage needs, or has one of a wrong value.
    INCOMPLETE_ENTRY_POINT = Error "incomplete-entry-point";

    /// An input or an output of an entry point lacks a semantic, or shares its semantic or location with another.
    INVALID_VARYING = Error "invalid-varying";

    /// A semantic that starts with `SV_` is unknown, or does not suit the stage or the shader model.
    INVALID_SYSTEM_VALUE = Error "invalid-system-value";

    /// A root signature is malformed, or does not cover a resource that its entry point uses.
    INVALID_ROOT_SIGNATURE = Error "invalid-root-signature";

    /// A header of Unity or Unreal was not found, so what it might declare is not checked.
    ///
    /// Names and macros that are not in sight count as unknown, and the rest of the file is checked. Open the whole
    /// project, or add the engine's folder to `search-paths`, to have all of it checked.
    ENGINE_HEADERS_ABSENT = Warning "engine-headers-absent";
}
