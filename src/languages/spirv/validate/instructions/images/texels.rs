//! Sampling, gathering, fetching, reading and writing.

use super::*;

pub(super) fn check(op: Instruction<'_>, access: Access) -> Checked {
    op.require(!(access.is_sparse && access.is_projective), IMAGE_USE, "is reserved, and cannot be used")?;
    let operand = op.input(0)?;
    let image = match access.kind {
        Kind::ImplicitLod | Kind::ExplicitLod => sample(op, access, Image::with_sampler(operand)?)?,
        Kind::Gather => gather(op, access, Image::with_sampler(operand)?)?,
        Kind::Fetch => {
            let image = Image::plain(operand)?.lacks_dim(Dim::Cube)?;
            image.has_texels_like(texel(op, access)?.is(NUMBER.vector_of(4))?)?;
            image.must(image.sampled == 1, "with Sampled 1")?
        }
        Kind::Read => read(op, access, Image::plain(operand)?)?,
        Kind::Write => write(op, Image::plain(operand)?)?,
    };
    if access.compares_depth {
        op.input(2)?.is(SINGLE)?;
        if op.module.is_vulkan() {
            image.lacks_dim(Dim::Dim3D).cite(standalone!("OpImage-04777"))?;
        }
    }
    let want = match access.kind {
        Kind::Fetch => INT,
        Kind::Read | Kind::Write => NUMBER,
        Kind::ExplicitLod if !access.is_projective && !access.compares_depth => NUMBER,
        _ => FLOAT,
    };
    // Reads and writes number the faces of all the layers of a cube in one coordinate.
    let has_layer = image.arrayed == 1 && !(image.dim == Dim::Cube && matches!(access.kind, Kind::Read | Kind::Write));
    image.is_addressed_by(op.input(1)?, want, image.axes() + u64::from(has_layer) + u64::from(access.is_projective))?;
    operands::check(op, access, image)
}

/// A sparse instruction gives a residency code with the texel.
fn texel(op: Instruction<'_>, access: Access) -> Checked<Typed<'_>> {
    let result = op.output()?;
    if !access.is_sparse {
        return Ok(result);
    }
    result.expect(
        result.op() == Op::TypeStruct && types::member_count(result.ty) == 2,
        "a struct of a residency code and a texel",
    )?;
    result.part("the first member of ", result.ty.def(1))?.is(INT.scalar())?;
    result.part("the second member of ", result.ty.def(2))
}

fn sample<'m>(op: Instruction<'m>, access: Access, image: Image<'m>) -> Checked<Image<'m>> {
    if access.compares_depth {
        texel(op, access)?.is(NUMBER.scalar())?.equals(image.sampled_type()?)?;
    } else {
        image.has_texels_like(texel(op, access)?.is(NUMBER.vector_of(4))?)?;
    }
    if access.is_projective {
        image.has_dim(&[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Rect])?.must(image.arrayed == 0, "with Arrayed 0")?;
    }
    image.is_single_sampled()
}

fn gather<'m>(op: Instruction<'m>, access: Access, image: Image<'m>) -> Checked<Image<'m>> {
    let texel = texel(op, access)?.is(NUMBER.vector_of(4))?;
    if access.compares_depth {
        texel.component()?.equals(image.sampled_type()?)?;
    } else {
        image.has_texels_like(texel)?;
        let component = op.input(2)?.is(WORD)?;
        if op.module.is_vulkan() {
            component.is_constant().cite(standalone!("OpImageGather-04664"))?;
        }
    }
    if op.op() == Op::ImageGatherQCOM {
        match op.input(3)?.is(WORD)?.constant() {
            None => {}
            Some(0) => op.needs(Capability::ImageGatherLinearQCOM, "for the mode 0")?,
            Some(mode @ 1..=3) => {
                op.needs(Capability::ImageGatherExtendedModesQCOM, format_args!("for the mode {mode}"))?
            }
            Some(mode) => return Err(op.fault(OPERAND_VALUE, format_args!("needs a mode from 0 to 3, not {mode}"))),
        }
    }
    image.is_single_sampled()?.has_dim(&[Dim::Dim2D, Dim::Cube, Dim::Rect])
}

fn read<'m>(op: Instruction<'m>, access: Access, image: Image<'m>) -> Checked<Image<'m>> {
    let texel = texel(op, access)?.is(NUMBER)?;
    if op.module.is_vulkan() {
        texel.is(NUMBER.vector_of(4)).cite(standalone!("Result-04780"))?;
    } else if op.module.environment().is_opencl() {
        texel.is(if image.depth == 0 { NUMBER.vector_of(4) } else { FLOAT.scalar() })?;
    }
    if access.is_sparse {
        image.lacks_dim(Dim::SubpassData)?;
    }
    image.has_texels_like(texel)?;
    is_storage(op, image, Capability::StorageImageReadWithoutFormat)
}

fn write<'m>(op: Instruction<'m>, image: Image<'m>) -> Checked<Image<'m>> {
    image.lacks_dim(Dim::SubpassData)?.has_texels_like(op.input(2)?.is(NUMBER)?)?;
    let is_offered = op.input_count() == 3 || !op.module.environment().is_opencl();
    op.require(is_offered, IMAGE_OPERANDS, "takes no image operands under OpenCL")?;
    is_storage(op, image, Capability::StorageImageWriteWithoutFormat)
}

fn is_storage<'m>(op: Instruction<'m>, image: Image<'m>, without_format: Capability) -> Checked<Image<'m>> {
    image.lacks_dim(Dim::TileImageDataEXT)?.must(image.sampled != 1, "with Sampled 0 or 2")?;
    let needs = [
        (image.dim == Dim::Dim1D, Capability::Image1D),
        (image.dim == Dim::Rect, Capability::ImageRect),
        (image.dim == Dim::Buffer, Capability::ImageBuffer),
        (image.dim == Dim::Cube && image.arrayed == 1, Capability::ImageCubeArray),
        (image.multisampled == 1 && image.arrayed == 1, Capability::ImageMSArray),
    ];
    for (_, capability) in needs.into_iter().filter(|&(applies, _)| applies && image.sampled == 2) {
        op.needs(capability, format_args!("for a storage image of type {}", image.operand.ty))?;
    }
    if op.module.is_vulkan() && image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData {
        op.needs(without_format, "for an image whose format is `Unknown`")?;
    }
    Ok(image)
}

pub fn pointer(op: Instruction<'_>) -> Checked {
    let result = op.output()?.points_into(&[StorageClass::Image])?;
    let is_typed = op.op() == Op::ImageTexelPointer;
    let image = if is_typed {
        Image::plain(op.input(0)?.pointee()?)?
    } else {
        op.input(1)?.is_declared_by(Op::TypeUntypedPointerKHR)?;
        Image::plain(op.type_named_by(2)?)?
    };
    let takes_halves = op.module.has(Capability::AtomicFloat16VectorNV);
    let halves = match image.format {
        ImageFormat::Rg16f if takes_halves => Some(FLOAT.bits(&[16]).vector_of(2)),
        ImageFormat::Rgba16f if takes_halves => Some(FLOAT.bits(&[16]).vector_of(4)),
        _ => None,
    };
    if result.op() == Op::TypePointer {
        let (pointee, sampled_type) = (result.pointee()?, image.sampled_type()?);
        if !(halves.is_some_and(|want| pointee.fits(want)) && sampled_type.op() == Op::TypeFloat) {
            pointee.equals(sampled_type)?;
        }
    }
    image.lacks_dim(Dim::SubpassData)?.lacks_dim(Dim::TileImageDataEXT)?;
    let first = if is_typed { 1 } else { 2 };
    let (coordinate, sample) = (op.input(first)?, op.input(first + 1)?.is(INT.scalar())?);
    let count = image.axes() + u64::from(image.arrayed == 1 && !(is_typed && image.dim == Dim::Cube));
    image.is_addressed_by(coordinate, INT, count)?;
    if is_typed {
        image.must(
            image.arrayed == 0 || matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube),
            "with Arrayed 0 for this Dim",
        )?;
        coordinate.has_count(count, format_args!("for {}", image.operand.ty))?;
    }
    let is_first = image.multisampled == 1 || sample.constant() == Some(0);
    op.require(is_first, OPERAND_VALUE, "needs the constant 0 as its Sample for an image with MS 0")
        .map_err(|fault| fault.on_operand(sample.operand))?;
    let is_atomic = matches!(
        image.format,
        ImageFormat::R64i | ImageFormat::R64ui | ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui
    );
    let needed = "with the format `R32f`, `R32i`, `R32ui`, `R64i` or `R64ui`";
    image
        .must(is_atomic || halves.is_some() || !op.module.is_vulkan(), needed)
        .cite(if is_typed {
            standalone!("OpImageTexelPointer-04658")
        } else {
            standalone!("OpUntypedImageTexelPointerEXT-11416")
        })
        .map(drop)
}

pub fn attachment(op: Instruction<'_>) -> Checked {
    let result = op.output()?;
    match op.op() {
        Op::DepthAttachmentReadEXT => _ = result.is(SINGLE)?,
        Op::StencilAttachmentReadEXT => _ = result.is(WORD)?,
        _ => Image::plain(op.input(0)?)?.has_dim(&[Dim::TileImageDataEXT])?.has_texels_like(result.is(NUMBER)?)?,
    }
    op.inputs().skip((op.op() == Op::ColorAttachmentReadEXT).into()).try_for_each(|sample| sample?.is(WORD).map(drop))
}
