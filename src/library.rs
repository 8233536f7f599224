//! The interface for build scripts.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::config::{FILE_NAME, ProjectFile};
use crate::base::db::{Database, Db};
use crate::base::diagnostic::Severity;
use crate::base::system::{self, Native, normalize};
use crate::base::text::Encoding;
use crate::ide::{diagnostics, reflection};
use crate::languages::registry;

/// A shader that has been read and checked, under the `shaderlens.toml` above it if there is one.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let shader = shaderlens::Shader::read("src/lit.wgsl")?;
/// for file in shader.files() {
///     println!("cargo::rerun-if-changed={}", file.display());
/// }
/// for diagnostic in shader.diagnostics() {
///     println!("cargo::warning={diagnostic}");
/// }
/// let json = shader.reflect()?;
/// # Ok(())
/// # }
/// ```
pub struct Shader {
    diagnostics: Vec<Diagnostic>,
    files: Vec<PathBuf>,
    reflection: Result<String, String>,
    #[cfg(feature = "host")]
    structs: Vec<crate::reflect::StructInfo>,
    #[cfg(feature = "host")]
    interface: crate::host::Interface,
}

/// An error or a warning. It is displayed as `file:line:column: error[code]: message`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The shader, or a file that it includes.
    pub file: PathBuf,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// Else it is a warning.
    pub is_error: bool,
    /// The rule's stable name.
    pub code: &'static str,
    /// One sentence.
    pub message: String,
}

/// Why a shader could not be read, reflected or written.
#[derive(Clone, Debug)]
pub struct Error(String);

impl Shader {
    /// Fails if the file or its configuration cannot be read. A shader with errors is read all the same.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let given = path.as_ref();
        let failure = |reason: String| Error(format!("cannot read `{}`: {reason}", given.display()));
        let path = normalize(&std::path::absolute(given).map_err(|error| failure(error.to_string()))?);
        // Queries need a larger stack than the caller's.
        let worker = system::spawn(move || Self::read_here(&path)).map_err(|error| failure(error.to_string()))?;
        worker.join().unwrap_or_else(|_| Err("an internal error; please report it".into())).map_err(failure)
    }

    fn read_here(path: &Path) -> Result<Self, String> {
        let db = Database::new(registry::grammar, Arc::new(Native));
        db.resolver().set_folders(system::current_dir().into_iter().collect());
        db.system().read(path).map_err(|error| error.to_string())?;
        let language = db.resolver().language(path).ok_or("its name shows no shading language")?;
        let file = db.file(path, language.family());
        let configuration = db.plain_file(&file.settings(&db).root.join(FILE_NAME));
        if ProjectFile::parse(configuration.text(&db)).is_err() {
            return Err(format!(
                "`{}` has a mistake, which `shaderlens check` shows",
                configuration.path(&db).display()
            ));
        }
        let found = diagnostics::check(&db, file).into_iter();
        let found = found.filter(|one| matches!(one.severity, Severity::Error | Severity::Warning));
        Ok(Self {
            diagnostics: found.map(|one| Diagnostic::located(&db, one)).collect(),
            reflection: reflection::document(&db, file),
            #[cfg(feature = "host")]
            structs: crate::ide::layouts::structs(&db, file, None, None)?,
            #[cfg(feature = "host")]
            interface: crate::host::Interface::of(&db, file),
            // Last, so that it holds all that the others read.
            files: db.files().into_iter().filter(|it| it.exists(&db)).map(|it| it.path(&db).to_path_buf()).collect(),
        })
    }

    /// What `shaderlens check` reports of the shader itself.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that were read: the shader, what it imports and includes, and its configuration.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Fails with the first error, if there is one.
    pub fn check(&self) -> Result<(), Error> {
        self.diagnostics.iter().find(|one| one.is_error).map_or(Ok(()), |first| Err(Error(first.to_string())))
    }

    /// The JSON of `shaderlens reflect`. Fails if the shader has an error.
    pub fn reflect(&self) -> Result<String, Error> {
        self.check()?;
        self.reflection.clone().map_err(Error)
    }

    /// The code of `shaderlens emit --module`. Fails if the shader has an error.
    #[cfg(feature = "host")]
    pub fn emit(&self, to: crate::HostLanguage, library: Option<crate::Library>) -> Result<String, Error> {
        self.check()?;
        crate::host::emit_module(&self.structs, &self.interface, crate::host::Format { to, library }).map_err(Error)
    }
}

impl Diagnostic {
    fn located(db: &dyn Db, found: diagnostics::Diagnostic) -> Self {
        let start = found.place.file.source(db).position(found.place.range.start(), Encoding::Characters);
        Self {
            file: found.place.file.path(db).to_path_buf(),
            line: start.line + 1,
            column: start.column + 1,
            is_error: found.severity == Severity::Error,
            code: found.rule.code,
            message: found.message,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { file, line, column, code, message, .. }, severity) =
            (self, if self.is_error { "error" } else { "warning" });
        write!(f, "{}:{line}:{column}: {severity}[{code}]: {message}", file.display())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
