//! What the editor features must know about how a language is written.

pub struct Notation {
    /// What starts a comment that ends with its line.
    pub line_comment: &'static str,
    /// The mark that names start with. People leave it out when they search or rename.
    pub sigil: Option<char>,
    pub call: CallPunctuation,
    /// How far from its declaration a name can be used.
    pub reach: Reach,
    /// Blocks stand in brackets, and `#if` chooses among lines. Else only declarations fold.
    pub has_brackets: bool,
    /// A member may meet an interface's requirement, and then a rename takes the two along together.
    pub has_interfaces: bool,
    /// A struct's members are named where they are used, so that they can be put in another order.
    pub names_members: bool,
    /// `{1, 2}` fills a struct by position, without naming its type.
    pub has_initializer_lists: bool,
    /// Whether the built-in function of this name may change something that another expression reads.
    pub has_side_effects: fn(&str) -> bool,
}

pub struct CallPunctuation {
    pub opener: &'static str,
    pub separator: &'static str,
    pub closer: &'static str,
}

impl CallPunctuation {
    pub const PARENTHESES: Self = Self { opener: "(", separator: ", ", closer: ")" };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    File,
    /// Any of the project's files in the language.
    Project,
    /// Also whatever those include, since a header's name need not show its language.
    ProjectAndHeaders,
}

impl Notation {
    pub fn without_sigil<'a>(&self, name: &'a str) -> &'a str {
        self.sigil.and_then(|sigil| name.strip_prefix(sigil)).unwrap_or(name)
    }
}
