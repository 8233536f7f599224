//! Semantic tokens: whole, by range, and as a difference from the last.

use tower_lsp_server::ls_types::*;

use super::legend;
use super::session::Session;
use crate::base::db::{Db, File};
use crate::base::syntax::common_ends;
use crate::base::text::{TextRange, TextSize};
use crate::ide::highlighting::{Class, highlights};

/// How many integers the protocol sends for one token.
const INTEGERS_A_TOKEN: usize = 5;

impl Session {
    /// Columns are counted from the token before, so that one long line stays linear.
    fn encode(&self, file: File, within: TextRange) -> Vec<SemanticToken> {
        let source = file.source(&self.db);
        let width = |range: TextRange| self.capabilities.encoding().width(&source.text()[range]);
        let (mut last_line, mut last_start) = (0, TextSize::new(0));
        let encode = |(range, class): (TextRange, Class)| {
            let line = source.line_of(range.start());
            let from = if line == last_line { last_start } else { source.line(line).start() };
            last_start = range.start();
            SemanticToken {
                delta_line: line - std::mem::replace(&mut last_line, line),
                delta_start: width(TextRange::new(from, range.start())),
                length: width(range),
                token_type: legend::token_type(class),
                token_modifiers_bitset: legend::modifiers(class),
            }
        };
        let mut found = Vec::new();
        for (shader, within) in self.shaders_within(file, within) {
            let embedding = self.db.embedding(shader);
            let in_host = |range| embedding.as_ref().map_or(Some(range), |it| it.map.to_outer_exactly(range));
            found.extend(
                highlights(&self.db, shader, within)
                    .into_iter()
                    .filter_map(|(range, class)| Some((in_host(range)?, class))),
            );
        }
        // The pieces of a shader lie anywhere in its host, and shaders may share one.
        found.sort_by_key(|(range, _)| range.start());
        found.dedup_by(|next, last| next.0.start() < last.0.end());
        found.into_iter().map(encode).collect()
    }

    /// The document's tokens, and those that they replace.
    fn renew_tokens(&mut self, document: &TextDocumentIdentifier) -> Option<(SemanticTokens, SemanticTokens)> {
        let file = self.text_file(document)?;
        let mut tokens = SemanticTokens { result_id: None, data: self.encode(file, file.source(&self.db).whole()) };
        let Some(index) = self.document(&document.uri) else { return Some((tokens, SemanticTokens::default())) };
        let kept = &mut self.documents[index].tokens;
        let last = kept.result_id.as_ref().and_then(|id| id.parse::<u64>().ok());
        tokens.result_id = Some(last.map_or(0, |last| last + 1).to_string());
        Some((tokens.clone(), std::mem::replace(kept, tokens)))
    }

    pub fn semantic_tokens_full(&mut self, params: SemanticTokensParams) -> Option<SemanticTokensResult> {
        Some(self.renew_tokens(&params.text_document)?.0.into())
    }

    pub fn semantic_tokens_full_delta(
        &mut self,
        params: SemanticTokensDeltaParams,
    ) -> Option<SemanticTokensFullDeltaResult> {
        let (new, old) = self.renew_tokens(&params.text_document)?;
        if old.result_id != Some(params.previous_result_id) {
            return Some(new.into());
        }
        let (front, back) = common_ends(&old.data, &new.data, |a, b| a == b);
        let edit = SemanticTokensEdit {
            start: (front * INTEGERS_A_TOKEN) as u32,
            delete_count: ((old.data.len() - front - back) * INTEGERS_A_TOKEN) as u32,
            data: Some(new.data[front..new.data.len() - back].to_vec()),
        };
        let edits = if old.data == new.data { Vec::new() } else { vec![edit] };
        Some(SemanticTokensDelta { result_id: new.result_id, edits }.into())
    }

    pub fn semantic_tokens_range(&self, params: SemanticTokensRangeParams) -> Option<SemanticTokensRangeResult> {
        let file = self.text_file(&params.text_document)?;
        Some(SemanticTokens { result_id: None, data: self.encode(file, self.text_range(file, params.range)) }.into())
    }
}
