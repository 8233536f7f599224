//! Finds a file's project, and stacks the layers of configuration for it.
//!
//! From the bottom: the Slang extension's settings, `shaderlens.toml`, its overrides, the variant, and last the
//! editor's settings or the flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use globset::GlobMatcher;
use rustc_hash::FxHashMap;

use super::project::matcher;
use super::{FILE_NAME, Language, Options, ProjectFile, Settings, vscode};
use crate::base::text::read_text;

/// A root with its layers stacked and its globs compiled.
struct Project {
    root: PathBuf,
    base: Options,
    overrides: Vec<(Vec<GlobMatcher>, Options)>,
    associations: Vec<(GlobMatcher, Language)>,
    exclusions: Vec<GlobMatcher>,
    /// For files that no override matches.
    plain: Arc<Settings>,
}

#[derive(Default)]
struct State {
    top: Options,
    folders: Vec<PathBuf>,
    by_folder: FxHashMap<PathBuf, Arc<Project>>,
    /// By root: what stays in force while the file has a mistake.
    last_good: BTreeMap<PathBuf, Options>,
}

#[derive(Default)]
pub struct Resolver(Mutex<State>);

fn compile<'a>(patterns: impl IntoIterator<Item = &'a String>) -> Vec<GlobMatcher> {
    patterns.into_iter().filter_map(|pattern| matcher(pattern).ok()).collect()
}

impl Project {
    /// Whether a glob matches the file or a folder that holds it.
    fn matches(&self, globs: &[GlobMatcher], path: &Path) -> bool {
        let Ok(relative) = path.strip_prefix(&self.root) else { return false };
        let mut parts = relative.ancestors().filter(|part| !part.as_os_str().is_empty());
        parts.any(|part| globs.iter().any(|glob| glob.is_match(part)))
    }
}

fn finish(root: &Path, mut options: Options, top: &Options) -> Arc<Settings> {
    let name = top.variant.as_ref().or(options.variant.as_ref());
    if let Some(variant) = name.and_then(|name| top.variants.get(name).or(options.variants.get(name))) {
        options.apply(variant.clone().into(), root);
    }
    options.apply(top.clone(), root);
    Arc::new(Settings::new(root.into(), options))
}

impl State {
    fn project_of(&mut self, folder: &Path) -> Arc<Project> {
        if let Some(known) = self.by_folder.get(folder) {
            return known.clone();
        }
        let configured = folder.ancestors().find(|above| above.join(FILE_NAME).is_file());
        let enclosing = self.folders.iter().filter(|root| folder.starts_with(root)).max().map(PathBuf::as_path);
        let root = configured.or(enclosing).or(self.folders.first().map(PathBuf::as_path)).unwrap_or(folder).to_owned();
        let project = match self.by_folder.values().find(|project| project.root == root) {
            Some(known) => known.clone(),
            None => Arc::new(self.load(root)),
        };
        self.by_folder.insert(folder.into(), project.clone());
        project
    }

    fn load(&mut self, root: PathBuf) -> Project {
        let mut base = Options::default();
        if let Ok(text) = read_text(&root.join(vscode::SETTINGS_PATH)) {
            base.apply(vscode::slang_options(&text, &root), &root);
        }
        match read_text(&root.join(FILE_NAME)).map(|text| ProjectFile::parse(&text)) {
            Ok(Ok(file)) => _ = self.last_good.insert(root.clone(), file.options),
            Ok(Err(_)) => {}
            Err(_) => _ = self.last_good.remove(&root),
        }
        base.apply(self.last_good.get(&root).cloned().unwrap_or_default(), &root);

        let layers = [&base, &self.top];
        let overrides = layers.iter().flat_map(|layer| &layer.overrides);
        let associations = layers.iter().flat_map(|layer| &layer.associations);
        Project {
            overrides: overrides.map(|entry| (compile(&entry.files), entry.clone().into())).collect(),
            associations: associations.filter_map(|(glob, language)| Some((matcher(glob).ok()?, *language))).collect(),
            exclusions: compile(layers.iter().flat_map(|layer| &layer.exclude)),
            plain: finish(&root, base.clone(), &self.top),
            base,
            root,
        }
    }
}

impl Resolver {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn project_of(&self, path: &Path) -> Arc<Project> {
        self.state().project_of(path.parent().unwrap_or(path))
    }

    /// Sets the editor's settings or the flags.
    pub fn set_top_layer(&self, options: Options) {
        self.state().top = options;
        self.forget_files();
    }

    /// Sets the workspace folders, or the working directory: the roots of files that have no `shaderlens.toml`.
    pub fn set_folders(&self, folders: Vec<PathBuf>) {
        self.state().folders = folders;
        self.forget_files();
    }

    pub fn forget_files(&self) {
        self.state().by_folder.clear();
    }

    /// Whether a change to this file can change the configuration.
    pub fn reads(path: &Path) -> bool {
        path.ends_with(FILE_NAME) || path.ends_with(vscode::SETTINGS_PATH)
    }

    pub fn settings(&self, path: &Path) -> Arc<Settings> {
        let project = self.project_of(path);
        let mut overrides = project.overrides.iter().filter(|(globs, _)| project.matches(globs, path)).peekable();
        if overrides.peek().is_none() {
            return project.plain.clone();
        }
        let mut options = project.base.clone();
        overrides.for_each(|(_, layer)| options.apply(layer.clone(), &project.root));
        finish(&project.root, options, &self.state().top)
    }

    /// By the longest association that matches, else by the extension.
    pub fn language(&self, path: &Path) -> Option<Language> {
        let project = self.project_of(path);
        let relative = path.strip_prefix(&project.root).unwrap_or(path);
        let matching = project.associations.iter().filter(|(glob, _)| glob.is_match(relative));
        let associated = matching.max_by_key(|(glob, _)| glob.glob().glob().len()).map(|(_, language)| *language);
        associated.or_else(|| Language::of_extension(path))
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        let project = self.project_of(path);
        project.matches(&project.exclusions, path)
    }
}
