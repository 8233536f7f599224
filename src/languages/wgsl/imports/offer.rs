//! The declarations that a file could import, and the text that imports one.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::claims::{Folders, claim_roots, claims_among};
use super::{Module, imports, leaves, packages};
use crate::base::config::Family;
use crate::base::db::{Db, File, Piece, Selection, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::wgsl::module::{Style, Table, style};
use crate::languages::wgsl::syntax::words::objection_to_text;
use crate::languages::wgsl::syntax::{Kind, declaration, node};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    pub module: SmolStr,
    pub name: SmolStr,
    pub piece: Piece,
    file: File,
}

impl Offer {
    pub(crate) fn path(&self) -> String {
        format!("{}::{}", self.module, self.name)
    }
}

/// From each naga_oil module, or in WESL from the file's own package and those that it imports from. They are sorted by
/// name, and the file's own are among them.
fn all_offers(db: &dyn Db, file: File) -> &[Offer] {
    match style(db, file) {
        Style::Plain | Style::Textual => &[],
        Style::NagaOil => offers_of_claims(db, claim_roots(db, file)),
        Style::Wesl => offers_of_packages(db, wesl_packages(db, file), ()),
    }
}

pub(crate) fn offers(db: &dyn Db, file: File) -> impl Iterator<Item = &Offer> {
    all_offers(db, file).iter().filter(move |offer| offer.file != file)
}

pub(super) fn offers_named<'db>(db: &'db dyn Db, file: File, name: &str) -> impl Iterator<Item = &'db Offer> {
    let all = all_offers(db, file);
    let named = all[all.partition_point(|offer| offer.name.as_str() < name)..].iter();
    named.take_while(move |offer| offer.name == name).filter(move |offer| offer.file != file)
}

#[salsa::tracked(returns(deref))]
fn offers_of_claims<'db>(db: &'db dyn Db, roots: Folders<'db>) -> Vec<Offer> {
    let claims = claims_among(db, roots).iter();
    offers_of(db, claims.flat_map(|(name, files)| files.iter().map(|&file| (name.clone(), file))))
}

#[salsa::tracked(returns(deref))]
fn offers_of_packages(db: &dyn Db, packages: Vec<(SmolStr, PathBuf)>, _: ()) -> Vec<Offer> {
    offers_of(db, packages.iter().flat_map(|(name, root)| modules_under(db, name, root)))
}

fn offers_of(db: &dyn Db, modules: impl Iterator<Item = (SmolStr, File)>) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (module, file) in modules {
        let declared = Table::of(db, file).declared().filter(|binding| !binding.condition.is_never());
        offers.extend(declared.map(|it| Offer {
            module: module.clone(),
            name: it.name.clone(),
            piece: it.piece,
            file,
        }));
    }
    offers.sort_by(|a, b| (&a.name, &a.module).cmp(&(&b.name, &b.module)));
    offers.dedup_by(|a, b| a.name == b.name && a.module == b.module);
    offers
}

fn wesl_packages(db: &dyn Db, file: File) -> Vec<(SmolStr, PathBuf)> {
    let mut found: Vec<_> =
        packages::roots(db, file).folders.iter().take(1).map(|root| ("package".into(), root.clone())).collect();
    for declaration in imports(db, file).iter().map(|&import| declaration(db, import)) {
        for name in leaves(declaration).iter().map(|leaf| declaration.tree.name(leaf.path[0]).text) {
            if !matches!(name, "super" | "constants")
                && found.iter().all(|(known, _)| known != name)
                && let Some(Module::Package(roots)) = packages::package(db, file, name.into())
            {
                found.extend(roots.first().map(|root| (SmolStr::new(name), root.clone())));
            }
        }
    }
    found
}

fn modules_under(db: &dyn Db, package: &str, root: &Path) -> Vec<(SmolStr, File)> {
    let module = |path: &PathBuf| {
        let relative = path.strip_prefix(root).ok()?.with_extension("");
        let mut segments = relative.iter().map(|segment| segment.to_str()).collect::<Option<Vec<_>>>()?;
        if segments == ["package"] {
            segments.clear();
        }
        let is_spellable = segments.iter().all(|segment| objection_to_text(segment).is_none());
        segments.insert(0, package);
        is_spellable.then(|| (segments.join("::").into(), db.file(path, Family::Wgsl)))
    };
    db.project_files(root, Selection::Shaders(Family::Wgsl)).iter().filter_map(module).collect()
}

/// Makes the edit that imports a path: after the imports that open the file, else before its first declaration and
/// that one's comment.
pub(crate) fn import_edit(db: &dyn Db, file: File) -> impl Fn(&str) -> (Span, String) + use<> {
    let (root, mut at, mut follows_line) = (file.root(db), TextSize::new(0), false);
    let mut pieces = root.children(db).iter();
    for child in node(db, root).all_children() {
        let is_guarded = |&piece: &Piece| node(db, piece).child(Kind::Attribute).is_some();
        match child.kind {
            Kind::Import | Kind::ModulePath if !pieces.next().is_some_and(is_guarded) => {
                (at, follows_line) = (child.range.end(), true);
            }
            // The comment at the end of an import's line stays with it.
            Kind::LineComment if follows_line && child.range.start() <= at + TextSize::new(1) => at = child.range.end(),
            Kind::Whitespace if !follows_line && child.text().matches('\n').count() > 1 => at = child.range.end(),
            Kind::Whitespace | Kind::LineComment | Kind::BlockComment => {}
            _ => break,
        }
    }
    let is_wesl = style(db, file) != Style::NagaOil;
    move |path| {
        let line = if is_wesl { format!("import {path};") } else { format!("#import {path}") };
        (Span::new(root, TextRange::empty(at)), if follows_line { format!("\n{line}") } else { format!("{line}\n\n") })
    }
}
