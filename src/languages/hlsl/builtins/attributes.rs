//! The attributes that DXC knows. It warns of others, and passes over them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Function,
    Statement,
    /// A global variable or a buffer.
    Global,
    /// A function, a parameter or a field.
    Varying,
    Anything,
}

pub struct Attribute {
    pub name: &'static str,
    pub subject: Subject,
    /// How many arguments it takes.
    pub counts: std::ops::RangeInclusive<usize>,
    pub description: &'static str,
}

const fn row(name: &'static str, subject: Subject, least: usize, most: usize, description: &'static str) -> Attribute {
    Attribute { name, subject, counts: least..=most, description }
}

use Subject::{Anything, Function, Global, Statement, Varying};

#[rustfmt::skip]
pub static ATTRIBUTES: &[Attribute] = &[
    row("numthreads", Function, 3, 3, "The size of a thread group."),
    row("shader", Function, 1, 1, "Makes the function an entry point of a stage."),
    row("RootSignature", Function, 1, 1, "The root signature that the entry point is compiled with."),
    row("earlydepthstencil", Function, 0, 0, "Tests depth and stencil before the shader runs."),
    row("domain", Function, 1, 1, "The shape of a patch: \"tri\", \"quad\" or \"isoline\"."),
    row("partitioning", Function, 1, 1, "How the tessellator rounds its factors."),
    row("outputtopology", Function, 1, 1, "The primitives that a hull or mesh shader makes."),
    row("outputcontrolpoints", Function, 1, 1, "How many points a hull shader's patch has."),
    row("patchconstantfunc", Function, 1, 1, "The function that runs once for each patch."),
    row("maxtessfactor", Function, 1, 1, "The greatest factor that the hull shader gives."),
    row("maxvertexcount", Function, 1, 1, "How many vertices a geometry shader may output."),
    row("instance", Function, 1, 1, "How many times a geometry shader runs for each primitive."),
    row("clipplanes", Function, 1, 6, "The planes that a vertex shader's output is clipped by."),
    row("WaveSize", Function, 1, 3, "The size of wave that the shader needs, or the least, greatest and preferred."),
    row("WaveOpsIncludeHelperLanes", Function, 0, 0, "Lets helper lanes take part in wave operations."),
    row("noinline", Function, 0, 0, "Keeps the function a call in a library."),
    row("NodeLaunch", Function, 1, 1, "How a node is launched: \"broadcasting\", \"coalescing\" or \"thread\"."),
    row("NodeIsProgramEntry", Function, 0, 0, "Lets the host send records to this node."),
    row("NodeLocalRootArgumentsTableIndex", Function, 1, 1, "The node's row in the table of local root arguments."),
    row("NodeShareInputOf", Function, 1, 2, "Runs this node on the records of another."),
    row("NodeDispatchGrid", Function, 3, 3, "How many groups each record launches."),
    row("NodeMaxDispatchGrid", Function, 3, 3, "The most groups that a record may ask for."),
    row("NodeMaxRecursionDepth", Function, 1, 1, "How often the node may launch itself."),
    row("NodeID", Anything, 1, 2, "The name and index of a node in its graph."),
    row("MaxRecords", Anything, 1, 1, "The most records that pass here."),
    row("MaxRecordsSharedWith", Anything, 1, 1, "Shares the limit on records with another output."),
    row("NodeArraySize", Anything, 1, 1, "How many nodes an array of outputs leads to."),
    row("AllowSparseNodes", Anything, 0, 0, "Lets the graph lack some of this output's nodes."),
    row("UnboundedSparseNodes", Anything, 0, 0, "Lets an array of outputs have any size, and gaps."),
    row("NodeTrackRWInputSharing", Anything, 0, 0, "Lets groups find out which of them is last with a record."),
    row("raypayload", Anything, 0, 0, "Marks a payload whose fields say which stages read and write them."),
    row("unroll", Statement, 0, 1, "Repeats the loop's body in the code, at most so many times."),
    row("loop", Statement, 0, 0, "Keeps the loop a loop."),
    row("fastopt", Statement, 0, 0, "Spends less time on optimising the loop."),
    row("allow_uav_condition", Statement, 0, 0, "Lets the loop's end depend on a read from a UAV."),
    row("branch", Statement, 0, 0, "Runs only the side that is taken."),
    row("flatten", Statement, 0, 0, "Runs every side, and chooses among the results."),
    row("forcecase", Statement, 0, 0, "Keeps the switch a switch."),
    row("call", Statement, 0, 0, "Makes each case a subroutine."),
    row("vk::binding", Global, 1, 2, "The binding and the descriptor set, on Vulkan."),
    row("vk::counter_binding", Global, 1, 1, "The binding of a buffer's counter, on Vulkan."),
    row("vk::push_constant", Global, 0, 0, "Holds the variable in push constants."),
    row("vk::shader_record_ext", Global, 0, 0, "Holds the buffer in the shader binding table."),
    row("vk::shader_record_nv", Global, 0, 0, "Holds the buffer in NVIDIA's shader binding table."),
    row("vk::constant_id", Global, 1, 1, "Makes a specialization constant with this id."),
    row("vk::input_attachment_index", Global, 1, 1, "The attachment that a subpass input reads."),
    row("vk::combinedImageSampler", Global, 0, 0, "Joins a texture and a sampler of the same binding."),
    row("vk::image_format", Anything, 1, 1, "The format of a storage image."),
    row("vk::location", Varying, 1, 1, "The location of an input or an output, on Vulkan."),
    row("vk::index", Varying, 1, 1, "Which source of dual-source blending an output is."),
    row("vk::builtin", Anything, 1, 1, "A Vulkan built-in that has no semantic."),
    row("vk::offset", Anything, 1, 1, "The field's offset in bytes, on Vulkan."),
    row("vk::post_depth_coverage", Function, 0, 0, "Gives the coverage that is left after the depth test."),
    row("vk::early_and_late_tests", Function, 0, 0, "Tests depth and stencil both before and after the shader."),
    row("vk::ext_instruction", Function, 1, 2, "Makes the function one SPIR-V instruction."),
    row("vk::ext_capability", Anything, 1, 1, "Declares a SPIR-V capability."),
    row("vk::ext_extension", Anything, 1, 1, "Declares a SPIR-V extension."),
    row("vk::ext_builtin_input", Anything, 1, 1, "Makes a static constant a SPIR-V built-in input."),
    row("vk::ext_builtin_output", Anything, 1, 1, "Makes a static variable a SPIR-V built-in output."),
    row("vk::ext_reference", Anything, 0, 0, "Passes the argument to an instruction as a pointer."),
    row("vk::ext_literal", Anything, 0, 0, "Passes the argument to an instruction as a literal."),
];

pub fn attribute_named(name: &str) -> Option<&'static Attribute> {
    ATTRIBUTES.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
}
