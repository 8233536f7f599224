//! The numbers that stand for the classes of semantic tokens.

use crate::base::syntax::TokenClass;
use crate::ide::highlighting::Class;
use crate::languages::{Role, SymbolKind};

pub const TYPES: [&str; 19] = [
    "comment",
    "keyword",
    "number",
    "string",
    "namespace",
    "struct",
    "interface",
    "enum",
    "enumMember",
    "type",
    "typeParameter",
    "property",
    "function",
    "method",
    "parameter",
    "variable",
    "macro",
    "label",
    "decorator",
];
pub const MODIFIERS: [&str; 4] = ["declaration", "readonly", "defaultLibrary", "modification"];

pub fn token_type(class: Class) -> u32 {
    TYPES.iter().take_while(|name| **name != type_name(class)).count() as u32
}

fn type_name(class: Class) -> &'static str {
    match class {
        Class::Token(TokenClass::Comment | TokenClass::Whitespace) => "comment",
        Class::Token(TokenClass::Keyword) => "keyword",
        Class::Token(TokenClass::Number) => "number",
        Class::Token(TokenClass::String) => "string",
        Class::Name { kind, .. } => match kind {
            SymbolKind::Module => "namespace",
            SymbolKind::Struct => "struct",
            SymbolKind::Interface => "interface",
            SymbolKind::Enum => "enum",
            SymbolKind::EnumMember => "enumMember",
            SymbolKind::Type => "type",
            SymbolKind::TypeParameter => "typeParameter",
            SymbolKind::Field => "property",
            SymbolKind::Function => "function",
            SymbolKind::Method => "method",
            SymbolKind::Parameter => "parameter",
            SymbolKind::Local | SymbolKind::Global | SymbolKind::Constant => "variable",
            SymbolKind::Macro => "macro",
            SymbolKind::Label => "label",
            SymbolKind::Attribute => "decorator",
            SymbolKind::Keyword => "keyword",
        },
    }
}

pub fn modifiers(class: Class) -> u32 {
    let Class::Name { kind, role, is_built_in } = class else { return 0 };
    let set: [bool; MODIFIERS.len()] =
        [role == Role::Declaration, kind == SymbolKind::Constant, is_built_in, role == Role::Write];
    set.into_iter().rfold(0, |bits, is_set| bits << 1 | u32::from(is_set))
}
