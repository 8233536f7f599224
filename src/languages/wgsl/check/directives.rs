//! `enable`, `requires` and `diagnostic`, and what they set for the whole file.

use rowan::TextRange;
use smol_str::{SmolStr, format_smolstr};

use super::checker::Checker;
use super::naga;
use crate::base::config::Dialect;
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::Severity;
use crate::base::text::nearest;
use crate::languages::wgsl::builtins::{
    Collective, DIAGNOSTIC_RULES, Extension, Extensions, LANGUAGE_EXTENSIONS, SEVERITIES,
};
use crate::languages::wgsl::module::{all_items, dialect, is_composed, items};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Attribute, DeclarationKind, ExprId, ExprKind, Name, Tree};
use crate::languages::wgsl::syntax::{Kind, declaration};

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Environment {
    pub is_naga: bool,
    /// Of what browsers accept and naga does not. `None` if nothing says that naga compiles the file.
    pub naga_rejection: Option<Severity>,
    /// The file is one part of a program, so a directive may stand in another.
    pub is_composed: bool,
    /// Some declaration does not always exist.
    pub has_conditions: bool,
    extensions: Extensions,
    pub has_standard_layout: bool,
    /// It enables an extension whose names we do not list, so a name that we do not know proves nothing.
    has_experimental_extension: bool,
    /// The names, attributes and built-in values of the enabled extensions whose rules we do not have.
    unmodelled_words: Vec<&'static str>,
    /// With the directive that sets each.
    filters: Vec<(Filter, Piece)>,
}

impl Environment {
    /// Whether a word that we do not know may belong to an extension that the file enables.
    pub(super) fn may_have(&self, word: &str) -> bool {
        self.has_experimental_extension || self.unmodelled_words.contains(&word)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Filter {
    rule: SmolStr,
    /// `None` is `off`.
    severity: Option<Severity>,
}

#[salsa::tracked]
pub(super) fn environment(db: &dyn Db, file: File) -> Environment {
    let is_naga = dialect(db, file) == Dialect::Naga;
    let mut found = Environment {
        is_naga,
        naga_rejection: naga::severity_of_rejection(db, file),
        is_composed: is_composed(db, file),
        has_conditions: all_items(db, file).iter().any(|item| !item.condition.is_always()),
        ..Environment::default()
    };
    for item in items(db, file).iter().filter(|it| matches!(it.kind, Kind::Enable | Kind::Requires | Kind::Diagnostic))
    {
        let source = declaration(db, item.piece);
        let tree = &source.tree;
        match source.kind {
            DeclarationKind::Enable(names) => {
                tree.names(names)
                    .filter_map(|name| extension_named(name.text))
                    .for_each(|it| found.extensions.insert(it));
                found.has_experimental_extension |= tree.names(names).any(|name| is_experimental(name.text));
                found.unmodelled_words.extend(tree.names(names).flat_map(|name| naga::unmodelled_words(name.text)));
            }
            DeclarationKind::Requires(names) => {
                found.has_standard_layout |=
                    tree.names(names).any(|name| name.text == "uniform_buffer_standard_layout");
            }
            DeclarationKind::Diagnostic(arguments) if item.condition.is_always() => {
                found.filters.extend(Filter::read(tree, &tree[arguments]).map(|filter| (filter, item.piece)));
            }
            _ => {}
        }
    }
    found
}

/// Chrome takes these behind a flag, and they change too often to be modelled.
fn is_experimental(extension: &str) -> bool {
    extension.starts_with("chromium_")
}

fn extension_named(name: &str) -> Option<Extension> {
    Extension::ALL.into_iter().find(|extension| extension.name() == name)
}

/// An argument that is a bare word, which no declaration can hide.
pub(super) fn word(tree: &Tree, id: ExprId) -> Option<&str> {
    match &tree[id].kind {
        ExprKind::Path(path) if path.qualifiers.is_empty() && path.template.is_empty() => {
            Some(tree.name(path.name).text)
        }
        _ => None,
    }
}

impl Filter {
    fn read(tree: &Tree, arguments: &[ExprId]) -> Option<Self> {
        let &[severity, rule] = arguments else { return None };
        let index = SEVERITIES.iter().position(|name| word(tree, severity).is_some_and(|word| word == *name))?;
        let rule = match tree[rule].kind {
            ExprKind::Member { base, name } => format_smolstr!("{}.{}", word(tree, base)?, tree.name(name).text),
            _ => word(tree, rule)?.into(),
        };
        Some(Self { rule, severity: [Severity::Error, Severity::Warning, Severity::Info].get(index).copied() })
    }

    /// The well-formed filters among some attributes.
    pub(super) fn among<'a>(tree: &'a Tree, attributes: &'a [Attribute]) -> impl Iterator<Item = Self> + 'a {
        let filters = attributes.iter().filter(|attribute| tree.name(attribute.name).text == "diagnostic");
        filters.filter_map(|attribute| Self::read(tree, &tree[attribute.arguments?]))
    }
}

impl Checker<'_> {
    pub(super) fn enable(&mut self, name: Name<'_>) {
        let extension = extension_named(name.text);
        if matches!(extension, Some(Extension::Subgroups | Extension::SubgroupSizeControl))
            || is_experimental(name.text)
        {
            return self.report_for_naga(name.range, || format!("naga's `enable` does not take `{}`", name.text));
        }
        if extension.is_some() {
            return;
        }
        if name.text.starts_with("wgpu_") || name.text == "draw_index" {
            return self.needs_naga(name.range, name.text);
        }
        self.unknown_extension(name, &Extension::ALL.map(Extension::name), "enable");
    }

    pub(super) fn requires(&mut self, name: Name<'_>) {
        if !LANGUAGE_EXTENSIONS.contains(&name.text) {
            self.unknown_extension(name, &LANGUAGE_EXTENSIONS, "requires");
        } else if !naga::LANGUAGE_EXTENSIONS.contains(&name.text) {
            self.report_for_naga(name.range, || format!("naga's `requires` does not take `{}`", name.text));
        }
    }

    fn unknown_extension(&mut self, name: Name<'_>, known: &[&str], directive: &str) {
        let message = format!("`{directive}` knows no extension `{}`", name.text);
        let diagnostic =
            self.diagnostic(UNKNOWN_EXTENSION, name.range, message).help(format!("it takes {}", super::one_of(known)));
        self.report(diagnostic.suggest(nearest(name.text, known.iter().copied())));
    }

    pub(super) fn is_enabled(&self, extension: Extension) -> bool {
        let environment = self.environment;
        let is_implied = environment.is_naga && matches!(extension, Extension::Subgroups | Extension::PrimitiveIndex);
        is_implied || environment.is_composed || environment.extensions.contains(extension)
    }

    pub(super) fn needs_extension(&mut self, extension: Extension, range: TextRange, what: &str) {
        if !self.is_enabled(extension) {
            let directive = format!("enable {};", extension.name());
            let top = Span::new(self.piece.file(self.db).root(self.db), TextRange::default());
            let diagnostic = self.diagnostic(EXTENSION_NOT_ENABLED, range, format!("`{what}` needs `{directive}`"));
            self.report(diagnostic.fix(format!("Add `{directive}`"), top, format!("{directive}\n")));
        }
    }

    pub(super) fn needs_naga(&mut self, range: TextRange, what: &str) {
        if !self.environment.is_naga {
            let message = format!("`{what}` is an extension of naga, which browsers reject");
            let help = "for native wgpu, set `wgsl.dialect` to \"naga\"";
            self.report(self.diagnostic(NAGA_ONLY, range, message).help(help));
        }
    }

    pub(super) fn diagnostic_directive(&mut self, arguments: &[ExprId], range: TextRange) {
        let Some(filter) = self.filter(arguments, range) else { return };
        let first = self.environment.filters.iter().find(|(other, _)| other.rule == filter.rule);
        if let Some((_, piece)) = first.filter(|(first, _)| *first != filter && self.under.is_always()) {
            let message = format!("`{}` has been given another severity already", filter.rule);
            let earlier = Span::new(*piece, declaration(self.db, *piece).range);
            self.report(self.diagnostic(INVALID_DIAGNOSTIC_FILTER, range, message).related(earlier, "it is set here"));
        }
    }

    /// Checks the `@diagnostic` attributes of one node, and puts them in force.
    pub(super) fn diagnostic_attributes<'a>(&mut self, attributes: impl Iterator<Item = &'a Attribute>) {
        let (outer, tree) = (self.filters.len(), self.tree);
        for attribute in attributes {
            if self.is_in_body {
                self.report_for_naga(attribute.range, || "naga takes `@diagnostic` only before a function".into());
            }
            let arguments = attribute.arguments.map_or(&[][..], |list| &tree[list]);
            let Some(filter) = self.filter(arguments, attribute.range) else { continue };
            if self.filters[outer..].iter().any(|other| other.rule == filter.rule) {
                self.error(
                    INVALID_DIAGNOSTIC_FILTER,
                    attribute.range,
                    format!("`{}` is filtered twice here", filter.rule),
                );
            } else {
                self.filters.push(filter);
            }
        }
    }

    fn filter(&mut self, arguments: &[ExprId], range: TextRange) -> Option<Filter> {
        let filter = Filter::read(self.tree, arguments);
        match (&filter, arguments) {
            (Some(Filter { rule, .. }), &[_, name])
                if !rule.contains('.') && !DIAGNOSTIC_RULES.contains(&rule.as_str()) =>
            {
                let message = format!("WGSL has no rule `{rule}`, so this has no effect");
                let diagnostic = Diagnostic::new(UNKNOWN_DIAGNOSTIC_RULE, self.span_of(name), message);
                self.report(diagnostic.suggest(nearest(rule, DIAGNOSTIC_RULES)));
            }
            (None, _) => {
                let message =
                    format!("`diagnostic` takes a severity, which is {}, and a rule", super::one_of(&SEVERITIES));
                self.error(INVALID_DIAGNOSTIC_FILTER, range, message);
            }
            _ => {}
        }
        filter
    }

    /// How grave it is, at this point, to reach an operation of this kind in non-uniform control flow.
    pub(super) fn severity_of(&self, collective: Collective) -> Option<Severity> {
        let rule = match collective {
            Collective::Barrier => None,
            Collective::Derivative => Some(DIAGNOSTIC_RULES[0]),
            Collective::Subgroup => Some(DIAGNOSTIC_RULES[1]),
        };
        let mut filters = self.filters.iter().rev().chain(self.environment.filters.iter().map(|(filter, _)| filter));
        let filter = filters.find(|filter| Some(filter.rule.as_str()) == rule);
        let severity = filter.map_or(Some(Severity::Error), |filter| filter.severity)?;
        Some(if self.environment.is_naga { severity.max(Severity::Warning) } else { severity })
    }
}
