//! Bindings as a table and as JSON.

use serde::Serialize;

use super::table::{self, Align};
use crate::base::db::{Db, File};
use crate::languages::registry;
use crate::reflect::binding::Binding;
use crate::reflect::{Basis, Resource};

/// `P` is the caller's form of a location.
#[derive(Serialize)]
pub struct BindingReport<'a, P> {
    name: &'a str,
    entry_point: Option<&'a str>,
    set: Option<u64>,
    binding: Option<u64>,
    count: Option<u64>,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    register: Option<char>,
    explicit: bool,
    collides: bool,
    basis: &'a Basis,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<P>,
}

pub fn report<P>(row: &Binding, location: Option<P>) -> BindingReport<'_, P> {
    BindingReport {
        name: &row.name,
        entry_point: row.entry_point.as_deref(),
        set: row.set,
        binding: row.binding,
        count: row.count,
        kind: row.kind,
        register: row.register,
        explicit: row.is_explicit,
        collides: row.collides,
        basis: &row.basis,
        note: row.note.as_deref(),
        location,
    }
}

/// "set 1, binding 2" or "t2, space1".
pub fn place(row: &Binding) -> Option<String> {
    let (set, binding) = (row.set?, row.binding?);
    Some(match row.register {
        Some(letter) => format!("{letter}{binding}, space{set}"),
        None => format!("set {set}, binding {binding}"),
    })
}

/// Sorted by place. Rows that have none come last.
pub fn table<'a>(rows: impl IntoIterator<Item = &'a Binding>) -> String {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|row| (row.binding.is_none(), row.set, row.register, row.binding));
    let cells = |row: &&Binding| {
        let letter = row.register.map(String::from).unwrap_or_default();
        let notes: Vec<_> = row.collides.then_some("collides").into_iter().chain(row.note.as_deref()).collect();
        [
            row.set.map_or("-".into(), |set| set.to_string()),
            row.binding.map_or("-".into(), |binding| format!("{letter}{binding}")),
            row.count.map_or("any".into(), |count| count.to_string()),
            row.kind.into(),
            row.name.clone(),
            row.entry_point.clone().unwrap_or_default(),
            notes.join("; "),
        ]
    };
    let (set, binding) = match rows.iter().any(|row| row.register.is_some()) {
        true => ("space", "register"),
        false => ("set", "binding"),
    };
    let (right, left) = (Align::Right, Align::Left);
    let columns = [
        (set, right),
        (binding, right),
        ("count", right),
        ("kind", left),
        ("name", left),
        ("entry point", left),
        ("", left),
    ];
    let mut seen = rustc_hash::FxHashSet::default();
    let notes: Vec<_> =
        rows.iter().flat_map(|row| row.basis.lines()).filter(|line| seen.insert(line.clone())).collect();
    table::render(columns, &rows.iter().map(cells).collect::<Vec<_>>()) + &super::layouts::footnotes(&notes)
}

/// Those of a shader, or of each shader inside a host file.
pub fn resources(db: &dyn Db, file: File) -> Vec<Resource> {
    let of_shader = |shader| registry::of_file(db, shader).map(|front_end| front_end.bindings(db, shader));
    file.shaders(db).into_iter().filter_map(of_shader).flatten().collect()
}
