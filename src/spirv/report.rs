//! Gathers what is wrong with a file, and places it in the text or the bytes.

use rustc_hash::FxHashSet;

use super::analysis::{self, Binary};
use super::assembly::Misreading;
use super::binary::disassemble_instruction;
use super::grammar::Op;
use super::module::{Instruction, Module, Place};
use super::rules;
use super::validate::{Linkage, Program, Violation};
use crate::db::{Db, Diagnostic, File, Piece, Span, par_map};
use crate::diagnostic::shared;
use crate::text::{TextRange, nearest};

/// Each search for a near spelling reads every name, so only the first few undefined ids get one.
const MOST_SUGGESTIONS: usize = 20;

pub fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let root = file.root(db);
    match analysis::binary(db, file) {
        None => of_text(db, file),
        Some(Ok(binary)) => of_binary(root, binary),
        Some(Err(reason)) => {
            vec![Diagnostic::new(rules::MALFORMED_BINARY, Span::new(root, TextRange::default()), reason)]
        }
    }
}

fn of_text(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let (root, skeleton) = (file.root(db), analysis::skeleton(db, file));
    let bodies = root.children(db);
    par_map(db, bodies, |db, &body| _ = analysis::function(db, body));
    let functions: Vec<_> = bodies.iter().map(|&body| analysis::function(db, body)).collect();
    let program = Program {
        globals: &skeleton.checked,
        functions: functions.iter().map(|function| &function.checked).collect(),
        linkage: analysis::linkage(db, file),
    };
    let parts = program.parts();
    let module = Module::new(&skeleton.checked.globals, &parts);
    let mut found: Vec<_> = skeleton.errors.iter().map(|error| misread(root, error)).collect();
    for (&body, function) in bodies.iter().zip(&functions) {
        found.extend(function.errors.iter().map(|error| misread(body, error)));
    }
    let mut reporter = Reporter { module: &module, root, bodies: Some(bodies), suggestions_left: MOST_SUGGESTIONS };
    found.extend(reporter.report_all(program.violations(&module)));
    found
}

fn of_binary(root: Piece, binary: &Binary) -> Vec<Diagnostic> {
    let summaries: Vec<_> = binary.functions.iter().map(|function| &function.summary).collect();
    let linkage = Linkage::new(&binary.globals, &summaries);
    let program = Program { globals: &binary.globals, functions: binary.functions.iter().collect(), linkage: &linkage };
    let parts = program.parts();
    let module = Module::new(&binary.globals.globals, &parts);
    let mut reporter = Reporter { module: &module, root, bodies: None, suggestions_left: 0 };
    let on_header = |(rule, message)| Diagnostic::new(rule, Span::new(root, TextRange::default()), message);
    let mut found: Vec<_> = binary.header.faults(&module).into_iter().map(on_header).collect();
    let unread = |(place, reason): &(Place, String)| {
        Diagnostic::new(rules::MALFORMED_BINARY, reporter.span(*place, None), reason)
    };
    found.extend(binary.errors.iter().map(unread));
    found.extend(reporter.report_all(program.violations(&module)));
    found
}

fn misread(piece: Piece, error: &Misreading) -> Diagnostic {
    Diagnostic::new(error.rule, Span::new(piece, error.range), &error.message).suggest(error.suggestion)
}

struct Reporter<'r> {
    module: &'r Module<'r>,
    root: Piece,
    /// `None` for a binary.
    bodies: Option<&'r [Piece]>,
    suggestions_left: usize,
}

impl Reporter<'_> {
    fn span(&self, place: Place, operand: Option<usize>) -> Span {
        let body = self.bodies.and_then(|bodies| bodies.get((place.part as usize).checked_sub(1)?));
        let range = |at: Instruction<'_>| operand.map_or(at.range(), |operand| at.operand_range(operand));
        Span::new(body.copied().unwrap_or(self.root), self.module.at(place).map(range).unwrap_or_default())
    }

    /// One declaration mends every use of a missing capability or extension, so only the first is reported.
    fn report_all(&mut self, mut violations: Vec<Violation>) -> Vec<Diagnostic> {
        let mut seen = FxHashSet::default();
        violations.retain(|violation| match (violation.missing_capability, violation.missing_extension) {
            (None, None) => true,
            missing => seen.insert((violation.rule, missing)),
        });
        violations.into_iter().map(|violation| self.report(violation)).collect()
    }

    fn report(&mut self, violation: Violation) -> Diagnostic {
        let message = match violation.vuid.filter(|_| self.module.is_vulkan()) {
            Some(vuid) => format!("{} [{vuid}]", violation.message),
            None => violation.message,
        };
        let mut diagnostic = Diagnostic::new(violation.rule, self.span(violation.place, violation.operand), message);
        diagnostic.help = violation.help;
        diagnostic.related =
            violation.related.into_iter().map(|(place, note)| (self.span(place, None), note)).collect();
        let Some(at) = self.module.at(violation.place) else { return diagnostic };
        if self.bodies.is_none() {
            diagnostic.message += &format!(", in `{}`", disassemble_instruction(at));
            return diagnostic;
        }
        if let Some(capability) = violation.missing_capability {
            diagnostic = self.offer(diagnostic, &[Op::Capability], format!("OpCapability {capability}"));
        }
        if let Some(extension) = violation.missing_extension {
            diagnostic =
                self.offer(diagnostic, &[Op::Capability, Op::Extension], format!("OpExtension \"{extension}\""));
        }
        if let Some(operand) =
            violation.operand.filter(|_| violation.rule == shared::UNDEFINED_NAME && self.suggestions_left > 0)
        {
            self.suggestions_left -= 1;
            diagnostic = diagnostic.suggest(nearest_id(at, operand).as_deref());
        }
        diagnostic
    }

    /// Adds a fix that writes `line` after the module's leading instructions of the kinds in `after`.
    fn offer(&self, diagnostic: Diagnostic, after: &[Op], line: String) -> Diagnostic {
        let title = format!("Add `{line}`");
        let last = self.module.globals().take_while(|global| after.contains(&global.op())).last();
        let (offset, text) = match last {
            Some(last) => (last.range().end(), format!("\n{line}")),
            None => (self.module.global(0).range().start(), format!("{line}\n")),
        };
        diagnostic.fix(title, Span::new(self.root, TextRange::empty(offset)), text)
    }
}

/// The defined id that an undefined one most likely misspells. Numbers that look alike have nothing in common.
fn nearest_id(user: Instruction<'_>, operand: usize) -> Option<String> {
    let module = user.module;
    let name = module.written_name(user.id(operand)).filter(|name| name.parse::<u64>().is_err())?;
    let letters = |name: &str| name.bytes().fold(0_u64, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64));
    let (own, tolerance) = (letters(name), name.len().div_ceil(3).min(3) as u32);
    let shares_letters = |other: &&str| {
        let is_as_long = other.len().abs_diff(name.len()) as u32 <= tolerance;
        is_as_long && (own & !letters(other)).count_ones() <= tolerance
    };
    let in_scope = module.globals().chain(user.function().into_iter().flat_map(Instruction::body));
    let names =
        in_scope.filter(|&other| other != user).filter_map(|other| Some(module.written_name(other.result())?.as_str()));
    nearest(name, names.filter(shares_letters)).map(|name| format!("%{name}"))
}
