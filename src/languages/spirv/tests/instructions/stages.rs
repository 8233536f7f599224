use super::{check, declaring, shader};
use crate::languages::spirv::tests::{FILE, TYPES, project};

const RAYS: &str = "%scene = OpTypeAccelerationStructureKHR
%a_scene = OpUndef %scene
%query = OpTypeRayQueryKHR
%to_query = OpTypePointer Private %query
%to_payload = OpTypePointer RayPayloadKHR %float
%a_query = OpVariable %to_query Private
%payload = OpVariable %to_payload RayPayloadKHR";

#[test]
fn each_operand_of_a_ray_has_its_role() {
    let head = shader(
        "RayTracingKHR RayQueryKHR SPV_KHR_ray_tracing SPV_KHR_ray_query",
        "RayGenerationKHR",
        "%a_query %payload",
    );
    let statements = "OpTraceRayKHR %a_scene %zero %zero %zero %zero %zero %a_vec3 %half %a_vec3 %half %payload
OpTraceRayKHR %a_scene %zero %zero %zero %zero %zero %a_vec4 %half %a_vec3 %half %payload
; error: operand-type Ray Origin
OpTraceRayKHR %a_scene %zero %zero %zero %zero %zero %a_vec3 %half %a_vec3 %half %a_query
; error: storage-class `RayPayloadKHR`
_ = OpRayQueryGetIntersectionTKHR %float %a_query %one
_ = OpRayQueryGetIntersectionTKHR %float %a_query %a_uint
; error: operand-value constant
_ = OpRayQueryGetIntersectionObjectToWorldKHR %mat2x3 %a_query %one
; error: result-type 4 columns
_ = OpRayQueryProceedKHR %bool %payload
; error: operand-type `OpTypeRayQueryKHR`";
    check("vulkan1.2", &head, RAYS, statements);
}

/// The codes of a module in which `%main`, after `head`, runs `statement`.
fn codes(head: &str, statement: &str) -> Vec<&'static str> {
    let main = format!("%main = OpFunction %void None %fn\n%entry = OpLabel\n{statement}\nOpReturn\nOpFunctionEnd\n");
    let found = project("spv1.5", &format!("{head}\n{TYPES}{main}")).diagnostics(FILE);
    found.iter().map(|diagnostic| diagnostic.rule.code).collect()
}

#[test]
fn an_instruction_runs_only_in_its_stages() {
    let (derivative, report) = ("%d = OpDPdx %float %half", "%r = OpReportIntersectionKHR %bool %half %zero");
    assert_eq!(codes(&shader("", "Fragment", "\nOpExecutionMode %main OriginUpperLeft"), derivative), [""; 0]);
    assert_eq!(codes(&shader("", "Vertex", ""), derivative), ["execution-model"]);
    assert_eq!(codes(&shader("RayTracingKHR SPV_KHR_ray_tracing", "IntersectionKHR", ""), report), [""; 0]);
    assert_eq!(codes(&shader("RayTracingKHR SPV_KHR_ray_tracing", "MissKHR", ""), report), ["execution-model"]);
}

#[test]
fn each_mesh_entry_point_has_its_own_limits() {
    let modes = |name: &str, vertices: u32| {
        let modes = ["LocalSize 1 1 1", "OutputPoints", "OutputPrimitivesEXT 2", &format!("OutputVertices {vertices}")];
        modes.map(|mode| format!("OpExecutionMode {name} {mode}\n")).concat()
    };
    let entries = "OpEntryPoint MeshEXT %other \"other\"\nOpEntryPoint MeshEXT %main \"main\"";
    let statement =
        "OpSetMeshOutputsEXT %two %two\nOpReturn\nOpFunctionEnd\n%other = OpFunction %void None %fn\n%start = OpLabel";
    let head = |vertices| {
        let declared = declaring("MeshShadingEXT SPV_EXT_mesh_shader");
        format!(
            "{declared}OpMemoryModel Logical GLSL450\n{entries}\n{}{}",
            modes("%other", 2),
            modes("%main", vertices)
        )
    };
    assert_eq!(codes(&head(2), statement), [""; 0]);
    assert_eq!(codes(&head(1), statement), ["execution-mode"]);
}
