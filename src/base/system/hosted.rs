//! The system of the WebAssembly build: one core, no clock and no other programs. JavaScript holds the files, in
//! memory or on a disk, and the standard streams. `editors/web/engine/instance.ts` is the other side.

use std::io::{Cursor, Error, ErrorKind, Read, Result, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Entry, Filter, Kind, MAX_FILE_BYTES, System, is_a_folder, too_large};

mod imported {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Returns the length of the answer. After a failure it is negated bit by bit, and the answer is the reason.
        pub fn ask(question: *const u8, question_length: usize, data: *const u8, data_length: usize) -> isize;
        /// Copies the last answer.
        pub fn take_answer(destination: *mut u8);
    }
}

/// A question is a verb, and for most verbs a space and a path.
pub fn ask(question: &str, data: &[u8]) -> Result<Vec<u8>> {
    // SAFETY: the host only reads the two slices.
    let length = unsafe { imported::ask(question.as_ptr(), question.len(), data.as_ptr(), data.len()) };
    let mut answer = vec![0; if length < 0 { !length } else { length } as usize];
    // SAFETY: the host writes as many bytes as it announced.
    unsafe { imported::take_answer(answer.as_mut_ptr()) };
    match &*answer {
        _ if length >= 0 => Ok(answer),
        b"ENOENT" | b"ENOTDIR" => Err(ErrorKind::NotFound.into()),
        b"EEXIST" => Err(ErrorKind::AlreadyExists.into()),
        b"EPIPE" => Err(ErrorKind::BrokenPipe.into()),
        reason => Err(Error::other(String::from_utf8_lossy(reason))),
    }
}

fn ask_about(verb: &str, path: &Path, data: &[u8]) -> Result<Vec<u8>> {
    ask(&format!("{verb} {}", path.display()), data)
}

fn path_from(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).as_ref().into()
}

pub fn current_dir() -> Result<PathBuf> {
    ask("directory", &[]).map(path_from)
}

pub fn temp_dir() -> PathBuf {
    "/tmp".into()
}

pub fn stdin() -> impl Read {
    Cursor::new(ask("stdin", &[]).unwrap_or_default())
}

struct Stream(&'static str);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        ask(self.0, bytes).map(|_| bytes.len())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

pub fn stdout() -> Box<dyn Write> {
    Box::new(Stream("stdout"))
}

pub fn stderr() -> Box<dyn Write> {
    Box::new(Stream("stderr"))
}

pub fn spawn<R>(_work: impl FnOnce() -> R) -> Result<std::thread::JoinHandle<R>> {
    Err(Error::other("the WebAssembly build has no threads"))
}

pub struct Native;

/// Nothing is watched: the client of the server tells it what has changed.
pub type Watched = Native;

impl Watched {
    pub fn new(_changed: impl Fn(Vec<PathBuf>)) -> Self {
        Self
    }
}

fn kind_named(name: &str) -> Kind {
    match name {
        "file" => Kind::File,
        "folder" => Kind::Folder,
        _ => Kind::Other,
    }
}

impl System for Native {
    fn kind(&self, path: &Path) -> Option<Kind> {
        let name = ask_about("kind", path, &[]).ok().filter(|name| !name.is_empty())?;
        Some(kind_named(&String::from_utf8_lossy(&name)))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        match self.kind(path).ok_or(ErrorKind::NotFound)? {
            Kind::Folder => Err(is_a_folder()),
            Kind::Other => Err(super::is_no_regular_file()),
            Kind::File => match ask_about("read", path, &[])? {
                bytes if bytes.len() > MAX_FILE_BYTES => Err(too_large()),
                bytes => Ok(bytes),
            },
        }
    }

    fn entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        #[derive(serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            name: String,
            kind: String,
            is_link: bool,
        }
        let listed: Vec<Listed> = serde_json::from_slice(&ask_about("entries", folder, &[])?)?;
        let entry = |Listed { name, kind, is_link }| Entry { name, kind: kind_named(&kind), is_link };
        let mut entries: Vec<_> = listed.into_iter().map(entry).collect();
        entries.sort();
        Ok(entries)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        ask_about("realPath", path, &[]).map_or_else(|_| path.into(), path_from)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        ask_about("replace", path, bytes).map(drop)
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        ask_about("create", path, bytes).map(drop)
    }

    fn home_folder(&self) -> Option<PathBuf> {
        ask("home", &[]).ok().map(path_from)
    }

    fn folder_variable(&self, name: &str) -> Option<PathBuf> {
        ask(&format!("variable {name}"), &[]).ok().map(path_from)
    }

    fn filter(&self, _: &Filter<'_>, _: &str) -> Result<String> {
        Err(Error::other("the WebAssembly build cannot run other programs"))
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn has_idle_core(&self) -> bool {
        false
    }

    fn share(&self, _: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}
