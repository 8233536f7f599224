//! The mask of image operands, and the values that follow it.

use super::super::scopes;
use super::*;
use crate::languages::spirv::grammar::{ImageOperands as Flag, Kind as OperandKind};

const OFFSETS: [Flag; 4] = [Flag::Offset, Flag::ConstOffset, Flag::ConstOffsets, Flag::Offsets];

pub(super) fn check<'m>(op: Instruction<'m>, access: Access, image: Image<'m>) -> Checked {
    let place = (0..op.operand_count()).find(|&operand| op.kind(operand) == Some(OperandKind::ImageOperands));
    let mask = place.map_or(Flag::None, |place| op.get(place));
    op.require(
        image.multisampled == 0 || mask.has(Flag::Sample),
        IMAGE_OPERANDS,
        "needs the operand `Sample` for a multisampled image",
    )?;
    has_fitting_sign(op, access, image, mask)?;
    let Some(place) = place else { return Ok(()) };
    if OFFSETS.iter().filter(|&&flag| mask.has(flag)).count() > 1 {
        return Err(op.fault(IMAGE_OPERANDS, format_args!("takes only one of {}", one_of(OFFSETS))).on_operand(place));
    }
    let mut next = place + 1;
    for entry in OperandKind::ImageOperands.entries_in(mask.0).flatten() {
        let flag = Flag(entry.value);
        is_allowed(op, access, mask, flag).map_err(|fault| fault.on_operand(place))?;
        for _ in entry.operands {
            has_fitting_value(op.value(next)?, flag, access, image)?;
            next += 1;
        }
    }
    Ok(())
}

fn has_fitting_sign(op: Instruction<'_>, access: Access, image: Image<'_>, mask: Flag) -> Checked {
    let (extends_sign, extends_zero) = (mask.has(Flag::SignExtend), mask.has(Flag::ZeroExtend));
    if (extends_sign || extends_zero) && access.kind != Kind::Write && !access.is_sparse {
        op.output()?.is(if extends_zero { UINT } else { INT })?;
    }
    let sampled_type = image.sampled_type()?;
    if !op.module.is_vulkan() || image.format == ImageFormat::Unknown || !sampled_type.fits(INT) {
        return Ok(());
    }
    let is_signed = extends_sign || !extends_zero && !sampled_type.fits(UINT);
    let needed = if is_signed {
        "with a signed format for a signed access"
    } else {
        "with an unsigned format for an unsigned access"
    };
    image.must(declarations::is_signed(image.format) == is_signed, needed).cite(standalone!("Image-04965")).map(drop)
}

fn is_allowed(op: Instruction<'_>, access: Access, mask: Flag, flag: Flag) -> Checked {
    let (module, kind) = (op.module, access.kind);
    let gathers_at_a_level =
        matches!(op.op(), Op::ImageGather | Op::ImageSparseGather) && module.has(Capability::ImageGatherBiasLodAMD);
    let is_storage = matches!(kind, Kind::Read | Kind::Write);
    let (holds, reason) = match flag {
        Flag::Bias => (kind == Kind::ImplicitLod || gathers_at_a_level, "which is for sampling at an implicit level"),
        Flag::Lod if mask.has(Flag::Grad) => (false, "together with `Grad`"),
        Flag::Lod if is_storage => return op.needs(Capability::ImageReadWriteLodAMD, "for the operand `Lod`"),
        Flag::Lod => (
            matches!(kind, Kind::ExplicitLod | Kind::Fetch) || gathers_at_a_level,
            "which is for fetches and for sampling at an explicit level",
        ),
        Flag::Grad => (kind == Kind::ExplicitLod, "which is for sampling at an explicit level"),
        Flag::ConstOffset => {
            let is_barred = kind == Kind::Read || op.op() == Op::ImageSampleExplicitLod;
            (!is_barred || !module.environment().is_opencl(), "under OpenCL")
        }
        Flag::Offset if module.is_vulkan() => {
            return op
                .require(kind == Kind::Gather, IMAGE_OPERANDS, "cannot take `Offset`, which Vulkan keeps for gathering")
                .cite("VUID-RuntimeSpirv-Offset-10213");
        }
        Flag::ConstOffsets => (kind == Kind::Gather, "which is for gathering"),
        Flag::Sample => (is_storage || kind == Kind::Fetch, "which is for fetches, reads and writes"),
        Flag::MinLod => (kind == Kind::ImplicitLod || mask.has(Flag::Grad), "without an implicit level or `Grad`"),
        Flag::MakeTexelAvailable | Flag::MakeTexelVisible if !mask.has(Flag::NonPrivateTexel) => {
            (false, "without `NonPrivateTexel`")
        }
        Flag::MakeTexelAvailable => (kind == Kind::Write, "which is for writes"),
        Flag::MakeTexelVisible => (kind == Kind::Read, "which is for reads"),
        _ => return Ok(()),
    };
    op.require(
        holds,
        IMAGE_OPERANDS,
        format_args!("cannot take `{flag}`{}{reason}", if reason.starts_with("which") { ", " } else { " " }),
    )
}

fn has_fitting_value<'m>(value: Typed<'m>, flag: Flag, access: Access, image: Image<'m>) -> Checked {
    let is = |value: Typed<'m>, want: Want| value.expect(value.fits(want), format_args!("{want} for `{flag}`"));
    let spans_a_layer = |want: Want| {
        is(value, want.bits(&[32]))?.has_count(image.axes(), format_args!("for `{flag}` on {}", image.operand.ty))
    };
    match flag {
        Flag::Bias | Flag::Lod | Flag::MinLod => {
            is(
                value,
                if flag == Flag::Lod && matches!(access.kind, Kind::Fetch | Kind::Read | Kind::Write) {
                    WORD
                } else {
                    SINGLE
                },
            )?;
            image.has_dim(&MIPMAPPED)?.is_single_sampled()?;
        }
        Flag::Grad => _ = spans_a_layer(FLOAT)?,
        Flag::Offset | Flag::ConstOffset => _ = spans_a_layer(INT)?,
        Flag::ConstOffsets => {
            value.expect(value.op() == Op::TypeArray && types::length(value.ty) == Some(4), "an array of 4 offsets")?;
            is(value.component()?, INT.bits(&[32]).vector_of(2))?;
        }
        Flag::Sample => {
            image.must(image.multisampled == 1, "with MS 1 for `Sample`")?;
            is(value, WORD)?;
        }
        Flag::MakeTexelAvailable | Flag::MakeTexelVisible => scopes::memory(value.at, value.operand)?,
        _ => {}
    }
    if matches!(flag, Flag::ConstOffset | Flag::ConstOffsets) {
        value.is_constant()?;
    }
    if matches!(flag, Flag::Offset | Flag::ConstOffset | Flag::ConstOffsets) {
        image.lacks_dim(Dim::Cube)?;
    }
    Ok(())
}
