//! Rewrites a struct in a tighter order, with the constructors that list its members by position.

mod constructors;

use super::outline::{self, Item};
use super::search::Workspace;
use super::tokens::{self, Token};
use super::trial::{Edits, Trial};
use super::{actions, navigation};
use crate::base::db::{Database, Db, File, Location, Locator};
use crate::base::text::{Source, TextRange, TextSize, counted};
use crate::languages::{Role, registry};
use crate::reflect::Placement;
use crate::reflect::layout::tighter_order;

/// A smaller order for one struct. Its uses have not been looked at yet.
pub struct Reordering {
    pub title: String,
    file: File,
    item: Item,
    /// Each member's declaration.
    members: Vec<TextRange>,
    order: Vec<usize>,
    member_edits: Edits,
}

impl Reordering {
    /// For the struct that is declared around `offset`.
    pub fn at(db: &dyn Db, file: File, offset: TextSize) -> Option<Self> {
        registry::of_file(db, file).filter(|front_end| front_end.notation().names_members)?;
        // The order of a stage's inputs gives their locations.
        let info = actions::structs_at(db, file, offset, None).into_iter().next();
        let info = info.filter(|info| info.placement != Placement::StageInterface)?;
        let layout = info.layout.as_ref().ok()?;
        let better = tighter_order(layout, info.rules)?;

        let (items, mut locator) = (outline::items(db, file), Locator::new(db));
        let mut range_of = |span| locator.locate(span).filter(|name| name.file == file).map(|name| name.range);
        let name = range_of(info.span)?;
        let item = outline::enclosing(&items, TextRange::empty(offset)).find(|item| item.name_range == name)?.clone();
        let mut declaration_of = |span| {
            let name = range_of(span)?;
            item.children.iter().find(|child| child.name_range == name).map(|child| child.range)
        };
        let members: Vec<_> = info.member_spans.iter().map(|span| declaration_of(*span)).collect::<Option<_>>()?;
        let member_edits = move_members(db, file, &item, &members, &better.order)?;
        let title =
            format!("Reorder the members of `{}` to save {}", info.name, counted(layout.size - better.size, "byte"));
        Some(Self { title, file, item, members, order: better.order, member_edits })
    }

    /// All the edits, or why the code's meaning could change.
    pub fn prove(&self, db: &Database, workspace: &Workspace) -> Result<Edits, String> {
        self.require_independent_defaults(db)?;
        let mut edits = constructors::edits(db, &workspace.dependents(db, &[self.file]), self)?;
        edits.extend(self.member_edits.iter().cloned());
        let trial = Trial::new(db, workspace, edits)?;
        trial.require_no_new_error()?;
        trial.require_same_bindings()?;
        Ok(trial.into_edits())
    }

    /// Members get their default values in order, so one may read another, or have an effect that another sees.
    fn require_independent_defaults(&self, db: &dyn Db) -> Result<(), String> {
        let is_member = |place: Location| place.file == self.file && self.item.range.contains_range(place.range);
        let code = constructors::Code::new(db, self.file);
        for member in &self.members {
            let reads_member = navigation::names(db, self.file, *member).into_iter().any(|name| {
                let is_use = name.role != Role::Declaration && name.symbol.kind == crate::languages::SymbolKind::Field;
                is_use && name.symbol.declaration.and_then(|span| span.locate(db)).is_some_and(is_member)
            });
            let value = tokens::within(db, self.file, *member).into_iter().find(|token| token.text == "=");
            let value = value.map(|equals| TextRange::new(equals.range.end(), member.end().max(equals.range.end())));
            if reads_member || value.is_some_and(|value| code.may_have_effects(value)) {
                let place = super::trial::describe(db, Location { file: self.file, range: *member });
                return Err(format!("the default value on {place} may depend on the order"));
            }
        }
        Ok(())
    }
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
