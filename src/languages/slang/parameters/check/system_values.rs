//! Which stages read and write each `SV_` semantic, and as which types.

use std::ops::RangeInclusive;

use super::Checker;
use crate::base::text::nearest;
use crate::languages::slang::parameters::entry::EntryPoint;
use crate::languages::slang::parameters::entry::Stage::{self, *};
use crate::languages::slang::parameters::form::{Form, Port, form};
use crate::languages::slang::parameters::rules::INVALID_SYSTEM_VALUE;
use crate::languages::slang::parameters::stated::{Semantic, split_number};
use crate::languages::slang::parameters::varyings::Varying;
use crate::reflect::layout::ScalarKind;

/// Any width, and either sign, will do.
#[derive(Clone)]
enum Values {
    Any,
    Bool,
    Integers(RangeInclusive<u8>),
    Floats(RangeInclusive<u8>),
    /// One float, or an array of them.
    FloatList,
}

struct SystemValue {
    name: &'static str,
    values: Values,
    read_in: &'static [Stage],
    written_in: &'static [Stage],
}

const fn value(
    name: &'static str,
    values: Values,
    read_in: &'static [Stage],
    written_in: &'static [Stage],
) -> SystemValue {
    SystemValue { name, values, read_in, written_in }
}

const INTEGER: Values = Values::Integers(1..=1);
const FLOAT: Values = Values::Floats(1..=1);
const BEFORE_RASTER: &[Stage] = &[Vertex, Hull, Domain, Geometry, Mesh];
const GROUPS: &[Stage] = &[Compute, Mesh, Amplification, Node];
const NOT_RAYS: &[Stage] = &[Vertex, Hull, Domain, Geometry, Fragment, Compute, Mesh, Amplification];

static SYSTEM_VALUES: &[SystemValue] = &[
    value("SV_Barycentrics", Values::Floats(3..=3), &[Fragment], &[]),
    value("SV_ClipDistance", Values::FloatList, &[Fragment], BEFORE_RASTER),
    value("SV_Coverage", INTEGER, &[Fragment], &[Fragment]),
    value("SV_CullDistance", Values::FloatList, &[Fragment], BEFORE_RASTER),
    value("SV_CullPrimitive", Values::Bool, &[], &[Mesh]),
    value("SV_Depth", FLOAT, &[], &[Fragment]),
    value("SV_DepthGreaterEqual", FLOAT, &[], &[Fragment]),
    value("SV_DepthLessEqual", FLOAT, &[], &[Fragment]),
    value("SV_DeviceIndex", INTEGER, NOT_RAYS, &[]),
    value("SV_DispatchGrid", Values::Any, &[], &[]),
    value("SV_DispatchThreadID", Values::Integers(1..=3), GROUPS, &[]),
    value("SV_DomainLocation", Values::Floats(2..=3), &[Domain], &[]),
    value("SV_DrawIndex", INTEGER, &[Vertex, Mesh, Amplification], &[]),
    value("SV_FragInvocationCount", INTEGER, &[Fragment], &[]),
    value("SV_FragSize", Values::Integers(2..=2), &[Fragment], &[]),
    value("SV_GroupID", Values::Integers(1..=3), GROUPS, &[]),
    value("SV_GroupIndex", INTEGER, GROUPS, &[]),
    value("SV_GroupThreadID", Values::Integers(1..=3), GROUPS, &[]),
    value("SV_GSInstanceID", INTEGER, &[Geometry], &[]),
    value("SV_InnerCoverage", INTEGER, &[Fragment], &[]),
    value("SV_InsideTessFactor", Values::FloatList, &[Domain], &[Hull]),
    value("SV_InstanceID", INTEGER, &[Vertex, Fragment], &[Vertex]),
    value("SV_IntersectionAttributes", Values::Any, &[], &[]),
    value("SV_IsFrontFace", Values::Bool, &[Fragment], &[Geometry]),
    value("SV_OutputControlPointID", INTEGER, &[Hull], &[]),
    value("SV_PointCoord", Values::Floats(2..=2), &[Fragment], &[]),
    value("SV_PointSize", FLOAT, &[], &[Vertex, Geometry, Mesh]),
    value("SV_Position", Values::Floats(2..=4), &[Geometry, Fragment], BEFORE_RASTER),
    value("SV_PrimitiveID", INTEGER, &[Hull, Domain, Geometry, Fragment], &[Geometry, Mesh]),
    value("SV_RayPayload", Values::Any, &[], &[]),
    value("SV_RenderTargetArrayIndex", INTEGER, &[Fragment], BEFORE_RASTER),
    value("SV_SampleIndex", INTEGER, &[Fragment], &[]),
    value("SV_ShadingRate", INTEGER, &[Fragment], &[Vertex, Geometry, Mesh]),
    value("SV_StartInstanceLocation", INTEGER, &[Vertex], &[]),
    value("SV_StartVertexLocation", INTEGER, &[Vertex], &[]),
    value("SV_StencilRef", INTEGER, &[], &[Fragment]),
    value("SV_Target", Values::Any, &[], &[]),
    value("SV_TessFactor", Values::FloatList, &[Domain], &[Hull]),
    value("SV_VertexID", INTEGER, &[Vertex], &[]),
    value("SV_ViewID", INTEGER, &[Vertex, Hull, Domain, Geometry, Fragment, Mesh], &[]),
    value("SV_ViewportArrayIndex", INTEGER, &[Fragment], BEFORE_RASTER),
    value("SV_VulkanInstanceID", INTEGER, &[Vertex], &[]),
    value("SV_VulkanSamplePosition", Values::Floats(2..=2), &[Fragment], &[]),
    value("SV_VulkanVertexID", INTEGER, &[Vertex], &[]),
    value("SV_WaveIndex", INTEGER, &[Compute], &[]),
    value("SV_WaveLaneCount", INTEGER, NOT_RAYS, &[]),
    value("SV_WaveLaneIndex", INTEGER, NOT_RAYS, &[]),
];

const PER_PRIMITIVE: [&str; 5] =
    ["sv_cullprimitive", "sv_primitiveid", "sv_rendertargetarrayindex", "sv_viewportarrayindex", "sv_shadingrate"];

impl Values {
    fn admits(&self, element: &Form, is_array: bool) -> bool {
        let (kind, count) = match *element {
            Form::Numbers(scalar, count) => (scalar.kind, count.unwrap_or(1)),
            Form::Matrix(..) => return false,
            _ => return true,
        };
        match self {
            Self::Any => true,
            Self::FloatList => kind == ScalarKind::Float && count == 1,
            _ if is_array => false,
            Self::Bool => kind == ScalarKind::Bool && count == 1,
            Self::Integers(counts) => {
                matches!(kind, ScalarKind::Signed | ScalarKind::Unsigned) && counts.contains(&count)
            }
            Self::Floats(counts) => kind == ScalarKind::Float && counts.contains(&count),
        }
    }

    fn describe(&self) -> String {
        let (scalar, counts) = match self {
            Self::Any | Self::Bool => return "`bool`".into(),
            Self::FloatList => return "`float` or an array of them".into(),
            Self::Integers(counts) => ("uint", counts),
            Self::Floats(counts) => ("float", counts),
        };
        let name = |count| if count == 1 { format!("`{scalar}`") } else { format!("`{scalar}{count}`") };
        counts.clone().map(name).collect::<Vec<_>>().join(" or ")
    }
}

impl Checker<'_, '_> {
    pub(super) fn system_values(&mut self, entry: &EntryPoint, varyings: &[Varying]) {
        let mut depth: Option<&Varying> = None;
        for varying in varyings.iter().filter(|varying| !varying.is_shielded && !varying.inherits_semantic) {
            let Some(semantic) = varying.semantic.as_ref().filter(|semantic| semantic.name.starts_with("sv_")) else {
                continue;
            };
            // A struct from another file may serve many entry points, so the error goes where it is used.
            let place = if self.is_own(varying.def) { varying.def } else { varying.root };
            if let Some((code, message)) = self.system_value(entry, varying, semantic) {
                let mut diagnostic = self.on(INVALID_SYSTEM_VALUE, place, message).compiler_code(code);
                if varying.def != varying.root {
                    let other = if place == varying.def { varying.root } else { varying.def };
                    diagnostic = diagnostic.related(self.loc(other), format!("through `{}`", self.model.name(other)));
                }
                self.report(diagnostic);
            } else if semantic.name.starts_with("sv_depth")
                && let Some(first) = depth.replace(varying)
            {
                let message = format!(
                    "`{}` writes the depth a second time, with `{}`",
                    self.model.name(entry.def),
                    semantic.written.text
                );
                let diagnostic = self.on(INVALID_SYSTEM_VALUE, place, message).compiler_code("E30705");
                self.report(diagnostic.related(self.loc(first.def), "the first is here"));
            }
        }
    }

    fn system_value(
        &self,
        entry: &EntryPoint,
        varying: &Varying,
        semantic: &Semantic,
    ) -> Option<(&'static str, String)> {
        let written = split_number(&semantic.written.text).0;
        let Some(known) = SYSTEM_VALUES.iter().find(|known| known.name.eq_ignore_ascii_case(written)) else {
            let near = nearest(written, SYSTEM_VALUES.iter().map(|known| known.name));
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Some(("E49999", format!("there is no system value `{written}`{hint}")));
        };
        if matches!(known.values, Values::Any) {
            return None;
        }
        let (stages, verb) = if varying.is_output { (known.written_in, "write") } else { (known.read_in, "read") };
        if !stages.contains(&entry.stage) {
            return Some(("E30702", format!("a {} shader cannot {verb} `{written}`", entry.stage.name())));
        }
        if varying.port == Some(Port::Vertices) && PER_PRIMITIVE.contains(&&*semantic.name) {
            return Some((
                "E30703",
                format!("`{written}` belongs to a primitive: move it to an `out primitives` parameter"),
            ));
        }
        if known.values.admits(&form(self.model, &varying.element), varying.element != varying.ty) {
            return None;
        }
        let code = if semantic.name == "sv_dispatchthreadid" { "E38024" } else { "E30701" };
        Some((code, format!("`{written}` is {}, not `{}`", known.values.describe(), self.model.display(&varying.ty))))
    }
}
