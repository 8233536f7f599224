//! Every name in a piece, with what it means.

use rustc_hash::FxHashSet;

use super::unit::{Referent, Unit, fields, referents_of};
use crate::base::db::{Db, File, Span, par_map};
use crate::base::syntax::visit_tokens;
use crate::base::text::{TextRange, TextSize};
use crate::languages::wgsl::imports::{self, leaves};
use crate::languages::wgsl::syntax::ast::{DeclarationKind, ExprId, ExprKind, Id, List, Name, NameId, StmtKind};
use crate::languages::wgsl::syntax::{Kind, declaration, tokens};
use crate::languages::{Occurrence, Role};

pub(super) struct Use<'db> {
    pub name: Name<'db>,
    pub referent: Referent<'db>,
    pub role: Role,
    /// The path or the member access that the name ends.
    pub expression: Option<ExprId>,
}

pub(crate) fn occurrences(db: &dyn Db, file: File, within: TextRange) -> Vec<Occurrence> {
    let in_piece = |db: &dyn Db, span: &Span| {
        let Some(unit) = Unit::of(db, span.piece) else { return Vec::new() };
        let occurrence = |it: Use<'_>| Occurrence {
            span: Span::new(span.piece, it.name.range),
            symbol: unit.symbol(&it.referent, it.name.text),
            role: it.role,
        };
        let mut found: Vec<_> = uses(&unit, span.range).into_iter().map(occurrence).collect();
        found.dedup();
        found
    };
    par_map(db, &file.spans_in(db, within), in_piece).into_iter().flatten().collect()
}

/// The segments of imports that name a file.
pub(crate) fn links(db: &dyn Db, file: File) -> Vec<(Span, File)> {
    let mut links = Vec::new();
    for unit in imports::imports(db, file).iter().filter_map(|&piece| Unit::of(db, piece)) {
        for found in uses(&unit, TextRange::up_to(u32::MAX.into())) {
            if let Referent::Module(module) = &found.referent {
                links
                    .extend(unit.walk().files(module).first().map(|&it| (Span::new(unit.piece, found.name.range), it)));
            }
        }
    }
    links
}

/// The names that touch `within`, in order. One that has several meanings is listed once for each.
pub(super) fn uses<'db>(unit: &Unit<'db>, within: TextRange) -> Vec<Use<'db>> {
    let mut search = Search { unit, within, found: Vec::new(), words: Vec::new() };
    search.declarations();
    search.attributes();
    search.expressions();
    visit_tokens(unit.piece.green(unit.db), TextSize::new(0), within, &mut |token, range| {
        if token.kind() == Kind::Alternative.raw() {
            search.alternative(token.text(), range.start());
        }
    });
    search.found.sort_by_key(|found| found.name.range.start());
    search.found
}

struct Search<'a, 'db> {
    unit: &'a Unit<'db>,
    within: TextRange,
    found: Vec<Use<'db>>,
    /// The arguments whose names are words, not references.
    words: Vec<TextRange>,
}

impl<'db> Search<'_, 'db> {
    fn add<I>(&mut self, name: NameId, role: Role, expression: Option<ExprId>, referents: impl FnOnce() -> I)
    where
        I: IntoIterator<Item = Referent<'db>>,
    {
        let name = self.unit.tree.name(name);
        if !name.text.is_empty() && name.range.intersect(self.within).is_some() {
            self.found.extend(referents().into_iter().map(|referent| Use { name, referent, role, expression }));
        }
    }

    fn declare(&mut self, name: NameId, referent: Referent<'db>) {
        self.add(name, Role::Declaration, None, || [referent]);
    }

    fn add_words(&mut self, arguments: List<ExprId>) {
        self.words.extend(self.unit.tree[arguments].iter().map(|&argument| self.unit.tree[argument].range));
    }

    fn declarations(&mut self) {
        let Unit { db, piece, tree, .. } = *self.unit;
        if self.unit.is_body() {
            return self
                .unit
                .locals
                .all()
                .for_each(|(_, local)| self.declare(local.variable.name, Referent::Local(local)));
        }
        let declaration = declaration(db, piece);
        for (index, field) in fields(declaration).iter().enumerate() {
            self.declare(field.name, Referent::Field(piece, index));
        }
        match &declaration.kind {
            DeclarationKind::Variable(variable) => self.declare(variable.name, Referent::Item(piece)),
            DeclarationKind::Function(function) => self.declare(function.name, Referent::Item(piece)),
            DeclarationKind::Alias { name, .. } | DeclarationKind::Struct { name, .. } => {
                self.declare(*name, Referent::Item(piece))
            }
            DeclarationKind::Enable(names) | DeclarationKind::Requires(names) => {
                names.ids().for_each(|name| self.add(name, Role::Read, None, || [Referent::Word]));
            }
            DeclarationKind::Diagnostic(arguments) => self.add_words(*arguments),
            _ => {}
        }
        let (walk, mut seen) = (self.unit.walk(), FxHashSet::default());
        for leaf in leaves(declaration) {
            let path: Vec<_> = leaf.path.iter().map(|&segment| tree.name(segment)).collect();
            let whole = || walk.follow(None, &path).into_iter().flat_map(referents_of);
            for (index, &segment) in leaf.path.iter().enumerate().filter(|(_, segment)| seen.insert(**segment)) {
                let module = || walk.follow(None, &path[..=index]).ok().and_then(|it| it.module).map(Referent::Module);
                if index + 1 < path.len() {
                    self.add(segment, Role::Import, None, module)
                } else {
                    self.add(segment, Role::Import, None, whole)
                }
            }
            leaf.alias.into_iter().for_each(|alias| self.add(alias, Role::Import, None, whole));
        }
    }

    fn attributes(&mut self) {
        let tree = self.unit.tree;
        for attribute in &tree.attributes {
            self.add(attribute.name, Role::Read, None, || [Referent::Attribute]);
            if matches!(tree.name(attribute.name).text, "builtin" | "interpolate" | "diagnostic") {
                self.add_words(attribute.arguments.unwrap_or(List::EMPTY));
            }
        }
    }

    /// A branch that the tree holds as text: its names are looked up as if they stood where it starts.
    fn alternative(&mut self, branch: &'db str, start: TextSize) {
        let (mut path, mut previous) = (Vec::new(), Kind::End);
        for (kind, range) in tokens(branch).filter(|(kind, _)| !kind.is_trivia()) {
            if kind == Kind::Ident && !matches!(previous, Kind::Dot | Kind::At) {
                if previous != Kind::ColonColon {
                    path.clear();
                }
                let name = Name { text: &branch[range], range: range + start };
                path.push(name);
                let referents = match &path[..] {
                    _ if name.range.intersect(self.within).is_none() => Vec::new(),
                    [_] => self.unit.lookup(name.text, start),
                    _ => self.unit.follow(&path).into_iter().flat_map(referents_of).collect(),
                };
                let found = |referent| Use { name, referent, role: Role::Read, expression: None };
                self.found.extend(referents.into_iter().map(found));
            }
            previous = kind;
        }
    }

    /// The role of each expression, by its index.
    fn roles(&self) -> Vec<Role> {
        let tree = self.unit.tree;
        let mut roles = vec![Role::Read; tree.exprs.len()];
        for statement in &tree.stmts {
            if let StmtKind::Assign { target, .. } | StmtKind::Increment(target) | StmtKind::Decrement(target) =
                statement.kind
            {
                roles[target.index()] = Role::Write;
            }
        }
        for (index, expression) in tree.exprs.iter().enumerate().rev() {
            match expression.kind {
                ExprKind::Call { callee, .. } => roles[callee.index()] = Role::Call,
                ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Parenthesized(base) => {
                    roles[base.index()] = roles[index];
                }
                _ => {}
            }
        }
        roles
    }

    fn expressions(&mut self) {
        let (unit, tree, roles) = (self.unit, self.unit.tree, self.roles());
        for (index, expression) in tree.exprs.iter().enumerate() {
            let (id, role) = (Some(Id::new(index)), roles[index]);
            let is_word = || self.words.iter().any(|word| word.contains_range(expression.range));
            match expression.kind {
                _ if expression.range.intersect(self.within).is_none() => {}
                ExprKind::Path(path) if is_word() => self.add(path.name, Role::Read, None, || [Referent::Word]),
                ExprKind::Member { base, name } => self.add(name, role, id, || unit.member(base, tree.name(name).text)),
                ExprKind::Path(path) => {
                    let qualifiers: Vec<_> = tree.names(path.qualifiers).collect();
                    for (index, qualifier) in path.qualifiers.ids().enumerate() {
                        let modules = || unit.follow(&qualifiers[..=index]).into_iter().filter_map(|it| it.module);
                        self.add(qualifier, Role::Read, None, || modules().map(Referent::Module));
                    }
                    self.add(path.name, role, id, || unit.referents(&path));
                }
                _ => {}
            }
        }
    }
}
