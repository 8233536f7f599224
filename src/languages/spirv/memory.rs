//! The layouts and bindings that a module's decorations state.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::grammar::{Decoration, Dim, Op, StorageClass};
use super::module::{Id, Instruction, Module, types};
use super::packing::{self, Matrices, Packing};
use super::view::View;
use crate::reflect::binding::Binding;
use crate::reflect::layout::{
    Field, Layout, LayoutError, LayoutKind, MatrixOrder, Member, Rules, Shape, StructShape, first_difference, lay_out,
};
use crate::reflect::{Placement, Resource, StructInfo};

/// What `OpName` calls a definition, else its id without the `%`.
pub fn name_of(definition: Instruction<'_>) -> SmolStr {
    let (module, id) = (definition.module, definition.result());
    module.debug_name(id, None).map_or_else(|| module.name(id)[1..].into(), SmolStr::from)
}

pub fn member_name(structure: Instruction<'_>, index: u32) -> SmolStr {
    structure.module.debug_name(structure.result(), Some(index)).unwrap_or_else(|| format!("member{index}")).into()
}

/// The structs that have offsets, or those that `name` names.
pub fn structs(view: &View<'_>, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
    let is_wanted = |ty: &Instruction<'_>| match name.map(|name| name.trim_start_matches('%')) {
        Some(name) => name_of(*ty) == name || view.module.name(ty.result())[1..] == *name,
        None => has_offsets(*ty),
    };
    let mut found: Vec<_> = view.module.globals().filter(|ty| ty.op() == Op::TypeStruct).filter(is_wanted).collect();
    // A compiler declares a buffer's struct again, without offsets, for the variables of functions.
    if found.iter().any(|ty| has_offsets(*ty)) {
        found.retain(|ty| has_offsets(*ty));
    }
    let mut reader = StructReader::new(view);
    found.into_iter().map(|ty| reader.read(ty, rules)).collect()
}

pub fn has_offsets(structure: Instruction<'_>) -> bool {
    structure.has_decoration(Decoration::Offset) || structure.has_decoration(Decoration::OffsetIdEXT)
}

pub struct StructReader<'v> {
    view: &'v View<'v>,
    /// The first buffer that holds each struct.
    holders: FxHashMap<Id, Instruction<'v>>,
    /// The structs that are an array's element within a buffer.
    elements: FxHashSet<Id>,
    measures: Vec<Measure>,
}

impl<'v> StructReader<'v> {
    pub fn new(view: &'v View<'v>) -> Self {
        let (mut holders, mut elements) = (FxHashMap::default(), FxHashSet::default());
        for buffer in view.module.globals().filter(|global| global.op().is_variable() && buffer_kind(*global).is_some())
        {
            let mut pending = Vec::from_iter(types::pointee_of(buffer));
            while let Some(ty) = pending.pop() {
                // An array of blocks is one of descriptors, and has no stride.
                let element = types::without_arrays(ty).filter(|&inner| types::is_array(ty) && !types::is_block(inner));
                elements.extend(element.map(Instruction::result));
                if let Some(ty) = types::without_arrays(ty)
                    .filter(|ty| ty.op() == Op::TypeStruct && !holders.contains_key(&ty.result()))
                {
                    holders.insert(ty.result(), buffer);
                    pending.extend(types::members(ty).map(|(_, member)| member));
                }
            }
        }
        Self { view, holders, elements, measures: Vec::new() }
    }

    /// The module's own layout, unless `rules` are asked for that would put something elsewhere.
    pub fn read(&mut self, ty: Instruction<'_>, rules: Option<Rules>) -> StructInfo {
        let own = self.read_as_stated(ty, rules);
        let (Some(rules), Ok(stated)) = (rules, &own.layout) else { return own };
        let LayoutKind::Struct { shape, .. } = &stated.kind else { return own };
        let packed = lay_out(&without_offsets(&Shape::Struct(shape.clone()), &mut FxHashMap::default()), rules);
        let is_the_same = own.rules == rules && packed.as_ref().is_ok_and(|it| first_difference(stated, it).is_none());
        if is_the_same { own } else { StructInfo { rules, holder: None, layout: packed, ..own } }
    }

    /// Offsets and strides are the module's own. The rules give only alignments and tail padding: they are those
    /// asked for, else the holder's, or else the next looser ones that the offsets keep to.
    fn read_as_stated(&mut self, ty: Instruction<'_>, rules: Option<Rules>) -> StructInfo {
        let holder = self.holders.get(&ty.result()).copied();
        let held = holder.and_then(|it| {
            Some(packing::rules_for(
                it.get(2),
                types::without_array(types::pointee_of(it)?)?,
                &self.view.program.globals.options,
            ))
        });
        let mut measure = |rules| {
            let index = self.measures.iter().position(|it| it.packing.rules == rules).unwrap_or_else(|| {
                self.measures.push(Measure { packing: Packing::new(rules, false), known: FxHashMap::default() });
                self.measures.len() - 1
            });
            (rules, self.measures[index].of(ty, Matrices::default()))
        };
        let keeps_to_them =
            |(_, measured): &(Rules, Result<Measured, _>)| measured.as_ref().map_or(true, |it| it.keeps_to_rules);
        let strict = rules.or(held).into_iter().chain([Rules::Std430]).map(&mut measure).find(keeps_to_them);
        let (rules, measured) = strict.unwrap_or_else(|| measure(Rules::Scalar));
        StructInfo {
            basis: Default::default(),
            name: name_of(ty),
            span: self.view.name_span(ty),
            member_spans: (1..ty.operand_count()).map(|operand| self.view.span(ty.place(), Some(operand))).collect(),
            rules,
            holder: holder.and_then(|it| Some(format!("{} {it}", buffer_kind(it)?.replace('-', " ")))),
            placement: match holder {
                Some(_) if self.elements.contains(&ty.result()) => Placement::Element,
                Some(_) => Placement::Alone,
                None => Placement::Unused,
            },
            layout: measured.map(|it| it.layout),
        }
    }
}

/// `done` holds the structs so far, since one may be held exponentially often.
fn without_offsets(shape: &Shape, done: &mut FxHashMap<Arc<StructShape>, Shape>) -> Shape {
    match shape {
        Shape::Array { element, length } => {
            Shape::Array { element: without_offsets(element, done).into(), length: *length }
        }
        Shape::Struct(stated) if let Some(known) = done.get(stated) => known.clone(),
        Shape::Struct(stated) => {
            let free = |it: &Field| Field::new(it.name.clone(), it.type_name.clone(), without_offsets(&it.shape, done));
            let freed = Shape::Struct(StructShape::new(stated.name.clone(), stated.fields.iter().map(free).collect()));
            done.insert(stated.clone(), freed.clone());
            freed
        }
        other => other.clone(),
    }
}

#[derive(Clone)]
struct Measured {
    shape: Shape,
    layout: Arc<Layout>,
    keeps_to_rules: bool,
}

struct Measure {
    packing: Packing,
    known: FxHashMap<(Id, Matrices), Result<Measured, LayoutError>>,
}

fn unknown(ty: Instruction<'_>, reason: &str) -> LayoutError {
    LayoutError::Unknown(format!("{ty} {reason}").into())
}

impl Measure {
    fn of(&mut self, ty: Instruction<'_>, matrices: Matrices) -> Result<Measured, LayoutError> {
        if let Some(known) = self.known.get(&(ty.result(), matrices)) {
            return known.clone();
        }
        let measured = match ty.op() {
            _ if ty.is_faulty() => Err(unknown(ty, "has an error")),
            Op::TypeStruct => self.structure(ty),
            Op::TypeArray | Op::TypeRuntimeArray => self.array(ty, matrices),
            _ => self.numbers(ty, matrices),
        };
        self.known.insert((ty.result(), matrices), measured.clone());
        measured
    }

    fn numbers(&mut self, ty: Instruction<'_>, matrices: Matrices) -> Result<Measured, LayoutError> {
        let sizeless = || unknown(ty, "has no size that the module states");
        let count = |ty| types::length(ty).and_then(|count| u8::try_from(count).ok()).ok_or_else(sizeless);
        let inner = |ty| types::select(ty, None).ok_or_else(sizeless);
        let scalar = |ty| packing::scalar(ty).ok_or_else(sizeless);
        let (align, mut keeps_to_rules) = (self.packing.align(ty, matrices), true);
        let (shape, kind, size) = if ty.op() == Op::TypeMatrix {
            let (Some(order), Some(stride)) = (matrices.order, matrices.stride) else {
                return Err(unknown(ty, "is given no order or no `MatrixStride`"));
            };
            let (scalar, rows, columns) = (scalar(inner(inner(ty)?)?)?, count(inner(ty)?)?, count(ty)?);
            let vectors = if order == MatrixOrder::ColumnMajor { columns } else { rows };
            keeps_to_rules = stride % align == 0;
            let kind = LayoutKind::Matrix { scalar, rows, columns, order, stride };
            (Shape::Matrix { scalar, rows, columns, order, is_split: false }, kind, stride * u64::from(vectors))
        } else if types::is_vector(ty) {
            let (scalar, count) = (scalar(inner(ty)?)?, count(ty)?);
            (
                Shape::Vector { scalar, count },
                LayoutKind::Vector { scalar, count },
                u64::from(scalar.bytes) * u64::from(count),
            )
        } else {
            let scalar = scalar(ty)?;
            (Shape::Scalar(scalar), LayoutKind::Scalar(scalar), scalar.bytes.into())
        };
        Ok(Measured { shape, layout: Arc::new(Layout::new(size, align, kind)), keeps_to_rules })
    }

    fn array(&mut self, ty: Instruction<'_>, matrices: Matrices) -> Result<Measured, LayoutError> {
        let element = self.of(ty.def(1).ok_or_else(|| unknown(ty, "has an error"))?, matrices)?;
        let stride = packing::array_stride(ty).bytes().ok_or_else(|| unknown(ty, "has no `ArrayStride`"))?;
        let length = types::length(ty);
        if length.is_none() && ty.op() == Op::TypeArray {
            return Err(unknown(ty, "has a length that is set when the module is specialized"));
        }
        let last = if self.packing.rules.pads_tail() { stride } else { element.layout.size };
        let size = length.unwrap_or(1).saturating_sub(1).checked_mul(stride).and_then(|start| start.checked_add(last));
        let align = self.packing.align(ty, matrices);
        let keeps_to_rules = element.keeps_to_rules && stride % align == 0 && stride >= element.layout.size;
        let kind = LayoutKind::Array { element: element.layout, length, stride };
        let layout = Arc::new(Layout::new(size.ok_or(LayoutError::Overflow)?, align, kind));
        Ok(Measured { shape: Shape::Array { element: Arc::new(element.shape), length }, layout, keeps_to_rules })
    }

    fn structure(&mut self, ty: Instruction<'_>) -> Result<Measured, LayoutError> {
        let (mut fields, mut members, mut keeps_to_rules) = (Vec::new(), Vec::new(), true);
        for member in packing::members(ty) {
            let offset = member
                .offset
                .bytes()
                .ok_or_else(|| unknown(ty, &format!("has no `Offset` for member {}", member.index)))?;
            let Measured { shape, layout, keeps_to_rules: is_regular } = self.of(member.ty, member.matrices)?;
            let (name, type_name) = (member_name(ty, member.index), SmolStr::from(types::spell(member.ty)));
            keeps_to_rules &= is_regular && offset % layout.align == 0;
            fields.push(Field { explicit_offset: Some(offset), ..Field::new(name.clone(), type_name.clone(), shape) });
            members.push(Member { name, type_name, offset, size: layout.size, align: layout.align, layout });
        }
        let mut extents: Vec<_> = members.iter().map(|member| (member.offset, member.size)).collect();
        extents.sort_unstable();
        let mut end = 0;
        for (offset, size) in extents {
            keeps_to_rules &= offset >= end;
            end = end.max(offset.checked_add(size).ok_or(LayoutError::Overflow)?);
        }
        let (align, shape) = (self.packing.align(ty, Matrices::default()), StructShape::new(name_of(ty), fields));
        let size = end
            .checked_next_multiple_of(if self.packing.rules.pads_tail() { align } else { 1 })
            .ok_or(LayoutError::Overflow)?;
        let layout = Arc::new(Layout::new(size, align, LayoutKind::Struct { shape: shape.clone(), members }));
        Ok(Measured { shape: Shape::Struct(shape), layout, keeps_to_rules })
    }
}

fn buffer_kind(variable: Instruction<'_>) -> Option<&'static str> {
    let is_old_storage = || {
        types::pointee_of(variable)
            .and_then(types::without_arrays)
            .is_some_and(|ty| ty.has_decoration(Decoration::BufferBlock))
    };
    match variable.get(2) {
        StorageClass::Uniform if !is_old_storage() => Some("uniform-buffer"),
        StorageClass::Uniform | StorageClass::StorageBuffer => Some("storage-buffer"),
        StorageClass::PushConstant => Some("push-constant"),
        StorageClass::ShaderRecordBufferKHR => Some("shader-record"),
        _ => None,
    }
}

fn opaque_kind(ty: Instruction<'_>) -> Option<&'static str> {
    let image = if ty.op() == Op::TypeSampledImage { ty.def(1)? } else { ty };
    Some(match (ty.op(), image.get(2)) {
        (Op::TypeSampler, _) => "sampler",
        (Op::TypeAccelerationStructureKHR, _) => "acceleration-structure",
        (Op::TypeTensorARM, _) => "tensor",
        (Op::TypeImage | Op::TypeSampledImage, Dim::Buffer) => "texel-buffer",
        (Op::TypeSampledImage, _) => "combined-sampler",
        (Op::TypeImage, Dim::SubpassData) => "input-attachment",
        (Op::TypeImage, _) if image.word(6) == 2 => "storage-texture",
        (Op::TypeImage, _) => "texture",
        _ => return None,
    })
}

/// Where a variable is bound, if it takes a descriptor.
pub fn binding_of(variable: Instruction<'_>) -> Option<Binding> {
    let content = types::pointee_of(variable).filter(|_| variable.op().is_variable() && !variable.is_faulty())?;
    let kind = match variable.get(2) {
        StorageClass::Uniform | StorageClass::StorageBuffer => buffer_kind(variable)?,
        StorageClass::UniformConstant => opaque_kind(types::without_arrays(content)?)?,
        _ => return None,
    };
    let value = |decoration| variable.decoration(decoration).map(|it| u64::from(it.value()));
    let (set, binding) = (value(Decoration::DescriptorSet), value(Decoration::Binding));
    let arrays = || std::iter::successors(Some(content), |ty| ty.def(1)).take_while(|&ty| types::is_array(ty));
    let note = match (set, binding) {
        (_, None) => Some("it has no `Binding` decoration"),
        (None, _) => Some("it has no `DescriptorSet` decoration"),
        _ if arrays().any(|ty| ty.op() == Op::TypeArray && types::length(ty).is_none()) => {
            Some("its count is set when the module is specialized")
        }
        _ => None,
    };
    // GLSL leaves a block without an instance name nameless.
    let is_nameless = variable.module.debug_name(variable.result(), None).is_none();
    let block = types::without_arrays(content)
        .filter(|&ty| is_nameless && types::is_block(ty) && ty.module.debug_name(ty.result(), None).is_some());
    Some(Binding {
        name: name_of(block.unwrap_or(variable)).into(),
        set,
        binding,
        count: arrays().try_fold(1_u64, |count, ty| count.checked_mul(types::length(ty)?)),
        kind,
        is_explicit: true,
        note: note.map(String::from),
        ..Binding::default()
    })
}

fn place_of(module: &Module<'_>, variable: Id) -> Option<(u32, u32)> {
    let value = |decoration| Some(module.def(variable)?.decoration(decoration)?.value());
    value(Decoration::DescriptorSet).zip(value(Decoration::Binding))
}

pub fn bindings(view: &View<'_>) -> Vec<Resource> {
    let mut colliding = FxHashSet::default();
    for used in &view.program.linkage.used_variables {
        let mut firsts = FxHashMap::default();
        for (variable, place) in used.iter().filter_map(|&variable| Some((variable, place_of(view.module, variable)?)))
        {
            colliding.extend(firsts.insert(place, variable).into_iter().flat_map(|first| [first, variable]));
        }
    }
    let resource = |variable: Instruction<'_>| {
        let binding = Binding { collides: colliding.contains(&variable.result()), ..binding_of(variable)? };
        Some(Resource { binding, span: view.name_span(variable) })
    };
    view.module.globals().filter_map(resource).collect()
}
