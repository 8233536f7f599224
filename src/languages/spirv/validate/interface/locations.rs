//! Under Vulkan, each input and output has locations and components that no other has.

use rustc_hash::FxHashMap;

use super::listed;
use crate::languages::spirv::grammar::{
    AddressingModel, Capability, Decoration as D, ExecutionModel as M, Op, StorageClass as S,
};
use crate::languages::spirv::module::{EntryPoint, Id, Instruction, Module, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::decorations::subject;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, require, standalone};

/// No device has this many, so overlaps past it are not looked for.
const LOCATIONS: u64 = 4096;
const COMPONENTS: u64 = 4;

/// Locations are counted apart in each of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    class: S,
    is_patch: bool,
    stream: u32,
    /// The second source of dual-source blending.
    is_second: bool,
}

struct Claims<'m> {
    at: Instruction<'m>,
    model: M,
    /// The variable that has each component, counted from the start of location 0.
    owners: FxHashMap<(Space, u64), Instruction<'m>>,
    location_counts: FxHashMap<Id, u64>,
}

pub fn check(module: &Module<'_>, entry: &EntryPoint, found: &mut Diagnostics) {
    let has_locations = matches!(
        entry.model,
        M::Vertex | M::TessellationControl | M::TessellationEvaluation | M::Geometry | M::Fragment
    );
    if !module.is_vulkan() || !has_locations {
        return;
    }
    let mut claims = Claims {
        at: module.global(entry.index),
        model: entry.model,
        owners: FxHashMap::default(),
        location_counts: FxHashMap::default(),
    };
    let mut tile_images = FxHashMap::default();
    for variable in listed::variables(module, entry) {
        match (variable.get(2), variable.decoration(D::Location).map(|it| it.value())) {
            (S::Input | S::Output, _) => _ = found.keep(claims.variable(variable)),
            (S::TileImageEXT, Some(location)) if let Some(first) = tile_images.insert(location, variable) => {
                let fault =
                    fault!(INTERFACE_LOCATION, variable, "{variable} and {first} are both at location {location}");
                found.add(fault.noting(first, "the other is here").citing(standalone!("TileImageEXT-08723")));
            }
            _ => {}
        }
    }
}

fn is_address(ty: Instruction<'_>) -> bool {
    let is_physical = ty.module.addressing_model() == Some(AddressingModel::PhysicalStorageBuffer64);
    ty.op() == Op::TypePointer && ty.get::<S>(1) == S::PhysicalStorageBuffer && is_physical
}

/// How many components a scalar, a vector or a pointer takes. Anything else takes whole locations.
fn component_count(ty: Instruction<'_>) -> Option<u64> {
    let count =
        |(scalar, count): (Instruction<'_>, u64)| count.saturating_mul(if scalar.word(1) == 64 { 2 } else { 1 });
    types::numbers(ty).map(count).or(is_address(ty).then_some(2))
}

impl<'m> Claims<'m> {
    fn variable(&mut self, variable: Instruction<'m>) -> Checked {
        let (class, mut ty) = (variable.get::<S>(2), known!(types::pointee_of(variable)));
        let (value, has) = (
            |decoration| variable.decoration(decoration).map(|it| it.value()),
            |decoration| variable.has_decoration(decoration),
        );
        if has(D::BuiltIn) {
            return Ok(());
        }
        let wrong = |decoration: D, what: &str| {
            fault!(DECORATION_TARGET, variable, "{variable} has `{decoration}`, so it must be {what}")
        };
        require!(
            !has(D::Index) || (self.model, class) == (M::Fragment, S::Output),
            wrong(D::Index, "the output of a fragment shader")
        );
        if has(D::PerVertexKHR) {
            require!(
                self.model == M::Fragment,
                wrong(D::PerVertexKHR, "the input of a fragment shader").citing(standalone!("PerVertexKHR-06777"))
            );
            require!(types::is_array(ty), wrong(D::PerVertexKHR, "an array").citing(standalone!("Input-06778")));
        }
        let is_per_vertex = match (self.model, class) {
            (M::TessellationControl, _) | (M::TessellationEvaluation, S::Input) => !has(D::Patch),
            (M::Geometry, S::Input) => true,
            _ => has(D::PerVertexKHR),
        };
        if is_per_vertex {
            ty = known!(types::without_array(ty));
        }
        if ty.has_decoration(D::BuiltIn) {
            return Ok(());
        }
        let has_streams =
            (self.model, class) == (M::Geometry, S::Output) && variable.module.has(Capability::GeometryStreams);
        let space = Space {
            class,
            is_patch: has(D::Patch),
            stream: value(D::Stream).filter(|_| has_streams).unwrap_or(0),
            is_second: value(D::Index) == Some(1),
        };
        if let Some(location) = value(D::Location) {
            return self.claim(variable, space, ty, location, value(D::Component));
        }
        let vuid =
            if ty.op() == Op::TypeStruct { standalone!("Location-04917") } else { standalone!("Location-04916") };
        require!(
            ty.has_decoration(D::Block),
            fault!(INTERFACE_LOCATION, variable, "the `{class}` variable {variable} needs a `Location`").citing(vuid)
        );
        for (index, member) in types::members(ty) {
            let value = |decoration| {
                ty.module
                    .member_decorations(ty.result(), index)
                    .find(|it| it.decoration == decoration)
                    .map(|it| it.value())
            };
            let missing = || {
                fault!(
                    INTERFACE_LOCATION,
                    ty,
                    "{} needs a `Location`, as {variable} has none",
                    subject(ty, Some(index))
                )
            };
            let location = value(D::Location).ok_or_else(|| {
                missing().noting(variable, "the variable is declared here").citing(standalone!("Location-04919"))
            })?;
            self.claim(variable, space, member, location, value(D::Component))?;
        }
        Ok(())
    }

    fn location_count(&mut self, ty: Instruction<'m>) -> Checked<u64> {
        if let Some(&count) = self.location_counts.get(&ty.result()) {
            return Ok(count);
        }
        let count = match (ty.op(), component_count(ty)) {
            (_, Some(components)) => {
                1 + u64::from(
                    components > COMPONENTS && types::numbers(ty).is_some_and(|(scalar, _)| scalar.word(1) == 64),
                )
            }
            (Op::TypeVectorIdEXT, _) => 1,
            (Op::TypeArray | Op::TypeMatrix, _) => ty
                .def(1)
                .map_or(Ok(0), |element| self.location_count(element))?
                .saturating_mul(types::length(ty).unwrap_or(1)),
            (Op::TypeStruct, _) => {
                let placed = || {
                    fault!(
                        INTERFACE_LOCATION,
                        ty,
                        "{ty} takes its locations from what holds it, so its members cannot have their own"
                    )
                };
                require!(!ty.has_decoration(D::Location), placed().citing(standalone!("Location-04918")));
                types::members(ty).try_fold(0_u64, |sum, (_, member)| {
                    self.location_count(member).map(|count| sum.saturating_add(count))
                })?
            }
            _ => return Err(fault!(INTERFACE_LOCATION, ty, "{ty} is an `{}`, which cannot have a location", ty.op())),
        };
        self.location_counts.insert(ty.result(), count);
        Ok(count)
    }

    fn claim(
        &mut self,
        variable: Instruction<'m>,
        space: Space,
        ty: Instruction<'m>,
        location: u32,
        component: Option<u32>,
    ) -> Checked {
        let (total, element) = (self.location_count(ty)?, known!(types::without_arrays(ty)));
        let step = self.location_count(element)?.clamp(1, LOCATIONS);
        let (first, count) = component_count(element)
            .map_or((0, step * COMPONENTS), |count| (component.unwrap_or(0).into(), count.min(LOCATIONS)));
        let location = u64::from(location);
        for start in (location..location.saturating_add(total).min(LOCATIONS)).step_by(step as usize) {
            for slot in (start * COMPONENTS + first..).take(count as usize) {
                let Some(other) = self.owners.insert((space, slot), variable) else { continue };
                let who = if other == variable {
                    format!("two members of {variable}")
                } else {
                    format!("{other} and {variable}")
                };
                let fault = fault!(
                    INTERFACE_LOCATION,
                    self.at,
                    "{who} both take component {} of `{}` location {}",
                    slot % COMPONENTS,
                    space.class,
                    slot / COMPONENTS
                );
                let vuid = if space.class == S::Input {
                    standalone!("OpEntryPoint-08721")
                } else {
                    standalone!("OpEntryPoint-08722")
                };
                return Err(fault
                    .noting(other, "one is declared here")
                    .noting(variable, "the other is declared here")
                    .citing(vuid));
            }
        }
        Ok(())
    }
}
