//! Lays out Rust types, and evaluates the constants in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, GenericArgument, ItemStruct, PathArguments};

use super::attributes::Attributes;
use super::glam::Glam;
use super::items::{Found, Items, Meaning, ScopeId, segments};
use super::library::{self, Argument};
use super::locate;
use crate::base::config::HostType;
use crate::base::db::{File, Location};
use crate::base::text::TextRange;
use crate::host::model::{Form, Known, MAX_DEPTH, Member, Packer, Record, Representation, Type, Unknown, arithmetic};

#[derive(Clone, Copy)]
struct Context<'a> {
    scope: ScopeId,
    is_encase: bool,
    /// The struct whose field this is.
    owner: Option<&'a ItemStruct>,
}

pub struct Resolver<'a> {
    file: File,
    text: &'a str,
    items: &'a Items<'a>,
    configured: &'a BTreeMap<String, HostType>,
    glam: Glam,
    /// `None` while the struct is being laid out.
    records: FxHashMap<*const ItemStruct, Option<Arc<Record>>>,
    aliases: FxHashMap<(*const syn::Type, bool), Known<Type>>,
    constants: FxHashMap<*const Expr, Option<i128>>,
    depth: usize,
}

fn generic_arguments(path: &syn::Path) -> impl Iterator<Item = &GenericArgument> {
    let brackets = path.segments.last().and_then(|last| match &last.arguments {
        PathArguments::AngleBracketed(brackets) => Some(&brackets.args),
        _ => None,
    });
    brackets.into_iter().flatten()
}

impl<'a> Resolver<'a> {
    pub fn new(
        file: File,
        text: &'a str,
        items: &'a Items<'a>,
        configured: &'a BTreeMap<String, HostType>,
        glam: Glam,
    ) -> Self {
        let (records, aliases, constants) = Default::default();
        Self { file, text, items, configured, glam, records, aliases, constants, depth: 0 }
    }

    pub fn records(mut self) -> Vec<Arc<Record>> {
        self.items.structs.iter().filter_map(|&(scope, item)| self.record(scope, item)).collect()
    }

    fn place(&self, syntax: &impl Spanned) -> Location {
        locate(self.file, syntax.span())
    }

    fn source(&self, syntax: &impl Spanned) -> String {
        self.text.get(syntax.span().byte_range()).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// `None` for a struct that holds itself.
    fn record(&mut self, scope: ScopeId, item: &'a ItemStruct) -> Option<Arc<Record>> {
        if let Some(known) = self.records.get(&std::ptr::from_ref(item)) {
            return known.clone();
        }
        self.records.insert(item, None);
        let (attributes, place) = (Attributes::of(&item.attrs), self.place(&item.ident));
        let representation = match attributes {
            Attributes { derives_shader_type: true, .. } | Attributes { derives_as_bind_group: true, .. } => {
                Representation::Encase
            }
            Attributes { is_ordered: false, is_undecided: false, .. } if item.fields.len() > 1 => {
                Representation::Unspecified
            }
            _ => Representation::C,
        };
        let is_encase = representation == Representation::Encase;
        let mut packer = Packer::new();
        if attributes.is_undecided && !is_encase {
            packer.give_up(Unknown::because(place, format!("the `repr` of `{}` depends on a condition", item.ident)));
        }

        let (context, mut members) = (Context { scope, is_encase, owner: Some(item) }, Vec::new());
        let is_uploaded = |field: &&syn::Field| {
            let own = Attributes::of(&field.attrs);
            !own.is_for_tests && (own.uniform.is_some() || !attributes.derives_as_bind_group)
        };
        let fields: Vec<_> = item.fields.iter().filter(is_uploaded).collect();
        if let Some(doubt) = self.doubt_about_upload(context, &attributes, &fields) {
            packer.give_up(Unknown::because(place, doubt));
        }
        for (index, field) in fields.into_iter().enumerate() {
            let name = field.ident.as_ref().map_or(index.to_string(), |ident| ident.unraw().to_string());
            let place = field.ident.as_ref().map_or_else(|| self.place(&field.ty), |ident| self.place(ident));
            let own = Attributes::of(&field.attrs);
            if own.is_conditional || own.is_undecided {
                packer.give_up(Unknown::because(place, format!("`{name}` depends on a condition")));
            }
            let ty = self.ty(context, &field.ty).map(|ty| match is_encase {
                true => Type { size: own.size.unwrap_or(ty.size), align: own.align.unwrap_or(ty.align), ..ty },
                false => Type { align: ty.align.min(attributes.packed.unwrap_or(u64::MAX)), ..ty },
            });
            let declaration = field.ident.as_ref().map(|_| self.with_comma(self.place(field)));
            let placed = packer.place(ty, place);
            members.push(Member { name, type_name: self.source(&field.ty), place, declaration, placed });
        }

        let first = if let syn::Visibility::Inherited = item.vis { item.struct_token.span } else { item.vis.span() };
        let start = Location { range: TextRange::empty(locate(self.file, first).range.start()), ..place };
        let extent = packer.finish(attributes.align.filter(|_| !is_encase).unwrap_or(1));
        let names = vec![item.ident.unraw().to_string()];
        let record = Arc::new(Record { scope: Vec::new(), names, place, start, representation, members, extent });
        self.records.insert(item, Some(record.clone()));
        Some(record)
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
                packer.place(self.ty(Context { is_encase, ..context }, &field.ty), self.place(field))
            };
            fields.iter().map_while(|field| Some(place(field).ok()?.0)).collect::<Vec<_>>()
        });
        let differ = by_encase.iter().zip(&by_bytemuck).any(|(a, b)| a != b);
        differ.then_some("it derives both `ShaderType` and `Pod`, which lay it out differently")
    }

    fn with_comma(&self, field: Location) -> Location {
        let rest = &self.text[usize::from(field.range.end())..];
        let width = rest.trim_start().strip_prefix(',').map_or(0, |after| rest.len() - after.len());
        Location {
            range: field.range.cover_offset(field.range.end() + crate::base::text::TextSize::new(width as u32)),
            ..field
        }
    }

    fn ty(&mut self, context: Context<'a>, ty: &'a syn::Type) -> Known<Type> {
        if self.depth >= MAX_DEPTH {
            return Err(Unknown::because(self.place(ty), format!("its types nest more than {MAX_DEPTH} deep")));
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
        found?.ok_or_else(|| Unknown::of_type(self.place(ty), &self.source(ty)))
    }

    fn array(&mut self, context: Context<'a>, array: &'a syn::TypeArray) -> Known<Type> {
        let element = self.ty(context, &array.elem)?;
        let length = self.constant(context, &array.len).and_then(|length| length.try_into().ok());
        let reason = || format!("the value of `{}` is not known", self.source(&array.len));
        Ok(element.array(length.ok_or_else(|| Unknown::because(self.place(&array.len), reason()))?))
    }

    fn named(&mut self, context: Context<'a>, path: &'a syn::Path) -> Known<Option<Type>> {
        let names = segments(path);
        if !self.configured.is_empty() {
            let mut spellings = [self.source(path), names.join("::")].into_iter().chain(names.last().cloned());
            if let Some(configured) = spellings.find_map(|name| self.configured.get(&name)) {
                return Ok(Some(Type::configured(configured)));
            }
        }
        if context.owner.is_some_and(|owner| owner.generics.type_params().any(|one| path.is_ident(&one.ident))) {
            return Ok(None);
        }
        match self.items.find(context.scope, &names) {
            Found::Local(scope, Meaning::Struct(item)) => {
                let Some(record) = self.record(scope, item) else {
                    return Err(Unknown::because(self.place(path), format!("`{}` holds itself", item.ident)));
                };
                if (record.representation == Representation::Encase) != context.is_encase {
                    let reason = format!("only one of `{}` and its holder derives `ShaderType`", item.ident);
                    return Err(Unknown::because(self.place(path), reason));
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
                let ty = known.unwrap_or_else(|| self.ty(Context { scope, owner: None, ..context }, target));
                self.aliases.insert(key, ty.clone());
                ty.map(Some)
            }
            Found::Local(..) => Ok(None),
            Found::Outside(paths) => {
                let arguments = generic_arguments(path).map_while(|one| self.argument(context, one));
                let arguments: Vec<_> = arguments.collect();
                let in_library =
                    paths.iter().find_map(|path| library::lookup(path, &arguments, context.is_encase, self.glam));
                Ok(in_library.or_else(|| library::primitive(&paths.iter().find(|path| path.len() == 1)?[0])))
            }
        }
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
                let bits = library::primitive(&self.source(&cast.ty)).map_or(32, |ty| ty.size * 8);
                self.constant(context, &cast.expr).filter(|value| (0..1 << (bits - 1)).contains(value))
            }
            Expr::Binary(binary) => {
                let (left, right) = (self.constant(context, &binary.left)?, self.constant(context, &binary.right)?);
                arithmetic(left, &self.source(&binary.op), right)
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
        let Found::Local(scope, Meaning::Constant(value)) = self.items.find(context.scope, &names) else { return None };
        self.constant(Context { scope, owner: None, ..context }, value)
    }
}
