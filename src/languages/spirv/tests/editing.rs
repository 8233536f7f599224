use super::{FILE, SAMPLE, project};
use crate::languages::spirv::Spirv;
use crate::languages::{Description, Role};
use crate::languages::{Navigation, Reflection, Rewriting, Typing};
use crate::reflect::layout::Rules;
use crate::testing::Project;

fn sample() -> Project {
    project("vulkan1.2", SAMPLE)
}

fn describe(marked: &str) -> Description {
    let project = sample();
    Spirv.describe(&project.db, project.file(FILE), project.offset(FILE, marked)).unwrap()
}

/// What is offered after typing `typed` at the start of `%main`'s last block but its `OpPhi`.
fn offered(typed: &str) -> Vec<String> {
    let project = project("vulkan1.2", &SAMPLE.replace("OpStore", &format!("{typed}\nOpStore")));
    let offset = project.offset(FILE, &format!("{typed}|\nOpStore"));
    Spirv.completions(&project.db, project.file(FILE), offset).into_iter().map(|item| item.label.into()).collect()
}

#[test]
fn an_id_is_described_by_its_definition() {
    let light = describe("%to_weight %li|ght");
    assert_eq!(
        light.signature,
        "%light = OpVariable %to_light Uniform\nOpDecorate %light DescriptorSet 1\nOpDecorate %light Binding 2"
    );
    assert_eq!(light.notes, ["Type: `ptr<Uniform, %Light>`"]);
    assert_eq!((light.layouts[0].name.as_str(), light.bindings[0].binding), ("Light", Some(2)));
    assert_eq!(describe("%float %sof|ten").docs.as_deref(), Some("Softens a weight."));
    assert_eq!(describe("%root %half|").notes, ["Type: `f32`", "Value: `0.5`"]);
    assert_eq!(describe("OpName %ga|in").signature, "%gain = OpLoad %float %place Volatile|Aligned 4");
}

#[test]
fn opcodes_and_enumerants_are_described_by_the_grammar() {
    assert_eq!(describe("OpF|Mul").signature, "%result = OpFMul <Result Type> <Operand 1> <Operand 2> ; 133");
    assert_eq!(describe("Out|put").notes, ["Needs the capability `Shader`."]);
    assert_eq!(describe("S|qrt").signature, "Glsl Sqrt <x> ; 31");
}

#[test]
fn completion_offers_what_the_operand_takes() {
    let has = |items: &[String], label: &str| items.iter().any(|item| item == label);
    assert_eq!(offered("OpBranch %"), ["%entry", "%low", "%done"]);
    assert_eq!(offered("%x = OpFunctionCall %float "), ["%soften", "%main"]);
    let (values, types) = (offered("%x = OpFNegate %float %g"), offered("%x = OpFNegate %"));
    assert!(has(&values, "%gain") && has(&values, "%half") && !has(&values, "%root"));
    assert!(has(&types, "%float") && !has(&types, "%half"));
    assert!(has(&offered("%x = OpExtInst %float %glsl S"), "Sqrt"));
    assert!(has(&offered("%x = OpLoad %float %place Volatile|"), "Aligned"));
    let (with_result, without) = (offered("%x = Op"), offered("OpS"));
    assert!(has(&with_result, "OpLoad") && !has(&with_result, "OpStore") && has(&without, "OpStore"));
}

#[test]
fn a_signature_follows_the_enumerants_given() {
    let project = sample();
    let call = Spirv.signatures(&project.db, project.file(FILE), project.offset(FILE, "%light Binding |2")).unwrap();
    assert_eq!(call.overloads[0].parameters, ["Target", "Decoration", "Binding Point"]);
    assert_eq!(call.active_parameter, 2);
}

#[test]
fn every_use_of_an_id_has_one_declaration() {
    let project = sample();
    let (db, file) = (&project.db, project.file(FILE));
    let all = Spirv.occurrences(db, file, file, file.source(db).whole());
    assert_eq!(all.len(), SAMPLE.matches('%').count());
    assert!(all.iter().all(|it| project.text_of(it.symbol.declaration.unwrap()) == project.text_of(it.span)));
    let roles = |name: &str| all.iter().filter(|it| it.symbol.name == name).map(|it| it.role).collect::<Vec<_>>();
    assert_eq!(roles("%soften"), [Role::Declaration, Role::Call]);
    assert_eq!(roles("%colour"), [Role::Read, Role::Read, Role::Declaration, Role::Write]);
}

#[test]
fn the_outline_nests_blocks_in_functions() {
    let project = sample();
    let outline = Spirv.outline(&project.db, project.file(FILE));
    assert_eq!(
        outline.iter().map(|item| item.name.as_str()).collect::<Vec<_>>(),
        ["%Light", "%maps", "%light", "%colour", "%soften", "%main"]
    );
    assert!(project.text_of(outline[4].span).ends_with("%soft\nOpFunctionEnd"));
    assert_eq!(project.text_of(outline[5].children[1].span).lines().last(), Some("OpBranch %done"));
}

#[test]
fn hints_show_constants_and_members() {
    let project = sample();
    let (db, file) = (&project.db, project.file(FILE));
    let hints = Spirv.hints(db, file, file.source(db).whole());
    let shown: Vec<_> = hints.iter().map(|hint| format!("{} {}", project.text_of(hint.span), hint.label)).collect();
    assert_eq!(shown, ["%half = 0.5", "%one .weights", "%one = 1", "%half = 0.5"]);
}

#[test]
fn a_layout_has_the_stated_offsets_and_strides() {
    let layout = |source: &str| {
        let project = project("vulkan1.2", source);
        let info = Spirv.structs(&project.db, project.file(FILE), Some("Light"), None).remove(0);
        let places = |layout: &crate::reflect::layout::Layout| {
            layout.members().iter().map(|it| (it.offset, it.size)).collect::<Vec<_>>()
        };
        info.layout.map(|layout| (info.rules, layout.size, places(&layout))).map_err(|error| error.to_string())
    };
    assert_eq!(layout(SAMPLE), Ok((Rules::Std140, 80, vec![(0, 12), (32, 48)])));
    assert_eq!(layout(&SAMPLE.replace("Stride 16", "Stride 4")), Ok((Rules::Std430, 48, vec![(0, 12), (32, 12)])));
    assert_eq!(layout(&SAMPLE.replace("0 Offset 0", "0 Offset 4")), Ok((Rules::Scalar, 68, vec![(4, 12), (32, 36)])));
    assert_eq!(
        layout(&SAMPLE.replace("OpDecorate %weights ArrayStride 16", "")),
        Err("`%weights` has no `ArrayStride`".into())
    );
}

#[test]
fn bindings_come_from_decorations() {
    let rows = |source: &str| {
        let project = project("vulkan1.2", source);
        let rows = Spirv.bindings(&project.db, project.file(FILE)).into_iter().map(|it| it.binding);
        rows.map(|it| format!("{} {} {:?} {:?} {:?} {}", it.name, it.kind, it.set, it.binding, it.count, it.collides))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        rows(SAMPLE),
        ["maps texture Some(0) Some(5) Some(3) false", "Light uniform-buffer Some(1) Some(2) Some(1) false"]
    );
    let aliased = SAMPLE.replace("Set 0", "Set 1").replace("Binding 5", "Binding 2");
    assert!(rows(&aliased).iter().all(|row| row.ends_with("false")));
    assert!(
        rows(&aliased.replace("OpStore", "%all = OpLoad %images %maps\nOpStore"))
            .iter()
            .all(|row| row.ends_with("true"))
    );
}

#[test]
fn formatting_aligns_opcodes_and_keeps_comments() {
    let format = |source: &str| {
        let project = project("spv1.5", source);
        Spirv.format(&project.db, project.file(FILE), "  ").map_err(|error| error.to_string())
    };
    let messy = "\n; head\n\n\n OpCapability   Shader OpName %a \"x  y\"; why  \n  ; about\n%a\n=\nOpTypeInt 32 ; bits\n 0\n%a_rather_long_name = OpTypeStruct\n%a";
    let tidy = "; head

               OpCapability Shader
               OpName %a \"x  y\" ; why
               ; about
          %a = OpTypeInt 32 ; bits
                 0
%a_rather_long_name = OpTypeStruct
                 %a
";
    assert_eq!(format(messy).as_deref(), Ok(tidy));
    assert_eq!(format(tidy).as_deref(), Ok(tidy));
    assert!(format(SAMPLE).unwrap().split_whitespace().eq(SAMPLE.split_whitespace()));
    assert_eq!(format("OpCapability"), Err("it has syntax errors".into()));
}
