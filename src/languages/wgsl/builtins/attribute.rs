//! The attributes, and where each may stand.

use Position::*;

/// What an attribute can be written on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    Member,
    /// An entry point's parameter or result.
    StageIo,
    Function,
    Variable,
    Override,
    /// A block, or a statement that holds one.
    Block,
}

impl Position {
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Member => "a struct's member",
            StageIo => "an entry point's parameter or result",
            Function => "a function",
            Variable => "a module's `var`",
            Override => "an `override`",
            Block => "a block, branch or loop",
        }
    }
}

#[derive(Debug)]
pub(crate) struct AttributeInfo {
    pub name: &'static str,
    /// The fewest and the most arguments.
    pub arity: (usize, usize),
    pub positions: &'static [Position],
    /// Only naga has it.
    pub is_native: bool,
    pub description: &'static str,
}

const fn web(
    name: &'static str,
    arity: (usize, usize),
    positions: &'static [Position],
    description: &'static str,
) -> AttributeInfo {
    AttributeInfo { name, arity, positions, is_native: false, description }
}

const fn naga(
    name: &'static str,
    arity: (usize, usize),
    positions: &'static [Position],
    description: &'static str,
) -> AttributeInfo {
    AttributeInfo { is_native: true, ..web(name, arity, positions, description) }
}

const IO: &[Position] = &[Member, StageIo];

#[rustfmt::skip]
pub(crate) static ATTRIBUTES: [AttributeInfo; 20] = [
    web("location", (1, 1), IO, "The number of a vertex attribute, a value between stages, or a colour target."),
    web("builtin", (1, 2), IO, "Ties an input or output to a value that the GPU provides or reads."),
    web("group", (1, 1), &[Variable], "The bind group that holds a resource."),
    web("binding", (1, 1), &[Variable], "A resource's number within its bind group."),
    web("vertex", (0, 0), &[Function], "Makes a function the entry point of a vertex shader."),
    web("fragment", (0, 0), &[Function], "Makes a function the entry point of a fragment shader."),
    web("compute", (0, 0), &[Function], "Makes a function the entry point of a compute shader."),
    web("workgroup_size", (1, 3), &[Function], "How many invocations a workgroup has along x, y and z."),
    web("interpolate", (1, 2), IO, "How a value is blended across a primitive, and where in the pixel."),
    web("align", (1, 1), &[Member], "Starts a member at a multiple of this many bytes."),
    web("size", (1, 1), &[Member], "Gives a member this many bytes, with padding after its value."),
    web("id", (1, 1), &[Override], "The number by which the host sets an override."),
    web("invariant", (0, 0), IO, "Makes the same computation of a position give the same bits in every pipeline."),
    web("blend_src", (1, 1), &[Member], "Which of the two sources of dual-source blending an output is."),
    web("must_use", (0, 0), &[Function], "Makes it an error to drop the function's result."),
    web("diagnostic", (2, 2), &[Function, Block], "Changes the severity of a rule within a function or statement."),
    web("subgroup_size", (1, 1), &[Function], "How many invocations each subgroup of a compute shader has."),
    naga("early_depth_test", (0, 1), &[Function], "Tests depth before the fragment shader runs."),
    naga("coherent", (0, 0), &[Variable], "Makes writes to a storage buffer visible to other workgroups."),
    naga("volatile", (0, 0), &[Variable], "Keeps every access to a storage buffer, in order."),
];

/// The first argument of `diagnostic`.
pub(crate) const SEVERITIES: [&str; 4] = ["error", "warning", "info", "off"];

/// The second argument of `diagnostic`.
pub(crate) const DIAGNOSTIC_RULES: [&str; 2] = ["derivative_uniformity", "subgroup_uniformity"];
