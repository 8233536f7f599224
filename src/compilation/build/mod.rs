//! Finds the compiler's command in a project's build. None of it is run.
//!
//! The readers know words, strings and variables, and no more of any language. A build's flags are nearly always
//! literals, and hundreds of files must be looked through before the first diagnostic.

mod branches;
mod code;
mod command;
mod data;
mod libraries;
pub mod macros;
mod scripts;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use self::command::{Command, Reader};
use super::flags::{Flag, Meaning};
use super::neighbours::{distance, files_under, neighbourhood};
use super::{Fact, compiles};
use crate::base::config::{Compiler, Family, Language};
use crate::base::db::{Content, Db, File};

/// Those nearest to the top are read.
const MAX_BUILD_FILES: usize = 1500;
const MAX_HOST_FILES: usize = 300;
/// Host code is read only if its path has one of these.
const HOST_WORDS: [&str; 11] =
    ["shader", "slang", "compil", "program", "dxc", "device", "pipeline", "render", "main", "app", "context"];
/// A listing passes over these, since they are hidden or ignored.
const UNLISTED: [&str; 4] =
    [".vscode/tasks.json", ".vscode/settings.json", "compile_commands.json", "build/compile_commands.json"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    CMake,
    /// Shell, batch, PowerShell and Make.
    Script,
    /// A build that is written in a programming language.
    Program,
    /// The program that loads the shaders.
    Host,
    Json,
    MsBuild,
}

fn kind_of(path: &Path) -> Option<Kind> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    Some(match (name.as_str(), name.rsplit_once('.').map_or("", |(_, extension)| extension)) {
        ("cmakelists.txt", _) | (_, "cmake") => Kind::CMake,
        ("makefile" | "gnumakefile" | "justfile", _) | (_, "mk" | "sh" | "bash" | "bat" | "cmd" | "ps1") => {
            Kind::Script
        }
        ("meson.build" | "build.rs" | "build.zig" | "sconstruct" | "sconscript" | "xmake.lua" | "premake5.lua", _) => {
            Kind::Program
        }
        (_, "py") => Kind::Program,
        ("compile_commands.json" | "tasks.json" | "settings.json" | "package.json", _) => Kind::Json,
        (_, "vcxproj" | "vcxitems" | "csproj" | "props" | "targets") => Kind::MsBuild,
        (_, "c" | "cc" | "cpp" | "cxx" | "h" | "hpp" | "rs" | "cs" | "mm" | "zig") => Kind::Host,
        _ => return None,
    })
}

/// An error is a clause that says why the file cannot be read.
#[salsa::tracked]
fn commands_in(db: &dyn Db, file: File) -> Result<Vec<Command>, String> {
    if let Content::Refused(reason) = file.content(db) {
        return Err(reason.clone());
    }
    let (path, text) = (file.path(db), file.text(db));
    let Some(kind) = kind_of(path).filter(|_| command::mentions_a_compiler(text)) else { return Ok(Vec::new()) };
    let reader = Reader::new(path, &file.settings(db).root, text);
    let mut commands = match kind {
        Kind::CMake => scripts::cmake(&reader),
        Kind::Script => scripts::shell(&reader, text, 1),
        Kind::Program | Kind::Host => code::commands(&reader),
        Kind::Json => data::json(&reader)?,
        Kind::MsBuild => data::msbuild(&reader)?,
    };
    if matches!(kind, Kind::Program | Kind::Host) {
        commands.extend(libraries::slang_session(&reader));
    }
    Ok(commands)
}

/// Those under `folder`, and those that lie directly in a folder above it, up to `root`.
#[salsa::tracked(returns(deref))]
fn build_files(db: &dyn Db, folder: PathBuf, root: PathBuf) -> Vec<File> {
    let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(&root));
    let above = above
        .flat_map(|above| db.entries(above).iter().filter(|it| !it.is_folder()).map(move |it| above.join(&it.name)));
    let mut paths: Vec<_> = files_under(db, &folder).iter().filter(|path| kind_of(path).is_some()).cloned().collect();
    paths.extend(above.chain(UNLISTED.map(|name| root.join(name))));
    paths.retain(|path| !distance(&root, path).is_in_a_copy || path.ends_with("build/compile_commands.json"));
    paths.sort_by_cached_key(|path| (path.components().count(), path.clone()));
    paths.dedup();

    let may_compile = |path: &&PathBuf| {
        let inner = path.strip_prefix(&root).unwrap_or(path);
        let name =
            inner.iter().rev().take(2).map(|part| part.to_string_lossy().to_ascii_lowercase()).collect::<String>();
        HOST_WORDS.iter().any(|word| name.contains(word))
    };
    let builds = paths.iter().filter(|path| kind_of(path).is_some_and(|kind| kind != Kind::Host)).take(MAX_BUILD_FILES);
    let mut hosts: Vec<_> = paths.iter().filter(|path| kind_of(path) == Some(Kind::Host)).collect();
    if hosts.len() > MAX_HOST_FILES {
        hosts.retain(may_compile);
    }
    builds.chain(hosts.into_iter().take(MAX_HOST_FILES)).map(|path| db.plain_file(path)).collect()
}

/// A command, with the folder of the shaders that it may be for: the nearest one above it that holds any.
#[derive(PartialEq, Eq)]
struct Scoped {
    scope: PathBuf,
    /// A library's options may lie anywhere in the program, and serve all of its shaders.
    is_in_host: bool,
    command: Command,
}

#[salsa::tracked(returns(deref))]
fn commands_under(db: &dyn Db, folder: PathBuf, root: PathBuf) -> Vec<Scoped> {
    let mut found = Vec::new();
    for &file in build_files(db, folder.clone(), root.clone()) {
        let Ok(commands) = commands_in(db, file).as_ref().map(Vec::as_slice) else { continue };
        if commands.is_empty() {
            continue;
        }
        let shaders = db.project_files(&folder, crate::base::db::Selection::Shaders(Family::C));
        let holds_one = |above: &&Path| {
            shaders.get(shaders.partition_point(|it| it.as_path() < *above)).is_some_and(|it| it.starts_with(above))
        };
        let scope = file.path(db).ancestors().skip(1).find(holds_one).unwrap_or(&root);
        found.extend(commands.iter().map(|command| Scoped {
            scope: scope.into(),
            is_in_host: kind_of(file.path(db)) == Some(Kind::Host),
            command: command.clone(),
        }));
    }
    found
}

/// Each with the reason, as a clause.
pub fn unreadable_build_files(db: &dyn Db, shader: File) -> Vec<(&Path, &str)> {
    let files = build_files(db, neighbourhood(db, shader).into(), shader.settings(db).root.clone());
    files.iter().filter_map(|&file| Some((file.path(db), commands_in(db, file).as_ref().err()?.as_str()))).collect()
}

pub(super) struct Found {
    pub compiler: Fact<Compiler>,
    pub flags: Vec<Flag>,
    /// Where its relative paths start.
    pub folder: PathBuf,
    /// No flag that moves a number was left out for being in doubt.
    pub is_whole: bool,
}

/// Those that may be for a file which no command names: the nearest.
fn nearest<'a>(path: &Path, candidates: Vec<&'a Scoped>) -> Vec<&'a Command> {
    let rank = |it: &Scoped| (!path.starts_with(&it.scope), distance(path, &it.scope));
    let reaching: Vec<_> = candidates.into_iter().filter(|it| it.is_in_host || path.starts_with(&it.scope)).collect();
    let best = reaching.iter().map(|it| rank(it)).min();
    reaching.into_iter().filter(|it| Some(rank(it)) == best).map(|it| &it.command).collect()
}

/// The commands that name the file speak for it, else those nearest to it. Only what they all agree on is taken.
pub(super) fn command_for(db: &dyn Db, file: File, language: Language, chosen: Option<Compiler>) -> Option<Found> {
    let path = file.path(db);
    let all = commands_under(db, neighbourhood(db, file).into(), file.settings(db).root.clone());
    let fits = |it: &&Scoped| {
        chosen.map_or(compiles(it.command.compiler.value, language), |chosen| it.command.compiler.value == chosen)
    };
    let mut commands: Vec<_> =
        all.iter().filter(fits).filter(|it| it.command.names(path, &it.scope)).map(|it| &it.command).collect();
    let is_named = !commands.is_empty();
    if !is_named {
        // Slang's presence says little about the HLSL beside it.
        let is_open = language == Language::Hlsl && chosen.is_none();
        let may_build =
            |it: &&Scoped| !is_open || it.command.compiler.value != Compiler::Slangc || it.command.may_take_hlsl();
        commands = nearest(path, all.iter().filter(fits).filter(may_build).collect());
    }
    let first = *commands.iter().min_by_key(|command| command.compiler.value == Compiler::Slangc)?;
    let has_one_compiler = commands.iter().all(|command| command.compiler.value == first.compiler.value);
    if !has_one_compiler && language == Language::Glsl {
        return None;
    }
    commands.retain(|command| command.compiler.value == first.compiler.value);

    // A command for Direct3D has no say about Vulkan's flags, so one for Vulkan has all that can be shared.
    let fullest = commands.iter().copied().find(|command| command.may_be_for_vulkan()).unwrap_or(first);
    let agrees = |command: &Command, flag: &Flag| {
        flag.name.starts_with("-fvk-") && !command.may_be_for_vulkan()
            || command.flags.iter().any(|other| other.equals(flag))
    };
    let is_about_one_file = |flag: &Flag| matches!(flag.meaning, Meaning::Entry | Meaning::Stage | Meaning::Profile);
    let mut flags = fullest.flags.clone();
    flags.retain(|flag| commands.iter().all(|command| agrees(command, flag)) && (is_named || !is_about_one_file(flag)));
    let is_dropped = |flag: &Flag| flag.moves_numbers() && !flags.iter().any(|kept| kept.equals(flag));
    let is_whole = !commands.iter().any(|command| command.has_doubts || command.flags.iter().any(is_dropped));
    Some(Found { compiler: fullest.compiler.clone(), flags, folder: fullest.folder.clone(), is_whole })
}
