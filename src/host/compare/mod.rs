//! Finds the first place where a host's struct and a shader's part ways.

mod members;
mod names;
mod types;
mod vertex;

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

pub use names::{folded, is_padding, is_same_name};
pub use vertex::{compare_vertex, feeds};

use super::model::{MAX_DEPTH, Record, Representation, Unknown};
use crate::base::db::Location;
use crate::reflect::layout::{Layout, LayoutKind, Member, Rules};
use crate::reflect::{Placement, StructInfo};

/// Structs that each hold two of the next take exponentially many.
const MAX_STEPS: usize = 1_000_000;

/// How a member's type differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDifference {
    Kind,
    Stride { noun: &'static str, host: u64, shader: u64 },
    Length { noun: &'static str, host: u64, shader: u64 },
}

/// Members of the host are given by index.
#[derive(Clone, Debug)]
pub enum What {
    Unordered,
    Missing(Member),
    /// `previous` is the partner of the shader's member before, and `intruder` the first of the host's between the two.
    Offset {
        shader: Member,
        host: usize,
        offset: u64,
        previous: Option<usize>,
        intruder: Option<Intruder>,
    },
    Type {
        shader: Member,
        host: usize,
        how: TypeDifference,
    },
    Size {
        host: u64,
        shader: u64,
    },
    /// A vertex attribute does not bring a member to the shader.
    Attribute {
        host: Option<usize>,
        attribute: Option<Location>,
        message: String,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Intruder {
    pub index: usize,
    pub is_in_shader: bool,
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// The struct that was compared, or one inside it.
    pub record: Arc<Record>,
    pub what: What,
    /// The member of the shader's outermost struct in which the difference lies.
    pub outer_member: Option<SmolStr>,
}

#[derive(Clone, Debug)]
pub enum Fault {
    Differs(Box<Difference>),
    Unknown(Arc<Unknown>),
}

impl From<Arc<Unknown>> for Fault {
    fn from(unknown: Arc<Unknown>) -> Self {
        Self::Unknown(unknown)
    }
}

fn differs(record: &Arc<Record>, what: What) -> Fault {
    Fault::Differs(Box::new(Difference { record: record.clone(), what, outer_member: None }))
}

/// Finds the members that are named like padding and that the shader reads.
type ReadPadding<'a> = &'a dyn Fn() -> FxHashSet<SmolStr>;

struct Comparer<'a> {
    read_padding: LazyCell<FxHashSet<SmolStr>, ReadPadding<'a>>,
    steps: usize,
    too_large: Arc<Unknown>,
}

impl Comparer<'_> {
    fn is_unread_padding(&self, member: &Member) -> bool {
        is_padding(&member.name) && !self.read_padding.contains(&member.name)
    }

    fn step(&mut self) -> Result<(), Fault> {
        self.steps += 1;
        if self.steps > MAX_STEPS { Err(self.too_large.clone().into()) } else { Ok(()) }
    }
}

/// A struct whose first member has an explicit offset, without the bytes before that. A host pushes such constants at
/// that offset, from a struct that holds only them.
fn window(layout: &Layout) -> Option<Layout> {
    let LayoutKind::Struct { shape, members } = &layout.kind else { return None };
    let start = members.iter().map(|member| member.offset).min().filter(|start| *start > 0)?;
    let members = members.iter().map(|member| Member { offset: member.offset - start, ..member.clone() }).collect();
    Some(Layout::new(layout.size - start, layout.align, LayoutKind::Struct { shape: shape.clone(), members }))
}

pub fn compare(
    record: &Arc<Record>,
    info: &StructInfo,
    layout: &Layout,
    read_padding: ReadPadding<'_>,
) -> Result<(), Fault> {
    // Programs give the name of a shader's struct to their own objects too, which never go to the GPU.
    let is_shared = |member: &Member| record.members.iter().any(|own| is_same_name(&own.name, &member.name));
    if record.representation == Representation::Unspecified {
        let doubt = match &record.extent {
            Err(unknown) => Some(unknown.reason.as_str()),
            Ok(_) if !layout.members().iter().take(MAX_DEPTH).any(is_shared) => {
                Some("no member has a name of the shader's")
            }
            Ok(_) => None,
        };
        if let Some(doubt) = doubt {
            let reason = format!("it has no `#[repr(C)]` and {doubt}, so it may not be meant for the GPU");
            return Err(Unknown::because(record.place, reason).into());
        }
    }
    let too_large = Unknown::because(record.place, format!("it takes more than {MAX_STEPS} steps"));
    let mut comparer = Comparer { read_padding: LazyCell::new(read_padding), steps: 0, too_large };
    if let Err(fault) = comparer.members(layout, record) {
        return window(layout).and_then(|window| comparer.members(&window, record).ok()).ok_or(fault);
    }

    // Of one struct in a buffer, the GPU reads the members and no more. Of an array, it needs the stride too.
    let is_alone = match info.placement {
        Placement::Alone => true,
        Placement::Element | Placement::StageInterface => false,
        Placement::Unused => matches!(info.rules, Rules::Std140 | Rules::D3dCbuffer | Rules::Metal),
    };
    // WebGPU refuses to bind a buffer that is shorter than the struct, padding included.
    let needs_tail = info.rules == Rules::Wgsl;
    if layout.is_runtime_sized() || is_alone && !needs_tail {
        return Ok(());
    }
    let (host, shader) = (record.extent.clone()?.0, super::run::stride_of(layout));
    if host < shader || host > shader && !is_alone { Err(differs(record, What::Size { host, shader })) } else { Ok(()) }
}
