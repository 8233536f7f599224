//! Words a difference, and works out the edit that mends it.

use super::compare::{Difference, Intruder, TypeDifference, What, is_padding};
use super::model::{Form, Member, Record, Representation, Unknown};
use super::rules::{HOST_MISMATCH, HOST_SYNTAX, HOST_UNKNOWN};
use super::{Diagnostic, is_rust};
use crate::base::db::{Db, Location};
use crate::base::text::{TextRange, TextSize, counted};
use crate::reflect::layout::Scalar;

/// The names of the two languages.
#[derive(Clone, Copy)]
pub struct Sides {
    pub host: &'static str,
    pub shader: &'static str,
}

pub fn unknown(unknown: &Unknown, subject: &str, host: &str) -> Diagnostic {
    if unknown.is_syntax_error {
        return Diagnostic::new(
            HOST_SYNTAX,
            unknown.place,
            format!("this does not parse as {host}: {}", unknown.reason),
        );
    }
    let diagnostic =
        Diagnostic::new(HOST_UNKNOWN, unknown.place, format!("{subject} is not compared: {}", unknown.reason));
    let Some(name) = &unknown.type_name else { return diagnostic };
    diagnostic
        .help(format!("give its size in shaderlens.toml, under `[host.types]`: `{name:?} = {{ size = N, align = N }}`"))
}

pub fn difference(db: &dyn Db, Difference { record, what, .. }: &Difference, sides: Sides) -> Diagnostic {
    let (Sides { host: in_host, shader: in_shader }, editor) = (sides, Editor { db, record });
    let at = |place, message: String| Diagnostic::new(HOST_MISMATCH, place, message);
    let (struct_name, is_encase) = (record.name(), record.representation == Representation::Encase);
    match *what {
        What::Unordered => {
            let text = format!("#[repr(C)]{}", editor.separator(record.start));
            let message = format!("`{struct_name}` has no `#[repr(C)]`, so Rust may reorder its members");
            at(record.place, message).fix("Add `#[repr(C)]`", record.start, text)
        }
        What::Missing(ref shader) => {
            let (name, offset) = (&shader.name, shader.offset);
            let message =
                format!("`{name}` is at {offset} in {in_shader}, but `{struct_name}` has no such member in {in_host}");
            at(record.place, message).help(format!("add a member for the `{}`", shader.type_name))
        }
        What::Offset { ref shader, host, offset, previous, intruder } => {
            let (advice, fix) = editor.placement(host, (offset, shader.offset), previous, intruder);
            let member = &record.members[host];
            let alias = if *member.name == *shader.name { String::new() } else { format!(", as `{}`", shader.name) };
            let places = format!("at {offset} in {in_host} and at {} in {in_shader}{alias}", shader.offset);
            let diagnostic = at(member.place, format!("`{}` is {places}: {advice}", member.name));
            fix.into_iter().fold(diagnostic, |diagnostic, (title, edits)| diagnostic.fix_with(title, edits))
        }
        What::Type { ref shader, host, how } => {
            let Member { name, type_name, place, .. } = &record.members[host];
            let message = match how {
                TypeDifference::Kind => {
                    format!("`{name}` is `{type_name}` in {in_host} and `{}` in {in_shader}", shader.type_name)
                }
                TypeDifference::Length { noun, host, shader } => {
                    format!("`{name}` has {} in {in_host} and {shader} in {in_shader}", counted(host, noun))
                }
                TypeDifference::Stride { noun, host, shader } => {
                    let advice = if host < shader { "pad" } else { "shorten" };
                    let distances = format!("{} apart in {in_host} and {shader} in {in_shader}", counted(host, "byte"));
                    format!("the {noun}s of `{name}` are {distances}: {advice} each to {}", counted(shader, "byte"))
                }
            };
            at(*place, message).help("`shaderlens emit` writes a struct that matches")
        }
        What::Attribute { host, attribute, ref message } => {
            let diagnostic = at(host.map_or(record.place, |index| record.members[index].place), message.clone());
            attribute.into_iter().fold(diagnostic, |diagnostic, place| diagnostic.related(place, "its attribute"))
        }
        What::Size { host, shader } => {
            let sizes =
                format!("`{struct_name}` is {} in {in_host} and {shader} in {in_shader}", counted(host, "byte"));
            if host > shader || is_encase {
                return at(record.place, format!("{sizes}, so an array of them falls out of step"));
            }
            let end = record.members.iter().flat_map(|member| &member.placed).map(|(at, ty)| at + ty.size).max();
            let bytes = shader - end.unwrap_or(0);
            let advice = format!("{} of padding at its end", counted(bytes, "byte"));
            let diagnostic = at(record.place, format!("{sizes}: add {advice}"));
            editor
                .pad_end(bytes)
                .into_iter()
                .fold(diagnostic, |diagnostic, edits| diagnostic.fix_with(format!("Add {advice}"), edits))
        }
    }
}

type Edits = Vec<(Location, String)>;

struct Editor<'a> {
    db: &'a dyn Db,
    record: &'a Record,
}

fn point(at: Location, offset: TextSize) -> Location {
    Location { range: TextRange::empty(offset), ..at }
}

impl Editor<'_> {
    /// What to do about a member that is not at the wanted offset, and the quick fix that does it.
    fn placement(
        &self,
        index: usize,
        (offset, wanted): (u64, u64),
        previous: Option<usize>,
        intruder: Option<Intruder>,
    ) -> (String, Option<(String, Edits)>) {
        let members = &self.record.members;
        let name = |index: usize| &members[index].name;
        let titled =
            |verb: &str, what: &str, edits: Option<Edits>| edits.map(|edits| (format!("{verb} {what}"), edits));
        let align = members[index].placed.as_ref().map_or(1, |(_, ty)| ty.align);
        let amount = format!("{} of padding before", counted(offset.abs_diff(wanted), "byte"));
        let padding = format!("{amount} `{}`", name(index));
        if let Some(Intruder { index: other, is_in_shader: true }) = intruder {
            let what = format!("`{}` before `{}`", name(index), name(other));
            return (
                format!("move it before `{}`", name(other)),
                titled("Move", &what, self.move_before(index, other)),
            );
        }
        let advice = match (previous, intruder) {
            (Some(previous), _) if previous > index => format!("move it after `{}`", name(previous)),
            (_, Some(other)) if offset > wanted => format!("`{}` before it is not in the shader", name(other.index)),
            _ if self.record.representation == Representation::Encase => {
                "give it, and the members before it, the shader's types and attributes".into()
            }
            _ if !wanted.is_multiple_of(align) => {
                format!("it is aligned to {align}, so use a type that is less aligned")
            }
            _ if offset < wanted => {
                return (format!("add {amount} it"), titled("Add", &padding, self.pad_before(index, wanted)));
            }
            _ if index > 0 && is_padding(name(index - 1)) => {
                return (
                    format!("remove {amount} it"),
                    titled("Remove", &padding, self.trim_padding(index - 1, wanted)),
                );
            }
            _ => format!("what comes before it is {} too long", counted(offset - wanted, "byte")),
        };
        (advice, None)
    }

    fn text(&self, at: Location) -> &str {
        &at.file.text(self.db)[at.range]
    }

    /// What stands on the line before `at`, and what after it.
    fn around(&self, at: Location) -> (&str, &str) {
        let source = at.file.source(self.db);
        let (first, last) =
            (source.line(source.line_of(at.range.start())), source.line(source.line_of(at.range.end())));
        let part = |start: TextSize, end: TextSize| &source.text()[TextRange::new(start, end.max(start))];
        (part(first.start(), at.range.start()), part(at.range.end(), last.end()))
    }

    /// A line break and the indentation of `at`, if that starts its line.
    fn separator(&self, at: Location) -> String {
        let (before, _) = self.around(at);
        let line_break = at.file.source(self.db).line_ending_at(at.range.start());
        if before.trim().is_empty() { format!("{line_break}{before}") } else { " ".into() }
    }

    /// A member's declaration with the comment after it on its line, and what it lacks to stand before another.
    fn whole(&self, index: usize) -> Option<(Location, String)> {
        let at = self.record.members[index].declaration?;
        let (before, after) = self.around(at);
        let comment = if after.trim_start().starts_with("//") && before.trim().is_empty() { after } else { "" };
        let comma = if self.text(at).ends_with([',', ';']) { "" } else { "," };
        let range = at.range.cover_offset(at.range.end() + TextSize::of(comment));
        Some((Location { range, ..at }, format!("{}{comma}{comment}", self.text(at))))
    }

    /// `at`, with the comments on the lines directly above it.
    fn with_comments_above(&self, at: Location) -> Location {
        let source = at.file.source(self.db);
        let (mut start, mut is_in_block) = (at.range.start(), false);
        let above = (0..source.line_of(start)).rev().take_while(|_| self.around(at).0.trim().is_empty());
        for line in above.map(|number| source.line(number)) {
            let text = source.text()[line].trim_start();
            is_in_block |= text.trim_end().ends_with("*/");
            if text.starts_with("/*") && is_in_block || text.starts_with("//") && !is_in_block {
                (start, is_in_block) = (line.end() - TextSize::of(text), false);
            } else if !is_in_block || text.contains("/*") {
                break;
            }
        }
        Location { range: at.range.cover_offset(start), ..at }
    }

    /// `like` is the member whose visibility the padding takes.
    fn padding(&self, name: &str, bytes: u64, like: Location) -> String {
        if !is_rust(like.file.path(self.db)) {
            return format!("unsigned char {name}[{bytes}];");
        }
        let is_public = self.text(like).split_whitespace().any(|word| word == "pub");
        format!("{}{name}: [u8; {bytes}],", if is_public { "pub " } else { "" })
    }

    fn free_name(&self) -> String {
        let taken: rustc_hash::FxHashSet<_> = self.record.members.iter().map(|member| member.name.as_str()).collect();
        (0..=taken.len())
            .map(|number| format!("_pad{number}"))
            .find(|name| !taken.contains(name.as_str()))
            .unwrap_or_default()
    }

    /// Fills the compiler's own padding too, which bytemuck's `Pod` would refuse.
    fn pad_before(&self, index: usize, wanted: u64) -> Option<Edits> {
        let at = self.record.members[index].declaration?;
        let end = self.record.members[..index]
            .last()
            .map_or(Some(0), |last| last.placed.as_ref().ok().map(|(at, ty)| at + ty.size))?;
        let text = self.padding(&self.free_name(), wanted - end, at) + &self.separator(at);
        Some(vec![(point(at, self.with_comments_above(at).range.start()), text)])
    }

    fn pad_end(&self, bytes: u64) -> Option<Edits> {
        let (at, text) = self.whole(self.record.members.len().checked_sub(1)?)?;
        Some(vec![(at, text + &self.separator(at) + &self.padding(&self.free_name(), bytes, at))])
    }

    fn removal(&self, at: Location) -> (Location, String) {
        let before = &at.file.text(self.db)[..at.range.start().into()];
        let is_last_on_line = self.around(at).1.trim().is_empty();
        let start = TextSize::of(if is_last_on_line { before.trim_end() } else { before });
        (Location { range: at.range.cover_offset(start), ..at }, String::new())
    }

    fn trim_padding(&self, index: usize, wanted: u64) -> Option<Edits> {
        let (member, (at, _)) = (&self.record.members[index], self.whole(index)?);
        let (start, ty) = member.placed.as_ref().ok()?;
        if !matches!(ty.form, Form::Scalar(Scalar { .. }) | Form::Array { .. }) {
            return None;
        }
        Some(vec![match wanted.checked_sub(*start)? {
            0 => self.removal(at),
            bytes => (at, self.padding(&member.name, bytes, at)),
        }])
    }

    fn move_before(&self, index: usize, other: usize) -> Option<Edits> {
        let ((from, text), (to, _)) = (self.whole(index)?, self.whole(other)?);
        let (to, commented) = (self.with_comments_above(to), self.with_comments_above(from));
        let comments = Location { range: TextRange::new(commented.range.start(), from.range.start()), ..from };
        let (from, text) = (commented, self.text(comments).to_owned() + &text);
        let separator = self.separator(to);
        let is_safe = from.file == to.file && (separator != " " || !text.contains("//"));
        is_safe.then(|| vec![(point(to, to.range.start()), text + &separator), self.removal(from)])
    }
}
