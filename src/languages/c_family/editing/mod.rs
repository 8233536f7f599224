//! The editor features that need only tokens and the preprocessor's notes. None of it is for queries.

mod comments;
mod context;
mod directives;
mod expansion;
mod inactive;
mod macros;

pub(crate) use comments::{comment_on, condensed};
pub(crate) use context::{
    Caret, Lexeme, before_brackets, enclosing_call, is_wanted, last_operand, lexemes, lexemes_before, open_bracket,
};
pub(crate) use directives::{directive_completions, include_completions, words};
pub(crate) use expansion::expansion;
pub(crate) use inactive::inactive_hints;
pub(crate) use macros::{
    describe_macro, macro_definitions, macro_occurrence, macro_signature, macro_symbol, macro_uses, spelt_at,
};
