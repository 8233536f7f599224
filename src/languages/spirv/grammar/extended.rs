//! The extended instruction sets that `OpExtInstImport` can name.

use super::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExtendedSet {
    /// The table of its instructions. A non-semantic set need not have one.
    pub instructions: Option<Kind>,
    pub is_non_semantic: bool,
}

impl ExtendedSet {
    /// A name that ends in a dot is followed by a version.
    pub const KNOWN: [(&str, Kind); 16] = [
        ("GLSL.std.450", Kind::Glsl),
        ("OpenCL.std", Kind::OpenCl),
        ("DebugInfo", Kind::DebugInfo),
        ("OpenCL.DebugInfo.100", Kind::OpenClDebugInfo),
        ("NonSemantic.Shader.DebugInfo.", Kind::ShaderDebugInfo),
        ("NonSemantic.Graph.DebugInfo.", Kind::GraphDebugInfo),
        ("NonSemantic.DebugPrintf", Kind::DebugPrintf),
        ("NonSemantic.ClspvReflection.", Kind::ClspvReflection),
        ("NonSemantic.VkspReflection.", Kind::VkspReflection),
        ("SPV_AMD_gcn_shader", Kind::AmdGcnShader),
        ("SPV_AMD_shader_ballot", Kind::AmdShaderBallot),
        ("SPV_AMD_shader_explicit_vertex_parameter", Kind::AmdExplicitVertexParameter),
        ("SPV_AMD_shader_trinary_minmax", Kind::AmdTrinaryMinMax),
        ("TOSA.001000.1", Kind::Tosa),
        ("Arm.MotionEngine.100", Kind::ArmMotionEngine),
        ("Arm.ExperimentalMLOperations.", Kind::ArmMlOperations),
    ];

    pub fn named(name: &str) -> Option<Self> {
        let matches = |known: &str| if known.ends_with('.') { name.starts_with(known) } else { name == known };
        let instructions = Self::KNOWN.iter().find(|(known, _)| matches(known)).map(|&(_, kind)| kind);
        let is_non_semantic = name.starts_with("NonSemantic.");
        (instructions.is_some() || is_non_semantic).then_some(Self { instructions, is_non_semantic })
    }

    pub fn is_debug_info(self) -> bool {
        matches!(self.instructions, Some(Kind::DebugInfo | Kind::OpenClDebugInfo | Kind::ShaderDebugInfo))
    }
}
