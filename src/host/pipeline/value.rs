//! What an expression of the host is known to be before the program runs, whatever the language.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::db::Location;
use crate::host::compare::is_same_name;
use crate::host::model::{Record, arithmetic};

/// How many expressions one file's descriptors may take to evaluate.
pub const MAX_STEPS: usize = 200_000;
/// Strings that each hold the one before twice grow without bound.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Value {
    /// Where it is written: for a name, in its declaration.
    pub place: Location,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// It is computed at run time, or in a way that we do not follow.
    Unknown,
    /// `None`, `null` or `undefined`.
    Nothing,
    Bool(bool),
    Number(u64),
    /// The size of a struct.
    SizeOf(u64, Arc<Record>),
    Text(Arc<str>),
    /// The text of a file.
    File(PathBuf),
    List(Arc<[Value]>),
    /// A struct, an object, an enum's variant, or what a constructor makes. Unnamed fields are numbered from 0.
    Object(Arc<Object>),
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub name: String,
    /// Of several with one name, the last counts.
    pub fields: Vec<Field>,
    /// It may have fields that are not listed.
    pub is_open: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// Of its name.
    pub place: Location,
    pub value: Value,
}

impl Kind {
    pub fn at(self, place: Location) -> Value {
        Value { place, kind: self }
    }

    /// An object whose fields are all known, and are placed where their values are.
    pub fn object<N: ToString>(name: &str, fields: impl IntoIterator<Item = (N, Value)>) -> Self {
        let field = |(name, value): (N, Value)| Field { name: name.to_string(), place: value.place, value };
        let fields = fields.into_iter().map(field).collect();
        Self::Object(Arc::new(Object { name: name.into(), fields, is_open: false }))
    }

    pub fn arithmetic(left: &Value, operator: &str, right: &Value) -> Option<Self> {
        let result = arithmetic(left.number()?.into(), operator, right.number()?.into())?;
        result.try_into().ok().map(Self::Number)
    }
}

impl Value {
    pub fn is_nothing(&self) -> bool {
        matches!(self.kind, Kind::Nothing)
    }

    pub fn number(&self) -> Option<u64> {
        if let Kind::Number(number) | Kind::SizeOf(number, _) = self.kind { Some(number) } else { None }
    }

    pub fn boolean(&self) -> Option<bool> {
        if let Kind::Bool(truth) = self.kind { Some(truth) } else { None }
    }

    pub fn measured(&self) -> Option<Arc<Record>> {
        if let Kind::SizeOf(_, record) = &self.kind { Some(record.clone()) } else { None }
    }

    pub fn list(&self) -> Option<&[Value]> {
        if let Kind::List(items) = &self.kind { Some(items) } else { None }
    }

    pub fn object(&self) -> Option<&Object> {
        if let Kind::Object(object) = &self.kind { Some(object) } else { None }
    }

    /// A string, or the name of a variant.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            Kind::Object(object) if !object.name.is_empty() => Some(&object.name),
            _ => None,
        }
    }

    /// `shader_location` finds `shaderLocation` too. A field that is surely absent is [`Kind::Nothing`].
    pub fn get(&self, name: &str) -> Value {
        let Some(object) = self.object() else { return Kind::Unknown.at(self.place) };
        match object.fields.iter().rev().find(|field| is_same_name(&field.name, name)) {
            Some(field) => field.value.clone(),
            None if object.is_open => Kind::Unknown.at(self.place),
            None => Kind::Nothing.at(self.place),
        }
    }

    /// What `read` makes of a field, or `default` if it is absent.
    pub fn get_or<T>(&self, name: &str, default: T, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let field = self.get(name);
        if field.is_nothing() { Some(default) } else { read(&field) }
    }
}
