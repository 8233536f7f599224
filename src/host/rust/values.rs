//! Evaluates the constant parts of the Rust that builds wgpu's descriptors.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Pat, Stmt, Token};
use typed_arena::Arena;

use super::attributes::Attributes;
use super::items::{Function, Meaning, ScopeId, name, segments};
use super::paths::{Found, Sought};
use super::types::{Context, Resolver, generic_arguments};
use crate::base::db::Location;
use crate::base::system::normalize;
use crate::host::model::{Form, MAX_DEPTH, Record, Representation, Type};
use crate::host::pipeline::descriptors;
use crate::host::pipeline::formats::VertexFormat;
use crate::host::pipeline::model::stage_bit;
use crate::host::pipeline::value::{Field, Kind, MAX_STEPS, Object, Value};

/// wgpu's enums whose variants a descriptor names.
const ENUMS: [&str; 9] = [
    "BindingType",
    "BufferBindingType",
    "SamplerBindingType",
    "ShaderSource",
    "StorageTextureAccess",
    "TextureFormat",
    "TextureSampleType",
    "TextureViewDimension",
    "VertexFormat",
];

/// These methods and functions give what they are given, in another type.
const CONVERSIONS: [&str; 9] =
    ["into", "clone", "to_vec", "to_owned", "to_string", "as_ref", "as_slice", "unwrap", "try_into"];
const WRAPPERS: [(&str, &str); 6] = [
    ("Cow", "Borrowed"),
    ("Cow", "Owned"),
    ("Cow", "from"),
    ("BufferSize", "new"),
    ("NonZeroU64", "new"),
    ("NonZero", "new"),
];

pub struct Evaluator<'r, 'a> {
    pub resolver: &'r mut Resolver<'a>,
    /// Holds the arguments of macros, which the file's tree has only as tokens.
    expressions: &'a Arena<Expr>,
    pub scope: ScopeId,
    /// The variables in scope. A later one shadows an earlier.
    pub locals: Vec<(String, Value)>,
    constants: FxHashMap<*const Expr, Value>,
    depth: usize,
    steps: usize,
}

fn is_conditional(attributes: &[syn::Attribute]) -> bool {
    let attributes = Attributes::of(attributes);
    attributes.is_conditional() || attributes.is_for_tests
}

/// The name that a pattern gives to a whole value that can never change.
pub fn constant_name(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Ident(plain) if plain.mutability.is_none() && plain.subpat.is_none() => Some(name(&plain.ident)),
        Pat::Type(typed) => constant_name(&typed.pat),
        _ => None,
    }
}

/// The variables that a call starts with. `None` unless each parameter is a plain name.
pub fn parameters(function: Function<'_>, arguments: Vec<Value>) -> Option<Vec<(String, Value)>> {
    let parameter = |(parameter, value): (&syn::FnArg, Value)| match parameter {
        syn::FnArg::Typed(typed) => Some((constant_name(&typed.pat)?, value)),
        syn::FnArg::Receiver(_) => None,
    };
    function.signature.inputs.iter().zip(arguments).map(parameter).collect()
}

impl<'r, 'a> Evaluator<'r, 'a> {
    pub fn new(resolver: &'r mut Resolver<'a>, expressions: &'a Arena<Expr>) -> Self {
        Self {
            resolver,
            expressions,
            scope: 0,
            locals: Vec::new(),
            constants: FxHashMap::default(),
            depth: 0,
            steps: 0,
        }
    }

    pub fn place(&self, syntax: &impl Spanned) -> Location {
        self.resolver.place(self.scope, syntax)
    }

    pub fn value(&mut self, expression: &'a Expr) -> Value {
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        let value = if self.depth > MAX_DEPTH || self.steps > MAX_STEPS { None } else { self.evaluate(expression) };
        self.depth -= 1;
        // An unknown value is never blamed, and finding the span of a long expression is slow.
        value.unwrap_or_else(|| self.unknown())
    }

    pub fn unknown(&self) -> Value {
        Kind::Unknown.at(Location { file: self.resolver.items.file_of(self.scope), range: Default::default() })
    }

    /// Brings a `let` into scope. `None` if it is not a plain name for a value.
    pub fn bind(&mut self, local: &'a syn::Local) -> Option<()> {
        let name = constant_name(&local.pat).filter(|_| !is_conditional(&local.attrs))?;
        let value = self.value(&local.init.as_ref()?.expr);
        self.locals.push((name, value));
        Some(())
    }

    /// Evaluates in another function or constant, where only `locals` are in scope.
    fn elsewhere<T>(&mut self, scope: ScopeId, locals: Vec<(String, Value)>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.scope, scope), std::mem::replace(&mut self.locals, locals));
        let result = work(self);
        (self.scope, self.locals) = outer;
        result
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Option<Value> {
        let kind = match expression {
            Expr::Paren(inner) => return Some(self.value(&inner.expr)),
            Expr::Reference(inner) if inner.mutability.is_none() => return Some(self.value(&inner.expr)),
            Expr::Cast(cast) => {
                return Some(self.value(&cast.expr)).filter(|it| it.number().is_some_and(|it| it < 1 << 31));
            }
            Expr::Block(block) if block.label.is_none() => return self.block(&block.block),
            Expr::Path(path) if path.qself.is_none() => return self.named(&path.path),
            Expr::Call(call) => return self.call(call),
            Expr::MethodCall(call) => return self.method(call),
            Expr::Macro(call) => self.macro_call(&call.mac)?,
            Expr::Array(array) => self.list(array.elems.iter())?,
            Expr::Struct(literal) => self.object(literal)?,
            Expr::Lit(literal) => match &literal.lit {
                syn::Lit::Int(number) => Kind::Number(number.base10_parse().ok()?),
                syn::Lit::Bool(truth) => Kind::Bool(truth.value),
                syn::Lit::Str(text) => Kind::Text(text.value().into()),
                _ => return None,
            },
            Expr::Binary(binary) => {
                let (left, right) = (self.value(&binary.left), self.value(&binary.right));
                Kind::arithmetic(&left, &self.resolver.source(self.scope, &binary.op), &right)?
            }
            _ => return None,
        };
        Some(kind.at(self.place(expression)))
    }

    /// Only a block of constant `let`s and a result, in which nothing can return early.
    fn block(&mut self, block: &'a syn::Block) -> Option<Value> {
        let (last, others) = block.stmts.split_last()?;
        let outer = self.locals.len();
        let is_plain = others.iter().all(|statement| match statement {
            Stmt::Local(local) => !super::walk::may_return(statement) && self.bind(local).is_some(),
            other => matches!(other, Stmt::Item(syn::Item::Use(_))),
        });
        let value = match last {
            Stmt::Expr(result, None) if is_plain => Some(self.value(result)),
            _ => None,
        };
        self.locals.truncate(outer);
        value
    }

    fn list(&mut self, items: impl Iterator<Item = &'a Expr> + Clone) -> Option<Kind> {
        // An element that a `cfg` removes moves those after it.
        let is_decided = |item: &Expr| !self.resolver.text_at(self.place(item)).starts_with('#');
        items.clone().all(is_decided).then(|| Kind::List(items.map(|item| self.value(item)).collect()))
    }

    fn object(&mut self, literal: &'a syn::ExprStruct) -> Option<Kind> {
        let base = literal.rest.as_ref().map(|rest| self.value(rest));
        let mut object = match &base {
            Some(base) => base.object().cloned().unwrap_or(Object { is_open: true, ..Object::default() }),
            None => Object::default(),
        };
        object.name = name(&literal.path.segments.last()?.ident);
        for field in &literal.fields {
            let syn::Member::Named(ident) = &field.member else { return None };
            let value = if is_conditional(&field.attrs) { self.unknown() } else { self.value(&field.expr) };
            object.fields.push(Field { name: name(ident), place: self.place(ident), value });
        }
        Some(Kind::Object(Arc::new(object)))
    }

    fn named(&mut self, path: &'a syn::Path) -> Option<Value> {
        let names = segments(path);
        let kind = match &names.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [only] if let Some((_, value)) = self.locals.iter().rev().find(|(name, _)| name == only) => {
                return Some(value.clone());
            }
            ["None"] => Kind::Nothing,
            [.., "ShaderStages", "VERTEX_FRAGMENT"] => Kind::Number(stage_bit("vertex")? | stage_bit("fragment")?),
            [.., "ShaderStages", "NONE"] => Kind::Number(0),
            [.., "ShaderStages", stage] => Kind::Number(stage_bit(stage)?),
            [.., owner, variant] if ENUMS.contains(owner) => Kind::object::<usize>(variant, []),
            // A variable that we do not follow has a name in lower case, and is not worth a search.
            [only] if !only.contains(char::is_uppercase) => return None,
            _ => return self.constant(&names),
        };
        Some(kind.at(self.place(path)))
    }

    fn constant(&mut self, names: &[String]) -> Option<Value> {
        let Some(Meaning::Constant(scope, value)) = self.find(names, Sought::Item) else { return None };
        if !self.constants.contains_key(&std::ptr::from_ref(value)) {
            let evaluated = self.elsewhere(scope, Vec::new(), |this| this.value(value));
            self.constants.insert(value, evaluated);
        }
        self.constants.get(&std::ptr::from_ref(value)).cloned()
    }

    fn find(&mut self, names: &[String], sought: Sought) -> Option<Meaning<'a>> {
        let found = match self.resolver.items.find(self.scope, names, sought) {
            Found::Outside(paths) => self.resolver.items.find_in_workspace(self.scope, &paths, sought),
            local => local,
        };
        if let Found::Local(_, meaning) = found { Some(meaning) } else { None }
    }

    fn call(&mut self, call: &'a syn::ExprCall) -> Option<Value> {
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = &*call.func else { return None };
        let names = segments(path);
        let kind = match (&names.iter().map(String::as_str).collect::<Vec<_>>()[..], call.args.first()) {
            (["Some"], Some(inner)) => return Some(self.value(inner)),
            ([.., owner, function], Some(inner)) if WRAPPERS.contains(&(*owner, *function)) => {
                return Some(self.value(inner));
            }
            ([.., owner, variant], Some(inner)) if ENUMS.contains(owner) && variant.starts_with(char::is_uppercase) => {
                Kind::object(variant, [(0, self.value(inner))])
            }
            ([.., "size_of"], None) => {
                let syn::GenericArgument::Type(ty) = generic_arguments(path).next()? else { return None };
                size_of(self.resolver.ty(Context::at(self.scope), ty).ok()?)?
            }
            _ => {
                let function = self.callee(call)?;
                let arguments = call.args.iter().map(|argument| self.value(argument)).collect();
                self.result_of(function, arguments)?.kind
            }
        };
        Some(kind.at(self.place(call)))
    }

    pub fn callee(&mut self, call: &syn::ExprCall) -> Option<Function<'a>> {
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = &*call.func else { return None };
        let names = segments(path);
        if matches!(&names[..], [only] if self.locals.iter().any(|(name, _)| name == only)) {
            return None;
        }
        if let Meaning::Function(function) = self.find(&names, Sought::Function)? { Some(function) } else { None }
    }

    pub fn result_of(&mut self, function: Function<'a>, arguments: Vec<Value>) -> Option<Value> {
        let locals = parameters(function, arguments)?;
        self.elsewhere(function.scope, locals, |this| this.block(function.body))
    }

    fn method(&mut self, call: &'a syn::ExprMethodCall) -> Option<Value> {
        let method = name(&call.method);
        match (call.args.first(), call.args.len()) {
            (None, _) if CONVERSIONS.contains(&method.as_str()) => Some(self.value(&call.receiver)),
            (None, _) if method == "size" => {
                let format = VertexFormat::of_webgpu(self.value(&call.receiver).object()?.name.as_str())?;
                Some(Kind::Number(format.size()).at(self.place(call)))
            }
            (Some(other), 1) if method == "union" => {
                Some(Kind::arithmetic(&self.value(&call.receiver), "|", &self.value(other))?.at(self.place(call)))
            }
            (Some(descriptor), 1) if descriptors::is_constructor(&method) => {
                Some(descriptors::constructed(&method, self.place(&call.method), &self.value(descriptor)))
            }
            _ => None,
        }
    }

    /// Where they are a list of expressions.
    pub fn macro_arguments(&self, call: &syn::Macro) -> Option<&'a [Expr]> {
        let parsed = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(call.tokens.clone()).ok()?;
        Some(self.expressions.alloc_extend(parsed))
    }

    fn macro_call(&mut self, call: &'a syn::Macro) -> Option<Kind> {
        let file = || {
            let (relative, own) =
                (call.parse_body::<syn::LitStr>().ok()?.value(), self.resolver.items.file_of(self.scope));
            Some(Kind::File(normalize(&own.path(self.resolver.items.db).parent()?.join(relative))))
        };
        match name(&call.path.segments.last()?.ident).as_str() {
            "vec" => self.list(self.macro_arguments(call)?.iter()),
            "include_str" => file(),
            "include_wgsl" => Some(descriptors::module_of_file(file()?.at(self.place(call)))),
            "vertex_attr_array" => self.attribute_array(call),
            "offset_of" => {
                let [Expr::Path(owner), Expr::Path(member)] = self.macro_arguments(call)? else { return None };
                let record = ordered(&self.resolver.named(Context::at(self.scope), &owner.path).ok()??)?;
                let wanted = name(member.path.get_ident()?);
                Some(Kind::Number(record.members.iter().find(|it| it.name == wanted)?.placed.as_ref().ok()?.0))
            }
            _ => None,
        }
    }

    /// `0 => Float32x3, 1 => Uint32`, packed tightly.
    fn attribute_array(&mut self, call: &syn::Macro) -> Option<Kind> {
        let pair = |input: syn::parse::ParseStream<'_>| {
            Ok((input.parse::<Expr>()?, input.parse::<Token![=>]>().and_then(|_| input.parse::<syn::Ident>())?))
        };
        let all = |input: syn::parse::ParseStream<'_>| input.parse_terminated(pair, Token![,]);
        let (mut offset, mut attributes) = (0, Vec::new());
        for (location, format) in all.parse2(call.tokens.clone()).ok()? {
            let (end, format) = (self.place(&format), name(&format));
            let place = Location { range: self.place(&location).range.cover(end.range), ..end };
            let fields = [
                ("shader_location", self.value(self.expressions.alloc(location))),
                ("offset", Kind::Number(offset).at(place)),
                ("format", Kind::Text(format.as_str().into()).at(end)),
            ];
            attributes.push(Kind::object("VertexAttribute", fields).at(place));
            offset += VertexFormat::of_webgpu(&format)?.size();
        }
        Some(Kind::List(attributes.into()))
    }
}

/// The struct that a type is, if its layout in memory is fixed.
fn ordered(ty: &Type) -> Option<Arc<Record>> {
    let Form::Record(record) = &ty.form else { return None };
    matches!(record.representation, Representation::C | Representation::Lone).then(|| record.clone())
}

fn size_of(ty: Type) -> Option<Kind> {
    match (&ty.form, &ty.innermost_element().form) {
        (Form::Record(_), _) => Some(Kind::SizeOf(ty.size, ordered(&ty)?)),
        (_, Form::Record(_)) => ordered(ty.innermost_element()).map(|_| Kind::Number(ty.size)),
        _ => Some(Kind::Number(ty.size)),
    }
}
