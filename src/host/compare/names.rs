//! When two names mean the same, and which mean padding.

/// Without case and underscores: `baseColour`, `base_colour` and `BaseColour` are one.
pub fn folded(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// `_pad0`, `padding`, `_webgl2_padding_8b`, `unused1` and the like.
pub fn is_padding(name: &str) -> bool {
    const WORDS: [&str; 7] = ["pad", "padding", "unused", "reserved", "dummy", "filler", "spare"];
    let snake = heck::ToSnakeCase::to_snake_case(name);
    let words = snake.split('_').map(|word| word.trim_end_matches(|character: char| character.is_ascii_digit()));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    match words[..] {
        [] => name.starts_with('_'),
        [only] => WORDS.contains(&only),
        _ => name.starts_with('_') && words.iter().any(|word| WORDS.contains(word)),
    }
}
