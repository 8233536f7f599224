//! Images: their types, the instructions that reach their texels, and those that ask about them.

mod declarations;
mod operands;
mod queries;
mod sampled;
mod texels;

use std::fmt::Display;

use super::vocabulary::*;
use crate::languages::spirv::grammar::{Dim, ExecutionMode, ExecutionModel as Model, ImageFormat};
use crate::languages::spirv::rules::EXECUTION_MODE;

const WORD: Want = INT.bits(&[32]).scalar();
const SINGLE: Want = FLOAT.bits(&[32]).scalar();

/// The dimensionalities that have levels of detail.
const MIPMAPPED: [Dim; 4] = [Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Cube];

pub fn check(op: Instruction<'_>) -> Checked {
    sampled::check_uses(op)?;
    match op.op() {
        Op::TypeImage => declarations::image(op),
        Op::TypeSampledImage => declarations::sampled_image(op),
        Op::SampledImage => sampled::combine(op),
        Op::Image => {
            op.input(0)?.is_declared_by(Op::TypeSampledImage).and_then(image_in)?.equals(op.output()?).map(drop)
        }
        Op::ImageTexelPointer | Op::UntypedImageTexelPointerEXT => texels::pointer(op),
        Op::ImageSparseTexelsResident => {
            op.output()?.is(BOOL.scalar()).and_then(|_| op.input(0)?.is(INT.scalar())).map(drop)
        }
        Op::ColorAttachmentReadEXT | Op::DepthAttachmentReadEXT | Op::StencilAttachmentReadEXT => {
            texels::attachment(op)
        }
        opcode if queries::is_query(opcode) => {
            sampled::avoids_processing_textures(op).and_then(|()| queries::check(op))
        }
        opcode => match Access::of(opcode) {
            Some(access) => texels::check(op, access).and_then(|()| sampled::avoids_processing_textures(op)),
            None => sampled::check_processing(op),
        },
    }
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    let fragment = &[ExecutionModel::Fragment];
    match op.op() {
        Op::ColorAttachmentReadEXT | Op::DepthAttachmentReadEXT | Op::StencilAttachmentReadEXT => {
            op.runs_only_in(entry, fragment, "")
        }
        Op::ImageRead if Image::plain(op.input(0)?)?.dim == Dim::SubpassData => {
            op.runs_only_in(entry, fragment, " on `SubpassData`")
        }
        opcode if opcode == Op::ImageQueryLod || Access::of(opcode).is_some_and(|it| it.kind == Kind::ImplicitLod) => {
            op.runs_only_in(entry, &[Model::Fragment, Model::GLCompute, Model::MeshEXT, Model::TaskEXT], "")?;
            let groups = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
            if entry.model == Model::Fragment || groups.iter().any(|&mode| entry.mode(op.module, mode).is_some()) {
                return Ok(());
            }
            let predicate =
                format_args!("takes derivatives, so the entry point `{}` needs {}", entry.name, one_of(groups));
            Err(op.fault(EXECUTION_MODE, predicate))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    ImplicitLod,
    ExplicitLod,
    Gather,
    Fetch,
    Read,
    Write,
}

/// What an opcode's name says about how it reaches texels.
#[derive(Clone, Copy)]
struct Access {
    kind: Kind,
    is_sparse: bool,
    is_projective: bool,
    compares_depth: bool,
}

impl Access {
    fn of(opcode: Op) -> Option<Self> {
        // The sparse opcodes repeat the order of the others, from sampling to gathering.
        let sparse = Op::ImageSparseSampleImplicitLod.0..=Op::ImageSparseDrefGather.0;
        let (plain, is_sparse) = match opcode {
            Op::ImageSparseRead => (Op::ImageRead, true),
            Op(code) if sparse.contains(&code) => (Op(code - sparse.start() + Op::ImageSampleImplicitLod.0), true),
            _ => (opcode, false),
        };
        let (kind, is_projective, compares_depth) = match plain {
            Op::ImageSampleImplicitLod => (Kind::ImplicitLod, false, false),
            Op::ImageSampleExplicitLod => (Kind::ExplicitLod, false, false),
            Op::ImageSampleDrefImplicitLod => (Kind::ImplicitLod, false, true),
            Op::ImageSampleDrefExplicitLod => (Kind::ExplicitLod, false, true),
            Op::ImageSampleProjImplicitLod => (Kind::ImplicitLod, true, false),
            Op::ImageSampleProjExplicitLod => (Kind::ExplicitLod, true, false),
            Op::ImageSampleProjDrefImplicitLod => (Kind::ImplicitLod, true, true),
            Op::ImageSampleProjDrefExplicitLod => (Kind::ExplicitLod, true, true),
            Op::ImageGather | Op::ImageGatherQCOM => (Kind::Gather, false, false),
            Op::ImageDrefGather => (Kind::Gather, false, true),
            Op::ImageFetch => (Kind::Fetch, false, false),
            Op::ImageRead => (Kind::Read, false, false),
            Op::ImageWrite => (Kind::Write, false, false),
            _ => return None,
        };
        Some(Self { kind, is_sparse, is_projective, compares_depth })
    }
}

fn image_in(sampled_image: Typed<'_>) -> Checked<Typed<'_>> {
    sampled_image.part("the image of ", sampled_image.ty.def(1))
}

/// The parameters of an image's type, with the operand that has it.
#[derive(Clone, Copy)]
struct Image<'m> {
    operand: Typed<'m>,
    dim: Dim,
    depth: u32,
    arrayed: u32,
    multisampled: u32,
    sampled: u32,
    format: ImageFormat,
}

impl<'m> Image<'m> {
    fn plain(operand: Typed<'m>) -> Checked<Self> {
        let ty = operand.is_declared_by(Op::TypeImage)?.ty;
        let [depth, arrayed, multisampled, sampled] = [3, 4, 5, 6].map(|index| ty.word(index));
        Ok(Self { operand, dim: ty.get(2), depth, arrayed, multisampled, sampled, format: ty.get(7) })
    }

    fn with_sampler(operand: Typed<'m>) -> Checked<Self> {
        Self::plain(image_in(operand.is_declared_by(Op::TypeSampledImage)?)?)
    }

    fn sampled_type(self) -> Checked<Typed<'m>> {
        self.operand.part("the sampled type of ", self.operand.ty.def(1))
    }

    /// The coordinates within one layer.
    fn axes(self) -> u64 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// `needed` goes on from "needs an image": "with MS 0".
    fn must(self, holds: bool, needed: impl Display) -> Checked<Self> {
        let Self { operand: Typed { at, operand, ty, .. }, dim, depth, arrayed, multisampled, sampled, format } = self;
        let found = format_args!("Dim {dim}, Depth {depth}, Arrayed {arrayed}, MS {multisampled}, Sampled {sampled}");
        let outcome = at.require(
            holds,
            IMAGE_TYPE,
            format_args!("needs an image {needed}, but {ty} has {found} and the format {format}"),
        );
        outcome.map(|()| self).map_err(|fault| fault.on_operand(operand))
    }

    fn has_dim(self, dims: &[Dim]) -> Checked<Self> {
        self.must(dims.contains(&self.dim), std::fmt::from_fn(|f| write!(f, "with Dim {}", one_of(dims))))
    }

    fn lacks_dim(self, dim: Dim) -> Checked<Self> {
        self.must(self.dim != dim, format_args!("with a Dim other than `{dim}`"))
    }

    fn is_single_sampled(self) -> Checked<Self> {
        self.must(self.multisampled == 0, "with MS 0")
    }

    /// An image whose sampled type is void gives texels of any type.
    fn has_texels_like(self, texel: Typed<'m>) -> Checked {
        let sampled_type = self.sampled_type()?;
        if sampled_type.op() == Op::TypeVoid { Ok(()) } else { texel.component()?.equals(sampled_type).map(drop) }
    }

    /// A coordinate may have more components than the image needs.
    fn is_addressed_by(self, coordinate: Typed<'m>, want: Want, least: u64) -> Checked {
        coordinate.is(want.bits(&[32]))?;
        coordinate.expect(
            coordinate.count() >= least,
            format_args!("of at least {least} components for {}", self.operand.ty),
        )?;
        if self.dim != Dim::SubpassData {
            return Ok(());
        }
        let (op, value) = (coordinate.at, coordinate.at.judged(coordinate.at.def(coordinate.operand))?);
        let is_pair = value.op() == Op::ConstantComposite && value.input_count() == 2;
        let is_origin =
            value.op() == Op::ConstantNull || is_pair && [2, 3].iter().all(|&index| value.constant(index) == Some(0));
        op.require(
            is_origin,
            OPERAND_VALUE,
            format_args!("needs the constant (0, 0) as the coordinate of `SubpassData`, not {value}"),
        )
        .cite(standalone!("SubpassData-04660"))
    }
}
