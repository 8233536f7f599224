//! Vulkan's rules for explicit layouts: where a type needs one, where it may not have one, and what makes one valid.

use rustc_hash::FxHashSet;

use super::subject;
use crate::base::config::SpirvOptions;
use crate::languages::spirv::grammar::{Api, Decoration as D, Op, StorageClass as S, Version};
use crate::languages::spirv::module::{Id, Instruction, types};
use crate::languages::spirv::packing::{self, Matrices, Member, Packing, Stated};
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, require, standalone};
use crate::languages::spirv::validate::{Checked, Diagnostic};
use crate::reflect::layout::Rules;

const LAYOUT_DECORATIONS: [D; 9] = [
    D::Block,
    D::BufferBlock,
    D::Offset,
    D::OffsetIdEXT,
    D::ArrayStride,
    D::ArrayStrideIdEXT,
    D::MatrixStride,
    D::RowMajor,
    D::ColMajor,
];

/// No vector may cross a multiple of this needlessly, so a type's place matters only up to such a multiple.
const ROW: u64 = 16;

pub struct Checker<'o> {
    options: &'o SpirvOptions,
    packings: Vec<Packing>,
    /// Each type that has been judged, with where in a row it started.
    judged: FxHashSet<(Id, Rules, Matrices, u64)>,
    /// The types that have been searched for a layout that they may not have.
    searched: FxHashSet<Id>,
    /// A type that several variables hold gets its error once.
    blamed: FxHashSet<(Id, Option<u32>)>,
}

/// The type that an instruction lays over memory, and the pointer into that memory.
fn access(op: Instruction<'_>) -> Option<(Instruction<'_>, Instruction<'_>)> {
    let untyped = |pointer| {
        Some(pointer).filter(|it: &Instruction<'_>| it.ty().is_some_and(|ty| ty.op() == Op::TypeUntypedPointerKHR))
    };
    let is_physical = || types::class_of(op) == Some(S::PhysicalStorageBuffer) && types::pointee_of(op).is_some();
    match op.op() {
        Op::Variable | Op::UntypedVariableKHR | Op::BufferPointerEXT => Some((types::pointee_of(op)?, op)),
        _ if is_physical() => Some((types::pointee_of(op)?, op)),
        Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR => Some((op.def(2)?, op)),
        Op::UntypedArrayLengthKHR => Some((op.def(2)?, op.def(3)?)),
        Op::Load => Some((op.ty()?, untyped(op.def(2)?)?)),
        Op::Store => Some((op.def(1)?.ty()?, untyped(op.def(0)?)?)),
        _ => None,
    }
}

/// Whether the class never holds a layout. `Workgroup` does so only in a block.
fn forbids_layout(class: S, version: Version) -> bool {
    class == S::UniformConstant || matches!(class, S::Function | S::Private) && version > Version::V1_4
}

impl<'o> Checker<'o> {
    pub fn new(options: &'o SpirvOptions) -> Self {
        Self {
            options,
            packings: Vec::new(),
            judged: FxHashSet::default(),
            searched: FxHashSet::default(),
            blamed: FxHashSet::default(),
        }
    }

    pub fn check(&mut self, op: Instruction<'_>, found: &mut Diagnostics) {
        let checked = self.check_access(op, found);
        found.keep(checked);
    }

    fn check_access(&mut self, op: Instruction<'_>, found: &mut Diagnostics) -> Checked {
        let (mut content, pointer) = known!(access(op));
        let (class, is_typed_variable) = (known!(types::class_of(pointer)), op.op() == Op::Variable);
        let is_descriptor_array = match pointer.ty().map(Instruction::op) {
            _ if is_typed_variable => matches!(class, S::Uniform | S::StorageBuffer | S::UniformConstant),
            Some(Op::TypeUntypedPointerKHR) => content.def(1).is_some_and(types::is_block),
            _ => false,
        };
        if is_descriptor_array && types::is_array(content) {
            let strided =
                || fault!(BLOCK_LAYOUT, op, "{content} is an array of descriptors here, so it cannot have a stride");
            require!(
                packing::array_stride(content) == Stated::Missing,
                strided().noting(content, "it is declared here").citing(standalone!("None-10684"))
            );
            content = known!(content.def(1));
        }
        let is_plain_workgroup = class == S::Workgroup && !content.has_decoration(D::Block);
        if is_typed_variable && (is_plain_workgroup || forbids_layout(class, op.module.version())) {
            return self.check_no_layout(op, content, class);
        }
        let needs_layout = !is_typed_variable
            || matches!(
                class,
                S::Workgroup | S::Uniform | S::StorageBuffer | S::PushConstant | S::PhysicalStorageBuffer
            );
        if needs_layout && self.options.skip_block_layout != Some(true) {
            let rules = packing::rules_for(class, content, self.options);
            let packing = self.packings.iter().position(|packing| packing.rules == rules).unwrap_or_else(|| {
                let is_relaxed =
                    self.options.relax_block_layout == Some(true) || op.module.environment().api != Api::Vulkan(10);
                self.packings.push(Packing::new(rules, is_relaxed));
                self.packings.len() - 1
            });
            let Self { judged, blamed, .. } = self;
            Walk { packing: &mut self.packings[packing], judged, blamed, found, holder: op, class }.visit(
                content,
                Matrices::default(),
                0,
            );
        }
        Ok(())
    }

    fn check_no_layout(&mut self, variable: Instruction<'_>, content: Instruction<'_>, class: S) -> Checked {
        let mut pending = vec![content];
        while let Some(ty) = pending.pop() {
            let leads_elsewhere = ty.op() == Op::TypePointer && !forbids_layout(ty.get(1), ty.module.version());
            if leads_elsewhere || !self.searched.insert(ty.result()) {
                continue;
            }
            if let Some(applied) = ty.decorations().find(|applied| LAYOUT_DECORATIONS.contains(&applied.decoration)) {
                let fault = fault!(
                    BLOCK_LAYOUT,
                    variable,
                    "{variable} is in `{class}`, which has no explicit layout, but {ty} has `{}`",
                    applied.decoration
                );
                let fault = fault
                    .noting(applied.source, "it is decorated here")
                    .advising("declare a second type without the layout");
                return Err(fault.citing(standalone!("None-10684")));
            }
            if types::is_array(ty) || matches!(ty.op(), Op::TypeStruct | Op::TypePointer) {
                pending.extend(
                    ty.references().filter_map(|(operand, _)| ty.def(operand)).filter(|part| part.op().is_type()),
                );
            }
        }
        Ok(())
    }
}

struct Walk<'w, 'm> {
    packing: &'w mut Packing,
    judged: &'w mut FxHashSet<(Id, Rules, Matrices, u64)>,
    blamed: &'w mut FxHashSet<(Id, Option<u32>)>,
    found: &'w mut Diagnostics,
    holder: Instruction<'m>,
    class: S,
}

impl Walk<'_, '_> {
    /// `start` is where the value lies in its row.
    fn visit(&mut self, ty: Instruction<'_>, matrices: Matrices, start: u64) {
        let is_aggregate = types::is_array(ty) || matches!(ty.op(), Op::TypeStruct | Op::TypeMatrix);
        if !is_aggregate || !self.judged.insert((ty.result(), self.packing.rules, matrices, start)) {
            return;
        }
        let checked = match ty.op() {
            Op::TypeStruct => return self.structure(ty, start),
            Op::TypeMatrix => self.matrix(ty, matrices),
            _ => self.array(ty, matrices, start),
        };
        self.keep(ty, None, checked);
    }

    fn keep(&mut self, ty: Instruction<'_>, member: Option<u32>, checked: Checked) -> bool {
        let Err(fault) = checked else { return true };
        if self.blamed.insert((ty.result(), member)) {
            self.found.add(fault.noting(self.holder, format!("this lays it out in `{}`", self.class)));
        }
        false
    }

    /// Adds the setting that would loosen the rules.
    fn misaligned(&self, fault: Box<Diagnostic>) -> Box<Diagnostic> {
        let (feature, setting) = match self.packing.rules {
            _ if self.class == S::Workgroup => return fault,
            Rules::Std140 => ("uniformBufferStandardLayout", "uniform-buffer-standard-layout"),
            Rules::Std430 => ("scalarBlockLayout", "scalar-block-layout"),
            _ => return fault,
        };
        fault.advising(format!("a device with `{feature}` has looser rules: turn on `{setting}` for it"))
    }

    fn structure(&mut self, ty: Instruction<'_>, start: u64) {
        let mut members: Vec<_> = packing::members(ty).collect();
        members.sort_by_key(|member| member.offset);
        let mut before: Option<(Member<'_>, u64)> = None;
        for member in members {
            let checked = is_described(ty, member).and_then(|()| self.place(ty, member, before, start));
            let (is_placed, Some(offset)) = (self.keep(ty, Some(member.index), checked), member.offset.bytes()) else {
                continue;
            };
            self.visit(member.ty, member.matrices, if is_placed { (start + offset) % ROW } else { 0 });
            let end = offset.saturating_add(self.packing.extent(member.ty, member.matrices));
            let is_padded =
                self.packing.rules != Rules::Scalar && matches!(member.ty.op(), Op::TypeArray | Op::TypeStruct);
            let align = if is_padded { self.packing.member_align(member) } else { 1 };
            before = is_placed.then_some((member, end.checked_next_multiple_of(align).unwrap_or(end)));
        }
    }

    /// `before` is the member at the next lower offset, and where it ends.
    fn place(
        &mut self,
        ty: Instruction<'_>,
        member: Member<'_>,
        before: Option<(Member<'_>, u64)>,
        start: u64,
    ) -> Checked {
        let name = |member: Member<'_>| subject(ty, Some(member.index));
        if let Some((array, _)) = before.filter(|(before, _)| before.ty.op() == Op::TypeRuntimeArray) {
            let fault = fault!(BLOCK_LAYOUT, ty, "{} is a runtime array, so it needs the highest offset", name(array));
            return Err(fault.citing(standalone!("OpTypeRuntimeArray-04680")));
        }
        let (offset, align, rules) =
            (known!(member.offset.bytes()), self.packing.member_align(member), self.packing.rules.name());
        let wrong = |but: String| {
            let fault = fault!(BLOCK_LAYOUT, ty, "{} is at offset {offset}, but {but}", name(member));
            let decorations = ty.module.member_decorations(ty.result(), member.index);
            decorations
                .filter(|it| it.decoration == D::Offset)
                .fold(fault, |fault, it| fault.noting(it.source, "its offset is set here"))
        };
        require!(
            offset % align == 0,
            self.misaligned(wrong(format!("under {rules} rules it needs a multiple of {align}")))
        );
        let shifted = || {
            wrong(format!(
                "its struct starts {start} bytes past a multiple of {ROW}, and it needs a multiple of {align}"
            ))
        };
        require!((start + offset).is_multiple_of(align.min(ROW)), self.misaligned(shifted()));
        if let Some((before, end)) = before {
            require!(offset >= end, wrong(format!("member {} reaches up to {end} under {rules} rules", before.index)));
        }
        if self.packing.is_relaxed && self.packing.rules != Rules::Scalar && types::is_vector(member.ty) {
            let (size, within) = (self.packing.extent(member.ty, member.matrices), (start + offset) % ROW);
            require!(
                within == 0 || size <= ROW - within,
                self.misaligned(wrong(format!("there its {size} bytes straddle a multiple of {ROW}")))
            );
        }
        Ok(())
    }

    fn array(&mut self, ty: Instruction<'_>, matrices: Matrices, start: u64) -> Checked {
        let (stride, element) = (packing::array_stride(ty), known!(ty.def(1)));
        require!(stride != Stated::Missing, fault!(BLOCK_LAYOUT, ty, "{ty} needs an `ArrayStride` decoration"));
        let (stride, align, size) =
            (known!(stride.bytes()), self.packing.align(ty, matrices), self.packing.extent(element, matrices));
        let wrong = |but: String| {
            let fault = fault!(BLOCK_LAYOUT, ty, "{ty} has a stride of {stride}, but {but}");
            ty.decoration(D::ArrayStride)
                .into_iter()
                .fold(fault, |fault, it| fault.noting(it.source, "its stride is set here"))
        };
        require!(stride > 0, wrong("it needs one above 0".into()));
        let rules = self.packing.rules.name();
        require!(
            stride % align == 0,
            self.misaligned(wrong(format!("under {rules} rules it needs a multiple of {align}")))
        );
        require!(stride >= size, wrong(format!("its element {element} takes {size} bytes")));
        for index in 0..types::length(ty).unwrap_or(1).clamp(1, ROW) {
            self.visit(element, matrices, (start + index * stride) % ROW);
        }
        Ok(())
    }

    fn matrix(&mut self, ty: Instruction<'_>, matrices: Matrices) -> Checked {
        let stride = known!(matrices.stride.filter(|&stride| stride > 0));
        let (align, size) = (self.packing.align(ty, matrices), known!(packing::matrix_vector_bytes(ty, matrices)));
        let (rules, wrong) = (self.packing.rules.name(), |but: String| {
            fault!(BLOCK_LAYOUT, ty, "{ty} is given a `MatrixStride` of {stride}, but {but}")
        });
        require!(
            stride % align == 0,
            self.misaligned(wrong(format!("under {rules} rules it needs a multiple of {align}")))
        );
        require!(stride >= size, wrong(format!("each of its vectors takes {size} bytes")));
        Ok(())
    }
}

fn is_described(ty: Instruction<'_>, member: Member<'_>) -> Checked {
    let needs = |what: &str| fault!(BLOCK_LAYOUT, ty, "{} needs {what}", subject(ty, Some(member.index)));
    require!(member.offset != Stated::Missing, needs("an `Offset` decoration"));
    if types::without_arrays(member.ty).is_some_and(|inner| inner.op() == Op::TypeMatrix) {
        require!(member.matrices.order.is_some(), needs("`ColMajor` or `RowMajor`, as it holds a matrix"));
        require!(
            member.matrices.stride.is_some_and(|stride| stride > 0),
            needs("a `MatrixStride` above 0, as it holds a matrix")
        );
    }
    Ok(())
}
