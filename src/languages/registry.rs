//! The one place that names every front end.

use crate::base::config::Family;
use crate::base::db::{Db, File};
use crate::base::syntax::Grammar;
use crate::languages::FrontEnd;

pub fn of_family(family: Family) -> Option<&'static dyn FrontEnd> {
    match family {
        Family::Wgsl => Some(&crate::languages::wgsl::Wgsl),
        Family::C => Some(&crate::languages::slang::Slang),
        Family::Spirv => Some(&crate::languages::spirv::Spirv),
        Family::Plain => None,
    }
}

pub fn of_file(db: &dyn Db, file: File) -> Option<&'static dyn FrontEnd> {
    of_family(file.family(db))
}

pub fn grammar(family: Family) -> Option<&'static dyn Grammar> {
    of_family(family).map(FrontEnd::grammar)
}
