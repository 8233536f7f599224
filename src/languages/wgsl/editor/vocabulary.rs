//! Descriptions of the predeclared names and of the words that attributes and directives take.

use crate::languages::wgsl::builtins::{ATTRIBUTES, BuiltinValue, Extension};
use crate::languages::wgsl::types::{Access, AddressSpace, Generator, Predeclared, Scalar, Type};

/// WESL's attributes, which never reach the checker.
pub(super) const GUARDS: [(&str, &str); 3] = [
    ("if", "Keeps what follows only where the condition on feature flags holds."),
    ("elif", "Keeps what follows only where its condition holds and none of those before it does."),
    ("else", "Keeps what follows only where none of the conditions before it holds."),
];

pub(super) fn attribute(name: &str) -> Option<&'static str> {
    ATTRIBUTES.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.description)
}

/// Its signature and its description.
pub(super) fn word(name: &str) -> (String, Option<&'static str>) {
    if let Some(value) = BuiltinValue::all().find(|value| value.name() == name) {
        return (format!("@builtin({name}): {}", value.type_text()), Some(value.description()));
    }
    let description = match name {
        "perspective" => "Interpolates with perspective correction.",
        "linear" => "Interpolates in screen space, without perspective correction.",
        "flat" => "Gives every fragment the value of one vertex.",
        "center" => "Interpolates at the centre of the pixel.",
        "centroid" => "Interpolates at a point of the pixel that the primitive covers.",
        "sample" => "Interpolates for each sample, and runs the shader once for each.",
        "first" => "Takes the value of the primitive's first vertex.",
        "either" => "Takes the value of the primitive's first or last vertex, as the device likes.",
        "derivative_uniformity" => "The rule that derivatives are taken in uniform control flow.",
        "subgroup_uniformity" => "The rule that subgroup functions are called in uniform control flow.",
        _ => return (name.into(), Extension::ALL.into_iter().find(|it| it.name() == name).map(Extension::description)),
    };
    (name.into(), Some(description))
}

/// Its signature and its description.
pub(super) fn predeclared(name: &str, meaning: &Predeclared) -> (String, String) {
    let (suffix, description) = match meaning {
        Predeclared::Type(ty) => return (name.into(), of_type(ty)),
        Predeclared::Generator(generator) => return of_generator(name, *generator),
        Predeclared::Constant(value) => (format!(": u32 = {value}"), "A constant for naga's ray queries."),
        Predeclared::TexelFormat(_) => (String::new(), "A format of a storage texture's texels."),
        Predeclared::Access(Access::Read) => (String::new(), "The shader can only read it."),
        Predeclared::Access(Access::Write) => (String::new(), "The shader can only write it."),
        Predeclared::Access(_) => (String::new(), "The shader can read and write it."),
        Predeclared::AddressSpace(space) => (String::new(), of_address_space(*space)),
    };
    (format!("{name}{suffix}"), description.into())
}

fn of_address_space(space: AddressSpace) -> &'static str {
    match space {
        AddressSpace::Function => "Memory of one call of a function.",
        AddressSpace::Private => "Memory of one invocation, shared by its functions.",
        AddressSpace::Workgroup => "Memory that the invocations of a compute workgroup share.",
        AddressSpace::Uniform => "A buffer that the host fills and the shader only reads.",
        AddressSpace::Storage => "A buffer that can be large, sized at run time, and written with `read_write`.",
        _ => "A few bytes that the host sets with the draw or dispatch, without a buffer.",
    }
}

fn of_type(ty: &Type) -> String {
    let what = match ty {
        Type::Scalar(Scalar::Bool) => "`true` or `false`. It cannot lie in a buffer.".into(),
        Type::Scalar(scalar) => {
            let (letter, bits) = scalar.name().split_at(1);
            let kind = [("f", "floating-point number"), ("i", "signed integer")].into_iter().find(|it| it.0 == letter);
            format!("A {bits}-bit {}.", kind.map_or("unsigned integer", |it| it.1))
        }
        Type::Vector(width, scalar) => format!("A vector of {width} `{}`.", scalar.name()),
        Type::Matrix { columns, rows, scalar } => {
            format!("A matrix of {columns} columns, each of {rows} `{}`.", scalar.name())
        }
        Type::Sampler => "Says how a texture is filtered and wrapped.".into(),
        Type::ComparisonSampler => "A sampler that compares a depth texture's texels with a reference value.".into(),
        Type::Texture(texture) if texture.kind.name().contains("depth") => "A texture of depth values.".into(),
        Type::Texture(_) => "A frame of video, or another image whose format the browser hides.".into(),
        _ => "A struct for naga's ray queries.".into(),
    };
    match ty.extent().filter(|_| !ty.traits().has_bool) {
        Some(extent) => format!("{what} Its size is {} bytes, and its alignment {}.", extent.size, extent.align),
        None => what,
    }
}

fn of_generator(name: &str, generator: Generator) -> (String, String) {
    let (template, description) = match generator {
        Generator::Vector(width) => ("<T>", &*format!("A vector of {width} scalars.")),
        Generator::Matrix { columns, rows } => {
            ("<T>", &*format!("A matrix of {columns} columns, each of {rows} floats."))
        }
        Generator::Array => {
            ("<T, N>", "N elements of one type. Without N, as many as the rest of a storage buffer holds.")
        }
        Generator::Atomic => ("<T>", "An integer that invocations share, reached only through the atomic functions."),
        Generator::Pointer => ("<address_space, T, access>", "A pointer, made with `&` and followed with `*`."),
        Generator::Texture(kind) if kind.is_storage() => {
            ("<format, access>", "A texture whose texels are read or written one by one.")
        }
        Generator::Texture(_) => ("<T>", "A texture that is sampled or loaded, as vectors of four T."),
        Generator::BindingArray => ("<T, N>", "An array of resources under one binding, in naga."),
        Generator::AccelerationStructure => ("", "A scene that rays are traced through, in naga."),
        Generator::RayQuery => ("", "The state of one ray's way through a scene, in naga."),
        _ => ("<N>", "Untyped bytes, read through `bufferView`."),
    };
    (format!("{name}{template}"), description.into())
}
