//! The inputs and outputs of an entry point, and their semantics.

use rustc_hash::FxHashSet;

use super::Entry;
use crate::base::text::nearest;
use crate::languages::c_family::{Diagnostic, Name};
use crate::languages::hlsl::builtins::{SYSTEM_VALUES, split_semantic, system_value};
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::rules::{INVALID_SYSTEM_VALUE, INVALID_VARYING};
use crate::languages::hlsl::syntax::ast::{Decl, DeclId};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{self, Form, Item, Length, Type};
use crate::languages::hlsl::unit::Unit;
use crate::reflect::layout::Scalar;
use crate::reflect::{Stage, Varying};

/// How many inputs and outputs of one function are looked at, structs included.
const MAX_VARYINGS: usize = 1024;

/// A parameter, a result or a field of one, which is no struct.
pub struct Leaf {
    pub item: Item,
    pub ty: Type,
    /// Its own, or that of the outermost struct that has one.
    pub semantic: Option<Name>,
    is_semantic_inherited: bool,
    /// The `vk::location` of the parameter around it.
    outer_location: Option<i64>,
}

#[derive(Default)]
pub struct Interface {
    pub inputs: Vec<Leaf>,
    pub outputs: Vec<Leaf>,
    pub is_whole: bool,
    visited: usize,
}

pub fn of_function(checker: &mut Checker<'_>, function: DeclId) -> Interface {
    let (decl, signature) = (checker.decl(function), checker.signature(&Item::plain(function)));
    let mut interface = Interface { is_whole: !decl.is_open, ..Interface::default() };
    if signature.result != Type::Void {
        interface.add(checker, &Item::plain(function), &signature.result, None, true);
    }
    for (&parameter, ty) in decl.children.iter().zip(&signature.parameters) {
        let modifiers = checker.decl(parameter).modifiers;
        if modifiers.has(Modifiers::UNIFORM | Modifiers::PAYLOAD | Modifiers::INDICES) {
            continue;
        }
        let is_stream = ty.as_object().is_some_and(|object| object.class.has_section("stream"));
        let of_geometry =
            Modifiers::POINT | Modifiers::LINE | Modifiers::TRIANGLE | Modifiers::LINEADJ | Modifiers::TRIANGLEADJ;
        let ty = match ty {
            Type::Object(object) if object.class.register.is_some() => continue,
            Type::Object(object) => &object.element,
            Type::Array(element, _) if modifiers.has(of_geometry | Modifiers::VERTICES | Modifiers::PRIMITIVES) => {
                element
            }
            _ => ty,
        };
        if modifiers.is_input() && !is_stream {
            interface.add(checker, &Item::plain(parameter), ty, None, false);
        }
        if modifiers.is_output() {
            interface.add(checker, &Item::plain(parameter), ty, None, true);
        }
    }
    interface
}

impl Interface {
    fn add(&mut self, checker: &mut Checker<'_>, item: &Item, ty: &Type, outer: Option<&Leaf>, is_output: bool) {
        self.visited += 1;
        let inherited = outer.and_then(|outer| outer.semantic.clone());
        let outer_location = outer.and_then(|outer| outer.outer_location.or_else(|| location(checker, &outer.item)));
        let semantic = inherited.clone().or(checker.decl(item.decl).semantic());
        let leaf = Leaf {
            item: item.clone(),
            ty: ty.clone(),
            semantic,
            is_semantic_inherited: inherited.is_some(),
            outer_location,
        };
        match ty.innermost() {
            Type::Struct(record) if self.visited < MAX_VARYINGS => {
                let fields = checker.fields(record).unwrap_or_default();
                self.is_whole &= fields.is_whole && matches!(ty, Type::Struct(_));
                for field in &fields.all {
                    let ty = checker.value_of(field).ty;
                    self.add(checker, field, &ty, Some(&leaf), is_output);
                }
            }
            Type::Numeric(_) | Type::Enum(_) if is_output => self.outputs.push(leaf),
            Type::Numeric(_) | Type::Enum(_) => self.inputs.push(leaf),
            _ => self.is_whole = false,
        }
    }
}

fn location(checker: &mut Checker<'_>, item: &Item) -> Option<i64> {
    checker.constant(item, checker.decl(item.decl).attribute("vk::location")?.arguments.first()?)
}

/// Those that are no system values. `None` if one is not known.
pub fn lower(checker: &mut Checker<'_>, leaves: &[Leaf]) -> Option<Vec<Varying>> {
    let (mut varyings, mut next) = (Vec::<Varying>::new(), 0_u64);
    for leaf in leaves {
        let decl = checker.decl(leaf.item.decl);
        if decl.attribute("vk::builtin").is_some() {
            continue;
        }
        let semantic = leaf.semantic.clone()?.text;
        let (name, mut index) = split_semantic(&semantic);
        let is_target = name.eq_ignore_ascii_case("SV_Target");
        if system_value(name).is_some() && !is_target {
            continue;
        }
        let (numeric, Length::Fixed(length)) = (leaf.ty.innermost().as_numeric()?, leaf.ty.total_length()) else {
            return None;
        };
        let (vectors, components) = match numeric.form {
            Form::Matrix(rows, columns) => (rows, columns),
            form => (1, form.count() as u8),
        };
        let name = name.to_ascii_lowercase();
        // The fields of a struct with one semantic take its indices in turn.
        if let Some(Varying { semantic: Some((earlier, last)), slots, .. }) = varyings.last()
            && leaf.is_semantic_inherited
            && *earlier == name
        {
            index = index.max(last.saturating_add(*slots));
        }
        let follows = leaf.outer_location.and_then(|outer| u64::try_from(outer).ok()).map(|outer| next.max(outer));
        let stated = follows.or_else(|| location(checker, &leaf.item).and_then(|it| u64::try_from(it).ok()));
        let (location, slots) =
            (stated.unwrap_or(if is_target { index } else { next }), length.saturating_mul(vectors.into()));
        next = location.saturating_add(slots);
        let bytes = numeric.scalar.bytes(checker.options.has_16_bit_types == Some(true));
        varyings.push(Varying {
            name: decl.name.text.as_str().into(),
            span: decl.name.loc.span?,
            semantic: Some((name, index)),
            location,
            type_name: checker.type_name(&leaf.ty),
            scalar: Scalar { kind: numeric.scalar.kind(), bytes },
            components,
            slots,
            interpolation: None,
        });
    }
    Some(varyings)
}

pub(super) fn check(unit: &Unit, entry: &Entry, found: &mut Vec<Diagnostic>) {
    if entry.stage.traces_rays() || entry.stage == Stage::Node {
        return;
    }
    let mut checker = unit.checker();
    let interface = of_function(&mut checker, entry.function);
    // Patches and streams each have semantics of their own.
    let has_one_list = matches!(entry.stage, Stage::Vertex | Stage::Fragment) && interface.is_whole;
    for (leaves, is_output) in [(&interface.inputs, false), (&interface.outputs, true)] {
        let (direction, mut semantics) = (if is_output { "output" } else { "input" }, FxHashSet::default());
        for leaf in leaves {
            let decl = checker.decl(leaf.item.decl);
            if unit.options.is_spirv {
                found.extend(vulkan_attribute_fault(entry.stage, decl, &leaf.ty, is_output));
            }
            if decl.attributes.iter().any(|it| it.name.text == "vk::builtin" || it.name.text.starts_with("vk::ext")) {
                continue;
            }
            let Some(ref semantic) = leaf.semantic else {
                let message = format!("the {direction} `{}` of an entry point needs a semantic", decl.name.text);
                found.push(Diagnostic::new(INVALID_VARYING, decl.name.loc, message));
                continue;
            };
            let is_interpolated = decl
                .modifiers
                .has(Modifiers::LINEAR | Modifiers::CENTROID | Modifiers::NOPERSPECTIVE | Modifiers::SAMPLE);
            if is_interpolated
                && entry.stage == Stage::Fragment
                && !is_output
                && leaf.ty.as_numeric().is_some_and(|it| !it.scalar.is_float())
            {
                found.push(Diagnostic::new(INVALID_VARYING, decl.name.loc, "an integer cannot be interpolated"));
            }
            let (name, index) = split_semantic(&semantic.text);
            if has_one_list && !leaf.is_semantic_inherited && !semantics.insert((name.to_ascii_lowercase(), index)) {
                found.push(Diagnostic::new(
                    INVALID_VARYING,
                    semantic.loc,
                    format!("another {direction} has the semantic `{}`", semantic.text),
                ));
            }
            found.extend(system_value_fault(unit, entry.stage, leaf, semantic, is_output));
        }
        if unit.options.is_spirv && has_one_list {
            check_locations(&mut checker, leaves, direction, found);
        }
    }
}

fn vulkan_attribute_fault(stage: Stage, decl: &Decl, ty: &Type, is_output: bool) -> Option<Diagnostic> {
    use Stage::*;
    use types::Scalar::{Bool, Int, Uint};
    if let Some(index) = decl.attribute("vk::index").filter(|_| stage != Fragment || !is_output) {
        return Some(Diagnostic::new(
            INVALID_VARYING,
            index.name.loc,
            "`vk::index` applies only to a pixel shader's outputs",
        ));
    }
    let attribute = decl.attribute("vk::builtin")?;
    let name = attribute.text()?;
    let scalar = ty.as_numeric().filter(|it| it.form == Form::Scalar).map(|it| it.scalar);
    let is_integer = matches!(scalar, Some(Int | Uint));
    let (suits, has_its_type, wanted) = match name {
        "HelperInvocation" => (stage == Fragment && !is_output, scalar == Some(Bool), "a `bool`"),
        "PointSize" => (stage != Vertex || is_output, scalar.is_some_and(types::Scalar::is_float), "a `float`"),
        "BaseVertex" | "BaseInstance" => (stage == Vertex && !is_output, is_integer, "an `int` or a `uint`"),
        "DrawIndex" => {
            (matches!(stage, Vertex | Mesh | Amplification) && !is_output, is_integer, "an `int` or a `uint`")
        }
        "DeviceIndex" => (!is_output, is_integer, "an `int` or a `uint`"),
        _ => return None,
    };
    let message = match () {
        () if !suits => {
            format!("`{name}` is no {} of a {} shader", if is_output { "output" } else { "input" }, stage.name())
        }
        () if !has_its_type => format!("`{name}` must be {wanted}"),
        () => return None,
    };
    Some(Diagnostic::new(INVALID_SYSTEM_VALUE, attribute.name.loc, message))
}

fn check_locations(checker: &mut Checker<'_>, leaves: &[Leaf], direction: &str, found: &mut Vec<Diagnostic>) {
    let any_has = |name: &str| leaves.iter().any(|leaf| checker.decl(leaf.item.decl).attribute(name).is_some());
    if !any_has("vk::location") || any_has("vk::index") {
        return;
    }
    let mut taken = FxHashSet::default();
    for varying in lower(checker, leaves).unwrap_or_default() {
        let each = if varying.scalar.bytes == 8 && varying.components > 2 { 2 } else { 1 };
        let mut locations = (0..varying.slots.min(64) * each).map(|slot| varying.location.saturating_add(slot));
        if let Some(shared) = locations.find(|location| !taken.insert(*location)) {
            found.push(Diagnostic::new(
                INVALID_VARYING,
                varying.span.into(),
                format!("another {direction} has the location {shared}"),
            ));
        }
    }
}

fn system_value_fault(unit: &Unit, stage: Stage, leaf: &Leaf, semantic: &Name, is_output: bool) -> Option<Diagnostic> {
    use Stage::*;
    let fault =
        |why: String| Some(Diagnostic::new(INVALID_SYSTEM_VALUE, semantic.loc, format!("`{}` {why}", semantic.text)));
    let Some(known) = system_value(&semantic.text) else {
        if matches!(stage, Compute | Mesh | Amplification) && !is_output {
            return fault(format!("is no system value, and a {} shader has no other inputs", stage.name()));
        }
        let is_meant = semantic.text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
        let near = nearest(&semantic.text, SYSTEM_VALUES.iter().map(|known| known.name));
        return fault("is no system value".into()).filter(|_| is_meant).map(|it| it.suggest(near));
    };
    let is_for_pixels =
        matches!(known.name, "SV_Target" | "SV_Depth" | "SV_DepthGreaterEqual" | "SV_DepthLessEqual" | "SV_StencilRef");
    let is_for_threads =
        matches!(known.name, "SV_DispatchThreadID" | "SV_GroupID" | "SV_GroupThreadID" | "SV_GroupIndex");
    let is_for_patches = matches!(
        known.name,
        "SV_OutputControlPointID" | "SV_DomainLocation" | "SV_TessFactor" | "SV_InsideTessFactor" | "SV_GSInstanceID"
    );
    let is_after_vertices = matches!(
        known.name,
        "SV_PrimitiveID"
            | "SV_SampleIndex"
            | "SV_IsFrontFace"
            | "SV_Coverage"
            | "SV_InnerCoverage"
            | "SV_Barycentrics"
            | "SV_CullPrimitive"
    );
    let suits = match stage {
        Vertex if is_for_patches || is_after_vertices => false,
        Vertex if known.name == "SV_ShadingRate" => is_output,
        Vertex | Fragment if known.name == "SV_VertexID" => stage == Vertex && !is_output,
        Fragment if is_for_patches => false,
        Fragment if is_output => is_for_pixels || known.name == "SV_Coverage",
        Compute | Amplification | Mesh if !is_output => is_for_threads || (stage == Mesh && known.name == "SV_ViewID"),
        _ => !is_for_pixels && !is_for_threads,
    };
    let is_distance = matches!(known.name, "SV_ClipDistance" | "SV_CullDistance");
    let is_position = known.name == "SV_Position" && is_output && !leaf.is_semantic_inherited;
    match () {
        () if !suits => {
            fault(format!("is no {} of a {} shader", if is_output { "output" } else { "input" }, stage.name()))
        }
        () if unit.options.model.is_some_and(|model| model < known.model) && !unit.options.is_spirv => {
            fault(format!("needs shader model 6.{}", known.model))
        }
        () if is_position && leaf.ty.as_numeric().is_some_and(|it| it.form.count() != 4 || !it.scalar.is_float()) => {
            fault("must be a `float4`".into())
        }
        () if known.name == "SV_Position"
            && is_output
            && unit.options.is_spirv
            && leaf.ty.innermost().as_numeric().is_some_and(|it| it.form.count() != 4) =>
        {
            fault("must be a `float4`".into())
        }
        () if known.name == "SV_InnerCoverage" && unit.options.is_spirv && leaf.ty != Type::UINT => {
            fault("must be a `uint`".into())
        }
        () if let Some(number) = leaf.ty.innermost().as_numeric()
            && is_distance
            && !number.scalar.is_float() =>
        {
            fault("must hold floats".into())
        }
        () => None,
    }
}
