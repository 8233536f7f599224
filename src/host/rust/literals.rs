//! Finds a struct's literals and patterns, which must name every member.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::base::text::{TextSize, range_of};

/// Braces that list exactly `members`.
pub struct Literal {
    /// Where the first member starts.
    pub first: TextSize,
    pub is_pattern: bool,
}

/// It reads tokens, so that it also sees into macros such as `vec!`. `None` if the text is not Rust.
pub fn find(text: &str, members: &[&str]) -> Option<Vec<Literal>> {
    let (mut found, mut pending) = (Vec::new(), vec![text.parse::<TokenStream>().ok()?]);
    while let Some(stream) = pending.pop() {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            pending.push(group.stream());
            let word_before = |distance| match at.checked_sub(distance).map(|before| &tokens[before]) {
                Some(TokenTree::Ident(word)) => word.to_string(),
                _ => String::new(),
            };
            let follows_type = word_before(1).starts_with(char::is_uppercase) && word_before(2) != "struct";
            if let Some(first) = group.stream().into_iter().next().filter(|_| follows_type && lists(group, members)) {
                let is_pattern = match tokens.get(at + 1) {
                    Some(TokenTree::Punct(mark)) => matches!(mark.as_char(), '=' | ':' | '|'),
                    Some(TokenTree::Ident(word)) => word == "in" || word == "if",
                    _ => false,
                };
                found.push(Literal { first: range_of(first.span().byte_range()).start(), is_pattern });
            }
        }
    }
    proc_macro2::extra::invalidate_current_thread_spans();
    Some(found)
}

fn lists(group: &Group, members: &[&str]) -> bool {
    let tokens: Vec<_> = group.stream().into_iter().collect();
    let entries = tokens.split(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ','));
    let first_words =
        entries.filter_map(|entry| entry.iter().map(ToString::to_string).find(|it| it != "ref" && it != "mut"));
    let named: Vec<_> = first_words.map(|word| word.trim_start_matches("r#").to_owned()).collect();
    let has_rest = named.iter().any(|word| word == ".");
    group.delimiter() == Delimiter::Brace
        && !has_rest
        && members.iter().all(|member| named.iter().any(|it| it == member))
}
