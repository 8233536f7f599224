//! Files that are not whole programs: the host includes them, joins them, or fills them in.
//!
//! An included file's names are in scope, and so are those of the files that are surely joined with this one. What may
//! still come from elsewhere is not an error: see [`is_part`].

mod includes;
mod marks;
mod neighbours;
mod settle;
#[cfg(test)]
mod tests;

pub(crate) use includes::{included, is_textual, links};
pub(crate) use marks::is_template;
pub(crate) use neighbours::borrowed;
pub(crate) use settle::settle;

use super::module::has_modules;
use crate::base::db::{Db, File};

/// Whether text that we cannot see joins the file before it is compiled. Such a file is blamed only for what is wrong
/// in any whole: its syntax, its types, and a slip in the spelling of a known name. Not for queries.
///
/// [`settle`] also takes a file for a part if a neighbour declares one of the names that it lacks.
pub(crate) fn is_part(db: &dyn Db, file: File) -> bool {
    db.embedding(file).is_some_and(|embedding| embedding.is_part)
        || marks::Marks::of(db, file, false).is_preprocessed
        || !has_modules(db, file) && neighbours::is_included(db, file)
}
