//! The text that a location is shown in: the file's own, or for a binary its disassembly.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::db::{Db, File, Location};
use crate::base::text::{Encoding, Position, Source, TextRange, TextSize};
use crate::languages::registry;

#[derive(Default)]
struct Listing {
    source: Source,
    instructions: Vec<(TextSize, TextRange)>,
}

/// Disassembles each binary once.
pub struct Listings<'db> {
    db: &'db dyn Db,
    binaries: RefCell<FxHashMap<File, Rc<Listing>>>,
}

impl<'db> Listings<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, binaries: RefCell::default() }
    }

    /// A binary that cannot be read is shown as an empty text.
    fn listing(&self, file: File) -> Rc<Listing> {
        let disassemble = || {
            let disassembly = registry::of_file(self.db, file)?.disassemble(self.db, file)?.ok()?;
            Some(Listing { source: Source::new(disassembly.text), instructions: disassembly.instructions })
        };
        self.binaries.borrow_mut().entry(file).or_insert_with(|| Rc::new(disassemble().unwrap_or_default())).clone()
    }

    /// Hands `read` the text and the location's range in it.
    pub fn with<R>(&self, location: Location, read: impl FnOnce(&Source, TextRange) -> R) -> R {
        if !location.file.is_binary(self.db) {
            return read(location.file.source(self.db), location.range);
        }
        let listing = self.listing(location.file);
        let reached = listing.instructions.partition_point(|(offset, _)| *offset <= location.range.start());
        read(&listing.source, listing.instructions[..reached].last().map_or_else(TextRange::default, |last| last.1))
    }

    pub fn positions(&self, location: Location, encoding: Encoding) -> (Position, Position) {
        self.with(location, |source, range| {
            (source.position(range.start(), encoding), source.position(range.end(), encoding))
        })
    }
}
