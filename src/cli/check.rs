//! `shaderlens check`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

use super::arguments::{Check, CheckFormat};
use super::inputs::{Input, Inputs, STANDARD_INPUT};
use super::{Outcome, Status, fail, note, print_json, print_styled, report, sarif};
use crate::base::db::{Db, Watcher, par_map};
use crate::base::diagnostic::Severity;
use crate::base::text::counted;
use crate::host;
use crate::ide::diagnostics::{self, Diagnostic};
use crate::languages::registry;

/// Fewer files are done before a progress bar could be read.
const FILES_FOR_PROGRESS: usize = 20;
/// One save is several events. A file that is written without pause must not hold the check up, though.
const SAVE_SETTLES: Duration = Duration::from_millis(30);
const MAX_EVENTS: usize = 100;

pub fn run(arguments: &Check) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    if arguments.watch { watch(arguments, &mut inputs) } else { once(arguments, &mut inputs) }
}

/// Ends only when it is interrupted.
fn watch(arguments: &Check, inputs: &mut Inputs) -> Outcome {
    if arguments.paths.iter().any(|path| path == Path::new(STANDARD_INPUT)) {
        return Err("standard input cannot be watched".into());
    }
    let (sender, changes) = std::sync::mpsc::channel();
    let mut watcher =
        Watcher::new(move |paths| _ = sender.send(paths)).map_err(|error| format!("cannot watch files: {error}"))?;
    let folders: Vec<_> =
        arguments.paths.iter().filter(|path| path.is_dir()).map(|path| inputs.absolute(path)).collect();
    loop {
        folders.iter().for_each(|folder| watcher.watch_tree(folder, &inputs.db));
        once(arguments, inputs).unwrap_or_else(|reason| fail(&reason));
        watcher.follow(&inputs.db);
        if inputs.db.refresh(&watcher.take_unsettled(), |_| false) {
            continue;
        }
        note("watching for changes");
        loop {
            let mut paths = changes.recv().map_err(|_| "the watcher stopped")?;
            paths.extend(std::iter::from_fn(|| changes.recv_timeout(SAVE_SETTLES).ok()).take(MAX_EVENTS).flatten());
            let is_new = |path: &PathBuf| path.is_dir() || inputs.db.resolver().language(path).is_some();
            watcher.renew(&inputs.db, &paths);
            if paths.iter().any(is_new) | inputs.db.refresh(&paths, |_| false) {
                break;
            }
        }
    }
}

fn once(arguments: &Check, inputs: &mut Inputs) -> Outcome {
    let (mut status, mut files, mut listed) = (Status::Clean, Vec::new(), FxHashSet::default());
    for path in &arguments.paths {
        match inputs.expand(path, host::is_marked) {
            Ok(found) => files.extend(found.into_iter().filter(|input| listed.insert(input.path.clone()))),
            Err(reason) => status = fail(&reason),
        }
    }
    files.iter().try_for_each(|input| inputs.require_variant(input))?;
    let named: Vec<_> = files.iter().map(|input| (input, inputs.name(&input.path))).collect();
    let db: &dyn Db = &*inputs.db;

    let progress = if files.len() < FILES_FOR_PROGRESS { ProgressBar::hidden() } else { progress_bar(files.len()) };
    let results = par_map(db, &named, |db, (input, name)| {
        let result = check_file(db, input, name);
        progress.inc(1);
        result
    });
    progress.finish_and_clear();

    let mut seen = FxHashSet::default();
    let configurations = files.iter().filter_map(|input| inputs.configuration(input)).filter(|file| seen.insert(*file));
    let mut diagnostics: Vec<_> = configurations.flat_map(|file| diagnostics::check(db, file)).collect();
    for result in results {
        match result {
            Ok(found) => diagnostics.extend(found),
            Err(reason) => status = fail(&reason),
        }
    }
    let checked: Vec<_> = files.iter().map(|input| db.file(&input.path, input.family)).collect();
    diagnostics.extend(diagnostics::sift(db, host::check(db, &checked)));
    // A header's mistake is found through every file that includes it.
    let mut seen = FxHashSet::default();
    diagnostics.retain(|one| {
        (arguments.hints || one.severity != Severity::Hint) && seen.insert((one.place, one.rule, one.message.clone()))
    });

    match arguments.format {
        CheckFormat::Human => print_styled(&report::human(inputs, &diagnostics))?,
        CheckFormat::Json => print_json(&report::json(inputs, &diagnostics))?,
        CheckFormat::Sarif => print_json(&sarif::log(inputs, &diagnostics))?,
    };
    if arguments.format == CheckFormat::Human && status != Status::Failed {
        note(&summary(files.len(), &diagnostics));
    }
    if arguments.unknown_share {
        note(&unknown_share(db, &files));
    }
    Ok(status.max(report::status(&diagnostics)))
}

fn check_file(db: &dyn Db, input: &Input, name: &str) -> Result<Vec<Diagnostic>, String> {
    let check = || Inputs::read(db, input, name).map(|file| diagnostics::check(db, file));
    catch_unwind(AssertUnwindSafe(check))
        .unwrap_or_else(|_| Err(format!("an internal error stopped the check of `{name}`; please report it")))
}

/// It is drawn only if standard error is a terminal.
fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("checking {wide_bar} {pos}/{len}");
    ProgressBar::new(files as u64).with_style(style.expect("the template is well formed"))
}

fn summary(files: usize, diagnostics: &[Diagnostic]) -> String {
    let count = |severity| diagnostics.iter().filter(|one| one.severity == severity).count();
    let (errors, warnings) = (counted(count(Severity::Error), "error"), counted(count(Severity::Warning), "warning"));
    format!("checked {}: {errors}, {warnings}", counted(files, "file"))
}

fn unknown_share(db: &dyn Db, files: &[Input]) -> String {
    let counts = par_map(db, files, |db, input| {
        let file = db.file(&input.path, input.family);
        registry::of_file(db, file).map_or((0, 0), |front_end| front_end.expression_census(db, file))
    });
    let (unknown, all) = counts.iter().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    format!("{unknown} of {all} expressions have an unknown type ({:.2}%)", 100.0 * unknown as f64 / all.max(1) as f64)
}
