//! Every rule, by the group that declares it.

use crate::base::config::{Family, canonical_code};
use crate::base::diagnostic::{Rule, shared};
use crate::base::text::nearest;
use crate::languages::FrontEnd;
use crate::languages::registry;

pub struct Group {
    pub title: &'static str,
    /// Sorted by code.
    pub rules: Vec<&'static Rule>,
}

pub fn groups() -> Vec<Group> {
    let of = |family| registry::of_family(family).map(FrontEnd::rules).unwrap_or_default();
    let group = |(title, mut rules): (&'static str, Vec<&'static Rule>)| {
        rules.sort_by_key(|rule| rule.code);
        Group { title, rules }
    };
    let groups = [
        ("All languages", shared::ALL.to_vec()),
        ("WGSL and WESL", of(Family::Wgsl)),
        ("Slang and HLSL", of(Family::C)),
        ("SPIR-V", of(Family::Spirv)),
        ("Host structs", crate::host::RULES.to_vec()),
    ];
    groups.into_iter().map(group).collect()
}

/// The rules with this code or compiler's number, each with its group's title. Two languages may share a code.
pub fn find(code: &str) -> Vec<(&'static str, &'static Rule)> {
    let code = canonical_code(code);
    let rules = groups().into_iter().flat_map(|group| group.rules.into_iter().map(move |rule| (group.title, rule)));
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
