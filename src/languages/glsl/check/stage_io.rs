//! A stage's inputs and outputs: their types, their lengths and their locations.

use std::ops::Range;

use super::qualifiers::word_of;
use super::{Checker, Gate, rules};
use crate::languages::c_family::{Diagnostic, Loc, Name};
use crate::languages::glsl::dialect::Dialect;
use crate::languages::glsl::syntax::words::Class;
use crate::languages::glsl::types::{Form, Length, Qualifiers, Scalar, Storage, Type, Variable};
use crate::reflect::Stage;

/// glslang's `gl_MaxPatchVertices`.
const MAX_PATCH_VERTICES: u32 = 32;

/// The locations that are taken.
#[derive(Clone, Debug, Default)]
pub(super) struct Slots(Vec<Slot>);

impl Slots {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone, Debug)]
struct Slot {
    /// Each has locations of its own.
    space: &'static str,
    locations: Range<u32>,
    components: Range<u32>,
    index: u32,
    /// Those that share a location must agree in its kind and width.
    scalar: Option<Scalar>,
    /// And in these: whether they are `flat`, `centroid`, `sample` and `patch`.
    sampling: [bool; 4],
    owner: Name,
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Whether it is an array with an element for each vertex.
pub(crate) fn is_per_vertex(variable: &Variable, dialect: &Dialect) -> bool {
    let has = |word| variable.qualifiers.has(word);
    if variable.name.text.starts_with("gl_") {
        let is_meshes = dialect.is_in(Stage::Mesh) && variable.ty.is_array() && variable.storage() == Storage::Out;
        return is_meshes || matches!(variable.name.text.as_str(), "gl_in" | "gl_out");
    }
    match (dialect.stage, variable.storage()) {
        (Some(Stage::Geometry), Storage::In) => true,
        (Some(Stage::Hull), Storage::In | Storage::Out) | (Some(Stage::Domain), Storage::In) => !has("patch"),
        (Some(Stage::Fragment), Storage::In) => has("pervertexEXT") || has("pervertexNV"),
        (Some(Stage::Mesh), Storage::Out) => !has("taskNV"),
        _ => false,
    }
}

impl Checker<'_> {
    /// How many vertices the stage's layout gives its inputs or outputs.
    fn vertex_count(&self, storage: Storage) -> Length {
        let count_of = |item: &str| match item {
            "points" => Some(1),
            "lines" => Some(2),
            "triangles" => Some(3),
            "lines_adjacency" => Some(4),
            "triangles_adjacency" => Some(6),
            _ => None,
        };
        let count = match (self.dialect.stage, storage) {
            (Some(Stage::Geometry), Storage::In) => {
                self.setting(storage, |item| count_of(item).is_some()).and_then(|setting| count_of(&setting.item.text))
            }
            (Some(Stage::Hull), Storage::Out) => {
                self.setting(storage, |item| item == "vertices").and_then(|it| it.value)
            }
            _ => return Length::Unknown,
        };
        let may_be_set_unseen = self.dialect.is_open || self.globals.lacks_text || self.dialect.has_unknown_extension;
        count.map_or(if may_be_set_unseen { Length::Unknown } else { Length::Unsized }, Length::Known)
    }

    /// The variable's type, with the length that the stage gives it.
    pub(super) fn sized_by_stage(&self, variable: &Variable) -> Type {
        match &variable.ty {
            Type::Array(element, Length::Unsized) if is_per_vertex(variable, self.dialect) => {
                let is_primitives = variable.name.text.contains("Primitive") && variable.name.text.starts_with("gl_")
                    || variable.qualifiers.words.iter().any(|word| word.text.starts_with("perprimitive"));
                let length = match (self.dialect.stage, variable.storage()) {
                    (Some(Stage::Hull | Stage::Domain), Storage::In) => Length::Known(MAX_PATCH_VERTICES),
                    (Some(Stage::Mesh), storage) if !self.dialect.has("NV_mesh_shader") => {
                        let item = if is_primitives { "max_primitives" } else { "max_vertices" };
                        self.setting(storage, |own| own == item)
                            .and_then(|it| it.value)
                            .map_or(Length::Unknown, Length::Known)
                    }
                    (_, storage) => self.vertex_count(storage),
                };
                Type::Array(element.clone(), length)
            }
            Type::Array(element, Length::Unsized)
                if self.dialect.stage.is_none() && variable.storage().is_stage_io() =>
            {
                Type::Array(element.clone(), Length::Unknown)
            }
            ty => ty.clone(),
        }
    }

    pub(super) fn check_vertex_count(&mut self, variable: &Variable, loc: Loc) {
        if let (Type::Array(_, Length::Known(own)), Length::Known(count)) =
            (&variable.ty, self.vertex_count(variable.storage()))
            && *own != count
            && is_per_vertex(variable, self.dialect)
        {
            let message =
                format!("`{}` has {own} elements, but the stage's layout gives {count} vertices", variable.name.text);
            self.error(rules::INVALID_ARRAY_COUNT, loc, message);
        }
    }

    /// For a variable or a block's instance.
    pub(super) fn check_per_vertex(&mut self, variable: &Variable) {
        let is_passed_through = variable.qualifiers.item("passthrough").is_some();
        if is_per_vertex(variable, self.dialect) && !variable.ty.is_array() && !is_passed_through {
            self.error(rules::INVALID_STAGE_IO, variable.loc, "this must be an array, with an element for each vertex");
        }
        let is_patch_input = matches!(self.dialect.stage, Some(Stage::Hull | Stage::Domain))
            && variable.storage() == Storage::In
            && is_per_vertex(variable, self.dialect);
        let loc = variable.loc.to(variable.name.loc);
        if let Type::Array(_, Length::Known(length)) = variable.ty
            && is_patch_input
            && length != MAX_PATCH_VERTICES
            && self.dialect.is_stated
        {
            self.error(rules::INVALID_ARRAY_COUNT, loc, "a patch's input has no length, or `gl_MaxPatchVertices`");
        }
        self.check_vertex_count(variable, loc);
    }

    /// For a variable or a block's member. `outer` are the block's qualifiers.
    pub(super) fn check_interpolation(&mut self, variable: &Variable, outer: &Qualifiers) {
        let is_interpolated = match (self.dialect.stage, outer.storage) {
            (Some(Stage::Fragment), Storage::In) => true,
            (Some(Stage::Vertex), Storage::Out) => self.dialect.is_es() && self.dialect.version.number == 300,
            _ => false,
        };
        let words = ["flat", "pervertexEXT", "pervertexNV", "__explicitInterpAMD"];
        let is_flat = words.iter().any(|word| variable.qualifiers.has(word) || outer.has(word));
        if is_interpolated && !is_flat && variable.ty.traits().needs_flat && !variable.name.text.starts_with("gl_") {
            let message =
                format!("`{}` cannot be interpolated, so `{}` must be `flat`", variable.ty, variable.name.text);
            let diagnostic = Diagnostic::new(rules::INTEGER_NOT_FLAT, variable.name.loc, message);
            let keyword = variable.qualifiers.word(outer.storage.keyword()).map_or(variable.loc, |word| word.loc);
            self.push(diagnostic.fix("Add `flat`", keyword.before(), "flat "));
        }
    }

    /// For an `in` or `out` that is no block.
    pub(super) fn check_stage_variable(&mut self, variable: &Variable) {
        let (qualifiers, ty, loc) = (&variable.qualifiers, &variable.ty, variable.name.loc);
        let (element, is_es) = (ty.innermost(), self.dialect.is_es());
        let inner = element.as_struct().map(|declared| declared.traits);
        let is_nested =
            inner.is_some_and(|inner| inner.depth > 0 || inner.has_array || ty.is_array()) || ty.lengths().count() > 1;
        let extra = word_of(qualifiers, &[Class::Auxiliary, Class::Interpolation]);
        let problem = match (self.dialect.stage, variable.storage()) {
            _ if ty.traits().has_bool => "an input or output cannot be or hold a `bool`",
            _ if matches!(element, Type::Reference(_)) => "a buffer reference passes between stages as an integer",
            _ if qualifiers.has("patch") && word_of(qualifiers, &[Class::Interpolation]).is_some() => {
                "a `patch` is not interpolated"
            }
            (Some(Stage::Compute), _) => "a compute shader has no inputs or outputs",
            (Some(Stage::Vertex), Storage::In) if inner.is_some() => "a vertex input cannot be a struct",
            (Some(Stage::Vertex), Storage::In) if extra.is_some() => "a vertex input is not interpolated",
            (Some(Stage::Fragment), Storage::Out) if extra.is_some() => "a fragment output is not interpolated",
            (Some(Stage::Fragment), Storage::Out)
                if inner.is_some()
                    || ty.traits().has_64_bits
                    || matches!(element, Type::Numeric(_, Form::Matrix { .. })) =>
            {
                "a fragment output cannot be a struct or a matrix, or have 64 bits"
            }
            (Some(Stage::Vertex | Stage::Fragment), _) if is_es && is_nested => {
                "in GLSL ES, inputs and outputs cannot nest"
            }
            (Some(Stage::Hull), Storage::In) | (Some(Stage::Domain), Storage::Out) if qualifiers.has("patch") => {
                "`patch` is for what passes from the control shader to the evaluation shader"
            }
            _ => "",
        };
        if !problem.is_empty() {
            return self.error(rules::INVALID_STAGE_IO, variable.loc.to(loc), problem);
        }
        let is_vertex_input = self.dialect.is_in(Stage::Vertex) && variable.storage() == Storage::In;
        let is_available = match element {
            _ if is_vertex_input && ty.is_array() => self.require(Gate("150"), loc, "an array as a vertex input"),
            Type::Numeric(Scalar::Double, _) if is_vertex_input => {
                self.require(Gate("410 ARB_vertex_attrib_64bit"), loc, "a `double` as a vertex input")
            }
            Type::Numeric(scalar, _) if scalar.is_integer() => {
                self.require(Gate("130 300es"), loc, "an integer input or output")
            }
            Type::Struct(_) => self.require(Gate("150 300es"), variable.loc.to(loc), "a struct as an input or output"),
            _ => true,
        };
        if is_available {
            self.check_interpolation(variable, qualifiers);
        }
        self.check_per_vertex(variable);
    }

    /// Takes the locations of a variable, or of a block and its members.
    pub(super) fn take_locations(&mut self, variable: &Variable) {
        let storage = variable.storage();
        // Desktop OpenGL lets vertex inputs share a location.
        let is_vertex_input = self.dialect.is_in(Stage::Vertex) && storage == Storage::In;
        let may_alias = is_vertex_input && !self.dialect.is_es() && !self.dialect.is_vulkan();
        let ty = match &variable.ty {
            Type::Array(element, _) if is_per_vertex(variable, self.dialect) => element,
            ty => ty,
        };
        let mut next = variable.qualifiers.value("location");
        let block = ty.as_struct().filter(|declared| declared.block.is_some());
        let members = block.iter().flat_map(|block| &block.members).map(|member| (&**member, &member.ty));
        for (part, ty) in members.chain(block.is_none().then_some((variable, ty))) {
            let Some(first) = part.qualifiers.value("location").or(next) else { continue };
            let count = match storage {
                Storage::In | Storage::Out => ty.locations(!is_vertex_input),
                Storage::Uniform | Storage::Special("tileImage") => ty.lengths().fold(1, |all: u32, it| {
                    all.saturating_mul(if let Length::Known(length) = it { length } else { 1 })
                }),
                _ => 1,
            };
            next = Some(first.saturating_add(count));
            let slot = Slot {
                space: storage.keyword().trim_end_matches("In"),
                locations: first..first.saturating_add(count),
                components: self.components_of(part),
                index: part.qualifiers.value("index").unwrap_or(0),
                scalar: match ty.innermost() {
                    Type::Numeric(scalar, _) => Some(*scalar),
                    Type::Opaque(opaque) => opaque.attached_scalar(),
                    _ => None,
                },
                sampling: ["flat", "centroid", "sample", "patch"].map(|word| part.qualifiers.has(word)),
                owner: part.name.clone(),
            };
            let is_unsure = self.dialect.stage.is_none() && ty.is_array()
                || part.qualifiers.has("subroutine")
                || part.qualifiers.has("perviewNV");
            if !may_alias && !is_unsure {
                self.take_slot(slot, part.loc.to(part.name.loc));
            }
        }
    }

    fn components_of(&mut self, variable: &Variable) -> Range<u32> {
        let (item, first) =
            (variable.qualifiers.item("component"), variable.qualifiers.value("component").unwrap_or(0));
        let (size, count) = match variable.ty.innermost() {
            Type::Numeric(scalar, form @ (Form::Scalar | Form::Vector(_))) => {
                (scalar.bits().div_ceil(32), form.components() as u32)
            }
            ty => {
                item.into_iter()
                    .filter(|_| !ty.is_unjudged())
                    .for_each(|item| self.misapplied(&item, "needs a scalar or a vector"));
                return 0..4;
            }
        };
        if let Some(item) = item.filter(|_| first + size * count > 4 || first % size != 0) {
            self.misapplied(&item, &format!("leaves no place for `{}` in its location", variable.ty));
        }
        first..first + size * count
    }

    fn take_slot(&mut self, slot: Slot, loc: Loc) {
        let class = |scalar: Scalar| (scalar.is_float(), scalar.bits());
        let are_alike = |a: Option<Scalar>, b: Option<Scalar>| a.zip(b).is_none_or(|(a, b)| class(a) == class(b));
        let collides = |other: &&Slot| {
            let differs = !are_alike(other.scalar, slot.scalar) || other.sampling != slot.sampling;
            let is_in_the_way = match (other.space, slot.space) {
                // A tile image reads what the output writes.
                ("tileImage", "out") | ("out", "tileImage") => differs,
                (theirs, ours) => theirs == ours && (differs || overlap(&other.components, &slot.components)),
            };
            is_in_the_way && other.index == slot.index && overlap(&other.locations, &slot.locations)
        };
        let Some(other) = self.globals.slots.0.iter().find(collides) else {
            return self.globals.to_mut().slots.0.push(slot);
        };
        let location = slot.locations.start.max(other.locations.start);
        let message = format!("location {location} is taken by `{}`", other.owner.text);
        self.push(
            Diagnostic::new(rules::LOCATION_OVERLAP, loc, message).related(other.owner.loc, "it is declared here"),
        );
    }
}
