//! Macros as symbols: where they occur, and what hover and signature help show of them.

use std::sync::Arc;

use super::comment_on;
use crate::base::db::{Db, Location, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::Name;
use crate::languages::c_family::preprocess::{Macro, Macros, Notes};
use crate::languages::{Description, Occurrence, Role, Signature, Symbol, SymbolKind};

/// Where a name is spelt: for one from a macro, in the definition. A pasted name is spelt nowhere.
pub(crate) fn spelt_at(name: &Name) -> Option<Span> {
    let has_its_length = |span: &Span| span.range.len() == TextSize::of(&*name.text);
    name.loc.in_macro.map_or(name.loc.span, |span| Some(span).filter(has_its_length)).filter(|_| !name.text.is_empty())
}

/// Each name that meant a macro while `notes` were taken.
pub(crate) fn macro_uses<'a>(notes: &'a Notes, macros: &'a Macros) -> impl Iterator<Item = (Span, &'a Arc<Macro>)> {
    // An include guard, and a default value, test a macro before it is defined.
    let tested = notes.undefined.iter().filter_map(|name| spelt_at(&name.name()).zip(macros.first(&name.text)));
    notes.uses.iter().map(|(span, used)| (*span, used)).chain(tested)
}

/// The name in each active `#define`.
pub(crate) fn macro_definitions(macros: &Macros) -> impl Iterator<Item = (Span, &Arc<Macro>)> {
    macros.definitions().filter_map(|defined| Some((defined.name.loc.span?, defined)))
}

/// All definitions of a name are one symbol.
pub(crate) fn macro_symbol(used: &Macro, macros: &Macros) -> Symbol {
    let first = macros.first(&used.name.text).and_then(|first| first.name.loc.span);
    Symbol { name: used.name.text.as_str().into(), kind: SymbolKind::Macro, declaration: first.or(used.name.loc.span) }
}

pub(crate) fn macro_occurrence(span: Span, used: &Macro, macros: &Macros) -> Occurrence {
    let role = if used.name.loc.span == Some(span) { Role::Declaration } else { Role::Read };
    Occurrence { span, symbol: macro_symbol(used, macros), role }
}

/// For the name at `span`.
pub(crate) fn describe_macro(db: &dyn Db, span: Span, used: &Macro) -> Description {
    let docs = match used.name.loc.span.and_then(|name| name.locate(db)) {
        Some(place) => {
            let source = place.file.source(db);
            let line = source.line(source.line_of(place.range.start()));
            let code = source.text()[line].split("//").next().unwrap_or_default();
            comment_on(db, Location { range: TextRange::at(line.start(), TextSize::of(code)), ..place })
        }
        None => Some("It is predefined, or comes from the settings.".into()),
    };
    Description { span: Some(span), signature: used.definition(), docs, ..Description::default() }
}

/// `None` for a macro that is not used like a function.
pub(crate) fn macro_signature(defined: &Macro) -> Option<Signature> {
    let parameters = defined.parameters.as_ref()?.iter().map(|name| name.replace("__VA_ARGS__", "...")).collect();
    Some(Signature { name: defined.name.text.to_string(), parameters, suffix: String::new(), docs: None })
}
