//! `sizeof`, where it is the same for every target.

use super::Model;
use crate::languages::slang::syntax::ast::AggregateKind;
use crate::languages::slang::types::{Kind, Scalar, Ty};

/// How many fields are visited for one size.
const MAX_FIELDS: u32 = 4096;

/// Each scalar is aligned to its own size.
struct NaturalLayout {
    size: i64,
    align: i64,
}

impl Model {
    pub(crate) fn natural_size(&self, ty: &Ty) -> Option<i64> {
        self.natural_layout(ty, &mut 0).map(|layout| layout.size)
    }

    fn natural_layout(&self, ty: &Ty, visited: &mut u32) -> Option<NaturalLayout> {
        let mut repeated = |element, count: Option<i64>| {
            let element = self.natural_layout(element, visited)?;
            Some(NaturalLayout { size: element.size.checked_mul(count?)?, ..element })
        };
        match ty.kind() {
            Kind::Scalar(Scalar::Bool | Scalar::IntPtr | Scalar::UIntPtr) => None,
            Kind::Scalar(scalar) => {
                let bytes = i64::from(scalar.bits() / 8);
                Some(NaturalLayout { size: bytes, align: bytes })
            }
            Kind::Vector(element, count) | Kind::Array(element, Some(count)) => repeated(element, count.as_int()),
            Kind::Matrix(element, rows, columns) => repeated(element, rows.as_int()?.checked_mul(columns.as_int()?)),
            Kind::Named(..) => self.struct_layout(ty, visited),
            _ => None,
        }
    }

    /// Only without padding, where the targets' rules agree.
    fn struct_layout(&self, ty: &Ty, visited: &mut u32) -> Option<NaturalLayout> {
        let def = ty.def().filter(|def| !def.is_library())?;
        let decl = self.decl(def);
        let is_plain = self.aggregate_kind(ty) == Some(AggregateKind::Struct)
            && !decl.is_broken
            && decl.modifiers.attributes.is_empty()
            && !decl.modifiers.has("extern")
            && self.base_struct(ty).is_none();
        let mut whole = is_plain.then_some(NaturalLayout { size: 0, align: 1 })?;
        for (field, ty) in self.fields(ty) {
            *visited += 1;
            let modifiers = &self.decl(field).modifiers;
            if *visited > MAX_FIELDS || !modifiers.semantics.is_empty() || !modifiers.attributes.is_empty() {
                return None;
            }
            let part = self.natural_layout(&ty, visited).filter(|part| whole.size % part.align == 0)?;
            whole = NaturalLayout { size: whole.size.checked_add(part.size)?, align: whole.align.max(part.align) };
        }
        Some(whole).filter(|whole| whole.size > 0 && whole.size % whole.align == 0)
    }
}
