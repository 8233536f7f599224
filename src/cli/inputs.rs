//! Turns the paths on the command line into files of a database.

use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arguments::Shader;
use crate::base::config::{FILE_NAME, Family, Language, Options, ProjectFile};
use crate::base::db::{Content, Database, Db, File, Walk, par_map};
use crate::base::system::{self, MAX_FILE_BYTES, Native, System, normalize, too_large};
use crate::base::text::Encoding;
use crate::embed::{self, Finder};
use crate::ide::outline;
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
    pub directory: PathBuf,
    shader: Shader,
    /// Each file's path as it was given or found.
    names: FxHashMap<PathBuf, String>,
    /// The bytes of standard input, once it has been read.
    pub piped: Vec<u8>,
}

/// What a command wants from a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Shaders, and the host files that name one.
    Checking,
    /// Shaders, but none that lies outside the folder.
    Rewriting,
}

#[derive(Default)]
pub struct Expansion {
    pub inputs: Vec<Input>,
    /// Why some or all could not be listed.
    pub failures: Vec<String>,
}

impl Inputs {
    pub fn new(shader: &Shader) -> Result<Self, String> {
        Self::with(shader, shader.options(), Arc::new(Native))
    }

    pub fn with(shader: &Shader, options: Options, system: Arc<dyn System>) -> Result<Self, String> {
        let directory = system::current_dir().map_err(|error| format!("cannot find the working directory: {error}"))?;
        let db = Database::new(registry::grammar, system);
        db.resolver().set_folders(vec![directory.clone()]);
        db.resolver().set_top_layer(options, Some(directory.clone()));
        Ok(Self {
            db: ManuallyDrop::new(db),
            directory,
            shader: shader.clone(),
            names: FxHashMap::default(),
            piped: Vec::new(),
        })
    }

    /// Replaces the options that came from the command line.
    pub fn reconfigure(&mut self, options: Options) {
        self.db.resolver().set_top_layer(options, Some(self.directory.clone()));
        self.db.reconfigure();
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
            None if registry::is_shared_header(&*self.db, &path) => Family::C,
            None if path.ends_with(FILE_NAME)
                || embed::is_host(&path)
                || crate::host::is_source(&path)
                || !self.db.system().is_file(&path) =>
            {
                Family::Plain
            }
            None => return Err(format!("cannot tell the language of `{}`: pass --language", given.display())),
        };
        if let Some(language) = self.shader.language.filter(|it| Some(*it) != self.db.resolver().language(&path)) {
            let file = self.db.file(&path, family);
            self.db.set_language(file, Some(language));
        }
        Ok(Input { path, family })
    }

    fn standard_input(&mut self) -> Result<Input, String> {
        let path = self.absolute(&self.shader.stdin_path.clone().unwrap_or_else(|| "<stdin>".into()));
        let language = self.shader.language.or_else(|| self.db.resolver().language(&path));
        let language = language.ok_or("cannot tell the language of standard input: pass --language or --stdin-path")?;
        let mut bytes = Vec::new();
        let read = system::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
        read.and_then(|length| if length > MAX_FILE_BYTES { Err(too_large()) } else { Ok(()) })
            .map_err(|error| format!("cannot read standard input: {error}"))?;
        self.piped.clone_from(&bytes);
        let file = self.db.open_bytes(&path, language.family(), bytes);
        self.db.set_language(file, Some(language));
        Ok(Input { path, family: language.family() })
    }

    pub fn is_folder(&self, given: &Path) -> bool {
        given != Path::new(STANDARD_INPUT) && self.db.system().is_folder(&normalize(&self.directory.join(given)))
    }

    /// The file, or those in the folder at any depth, sorted. In a folder, `--language` picks those of its family.
    pub fn expand(&mut self, given: &Path, purpose: Purpose) -> Expansion {
        let mut expansion = Expansion::default();
        let paths =
            if self.is_folder(given) { self.list(given, purpose, &mut expansion.failures) } else { vec![given.into()] };
        for path in paths {
            let is_host =
                path != given && self.db.resolver().language(&normalize(&self.directory.join(&path))).is_none();
            match if is_host { Ok(self.plain(&path)) } else { self.file(&path) } {
                Ok(input) => expansion.inputs.push(input),
                Err(reason) => expansion.failures.push(reason),
            }
        }
        expansion
    }

    /// The paths start as `given` does.
    fn list(&mut self, given: &Path, purpose: Purpose, failures: &mut Vec<String>) -> Vec<PathBuf> {
        let root = self.absolute(given);
        let text_of = |path: &Path| self.db.system().read_text(path).unwrap_or_default();
        let holds_shaders =
            |path: &Path| embed::is_host(path) && !Finder::default().regions(path, &text_of(path)).is_empty();
        let is_wanted = |path: &Path| match self.db.resolver().language(path).map(Language::family) {
            Some(family) => self.shader.language.is_none_or(|language| language.family() == family),
            None => {
                purpose == Purpose::Checking && (crate::host::is_marked(self.db.system(), path) || holds_shaders(path))
            }
        };
        let walk = Walk { leaves_root: purpose == Purpose::Checking, ..Walk::new(self.db.resolver(), &is_wanted) };
        let found = walk.run(&root);
        failures
            .extend(found.unreadable.iter().map(|(path, error)| format!("cannot read `{}`: {error}", self.name(path))));
        if found.files.is_empty() && found.unreadable.is_empty() {
            let passed_over = "hidden, Git-ignored and excluded files are passed over";
            failures.push(format!("there is no shader in `{}`; {passed_over}", given.display()));
        }
        let shown = |path: &PathBuf| {
            let inner = path.strip_prefix(&root).unwrap_or(path);
            if given == Path::new(".") { inner.into() } else { given.join(inner) }
        };
        found.files.iter().map(shown).collect()
    }

    /// Makes a virtual file of each shader inside a host file.
    pub fn find_regions(&mut self, inputs: &[Input]) {
        let hosts: Vec<_> = inputs.iter().filter(|it| it.family == Family::Plain && embed::is_host(&it.path)).collect();
        let found = par_map(&*self.db, &hosts, |db, input| {
            let host = db.plain_file(&input.path);
            (host, Finder::default().regions(&input.path, host.text(db)))
        });
        found.into_iter().for_each(|(host, regions)| self.db.set_regions(host, regions));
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
        self.find_regions(std::slice::from_ref(&input));
        let file = Self::read(&*self.db, &input, &self.name(&input.path))?;
        self.require_sound_configuration(&input).map(|()| file)
    }

    /// The `shaderlens.toml` in force for an input, if there is one.
    pub fn configuration(&self, input: &Input) -> Option<File> {
        let path = self.db.resolver().settings(&input.path).root.join(FILE_NAME);
        Some(self.db.plain_file(&path)).filter(|file| file.exists(&*self.db))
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

    /// Headers and modules have no entry points, so it is enough that one of the files has the one of `--entry`.
    pub fn require_entry_point(&self, files: &[File]) -> Result<(), String> {
        let (Some(name), db) = (&self.shader.entry, &*self.db) else { return Ok(()) };
        let declares =
            |file: File| outline::flatten(&outline::items(db, file)).iter().any(|(item, _)| item.name == *name);
        let has_it = |&file: &File| {
            registry::of_file(db, file).is_some_and(|front_end| {
                front_end.entry_points(db, file).iter().any(|entry| entry.name == *name)
                    || front_end.included_files(db, file).into_iter().chain([file]).any(declares)
            })
        };
        if files.iter().flat_map(|file| file.shaders(db)).any(|shader| has_it(&shader)) {
            Ok(())
        } else {
            Err(format!("--entry names `{name}`, and no file has such a function"))
        }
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
