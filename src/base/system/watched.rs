//! The operating system, with word of each change to what has been read.
//!
//! A watch begins before the read, so no change falls between the two. Each folder is watched alone, so that a build's
//! output and `node_modules` cost nothing. Where watches run out, everything is looked at again from time to time.

use std::collections::BTreeMap;
use std::io::Result;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{EventKindMask, RecursiveMode, Watcher as _};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Filter, Kind, Native, System, lock, normalize};

/// For folders that are only searched, since the system limits the watches of all of a user's programs together.
/// The folder of a file that is read is always watched.
const MAX_SEARCHED_FOLDERS: usize = 8000;
const SIGNS_OF_A_PROJECT: [&str; 5] = ["shaderlens.toml", ".git", ".svn", ".p4config", ".vscode"];
const MAX_LINKS_IN_A_PATH: usize = 40;
const POLLING_INTERVAL: Duration = Duration::from_secs(2);
/// With many paths, polling waits longer, so that it takes a small part of the time.
const POLLING_DELAY_PER_PATH: Duration = Duration::from_micros(200);

/// Hears of paths as they were asked for. The empty path, with which every path starts, means that anything may differ.
type Listener = Arc<dyn Fn(Vec<PathBuf>) + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Search,
    Read,
}

/// What has been asked for. Events name real paths, and several spellings may lead to one.
#[derive(Default)]
struct Interests {
    /// For each spelling whose way is watched: its real path, and how much it was needed.
    followed: BTreeMap<PathBuf, (PathBuf, Need)>,
    /// The spellings whose last part is a link.
    links: FxHashSet<PathBuf>,
    /// By the [`key`] of the real path.
    spellings: FxHashMap<PathBuf, FxHashSet<PathBuf>>,
    /// The same for folders whose every entry matters.
    listed: FxHashMap<PathBuf, FxHashSet<PathBuf>>,
    /// By key too: the folders that are watched, and how far down.
    watched: BTreeMap<PathBuf, RecursiveMode>,
}

/// Where the disk may ignore case, an event need not spell a path as an `#include` did.
fn key(real: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) { real.to_string_lossy().to_lowercase().into() } else { real.into() }
}

/// Windows cannot rename a folder while another inside it is watched, so there a project has one watch for all.
fn mode_for(folder: &Path) -> RecursiveMode {
    let is_project = || SIGNS_OF_A_PROJECT.iter().any(|name| Native.kind(&folder.join(name)).is_some());
    if cfg!(windows) && is_project() { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }
}

impl Interests {
    fn is_watched(&self, folder: &Path) -> bool {
        let folder = key(folder);
        let covers_all = |above: &Path| self.watched.get(above) == Some(&RecursiveMode::Recursive);
        self.watched.contains_key(&folder) || cfg!(windows) && folder.ancestors().any(covers_all)
    }

    /// The spellings that an event concerns. Their ways are followed anew when they are next read: a watch ends with
    /// its folder, even if another takes the name.
    fn take_concerned(&mut self, real: &Path) -> Vec<PathBuf> {
        let mut concerned = Vec::from_iter(self.spellings.get(&key(real)).into_iter().flatten().cloned());
        if !concerned.is_empty() {
            let leads_there =
                |link: &&PathBuf| self.followed.get(*link).is_some_and(|it| key(&it.0).starts_with(key(real)));
            concerned.extend(self.links.iter().filter(leads_there).cloned());
            let real = key(real);
            let inside =
                self.watched.range(real.clone()..).map(|(folder, _)| folder).take_while(|it| it.starts_with(&real));
            inside.cloned().collect::<Vec<_>>().iter().for_each(|folder| _ = self.watched.remove(folder));
        }
        for spelling in &concerned {
            let inside = self.followed.range(spelling.clone()..).take_while(|(path, _)| path.starts_with(spelling));
            let inside: Vec<_> = inside.map(|(path, _)| path.clone()).collect();
            inside.iter().for_each(|path| _ = self.followed.remove(path));
        }
        if let (Some(folder), Some(name)) = (real.parent(), real.file_name()) {
            concerned.extend(self.listed.get(&key(folder)).into_iter().flatten().map(|folder| folder.join(name)));
        }
        concerned
    }
}

pub struct Watched {
    /// Held while a way is followed. Adding a watch waits for the thread that reports events, so that thread takes
    /// only `interests`, which is never held meanwhile.
    watcher: Mutex<Option<notify::RecommendedWatcher>>,
    interests: Arc<Mutex<Interests>>,
    listener: Listener,
    is_polling: AtomicBool,
}

impl Watched {
    /// `changed` runs on another thread.
    pub fn new(changed: impl Fn(Vec<PathBuf>) + Send + Sync + 'static) -> Self {
        let (listener, interests): (Listener, _) = (Arc::new(changed), Arc::new(Mutex::new(Interests::default())));
        let (tell, shared) = (listener.clone(), interests.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let paths = match event {
                Ok(event) if !event.need_rescan() => {
                    event.paths.iter().flat_map(|path| lock(&shared).take_concerned(path)).collect()
                }
                // Events were lost, so any watch may have ended.
                _ => {
                    let mut interests = lock(&shared);
                    interests.followed.clear();
                    interests.watched.clear();
                    vec![PathBuf::new()]
                }
            };
            if !paths.is_empty() {
                tell(paths);
            }
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = Mutex::new(notify::RecommendedWatcher::new(handler, config).ok());
        Self { watcher, interests, listener, is_polling: AtomicBool::new(false) }
    }

    fn start_polling(&self) {
        if self.is_polling.swap(true, Ordering::Relaxed) {
            return;
        }
        let (interests, listener) = (Arc::downgrade(&self.interests), self.listener.clone());
        let poll = move || {
            while let Some(paths) = interests.upgrade().map(|interests| lock(&interests).spellings.len()) {
                std::thread::sleep(POLLING_INTERVAL.max(POLLING_DELAY_PER_PATH * paths as u32));
                listener(vec![PathBuf::new()]);
            }
        };
        self.is_polling.store(std::thread::Builder::new().spawn(poll).is_ok(), Ordering::Relaxed);
    }

    fn watch(&self, watcher: &mut Option<notify::RecommendedWatcher>, folder: &Path, need: Need) {
        let (is_watched, count) = {
            let interests = lock(&self.interests);
            (interests.is_watched(folder), interests.watched.len())
        };
        // A folder that does not exist yet will appear in one that is watched.
        if is_watched || Native.kind(folder) != Some(Kind::Folder) {
            return;
        }
        let is_allowed = need == Need::Read || count < MAX_SEARCHED_FOLDERS;
        let watcher = watcher.as_mut().filter(|_| is_allowed);
        let mode = mode_for(folder);
        match watcher.map(|watcher| watcher.watch(folder, mode)) {
            Some(Ok(())) => _ = lock(&self.interests).watched.insert(key(folder), mode),
            // What we may not list, such as the parent of a home folder, is no place where the user works.
            Some(Err(_)) if Native.entries(folder).is_err() => {}
            _ => self.start_polling(),
        }
    }

    /// Watches each folder on the way to `path`, through its links, and returns the real path.
    fn follow(
        &self,
        watcher: &mut Option<notify::RecommendedWatcher>,
        path: &Path,
        need: Need,
        links: usize,
    ) -> PathBuf {
        if let Some((real, _)) = lock(&self.interests).followed.get(path).filter(|(_, known)| *known >= need) {
            return real.clone();
        }
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return path.into() };
        let folder = self.follow(watcher, parent, need, links);
        self.watch(watcher, &folder, need);
        let mut real = folder.join(name);
        lock(&self.interests).spellings.entry(key(&real)).or_default().insert(path.into());
        if let Some(target) = std::fs::read_link(&real).ok().filter(|_| links < MAX_LINKS_IN_A_PATH) {
            real = self.follow(watcher, &normalize(&folder.join(target)), need, links + 1);
            let mut interests = lock(&self.interests);
            interests.spellings.entry(key(&real)).or_default().insert(path.into());
            interests.links.insert(path.into());
        }
        lock(&self.interests).followed.insert(path.into(), (real.clone(), need));
        real
    }
}

impl System for Watched {
    fn kind(&self, path: &Path) -> Option<Kind> {
        self.follow(&mut lock(&self.watcher), path, Need::Search, 0);
        Native.kind(path)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.follow(&mut lock(&self.watcher), path, Need::Read, 0);
        Native.read(path)
    }

    fn entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        {
            let watcher = &mut lock(&self.watcher);
            let real = self.follow(watcher, folder, Need::Search, 0);
            self.watch(watcher, &real, Need::Search);
            lock(&self.interests).listed.entry(key(&real)).or_default().insert(folder.into());
        }
        Native.entries(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Native.real_path(path)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        Native.replace(path, bytes)
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        Native.create(path, bytes)
    }

    fn home_folder(&self) -> Option<PathBuf> {
        Native.home_folder()
    }

    fn folder_variable(&self, name: &str) -> Option<PathBuf> {
        Native.folder_variable(name)
    }

    fn filter(&self, filter: &Filter<'_>, input: &str) -> Result<String> {
        Native.filter(filter, input)
    }

    fn now(&self) -> Duration {
        Native.now()
    }

    fn has_idle_core(&self) -> bool {
        Native.has_idle_core()
    }

    fn share(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        Native.share(helpers, work);
    }
}
