//! The arrays in which Vulkan and Direct3D are told a vertex's attributes.

use std::collections::BTreeMap;
use std::sync::Arc;

use tree_sitter::Node;

use super::{Reader, children};
use crate::host::compare::folded;
use crate::host::model::{Form, Record};
use crate::host::pipeline::formats::VertexFormat;
use crate::host::pipeline::model::{Attribute, Input, VertexBuffer};
use crate::host::tree::descendants;

/// One initializer of the array.
struct Row {
    slot: u64,
    attribute: Attribute,
    /// The struct that its `offsetof` names.
    owner: Option<Arc<Record>>,
    /// `D3D11_APPEND_ALIGNED_ELEMENT`.
    is_appended: bool,
}

impl Reader<'_> {
    /// Takes in `declaration` if it is such an array.
    pub(super) fn vertex_attributes(&mut self, declaration: Node<'_>) -> Option<()> {
        let ty = self.field_source(declaration, "type")?;
        let is_direct3d = ty.ends_with("_INPUT_ELEMENT_DESC");
        let declarator = declaration.child_by_field_name("declarator");
        let declarator = declarator.filter(|_| is_direct3d || ty == "VkVertexInputAttributeDescription")?;
        let rows = children(declarator.child_by_field_name("value")?).into_iter().map(|row| self.row(row, is_direct3d));

        let mut slots: BTreeMap<u64, VertexBuffer> = BTreeMap::new();
        for Row { slot, mut attribute, owner, is_appended } in rows.collect::<Option<Vec<_>>>()? {
            let empty = VertexBuffer { stride: None, owner: None, attributes: Vec::new(), is_complete: true };
            let buffer = slots.entry(slot).or_insert(empty);
            if is_appended {
                let end = |last: &Attribute| last.offset?.checked_add(last.format.as_ref()?.size());
                let align = attribute.format.as_ref().map(|format| format.size().min(4));
                let start = buffer.attributes.last().map_or(Some(0), end);
                attribute.offset = start.zip(align).and_then(|(start, align)| start.checked_next_multiple_of(align));
            }
            buffer.owner = owner.or(buffer.owner.take());
            buffer.attributes.push(attribute);
        }
        let name = descendants(declarator).find(|node| node.kind() == "identifier").map(|name| self.source(name))?;
        let namesake = self.struct_named_in(name).filter(|_| slots.len() == 1);
        let owned = |buffer: VertexBuffer| VertexBuffer { owner: buffer.owner.or(namesake.clone()), ..buffer };
        self.vertex_buffers.extend(slots.into_values().map(owned));
        Some(())
    }

    /// The struct that a name such as `kMeshVertexLayout` is about.
    fn struct_named_in(&self, name: &str) -> Option<Arc<Record>> {
        const ENDINGS: [&str; 9] =
            ["descs", "desc", "descriptions", "layout", "elements", "element", "attributes", "attribs", "input"];
        let name = folded(name);
        let mut stems =
            std::iter::successors(Some(name.as_str()), |stem| ENDINGS.iter().find_map(|it| stem.strip_suffix(it)));
        // What stands before it may be a prefix, such as `k` or `s_`.
        let is_named = |record: &Record, stem: &str| {
            let own = folded(record.name());
            !own.is_empty() && stem.strip_suffix(&own).is_some_and(|prefix| prefix.len() <= 1)
        };
        stems.find_map(|stem| self.records.iter().rev().find(|record| is_named(record, stem))).cloned()
    }

    fn row(&mut self, row: Node<'_>, is_direct3d: bool) -> Option<Row> {
        let (input, format, slot, offset) = match (is_direct3d, &children(row)[..]) {
            (true, &[semantic, index, format, slot, offset, ..]) => {
                let semantic = self.source(semantic).strip_prefix('"')?.strip_suffix('"')?.to_ascii_lowercase();
                (Input::Semantic(semantic, self.count(index)?), format, slot, offset)
            }
            (false, &[location, slot, format, offset]) => {
                (Input::Location(self.count(location)?), format, slot, offset)
            }
            _ => return None,
        };
        let (member, format) = (self.offset_of(offset), VertexFormat::of_native(self.source(format)));
        let is_appended = self.source(offset).ends_with("_APPEND_ALIGNED_ELEMENT");
        let offset = member.as_ref().map(|(_, offset)| *offset).or_else(|| self.count(offset));
        let attribute = Attribute { place: self.place(row), input, offset, format };
        Some(Row { slot: self.count(slot)?, attribute, owner: member.map(|(owner, _)| owner), is_appended })
    }

    fn count(&mut self, node: Node<'_>) -> Option<u64> {
        self.constant(node)?.try_into().ok()
    }

    fn offset_of(&mut self, node: Node<'_>) -> Option<(Arc<Record>, u64)> {
        let name = self.field_source(node, "member").filter(|_| node.kind() == "offsetof_expression")?;
        let Form::Record(record) = self.named_type(self.field_source(node, "type")?, node).ok()?.form else {
            return None;
        };
        let (offset, _) = *record.members.iter().find(|member| member.name == name)?.placed.as_ref().ok()?;
        Some((record, offset))
    }
}
