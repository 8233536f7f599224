//! The rules that the text alone decides.

crate::base::diagnostic::rules! {
    /// A number does not fit the type that its suffix names.
    ///
    /// Without a suffix, an integer must fit 64 bits and a float an `f64`. A hexadecimal float must also be exact.
    LITERAL_OUT_OF_RANGE = Error "literal-out-of-range";

    /// Two operators stand side by side that WGSL gives no order.
    ///
    /// Write `a & (b | c)`, `(a && b) || c` and `(a + b) << c` with their parentheses. Comparisons and shifts do not
    /// chain.
    MIXED_OPERATORS = Error "mixed-operators";

    /// A keyword or a reserved word is used as a name.
    ///
    /// WGSL reserves many words of other languages, such as `type`, `self` and `filter`, and every name that starts
    /// with two underscores.
    RESERVED_NAME = Error "reserved-name";

    /// The condition of an `@if` or an `#if` is malformed.
    ///
    /// WESL's is made of feature names, `true`, `false`, `!`, `&&`, `||` and parentheses. naga_oil's is `#ifdef FLAG`,
    /// `#ifndef FLAG`, or one comparison of a flag with a value.
    INVALID_CONDITION = Error "invalid-condition";

    /// A part of a conditional has no partner.
    ///
    /// Each `#ifdef` needs an `#endif`. An `@elif` or `@else` must come straight after a node with `@if` or `@elif`.
    UNMATCHED_CONDITIONAL = Error "unmatched-conditional";

    /// A directive comes after a declaration.
    ///
    /// WESL's imports come first, then `enable`, `requires` and `diagnostic`, then all else.
    MISPLACED_DIRECTIVE = Error "misplaced-directive";
}
