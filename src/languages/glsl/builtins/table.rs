//! Finds the rows of a table by name. A row is parsed only when its name is asked for.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::languages::glsl::dialect::Gate;

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub gate: Gate,
    /// What stands before and after the name.
    pub before: &'static str,
    pub after: &'static str,
    /// Which of the row's names this is.
    pub choice: usize,
}

pub(crate) struct Entry<T> {
    pub name: String,
    pub docs: &'static str,
    rows: Vec<Row>,
    parsed: OnceLock<Vec<(Gate, T)>>,
}

pub(super) struct Table<T> {
    entries: FxHashMap<String, Entry<T>>,
    parse: fn(&str, Row) -> T,
}

/// Each text that the choices in braces give.
pub(super) fn alternatives(pattern: &str) -> Vec<String> {
    let Some((head, (choices, tail))) = pattern.split_once('{').and_then(|(a, rest)| Some((a, rest.split_once('}')?)))
    else {
        return vec![pattern.to_owned()];
    };
    let tails = alternatives(tail);
    choices.split(',').flat_map(|choice| tails.iter().map(move |tail| format!("{head}{choice}{tail}"))).collect()
}

impl<T> Table<T> {
    /// `words_before` tells how many words of a row stand before its name. `key` is how a name is looked up.
    pub(super) fn new(
        text: &'static str,
        words_before: fn(&str) -> usize,
        key: fn(&str) -> String,
        parse: fn(&str, Row) -> T,
    ) -> Self {
        let (mut entries, mut gate) = (FxHashMap::default(), Gate::OPEN);
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(conditions) = line.strip_prefix('@') {
                gate = Gate(conditions.trim());
                continue;
            }
            let (code, docs) = line.split_once("  // ").unwrap_or((line, ""));
            let start: usize = code.split(' ').take(words_before(code)).map(|word| word.len() + 1).sum();
            let end = code[start..].find([' ', '(']).map_or(code.len(), |length| start + length);
            for (choice, name) in alternatives(&code[start..end]).into_iter().enumerate() {
                let new = || Entry { name: name.clone(), docs, rows: Vec::new(), parsed: OnceLock::new() };
                let entry = entries.entry(key(&name)).or_insert_with(new);
                entry.rows.push(Row { gate, before: code[..start].trim(), after: code[end..].trim(), choice });
                entry.docs = if entry.docs.is_empty() { docs } else { entry.docs };
            }
        }
        Self { entries, parse }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Entry<T>> {
        let entry = self.entries.get(key)?;
        entry.parsed.get_or_init(|| entry.rows.iter().map(|row| (row.gate, (self.parse)(&entry.name, *row))).collect());
        Some(entry)
    }

    /// Not parsed: only their names, descriptions and gates are there.
    pub(super) fn all(&self) -> impl Iterator<Item = &Entry<T>> {
        self.entries.values()
    }
}

impl<T> Entry<T> {
    pub(crate) fn rows(&self) -> &[(Gate, T)] {
        self.parsed.get().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn gates(&self) -> impl Iterator<Item = Gate> {
        self.rows.iter().map(|row| row.gate)
    }
}
