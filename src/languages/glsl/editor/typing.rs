//! Completion, and the signatures of the call that is being written.

use rustc_hash::FxHashSet;

use super::names::Meaning;
use super::{Sight, View};
use crate::base::text::TextSize;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::editing::{self, Caret, Lexeme, is_wanted};
use crate::languages::c_family::source::Kind;
use crate::languages::glsl::builtins::{self, Overload};
use crate::languages::glsl::check::{Entity, Referent};
use crate::languages::glsl::dialect::{Extension, Gate, Version};
use crate::languages::glsl::syntax::words;
use crate::languages::glsl::types::{Form, Function, Type, names};
use crate::languages::{Call, Completion, Signature, SymbolKind};

/// Only so many declarations are shown with their signatures and comments, which are slow to find.
const MAX_DETAILED: usize = 80;

fn documented(name: &str, kind: SymbolKind, docs: &str) -> Completion {
    Completion { docs: Some(docs.into()), ..Completion::new(name, kind) }
}

impl View<'_> {
    pub(in crate::languages::glsl) fn completions(&self, offset: TextSize) -> Vec<Completion> {
        let (caret, unit) = (Caret::new(self.db, self.file, offset), self.unit);
        if let Some(items) =
            editing::directive_completions(self.db, self.file, &caret, unit.dialect.profile(), &unit.macros)
        {
            return items;
        }
        if let Some(items) = self.special_completions(&caret) {
            return items;
        }
        let body = self.body_at(offset);
        let sight = self.sight(body.as_ref(), caret.start);
        match caret.member_base() {
            Some(base) => self.type_before(&sight, base).map(|ty| self.members(&ty, caret.typed)).unwrap_or_default(),
            None => self.names_in_sight(&sight, caret.typed),
        }
    }

    /// In `#version`, `#extension`, `layout(...)` or a literal.
    fn special_completions(&self, caret: &Caret<'_>) -> Option<Vec<Completion>> {
        let line: Vec<_> = caret.line().iter().map(|token| token.text).collect();
        let keywords = |words: &[&str]| editing::words(words, SymbolKind::Keyword);
        let is_in_layout = editing::open_bracket(&caret.before)
            .is_some_and(|(opener, _)| caret.before[..opener].last().is_some_and(|word| word.text == "layout"));
        Some(match line[..] {
            ["#", "version"] => {
                Version::all().map(|version| Completion::new(version.to_string(), SymbolKind::Keyword)).collect()
            }
            ["#", "version", _] => keywords(&["core", "compatibility", "es"]),
            ["#", "extension"] => {
                Extension::all().map(|it| Completion::new(format!("GL_{}", it.name), SymbolKind::Module)).collect()
            }
            ["#", "extension", _, ":"] => keywords(&["require", "enable", "warn", "disable"]),
            _ if caret.is_in_literal() => Vec::new(),
            _ if is_in_layout
                && caret.before.last().is_some_and(|last| matches!(last.kind, Kind::OpenParen | Kind::Comma)) =>
            {
                let items = builtins::layout_items().filter(|entry| entry.is_in(&self.unit.dialect));
                items.map(|entry| documented(&entry.name, SymbolKind::Attribute, entry.docs)).collect()
            }
            _ => return None,
        })
    }

    fn offer(&self, name: &str, referent: &Referent) -> Completion {
        let (detail, docs) = (Some(self.signature_of(referent, name)), self.docs_of(referent, name));
        Completion { detail, docs, ..Completion::new(name, Self::kind_of(referent)) }
    }

    fn members(&self, ty: &Type, typed: &str) -> Vec<Completion> {
        if let Some(declared) = self.unit.globals.members_of(ty) {
            let members = declared.members.iter().enumerate();
            return members
                .map(|(index, it)| self.offer(&it.name.text, &Referent::Member(declared.clone(), index)))
                .collect();
        }
        let length = documented("length", SymbolKind::Method, "How many elements it has.");
        let &Type::Numeric(_, Form::Vector(count)) = ty else { return Vec::from_iter(ty.is_array().then_some(length)) };
        let mut swizzles = Vec::new();
        for set in ["xyzw", "rgba"].map(|set| &set[..count.into()]) {
            swizzles.extend((2..=set.len()).map(|length| set[..length].to_owned()));
            swizzles.extend(set.chars().map(String::from));
            if (1..4).contains(&typed.len()) && typed.chars().all(|letter| set.contains(letter)) {
                swizzles.extend(set.chars().map(|letter| format!("{typed}{letter}")).chain([typed.into()]));
            }
        }
        swizzles.sort();
        swizzles.dedup();
        swizzles.into_iter().map(|swizzle| Completion::new(swizzle, SymbolKind::Field)).collect()
    }

    fn names_in_sight(&self, sight: &Sight<'_>, typed: &str) -> Vec<Completion> {
        let (dialect, mut items, mut detailed) = (&self.unit.dialect, Vec::new(), 0..MAX_DETAILED);
        let locals = sight.locals.iter().rev().map(|local| &local.entity);
        for entity in
            locals.chain(self.unit.globals.visible(sight.position)).filter(|it| !matches!(it, Entity::Block(_)))
        {
            let Some(name) = entity.name().map(|name| name.text.as_str()).filter(|name| is_wanted(name, typed)) else {
                continue;
            };
            let is_likely = name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
            items.push(match is_likely && detailed.next().is_some() {
                true => self.offer(name, &entity.referent()),
                false => Completion::new(name, Self::kind_of(&entity.referent())),
            });
        }
        let macros = self.unit.macros.all().filter(|defined| !defined.name.text.starts_with("GL_"));
        items.extend(macros.map(|defined| Completion::new(defined.name.text.as_str(), SymbolKind::Macro)));
        let functions = builtins::functions().filter(|entry| is_wanted(&entry.name, typed) && entry.is_in(dialect));
        items.extend(functions.map(|entry| documented(&entry.name, SymbolKind::Function, entry.docs)));
        let variables = builtins::variables().filter(|entry| is_wanted(&entry.name, typed) && entry.is_in(dialect));
        items.extend(variables.map(|entry| documented(&entry.name, SymbolKind::Global, entry.docs)));
        let types =
            names::all().into_iter().filter(|name| names::built_in(name).is_some_and(|(_, gate)| dialect.allows(gate)));
        items.extend(types.map(|name| Completion::new(name, SymbolKind::Type)));
        let gate_of =
            |word: &str| words::qualifier(word).map(|(_, gate)| gate).or(words::jump(word)).unwrap_or(Gate::OPEN);
        let keywords = words::COMMON.split_whitespace().filter(|word| dialect.allows(gate_of(word)));
        items.extend(keywords.map(|word| Completion::new(word, SymbolKind::Keyword)));
        let mut seen = FxHashSet::default();
        items.retain(|item| is_wanted(&item.label, typed) && seen.insert(item.label.clone()));
        items
    }

    pub(in crate::languages::glsl) fn signatures(&self, offset: TextSize) -> Option<Call> {
        let body = self.body_at(offset);
        let sight = self.sight(body.as_ref(), offset);
        editing::enclosing_call(&editing::lexemes_before(self.db, self.file, offset), |before| {
            let (callee, earlier) = before.split_last().filter(|(callee, _)| callee.kind == Kind::Word)?;
            let declares_function = body.is_none() && earlier.last().is_some_and(|ty| ty.kind == Kind::Word);
            (!declares_function).then(|| self.overloads(&sight, callee))
        })
    }

    /// What a name can be called with, and which of that the checker chose.
    fn overloads(&self, sight: &Sight<'_>, callee: &Lexeme<'_>) -> (Vec<Signature>, Option<usize>) {
        let name = Symbol::new(callee.text);
        if let Some(signature) = self.unit.macros.first(&name).and_then(|defined| editing::macro_signature(defined)) {
            return (vec![signature], None);
        }
        let constructed = match self.look_up(sight, &name) {
            Some(Entity::Type(ty, _)) => Some(ty.clone()),
            _ => names::built_in(&name).map(|(ty, _)| ty),
        };
        if let Some(ty) = constructed {
            return (Vec::from_iter(constructor(&ty)), None);
        }
        let declared = self.unit.globals.overloads.iter().filter(|overloaded| overloaded.first.name.text == name);
        let mut all: Vec<_> = declared.map(|overloaded| self.declared_signature(&overloaded.first)).collect();
        let (dialect, built_in) = (&self.unit.dialect, builtins::function(&name));
        let exists = |ty: &Type| names::built_in(&ty.to_string()).is_none_or(|(_, gate)| dialect.allows(gate));
        let of_built_in = |overload: &Overload| Signature {
            name: overload.head(&name),
            parameters: overload.parameter_labels(),
            suffix: String::new(),
            docs: built_in.map(|entry| entry.docs.into()),
        };
        for (_, overloads) in built_in.iter().flat_map(|entry| entry.rows()).filter(|(gate, _)| dialect.allows(*gate)) {
            all.extend(overloads.iter().filter(|overload| overload.types().all(exists)).map(of_built_in));
        }
        let chosen = self.names_in(callee.range).into_iter().find_map(|found| match found.meaning {
            Meaning::Checked(Referent::Function(function)) => {
                Some(self.declared_signature(&self.unit.globals.overloads.get(function.overload)?.first))
            }
            Meaning::Checked(Referent::BuiltInFunction(_, overload)) => overload.map(of_built_in),
            _ => None,
        });
        let chosen = all.iter().position(|signature| Some(signature) == chosen.as_ref());
        (all, chosen)
    }

    fn declared_signature(&self, function: &Function) -> Signature {
        Signature {
            name: format!("{} {}", function.result, function.name.text),
            parameters: function.parameters.iter().map(|parameter| parameter.declaration()).collect(),
            suffix: String::new(),
            docs: self.comment(function.loc),
        }
    }
}

/// The one that takes each member, column or component.
fn constructor(ty: &Type) -> Option<Signature> {
    let parameters = match *ty {
        Type::Struct(ref declared) => declared.members.iter().map(|member| member.declaration()).collect(),
        Type::Numeric(scalar, Form::Vector(count)) => {
            "xyzw".chars().take(count.into()).map(|component| format!("{} {component}", scalar.name())).collect()
        }
        Type::Numeric(scalar, Form::Matrix { columns, rows }) => {
            (0..columns).map(|column| format!("{} column{column}", Type::Numeric(scalar, Form::Vector(rows)))).collect()
        }
        _ => return None,
    };
    Some(Signature { name: ty.to_string(), parameters, suffix: String::new(), docs: None })
}
