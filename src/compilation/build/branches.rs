//! Which lines of a build run only under a condition.
//!
//! Indentation tells that in nearly every language. Make and C's preprocessor do not indent, so their directives count too.

/// For each line, the line of the innermost condition around it. Lines count from 1.
pub struct Branches {
    inner: Vec<Option<u32>>,
    /// For each line that has a condition, the one around it.
    outer: Vec<Option<u32>>,
}

const CONDITIONS: [&str; 9] = ["if", "elif", "else", "elseif", "case", "default", "when", "match", "switch"];

struct Open {
    line: u32,
    /// `None` for a directive, which only another directive closes.
    indent: Option<usize>,
}

impl Branches {
    pub fn of(text: &str) -> Self {
        let (mut inner, mut outer, mut open) = (Vec::new(), Vec::new(), Vec::<Open>::new());
        for (line, whole) in (1..).zip(text.split('\n')) {
            let code = whole.trim();
            let indent = whole.len() - whole.trim_start().len();
            let first =
                code.trim_start_matches(['}', ' ', '@']).split(|it: char| !it.is_alphanumeric() && it != '#').next();
            let first = first.unwrap_or_default().to_ascii_lowercase();
            let is_in_directive = open.iter().any(|it| it.indent.is_none());
            let opens = ["ifeq", "ifneq", "ifdef", "ifndef", "#if", "#ifdef", "#ifndef"].contains(&&*first);
            let turns = is_in_directive && (["#else", "#elif"].contains(&&*first) || code == "else" && indent == 0);
            if turns || is_in_directive && (first == "#endif" || code == "endif") {
                open.truncate(open.iter().rposition(|it| it.indent.is_none()).unwrap_or(0));
            } else if !opens && !code.is_empty() && code != "{" && !code.starts_with('#') {
                while open.pop_if(|it| it.indent.is_some_and(|its| its >= indent)).is_some() {}
            }
            outer.push(open.last().map(|it| it.line));
            let is_choice = code.contains(" ? ") || code.contains(" if ") && code.contains(" else ");
            if opens || turns {
                open.push(Open { line, indent: None });
            } else if CONDITIONS.contains(&&*first) && !code.contains("__main__") || is_choice {
                open.push(Open { line, indent: Some(indent) });
            }
            inner.push(open.last().map(|it| it.line));
        }
        Self { inner, outer }
    }

    /// Whether `line` runs whenever `anchor` does.
    pub fn is_reached_with(&self, line: u32, anchor: u32) -> bool {
        let at = |lines: &[Option<u32>], line: u32| lines.get(line as usize - 1).copied().flatten();
        let mut around_anchor = std::iter::successors(at(&self.inner, anchor), |branch| at(&self.outer, *branch));
        at(&self.inner, line).is_none_or(|branch| around_anchor.any(|other| other == branch))
    }
}
