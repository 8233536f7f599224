//! `shaderlens check`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::arguments::{Check, CheckFormat};
use super::inputs::{Expansion, Input, Inputs, Purpose, STANDARD_INPUT};
use super::output::{Outcome, Status, fail, note, print, print_json, print_styled};
use super::progress::Progress;
use super::{github, report, sarif, variants};
use crate::base::db::{Db, par_map};
use crate::base::diagnostic::Severity;
use crate::base::system::Watched;
use crate::base::text::counted;
use crate::host;
use crate::ide::diagnostics::{self, Diagnostic};
use crate::languages::{Census, registry};

/// One save is several events. A file that is written without pause must not hold the check up, though.
const SAVE_SETTLES: Duration = Duration::from_millis(30);
const MAX_EVENTS: usize = 100;

pub fn run(arguments: &Check) -> Outcome {
    if arguments.watch {
        watch(arguments)
    } else {
        once(arguments, &mut Inputs::new(&arguments.shader)?).map(|run| run.status)
    }
}

struct Run {
    status: Status,
    /// The files that the arguments led to.
    listed: Vec<PathBuf>,
}

/// Ends only when it is interrupted.
fn watch(arguments: &Check) -> Outcome {
    if arguments.paths.iter().any(|path| path == Path::new(STANDARD_INPUT)) {
        return Err("standard input cannot be watched".into());
    }
    if cfg!(target_family = "wasm") {
        return Err("the WebAssembly build cannot watch files".into());
    }
    let (sender, changes) = std::sync::mpsc::channel();
    let system = Arc::new(Watched::new(move |paths| _ = sender.send(paths)));
    let mut inputs = Inputs::with(&arguments.shader, arguments.shader.options(), system)?;
    loop {
        let listed = once(arguments, &mut inputs)?.listed;
        note("watching for changes");
        loop {
            let mut paths: Vec<PathBuf> = changes.recv().map_err(|_| "the watcher stopped")?;
            paths.extend(std::iter::from_fn(|| changes.recv_timeout(SAVE_SETTLES).ok()).take(MAX_EVENTS).flatten());
            let has_changed = inputs.db.refresh(&paths).has_changed;
            if has_changed || !list(arguments, &mut inputs).inputs.iter().map(|input| &input.path).eq(&listed) {
                break;
            }
        }
    }
}

/// Each file once.
fn list(arguments: &Check, inputs: &mut Inputs) -> Expansion {
    let (mut all, mut seen) = (Expansion::default(), FxHashSet::default());
    for path in &arguments.paths {
        let found = inputs.expand(path, Purpose::Checking);
        all.inputs.extend(found.inputs.into_iter().filter(|input| seen.insert(input.path.clone())));
        all.failures.extend(found.failures);
    }
    all
}

fn once(arguments: &Check, inputs: &mut Inputs) -> Result<Run, String> {
    let Expansion { inputs: files, mut failures } = list(arguments, inputs);
    inputs.find_regions(&files);
    failures.extend(files.iter().find_map(|input| inputs.require_variant(input).err()));
    let mut diagnose = |inputs: &Inputs| diagnose(arguments, inputs, &files, &mut failures);
    let diagnostics = match arguments.all_variants {
        true => variants::check_all(inputs, &arguments.shader.options(), &files, diagnose),
        false => diagnose(inputs),
    };
    let db: &dyn Db = &*inputs.db;
    let checked: Vec<_> = files.iter().map(|input| db.file(&input.path, input.family)).collect();

    let mut status = report::status(&diagnostics);
    // An error may be what hides the function.
    if status == Status::Clean && failures.is_empty() {
        failures.extend(inputs.require_entry_point(&checked).err());
    }
    failures.iter().for_each(|reason| status = fail(reason));

    match arguments.format {
        CheckFormat::Human => print_styled(&report::human(inputs, &diagnostics))?,
        CheckFormat::Json => print_json(&report::json(inputs, &diagnostics))?,
        CheckFormat::Github => print(github::annotations(inputs, &diagnostics))?,
        CheckFormat::Sarif => print_json(&sarif::log(inputs, &diagnostics, &failures))?,
    };
    if matches!(arguments.format, CheckFormat::Human | CheckFormat::Github) && status != Status::Failed {
        note(&summary(files.len(), &diagnostics));
    }
    if arguments.unknown_share {
        note(&unknown_share(db, &files));
    }
    Ok(Run { status, listed: files.into_iter().map(|input| input.path).collect() })
}

fn diagnose(arguments: &Check, inputs: &Inputs, files: &[Input], failures: &mut Vec<String>) -> Vec<Diagnostic> {
    let named: Vec<_> = files.iter().map(|input| (input, inputs.name(&input.path))).collect();
    let db: &dyn Db = &*inputs.db;

    let progress = Progress::new(files.len());
    let results = par_map(db, &named, |db, (input, name)| {
        let result = check_file(db, input, name);
        progress.advance();
        result
    });
    progress.finish();

    let mut seen = FxHashSet::default();
    let configurations = files.iter().filter_map(|input| inputs.configuration(input)).filter(|file| seen.insert(*file));
    let mut diagnostics: Vec<_> = configurations.flat_map(|file| diagnostics::check(db, file)).collect();
    for result in results {
        match result {
            Ok(found) => diagnostics.extend(found),
            Err(reason) if failures.contains(&reason) => {}
            Err(reason) => failures.push(reason),
        }
    }
    let checked: Vec<_> = files.iter().map(|input| db.file(&input.path, input.family)).collect();
    diagnostics.extend(diagnostics::sift(db, host::check(db, &checked)));
    // A header's mistake is found through every file that includes it.
    let mut seen = FxHashSet::default();
    diagnostics.retain(|one| {
        (arguments.hints || one.severity != Severity::Hint) && seen.insert((one.place, one.rule, one.message.clone()))
    });
    diagnostics
}

fn check_file(db: &dyn Db, input: &Input, name: &str) -> Result<Vec<Diagnostic>, String> {
    let check = || Inputs::read(db, input, name).map(|file| diagnostics::check(db, file));
    catch_unwind(AssertUnwindSafe(check))
        .unwrap_or_else(|_| Err(format!("an internal error stopped the check of `{name}`; please report it")))
}

fn summary(files: usize, diagnostics: &[Diagnostic]) -> String {
    let count = |severity| diagnostics.iter().filter(|one| one.severity == severity).count();
    let (errors, warnings) = (counted(count(Severity::Error), "error"), counted(count(Severity::Warning), "warning"));
    format!("checked {}: {errors}, {warnings}", counted(files, "file"))
}

fn unknown_share(db: &dyn Db, files: &[Input]) -> String {
    let counts = par_map(db, files, |db, input| {
        let file = db.file(&input.path, input.family);
        registry::of_file(db, file).map(|front_end| front_end.expression_census(db, file))
    });
    let Census { unknown, all } = counts.into_iter().flatten().sum();
    format!("{unknown} of {all} expressions have an unknown type ({:.2}%)", 100.0 * unknown as f64 / all.max(1) as f64)
}
