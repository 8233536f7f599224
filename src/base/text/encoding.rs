//! Text as people save it.

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

/// UTF-8, or the UTF-16 that a byte order mark announces. The mark is dropped, and a malformed byte becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// `text` in the encoding of the `old` bytes, with their byte order mark. If those are malformed, says so as a clause.
pub fn encode_like(old: &[u8], text: &str) -> Result<Vec<u8>, String> {
    let (_, encoding, is_malformed) = UTF_8.decode(old);
    if is_malformed {
        return Err(format!("it is not valid {}, so characters would be lost", encoding.name()));
    }
    let mark_length = Encoding::for_bom(old).map_or(0, |(_, length)| length);
    let mut bytes = old[..mark_length].to_vec();
    match encoding {
        _ if encoding == UTF_8 => bytes.extend(text.as_bytes()),
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    Ok(bytes)
}
