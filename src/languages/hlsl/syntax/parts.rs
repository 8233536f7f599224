//! A unit's declarations at the top level, each of which can be parsed again by itself.

use std::mem::{Discriminant, discriminant};
use std::ops::Range;
use std::sync::Arc;

use super::ast::{DeclId, DeclKind, Tree};
use super::tree::PartNumber;
use super::{Opener, Parsed, Parser};
use crate::languages::c_family::changes::Stretch;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Symbol, Token};
use crate::languages::hlsl::options::Options;

/// One declaration at the top level, with all that it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub chunks: Range<usize>,
    /// How many of its stretch's tokens the parser was given. The others are those of braces that it opened.
    pub length: usize,
    /// It ends as it should, so the tokens after it had no say in it.
    pub is_closed: bool,
}

/// Two lists of one length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    pub all: Vec<Part>,
    pub stretches: Vec<Arc<Stretch>>,
}

impl Parts {
    /// The position of the part that holds a declaration. The prelude counts as the first.
    pub fn position_of(&self, id: DeclId) -> usize {
        self.all.partition_point(|part| part.chunks.end <= id.chunk())
    }

    /// Without those of the braces that the parser opened.
    pub fn tokens(&self, position: usize) -> &[Token] {
        &self.stretches[position].tokens[..self.all[position].length]
    }
}

impl Parser<'_> {
    pub(super) fn parts(&mut self) {
        while !self.at(Kind::End) {
            self.part += 1;
            let (start, first_chunk, errors) = (self.position, self.tree.start_chunk(), self.diagnostics.len());
            let is_whole = self.next_declaration();
            let chunks = first_chunk..self.tree.start_chunk();
            let tokens = self.cursor.tokens.slice(start, self.position);
            let ends_well = tokens.last().is_some_and(|last| match last.kind {
                Kind::Semicolon => true,
                Kind::CloseBrace | Kind::Body => self.cursor.diagnostics.len() == errors,
                _ => false,
            });
            let length = tokens.len();
            let tokens = match self.opened.is_empty() {
                true => tokens.into(),
                false => tokens.iter().cloned().chain(self.opened.drain(..)).collect(),
            };
            let stretch = self.stretch(tokens, chunks.clone());
            self.parts.stretches.push(Arc::new(stretch));
            self.parts.all.push(Part { chunks, length, is_closed: is_whole && ends_well });
        }
    }

    fn stretch(&self, tokens: Arc<[Token]>, chunks: Range<usize>) -> Stretch {
        let mut stretch = Stretch::new(tokens);
        for (_, decl) in self.tree.in_chunks(chunks) {
            let parent = &self.tree[decl.parent];
            if matches!(parent.kind, DeclKind::Namespace | DeclKind::Buffer { .. } | DeclKind::Enum { .. }) {
                stretch.declares.push(decl.name.text.clone());
            }
            stretch.declares.extend(decl.is_out_of_line.then_some(parent.name.text.clone()));
            stretch.is_pervasive |= matches!(decl.kind, DeclKind::UsingNamespace(_));
        }
        stretch
    }
}

/// The declarations that others may refer to by their numbers.
fn outline(tree: &Tree, chunks: Range<usize>) -> impl Iterator<Item = (DeclId, Symbol, Discriminant<DeclKind>)> {
    let seen = tree
        .in_chunks(chunks)
        .filter(|(_, decl)| decl.is_struct() || decl.is_out_of_line || tree[decl.parent].kind == DeclKind::Namespace);
    seen.map(|(id, decl)| (id, decl.name.text.clone(), discriminant(&decl.kind)))
}

/// The tree with some parts read from new tokens. The diagnostics are only theirs.
///
/// `None` if a parse of the whole unit might give anything else.
pub fn parse_again(
    old: &Tree,
    parts: &Parts,
    replaced: Range<usize>,
    tokens: Vec<Token>,
    options: &Options,
    open: Opener<'_>,
) -> Option<Parsed> {
    let chunks = parts.all[replaced.start].chunks.start..parts.all[replaced.end - 1].chunks.end;
    let (first, first_decl) = old.in_chunks(chunks.clone()).next()?;
    let with_neighbour = &parts.all[replaced.start.saturating_sub(1)..replaced.end];
    let is_alone = with_neighbour.iter().all(|part| part.is_closed)
        && parts.stretches[replaced.clone()].iter().all(|stretch| !stretch.is_pervasive)
        && old.in_chunks(chunks.clone()).all(|(id, decl)| {
            decl.packing == first_decl.packing && (id.0 < old.sure_count) == (first.0 < old.sure_count)
        });
    if !is_alone {
        return None;
    }

    let mut parser = Parser::new(tokens, options, None, open);
    parser.tree = without(old, replaced.start as PartNumber + 1..replaced.end as PartNumber + 1, &chunks);
    (parser.part, parser.packing) = (replaced.start as PartNumber, first_decl.packing);
    parser.lacks_headers = options.lacks_headers && first.0 >= old.sure_count;
    parser.parts();
    let mut parsed = parser.finish();

    let (tree, new) = (&mut parsed.tree, std::mem::take(&mut parsed.parts));
    let fits = new.all.iter().map(|part| &part.chunks).eq(parts.all[replaced.clone()].iter().map(|part| &part.chunks))
        && new.all.iter().all(|part| part.is_closed)
        && new.stretches.iter().all(|stretch| !stretch.is_pervasive)
        && (&tree.type_names, &tree.template_names) == (&old.type_names, &old.template_names)
        && outline(tree, chunks.clone()).eq(outline(old, chunks.clone()));
    if !fits {
        return None;
    }
    tree.chunks.truncate(chunks.end);
    tree.chunks.extend_from_slice(&old.chunks[chunks.end..]);
    tree.scopes.values_mut().filter(|ids| ids.len() > 1).for_each(|ids| ids.sort_unstable());
    tree.lost_names.values_mut().for_each(|losers| losers.sort_unstable());
    parsed.parts = parts.clone();
    parsed.parts.all.splice(replaced.clone(), new.all);
    parsed.parts.stretches.splice(replaced, new.stretches);
    Some(parsed)
}

/// The declarations above some parts, and the names of all others than those.
fn without(old: &Tree, numbers: Range<PartNumber>, chunks: &Range<usize>) -> Tree {
    let mut tree = Tree {
        chunks: old.chunks[..chunks.start].to_vec(),
        scopes: old.scopes.clone(),
        directives: old.directives.clone(),
        type_names: old.type_names.clone(),
        template_names: old.template_names.clone(),
        lost_names: old.lost_names.clone(),
        sure_count: old.sure_count,
    };
    tree.scopes.retain(|_, ids| {
        ids.retain(|id| !chunks.contains(&id.chunk()));
        !ids.is_empty()
    });
    tree.type_names.retain(|_, first| !numbers.contains(first));
    tree.template_names.retain(|_, first| !numbers.contains(first));
    tree.lost_names.retain(|_, losers| {
        losers.retain(|part| !numbers.contains(part));
        !losers.is_empty()
    });
    tree
}
