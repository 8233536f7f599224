//! Signature help, and the signatures that hover and completion show.

use super::View;
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::{Symbol, editing};
use crate::languages::hlsl::builtins::{self, Intrinsic, Pattern};
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::check::facts::Target;
use crate::languages::hlsl::syntax::ast::DeclId;
use crate::languages::hlsl::types::{Form, Item, Object, Type};
use crate::languages::{Call, Signature};

impl View<'_> {
    pub fn signatures(&self, offset: TextSize) -> Option<Call> {
        let text = self.file.text(self.db);
        editing::enclosing_call(&editing::lexemes_before(self.db, self.file, offset), |before| {
            let last = before.last()?;
            let name = Symbol::new(last.text);
            if let Some(signature) = self.unit.macros.first(&name).and_then(|it| editing::macro_signature(it)) {
                return Some((vec![signature], None));
            }
            let follows = |opener: TextRange| {
                opener.start() >= last.range.end()
                    && text[TextRange::new(last.range.end(), opener.start())].trim().is_empty()
            };
            let mut found = None;
            self.visit(&self.region(last.range), |checked| {
                let mut sites = checked.facts.calls.iter().filter(|site| site.opener.in_macro.is_none());
                if let Some(site) = sites.find(|site| self.range_of(site.opener.span).is_some_and(follows)) {
                    let overloads =
                        site.overloads.iter().filter_map(|target| self.signature_of(checked.checker, target));
                    found = Some((overloads.collect(), site.chosen));
                }
            });
            // In inactive code, only the name is known.
            found.or_else(|| {
                let mut checker = self.unit.checker();
                let declared =
                    self.unit.tree.named(DeclId::ROOT, &name).iter().map(|&id| Target::Decl(Item::plain(id)));
                let intrinsics =
                    builtins::overloads(builtins::GLOBAL, &name).into_iter().map(|it| Target::Intrinsic(it, None));
                Some((
                    declared.chain(intrinsics).filter_map(|target| self.signature_of(&mut checker, &target)).collect(),
                    None,
                ))
            })
        })
    }

    fn signature_of(&self, checker: &mut Checker<'_>, target: &Target) -> Option<Signature> {
        match target {
            Target::Decl(item) if checker.decl(item.decl).function().is_some() => {
                Some(Signature { docs: self.comment_on(checker, item.decl), ..declared_signature(checker, item) })
            }
            Target::Intrinsic(intrinsic, this) => Some(intrinsic_signature(checker, intrinsic, this.as_deref())),
            _ => None,
        }
    }
}

pub(super) fn one_line(signature: &Signature) -> String {
    format!("{}({}){}", signature.name, signature.parameters.join(", "), signature.suffix)
}

pub(super) fn declared_signature(checker: &mut Checker<'_>, function: &Item) -> Signature {
    let (decl, types) = (checker.decl(function.decl), checker.signature(function));
    let name = decl.function().map(|it| checker.written_declarator(&types.result, &it.result, &decl.name.text));
    Signature {
        name: name.unwrap_or_default(),
        parameters: decl
            .children
            .iter()
            .zip(&types.parameters)
            .map(|(&id, ty)| checker.variable_text(id, ty))
            .collect(),
        suffix: decl.semantic().map_or(String::new(), |semantic| format!(" : {}", semantic.text)),
        docs: None,
    }
}

pub(super) fn intrinsic_signature(checker: &Checker<'_>, intrinsic: &Intrinsic, this: Option<&Object>) -> Signature {
    let class = this.map(|object| object.class);
    let element = this.map(|object| &object.element);
    let spell = |pattern: Pattern, text: &str| match pattern {
        Pattern::Numeric(Some(scalar), size) if let Some(form) = size.form(class) => format!("{}{form}", scalar.name()),
        Pattern::Element if let Some(element) = element => checker.type_name(element),
        Pattern::FourOfElement if let Some(numeric) = element.and_then(Type::as_numeric) => {
            checker.type_name(&Type::numeric(numeric.scalar, Form::Vector(4)))
        }
        _ => text.to_owned(),
    };
    let parameters = intrinsic.parameters(class).map(|parameter| {
        let direction = parameter.direction.replace("ref", "inout");
        let text = format!("{direction} {} {}", spell(parameter.pattern, parameter.type_text), parameter.name);
        if parameter.is_optional { format!("[{}]", text.trim_start()) } else { text.trim_start().to_owned() }
    });
    let prototype = intrinsic.prototype();
    let family = builtins::overloads(class.map_or(intrinsic.section, |class| class.sections), intrinsic.name);
    Signature {
        name: format!("{} {}", spell(prototype.result, prototype.result_text), intrinsic.name),
        parameters: parameters.chain(prototype.is_variadic.then(|| "...".into())).collect(),
        suffix: String::new(),
        docs: family.iter().map(|it| it.description).find(|it| !it.is_empty()).map(Into::into),
    }
}
