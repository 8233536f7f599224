//! Where a sampled image may go, and the textures that are set aside for image processing.

use super::*;
use crate::languages::spirv::grammar::Decoration;
use crate::languages::spirv::rules::MISSING_DECORATION;

pub fn combine(op: Instruction<'_>) -> Checked {
    let (combined, image) = (Image::with_sampler(op.output()?)?, Image::plain(op.input(0)?)?);
    let (made, given) = (combined.operand.ty, image.operand.ty);
    let is_alike = made.operand_count() == given.operand_count()
        && [1, 2, 4, 5, 6, 7, 8].iter().all(|&it| made.word(it) == given.word(it));
    image.must(is_alike, format_args!("that differs from {made} in Depth at most"))?;
    image
        .must(image.sampled == 1 || !op.module.is_vulkan(), "with Sampled 1")
        .cite(standalone!("OpTypeSampledImage-06671"))?;
    op.input(1)?.is_declared_by(Op::TypeSampler).map(drop)
}

/// The error sits on the `OpSampledImage`, as spirv-val's does.
pub fn check_uses(user: Instruction<'_>) -> Checked {
    if user.function().is_none() || !user.module.has_sampled_images() {
        return Ok(());
    }
    for made in user.references().filter_map(|(_, id)| user.module.def(id)).filter(|it| it.op() == Op::SampledImage) {
        let takes_one = match user.op() {
            Op::SampledImage | Op::Image | Op::ImageQueryLod | Op::CopyObject | Op::ImageSampleFootprintNV => true,
            Op::Store => user.module.has(Capability::BindlessTextureNV),
            opcode => Access::of(opcode)
                .map_or(opcode == Op::ImageBoxFilterQCOM || !processed(opcode).0.is_empty(), |access| {
                    matches!(access.kind, Kind::ImplicitLod | Kind::ExplicitLod | Kind::Gather)
                }),
        };
        let between = std::iter::successors(Some(user), |it| it.previous());
        let is_near = || between.take_while(|it| it.op() != Op::Label).any(|it| it == made);
        made.require(takes_one, IMAGE_USE, format_args!("makes {made}, which `{}` cannot take", user.op()))
            .and_then(|()| {
                made.require(is_near(), IMAGE_USE, format_args!("makes {made}, which must be used in the same block"))
            })
            .map_err(|fault| fault.noting(user, "it is used here"))?;
    }
    Ok(())
}

/// The pointer that a value was loaded from.
pub fn loaded_from(value: Option<Instruction<'_>>) -> Option<Instruction<'_>> {
    value.filter(|value| value.op() == Op::Load)?.def(2)
}

/// The image (2) or the sampler (3) of a sampled image, or the whole where it was not combined here.
fn half(whole: Instruction<'_>, operand: usize) -> Option<Instruction<'_>> {
    if whole.op() == Op::SampledImage { whole.def(operand) } else { Some(whole) }
}

/// The operands of an image processing instruction whose textures need a decoration, and which.
fn processed(opcode: Op) -> (&'static [usize], Decoration) {
    match opcode {
        Op::ImageSampleWeightedQCOM => (&[4], Decoration::WeightTextureQCOM),
        Op::ImageBlockMatchSSDQCOM
        | Op::ImageBlockMatchSADQCOM
        | Op::ImageBlockMatchWindowSSDQCOM
        | Op::ImageBlockMatchWindowSADQCOM
        | Op::ImageBlockMatchGatherSSDQCOM
        | Op::ImageBlockMatchGatherSADQCOM => (&[2, 4], Decoration::BlockMatchTextureQCOM),
        _ => (&[], Decoration::BlockMatchTextureQCOM),
    }
}

pub fn check_processing(op: Instruction<'_>) -> Checked {
    let (operands, decoration) = processed(op.op());
    let has_window = matches!(op.op(), Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM);
    for &operand in operands {
        let whole = op.judged(op.def(operand))?;
        for (part, decoration) in
            [(2, decoration), (3, Decoration::BlockMatchSamplerQCOM)].into_iter().take(1 + usize::from(has_window))
        {
            let value = op.judged(half(whole, part))?;
            let is_decorated = loaded_from(Some(value)).is_some_and(|variable| variable.has_decoration(decoration));
            let blamed = if has_window && value.op() == Op::Load { whole } else { value };
            let predicate =
                format_args!("feeds `{}`, so {value} must be loaded from a variable with `{decoration}`", op.op());
            blamed
                .require(is_decorated, MISSING_DECORATION, predicate)
                .map_err(|fault| fault.noting(op, "it is used here"))?;
        }
    }
    Ok(())
}

pub fn avoids_processing_textures(op: Instruction<'_>) -> Checked {
    let Some(variable) = loaded_from(op.def(op.slot(0)).and_then(|image| half(image, 2))) else { return Ok(()) };
    let reserved =
        [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM, Decoration::BlockMatchSamplerQCOM];
    match variable.decorations().find(|it| reserved.contains(&it.decoration)) {
        Some(it) => Err(op.fault(
            IMAGE_USE,
            format_args!("cannot use {variable}, which `{}` keeps for image processing", it.decoration),
        )),
        None => Ok(()),
    }
}
