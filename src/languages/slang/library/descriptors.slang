// Resources that are reached through handles instead of bindings.

/// The kinds of descriptor.
enum DescriptorKind
{
    Unknown,
    Texture,
    CombinedTextureSampler,
    ConstantBuffer,
    StorageBuffer,
    Buffer = StorageBuffer,
    Sampler,
    AccelerationStructure,
    UniformTexelBuffer,
    StorageTexelBuffer,
}

/// What may be done through a descriptor.
enum DescriptorAccess
{
    Unknown = -1,
    Read,
    ReadWrite,
    Write,
    RasterizerOrdered,
    Feedback,
}

/// How the default heap is divided into bindings.
enum BindlessDescriptorOptions
{
    None,
    VkMutable,
}

/// The binding of each kind of descriptor in Vulkan's default heap.
enum DefaultVkBindlessBindings : uint
{
    Sampler = 0,
    CombinedTextureSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    ConstantBuffer_Read = 6,
    StorageBuffer_Read = 7,
    StorageBuffer_ReadWrite = 7,
    Unknown = 8,
}

/// The binding of each kind of descriptor in a heap of mutable descriptors.
enum VkMutableBindlessBindings : uint
{
    Sampler = 0,
    CombinedTextureSampler = 1,
    SampledImage = 2,
    StorageImage = 2,
    UniformTexelBuffer = 2,
    StorageTexelBuffer = 2,
    ConstantBuffer_Read = 2,
    StorageBuffer_Read = 2,
    StorageBuffer_ReadWrite = 2,
    Unknown = 3,
}

/// A resource or sampler: something that a descriptor describes.
interface IOpaqueDescriptor
{
    /// The kind of descriptor.
    static const DescriptorKind kind;
    /// What may be done through it.
    static const DescriptorAccess descriptorAccess;
}

interface __Descriptor : IOpaqueDescriptor
{
    /// A handle to a resource of this type.
    typealias Handle = DescriptorHandle<This>;
    /// The resource that `handle` stands for.
    __init(DescriptorHandle<This> handle);
}

/// Plain data that stands for a `T` in a heap of descriptors, and is used as the `T` is.
[__holds("handle")] [__deref] [__open]
struct DescriptorHandle<T> : IComparable
{
    /// The handle with these bits.
    __init(uint2 bits);
    __init(uint64_t bits);
}

/// A handle to a resource, whose type comes from what it is assigned to.
typealias UntypedResourceHandle = __Unknown;
/// A handle to a sampler, whose type comes from what it is assigned to.
typealias UntypedSamplerHandle = __Unknown;

/// A heap of descriptors.
struct __DescriptorHeap
{
    /// The descriptor at `index`, whose type comes from what it is assigned to.
    __subscript(uint index) -> __Unknown { get; }
}

/// Every resource that the application has made visible, by index.
static const __DescriptorHeap ResourceDescriptorHeap;
/// Every sampler that the application has made visible, by index.
static const __DescriptorHeap SamplerDescriptorHeap;
/// The resource that `handle` stands for. Export a function of this name to choose how.
T getDescriptorFromHandle<T>(DescriptorHandle<T> handle);
/// The resource that `handle` stands for in the default heap.
T defaultGetDescriptorFromHandle<T>(
    DescriptorHandle<T> handle, BindlessDescriptorOptions options = BindlessDescriptorOptions.VkMutable);
/// Says that a handle may differ between the threads of a wave.
DescriptorHandle<T> nonuniform<T>(DescriptorHandle<T> handle);
