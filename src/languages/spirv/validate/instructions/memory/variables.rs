//! What a variable may hold, by its storage class.

use super::super::vocabulary::{StorageClass as S, *};
use super::super::{declarations, storage};
use super::heap;
use crate::languages::spirv::grammar::{Decoration, Dim};
use crate::languages::spirv::validate::structure::pointers::{has_logical_addressing, needs_variable_pointers};

/// The classes that nothing outside the shader lays out, so that they can hold booleans.
#[rustfmt::skip]
const INTERNAL: [S; 14] = [
    S::Workgroup, S::CrossWorkgroup, S::Private, S::Function, S::UniformConstant, S::RayPayloadKHR,
    S::IncomingRayPayloadKHR, S::HitAttributeKHR, S::CallableDataKHR, S::IncomingCallableDataKHR,
    S::TaskPayloadWorkgroupEXT, S::HitObjectAttributeNV, S::HitObjectAttributeEXT, S::NodePayloadAMDX,
];

/// A variable, with the type that it holds.
#[derive(Clone, Copy)]
struct Variable<'m> {
    op: Instruction<'m>,
    class: S,
    content: Instruction<'m>,
}

pub fn check(op: Instruction<'_>) -> Checked {
    let (class, is_typed) = (op.get::<S>(2), op.op() == Op::Variable);
    let pointer = op.output()?.is_declared_by(if is_typed { Op::TypePointer } else { Op::TypeUntypedPointerKHR })?;
    check_class(op, class)?;
    pointer.points_into(&[class])?;
    if !is_typed && op.operand_count() == 3 {
        return check_without_content(op, class);
    }
    let content = if is_typed { pointer.pointee()? } else { declarations::part(op, 3)? };
    check_initializer(op, class, content)?;
    let variable = Variable { op, class, content: content.ty };
    variable.check_parts()?;
    variable.check_pointers()?;
    if op.module.is_vulkan() {
        variable.check_for_vulkan()?;
        variable.check_runtime_arrays().cite(standalone!("OpTypeRuntimeArray-04680"))?;
        variable.check_long_vectors()?;
    }
    if op.module.has(Capability::Shader) {
        variable.check_small_types()?;
    }
    variable.check_tiles()
}

fn check_class(op: Instruction<'_>, class: S) -> Checked {
    storage::exists(op, 2)?;
    let reason = match (class, op.function()) {
        (S::Generic | S::PhysicalStorageBuffer, _) => "only pointers have that class",
        (S::Function, None) => "it lies outside any function",
        (S::Function, _) | (_, None) => return Ok(()),
        _ => "in a function the class must be `Function`",
    };
    Err(op.fault(STORAGE_CLASS, format_args!("cannot put {op} in `{class}`: {reason}")).on_operand(2))
}

fn check_without_content(op: Instruction<'_>, class: S) -> Checked {
    let is_vulkan = op.module.is_vulkan();
    let needs_type = matches!(class, S::Function | S::Private | S::Workgroup)
        || is_vulkan && (class != S::UniformConstant || heap(op).is_none());
    let vuid = if class == S::UniformConstant {
        standalone!("OpUntypedVariableKHR-11347")
    } else {
        standalone!("OpUntypedVariableKHR-11167")
    };
    op.require(!needs_type, OPERAND_COUNT, format_args!("needs a data type for {op} in `{class}`")).cite(vuid)
}

fn check_initializer(op: Instruction<'_>, class: S, content: Typed<'_>) -> Checked {
    let operand = if op.op() == Op::Variable { 3 } else { 4 };
    let Some(initializer) = op.def(operand) else { return Ok(()) };
    let is_fixed = initializer.op().is_constant() || initializer.op().is_variable() && initializer.function().is_none();
    let predicate = format_args!(
        "needs a constant or a global variable to start from, but {initializer} comes from `{}`",
        initializer.op()
    );
    op.require(is_fixed, OPERAND_VALUE, predicate).map_err(|fault| fault.on_operand(operand))?;
    op.value(operand)?.equals(content)?;
    let refuse = |what: &str, vuid| {
        Err(op
            .fault(STORAGE_CLASS, format_args!("cannot give {op} {what} in `{class}`"))
            .on_operand(operand)
            .citing(vuid))
    };
    match class {
        S::Output | S::Private | S::Function => Ok(()),
        S::Workgroup if initializer.op() == Op::ConstantNull => Ok(()),
        S::Workgroup if op.module.is_vulkan() => {
            refuse("an initializer other than `OpConstantNull`", standalone!("OpVariable-04734"))
        }
        _ if op.module.is_vulkan()
            || matches!(
                class,
                S::Input | S::TaskPayloadWorkgroupEXT | S::HitObjectAttributeNV | S::HitObjectAttributeEXT
            ) =>
        {
            refuse("an initializer", standalone!("OpVariable-04651"))
        }
        _ => Ok(()),
    }
}

/// The capability that lets a class hold numbers of 8 or 16 bits that cannot be computed with.
pub fn small_storage(class: S, width: u32) -> Option<Capability> {
    let (narrow, wide) = match class {
        S::StorageBuffer | S::PhysicalStorageBuffer => {
            (Some(Capability::StorageBuffer8BitAccess), Capability::StorageBuffer16BitAccess)
        }
        S::Uniform => {
            (Some(Capability::UniformAndStorageBuffer8BitAccess), Capability::UniformAndStorageBuffer16BitAccess)
        }
        S::PushConstant => (Some(Capability::StoragePushConstant8), Capability::StoragePushConstant16),
        S::Input | S::Output => (None, Capability::StorageInputOutput16),
        S::Workgroup => (
            Some(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR),
            Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ),
        _ => return None,
    };
    if width == 8 { narrow } else { Some(wide) }
}

/// A tile attachment has no size or format to ask for. The error sits on its variable.
pub fn check_image_query(query: Instruction<'_>) -> Checked {
    let variable = query.def(2).filter(|image| image.op() == Op::Load).and_then(|load| load.def(2));
    match variable.filter(|it| it.op() == Op::Variable && it.get::<S>(2) == S::TileAttachmentQCOM) {
        Some(variable) => {
            let fault = variable.fault(
                STORAGE_CLASS,
                format_args!("makes {variable} a tile attachment, so `{}` cannot ask about it", query.op()),
            );
            Err(fault.noting(query, "it is asked here").citing(standalone!("TileAttachmentQCOM-10697")))
        }
        None => Ok(()),
    }
}

impl Variable<'_> {
    fn allows(self, is_allowed: bool, reason: &str) -> Checked {
        let Self { op, class, content } = self;
        op.require(is_allowed, STORAGE_CLASS, format_args!("cannot hold {content} in `{class}`: {reason}"))
    }

    fn is_private(self) -> bool {
        matches!(self.class, S::Function | S::Private)
    }

    fn check_parts(self) -> Checked {
        if Makeup::of(self.content).has(Makeup::BOOL) && !INTERNAL.contains(&self.class) {
            let is_interface = matches!(self.class, S::Input | S::Output);
            let is_built_in = [Some(self.op), types::without_arrays(self.content)]
                .into_iter()
                .flatten()
                .any(|it| it.has_decoration(Decoration::BuiltIn));
            let vuid = is_interface.then_some(standalone!("Input-07290"));
            self.allows(is_interface && is_built_in, "a boolean has no bits that the outside could read")
                .map_err(|fault| fault.citing(vuid))?;
        }
        let has_matrix = Makeup::through_pointers(self.content).has(Makeup::COOPERATIVE_MATRIX);
        self.allows(!has_matrix || self.is_private(), "a cooperative matrix must be in `Function` or `Private`")
    }

    fn check_pointers(self) -> Checked {
        if !Makeup::of(self.content).has(Makeup::LOGICAL_POINTER) || !has_logical_addressing(self.op.module) {
            return Ok(());
        }
        let is_logical = |ty: Instruction<'_>| types::is_pointer(ty) && ty.get::<S>(1) != S::PhysicalStorageBuffer;
        let pointer = self.op.judged(types::find_within(self.content, is_logical))?;
        needs_variable_pointers(self.op, pointer.get(1), || format!("{} cannot hold the pointer {pointer}", self.op))?;
        self.allows(self.is_private(), "a logical pointer must be in `Function` or `Private`")
    }

    fn check_for_vulkan(self) -> Checked {
        let element = self.op.judged(types::without_array(self.content))?.op();
        match self.class {
            S::PushConstant => self
                .allows(self.content.op() == Op::TypeStruct, "that class takes a struct")
                .cite(standalone!("PushConstant-06808")),
            S::Uniform | S::StorageBuffer => self
                .allows(element == Op::TypeStruct, "that class takes a struct or an array of them")
                .cite(standalone!("Uniform-06807")),
            S::UniformConstant => {
                let is_handle = matches!(
                    element,
                    Op::TypeImage
                        | Op::TypeSampler
                        | Op::TypeSampledImage
                        | Op::TypeTensorARM
                        | Op::TypeAccelerationStructureKHR
                );
                self.allows(is_handle, "that class takes images, samplers, tensors and acceleration structures")
                    .cite(standalone!("UniformConstant-04655"))
            }
            _ => Ok(()),
        }?;
        let is_invariant =
            self.op.has_decoration(Decoration::Invariant) || self.content.has_decoration(Decoration::Invariant);
        self.allows(
            !is_invariant || matches!(self.class, S::Input | S::Output),
            "`Invariant` is for inputs and outputs",
        )
        .cite(standalone!("Invariant-04677"))
    }

    fn check_runtime_arrays(self) -> Checked {
        if self.content.op() == Op::TypeRuntimeArray {
            self.allows(
                matches!(self.class, S::StorageBuffer | S::Uniform | S::UniformConstant),
                "only an array of descriptors can have no length",
            )?;
            return self.op.needs(Capability::RuntimeDescriptorArray, "for an array of descriptors without a length");
        }
        let last = types::member(self.content, types::member_count(self.content).saturating_sub(1));
        let is_buffer = self.class == S::Uniform
            || self.class == S::StorageBuffer && self.content.has_decoration(Decoration::Block);
        self.allows(
            is_buffer || last.is_none_or(|ty| ty.op() != Op::TypeRuntimeArray),
            "only the block of a buffer can end in a runtime array",
        )
    }

    fn check_long_vectors(self) -> Checked {
        if self.is_private() || !Makeup::of(self.content).has(Makeup::LONG_VECTOR) {
            return Ok(());
        }
        let holds = |test: fn(Instruction<'_>) -> bool| types::find_within(self.content, test).is_some();
        if !self.op.module.has(Capability::LongVectorEXT) {
            return self.allows(
                !holds(|ty| ty.op() == Op::TypeVectorIdEXT),
                "a cooperative vector must be in `Function` or `Private`",
            );
        }
        let is_laid_out =
            matches!(self.class, S::StorageBuffer | S::Uniform | S::PushConstant | S::ShaderRecordBufferKHR);
        if is_laid_out || self.class == S::Workgroup && self.content.has_decoration(Decoration::Block) {
            let is_open = holds(|ty| types::is_vector(ty) && types::length(ty).is_none());
            return self
                .allows(!is_open, "a vector in an explicit layout needs a fixed length")
                .cite(standalone!("Function-12294"));
        }
        let is_long = holds(|ty| types::is_vector(ty) && types::length(ty) > Some(4));
        self.allows(!is_long || self.class == S::Workgroup, "its vectors have at most 4 components")
            .cite(standalone!("Type-12297"))
    }

    fn check_small_types(self) -> Checked {
        let (module, makeup) = (self.op.module, Makeup::through_pointers(self.content));
        let (mut class, mut data) = (self.class, self.content);
        while data.op() == Op::TypePointer && !module.is_forward_pointer(data.result()) {
            (class, data) = (data.get(1), self.op.judged(data.def(2))?);
        }
        if class == S::Uniform
            && types::without_array(data).is_some_and(|ty| ty.has_decoration(Decoration::BufferBlock))
        {
            class = S::StorageBuffer;
        }
        for (part, width, full) in [
            (Makeup::INT16, 16, Capability::Int16),
            (Makeup::FLOAT16, 16, Capability::Float16),
            (Makeup::INT8, 8, Capability::Int8),
        ] {
            if makeup.has(part) && !module.has(full) {
                self.op.needs(
                    small_storage(class, width).unwrap_or(full),
                    format_args!("to hold {width}-bit numbers in `{class}`"),
                )?;
            }
        }
        self.allows(
            !makeup.has(Makeup::SUB_BYTE) || matches!(class, S::Function | S::Private),
            "floats narrower than a byte must be in `Function` or `Private`",
        )
    }

    fn check_tiles(self) -> Checked {
        let Self { op, class, content } = self;
        if class == S::TileImageEXT {
            let is_tile = types::without_arrays(content)
                .is_some_and(|ty| ty.op() == Op::TypeImage && ty.get::<Dim>(2) == Dim::TileImageDataEXT);
            return self
                .allows(is_tile, "that class takes images of `TileImageDataEXT`")
                .cite(standalone!("None-08724"));
        }
        if class != S::TileAttachmentQCOM {
            return Ok(());
        }
        if content.op() == Op::TypeImage {
            self.allows(content.get::<Dim>(2) == Dim::Dim2D, "a tile attachment is `2D`")
                .cite(standalone!("OpTypeImage-10693"))?;
            self.allows(matches!(content.word(6), 1 | 2), "a tile attachment is sampled or for storage")
                .cite(standalone!("OpTypeImage-10694"))?;
        }
        let is_bound = op.has_decoration(Decoration::DescriptorSet) && op.has_decoration(Decoration::Binding);
        self.allows(is_bound, "a tile attachment needs `DescriptorSet` and `Binding`")
            .cite(standalone!("TileAttachmentQCOM-10695"))?;
        self.allows(!op.has_decoration(Decoration::Component), "a tile attachment has no `Component`")
            .cite(standalone!("TileAttachmentQCOM-10696"))
    }
}
