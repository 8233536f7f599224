//! Types as they are written: names, and generators with their template lists.

use std::sync::Arc;

use rowan::TextRange;

use super::checker::Checker;
use super::directives::word;
use super::expressions::Phase;
use super::names::Named;
use crate::languages::wgsl::builtins::Extension;
use crate::languages::wgsl::module::Resolution;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{ExprId, ExprKind, Path};
use crate::languages::wgsl::types::{
    Access, AddressSpace, Array, Count, Generator, Scalar, Texture, TextureKind, Type,
};

/// Tint's limits. The specification promises less.
const MAX_TYPE_DEPTH: u64 = 255;
const MAX_TYPE_BYTES: u64 = u32::MAX as u64;

impl Checker<'_> {
    pub(super) fn ty(&mut self, id: ExprId) -> Type {
        let ty = match (self.named(id), &self.tree[id].kind) {
            (Named::Type(ty), _) => ty,
            (Named::Generator(generator), ExprKind::Path(path)) => self.instantiate(generator, id, path),
            (other, _) => self.wrong_kind(id, &other, "a type"),
        };
        self.record_type(id, &ty);
        ty
    }

    pub(super) fn instantiate(&mut self, generator: Generator, id: ExprId, path: &Path) -> Type {
        let (tree, range) = (self.tree, self.range(id));
        let arguments = &tree[path.template];
        if self.has_conditional(arguments) {
            self.silently(|this| arguments.iter().for_each(|&argument| _ = this.named(argument)));
            return Type::Unknown;
        }
        let was_skipped = std::mem::take(&mut self.is_skipped);
        let ty = match (generator, arguments) {
            (Generator::Vector(width), &[component]) => {
                self.scalar(component, |_| true, "a vector holds scalars").map(|scalar| Type::Vector(width, scalar))
            }
            (Generator::Matrix { columns, rows }, &[component]) => {
                let scalar = self.scalar(component, Scalar::is_float, "a matrix holds `f32` or `f16`");
                scalar.map(|scalar| Type::Matrix { columns, rows, scalar })
            }
            (Generator::Atomic, &[content]) => self.atomic(content),
            (Generator::Array, &[element, ref count @ ..]) if count.len() <= 1 => {
                self.array(element, count.first(), range)
            }
            (Generator::BindingArray, &[element, ref count @ ..]) if count.len() <= 1 => {
                let (element, count) = (self.ty(element), self.count(count.first()));
                (!element.is_unknown()).then(|| Type::BindingArray(Arc::new(Array::new(element, count))))
            }
            (Generator::Pointer, &[space, store, ref access @ ..]) if access.len() <= 1 => {
                self.pointer(space, store, access.first())
            }
            (Generator::Texture(kind), &[format, access]) if kind.is_storage() => {
                self.storage_texture(kind, format, access)
            }
            (Generator::Texture(kind), &[sampled]) if !kind.is_storage() => {
                let is_texel = |scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32);
                let sampled = self.scalar(sampled, is_texel, "a texture holds `f32`, `i32` or `u32`");
                sampled.map(|sampled| Type::Texture(Texture::sampled(kind, sampled)))
            }
            (Generator::Buffer, [] | [_]) => Some(self.buffer(arguments.first(), range)),
            (Generator::AccelerationStructure, [] | [_]) => Some(Type::AccelerationStructure),
            (Generator::RayQuery, [] | [_]) => Some(Type::RayQuery),
            _ => {
                let name = tree.name(path.name).text;
                self.fail(INVALID_TEMPLATE, range, format!("`{name}` is written `{name}<{}>`", template_of(generator)))
            }
        };
        self.is_skipped = was_skipped;
        ty.unwrap_or_default()
    }

    fn scalar(&mut self, id: ExprId, is_allowed: impl Fn(Scalar) -> bool, rule: &str) -> Option<Scalar> {
        match self.ty(id) {
            Type::Unknown => None,
            Type::Scalar(scalar) if is_allowed(scalar) => Some(scalar),
            other => self.fail(INVALID_TEMPLATE, self.range(id), format!("{rule}, not `{other}`")),
        }
    }

    fn atomic(&mut self, content: ExprId) -> Option<Type> {
        let is_allowed = |scalar: Scalar| scalar.is_integer() || scalar == Scalar::F32;
        let scalar = self.scalar(content, is_allowed, "an atomic holds `i32` or `u32`")?;
        if scalar == Scalar::F32 {
            self.needs_naga(self.range(content), "atomic<f32>");
        }
        Some(Type::Atomic(scalar))
    }

    fn array(&mut self, element: ExprId, count: Option<&ExprId>, range: TextRange) -> Option<Type> {
        let (ty, count) = (self.ty(element), self.count(count));
        if ty.traits().has_runtime_array {
            let message = format!("`{ty}` has no fixed size, so it cannot be an array's element");
            return self.fail(RUNTIME_ARRAY_NOT_LAST, self.range(element), message);
        }
        let array = self.is_storable_part(&ty, "an array", self.range(element)).then(|| Type::array(ty, count))?;
        self.is_within_type_limits(&array, range).then_some(array)
    }

    /// Reports unless `ty` can be a part of `whole`.
    pub(super) fn is_storable_part(&mut self, ty: &Type, whole: &str, range: TextRange) -> bool {
        if !ty.is_plain() {
            return self.fail(INVALID_TYPE, range, format!("{whole} holds only plain data, not `{ty}`"));
        }
        if ty.traits().has_override_count {
            let message =
                format!("{whole} cannot hold `{ty}`: only a workgroup variable itself can have an `override` count");
            return self.fail(INVALID_TYPE, range, message);
        }
        true
    }

    pub(super) fn is_within_type_limits(&mut self, ty: &Type, range: TextRange) -> bool {
        self.is_within(ty.traits().depth.into(), MAX_TYPE_DEPTH, "levels of arrays and structs", range)
            && self.is_within(ty.extent().map_or(0, |extent| extent.size), MAX_TYPE_BYTES, "bytes", range)
    }

    fn count(&mut self, count: Option<&ExprId>) -> Count {
        let Some(&id) = count else { return Count::Runtime };
        let operand = self.in_const_context(|this| this.value(id));
        let mistake = match (&operand.ty, operand.phase) {
            (Type::Unknown, _) => return Count::Unknown,
            (ty, _) if !ty.is_integer_scalar() => format!("a count is an integer, not `{ty}`"),
            (_, Phase::Runtime) => "a count must be a const-expression or an override-expression".into(),
            (_, Phase::Override) => return self.override_count(id),
            (_, Phase::Const) => match self.concretize(operand, id).integer() {
                None => return Count::Unknown,
                Some(count) => match u32::try_from(count) {
                    Ok(count @ 1..) => return Count::Fixed(count),
                    _ => format!("a count must be at least 1, not {count}"),
                },
            },
        };
        self.error(INVALID_ARRAY_COUNT, self.range(id), mistake);
        Count::Unknown
    }

    fn override_count(&self, id: ExprId) -> Count {
        match &self.tree[id].kind {
            ExprKind::Parenthesized(inner) => self.override_count(*inner),
            ExprKind::Path(path) => match self.scope.resolve(self.piece, self.tree, path, &self.under) {
                Resolution::Item(item) => Count::Override(Arc::new((item, self.tree.name(path.name).text.into()))),
                _ => Count::Unknown,
            },
            _ => Count::Computed(self.piece, id.index() as u32),
        }
    }

    fn buffer(&mut self, bytes: Option<&ExprId>, range: TextRange) -> Type {
        let count = self.count(bytes);
        let unit = if self.is_enabled(Extension::F16) { 2 } else { 4 };
        if let Some(bytes) = count.fixed().filter(|bytes| bytes % unit != 0) {
            self.error(INVALID_TEMPLATE, range, format!("a buffer's size must be a multiple of {unit}, not {bytes}"));
        }
        Type::Buffer(count)
    }

    fn pointer(&mut self, space: ExprId, store: ExprId, access: Option<&ExprId>) -> Option<Type> {
        let (space, ty) = (self.address_space(space), self.ty(store));
        let space = space?;
        let is_write_only = access.is_some_and(|&id| word(self.tree, id).is_some_and(|word| word == "write"));
        let access = self
            .for_browsers_if(is_write_only && space == AddressSpace::Storage, |this| this.access_in(space, access))?;
        if !ty.is_plain() && !matches!(ty, Type::Buffer(_) | Type::RayQuery) {
            return self.fail(INVALID_TYPE, self.range(store), format!("there are no pointers to `{ty}`"));
        }
        // naga holds variables to the rules of atomics, but not pointers.
        let is_loose_atomic = ty.traits().has_atomic && matches!(space, AddressSpace::Function | AddressSpace::Private);
        self.for_browsers_if(is_loose_atomic, |this| this.check_pointee(space, access, &ty, this.range(store)))
            .then_some(())?;
        self.check_layout(space, &ty, self.range(store), None);
        Some(Type::pointer(space, ty, access))
    }

    /// The access mode of a variable or pointer in `space`.
    pub(super) fn access_in(&mut self, space: AddressSpace, written: Option<&ExprId>) -> Option<Access> {
        let Some(&id) = written else { return Some(space.default_access()) };
        let message = match (space, self.access_mode(id)?) {
            (AddressSpace::Storage, access @ (Access::Read | Access::ReadWrite)) => return Some(access),
            (AddressSpace::Storage, access) => format!("`storage` is `read` or `read_write`, not `{}`", access.name()),
            _ => format!("`{space}` takes no access mode; only `storage` does"),
        };
        self.fail(INVALID_ADDRESS_SPACE, self.range(id), message)
    }

    fn storage_texture(&mut self, kind: TextureKind, format: ExprId, access: ExprId) -> Option<Type> {
        let format = match self.named(format) {
            Named::TexelFormat(format) => Some(format),
            other => self.wrong_kind(format, &other, "a texel format"),
        };
        let access = self.access_mode(access)?;
        Some(Type::Texture(Texture::storage(kind, format?, access)))
    }
}

fn template_of(generator: Generator) -> &'static str {
    match generator {
        Generator::Array | Generator::BindingArray => "Element, count",
        Generator::Pointer => "address_space, Type",
        Generator::Texture(kind) if kind.is_storage() => "format, access",
        Generator::Buffer => "bytes",
        Generator::AccelerationStructure | Generator::RayQuery => "vertex_return",
        Generator::Atomic => "u32",
        _ => "f32",
    }
}
