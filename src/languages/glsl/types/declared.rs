//! What declarations mean: variables, structs, blocks and functions, with their qualifiers.

use std::sync::Arc;

use super::{ScalarSet, Type, Value};
use crate::languages::c_family::{Loc, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// A local, a plain global, a member or a parameter that is passed in.
    #[default]
    Plain,
    Const,
    /// A stage's input.
    In,
    /// A stage's output, or a parameter that is passed out.
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
    /// A payload, a hit's attributes or callable data, by its keyword without the vendor.
    Special(&'static str),
}

impl Storage {
    /// By its keyword without the vendor.
    pub(crate) fn special(keyword: &str) -> Option<Self> {
        const KEYWORDS: [&str; 10] = [
            "rayPayload",
            "rayPayloadIn",
            "hitAttribute",
            "callableData",
            "callableDataIn",
            "hitObjectAttribute",
            "taskPayloadShared",
            "tileImage",
            "resourceheap",
            "samplerheap",
        ];
        KEYWORDS.into_iter().find(|known| *known == keyword).map(Self::Special)
    }

    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Const => "const",
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "inout",
            Self::Uniform => "uniform",
            Self::Buffer => "buffer",
            Self::Shared => "shared",
            Self::Special(keyword) => keyword,
        }
    }

    pub(crate) fn is_stage_io(self) -> bool {
        matches!(self, Self::In | Self::Out)
    }

    pub(crate) fn is_resource(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Qualifiers {
    pub storage: Storage,
    /// All but `layout`, as they are written.
    pub words: Vec<Name>,
    /// In lower case, each with its value if it has one that we know. A later one wins.
    pub layout: Vec<(Name, Option<u32>)>,
    /// A block's packing comes from `layout(...) uniform;` or its kin.
    pub inherits_packing: bool,
}

impl Qualifiers {
    pub(crate) fn word(&self, word: &str) -> Option<Name> {
        self.words.iter().find(|&name| name.text == word).cloned()
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.word(word).is_some()
    }

    /// The last of some layout items that overrule one another.
    pub(crate) fn last_of(&self, items: &[&str]) -> Option<Name> {
        self.layout.iter().map(|(name, _)| name.clone()).rfind(|name| items.contains(&name.text.as_str()))
    }

    pub(crate) fn item(&self, item: &str) -> Option<Name> {
        self.last_of(&[item])
    }

    pub(crate) fn value(&self, item: &str) -> Option<u32> {
        self.layout.iter().rfind(|(name, _)| name.text == item)?.1
    }

    pub(crate) fn packing(&self) -> Option<Name> {
        self.last_of(&["std140", "std430", "scalar", "shared", "packed"])
    }

    /// Unless a block does, glslang's SPIR-V ignores `align` in it, and rounds an `offset` up instead of refusing it.
    pub(crate) fn states_packing(&self) -> bool {
        (self.packing().is_some() && !self.inherits_packing)
            || self.item("push_constant").is_some()
            || self.is_shader_record()
    }

    pub(crate) fn matrix_order(&self) -> Option<Name> {
        self.last_of(&["row_major", "column_major"])
    }

    pub(crate) fn is_shader_record(&self) -> bool {
        self.last_of(&["shaderrecordext", "shaderrecordnv"]).is_some()
    }
}

/// As they would be written, with a space after each.
impl std::fmt::Display for Qualifiers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let spell = |(name, value): &(Name, Option<u32>)| match value {
            Some(value) => format!("{} = {value}", name.text),
            None => name.text.to_string(),
        };
        if !self.layout.is_empty() {
            write!(f, "layout({}) ", self.layout.iter().map(spell).collect::<Vec<_>>().join(", "))?;
        }
        self.words.iter().try_for_each(|word| write!(f, "{} ", word.text))
    }
}

/// When a value is known. The later one of two is that of an expression with both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Constancy {
    Constant,
    /// When the pipeline is made.
    Specialized,
    #[default]
    Runtime,
}

/// Also a member or a parameter.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub constancy: Constancy,
    pub value: Option<Value>,
    /// The whole declaration.
    pub loc: Loc,
}

impl Variable {
    pub(crate) fn new(name: &Name, ty: Type, qualifiers: Qualifiers, loc: Loc) -> Self {
        Self { name: name.clone(), ty, qualifiers, constancy: Constancy::Runtime, value: None, loc }
    }

    pub(crate) fn storage(&self) -> Storage {
        self.qualifiers.storage
    }

    pub(crate) fn declaration(&self) -> String {
        format!("{}{}", self.qualifiers, self.ty.declare(&self.name.text))
    }
}

/// What a type is or holds. A struct keeps its own, since structs that hold each other twice are exponential to walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub has_opaque: bool,
    pub has_data: bool,
    pub has_bool: bool,
    pub has_array: bool,
    pub has_64_bits: bool,
    pub scalars: ScalarSet,
    /// It cannot be interpolated.
    pub needs_flat: bool,
    /// How many structs deep it is.
    pub depth: u32,
}

/// Also a block.
#[derive(Debug)]
pub(crate) struct Struct {
    pub name: Name,
    pub members: Vec<Arc<Variable>>,
    /// Of a block, with the defaults that were in force.
    pub block: Option<Qualifiers>,
    /// Of its members.
    pub traits: Traits,
    pub components: Option<usize>,
    /// How many locations it takes between stages.
    pub locations: u32,
    /// The whole declaration.
    pub loc: Loc,
}

impl Struct {
    pub(crate) fn new(name: &Name, members: Vec<Arc<Variable>>, block: Option<Qualifiers>, loc: Loc) -> Arc<Self> {
        let traits = members.iter().map(|member| member.ty.traits()).fold(Traits::default(), |all, one| Traits {
            has_opaque: all.has_opaque || one.has_opaque,
            has_data: all.has_data || one.has_data,
            has_bool: all.has_bool || one.has_bool,
            has_array: all.has_array || one.has_array,
            has_64_bits: all.has_64_bits || one.has_64_bits,
            scalars: all.scalars.with(one.scalars),
            needs_flat: all.needs_flat || one.needs_flat,
            depth: all.depth.max(one.depth),
        });
        let components = members.iter().try_fold(0_usize, |sum, member| sum.checked_add(member.ty.components()?));
        let locations = members.iter().fold(0_u32, |sum, member| sum.saturating_add(member.ty.locations(true)));
        Arc::new(Self { name: name.clone(), members, block, traits, components, locations, loc })
    }

    pub(crate) fn position_of(&self, name: &str) -> Option<usize> {
        self.members.iter().position(|member| member.name.text == name)
    }

    pub(crate) fn is_reference(&self) -> bool {
        self.block.as_ref().is_some_and(|block| block.item("buffer_reference").is_some())
    }
}

/// Each declaration is a type of its own.
impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Type {
    /// How many locations it takes. Long vectors of 64 bits take two, except as a vertex shader's inputs.
    pub(crate) fn locations(&self, splits_long_vectors: bool) -> u32 {
        use super::{Form, Length};
        match self {
            Self::Numeric(scalar, form) => {
                let (vectors, count) = match *form {
                    Form::Matrix { columns, rows } => (columns.into(), rows.into()),
                    _ => (1, form.components()),
                };
                if splits_long_vectors && scalar.bits() == 64 && count > 2 { 2 * vectors } else { vectors }
            }
            Self::Array(element, Length::Known(length) | Length::Specialized(length)) => {
                element.locations(splits_long_vectors).saturating_mul(*length)
            }
            Self::Array(element, _) => element.locations(splits_long_vectors),
            Self::Struct(declared) => declared.locations,
            _ => 1,
        }
    }
}

/// One prototype or definition.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub result: Type,
    pub parameters: Vec<Arc<Variable>>,
    /// Its number among the unit's overloads, which a prototype and its definition share.
    pub overload: usize,
    /// Without the body.
    pub loc: Loc,
}

impl Function {
    pub(crate) fn declaration(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|parameter| parameter.declaration()).collect();
        format!("{} {}({})", self.result, self.name.text, parameters.join(", "))
    }
}
