//! A struct in JavaScript: an object such as `lightViews`, whose fields are typed arrays over one buffer.

use std::sync::Arc;

use tree_sitter::Node;

use super::values::Evaluator;
use crate::base::db::Location;
use crate::host::model::{Form, Known, Member, Record, Representation, Type, Unknown};
use crate::host::pipeline::value::{Field, Kind, MAX_STEPS, Value};
use crate::reflect::layout::ScalarKind;

/// The number that a typed array holds.
pub fn element_of(constructor: &str) -> Option<Type> {
    let (kind, bytes) = match constructor.strip_suffix("Array")? {
        "Float16" => (ScalarKind::Float, 2),
        "Float32" => (ScalarKind::Float, 4),
        "Float64" => (ScalarKind::Float, 8),
        "Int8" => (ScalarKind::Signed, 1),
        "Int16" => (ScalarKind::Signed, 2),
        "Int32" => (ScalarKind::Signed, 4),
        "BigInt64" => (ScalarKind::Signed, 8),
        "Uint8" | "Uint8Clamped" => (ScalarKind::Unsigned, 1),
        "Uint16" => (ScalarKind::Unsigned, 2),
        "Uint32" => (ScalarKind::Unsigned, 4),
        "BigUint64" => (ScalarKind::Unsigned, 8),
        _ => return None,
    };
    Some(Type::scalar(kind, bytes))
}

pub fn record<'t>(evaluator: &mut Evaluator<'t>, declarator: Node<'t>) -> Option<Arc<Record>> {
    let name = declarator.child_by_field_name("name")?;
    let stem = evaluator.source(name).strip_suffix("Views").filter(|stem| !stem.is_empty())?;
    let value = evaluator.value(declarator.child_by_field_name("value")?);
    value.object().filter(|object| object.name.is_empty())?;

    let (mut reader, place) = (Views { buffer: None, steps: 0 }, evaluator.place(name));
    let members = reader.members(&value);
    let size = reader.buffer.as_ref().and_then(|buffer| buffer.get("0").number());
    let size = size.ok_or_else(|| Unknown::because(place, "the size of its `ArrayBuffer` is not known"));
    let extent = require_all(&value, &members).and(size).map(|size| (size, 1));
    Some(Arc::new(new_record(vec![stem.into(), evaluator.source(name).into()], place, members, extent)))
}

fn new_record(names: Vec<String>, place: Location, members: Vec<Member>, extent: Known<(u64, u64)>) -> Record {
    let representation = Representation::C;
    Record {
        scope: Vec::new(),
        names,
        place,
        start: place,
        representation,
        binding: None,
        members,
        extent,
        switched: None,
    }
}

fn require_all(object: &Value, members: &[Member]) -> Known<()> {
    if object.object().is_some_and(|object| object.is_open) {
        return Err(Unknown::because(object.place, "some of its views are made at run time"));
    }
    members.iter().try_for_each(|member| member.placed.clone().map(drop))
}

struct Views {
    /// That of the first view, which all must share.
    buffer: Option<Value>,
    steps: usize,
}

impl Views {
    /// In the order of their offsets, which count from the start of the buffer.
    fn members(&mut self, object: &Value) -> Vec<Member> {
        let member = |Field { name, place, value }: &Field| Member {
            name: name.clone(),
            type_name: value.word().unwrap_or("object").into(),
            place: *place,
            declaration: None,
            placed: self.placed(value),
        };
        let mut members: Vec<_> = object.object().into_iter().flat_map(|object| &object.fields).map(member).collect();
        members.sort_by_key(|member| member.placed.as_ref().map_or(u64::MAX, |(offset, _)| *offset));
        members
    }

    fn placed(&mut self, value: &Value) -> Known<(u64, Type)> {
        self.steps += 1;
        let placed = match &value.kind {
            _ if self.steps > MAX_STEPS => None,
            Kind::Object(object) if object.name.is_empty() => return self.nested(value),
            Kind::List(items) => return self.array(value, items),
            _ => self.view(value),
        };
        placed.ok_or_else(|| Unknown::because(value.place, "this is no view at a constant place in the same buffer"))
    }

    fn view(&mut self, value: &Value) -> Option<(u64, Type)> {
        let (element, buffer) = (element_of(value.word()?)?, value.get("0"));
        if buffer.word() != Some("ArrayBuffer") || self.buffer.get_or_insert(buffer.clone()).place != buffer.place {
            return None;
        }
        let offset = value.get_or("1", 0, Value::number)?;
        let length = match value.get("2") {
            absent if absent.is_nothing() => buffer.get("0").number()?.checked_sub(offset)? / element.size,
            given => given.number()?,
        };
        let ty = if length == 1 { element } else { element.array(length) };
        (offset.checked_add(ty.size)? < u64::MAX / 2).then_some((offset, ty))
    }

    /// A struct within the struct starts at its first view.
    fn nested(&mut self, value: &Value) -> Known<(u64, Type)> {
        let mut members = self.members(value);
        require_all(value, &members)?;
        let start = members.iter().flat_map(|member| &member.placed).map(|(offset, _)| *offset).min().unwrap_or(0);
        members.iter_mut().flat_map(|member| &mut member.placed).for_each(|(offset, _)| *offset -= start);
        let size = members.iter().flat_map(|member| &member.placed).map(|(at, ty)| at + ty.size).max().unwrap_or(0);
        let record = new_record(vec!["object".into()], value.place, members, Ok((size, 1)));
        Ok((start, Type::record(&Arc::new(record))?))
    }

    fn array(&mut self, value: &Value, items: &[Value]) -> Known<(u64, Type)> {
        let placed = items.iter().map(|item| self.placed(item)).collect::<Known<Vec<_>>>()?;
        let uneven = || Unknown::because(value.place, "these elements are not alike and evenly spaced");
        let (start, element) = placed.first().ok_or_else(uneven)?;
        let stride = placed.get(1).map_or(Some(element.size), |(second, _)| second.checked_sub(*start));
        let stride = stride.ok_or_else(uneven)?;
        if !placed.windows(2).all(|pair| pair[0].0 + stride == pair[1].0 && is_alike(&pair[0].1, &pair[1].1)) {
            return Err(uneven());
        }
        let length = placed.len() as u64;
        let form = Form::Array { element: Arc::new(element.clone()), length, stride };
        Ok((*start, Type { size: stride * (length - 1) + element.size, align: 1, form }))
    }
}

fn is_alike(one: &Type, other: &Type) -> bool {
    let lie_alike = |(one, other): (&Member, &Member)| match (&one.placed, &other.placed) {
        (Ok(a), Ok(b)) => one.name == other.name && a.0 == b.0 && is_alike(&a.1, &b.1),
        _ => false,
    };
    one.size == other.size
        && match (&one.form, &other.form) {
            (Form::Scalar(a), Form::Scalar(b)) => a == b,
            (Form::Array { element: a, stride: x, .. }, Form::Array { element: b, stride: y, .. }) => {
                x == y && is_alike(a, b)
            }
            (Form::Record(a), Form::Record(b)) => {
                a.members.len() == b.members.len() && a.members.iter().zip(&b.members).all(lie_alike)
            }
            _ => false,
        }
}
