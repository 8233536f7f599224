//! The built-in objects.

/// What may stand in an object's `<>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    None,
    /// A scalar or a vector. It is `float4` if none is given.
    Texel,
    /// Anything without objects in it.
    Data,
    Struct,
    /// A type, and a number of points.
    Patch,
    /// Numbers, and no type.
    Flags,
    /// A type that we ask nothing of.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subscript {
    None,
    Read,
    Write,
    /// It gives an object of this class.
    Class(&'static str),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub name: &'static str,
    /// As [`crate::reflect::binding::Binding::kind`]. Empty for what is no resource.
    pub kind: &'static str,
    /// Direct3D's letter.
    pub register: Option<char>,
    pub element: Element,
    pub subscript: Subscript,
    /// How many numbers address an element, with the layer.
    pub coordinates: u8,
    /// Without the layer.
    pub dimensions: u8,
    /// How many items the list that initialises it has.
    pub parts: u8,
    /// The sections of the table of intrinsics that hold its methods.
    pub sections: &'static str,
}

impl Class {
    const fn new(name: &'static str, element: Element, sections: &'static str) -> Self {
        Self {
            name,
            kind: "",
            register: None,
            element,
            subscript: Subscript::None,
            coordinates: 1,
            dimensions: 1,
            parts: 1,
            sections,
        }
    }

    const fn bound(self, register: char, kind: &'static str) -> Self {
        Self { register: Some(register), kind, ..self }
    }

    const fn indexed(self, subscript: Subscript) -> Self {
        Self { subscript, ..self }
    }

    pub fn has_section(&self, section: &str) -> bool {
        self.sections.split(' ').any(|own| own == section)
    }

    pub fn is_cube(&self) -> bool {
        self.name.starts_with("TextureCube")
    }

    /// Its element's members are used as its own.
    pub fn is_constant_buffer(&self) -> bool {
        matches!(self.name, "ConstantBuffer" | "TextureBuffer")
    }

    pub fn is_structured(&self) -> bool {
        self.has_section("structured")
    }

    /// On Vulkan, its counter always has a binding.
    pub fn needs_counter(&self) -> bool {
        self.has_section("append") || self.has_section("consume")
    }
}

const fn texture(name: &'static str, dimensions: u8, layers: u8, sections: &'static str) -> Class {
    let class = Class::new(name, Element::Texel, sections).bound('t', "texture").indexed(Subscript::Read);
    Class { dimensions, coordinates: dimensions + layers, ..class }
}

const fn image(name: &'static str, dimensions: u8, layers: u8, sections: &'static str) -> Class {
    texture(name, dimensions, layers, sections).bound('u', "storage-texture").indexed(Subscript::Write)
}

const fn feedback(name: &'static str, layers: u8, sections: &'static str) -> Class {
    Class { element: Element::Any, ..image(name, 2, layers, sections).indexed(Subscript::None) }
}

const fn structured(name: &'static str, sections: &'static str) -> Class {
    Class::new(name, Element::Data, sections).bound('u', "storage-structured-buffer")
}

const fn plain(name: &'static str, sections: &'static str) -> Class {
    Class::new(name, Element::None, sections)
}

/// A part of a ray-tracing pipeline's description.
const fn subobject(name: &'static str, parts: u8) -> Class {
    Class { parts, ..plain(name, "") }
}

const fn node(name: &'static str, sections: &'static str) -> Class {
    Class::new(name, Element::Struct, sections)
}

/// What an index into a descriptor heap gives. It converts to any resource.
pub static HEAP_RESOURCE: Class = plain("heap resource", "");
pub static HEAP_SAMPLER: Class = plain("heap sampler", "");

pub static CLASSES: &[Class] = &[
    texture("Texture1D", 1, 0, "sampled compared mipped size1 levels1"),
    texture("Texture1DArray", 1, 1, "sampled compared mipped size2 levels2"),
    texture("Texture2D", 2, 0, "sampled compared gathered gathered-flat mipped size2 levels2"),
    texture("Texture2DArray", 2, 1, "sampled compared gathered gathered-flat mipped size3 levels3"),
    texture("Texture2DMS", 2, 0, "multisampled size3"),
    texture("Texture2DMSArray", 2, 1, "multisampled size4"),
    texture("Texture3D", 3, 0, "sampled mipped size3 levels3"),
    texture("TextureCube", 3, 0, "sampled compared gathered size2 levels2").indexed(Subscript::None),
    texture("TextureCubeArray", 3, 1, "sampled compared gathered size3 levels3").indexed(Subscript::None),
    texture("Buffer", 1, 0, "loaded size1").bound('t', "texel-buffer"),
    image("RWTexture1D", 1, 0, "loaded size1"),
    image("RWTexture1DArray", 1, 1, "loaded size2"),
    image("RWTexture2D", 2, 0, "loaded size2"),
    image("RWTexture2DArray", 2, 1, "loaded size3"),
    image("RWTexture2DMS", 2, 0, "multisampled size3"),
    image("RWTexture2DMSArray", 2, 1, "multisampled size4"),
    image("RWTexture3D", 3, 0, "loaded size3"),
    image("RWBuffer", 1, 0, "loaded size1").bound('u', "storage-texel-buffer"),
    image("RasterizerOrderedTexture1D", 1, 0, "loaded size1"),
    image("RasterizerOrderedTexture1DArray", 1, 1, "loaded size2"),
    image("RasterizerOrderedTexture2D", 2, 0, "loaded size2"),
    image("RasterizerOrderedTexture2DArray", 2, 1, "loaded size3"),
    image("RasterizerOrderedTexture3D", 3, 0, "loaded size3"),
    image("RasterizerOrderedBuffer", 1, 0, "loaded size1").bound('u', "storage-texel-buffer"),
    feedback("FeedbackTexture2D", 0, "feedback size2"),
    feedback("FeedbackTexture2DArray", 1, "feedback size3"),
    structured("StructuredBuffer", "structured loaded").bound('t', "structured-buffer").indexed(Subscript::Read),
    structured("RWStructuredBuffer", "structured loaded counted").indexed(Subscript::Write),
    structured("RasterizerOrderedStructuredBuffer", "structured loaded counted").indexed(Subscript::Write),
    structured("AppendStructuredBuffer", "structured append").bound('u', "counted-buffer"),
    structured("ConsumeStructuredBuffer", "structured consume").bound('u', "counted-buffer"),
    plain("ByteAddressBuffer", "raw size1").bound('t', "raw-buffer"),
    plain("RWByteAddressBuffer", "raw raw-written size1").bound('u', "storage-raw-buffer"),
    plain("RasterizerOrderedByteAddressBuffer", "raw raw-written size1").bound('u', "storage-raw-buffer"),
    Class::new("ConstantBuffer", Element::Struct, "").bound('b', "constant-buffer"),
    Class::new("TextureBuffer", Element::Struct, "").bound('t', "texture-buffer"),
    plain("SamplerState", "").bound('s', "sampler"),
    plain("SamplerComparisonState", "").bound('s', "sampler"),
    plain("sampler1D", "").bound('s', "combined-sampler"),
    plain("sampler2D", "").bound('s', "combined-sampler"),
    plain("sampler3D", "").bound('s', "combined-sampler"),
    plain("samplerCUBE", "").bound('s', "combined-sampler"),
    plain("RaytracingAccelerationStructure", "").bound('t', "acceleration-structure"),
    Class::new("SubpassInput", Element::Texel, "subpass").bound('t', "input-attachment"),
    Class::new("SubpassInputMS", Element::Texel, "subpass-multisampled").bound('t', "input-attachment"),
    Class::new("RayQuery", Element::Flags, "query"),
    Class::new("InputPatch", Element::Patch, "").indexed(Subscript::Read),
    Class::new("OutputPatch", Element::Patch, "").indexed(Subscript::Read),
    Class::new("PointStream", Element::Any, "stream"),
    Class::new("LineStream", Element::Any, "stream"),
    Class::new("TriangleStream", Element::Any, "stream"),
    node("DispatchNodeInputRecord", "record"),
    node("RWDispatchNodeInputRecord", "record node-shared"),
    node("ThreadNodeInputRecord", "record"),
    node("RWThreadNodeInputRecord", "record"),
    node("GroupNodeInputRecords", "records node-count").indexed(Subscript::Read),
    node("RWGroupNodeInputRecords", "records node-count").indexed(Subscript::Write),
    node("NodeOutput", "node-output node-valid"),
    node("NodeOutputArray", "").indexed(Subscript::Class("NodeOutput")),
    node("ThreadNodeOutputRecords", "records node-complete").indexed(Subscript::Write),
    node("GroupNodeOutputRecords", "records node-complete").indexed(Subscript::Write),
    plain("EmptyNodeInput", "node-count"),
    plain("EmptyNodeOutput", "node-empty-output node-valid"),
    plain("EmptyNodeOutputArray", "").indexed(Subscript::Class("EmptyNodeOutput")),
    subobject("GlobalRootSignature", 1),
    subobject("LocalRootSignature", 1),
    subobject("StateObjectConfig", 1),
    subobject("SubobjectToExportsAssociation", 2),
    subobject("RaytracingShaderConfig", 2),
    subobject("RaytracingPipelineConfig", 1),
    subobject("RaytracingPipelineConfig1", 2),
    subobject("TriangleHitGroup", 2),
    subobject("ProceduralPrimitiveHitGroup", 3),
];

pub fn class_named(name: &str) -> Option<&'static Class> {
    let name = if name == "sampler" { "SamplerState" } else { name };
    CLASSES.iter().find(|class| class.name == name)
}
