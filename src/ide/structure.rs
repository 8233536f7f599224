//! Ranges that fold, and ranges that a selection grows through.

use rowan::{GreenNodeData, NodeOrToken};

use super::{navigation, outline, tokens};
use crate::base::db::{Db, File};
use crate::base::syntax::{ElementRef, Grammar, children_at};
use crate::base::text::{Source, TextRange, TextSize, range_of};
use crate::languages::registry;

const MAX_SELECTION_STEPS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    Imports,
    Branch,
}

/// The lines after `first`, up to and with `last`, are hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub first: u32,
    pub last: u32,
    pub kind: FoldKind,
}

pub fn folds(db: &dyn Db, file: File) -> Vec<Fold> {
    let (source, tokens) = (file.source(db), tokens::all(db, file));
    let fold =
        |range: TextRange, kind| Fold { first: source.line_of(range.start()), last: source.line_of(range.end()), kind };
    let starts_line = |at: TextSize| {
        source.text()[..at.into()].trim_end_matches([' ', '\t']).len()
            == usize::from(source.line(source.line_of(at)).start())
    };
    // The line of the closing bracket stays in sight.
    let inside =
        |pair| Fold { last: source.line_of(pair).saturating_sub(1), ..fold(TextRange::empty(pair), FoldKind::Code) };
    let pairs = tokens::brackets(&tokens).into_iter();
    let mut folds: Vec<_> =
        pairs.map(|pair| Fold { first: source.line_of(pair.start()), ..inside(pair.end()) }).collect();
    let comments = tokens.iter().filter(|token| token.is_comment() && starts_line(token.range.start()));
    folds.extend(joined(comments.map(|comment| fold(comment.range, FoldKind::Comment))));
    let mut links: Vec<_> = navigation::links(db, file).into_iter().map(|(link, _)| link.range).collect();
    links.sort_by_key(|link| link.start());
    folds.extend(joined(links.into_iter().map(|link| fold(link, FoldKind::Imports))));
    if registry::of_file(db, file).is_some_and(|front_end| !front_end.notation().has_brackets) {
        let items = outline::items(db, file);
        folds.extend(outline::flatten(&items).into_iter().map(|(item, _)| fold(item.range, FoldKind::Code)));
    } else {
        folds.extend(branches(source));
    }
    folds.retain(|fold| fold.first < fold.last);
    folds.sort_by_key(|fold| (fold.first, std::cmp::Reverse(fold.last)));
    folds.dedup_by_key(|fold| fold.first);
    folds
}

/// Joins those that follow each other line by line.
fn joined(folds: impl Iterator<Item = Fold>) -> Vec<Fold> {
    let mut runs: Vec<Fold> = Vec::new();
    for fold in folds {
        match runs.last_mut() {
            Some(run) if fold.first <= run.last + 1 => run.last = fold.last,
            _ => runs.push(fold),
        }
    }
    runs
}

/// The branches of `#if`, which the C preprocessor and naga_oil write alike.
fn branches(source: &Source) -> Vec<Fold> {
    let (mut open, mut folds) = (Vec::new(), Vec::new());
    for line in 0..=source.line_of(source.whole().end()) {
        let Some(directive) = source.text()[source.line(line)].trim_start().strip_prefix('#') else { continue };
        let is = |start| directive.trim_start().starts_with(start);
        if is("el") || is("endif") {
            folds.extend(open.pop().map(|first| Fold { first, last: line - 1, kind: FoldKind::Branch }));
        }
        if is("if") || is("el") {
            open.push(line);
        }
    }
    folds
}

/// For each offset, ever larger ranges around it, of which each holds the one before.
pub fn selections(db: &dyn Db, file: File, offsets: &[TextSize]) -> Vec<Vec<TextRange>> {
    let (text, pairs, items) = (file.text(db), tokens::brackets(&tokens::all(db, file)), outline::items(db, file));
    let trimmed = |range: TextRange| {
        let start = usize::from(range.end()) - text[range].trim_start().len();
        range_of(start..start + text[range].trim().len())
    };
    let around = |&offset: &TextSize| {
        let mut ranges = Vec::new();
        if let Some(front_end) = registry::of_file(db, file) {
            ancestors(front_end.grammar(), file.tree(db), TextSize::new(0), offset, &mut ranges);
        }
        let one = TextSize::new(1);
        for pair in pairs.iter().filter(|pair| pair.contains(offset)).take(MAX_SELECTION_STEPS) {
            ranges.extend([*pair, TextRange::new(pair.start() + one, pair.end() - one)]);
        }
        ranges.extend(outline::enclosing(&items, TextRange::empty(offset)).map(|item| item.range));
        let mut ranges: Vec<_> =
            ranges.into_iter().map(trimmed).filter(|range| range.contains_inclusive(offset)).collect();
        ranges.push(file.source(db).whole());
        ranges.sort_by_key(|range| range.len());
        ranges.dedup_by(|larger, smaller| larger == smaller || !larger.contains_range(*smaller));
        ranges.truncate(MAX_SELECTION_STEPS);
        ranges
    };
    offsets.iter().map(around).collect()
}

/// Adds the nodes and the token at `offset` below `node`, which lies at `start`. Between two tokens, a word wins.
fn ancestors(
    grammar: &dyn Grammar,
    node: &GreenNodeData,
    start: TextSize,
    offset: TextSize,
    found: &mut Vec<TextRange>,
) {
    let unfolded = grammar.unfold(node);
    let children = children_at(unfolded.as_deref().unwrap_or(node), start);
    let is_word = |child: &ElementRef<'_>| child.as_token().is_none_or(|it| it.text().starts_with(tokens::is_in_word));
    let touching = children.filter(|(_, range)| range.contains_inclusive(offset));
    let Some((child, range)) = touching.max_by_key(|(child, _)| is_word(child)) else { return };
    found.push(range);
    if let NodeOrToken::Node(child) = child {
        ancestors(grammar, child, range.start(), offset, found);
    }
}
