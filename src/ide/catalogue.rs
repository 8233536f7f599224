//! Every rule, by the group that declares it.

use crate::base::config::canonical_code;
use crate::base::diagnostic::{Rule, shared};
use crate::base::text::nearest;
use crate::languages::c_family;
use crate::languages::registry;

pub struct Group {
    pub title: String,
    /// Sorted by code.
    pub rules: Vec<&'static Rule>,
}

pub fn groups() -> Vec<Group> {
    let group = |title: &str, rules: &[&'static Rule]| Group { title: title.into(), rules: rules.to_vec() };
    let mut groups = vec![group("All languages", shared::ALL), group("The preprocessor", c_family::rules::ALL)];
    for front_end in registry::FRONT_ENDS {
        let titles: Vec<_> = front_end.languages().iter().map(|language| language.title()).collect();
        groups.push(group(&titles.join(" and "), &front_end.rules()));
    }
    #[cfg(feature = "host")]
    groups.push(group("Host structs and pipelines", crate::host::RULES));
    groups.iter_mut().for_each(|group| group.rules.sort_by_key(|rule| rule.code));
    groups
}

/// The rules with this code or compiler's number, each with its group's title. Two languages may share a code.
pub fn find(code: &str) -> Vec<(String, &'static Rule)> {
    let code = canonical_code(code);
    let rules =
        groups().into_iter().flat_map(|group| group.rules.into_iter().map(move |rule| (group.title.clone(), rule)));
    rules.filter(|(_, rule)| rule.code == code || rule.compiler_code == Some(&code)).collect()
}

/// Any number passes, since one rule may stand for several of the compiler's.
pub fn require_known(code: &str) -> Result<(), String> {
    let is_number = canonical_code(code).strip_prefix('E').is_some_and(|digits| digits.parse::<u32>().is_ok());
    if is_number || !find(code).is_empty() { Ok(()) } else { Err(no_such_rule(code)) }
}

pub fn no_such_rule(code: &str) -> String {
    let codes = groups().into_iter().flat_map(|group| group.rules).map(|rule| rule.code);
    match nearest(code, codes) {
        Some(near) => format!("there is no rule `{code}`; did you mean `{near}`?"),
        None => format!("there is no rule `{code}`; `shaderlens explain` lists them"),
    }
}

/// The first sentence of the rule's explanation, on one line.
pub fn summary(rule: &Rule) -> String {
    let explanation = rule.explanation();
    explanation.split("\n\n").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}
