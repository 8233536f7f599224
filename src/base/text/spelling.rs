//! Suggestions for a misspelt name.

/// Longer names are generated or hostile, and comparing them is quadratic.
const MAX_NAME_LENGTH: usize = 100;

/// The candidate that `name` most likely misspells. Ties go to the first in alphabetical order.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > MAX_NAME_LENGTH {
        return None;
    }
    let tolerance = (name.len() / 3).clamp(1, 3);
    let distance = |candidate: &str| {
        if candidate.eq_ignore_ascii_case(name) { 0 } else { strsim::osa_distance(name, candidate) }
    };
    // An edit removes at most one kind of letter, which rules most candidates out at a fraction of the cost.
    let letters = |text: &str| text.bytes().fold(0_u32, |set, byte| set | u32::from(byte.is_ascii()) << (byte % 32));
    let wanted = letters(name);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance)
        .filter(|candidate| (wanted & !letters(candidate)).count_ones() as usize <= tolerance)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// In a shorter name or word, one letter is often all that tells two apart: `rgb2hsl` and `rgb2hsv`.
const MIN_SWAPPED_NAME: usize = 4;
const MIN_WORD: usize = 5;

/// Tells a slip of the fingers from a name that a host may declare beside a similar one.
///
/// Whether `name` is `known` with two neighbours swapped, or with one letter added, lost or changed inside a long word.
pub fn is_typo_of(name: &str, known: &str) -> bool {
    if name.len().abs_diff(known.len()) > 1 {
        return false;
    }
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

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_close_names() {
        let names = ["colour", "normal", "Light", "x"];
        assert_eq!(nearest("color", names), Some("colour"));
        assert_eq!(nearest("nromal", names), Some("normal"));
        assert_eq!(nearest("LIGHT", names), Some("Light"));
        assert_eq!(nearest("position", names), None);
        assert_eq!(nearest("y", names), None);
    }
}
