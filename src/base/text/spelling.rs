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
    let letters = |text: &str| text.chars().fold(0_u32, |set, letter| set | 1 << (u32::from(letter) % 32));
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
