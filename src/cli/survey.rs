//! `shaderlens host` without a shader: the pairs and pipelines of a project.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::arguments::{Format, Host};
use super::inputs::Inputs;
use super::output::{Outcome, note, print, print_json, print_styled};
use super::report::{self, printable};
use crate::base::db::{Db, Walk};
use crate::base::text::counted;
use crate::host::{self, Census, Comparison, Verdict};
use crate::ide::diagnostics;

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    diagnostics: report::Json<'a>,
    pairs: Vec<Row<'a>>,
    pipelines: Census,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    pair: &'a Comparison,
    host_file: String,
    line: u32,
    shader_file: String,
}

pub fn run(arguments: &Host) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let given = arguments.host_file.as_deref().unwrap_or(Path::new("."));
    let input = inputs.plain(given);
    let db: &dyn Db = &*inputs.db;
    if !db.system().is_folder(&input.path) {
        return Err(format!("`{}` is no folder; to compare a host file, name its shader after it", given.display()));
    }
    let list = |is_wanted: &dyn Fn(&Path) -> bool| Walk::new(db.resolver(), is_wanted).run(&input.path).files;
    let (hosts, shaders) = (list(&host::is_source), list(&|path| db.resolver().language(path).is_some()));
    let survey = host::survey(db, &hosts, &shaders);
    let mut seen = FxHashSet::default();
    let diagnostics = survey.diagnostics.into_iter().filter(|one| seen.insert((one.place, one.message.clone())));
    let diagnostics = diagnostics::sift(db, diagnostics.collect());

    let rows = survey.pairs.iter().map(|pair| Row {
        pair,
        host_file: inputs.name(pair.place.file.path(db)),
        line: pair.place.file.source(db).line_of(pair.place.range.start()) + 1,
        shader_file: inputs.name(pair.shader_file.path(db)),
    });
    let (pairs, pipelines): (Vec<_>, _) = (rows.collect(), survey.pipelines);
    match arguments.format {
        Format::Json => _ = print_json(&Json { diagnostics: report::json(&inputs, &diagnostics), pairs, pipelines })?,
        Format::Human => {
            print_styled(&report::human(&inputs, &diagnostics))?;
            print(printable(&pairs.iter().map(Row::line).collect::<String>()))?;
            let all = counted(pipelines.all, "pipeline");
            note(&format!("{}; checked {} of {all}", summary(&survey.pairs), pipelines.checked));
        }
    }
    Ok(report::status(&diagnostics))
}

impl Row<'_> {
    fn line(&self) -> String {
        let Self { pair: Comparison { host, shader, verdict, evidence, .. }, host_file, line, shader_file } = self;
        format!(
            "{:<9}  {host} ({host_file}:{line}) and {shader} ({shader_file}), {}\n",
            verdict.name(),
            evidence.phrase()
        )
    }
}

pub fn summary(pairs: &[Comparison]) -> String {
    let count = |verdict| pairs.iter().filter(|pair| pair.verdict == verdict).count();
    let [same, different, unknown] = [Verdict::Same, Verdict::Different, Verdict::Unknown].map(count);
    format!("compared {}: {same} same, {different} different, {unknown} unknown", counted(pairs.len(), "struct"))
}
