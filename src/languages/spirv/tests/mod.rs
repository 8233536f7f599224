//! Tests through the queries.

mod binaries;
mod decorations;
mod editing;
mod flow;
mod incremental;
mod instructions;
mod interface;
mod memory;
mod structure;

use crate::testing::Project;

const FILE: &str = "main.spvasm";

const TYPES: &str = "%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%two = OpConstant %uint 2
%float = OpTypeFloat 32
%half = OpConstant %float 0.5
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
";

const LIBRARY: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

/// A valid module with a little of everything.
const SAMPLE: &str = r#"; Version: 1.4
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %colour %light %maps
OpExecutionMode %main OriginUpperLeft
OpName %Light "Light"
OpMemberName %Light 0 "direction"
OpMemberName %Light 1 "weights"
OpName %gain "the \"gain\""
OpDecorate %colour Location 0
OpDecorate %Light Block
OpMemberDecorate %Light 0 Offset 0
OpMemberDecorate %Light 1 Offset 32
OpDecorate %weights ArrayStride 16
OpDecorate %light DescriptorSet 1
OpDecorate %light Binding 2
OpDecorate %maps DescriptorSet 0
OpDecorate %maps Binding 5
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec3 = OpTypeVector %float 3
%shape = OpTypeFunction %float %float
%one = OpConstant %uint 1
%uint_3 = OpConstant %uint 3
%half = OpConstant %float 0.5
%weights = OpTypeArray %float %uint_3
%Light = OpTypeStruct %vec3 %weights
%to_light = OpTypePointer Uniform %Light
%to_weight = OpTypePointer Uniform %float
%to_colour = OpTypePointer Output %float
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%images = OpTypeArray %image %uint_3
%to_images = OpTypePointer UniformConstant %images
%maps = OpVariable %to_images UniformConstant
%light = OpVariable %to_light Uniform
%colour = OpVariable %to_colour Output

; Softens a weight.
%soften = OpFunction %float None %shape
%weight = OpFunctionParameter %float
%start = OpLabel
%root = OpExtInst %float %glsl Sqrt %weight
%soft = OpFMul %float %root %half
OpReturnValue %soft
OpFunctionEnd

%main = OpFunction %void None %fn
%entry = OpLabel
%place = OpAccessChain %to_weight %light %one %one
%gain = OpLoad %float %place Volatile|Aligned 4
%is_low = OpFOrdLessThan %bool %gain %half
OpSelectionMerge %done None
OpBranchConditional %is_low %low %done
%low = OpLabel
%raised = OpFunctionCall %float %soften %gain
OpBranch %done
%done = OpLabel
%result = OpPhi %float %gain %entry %raised %low
OpStore %colour %result
OpReturn
OpFunctionEnd
"#;

fn project(environment: &str, source: &str) -> Project {
    Project::new(&[("shaderlens.toml", &format!("[spirv]\ntarget-env = \"{environment}\"\n")), (FILE, source)])
}

/// Checks an annotated source, in which a line `TYPES` stands for the common ones.
#[track_caller]
fn check(environment: &str, source: &str) {
    project(environment, &source.replace("TYPES\n", TYPES)).check(FILE);
}

/// Checks the blocks of a function that takes and returns nothing.
#[track_caller]
fn check_body(body: &str) {
    check("spv1.5", &format!("{LIBRARY}TYPES\n%main = OpFunction %void None %fn\n{body}\nOpFunctionEnd\n"));
}

/// Checks a Vulkan shader whose `%main` runs `statements`. `head` follows the memory model.
#[track_caller]
fn check_shader(head: &str, statements: &str) {
    let main = format!("%main = OpFunction %void None %fn\n%entry = OpLabel\n{statements}\nOpReturn\nOpFunctionEnd\n");
    check("vulkan1.1", &format!("OpCapability Shader\nOpMemoryModel Logical GLSL450\n{head}\n{main}"));
}

#[test]
fn the_sample_is_valid_however_its_lines_end() {
    for ending in ["\n", "\r\n", "\r", " "] {
        let lines: Vec<_> = SAMPLE.lines().filter(|line| ending != " " || !line.starts_with(';')).collect();
        assert_eq!(project("vulkan1.2", &lines.join(ending)).diagnostics(FILE), []);
    }
}

#[test]
fn half_typed_text_is_answered_at_every_offset() {
    let mut project = project("vulkan1.2", "");
    let (file, front_end) = (project.file(FILE), project.front_end(FILE));
    for (offset, typed) in SAMPLE.as_bytes().chunks(3).enumerate().map(|(index, typed)| (3 * index as u32, typed)) {
        project.db.edit(file, crate::base::text::TextRange::empty(offset.into()), str::from_utf8(typed).unwrap());
        let (db, offset) = (&project.db, offset.into());
        let is_complete = file.text(db).trim_end() == SAMPLE.trim_end();
        assert_eq!(project.diagnostics(FILE).is_empty(), is_complete, "{}", file.text(db));
        front_end.describe(db, file, offset);
        front_end.signatures(db, file, offset);
        front_end.hints(db, file, file.source(db).whole());
        front_end.structs(db, file, None, None);
        front_end.outline(db, file);
        if u32::from(offset) % 10 == 0 {
            front_end.completions(db, file, offset);
        }
    }
}
