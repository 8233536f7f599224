//! The protocol's values that can be made without the session.

use tower_lsp_server::jsonrpc::{Error, ErrorCode};
use tower_lsp_server::ls_types as lsp;

pub use super::uri::{path_of, uri_of};
use crate::base::text::Position;
use crate::ide::markup::Markup;

/// The protocol's RequestFailed, whose message editors show to the user.
pub fn refusal(reason: impl Into<String>) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: reason.into().into(), data: None }
}

pub fn position(Position { line, column }: Position) -> lsp::Position {
    lsp::Position::new(line, column)
}

pub fn markup_content(value: String, is_markdown: bool) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: if is_markdown { lsp::MarkupKind::Markdown } else { lsp::MarkupKind::PlainText }, value }
}

pub fn documentation(text: &str, is_markdown: bool) -> lsp::Documentation {
    if !is_markdown {
        return lsp::Documentation::String(text.into());
    }
    let mut markup = Markup::new(true);
    markup.prose(text);
    lsp::Documentation::MarkupContent(markup_content(markup.finish(), true))
}
