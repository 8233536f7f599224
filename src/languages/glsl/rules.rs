//! The rules of GLSL.

crate::base::diagnostic::rules! {
    /// A feature is not in the file's version of GLSL, and no extension that has it is enabled.
    ///
    /// The message names what would bring it, and a quick fix adds the `#extension` or raises the `#version`. Some
    /// features were removed from later versions, and some exist only for Vulkan or only for OpenGL.
    UNAVAILABLE_FEATURE = Error "unavailable-feature";

    /// An `#extension` names an extension that glslang does not have.
    ///
    /// It is an error under `require`, unless a driver may be what compiles the file.
    UNKNOWN_EXTENSION = Error "unknown-extension";

    /// A built-in, a qualifier or a statement belongs to another stage.
    ///
    /// The stage comes from `--stage`, `#pragma shader_stage` or the file's name.
    WRONG_STAGE = Error "wrong-stage";

    /// A declaration takes a keyword, a reserved word or a name that starts with `gl_`.
    ///
    /// Later versions reserve more words, such as `sample`, `buffer` and `filter`.
    RESERVED_NAME = Error "reserved-name";

    /// A name is used as a type, a function or a value, and is another of these.
    WRONG_KIND_OF_NAME = Error "wrong-kind-of-name";

    /// A struct, a block or a vector has no member of this name.
    ///
    /// A swizzle names at most four components that the vector has, all from one of `xyzw`, `rgba` and `stpq`.
    NO_SUCH_MEMBER = Error "no-such-member";

    /// A value does not convert to the type that its place needs.
    ///
    /// GLSL converts only to a wider scalar type, and GLSL ES and version 110 convert nothing. Use a constructor.
    INCOMPATIBLE_TYPES = Error "incompatible-types";

    /// No overload of a function takes these arguments, or two take them equally well.
    NO_MATCHING_CALL = Error "no-matching-call";

    /// A constructor or an initializer list has too few or too many parts for its type, or parts of the wrong kind.
    INVALID_CONSTRUCTOR = Error "invalid-constructor";

    /// An operator does not apply to operands of these types.
    INVALID_OPERATION = Error "invalid-operation";

    /// Something that cannot change is assigned, or passed as `out` or `inout`.
    ///
    /// Constants, uniforms, inputs, `readonly` memory and swizzles that repeat a component cannot change.
    NOT_MUTABLE = Error "not-mutable";

    /// Memory that is `writeonly` is read.
    NOT_READABLE = Error "not-readable";

    /// A value must be a constant expression, and is not.
    NEEDS_CONSTANT = Error "needs-constant";

    /// A constant index lies outside its array, vector or matrix.
    INDEX_OUT_OF_BOUNDS = Error "index-out-of-bounds";

    /// An array's length is missing where it is needed, or is no positive integer.
    INVALID_ARRAY_COUNT = Error "invalid-array-count";

    /// A condition is not a single `bool`.
    ///
    /// Compare a number with zero, and reduce a vector with `any` or `all`.
    INVALID_CONDITION = Error "invalid-condition";

    /// A `switch` has a selector that is no integer, a label twice, or a label in the wrong place.
    INVALID_SWITCH = Error "invalid-switch";

    /// `break` or `continue` stands outside what it could leave.
    MISPLACED_JUMP = Error "misplaced-jump";

    /// A function with a result has no `return`, or one without a value.
    MISSING_RETURN = Error "missing-return";

    /// A function calls itself, directly or through others. GLSL has no stack.
    RECURSIVE_CALL = Error "recursive-call";

    /// A variable, a block or a function is declared in a way that GLSL does not allow.
    INVALID_DECLARATION = Error "invalid-declaration";

    /// A qualifier is repeated, out of order, or on something that it does not apply to.
    INVALID_QUALIFIER = Error "invalid-qualifier";

    /// An item of `layout(...)` is unknown, has a wrong value, is missing, or does not apply here.
    INVALID_LAYOUT = Error "invalid-layout";

    /// A stage's input or output has a type that cannot pass between these stages.
    INVALID_STAGE_IO = Error "invalid-stage-io";

    /// An integer or a `double` would be interpolated. Declare it `flat`.
    INTEGER_NOT_FLAT = Error "integer-not-flat";

    /// Two inputs, outputs or uniforms take the same location.
    ///
    /// A matrix takes a location for each column, and an array one for each element.
    LOCATION_OVERLAP = Error "location-overlap";

    /// Resources of different kinds have the same set and binding.
    ///
    /// glslang accepts this, but one descriptor has one type. Buffers that view the same memory are not reported.
    BINDING_OVERLAP = Warning "binding-overlap";

    /// A file has one of GLSL's extensions and no `#version`, and reads as another language. Or it holds several shaders.
    ///
    /// It is not checked. If it is HLSL or WGSL, name its language in `associations`, or with `--language`.
    NOT_GLSL = Hint "not-glsl";

    /// In GLSL ES, a type with no default precision is used without one.
    ///
    /// A fragment shader has none for `float`: write `precision highp float;` above its first use.
    MISSING_PRECISION = Error "missing-precision";
}
