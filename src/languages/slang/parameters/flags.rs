//! The flags of slangc that move offsets and bindings.

use super::resource::{Buffer, BufferKind, Packing};
use crate::base::config::Target;
use crate::compilation::{Flag, Flags};
use crate::reflect::binding::{Class, Place};
use crate::reflect::layout::{MatrixOrder, Rules};

pub(super) const ROW_MAJOR: &str = "-matrix-layout-row-major";
pub(super) const ORDERS: [&str; 2] = [ROW_MAJOR, "-matrix-layout-column-major"];
/// Where several are given, the earlier one here wins.
pub(super) const LAYOUTS: [(&str, Layout); 3] = [
    ("-fvk-use-c-layout", Layout::C),
    ("-fvk-use-scalar-layout", Layout::Scalar),
    ("-fvk-use-dx-layout", Layout::Direct3d),
];
pub(super) const SHIFTS: [(&str, Class); 4] = [
    ("-fvk-b-shift", Class::Buffer),
    ("-fvk-s-shift", Class::Sampler),
    ("-fvk-t-shift", Class::Texture),
    ("-fvk-u-shift", Class::Storage),
];
pub(super) const BIND_GLOBALS: &str = "-fvk-bind-globals";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    C,
    Scalar,
    Direct3d,
}

/// All that decides how a buffer's content is packed, besides the buffer.
#[derive(Clone, Copy)]
pub(super) struct Scheme {
    pub target: Target,
    pub layout: Option<Layout>,
    pub order: MatrixOrder,
}

impl Scheme {
    pub(super) fn new(target: Target, flags: &Flags) -> Self {
        let is_row_major = flags.last_of(&ORDERS).is_some_and(|flag| flag.name == ROW_MAJOR);
        Self {
            target,
            layout: LAYOUTS.into_iter().find(|(name, _)| flags.has(name)).map(|(_, layout)| layout),
            order: if is_row_major { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor },
        }
    }

    pub(super) fn on(self, target: Target) -> Self {
        Self { target, ..self }
    }

    pub(super) fn of(self, buffer: &Buffer) -> Packing {
        self.packing(buffer.kind, buffer.asked)
    }

    /// A flag overrules the layout argument of a pointer, but not that of a buffer.
    pub(super) fn packing(self, kind: BufferKind, asked: Option<Rules>) -> Packing {
        let is_heeded = self.target == Target::Spirv && (asked.is_none() || kind == BufferKind::Pointee);
        let forced = self.layout.filter(|_| is_heeded).map(|layout| match layout {
            Layout::C => Rules::C,
            Layout::Direct3d if kind.is_group() => Rules::D3dCbuffer,
            Layout::Scalar | Layout::Direct3d => Rules::Scalar,
        });
        Packing { order: self.order, ..kind.packing(self.target, forced.or(asked)) }
    }

    /// For rules that the user names.
    pub(super) fn named(self, rules: Rules) -> Packing {
        Packing { order: self.order, ..Packing::named(rules) }
    }
}

fn number(flag: &Flag, index: usize) -> Option<u64> {
    flag.values.get(index)?.parse::<u32>().ok().map(u64::from)
}

/// With any shift, slangc ignores the registers that have none.
pub(super) fn has_shift(flags: &Flags) -> bool {
    SHIFTS.iter().any(|(name, _)| flags.has(name))
}

/// Whether resources of this register class are numbered apart from the others.
pub(super) fn is_shifted(flags: &Flags, class: Class) -> bool {
    SHIFTS.iter().any(|&(name, shifted)| shifted == class && flags.has(name))
}

/// What is added to a register's number. A shift for the space wins over one for `all`.
pub(super) fn shift(flags: &Flags, class: Class, space: u64) -> Option<u64> {
    let (name, _) = SHIFTS.into_iter().find(|&(_, shifted)| shifted == class)?;
    let given = || flags.iter().rev().filter(|flag| flag.name == name);
    let own = given().find(|flag| number(flag, 1) == Some(space));
    number(own.or_else(|| given().find(|flag| flag.values[1] == "all"))?, 0)
}

pub(super) fn place_of_globals(flags: &Flags) -> Option<Place> {
    let flag = flags.last_of(&[BIND_GLOBALS])?;
    Some(Place { index: number(flag, 0)?, set: number(flag, 1)? })
}
