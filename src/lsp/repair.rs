//! Mends messages that real clients send and that the library would drop.

use serde_json::Value;

/// JavaScript's strings may hold half of a surrogate pair, and Rust's may not. U+FFFD is as wide in UTF-16.
pub fn lone_surrogates(body: &mut [u8]) {
    let unit_at = |body: &[u8], at: usize| {
        let digits = body.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = body.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match unit_at(body, at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(body, at + 6), Some(0xDC00..=0xDFFF)) => 12,
            Some(0xD800..=0xDFFF) => {
                body[at + 2..at + 6].copy_from_slice(b"fffd");
                6
            }
            _ => 2,
        };
    }
}

/// Escapes what may not stand in a URI, as the `[` that Helix leaves in a path. Returns whether anything changed.
pub fn uris(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => items.iter_mut().map(uris).fold(false, |any, one| any | one),
        Value::Object(fields) => fields.iter_mut().fold(false, |any, (key, field)| match field {
            Value::String(uri) if key == "uri" || key == "rootUri" => any | escape(uri),
            _ => any | uris(field),
        }),
        _ => false,
    }
}

fn escape(uri: &mut String) -> bool {
    if uri.parse::<tower_lsp_server::ls_types::Uri>().is_ok() {
        return false;
    }
    let is_escape =
        |at: usize| uri.as_bytes().get(at + 1..at + 3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    let spell = |(at, byte): (usize, u8)| match byte {
        b'%' if is_escape(at) => "%",
        _ => percent_encoding::percent_encode_byte(byte),
    };
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/@!$&'()*+,;=".contains(&byte);
    let spell = |(at, byte): (usize, u8)| if is_allowed(byte) { &uri[at..=at] } else { spell((at, byte)) };
    *uri = uri.bytes().enumerate().map(spell).collect();
    true
}

/// Drops each part of the client's capabilities that the library cannot read, such as one with a value from a later
/// version of the protocol. Returns whether any was.
pub fn capabilities(capabilities: &mut Value) -> bool {
    let is_readable =
        |value: &Value| serde_json::from_value::<tower_lsp_server::ls_types::ClientCapabilities>(value.clone()).is_ok();
    if is_readable(capabilities) {
        return false;
    }
    prune(capabilities, &|part| is_readable(&part));
    true
}

/// `is_readable` judges a value in the place of this one, with nothing beside it.
fn prune(value: &mut Value, is_readable: &dyn Fn(Value) -> bool) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| {
            let in_place = |part: Value| is_readable(serde_json::json!({ key: part }));
            if !in_place(field.clone()) {
                prune(field, &in_place);
            }
            in_place(field.clone())
        }),
        Value::Array(items) => items.retain(|item| is_readable(serde_json::json!([item]))),
        _ => {}
    }
}
