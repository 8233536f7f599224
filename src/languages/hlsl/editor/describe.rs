//! What hover shows.

use super::signatures::{declared_signature, intrinsic_signature, one_line};
use super::{View, first_declaration};
use crate::base::db::Span;
use crate::base::text::{TextRange, TextSize};
use crate::languages::Description;
use crate::languages::c_family::editing;
use crate::languages::c_family::source::Kind;
use crate::languages::hlsl::builtins::{self, Domain};
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::check::facts::{Reference, Target};
use crate::languages::hlsl::reflection;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind};
use crate::languages::hlsl::types::{Item, Scalar, Type, Value};

impl View<'_> {
    pub fn describe(&self, offset: TextSize) -> Option<Description> {
        let region = self.region(TextRange::empty(offset));
        let is_here = |span: Span| {
            region.touches(span) && self.range_of(Some(span)).is_some_and(|it| it.contains_inclusive(offset))
        };
        let macros = &self.unit.macros;
        let mut found = editing::macro_definitions(macros)
            .find(|(span, _)| is_here(*span))
            .map(|(span, it)| editing::describe_macro(self.db, span, it));
        self.visit(&region, |checked| {
            let used = editing::macro_uses(checked.notes, macros).find(|(span, _)| is_here(*span));
            found = found.take().or_else(|| used.map(|(span, used)| editing::describe_macro(self.db, span, used)));
            let is_meant = |it: &&Reference| it.name.loc.in_macro.is_none() && it.name.loc.span.is_some_and(is_here);
            if let Some(reference) = checked.facts.references.iter().find(is_meant).filter(|_| found.is_none()) {
                found = Some(self.describe_reference(checked.checker, reference));
            }
        });
        found.or_else(|| self.describe_word(offset))
    }

    /// An attribute or a semantic.
    fn describe_word(&self, offset: TextSize) -> Option<Description> {
        let word = editing::lexemes(self.db, self.file, TextRange::at(offset, 1.into()))
            .into_iter()
            .find(|it| it.kind == Kind::Word)?;
        let before = editing::lexemes_before(self.db, self.file, word.range.start());
        let (signature, docs) = match before.last()?.kind {
            Kind::Colon => builtins::system_value(word.text).map(|it| (it.name.to_owned(), it.description))?,
            Kind::Scope => builtins::attribute_named(&format!("vk::{}", word.text))
                .map(|it| (format!("[[{}]]", it.name), it.description))?,
            Kind::OpenBracket => {
                builtins::attribute_named(word.text).map(|it| (format!("[{}]", it.name), it.description))?
            }
            _ => return None,
        };
        Some(Description {
            span: Some(self.file.span_of(self.db, word.range)),
            signature,
            docs: Some(docs.into()),
            ..Description::default()
        })
    }

    /// The comment above a declaration and its attributes.
    pub(super) fn comment_on(&self, checker: &Checker<'_>, id: DeclId) -> Option<String> {
        let decl = checker.decl(id);
        let start = decl.attributes.first().map_or(decl.loc, |first| first.name.loc);
        let has_own_line = decl.variable().is_none_or(|variable| !variable.is_parameter);
        editing::comment_on(self.db, start.span.filter(|_| has_own_line)?.locate(self.db)?)
    }

    fn describe_reference(&self, checker: &mut Checker<'_>, reference: &Reference) -> Description {
        let mut description = Description { span: reference.name.loc.span, ..Description::default() };
        let content = reference.ty.innermost().as_object().map_or(&reference.ty, |object| &object.element);
        let record =
            if let Type::Struct(item) | Type::Enum(item) = content.innermost() { Some(item.decl) } else { None };
        description.type_declaration = record.and_then(|id| checker.decl(id).name.loc.span);
        match &reference.target {
            Target::BuiltinType => description.signature = checker.type_name(&reference.ty),
            Target::BuiltinValue => description.signature = checker.declarator(&reference.ty, &reference.name.text),
            Target::Intrinsic(intrinsic, this) => {
                let signature = intrinsic_signature(checker, intrinsic, this.as_deref());
                (description.signature, description.docs) = (one_line(&signature), signature.docs);
                let prototype = intrinsic.prototype();
                if prototype.domain != Domain::Any {
                    description.notes.push(format!("It works on {}.", prototype.domain.describe()));
                }
                let result = checker.type_name(&reference.ty);
                if reference.ty.is_known() && !description.signature.starts_with(&format!("{result} ")) {
                    description.notes.push(format!("Here it gives `{result}`."));
                }
            }
            Target::Decl(item) => {
                description.signature = declaration_text(checker, item, &reference.ty, reference.value);
                let first = first_declaration(checker, item);
                description.docs = self.comment_on(checker, item.decl).or_else(|| self.comment_on(checker, first));
                self.add_reflection(checker, item.decl, record, &mut description);
            }
        }
        description
    }

    /// `record` is the struct that is, or lies in, the declaration's type.
    fn add_reflection(&self, checker: &Checker<'_>, id: DeclId, record: Option<DeclId>, description: &mut Description) {
        let (decl, layouts_of) = (checker.decl(id), |id| reflection::layouts_of(self.db, self.unit, id));
        let is_buffer = |id: DeclId| matches!(checker.decl(id).kind, DeclKind::Buffer { .. });
        if checker.is_uniform(id) || is_buffer(id) {
            let all = reflection::bindings(self.db, self.unit.file).iter();
            description.bindings =
                all.filter(|it| Some(it.span) == decl.name.loc.span).map(|it| it.binding.clone()).collect();
        }
        if decl.variable().is_some() && (checker.decl(decl.parent).is_struct() || is_buffer(decl.parent)) {
            (description.layouts, description.member) = (layouts_of(decl.parent), Some(decl.name.text.as_str().into()));
        } else if decl.is_type() || is_buffer(id) {
            description.layouts = layouts_of(id);
        } else if let Some(record) = record.filter(|_| checker.is_uniform(id)) {
            description.layouts = layouts_of(record);
        }
    }
}

/// `ty` is its type, or for a function that of its result.
pub(super) fn declaration_text(checker: &mut Checker<'_>, item: &Item, ty: &Type, value: Value) -> String {
    let decl = checker.decl(item.decl);
    let name = &decl.name.text;
    let value = value_text(ty, value).map_or(String::new(), |value| format!(" = {value}"));
    match decl.kind {
        DeclKind::Function(_) => one_line(&declared_signature(checker, item)),
        DeclKind::Struct { .. } => format!("struct {}", checker.item_name(item)),
        DeclKind::Enum { .. } => format!("enum {name}"),
        DeclKind::Buffer { is_texture } => format!("{} {name}", if is_texture { "tbuffer" } else { "cbuffer" }),
        DeclKind::Alias(_) => format!("typedef {}", checker.declarator(ty, name)),
        DeclKind::TypeParameter { .. } => format!("typename {name}"),
        DeclKind::Enumerator { .. } => format!("{}::{name}{value}", checker.type_name(ty)),
        DeclKind::Variable(_) | DeclKind::ValueParameter { .. } => {
            format!("{}{value}", checker.variable_text(item.decl, ty))
        }
        _ => format!("namespace {name}"),
    }
}

pub(super) fn value_text(ty: &Type, value: Value) -> Option<String> {
    match (ty.as_numeric().map(|numeric| numeric.scalar), value) {
        (Some(Scalar::Bool), Value::Int(value)) => Some((value != 0).to_string()),
        (Some(Scalar::Uint64), Value::Int(value)) => Some(value.cast_unsigned().to_string()),
        (_, Value::Int(value)) => Some(value.to_string()),
        (Some(Scalar::Double), Value::Float(value)) => Some(format!("{value:?}")),
        (_, Value::Float(value)) => Some(format!("{:?}", value as f32)),
        _ => None,
    }
}
