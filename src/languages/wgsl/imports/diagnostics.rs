//! What to say of a path that leads nowhere, and of a name that an import would mend.

use rustc_hash::{FxHashMap, FxHashSet};

use super::offer::offers_named;
use super::{Miss, Module, Walk, import_edit, imports, leaves, packages, segments, targets};
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::shared::{UNDEFINED_NAME, UNRESOLVED_IMPORT};
use crate::base::diagnostic::{Fix, Severity};
use crate::base::text::nearest;
use crate::languages::wgsl::module::{Meaning, Style, Table, condition_of, items, style, text_of};
use crate::languages::wgsl::parts::is_textual;
use crate::languages::wgsl::syntax::ast::{ExprKind, Name};
use crate::languages::wgsl::syntax::{body, body_of, declaration};

/// How many modules are offered for one name.
const MAX_FIXES: usize = 5;

impl Walk<'_> {
    /// `path` lies in `piece`.
    pub(crate) fn explain(self, miss: &Miss, piece: Piece, path: &[Name<'_>]) -> Diagnostic {
        let Name { text: name, range } = path[miss.segment];
        let span = Span::new(piece, range);
        let before = path[..miss.segment].iter().map(|it| it.text).collect::<Vec<_>>().join("::");
        let Some(module) = &miss.within else {
            if miss.segment == 0 {
                return self.unknown_start(span, name);
            }
            return Diagnostic::new(UNRESOLVED_IMPORT, span, format!("`{before}` is a declaration, not a module"));
        };
        let modules = self.submodules(Some(module));
        let declared = self.declarations(module).map(|binding| binding.name.as_str());
        let spelling = nearest(name, declared.chain(modules.iter().map(|it| it.as_str())));
        let is_item = miss.segment + 1 == path.len() && !self.files(module).is_empty();
        let (rule, message) = match module {
            Module::Package(_) if name == "super" => (UNRESOLVED_IMPORT, "this `super` leaves the package".into()),
            _ if is_item => (UNDEFINED_NAME, format!("`{before}` does not declare `{name}`")),
            _ => (UNRESOLVED_IMPORT, format!("`{before}` has no module `{name}`")),
        };
        Diagnostic::new(rule, span, message).suggest(spelling)
    }

    fn unknown_start(self, span: Span, name: &str) -> Diagnostic {
        let report = |message| Diagnostic::new(UNRESOLVED_IMPORT, span, message);
        if name.starts_with('"') {
            return report(format!("there is no file {name}")).help("a quoted path starts in the `assets` folder");
        }
        let is_for_npm = packages::is_listed_for_npm(self.db, self.file, name);
        if is_for_npm || packages::awaits_download(self.db, self.file, name) {
            let diagnostic =
                report(format!("the sources of `{name}` have not been downloaded, so its names are not checked"));
            return diagnostic.severity(Severity::Warning).help(if is_for_npm {
                "run `npm install`"
            } else {
                "run `cargo fetch`"
            });
        }
        let diagnostic = match style(self.db, self.file) {
            Style::NagaOil => report(format!("no `#define_import_path` starts with `{name}`")),
            _ => report(format!("there is no package or imported module `{name}`")),
        };
        let (packages, table) = (self.submodules(None), Table::of(self.db, self.file));
        let imported = table.all().filter(|it| it.meaning != Meaning::Declared);
        let names = packages.iter().chain(imported.map(|binding| &binding.name));
        diagnostic.suggest(nearest(name, names.map(|name| name.as_str())))
    }
}

/// Adds the failed imports to `found`, and the fixes that import to the undefined names in it.
pub(crate) fn diagnostics(db: &dyn Db, file: File, found: &mut Vec<Diagnostic>) {
    add_import_fixes(db, file, found);
    let mut failed: Vec<(Diagnostic, bool)> = Vec::new();
    let (mut used, mut places) = (None, FxHashMap::default());
    for &piece in
        imports(db, file).iter().filter(|&&piece| !condition_of(db, piece).is_never() && !is_textual(db, piece))
    {
        let declaration = declaration(db, piece);
        for (leaf, target) in leaves(declaration).iter().zip(targets(db, piece)) {
            let Err(miss) = target else { continue };
            let path = segments(declaration, leaf);
            let name = leaf.alias.map_or(path[path.len() - 1], |alias| declaration.tree.name(alias));
            // Leaves that share the missing segment share its error.
            let index = *places.entry(Span::new(piece, path[miss.segment].range)).or_insert_with(|| {
                failed.push((Walk::new(db, file).explain(miss, piece, &path), false));
                failed.len() - 1
            });
            let is_own = Table::of(db, file).get(name.text).iter().any(|it| it.meaning == Meaning::Declared);
            failed[index].1 |= !is_own && used.get_or_insert_with(|| used_names(db, file)).contains(name.text);
        }
    }
    for (diagnostic, is_used) in failed {
        // The name that was meant is undefined wherever it is used, which is the same mistake.
        let meant = diagnostic.fixes.first().map(|fix| fix.edits[0].1.as_str());
        let count = found.len();
        found.retain(|it| !is_missing_name(it) || Some(text_of(db, it.place)) != meant);
        // The linkers follow an import only once it is used.
        found.push(if is_used || found.len() < count { diagnostic } else { diagnostic.severity(Severity::Warning) });
    }
}

fn is_missing_name(diagnostic: &Diagnostic) -> bool {
    diagnostic.rule == UNDEFINED_NAME || diagnostic.rule == UNRESOLVED_IMPORT
}

/// The first segment of every path in the file's code.
fn used_names(db: &dyn Db, file: File) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    for item in items(db, file) {
        let in_body = body_of(db, item.piece).map(|piece| &body(db, piece).tree);
        for tree in [&declaration(db, item.piece).tree].into_iter().chain(in_body) {
            names.extend(tree.exprs.iter().filter_map(|expression| match &expression.kind {
                ExprKind::Path(path) => Some(tree.names(path.qualifiers).next().unwrap_or(tree.name(path.name)).text),
                _ => None,
            }));
        }
    }
    names
}

fn add_import_fixes(db: &dyn Db, file: File, found: &mut [Diagnostic]) {
    for diagnostic in found.iter_mut().filter(|it| it.rule == UNDEFINED_NAME) {
        let Some(place) = diagnostic.place.locate(db).filter(|place| place.file == file) else { continue };
        let text = file.text(db);
        if text[..place.range.start().into()].ends_with("::") {
            continue;
        }
        for offer in offers_named(db, file, &text[place.range]).take(MAX_FIXES) {
            let path = offer.path();
            diagnostic.help.get_or_insert_with(|| format!("import it: `{path}`"));
            diagnostic.fixes.push(Fix { title: format!("Import `{path}`"), edits: vec![import_edit(db, file)(&path)] });
        }
    }
}
