//! The rules of the tokens and the preprocessor. Their numbers are slangc's.

crate::base::diagnostic::rules! {
    /// A number, character or string is malformed.
    ///
    /// Check its digits, its suffix and its closing quote. An integer that starts with `0` is octal.
    INVALID_LITERAL = Error "invalid-literal";

    /// A preprocessor directive is unknown or malformed.
    ///
    /// The message says what was expected. A directive ends with its line, unless that ends in a backslash.
    INVALID_DIRECTIVE = Error "invalid-directive";

    /// `#if`, `#elif`, `#else` and `#endif` do not pair up.
    ///
    /// Each conditional ends with `#endif` in the file where it began, and `#else` is its last branch.
    UNBALANCED_CONDITIONAL = Error "unbalanced-conditional";

    /// A macro is given the wrong number of arguments, or they are never closed.
    ///
    /// A comma separates arguments unless it is in parentheses: angle brackets and braces do not protect it.
    MACRO_ARGUMENTS = Error "macro-arguments" "E15501";

    /// A macro is defined again, with another replacement.
    ///
    /// The later definition wins. Write `#undef` first if that is meant, or guard it with `#ifndef`.
    MACRO_REDEFINED = Warning "macro-redefined" "E15400";

    /// A condition uses a name that is no macro, and so counts as 0.
    ///
    /// Define it in `defines` or with `-D` if the host sets it, or test it with `defined(NAME)`.
    UNDEFINED_MACRO = Warning "undefined-macro" "E15205";

    /// `##` joins two tokens into text that is not one token.
    ///
    /// Remove the `##`: neighbouring tokens need none.
    INVALID_PASTE = Warning "invalid-paste" "E15503";

    /// An `#error` directive is active.
    ///
    /// It usually asks for a macro: set that in `defines` or with `-D`.
    ERROR_DIRECTIVE = Error "error-directive" "E15900";

    /// A `#warning` directive is active.
    WARNING_DIRECTIVE = Warning "warning-directive" "E15901";
}
