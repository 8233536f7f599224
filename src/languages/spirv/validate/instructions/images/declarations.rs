//! `OpTypeImage` and `OpTypeSampledImage`.

use super::*;

pub fn image(op: Instruction<'_>) -> Checked {
    let (image, sampled_type) = (Image::plain(op.type_named_by(0)?)?, op.type_named_by(1)?);
    let environment = op.module.environment();
    if environment.is_vulkan() {
        let is_offered = sampled_type.fits(SINGLE) || sampled_type.fits(INT.bits(&[32, 64]).scalar());
        sampled_type
            .expect(is_offered, "a 32-bit float, or a 32-bit or 64-bit integer")
            .cite(standalone!("OpTypeImage-04656"))?;
    } else if environment.is_opencl() {
        sampled_type.is_declared_by(Op::TypeVoid)?;
    } else {
        sampled_type
            .expect(sampled_type.op() == Op::TypeVoid || sampled_type.fits(NUMBER.scalar()), "a number or void")?;
    }
    image.must(image.depth <= 2 && image.sampled <= 2, "whose Depth and Sampled are 0, 1 or 2")?;
    image.must(image.arrayed <= 1 && image.multisampled <= 1, "whose Arrayed and MS are 0 or 1")?;
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        image.must(image.sampled == 2, "with Sampled 2 for this Dim").cite(standalone!("OpTypeImage-06214"))?;
        image.must(image.format == ImageFormat::Unknown, "with the format `Unknown` for this Dim")?;
    } else if image.multisampled == 1 && image.sampled == 2 {
        op.needs(Capability::StorageImageMultisample, "for a multisampled storage image")?;
    }
    if image.dim == Dim::TileImageDataEXT {
        sampled_type.is(NUMBER.scalar())?;
        image.must(image.depth == 0 && image.arrayed == 0, "with Depth 0 and Arrayed 0 for this Dim")?;
    }
    if environment.is_opencl() {
        image.must(
            image.arrayed == 0 || matches!(image.dim, Dim::Dim1D | Dim::Dim2D),
            "with Dim 1D or 2D for an array under OpenCL",
        )?;
        image.must(image.multisampled == 0 && image.sampled == 0, "with MS 0 and Sampled 0 under OpenCL")?;
        op.require(op.operand_count() > 8, OPERAND_COUNT, "needs an access qualifier under OpenCL")?;
    }
    if environment.is_vulkan() { suits_vulkan(image, sampled_type) } else { Ok(()) }
}

fn suits_vulkan(image: Image<'_>, sampled_type: Typed<'_>) -> Checked {
    image.must(image.sampled != 0, "with Sampled 1 or 2").cite(standalone!("OpTypeImage-04657"))?;
    image
        .must(image.dim != Dim::SubpassData || image.arrayed == 0, "with Arrayed 0 for this Dim")
        .cite(standalone!("OpTypeImage-06214"))?;
    image.lacks_dim(Dim::Rect).cite(standalone!("OpTypeImage-09638"))?;
    let want = match image.format {
        ImageFormat::Unknown => return Ok(()),
        ImageFormat::R64i | ImageFormat::R64ui => INT.bits(&[64]).scalar(),
        // The formats of floats come before all those of integers.
        ImageFormat(code) if code < ImageFormat::Rgba32i.0 => SINGLE,
        _ => WORD,
    };
    sampled_type
        .expect(sampled_type.fits(want), format_args!("{want} for the format `{}`", image.format))
        .cite(standalone!("Image-04965"))
        .map(drop)
}

pub fn is_signed(format: ImageFormat) -> bool {
    format == ImageFormat::R64i || (ImageFormat::Rgba32i.0..=ImageFormat::R8i.0).contains(&format.0)
}

pub fn sampled_image(op: Instruction<'_>) -> Checked {
    let image = Image::plain(op.type_named_by(1)?)?;
    image.must(image.sampled <= 1, "with Sampled 0 or 1").cite(standalone!("OpTypeImage-04657"))?;
    let is_offered = image.dim != Dim::Buffer || op.module.version() < Version::V1_6;
    image.must(is_offered, "with a Dim other than `Buffer` from SPIR-V 1.6 on").map(drop)
}
