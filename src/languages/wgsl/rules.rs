//! The rules of WGSL's semantics.

crate::base::diagnostic::rules! {
    /// A value has another type than its place needs.
    ///
    /// WGSL converts only abstract numbers, such as `1` and `2.5`, by itself. Write any other conversion out, as in
    /// `f32(count)`.
    TYPE_MISMATCH = Error "type-mismatch";

    /// A name stands for the wrong kind of thing, such as a type where a value is needed.
    ///
    /// A declaration of your own hides a predeclared name: after `let max = 1;`, `max(a, b)` is not a call.
    WRONG_KIND_OF_NAME = Error "wrong-kind-of-name";

    /// The list between `<` and `>` does not suit the name before it.
    ///
    /// For example, a vector holds scalars, a matrix holds floats, and an atomic holds `i32` or `u32`.
    INVALID_TEMPLATE = Error "invalid-template";

    /// An array's element count is not a positive integer that is known before the shader runs.
    ///
    /// Use a `const`, or for a workgroup array an `override`. An array with no count takes its length from the storage
    /// buffer that holds it.
    INVALID_ARRAY_COUNT = Error "invalid-array-count";

    /// A type cannot be used in this place.
    ///
    /// Structs and arrays hold only plain data. Atomics, runtime-sized arrays and whatever holds them are not
    /// constructible: they cannot be copied, passed or returned, only reached through a pointer.
    INVALID_TYPE = Error "invalid-type";

    /// A struct or vector has no member of this name.
    ///
    /// A swizzle has one to four letters, all from `xyzw` or all from `rgba`, and none past the vector's last component.
    UNKNOWN_MEMBER = Error "unknown-member";

    /// A constant index lies outside the array, vector or matrix.
    ///
    /// Indices start at 0.
    INDEX_OUT_OF_BOUNDS = Error "index-out-of-bounds";

    /// An operator is not defined for the types of its operands.
    ///
    /// Both sides need the same scalar type, except that a shift's right side is always `u32`. Arithmetic mixes vectors
    /// and scalars; comparisons and bitwise operators do not.
    INVALID_OPERANDS = Error "invalid-operands";

    /// `&` is applied to something that has no address.
    ///
    /// Only a `var`, or a member or element of one, has an address. A vector's component, a texture and a sampler do not.
    INVALID_ADDRESS = Error "invalid-address";

    /// No form of a built-in function or constructor takes these arguments.
    ///
    /// The help lists the nearest forms.
    NO_MATCHING_OVERLOAD = Error "no-matching-overload";

    /// A call has too many or too few arguments.
    ///
    /// A struct's or array's constructor takes one for each member or element, or none at all for the zero value.
    ARGUMENT_COUNT = Error "argument-count";

    /// A function is called where it cannot be.
    ///
    /// Only the host calls an entry point, your own functions cannot be called outside a body, and a function that
    /// returns nothing is not a value.
    INVALID_CALL = Error "invalid-call";

    /// The result of a `@must_use` function is dropped.
    ///
    /// Constructors and most built-in functions do nothing but give a result. To drop it on purpose, write `_ = f();`.
    UNUSED_RESULT = Error "unused-result";

    /// A value is needed earlier than it is known.
    ///
    /// A const-expression is made of literals, `const` declarations and built-in functions. An override-expression may
    /// also use `override` declarations. Neither may use a `let`, a `var`, a parameter or a function of your own.
    NOT_CONSTANT = Error "not-constant";

    /// A constant does not fit in its type.
    ///
    /// A constant float must stay finite in every step, an abstract number must fit the type that it is converted to,
    /// and a constant left shift must not lose a bit.
    CONST_OVERFLOW = Error "const-overflow";

    /// A division or remainder has a constant divisor of zero.
    ///
    /// For integers this is an error even if the dividend is not constant.
    DIVISION_BY_ZERO = Error "division-by-zero";

    /// A constant shift moves by as many bits as the type has, or more.
    ///
    /// Shift a 32-bit integer by at most 31.
    SHIFT_TOO_FAR = Error "shift-too-far";

    /// A constant argument lies outside what the built-in function accepts.
    ///
    /// Examples are `sqrt(-1.0)`, `clamp(x, 1, 0)` and a texel offset outside -8 to 7.
    ARGUMENT_OUT_OF_RANGE = Error "argument-out-of-range";

    /// A declaration depends on itself.
    ///
    /// WGSL has no recursion, in functions, types or constants. The notes follow the cycle. Rewrite a recursive function
    /// as a loop with a stack of its own.
    CYCLIC_DECLARATION = Error "cyclic-declaration";

    /// A declaration lacks a part that it needs, or has one that it cannot have here.
    ///
    /// It needs a type or an initializer. Of the module's variables, only `var<private>` can have an initializer.
    INVALID_DECLARATION = Error "invalid-declaration";

    /// An address space or access mode does not suit the variable or pointer.
    ///
    /// A module's variable names its address space unless it is a texture or sampler. A function's variable is always
    /// in `function`. Only `storage` takes an access mode, which is `read` or `read_write`.
    INVALID_ADDRESS_SPACE = Error "invalid-address-space";

    /// An address space cannot hold this type.
    ///
    /// Buffers cannot hold `bool`. Atomics need `workgroup`, or `storage` with `read_write`. Runtime-sized arrays need
    /// `storage`, and arrays with an `override` count need `workgroup`.
    INVALID_STORE_TYPE = Error "invalid-store-type";

    /// A runtime-sized array is not at the very end of its buffer.
    ///
    /// It must be the last member of its struct, and neither it nor that struct can lie inside another struct or array.
    RUNTIME_ARRAY_NOT_LAST = Error "runtime-array-not-last";

    /// A struct has no members.
    ///
    /// WGSL has no types of size zero.
    EMPTY_STRUCT = Error "empty-struct";

    /// An array in a uniform buffer has a stride that is not a multiple of 16 bytes.
    ///
    /// Pack the elements into vectors of four, wrap each in a struct with `@size(16)`, or use a storage buffer.
    /// `requires uniform_buffer_standard_layout;` lifts the rule, for the browsers that have that feature.
    UNIFORM_ARRAY_STRIDE = Error "uniform-array-stride";

    /// A member of a uniform buffer is not on the 16-byte boundary that it needs.
    ///
    /// A struct or array must start at a multiple of 16 bytes, and a struct must be given room up to the next multiple.
    /// Add `@align(16)` or `@size`. `requires uniform_buffer_standard_layout;` lifts the rule, for the browsers that
    /// have that feature.
    UNIFORM_MEMBER_OFFSET = Error "uniform-member-offset";

    /// There is no attribute of this name.
    UNKNOWN_ATTRIBUTE = Error "unknown-attribute";

    /// An attribute stands where it has no meaning.
    ///
    /// For example, `@location` belongs on a struct's member or an entry point's parameter or result, and `@group` on
    /// a buffer, texture or sampler.
    MISPLACED_ATTRIBUTE = Error "misplaced-attribute";

    /// An attribute is given twice, or beside one that it excludes.
    DUPLICATE_ATTRIBUTE = Error "duplicate-attribute";

    /// An attribute's arguments are wrong in number, type or value.
    ///
    /// `@align` takes a power of two that is at least the type's own alignment, and `@size` at least the type's own size.
    INVALID_ATTRIBUTE = Error "invalid-attribute";

    /// A declaration lacks an attribute that it needs.
    ///
    /// A resource needs `@group` and `@binding`, and a compute shader `@workgroup_size`. Each input and output of an
    /// entry point needs `@location` or `@builtin`, and a vertex shader must return `@builtin(position)`.
    MISSING_ATTRIBUTE = Error "missing-attribute";

    /// An input or output does not suit its entry point.
    ///
    /// Each built-in value has one type and belongs to certain stages. A `@location` holds a number or a vector of
    /// numbers, and a compute shader has none. Structs of inputs and outputs cannot be nested.
    INVALID_STAGE_IO = Error "invalid-stage-io";

    /// Two inputs or two outputs have the same location or built-in value.
    DUPLICATE_STAGE_IO = Error "duplicate-stage-io";

    /// An integer passes from the vertex to the fragment stage without `@interpolate(flat)`.
    ///
    /// Integers cannot be blended across a triangle, so every fragment takes the value of one vertex.
    INTEGER_NOT_FLAT = Error "integer-not-flat";

    /// Two overrides have the same `@id`.
    DUPLICATE_OVERRIDE_ID = Error "duplicate-override-id";

    /// One entry point uses two resources with the same group and binding, or two immediate variables.
    ///
    /// Uses in the functions that it calls count too. Resources that no single entry point uses together may share a slot.
    BINDING_COLLISION = Error "binding-collision";

    /// An entry point reaches something that its stage does not have.
    ///
    /// Derivatives, `textureSample` and `discard` belong to fragment shaders; barriers and workgroup memory to compute
    /// shaders. A vertex shader cannot use writable storage. Outside a fragment shader, use `textureSampleLevel`.
    WRONG_STAGE = Error "wrong-stage";

    /// The left side of an assignment, `++` or `--` cannot be written.
    ///
    /// Only a `var` can change. Uniform buffers are read-only, and so are storage buffers without `read_write`.
    /// Write through a pointer with `*p = value`, and to an atomic with `atomicStore`.
    NOT_ASSIGNABLE = Error "not-assignable";

    /// A `break`, `break if`, `continue` or `return` stands where it cannot.
    ///
    /// The only way out of a `continuing` block is a `break if` at its end. A `continue` must not jump over a
    /// declaration that the `continuing` block uses.
    MISPLACED_JUMP = Error "misplaced-jump";

    /// A function with a return type can reach its end without a `return`.
    ///
    /// The values of conditions are not considered, and `discard` does not end a function.
    MISSING_RETURN = Error "missing-return";

    /// A loop has no way out.
    ///
    /// Give it a condition, a `break` or a `return`.
    INFINITE_LOOP = Error "infinite-loop";

    /// A `switch` repeats a value, or does not have exactly one `default`.
    INVALID_SWITCH = Error "invalid-switch";

    /// This code never runs, because every path before it jumps away.
    UNREACHABLE_CODE = Hint "unreachable-code";

    /// A call reaches one variable in two ways, and writes through one of them.
    ///
    /// Two pointers into the same variable count as aliases even if they point to different parts of it. Pass a copy.
    ALIASED_POINTER = Error "aliased-pointer";

    /// A derivative is taken where neighbouring pixels may not all be running.
    ///
    /// `textureSample` and `dpdx` compare the pixels of a 2×2 quad, so all four must reach the call. The notes lead back
    /// to the value that may differ between them. Move the call before the branch, or use `textureSampleLevel` or
    /// `textureSampleGrad`. `diagnostic(off, derivative_uniformity);` accepts the risk.
    DERIVATIVE_UNIFORMITY = Error "derivative-uniformity";

    /// A subgroup or quad operation is called where the invocations of a subgroup may have parted ways.
    ///
    /// The notes lead back to the value that may differ between them. `diagnostic(off, subgroup_uniformity);` accepts
    /// the risk.
    SUBGROUP_UNIFORMITY = Error "subgroup-uniformity";

    /// A barrier is called where some invocations of the workgroup may not reach it.
    ///
    /// The notes lead back to the value that may differ between them. Turn an early `return` into an `if` around the
    /// work, and read a shared condition with `workgroupUniformLoad`.
    BARRIER_UNIFORMITY = Error "barrier-uniformity";

    /// A `diagnostic` directive or attribute is malformed, or contradicts another.
    ///
    /// It takes a severity (`error`, `warning`, `info` or `off`) and a rule, such as `derivative_uniformity`.
    INVALID_DIAGNOSTIC_FILTER = Error "invalid-diagnostic-filter";

    /// A `diagnostic` directive or attribute names a rule that WGSL does not define.
    ///
    /// The rules are `derivative_uniformity` and `subgroup_uniformity`.
    UNKNOWN_DIAGNOSTIC_RULE = Warning "unknown-diagnostic-rule";

    /// `enable` or `requires` names an extension that WGSL does not define.
    UNKNOWN_EXTENSION = Error "unknown-extension";

    /// A feature is used without its `enable` directive.
    ///
    /// Add the directive at the top of the file, and request the matching feature with the device.
    EXTENSION_NOT_ENABLED = Error "extension-not-enabled";

    /// This is an extension of naga, which browsers reject.
    ///
    /// If the shader runs only on native wgpu or Bevy, set `dialect = "naga"` under `[wgsl]` in `shaderlens.toml`.
    NAGA_ONLY = Error "naga-only";

    /// This is WGSL, but naga rejects it.
    ///
    /// It is an error if `wgsl.dialect` is set to `naga`. It is a warning where the dialect is only inferred, since
    /// another version of naga, or a browser, may compile the shader.
    NAGA_UNSUPPORTED = Error "naga-unsupported";
}
