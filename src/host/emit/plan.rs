//! Restates a layout as structs that C's rules lay out the same way, with every byte of padding spelt out.

use heck::ToUpperCamelCase;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Format, Library, comment_text, each_layout};
use crate::host::run::{Run, stride_of};
use crate::reflect::layout::{Layout, LayoutKind, Rules, Scalar, ScalarKind};
use crate::reflect::{Placement, StructInfo};

const BYTE: Scalar = Scalar { kind: ScalarKind::Unsigned, bytes: 1 };

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Array(Box<Type>, u64),
    /// A library's vector or matrix, or a struct that is defined earlier.
    Named {
        name: String,
        size: u64,
        align: u64,
    },
}

impl Type {
    fn size(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.bytes.into(),
            Self::Array(element, length) => element.size().saturating_mul(*length),
            Self::Named { size, .. } => *size,
        }
    }

    fn align(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.bytes.into(),
            Self::Array(element, _) => element.align(),
            Self::Named { align, .. } => *align,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub ty: Type,
    /// The shader's type. Padding has none.
    pub comment: Option<String>,
    /// Set for a runtime-sized array, of which the struct holds the first element.
    pub runtime_stride: Option<u64>,
}

pub struct Definition {
    pub name: String,
    pub comment: String,
    pub size: u64,
    /// The greatest alignment that the fields may have, where their own would move one or lengthen the struct.
    pub pack: Option<u64>,
    pub fields: Vec<Field>,
}

struct Planner {
    format: Format,
    /// Whether glam's types with an alignment of 16 may be used.
    may_align: bool,
    rules: Rules,
    names: Names,
    by_address: FxHashMap<(*const Layout, u64), Type>,
    by_content: FxHashMap<(String, Vec<Field>), Type>,
    definitions: Vec<Definition>,
}

/// The definitions, each after those that it holds, and a sentence for each struct that was left out.
pub fn plan(structs: &[StructInfo], format: Format) -> (Vec<Definition>, Vec<String>) {
    let attempt = |may_align| {
        let mut planner = Planner {
            format,
            may_align,
            rules: Rules::C,
            names: Names::of_types(format.to),
            by_address: FxHashMap::default(),
            by_content: FxHashMap::default(),
            definitions: Vec::new(),
        };
        let refusals = each_layout(structs, |info, layout| {
            planner.rules = info.rules;
            let size =
                if info.placement == Placement::Element { stride_of(layout) } else { planner.usual_size(layout) };
            planner.sized_structure(&info.name, layout, size, size).map(drop)
        });
        (planner.definitions, refusals)
    };
    let aligned = attempt(true);
    // Rust lets no packed struct hold an aligned type.
    let needs_packing = aligned.0.iter().any(|definition| definition.pack.is_some());
    if needs_packing && format.library == Some(Library::Glam) { attempt(false) } else { aligned }
}

/// The fields of one struct, as they are gathered.
struct Body {
    names: Names,
    fields: Vec<Field>,
    end: u64,
    paddings: usize,
}

impl Body {
    fn pad_to(&mut self, offset: u64) {
        if offset > self.end {
            let name = self.names.claim(&format!("_pad{}", self.paddings));
            let ty = Type::Array(Box::new(Type::Scalar(BYTE)), offset - self.end);
            self.fields.push(Field { name, offset: self.end, ty, comment: None, runtime_stride: None });
            (self.end, self.paddings) = (offset, self.paddings + 1);
        }
    }

    fn push(&mut self, field: Field) {
        self.pad_to(field.offset);
        self.end = field.offset.saturating_add(field.ty.size());
        self.fields.push(field);
    }
}

impl Planner {
    /// With the padding at the end, so that an array of it is right. Direct3D's constant buffers pack so tightly that a
    /// struct gets only what its last member needs to be whole.
    fn usual_size(&self, layout: &Layout) -> u64 {
        match (Run::of(layout), layout.members().iter().max_by_key(|member| member.offset)) {
            (Some(run), _) => run.stride.saturating_mul(run.count()),
            (None, Some(last)) if self.rules == Rules::D3dCbuffer => {
                layout.size.max(last.offset.saturating_add(self.usual_size(&last.layout)))
            }
            (None, _) => stride_of(layout),
        }
        .max(layout.size)
    }

    /// The struct, lengthened to `size`.
    fn structure(&mut self, name: &str, layout: &Layout, size: u64) -> Result<Type, String> {
        self.sized_structure(name, layout, self.usual_size(layout), size)
    }

    /// At `usual_size` it keeps the shader's name.
    fn sized_structure(&mut self, name: &str, layout: &Layout, usual_size: u64, size: u64) -> Result<Type, String> {
        let address = (std::ptr::from_ref(layout), size);
        if let Some(known) = self.by_address.get(&address) {
            return Ok(known.clone());
        }
        let key = (name.to_owned(), self.fields(layout, size)?);
        let ty = self.by_content.get(&key).cloned().unwrap_or_else(|| self.define(name, &key.1, usual_size, size));
        self.by_address.insert(address, ty.clone());
        self.by_content.insert(key, ty.clone());
        Ok(ty)
    }

    fn define(&mut self, shader_name: &str, fields: &[Field], usual_size: u64, size: u64) -> Type {
        let rules = self.rules.name();
        let mut comment = format!("`{}` under {rules} rules", comment_text(shader_name));
        let mut name = shader_name.to_owned();
        if size > usual_size {
            name += "Padded";
            comment += ", padded to its stride in an array";
        } else if size < usual_size {
            name += "Unpadded";
            comment += ", for where the next member lies in its padding";
        }
        if self.names.is_taken(&name) {
            name += &rules.to_upper_camel_case();
        }
        let name = self.names.claim(&name);

        let natural = fields.iter().map(|field| field.ty.align()).max().unwrap_or(1);
        let fits = |pack: &u64| {
            size.is_multiple_of(*pack) && fields.iter().all(|one| one.offset.is_multiple_of(one.ty.align().min(*pack)))
        };
        let align = (0..=natural.ilog2()).rev().map(|power| 1 << power).find(fits).unwrap_or(1);
        let pack = (align < natural).then_some(align);
        self.definitions.push(Definition { name: name.clone(), comment, size, pack, fields: fields.to_vec() });
        Type::Named { name, size, align }
    }

    fn fields(&mut self, layout: &Layout, size: u64) -> Result<Vec<Field>, String> {
        let mut members: Vec<_> = layout.members().iter().filter(|member| member.layout.size > 0).collect();
        members.sort_by_key(|member| member.offset);
        let mut body = Body { names: Names::of_members(self.format.to), fields: Vec::new(), end: 0, paddings: 0 };
        // The shader's own names are claimed before any that we make up.
        let names: Vec<_> = members.iter().map(|member| body.names.claim(&member.name)).collect();
        for (index, (member, name)) in members.iter().zip(names).enumerate() {
            let room = members.get(index + 1).map_or(size, |next| next.offset).saturating_sub(member.offset);
            if room < member.layout.size {
                return Err(format!("`{}` overlaps what follows it", member.name));
            }
            let comment = comment_text(&member.type_name);
            self.member(&mut body, name, comment, &member.layout, member.offset, room)?;
        }
        body.pad_to(size);
        Ok(body.fields)
    }

    /// Direct3D packs the next member into the padding of an array's last element, which then needs its own field.
    fn member(
        &mut self,
        body: &mut Body,
        name: String,
        comment: String,
        layout: &Layout,
        offset: u64,
        room: u64,
    ) -> Result<(), String> {
        let mut field = Field { name, offset, ty: Type::Scalar(BYTE), comment: Some(comment), runtime_stride: None };
        match layout.kind {
            LayoutKind::Array { ref element, length: Some(length @ 2..), stride }
                if stride.saturating_mul(length) > room =>
            {
                let last_name = body.names.claim(&format!("{}_last", field.name.trim_start_matches("r#")));
                let comment = format!("the last element of `{}`, without its padding", field.name);
                field.ty = Type::Array(Box::new(self.exactly(element, stride)?), length - 1);
                let before = field.ty.size();
                body.push(field);
                return self.member(body, last_name, comment, element, offset + before, room - before);
            }
            LayoutKind::Array { ref element, length: Some(1), stride } if stride > room => {
                let first = body.fields.len();
                self.member(body, field.name, field.comment.unwrap_or_default(), element, offset, room)?;
                if let Some(only) = body.fields[first..].iter_mut().find(|field| field.comment.is_some()) {
                    only.ty = Type::Array(Box::new(only.ty.clone()), 1);
                }
                return Ok(());
            }
            LayoutKind::Array { length: None, stride, .. } => field.runtime_stride = Some(stride),
            _ => {}
        }
        let padded = self.usual_size(layout);
        field.ty = self.exactly(layout, if padded <= room { padded } else { layout.size })?;
        body.push(field);
        Ok(())
    }

    /// A type of exactly `size` bytes, in which padding between numbers becomes more numbers.
    fn exactly(&mut self, layout: &Layout, size: u64) -> Result<Type, String> {
        let ty = match layout.kind {
            LayoutKind::Struct { ref shape, .. } => self.structure(&shape.name, layout, size)?,
            LayoutKind::Scalar(scalar) if size == layout.size => Type::Scalar(scalar),
            LayoutKind::Matrix { scalar, stride, .. } if size.is_multiple_of(stride) => {
                let (vectors, lanes) = (size / stride, stride / u64::from(scalar.bytes));
                let array = Type::Array(Box::new(self.vector(scalar, lanes, layout.align)), vectors);
                self.library_matrix(scalar, vectors, lanes, array.align()).unwrap_or(array)
            }
            LayoutKind::Scalar(scalar) | LayoutKind::Vector { scalar, .. } | LayoutKind::Matrix { scalar, .. } => {
                self.vector(scalar, size / u64::from(scalar.bytes), layout.align)
            }
            LayoutKind::Array { ref element, stride, .. } => {
                Type::Array(Box::new(self.exactly(element, stride)?), size.checked_div(stride).unwrap_or(0))
            }
        };
        if ty.size() == size {
            Ok(ty)
        } else {
            Err(format!("no array of the host's fills {size} bytes as one here does"))
        }
    }

    fn vector(&self, scalar: Scalar, lanes: u64, shader_align: u64) -> Type {
        let array = Type::Array(Box::new(Type::Scalar(scalar)), lanes);
        let (size, align) = (array.size(), array.align());
        let prefix = match (scalar.kind, scalar.bytes) {
            (ScalarKind::Float, 4) => "",
            (ScalarKind::Float, 8) => "D",
            (ScalarKind::Signed, 4) => "I",
            (ScalarKind::Unsigned | ScalarKind::Bool, 4) => "U",
            _ => return array,
        };
        match (self.format.library, prefix, lanes) {
            (Some(Library::Glam), "", 4) if self.may_align && shader_align >= 16 => {
                Type::Named { name: "glam::Vec4".into(), size, align: 16 }
            }
            (Some(Library::Glam), "", 4) => array,
            (Some(Library::Glam), _, 2..=4) => Type::Named { name: format!("glam::{prefix}Vec{lanes}"), size, align },
            (Some(Library::Glm), _, 2..=4) => {
                Type::Named { name: format!("glm::{}vec{lanes}", prefix.to_lowercase()), size, align }
            }
            (Some(Library::Numerics), "", 2..=4) => {
                Type::Named { name: format!("System.Numerics.Vector{lanes}"), size, align }
            }
            (Some(Library::Unity), "", 2..=4) => {
                Type::Named { name: format!("UnityEngine.Vector{lanes}"), size, align }
            }
            _ => array,
        }
    }

    fn library_matrix(&self, scalar: Scalar, columns: u64, rows: u64, align: u64) -> Option<Type> {
        let name = match (self.format.library?, scalar.kind, scalar.bytes, columns, rows) {
            (Library::Glam, ScalarKind::Float, 4, 3, 3) => "glam::Mat3".into(),
            (Library::Glam, ScalarKind::Float, 4, 4, 4) if align == 16 => "glam::Mat4".into(),
            (Library::Numerics, ScalarKind::Float, 4, 4, 4) => "System.Numerics.Matrix4x4".into(),
            (Library::Unity, ScalarKind::Float, 4, 4, 4) => "UnityEngine.Matrix4x4".into(),
            (Library::Glm, ScalarKind::Float, 4 | 8, 2..=4, 2..=4) => {
                let prefix = if scalar.bytes == 8 { "d" } else { "" };
                let shape = if columns == rows { columns.to_string() } else { format!("{columns}x{rows}") };
                format!("glm::{prefix}mat{shape}")
            }
            _ => return None,
        };
        Some(Type::Named { name, size: columns * rows * u64::from(scalar.bytes), align })
    }
}
