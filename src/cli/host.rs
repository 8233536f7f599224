//! `shaderlens host`.

use rustc_hash::FxHashSet;

use super::arguments::{Format, Host};
use super::inputs::Inputs;
use super::inspect::report_errors;
use super::output::{Outcome, Status, note, print_json, print_styled};
use super::report;
use crate::base::db::Db;
use crate::base::text::counted;
use crate::host::{self, Comparison, Failure, Pair, Verdict};
use crate::ide::diagnostics;

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    diagnostics: report::Json<'a>,
    pairs: &'a [Comparison],
}

pub fn run(arguments: &Host) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let input = inputs.plain(&arguments.host_file);
    let name = inputs.name(&input.path);
    if !host::is_source(&input.path) {
        return Err(format!("`{name}` is not named like Rust, C or C++; the host file comes before the shader"));
    }
    inputs.require_sound_configuration(&input)?;
    let shader = inputs.shader(&arguments.shader_file)?;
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
            let count = |verdict| pairs.iter().filter(|pair| pair.verdict == verdict).count();
            let [same, different, unknown] = [Verdict::Same, Verdict::Different, Verdict::Unknown].map(count);
            note(&format!(
                "compared {}: {same} same, {different} different, {unknown} unknown",
                counted(pairs.len(), "struct")
            ));
        }
    }
    Ok(status.max(report::status(&diagnostics)))
}
