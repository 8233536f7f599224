//! Bevy's materials: the bind group layout that `AsBindGroup` derives, and the shaders that the material names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proc_macro2::TokenTree;
use syn::{ImplItem, ItemImpl, ItemStruct, Meta};

use super::attributes::Attributes;
use super::items::{Meaning, ScopeId, name};
use super::modules;
use super::paths::{Found, Sought};
use super::types::{Context, Resolver};
use super::values::Evaluator;
use crate::base::db::{Db, File};
use crate::base::system::normalize;
use crate::host::compare::folded;
use crate::host::model::{Form, Record, Type};
use crate::host::pipeline::descriptors::{access_named, sample_type_named, storage_buffer};
use crate::host::pipeline::model::{
    Entry, EntryName, GroupLayout, Layout, Material, Module, Pipeline, ProgrammableStage, stage_bit,
};
use crate::host::pipeline::value::Kind;
use crate::reflect::Stage;
use crate::reflect::demand::{BindingType, ResourceKind, dimension_named};

/// By convention an extension's bindings start here, and the base material's lie below.
const FIRST_EXTENSION_BINDING: u64 = 100;
const ALL_STAGES: u64 = 7;
const DRAWING_STAGES: u64 = 3;
const COMPUTE_STAGE: u64 = 4;

pub fn materials(evaluator: &mut Evaluator<'_, '_>, file: File) -> Vec<Pipeline> {
    let items = &evaluator.resolver.items;
    let own: Vec<_> = items.implementations.iter().filter(|it| items.file_of(it.0) == file).copied().collect();
    own.into_iter().filter_map(|(scope, block)| material(evaluator, scope, block)).collect()
}

fn material<'a>(evaluator: &mut Evaluator<'_, 'a>, scope: ScopeId, block: &'a ItemImpl) -> Option<Pipeline> {
    let db = evaluator.resolver.items.db;
    let path = evaluator.resolver.items.file_of(scope).path(db);
    let (group, complete_from) = match name(&block.trait_.as_ref()?.0.segments.last()?.ident).as_str() {
        "Material" | "Material2d" => (material_group(db, path), 0),
        "MaterialExtension" => (material_group(db, path), FIRST_EXTENSION_BINDING),
        "UiMaterial" => (Some(1), 0),
        _ => return None,
    };
    if block.items.iter().any(|item| respecializes(evaluator.resolver, scope, item)) {
        return None;
    }
    let Found::Local(home, Meaning::Struct(item)) =
        evaluator.resolver.items.find(scope, &["Self".into()], Sought::Item)
    else {
        return None;
    };
    let entries = entries(evaluator.resolver, home, item)?;
    let layout =
        GroupLayout { place: evaluator.resolver.place(home, &item.ident), entries, complete_from: Some(complete_from) };

    let mut stage = |stage: Stage| {
        let function = ["Self".into(), format!("{}_shader", stage.name())];
        let Found::Local(_, Meaning::Function(function)) =
            evaluator.resolver.items.find(scope, &function, Sought::Function)
        else {
            return None;
        };
        let Kind::Text(asset) = evaluator.result_of(function, Vec::new())?.kind else { return None };
        Some(ProgrammableStage {
            stage,
            module: Module::File(asset_path(db, path, &asset)?),
            entry: EntryName::Conventional,
        })
    };
    let stages = [Stage::Vertex, Stage::Fragment].into_iter().filter_map(&mut stage).collect();
    let place = evaluator.place(&block.self_ty);
    Some(Pipeline { place, stages, layout: Layout::Material(Material { group, layout }), vertex_input: None })
}

/// `specialize` may give the pipeline other layouts, shaders or entry points.
fn respecializes(resolver: &Resolver<'_>, scope: ScopeId, item: &ImplItem) -> bool {
    let ImplItem::Fn(function) = item else { return false };
    let body = resolver.text_at(resolver.place(scope, &function.block));
    function.sig.ident == "specialize" && [".layout", "entry_point", ".shader ="].iter().any(|sign| body.contains(sign))
}

/// The number that shaders write for a material's group, in the versions of Bevy that had no name for it.
fn material_group(db: &dyn Db, file: &Path) -> Option<u64> {
    let (_, entry) = modules::dependency(db, file, "bevy")?;
    let version = entry.get("version").unwrap_or(entry).as_str()?.trim_start_matches(['=', '^', '~']);
    match version.strip_prefix("0.")?.split('.').next()?.parse().ok()? {
        8..=12 => Some(1),
        13..=16 => Some(2),
        _ => None,
    }
}

/// The folder `assets` lies beside the package's manifest, or the workspace's.
fn asset_path(db: &dyn Db, file: &Path, asset: &str) -> Option<PathBuf> {
    let mut paths = modules::manifests(db, file).map(|(folder, _)| normalize(&folder.join("assets").join(asset)));
    paths.find(|path| db.plain_file(path).exists(db))
}

/// `None` if they are not all known.
fn entries<'a>(resolver: &mut Resolver<'a>, scope: ScopeId, item: &'a ItemStruct) -> Option<Vec<Entry>> {
    // A bindless material has two layouts, of which the device picks one.
    let has_variants =
        |it: &syn::Attribute| ["bindless", "data", "cfg_attr"].iter().any(|name| it.path().is_ident(name));
    let is_undecided =
        |field: &syn::Field| Attributes::of(&field.attrs).is_conditional() || field.attrs.iter().any(has_variants);
    if !Attributes::of(&item.attrs).derives_as_bind_group
        || item.attrs.iter().any(has_variants)
        || item.fields.iter().any(is_undecided)
    {
        return None;
    }
    let mut entries: Vec<Entry> = Vec::new();
    for attribute in item.attrs.iter().chain(item.fields.iter().flat_map(|field| &field.attrs)) {
        let Some(arguments) = Arguments::of(attribute) else { continue };
        let (mut ty, visibility) = arguments.binding_type();
        let binding = arguments.binding()?;
        if entries.iter().any(|entry| entry.binding == binding) {
            continue;
        }
        let mut contents = None;
        if ty.kind == ResourceKind::UniformBuffer
            && let Some(uniform) = uniform_type(resolver, scope, item, &arguments, binding)
        {
            ty.min_size = Some(uniform.size);
            contents = match uniform.form {
                Form::Record(record) => Some(record),
                _ => wrapper_of_value(resolver, scope, item, binding),
            };
        }
        let (place, visibility) = (resolver.place(scope, attribute), arguments.visibility(visibility));
        entries.push(Entry { place, binding, visibility, visibility_place: None, ty: Some(ty), contents });
    }
    Some(entries)
}

/// A shader may declare a struct for a buffer that holds one number, vector or matrix.
fn wrapper_of_value<'a>(
    resolver: &mut Resolver<'a>,
    scope: ScopeId,
    item: &'a ItemStruct,
    binding: u64,
) -> Option<Arc<Record>> {
    let field = item.fields.iter().find(|field| Attributes::of(&field.attrs).uniform == Some(binding))?;
    (!matches!(field.ty, syn::Type::Array(_))).then(|| resolver.lay_out(scope, item, Some(binding)))
}

/// What a uniform buffer holds: the type that the struct is converted to, a field, or a struct of several fields.
fn uniform_type<'a>(
    resolver: &mut Resolver<'a>,
    scope: ScopeId,
    item: &'a ItemStruct,
    arguments: &Arguments,
    binding: u64,
) -> Option<Type> {
    let context = Context { is_encase: true, owner: Some(item), ..Context::at(scope) };
    let fields: Vec<_> =
        item.fields.iter().filter(|field| Attributes::of(&field.attrs).uniform == Some(binding)).collect();
    match (&fields[..], arguments.parts.get(1).map(Vec::as_slice)) {
        ([], Some([TokenTree::Ident(converted)])) => match resolver.items.find(scope, &[name(converted)], Sought::Item)
        {
            Found::Local(home, Meaning::Struct(converted)) => Type::record(&resolver.record(home, converted)?).ok(),
            _ => None,
        },
        ([], _) => None,
        ([only], _) => resolver.ty(context, &only.ty).ok(),
        _ => Type::record(&resolver.lay_out(scope, item, Some(binding))).ok(),
    }
}

/// Those of an attribute such as `#[texture(1, dimension = "cube", visibility(vertex))]`.
struct Arguments {
    name: String,
    parts: Vec<Vec<TokenTree>>,
}

impl Arguments {
    /// `None` for an attribute that binds nothing.
    fn of(attribute: &syn::Attribute) -> Option<Self> {
        let Meta::List(list) = &attribute.meta else { return None };
        let binds = |name: &String| ["uniform", "storage", "texture", "storage_texture", "sampler"].contains(&&**name);
        let name = list.path.get_ident().map(name).filter(binds)?;
        let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
        let parts = tokens.split(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ','));
        Some(Self { name, parts: parts.map(<[_]>::to_vec).collect() })
    }

    fn binding(&self) -> Option<u64> {
        self.parts.first()?.first()?.to_string().parse().ok()
    }

    fn part(&self, key: &str) -> Option<&[TokenTree]> {
        let has_key = |part: &&Vec<TokenTree>| matches!(part.first(), Some(TokenTree::Ident(word)) if word == key);
        self.parts.iter().find(has_key).map(Vec::as_slice)
    }

    /// What follows `key =`, without quotes.
    fn get_or(&self, key: &str, default: &str) -> String {
        let value = self.part(key).and_then(|part| part.last());
        value.map_or(default.into(), |value| value.to_string().trim_matches('"').into())
    }

    fn visibility(&self, default: u64) -> Option<u64> {
        let Some([_, TokenTree::Group(stages)]) = self.part("visibility") else { return Some(default) };
        let bits = |stage: &str| match stage {
            "all" => Some(ALL_STAGES),
            "none" | "," => Some(0),
            _ => stage_bit(stage),
        };
        stages.stream().into_iter().try_fold(0, |all, stage| Some(all | bits(&stage.to_string())?))
    }

    /// With the stages that see it by default.
    fn binding_type(&self) -> (BindingType, u64) {
        let dimension = dimension_named(&self.get_or("dimension", "2d"));
        match self.name.as_str() {
            "uniform" => (BindingType::new(ResourceKind::UniformBuffer), ALL_STAGES),
            "storage" => (storage_buffer(Some(self.part("read_only").is_some())), DRAWING_STAGES),
            "sampler" => {
                let is_comparison = Some(self.get_or("sampler_type", "") == "comparison");
                (BindingType { is_comparison, ..BindingType::new(ResourceKind::Sampler) }, DRAWING_STAGES)
            }
            "texture" => {
                let sample_type = sample_type_named(&self.get_or("sample_type", "float"));
                let is_multisampled = self.get_or("multisampled", "false").parse().ok();
                let texture = BindingType::new(ResourceKind::Texture);
                (BindingType { sample_type, dimension, is_multisampled, ..texture }, DRAWING_STAGES)
            }
            _ => {
                let access = access_named(&self.get_or("access", "ReadWrite"));
                let format = Some(folded(&self.get_or("image_format", "Rgba8Unorm")));
                (
                    BindingType { access, format, dimension, ..BindingType::new(ResourceKind::StorageTexture) },
                    COMPUTE_STAGE,
                )
            }
        }
    }
}
