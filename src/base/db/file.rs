//! The inputs.

use std::path::PathBuf;
use std::sync::Arc;

use rowan::GreenNode;

use super::Db;
use super::cut::{Children, Pieces};
use crate::base::config::{Family, Language, Settings};
use crate::base::text::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Text,
    /// A SPIR-V binary. Its spans are ranges of these bytes, on the root piece.
    Binary(Arc<[u8]>),
    Missing,
    /// Why it cannot be read, as a clause: "it is a folder".
    Refused(String),
}

/// A file's text and its whole tree.
#[derive(Default)]
pub struct Document {
    pub source: Source,
    pub(super) pieces: Option<Pieces>,
    /// A panic left the tree behind the text, so the next edit must parse it all.
    pub(super) is_torn: bool,
}

#[salsa::input]
pub struct File {
    #[returns(deref)]
    pub path: PathBuf,
    /// Without links. Files that share it are one text, reached by several paths or read by several grammars.
    #[returns(deref)]
    pub real_path: PathBuf,
    #[returns(copy)]
    pub family: Family,
    /// `None` for a header or a manifest, whose name does not say.
    #[returns(copy)]
    pub language: Option<Language>,
    pub settings: Arc<Settings>,
    pub content: Content,
    /// The tree without its declarations and bodies.
    #[returns(copy)]
    pub root: Piece,
    /// Changes with every keystroke, so no query about a shader may read it.
    pub document: Document,
}

/// A node of a file's tree, less the pieces inside it.
#[salsa::input]
pub struct Piece {
    /// Each piece inside has left a hole: a token of that piece's kind, whose text is one space.
    pub green: GreenNode,
    pub(super) child_list: Children,
    /// `None` for the root.
    #[returns(copy)]
    pub parent: Option<Piece>,
    /// Filled once, because a file and its root are made for each other.
    pub(super) owner: Arc<std::sync::OnceLock<File>>,
}

impl std::fmt::Debug for Piece {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Piece({:?})", salsa::plumbing::AsId::as_id(self))
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "File({:?})", salsa::plumbing::AsId::as_id(self))
    }
}

impl Piece {
    /// What belongs in the holes, in order.
    pub fn children(self, db: &dyn Db) -> &[Piece] {
        self.child_list(db).as_slice()
    }

    /// All of its own text.
    pub fn whole(self, db: &dyn Db) -> super::Span {
        super::Span::new(self, rowan::TextRange::up_to(self.green(db).text_len()))
    }

    pub fn file(self, db: &dyn Db) -> File {
        *self.owner(db).get().expect("a file is made before its pieces are handed out")
    }
}

impl File {
    pub fn exists(self, db: &dyn Db) -> bool {
        *self.content(db) != Content::Missing
    }

    /// The files of its language that the settings put in front of it. Each of those has only the earlier ones.
    pub fn prelude(self, db: &dyn Db) -> impl Iterator<Item = File> {
        let (paths, family) = (self.settings(db).prelude.iter(), self.family(db));
        let fits = move |language: Language| match family {
            Family::C => Some(language) == self.language(db),
            _ => language.family() == family,
        };
        let earlier = paths.take_while(move |path| *path != self.path(db));
        let wanted = earlier.filter(move |path| db.resolver().language(path).is_none_or(fits));
        wanted.map(move |path| db.file(path, family)).filter(move |file| file.exists(db))
    }

    pub fn is_binary(self, db: &dyn Db) -> bool {
        matches!(self.content(db), Content::Binary(_))
    }

    /// Not for queries, unless the file is [`Family::Plain`].
    pub fn source(self, db: &dyn Db) -> &Source {
        &self.document(db).source
    }

    /// Not for queries, unless the file is [`Family::Plain`].
    pub fn text(self, db: &dyn Db) -> &str {
        self.source(db).text()
    }

    /// The whole lossless tree. Not for queries.
    pub fn tree(self, db: &dyn Db) -> &GreenNode {
        &self.pieces(db).root.whole
    }

    pub(super) fn pieces(self, db: &dyn Db) -> &Pieces {
        self.document(db).pieces.as_ref().expect("a document lacks its pieces only while it is being edited")
    }
}
