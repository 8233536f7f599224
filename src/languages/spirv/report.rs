//! Gathers what is wrong with a file, and places it in the text or the bytes.

use rustc_hash::FxHashSet;

use super::assembly::SyntaxError;
use super::binary::disassemble_instruction;
use super::grammar::Op;
use super::module::Instruction;
use super::rules;
use super::validate;
use super::view::{Form, View, with_view};
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::shared;
use crate::base::text::{TextRange, nearest};

/// Each search for a near spelling reads every name, so only the first few undefined ids get one.
const MAX_SUGGESTIONS: usize = 20;

pub fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let start = Span::new(file.root(db), TextRange::default());
    let gather = |view: &View<'_>| {
        let mut found = unread(view, start);
        // One declaration mends every use of a missing capability or extension, so only the first is reported.
        let mut seen = FxHashSet::default();
        let is_new = |raw: &validate::Diagnostic| match (raw.missing_capability, raw.missing_extension) {
            (None, None) => true,
            _ if raw.rule == rules::LOGICAL_POINTER => true,
            missing => seen.insert((raw.rule, missing)),
        };
        let mut suggestions_left = MAX_SUGGESTIONS;
        let unplaced = view.program.diagnostics(view.module).into_iter().filter(is_new);
        found.extend(unplaced.map(|raw| report(view, raw, &mut suggestions_left)));
        found
    };
    with_view(db, file, gather).unwrap_or_else(|reason| vec![Diagnostic::new(rules::MALFORMED_BINARY, start, reason)])
}

/// What kept the text from being assembled, or the binary from being decoded.
fn unread(view: &View<'_>, start: Span) -> Vec<Diagnostic> {
    match view.form {
        Form::Text { skeleton, bodies, functions } => {
            let place = |piece: Piece, error: &SyntaxError| {
                Diagnostic::new(error.rule, Span::new(piece, error.range), &error.message).suggest(error.suggestion)
            };
            let in_bodies = bodies
                .iter()
                .zip(functions)
                .flat_map(|(&body, function)| function.errors.iter().map(move |error| place(body, error)));
            skeleton.errors.iter().map(|error| place(view.root, error)).chain(in_bodies).collect()
        }
        Form::Binary(binary) => {
            let in_header = binary
                .header
                .faults(view.module)
                .into_iter()
                .map(|(rule, message)| Diagnostic::new(rule, start, message));
            let undecoded = binary
                .errors
                .iter()
                .map(|(place, reason)| Diagnostic::new(rules::MALFORMED_BINARY, view.span(*place, None), reason));
            in_header.chain(undecoded).collect()
        }
    }
}

fn report(view: &View<'_>, raw: validate::Diagnostic, suggestions_left: &mut usize) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(raw.rule, view.span(raw.place, raw.operand), raw.message);
    diagnostic.help = raw.help;
    diagnostic.related = raw.related.into_iter().map(|(place, note)| (view.span(place, None), note)).collect();
    let at = view.module.at(raw.place);
    if let (Some(at), Form::Binary(_)) = (at, view.form) {
        diagnostic.message += &format!(", in `{}`", disassemble_instruction(at));
    } else if let Some(at) = at {
        if let Some(capability) = raw.missing_capability {
            diagnostic = offer(view, diagnostic, &[Op::Capability], &format!("OpCapability {capability}"));
        }
        if let Some(extension) = raw.missing_extension {
            diagnostic =
                offer(view, diagnostic, &[Op::Capability, Op::Extension], &format!("OpExtension \"{extension}\""));
        }
        if let Some(operand) = raw.operand.filter(|_| raw.rule == shared::UNDEFINED_NAME && *suggestions_left > 0) {
            *suggestions_left -= 1;
            diagnostic = diagnostic.suggest(nearest_id(view, at, operand).as_deref());
        }
    }
    if let Some(vuid) = raw.vuid.filter(|_| view.module.is_vulkan()) {
        diagnostic.message += &format!(" [{vuid}]");
    }
    diagnostic
}

/// Adds a fix that writes `line` after the module's leading instructions of the kinds in `after`.
fn offer(view: &View<'_>, diagnostic: Diagnostic, after: &[Op], line: &str) -> Diagnostic {
    let Form::Text { skeleton, .. } = view.form else { return diagnostic };
    let (line_break, next) = (&skeleton.line_break, view.module.globals().find(|global| !after.contains(&global.op())));
    let (offset, text) = match next.map_or(view.module.globals().next_back(), Instruction::previous) {
        Some(last) => (last.range().end(), format!("{line_break}{line}")),
        None => (next.map(|next| next.range().start()).unwrap_or_default(), format!("{line}{line_break}")),
    };
    diagnostic.fix(format!("Add `{line}`"), Span::new(view.root, TextRange::empty(offset)), text)
}

/// The defined id that an undefined one most likely misspells. Numbers that look alike have nothing in common.
fn nearest_id(view: &View<'_>, user: Instruction<'_>, operand: usize) -> Option<String> {
    let name = view.module.written_name(user.id(operand)).filter(|name| name.parse::<u64>().is_err())?;
    // Measuring a distance is slow, so it is done only for names that have most of the same letters.
    let letters = |name: &str| name.bytes().fold(0_u64, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64));
    let (own, tolerance) = (letters(name), (name.len() / 3).clamp(1, 3));
    let is_close = |other: &&str| {
        other.len().abs_diff(name.len()) <= tolerance && {
            let theirs = letters(other);
            (own & !theirs).count_ones().max((theirs & !own).count_ones()) as usize <= tolerance
        }
    };
    let part = user.place().part;
    let names = [part, 0].into_iter().filter_map(|part| view.module.part(part)).flat_map(|part| &part.names);
    let is_defined =
        |other: &&str| view.resolve(part, other).is_some_and(|definition| definition.place() != user.place());
    nearest(name, names.map(|it| it.as_str()).filter(is_close).filter(is_defined)).map(|name| format!("%{name}"))
}
