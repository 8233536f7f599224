//! Decides what kind of thing may be written at the cursor.

use super::candidates::List;
use super::cursor::{Cursor, Opener};
use crate::base::db::{Db, File};
use crate::base::text::TextSize;
use crate::languages::wgsl::builtins::{
    BuiltinValue, DIAGNOSTIC_RULES, Extension, Interpolation, LANGUAGE_EXTENSIONS, SEVERITIES,
};
use crate::languages::wgsl::module::{Style, style};
use crate::languages::wgsl::syntax::{Kind, piece_kind};
use crate::languages::wgsl::types::{Generator, Predeclared};
use crate::languages::{Completion, SymbolKind};

const DECLARATION_WORDS: [&str; 10] =
    ["fn", "struct", "var", "const", "override", "alias", "const_assert", "enable", "requires", "diagnostic"];
const STATEMENT_WORDS: [&str; 17] = [
    "let",
    "var",
    "const",
    "if",
    "else",
    "for",
    "while",
    "loop",
    "switch",
    "case",
    "default",
    "return",
    "break",
    "continue",
    "continuing",
    "discard",
    "const_assert",
];

pub(crate) fn completions(db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
    let before = &file.text(db)[..offset.into()];
    let start = before.trim_end_matches(unicode_ident::is_xid_continue);
    let mut list = List { db, file, typed: &before[start.len()..], items: Vec::new() };
    let is_number = list.typed.starts_with(|first: char| first.is_ascii_digit());
    match Cursor::at(db, file, TextSize::of(start)) {
        _ if is_number => {}
        _ if start.trim_end_matches('#').len() + 1 == start.len() => {
            list.words(
                ["import", "define_import_path", "define", "ifdef", "ifndef", "if", "else", "endif"],
                SymbolKind::Keyword,
            );
        }
        _ if ["#ifdef ", "#ifndef ", "#if "].iter().any(|directive| start.ends_with(directive)) => list.flags(),
        Some(cursor) => list.continuing(&cursor),
        None => list.declaration_words(),
    }
    list.items
}

fn generator(name: &str) -> Option<Generator> {
    if let Predeclared::Generator(generator) = Predeclared::named(name)? { Some(*generator) } else { None }
}

fn is_type(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Type | SymbolKind::Struct | SymbolKind::Module)
}

impl List<'_> {
    fn declaration_words(&mut self) {
        self.words(DECLARATION_WORDS, SymbolKind::Keyword);
        self.words((style(self.db, self.file) == Style::Wesl).then_some("import"), SymbolKind::Keyword);
    }

    fn continuing(&mut self, cursor: &Cursor<'_>) {
        use Kind::*;
        let (unit, last) = (&cursor.unit, cursor.last());
        let kind = piece_kind(self.db, unit.piece);
        let opener = cursor.openers(|name| name == "var" || generator(name).is_some()).first().copied();
        let before_last = cursor.before(cursor.tokens.len() - 1);
        match last.kind {
            Dot => self.members(cursor),
            At => self.attributes(),
            Ident
                if kind == Import
                    && before_last.is_some_and(|it| matches!(it.kind, Ident | ColonColon | Comma | OpenBrace)) => {}
            _ if kind == Import || last.kind == ColonColon => self.path(cursor, kind == Import),
            _ if kind == Enable => self.words(Extension::ALL.map(Extension::name), SymbolKind::EnumMember),
            _ if kind == Requires => self.words(LANGUAGE_EXTENSIONS, SymbolKind::EnumMember),
            _ if matches!(kind, Define | ModulePath) => {}
            _ if opener.is_some_and(|opener| self.argument(cursor, opener)) => {}
            _ => match lead(cursor) {
                None => self.declaration_words(),
                Some(LetKw | VarKw | ConstKw | OverrideKw | FnKw | StructKw | AliasKw) => {}
                Some(Colon | Arrow) => self.names(cursor, is_type),
                Some(Equal) if kind == Alias => self.names(cursor, is_type),
                Some(_) if matches!(kind, Struct | Function) => {}
                Some(_) if kind == Junk => self.declaration_words(),
                Some(lead) => {
                    self.names(cursor, |kind| kind != SymbolKind::EnumMember);
                    self.words(["true", "false"], SymbolKind::Keyword);
                    if matches!(lead, Semicolon | OpenBrace | CloseBrace | ElseKw | BreakKw) {
                        self.words(STATEMENT_WORDS, SymbolKind::Keyword);
                    }
                }
            },
        }
    }

    /// Returns whether the bracket says what goes in it.
    fn argument(&mut self, cursor: &Cursor<'_>, Opener { index, commas }: Opener) -> bool {
        let Some(name) = cursor.before(index) else { return false };
        let is_attribute = cursor.before(index - 1).is_some_and(|token| token.kind == Kind::At);
        let is_template = matches!(cursor.tokens[index].kind, Kind::TemplateOpen | Kind::Less);
        let word = SymbolKind::EnumMember;
        match (name.text(), commas) {
            (name, _) if is_template => self.template_argument(cursor, name, commas),
            ("diagnostic", 0) => self.words(SEVERITIES, word),
            ("diagnostic", _) => self.words(DIAGNOSTIC_RULES, word),
            _ if !is_attribute => return false,
            ("builtin", _) => {
                for value in BuiltinValue::all().filter(|value| self.knows(value.is_native())).collect::<Vec<_>>() {
                    self.add(value.name(), word, Some(value.type_text()), Some(value.description()));
                }
            }
            ("interpolate", 0) => self.words(Interpolation::ALL.map(Interpolation::name), word),
            ("interpolate", _) => {
                let chosen = Interpolation::ALL.into_iter().find(|it| it.name() == cursor.tokens[index + 1].text());
                self.words(chosen.into_iter().flat_map(Interpolation::samplings).copied(), word);
            }
            ("if" | "elif", _) => self.flags(),
            _ => self.names(cursor, |kind| matches!(kind, SymbolKind::Constant | SymbolKind::Module)),
        }
        true
    }

    fn template_argument(&mut self, cursor: &Cursor<'_>, name: &str, index: usize) {
        let is_storage = matches!(generator(name), Some(Generator::Texture(kind)) if kind.is_storage());
        match (name, index) {
            ("var" | "ptr", 0) => self.predeclared(|it| matches!(it, Predeclared::AddressSpace(_))),
            (_, 0) if is_storage => self.predeclared(|it| matches!(it, Predeclared::TexelFormat(_))),
            _ if is_storage || name == "var" || index == 2 => {
                self.predeclared(|it| matches!(it, Predeclared::Access(_)))
            }
            ("array" | "binding_array", 1) | ("buffer", _) => {
                self.names(cursor, |kind| matches!(kind, SymbolKind::Constant | SymbolKind::Module));
            }
            _ => self.names(cursor, is_type),
        }
    }
}

/// The kind of the last token that is no part of an attribute or of a `var`'s template list.
fn lead(cursor: &Cursor<'_>) -> Option<Kind> {
    let mut tokens = &cursor.tokens[..];
    loop {
        let last = tokens.last()?.kind;
        let mut depth = 0_i32;
        let opener = tokens.iter().rposition(|token| {
            depth += i32::from(matches!(token.kind, Kind::CloseParen | Kind::TemplateClose));
            depth -= i32::from(matches!(token.kind, Kind::OpenParen | Kind::TemplateOpen));
            depth <= 0
        });
        let head = if matches!(last, Kind::CloseParen | Kind::TemplateClose) {
            &tokens[..opener.unwrap_or(0)]
        } else {
            tokens
        };
        match head {
            [rest @ .., at, _] if at.kind == Kind::At => tokens = rest,
            [.., keyword] if keyword.kind == Kind::VarKw => return Some(Kind::VarKw),
            _ => return Some(last),
        }
    }
}
