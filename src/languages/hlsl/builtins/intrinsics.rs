//! Reads `intrinsics.txt`. A line is parsed when its name is first used.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::Class;
use crate::languages::hlsl::types::{Form, Scalar, numeric_named};
use crate::reflect::Stage;

/// The sections of the functions that are no methods.
pub const GLOBAL: &str = "global";
pub const VULKAN: &str = "vk";

#[derive(Debug)]
pub struct Intrinsic {
    pub name: &'static str,
    pub section: &'static str,
    signature: &'static str,
    traits: &'static str,
    pub description: &'static str,
    parsed: OnceLock<Prototype>,
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Intrinsic {}

#[derive(Debug)]
pub struct Prototype {
    pub result: Pattern,
    pub result_text: &'static str,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub domain: Domain,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub pattern: Pattern,
    pub type_text: &'static str,
    /// `out`, `inout`, `ref` or nothing.
    pub direction: &'static str,
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Void,
    /// Without a scalar, it has the one that the call's arguments share.
    Numeric(Option<Scalar>, Size),
    Element,
    FourOfElement,
    Stated,
    Any,
    Struct,
    /// An object's class, `RayDesc` or `string`.
    Named(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Fixed(Form),
    Shared,
    SharedVector,
    SharedMatrix,
    Transposed,
    Coordinates,
    CoordinatesAndLevel,
    Offset,
    Gradient,
}

/// The scalars that a call's arguments may share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Any,
    /// A `bool` is converted.
    Number,
    /// Others are converted.
    Float,
    Integer,
    /// From here on, others are refused.
    Double,
    Signed,
    Unsigned,
    Bits32,
    Bits16,
    Atomic,
    AtomicFloat,
}

const DOMAINS: [(&str, Domain, &str); 10] = [
    ("number", Domain::Number, "numbers"),
    ("float", Domain::Float, "floating-point numbers"),
    ("integer", Domain::Integer, "integers"),
    ("double", Domain::Double, "doubles"),
    ("signed", Domain::Signed, "signed integers"),
    ("unsigned", Domain::Unsigned, "unsigned integers"),
    ("bits32", Domain::Bits32, "32-bit numbers"),
    ("bits16", Domain::Bits16, "16-bit numbers"),
    ("atomic", Domain::Atomic, "integers of 32 or 64 bits"),
    ("atomic-float", Domain::AtomicFloat, "floats"),
];

impl Domain {
    /// As a plural noun.
    pub fn describe(self) -> &'static str {
        DOMAINS.iter().find(|(_, domain, _)| *domain == self).map_or("any scalars", |(.., words)| words)
    }
}

impl Size {
    /// If it does not depend on the arguments.
    pub fn form(self, class: Option<&Class>) -> Option<Form> {
        let vector = |count| if count == 1 { Form::Scalar } else { Form::Vector(count) };
        match self {
            Self::Fixed(form) => Some(form),
            Self::Coordinates => Some(vector(class?.coordinates)),
            Self::CoordinatesAndLevel => Some(vector(class?.coordinates + 1)),
            Self::Offset | Self::Gradient => Some(vector(class?.dimensions)),
            _ => None,
        }
    }
}

fn pattern(word: &'static str) -> Pattern {
    let sizes = [
        ("T", Size::Shared),
        ("C", Size::Coordinates),
        ("L", Size::CoordinatesAndLevel),
        ("O", Size::Offset),
        ("G", Size::Gradient),
    ];
    let sized = |(letter, size)| Some(Pattern::Numeric(Some(numeric_named(word.strip_suffix(letter)?)?.0), size));
    match word {
        "void" => Pattern::Void,
        "T" => Pattern::Numeric(None, Size::Shared),
        "V" => Pattern::Numeric(None, Size::SharedVector),
        "M" => Pattern::Numeric(None, Size::SharedMatrix),
        "Mt" => Pattern::Numeric(None, Size::Transposed),
        "R" => Pattern::Element,
        "R4" => Pattern::FourOfElement,
        "X" => Pattern::Stated,
        "Any" => Pattern::Any,
        "Struct" => Pattern::Struct,
        _ if let Some(form) = word.strip_prefix('S').and_then(Form::of_suffix) => {
            Pattern::Numeric(None, Size::Fixed(form))
        }
        _ if let Some((scalar, form)) = numeric_named(word) => Pattern::Numeric(Some(scalar), Size::Fixed(form)),
        _ => sizes.into_iter().find_map(sized).unwrap_or(Pattern::Named(word)),
    }
}

impl Intrinsic {
    pub fn prototype(&self) -> &Prototype {
        self.parsed.get_or_init(|| {
            let (head, list) = self.signature.trim_end_matches([')', ']']).split_once('(').unwrap_or_default();
            let (mut parameters, mut is_optional) = (Vec::new(), false);
            for text in list.split(", ").filter(|text| !matches!(*text, "" | "...")) {
                is_optional |= text.starts_with('[');
                let mut words = text.trim_start_matches('[').rsplit(' ');
                let [name, type_text, direction] = std::array::from_fn(|_| words.next().unwrap_or_default());
                parameters.push(Parameter { name, pattern: pattern(type_text), type_text, direction, is_optional });
            }
            let result_text = head.split(' ').next().unwrap_or_default();
            let domain = DOMAINS.iter().find(|(word, ..)| self.has_trait(word)).map_or(Domain::Any, |(_, it, _)| *it);
            Prototype {
                result: pattern(result_text),
                result_text,
                parameters,
                is_variadic: list.ends_with("..."),
                domain,
            }
        })
    }

    /// A cube has no offsets.
    pub fn parameters(&self, class: Option<&Class>) -> impl Iterator<Item = &Parameter> + Clone {
        let is_cube = class.is_some_and(Class::is_cube);
        let is_kept = move |it: &&Parameter| !(is_cube && matches!(it.pattern, Pattern::Numeric(_, Size::Offset)));
        self.prototype().parameters.iter().filter(is_kept)
    }

    pub fn has_trait(&self, word: &str) -> bool {
        self.traits.split(' ').any(|own| own == word)
    }

    /// None if any stage may call it.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.traits.split(' ').filter_map(Stage::named)
    }

    /// The minor version of the first shader model 6 that has it.
    pub fn model(&self) -> u8 {
        self.traits.split(' ').find_map(|word| word.strip_prefix("6.")?.parse().ok()).unwrap_or(0)
    }

    /// Whether some stage, model or target lacks it.
    pub fn is_restricted(&self) -> bool {
        self.traits.split(' ').any(|word| !word.is_empty() && DOMAINS.iter().all(|(domain, ..)| *domain != word))
    }
}

static TABLE: LazyLock<FxHashMap<&'static str, Vec<Intrinsic>>> = LazyLock::new(|| {
    let (mut table, mut section) = (FxHashMap::<_, Vec<_>>::default(), GLOBAL);
    for line in include_str!("intrinsics.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            section = line.trim_matches(['[', ']']);
            continue;
        }
        let mut fields = line.splitn(3, '|').map(str::trim);
        let [signature, traits, description] = std::array::from_fn(|_| fields.next().unwrap_or_default());
        let name = signature.split([' ', '(']).nth(1).unwrap_or_default();
        table.entry(name).or_default().push(Intrinsic {
            name,
            section,
            signature,
            traits,
            description,
            parsed: OnceLock::new(),
        });
    }
    table
});

/// The overloads of a name in some sections, which have spaces between them.
pub fn overloads(sections: &str, name: &str) -> Vec<&'static Intrinsic> {
    let all = TABLE.get(name).into_iter().flatten();
    all.filter(|intrinsic| sections.split(' ').any(|section| section == intrinsic.section)).collect()
}

/// The first overload of each name in some sections.
pub fn all_in(sections: &str) -> impl Iterator<Item = &'static Intrinsic> {
    TABLE.keys().filter_map(|name| overloads(sections, name).first().copied())
}
