//! Turns a row of `functions.txt` into the overloads that it stands for.

use super::table::{Row, alternatives};
use crate::languages::glsl::types::{Dim, Form, Opaque, Scalar, Storage, Texture, Type, names};

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub ty: Type,
    /// `Const` if the argument must be a constant expression.
    pub storage: Storage,
}

#[derive(Clone, Debug)]
pub(crate) struct Overload {
    pub result: Type,
    pub parameters: Vec<Parameter>,
    /// How many of them must be given.
    pub required: usize,
    pub is_variadic: bool,
}

impl Overload {
    pub(crate) fn takes(&self, count: usize) -> bool {
        count >= self.required && (self.is_variadic || count <= self.parameters.len())
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &parameter.ty).chain([&self.result])
    }

    pub(crate) fn parameter_labels(&self) -> Vec<String> {
        let label = |(position, parameter): (usize, &Parameter)| {
            let ty = if parameter.ty == Type::Unknown { "T".into() } else { parameter.ty.to_string() };
            let text = format!("{} {ty} {}", parameter.storage.keyword(), parameter.name).trim().to_owned();
            if position < self.required { text } else { format!("[{text}]") }
        };
        self.parameters.iter().enumerate().map(label).chain(self.is_variadic.then(|| "...".into())).collect()
    }

    /// All that stands before the parameters.
    pub(crate) fn head(&self, name: &str) -> String {
        if self.result == Type::Unknown { format!("T {name}") } else { format!("{} {name}", self.result) }
    }

    pub(crate) fn declaration(&self, name: &str) -> String {
        format!("{}({})", self.head(name), self.parameter_labels().join(", "))
    }
}

/// What the letters of a row stand for.
#[derive(Clone, Copy)]
struct Choice {
    scalar: Scalar,
    count: u8,
    rows: u8,
    texture: Option<Texture>,
}

/// A type of a row, split into its class and its sizes.
fn split(pattern: &str) -> Option<(&str, &str)> {
    if pattern.starts_with(|first: char| first.is_ascii_uppercase()) {
        return Some(pattern.split_at(1));
    }
    let scalar = Scalar::all().find(|it| pattern.len() == it.name().len() + 1 && pattern.starts_with(it.name()))?;
    Some(pattern.split_at(scalar.name().len()))
}

fn is_sampled(pattern: &str) -> bool {
    pattern.strip_prefix('g').and_then(Texture::named).is_some()
}

impl Choice {
    fn size(self, letter: u8) -> Option<u8> {
        let of_texture = |texture: Texture| {
            let (dimensions, layers) = (texture.dimensions(), u8::from(texture.is_arrayed));
            match letter {
                b'd' => dimensions,
                b'j' => dimensions + 1,
                b'q' => (dimensions + layers + 1).clamp(3, 4),
                b's' if texture.dim == Dim::Cube => 2 + layers,
                b'i' if texture.dim == Dim::Cube => 3,
                _ => dimensions + layers,
            }
        };
        match letter {
            b'n' | b'v' | b'c' => Some(self.count),
            b'r' => Some(self.rows),
            b'1'..=b'4' => Some(letter - b'0'),
            _ => self.texture.map(of_texture),
        }
    }

    /// `None` where this choice gives no type.
    fn resolve(self, pattern: &str) -> Option<Type> {
        if pattern == "any" {
            return Some(Type::Unknown);
        }
        if is_sampled(pattern) {
            return self.texture.map(|texture| Type::Opaque(Opaque::Texture(texture)));
        }
        let Some((class, sizes)) = split(pattern) else { return names::built_in(pattern).map(|(ty, _)| ty) };
        let scalar = match class {
            "G" => self.texture?.texel,
            _ => Scalar::all().find(|scalar| scalar.name() == class).unwrap_or(self.scalar),
        };
        let form = match *sizes.as_bytes() {
            [] => Form::Scalar,
            [size] => Form::of(self.size(size)?),
            [columns, rows, ..] => Form::Matrix { columns: self.size(columns)?, rows: self.size(rows)? },
        };
        Some(Type::Numeric(scalar, form))
    }
}

fn is_in_class(scalar: Scalar, class: &str) -> bool {
    match class {
        _ if scalar.is_format() => false,
        "F" => scalar.is_float(),
        "H" => scalar.is_float() && scalar != Scalar::Double,
        "I" => scalar.is_signed_integer(),
        "Z" => scalar.is_integer(),
        "N" => scalar != Scalar::Bool,
        _ => true,
    }
}

/// Every meaning of the letters in a row's types.
fn choices(patterns: &[&str]) -> Vec<Choice> {
    let parts: Vec<_> = patterns.iter().filter_map(|pattern| split(pattern)).collect();
    let class = parts.iter().map(|(class, _)| *class).find(|class| class.len() == 1 && *class != "G");
    let uses = |letters: &[char]| parts.iter().any(|(_, sizes)| sizes.contains(letters));
    let counts = if uses(&['v', 'c']) {
        2..=4
    } else if uses(&['n']) {
        1..=4
    } else {
        1..=1
    };
    let rows = if uses(&['r']) { 2..=4 } else { 1..=1 };
    let textures: Vec<_> = match patterns.iter().find(|pattern| is_sampled(pattern)) {
        Some(pattern) => {
            let prefixed =
                ["", "i", "u", "i64", "u64"].map(|prefix| Texture::named(&format!("{prefix}{}", &pattern[1..])));
            prefixed.into_iter().filter(Option::is_some).collect()
        }
        None => vec![patterns.iter().find_map(|pattern| Texture::named(pattern))],
    };
    let mut all = Vec::new();
    for scalar in Scalar::all().filter(|&scalar| class.map_or(scalar == Scalar::Float, |it| is_in_class(scalar, it))) {
        for (count, rows) in counts.clone().flat_map(|count| rows.clone().map(move |rows| (count, rows))) {
            all.extend(textures.iter().map(|&texture| Choice { scalar, count, rows, texture }));
        }
    }
    all
}

pub(super) fn parse(_: &str, row: Row) -> Vec<Overload> {
    let list = row.after.trim_start_matches('(').trim_end_matches(')');
    let declared: Vec<_> = list.split(", ").filter(|text| !text.is_empty() && *text != "...").collect();
    let required = declared.iter().take_while(|text| !text.starts_with('[')).count();
    // Each parameter's name, its type with its choices, and its qualifier.
    let words: Vec<Vec<&str>> =
        declared.iter().map(|text| text.trim_matches(['[', ']']).rsplit(' ').collect()).collect();
    let types: Vec<_> = std::iter::once(row.before).chain(words.iter().map(|words| words[1])).collect();
    let mut overloads: Vec<Overload> = Vec::new();
    for signature in alternatives(&types.join(" ")) {
        let patterns: Vec<_> = signature.split(' ').collect();
        let instance = |choice: Choice| {
            let parameter = |(words, pattern): (&Vec<&'static str>, &&str)| {
                let is_written = |storage: &Storage| words.get(2) == Some(&storage.keyword());
                let storage = [Storage::Const, Storage::Out, Storage::InOut].into_iter().find(is_written);
                Some(Parameter { name: words[0], ty: choice.resolve(pattern)?, storage: storage.unwrap_or_default() })
            };
            let parameters = words.iter().zip(&patterns[1..]).map(parameter).collect::<Option<_>>()?;
            Some(Overload {
                result: choice.resolve(patterns[0])?,
                parameters,
                required,
                is_variadic: list.ends_with("..."),
            })
        };
        for overload in choices(&patterns).into_iter().filter_map(instance) {
            if !overloads.iter().any(|earlier| earlier.types().eq(overload.types())) {
                overloads.push(overload);
            }
        }
    }
    overloads
}
