//! The names in a range, and what each means.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Body, LateBody, View, facts_of};
use crate::base::db::{Piece, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::editing::{self, Lexeme, lexemes, spelt_at};
use crate::languages::c_family::preprocess::{Macro, Notes};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Name, Symbol};
use crate::languages::glsl::builtins;
use crate::languages::glsl::check::{Mention, Referent};
use crate::languages::glsl::syntax::words;
use crate::languages::glsl::types::{Type, names};
use crate::languages::{Occurrence, Role, Symbol as Meant, SymbolKind};

pub(super) enum Meaning {
    Checked(Referent),
    Macro(Arc<Macro>),
    /// Declared in a macro's definition, by its parameter there.
    MacroParameter(Span),
}

pub(super) struct Found {
    pub span: Span,
    pub text: Symbol,
    pub meaning: Meaning,
    pub role: Role,
}

/// Collects the names of a range. The first meaning of a place wins.
struct Finder<'v, 'a> {
    view: &'v View<'a>,
    within: TextRange,
    seen: FxHashSet<TextRange>,
    found: Vec<Found>,
}

impl Finder<'_, '_> {
    fn add(&mut self, span: Span, text: &str, role: Role, meaning: impl FnOnce() -> Meaning) {
        if self
            .view
            .range_of(span)
            .is_some_and(|range| range.intersect(self.within).is_some() && self.seen.insert(range))
        {
            self.found.push(Found { span, text: text.into(), meaning: meaning(), role });
        }
    }

    fn add_mention(&mut self, mention: &Mention) {
        if let Some(span) = spelt_at(&mention.name) {
            self.add(span, &mention.name.text, mention.role, || Meaning::Checked(mention.referent.clone()));
        }
    }

    fn add_macros(&mut self, notes: &Notes, pieces: &FxHashSet<Piece>) {
        for (span, used) in
            editing::macro_uses(notes, &self.view.unit.macros).filter(|(span, _)| pieces.contains(&span.piece))
        {
            self.add(span, &used.name.text, Role::Read, || Meaning::Macro(used.clone()));
        }
    }

    /// The words that the checker did not meet. `body` is the one that the range lies in.
    fn guess(&mut self, tokens: &[Lexeme<'_>], range: TextRange, body: Option<&(&LateBody, Arc<Body>)>) {
        let view = self.view;
        let lines = view.with_line_start(range);
        let tokens = &tokens[tokens.partition_point(|token| token.range.end() <= lines.start())..];
        let tokens = &tokens[..tokens.partition_point(|token| token.range.start() < lines.end())];
        let mut line = 0;
        for (position, token) in tokens.iter().enumerate() {
            line = if token.starts_line { position } else { line };
            let is_open =
                token.kind == Kind::Word && !self.seen.contains(&token.range) && token.range.intersect(range).is_some();
            if let Some(meaning) = is_open.then(|| view.guess(&tokens[line..position], token, body)).flatten() {
                self.add(view.file.span_of(view.db, token.range), token.text, Role::Read, || meaning);
            }
        }
    }
}

impl View<'_> {
    pub(super) fn names_in(&self, within: TextRange) -> Vec<Found> {
        let mut finder = Finder { view: self, within, seen: FxHashSet::default(), found: Vec::new() };
        let pieces: FxHashSet<_> = self.file.spans_in(self.db, within).into_iter().map(|span| span.piece).collect();
        for (span, defined) in
            editing::macro_definitions(&self.unit.macros).filter(|(span, _)| pieces.contains(&span.piece))
        {
            finder.add(span, &defined.name.text, Role::Declaration, || Meaning::Macro(defined.clone()));
        }
        finder.add_macros(&self.unit.notes, &pieces);
        if let Some(facts) = &self.unit.report.facts {
            self.indexed(&self.index.mentions, within)
                .into_iter()
                .for_each(|it| finder.add_mention(&facts.mentions[it]));
        }
        let tokens = lexemes(self.db, self.file, self.with_line_start(within));
        let mut outside = within.start();
        for body in self.bodies_in(within) {
            finder.add_macros(&body.1.notes, &pieces);
            facts_of(&body.1).flat_map(|facts| &facts.mentions).for_each(|mention| finder.add_mention(mention));
            if let Some(range) = self.range_of_body(body.0).and_then(|range| range.intersect(within)) {
                finder.guess(&tokens, TextRange::new(outside.min(range.start()), range.start()), None);
                finder.guess(&tokens, range, Some(&body));
                outside = range.end();
            }
        }
        finder.guess(&tokens, TextRange::new(outside, within.end()), None);
        finder.found
    }

    /// The range with the rest of its first line, and at least one byte past its start.
    fn with_line_start(&self, range: TextRange) -> TextRange {
        let source = self.file.source(self.db);
        let line_start = source.line(source.line_of(range.start())).start();
        TextRange::new(line_start, range.end().max(range.start() + TextSize::new(1)))
    }

    /// `before` are the tokens before the word on its line.
    fn guess(
        &self,
        before: &[Lexeme<'_>],
        word: &Lexeme<'_>,
        body: Option<&(&LateBody, Arc<Body>)>,
    ) -> Option<Meaning> {
        let name = Symbol::new(word.text);
        match before {
            [Lexeme { kind: Kind::Hash, .. }] => return None,
            [
                Lexeme { kind: Kind::Hash, .. },
                Lexeme { text: "version" | "extension" | "pragma" | "include" | "error", .. },
                ..,
            ] => return None,
            [Lexeme { kind: Kind::Hash, .. }, Lexeme { text: "define", .. }, defined, rest @ ..]
                if rest.first().is_some_and(|opener| {
                    opener.kind == Kind::OpenParen && opener.range.start() == defined.range.end()
                }) =>
            {
                let parameters = rest.iter().chain([word]).take_while(|token| token.kind != Kind::CloseParen);
                if let Some(parameter) = parameters.into_iter().find(|token| token.text == word.text) {
                    return Some(Meaning::MacroParameter(self.file.span_of(self.db, parameter.range)));
                }
            }
            _ => {}
        }
        if let Some(defined) = self.unit.macros.first(&name) {
            return Some(Meaning::Macro(defined.clone()));
        }
        if words::is_ever_reserved(word.text) && names::built_in(word.text).is_none() {
            return None;
        }
        let sight = self.sight(body, word.range.start());
        if let [base @ .., Lexeme { kind: Kind::Dot, .. }] = before {
            let ty = self.type_before(&sight, base)?;
            let declared = self.unit.globals.members_of(&ty)?;
            return Some(Meaning::Checked(Referent::Member(declared.clone(), declared.position_of(word.text)?)));
        }
        let declared = self.look_up(&sight, &name).map(|entity| entity.referent());
        let function = || builtins::function(word.text).map(|entry| Referent::BuiltInFunction(entry, None));
        let variable = || {
            Some(Referent::Variable(
                builtins::variable(word.text)?.nearest_row(&self.unit.dialect).1.clone(),
                SymbolKind::Global,
            ))
        };
        let ty = || names::built_in(word.text).map(|(ty, _)| Referent::Type(ty));
        declared.or_else(function).or_else(variable).or_else(ty).map(Meaning::Checked)
    }

    /// The name in the declaration that stands for all of them.
    pub(super) fn declared_name(&self, referent: &Referent) -> Option<Name> {
        let globals = &self.unit.globals;
        Some(match referent {
            Referent::Variable(variable, _) => variable.name.clone(),
            Referent::Member(declared, index) => declared.members[*index].name.clone(),
            Referent::Struct(declared) => declared.name.clone(),
            Referent::Type(Type::Reference(name)) => globals.references.get(name)?.name.clone(),
            Referent::Function(function) => match globals.overloads.get(function.overload) {
                Some(overloaded) => overloaded
                    .body
                    .map_or(overloaded.first.name.clone(), |body| globals.bodies[body].function.name.clone()),
                None => function.name.clone(),
            },
            _ => return None,
        })
    }

    pub(super) fn kind_of(referent: &Referent) -> SymbolKind {
        match referent {
            Referent::Variable(_, kind) => *kind,
            Referent::Member(..) | Referent::Swizzle(_) => SymbolKind::Field,
            Referent::Struct(_) | Referent::Type(Type::Reference(_)) => SymbolKind::Struct,
            Referent::Type(_) => SymbolKind::Type,
            Referent::Function(_) | Referent::BuiltInFunction(..) => SymbolKind::Function,
            Referent::LayoutItem => SymbolKind::Attribute,
        }
    }

    pub(in crate::languages::glsl) fn occurrences(&self, within: TextRange) -> Vec<Occurrence> {
        let occurrence = |found: Found| {
            let (kind, declaration) = match &found.meaning {
                Meaning::Macro(used) => return editing::macro_occurrence(found.span, used, &self.unit.macros),
                Meaning::MacroParameter(span) => (SymbolKind::Parameter, Some(*span)),
                Meaning::Checked(referent) => {
                    // The members of a built-in block that is declared again are still built in.
                    let name = self.declared_name(referent).filter(|name| !name.text.starts_with("gl_"));
                    (Self::kind_of(referent), name.and_then(|name| spelt_at(&name).or(name.loc.span)))
                }
            };
            Occurrence {
                span: found.span,
                symbol: Meant { name: found.text.as_str().into(), kind, declaration },
                role: found.role,
            }
        };
        self.names_in(within).into_iter().map(occurrence).collect()
    }
}
