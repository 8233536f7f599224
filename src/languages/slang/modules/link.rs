//! Follows `__include` and `import` from one unit to the whole program.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assembly, Module, Reference, Unit, context, packages, parse_unit, search_for};
use crate::base::db::{Db, File};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::c_family::Diagnostic;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::preprocess::Environment;
use crate::languages::slang::syntax::ast::ReferenceKind;
use crate::languages::slang::syntax::rules;

/// How long a chain of imports may be.
const MAX_IMPORT_DEPTH: usize = 1000;

#[derive(Default)]
struct Imports {
    direct: Vec<usize>,
    exported: Vec<usize>,
    /// What it offers to its importers is not all known.
    has_gap: bool,
}

struct Linker<'a> {
    db: &'a dyn Db,
    /// The file that is checked.
    home: &'a Arc<Unit>,
    environment: Arc<Environment>,
    /// By their primary files.
    modules: FxHashMap<File, usize>,
    /// As in slangc, a name means the module that it was first found to mean, whoever imports it.
    named: FxHashMap<Symbol, File>,
    imports: Vec<Imports>,
    /// The modules whose imports are being followed, each with the import that is.
    chain: Vec<(usize, Reference)>,
    out: Assembly,
}

pub(super) fn link(db: &dyn Db, home: &Arc<Unit>, environment: Arc<Environment>) -> Assembly {
    let (modules, named) = Default::default();
    let mut linker = Linker {
        db,
        home,
        environment,
        modules,
        named,
        imports: Vec::new(),
        chain: Vec::new(),
        out: Assembly::default(),
    };
    let primary = context::primary_file(db, home, &linker.environment).map(|file| linker.load(file));
    linker.add_module(primary.as_ref().unwrap_or(home), Some(home));
    if let Some(implementing) = home.reference(ReferenceKind::Implementing) {
        linker.check_implementing(home, implementing, primary.as_deref());
    }
    linker.finish(home)
}

impl Linker<'_> {
    fn load(&self, file: File) -> Arc<Unit> {
        if file == self.home.file && !self.home.parsing.is_hlsl {
            return self.home.clone();
        }
        parse_unit(self.db, file, false, self.environment.clone()).clone()
    }

    /// Only the first module's mistakes are this file's to report.
    fn report(&mut self, module: usize, diagnostic: Diagnostic) {
        if module == 0 {
            self.out.diagnostics.push(diagnostic);
        }
    }

    fn find(&mut self, module: usize, from: &Unit, reference: &Reference) -> Option<File> {
        if from.ast[reference.decl].is_broken && reference.name.text.split('.').any(str::is_empty) {
            return None;
        }
        let is_import = reference.kind == ReferenceKind::Import;
        let known = self.named.get(&reference.name.text).copied().filter(|_| is_import);
        let file = known.or_else(|| {
            let search = search_for(self.db, from, reference, &self.environment);
            let what = if is_import { "module" } else { "file" };
            let db = self.db;
            let miss = match search.find(db) {
                Ok(file) => return Some(file),
                Err(miss) => miss,
            };
            let mut installed = search_for(db, from, reference, &self.environment);
            installed.folders = packages::folders(db, self.home.file, search.name());
            let file = installed.find(db).ok().filter(|_| is_import);
            if file.is_none() {
                self.report(module, miss.diagnostic(db, reference.name.loc, what).compiler_code("E00001"));
            }
            file
        })?;
        if is_import {
            self.named.insert(reference.name.text.clone(), file);
        }
        self.out.links.extend(reference.name.loc.span.filter(|_| module == 0).map(|span| (span, file)));
        Some(file)
    }

    /// `home` belongs to the module even if nothing includes it yet.
    fn add_module(&mut self, primary: &Arc<Unit>, home: Option<&Arc<Unit>>) -> usize {
        let module = self.out.modules.len();
        let stem = primary.file.path(self.db).file_stem().unwrap_or_default().to_string_lossy();
        self.modules.insert(primary.file, module);
        self.out.modules.push(Module { name: Symbol::new(&stem), sees: Vec::new(), is_incomplete: false });
        self.imports.push(Imports::default());
        let mut parts = vec![primary.clone()];
        let mut seen = FxHashSet::from_iter([primary.file]);
        self.add_parts(module, primary, &mut parts, &mut seen);
        if let Some(home) = home.filter(|home| seen.insert(home.file)) {
            parts.push(home.clone());
            self.add_parts(module, home, &mut parts, &mut seen);
        }
        self.out.units.extend(parts.iter().cloned());
        self.out.unit_modules.resize(self.out.units.len(), module);
        for part in &parts {
            for reference in part.references.iter().filter(|reference| reference.kind == ReferenceKind::Import) {
                self.import(module, part, reference);
            }
        }
        module
    }

    fn add_parts(&mut self, module: usize, from: &Unit, parts: &mut Vec<Arc<Unit>>, seen: &mut FxHashSet<File>) {
        self.imports[module].has_gap |= from.lacks_text || from.has_lost_declarations;
        for reference in from.references.iter().filter(|reference| reference.kind == ReferenceKind::Include) {
            let Some(file) = self.find(module, from, reference) else {
                self.imports[module].has_gap = true;
                self.out.modules[module].is_incomplete = true;
                continue;
            };
            if seen.insert(file) {
                let part = self.load(file);
                self.check_part(module, reference, &parts[0], &part);
                parts.push(part.clone());
                self.add_parts(module, &part, parts, seen);
            }
        }
    }

    fn check_part(&mut self, module: usize, include: &Reference, primary: &Unit, part: &Unit) {
        let name = &include.name.text;
        let stem = |name: &str| {
            let path = name.strip_suffix(".slang").unwrap_or(name);
            path.rsplit(['/', '\\', '.']).next().unwrap_or(path).replace('-', "_").to_lowercase()
        };
        let file_name = primary.file.path(self.db).file_name().unwrap_or_default().to_string_lossy();
        let declared = primary.reference(ReferenceKind::Module).map(|own| &own.name.text);
        let is_ours =
            |other: &str| stem(other) == stem(&file_name) || declared.is_some_and(|own| stem(own) == stem(other));
        let (code, message) = match part.reference(ReferenceKind::Implementing) {
            _ if part.has_lost_declarations || primary.reference(ReferenceKind::Implementing).is_some() => return,
            Some(other) if is_ours(&other.name.text) => return,
            Some(other) => ("E30502", format!("`{name}` implements `{}`, not this module", other.name.text)),
            None if part.reference(ReferenceKind::Module).is_some() => {
                ("E30501", format!("`{name}` is a module of its own: use `import`"))
            }
            None => (
                "E30500",
                format!(
                    "`{name}` must start with `implementing {};`",
                    declared.map_or(stem(&file_name), |own| own.to_string())
                ),
            ),
        };
        self.report(module, Diagnostic::new(rules::MODULE_STRUCTURE, include.name.loc, message).compiler_code(code));
    }

    fn check_implementing(&mut self, home: &Unit, implementing: &Reference, primary: Option<&Unit>) {
        let (name, loc) = (&implementing.name.text, implementing.name.loc);
        match primary {
            Some(primary) if primary.reference(ReferenceKind::Implementing).is_none() => {
                return self.out.links.extend(loc.span.map(|span| (span, primary.file)));
            }
            None if self.find(0, home, implementing).is_none() => {}
            _ => {
                let message = format!("`{name}` is not a module's primary file, which starts with `module`");
                self.report(0, Diagnostic::new(rules::MODULE_STRUCTURE, loc, message).compiler_code("E30505"));
            }
        }
        self.out.modules[0].is_incomplete = true;
    }

    fn import(&mut self, module: usize, from: &Unit, reference: &Reference) {
        if matches!(&*reference.name.text, "core" | "glsl") {
            // These are the standard library.
            return;
        }
        self.chain.push((module, reference.clone()));
        let imported = self.find(module, from, reference).and_then(|file| self.module_of(file));
        self.chain.pop();
        let is_exported = from.ast[reference.decl].modifiers.has("__exported");
        let imports = &mut self.imports[module];
        imports.direct.extend(imported);
        imports.exported.extend(imported.filter(|_| is_exported));
        imports.has_gap |= imported.is_none() && is_exported;
        self.out.modules[module].is_incomplete |= imported.is_none();
    }

    /// The module of a file that the last import of the chain names.
    fn module_of(&mut self, file: File) -> Option<usize> {
        let (first, last) = (&self.chain[0].1.name, &self.chain[self.chain.len() - 1].1.name);
        if let Some(&known) = self.modules.get(&file) {
            if let Some(start) = self.chain.iter().position(|&(module, _)| module == known) {
                let names: Vec<_> =
                    self.chain[start..].iter().map(|(_, import)| format!("`{}`", import.name.text)).collect();
                let message = format!(
                    "imports go round in a circle: `{}` imports {}",
                    self.out.modules[known].name,
                    names.join(", which imports ")
                );
                self.report(0, Diagnostic::new(rules::CIRCULAR_IMPORT, first.loc, message));
            }
            return Some(known);
        }
        if self.chain.len() > MAX_IMPORT_DEPTH {
            let message = format!("imports nest past the limit of {MAX_IMPORT_DEPTH} levels");
            self.report(0, Diagnostic::new(LIMIT_EXCEEDED, first.loc, message));
            return None;
        }
        let primary = self.load(file);
        if let Some(implementing) = primary.reference(ReferenceKind::Implementing) {
            let message = format!("`{}` is a part of the module `{}`: import that", last.text, implementing.name.text);
            self.report(
                self.chain.len() - 1,
                Diagnostic::new(rules::MODULE_STRUCTURE, last.loc, message).compiler_code("E30503"),
            );
            return None;
        }
        Some(self.add_module(&primary, None))
    }

    /// Imports are followed depth first, but slangc numbers them breadth first.
    fn renumber(&mut self) {
        let (mut order, mut next) = (vec![0], 0);
        let mut numbers = vec![0; self.imports.len()];
        while let Some(&module) = order.get(next) {
            for &imported in &self.imports[module].direct {
                if imported != 0 && numbers[imported] == 0 {
                    numbers[imported] = order.len();
                    order.push(imported);
                }
            }
            next += 1;
        }
        let out = &mut self.out;
        out.modules = order.iter().map(|&old| out.modules[old].clone()).collect();
        out.modules.iter_mut().flat_map(|module| &mut module.sees).for_each(|seen| *seen = numbers[*seen]);
        let mut units: Vec<_> = out.unit_modules.iter().map(|&old| numbers[old]).zip(out.units.drain(..)).collect();
        units.sort_by_key(|(module, _)| *module);
        (out.unit_modules, out.units) = units.into_iter().unzip();
    }

    fn finish(mut self, home: &Unit) -> Assembly {
        for (index, module) in self.out.modules.iter_mut().enumerate() {
            let mut seen = FxHashSet::from_iter([index]);
            let mut pending: Vec<_> = self.imports[index].direct.iter().rev().copied().collect();
            while let Some(next) = pending.pop() {
                if seen.insert(next) {
                    module.sees.push(next);
                    module.is_incomplete |= self.imports[next].has_gap;
                    pending.extend(self.imports[next].exported.iter().rev());
                }
            }
        }
        self.renumber();
        for (name, meaning) in self.out.units.iter().flat_map(|unit| &unit.meanings) {
            let merged = self.out.meanings.entry(name.clone()).or_default();
            *merged = merged.or(*meaning);
        }
        self.out.main = self.out.units.iter().position(|unit| unit.file == home.file).unwrap_or(0);
        self.out
    }
}
