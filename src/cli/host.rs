//! `shaderlens host`.

use rustc_hash::FxHashSet;

use super::arguments::{Format, Host};
use super::inputs::Inputs;
use super::inspect::report_errors;
use super::output::{Outcome, Status, note, print_json, print_styled};
use super::{report, survey};
use crate::base::db::Db;
use crate::host::{self, Comparison, Failure, Pair};
use crate::ide::diagnostics;

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    diagnostics: report::Json<'a>,
    pairs: &'a [Comparison],
}

pub fn run(arguments: &Host) -> Outcome {
    let (Some(host_file), Some(shader_file)) = (&arguments.host_file, &arguments.shader_file) else {
        return survey::run(arguments);
    };
    let mut inputs = Inputs::new(&arguments.shader)?;
    let input = inputs.plain(host_file);
    let name = inputs.name(&input.path);
    if !host::is_source(&input.path) {
        return Err(format!("`{name}` is not named like {}; the host file comes before the shader", host::LANGUAGES));
    }
    inputs.require_sound_configuration(&input)?;
    let shader = inputs.shader(shader_file)?;
    let db: &dyn Db = &*inputs.db;
    let pair = Pair { host: Inputs::read(db, &input, &name)?, shader, rules: arguments.rules };
    let status = report_errors(&inputs, shader);

    let outcome = match arguments.name.as_deref().map(|name| name.split_once('=').unwrap_or((name, name))) {
        Some((in_host, in_shader)) => pair.named(db, in_host, in_shader),
        None => pair.namesakes(db),
    };
    let (pairs, unreadable) = match outcome {
        Ok(pairs) => (pairs, None),
        Err(Failure::Unreadable(diagnostic)) => (Vec::new(), Some(*diagnostic)),
        Err(Failure::Missing(_)) if status == Status::ErrorsFound => (Vec::new(), None),
        Err(Failure::Missing(sentence)) => return Err(sentence),
    };
    // A nested struct's difference is found through its holder too.
    let mut seen = FxHashSet::default();
    let diagnostics = pairs.iter().filter_map(|pair| pair.diagnostic.clone()).chain(unreadable);
    let diagnostics =
        diagnostics::sift(db, diagnostics.filter(|one| seen.insert((one.place, one.message.clone()))).collect());

    match arguments.format {
        Format::Json => _ = print_json(&Json { diagnostics: report::json(&inputs, &diagnostics), pairs: &pairs })?,
        Format::Human => {
            print_styled(&report::human(&inputs, &diagnostics))?;
            note(&survey::summary(&pairs));
        }
    }
    Ok(status.max(report::status(&diagnostics)))
}
