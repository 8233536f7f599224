//! Module scope: a file's declarations, the flags that they exist under, and what their names mean.

mod diagnostics;
mod flags;
mod inactive;
mod scope;
mod survey;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use diagnostics::{diagnostics, syntax_error, text_of};
pub(crate) use scope::{Resolution, Scope};
pub(crate) use survey::{
    Style, all_items, condition_of, has_modules, include_paths, is_composed, items, opens_branch_after_attributes,
    style,
};
pub(crate) use table::{Binding, Meaning, Table, is_predeclared};

use super::imports;
use crate::base::config::Dialect;
use crate::base::db::{Db, File};

/// The configured dialect, else naga's in a file with Bevy's imports or in a Cargo package that uses wgpu or Bevy.
#[salsa::tracked(returns(copy))]
pub(crate) fn dialect(db: &dyn Db, file: File) -> Dialect {
    file.settings(db).wgsl.dialect.unwrap_or_else(|| {
        let is_native = style(db, file) == Style::NagaOil || imports::is_for_naga(db, file);
        if is_native { Dialect::Naga } else { Dialect::Web }
    })
}
