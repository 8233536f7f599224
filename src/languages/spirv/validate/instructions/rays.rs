//! Ray tracing, ray queries and hit objects. Each instruction is a list of the roles that its operands play.

use super::vocabulary::*;
use crate::languages::spirv::grammar::{ExecutionModel as Model, RayFlags, StorageClass as Class};
use Role::*;

#[derive(Clone, Copy)]
enum Role {
    Is(Want),
    ArrayOf(u64, Want),
    /// Four columns of three floats.
    Transform,
    Scene,
    Flags,
    /// The candidate or the committed intersection.
    Intersection,
    Query,
    PointerTo(Op),
    VariableIn(&'static [Class]),
}

const YES_OR_NO: Role = Is(BOOL.scalar());
const WORD: Role = Is(INT.bits(&[32]).scalar());
const INDEX: Role = Is(UINT.bits(&[32]).scalar());
const REAL: Role = Is(FLOAT.bits(&[32]).scalar());
const POINT: Role = Is(FLOAT.bits(&[32]).vector_of(3));
const TRIANGLE: Role = ArrayOf(3, FLOAT.bits(&[32]).vector_of(3));
const ENDS: Role = ArrayOf(2, FLOAT.vector_of(3));
const RADII: Role = ArrayOf(2, FLOAT.scalar());
const PAYLOAD: Role = VariableIn(&[Class::RayPayloadKHR, Class::IncomingRayPayloadKHR]);
const ATTRIBUTES: Role = VariableIn(&[Class::HitObjectAttributeNV, Class::HitObjectAttributeEXT]);
const ATTRIBUTES_EXT: Role = VariableIn(&[Class::HitObjectAttributeEXT]);

const TRACING_STAGES: [Model; 3] = [Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR];

pub fn check(op: Instruction<'_>) -> Checked {
    if let Some((result, takes_intersection)) = query_result(op.op()) {
        result.is_played_by(op.output()?)?;
        return takes(op, 0, if takes_intersection { &[Query, Intersection] } else { &[Query] });
    }
    if let Some(result) = hit_object_result(op.op()) {
        result.is_played_by(op.output()?)?;
        return takes(op, 0, &[hit_object(op.op())]);
    }
    if let Some(roles) = hit_object_operands(op.op()) {
        if op.op() == Op::HitObjectRecordFromQueryEXT {
            op.needs(Capability::RayQueryKHR, "to read a ray query")?;
        }
        let lacks_bits = reorders(op.op()) && op.input_count() == roles.len();
        op.require(!lacks_bits, OPERAND_COUNT, "needs both a Hint and its Bits, or neither")?;
        return takes(op, 0, &[hit_object(op.op())]).and_then(|()| takes(op, 1, roles));
    }
    let roles: &[Role] = match op.op() {
        Op::TraceRayKHR => &[Scene, Flags, WORD, WORD, WORD, WORD, POINT, REAL, POINT, REAL, PAYLOAD],
        Op::ReportIntersectionKHR => {
            return YES_OR_NO.is_played_by(op.output()?).and_then(|()| takes(op, 0, &[REAL, INDEX]));
        }
        Op::ExecuteCallableKHR => &[INDEX, VariableIn(&[Class::CallableDataKHR, Class::IncomingCallableDataKHR])],
        Op::RayQueryInitializeKHR => &[Query, Scene, Flags, WORD, POINT, REAL, POINT, REAL],
        Op::RayQueryTerminateKHR | Op::RayQueryConfirmIntersectionKHR => &[Query],
        Op::RayQueryGenerateIntersectionKHR => &[Query, REAL],
        Op::ReorderThreadWithHintNV | Op::ReorderThreadWithHintEXT => &[WORD, WORD],
        _ => return Ok(()),
    };
    takes(op, 0, roles)
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    let stages: &[Model] = match op.op() {
        Op::TraceRayKHR => &TRACING_STAGES,
        Op::ReportIntersectionKHR => &[Model::IntersectionKHR],
        Op::ExecuteCallableKHR => &[Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR, Model::CallableKHR],
        Op::ReorderThreadWithHintNV | Op::ReorderThreadWithHintEXT => &[Model::RayGenerationKHR],
        opcode if reorders(opcode) => &[Model::RayGenerationKHR],
        opcode if hit_object_result(opcode).is_some() || hit_object_operands(opcode).is_some() => &TRACING_STAGES,
        _ => return Ok(()),
    };
    op.runs_only_in(entry, stages, "")
}

/// Optional operands that are left out are not judged.
fn takes(op: Instruction<'_>, first: usize, roles: &[Role]) -> Checked {
    op.inputs().skip(first).zip(roles).try_for_each(|(input, role)| role.is_played_by(input?))
}

impl Role {
    fn is_played_by(self, subject: Typed<'_>) -> Checked {
        let op = subject.at;
        let comes_from = |origins: &[Op], needed: &str| {
            let value = op.judged(op.def(subject.operand))?;
            let predicate = format_args!("needs {subject} to be {needed}, but {value} comes from `{}`", value.op());
            op.require(origins.contains(&value.op()), OPERAND_VALUE, predicate)
                .map_err(|fault| fault.on_operand(subject.operand))
        };
        match self {
            Is(want) => subject.is(want),
            ArrayOf(length, want) => {
                let holds = subject.op() == Op::TypeArray && types::length(subject.ty) == Some(length);
                subject.expect(holds, format_args!("an array of {length} elements"))?.component()?.is(want)
            }
            Transform => subject
                .is(FLOAT.bits(&[32]).matrix())?
                .has_count(4, "for a transform")?
                .column()?
                .has_count(3, "for a transform"),
            Scene => subject.is_declared_by(Op::TypeAccelerationStructureKHR),
            Flags => {
                let flag = RayFlags::ForceOpacityMicromap2StateKHR;
                if subject.constant().is_some_and(|flags| RayFlags(flags as u32).has(flag)) {
                    op.needs(Capability::RayTracingOpacityMicromapKHR, format_args!("for the flag `{flag}`"))?;
                }
                return WORD.is_played_by(subject);
            }
            Intersection => WORD.is_played_by(subject).and_then(|()| subject.is_constant()),
            Query => {
                let origins = [Op::Variable, Op::FunctionParameter, Op::AccessChain, Op::InBoundsAccessChain];
                comes_from(&origins, "a variable, a parameter or an access chain")?;
                subject.pointee()?.is_declared_by(Op::TypeRayQueryKHR)
            }
            PointerTo(declaration) => subject.pointee()?.is_declared_by(declaration),
            VariableIn(classes) => {
                comes_from(&[Op::Variable], "a variable").and_then(|()| subject.points_into(classes))
            }
        }
        .map(drop)
    }
}

/// The result of a question to a ray query, and whether it is about one intersection.
fn query_result(opcode: Op) -> Option<(Role, bool)> {
    Some(match opcode {
        Op::RayQueryProceedKHR | Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => (YES_OR_NO, false),
        Op::RayQueryGetRayTMinKHR => (REAL, false),
        Op::RayQueryGetRayFlagsKHR => (WORD, false),
        Op::RayQueryGetWorldRayDirectionKHR | Op::RayQueryGetWorldRayOriginKHR => (POINT, false),
        Op::RayQueryGetIntersectionFrontFaceKHR | Op::RayQueryIsSphereHitNV | Op::RayQueryIsLSSHitNV => {
            (YES_OR_NO, true)
        }
        Op::RayQueryGetIntersectionTKHR
        | Op::RayQueryGetIntersectionSphereRadiusNV
        | Op::RayQueryGetIntersectionLSSHitValueNV => (REAL, true),
        Op::RayQueryGetIntersectionTypeKHR
        | Op::RayQueryGetIntersectionInstanceCustomIndexKHR
        | Op::RayQueryGetIntersectionInstanceIdKHR
        | Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | Op::RayQueryGetIntersectionGeometryIndexKHR
        | Op::RayQueryGetIntersectionPrimitiveIndexKHR
        | Op::RayQueryGetIntersectionClusterIdNV => (WORD, true),
        Op::RayQueryGetIntersectionObjectRayDirectionKHR
        | Op::RayQueryGetIntersectionObjectRayOriginKHR
        | Op::RayQueryGetIntersectionSpherePositionNV => (POINT, true),
        Op::RayQueryGetIntersectionBarycentricsKHR => (Is(FLOAT.bits(&[32]).vector_of(2)), true),
        Op::RayQueryGetIntersectionObjectToWorldKHR | Op::RayQueryGetIntersectionWorldToObjectKHR => (Transform, true),
        Op::RayQueryGetIntersectionLSSPositionsNV => (ENDS, true),
        Op::RayQueryGetIntersectionLSSRadiiNV => (RADII, true),
        Op::RayQueryGetIntersectionTriangleVertexPositionsKHR => (TRIANGLE, true),
        _ => return None,
    })
}

fn hit_object(opcode: Op) -> Role {
    let is_nv = opcode.entry().is_some_and(|entry| entry.name.ends_with("NV"));
    PointerTo(if is_nv { Op::TypeHitObjectNV } else { Op::TypeHitObjectEXT })
}

fn hit_object_result(opcode: Op) -> Option<Role> {
    Some(match opcode {
        Op::HitObjectIsMissNV | Op::HitObjectIsHitNV | Op::HitObjectIsEmptyNV => YES_OR_NO,
        Op::HitObjectIsMissEXT | Op::HitObjectIsHitEXT | Op::HitObjectIsEmptyEXT => YES_OR_NO,
        Op::HitObjectIsSphereHitNV | Op::HitObjectIsLSSHitNV => YES_OR_NO,
        Op::HitObjectGetShaderRecordBufferHandleNV | Op::HitObjectGetShaderRecordBufferHandleEXT => {
            Is(INT.bits(&[32]).vector_of(2))
        }
        Op::HitObjectGetHitKindNV | Op::HitObjectGetPrimitiveIndexNV | Op::HitObjectGetGeometryIndexNV => WORD,
        Op::HitObjectGetHitKindEXT | Op::HitObjectGetPrimitiveIndexEXT | Op::HitObjectGetGeometryIndexEXT => WORD,
        Op::HitObjectGetInstanceIdNV | Op::HitObjectGetInstanceCustomIndexNV | Op::HitObjectGetClusterIdNV => WORD,
        Op::HitObjectGetInstanceIdEXT | Op::HitObjectGetInstanceCustomIndexEXT | Op::HitObjectGetRayFlagsEXT => WORD,
        Op::HitObjectGetShaderBindingTableRecordIndexNV | Op::HitObjectGetShaderBindingTableRecordIndexEXT => WORD,
        Op::HitObjectGetCurrentTimeNV | Op::HitObjectGetRayTMaxNV | Op::HitObjectGetRayTMinNV => REAL,
        Op::HitObjectGetCurrentTimeEXT | Op::HitObjectGetRayTMaxEXT | Op::HitObjectGetRayTMinEXT => REAL,
        Op::HitObjectGetObjectToWorldNV | Op::HitObjectGetWorldToObjectNV => Transform,
        Op::HitObjectGetObjectToWorldEXT | Op::HitObjectGetWorldToObjectEXT => Transform,
        Op::HitObjectGetObjectRayOriginNV | Op::HitObjectGetObjectRayDirectionNV => POINT,
        Op::HitObjectGetObjectRayOriginEXT | Op::HitObjectGetObjectRayDirectionEXT => POINT,
        Op::HitObjectGetWorldRayOriginNV | Op::HitObjectGetWorldRayDirectionNV => POINT,
        Op::HitObjectGetWorldRayOriginEXT | Op::HitObjectGetWorldRayDirectionEXT => POINT,
        Op::HitObjectGetSpherePositionNV => POINT,
        Op::HitObjectGetSphereRadiusNV => REAL,
        Op::HitObjectGetLSSPositionsNV => ENDS,
        Op::HitObjectGetLSSRadiiNV => RADII,
        Op::HitObjectGetIntersectionTriangleVertexPositionsEXT => TRIANGLE,
        _ => return None,
    })
}

/// Those that take a hit object, and may end in a hint and its number of bits.
fn reorders(opcode: Op) -> bool {
    matches!(
        opcode,
        Op::ReorderThreadWithHitObjectNV
            | Op::ReorderThreadWithHitObjectEXT
            | Op::HitObjectReorderExecuteShaderEXT
            | Op::HitObjectTraceReorderExecuteEXT
            | Op::HitObjectTraceMotionReorderExecuteEXT
    )
}

/// What follows the hit object.
fn hit_object_operands(opcode: Op) -> Option<&'static [Role]> {
    Some(match opcode {
        Op::HitObjectRecordEmptyNV | Op::HitObjectRecordEmptyEXT => &[],
        Op::HitObjectGetAttributesNV => &[VariableIn(&[Class::HitObjectAttributeNV])],
        Op::HitObjectGetAttributesEXT => &[ATTRIBUTES_EXT],
        Op::HitObjectExecuteShaderNV => &[VariableIn(&[Class::RayPayloadKHR])],
        Op::HitObjectExecuteShaderEXT | Op::HitObjectReorderExecuteShaderEXT => &[PAYLOAD, WORD, WORD],
        Op::HitObjectSetShaderBindingTableRecordIndexEXT => &[WORD],
        Op::ReorderThreadWithHitObjectNV | Op::ReorderThreadWithHitObjectEXT => &[WORD, WORD],
        Op::HitObjectRecordFromQueryEXT => &[PointerTo(Op::TypeRayQueryKHR), WORD, ATTRIBUTES_EXT, INDEX],
        Op::HitObjectRecordMissNV => &[INDEX, POINT, REAL, POINT, REAL],
        Op::HitObjectRecordMissEXT | Op::HitObjectRecordMissMotionEXT => &[WORD, INDEX, POINT, REAL, POINT, REAL, REAL],
        Op::HitObjectRecordHitWithIndexNV => {
            &[Scene, WORD, WORD, WORD, INDEX, INDEX, POINT, REAL, POINT, REAL, ATTRIBUTES]
        }
        Op::HitObjectRecordHitNV => {
            &[Scene, WORD, WORD, WORD, INDEX, INDEX, INDEX, POINT, REAL, POINT, REAL, ATTRIBUTES]
        }
        Op::HitObjectTraceRayNV | Op::HitObjectTraceRayEXT | Op::HitObjectTraceReorderExecuteEXT => {
            &[Scene, WORD, INDEX, INDEX, INDEX, INDEX, POINT, REAL, POINT, REAL, PAYLOAD, WORD, WORD]
        }
        Op::HitObjectTraceRayMotionNV | Op::HitObjectTraceRayMotionEXT | Op::HitObjectTraceMotionReorderExecuteEXT => {
            &[Scene, WORD, INDEX, INDEX, INDEX, INDEX, POINT, REAL, POINT, REAL, REAL, PAYLOAD, WORD, WORD]
        }
        _ => return None,
    })
}
