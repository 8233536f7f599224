//! `shaderlens explain`, and the reference page of rules.

use std::fmt::Write;

use super::arguments::Explain;
use super::output::{Outcome, print};
use crate::base::diagnostic::Rule;
use crate::ide::catalogue;

const PAGE_HEAD: &str = "\
# Rules

Every diagnostic has one of these codes. `shaderlens explain CODE` prints its entry, and `shaderlens explain --markdown`
writes this page. [Configuration](configuration.md#rule-severities) tells how to silence a rule or change its severity.
";

pub fn run(arguments: &Explain) -> Outcome {
    let Some(code) = &arguments.code else { return print(if arguments.markdown { page() } else { list() }) };
    let entry = |(group, rule): (String, &Rule)| {
        format!("{} ({}; {group})\n\n{}\n", rule.code, severity_and_number(rule), rule.explanation())
    };
    let entries: Vec<_> = catalogue::find(code).into_iter().map(entry).collect();
    if entries.is_empty() { Err(catalogue::no_such_rule(code)) } else { print(entries.join("\n")) }
}

fn severity_and_number(rule: &Rule) -> String {
    let number = rule.compiler_code.map(|code| format!(", {code}")).unwrap_or_default();
    format!("{}{number}", rule.severity.name())
}

fn list() -> String {
    let section = |group: catalogue::Group| {
        let width = group.rules.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
        let line = |rule: &&Rule| format!("  {:width$}  {}\n", rule.code, catalogue::summary(rule));
        format!("{}\n{}", group.title, group.rules.iter().map(line).collect::<String>())
    };
    catalogue::groups().into_iter().map(section).collect::<Vec<_>>().join("\n")
}

fn page() -> String {
    let mut page = String::from(PAGE_HEAD);
    for group in catalogue::groups() {
        _ = write!(page, "\n## {}\n", group.title);
        for rule in group.rules {
            _ = write!(page, "\n### `{}` ({})\n\n{}\n", rule.code, severity_and_number(rule), rule.explanation());
        }
    }
    page
}
