//! Reads the structs and the pipelines of a Rust file.

mod attributes;
mod bevy;
mod glam;
mod items;
mod library;
mod literals;
mod modules;
mod outline;
mod paths;
mod types;
mod values;
mod walk;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use typed_arena::Arena;

use self::glam::Glam;
use self::items::Items;
pub use self::literals::find as literals;
use self::types::Resolver;
use self::values::Evaluator;
use super::declarations::Declarations;
use super::model::{Known, Unknown};
use super::pipeline;
use crate::base::db::{Db, File, Location};
use crate::base::system::depth_limit;
use crate::base::text::range_of;

/// syn recurses without a limit of its own: for each bracket, and for each link in a chain of operators.
const MAX_CHAIN: u32 = depth_limit(4096, 1024);
/// How many links a bracket counts as, since it takes more of a small stack.
const BRACKET: u32 = depth_limit(1, 8);

fn locate(file: File, span: Span) -> Location {
    Location { file, range: range_of(span.byte_range()) }
}

pub fn read(db: &dyn Db, file: File) -> Declarations {
    let read = parse(file, file.text(db)).map_or_else(Declarations::unreadable, |tree| read_tree(db, file, tree));
    // The lexer keeps a copy of each text that this thread has given it.
    proc_macro2::extra::invalidate_current_thread_spans();
    read
}

fn read_tree(db: &dyn Db, file: File, tree: syn::File) -> Declarations {
    let (trees, expressions, text) = (Arena::new(), Arena::new(), file.text(db));
    let items = Items::new(db, &trees, file, tree);
    let mut resolver = Resolver::new(items, &file.settings(db).host.types, Glam::configured_for(db, file));
    let mut found = Declarations { records: resolver.records(), ..Declarations::default() };
    if pipeline::may_describe(text) || text.contains("VertexBufferLayout") {
        let mut evaluator = Evaluator::new(&mut resolver, &expressions);
        walk::find_descriptors(&mut evaluator, file, &mut found);
        found.pipelines.extend(bevy::materials(&mut evaluator, file));
    }
    found
}

fn parse(file: File, text: &str) -> Known<syn::File> {
    // To the lexer a lone CR ends no comment. Both are one byte, so every place stays the same.
    let text = &text.replace("\r\n", " \n").replace('\r', "\n");
    let has_shebang = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    let tokens = if has_shebang { text.replacen("#!", "//", 1).parse() } else { text.parse::<TokenStream>() };
    let tokens = tokens.map_err(|error| {
        Unknown::syntax(
            locate(file, error.span()),
            "a bracket, string or comment is not closed, or a token is not Rust",
        )
    })?;
    if let Some(span) = too_deep(tokens.clone(), 0) {
        let reason = format!("the code nests or chains more than {MAX_CHAIN} tokens deep");
        return Err(Unknown::because(locate(file, span), reason));
    }
    syn::parse2(tokens).map_err(|error| Unknown::syntax(locate(file, error.span()), error.to_string()))
}

/// Bounds syn's depth by the tokens since the statement or list item began, summed over the enclosing brackets.
fn too_deep(tokens: TokenStream, outer: u32) -> Option<Span> {
    // A comma does not close `<` or `|`.
    let (mut chain, mut open, mut follows_block) = (0, 0, false);
    for token in tokens {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == ';' => (chain, open) = (0, 0),
            TokenTree::Punct(punct) if punct.as_char() == ',' => chain = 0,
            TokenTree::Punct(punct) if matches!(punct.as_char(), '<' | '|') => open += BRACKET,
            // Doc comments are attributes, and there may be thousands in a row.
            TokenTree::Punct(punct) if punct.as_char() == '#' => {
                (chain, open) = (0, if follows_block { 0 } else { open })
            }
            TokenTree::Ident(word) if follows_block && word != "else" && word != "as" => (chain, open) = (0, 0),
            _ => chain += 1,
        }
        let depth = outer + chain + open;
        if depth > MAX_CHAIN {
            return Some(token.span());
        }
        follows_block = matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        if let TokenTree::Group(group) = token
            && let Some(span) = too_deep(group.stream(), depth + BRACKET - 1)
        {
            return Some(span);
        }
    }
    None
}
