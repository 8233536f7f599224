//! What a name or a path means at module scope.

use super::survey::flags;
use super::{Binding, Meaning, Table};
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::shared::UNDEFINED_NAME;
use crate::base::text::nearest;
use crate::languages::wgsl::imports::{self, Module, Target, Walk};
use crate::languages::wgsl::parts;
use crate::languages::wgsl::syntax::ast::{Condition, Name, Path, Tree};
use crate::languages::wgsl::syntax::declaration;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// A declaration, perhaps in another file.
    Item(Piece),
    /// One declaration for each variant of the unknown flags.
    Several(Vec<Piece>),
    /// Nothing at module scope has this bare name, so it may be predeclared.
    Missing,
    /// It comes from the host, or from an import that has been reported.
    Unknown,
    /// The path leads nowhere.
    Failed(Box<Diagnostic>),
}

impl Resolution {
    fn add(&mut self, piece: Piece) {
        match self {
            Self::Missing => *self = Self::Item(piece),
            Self::Item(first) if *first != piece => *self = Self::Several(vec![*first, piece]),
            Self::Several(pieces) if !pieces.contains(&piece) => pieces.push(piece),
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'db> {
    db: &'db dyn Db,
    file: File,
    table: Table<'db>,
    included: &'db [File],
    /// If not, the most common names need no look-up, and so no dependency on the table.
    pub may_hide_predeclared: bool,
}

impl<'db> Scope<'db> {
    pub(crate) fn of(db: &'db dyn Db, file: File) -> Self {
        let (table, included) = (Table::of(db, file), parts::included(db, file));
        Self { db, file, table, included, may_hide_predeclared: table.hides_predeclared || !included.is_empty() }
    }

    /// What is left of `condition` once the flags that are set have been applied.
    pub(crate) fn decide(self, condition: &Condition) -> Condition {
        if condition.is_always() { Condition::ALWAYS } else { flags(self.db, self.file).decide(condition) }
    }

    /// The value of naga_oil's `#{NAME}`, if it is set.
    pub(crate) fn host_value(self, name: &str) -> Option<i64> {
        flags(self.db, self.file).integer(name)
    }

    /// What a bare name means in code that exists where `under` holds.
    pub(crate) fn lookup(self, name: &str, under: &Condition) -> Resolution {
        let mut found = Resolution::Missing;
        for binding in self.table.get(name).iter().filter(|binding| binding.condition.is_compatible_with(under)) {
            match binding.meaning {
                Meaning::Declared => found.add(binding.piece),
                Meaning::Imported(leaf) => match &imports::targets(self.db, binding.piece)[leaf as usize] {
                    Ok(target) if !target.is_opaque() => {
                        self.add_items(target, &binding.condition.and(under), &mut found);
                    }
                    Err(_) if parts::is_textual(self.db, binding.piece) => {}
                    _ => return Resolution::Unknown,
                },
                Meaning::Mentioned => {}
            }
        }
        if found == Resolution::Missing && !self.included.is_empty() {
            let items = self.in_included_files(name).filter(|it| it.meaning == Meaning::Declared);
            let items = items.map(|binding| (binding.piece, binding.condition.clone()));
            self.add_items(
                &Target { items: items.filter(|(_, it)| !it.is_never()).collect(), module: None },
                under,
                &mut found,
            );
        }
        found
    }

    pub(crate) fn in_included_files(self, name: &str) -> impl Iterator<Item = &'db Binding> {
        self.included.iter().flat_map(move |&file| Table::of(self.db, file).get(name))
    }

    /// What a name that is neither in scope nor predeclared means in the files that this one is joined with.
    pub(crate) fn borrow(self, name: &str) -> Vec<Piece> {
        let is_spoken_for = self.table.get(name).iter().chain(self.in_included_files(name)).next().is_some();
        if is_spoken_for || name.is_empty() { Vec::new() } else { parts::borrowed(self.db, self.file, name) }
    }

    /// An item that no variant has together with `under` is still the one that was meant.
    fn add_items(self, target: &Target, under: &Condition, found: &mut Resolution) {
        let fits = |condition: &Condition| self.decide(condition).is_compatible_with(under);
        let has_fit = target.items.iter().any(|(_, condition)| fits(condition));
        for (piece, _) in target.items.iter().filter(|(_, condition)| !has_fit || fits(condition)) {
            found.add(*piece);
        }
    }

    /// `path` lies in `tree`, which was lowered from `piece`.
    pub(crate) fn resolve(self, piece: Piece, tree: &Tree, path: &Path, under: &Condition) -> Resolution {
        let name = tree.name(path.name);
        if path.qualifiers.is_empty() {
            return self.lookup(name.text, under);
        }
        let segments: Vec<Name<'_>> = tree.names(path.qualifiers).chain([name]).collect();
        let walk = Walk::new(self.db, self.file);
        let (mut found, mut failure) = (Resolution::Missing, None);
        for start in self.starts(segments[0].text, under) {
            match walk.follow(start, &segments) {
                Ok(target) if target.is_opaque() => return Resolution::Unknown,
                Ok(target) => self.add_items(&target, under, &mut found),
                Err(miss) => failure = Some(walk.explain(&miss, piece, &segments)),
            }
        }
        if found != Resolution::Missing {
            return found;
        }
        Resolution::Failed(Box::new(failure.unwrap_or_else(|| {
            let message = format!("`{}` is a module, not a declaration in one", name.text);
            Diagnostic::new(UNDEFINED_NAME, Span::new(piece, name.range), message)
        })))
    }

    /// The modules that imports call `name`, or else one `None`: the name is a package's.
    pub(crate) fn starts(self, name: &str, under: &Condition) -> Vec<Option<Module>> {
        let mut starts = Vec::new();
        for binding in self.table.get(name).iter().filter(|binding| binding.condition.is_compatible_with(under)) {
            match binding.meaning {
                Meaning::Imported(leaf) => match &imports::targets(self.db, binding.piece)[leaf as usize] {
                    Ok(target) => starts.extend(target.module.clone().map(Some)),
                    Err(_) => starts.push(Some(Module::Opaque)),
                },
                Meaning::Mentioned if starts.is_empty() => starts.push(Some(Module::Opaque)),
                _ => {}
            }
        }
        if starts.is_empty() { vec![None] } else { starts }
    }

    /// The error for a name that nothing declares, unless text that did not parse may. `more` are further candidates
    /// for its right spelling.
    pub(crate) fn undefined<'a>(
        self,
        span: Span,
        name: &str,
        more: impl Iterator<Item = &'a str>,
    ) -> Option<Diagnostic> {
        let meanings = self.table.get(name);
        let mut all = meanings.iter().chain(self.in_included_files(name));
        if name.is_empty() || all.any(|binding| binding.meaning == Meaning::Mentioned) {
            return None;
        }
        let Some(other) = meanings.first() else {
            let mut candidates: Vec<&str> = more.collect();
            candidates.extend(self.table.all().map(|binding| binding.name.as_str()));
            let diagnostic = Diagnostic::new(UNDEFINED_NAME, span, format!("`{name}` is not declared"));
            return Some(diagnostic.suggest(nearest(name, candidates)));
        };
        let is_module = matches!(other.meaning, Meaning::Imported(leaf)
            if imports::targets(self.db, other.piece)[leaf as usize].as_ref().is_ok_and(|it| it.items.is_empty()));
        if is_module {
            let diagnostic = Diagnostic::new(UNDEFINED_NAME, span, format!("`{name}` is a module"));
            return Some(diagnostic.help(format!("name something in it: `{name}::…`")));
        }
        let declaration = declaration(self.db, other.piece);
        let place = Span::new(other.piece, declaration.name().map_or(declaration.range, |name| name.range));
        let message = format!("`{name}` is not declared under the flags that hold here");
        Some(Diagnostic::new(UNDEFINED_NAME, span, message).related(place, "this one exists under other flags"))
    }
}
