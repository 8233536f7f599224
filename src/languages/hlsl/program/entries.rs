//! Which functions are entry points.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reach, varyings};
use crate::base::db::{Db, File, Latest, Piece, amended};
use crate::base::diagnostic::shared::DUPLICATE_NAME;
use crate::languages::c_family::{Diagnostic, Symbol};
use crate::languages::hlsl::amend::Difference;
use crate::languages::hlsl::analysis::Outcomes;
use crate::languages::hlsl::builtins::split_semantic;
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::engines;
use crate::languages::hlsl::rules::{INCOMPLETE_ENTRY_POINT, INVALID_MODIFIER};
use crate::languages::hlsl::syntax::ast::{Attribute, Decl, DeclId, DeclKind};
use crate::languages::hlsl::types::Item;
use crate::languages::hlsl::unit::{Unit, parse_unit};
use crate::reflect::{EntryPoint, Linkage, Stage, WorkgroupSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub function: DeclId,
    pub stage: Stage,
    /// Only its looks or an engine's pragma say so, and it gets no errors as one.
    pub is_presumed: bool,
}

impl Entry {
    /// The function that a hull shader's `patchconstantfunc` names.
    pub fn patch_function(&self, unit: &Unit) -> Option<DeclId> {
        let name = Symbol::new(unit.tree[self.function].attribute("patchconstantfunc")?.text()?);
        unit.functions().filter(|&id| unit.tree[id].name.text == name).last()
    }

    pub fn reach<'db>(&self, outcomes: Outcomes<'db>) -> Reach<'db> {
        Reach::from(outcomes, std::iter::once(self.function).chain(self.patch_function(outcomes.unit)).map(Item::plain))
    }
}

fn stated_stage(decl: &Decl) -> Option<Stage> {
    decl.attribute("shader").and_then(Attribute::text).and_then(Stage::named)
}

fn likely_stage(unit: &Unit, function: DeclId) -> Option<Stage> {
    let decl = &unit.tree[function];
    let signs = [
        ("patchconstantfunc", Stage::Hull),
        ("domain", Stage::Domain),
        ("maxvertexcount", Stage::Geometry),
        ("outputtopology", Stage::Mesh),
        ("numthreads", Stage::Compute),
        ("earlydepthstencil", Stage::Fragment),
    ];
    if let Some((_, stage)) = signs.iter().find(|(name, _)| decl.attribute(name).is_some()) {
        return Some(*stage);
    }
    let is_main = decl.name.text == "main" || Some(decl.name.text.as_str()) == unit.options.entry.as_deref();
    let has_semantics = decl.semantic().is_some() || decl.children.iter().any(|&it| unit.tree[it].semantic().is_some());
    let name = decl.name.text.to_ascii_lowercase();
    let is_named_so = ["main", "vert", "frag", "pixel"].iter().any(|word| name.contains(word))
        || ["vs", "ps"].iter().any(|it| name.starts_with(it) || name.ends_with(it));
    if !is_main && !has_semantics && !is_named_so {
        return None;
    }
    let outputs = varyings::of_function(&mut unit.checker(), function).outputs;
    let gives = |wanted: &str| {
        outputs
            .iter()
            .filter_map(|it| it.semantic.clone())
            .any(|it| split_semantic(&it.text).0.eq_ignore_ascii_case(wanted))
    };
    match () {
        () if gives("SV_Target") || gives("SV_Depth") => Some(Stage::Fragment),
        () if gives("SV_Position") => Some(Stage::Vertex),
        () => is_main.then_some(if outputs.is_empty() { Stage::Fragment } else { Stage::Vertex }),
    }
}

/// The one that the flags name, else all that are marked, else `main`, else all that look like one.
pub fn entries(unit: &Unit) -> Vec<Entry> {
    let is_free =
        |&id: &DeclId| unit.tree[unit.tree[id].parent].kind == DeclKind::Namespace && unit.tree[id].template.is_none();
    let functions = || unit.functions().filter(is_free);
    let named = |name: &str| unit.tree.named(DeclId::ROOT, name).iter().copied().rfind(|&id| unit.tree[id].has_body());
    if let Some(function) = unit.options.entry.as_deref().and_then(named) {
        let stated = unit.options.stage.or_else(|| stated_stage(&unit.tree[function]));
        let is_presumed = stated.is_none() || unit.options.lacks_headers;
        return Vec::from_iter(stated.or_else(|| likely_stage(unit, function)).map(|stage| Entry {
            function,
            stage,
            is_presumed,
        }));
    }
    let is_presumed = unit.options.lacks_headers;
    let marked = functions()
        .filter_map(|function| Some(Entry { function, stage: stated_stage(&unit.tree[function])?, is_presumed }));
    let of_pragmas = engines::entry_points(&unit.notes)
        .filter_map(|(name, stage)| Some(Entry { function: named(&name)?, stage, is_presumed: true }));
    let mut entries: Vec<_> = marked.chain(of_pragmas).collect();
    if entries.is_empty() && !unit.options.is_library {
        let presume = |function| Some(Entry { function, stage: likely_stage(unit, function)?, is_presumed: true });
        match named("main") {
            Some(main) => entries.extend(presume(main)),
            None => entries.extend(functions().filter_map(presume)),
        }
    }
    entries
}

/// Holds each `[shader]` against the others, and against the profile.
pub(super) fn check_declared(unit: &Unit, entries: &[Entry], found: &mut Vec<Diagnostic>) {
    let mut names = FxHashSet::default();
    for decl in entries.iter().filter(|entry| !entry.is_presumed).map(|entry| &unit.tree[entry.function]) {
        if !names.insert((decl.parent, decl.name.text.clone())) && unit.options.is_library {
            found.push(Diagnostic::new(
                DUPLICATE_NAME,
                decl.name.loc,
                format!("another entry point is named `{}`", decl.name.text),
            ));
        }
    }
    for (id, decl) in unit.tree.all().filter(|(_, decl)| !decl.attributes.is_empty() && decl.function().is_some()) {
        let mut stage = unit
            .options
            .stage
            .filter(|_| unit.options.entry.is_some() && entries.iter().any(|entry| entry.function == id));
        for attribute in decl.attributes.iter().filter(|attribute| attribute.name.text.eq_ignore_ascii_case("shader")) {
            let Some(text) = attribute.text() else { continue };
            match Stage::named(text) {
                None => {
                    found.push(Diagnostic::new(INVALID_MODIFIER, attribute.name.loc, format!("\"{text}\" is no stage")))
                }
                Some(own) if *stage.get_or_insert(own) != own => {
                    let message = format!("`{}` is a {} shader already", decl.name.text, stage.map_or("", Stage::name));
                    found.push(Diagnostic::new(INCOMPLETE_ENTRY_POINT, attribute.name.loc, message));
                }
                Some(_) => {}
            }
        }
    }
}

/// The entry points of one version of a unit.
struct Described {
    unit: Arc<Unit>,
    /// Where each lies in `points`.
    positions: FxHashMap<Entry, usize>,
    points: Arc<[EntryPoint]>,
}

impl Described {
    fn new(unit: &Arc<Unit>, earlier: Option<&Self>) -> Self {
        let earlier = earlier.and_then(|earlier| Some((earlier, Difference::between(&earlier.unit, unit)?)));
        let (mut checker, mut positions, mut points) = (unit.checker(), FxHashMap::default(), Vec::new());
        for entry in entries(unit) {
            let kept = earlier
                .as_ref()
                .filter(|(_, difference)| !difference.touches_part(unit.parts.position_of(entry.function)))
                .and_then(|(earlier, _)| Some(earlier.points[*earlier.positions.get(&entry)?].clone()));
            if let Some(point) = kept.or_else(|| describe(&mut checker, entry)) {
                positions.insert(entry, points.len());
                points.push(point);
            }
        }
        Self { unit: unit.clone(), positions, points: points.into() }
    }
}

#[salsa::tracked]
fn latest_entry_points(db: &dyn Db, main: File) -> Latest<Described> {
    let unit = parse_unit(db, main);
    let amend = |earlier: &Arc<Described>, _: &[Piece]| match Arc::ptr_eq(&earlier.unit, unit) {
        true => Some(earlier.clone()),
        false => Some(Arc::new(Described::new(unit, Some(earlier)))),
    };
    amended(db, main, amend, || Arc::new(Described::new(unit, None)))
}

pub fn entry_points(db: &dyn Db, main: File) -> Arc<[EntryPoint]> {
    latest_entry_points(db, main).0.points.clone()
}

/// The attribute may be on any declaration of the function.
fn workgroup_size(checker: &mut Checker<'_>, function: DeclId) -> WorkgroupSize {
    let declarations = checker.redeclarations(&Item::plain(function));
    let stated = declarations.iter().find_map(|it| Some((it, checker.decl(it.decl).attribute("numthreads")?)));
    let Some((owner, attribute)) = stated else { return [None; 3] };
    [0, 1, 2].map(|axis| checker.constant(owner, attribute.arguments.get(axis)?)?.try_into().ok())
}

fn describe(checker: &mut Checker<'_>, entry: Entry) -> Option<EntryPoint> {
    let (name, is_spirv) = (&checker.decl(entry.function).name, checker.options.is_spirv);
    let interface = varyings::of_function(checker, entry.function);
    let workgroup_size = if entry.stage.has_workgroups() { workgroup_size(checker, entry.function) } else { [None; 3] };
    let mut lower =
        |leaves| varyings::lower(checker, leaves).filter(|_| interface.is_whole && entry.stage.has_locations());
    Some(EntryPoint {
        name: name.text.as_str().into(),
        span: name.loc.span?,
        stage: entry.stage,
        is_presumed: entry.is_presumed,
        linkage: Linkage { is_by_semantic: !is_spirv, numbers_in_order: is_spirv, may_drop_components: true },
        inputs: lower(&interface.inputs),
        outputs: lower(&interface.outputs),
        workgroup_size,
    })
}
