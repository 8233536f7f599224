//! Whether a type ends. Every other walk over a type's parts asks here first, and may then recurse freely.

use rustc_hash::FxHashMap;

use super::form::{Form, form, parts};
use crate::languages::slang::resolve::Model;
use crate::languages::slang::types::{Gap, Kind, Ty};

/// slangc's limit on types inside types.
pub(super) const MAX_NESTING: usize = 128;
/// Generic structs can make exponentially many distinct types.
pub(super) const MAX_TYPES: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Endless {
    /// This struct holds itself by value, and its field closes the circle.
    Cycle(Ty),
    /// It nests too deep, or holds itself through a buffer.
    Deep,
    TooMany,
}

impl Endless {
    /// As a noun, like those of [`Form::Unknown`].
    pub(super) fn obstacle(&self, model: &Model) -> String {
        match self {
            Self::Cycle(ty) => format!("`{}`, which holds itself", model.display(ty)),
            Self::Deep => format!("types that nest more than {MAX_NESTING} deep"),
            Self::TooMany => format!("more than {MAX_TYPES} distinct types"),
        }
    }
}

#[derive(Default)]
pub(super) struct Nesting {
    heights: FxHashMap<Ty, Result<usize, Endless>>,
    /// The types being measured, each with whether it is a buffer.
    open: Vec<(Ty, bool)>,
    /// Whether the walk was cut off, which proves nothing about the types nearest the cut.
    was_cut: bool,
}

impl Nesting {
    pub(super) fn check(&mut self, model: &Model, ty: &Ty) -> Result<(), Endless> {
        self.was_cut = false;
        self.height(model, ty).map(drop)
    }

    fn height(&mut self, model: &Model, ty: &Ty) -> Result<usize, Endless> {
        if ty.is_numeric() {
            return Ok(1);
        }
        if let Some(known) = self.heights.get(ty) {
            return known.clone();
        }
        if let Some(start) = self.open.iter().position(|(open, _)| open == ty) {
            let record =
                self.open[start..].iter().map(|(ty, _)| ty).rfind(|ty| ty.def().is_some_and(|def| !def.is_library()));
            let is_by_value = self.open[start..].iter().all(|&(_, is_buffer)| !is_buffer);
            return Err(record.filter(|_| is_by_value).cloned().map_or(Endless::Deep, Endless::Cycle));
        }
        if self.open.len() == 2 * MAX_NESTING || *ty.kind() == Kind::Unknown(Gap::Limit) {
            self.was_cut = true;
            return Err(Endless::Deep);
        }
        if self.heights.len() >= MAX_TYPES {
            return Err(Endless::TooMany);
        }
        let (inner, is_buffer) = match form(model, ty) {
            Form::Record(record) => (parts(model, &record).iter().map(|part| part.ty.clone()).collect(), false),
            Form::Array(element, _) | Form::Port(_, element) => (vec![element], false),
            Form::Resource(_, Some(buffer)) if buffer.kind.is_group() => (vec![buffer.content], true),
            _ => (Vec::new(), false),
        };
        self.open.push((ty.clone(), is_buffer));
        let below = inner.into_iter().try_fold(0, |most, part| Ok(self.height(model, &part)?.max(most)));
        self.open.pop();
        let height = below.and_then(|below| if below < MAX_NESTING { Ok(below + 1) } else { Err(Endless::Deep) });
        if !self.was_cut || self.open.len() < MAX_NESTING {
            self.heights.insert(ty.clone(), height.clone());
        }
        height
    }
}
