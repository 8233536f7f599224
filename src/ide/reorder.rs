//! Rewrites a struct in a tighter order, with the constructors that list its members by position.
//!
//! Wherever that cannot be done for certain, it is not offered.

use super::navigation::{self, Name};
use super::outline::Item;
use super::search::Workspace;
use super::tokens::{self, Token};
use crate::base::config::Family;
use crate::base::db::{Db, File, Location};
use crate::base::diagnostic::Fix;
use crate::base::text::{Source, TextRange, TextSize, counted};
use crate::languages::{Role, SymbolKind};
use crate::reflect::StructInfo;
use crate::reflect::layout::tighter_order;

type Edits = Vec<(Location, String)>;

pub fn fix(
    db: &dyn Db,
    workspace: &Workspace,
    file: File,
    item: &Item,
    structs: &[StructInfo],
) -> Option<Fix<Location>> {
    let info = structs.first().filter(|_| file.family(db) != Family::Spirv)?;
    let layout = info.layout.as_ref().ok()?;
    let better = tighter_order(layout, info.rules)?;
    let declaration_of = |span: &crate::base::db::Span| {
        let name = span.locate(db).filter(|name| name.file == file)?;
        item.children.iter().find(|child| child.name_range == name.range).map(|child| child.range)
    };
    let members = info.member_spans.iter().map(declaration_of).collect::<Option<Vec<_>>>()?;
    let mut edits = move_members(db, file, item, &members, &better.order)?;

    let symbol = navigation::name_at(db, file, item.name_range.start())?.symbol;
    let uses = workspace.references(db, file, &symbol);
    for uses in uses.chunk_by(|a, b| a.place.file == b.place.file) {
        edits.extend(move_arguments(db, uses, &better.order)?);
    }
    let mut ranges: Vec<_> =
        edits.iter().map(|(place, _)| (place.file.path(db), place.range.start(), place.range.end())).collect();
    ranges.sort();
    let overlap = ranges.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[1].1 < pair[0].2);
    let title =
        format!("Reorder the members of `{}` to save {}", info.name, counted(layout.size - better.size, "byte"));
    (!overlap).then_some(Fix { title, edits })
}

/// Gives each slot the text of the one that `order` names for it.
fn permute(db: &dyn Db, file: File, slots: &[TextRange], order: &[usize]) -> Edits {
    let edit =
        |(slot, from): (&TextRange, &usize)| (Location { file, range: *slot }, file.text(db)[slots[*from]].to_owned());
    slots.iter().zip(order).map(edit).filter(|(place, text)| place.text(db) != text).collect()
}

/// The comments above a member and after it on its line move with it. Its separator stays.
fn move_members(db: &dyn Db, file: File, item: &Item, members: &[TextRange], order: &[usize]) -> Option<Edits> {
    let (source, tokens) = (file.source(db), tokens::within(db, file, item.range));
    let is_conditional = tokens.iter().any(|token| token.text.starts_with('#') || matches!(token.text, "if" | "elif"));
    // Two members in one declaration, as in `float a, b;`, overlap.
    if is_conditional || members.windows(2).any(|pair| pair[1].start() < pair[0].end()) {
        return None;
    }
    let slots = members.iter().map(|member| slots_of(source, &tokens, *member)).collect::<Option<Vec<_>>>()?;
    let (bodies, remarks): (Vec<_>, Vec<_>) = slots.into_iter().unzip();
    let is_last_on_its_line = |remark: &TextRange| remark.end() == source.line(source.line_of(remark.end())).end();
    if remarks.iter().any(|remark| !remark.is_empty()) && !remarks.iter().all(is_last_on_its_line) {
        return None;
    }
    // The last member of a WGSL struct may lack its comma, and then its two slots touch.
    let mut edits = permute(db, file, &bodies, order);
    edits.extend(permute(db, file, &remarks, order));
    Some(edits)
}

/// A member with the comments above it, and what follows its separator up to the end of a comment on that line.
fn slots_of(source: &Source, tokens: &[Token<'_>], member: TextRange) -> Option<(TextRange, TextRange)> {
    let line_of = |at: TextSize| source.line_of(at);
    let is_separator = |token: &Token<'_>| matches!(token.text, "," | ";");
    let mut first = tokens.partition_point(|token| token.range.start() < member.start());
    let inside = tokens.partition_point(|token| token.range.end() <= member.end());
    let last = tokens[..inside].iter().rposition(|token| !is_separator(token) && !token.is_comment())?;
    while let [.., before, comment] = &tokens[..first]
        && comment.is_comment()
        && line_of(before.range.end()) < line_of(comment.range.start())
    {
        first -= 1;
    }
    let separator = last + usize::from(tokens.get(last + 1).is_some_and(is_separator));
    let end = tokens[separator].range.end();
    let remark =
        tokens.get(separator + 1).filter(|next| next.is_comment() && line_of(next.range.start()) == line_of(end));
    let body = tokens.get(first)?.range.cover(tokens[last].range);
    Some((body, TextRange::new(end, remark.map_or(end, |remark| remark.range.end()))))
}

/// The edits of one file's constructors.
fn move_arguments(db: &dyn Db, uses: &[Name], order: &[usize]) -> Option<Edits> {
    let file = uses[0].place.file;
    let mut tokens = tokens::all(db, file);
    tokens.retain(|token| !token.is_comment());
    // An initializer list does not name its type, and a constructor of the user's own has its own order.
    if file.family(db) == Family::C && (has_initializer_list(&tokens) || tokens.iter().any(|it| it.text == "__init")) {
        return None;
    }
    let mut edits = Vec::new();
    for name in uses.iter().filter(|name| name.role != Role::Declaration) {
        let at = tokens.partition_point(|token| token.range.start() < name.place.range.start());
        let statement = tokens[..at].iter().rev().take_while(|token| !matches!(token.text, ";" | "{" | "}"));
        if statement.clone().any(|token| matches!(token.text, "alias" | "typealias" | "typedef" | "define")) {
            return None;
        }
        if tokens.get(at + 1).is_some_and(|next| next.text == "(") {
            let arguments = arguments(&tokens[at + 2..])?;
            let calls_something =
                |range: &&TextRange| navigation::names(db, file, **range).iter().any(may_have_effects);
            if !arguments.is_empty()
                && (arguments.len() != order.len() || arguments.iter().filter(calls_something).count() > 1)
            {
                return None;
            }
            edits.extend(permute(db, file, &arguments, order));
        }
    }
    Some(edits)
}

fn may_have_effects(name: &Name) -> bool {
    let is_own_function =
        name.symbol.declaration.is_some() && matches!(name.symbol.kind, SymbolKind::Function | SymbolKind::Method);
    name.role == Role::Write || name.role == Role::Call && is_own_function
}

fn has_initializer_list(tokens: &[Token<'_>]) -> bool {
    tokens.windows(4).any(|four| match [four[0].text, four[1].text, four[2].text, four[3].text] {
        [_, _, "}", _] | [_, _, "0", "}"] => false,
        [before, opener, ..] => opener == "{" && matches!(before, "=" | "return" | "(" | ","),
    })
}

/// The arguments that start with the first token, up to the closing parenthesis.
fn arguments(tokens: &[Token<'_>]) -> Option<Vec<TextRange>> {
    let (mut depth, mut current, mut found) = (0, None::<TextRange>, Vec::new());
    for token in tokens {
        if depth == 0 && (token.closes() || token.text == ",") {
            found.extend(current.take());
            if token.closes() {
                return Some(found);
            }
        } else {
            depth += i32::from(token.opens()) - i32::from(token.closes());
            current = Some(current.map_or(token.range, |range| range.cover(token.range)));
        }
    }
    None
}
