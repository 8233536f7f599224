//! The operating system.

pub use std::env::temp_dir;
use std::io::{Error, ErrorKind, Result, Seek, Write};
pub use std::io::{stderr, stdin, stdout};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::{
    Entry, Filter, Kind, MAX_FILE_BYTES, MIN_STACK_BYTES, System, is_a_folder, is_no_regular_file, normalize, too_large,
};

/// The stack of a thread that runs queries. Only the pages in use take memory, but all take address space.
const ROOMY_STACK_BYTES: usize = 256 << 20;
/// Under a limit on the address space, stacks take at most one part in so many.
const SHARES_OF_ADDRESS_SPACE: usize = 8;

struct Threads {
    stack_bytes: usize,
    helpers: usize,
    /// How many of the helpers have no work.
    idle: AtomicUsize,
}

static THREADS: LazyLock<Threads> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let room = address_space_limit().map_or(usize::MAX, |limit| limit / SHARES_OF_ADDRESS_SPACE);
    let stack_bytes = if room / cores >= ROOMY_STACK_BYTES { ROOMY_STACK_BYTES } else { MIN_STACK_BYTES };
    let helpers = (room / stack_bytes).clamp(1, cores) - 1;
    Threads { stack_bytes, helpers, idle: AtomicUsize::new(helpers) }
});

/// They are kept, because a new thread often waits milliseconds on its parent's core. `None` if they cannot be started.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new().num_threads(THREADS.helpers).stack_size(THREADS.stack_bytes).build().ok()
});

/// As `ulimit -v` sets it.
fn address_space_limit() -> Option<usize> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current?.try_into().ok();
    #[cfg(not(unix))]
    None
}

/// Starts a thread with a stack on which queries may run.
pub fn spawn<R: Send + 'static>(work: impl FnOnce() -> R + Send + 'static) -> Result<JoinHandle<R>> {
    Builder::new().stack_size(THREADS.stack_bytes).spawn(work).map_err(|error| {
        let stack = THREADS.stack_bytes >> 20;
        let advice = address_space_limit().map(|_| "; raise the limit that `ulimit -v` sets").unwrap_or_default();
        Error::new(error.kind(), format!("cannot start a thread with a stack of {stack} MiB: {error}{advice}"))
    })
}

/// One of the idle cores, until this is dropped.
struct Core;

impl Core {
    fn take() -> Option<Self> {
        THREADS.idle.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |idle| idle.checked_sub(1)).ok().map(|_| Self)
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        THREADS.idle.fetch_add(1, Ordering::Relaxed);
    }
}

pub fn current_dir() -> Result<PathBuf> {
    std::env::current_dir().map(|folder| normalize(&folder))
}

pub struct Native;

/// Windows refuses to replace a file that another program holds open, as a virus scanner does for a moment.
fn rename(from: &Path, to: &Path) -> Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use =
        |error: &Error| cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    for milliseconds in [10, 40, 150, 800, 0] {
        match std::fs::rename(from, to) {
            Err(error) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    Err(Error::new(ErrorKind::ResourceBusy, "another program has it open, or it may not be replaced"))
}

fn kind_of(found: std::fs::FileType) -> Kind {
    match found {
        _ if found.is_file() => Kind::File,
        _ if found.is_dir() => Kind::Folder,
        _ => Kind::Other,
    }
}

impl System for Native {
    fn kind(&self, path: &Path) -> Option<Kind> {
        std::fs::metadata(path).ok().map(|metadata| kind_of(metadata.file_type()))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let metadata = std::fs::metadata(path)?;
        match kind_of(metadata.file_type()) {
            Kind::Folder => Err(is_a_folder()),
            Kind::Other => Err(is_no_regular_file()),
            Kind::File if metadata.len() > MAX_FILE_BYTES as u64 => Err(too_large()),
            Kind::File => std::fs::read(path),
        }
    }

    fn entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for found in std::fs::read_dir(folder)? {
            let found = found?;
            // It may have been removed since it was listed.
            let (Ok(own), Ok(name)) = (found.file_type(), found.file_name().into_string()) else { continue };
            let kind = if own.is_symlink() { self.kind(&found.path()).unwrap_or(Kind::Other) } else { kind_of(own) };
            entries.push(Entry { name, kind, is_link: own.is_symlink() });
        }
        entries.sort();
        Ok(entries)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        std::fs::canonicalize(path).map_or_else(|_| path.into(), |real| normalize(&real))
    }

    /// Writes beside the file and renames, so that a crash leaves the old text or the new.
    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let path = std::fs::canonicalize(path)?;
        let old = std::fs::metadata(&path)?;
        if old.permissions().readonly() {
            return Err(Error::other("it is read-only"));
        }
        let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        temporary.write_all(bytes)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // Only root may give a file away, and root is who would otherwise take it from its owner.
            _ = std::os::unix::fs::fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
        }
        temporary.as_file().set_permissions(old.permissions())?;
        temporary.as_file().sync_all()?;
        let temporary = temporary.into_temp_path().keep()?;
        rename(&temporary, &path).inspect_err(|_| _ = std::fs::remove_file(&temporary))
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        std::fs::File::create_new(path)?.write_all(bytes)
    }

    fn home_folder(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn folder_variable(&self, name: &str) -> Option<PathBuf> {
        std::path::absolute(std::env::var_os(name)?).ok()
    }

    fn filter(&self, filter: &Filter<'_>, text: &str) -> Result<String> {
        let program = which::which(filter.program).map_err(|error| Error::new(ErrorKind::NotFound, error))?;
        // Files, unlike pipes, never fill up, so nothing has to be read while we wait.
        let (mut input, mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(program);
        command.args(&filter.arguments).stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);
        let scratch = filter.is_compiler.then(tempfile::tempdir).transpose()?;
        if let Some(folder) = &scratch {
            command.current_dir(folder).stderr(output.try_clone()?);
        }
        let (start, mut child) = (Instant::now(), command.spawn()?);
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if start.elapsed() < filter.time_limit => std::thread::sleep(Duration::from_millis(2)),
                None => {
                    child.kill().and_then(|()| child.wait())?;
                    return Err(ErrorKind::TimedOut.into());
                }
            }
        };
        let read = |file: &mut std::fs::File| file.rewind().and_then(|()| std::io::read_to_string(file));
        if status.success() || filter.is_compiler {
            read(&mut output)
        } else {
            Err(Error::other(read(&mut errors)?.trim()))
        }
    }

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn has_idle_core(&self) -> bool {
        THREADS.idle.load(Ordering::Relaxed) > 0
    }

    fn share(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        // While a helper waited for others it would take up a job of the pool, in the middle of its own.
        let is_helper = rayon_core::current_thread_index().is_some();
        let cores: Vec<_> = std::iter::from_fn(Core::take).take(if is_helper { 0 } else { helpers }).collect();
        let Some(pool) = (!cores.is_empty()).then(|| HELPERS.as_ref()).flatten() else { return work() };
        pool.in_place_scope(|scope| {
            for core in cores {
                scope.spawn(move |_| {
                    let _in_use = core;
                    work();
                });
            }
            work();
        });
    }
}
