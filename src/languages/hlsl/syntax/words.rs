//! Keywords and modifiers.

/// A set of the words in [`MODIFIERS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u64);

macro_rules! modifiers {
    ($($constant:ident = $word:literal,)*) => {
        enum Bit { $(#[allow(non_camel_case_types, clippy::upper_case_acronyms)] $constant,)* }

        impl Modifiers {
            $(pub const $constant: Self = Self(1 << Bit::$constant as u32);)*

            pub fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$constant),)*
                    _ => None,
                }
            }
        }

        pub const MODIFIERS: &[&str] = &[$($word),*];
    };
}

modifiers! {
    EXPORT = "export", EXTERN = "extern", STATIC = "static", INLINE = "inline", UNIFORM = "uniform",
    GROUPSHARED = "groupshared", CONST = "const", VOLATILE = "volatile", IN = "in", OUT = "out", INOUT = "inout",
    ROW_MAJOR = "row_major", COLUMN_MAJOR = "column_major", SNORM = "snorm", UNORM = "unorm", UNSIGNED = "unsigned",
    TYPEDEF = "typedef", NOINTERPOLATION = "nointerpolation", NOPERSPECTIVE = "noperspective", CENTROID = "centroid",
    LINEAR = "linear", SHARED = "shared", PRECISE = "precise", GLOBALLYCOHERENT = "globallycoherent",
    REORDERCOHERENT = "reordercoherent", SAMPLE = "sample", CENTER = "center", POINT = "point", LINE = "line",
    TRIANGLE = "triangle", LINEADJ = "lineadj", TRIANGLEADJ = "triangleadj", INDICES = "indices",
    VERTICES = "vertices", PRIMITIVES = "primitives", PAYLOAD = "payload",
}

impl std::ops::BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Modifiers {
    /// Whether it has any of them.
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub fn only(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn is_output(self) -> bool {
        self.has(Self::OUT | Self::INOUT)
    }

    pub fn is_input(self) -> bool {
        self.has(Self::IN | Self::INOUT) || !self.has(Self::OUT)
    }

    /// Whether the word may also be a name.
    pub fn is_contextual(self) -> bool {
        self.0 >= Self::PRECISE.0
    }

    pub fn words(self) -> impl Iterator<Item = &'static str> {
        MODIFIERS.iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, word)| *word)
    }
}

macro_rules! keywords {
    ($($word:literal)*) => {
        pub const KEYWORDS: &[&str] = &[$($word),*];

        /// Those that are neither modifiers nor types.
        pub fn is_keyword(word: &str) -> bool {
            matches!(word, $($word)|*)
        }
    };
}

keywords! {
    "break" "case" "cbuffer" "class" "continue" "default" "discard" "do" "else" "enum" "false" "for" "if" "namespace"
    "operator" "packoffset" "register" "return" "sizeof" "struct" "switch" "tbuffer" "template" "this" "true"
    "typename" "using" "while"
}

/// Whether no declaration may have this name.
pub fn is_reserved(word: &str) -> bool {
    is_keyword(word)
        || Modifiers::named(word).is_some_and(|modifier| !modifier.is_contextual())
        || matches!(word, "void" | "bool" | "int" | "float" | "double")
}
