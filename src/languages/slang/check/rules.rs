//! The rules of Slang's and HLSL's semantics. Where slangc has several numbers for one, each report carries its own.

crate::base::diagnostic::rules! {
    /// A type, a namespace or a vector has no member of this name.
    ///
    /// A swizzle may name only components that the vector or matrix has, and at most four.
    NO_SUCH_MEMBER = Error "no-such-member" "E30027";

    /// A name means two things here, and neither is nearer.
    ///
    /// Qualify it with its namespace, or rename one of the two.
    AMBIGUOUS_NAME = Error "ambiguous-name" "E39999";

    /// A declaration is private to its type, or internal to another module.
    ///
    /// In a module that starts with `module`, or that uses `public` anywhere, only what is marked `public` is exported.
    NOT_ACCESSIBLE = Error "not-accessible" "E30600";

    /// A declaration is more visible than the type that holds it or than a type that it uses.
    INVALID_VISIBILITY = Error "invalid-visibility" "E30604";

    /// A member that belongs to an object is used without one.
    ///
    /// Call it on a value, or make it `static`.
    NEEDS_OBJECT = Error "needs-object" "E30100";

    /// A value stands where a type is needed, or a type where a value is.
    WRONG_KIND_OF_NAME = Error "wrong-kind-of-name" "E30060";

    /// A value does not convert to the type that its place needs.
    INCOMPATIBLE_TYPES = Error "incompatible-types" "E30019";

    /// A vector or matrix would lose components without a swizzle or a cast.
    ///
    /// slangc refuses this, where DXC only warns.
    IMPLICIT_TRUNCATION = Error "implicit-truncation" "E30019";

    /// A call has more or fewer arguments than the function takes.
    WRONG_ARGUMENT_COUNT = Error "wrong-argument-count" "E39999";

    /// No overload of a function, a constructor or a subscript takes these arguments, or two take them equally well.
    NO_MATCHING_CALL = Error "no-matching-call" "E39999";

    /// An operator does not apply to operands of these types.
    INVALID_OPERATION = Error "invalid-operation" "E39999";

    /// An initializer list has more items than its type has parts.
    TOO_MANY_INITIALIZERS = Error "too-many-initializers" "E30523";

    /// Something that cannot change is assigned, passed as `out` or `inout`, or given to a `[mutating]` method.
    ///
    /// Constants, shader parameters and results of expressions cannot change. A method changes its object only if it is
    /// marked `[mutating]`.
    NOT_MUTABLE = Error "not-mutable" "E30011";

    /// A value must be known when compiling, and is not or cannot be worked out.
    NEEDS_CONSTANT = Error "needs-constant" "E39999";

    /// A constant index lies outside its array.
    ///
    /// It is an error where an entry point reaches it.
    INDEX_PAST_END = Warning "index-past-end" "E30029";

    /// A type cannot be formed, or cannot be used in this place.
    UNUSABLE_TYPE = Error "unusable-type";

    /// A generic's arguments are too many, too few, of the wrong kind, or cannot be inferred.
    GENERIC_ARGUMENTS = Error "generic-arguments" "E30441";

    /// A generic's argument does not meet a constraint on its parameter.
    UNMET_CONSTRAINT = Error "unmet-constraint" "E38029";

    /// A generic's parameter or constraint is malformed.
    INVALID_GENERIC = Error "invalid-generic";

    /// A type says that it conforms to an interface, but lacks a member that the interface requires.
    UNMET_REQUIREMENT = Error "unmet-requirement" "E38100";

    /// A type cannot derive from this base, or cannot be extended in this way.
    INVALID_BASE = Error "invalid-base";

    /// A declaration is defined in terms of itself.
    CIRCULAR_DEFINITION = Error "circular-definition" "E39999";

    /// A declaration lacks a part that it needs, or has one that it may not have here.
    MALFORMED_DECLARATION = Error "malformed-declaration";

    /// A modifier or an attribute does not apply here, is repeated, or contradicts another.
    INVALID_MODIFIER = Error "invalid-modifier" "E31201";

    /// A global has an initial value but is not `static`, so it is a shader parameter that the host must set.
    ///
    /// Write `static const` for a constant.
    GLOBAL_NEEDS_STATIC = Error "global-needs-static" "E31224";

    /// A statement is out of place, such as a `break` outside a loop or a second `default`.
    INVALID_STATEMENT = Error "invalid-statement";

    /// A function with a result can reach its end without a `return`.
    ///
    /// It is an error where an entry point reaches it, if the target is SPIR-V or WGSL.
    MAY_NOT_RETURN = Warning "may-not-return" "E41010";

    /// An entry point uses something that its stage or the target lacks, or a function breaks its own `[require]`.
    ///
    /// The notes follow the calls down to the cause.
    UNAVAILABLE_CAPABILITY = Error "unavailable-capability" "E36107";

    /// `[require]` names a capability that slangc does not have.
    UNKNOWN_CAPABILITY = Error "unknown-capability" "E36105";

    /// Memory is used in a way that it does not allow.
    ///
    /// An atomic operation needs memory that threads share, a mesh shader cannot read its outputs, and an interpolated
    /// input cannot be read at a vertex.
    INVALID_ACCESS = Error "invalid-access";

    /// A function or a type breaks a rule of automatic differentiation.
    INVALID_DERIVATIVE = Error "invalid-derivative";
}
