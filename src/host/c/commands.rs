//! The macros and include paths that `compile_commands.json` gives a C or C++ file.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::base::db::{Db, File};
use crate::base::system::normalize;
use crate::host::Syntax;

const PLACES: [&str; 2] = ["compile_commands.json", "build/compile_commands.json"];

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// Each macro's name and replacement.
    pub defines: Vec<(String, String)>,
    pub search_paths: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

#[derive(Default, PartialEq, Eq)]
struct Commands {
    by_file: FxHashMap<PathBuf, Options>,
    /// What holds for a header, which any of them may include.
    shared: Option<Options>,
}

pub fn options_for(db: &dyn Db, host: File) -> Option<&Options> {
    let root = &host.settings(db).root;
    let database = PLACES.iter().map(|place| db.plain_file(&root.join(place))).find(|file| file.exists(db))?;
    let commands = commands(db, database);
    commands.by_file.get(host.path(db)).or(commands.shared.as_ref())
}

#[salsa::tracked(returns(ref))]
fn commands(db: &dyn Db, database: File) -> Commands {
    let listed: Vec<Command> = serde_json::from_str(database.text(db)).unwrap_or_default();
    let mut commands = Commands::default();
    for command in listed.iter().filter(|it| matches!(Syntax::of(&it.file), Some(Syntax::C | Syntax::Cpp))) {
        let folder = normalize(&database.path(db).with_file_name("").join(&command.directory));
        let options = Options::of(command, &folder);
        commands.shared.get_or_insert_with(|| options.clone()).meet(&options);
        let own = commands.by_file.entry(normalize(&folder.join(&command.file)));
        own.and_modify(|earlier| earlier.meet(&options)).or_insert(options);
    }
    commands
}

impl Options {
    fn of(command: &Command, folder: &Path) -> Self {
        // On Windows a backslash separates folders, and escapes only a quote.
        let split = |line: &String| shlex::split(&line.replace('\\', "\\\\").replace("\\\\\"", "\\\""));
        let words = command.arguments.clone().or_else(|| split(command.command.as_ref()?)).unwrap_or_default();
        // Elsewhere a word that starts with a slash is a path.
        let is_msvc = words.first().is_some_and(|it| it.to_ascii_lowercase().trim_end_matches(".exe").ends_with("cl"));
        let (mut options, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            let flag = word.strip_prefix('-').or(word.strip_prefix('/').filter(|_| is_msvc));
            let Some((letter @ ("D" | "U" | "I"), joined)) = flag.and_then(|flag| flag.split_at_checked(1)) else {
                continue;
            };
            let value = if joined.is_empty() { words.next().map_or("", String::as_str) } else { joined };
            if letter == "I" {
                options.search_paths.push(normalize(&folder.join(value)));
                continue;
            }
            let (name, replacement) = value.split_once('=').unwrap_or((value, "1"));
            options.defines.retain(|(earlier, _)| earlier != name);
            options.defines.extend((letter == "D").then(|| (name.into(), replacement.into())));
        }
        options
    }

    /// Keeps the macros on which both agree, and the paths of either.
    fn meet(&mut self, other: &Self) {
        self.defines.retain(|define| other.defines.contains(define));
        for path in &other.search_paths {
            if !self.search_paths.contains(path) {
                self.search_paths.push(path.clone());
            }
        }
    }
}
