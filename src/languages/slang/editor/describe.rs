//! What there is to tell about a name.

use super::names::{Referent, declared_name, identity};
use super::*;
use crate::languages::Description;
use crate::languages::c_family::editing::{comment_on, condensed, describe_macro};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::parameters;
use crate::languages::slang::syntax::ast::{AggregateKind, BufferKind, Semantic};
use crate::languages::slang::types::{Builtin, Kind as TypeKind, Substitution, Ty};

impl View<'_> {
    pub(in crate::languages::slang) fn describe(&self, offset: TextSize) -> Option<Description> {
        let mut best: Option<(bool, Description)> = None;
        let pieces = self.file.spans_in(self.db, TextRange::empty(offset));
        self.each_mention(TextRange::empty(offset), &mut |code, mention| {
            let span = mention.span;
            let Some(here) = pieces
                .iter()
                .find(|here| here.piece == span.piece && span.range.contains_inclusive(here.range.start()))
            else {
                return;
            };
            let is_inside = here.range.start() < span.range.end();
            if best.as_ref().is_none_or(|(was_inside, _)| is_inside && !was_inside)
                && let Some(description) = self.describe_mention(code, &mention)
            {
                best = Some((is_inside, Description { span: Some(span), ..description }));
            }
        });
        best.map(|(_, description)| description)
    }

    fn describe_mention(&self, code: Code<'_>, mention: &Mention) -> Option<Description> {
        let model = self.model;
        let found_type = mention.expr.and_then(|(expr, _)| code.facts().types.get(expr.0 as usize)?.clone());
        let plain = |signature, docs: Option<&str>| Description {
            signature,
            docs: docs.map(Into::into),
            ..Description::default()
        };
        Some(match mention.referent {
            Referent::Def(def) => {
                let call = mention.expr.and_then(|(_, call)| code.facts().calls.get(&call?));
                let chosen = call.and_then(|call| call.overloads.iter().find(|(overload, _)| *overload == def));
                let mut description =
                    self.describe_def(def, found_type, chosen.map(|(_, substitution)| substitution))?;
                let others =
                    call.filter(|_| chosen.is_some()).map_or(0, |call| call.overloads.len() + call.left_out - 1);
                description.notes.extend(
                    (others > 0).then(|| format!("It has {}.", crate::base::text::counted(others, "other overload"))),
                );
                description
            }
            Referent::Local(id) => {
                let (decl, known) = (&code.ast[id], code.facts().locals.get(&id));
                let signature = match (&decl.kind, known) {
                    (DeclKind::Variable(_) | DeclKind::Parameter(_), Some((ty, value))) => {
                        self.variable(code.ast, decl, "", ty, value.clone())
                    }
                    _ => self.source_of(decl.loc)?,
                };
                let type_declaration = known.and_then(|(ty, _)| self.declaration_of(ty));
                Description { signature, docs: self.docs(decl), type_declaration, ..Description::default() }
            }
            Referent::Builtin(ref name) => match Builtin::named(name)? {
                Builtin::Type(ty) => plain(model.display(&ty), Some(&self.explain_builtin(&ty))),
                Builtin::Former(_) => plain(name.to_string(), vocabulary::type_former(name)),
            },
            Referent::Swizzle(ref name) => {
                plain(format!("{} {name}", model.display(&found_type?)), Some("Picks components."))
            }
            Referent::Macro(ref used) => describe_macro(self.db, mention.span, used),
            Referent::Attribute(ref name) => {
                let (usage, docs) = vocabulary::attribute(name)?;
                plain(format!("[{usage}]"), Some(docs))
            }
            Referent::Semantic(ref name) => plain(name.to_string(), Some(vocabulary::semantic(name))),
            Referent::Unparsed { ref name, ref ty, .. } => {
                plain(ty.as_ref().map_or(name.to_string(), |ty| format!("{} {name}", model.display(ty))), None)
            }
        })
    }

    fn describe_def(
        &self,
        def: Def,
        found_type: Option<Ty>,
        substitution: Option<&Substitution>,
    ) -> Option<Description> {
        let (model, decl) = (self.model, self.model.decl(def));
        names::kind_of(model.ast(def.unit), def.id, false)?;
        let ty =
            found_type.filter(|ty| !ty.is_silent() && !model.is_callable(def)).unwrap_or_else(|| model.type_of(def));
        let mut description = Description {
            signature: self.signature_of(def, &ty, substitution),
            docs: self.docs_of(def),
            type_declaration: self.declaration_of(&ty),
            implements: self.implemented_by(def).into_iter().filter_map(|other| identity(model.decl(other))).collect(),
            ..Description::default()
        };
        description.notes.extend(check::derivative_signatures(model, def));
        if !def.is_library() && decl.name.loc.span.is_some() {
            parameters::describe(self.db, self.file, def, &mut description);
        }
        Some(description)
    }

    /// The declaration as it might be written.
    pub(super) fn signature_of(&self, def: Def, ty: &Ty, substitution: Option<&Substitution>) -> String {
        let (model, decl) = (self.model, self.model.decl(def));
        let name = declared_name(decl).text;
        let owner = model.parent(def).filter(|&parent| matches!(model.decl(parent).kind, DeclKind::Aggregate { .. }));
        let owner = owner.map(|owner| model.name(owner)).filter(|name| !name.is_empty() && !name.starts_with("__"));
        let prefix = owner.map_or(String::new(), |owner| format!("{owner}."));
        let bounded = |head: String| match model
            .display_all(model.bases(def).into_iter().filter(|base| !model.display(base).starts_with("__")))
        {
            bases if bases.is_empty() => head,
            bases => format!("{head} : {bases}"),
        };
        match &decl.kind {
            DeclKind::Variable(_) | DeclKind::Property { .. } => {
                self.variable(model.ast(def.unit), decl, &prefix, ty, model.value_of(def))
            }
            DeclKind::Parameter(_) => self.variable(model.ast(def.unit), decl, "", ty, Constant::Runtime),
            DeclKind::Function(_) => model.display_signature(def, substitution.unwrap_or(&Substitution::default())),
            DeclKind::EnumCase { .. } => match model.value_of(def) {
                Constant::Int(value) => format!("{prefix}{name} = {value}"),
                _ => format!("{prefix}{name}"),
            },
            DeclKind::Aggregate { kind, .. } => {
                let keyword = match kind {
                    AggregateKind::Struct => "struct",
                    AggregateKind::Class => "class",
                    AggregateKind::Interface => "interface",
                    AggregateKind::Enum | AggregateKind::ScopedEnum => "enum",
                };
                bounded(format!("{keyword} {}", model.display(&model.type_of(def))))
            }
            DeclKind::Alias { .. } => format!("typealias {prefix}{name} = {}", model.display(&model.type_of(def))),
            DeclKind::Namespace { .. } => format!("namespace {}", model.namespace_of(def).0),
            DeclKind::Buffer { kind: BufferKind::Constant, .. } => format!("cbuffer {name}"),
            _ => self.source_of(decl.loc).unwrap_or_else(|| name.to_string()),
        }
    }

    fn variable(&self, ast: &Ast, decl: &Decl, prefix: &str, ty: &Ty, value: Constant) -> String {
        let keywords: String = decl.modifiers.keywords.iter().map(|keyword| format!("{} ", keyword.text)).collect();
        let mut text = format!("{keywords}{} {prefix}{}", self.model.display(ty), decl.name.text);
        if let Some(Semantic::Named(semantic)) = decl.modifiers.semantics.first() {
            text += &format!(" : {}", semantic.text);
        }
        let written = match decl.kind {
            DeclKind::Variable(variable) if decl.modifiers.has("const") => variable.value,
            _ => None,
        };
        match (value, written.and_then(|value| self.source_of(ast[value].loc))) {
            (Constant::Int(value), _) if ty.as_scalar().is_some_and(|scalar| scalar.is_integer()) => {
                format!("{text} = {value}")
            }
            (_, Some(written)) => format!("{text} = {written}"),
            _ => text,
        }
    }

    fn source_of(&self, loc: Loc) -> Option<String> {
        Some(condensed(loc.span?.locate(self.db)?.text(self.db)))
    }

    fn docs(&self, decl: &Decl) -> Option<String> {
        decl.doc.as_ref().map(|doc| doc.to_string()).or_else(|| comment_on(self.db, decl.loc.span?.locate(self.db)?))
    }

    /// The library describes only the first of a run of overloads.
    pub(super) fn docs_of(&self, def: Def) -> Option<String> {
        let decl = self.model.decl(def);
        if !def.is_library() {
            return self.docs(decl);
        }
        let ast = self.model.ast(def.unit);
        let siblings = decl.parent.map_or(&ast.top_level[..], |parent| ast[parent].members());
        let earlier = siblings[..siblings.partition_point(|&id| id <= def.id)].iter().rev().map(|&id| &ast[id]);
        earlier.filter(|other| other.name.text == decl.name.text).find_map(|other| self.docs(other))
    }

    /// Of the user's type that a value is, or holds.
    fn declaration_of(&self, ty: &Ty) -> Option<Span> {
        let inner = |ty: &Ty| match ty.kind() {
            TypeKind::Array(element, _) | TypeKind::Pointer(element, ..) => Some(element.clone()),
            _ => ty.arguments().first().cloned(),
        };
        let declared = |ty: &Ty| if let TypeKind::Param(def) = ty.kind() { Some(*def) } else { ty.def() };
        std::iter::successors(Some(ty.clone()), inner).find_map(|ty| identity(self.model.decl(declared(&ty)?)))
    }

    /// A type's interfaces, or the requirements that a member meets.
    fn implemented_by(&self, def: Def) -> Vec<Def> {
        let model = self.model;
        let interfaces = |owner: Def| {
            let supertypes = model.hierarchy(&model.type_of(owner)).supertypes.clone();
            supertypes
                .into_iter()
                .filter_map(|ty| ty.def())
                .filter(move |&other| other != owner && model.is_interface(other))
        };
        if model.is_type_scope(def) {
            return interfaces(def).collect();
        }
        let arity = |def: Def| model.decl(def).parameters().len();
        let owner = model.parent(def).filter(|&parent| model.is_type_scope(parent));
        let members = |interface: Def| model.decl(interface).members().iter().map(move |&id| interface.sibling(id));
        let required = owner.into_iter().flat_map(interfaces).flat_map(members);
        required.filter(|&other| model.name(other) == model.name(def) && arity(other) == arity(def)).collect()
    }

    fn explain_builtin(&self, ty: &Ty) -> String {
        let show = |ty| self.model.display(ty);
        match ty.kind() {
            TypeKind::Vector(element, count) => {
                format!("A vector of {} components of type {}.", show(count), show(element))
            }
            TypeKind::Matrix(element, rows, columns) => {
                format!("A matrix of {} rows and {} columns of type {}.", show(rows), show(columns), show(element))
            }
            TypeKind::Scalar(scalar) if scalar.is_float() => format!("A {}-bit floating-point number.", scalar.bits()),
            TypeKind::Scalar(scalar) if scalar.is_signed_integer() => {
                format!("A {}-bit signed integer.", scalar.bits())
            }
            TypeKind::Scalar(scalar) if scalar.is_integer() => format!("A {}-bit unsigned integer.", scalar.bits()),
            TypeKind::Scalar(_) => "True or false.".into(),
            _ => "No value.".into(),
        }
    }
}
