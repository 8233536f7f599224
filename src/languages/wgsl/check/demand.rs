//! What each resource asks of a bind group layout, and which entry points reach it.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::body::summary;
use super::meaning::{Global, signature};
use super::memory::{innermost_struct, resources};
use super::{name_of, name_span};
use crate::base::db::{Db, File, Piece};
use crate::languages::wgsl::module::items;
use crate::languages::wgsl::syntax::Kind;
use crate::languages::wgsl::types::{Access, AddressSpace, Scalar, Texture, Type};
use crate::reflect::demand::{BindingType, Demand, ResourceKind, dimension_named};

#[salsa::tracked(returns(deref))]
pub(crate) fn demands(db: &dyn Db, file: File) -> Vec<Demand> {
    let mut users: FxHashMap<Piece, Vec<SmolStr>> = FxHashMap::default();
    let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function && item.condition.is_always());
    for entry_point in functions.filter(|item| signature(db, item.piece).is_some_and(|it| it.stage.is_some())) {
        for variable in reached_variables(db, entry_point.piece) {
            users.entry(variable).or_default().push(name_of(db, entry_point.piece).into());
        }
    }
    let demand = |(piece, global): (Piece, &Global)| Demand {
        name: name_of(db, piece).into(),
        span: name_span(db, piece),
        group: global.group.map(u64::from),
        binding: global.binding.map(u64::from),
        ty: binding_type(global),
        structure: innermost_struct(&global.ty).map(|it| it.name.clone()),
        used_by: users.remove(&piece).unwrap_or_default(),
    };
    resources(db, file).map(demand).collect()
}

fn reached_variables(db: &dyn Db, entry_point: Piece) -> FxHashSet<Piece> {
    let (mut pending, mut seen, mut variables) = (vec![entry_point], FxHashSet::default(), FxHashSet::default());
    while let Some(function) = pending.pop() {
        let summary = summary(db, function);
        variables.extend(summary.variables.iter().map(|used| used.variable));
        pending.extend(summary.calls.iter().map(|call| call.callee).filter(|callee| seen.insert(*callee)));
    }
    variables
}

fn access_name(access: Access) -> &'static str {
    match access {
        Access::Read => "read-only",
        Access::Write => "write-only",
        Access::ReadWrite => "read-write",
        Access::Atomic => "atomic",
    }
}

fn binding_type(global: &Global) -> Option<BindingType> {
    let buffer = |kind| BindingType { min_size: global.ty.extent().map(|it| it.size), ..BindingType::new(kind) };
    let sampler = |compares| BindingType { is_comparison: Some(compares), ..BindingType::new(ResourceKind::Sampler) };
    Some(match (global.space, &global.ty) {
        (_, Type::BindingArray(_)) => return None,
        (AddressSpace::Uniform, _) => buffer(ResourceKind::UniformBuffer),
        (AddressSpace::Storage, _) => {
            BindingType { access: Some(access_name(global.access)), ..buffer(ResourceKind::StorageBuffer) }
        }
        (_, Type::Sampler) => sampler(false),
        (_, Type::ComparisonSampler) => sampler(true),
        (_, Type::Texture(texture)) => texture_type(texture),
        (_, Type::AccelerationStructure) => BindingType::new(ResourceKind::AccelerationStructure),
        _ => return None,
    })
}

fn texture_type(texture: &Texture) -> BindingType {
    let words: Vec<_> = texture.kind.name().split('_').skip(1).collect();
    let shape = words.iter().filter(|word| !["storage", "depth", "multisampled"].contains(word));
    let dimension = dimension_named(&shape.copied().collect::<String>());
    if words == ["external"] {
        return BindingType::new(ResourceKind::ExternalTexture);
    }
    if texture.kind.is_storage() {
        let (access, format) = (Some(access_name(texture.access)), texture.format.map(|it| it.name().into()));
        return BindingType { access, format, dimension, ..BindingType::new(ResourceKind::StorageTexture) };
    }
    let sample_type = match texture.sampled {
        _ if words.contains(&"depth") => Some("depth"),
        Scalar::F32 => Some("float"),
        Scalar::I32 => Some("sint"),
        Scalar::U32 => Some("uint"),
        _ => None,
    };
    let is_multisampled = Some(words.contains(&"multisampled"));
    BindingType { sample_type, dimension, is_multisampled, ..BindingType::new(ResourceKind::Texture) }
}
