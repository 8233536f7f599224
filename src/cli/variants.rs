//! `check --all-variants`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::inputs::{Input, Inputs};
use crate::base::config::{Options, Target};
use crate::base::db::Db;
use crate::ide::diagnostics::Diagnostic;

/// Checks under each variant and target of the files' projects. What does not arise in all says where it does.
pub fn check_all(
    inputs: &mut Inputs,
    options: &Options,
    files: &[Input],
    mut check: impl FnMut(&Inputs) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let settings: Vec<_> = files.iter().map(|input| inputs.db.resolver().settings(&input.path)).collect();
    let mut variants: BTreeSet<_> = settings.iter().flat_map(|it| it.variant_names.iter().cloned().map(Some)).collect();
    // A project that names no variant as its default is also built without one.
    variants.extend((variants.is_empty() || settings.iter().any(|it| it.variant.is_none())).then_some(None));
    let listed = settings.iter().flat_map(|it| &it.targets).filter(|_| options.target.is_none());
    let mut targets: BTreeSet<Option<Target>> = listed.copied().map(Some).collect();
    targets.extend(targets.is_empty().then_some(options.target));

    let (mut found, mut positions) = (Vec::<(Diagnostic, Vec<String>)>::new(), FxHashMap::default());
    for (variant, &target) in variants.iter().flat_map(|variant| targets.iter().map(move |target| (variant, target))) {
        inputs.reconfigure(Options { variant: variant.clone(), target, ..options.clone() });
        let in_variant = variant.as_ref().map_or("with no variant".into(), |name| format!("in the variant `{name}`"));
        let for_target = target.filter(|_| targets.len() > 1).map(|target| format!("for `{}`", target.name()));
        let name =
            (variants.len() > 1).then_some(in_variant).into_iter().chain(for_target).collect::<Vec<_>>().join(" ");
        for diagnostic in check(inputs) {
            let position = *positions
                .entry((diagnostic.place, diagnostic.rule, diagnostic.message.clone()))
                .or_insert(found.len());
            found.extend((position == found.len()).then(|| (diagnostic, Vec::new())));
            found[position].1.push(name.clone());
        }
    }
    inputs.reconfigure(options.clone());
    let name_them = |(mut diagnostic, names): (Diagnostic, Vec<String>)| {
        if names.len() < variants.len() * targets.len() {
            diagnostic.message += &format!("\nthis arises {}", names.join(", and "));
        }
        diagnostic
    };
    found.into_iter().map(name_them).collect()
}
