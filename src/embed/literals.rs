//! The value of an expression of the host that makes a string, as far as its literals and constants tell.

use std::cell::Cell;
use std::ops::Range;

use tree_sitter::Node;

use super::composition::Piece;
use super::syntax::Syntax;

const MAX_DEPTH: usize = 256;
/// Constants that each hold two of the next would grow without end.
const MAX_BYTES: usize = 4 << 20;

const STRINGS: [&str; 4] = ["string", "template_string", "string_literal", "raw_string_literal"];
const NUMBERS: [&str; 5] = ["number", "integer", "float", "integer_literal", "number_literal"];
const DECLARATIONS: [&str; 6] =
    ["variable_declarator", "assignment", "const_item", "static_item", "let_declaration", "init_declarator"];

pub fn is_string(node: Node<'_>) -> bool {
    STRINGS.contains(&node.kind())
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The name and the value, if `node` gives one to the other.
pub fn declared(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let field = |names: &[&str]| names.iter().find_map(|name| node.child_by_field_name(name));
    let name = field(&["name", "left", "pattern", "declarator"]).filter(|_| DECLARATIONS.contains(&node.kind()))?;
    Some((name, field(&["value", "right"])?))
}

/// One file, or one script of a page.
pub struct Program<'a> {
    pub syntax: Syntax,
    pub text: &'a str,
    pub root: Node<'a>,
    bytes_read: Cell<usize>,
}

impl<'a> Program<'a> {
    pub fn new(syntax: Syntax, text: &'a str, root: Node<'a>) -> Self {
        Self { syntax, text, root, bytes_read: Cell::new(0) }
    }

    pub fn source(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    /// Each identifier that is spelt `name`.
    pub fn uses_of(&self, name: &'a str) -> impl Iterator<Item = Node<'a>> {
        let starts = memchr::memmem::find_iter(&self.text.as_bytes()[self.root.byte_range()], name.as_bytes());
        let nodes = starts
            .map(|at| at + self.root.start_byte())
            .filter_map(|at| self.root.descendant_for_byte_range(at, at + name.len()));
        nodes.filter(move |node| node.kind() == "identifier" && self.source(*node) == name)
    }

    /// The operands, if `node` joins strings.
    pub fn joined(&self, node: Node<'a>) -> Option<Vec<Node<'a>>> {
        match node.kind() {
            "concatenated_string" | "parenthesized_expression" => Some(children(node)),
            "binary_expression" | "binary_operator" if node.child_by_field_name("operator")?.kind() == "+" => {
                Some(children(node))
            }
            "token_tree" if self.macro_of(node) == Some("concat") => Some(children(node)),
            _ => None,
        }
    }

    /// The Rust macro whose arguments these are. Inside another macro they are only tokens.
    pub fn macro_of(&self, arguments: Node<'_>) -> Option<&'a str> {
        let name = arguments.prev_sibling().filter(|bang| bang.kind() == "!")?.prev_sibling()?;
        self.source(name).rsplit("::").next()
    }

    /// The separator, if `array` is joined where it stands: `[a, b].join("\n")`.
    pub fn separator_of(&self, array: Node<'a>) -> Option<Node<'a>> {
        let method =
            array.parent().filter(|method| array.kind() == "array" && self.source(*method).ends_with(".join"))?;
        children(method.next_sibling()?).into_iter().find(|argument| is_string(*argument))
    }

    /// What a name or a member of an object stands for, if the file says so once and never changes it.
    fn constant(&self, node: Node<'a>, depth: usize) -> Option<Node<'a>> {
        if node.kind() == "member_expression" && depth < MAX_DEPTH {
            let (object, name) =
                (self.constant(node.child_by_field_name("object")?, depth + 1)?, node.child_by_field_name("property")?);
            let has_name = |pair: &Node<'_>| {
                pair.child_by_field_name("key").is_some_and(|key| self.source(key) == self.source(name))
            };
            return children(object).into_iter().find(has_name)?.child_by_field_name("value");
        }
        let is_set_here = |used: &Node<'a>| {
            let parent = used.parent().map_or("", |parent| parent.kind());
            let is_first = used
                .prev_named_sibling()
                .is_none_or(|before| before.kind().ends_with("_modifier") || before.kind() == "mutable_specifier");
            parent.contains("parameter")
                || is_first
                    && (parent.contains("assignment") || parent.starts_with("for_") || DECLARATIONS.contains(&parent))
        };
        let mut settings =
            self.uses_of(self.source(Some(node).filter(|node| node.kind() == "identifier")?)).filter(is_set_here);
        let only = settings.next().filter(|_| settings.next().is_none())?;
        declared(only.parent()?).map(|(_, value)| value)
    }

    pub fn value(&self, node: Node<'a>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.bytes_read.set(0);
        self.add(node, node.byte_range(), 0, &mut pieces);
        pieces
    }

    /// `place` is where the value is asked for.
    fn add(&self, node: Node<'a>, place: Range<usize>, depth: usize, pieces: &mut Vec<Piece>) {
        self.bytes_read.set(self.bytes_read.get() + if is_string(node) { node.byte_range().len() } else { 1 });
        let mut add_each =
            |nodes: Vec<Node<'a>>| nodes.into_iter().for_each(|it| self.add(it, it.byte_range(), depth + 1, pieces));
        if depth > MAX_DEPTH || self.bytes_read.get() > MAX_BYTES {
            pieces.push(Piece::Hole(place));
        } else if is_string(node) {
            self.add_string(node, depth, pieces);
        } else if let Some(operands) = self
            .joined(node)
            .filter(|operands| depth == 0 || operands.iter().any(|it| is_string(*it) || self.joined(*it).is_some()))
        {
            add_each(operands);
        } else if let Some(separator) = self.separator_of(node) {
            add_each(children(node).into_iter().flat_map(|item| [item, separator]).collect());
        } else if NUMBERS.contains(&node.kind()) && self.is_spelt_as_printed(node) {
            pieces.push(Piece::Replaced(place, self.source(node).into()));
        } else if let Some(value) = self.constant(node, depth).or_else(|| self.tagged_template(node)) {
            self.add(value, place, depth + 1, pieces);
        } else {
            pieces.push(Piece::Hole(place));
        }
    }

    fn tagged_template(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.child_by_field_name("arguments").filter(|arguments| arguments.kind() == "template_string")
    }

    /// JavaScript prints `1.0` as `1`, and no language prints `0x10` so.
    fn is_spelt_as_printed(&self, number: Node<'_>) -> bool {
        self.source(number).parse::<f64>().is_ok_and(|value| value.to_string() == self.source(number))
    }

    fn add_string(&self, node: Node<'a>, depth: usize, pieces: &mut Vec<Piece>) {
        let (prefix, content) = self.parts_of(node);
        let is_raw = prefix.contains(['r', 'R'])
            || node.parent().is_some_and(|call| self.source(call).starts_with("String.raw"));
        let holes = children(node)
            .into_iter()
            .filter(|child| ["template_substitution", "interpolation"].contains(&child.kind()));
        let text = &self.text[content.clone()];
        let is_formatted = match self.syntax {
            Syntax::Python if prefix.contains(['f', 'F']) => true,
            Syntax::Python if node.next_sibling().is_some() && self.text[node.end_byte()..].starts_with(".format(") => {
                true
            }
            Syntax::Rust
                if node
                    .parent()
                    .and_then(|it| self.macro_of(it))
                    .is_some_and(|name| name.contains("format") || name.starts_with("write")) =>
            {
                true
            }
            // It is formatted further on.
            Syntax::Python | Syntax::Rust => text.contains(") {{") || text.contains("){{"),
            _ => false,
        };
        let escapes = Escapes { syntax: self.syntax, is_raw, is_formatted };
        let mut start = content.start;
        for hole in holes.filter(|hole| content.start <= hole.start_byte() && hole.end_byte() <= content.end) {
            escapes.add(self.text, start..hole.start_byte(), pieces);
            match children(hole)[..] {
                [expression] => self.add(expression, hole.byte_range(), depth + 1, pieces),
                _ => pieces.push(Piece::Hole(hole.byte_range())),
            }
            start = hole.end_byte();
        }
        escapes.add(self.text, start..content.end, pieces);
    }

    /// What stands before a literal's first quote, and the range between its quotes.
    fn parts_of(&self, node: Node<'_>) -> (&'a str, Range<usize>) {
        let source = self.source(node);
        let quote = source.find(['"', '\'', '`']).unwrap_or(0);
        let (prefix, rest) = source.split_at(quote);
        let (opener, closer) = match self.syntax {
            Syntax::Python if rest.starts_with("\"\"\"") || rest.starts_with("\'\'\'") => (3, 3),
            Syntax::Cpp if prefix.contains('R') => rest.find('(').map_or((1, 1), |bracket| (bracket + 1, bracket + 1)),
            _ => (1, 1 + prefix.matches('#').count()),
        };
        let start = self.text.ceil_char_boundary((node.start_byte() + quote + opener).min(node.end_byte()));
        (prefix, start..self.text.floor_char_boundary(node.end_byte().saturating_sub(closer)).max(start))
    }
}

struct Escapes {
    syntax: Syntax,
    is_raw: bool,
    /// Braces make holes, unless they are doubled.
    is_formatted: bool,
}

impl Escapes {
    fn add(&self, text: &str, range: Range<usize>, pieces: &mut Vec<Piece>) {
        let (mut start, mut next) = (range.start, range.start);
        while let Some(found) = text[next..range.end].find(['\\', '{', '}', '%']) {
            let at = next + found;
            next = at + 1;
            let Some((length, replacement)) = self.read(&text[at..range.end]) else { continue };
            pieces.push(Piece::Verbatim(start..at));
            (start, next) = (at + length, at + length);
            pieces.push(replacement.map_or(Piece::Hole(at..start), |text| Piece::Replaced(at..start, text.into())));
        }
        pieces.push(Piece::Verbatim(start..range.end));
    }

    /// The length of the escape or the hole that `rest` starts with, and what an escape stands for.
    fn read<'t>(&self, rest: &'t str) -> Option<(usize, Option<&'t str>)> {
        let second = rest.chars().nth(1)?;
        match (rest.as_bytes()[0], second) {
            (b'\\', _) if self.is_raw => None,
            (b'\\', 'n') => Some((2, Some("\n"))),
            (b'\\', 't' | 'r' | '0') => Some((2, Some(" "))),
            (b'\\', '\r' | '\n') if self.syntax == Syntax::Rust => {
                Some((rest.len() - rest[1..].trim_start().len(), Some("")))
            }
            (b'\\', '\r' | '\n') => Some((if rest[1..].starts_with("\r\n") { 3 } else { 2 }, Some(""))),
            (b'\\', _) => Some((1 + second.len_utf8(), Some(&rest[1..=second.len_utf8()]))),
            (b'{', '{') | (b'}', '}') if self.is_formatted => Some((2, Some(&rest[..1]))),
            (b'{', _) if self.is_formatted => rest.split('\n').next()?.find('}').map(|end| (end + 1, None)),
            (b'%', _) if !matches!(self.syntax, Syntax::Python | Syntax::Cpp) => None,
            (b'%', '%') => Some((2, Some("%"))),
            (b'%', '(') => {
                rest.split('\n').next()?.find(")s").filter(|end| !rest[..*end].contains(' ')).map(|end| (end + 2, None))
            }
            (b'%', 's' | 'd' | 'f' | 'i' | 'u') => Some((2, None)),
            _ => None,
        }
    }
}
