//! A struct's layout as a table and as JSON.

use serde::Serialize;

use super::table::{self, Align};
use crate::base::db::{Db, File};
use crate::base::text::{counted, nearest};
use crate::languages::{headers, registry};
use crate::reflect::layout::{Layout, LayoutKind, Member, Padding, Rules};
use crate::reflect::{Basis, Placement, StructInfo};

/// Structs that each hold two of the next have exponentially many members, so those of inner structs are listed only
/// up to these limits.
const MAX_NESTED_MEMBERS: usize = 10_000;
const MAX_NESTING: usize = 256;

/// The structs of the file, or the one that `name` names.
pub fn structs(db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Result<Vec<StructInfo>, String> {
    let regions = db.regions(file);
    if !regions.is_empty() {
        let (found, failures): (Vec<_>, Vec<_>) =
            regions.iter().map(|region| structs(db, *region, name, rules)).partition(Result::is_ok);
        let mut all: Vec<_> = found.into_iter().flatten().flatten().collect();
        // Shaders that share a piece of text share its structs.
        let mut seen = rustc_hash::FxHashSet::default();
        all.retain(|info| seen.insert((info.span.locate(db).map(|place| place.in_host(db)), info.rules)));
        return failures.into_iter().next().filter(|_| all.is_empty()).unwrap_or(Ok(all));
    }
    let front_end = registry::of_file(db, file).ok_or("it is not a shader")?;
    let found =
        if rules.is_none() { headers::structs(db, file, name) } else { front_end.structs(db, file, name, rules) };
    let Some(name) = name.filter(|_| found.is_empty()) else { return Ok(found) };
    let all = front_end.structs(db, file, None, rules);
    Err(match nearest(name, all.iter().map(|info| info.name.as_str())) {
        Some(near) => format!("it has no struct `{name}`; did you mean `{near}`?"),
        None => format!("it has no struct `{name}`"),
    })
}

/// `P` is the caller's form of a location.
#[derive(Serialize)]
pub struct StructReport<'a, P> {
    name: &'a str,
    rules: &'static str,
    size: Option<u64>,
    align: Option<u64>,
    holder: Option<&'a str>,
    basis: &'a Basis,
    /// Why there is no layout.
    unknown: Option<String>,
    members: Vec<MemberReport<'a, P>>,
    /// From the start of this struct, those of inner structs included.
    padding: Vec<ByteRange>,
    /// All the bytes that hold no number, those within arrays and matrices too.
    padding_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<P>,
}

#[derive(Serialize)]
struct MemberReport<'a, P> {
    name: &'a str,
    #[serde(rename = "type")]
    type_name: &'a str,
    offset: u64,
    size: u64,
    align: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stride: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    runtime_sized: bool,
    padding_bytes: u64,
    members: Vec<Self>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<P>,
}

#[derive(Serialize)]
struct ByteRange {
    offset: u64,
    size: u64,
}

struct Budget(usize);

impl Budget {
    /// The struct inside a member, if its members may still be listed.
    fn enter<'a>(&mut self, member: &'a Member, depth: usize) -> Option<&'a Layout> {
        let inner = member.layout.innermost_element();
        self.0 = self.0.checked_sub(inner.members().len()).filter(|_| depth < MAX_NESTING)?;
        Some(inner)
    }
}

fn member_reports<'a, P>(layout: &'a Layout, depth: usize, budget: &mut Budget) -> Vec<MemberReport<'a, P>> {
    let report = |member: &'a Member| MemberReport {
        name: &member.name,
        type_name: &member.type_name,
        offset: member.offset,
        size: member.size,
        align: member.align,
        runtime_sized: member.layout.is_runtime_sized(),
        padding_bytes: member.padding_bytes(),
        stride: if let LayoutKind::Array { stride, .. } = member.layout.kind { Some(stride) } else { None },
        members: budget.enter(member, depth).map(|inner| member_reports(inner, depth + 1, budget)).unwrap_or_default(),
        location: None,
    };
    layout.members().iter().map(report).collect()
}

pub fn report<P>(info: &StructInfo, mut place: impl FnMut(crate::base::db::Span) -> Option<P>) -> StructReport<'_, P> {
    let layout = info.layout.as_deref().ok();
    let mut members = layout.map(|it| member_reports(it, 0, &mut Budget(MAX_NESTED_MEMBERS))).unwrap_or_default();
    members.iter_mut().zip(&info.member_spans).for_each(|(member, span)| member.location = place(*span));
    let run = |line: Line<'_>| {
        // What `@size` adds to a member is a run too.
        let used = line.member.map_or(0, |member| member.layout.size);
        (used < line.size).then(|| ByteRange { offset: line.offset + used, size: line.size - used })
    };
    let mut padding: Vec<_> = layout.map(lines).unwrap_or_default().into_iter().filter_map(run).collect();
    padding.sort_by_key(|run| run.offset);
    StructReport {
        name: &info.name,
        rules: info.rules.name(),
        size: layout.map(|layout| layout.size),
        align: layout.map(|layout| layout.align),
        holder: info.holder.as_deref(),
        basis: &info.basis,
        unknown: info.layout.as_ref().err().map(ToString::to_string),
        members,
        padding,
        padding_bytes: layout.map(|layout| layout.padding_bytes),
        location: place(info.span),
    }
}

/// A member or a run of padding, with its offset from the start of the outermost struct.
struct Line<'a> {
    depth: usize,
    offset: u64,
    size: u64,
    member: Option<&'a Member>,
}

fn lines(layout: &Layout) -> Vec<Line<'_>> {
    fn add<'a>(layout: &'a Layout, start: u64, depth: usize, budget: &mut Budget, lines: &mut Vec<Line<'a>>) {
        let gap = |run: Padding| Line { depth, offset: start.saturating_add(run.offset), size: run.size, member: None };
        let mut gaps = layout.padding().into_iter().peekable();
        let mut members: Vec<_> = layout.members().iter().collect();
        members.sort_by_key(|member| member.offset);
        for member in members {
            lines.extend(gaps.next_if(|run| run.offset < member.offset).map(gap));
            let offset = start.saturating_add(member.offset);
            lines.push(Line { depth, offset, size: member.size, member: Some(member) });
            if let Some(inner) = budget.enter(member, depth) {
                add(inner, offset, depth + 1, budget, lines);
            }
        }
        lines.extend(gaps.map(gap));
    }
    let mut lines = Vec::new();
    add(layout, 0, 0, &mut Budget(MAX_NESTED_MEMBERS), &mut lines);
    lines
}

/// "Light (std140, in uniform buffer `lights`): size 32, align 16, 4 of padding".
pub fn heading(info: &StructInfo) -> String {
    let holder = match &info.holder {
        Some(holder) => format!(", in {holder}"),
        // WGSL has one layout, whatever holds a struct.
        None if info.placement == Placement::Unused && info.rules != Rules::Wgsl => "; no buffer holds it".into(),
        None => String::new(),
    };
    let figures = match &info.layout {
        Ok(layout) => figures(layout),
        Err(error) => format!("layout unknown: {error}"),
    };
    format!("{} ({}{holder}): {figures}", info.name, info.rules.name())
}

/// The heading, and at most `most_rows` members and runs of padding. An arrow marks the member named `marked`.
pub fn table(info: &StructInfo, marked: Option<&str>, most_rows: usize) -> String {
    let mut lines = info.layout.as_deref().map(lines).unwrap_or_default();
    if lines.is_empty() {
        return heading(info) + "\n";
    }
    if lines.len() > most_rows {
        lines.retain(|line| line.depth == 0);
    }
    let is_marked = |line: &Line<'_>| line.depth == 0 && line.member.is_some_and(|it| Some(it.name.as_str()) == marked);
    let row = |line: &Line<'_>| {
        let (offset, size, indent) = (line.offset.to_string(), line.size.to_string(), "  ".repeat(line.depth));
        let Some(member) = line.member else {
            return [offset, size, String::new(), format!("{indent}(padding)"), String::new(), String::new()];
        };
        let notes = [stride_note(&member.layout), padding_note(member)];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        let name = format!("{indent}{}", member.name);
        [
            offset,
            size,
            member.align.to_string(),
            name,
            member.type_name.to_string(),
            (notes.join(", ") + if is_marked(line) { " <--" } else { "" }).trim_start().into(),
        ]
    };
    let shown = lines.iter().enumerate().filter(|(index, line)| *index < most_rows || is_marked(line));
    let rows: Vec<_> = shown.map(|(_, line)| row(line)).collect();
    let (right, left) = (Align::Right, Align::Left);
    let columns = [("offset", right), ("size", right), ("align", right), ("member", left), ("type", left), ("", left)];
    let rest = match lines.len() - rows.len() {
        0 => String::new(),
        left_out => format!("... and {}\n", counted(left_out, "more row")),
    };
    format!("{}\n{}{rest}{}", heading(info), table::render(columns, &rows), footnotes(&info.basis.lines()))
}

pub fn footnotes(lines: &[String]) -> String {
    lines.iter().map(|line| format!("note: {line}\n")).collect()
}

fn stride_note(layout: &Layout) -> Option<String> {
    match layout.kind {
        LayoutKind::Array { length: None, stride, .. } => Some(format!("stride {stride}, runtime-sized")),
        LayoutKind::Array { stride, .. } | LayoutKind::Matrix { stride, .. } => Some(format!("stride {stride}")),
        _ => None,
    }
}

/// "size 32, align 16, 4 of padding".
pub fn figures(layout: &Layout) -> String {
    let padding =
        if layout.padding_bytes > 0 { format!(", {} of padding", layout.padding_bytes) } else { String::new() };
    format!("size {}, align {}{padding}", layout.size, layout.align)
}

pub fn padding_note(member: &Member) -> Option<String> {
    Some(member.padding_bytes()).filter(|bytes| *bytes > 0).map(|bytes| format!("{bytes} of padding inside"))
}
