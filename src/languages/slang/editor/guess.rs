//! Resolves names from tokens alone, where the checker has not been.

use super::names::Referent;
use super::*;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::editing::before_brackets;
use crate::languages::c_family::preprocess::Notes;
use crate::languages::slang::check::Target;
use crate::languages::slang::resolve::{Found, Member, Scope};
use crate::languages::slang::syntax::ast::{ExprKind, StmtKind};
use crate::languages::slang::syntax::words;
use crate::languages::slang::types::{Builtin, Kind as TypeKind, Ty};
use crate::languages::{Role, SymbolKind};

/// How many members, subscripts and calls of one chain are followed.
const MAX_CHAIN: u32 = 32;

/// What stands before a `.`.
#[derive(Clone)]
pub(super) enum Owner {
    Value(Ty),
    Type(Ty),
    Namespace(Namespace),
}

/// The names that unparsed text has declared so far, by name, each with its depth in brackets.
type Unparsed = Vec<(Symbol, u32, Referent)>;

fn first(found: Found) -> Option<Referent> {
    found.members.first().map(|member| member.def).or(found.inaccessible).map(Referent::Def)
}

pub(super) fn is_access(kind: Kind) -> bool {
    matches!(kind, Kind::Dot | Kind::Scope | Kind::Arrow)
}

impl View<'_> {
    /// The locals that can be named at an offset, the nearest first.
    pub(super) fn locals_at(&self, code: Code<'_>, offset: TextSize) -> Vec<DeclId> {
        let Some((_, root)) = code.body else { return Vec::new() };
        let is_scope = |kind: &StmtKind| {
            use StmtKind::*;
            matches!(kind, Block(_) | For { .. } | IfLet { .. } | CompileTimeFor { .. } | Catch { .. })
        };
        let statements =
            code.ast.stmts[..root.0 as usize].iter().filter(|stmt| is_scope(&stmt.kind)).map(|stmt| stmt.loc);
        let lambdas =
            code.ast.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::Lambda { .. })).map(|expr| expr.loc);
        let is_closed = |range: &TextRange| range.end() <= offset && self.text()[*range].ends_with(['}', ';']);
        let mut closed: Vec<_> =
            statements.chain(lambdas).filter_map(|loc| self.places.of(loc)).filter(is_closed).collect();
        closed.sort_by_key(|range| (range.start(), std::cmp::Reverse(range.end())));
        closed.dedup_by(|inner, outer| outer.contains_range(*inner));
        let is_visible = |name: TextRange| {
            let around = closed[..closed.partition_point(|range| range.start() <= name.start())].last();
            name.end() < offset && around.is_none_or(|range| !range.contains_range(name))
        };
        let visible = |(_, decl): &(DeclId, &Decl)| {
            decl.parent.is_none() && self.places.of(decl.name.loc).is_some_and(is_visible)
        };
        let mut locals: Vec<_> = code.ast.all_decls().filter(visible).map(|(id, _)| id).collect();
        locals.reverse();
        locals
    }

    pub(super) fn scope_at(&self, code: Code<'_>, offset: TextSize) -> Option<Def> {
        code.body.map(|(function, _)| function).or_else(|| self.enclosing(offset))
    }

    /// The declarations outside bodies that an unqualified name may mean.
    pub(super) fn overloads(&self, code: Code<'_>, name: &str, offset: TextSize) -> Found {
        match self.scope_at(code, offset) {
            Some(def) => self.model.lookup(Scope { def, is_header: false }, name, false),
            None => self.globals(name),
        }
    }

    pub(super) fn globals(&self, name: &str) -> Found {
        let from = self.observer();
        let mut found = self.model.lookup_in_namespace(from, &Namespace::global(), name);
        // A variable or an alias is hidden from itself.
        if self.model.name(from) == name
            && matches!(self.model.decl(from).kind, DeclKind::Variable(_) | DeclKind::Alias { .. })
        {
            found.members.insert(0, Member { def: from, substitution: Default::default(), rank: 0, through: None });
        }
        found
    }

    pub(super) fn look_up(&self, code: Code<'_>, name: &str, offset: TextSize) -> Option<Referent> {
        let is_named = |id: &DeclId| code.ast[*id].name.text == name;
        let may_be_local = code.body.is_some() && code.ast.all_decls().any(|(id, _)| is_named(&id));
        let local = may_be_local.then(|| self.locals_at(code, offset).into_iter().find(is_named)).flatten();
        (local.map(Referent::Local))
            .or_else(|| first(self.overloads(code, name, offset)))
            .or_else(|| Builtin::named(name).map(|_| Referent::Builtin(name.into())))
    }

    pub(super) fn members_named(&self, owner: Owner, name: &str) -> Found {
        let (model, from) = (self.model, self.observer());
        match owner {
            Owner::Namespace(namespace) => model.lookup_in_namespace(from, &namespace, name),
            Owner::Value(ty) | Owner::Type(ty) => {
                match (model.lookup_in_type(from, &ty, name), model.dereferenced(&ty)) {
                    (found, Some(inner)) if found.members.is_empty() => model.lookup_in_type(from, &inner, name),
                    (found, _) => found,
                }
            }
        }
    }

    pub(super) fn member(&self, owner: Owner, name: &str) -> Option<Referent> {
        let is_swizzle = matches!(owner, Owner::Value(ref ty) if ty.is_numeric()) && words::is_swizzle(name);
        first(self.members_named(owner, name)).or(is_swizzle.then_some(Referent::Swizzle(name.into())))
    }

    /// What the checker found an expression to be.
    pub(super) fn owner(&self, code: Code<'_>, expr: ExprId) -> Option<Owner> {
        let at = expr.0 as usize;
        if let Some(Target::Namespace(namespace)) = code.facts().targets.get(at)? {
            return Some(Owner::Namespace(namespace.clone()));
        }
        let ty = code.facts().types[at]
            .as_ref()
            .filter(|ty| !matches!(ty.kind(), TypeKind::Error | TypeKind::Unknown(_)))?;
        Some(if code.facts().is_type[at] { Owner::Type(ty.clone()) } else { Owner::Value(ty.clone()) })
    }

    pub(super) fn owner_named(&self, code: Code<'_>, referent: &Referent) -> Option<Owner> {
        Some(match *referent {
            Referent::Def(def) => match self.model.decl(def).kind {
                DeclKind::Namespace { .. } => Owner::Namespace(self.model.namespace_of(def)),
                DeclKind::Aggregate { .. } | DeclKind::Alias { .. } | DeclKind::TypeParameter { .. } => {
                    Owner::Type(self.model.type_of(def))
                }
                _ => Owner::Value(self.model.type_of(def)),
            },
            Referent::Local(id) => Owner::Value(code.facts().locals.get(&id)?.0.clone()),
            Referent::Builtin(ref name) if let Some(Builtin::Type(ty)) = Builtin::named(name) => Owner::Type(ty),
            Referent::Unparsed { ref ty, .. } => Owner::Value(ty.clone()?),
            _ => return None,
        })
    }

    /// What the expression that ends the tokens is.
    pub(super) fn guess_owner(&self, code: Code<'_>, tokens: &[Lexeme<'_>]) -> Option<Owner> {
        Guesser { view: self, code, unparsed: Vec::new() }.owner(tokens, MAX_CHAIN)
    }

    /// The names in inactive branches, and in the arguments that macros drop.
    pub(super) fn guess_unparsed(
        &self,
        code: Code<'_>,
        notes: &Notes,
        within: TextRange,
        visit: &mut dyn FnMut(Mention),
    ) {
        let source = self.file.source(self.db);
        // With the directive that starts it, whose condition may never have been evaluated.
        let branch = |&(before, after): &(Span, Span)| {
            let start = source.line(source.line_of(self.places.of_span(before)?.start())).start();
            Some(TextRange::new(start, self.places.of_span(after)?.start().max(start)))
        };
        let branches: Vec<_> = notes.inactive.iter().filter_map(branch).collect();
        let touches = |range: &TextRange| range.intersect(within).is_some();
        // What one branch declares, a later one under the same condition may use.
        let mut guesser = Guesser { view: self, code, unparsed: Vec::new() };
        for &range in &branches[..branches.iter().rposition(touches).map_or(0, |last| last + 1)] {
            guesser.walk(&self.lexemes(range), visit);
        }
        let call = |&(start, end): &(Span, Span)| Some(self.places.of_span(start)?.cover(self.places.of_span(end)?));
        for range in notes.dropping_uses.iter().filter_map(call).filter(touches) {
            guesser.walk(&self.lexemes(range), visit);
        }
    }

    /// The names in the active `#define` directives.
    pub(super) fn guess_definitions(&self, within: TextRange, visit: &mut dyn FnMut(Mention)) {
        let pieces: rustc_hash::FxHashSet<_> =
            self.file.spans_in(self.db, within).iter().map(|span| span.piece).collect();
        for defined in self.unit.macros.definitions() {
            let Some(span) = defined.name.loc.span.filter(|span| pieces.contains(&span.piece)) else { continue };
            visit(Mention::new(span, Referent::Macro(defined.clone()), Role::Declaration));
            if let Some(range) = self
                .places
                .of(defined.name.loc.to(defined.replacement.last().map_or(defined.name.loc, |last| last.loc)))
            {
                Guesser { view: self, code: self.declarations(), unparsed: Vec::new() }
                    .definition(&self.lexemes(range), visit);
            }
        }
    }
}

struct Guesser<'v, 'a> {
    view: &'v View<'a>,
    code: Code<'v>,
    unparsed: Unparsed,
}

impl Guesser<'_, '_> {
    fn owner(&self, tokens: &[Lexeme<'_>], fuel: u32) -> Option<Owner> {
        let (model, fuel) = (self.view.model, fuel.checked_sub(1)?);
        match tokens.last()? {
            Lexeme { text: "this", range, .. } => {
                let mut outer = model.ancestors(self.view.scope_at(self.code, range.start())?);
                outer.find(|&def| model.is_type_scope(def)).map(|def| Owner::Value(model.this_type(def)))
            }
            Lexeme { kind: Kind::Word, .. } => self.view.owner_named(self.code, &self.referent(tokens, fuel)?),
            Lexeme { kind: kind @ (Kind::CloseParen | Kind::CloseBracket | Kind::Greater), .. } => {
                match (kind, self.owner(before_brackets(tokens)?, fuel)?) {
                    (Kind::CloseBracket, Owner::Value(ty)) => match ty.kind() {
                        TypeKind::Array(element, _) => Some(Owner::Value(element.clone())),
                        _ => ty.arguments().first().cloned().map(Owner::Value),
                    },
                    (Kind::CloseParen, Owner::Type(ty)) => Some(Owner::Value(ty)),
                    (_, same) => Some(same),
                }
            }
            _ => None,
        }
    }

    /// What the word that ends the tokens means.
    fn referent(&self, tokens: &[Lexeme<'_>], fuel: u32) -> Option<Referent> {
        let (word, before) = tokens.split_last()?;
        let name = Symbol::new(word.text);
        match before.split_last() {
            Some((access, base)) if is_access(access.kind) => self.view.member(self.owner(base, fuel)?, &name),
            _ => (self.unparsed.iter().rev().take(MAX_UNPARSED).find(|(own, ..)| *own == name))
                .map(|(.., referent)| referent.clone())
                .or_else(|| self.view.unit.macros.first(&name).cloned().map(Referent::Macro))
                .or_else(|| self.view.look_up(self.code, &name, word.range.start())),
        }
    }

    fn mention(&self, word: &Lexeme<'_>, referent: Referent, role: Role) -> Mention {
        Mention::new(self.view.file.span_of(self.view.db, word.range), referent, role)
    }

    fn declare(&mut self, word: &Lexeme<'_>, depth: u32, kind: SymbolKind, ty: Option<Ty>) -> Mention {
        let (name, span) = (Symbol::new(word.text), self.view.file.span_of(self.view.db, word.range));
        let referent = Referent::Unparsed { name: name.clone(), span, kind, ty };
        self.unparsed.push((name, depth, referent.clone()));
        Mention::new(span, referent, Role::Declaration)
    }

    /// Code and directives.
    fn walk(&mut self, mut tokens: &[Lexeme<'_>], visit: &mut dyn FnMut(Mention)) {
        let mut depth = 0;
        while !tokens.is_empty() {
            let is_directive = tokens[0].kind == Kind::Hash;
            let ends = |token: &Lexeme<'_>| token.starts_line && (is_directive || token.kind == Kind::Hash);
            let (part, rest) = tokens.split_at(1 + tokens[1..].iter().take_while(|token| !ends(token)).count());
            match part {
                [_, Lexeme { text: "define", .. }, definition @ ..] if is_directive => {
                    self.definition(definition, visit)
                }
                [_, Lexeme { text: "if" | "ifdef" | "ifndef" | "elif" | "undef", .. }, operands @ ..]
                    if is_directive =>
                {
                    for word in operands {
                        let used = self.view.unit.macros.first(word.text).cloned();
                        used.into_iter().for_each(|used| visit(self.mention(word, Referent::Macro(used), Role::Read)));
                    }
                }
                _ if is_directive => {}
                _ => self.code(part, &mut depth, visit),
            }
            tokens = rest;
        }
    }

    /// What follows `#define`.
    fn definition(&mut self, tokens: &[Lexeme<'_>], visit: &mut dyn FnMut(Mention)) {
        let [name @ Lexeme { kind: Kind::Word, .. }, rest @ ..] = tokens else { return };
        visit(match self.view.unit.macros.first(name.text) {
            Some(active) => self.mention(name, Referent::Macro(active.clone()), Role::Declaration),
            None => self.declare(name, 0, SymbolKind::Macro, None),
        });
        let (outer, mut replacement) = (self.unparsed.len(), rest);
        if rest.first().is_some_and(|next| next.kind == Kind::OpenParen && next.range.start() == name.range.end()) {
            let parameters;
            (parameters, replacement) =
                rest.split_at(rest.iter().take_while(|token| token.kind != Kind::CloseParen).count());
            for parameter in parameters.iter().filter(|token| token.kind == Kind::Word) {
                visit(self.declare(parameter, 0, SymbolKind::Parameter, None));
            }
        }
        self.code(replacement, &mut 0, visit);
        self.unparsed.truncate(outer);
    }

    fn code(&mut self, tokens: &[Lexeme<'_>], depth: &mut u32, visit: &mut dyn FnMut(Mention)) {
        // The depth and type of the statement's first variable, for the others of a list such as `float a, b;`.
        let mut list = None;
        for (at, token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).map_or(Kind::Semicolon, |next| next.kind);
            match token.kind {
                Kind::OpenBrace | Kind::OpenParen => *depth += 1,
                Kind::CloseParen => *depth = depth.saturating_sub(1),
                // Parameters last until the end of the body that follows them.
                Kind::CloseBrace | Kind::Semicolon => {
                    *depth = depth.saturating_sub(u32::from(token.kind == Kind::CloseBrace));
                    while self.unparsed.pop_if(|(_, own, _)| *own > *depth).is_some() {}
                    list.take_if(|_| token.kind == Kind::Semicolon);
                }
                Kind::Word => match self.word(&tokens[at.saturating_sub(MAX_UNPARSED)..=at], next, *depth) {
                    Some(mention) => {
                        if let (Role::Declaration, Referent::Unparsed { kind: SymbolKind::Local, ty, .. }) =
                            (mention.role, &mention.referent)
                        {
                            list = Some((*depth, ty.clone()));
                        }
                        visit(mention);
                    }
                    None if let Some((own, ref ty)) = list
                        && (own, tokens[at - 1].kind) == (*depth, Kind::Comma)
                        && matches!(next, Kind::Comma | Kind::Semicolon | Kind::Equal | Kind::OpenBracket) =>
                    {
                        visit(self.declare(token, own, SymbolKind::Local, ty.clone()));
                    }
                    None => {}
                },
                _ => {}
            }
        }
    }

    fn word(&mut self, tokens: &[Lexeme<'_>], next: Kind, depth: u32) -> Option<Mention> {
        let (word, before) = tokens.split_last()?;
        let follows_type = before.last().is_some_and(|ty| match ty.kind {
            Kind::Word => !matches!(ty.text, "return" | "else" | "case" | "do" | "throw" | "is" | "as" | "defer"),
            Kind::Greater => {
                let is_former = |word: &Lexeme<'_>| Builtin::named(word.text).is_some();
                before_brackets(before).and_then(<[_]>::last).is_some_and(is_former)
                    || matches!(self.owner(before, MAX_CHAIN), Some(Owner::Type(_)))
            }
            _ => false,
        });
        let is_declared =
            follows_type && !matches!(next, Kind::Word | Kind::Less | Kind::Dot | Kind::Scope | Kind::Star);
        let known = self.referent(tokens, MAX_CHAIN);
        match known {
            _ if !is_declared => {
                let role = if next == Kind::OpenParen { Role::Call } else { Role::Read };
                Some(self.mention(word, known?, role))
            }
            Some(referent @ (Referent::Macro(_) | Referent::Unparsed { kind: SymbolKind::Parameter, .. })) => {
                Some(self.mention(word, referent, Role::Read))
            }
            _ if depth == 0
                && let Some(twin) = self.twin(word, known) =>
            {
                Some(self.mention(word, twin, Role::Declaration))
            }
            _ => {
                let ty = if let Some(Owner::Type(ty)) = self.owner(before, MAX_CHAIN) { Some(ty) } else { None };
                let kind = match next {
                    Kind::OpenParen => SymbolKind::Function,
                    Kind::OpenBrace => SymbolKind::Struct,
                    _ => SymbolKind::Local,
                };
                Some(self.declare(word, depth, kind, ty))
            }
        }
    }

    /// The declaration in an active branch that this one stands in for.
    fn twin(&self, word: &Lexeme<'_>, known: Option<Referent>) -> Option<Referent> {
        if self.code.body.is_some() {
            let is_twin = |(_, decl): &(DeclId, &Decl)| decl.name.text == word.text;
            let later = || self.code.ast.all_decls().find(is_twin).map(|(id, _)| Referent::Local(id));
            return known.filter(|known| matches!(known, Referent::Local(_))).or_else(later);
        }
        let (model, scope) = (self.view.model, self.view.enclosing(word.range.start()));
        known.filter(|known| matches!(*known, Referent::Def(def) if !def.is_library() && model.parent(def) == scope))
    }
}

/// How far back a word's declaration, or the start of its chain, is looked for.
const MAX_UNPARSED: usize = 512;
