//! Stages, and the built-in values that pass into and out of them.

use std::fmt;

use super::Extension;
use crate::languages::wgsl::types::{Count, Scalar, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
    Compute,
}

impl Stage {
    pub(crate) const ALL: [Self; 3] = [Self::Vertex, Self::Fragment, Self::Compute];

    pub(crate) fn name(self) -> &'static str {
        ["vertex", "fragment", "compute"][self as usize]
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Input,
    Output,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["input", "output"][*self as usize])
    }
}

/// Which invocations are sure to agree on a value.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sharing {
    None,
    Subgroup,
    /// The whole workgroup or draw.
    #[default]
    All,
}

/// The first argument of `@interpolate`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Interpolation {
    Perspective,
    Linear,
    Flat,
}

impl Interpolation {
    pub(crate) const ALL: [Self; 3] = [Self::Perspective, Self::Linear, Self::Flat];

    pub(crate) fn name(self) -> &'static str {
        ["perspective", "linear", "flat"][self as usize]
    }

    /// What the second argument may be.
    pub(crate) fn samplings(self) -> &'static [&'static str] {
        if self == Self::Flat { &["first", "either"] } else { &["center", "centroid", "sample"] }
    }
}

/// What `@builtin` can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BuiltinValue(u8);

struct Row {
    name: &'static str,
    components: (u8, Scalar),
    uses: &'static [(Stage, Direction)],
    description: &'static str,
}

const U32: (u8, Scalar) = (1, Scalar::U32);
const VEC3U: (u8, Scalar) = (3, Scalar::U32);
const VERTEX_IN: (Stage, Direction) = (Stage::Vertex, Direction::Input);
const VERTEX_OUT: (Stage, Direction) = (Stage::Vertex, Direction::Output);
const FRAGMENT_IN: (Stage, Direction) = (Stage::Fragment, Direction::Input);
const FRAGMENT_OUT: (Stage, Direction) = (Stage::Fragment, Direction::Output);
const COMPUTE_IN: (Stage, Direction) = (Stage::Compute, Direction::Input);

const fn row(
    name: &'static str,
    components: (u8, Scalar),
    uses: &'static [(Stage, Direction)],
    description: &'static str,
) -> Row {
    Row { name, components, uses, description }
}

#[rustfmt::skip]
const ROWS: [Row; 24] = [
    row("position", (4, Scalar::F32), &[VERTEX_OUT, FRAGMENT_IN], "A vertex in clip space, or a fragment in the framebuffer."),
    row("clip_distances", (1, Scalar::F32), &[VERTEX_OUT], "Distances to your own clip planes. Negative is clipped."),
    row("vertex_index", U32, &[VERTEX_IN], "The number of this vertex in the draw."),
    row("instance_index", U32, &[VERTEX_IN], "The number of this instance in the draw."),
    row("front_facing", (1, Scalar::Bool), &[FRAGMENT_IN], "Whether the primitive faces the viewer."),
    row("frag_depth", (1, Scalar::F32), &[FRAGMENT_OUT], "The depth to use in place of the rasterized one."),
    row("primitive_index", U32, &[FRAGMENT_IN], "The number of this primitive in its instance."),
    row("sample_index", U32, &[FRAGMENT_IN], "Which sample of the pixel is being shaded."),
    row("sample_mask", U32, &[FRAGMENT_IN, FRAGMENT_OUT], "One bit for each sample that the fragment covers."),
    row("local_invocation_id", VEC3U, &[COMPUTE_IN], "This invocation's place in its workgroup."),
    row("local_invocation_index", U32, &[COMPUTE_IN], "`local_invocation_id` as one number."),
    row("global_invocation_id", VEC3U, &[COMPUTE_IN], "This invocation's place in the whole dispatch."),
    row("global_invocation_index", U32, &[COMPUTE_IN], "`global_invocation_id` as one number."),
    row("workgroup_id", VEC3U, &[COMPUTE_IN], "This workgroup's place in the dispatch."),
    row("workgroup_index", U32, &[COMPUTE_IN], "`workgroup_id` as one number."),
    row("num_workgroups", VEC3U, &[COMPUTE_IN], "How many workgroups were dispatched along each axis."),
    row("subgroup_invocation_id", U32, &[COMPUTE_IN, FRAGMENT_IN], "This invocation's place in its subgroup."),
    row("subgroup_size", U32, &[COMPUTE_IN, FRAGMENT_IN], "How many invocations a subgroup has."),
    row("subgroup_id", U32, &[COMPUTE_IN], "This subgroup's place in its workgroup."),
    row("num_subgroups", U32, &[COMPUTE_IN], "How many subgroups the workgroup has."),
    row("view_index", U32, &[VERTEX_IN, FRAGMENT_IN], "Which view is being drawn, with multiview."),
    row("barycentric", (3, Scalar::F32), &[FRAGMENT_IN], "The weight of each corner of the triangle."),
    row("barycentric_no_perspective", (3, Scalar::F32), &[FRAGMENT_IN], "`barycentric`, measured on the screen."),
    row("draw_index", U32, &[VERTEX_IN], "The number of this draw in a multi-draw."),
];

const MAX_CLIP_DISTANCES: u32 = 8;

impl BuiltinValue {
    pub(crate) const POSITION: Self = Self(0);
    const CLIP_DISTANCES: Self = Self(1);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..ROWS.len() as u8).map(Self)
    }

    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn description(self) -> &'static str {
        self.row().description
    }

    /// The stages that have it, and which way it passes.
    pub(crate) fn uses(self) -> &'static [(Stage, Direction)] {
        self.row().uses
    }

    pub(crate) fn is_native(self) -> bool {
        matches!(self.name(), "view_index" | "barycentric" | "barycentric_no_perspective" | "draw_index")
    }

    /// The widest group of invocations that is sure to see one value.
    pub(crate) fn sharing(self, stage: Stage) -> Sharing {
        match self.name() {
            "workgroup_id" | "num_workgroups" | "num_subgroups" => Sharing::All,
            "subgroup_size" if stage == Stage::Compute => Sharing::All,
            "subgroup_id" => Sharing::Subgroup,
            _ => Sharing::None,
        }
    }

    pub(crate) fn extension(self) -> Option<Extension> {
        match self.name() {
            "clip_distances" => Some(Extension::ClipDistances),
            "primitive_index" => Some(Extension::PrimitiveIndex),
            name => name.contains("subgroup").then_some(Extension::Subgroups),
        }
    }

    pub(crate) fn accepts(self, ty: &Type) -> bool {
        match ty {
            Type::Unknown => true,
            Type::Array(array) if self == Self::CLIP_DISTANCES => {
                array.element == Type::F32
                    && matches!(array.count, Count::Fixed(..=MAX_CLIP_DISTANCES) | Count::Unknown)
            }
            _ if self == Self::CLIP_DISTANCES => false,
            // naga changed it from `i32` to `u32`.
            Type::Scalar(Scalar::I32) if self.name() == "view_index" => true,
            _ => ty.components() == Some(self.row().components),
        }
    }

    /// Its type, in Markdown.
    pub(crate) fn type_text(self) -> String {
        let (width, scalar) = self.row().components;
        match self {
            Self::CLIP_DISTANCES => format!("`array<f32, N>` with N at most {MAX_CLIP_DISTANCES}"),
            _ => format!("`{}`", Type::of_width(width, scalar)),
        }
    }
}
