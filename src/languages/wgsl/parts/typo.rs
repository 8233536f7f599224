//! Tells a slip of the fingers from a name that the host may declare beside a similar one.

/// In a shorter name or word, one letter is often all that tells two apart: `rgb2hsl` and `rgb2hsv`.
const MIN_SWAPPED_NAME: usize = 4;
const MIN_WORD: usize = 5;

/// Whether `name` is `known` with two neighbours swapped, or with one letter added, lost or changed inside a long word.
pub(super) fn is_typo_of(name: &str, known: &str) -> bool {
    let (name, known): (Vec<char>, Vec<char>) = (name.chars().collect(), known.chars().collect());
    let front = name.iter().zip(&known).take_while(|(a, b)| a == b).count();
    let back = name[front..].iter().rev().zip(known[front..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (wrong, right) = (&name[front..name.len() - back], &known[front..known.len() - back]);
    let letters_before = known[..front].iter().rev().take_while(|it| it.is_lowercase()).count();
    let capital = usize::from(known[..front - letters_before].last().is_some_and(|it| it.is_uppercase()));
    let letters_after = known[known.len() - back..].iter().take_while(|it| it.is_lowercase()).count();
    let is_in_long_word = letters_before + capital > 0 && letters_before + capital + 1 + letters_after >= MIN_WORD;
    // `light` and `lights`, `normal` and `normalx`.
    let is_suffix = |letter: char| letters_after == 0 && "sxyzwfuih".contains(letter);
    match (wrong, right) {
        (&[a, b], &[c, d]) => {
            let are_axes = [a, b].iter().all(|it| it.is_ascii_digit() || "xyzwXYZW".contains(*it));
            (a, b) == (d, c) && name.len() >= MIN_SWAPPED_NAME && !are_axes
        }
        (&[letter], []) | ([], &[letter]) => is_in_long_word && letter.is_lowercase() && !is_suffix(letter),
        (&[a], &[b]) => is_in_long_word && a.is_lowercase() && b.is_lowercase() && letters_after > 0,
        _ => false,
    }
}
