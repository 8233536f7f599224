//! Lays out one C# struct.

use std::sync::Arc;

use tree_sitter::Node;

use super::{Reader, child_of_kind, declarators, library};
use crate::host::model::{Known, Member, Packer, Record, Representation, Type, Unknown, alignment};
use crate::host::tree::{self, children, descendants};

/// What `StructLayout` says.
#[derive(Default)]
struct Packing {
    is_explicit: bool,
    pack: Option<u64>,
    size: Option<u64>,
}

/// A field, or the one behind an automatic property.
struct Stored<'t> {
    /// What carries its attributes.
    declaration: Node<'t>,
    name: Node<'t>,
    ty: Node<'t>,
    /// Of a fixed buffer.
    length: Option<Node<'t>>,
}

impl<'t> Reader<'t> {
    /// `None` for a struct that holds itself.
    pub(super) fn record(&mut self, node: Node<'t>) -> Option<Arc<Record>> {
        if let Some(known) = self.records.get(&node) {
            return known.clone();
        }
        self.records.insert(node, None);
        let name = node.child_by_field_name("name")?;
        let (place, mut packer) = (self.place(name), Packer::new());
        let body = node.child_by_field_name("body").map(children).unwrap_or_default();
        let packing = self.require_whole(node).and_then(|()| self.packing(node));

        let mut members = Vec::new();
        for stored in body.iter().flat_map(|member| self.stored(*member)).collect::<Vec<_>>() {
            let placed = match &packing {
                Ok(packing) => self.placed(&stored, packing, &mut packer),
                Err(unknown) => Err(unknown.clone()),
            };
            let (name, type_name) =
                (self.source(stored.name).trim_start_matches('@').into(), self.source(stored.ty).into());
            members.push(Member { name, type_name, place: self.place(stored.name), declaration: None, placed });
        }
        let extent = packing.and_then(|packing| extent(&members, &packing));
        members.sort_by_key(|member| member.placed.as_ref().map_or(u64::MAX, |(offset, _)| *offset));

        let (names, start, representation) = (vec![self.source(name).into()], self.place(node), Representation::C);
        let record = Record {
            scope: Vec::new(),
            names,
            place,
            start,
            representation,
            binding: None,
            members,
            extent,
            switched: None,
        };
        self.records.entry(node).insert_entry(Some(Arc::new(record))).get().clone()
    }

    /// Fails if the struct may have fields that its body does not list for every build.
    fn require_whole(&self, node: Node<'t>) -> Known<()> {
        if let Some(error) = tree::first_error(node) {
            return Err(self.syntax_error(error));
        }
        // One within a method's body changes no field.
        let mut bodies_end = 0;
        let is_conditional = descendants(node).any(|inner| {
            let is_outside = inner.start_byte() >= bodies_end;
            if is_outside && inner.kind() == "block" {
                bodies_end = inner.end_byte();
            }
            is_outside && ["preproc_if", "preproc_else", "preproc_endif"].contains(&inner.kind())
        });
        let reason = match () {
            () if self.has_modifier(node, "partial") => "it is partial, so other files may add fields",
            () if child_of_kind(node, "parameter_list").is_some() => "its constructor's parameters may become fields",
            () if self.attribute(node, "InlineArray").is_some() => "it is an inline array",
            () if is_conditional || self.has_hidden_branch => "it may depend on an `#if`",
            () => return Ok(()),
        };
        Err(Unknown::because(self.place(node.child_by_field_name("name").unwrap_or(node)), reason))
    }

    /// The arguments of a declaration's attribute.
    fn attribute(&self, declaration: Node<'t>, wanted: &str) -> Option<Vec<Node<'t>>> {
        let lists = children(declaration).into_iter().filter(|child| child.kind() == "attribute_list");
        let is_wanted = |attribute: &Node<'t>| {
            let name = attribute.child_by_field_name("name").map_or("", |name| self.source(name));
            name.trim_end_matches("Attribute").rsplit('.').next() == Some(wanted)
        };
        let attribute = lists.flat_map(children).find(is_wanted)?;
        Some(child_of_kind(attribute, "attribute_argument_list").map(children).unwrap_or_default())
    }

    /// The number in an argument such as `16` or `Pack = 16`.
    fn argument(&mut self, argument: Node<'t>) -> Known<u64> {
        let value = children(argument).pop().map(|value| match value.kind() {
            "assignment_expression" => value.child_by_field_name("right").unwrap_or(value),
            _ => value,
        });
        self.count(value.unwrap_or(argument))
    }

    fn count(&mut self, value: Node<'t>) -> Known<u64> {
        let number = self.constant(value).and_then(|number| u32::try_from(number).ok());
        let reason = || format!("the value of `{}` is not known", self.source(value));
        number.map(u64::from).ok_or_else(|| Unknown::because(self.place(value), reason()))
    }

    fn packing(&mut self, node: Node<'t>) -> Known<Packing> {
        let mut packing = Packing::default();
        for argument in self.attribute(node, "StructLayout").unwrap_or_default() {
            let text = self.source(argument);
            match text.split_once('=').map_or(text.rsplit('.').next().unwrap_or(text), |(key, _)| key).trim() {
                "Sequential" | "CharSet" => {}
                "Explicit" => packing.is_explicit = true,
                "Pack" => packing.pack = alignment(self.argument(argument)?.into()),
                "Size" => packing.size = Some(self.argument(argument)?).filter(|size| *size > 0),
                _ => return Err(Unknown::because(self.place(argument), "the runtime chooses its layout")),
            }
        }
        Ok(packing)
    }

    fn stored(&self, declaration: Node<'t>) -> Vec<Stored<'t>> {
        let is_of_instance = || !self.has_modifier(declaration, "static") && !self.has_modifier(declaration, "const");
        match declaration.kind() {
            "field_declaration" | "event_field_declaration" if is_of_instance() => {
                let ty =
                    child_of_kind(declaration, "variable_declaration").and_then(|it| it.child_by_field_name("type"));
                let field = |declarator: Node<'t>| {
                    let length = child_of_kind(declarator, "bracketed_argument_list");
                    Some(Stored { declaration, name: declarator.child_by_field_name("name")?, ty: ty?, length })
                };
                declarators(declaration).filter_map(field).collect()
            }
            "property_declaration" if is_of_instance() => {
                let field = |name| declaration.child_by_field_name(name);
                let accessors = field("accessors").map(children).unwrap_or_default();
                let is_automatic = accessors.iter().any(|accessor| accessor.child_by_field_name("body").is_none());
                let parts = field("name").zip(field("type")).filter(|_| is_automatic);
                parts.map(|(name, ty)| Stored { declaration, name, ty, length: None }).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn placed(&mut self, stored: &Stored<'t>, packing: &Packing, packer: &mut Packer) -> Known<(u64, Type)> {
        let ty = self.stored_type(stored).map(|ty| Type { align: ty.align.min(packing.pack.unwrap_or(8)), ..ty });
        if !packing.is_explicit {
            return packer.place(ty, self.place(stored.name));
        }
        let offset = self.attribute(stored.declaration, "FieldOffset").and_then(|mut arguments| arguments.pop());
        let offset = offset.ok_or_else(|| Unknown::because(self.place(stored.name), "a field has no `FieldOffset`"))?;
        Ok((self.argument(offset)?, ty?))
    }

    fn stored_type(&mut self, stored: &Stored<'t>) -> Known<Type> {
        if self.source(stored.ty) == "bool" && stored.length.is_none() {
            let arguments = self.attribute(stored.declaration, "MarshalAs").unwrap_or_default();
            let is_byte = arguments.iter().any(|it| [".U1", ".I1"].iter().any(|end| self.source(*it).ends_with(end)));
            let reason = "a `bool` takes 1 byte in memory and 4 when it is marshalled; use `uint`";
            let byte = library::keyword("byte").filter(|_| is_byte);
            return byte.ok_or_else(|| Unknown::because(self.place(stored.name), reason));
        }
        let ty = self.ty(stored.ty)?;
        match stored.length {
            Some(length) => Ok(ty.array(self.count(length)?)),
            None => Ok(ty),
        }
    }
}

/// A stated size is not rounded up to the alignment.
fn extent(members: &[Member], packing: &Packing) -> Known<(u64, u64)> {
    let (mut end, mut align) = (1, 1);
    for member in members {
        let (offset, ty) = member.placed.as_ref().map_err(Clone::clone)?;
        let fitting = offset.checked_add(ty.size).filter(|end| *end < u64::MAX / 2);
        end = end.max(fitting.ok_or_else(|| Unknown::because(member.place, "its size does not fit in 63 bits"))?);
        align = align.max(ty.align);
    }
    Ok((packing.size.map_or(end.next_multiple_of(align), |size| size.max(end)), align))
}
