//! Assembly text: its tree, and the instructions that it stands for.

mod assembler;
mod lexer;
mod parser;
mod raw;
mod spelling;
mod split;
mod syntax;

pub use assembler::{Assembled, Numbers, SyntaxError, assemble, assemble_one, split_head};
use rowan::{GreenNode, GreenNodeData, GreenTokenData, SyntaxKind, TextRange, TextSize};
pub use spelling::{enumerant_value, is_id_name, spellings};
pub use split::{Splitter, Trivia};
pub use syntax::{Statement, Syntax, Token, statements, visit_instructions};

use super::grammar::Version;
use crate::base::syntax::{Grammar, TokenClass};
use crate::base::system::System;

pub struct Assembly;

impl Grammar for Assembly {
    /// Little is lexed but the globals, so one core does.
    fn parse_on_all_cores(&self, _: &dyn System, text: &str) -> GreenNode {
        parser::parse(text)
    }

    fn reparse(&self, kind: SyntaxKind, text: &str, depth: usize) -> Option<GreenNode> {
        match (kind.into(), depth) {
            (Syntax::Body, _) => parser::parse_body(text),
            (Syntax::Instruction, 2) => parser::parse_global(text),
            _ => None,
        }
    }

    fn tokens_inside(&self, token: &GreenTokenData) -> Option<Vec<(SyntaxKind, TextRange)>> {
        let inside = (token.kind() == Syntax::Folded.into()).then(|| lexer::lex(token.text()))?;
        let mut end = TextSize::new(0);
        let place = |(kind, text): (Syntax, &str)| {
            let range = TextRange::at(end, TextSize::of(text));
            end = range.end();
            (kind.into(), range)
        };
        Some(inside.map(place).collect())
    }

    fn unfold(&self, node: &GreenNodeData) -> Option<GreenNode> {
        let folded = node.children().next().filter(|_| self.is_body(node.kind()))?.into_token()?;
        Some(GreenNode::new(node.kind(), parser::instructions(folded.text())))
    }

    fn keeps_kind(&self, kind: SyntaxKind, old: &str, new: &str) -> bool {
        let is_plain = |text: &str| !text.contains(['"', '\\']);
        let breaks_line = |text: &str| text.contains(['\r', '\n']);
        let keeps_shape = match Syntax::from(kind) {
            Syntax::Id | Syntax::Number | Syntax::Word => is_plain(old) && is_plain(new),
            Syntax::Whitespace => breaks_line(old) == breaks_line(new),
            kind => kind == Syntax::Comment,
        };
        keeps_shape && lexer::lex(new).next() == Some((kind.into(), new))
    }

    fn is_piece(&self, kind: SyntaxKind) -> bool {
        self.is_body(kind)
    }

    fn holds_pieces(&self, kind: SyntaxKind) -> bool {
        matches!(kind.into(), Syntax::Root | Syntax::Function)
    }

    fn is_body(&self, kind: SyntaxKind) -> bool {
        Syntax::from(kind) == Syntax::Body
    }

    fn is_directive(&self, _: SyntaxKind) -> bool {
        false
    }

    fn token_class(&self, kind: SyntaxKind) -> Option<TokenClass> {
        match Syntax::from(kind) {
            Syntax::Whitespace => Some(TokenClass::Whitespace),
            Syntax::Comment => Some(TokenClass::Comment),
            Syntax::Opcode => Some(TokenClass::Keyword),
            Syntax::Number | Syntax::Immediate => Some(TokenClass::Number),
            Syntax::String => Some(TokenClass::String),
            _ => None,
        }
    }
}

/// The version in a `; Version: 1.3` comment before the first instruction.
pub fn stated_version(skeleton: &GreenNodeData) -> Option<Version> {
    let tokens = statements(skeleton).next()?.node.children().filter_map(|child| child.into_token());
    tokens.take_while(|token| Syntax::from(token.kind()).is_trivia()).find_map(|token| {
        let (major, minor) = token.text().strip_prefix("; Version:")?.trim().split_once('.')?;
        Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
    })
}

/// The file's line ending, and the white space before its first instruction.
pub fn line_break(skeleton: &GreenNodeData) -> String {
    let mut tokens = statements(skeleton).flat_map(|it| it.node.children()).filter_map(|child| child.into_token());
    let leading: String =
        tokens.by_ref().map_while(|it| Syntax::from(it.kind()).is_trivia().then(|| it.text())).collect();
    let gap = tokens.map(|it| it.text()).find(|text| text.contains(['\r', '\n'])).unwrap_or("\n");
    let ending = ["\r\n", "\r"].into_iter().find(|ending| gap.contains(ending)).unwrap_or("\n");
    format!("{ending}{}", &leading[leading.trim_end_matches([' ', '\t']).len()..])
}

#[cfg(test)]
mod tests {
    use super::{Assembly, Grammar};
    use crate::base::syntax::property::assert_reparse_equals_fresh_parse;

    #[test]
    fn a_body_ends_at_an_instruction_and_not_at_a_word_like_it() {
        for trap in
            ["OpName %f \"\nOpFunctionEnd\"", "; OpFunctionEnd", "OpName %f a\\\nOpFunctionEnd", "OpFunctionEnding"]
        {
            let body = format!("%l = OpLabel\n{trap}\nOpReturn\nOpFunctionEnd");
            let tree = Assembly.parse(&format!("%f = OpFunction %v None %t\n{body} ; after\nOpNop\n"));
            let function = tree.children().next().unwrap().into_node().unwrap();
            assert_eq!(function.children().nth(1).unwrap().to_string(), body);
        }
    }

    #[test]
    fn reparse_equals_a_fresh_parse() {
        let module = "; Version: 1.3\nOpCapability Shader\nOpName %main \"a ; \\\" b\"\n%void = OpTypeVoid\n\
            %one = OpConstant %int 1 ; one\n%main = OpFunction %void None %fn\n%entry = OpLabel\n\
            %two =\n OpIAdd %int %one %one OpReturn\nOpFunctionEnd\n\n%next = OpFunction %void None %fn\n\
            %start = OpLabel !0x100fd OpUnknown(1, 2) 3\nOpFunctionEnd\nOpNoLine\n";
        let unfinished = "%a = OpFunction OpFunction %b OpLabel %c = = OpFunctionEnd OpFunctionEnd %d";
        let snippets = ["OpFunction ", " OpFunctionEnd\n", "%x = ", "%y ", " OpLabel", "Op", "End", "!", "= "];
        assert_reparse_equals_fresh_parse(&Assembly, &[module, unfinished], &snippets);
    }
}
