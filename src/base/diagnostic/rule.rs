//! A rule is declared once; `explain`, the reference page and SARIF all read that declaration.

use std::hash::{Hash, Hasher};

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Info,
    /// Code that has no effect. Editors fade it out.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    pub compiler_code: Option<&'static str>,
    /// The declaration's doc comment, in which each line starts with a space.
    pub comment: &'static str,
}

impl Rule {
    /// Markdown, whose first sentence stands alone.
    pub fn explanation(&self) -> String {
        let lines: Vec<_> = self.comment.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        lines.join("\n")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code.hash(state);
    }
}

/// Declares each rule as a `&'static Rule`, and `ALL`, which lists them. The doc comment is the explanation.
///
/// ```text
/// rules! {
///     /// An explicit binding has no effect here.
///     BINDING_IGNORED = Warning "binding-ignored" "E38010";
/// }
/// ```
macro_rules! rules {
    ($($(#[doc = $line:literal])+ $name:ident = $severity:ident $code:literal $($compiler_code:literal)?;)*) => {
        $(pub static $name: &$crate::base::diagnostic::Rule = &$crate::base::diagnostic::Rule {
            code: $code,
            severity: $crate::base::diagnostic::Severity::$severity,
            compiler_code: $crate::base::diagnostic::rules!(@optional $($compiler_code)?),
            comment: concat!($($line, "\n"),+),
        };)*

        pub static ALL: &[&$crate::base::diagnostic::Rule] = &[$($name),*];
    };
    (@optional) => { None };
    (@optional $value:literal) => { Some($value) };
}

pub(crate) use rules;
