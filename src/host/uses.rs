//! Keeps the code that builds a host struct right when a quick fix changes its members.

use std::sync::Arc;

use super::declarations::declarations;
use super::model::{Form, Record, Type};
use super::pair::name_of;
use super::{C_EXTENSIONS, c, is_rust, rust};
use crate::base::db::{Db, File, Location, Selection};
use crate::base::text::TextRange;

/// The further edits that a change to `host` between `before` and `after` needs, or why it cannot be made safely.
pub fn adapt_uses(before: &dyn Db, after: &dyn Db, host: File) -> Result<Vec<(Location, String)>, String> {
    let (old, new) = (declarations(before, host), declarations(after, after.plain_file(host.path(before))));
    if let (None, Some(error)) = (&old.error, &new.error) {
        return Err(format!("it would not parse: {}", error.reason));
    }
    let members =
        |record: &Record| record.members.iter().map(|it| (it.name.clone(), it.type_name.clone())).collect::<Vec<_>>();
    let mut pairs = old.records.iter().zip(&new.records);
    let Some((old_record, new_record)) = pairs.find(|(old, new)| members(old) != members(new)) else {
        return Ok(Vec::new());
    };
    if is_rust(host.path(before)) {
        return adapt_literals(before, host, old_record, new_record);
    }
    if !members(new_record).starts_with(&members(old_record)) {
        require_no_initializer(before, host, &old.records, old_record, new_record)?;
    }
    Ok(Vec::new())
}

fn names(record: &Record) -> Vec<&str> {
    record.members.iter().map(|member| member.name.as_str()).collect()
}

/// `host`, and the project's other files in its language that have one of the `words`.
fn files_mentioning(db: &dyn Db, host: File, extensions: &'static [&'static str], words: &[&str]) -> Vec<File> {
    let paths = db.project_files(&host.settings(db).root, Selection::Extensions(extensions)).iter();
    let mentions = |text: String| words.iter().any(|word| text.contains(word));
    let others = paths.filter(|path| *path != host.path(db) && db.system().read_text(path).is_ok_and(mentions));
    std::iter::once(host).chain(others.map(|path| db.plain_file(path))).collect()
}

fn describe(db: &dyn Db, file: File, range: TextRange) -> String {
    format!("line {} of {}", file.source(db).line_of(range.start()) + 1, name_of(db, file))
}

fn require_no_initializer(
    db: &dyn Db,
    host: File,
    all: &[Arc<Record>],
    old: &Arc<Record>,
    new: &Record,
) -> Result<(), String> {
    // A struct comes after all that it holds.
    let mut holders = vec![old];
    for record in all {
        let holds_one = |ty: &Type| matches!(&ty.innermost_element().form, Form::Record(inner) if holders.iter().any(|it| Arc::ptr_eq(it, inner)));
        if record.members.iter().any(|member| member.placed.as_ref().map_or(true, |(_, ty)| holds_one(ty))) {
            holders.push(record);
        }
    }
    let words: Vec<_> = holders.iter().flat_map(|record| &record.names).map(String::as_str).collect();
    let (old_names, new_names) = (names(old), names(new));
    let keeps_order = new_names.iter().filter(|name| old_names.contains(name)).eq(&old_names);
    for file in files_mentioning(db, host, C_EXTENSIONS, &words) {
        if let Some(list) = c::first_positional(file.text(db), &words, keeps_order) {
            return Err(format!(
                "the initializer on {} may fill `{}` by position",
                describe(db, file, list),
                old.name()
            ));
        }
    }
    Ok(())
}

/// Each literal and pattern gets the new padding.
fn adapt_literals(db: &dyn Db, host: File, old: &Record, new: &Record) -> Result<Vec<(Location, String)>, String> {
    let has =
        |record: &Record, name: &str, ty: &str| record.members.iter().any(|it| it.name == name && it.type_name == ty);
    let added: Vec<_> = new.members.iter().filter(|it| !has(old, &it.name, &it.type_name)).collect();
    let lost = old.members.iter().find(|it| !has(new, &it.name, &it.type_name));
    let mut edits = Vec::new();
    for file in files_mentioning(db, host, &["rs"], &[old.name()]) {
        let source = file.source(db);
        for literal in rust::literals(source.text(), &names(old)).unwrap_or_default() {
            let range = TextRange::empty(literal.first);
            if let Some(lost) = lost {
                return Err(format!("`{}` is given a value on {}", lost.name, describe(db, file, range)));
            }
            let lead = &source.text()[source.line(source.line_of(literal.first)).start().into()..literal.first.into()];
            let separator = if lead.trim().is_empty() { format!("\n{lead}") } else { " ".into() };
            for padding in &added {
                let value = if literal.is_pattern { "_".into() } else { padding.type_name.replace("u8", "0") };
                edits.push((Location { file, range }, format!("{}: {value},{separator}", padding.name)));
            }
        }
    }
    Ok(edits)
}
