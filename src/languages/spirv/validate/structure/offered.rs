//! The capabilities that each client API offers without an extension.

use crate::languages::spirv::grammar::{Api, Capability as C};
use crate::languages::spirv::module::Module;

/// By the version of Vulkan that first has them, as a requirement or as a feature.
#[rustfmt::skip]
const VULKAN: [(u8, &[C]); 5] = [
    (10, &[
        C::BFloat16TypeKHR, C::BitcastExtractEXT, C::ClipDistance, C::CullDistance, C::DerivativeControl, C::Float16,
        C::Float4EXT, C::Float64, C::Float6EXT, C::Float8EXT, C::Float8UnsignedE8M0EXT, C::Geometry,
        C::GeometryPointSize, C::GeometryStreams, C::Image1D, C::ImageBuffer, C::ImageCubeArray, C::ImageGatherExtended,
        C::ImageMSArray, C::ImageQuery, C::InputAttachment, C::Int16, C::Int64, C::Int64Atomics, C::Int8,
        C::InterpolationFunction, C::MXInt8EXT, C::Matrix, C::MinLod, C::MultiViewport, C::PushConstantBanksNV,
        C::SampleRateShading, C::Sampled1D, C::SampledBuffer, C::SampledCubeArray, C::SampledImageArrayDynamicIndexing,
        C::Shader, C::SparseResidency, C::StorageBufferArrayDynamicIndexing, C::StorageImageArrayDynamicIndexing,
        C::StorageImageExtendedFormats, C::StorageImageMultisample, C::StorageImageReadWithoutFormat,
        C::StorageImageWriteWithoutFormat, C::Tessellation, C::TessellationPointSize, C::TransformFeedback,
        C::UniformBufferArrayDynamicIndexing,
    ]),
    (11, &[
        C::DeviceGroup, C::DrawParameters, C::GroupNonUniform, C::GroupNonUniformArithmetic, C::GroupNonUniformBallot,
        C::GroupNonUniformClustered, C::GroupNonUniformQuad, C::GroupNonUniformShuffle,
        C::GroupNonUniformShuffleRelative, C::GroupNonUniformVote, C::MultiView, C::StorageBuffer16BitAccess,
        C::StorageInputOutput16, C::StoragePushConstant16, C::UniformAndStorageBuffer16BitAccess, C::VariablePointers,
        C::VariablePointersStorageBuffer,
    ]),
    (12, &[
        C::DenormFlushToZero, C::DenormPreserve, C::InputAttachmentArrayDynamicIndexing,
        C::InputAttachmentArrayNonUniformIndexing, C::PhysicalStorageBufferAddresses, C::RoundingModeRTE,
        C::RoundingModeRTZ, C::RuntimeDescriptorArray, C::SampledImageArrayNonUniformIndexing, C::ShaderLayer,
        C::ShaderNonUniform, C::ShaderViewportIndex, C::SignedZeroInfNanPreserve, C::StorageBuffer8BitAccess,
        C::StorageBufferArrayNonUniformIndexing, C::StorageImageArrayNonUniformIndexing, C::StoragePushConstant8,
        C::StorageTexelBufferArrayDynamicIndexing, C::StorageTexelBufferArrayNonUniformIndexing,
        C::UniformAndStorageBuffer8BitAccess, C::UniformBufferArrayNonUniformIndexing,
        C::UniformTexelBufferArrayDynamicIndexing, C::UniformTexelBufferArrayNonUniformIndexing, C::VulkanMemoryModel,
        C::VulkanMemoryModelDeviceScope,
    ]),
    (13, &[
        C::DemoteToHelperInvocation, C::DotProduct, C::DotProductInput4x8Bit, C::DotProductInput4x8BitPacked,
        C::DotProductInputAll,
    ]),
    (14, &[C::FloatControls2]),
];

#[rustfmt::skip]
const OPENCL: [(u8, &[C]); 3] = [
    (12, &[
        C::Addresses, C::Float16, C::Float16Buffer, C::Float64, C::ImageBasic, C::Int16, C::Int8, C::Kernel, C::Linkage,
        C::Vector16,
    ]),
    (20, &[C::DeviceEnqueue, C::GenericPointer, C::Groups, C::Pipes]),
    (22, &[C::PipeStorage, C::SubgroupDispatch]),
];

/// What a device that has `ImageBasic` also has.
const OPENCL_IMAGES: [(u8, &[C]); 2] = [
    (12, &[C::Image1D, C::ImageBuffer, C::LiteralSampler, C::Sampled1D, C::SampledBuffer]),
    (20, &[C::ImageReadWrite]),
];

pub fn is_offered(module: &Module<'_>, capability: C) -> bool {
    let lists = |table: &[(u8, &[C])], version| {
        table.iter().any(|(since, list)| *since <= version && list.contains(&capability))
    };
    match module.environment().api {
        Api::Universal | Api::OpenGl => true,
        Api::Vulkan(version) => lists(&VULKAN, version),
        Api::OpenCl { embedded, .. } if capability == C::Int64 => !embedded,
        Api::OpenCl { version, .. } => {
            lists(&OPENCL, version) || module.has(C::ImageBasic) && lists(&OPENCL_IMAGES, version)
        }
    }
}
