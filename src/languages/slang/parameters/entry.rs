//! Which functions are entry points, and for which stage.

use rustc_hash::FxHashSet;

use super::form::{Form, Port, element_form, form, parts};
use super::stated::{semantic, string_argument};
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{Decl, DeclKind, FunctionKind};
use crate::languages::slang::types::{Def, Ty};
pub(super) use crate::reflect::Stage;

/// The search for semantics comes before a type is known to end.
const MAX_SEARCHED_STRUCTS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EntryPoint {
    pub def: Def,
    pub stage: Stage,
    /// Nothing says so but its looks, or it is generic: it gets bindings, and no errors.
    pub is_presumed: bool,
}

/// Why an entry point's parameter is the same for all invocations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Uniformity {
    Varying,
    Declared,
    /// It has no semantic, in a stage that has no other inputs.
    Implied,
}

impl EntryPoint {
    pub(super) fn parameters(&self, model: &Model) -> impl Iterator<Item = Def> {
        model.decl(self.def).parameters().iter().map(move |&id| self.def.sibling(id))
    }

    pub(super) fn uniformity(&self, model: &Model, parameter: Def) -> Uniformity {
        let (decl, ty) = (model.decl(parameter), model.type_of(parameter));
        match element_form(model, &ty) {
            _ if decl.modifiers.has("uniform") => Uniformity::Declared,
            Form::Resource(..) | Form::Pointer(_) => Uniformity::Declared,
            Form::Port(..) | Form::Unknown(_) | Form::Unmeasured(_) | Form::Empty => Uniformity::Varying,
            _ if self.stage.takes_varyings() || !decl.modifiers.semantics.is_empty() => Uniformity::Varying,
            _ if has_semantics(model, &ty, &mut FxHashSet::default()) => Uniformity::Varying,
            _ => Uniformity::Implied,
        }
    }
}

/// Whether `ty` is a struct in which a semantic covers every field.
fn has_semantics(model: &Model, ty: &Ty, seen: &mut FxHashSet<Ty>) -> bool {
    let Form::Record(record) = element_form(model, ty) else { return false };
    if !seen.insert(record.clone()) || seen.len() > MAX_SEARCHED_STRUCTS {
        return true;
    }
    let parts = parts(model, &record);
    let mut covered = parts
        .iter()
        .map(|part| part.def.is_some_and(|def| semantic(model, def).is_some()) || has_semantics(model, &part.ty, seen));
    !parts.is_empty() && covered.all(|is_covered| is_covered)
}

/// The declarations at file or namespace scope of one module, in the order in which slangc binds them: the module's
/// first file, then level by level its namespaces and its other files.
pub(super) fn module_scope(model: &Model, module: usize) -> Vec<Def> {
    let units = (0..).zip(&model.program.units).filter(|(_, unit)| unit.module == module);
    let mut lists: Vec<_> = units.map(|(unit, source)| (unit, &source.ast.top_level[..])).collect();
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(&(unit, ids)) = lists.get(next) {
        next += 1;
        for &id in ids {
            match &model.ast(unit)[id].kind {
                DeclKind::Namespace { members } => lists.push((unit, members)),
                _ => found.push(Def { unit, id }),
            }
        }
    }
    found
}

fn has_attribute(decl: &Decl, name: &str) -> bool {
    decl.modifiers.attributes.iter().any(|attribute| attribute.name.text.eq_ignore_ascii_case(name))
}

fn declared_stage(model: &Model, function: Def) -> Option<Stage> {
    let attribute = super::stated::attribute(model, function, &["shader", "Shader"])?;
    Stage::named(&string_argument(model, function, attribute)?)
}

/// The stage that an attribute other than `[shader]` gives away.
fn attributed_stage(decl: &Decl) -> Option<Stage> {
    let signs = [
        ("patchconstantfunc", Stage::Hull),
        ("domain", Stage::Domain),
        ("maxvertexcount", Stage::Geometry),
        ("outputtopology", Stage::Mesh),
        ("NodeLaunch", Stage::Node),
        ("numthreads", Stage::Compute),
    ];
    signs.into_iter().find(|(name, _)| has_attribute(decl, name)).map(|(_, stage)| stage)
}

/// The stage of a function that has a semantic on every input, by the system values that it writes.
fn apparent_stage(model: &Model, function: Def) -> Option<Stage> {
    let decl = model.decl(function);
    let parameters = || decl.parameters().iter().map(|&id| function.sibling(id));
    let outputs = parameters().filter(|&parameter| model.decl(parameter).modifiers.has("out")).chain([function]);
    let fields = |output| match form(model, &model.type_of(output)) {
        Form::Record(record) => parts(model, &record),
        _ => Vec::new(),
    };
    let written = outputs.flat_map(|output| fields(output).into_iter().filter_map(|part| part.def).chain([output]));
    let stage = written.filter_map(|def| semantic(model, def)).find_map(|semantic| match &*semantic.name {
        "sv_position" => Some(Stage::Vertex),
        "sv_target" | "sv_depth" => Some(Stage::Fragment),
        _ => None,
    })?;
    let is_linked = |parameter| {
        let ty = model.type_of(parameter);
        semantic(model, parameter).is_some()
            || model.decl(parameter).modifiers.has("uniform")
            || has_semantics(model, &ty, &mut FxHashSet::default())
    };
    parameters().all(is_linked).then_some(stage)
}

/// The one that the settings name, if the module has it; else those with attributes; else those with semantics.
pub(super) fn entry_points(model: &Model) -> Vec<EntryPoint> {
    let is_defined = |&def: &Def| {
        model.function(def).is_some_and(|function| function.kind == FunctionKind::Ordinary && function.body.is_some())
    };
    let functions: Vec<_> = module_scope(model, 0).into_iter().filter(is_defined).collect();
    let entry = |def, stage, is_presumed: bool| {
        let decl = model.decl(def);
        EntryPoint { def, stage, is_presumed: is_presumed || decl.is_broken || decl.generics.is_some() }
    };
    let by_attribute = |def| {
        let decl = model.decl(def);
        if has_attribute(decl, "shader") {
            return Some(entry(def, declared_stage(model, def)?, false));
        }
        let stage = attributed_stage(decl)?;
        let is_mesh = |&id: &_| {
            model.decl(def.sibling(id)).modifiers.has("vertices")
                || matches!(form(model, &model.type_of(def.sibling(id))), Form::Port(Port::Vertices, _))
        };
        let stage = if decl.parameters().iter().any(is_mesh) { Stage::Mesh } else { stage };
        // slangc itself takes a function with `[numthreads]` for one of these two.
        let is_certain = stage == Stage::Compute || (stage == Stage::Mesh && has_attribute(decl, "outputtopology"));
        Some(entry(def, stage, !is_certain || !has_attribute(decl, "numthreads")))
    };
    let by_semantics = |def| Some(entry(def, apparent_stage(model, def)?, true));
    let by_setting = |def| match model.program.stage.as_deref().and_then(Stage::named_in_flag) {
        Some(stage) => Some(entry(def, declared_stage(model, def).unwrap_or(stage), false)),
        None => by_attribute(def).or_else(|| by_semantics(def)),
    };
    let chosen = model.program.entry.as_deref().or(model.program.stage.as_ref().map(|_| "main"));
    let named = functions.iter().filter(|&&def| chosen.is_some_and(|name| model.name(def) == name));
    if let [&def] = named.collect::<Vec<_>>()[..]
        && let Some(entry) = by_setting(def)
    {
        return vec![entry];
    }
    let attributed: Vec<_> = functions.iter().filter_map(|&def| by_attribute(def)).collect();
    if attributed.iter().any(|entry| has_attribute(model.decl(entry.def), "shader")) {
        return attributed;
    }
    functions.iter().filter_map(|&def| by_attribute(def).or_else(|| by_semantics(def))).collect()
}
