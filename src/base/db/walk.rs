//! Finds the files under a folder, as Git and the configuration see them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use crate::base::config::Resolver;
use crate::base::system::{Kind, System};

/// Within one folder, a later one wins.
const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

pub struct Walk<'a> {
    pub resolver: &'a Resolver,
    /// Which files are listed.
    pub is_wanted: &'a dyn Fn(&Path) -> bool,
    /// Whether a link that leads out of the root is followed.
    pub leaves_root: bool,
    /// How many files and folders are looked at.
    pub max_entries: usize,
}

#[derive(Default)]
pub struct Found {
    /// Sorted. A file that several paths lead to is listed once, by one without links if there is one.
    pub files: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, std::io::Error)>,
    /// There were more than `max_entries`.
    pub is_cut_short: bool,
}

/// The ignore files of a folder, and those above it.
struct Ignores {
    patterns: Gitignore,
    outer: Option<Rc<Ignores>>,
}

type InForce = Option<Rc<Ignores>>;

fn is_ignored(in_force: &InForce, path: &Path, is_folder: bool) -> bool {
    let inside_out = std::iter::successors(in_force.as_deref(), |ignores| ignores.outer.as_deref());
    let mut verdicts = inside_out.map(|ignores| ignores.patterns.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

/// `has` tells whether the folder has an entry of some name.
fn with_folder(system: &dyn System, outer: InForce, folder: &Path, has: impl Fn(&str) -> bool) -> InForce {
    // A repository is not subject to the one around it.
    let (outer, private) = if has(".git") { (None, Some(".git/info/exclude")) } else { (outer, None) };
    let names: Vec<_> = private.into_iter().chain(IGNORE_FILES.into_iter().filter(|name| has(name))).collect();
    if names.is_empty() {
        return outer;
    }
    let mut builder = GitignoreBuilder::new(folder);
    for text in names.iter().filter_map(|name| system.read_text(&folder.join(name)).ok()) {
        // Git passes over a malformed pattern too.
        text.lines().for_each(|line| _ = builder.add_line(None, line));
    }
    Some(Rc::new(Ignores { patterns: builder.build().unwrap_or_else(|_| Gitignore::empty()), outer }))
}

/// Whether a change to this file can change what is found beside it.
pub fn is_ignore_file(path: &Path) -> bool {
    IGNORE_FILES.iter().any(|name| path.ends_with(name)) || path.ends_with(".git/info/exclude")
}

struct Step {
    path: PathBuf,
    real_path: PathBuf,
    kind: Kind,
    ignores: InForce,
}

impl<'a> Walk<'a> {
    pub fn new(resolver: &'a Resolver, is_wanted: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { resolver, is_wanted, leaves_root: true, max_entries: usize::MAX }
    }

    /// The ignore files above `root`: up to the top of its repository, or without one of its project.
    fn above(&self, root: &Path) -> InForce {
        let system = self.resolver.system();
        let project = self.resolver.settings(&root.join("_")).root.clone();
        let top = root.ancestors().find(|folder| system.kind(&folder.join(".git")).is_some()).unwrap_or(&project);
        let way: Vec<_> = root.ancestors().take_while(|folder| folder.starts_with(top)).collect();
        let mut in_force = None;
        for pair in way.windows(2).rev() {
            let (inner, folder) = (pair[0], pair[1]);
            in_force = with_folder(system, in_force, folder, |name| system.kind(&folder.join(name)).is_some());
            // Whoever names an ignored folder wants what is in it.
            in_force = in_force.filter(|ignores| !is_ignored(&Some(ignores.clone()), inner, true));
        }
        in_force
    }

    /// Leaves out what is hidden, ignored by Git or excluded, and `node_modules`.
    pub fn run(&self, root: &Path) -> Found {
        let system = self.resolver.system();
        let real_root = system.real_path(root);
        let first =
            Step { path: root.into(), real_path: real_root.clone(), kind: Kind::Folder, ignores: self.above(root) };
        let (mut found, mut seen, mut room) = (Found::default(), FxHashSet::default(), self.max_entries);
        // Links wait at the back, so that a file is first met by its own path.
        let mut steps = VecDeque::from([first]);
        while let Some(Step { path, real_path, kind, ignores }) = steps.pop_front() {
            if !seen.insert(real_path.clone()) {
                continue;
            }
            if kind == Kind::File {
                found.files.push(path);
                continue;
            }
            let entries = system.entries(&path).unwrap_or_else(|error| {
                found.unreadable.push((path.clone(), error));
                Vec::new()
            });
            let Some(left) = room.checked_sub(entries.len()) else {
                found.is_cut_short = true;
                break;
            };
            room = left;
            let ignores = with_folder(system, ignores, &path, |name| entries.iter().any(|entry| entry.name == name));
            for entry in entries.iter().filter(|entry| !entry.name.starts_with('.') && entry.name != "node_modules") {
                let inner = path.join(&entry.name);
                let may_matter = entry.is_folder() || entry.kind == Kind::File && (self.is_wanted)(&inner);
                if !may_matter || is_ignored(&ignores, &inner, entry.is_folder()) || self.resolver.is_excluded(&inner) {
                    continue;
                }
                let real_path = if entry.is_link { system.real_path(&inner) } else { real_path.join(&entry.name) };
                let step = Step { path: inner, real_path, kind: entry.kind, ignores: ignores.clone() };
                let is_loop = real_root.starts_with(&step.real_path);
                if !entry.is_link {
                    steps.push_front(step);
                } else if !is_loop && (self.leaves_root || step.real_path.starts_with(&real_root)) {
                    steps.push_back(step);
                }
            }
        }
        found.files.sort();
        found
    }
}
