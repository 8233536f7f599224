//! Parses a root signature, and holds it against the resources that its entry point uses.

use super::Entry;
use crate::base::diagnostic::Severity;
use crate::compilation::Flags;
use crate::languages::c_family::source::{Kind, lex};
use crate::languages::c_family::{Diagnostic, Loc, Symbol, Token, literal};
use crate::languages::hlsl::reflection::UsedRegister;
use crate::languages::hlsl::rules::INVALID_ROOT_SIGNATURE;
use crate::languages::hlsl::syntax::ast::Decl;
use crate::languages::hlsl::unit::Unit;
use crate::reflect::Stage;

/// How many macros the one that `-rootsig-define` names may be made of.
const MAX_MACROS: u32 = 1000;

/// The registers that one parameter, or one range of a table, binds.
struct Range<'a> {
    letter: char,
    space: u64,
    first: u64,
    count: u64,
    visibility: &'a str,
}

impl Range<'_> {
    fn is_visible_to(&self, stage: Stage) -> bool {
        let own = self.visibility.to_ascii_lowercase();
        let own = own.strip_prefix("shader_visibility_").and_then(Stage::named);
        own.is_none_or(|own| own == stage || stage == Stage::Compute)
    }
}

struct Parser<'a> {
    /// The next one last.
    tokens: Vec<&'a str>,
    ranges: Vec<Range<'a>>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, text: &str) -> bool {
        self.tokens.pop_if(|next| *next == text).is_some()
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        let found = self.tokens.last().map_or("its end".into(), |next| format!("`{next}`"));
        if self.eat(text) { Ok(()) } else { Err(format!("expected `{text}`, but found {found}")) }
    }

    /// `a | b | c`, of which only the first matters here.
    fn value(&mut self) -> &'a str {
        let _ = self.eat("-") || self.eat("+");
        let first = self.tokens.pop().unwrap_or_default();
        while self.eat("|") {
            self.tokens.pop();
        }
        first
    }

    fn parameter(&mut self, is_in_table: bool) -> Result<(), String> {
        let name = self.tokens.pop().unwrap_or_default();
        let letter = match name.to_ascii_lowercase().as_str() {
            "cbv" => Some('b'),
            "srv" => Some('t'),
            "uav" => Some('u'),
            "sampler" if is_in_table => Some('s'),
            "rootconstants" if !is_in_table => Some('b'),
            "staticsampler" if !is_in_table => Some('s'),
            "rootflags" | "descriptortable" if !is_in_table => None,
            _ => return Err(format!("`{name}` cannot stand here")),
        };
        self.expect("(")?;
        let (start, mut first) = (self.ranges.len(), None);
        let (mut space, mut count, mut visibility) = (0, 1, "");
        while !self.eat(")") {
            match self.tokens[..] {
                [.., "(", _] if name.eq_ignore_ascii_case("DescriptorTable") => self.parameter(true)?,
                [.., "=", key] => {
                    self.tokens.truncate(self.tokens.len() - 2);
                    let value = self.value();
                    match key.to_ascii_lowercase().as_str() {
                        "space" => space = number(value).unwrap_or(0),
                        "numdescriptors" => count = number(value).unwrap_or(u64::MAX),
                        "visibility" => visibility = value,
                        _ => {}
                    }
                }
                _ => {
                    let value = self.value();
                    first =
                        first.or(letter.and_then(|letter| number(value.to_ascii_lowercase().strip_prefix(letter)?)));
                }
            }
            if !self.eat(",") && self.tokens.last() != Some(&")") {
                self.expect(")")?;
            }
        }
        if let Some(letter) = letter {
            let first = first.ok_or_else(|| format!("`{name}` needs a `{letter}` register"))?;
            self.ranges.push(Range { letter, space, first, count, visibility });
        }
        self.ranges[start..].iter_mut().for_each(|range| range.visibility = visibility);
        Ok(())
    }
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

fn parse(text: &str) -> Result<Vec<Range<'_>>, String> {
    let mut tokens: Vec<_> =
        lex(text).filter(|(kind, _)| !kind.is_trivia() && *kind != Kind::Stray).map(|(_, text)| text).collect();
    tokens.reverse();
    let mut parser = Parser { tokens, ranges: Vec::new() };
    while !parser.tokens.is_empty() {
        parser.parameter(false)?;
        if !parser.tokens.is_empty() {
            parser.expect(",")?;
        }
    }
    Ok(parser.ranges)
}

/// The text of a macro that is made of strings, and of other such macros.
fn text_of_macro(unit: &Unit, name: &str, budget: &mut u32) -> Option<String> {
    *budget = budget.checked_sub(1)?;
    let part = |token: &Token| match token.kind {
        Kind::String => literal::string(&token.text),
        _ => text_of_macro(unit, &token.text, budget),
    };
    unit.macros.get(name, u32::MAX).filter(|it| it.parameters.is_none())?.replacement.iter().map(part).collect()
}

/// The macro that `-rootsig-define` names takes the place of the attribute.
fn source(unit: &Unit, flags: &Flags, decl: &Decl) -> Option<(String, Loc)> {
    if let Some(flag) = flags.last_of(&["-rootsig-define"]) {
        let name = Symbol::new(flag.value());
        let place = Some(unit.macros.get(&name, u32::MAX)?.name.loc).filter(|loc| loc.span.is_some());
        return Some((text_of_macro(unit, &name, &mut { MAX_MACROS })?, place.unwrap_or(decl.name.loc)));
    }
    let attribute = decl.attribute("RootSignature")?;
    Some((attribute.text()?.into(), attribute.arguments.first()?.loc))
}

pub(super) fn check(unit: &Unit, flags: &Flags, entry: &Entry, used: &[UsedRegister], found: &mut Vec<Diagnostic>) {
    let decl = &unit.tree[entry.function];
    let is_ignored = entry.stage.traces_rays() && decl.attribute("RootSignature").is_none();
    let Some((text, loc)) = source(unit, flags, decl).filter(|_| !is_ignored) else { return };
    let report = |message: String| Diagnostic::new(INVALID_ROOT_SIGNATURE, loc, message);
    let ranges = match parse(&text) {
        _ if entry.stage.traces_rays() => {
            return found.push(report("a ray-tracing shader takes its root signature from a subobject".into()));
        }
        Ok(ranges) => ranges,
        Err(why) => return found.push(report(format!("this root signature is malformed: {why}"))),
    };
    for used in used {
        let covers = |range: &Range<'_>| {
            let end = range.first.saturating_add(range.count);
            (range.letter, range.space) == (used.letter, used.space)
                && (range.first..end).contains(&used.number)
                && range.is_visible_to(entry.stage)
        };
        if !ranges.iter().any(covers) {
            let message = format!(
                "the root signature lacks `{}{}` in space {}, where `{}` uses `{}`",
                used.letter, used.number, used.space, decl.name.text, used.name
            );
            // The optimiser may still remove a use that lies in a branch or a callee.
            found.push(report(message).severity(if used.is_direct { Severity::Error } else { Severity::Warning }));
        }
    }
}
