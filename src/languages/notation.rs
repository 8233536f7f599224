//! What the editor features must know about how a language is written.

pub struct Notation {
    /// What starts a comment that ends with its line.
    pub line_comment: &'static str,
    /// The mark that names start with. People leave it out when they search or rename.
    pub sigil: Option<char>,
    pub call: CallPunctuation,
    /// A declaration reads `name: type`, and not `type name`.
    pub types_follow_names: bool,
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

/// The parts of a declaration as a front end shows it, in a completion or a signature.
#[derive(Debug, PartialEq, Eq)]
pub struct Declared<'a> {
    /// If only a type is shown, that.
    pub name: &'a str,
    /// A function's is that of its result.
    pub ty: &'a str,
    pub parameters: Option<Vec<&'a str>>,
}

/// The parts of `text` between the separators that no bracket holds.
fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0_u32;
    let is_separator = move |character| {
        match character {
            '(' | '[' | '<' => depth += 1,
            ')' | ']' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == separator && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|part| !part.is_empty())
}

impl Notation {
    pub fn declared<'a>(&self, shown: &'a str) -> Declared<'a> {
        // A value, and in C a semantic or a register, follow all that is wanted.
        let shown = split_outside_brackets(shown, '=').next().unwrap_or_default();
        let (head, parameters, tail) = match shown.rsplit_once(')').filter(|(_, tail)| self.may_follow_parameters(tail))
        {
            Some((front, tail)) if let Some(opener) = opener_of_last(front) => {
                (&front[..opener], Some(split_outside_brackets(&front[opener + 1..], ',').collect()), tail)
            }
            _ => (shown, None, ""),
        };
        let (front, back) = head.split_once(": ").unwrap_or((head, ""));
        let words: Vec<_> = split_outside_brackets(front, ' ').collect();
        let name = words.last().copied().unwrap_or_default();
        let ty = match (self.types_follow_names, &parameters) {
            (true, Some(_)) => tail.trim_start_matches([' ', '-', '>']),
            (true, None) if !back.is_empty() => back,
            (true, None) => name,
            (false, _) => words.iter().nth_back(1).copied().unwrap_or(name),
        };
        Declared { name, ty, parameters }
    }

    /// Else the bracket was an attribute's.
    fn may_follow_parameters(&self, tail: &str) -> bool {
        tail.is_empty() || tail.starts_with(if self.types_follow_names { " ->" } else { " :" })
    }

    pub fn without_sigil<'a>(&self, name: &'a str) -> &'a str {
        self.sigil.and_then(|sigil| name.strip_prefix(sigil)).unwrap_or(name)
    }
}

/// Where the `(` is that a `)` after `text` would close.
fn opener_of_last(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.rfind(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0
    })
}
