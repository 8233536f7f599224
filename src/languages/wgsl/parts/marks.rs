//! What a file's text shows of the tools that go over it before a compiler does. Not for queries.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::includes::{find, included, textual_imports};
use crate::base::db::{Db, File, Piece, amended};
use crate::base::text::TextRange;
use crate::compilation::is_shouted;
use crate::languages::wgsl::module::{all_items, has_modules};
use crate::languages::wgsl::syntax::template::{has_hole, included_path};
use crate::languages::wgsl::syntax::{Kind, tokens};

/// What a tool's mark starts with, or holds.
const SIGNS: [&str; 6] = ["#", "$", "{{", "{%", "include", "import"];

#[derive(Default)]
pub(super) struct Marks<'db> {
    /// Something other than a linker of modules makes the final text, so it may add to it.
    pub is_preprocessed: bool,
    /// It has PlayCanvas's `uniform`, `varying` or `attribute`.
    pub has_engine_globals: bool,
    /// Each hole, and each use of a macro, in order.
    pub holes: Vec<Hole>,
    /// The includes that lead nowhere.
    pub lost_includes: Vec<(TextRange, &'db str)>,
}

pub(super) struct Hole {
    pub range: TextRange,
    /// With the tokens on either side, where a parser may first notice what the hole should have held.
    pub reach: TextRange,
    pub is_macro: bool,
}

fn may_have_tags(text: &str) -> bool {
    let opens_field = |brace: usize| text[brace + 1..].starts_with(|next: char| next.is_ascii_alphabetic());
    SIGNS.iter().any(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
        || memchr::memchr_iter(b'{', text.as_bytes()).any(opens_field)
        || memchr::memchr_iter(b'%', text.as_bytes()).any(opens_field)
}

/// What a quick search of a text finds. Without either, it need not be lexed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Glance {
    may_have_tags: bool,
    has_placeholder: bool,
}

impl Glance {
    fn at(text: &str) -> Self {
        Self {
            may_have_tags: may_have_tags(text),
            has_placeholder: lines_that_end_in_capitals(text).any(is_placeholder),
        }
    }

    /// While the file has neither, only the declarations and bodies that were edited are searched.
    fn at_file(db: &dyn Db, file: File) -> Self {
        let is_bare =
            |piece: &Piece| piece.parent(db).is_some() && Self::at(&piece.green(db).to_string()) == Self::default();
        let amend = |earlier: &Arc<Self>, edited: &[Piece]| {
            (**earlier == Self::default() && edited.iter().all(is_bare)).then(|| earlier.clone())
        };
        *amended(db, file, amend, || Arc::new(Self::at(file.text(db)))).0
    }
}

/// Passing over the other lines by their last character is several times as quick as reading each.
fn lines_that_end_in_capitals(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let ends_in_capital = |end: &usize| {
        let last = bytes[..*end].iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | b'\r'));
        matches!(last, Some(b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    let ends = memchr::memchr_iter(b'\n', bytes).chain([text.len()]).filter(ends_in_capital);
    ends.filter_map(|end| text[..end].rsplit('\n').next())
}

/// A line that holds one word in capitals, which the host replaces.
fn is_placeholder(line: &str) -> bool {
    let word = line.trim();
    word.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_') && is_shouted(word)
}

/// Whether a template's branch is a few words of prose, which are meant to fail if it is taken.
fn is_prose(branch: &[(Kind, TextRange)]) -> bool {
    branch.len() > 1 && branch.iter().all(|&(kind, _)| kind == Kind::Ident || kind.is_keyword())
}

fn is_tag(kind: Kind, token: &str) -> bool {
    match kind {
        Kind::Gap | Kind::Splice => true,
        Kind::Ident => has_hole(token),
        _ => kind.is_trivia() && token.starts_with(['{', '$']),
    }
}

/// Whether a template engine reads the file, so that its blanks may matter.
pub(crate) fn is_template(text: &str) -> bool {
    may_have_tags(text) && tokens(text).any(|(kind, range)| is_tag(kind, &text[range]))
}

/// The names that the text gives to `#define`.
pub(super) fn macros(text: &str) -> impl Iterator<Item = &str> {
    text.split("#define")
        .skip(1)
        .filter(|rest| rest.starts_with([' ', '\t']))
        .filter_map(|rest| rest.trim_start().split(|character| !unicode_ident::is_xid_continue(character)).next())
}

impl<'db> Marks<'db> {
    /// A placeholder does not parse, so none is looked for in a file that is known to.
    pub(super) fn of(db: &'db dyn Db, file: File, is_known_to_parse: bool) -> Self {
        let has_engine_globals = all_items(db, file).iter().any(|item| item.kind == Kind::EngineGlobal);
        let is_preprocessed = has_engine_globals || !textual_imports(db, file).is_empty();
        let marks = Self { is_preprocessed, has_engine_globals, ..Self::default() };
        let text = file.text(db);
        let glance = Glance::at_file(db, file);
        if !glance.may_have_tags && (is_known_to_parse || !glance.has_placeholder) {
            return marks;
        }
        let is_linked = has_modules(db, file);
        let sources = included(db, file).iter().chain([&file]).filter(|_| !is_linked);
        let macros = sources.flat_map(|source| macros(source.text(db))).collect();
        let previous = (Kind::Semicolon, TextRange::default());
        let mut reader = Reader { db, file, text, is_linked, macros, marks, previous, branch: Vec::new(), reached: 0 };
        tokens(text).for_each(|(kind, range)| reader.follow(kind, range));
        reader.marks
    }
}

struct Reader<'db> {
    db: &'db dyn Db,
    file: File,
    text: &'db str,
    is_linked: bool,
    macros: FxHashSet<&'db str>,
    marks: Marks<'db>,
    /// The last token that is no trivia.
    previous: (Kind, TextRange),
    /// The tokens since the last conditional tag.
    branch: Vec<(Kind, TextRange)>,
    /// The holes before this one know the token after them.
    reached: usize,
}

impl Reader<'_> {
    fn follow(&mut self, kind: Kind, range: TextRange) {
        let token = &self.text[range];
        if !kind.is_trivia() {
            self.marks.holes[self.reached..].iter_mut().for_each(|hole| hole.reach = hole.reach.cover(range));
            self.reached = self.marks.holes.len();
            self.branch.push((kind, range));
        }
        let is_tag = is_tag(kind, token) || kind == Kind::Ident && self.is_placeholder(range);
        match kind {
            Kind::Gap | Kind::Splice | Kind::Ident if is_tag => self.add_hole(range, false),
            Kind::Ident if self.macros.contains(token) => self.add_hole(range, true),
            _ if is_tag && kind.is_conditional() => self.conditional_tag(range),
            _ => {}
        }
        if let Some(path) = included_path(kind, token) {
            let is_found = find(self.db, self.file, path.into()).is_some();
            self.marks.is_preprocessed |= is_found;
            self.marks.lost_includes.extend((!is_found && kind == Kind::Include).then_some((range, path)));
        }
        let is_c_directive = (kind.is_conditional() || kind == Kind::HashDefine) && !self.is_linked;
        self.marks.is_preprocessed |= is_tag || is_c_directive || matches!(kind, Kind::Include | Kind::Instruction);
        if !kind.is_trivia() {
            self.previous = (kind, range);
        }
    }

    fn add_hole(&mut self, range: TextRange, is_macro: bool) {
        self.marks.holes.push(Hole { range, reach: self.previous.1.cover(range), is_macro });
    }

    fn is_placeholder(&self, name: TextRange) -> bool {
        let source = self.file.source(self.db);
        matches!(self.previous.0, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace)
            && is_shouted(&self.text[name])
            && is_placeholder(&self.text[source.line(source.line_of(name.start()))])
    }

    fn conditional_tag(&mut self, tag: TextRange) {
        let branch = std::mem::take(&mut self.branch);
        let (kind, last) = self.previous;
        if is_prose(&branch) && self.marks.holes.last().is_none_or(|hole| hole.range.end() <= branch[0].1.start()) {
            let range = branch[0].1.cover(last);
            self.marks.holes.push(Hole { range, reach: range, is_macro: false });
        }
        // A loop that writes a sum or a list leaves out its first or last separator, but the tree holds that too.
        if (Kind::Plus..=Kind::ShiftRightEqual).contains(&kind)
            || matches!(kind, Kind::Comma | Kind::OpenParen | Kind::ReturnKw)
        {
            self.add_hole(tag, false);
        }
    }
}
