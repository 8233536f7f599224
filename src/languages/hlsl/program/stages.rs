//! What each stage asks of its entry point, and what it lacks.

use super::varyings::{self, Leaf};
use super::{Entry, Reach};
use crate::compilation::Compilation;
use crate::languages::c_family::{Diagnostic, Loc};
use crate::languages::hlsl::analysis::Outcomes;
use crate::languages::hlsl::builtins::Intrinsic;
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::check::facts::Restricted;
use crate::languages::hlsl::rules::{INCOMPLETE_ENTRY_POINT, INVALID_MODIFIER, NEEDS_NEWER_VERSION, UNAVAILABLE};
use crate::languages::hlsl::syntax::ast::{Attribute, Decl, DeclId, ExprKind};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Form, Item, Length, Scalar, Type};
use crate::languages::hlsl::unit::Unit;
use crate::reflect::Stage;

/// The most vertices, and the most primitives, of a mesh shader.
const MAX_MESH_OUTPUTS: u64 = 256;

pub(super) struct Signature<'a, 'f> {
    pub checker: Checker<'a>,
    function: DeclId,
    pub decl: &'a Decl,
    pub parameters: Vec<(&'a Decl, Type)>,
    found: &'f mut Vec<Diagnostic>,
}

pub(super) fn check_signature(unit: &Unit, entry: &Entry, found: &mut Vec<Diagnostic>) {
    let (mut checker, decl) = (unit.checker(), &unit.tree[entry.function]);
    let types = checker.signature(&Item::plain(entry.function));
    let parameters = decl.children.iter().map(|&id| &unit.tree[id]).zip(types.parameters.iter().cloned()).collect();
    let mut signature = Signature { checker, function: entry.function, decl, parameters, found };
    signature.attributes(entry.stage);
    signature.wave_size();
    match entry.stage {
        Stage::Geometry => signature.geometry(),
        Stage::Mesh => signature.mesh(),
        Stage::Node => signature.node(),
        Stage::Hull
            if entry.patch_function(unit).is_none()
                && let Some(attribute) = decl.attribute("patchconstantfunc") =>
        {
            signature.fault(
                attribute.name.loc,
                format!("no function `{}` is defined", attribute.text().unwrap_or_default()),
            );
        }
        Stage::Hull => signature.hull(),
        stage if stage.traces_rays() => signature.rays(stage),
        _ => {}
    }
    let gives_nothing = !entry.stage.has_locations() || matches!(entry.stage, Stage::Mesh | Stage::Geometry);
    if gives_nothing && types.result.is_known() && types.result != Type::Void {
        signature.fault(decl.name.loc, format!("a {} shader must return `void`", entry.stage.name()));
    }
}

impl Signature<'_, '_> {
    pub fn fault(&mut self, loc: Loc, message: impl Into<String>) {
        self.found.push(Diagnostic::new(INCOMPLETE_ENTRY_POINT, loc, message));
    }

    fn numbers(&mut self, name: &str) -> Option<(Loc, Vec<i64>)> {
        let (attribute, owner) = (self.decl.attribute(name)?, Item::plain(self.function));
        let numbers: Option<_> = attribute.arguments.iter().map(|it| self.checker.constant(&owner, it)).collect();
        Some((attribute.name.loc, numbers?))
    }

    fn attributes(&mut self, stage: Stage) {
        let needed: &[&str] = match stage {
            Stage::Compute | Stage::Amplification => &["numthreads"],
            Stage::Mesh => &["numthreads", "outputtopology"],
            Stage::Geometry => &["maxvertexcount"],
            Stage::Hull => &["patchconstantfunc", "outputtopology", "outputcontrolpoints"],
            _ => &[],
        };
        let declarations = self.checker.redeclarations(&Item::plain(self.function));
        for name in needed {
            if declarations.iter().all(|it| self.checker.decl(it.decl).attribute(name).is_none()) {
                self.fault(self.decl.name.loc, format!("a {} shader needs the attribute `{name}`", stage.name()));
            }
        }
        let most = if matches!(stage, Stage::Mesh | Stage::Amplification) { 128 } else { 1024 };
        if let Some((loc, sizes)) =
            self.numbers("numthreads").filter(|_| !self.checker.options.is_spirv && !needed.is_empty())
            && let [x, y, z] = sizes[..]
            && (!(1..=most).contains(&x.saturating_mul(y).saturating_mul(z)) || z > 64)
        {
            self.fault(
                loc.to(self.decl.name.loc),
                format!("a group has from 1 to {most} threads, and at most 64 along z"),
            );
        }
        if let Some(attribute) = self.decl.attribute("numthreads").filter(|_| needed.contains(&"numthreads"))
            && attribute.arguments.iter().any(|it| matches!(it.kind, ExprKind::Float(..)))
        {
            self.fault(attribute.name.loc.to(self.decl.name.loc), "`numthreads` takes integers");
        }
        let for_nodes = self
            .decl
            .attributes
            .iter()
            .filter(|it| stage != Stage::Node && it.name.text.to_ascii_lowercase().starts_with("node"));
        for attribute in for_nodes {
            self.fault(attribute.name.loc, format!("`{}` applies only to node shaders", attribute.name.text));
        }
    }

    fn wave_size(&mut self) {
        let Some((loc, sizes)) = self.numbers("WaveSize") else { return };
        let is_size = |size: &i64| (4..=128).contains(size) && size.count_ones() == 1;
        let is_ordered = match sizes[..] {
            [least, most] => least <= most,
            [least, most, preferred] => (least..=most).contains(&preferred),
            _ => true,
        };
        let model = if sizes.len() > 1 { 8 } else { 6 };
        if !sizes.iter().all(is_size) || !is_ordered {
            self.fault(loc, "a wave's sizes are powers of 2 from 4 to 128: the least, the greatest, and one between");
        } else if self.checker.options.model.is_some_and(|own| own < model) && !self.checker.options.is_spirv {
            self.found.push(Diagnostic::new(
                NEEDS_NEWER_VERSION,
                loc,
                format!("this `WaveSize` needs shader model 6.{model}"),
            ));
        }
    }

    fn hull(&mut self) {
        let inputs = varyings::of_function(&mut self.checker, self.function);
        let is_point = |leaf: &Leaf| {
            leaf.semantic.as_ref().is_some_and(|it| it.text.eq_ignore_ascii_case("SV_OutputControlPointID"))
        };
        if self.checker.options.is_spirv && inputs.is_whole && !inputs.inputs.iter().any(is_point) {
            self.fault(self.decl.name.loc, "in SPIR-V, a hull shader needs an `SV_OutputControlPointID`");
        }
    }

    fn geometry(&mut self) {
        let streams: Vec<_> = self.parameters.iter().map(|(_, ty)| ty).filter(|ty| is_stream(ty)).collect();
        if streams.len() > 1 && streams.iter().filter_map(|ty| ty.as_object()).any(|it| it.class.name != "PointStream")
        {
            self.fault(self.decl.name.loc, "where there are several streams, each must be a `PointStream`");
        }
        let primitives = [
            (Modifiers::POINT, 1),
            (Modifiers::LINE, 2),
            (Modifiers::TRIANGLE, 3),
            (Modifiers::LINEADJ, 4),
            (Modifiers::TRIANGLEADJ, 6),
        ];
        let mut first = None;
        for (parameter, ty) in self.parameters.clone() {
            if is_stream(&ty) {
                let is_inout = parameter.modifiers.is_input() && parameter.modifiers.is_output();
                if !is_inout {
                    self.fault(parameter.loc, "a stream must be an `inout` parameter");
                }
            } else if let Some(&(_, vertices)) = primitives.iter().find(|(word, _)| parameter.modifiers.has(*word)) {
                if *first.get_or_insert(vertices) != vertices {
                    self.fault(parameter.loc, "an earlier input is of another kind of primitive");
                } else if ty.is_wholly_known()
                    && !matches!(ty, Type::Array(_, Length::Fixed(length)) if length == vertices)
                {
                    self.fault(parameter.loc, format!("this input must be an array of {vertices}"));
                }
            }
        }
    }

    fn mesh(&mut self) {
        let corners = match self.decl.attribute("outputtopology").and_then(Attribute::text) {
            Some("line") => Some(2),
            Some("triangle") => Some(3),
            _ => None,
        };
        let roles = Modifiers::INDICES | Modifiers::PRIMITIVES | Modifiers::VERTICES | Modifiers::PAYLOAD;
        for (parameter, _) in self.parameters.clone() {
            if parameter.modifiers.is_output() && !parameter.modifiers.has(roles) {
                self.fault(parameter.loc, "a mesh shader's outputs are `vertices`, `indices` or `primitives`");
            }
        }
        let mut primitives = None;
        for role in [Modifiers::INDICES, Modifiers::PRIMITIVES, Modifiers::VERTICES, Modifiers::PAYLOAD] {
            let word = role.words().next().unwrap_or_default();
            let all: Vec<_> =
                self.parameters.iter().filter(|(parameter, _)| parameter.modifiers.has(role)).cloned().collect();
            if let Some((second, _)) = all.get(1) {
                self.fault(second.loc, format!("a mesh shader has one `{word}` parameter at most"));
            }
            let Some((parameter, ty)) = all.first() else {
                if self.checker.options.is_spirv && role.has(Modifiers::INDICES | Modifiers::VERTICES) {
                    self.fault(self.decl.name.loc, format!("in SPIR-V, a mesh shader needs an `out {word}` parameter"));
                }
                continue;
            };
            let fault = match ty {
                _ if role == Modifiers::PAYLOAD => parameter.modifiers.is_output().then(|| "must be `in`".to_owned()),
                _ if parameter.modifiers.is_input() => Some("must be `out`".into()),
                Type::Array(_, Length::Fixed(length)) if *length > MAX_MESH_OUTPUTS => {
                    Some(format!("has at most {MAX_MESH_OUTPUTS} elements"))
                }
                Type::Array(_, Length::Fixed(length))
                    if role != Modifiers::VERTICES && *primitives.get_or_insert(*length) != *length =>
                {
                    Some("must be as long as `indices`".into())
                }
                Type::Array(element, _) if role == Modifiers::INDICES && element.is_known() => corners
                    .filter(|&corners| **element != Type::numeric(Scalar::Uint, Form::Vector(corners)))
                    .map(|corners| format!("must hold `uint{corners}`")),
                Type::Array(..) | Type::Unknown | Type::Error => None,
                _ => Some("must be an array".into()),
            };
            if let Some(fault) = fault {
                self.fault(parameter.loc, format!("the `{word}` parameter {fault}"));
            }
        }
    }

    fn rays(&mut self, stage: Stage) {
        let (count, wanted) = match stage {
            Stage::AnyHit | Stage::ClosestHit => (2, "an `inout` payload and the hit's attributes"),
            Stage::Miss | Stage::Callable => (1, "one `inout` struct"),
            _ => (0, "no parameters"),
        };
        let message = format!("a {} shader takes {wanted}", stage.name());
        if self.parameters.len() != count {
            return self.fault(self.decl.name.loc, message);
        }
        for (position, (parameter, ty)) in self.parameters.clone().into_iter().enumerate() {
            let is_plain = !ty.is_known() || (matches!(ty, Type::Struct(_)) && !self.checker.holds_objects(&ty));
            if !is_plain || !parameter.modifiers.is_input() || parameter.modifiers.is_output() != (position == 0) {
                self.fault(parameter.loc, format!("{message}, with no objects in them"));
            }
        }
    }
}

pub(super) fn check_intrinsics(
    unit: &Unit,
    compilation: &Compilation,
    entry: &Entry,
    reach: &Reach<'_>,
    found: &mut Vec<Diagnostic>,
) {
    let parameters = reach.bodies.iter().skip(1).flat_map(|(item, _)| item_parameters(unit, item));
    let mut checker = unit.checker();
    for parameter in parameters {
        let decl = &unit.tree[parameter.decl];
        if !decl.modifiers.is_output() && is_stream(&checker.value_of(&parameter).ty) {
            found.push(Diagnostic::new(INVALID_MODIFIER, decl.name.loc, "a stream must be an `inout` parameter"));
        }
    }
    for (restricted, loc) in reach.bodies.iter().flat_map(|(_, outcome)| &outcome.restricted) {
        let loc = *loc;
        let Restricted::Intrinsic(intrinsic) = *restricted else {
            found.extend(refusal(unit, entry.stage, restricted).map(|why| Diagnostic::new(UNAVAILABLE, loc, why)));
            continue;
        };
        if !unit.options.is_spirv && unit.options.model.is_some_and(|model| model < intrinsic.model()) {
            found.push(Diagnostic::new(
                NEEDS_NEWER_VERSION,
                loc,
                format!("`{}` needs shader model 6.{}", intrinsic.name, intrinsic.model()),
            ));
        } else if let Some(lack) = what_lacks(unit, compilation, entry.stage, intrinsic) {
            found.push(Diagnostic::new(UNAVAILABLE, loc, format!("`{}` is not available {lack}", intrinsic.name)));
        }
    }
}

fn item_parameters<'a>(unit: &'a Unit, function: &'a Item) -> impl Iterator<Item = Item> + 'a {
    unit.tree[function.decl].children.iter().map(|&parameter| function.child(parameter))
}

fn is_stream(ty: &Type) -> bool {
    ty.as_object().is_some_and(|object| object.class.has_section("stream"))
}

fn refusal(unit: &Unit, stage: Stage, restricted: &Restricted) -> Option<String> {
    Some(match restricted {
        Restricted::Discard if stage != Stage::Fragment => "only a pixel shader can discard".into(),
        Restricted::NodeBarrier if stage != Stage::Node => "only a node has input and output memory".into(),
        // A library may be linked with the definition.
        Restricted::Undefined(function) if unit.options.stage.is_some() => {
            format!("`{}` is declared, but never defined", unit.tree[*function].name.text)
        }
        Restricted::Refused(why) => (*why).into(),
        _ => return None,
    })
}

/// A hull shader and its patch function take the same patches, and neither calls the other.
pub(super) fn check_patch_function(outcomes: Outcomes<'_>, entry: &Entry, found: &mut Vec<Diagnostic>) {
    let unit = outcomes.unit;
    let Some(patch) = entry.patch_function(unit).filter(|_| entry.stage == Stage::Hull) else { return };
    let (mut checker, name) = (unit.checker(), |id: DeclId| unit.tree[id].name.clone());
    for (caller, callee) in [(entry.function, patch), (patch, entry.function)] {
        if Reach::from(outcomes, [Item::plain(caller)]).bodies.iter().skip(1).any(|(item, _)| item.decl == callee) {
            let message = format!("`{}` cannot call `{}`", name(caller).text, name(callee).text);
            found.push(Diagnostic::new(INCOMPLETE_ENTRY_POINT, name(entry.function).loc, message));
        }
    }
    let stated = unit.tree[entry.function].attribute("outputcontrolpoints").and_then(|it| it.arguments.first());
    let outputs = stated.and_then(|count| checker.constant(&Item::plain(entry.function), count));
    let mut points = |function: DeclId, class: &str| {
        let signature = checker.signature(&Item::plain(function));
        signature.parameters.iter().filter_map(Type::as_object).find(|it| it.class.name == class)?.count
    };
    for (class, wanted) in [("InputPatch", points(entry.function, "InputPatch")), ("OutputPatch", outputs)] {
        if let Some((wanted, given)) = wanted.zip(points(patch, class)).filter(|(wanted, given)| wanted != given) {
            let message = format!("its `{class}` has {given} points, and that of the hull shader has {wanted}");
            found.push(Diagnostic::new(INCOMPLETE_ENTRY_POINT, name(patch).loc, message));
        }
    }
}

fn what_lacks(unit: &Unit, compilation: &Compilation, stage: Stage, intrinsic: &Intrinsic) -> Option<String> {
    let options = &unit.options;
    let has_quads = match stage {
        Stage::Fragment | Stage::Node => true,
        Stage::Compute | Stage::Mesh | Stage::Amplification => {
            options.is_spirv || options.model.is_none_or(|model| model >= 6)
        }
        _ => false,
    };
    let environment = compilation.flags.last_of(&["-fspv-target-env"]).map(|flag| flag.value());
    let is_vulkan_1_0 = options.is_spirv
        && options.model.is_some()
        && compilation.has_command
        && environment.is_none_or(|name| name == "vulkan1.0");
    let is_foreign = intrinsic.stages().next().is_some() && intrinsic.stages().all(|own| own != stage);
    match () {
        () if is_foreign || (intrinsic.has_trait("derivative") && !has_quads) => {
            Some(format!("in a {} shader", stage.name()))
        }
        () if options.is_spirv && intrinsic.has_trait("no-spirv") => Some("in SPIR-V".into()),
        () if is_vulkan_1_0 && intrinsic.has_trait("wave") => {
            Some("without `-fspv-target-env=vulkan1.1` or later".into())
        }
        () => None,
    }
}
