//! The conditions of C's preprocessor, which projects run over WGSL: `#if defined(A) && !B`.

use super::condition::{Condition, Test};
use crate::base::text::is_in_word;

const MAX_NESTING: u32 = 32;

/// `None` if it is malformed. Arithmetic is not evaluated: such an operand is one flag, named by its text.
pub(super) fn read(text: &str) -> Option<Condition> {
    formula(text, 0)
}

fn formula(text: &str, depth: u32) -> Option<Condition> {
    let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\\');
    if depth == MAX_NESTING {
        return Some(Condition::unreadable());
    }
    let inner = |text| formula(text, depth + 1);
    for (operator, join) in [("||", Condition::or as fn(&Condition, &Condition) -> Condition), ("&&", Condition::and)] {
        let operands = split_outside_parentheses(text, operator)?;
        if let [first, rest @ ..] = &operands[..]
            && !rest.is_empty()
        {
            return rest.iter().try_fold(inner(first)?, |so_far, operand| Some(join(&so_far, &inner(operand)?)));
        }
    }
    if let Some(inside) = enclosed(text) {
        return inner(inside);
    }
    if let Some(operand) = text.strip_prefix('!').filter(|operand| is_operand(operand.trim_start())) {
        return Some(inner(operand)?.not());
    }
    if let Some(flag) = defined(text) {
        return Some(Condition::test(Test::Defined(flag.into())));
    }
    if let Ok(number) = text.parse::<i64>() {
        return Some(Condition::constant(number != 0));
    }
    if is_word(text) {
        return Some(
            Condition::test(Test::Compare { flag: text.into(), operator: "==".into(), value: "0".into() }).not(),
        );
    }
    let opaque = || text.ends_with(|last| is_in_word(last) || last == ')').then(|| Test::Feature(text.into()));
    comparison(text).or_else(|| opaque().map(Condition::test))
}

/// `FLAG >= 2`, which is all that naga_oil's `#if` takes.
pub(super) fn comparison(text: &str) -> Option<Condition> {
    let (flag, rest) = text.split_at(text.find(|character| !is_in_word(character)).filter(|&end| end > 0)?);
    let rest = rest.trim_start();
    let operator = ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|&it| rest.starts_with(it))?;
    let value = Some(rest[operator.len()..].trim()).filter(|value| is_word(value.trim_start_matches('-')))?;
    // Each comparison is written as one of three or its negation, so that opposites exclude each other.
    let (operator, is_negated) = match operator {
        "!=" => ("==", true),
        "<" => (">=", true),
        "<=" => (">", true),
        other => (other, false),
    };
    let test = Condition::test(Test::Compare { flag: flag.into(), operator: operator.into(), value: value.into() });
    Some(if is_negated { test.not() } else { test })
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_in_word)
}

fn is_operand(text: &str) -> bool {
    is_word(text) || enclosed(text).is_some() || defined(text).is_some()
}

fn defined(text: &str) -> Option<&str> {
    let operand = text.strip_prefix("defined").filter(|rest| !rest.starts_with(is_in_word))?.trim_start();
    Some(enclosed(operand).unwrap_or(operand).trim()).filter(|flag| is_word(flag))
}

/// What one pair of parentheses around the whole text holds.
fn enclosed(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?;
    split_outside_parentheses(inside, "||").map(|_| inside)
}

/// `None` if the parentheses do not pair up.
fn split_outside_parentheses<'a>(text: &'a str, operator: &str) -> Option<Vec<&'a str>> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_u32);
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ if depth == 0 && at >= start && text[at..].starts_with(operator) => {
                parts.push(&text[start..at]);
                start = at + operator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    (depth == 0).then_some(parts)
}
