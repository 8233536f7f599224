//! The kinds of resource, and what each takes on each target.

use crate::base::config::Target;
use crate::languages::slang::types::Ty;
use crate::reflect::binding::Class::{self, Buffer as B, Descriptor, Sampler as S, Storage as U, Texture as T};
use crate::reflect::layout::{MatrixOrder, Rules};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ResourceKind {
    /// The argument of `[__resource]` in the library.
    marker: &'static str,
    /// As `bindings` reports it.
    pub name: &'static str,
    pub direct3d: &'static [Class],
    metal: &'static [Class],
    /// How many 8-byte words stand for it on CUDA and the CPU.
    pub words: u64,
    pub holds: Option<BufferKind>,
}

const fn kind(
    (marker, name): (&'static str, &'static str),
    (direct3d, metal): (&'static [Class], &'static [Class]),
    words: u64,
    holds: Option<BufferKind>,
) -> ResourceKind {
    ResourceKind { marker, name, direct3d, metal, words, holds }
}

static KINDS: [ResourceKind; 18] = [
    kind(("constant-buffer", "uniform-buffer"), (&[B], &[B]), 1, Some(BufferKind::Constant)),
    kind(("parameter-block", "uniform-buffer"), (&[B], &[B]), 1, Some(BufferKind::Block)),
    kind(("texture-buffer", "texture-buffer"), (&[T], &[T]), 1, Some(BufferKind::Texture)),
    kind(("storage-block", "storage-buffer"), (&[U], &[B]), 1, Some(BufferKind::Storage)),
    kind(("structured-buffer", "storage-buffer"), (&[T], &[B]), 2, Some(BufferKind::Structured)),
    kind(("storage-structured-buffer", "storage-buffer"), (&[U], &[B]), 2, Some(BufferKind::Structured)),
    kind(("counted-buffer", "storage-buffer"), (&[U], &[B, B, B]), 2, Some(BufferKind::Structured)),
    kind(("raw-buffer", "storage-buffer"), (&[T], &[B]), 2, None),
    kind(("storage-raw-buffer", "storage-buffer"), (&[U], &[B]), 2, None),
    kind(("sampler", "sampler"), (&[S], &[S]), 1, None),
    kind(("texture", "texture"), (&[T], &[T]), 1, None),
    kind(("storage-texture", "storage-texture"), (&[U], &[T]), 1, None),
    kind(("combined", "combined-sampler"), (&[T, S], &[T, S]), 1, None),
    kind(("storage-combined", "combined-sampler"), (&[U, S], &[T, S]), 1, None),
    kind(("texel-buffer", "texel-buffer"), (&[T], &[T]), 1, None),
    kind(("storage-texel-buffer", "storage-texel-buffer"), (&[U], &[T]), 1, None),
    kind(("acceleration-structure", "acceleration-structure"), (&[T], &[B]), 1, None),
    kind(("input-attachment", "input-attachment"), (&[T], &[T]), 1, None),
];

impl ResourceKind {
    pub(super) fn marked(marker: &str) -> Option<&'static ResourceKind> {
        KINDS.iter().find(|kind| kind.marker == marker)
    }

    /// The resource that a buffer of this kind is bound as.
    pub(super) fn of_buffer(buffer: BufferKind) -> &'static ResourceKind {
        KINDS.iter().find(|kind| kind.holds == Some(buffer)).unwrap_or(&KINDS[0])
    }

    pub(super) fn is_combined(&self) -> bool {
        self.direct3d.len() == 2
    }

    /// slangc lets these stand in a struct of varyings.
    pub(super) fn may_vary(&self) -> bool {
        matches!(self.name, "storage-buffer" | "acceleration-structure") || self.holds == Some(BufferKind::Block)
    }

    /// On Vulkan, where the classes for which `is_shifted` holds are numbered apart.
    pub(super) fn shifted_slots(&self, is_shifted: impl Fn(Class) -> bool) -> &'static [Class] {
        match self.direct3d {
            [class] if !is_shifted(*class) => self.slots(Target::Spirv),
            _ if self.is_combined() => self.slots(Target::Spirv),
            _ if self.marker == "counted-buffer" => &[U, U],
            classes => classes,
        }
    }

    /// One entry for each slot.
    pub(super) fn slots(&self, target: Target) -> &'static [Class] {
        match target {
            Target::Spirv | Target::Wgsl if self.marker == "counted-buffer" => &[Descriptor, Descriptor],
            Target::Wgsl if self.is_combined() => &[Descriptor, Descriptor],
            Target::Spirv | Target::Wgsl => &[Descriptor],
            Target::Hlsl => self.direct3d,
            Target::Metal => self.metal,
            Target::Cuda | Target::Cpp => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum BufferKind {
    Constant,
    Block,
    Texture,
    Storage,
    Structured,
    PushConstant,
    ShaderRecord,
    /// The memory that a pointer points to.
    Pointee,
}

impl BufferKind {
    /// Whether it holds many of its content, one after the other.
    pub(super) fn repeats_content(self) -> bool {
        matches!(self, Self::Structured | Self::Pointee)
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Constant => "constant buffer",
            Self::Block => "parameter block",
            Self::Texture => "texture buffer",
            Self::Storage => "storage buffer",
            Self::Structured => "structured buffer",
            Self::PushConstant => "push constant",
            Self::ShaderRecord => "shader record",
            Self::Pointee => "the memory behind",
        }
    }

    /// Whether resources in its content are bound beside it.
    pub(super) fn is_group(self) -> bool {
        !matches!(self, Self::Storage | Self::Structured | Self::Pointee)
    }

    /// `asked` is from a data-layout argument, which only SPIR-V heeds.
    pub(super) fn packing(self, target: Target, asked: Option<Rules>) -> Packing {
        let rules = match (target, self) {
            (Target::Spirv, _) if let Some(asked) = asked => asked,
            (Target::Spirv, Self::Pointee) => Rules::Scalar,
            (Target::Spirv | Target::Wgsl, Self::Constant | Self::Block) => Rules::Std140,
            (Target::Spirv | Target::Wgsl, _) => Rules::Std430,
            (Target::Hlsl, _) if self.is_group() => Rules::D3dCbuffer,
            (Target::Hlsl, _) => Rules::D3dStructured,
            // Metal packs the vectors of a structured buffer, which leaves C's rules.
            (Target::Metal, Self::Structured) | (Target::Cpp, _) => Rules::C,
            (Target::Metal, _) => Rules::Metal,
            (Target::Cuda, _) => Rules::Cuda,
        };
        let stores_resources = matches!((target, self), (Target::Cuda | Target::Cpp, _) | (Target::Metal, Self::Block));
        Packing { rules, target, stores_resources, order: MatrixOrder::ColumnMajor }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Buffer {
    pub kind: BufferKind,
    pub content: Ty,
    pub asked: Option<Rules>,
}

/// All that decides a type's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Packing {
    pub rules: Rules,
    pub target: Target,
    /// A resource is a handle among the data, and is not bound apart from it.
    pub stores_resources: bool,
    /// Of a matrix that states none.
    pub order: MatrixOrder,
}

impl Packing {
    /// For rules that the user names, on the target that they belong to.
    pub(super) fn named(rules: Rules) -> Packing {
        let target = match rules {
            Rules::Wgsl => Target::Wgsl,
            Rules::Std140 | Rules::Std430 | Rules::Scalar => Target::Spirv,
            Rules::RelaxedStd140 | Rules::RelaxedStd430 | Rules::VulkanDxCbuffer => Target::Spirv,
            Rules::D3dCbuffer | Rules::D3dStructured => Target::Hlsl,
            Rules::Metal => Target::Metal,
            Rules::Cuda => Target::Cuda,
            Rules::C => Target::Cpp,
        };
        Packing {
            rules,
            target,
            stores_resources: matches!(target, Target::Cuda | Target::Cpp),
            order: MatrixOrder::ColumnMajor,
        }
    }
}
