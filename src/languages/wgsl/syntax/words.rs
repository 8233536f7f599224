//! The words that cannot be names.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::kind::Kind;

#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment", "async", "attribute",
    "auto", "await", "become", "cast", "catch", "class", "co_await", "co_return", "co_yield", "coherent",
    "column_major", "common", "compile", "compile_fragment", "concept", "const_cast", "consteval", "constexpr",
    "constinit", "crate", "debugger", "decltype", "delete", "demote", "demote_to_helper", "do", "dynamic_cast",
    "enum", "explicit", "export", "extends", "extern", "external", "fallthrough", "filter", "final", "finally",
    "friend", "from", "fxgroup", "get", "goto", "groupshared", "highp", "impl", "implements", "import", "inline",
    "instanceof", "interface", "layout", "lowp", "macro", "macro_rules", "match", "mediump", "meta", "mod", "module",
    "move", "mut", "mutable", "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent",
    "noncoherent", "noperspective", "null", "nullptr", "of", "operator", "package", "packoffset", "partition", "pass",
    "patch", "pixelfragment", "precise", "precision", "premerge", "priv", "protected", "pub", "public", "readonly",
    "ref", "regardless", "register", "reinterpret_cast", "require", "resource", "restrict", "self", "set", "shared",
    "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "subroutine", "super", "target",
    "template", "this", "thread_local", "throw", "trait", "try", "type", "typedef", "typeid", "typename", "typeof",
    "union", "unless", "unorm", "unsafe", "unsized", "use", "using", "varying", "virtual", "volatile", "wgsl",
    "where", "with", "writeonly", "yield",
];

/// What each word is.
static TAKEN: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let keywords = Kind::ALL.iter().filter(|kind| kind.is_keyword()).filter_map(|kind| kind.text());
    keywords.map(|word| (word, "a keyword")).chain(RESERVED.iter().map(|&word| (word, "a reserved word"))).collect()
});

/// Why nothing may be declared with the name `word`, if that is so.
pub(crate) fn objection_to(word: &str) -> Option<String> {
    if word.starts_with("__") {
        return Some(format!("`{word}` cannot be a name, as it starts with two underscores"));
    }
    TAKEN.get(word).map(|what| format!("`{word}` is {what}, and cannot be a name"))
}

/// As [`objection_to`], for any text.
pub(crate) fn objection_to_text(text: &str) -> Option<String> {
    let is_identifier = super::lexer::is_one_token(text, Kind::Ident);
    objection_to(text).or_else(|| (!is_identifier).then(|| format!("`{text}` is not an identifier")))
}
