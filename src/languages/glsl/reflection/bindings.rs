//! Where each resource is bound.

use rustc_hash::FxHashMap;

use crate::base::db::{Db, Diagnostic, File};
use crate::compilation::{self, Flag};
use crate::languages::glsl::rules;
use crate::languages::glsl::types::{Dim, Length, Opaque, Storage, TextureKind, Type, Variable};
use crate::languages::glsl::unit::{Unit, unit_of};
use crate::reflect::binding::Binding;
use crate::reflect::{Resource, Stage};

/// A resource's kind, and the flag that shifts its binding.
fn kind_of(variable: &Variable) -> Option<(&'static str, &'static str)> {
    let qualifiers = &variable.qualifiers;
    Some(match variable.ty.innermost() {
        _ if !variable.storage().is_resource() => return None,
        Type::Struct(declared) if declared.block.is_none() => return None,
        Type::Struct(_) if qualifiers.item("push_constant").is_some() => ("push-constant", ""),
        Type::Struct(_) if qualifiers.is_shader_record() => ("shader-record", ""),
        Type::Struct(_) if variable.storage() == Storage::Uniform => ("uniform-buffer", "--sub"),
        Type::Struct(_) => ("storage-buffer", "--sbb"),
        Type::Opaque(Opaque::Named("atomic_uint")) => ("atomic-counter", ""),
        Type::Opaque(Opaque::Named("accelerationStructureEXT")) => ("acceleration-structure", "--sab"),
        Type::Opaque(Opaque::Named(_)) => ("sampler", "--ssb"),
        Type::Opaque(Opaque::Texture(texture)) => match (texture.kind, texture.dim) {
            (TextureKind::Subpass, _) => ("input-attachment", "--stb"),
            (TextureKind::Image, Dim::Buffer) => ("storage-texel-buffer", "--sib"),
            (TextureKind::Image, _) => ("storage-texture", "--sib"),
            (TextureKind::Combined, Dim::Buffer) => ("texel-buffer", "--scsb"),
            (_, Dim::Buffer) => ("texel-buffer", "--stb"),
            (TextureKind::Combined, _) => ("combined-sampler", "--scsb"),
            (TextureKind::Separate, _) => ("texture", "--stb"),
        },
        _ => return None,
    })
}

/// What a flag such as `--sub frag 8` or `--sub frag 8 1` adds in this stage and set. The second number is a set.
fn shift_of(flag: &Flag, stage: Option<Stage>, set: u64) -> Option<u64> {
    let named = Stage::named_in_flag(flag.value());
    let numbers: Vec<u64> = flag.values.iter().filter_map(|value| value.parse().ok()).collect();
    match numbers[..] {
        _ if named.is_some() && named != stage => None,
        [shift] => Some(shift),
        _ => numbers.chunks_exact(2).find(|pair| pair[1] == set).map(|pair| pair[0]),
    }
}

pub(crate) fn binding_of(db: &dyn Db, unit: &Unit, variable: &Variable) -> Option<Binding> {
    let ((kind, shift_flag), compilation) = (kind_of(variable)?, compilation::of(db, unit.file));
    let (qualifiers, flags) = (&variable.qualifiers, &compilation.flags);
    let set = qualifiers.item("set").map_or(Some(0), |_| qualifiers.value("set")).map(u64::from);
    let mut shifts = flags.iter().rev().filter(|flag| flag.name == shift_flag);
    let shift = shifts.find_map(|flag| shift_of(flag, unit.dialect.stage, set?)).unwrap_or(0);
    let place =
        set.zip(qualifiers.value("binding")).map(|(set, binding)| (set, u64::from(binding).saturating_add(shift)));
    let note = match kind {
        "push-constant" | "shader-record" => Some("it has no descriptor"),
        _ if flags.has("--rsb") => Some("`--resource-set-binding` places it"),
        _ if place.is_some() => None,
        _ if qualifiers.item("binding").is_some() => Some("its stated place cannot be worked out"),
        _ if flags.has("--amb") => Some("it states no binding, so the compiler chooses one by what the shader uses"),
        _ => Some("it states no binding, so the host or the compiler chooses one"),
    };
    let place = place.filter(|_| note.is_none());
    let length = |length| {
        if let Length::Known(count) | Length::Specialized(count) = length { Some(u64::from(count)) } else { None }
    };
    let block = variable.ty.innermost().as_struct().filter(|_| variable.name.text.is_empty());
    Some(Binding {
        name: block.map_or(variable.name.text.clone(), |block| block.name.text.clone()).to_string(),
        set: place.map(|(set, _)| set),
        binding: place.map(|(_, binding)| binding),
        count: variable.ty.lengths().try_fold(1_u64, |count, one| count.checked_mul(length(one)?)),
        kind,
        is_explicit: place.is_some(),
        note: note.map(Into::into),
        basis: compilation.basis(&[shift_flag], Vec::new),
        ..Binding::default()
    })
}

/// Each resource, with the position of an earlier one of another kind that has its descriptor.
fn with_rivals(db: &dyn Db, unit: &Unit) -> Vec<(Resource, Option<usize>)> {
    let resource = |variable: &Variable| {
        Some(Resource { binding: binding_of(db, unit, variable)?, span: variable.name.loc.span? })
    };
    let (mut found, mut owners) = (Vec::<(Resource, Option<usize>)>::new(), FxHashMap::default());
    for mut resource in unit.globals.variables().filter_map(|variable| resource(variable)) {
        // OpenGL numbers each kind of resource apart.
        let place = resource.binding.set.zip(resource.binding.binding).filter(|_| unit.dialect.is_vulkan());
        let owner = place.map(|place| *owners.entry(place).or_insert(found.len()));
        // A combined descriptor serves a texture and a sampler too.
        let is_sampled = |kind: &str| matches!(kind, "combined-sampler" | "texture" | "sampler");
        let differs =
            |other: &str| other != resource.binding.kind && !(is_sampled(other) && is_sampled(resource.binding.kind));
        let rival = owner.filter(|owner| found.get(*owner).is_some_and(|(other, _)| differs(other.binding.kind)));
        if let Some(rival) = rival {
            (resource.binding.collides, found[rival].0.binding.collides) = (true, true);
        }
        found.push((resource, rival));
    }
    found
}

pub(crate) fn bindings(db: &dyn Db, file: File) -> Vec<Resource> {
    with_rivals(db, unit_of(db, file)).into_iter().map(|(resource, _)| resource).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn binding_overlaps(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let unit = unit_of(db, file);
    let all = if unit.dialect.is_vulkan() { with_rivals(db, unit) } else { Vec::new() };
    let overlap = |(resource, rival): &(Resource, Option<usize>)| {
        let (own, other) = (&resource.binding, &all[(*rival)?].0);
        let message = format!(
            "`{}` ({}) has the binding of `{}` ({})",
            own.name, own.kind, other.binding.name, other.binding.kind
        );
        Some(Diagnostic::new(rules::BINDING_OVERLAP, resource.span, message).related(other.span, "it is declared here"))
    };
    all.iter().filter_map(overlap).collect()
}
