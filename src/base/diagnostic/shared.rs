//! Rules that mean the same in every language.

super::rules! {
    /// The text does not follow the language's grammar.
    ///
    /// The message says what was expected. The rest of the file is still checked.
    SYNTAX = Error "syntax";

    /// A name is used that nothing in scope declares.
    ///
    /// Check its spelling, or declare or import it.
    UNDEFINED_NAME = Error "undefined-name";

    /// One name is declared twice in the same scope.
    ///
    /// Rename or remove one of the two. The note shows the first.
    DUPLICATE_NAME = Error "duplicate-name";

    /// An imported module or included file was not found.
    ///
    /// Check its spelling, and the `search-paths` setting or the `-I` flags. Names that may come from it get no
    /// further errors.
    UNRESOLVED_IMPORT = Error "unresolved-import";

    /// The input is past one of shaderlens's limits on size, nesting or expansion.
    ///
    /// The message names the limit. The limits lie well above real use, so look for a cycle or a runaway generator.
    LIMIT_EXCEEDED = Error "limit-exceeded";

    /// The condition of a `const_assert` or a `static_assert` is false.
    ASSERTION_FAILED = Error "assertion-failed";

    /// A function calls itself, directly or through others.
    ///
    /// A shader has no call stack: rewrite it as a loop.
    RECURSION = Error "recursion";

    /// One struct lays out differently in two buffers that hold it, or on two of the project's `targets`.
    ///
    /// One struct on the host cannot match both. Reorder or pad the members until the layouts agree, or keep a host
    /// struct for each.
    LAYOUT_DIFFERS = Warning "layout-differs";

    /// A fragment shader's input does not match the output of the vertex shader that feeds it.
    ///
    /// Each input needs an output at the same location, of the same type. The pipeline is refused otherwise, or the
    /// input holds another value than its name suggests.
    STAGE_MISMATCH = Warning "stage-mismatch";

    /// The shader needs more than WebGPU's default limits allow.
    ///
    /// It runs only on a device that was requested with a higher limit, which not every adapter offers.
    WEBGPU_LIMIT = Warning "webgpu-limit";

    /// This code is switched off by a condition, and is not checked.
    ///
    /// Set the macro or flag in `defines` or with `-D`, or choose another variant.
    INACTIVE_CODE = Hint "inactive-code";

    /// Nothing uses this declaration.
    UNUSED = Hint "unused";

    /// Some code depends on a macro or a module that the program supplies when it runs, so it is not checked.
    ///
    /// Give the macro a value in `defines` to have it checked.
    SET_BY_HOST = Info "set-by-host";

    /// A header uses a name that another file declares, and nothing includes it under the macros that are set.
    ///
    /// Whoever includes it is taken to bring that declaration, so the name is unknown.
    NO_INCLUDER = Info "no-includer";

    /// The user's own compiler gave this error when the file was saved.
    ///
    /// It runs only if the editor's setting `compile-on-save` names it.
    FROM_COMPILER = Error "from-compiler";

    /// A flag in `flags` or `--flags` lacks its value, or has one that the compiler refuses.
    INVALID_FLAG = Error "invalid-flag";

    /// A flag in `flags` or `--flags` is not one that we know for the file's compiler.
    ///
    /// It is passed over, so if it moves a layout or a binding, what is shown may be wrong.
    UNKNOWN_FLAG = Warning "unknown-flag";

    /// A configuration file has a mistake.
    ///
    /// In an editor, the last good configuration stays in force until it is mended.
    INVALID_CONFIGURATION = Error "invalid-configuration";
}
