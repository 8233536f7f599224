//! Where one compiler's preprocessor differs from another's.

use crate::base::diagnostic::Severity;
use crate::languages::c_family::integer::Width;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    /// Each macro's name and replacement.
    pub predefined: &'static [(&'static str, &'static str)],
    /// Directives that only this compiler has. They are left in the notes, for its front end.
    pub own_directives: &'static [&'static str],
    /// The starts of paths that are never included, because their content is known otherwise.
    pub built_in_headers: &'static [&'static str],
    pub reports_missing_includes: bool,
    /// The type that a condition is evaluated in.
    pub condition_width: Width,
    /// Whether a condition may use `?:`.
    pub has_conditional_operator: bool,
    /// How a name in a condition that is no macro is reported, if at all. It counts as 0.
    pub undefined_in_condition: Option<Severity>,
    /// Text may follow a directive's operands, and a `#pragma` may be empty.
    pub is_lenient: bool,
    /// The end of a file may stand for a comment's `*/`.
    pub allows_unclosed_comment: bool,
    /// `__has_include` and its kin, `true` in a condition, `_Pragma`, and line markers such as `# 1 "file"`.
    pub has_clang_extensions: bool,
    /// `F()` has no argument, every argument is expanded, and the spaces in a macro's definition count.
    pub has_glslang_habits: bool,
    /// Whether diagnostics carry slangc's numbers.
    pub has_slangc_codes: bool,
}

impl Profile {
    /// What the profiles of the compilers that are built on clang start from.
    pub(crate) const CLANG: Self = Self {
        predefined: &[],
        own_directives: &[],
        built_in_headers: &[],
        reports_missing_includes: true,
        condition_width: Width::I64,
        has_conditional_operator: true,
        undefined_in_condition: None,
        is_lenient: true,
        allows_unclosed_comment: false,
        has_clang_extensions: true,
        has_glslang_habits: false,
        has_slangc_codes: false,
    };
}
