//! How strings, enumerants and ids are spelt.

use crate::languages::spirv::grammar::{Category, Kind};
use crate::languages::spirv::module::SPEC_CONSTANT_OPS;

/// The text between the quotes of a string, with its escapes undone.
pub fn unquote(text: &str) -> Option<Vec<u8>> {
    let mut bytes = text.strip_prefix('"')?.strip_suffix('"')?.bytes();
    Some(
        std::iter::from_fn(|| bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) }))
            .collect(),
    )
}

pub fn string_words(mut bytes: Vec<u8>) -> Vec<u32> {
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The value of an enumerant, or of several joined by `|`.
pub fn enumerant_value(kind: Kind, text: &str) -> Option<u32> {
    match kind.category() {
        Category::BitEnum => text.split('|').try_fold(0, |mask, name| Some(mask | kind.named(name)?.value)),
        _ if kind == Kind::LiteralSpecConstantOpInteger => Some(Kind::Op.named(&format!("Op{text}"))?.value),
        _ => Some(kind.named(text)?.value),
    }
}

/// The names that an operand of this kind can have.
pub fn spellings(kind: Kind) -> Vec<&'static str> {
    match kind {
        Kind::LiteralSpecConstantOpInteger => {
            SPEC_CONSTANT_OPS.iter().filter_map(|op| Some(&Kind::Op.entry(op.0)?.name[2..])).collect()
        }
        _ => kind.entries().iter().map(|entry| entry.name).collect(),
    }
}

pub fn is_id_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
