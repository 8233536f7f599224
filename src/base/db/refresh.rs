//! Brings the inputs up to date with the disk and the configuration.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use salsa::Setter;

use super::database::filled;
use super::folder::Listing;
use super::walk::is_ignore_file;
use super::{Database, Db, Selection};

#[derive(Clone, Copy, Default)]
pub struct Refreshed {
    /// Some answer may differ now.
    pub has_changed: bool,
    /// Other files may be excluded or ignored now, or be in other languages.
    pub is_reconfigured: bool,
}

impl Database {
    /// Reads again whatever lies at or under `changed`, but for open files. The empty path stands for everything.
    pub fn refresh(&mut self, changed: &[PathBuf]) -> Refreshed {
        let set: FxHashSet<&Path> = changed.iter().map(PathBuf::as_path).collect();
        let is_everything = set.contains(Path::new(""));
        let is_touched = |path: &Path| is_everything || path.ancestors().any(|above| set.contains(above));

        let is_reconfigured = self.resolver().reload_for(changed) || changed.iter().any(|path| is_ignore_file(path));
        let mut has_changed = is_reconfigured && self.reconfigure();
        for file in self.files() {
            if is_touched(file.path(self)) || is_touched(file.real_path(self)) {
                has_changed |= self.reload(file);
            }
        }
        let parents: FxHashSet<&Path> = changed.iter().filter_map(|path| path.parent()).collect();
        has_changed |= self.relist_folders(|folder| is_touched(folder) || parents.contains(folder));
        has_changed |= self.relist_projects(|db, root, selection, listing| {
            let mut inside = changed.iter().filter(|path| path.starts_with(root));
            is_touched(root) || inside.any(|path| db.may_alter_listing(path, selection, listing))
        });
        Refreshed { has_changed, is_reconfigured }
    }

    /// Saving a file, or writing one of another kind, does not: so neither walks the project.
    fn may_alter_listing(&self, changed: &Path, selection: Selection, listing: Listing) -> bool {
        if listing.is_too_large(self) {
            return self.system().kind(changed).is_none();
        }
        let listed = listing.paths(self);
        let next_listed = listed.get(listed.partition_point(|path| path.as_path() < changed));
        match next_listed.filter(|path| path.starts_with(changed)) {
            Some(path) => path != changed || !self.system().is_file(changed),
            None if selection.holds(self.resolver(), changed) => true,
            None => self.system().has_entries(changed),
        }
    }

    fn relist_folders(&mut self, is_stale: impl Fn(&Path) -> bool) -> bool {
        let mut has_changed = false;
        for (path, folder) in filled(&self.inputs.folders).into_iter().filter(|(path, _)| is_stale(path)) {
            let entries = self.system().entries(&path).unwrap_or_default();
            if entries != folder.entries(self) {
                self.journal().note_other_change();
                folder.set_entries(self).to(entries);
                has_changed = true;
            }
        }
        has_changed
    }

    fn relist_projects(&mut self, is_stale: impl Fn(&Self, &Path, Selection, Listing) -> bool) -> bool {
        let mut has_changed = false;
        for ((root, selection), listing) in filled(&self.inputs.listings) {
            if !is_stale(self, &root, selection, listing) {
                continue;
            }
            let paths = selection.list(self.resolver(), &root);
            if paths.is_none() != listing.is_too_large(self) {
                listing.set_is_too_large(self).to(paths.is_none());
            }
            let paths = paths.unwrap_or_default();
            if paths != listing.paths(self) {
                self.journal().note_other_change();
                listing.set_paths(self).to(paths);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Gives each file the settings and the language that the resolver now has for it. Returns whether any changed.
    pub fn reconfigure(&mut self) -> bool {
        let mut has_changed = false;
        for file in self.files() {
            let settings = self.resolver().settings(file.path(self));
            if settings != *file.settings(self) {
                self.journal().note_other_change();
                file.set_settings(self).to(settings);
                has_changed = true;
            }
            has_changed |= self.renew_language(file);
        }
        has_changed | self.relist_projects(|_, _, _, _| true)
    }
}
