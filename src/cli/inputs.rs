//! Turns the paths on the command line into files of a database.

use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::arguments::Shader;
use crate::base::config::{FILE_NAME, Family, Language, Options, ProjectFile};
use crate::base::db::{Content, Database, Db, File, normalize, walk};
use crate::base::text::{Encoding, MAX_FILE_BYTES, too_large};
use crate::languages::registry;

pub const STANDARD_INPUT: &str = "-";

/// A file that is not read yet, so that many can be read in parallel.
#[derive(Clone)]
pub struct Input {
    pub path: PathBuf,
    pub family: Family,
}

pub struct Inputs {
    /// Never dropped: the process ends with the command, and freeing it takes as long as a tenth of a check.
    pub db: ManuallyDrop<Database>,
    directory: PathBuf,
    shader: Shader,
    /// Each file's path as it was given or found.
    names: FxHashMap<PathBuf, String>,
}

impl Inputs {
    pub fn new(shader: &Shader) -> Result<Self, String> {
        Self::with_options(shader, shader.options())
    }

    pub fn with_options(shader: &Shader, mut options: Options) -> Result<Self, String> {
        let directory =
            std::env::current_dir().map_err(|error| format!("cannot find the working directory: {error}"))?;
        options.search_paths.iter_mut().for_each(|path| *path = normalize(&directory.join(&path)));
        let db = Database::new(registry::grammar);
        db.resolver().set_folders(vec![directory.clone()]);
        db.resolver().set_top_layer(options);
        Ok(Self { db: ManuallyDrop::new(db), directory, shader: shader.clone(), names: FxHashMap::default() })
    }

    /// As it was given, else relative to the working directory if it lies inside.
    pub fn name(&self, path: &Path) -> String {
        let relative = || path.strip_prefix(&self.directory).unwrap_or(path).display().to_string();
        self.names.get(path).cloned().unwrap_or_else(relative)
    }

    pub fn absolute(&mut self, given: &Path) -> PathBuf {
        let path = normalize(&self.directory.join(given));
        self.names.entry(path.clone()).or_insert_with(|| given.display().to_string());
        path
    }

    /// A file that is no shader, such as a host source.
    pub fn plain(&mut self, given: &Path) -> Input {
        Input { path: self.absolute(given), family: Family::Plain }
    }

    /// One file, which is in the language of `--language` or of its name.
    pub fn file(&mut self, given: &Path) -> Result<Input, String> {
        if given == Path::new(STANDARD_INPUT) {
            return self.standard_input();
        }
        let path = self.absolute(given);
        let family = match self.shader.language.or_else(|| self.db.resolver().language(&path)) {
            Some(language) => language.family(),
            None if path.ends_with(FILE_NAME) || crate::host::is_source(&path) || !path.is_file() => Family::Plain,
            None => return Err(format!("cannot tell the language of `{}`: pass --language", given.display())),
        };
        if let Some(language) = self.shader.language.filter(|it| Some(*it) != self.db.resolver().language(&path)) {
            let file = self.db.file(&path, family);
            self.db.set_language(file, language);
        }
        Ok(Input { path, family })
    }

    fn standard_input(&mut self) -> Result<Input, String> {
        let path = self.absolute(&self.shader.stdin_path.clone().unwrap_or_else(|| "<stdin>".into()));
        let language = self.shader.language.or_else(|| self.db.resolver().language(&path));
        let language = language.ok_or("cannot tell the language of standard input: pass --language or --stdin-path")?;
        let mut bytes = Vec::new();
        let read = std::io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
        read.and_then(|length| if length > MAX_FILE_BYTES { Err(too_large()) } else { Ok(()) })
            .map_err(|error| format!("cannot read standard input: {error}"))?;
        let file = self.db.open_bytes(&path, language.family(), bytes);
        self.db.set_language(file, language);
        Ok(Input { path, family: language.family() })
    }

    /// The file, or the shaders in the folder at any depth, sorted. In a folder, `--language` picks those of its
    /// family, and `also` may pick other files.
    pub fn expand(&mut self, given: &Path, also: impl Fn(&Path) -> bool) -> Result<Vec<Input>, String> {
        if !given.is_dir() {
            return Ok(vec![self.file(given)?]);
        }
        let root = self.absolute(given);
        std::fs::read_dir(&root).map_err(|error| format!("cannot read `{}`: {error}", given.display()))?;
        let files =
            walk(&root, self.db.resolver()).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let mut paths: Vec<_> = files.map(ignore::DirEntry::into_path).collect();
        paths.sort();
        let mut found = Vec::new();
        for path in paths {
            let inner = path.strip_prefix(&root).unwrap_or(&path);
            let shown = if given == Path::new(".") { inner.into() } else { given.join(inner) };
            match self.db.resolver().language(&path).map(Language::family) {
                Some(family) if self.shader.language.is_none_or(|language| language.family() == family) => {
                    found.push(self.file(&shown)?);
                }
                None if also(&path) => found.push(self.plain(&shown)),
                _ => {}
            }
        }
        Ok(found)
    }

    /// Reads an input through `db`, which may be another thread's handle.
    pub fn read(db: &dyn Db, input: &Input, name: &str) -> Result<File, String> {
        let file = db.file(&input.path, input.family);
        match file.content(db) {
            Content::Missing => Err(format!("cannot read `{name}`: there is no such file")),
            Content::Refused(reason) => Err(format!("cannot read `{name}`: {reason}")),
            Content::Text | Content::Binary(_) => Ok(file),
        }
    }

    /// Reads the one shader of a command. A mistake in its configuration stops the command.
    pub fn shader(&mut self, given: &Path) -> Result<File, String> {
        let input = self.file(given)?;
        let file = Self::read(&*self.db, &input, &self.name(&input.path))?;
        self.require_sound_configuration(&input).map(|()| file)
    }

    /// The `shaderlens.toml` in force for an input, if there is one.
    pub fn configuration(&self, input: &Input) -> Option<File> {
        let path = self.db.resolver().settings(&input.path).root.join(FILE_NAME);
        Some(self.db.file(&path, Family::Plain)).filter(|file| file.exists(&*self.db))
    }

    pub fn require_sound_configuration(&self, input: &Input) -> Result<(), String> {
        if let Some(file) = self.configuration(input)
            && let Err(error) = ProjectFile::parse(file.text(&*self.db))
        {
            let line = file.source(&*self.db).position(error.range.start(), Encoding::Characters).line + 1;
            return Err(format!("{}:{line}: {}", self.name(file.path(&*self.db)), error.message));
        }
        self.require_variant(input)
    }

    pub fn require_variant(&self, input: &Input) -> Result<(), String> {
        match &self.shader.variant {
            Some(name) if !self.db.resolver().settings(&input.path).variant_names.contains(name) => {
                Err(format!("the project of `{}` has no variant `{name}`", self.name(&input.path)))
            }
            _ => Ok(()),
        }
    }
}
