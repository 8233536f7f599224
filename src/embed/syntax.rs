//! The host languages, and their parsers.

use std::path::Path;

use tree_sitter::{InputEdit, Parser, Point, Tree};

use crate::base::text::difference;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// With JSX.
    JavaScript,
    TypeScript,
    Html,
    Rust,
    Python,
    /// And C.
    Cpp,
}

pub struct Parsed {
    text: String,
    pub tree: Tree,
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "html" | "htm" | "vue" | "svelte" => Self::Html,
            "rs" => Self::Rust,
            "py" => Self::Python,
            "c" | "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" => Self::Cpp,
            _ => return None,
        })
    }

    pub fn parser(self) -> Parser {
        let language = match self {
            Self::JavaScript => tree_sitter_typescript::LANGUAGE_TSX,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Html => tree_sitter_html::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).expect("the grammars are built for this version of tree-sitter");
        parser
    }

    /// Reuses what has not changed since `earlier`.
    pub fn parse(self, text: &str, earlier: Option<Parsed>) -> Option<Parsed> {
        let edited = earlier.map(|Parsed { text: old, mut tree }| {
            let (range, new) = difference(&old, text);
            let (start_byte, old_end_byte) = (range.start().into(), range.end().into());
            let new_end_byte = start_byte + new.len();
            let (start_position, old_end_position) = (point_at(&old, start_byte), point_at(&old, old_end_byte));
            let new_end_position = point_at(text, new_end_byte);
            tree.edit(&InputEdit {
                start_byte,
                old_end_byte,
                new_end_byte,
                start_position,
                old_end_position,
                new_end_position,
            });
            tree
        });
        Some(Parsed { tree: self.parser().parse(text, edited.as_ref())?, text: text.into() })
    }
}

fn point_at(text: &str, offset: usize) -> Point {
    let before = &text.as_bytes()[..offset];
    Point::new(
        memchr::memchr_iter(b'\n', before).count(),
        offset - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1),
    )
}
