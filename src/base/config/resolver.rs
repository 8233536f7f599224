//! Finds a file's project, and stacks the layers of configuration for it.
//!
//! From the bottom: the Slang extension's settings, `shaderlens.toml`, its overrides, the variant, and last the
//! editor's settings or the flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::layers::{Layer, Stack};
use super::project::Glob;
use super::{FILE_NAME, Language, Options, ProjectFile, Settings, vscode};
use crate::base::system::{System, lock};

/// A root with its layers stacked and its globs compiled.
struct Project {
    root: PathBuf,
    base: Stack,
    overrides: Vec<(Vec<Glob>, Options)>,
    associations: Vec<(Glob, Language)>,
    exclusions: Vec<Glob>,
    /// For files that no override matches.
    plain: Arc<Settings>,
}

#[derive(Default)]
struct Top {
    options: Options,
    /// Where its relative paths start, if not at each file's root.
    folder: Option<PathBuf>,
}

#[derive(Default)]
struct State {
    top: Top,
    folders: Vec<PathBuf>,
    by_folder: BTreeMap<PathBuf, Arc<Project>>,
    by_root: FxHashMap<PathBuf, Arc<Project>>,
    /// For each folder, the nearest one at or above it that has a `shaderlens.toml`.
    configured: FxHashMap<PathBuf, Option<PathBuf>>,
    /// By root: what stays in force while the file has a mistake.
    last_good: BTreeMap<PathBuf, Options>,
}

pub struct Resolver {
    system: Arc<dyn System>,
    state: Mutex<State>,
}

fn compile<'a>(patterns: impl IntoIterator<Item = &'a String>) -> Vec<Glob> {
    patterns.into_iter().filter_map(|pattern| Glob::new(pattern).ok()).collect()
}

impl Project {
    /// Whether a glob matches the file or a folder that holds it.
    fn matches(&self, globs: &[Glob], path: &Path) -> bool {
        let Ok(relative) = path.strip_prefix(&self.root) else { return false };
        let mut parts = relative.ancestors().filter(|part| !part.as_os_str().is_empty());
        parts.any(|part| globs.iter().any(|glob| glob.is_match(part)))
    }
}

fn finish(root: &Path, mut stack: Stack, top: &Top) -> Arc<Settings> {
    let name = top.options.variant.as_ref().or(stack.merged.variant.as_ref()).cloned();
    let variant = name.as_ref().and_then(|name| top.options.variants.get(name).or(stack.merged.variants.get(name)));
    if let (Some(variant), Some(name)) = (variant.cloned(), name) {
        stack.push(Layer::Variant(name), variant.into(), root);
    }
    stack.push(Layer::Top, top.options.clone(), top.folder.as_deref().unwrap_or(root));
    Arc::new(Settings::new(root.into(), stack))
}

impl State {
    fn configured(&mut self, system: &dyn System, folder: &Path) -> Option<PathBuf> {
        if let Some(known) = self.configured.get(folder) {
            return known.clone();
        }
        let own = system.is_file(&folder.join(FILE_NAME)).then(|| folder.to_owned());
        let nearest = own.or_else(|| self.configured(system, folder.parent()?));
        self.configured.insert(folder.into(), nearest.clone());
        nearest
    }

    fn project_of(&mut self, system: &dyn System, folder: &Path) -> Arc<Project> {
        if let Some(known) = self.by_folder.get(folder) {
            return known.clone();
        }
        let configured = self.configured(system, folder);
        let enclosing = self.folders.iter().filter(|root| folder.starts_with(root)).max();
        let root = configured.or(enclosing.or(self.folders.first()).cloned()).unwrap_or_else(|| folder.into());
        let project = self.by_root.get(&root).cloned().unwrap_or_else(|| Arc::new(self.load(system, root.clone())));
        self.by_root.insert(root, project.clone());
        self.by_folder.insert(folder.into(), project.clone());
        project
    }

    /// Returns the projects that it knew, by folder.
    fn forget_files(&mut self) -> BTreeMap<PathBuf, Arc<Project>> {
        self.by_root.clear();
        self.configured.clear();
        std::mem::take(&mut self.by_folder)
    }

    fn load(&mut self, system: &dyn System, root: PathBuf) -> Project {
        let mut base = Stack::default();
        if let Ok(text) = system.read_text(&root.join(vscode::SETTINGS_PATH)) {
            base.push(Layer::SlangExtension, vscode::slang_options(&text, &root), &root);
        }
        match system.read_text(&root.join(FILE_NAME)).map(|text| ProjectFile::parse(&text)) {
            Ok(Ok(file)) => _ = self.last_good.insert(root.clone(), file.options),
            Ok(Err(_)) => {}
            Err(_) => _ = self.last_good.remove(&root),
        }
        base.push(Layer::Project, self.last_good.get(&root).cloned().unwrap_or_default(), &root);

        let layers = [&base.merged, &self.top.options];
        let overrides = layers.iter().flat_map(|layer| &layer.overrides);
        let associations = layers.iter().flat_map(|layer| &layer.associations);
        Project {
            overrides: overrides.map(|entry| (compile(&entry.files), entry.clone().into())).collect(),
            associations: associations
                .filter_map(|(glob, language)| Some((Glob::new(glob).ok()?, *language)))
                .collect(),
            exclusions: compile(layers.iter().flat_map(|layer| &layer.exclude)),
            plain: finish(&root, base.clone(), &self.top),
            base,
            root,
        }
    }
}

impl Resolver {
    pub fn new(system: Arc<dyn System>) -> Self {
        Self { system, state: Mutex::default() }
    }

    pub fn system(&self) -> &dyn System {
        &*self.system
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn project_of(&self, path: &Path) -> Arc<Project> {
        self.state().project_of(self.system(), path.parent().unwrap_or(path))
    }

    /// Sets the editor's settings or the flags. Their relative paths start from `folder`, else from each file's root.
    pub fn set_top_layer(&self, options: Options, folder: Option<PathBuf>) {
        self.state().top = Top { options, folder };
        self.state().forget_files();
    }

    /// Sets the workspace folders, or the working directory: the roots of files that have no `shaderlens.toml`.
    pub fn set_folders(&self, folders: Vec<PathBuf>) {
        self.state().folders = folders;
        self.state().forget_files();
    }

    /// Reads the configuration again if one of the `changed` paths can bear on it. Returns whether it differs.
    pub fn reload_for(&self, changed: &[PathBuf]) -> bool {
        let mut state = self.state();
        let bears_on_it = |path: &PathBuf| {
            let is_read =
                path.ends_with(FILE_NAME) || path.ends_with(vscode::SETTINGS_PATH) || path.ends_with(".vscode");
            is_read || state.by_folder.range(path.clone()..).next().is_some_and(|(folder, _)| folder.starts_with(path))
        };
        if !changed.iter().any(bears_on_it) {
            return false;
        }
        let mut differs = false;
        // Every folder is asked about again, so that all stay watched.
        for (folder, old) in state.forget_files() {
            let new = state.project_of(self.system(), &folder);
            differs |= new.root != old.root || new.base != old.base;
        }
        differs
    }

    pub fn settings(&self, path: &Path) -> Arc<Settings> {
        let project = self.project_of(path);
        let mut overrides = project.overrides.iter().filter(|(globs, _)| project.matches(globs, path)).peekable();
        if overrides.peek().is_none() {
            return project.plain.clone();
        }
        let mut options = project.base.clone();
        overrides.for_each(|(_, layer)| options.push(Layer::Project, layer.clone(), &project.root));
        finish(&project.root, options, &self.state().top)
    }

    /// By the longest association that matches, else by the extension, else by the text.
    pub fn language(&self, path: &Path) -> Option<Language> {
        let project = self.project_of(path);
        let relative = path.strip_prefix(&project.root).unwrap_or(path);
        let matching = project.associations.iter().filter(|(glob, _)| glob.is_match(relative));
        let associated = matching.max_by_key(|(glob, _)| glob.length).map(|(_, language)| *language);
        associated.or_else(|| Language::of_extension(path)).or_else(|| Language::of_content(path, self.system()))
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        let project = self.project_of(path);
        project.matches(&project.exclusions, path)
    }
}
