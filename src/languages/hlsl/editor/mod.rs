//! The editor features. Each runs the checker over the few declarations and bodies that it is asked about.

mod completion;
mod describe;
mod hints;
mod outline;
mod signatures;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins;
use super::check::Checker;
use super::check::facts::{Facts, Reference, Target};
use super::syntax::ast::{DeclId, DeclKind};
use super::syntax::words::Modifiers;
use super::types::Item;
use super::unit::{Unit, home};
use crate::base::db::{Db, File, Locator, Piece, Span};
use crate::base::text::TextRange;
use crate::languages::c_family::preprocess::{Notes, body_piece};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::Aside;
use crate::languages::c_family::{Loc, Token, editing};
use crate::languages::{Occurrence, Symbol, SymbolKind};

pub struct View<'db> {
    db: &'db dyn Db,
    file: File,
    unit: &'db Unit,
    locator: RefCell<Locator<'db>>,
}

/// Some declarations or one body, just checked.
struct Checked<'c, 'a> {
    checker: &'c mut Checker<'a>,
    facts: Facts,
    notes: &'c Notes,
    /// Whose body it is.
    function: Option<DeclId>,
}

/// The pieces that a range of a file touches. `None` stands for the whole unit.
struct Region(Option<FxHashMap<Piece, TextRange>>);

impl Region {
    fn touches(&self, span: Span) -> bool {
        self.0
            .as_ref()
            .is_none_or(|pieces| pieces.get(&span.piece).is_some_and(|range| range.intersect(span.range).is_some()))
    }

    fn touches_loc(&self, loc: Loc) -> bool {
        loc.span.is_some_and(|span| self.touches(span))
    }

    fn has_piece(&self, piece: Piece) -> bool {
        self.0.as_ref().is_none_or(|pieces| pieces.contains_key(&piece))
    }
}

impl<'db> View<'db> {
    pub fn new(db: &'db dyn Db, file: File) -> Self {
        Self::within(db, file, file)
    }

    /// `file` as it is when `root` is compiled.
    pub fn within(db: &'db dyn Db, root: File, file: File) -> Self {
        Self { db, file, unit: home(db, root), locator: RefCell::new(Locator::new(db)) }
    }

    /// Where it lies in the file, if it does.
    fn range_of(&self, span: Option<Span>) -> Option<TextRange> {
        self.locator
            .borrow_mut()
            .locate(span?)
            .filter(|location| location.file == self.file)
            .map(|location| location.range)
    }

    fn region(&self, within: TextRange) -> Region {
        Region(Some(self.file.spans_in(self.db, within).into_iter().map(|span| (span.piece, span.range)).collect()))
    }

    fn visit(&self, region: &Region, mut visit: impl FnMut(Checked<'_, '_>)) {
        let (unit, mut checker) = (self.unit, self.unit.checker());
        checker.facts = Some(Facts::default());
        let mut functions = Vec::new();
        for (id, decl) in unit.tree.all() {
            let arguments = decl.attributes.iter().flat_map(|it| &it.arguments).map(|it| it.loc);
            if [decl.loc, decl.name.loc].into_iter().chain(arguments).any(|loc| region.touches_loc(loc)) {
                checker.check_declaration(&Item::plain(id));
            }
            let tokens = unit.body_tokens(id);
            let is_in_place = tokens.len() > 1
                && (region.touches_loc(tokens[0].loc.to(tokens[tokens.len() - 1].loc))
                    || tokens.iter().any(|it| region.touches_loc(it.loc)));
            if is_in_place || tokens.iter().filter_map(body_piece).any(|piece| region.has_piece(piece)) {
                functions.push(id);
            }
        }
        let facts = checker.facts.take().unwrap_or_default();
        visit(Checked { checker: &mut checker, facts, notes: &unit.notes, function: None });
        for function in functions {
            let body = unit.parse_body(self.db, function, &Aside::default());
            let mut checker = Checker::new(&unit.tree, &body.tree, &unit.options);
            checker.facts = Some(Facts::default());
            checker.check_body(&Item::plain(function), &body.block);
            let facts = checker.facts.take().unwrap_or_default();
            visit(Checked { checker: &mut checker, facts, notes: &body.notes, function: Some(function) });
        }
    }

    pub fn occurrences(&self, within: TextRange) -> Vec<Occurrence> {
        let (region, macros) = (self.region(within), &self.unit.macros);
        let definitions = editing::macro_definitions(macros).filter(|(span, _)| region.touches(*span));
        let mut found: Vec<_> =
            definitions.map(|(span, defined)| editing::macro_occurrence(span, defined, macros)).collect();
        // A name in a macro's definition gets its meaning wherever the macro is used.
        let is_in_macro = macros.definitions().any(|defined| {
            let is_free = |token: &Token| {
                token.kind == Kind::Word && defined.parameter(token).is_none() && macros.first(&token.text).is_none()
            };
            defined
                .replacement
                .iter()
                .any(|token| region.touches_loc(token.loc) && is_free(token) && !builtins::is_type(&token.text))
        });
        let (everything, mut seen) = (Region(None), FxHashSet::default());
        self.visit(if is_in_macro { &everything } else { &region }, |checked| {
            let uses = editing::macro_uses(checked.notes, macros).filter(|(span, _)| region.touches(*span));
            found.extend(uses.map(|(span, used)| editing::macro_occurrence(span, used, macros)));
            for reference in &checked.facts.references {
                if let Some(span) = editing::spelt_at(&reference.name).filter(|span| region.touches(*span))
                    && let Some(symbol) = symbol_of(checked.checker, reference)
                    && seen.insert((span, symbol.declaration))
                {
                    found.push(Occurrence { span, symbol, role: reference.role });
                }
            }
        });
        found
    }
}

/// Whether it is no operator's name.
fn is_identifier(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_')
}

fn symbol_of(checker: &mut Checker<'_>, reference: &Reference) -> Option<Symbol> {
    let (kind, declaration) = match &reference.target {
        _ if !is_identifier(&reference.name.text) => return None,
        Target::Decl(item) => {
            let first = first_declaration(checker, item);
            (kind_of(checker, item.decl), editing::spelt_at(&checker.decl(first).name))
        }
        Target::Intrinsic(_, None) => (SymbolKind::Function, None),
        Target::Intrinsic(..) => (SymbolKind::Method, None),
        Target::BuiltinType => (SymbolKind::Type, None),
        Target::BuiltinValue => (SymbolKind::Field, None),
    };
    Some(Symbol { name: reference.name.text.as_str().into(), kind, declaration })
}

/// The one among the declarations of a thing that stands for all.
fn first_declaration(checker: &mut Checker<'_>, item: &Item) -> DeclId {
    let (decl, namesakes) = (checker.decl(item.decl), checker.namesakes(item.decl));
    let is_alike = |id: &DeclId| std::mem::discriminant(&checker.decl(*id).kind) == std::mem::discriminant(&decl.kind);
    let first = namesakes.iter().copied().find(is_alike).unwrap_or(item.decl);
    match decl.kind {
        DeclKind::Function(_) if namesakes.len() > 1 => {
            let all = checker.redeclarations(&Item::plain(item.decl));
            all.iter().find(|it| checker.decl(it.decl).has_body()).map_or(item.decl, |it| it.decl)
        }
        DeclKind::Struct { .. } => checker.definition_of_struct(first),
        // A local is not among its function's parameters.
        DeclKind::Variable(_) if item.decl.is_local() => item.decl,
        _ => first,
    }
}

fn kind_of(checker: &Checker<'_>, id: DeclId) -> SymbolKind {
    let decl = checker.decl(id);
    let is_member = checker.decl(decl.parent).is_struct();
    match &decl.kind {
        DeclKind::Namespace | DeclKind::UsingNamespace(_) => SymbolKind::Module,
        DeclKind::Buffer { .. } | DeclKind::Struct { .. } => SymbolKind::Struct,
        DeclKind::Enum { .. } => SymbolKind::Enum,
        DeclKind::Enumerator { .. } => SymbolKind::EnumMember,
        DeclKind::Alias(_) | DeclKind::Using(_) | DeclKind::Assertion(_) => SymbolKind::Type,
        DeclKind::TypeParameter { .. } => SymbolKind::TypeParameter,
        DeclKind::ValueParameter { .. } => SymbolKind::Constant,
        DeclKind::Function(_) if is_member => SymbolKind::Method,
        DeclKind::Function(_) => SymbolKind::Function,
        DeclKind::Variable(variable) if variable.is_parameter => SymbolKind::Parameter,
        DeclKind::Variable(_) if decl.modifiers.has(Modifiers::STATIC) && decl.modifiers.has(Modifiers::CONST) => {
            SymbolKind::Constant
        }
        DeclKind::Variable(_) if is_member => SymbolKind::Field,
        DeclKind::Variable(_) if id.is_local() => SymbolKind::Local,
        DeclKind::Variable(_) => SymbolKind::Global,
    }
}
