//! Lays out Rust types, and evaluates the constants in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, GenericArgument, ItemStruct, PathArguments};

use super::attributes::Attributes;
use super::glam::Glam;
use super::items::{Items, Meaning, ScopeId, segments};
use super::library::{self, Argument};
use super::paths::{Found, Sought};
use crate::base::config::HostType;
use crate::base::db::Location;
use crate::base::text::TextRange;
use crate::host::model::{Form, Known, MAX_DEPTH, Member, Packer, Record, Representation, Type, Unknown, arithmetic};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scope: ScopeId,
    pub is_encase: bool,
    /// The struct whose field this is.
    pub owner: Option<&'a ItemStruct>,
    /// Other files are not read for a struct that the GPU cannot be given.
    pub sought: Sought,
}

impl Context<'_> {
    pub fn at(scope: ScopeId) -> Self {
        Self { scope, is_encase: false, owner: None, sought: Sought::Item }
    }
}

pub struct Resolver<'a> {
    pub items: Items<'a>,
    configured: &'a BTreeMap<String, HostType>,
    glam: Glam,
    /// `None` while the struct is being laid out.
    records: FxHashMap<*const ItemStruct, Option<Arc<Record>>>,
    aliases: FxHashMap<(*const syn::Type, bool), Known<Type>>,
    constants: FxHashMap<*const Expr, Option<i128>>,
    depth: usize,
}

pub fn generic_arguments(path: &syn::Path) -> impl Iterator<Item = &GenericArgument> {
    let brackets = path.segments.last().and_then(|last| match &last.arguments {
        PathArguments::AngleBracketed(brackets) => Some(&brackets.args),
        _ => None,
    });
    brackets.into_iter().flatten()
}

impl<'a> Resolver<'a> {
    pub fn new(items: Items<'a>, configured: &'a BTreeMap<String, HostType>, glam: Glam) -> Self {
        let (records, aliases, constants) = Default::default();
        Self { items, configured, glam, records, aliases, constants, depth: 0 }
    }

    /// Those of the files that have been read so far. A material gives one for each of its uniform buffers.
    pub fn records(&mut self) -> Vec<Arc<Record>> {
        let mut records = Vec::new();
        for (scope, item) in self.items.structs.clone() {
            let bindings: BTreeSet<_> = item.fields.iter().filter_map(|it| Attributes::of(&it.attrs).uniform).collect();
            match bindings.len() {
                2.. => records.extend(bindings.into_iter().map(|binding| self.lay_out(scope, item, Some(binding)))),
                _ => records.extend(self.record(scope, item)),
            }
        }
        records
    }

    pub fn place(&self, scope: ScopeId, syntax: &impl Spanned) -> Location {
        self.items.locate(scope, syntax.span())
    }

    pub fn text_at(&self, place: Location) -> &'a str {
        place.file.text(self.items.db).get(std::ops::Range::<usize>::from(place.range)).unwrap_or_default()
    }

    pub fn source(&self, scope: ScopeId, syntax: &impl Spanned) -> String {
        self.text_at(self.place(scope, syntax)).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// `None` for a struct that holds itself.
    pub fn record(&mut self, scope: ScopeId, item: &'a ItemStruct) -> Option<Arc<Record>> {
        if let Some(known) = self.records.get(&std::ptr::from_ref(item)) {
            return known.clone();
        }
        self.records.insert(item, None);
        let record = self.lay_out(scope, item, None);
        self.records.insert(item, Some(record.clone()));
        Some(record)
    }

    /// With a `binding`, only the fields of that uniform buffer.
    pub fn lay_out(&mut self, scope: ScopeId, item: &'a ItemStruct, binding: Option<u64>) -> Arc<Record> {
        let mut record = self.lay_out_when(scope, item, binding, None);
        let conditions = item.fields.iter().map(|field| Attributes::of(&field.attrs).conditions);
        let conditions: BTreeSet<_> = conditions.filter(|own| !own.is_empty()).collect();
        if conditions.len() == 1 {
            let when = |holds| Arc::new(self.lay_out_when(scope, item, binding, Some(holds)));
            record.switched = Some([false, true].map(when));
        }
        Arc::new(record)
    }

    /// `holds` is what every `cfg` on a field is taken to be.
    fn lay_out_when(
        &mut self,
        scope: ScopeId,
        item: &'a ItemStruct,
        binding: Option<u64>,
        holds: Option<bool>,
    ) -> Record {
        let (attributes, place) = (Attributes::of(&item.attrs), self.place(scope, &item.ident));
        let representation = match attributes {
            Attributes { derives_shader_type: true, .. } | Attributes { derives_as_bind_group: true, .. } => {
                Representation::Encase
            }
            Attributes { is_ordered: false, is_undecided: false, .. } if item.fields.len() > 1 => {
                Representation::Unspecified
            }
            Attributes { is_ordered: false, is_undecided: false, .. } => Representation::Lone,
            _ => Representation::C,
        };
        let is_encase = representation == Representation::Encase;
        let mut packer = Packer::new();
        if attributes.is_undecided && !is_encase {
            packer.give_up(Unknown::because(place, format!("the `repr` of `{}` depends on a condition", item.ident)));
        }

        let is_for_gpu = match representation {
            Representation::C | Representation::Encase => true,
            // Most wrap a handle or a collection.
            Representation::Lone => attributes.derives_copy,
            Representation::Unspecified => false,
        };
        let sought = if is_for_gpu { Sought::Item } else { Sought::Nearby };
        let (context, mut members) = (Context { scope, is_encase, owner: Some(item), sought }, Vec::new());
        let is_uploaded = |field: &&syn::Field| {
            let own = Attributes::of(&field.attrs);
            let is_bound = own.uniform.is_some() && (binding.is_none() || own.uniform == binding);
            let is_left_out = own.is_for_tests || own.is_conditional() && holds == Some(false);
            !is_left_out && (is_bound || !attributes.derives_as_bind_group)
        };
        let fields: Vec<_> = item.fields.iter().filter(is_uploaded).collect();
        if let Some(doubt) = self.doubt_about_upload(context, &attributes, &fields) {
            packer.give_up(Unknown::because(place, doubt));
        }
        for (index, field) in fields.into_iter().enumerate() {
            let name = field.ident.as_ref().map_or(index.to_string(), |ident| ident.unraw().to_string());
            let place =
                field.ident.as_ref().map_or_else(|| self.place(scope, &field.ty), |ident| self.place(scope, ident));
            let own = Attributes::of(&field.attrs);
            if own.is_conditional() && holds.is_none() || own.is_undecided {
                packer.give_up(Unknown::because(place, format!("`{name}` depends on a condition")));
            }
            let ty = self.ty(context, &field.ty).map(|ty| match is_encase {
                true => Type { size: own.size.unwrap_or(ty.size), align: own.align.unwrap_or(ty.align), ..ty },
                false => Type { align: ty.align.min(attributes.packed.unwrap_or(u64::MAX)), ..ty },
            });
            let declaration = field.ident.as_ref().map(|_| self.with_comma(self.place(scope, field)));
            let placed = packer.place(ty, place);
            members.push(Member { name, type_name: self.source(scope, &field.ty), place, declaration, placed });
        }

        let first = if let syn::Visibility::Inherited = item.vis { item.struct_token.span } else { item.vis.span() };
        let start = Location { range: TextRange::empty(self.items.locate(scope, first).range.start()), ..place };
        let extent = packer.finish(attributes.align.filter(|_| !is_encase).unwrap_or(1));
        let names = vec![item.ident.unraw().to_string()];
        Record { scope: Vec::new(), names, place, start, representation, binding, members, extent, switched: None }
    }

    /// Why it is not clear which bytes the struct gives to the GPU.
    fn doubt_about_upload(
        &mut self,
        context: Context<'a>,
        attributes: &Attributes,
        fields: &[&'a syn::Field],
    ) -> Option<&'static str> {
        if attributes.derives_as_bind_group {
            let mut bindings: Vec<_> = fields.iter().map(|field| Attributes::of(&field.attrs).uniform).collect();
            bindings.dedup();
            // A lone member is bound as it is, with no struct around it.
            let is_wrapper = matches!(fields, [only] if matches!(self.ty(context, &only.ty), Ok(Type { form: Form::Record(_), .. })));
            return (bindings.len() != 1 || is_wrapper).then_some("its members are not those of one uniform buffer");
        }
        if !(attributes.derives_shader_type && attributes.derives_pod) {
            return None;
        }
        let [by_encase, by_bytemuck] = [true, false].map(|is_encase| {
            let mut packer = Packer::new();
            let mut place = |field: &&'a syn::Field| {
                packer.place(self.ty(Context { is_encase, ..context }, &field.ty), self.place(context.scope, field))
            };
            fields.iter().map_while(|field| Some(place(field).ok()?.0)).collect::<Vec<_>>()
        });
        let differ = by_encase.iter().zip(&by_bytemuck).any(|(a, b)| a != b);
        differ.then_some("it derives both `ShaderType` and `Pod`, which lay it out differently")
    }

    fn with_comma(&self, field: Location) -> Location {
        let rest = &field.file.text(self.items.db)[usize::from(field.range.end())..];
        let width = rest.trim_start().strip_prefix(',').map_or(0, |after| rest.len() - after.len());
        Location {
            range: field.range.cover_offset(field.range.end() + crate::base::text::TextSize::new(width as u32)),
            ..field
        }
    }

    pub fn ty(&mut self, context: Context<'a>, ty: &'a syn::Type) -> Known<Type> {
        if self.depth >= MAX_DEPTH {
            return Err(Unknown::because(
                self.place(context.scope, ty),
                format!("its types nest more than {MAX_DEPTH} deep"),
            ));
        }
        self.depth += 1;
        let found = match ty {
            syn::Type::Paren(inner) => self.ty(context, &inner.elem).map(Some),
            syn::Type::Slice(slice) => self.ty(context, &slice.elem).map(|element| Some(element.array(0))),
            syn::Type::Array(array) => self.array(context, array).map(Some),
            syn::Type::Path(path) if path.qself.is_none() => self.named(context, &path.path),
            _ => Ok(None),
        };
        self.depth -= 1;
        found?.ok_or_else(|| Unknown::of_type(self.place(context.scope, ty), &self.source(context.scope, ty)))
    }

    fn array(&mut self, context: Context<'a>, array: &'a syn::TypeArray) -> Known<Type> {
        let element = self.ty(context, &array.elem)?;
        let length = self.constant(context, &array.len).and_then(|length| length.try_into().ok());
        let reason = || format!("the value of `{}` is not known", self.source(context.scope, &array.len));
        Ok(element.array(length.ok_or_else(|| Unknown::because(self.place(context.scope, &array.len), reason()))?))
    }

    pub fn named(&mut self, context: Context<'a>, path: &'a syn::Path) -> Known<Option<Type>> {
        let names = segments(path);
        if !self.configured.is_empty() {
            let mut spellings =
                [self.source(context.scope, path), names.join("::")].into_iter().chain(names.last().cloned());
            if let Some(configured) = spellings.find_map(|name| self.configured.get(&name)) {
                return Ok(Some(Type::configured(configured)));
            }
        }
        if context.owner.is_some_and(|owner| owner.generics.type_params().any(|one| path.is_ident(&one.ident))) {
            return Ok(None);
        }
        let is_primitive = matches!(&names[..], [only] if only != "f16" && library::primitive(only).is_some());
        let sought = if is_primitive { Sought::Nearby } else { context.sought };
        let mut found = self.items.find(context.scope, &names, sought);
        if let Found::Outside(paths) = &found {
            if let Some(known) = self.in_library(context, path, paths) {
                return Ok(Some(known));
            }
            found = self.items.find_in_workspace(context.scope, paths, sought);
        }
        match found {
            Found::Local(scope, Meaning::Struct(item)) => {
                let Some(record) = self.record(scope, item) else {
                    return Err(Unknown::because(
                        self.place(context.scope, path),
                        format!("`{}` holds itself", item.ident),
                    ));
                };
                if (record.representation == Representation::Encase) != context.is_encase {
                    let reason = format!("only one of `{}` and its holder derives `ShaderType`", item.ident);
                    return Err(Unknown::because(self.place(context.scope, path), reason));
                }
                Type::record(&record).map(Some)
            }
            Found::Local(_, Meaning::Enum(item)) => {
                let Attributes { integer, is_ordered, align, .. } = Attributes::of(&item.attrs);
                let is_plain = align.is_none() && item.variants.iter().all(|variant| variant.fields.is_empty());
                let integer = integer.as_deref().or(is_ordered.then_some("i32"));
                Ok(integer.filter(|_| is_plain).and_then(library::primitive))
            }
            Found::Local(scope, Meaning::Alias(target)) => {
                let key = (std::ptr::from_ref(target), context.is_encase);
                let known = self.aliases.get(&key).cloned();
                let ty = known
                    .unwrap_or_else(|| self.ty(Context { is_encase: context.is_encase, ..Context::at(scope) }, target));
                self.aliases.insert(key, ty.clone());
                ty.map(Some)
            }
            Found::Local(..) => Ok(None),
            Found::Outside(paths) => Ok(self.in_library(context, path, &paths)),
        }
    }

    /// `paths` are what the `written` one may stand for.
    fn in_library(&mut self, context: Context<'a>, written: &'a syn::Path, paths: &[Vec<String>]) -> Option<Type> {
        let has_candidates = |_: &&GenericArgument| !paths.is_empty();
        let arguments = generic_arguments(written).filter(has_candidates).map_while(|one| self.argument(context, one));
        let arguments: Vec<_> = arguments.collect();
        let known = paths.iter().find_map(|path| library::lookup(path, &arguments, context.is_encase, self.glam));
        known.or_else(|| library::primitive(&paths.iter().find(|path| path.len() == 1)?[0]))
    }

    fn argument(&mut self, context: Context<'a>, argument: &'a GenericArgument) -> Option<Argument> {
        let number = match argument {
            GenericArgument::Const(value) => self.constant(context, value),
            GenericArgument::Type(ty) => match (self.ty(context, ty), ty) {
                (Ok(ty), _) => return Some(Argument::Type(ty)),
                (Err(_), syn::Type::Path(path)) => self.named_constant(context, &path.path),
                _ => None,
            },
            _ => None,
        };
        Some(Argument::Number(number?.try_into().ok()?))
    }

    fn constant(&mut self, context: Context<'a>, expression: &'a Expr) -> Option<i128> {
        if let Some(known) = self.constants.get(&std::ptr::from_ref(expression)) {
            return *known;
        }
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let value = self.evaluate(context, expression);
        self.depth -= 1;
        self.constants.insert(expression, value);
        value
    }

    fn evaluate(&mut self, context: Context<'a>, expression: &'a Expr) -> Option<i128> {
        match expression {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Paren(inner) => self.constant(context, &inner.expr),
            Expr::Block(block) => match block.block.stmts.as_slice() {
                [syn::Stmt::Expr(only, None)] => self.constant(context, only),
                _ => None,
            },
            Expr::Cast(cast) => {
                let bits = library::primitive(&self.source(context.scope, &cast.ty)).map_or(32, |ty| ty.size * 8);
                self.constant(context, &cast.expr).filter(|value| (0..1 << (bits - 1)).contains(value))
            }
            Expr::Binary(binary) => {
                let (left, right) = (self.constant(context, &binary.left)?, self.constant(context, &binary.right)?);
                arithmetic(left, &self.source(context.scope, &binary.op), right)
            }
            Expr::Path(path) if path.qself.is_none() => self.named_constant(context, &path.path),
            Expr::Call(call) if call.args.is_empty() => {
                let Expr::Path(function) = &*call.func else { return None };
                let GenericArgument::Type(ty) = generic_arguments(&function.path).next()? else { return None };
                let ty = self.ty(Context { is_encase: false, ..context }, ty).ok()?;
                (function.path.segments.last()?.ident == "size_of").then_some(ty.size.into())
            }
            _ => None,
        }
    }

    fn named_constant(&mut self, context: Context<'a>, path: &syn::Path) -> Option<i128> {
        let mut names = segments(path);
        if let Some(owner) = context.owner {
            if owner.generics.const_params().any(|one| path.is_ident(&one.ident)) {
                return None;
            }
            if names.first()? == "Self" {
                names[0] = owner.ident.unraw().to_string();
            }
        }
        let found = match self.items.find(context.scope, &names, context.sought) {
            Found::Outside(paths) => self.items.find_in_workspace(context.scope, &paths, context.sought),
            local => local,
        };
        let Found::Local(_, Meaning::Constant(scope, value)) = found else { return None };
        self.constant(Context::at(scope), value)
    }
}
