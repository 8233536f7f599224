//! The arithmetic of sizes and offsets. The engine uses it, and so does a checker that needs sizes as it types.
//!
//! `None` always means that a size is past 64 bits.

use super::rules::within_register;
use super::{LayoutKind, Rules};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extent {
    pub size: u64,
    pub align: u64,
}

impl Rules {
    /// The distance between two elements of an array, or two vectors of a matrix.
    pub fn stride(self, element: Extent) -> Option<u64> {
        element.size.checked_next_multiple_of(element.align.max(self.aggregate_align()))
    }

    /// `length` elements in a row.
    pub fn array(self, element: Extent, length: u64) -> Option<Extent> {
        let align = element.align.max(self.aggregate_align());
        let Some(last) = length.checked_sub(1) else { return Some(Extent { size: 0, align }) };
        let end = self.stride(element)?.checked_mul(last)?.checked_add(element.size)?;
        self.close(end, align)
    }

    /// An aggregate whose last part ends at `end`.
    fn close(self, end: u64, align: u64) -> Option<Extent> {
        let size = if self.pads_tail() { end.checked_next_multiple_of(align)? } else { end };
        Some(Extent { size, align })
    }
}

/// Places the members of a struct, one after the other.
#[derive(Clone, Copy)]
pub struct Packer {
    rules: Rules,
    /// Where the latest member ends.
    next: u64,
    /// Where the furthest one does. They differ after a stated offset that goes back.
    end: u64,
    align: u64,
}

impl Packer {
    pub fn new(rules: Rules) -> Self {
        Self { rules, next: 0, end: 0, align: rules.aggregate_align() }
    }

    /// Where `member` would go next.
    pub fn offset_for(&self, member: Extent) -> Option<u64> {
        self.rules.place(self.next, member)
    }

    pub fn place(&mut self, member: Extent) -> Option<u64> {
        self.place_at(self.offset_for(member)?, member)
    }

    /// Like [`Self::place`], for a member of this kind. Under relaxed rules a vector lies as its scalar would, yet the
    /// struct takes the vector's alignment.
    pub(super) fn place_as(&mut self, member: Extent, kind: &LayoutKind) -> Option<u64> {
        let LayoutKind::Vector { scalar, count } = *kind else { return self.place(member) };
        let Some(align) = self.rules.relaxed_align(scalar) else { return self.place(member) };
        let offset = within_register(self.next.checked_next_multiple_of(align)?, member.size)?;
        self.place_at(offset, self.rules.vector(scalar, count))
    }

    pub fn place_at(&mut self, offset: u64, member: Extent) -> Option<u64> {
        self.next = offset.checked_add(member.size)?;
        self.end = self.end.max(self.next);
        self.align = self.align.max(member.align);
        Some(offset)
    }

    /// The members so far are a base struct's, so its tail padding follows them.
    pub fn end_base(&mut self) -> Option<()> {
        self.end = self.finish()?.size;
        self.next = self.end;
        Some(())
    }

    pub fn finish(&self) -> Option<Extent> {
        self.rules.close(self.end, self.align)
    }
}
