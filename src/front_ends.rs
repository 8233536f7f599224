//! The one place that names every front end.

use crate::config::Family;
use crate::db::{Db, File};
use crate::language::FrontEnd;
use crate::syntax::Grammar;

pub fn of_family(family: Family) -> Option<&'static dyn FrontEnd> {
    match family {
        Family::Wgsl => Some(&crate::wgsl::Wgsl),
        Family::Slang => Some(&crate::slang::Slang),
        Family::Spirv => Some(&crate::spirv::Spirv),
        Family::Plain => None,
    }
}

pub fn of_file(db: &dyn Db, file: File) -> Option<&'static dyn FrontEnd> {
    of_family(file.family(db))
}

pub fn grammar(family: Family) -> Option<&'static dyn Grammar> {
    of_family(family).map(FrontEnd::grammar)
}
