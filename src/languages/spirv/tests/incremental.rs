use std::sync::Arc;

use super::{FILE, SAMPLE, project};
use crate::base::text::range_of;
use crate::languages::spirv::analysis::text;
use crate::testing::Project;

/// What an edit has checked again, and the codes that are then reported.
fn after(project: &mut Project, old: &str, new: &str) -> (Vec<&'static str>, Vec<&'static str>) {
    let before = text(&project.db, project.file(FILE));
    project.replace(FILE, old, new);
    let now = text(&project.db, project.file(FILE));
    let functions = before.functions.iter().zip(&now.functions).zip(["soften", "main"]);
    let mut checked: Vec<_> = functions.filter(|((a, b), _)| !Arc::ptr_eq(a, b)).map(|(_, name)| name).collect();
    checked.extend((!Arc::ptr_eq(&before.linkage, &now.linkage)).then_some("linkage"));
    (checked, project.diagnostics(FILE).iter().map(|found| found.rule.code).collect())
}

#[test]
fn an_edit_rechecks_one_function() {
    let project = &mut project("vulkan1.2", SAMPLE);
    let (executed, codes) = after(project, "%root %half", "%root %missing");
    assert_eq!((executed, codes), (vec!["soften"], vec!["undefined-name"]));
    let (executed, codes) = after(project, "%missing", "%weight\nOpNop");
    assert_eq!((executed, codes), (vec!["soften"], vec![]));
}

#[test]
fn a_new_result_relinks_without_rechecking_the_others() {
    let project = &mut project("vulkan1.2", SAMPLE);
    let (executed, codes) = after(project, "OpReturnValue", "%is_low = OpFNegate %float %soft\nOpReturnValue");
    assert_eq!(executed, ["soften", "linkage"]);
    assert_eq!(codes, ["duplicate-name"]);
}

#[test]
fn a_new_call_brings_the_callee_under_the_stage_of_its_caller() {
    let source =
        SAMPLE.replace("OpReturnValue %soft", "OpKill").replace("OpFunctionCall %float %soften", "OpFNegate %float");
    let project = &mut project(
        "vulkan1.2",
        &source.replace("Fragment", "Vertex").replace("OpExecutionMode %main OriginUpperLeft", ""),
    );
    assert_eq!(project.diagnostics(FILE), []);
    let (executed, codes) = after(project, "OpFNegate %float", "OpFunctionCall %float %soften");
    assert_eq!(executed, ["main", "linkage"]);
    assert_eq!(codes, ["execution-model"]);
}

#[test]
fn an_edit_to_a_global_rechecks_only_the_functions_that_lead_to_it() {
    let project = &mut project("vulkan1.2", SAMPLE);
    assert_eq!(after(project, "%vec3 %weights", "%vec3 %vec3"), (vec!["main", "linkage"], vec![]));
    assert_eq!(after(project, "Offset 32", "Offset 4"), (vec!["main", "linkage"], vec!["block-layout"]));
    assert_eq!(after(project, "OpTypeBool", "OpTypeBool ; why"), (vec![], vec!["block-layout"]));
}

#[test]
fn an_edit_to_any_word_of_the_globals_gives_what_a_fresh_check_gives() {
    let outcome = |project: &Project| {
        let found = project.diagnostics(FILE).into_iter().map(|it| it.map_places(|place| Some(place.range)));
        let bindings = project.front_end(FILE).bindings(&project.db, project.file(FILE));
        let places: Vec<_> = bindings.iter().map(|it| (&it.binding.name, &it.binding.binding)).collect();
        format!("{:?} {places:?}", found.collect::<Vec<_>>())
    };
    let mut edited = project("vulkan1.2", SAMPLE);
    let file = edited.file(FILE);
    let globals = &SAMPLE[..SAMPLE.find("%weight =").unwrap()];
    for word in globals.split_whitespace() {
        let start = word.as_ptr().addr() - SAMPLE.as_ptr().addr();
        let others: &[&str] = match word.as_bytes()[0] {
            b'%' => &["%uint", "%vec3", "%one", "%Light", "%new"],
            b'0'..=b'9' => &["0", "8"],
            _ => &["Private", "Block", "OpTypeStruct"],
        };
        for (old, new) in others.iter().flat_map(|&other| [(word, other), (other, word)]) {
            edited.db.edit(file, range_of(start..start + old.len()), new);
            let source = file.text(&edited.db);
            assert_eq!(outcome(&edited), outcome(&project("vulkan1.2", source)), "{source}");
        }
    }
}
