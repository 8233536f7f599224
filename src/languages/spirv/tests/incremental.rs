use super::{FILE, SAMPLE, project};
use crate::testing::Project;

/// The queries that an edit runs again, sorted, and the codes that are then reported.
fn after(project: &mut Project, old: &str, new: &str) -> (Vec<String>, Vec<&'static str>) {
    project.diagnostics(FILE);
    project.executions();
    project.replace(FILE, old, new);
    let codes = project.diagnostics(FILE).iter().map(|found| found.rule.code).collect();
    let mut executed = project.executions();
    executed.sort();
    (executed, codes)
}

#[test]
fn an_edit_rechecks_one_function() {
    let project = &mut project("vulkan1.2", SAMPLE);
    let (executed, codes) = after(project, "%root %half", "%root %missing");
    assert_eq!((executed, codes), (vec!["function".into(), "summary".into()], vec!["undefined-name"]));
    let (executed, codes) = after(project, "%missing", "%weight\nOpNop");
    assert_eq!((executed, codes), (vec!["function".into(), "summary".into()], vec![]));
}

#[test]
fn a_new_result_relinks_without_rechecking_the_others() {
    let project = &mut project("vulkan1.2", SAMPLE);
    let (executed, codes) = after(project, "OpReturnValue", "%is_low = OpFNegate %float %soft\nOpReturnValue");
    assert_eq!(executed, ["function", "linkage", "summary"]);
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
    assert_eq!(executed, ["function", "linkage", "summary"]);
    assert_eq!(codes, ["execution-model"]);
}
