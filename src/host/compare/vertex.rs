//! A vertex struct: the host's attribute list must find each input of the shader where the struct holds it.

use std::sync::Arc;

use super::names::is_same_name;
use super::types::{Site, packs_all};
use super::{Fault, What, differs};
use crate::host::model::{Member, Record, Representation, Unknown};
use crate::host::pipeline::model::{Attribute, Input, VertexBuffer};
use crate::reflect::Varying;

pub fn feeds(attribute: &Attribute, input: &Varying) -> bool {
    match &attribute.input {
        Input::Location(location) => *location == input.location,
        Input::Semantic(name, index) => input.semantic.as_ref().is_some_and(|own| (&own.0, own.1) == (name, *index)),
    }
}

/// `inputs` are the members of the shader's struct that a vertex shader takes, and `buffers` all of the host's file.
pub fn compare_vertex(record: &Arc<Record>, inputs: &[&Varying], buffers: &[VertexBuffer]) -> Result<(), Fault> {
    let unknown = |reason: &str| Err(Unknown::because(record.place, reason).into());
    if inputs.is_empty() {
        return unknown("it passes between stages, and no vertex shader in sight takes it");
    }
    let is_own = |buffer: &&VertexBuffer| buffer.owner.as_ref().is_some_and(|owner| owner.place == record.place);
    let (own, others): (Vec<_>, Vec<_>) = buffers.iter().partition(is_own);
    let [buffer] = own[..] else {
        return unknown("the pipeline's vertex attributes lay it out, and this file has no one list of them for it");
    };
    if record.representation == Representation::Unspecified {
        return Err(differs(record, What::Unordered));
    }
    if !buffer.is_complete || inputs.iter().any(|input| input.slots != 1) {
        return unknown("its vertex attributes are not all known");
    }
    for input in inputs {
        match buffer.attributes.iter().find(|attribute| feeds(attribute, input)) {
            Some(attribute) => compare_attribute(record, input, attribute)?,
            None if others.iter().any(|it| !it.is_complete || it.attributes.iter().any(|it| feeds(it, input))) => {
                return unknown(&format!("`{}` may come from another buffer", input.name));
            }
            None => {
                let message = format!("no attribute of `{}` gives the shader its `{}`", record.name(), input.name);
                return Err(differs(record, What::Attribute { host: None, attribute: None, message }));
            }
        }
    }
    Ok(())
}

fn compare_attribute(record: &Arc<Record>, input: &Varying, attribute: &Attribute) -> Result<(), Fault> {
    let (Some(offset), Some(format)) = (attribute.offset, &attribute.format) else {
        return Err(Unknown::because(attribute.place, "this attribute's offset or format is not known").into());
    };
    let (name, host) = (&input.name, record.members.iter().position(|member| is_same_name(&member.name, &input.name)));
    let fault = |message| Err(differs(record, What::Attribute { host, attribute: Some(attribute.place), message }));
    if !format.feeds(input.scalar) {
        let (format, numbers, ty) = (&format.name, format.numbers(), &input.type_name);
        return fault(format!("`{format}` gives {numbers}, but the shader's `{name}` is `{ty}`"));
    }
    if let Some(member) = host.map(|index| &record.members[index])
        && let (own, _) = member.placed.clone()?
        && own != offset
    {
        return fault(format!("`{}` is at {own}, but its attribute reads it at {offset}", member.name));
    }
    let members: Vec<_> = record.members.iter().collect();
    // A colour may be four bytes, or one integer.
    let is_packed = |member: &&Member| {
        member.placed.as_ref().is_ok_and(|(at, ty)| *at == offset && packs_all(ty, format.stored, format.size()))
    };
    if members.iter().any(is_packed) {
        return Ok(());
    }
    for index in 0..format.count {
        if !Site::Members(&members).has(offset.saturating_add(index * u64::from(format.stored.bytes)), format.stored)? {
            return fault(format!(
                "the attribute of `{name}` reads `{}` at {offset}, which is not what lies there",
                format.name
            ));
        }
    }
    Ok(())
}
