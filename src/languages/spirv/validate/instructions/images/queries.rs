//! Questions about an image's size, levels, samples and format.

use super::*;

pub fn is_query(opcode: Op) -> bool {
    (Op::ImageQueryFormat.0..=Op::ImageQuerySamples.0).contains(&opcode.0)
}

pub fn check(op: Instruction<'_>) -> Checked {
    let (result, operand) = (op.output()?, op.input(0)?);
    if op.op() == Op::ImageQueryLod {
        result.is(FLOAT.vector_of(2))?;
        let image = Image::with_sampler(operand)?.has_dim(&MIPMAPPED)?;
        return image.is_addressed_by(op.input(1)?, FLOAT, image.axes());
    }
    let image = Image::plain(operand)?;
    if let Some(variable) = sampled::loaded_from(op.def(2)).filter(|&it| is_tile_attachment(it)) {
        let fault = variable.fault(IMAGE_USE, format_args!("{variable} is a tile attachment, so it cannot be queried"));
        return Err(fault.noting(op, "it is queried here").citing(standalone!("TileAttachmentQCOM-10697")));
    }
    let has_levels = || {
        image
            .has_dim(&MIPMAPPED)?
            .must(image.sampled == 1 || !op.module.is_vulkan(), "with Sampled 1")
            .cite(standalone!("OpImageQuerySizeLod-04659"))
    };
    let size = if image.dim == Dim::Cube { 2 } else { image.axes() } + u64::from(image.arrayed);
    let count = match op.op() {
        Op::ImageQuerySizeLod => {
            op.input(1)?.is(WORD)?;
            has_levels()?.is_single_sampled().and(Ok(size))
        }
        Op::ImageQuerySize => {
            image.lacks_dim(Dim::SubpassData)?.lacks_dim(Dim::TileImageDataEXT)?;
            let has_one_level = !MIPMAPPED.contains(&image.dim) || image.multisampled == 1 || image.sampled != 1;
            image
                .must(has_one_level, "without levels of detail")
                .map_err(|fault| fault.advising("use `OpImageQuerySizeLod`"))
                .and(Ok(size))
        }
        Op::ImageQueryLevels => has_levels().and(Ok(1)),
        Op::ImageQuerySamples => image.has_dim(&[Dim::Dim2D])?.must(image.multisampled == 1, "with MS 1").and(Ok(1)),
        _ => image.lacks_dim(Dim::TileImageDataEXT).and(Ok(1)),
    }?;
    result.is(INT)?.has_count(count, format_args!("for {}", operand.ty)).map(drop)
}

fn is_tile_attachment(variable: Instruction<'_>) -> bool {
    variable.op() == Op::Variable && variable.get::<StorageClass>(2) == StorageClass::TileAttachmentQCOM
}
