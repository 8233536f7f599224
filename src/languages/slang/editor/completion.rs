//! What may be written at a place.

use rustc_hash::FxHashSet;

use super::guess::{Owner, is_access};
use super::names::kind_of;
use super::*;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::editing::{
    Caret, before_brackets, condensed, directive_completions, is_wanted, open_bracket, words,
};
use crate::languages::slang::syntax::ast::ExprKind;
use crate::languages::slang::types::{Builtin, Kind as TypeKind};
use crate::languages::{Completion, SymbolKind};

/// Only so many declarations are shown with their signatures and comments, which are slow to find.
const MAX_DETAILED: usize = 80;

/// The items so far. The first of a name hides the rest.
struct Offers<'a> {
    typed: &'a str,
    seen: FxHashSet<Symbol>,
    items: Vec<(Completion, Option<Def>)>,
}

impl Offers<'_> {
    fn add(&mut self, name: &str, kind: SymbolKind, def: Option<Def>) -> Option<&mut Completion> {
        if !is_wanted(name, self.typed) || !self.seen.insert(name.into()) {
            return None;
        }
        self.items.push((Completion::new(name, kind), def));
        self.items.last_mut().map(|(item, _)| item)
    }
}

impl View<'_> {
    pub(in crate::languages::slang) fn completions(&self, offset: TextSize) -> Vec<Completion> {
        let caret = Caret::new(self.db, self.file, offset);
        if let Some(special) = self.special_completions(&caret) {
            return special;
        }
        let checked = self.body_at(offset);
        let code = checked.as_deref().map_or(self.declarations(), Checked::code);
        let mut offers = Offers { typed: caret.typed, seen: FxHashSet::default(), items: Vec::new() };
        match caret.before.split_last() {
            Some((access, base)) if is_access(access.kind) && (access.kind != Kind::Arrow || code.body.is_some()) => {
                self.offer_members(code, base, &mut offers);
            }
            Some((colon, before)) if colon.kind == Kind::Colon && code.body.is_none() && takes_semantic(before) => {
                return vocabulary::semantics();
            }
            _ => self.offer_in_scope(code, offset, &mut offers),
        }
        let mut detailed = 0..MAX_DETAILED;
        let finish = |(mut item, def): (Completion, Option<Def>)| {
            let is_likely =
                item.label.get(..offers.typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(offers.typed));
            if let Some(def) = def.filter(|_| is_likely && detailed.next().is_some()) {
                item.detail = Some(self.signature_of(def, &self.model.type_of(def), None));
                item.docs = self.docs_of(def);
            }
            item
        };
        offers.items.into_iter().map(finish).collect()
    }

    /// In a directive, an import, an attribute or a literal.
    fn special_completions(&self, caret: &Caret<'_>) -> Option<Vec<Completion>> {
        if let Some(items) = directive_completions(self.db, self.file, caret, self.unit.profile, &self.unit.macros) {
            return Some(items);
        }
        let (tokens, texts) = (&caret.before, caret.line().iter().map(|token| token.text).collect::<Vec<_>>());
        let import =
            texts.iter().position(|text| matches!(*text, "import" | "__include" | "implementing")).filter(|&at| at < 2);
        Some(match texts[..] {
            [.., name, "(", _] if caret.is_in_string() => {
                words(vocabulary::attribute_values(name), SymbolKind::EnumMember)
            }
            _ if let Some(at) = import.filter(|_| !texts.contains(&";")) => {
                self.module_completions(caret.text_from(at + 1))
            }
            _ if caret.is_in_literal() => Vec::new(),
            _ => {
                let prefix: String = tokens[self.open_attribute(tokens)?..].iter().map(|token| token.text).collect();
                vocabulary::attributes(&prefix)
            }
        })
    }

    /// Where the attribute's name starts, if the tokens end in the middle of one.
    pub(super) fn open_attribute(&self, tokens: &[Lexeme<'_>]) -> Option<usize> {
        let name = tokens.iter().rposition(|token| !matches!(token.kind, Kind::Word | Kind::Scope))? + 1;
        let (opener, _) =
            open_bracket(&tokens[..name]).filter(|&(opener, _)| tokens[opener].kind == Kind::OpenBracket)?;
        let mut before = &tokens[..opener];
        let mut starts_line = tokens[opener].starts_line;
        loop {
            match before.last().map(|token| token.kind) {
                Some(Kind::OpenBracket) if !starts_line => {
                    starts_line = before[before.len() - 1].starts_line;
                    before = &before[..before.len() - 1];
                }
                Some(Kind::CloseBracket) if !starts_line => {
                    let earlier = before_brackets(before)?;
                    (starts_line, before) = (before[earlier.len()].starts_line, earlier);
                }
                Some(Kind::Word | Kind::CloseParen | Kind::Greater | Kind::Star) if !starts_line => return None,
                _ => return matches!(tokens[name - 1].kind, Kind::OpenBracket | Kind::Comma).then_some(name),
            }
        }
    }

    fn offer_def(&self, name: &str, def: Def, offers: &mut Offers<'_>) {
        if let Some(kind) = kind_of(self.model.ast(def.unit), def.id, false) {
            offers.add(name, kind, Some(def));
        }
    }

    fn offer_members(&self, code: Code<'_>, base: &[Lexeme<'_>], offers: &mut Offers<'_>) {
        let (model, Some(end)) = (self.model, base.last().map(|last| last.range.end())) else { return };
        let from = self.scope_at(code, end).unwrap_or_else(|| self.observer());
        let exprs = match code.body {
            Some(_) => (0..code.ast.exprs.len() as u32).map(ExprId).collect(),
            None => self.contents(TextRange::empty(end), |contents| &contents.exprs),
        };
        let checked = exprs.into_iter().find_map(|expr| match code.ast[expr].kind {
            ExprKind::Member { base, .. } if self.places.of(code.ast[base].loc)?.end() == end => self.owner(code, base),
            _ => None,
        });
        let (ty, is_value) = match checked.or_else(|| self.guess_owner(code, base)) {
            Some(Owner::Value(ty)) => (ty, true),
            Some(Owner::Type(ty)) => (ty, false),
            Some(Owner::Namespace(namespace)) => {
                return self.offer_sorted(offers, |visit| model.each_in_namespace(from, &namespace, visit));
            }
            None => return,
        };
        for ty in model.dereferenced(&ty).into_iter().chain([ty]) {
            if let (TypeKind::Vector(_, count), true) = (ty.kind(), is_value) {
                offer_swizzles(count.as_int().map_or(4, |count| count.clamp(0, 4) as usize), offers);
            }
            model.each_member(&ty, &mut |name, def| {
                if model.is_instance_member(def) == is_value && model.is_accessible(def, from) {
                    self.offer_def(name, def, offers);
                }
            });
        }
    }

    /// Offers the nearest scopes' names first, then the user's own globals, then the library's.
    fn offer_sorted(&self, offers: &mut Offers<'_>, each: impl FnOnce(&mut dyn FnMut(&Symbol, Def))) {
        let mut all = Vec::new();
        each(&mut |name, def| all.extend(is_wanted(name, offers.typed).then(|| (name.clone(), def))));
        all.sort_by_key(|&(_, def)| (def.is_library(), self.model.parent(def).is_none().then_some(def)));
        all.into_iter().for_each(|(name, def)| self.offer_def(&name, def, offers));
    }

    fn offer_in_scope(&self, code: Code<'_>, offset: TextSize, offers: &mut Offers<'_>) {
        let model = self.model;
        for id in self.locals_at(code, offset) {
            let kind = kind_of(code.ast, id, true).unwrap_or(SymbolKind::Local);
            if let Some(item) = offers.add(&code.ast[id].name.text, kind, None) {
                item.detail = code.facts().locals.get(&id).map(|(ty, _)| model.display(ty));
            }
        }
        self.offer_sorted(offers, |visit| match self.scope_at(code, offset) {
            Some(scope) => model.each_in_scope(scope, visit),
            None => model.each_in_namespace(self.observer(), &Namespace::global(), visit),
        });
        for defined in self.unit.macros.all() {
            if let Some(item) = offers.add(&defined.name.text, SymbolKind::Macro, None) {
                item.detail = Some(condensed(&defined.definition()));
            }
        }
        let mut builtins: Vec<_> = Builtin::names().filter(|name| is_wanted(name, offers.typed)).collect();
        builtins.sort_by_key(|name| (name.len(), name.clone()));
        builtins.into_iter().for_each(|name| _ = offers.add(&name, SymbolKind::Type, None));
        for keyword in vocabulary::keywords(code.body.is_some()) {
            offers.add(keyword, SymbolKind::Keyword, None);
        }
        for (name, kind, edit) in self.importable(offers.typed) {
            if let Some(item) = offers.add(&name, kind, None) {
                (item.detail, item.import) = (Some(edit.1.trim().to_owned()), Some(edit));
            }
        }
    }
}

fn offer_swizzles(count: usize, offers: &mut Offers<'_>) {
    for letters in ["xyzw", "rgba"].map(|all| &all[..count]) {
        let is_swizzle = offers.typed.len() < 4 && offers.typed.chars().all(|letter| letters.contains(letter));
        let longer = letters.chars().filter(|_| is_swizzle).map(|letter| format!("{}{letter}", offers.typed));
        let swizzles: Vec<_> = longer.chain((1..=count).map(|length| letters[..length].to_owned())).collect();
        swizzles.iter().for_each(|swizzle| _ = offers.add(swizzle, SymbolKind::Field, None));
    }
}

/// Whether a `:` after these tokens follows a declarator, and not a type's name or a generic parameter.
fn takes_semantic(tokens: &[Lexeme<'_>]) -> bool {
    let declarator = match tokens.last().map(|last| last.kind) {
        Some(Kind::CloseParen | Kind::CloseBracket) => {
            return !tokens
                .iter()
                .rev()
                .take_while(|token| !token.starts_line)
                .any(|token| token.kind == Kind::Question);
        }
        _ => &tokens[tokens.len().saturating_sub(2)..],
    };
    let introduces_bounds = |word| {
        matches!(
            word,
            "struct"
                | "class"
                | "interface"
                | "enum"
                | "extension"
                | "associatedtype"
                | "where"
                | "let"
                | "var"
                | "property"
                | "each"
        )
    };
    matches!(declarator, [ty, name] if name.kind == Kind::Word && matches!(ty.kind, Kind::Word | Kind::Greater) && !introduces_bounds(ty.text))
}
