//! Virtual files: shaders whose text is a part of another file's. No query knows that they are.

use std::sync::Arc;

use super::{Database, Db, File, Location};
use crate::base::config::Language;
use crate::base::text::{SourceMap, TextRange, TextSize};

/// A shader that was found in a host file.
#[derive(Clone, Debug)]
pub struct Region {
    pub language: Language,
    /// Of its virtual file. It may tell the stage.
    pub extension: &'static str,
    pub text: String,
    pub map: SourceMap,
    /// What stands in `text` for something that is computed when the host runs.
    pub holes: Vec<TextRange>,
    /// The host may join it with text that we do not see.
    pub is_part: bool,
    /// It looks whole, but a library takes it to the compiler, and may add declarations on the way.
    pub is_handed_on: bool,
}

pub struct Embedding {
    pub host: File,
    pub map: SourceMap,
    pub holes: Vec<TextRange>,
    pub is_part: bool,
    pub is_handed_on: bool,
}

impl Database {
    /// Each virtual file lies beside its host, so that it has the same settings and finds the same includes.
    pub fn set_regions(&mut self, host: File, regions: Vec<Region>) {
        let mut files = Vec::new();
        for (number, Region { language, extension, text, map, holes, is_part, is_handed_on }) in (1..).zip(regions) {
            let file = self.open(
                &host.path(self).with_added_extension(format!("{number}.{extension}")),
                language.family(),
                text,
            );
            self.set_language(file, Some(language));
            self.inputs.embeddings.insert(file, Arc::new(Embedding { host, map, holes, is_part, is_handed_on }));
            files.push(file);
        }
        for gone in self.regions(host).into_iter().filter(|old| !files.contains(old)) {
            self.inputs.embeddings.remove(&gone);
            self.close(gone);
        }
        self.inputs.regions.insert(host, files);
    }
}

impl File {
    /// The shaders that lie inside it, else itself. Not for queries.
    pub fn shaders(self, db: &dyn Db) -> Vec<File> {
        Some(db.regions(self)).filter(|regions| !regions.is_empty()).unwrap_or_else(|| vec![self])
    }

    /// The shader that holds `offset`, and the offset in it. Not for queries.
    pub fn shader_at(self, db: &dyn Db, offset: TextSize) -> (File, TextSize) {
        let inside = |region: File| Some((region, db.embedding(region)?.map.to_inner(offset)?));
        db.regions(self).into_iter().find_map(inside).unwrap_or((self, offset))
    }
}

impl Location {
    /// The same place in a file that is not virtual. Not for queries.
    pub fn in_host(self, db: &dyn Db) -> Self {
        db.embedding(self.file).map_or(self, |it| Self { file: it.host, range: it.map.to_outer(self.range) })
    }
}
