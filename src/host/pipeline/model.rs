//! A pipeline as the host describes it, whatever the language and the API. What is not known is left out.

use std::path::PathBuf;
use std::sync::Arc;

use super::formats::VertexFormat;
use crate::base::db::Location;
use crate::host::model::Record;
use crate::reflect::Stage;
use crate::reflect::demand::BindingType;

/// Each stage's bit in a visibility, and its name in both WebGPU and wgpu.
pub const STAGE_BITS: [(Stage, u64, &str); 3] =
    [(Stage::Vertex, 1, "VERTEX"), (Stage::Fragment, 2, "FRAGMENT"), (Stage::Compute, 4, "COMPUTE")];

/// The bit of the stage that has this name, in any case.
pub fn stage_bit(name: &str) -> Option<u64> {
    STAGE_BITS.iter().find(|(.., known)| known.eq_ignore_ascii_case(name)).map(|(_, bit, _)| *bit)
}

pub struct Pipeline {
    /// Of what creates it. A function that is called twice gives two pipelines of one place.
    pub place: Location,
    pub stages: Vec<ProgrammableStage>,
    pub layout: Layout,
    pub vertex_input: Option<VertexInput>,
}

pub struct ProgrammableStage {
    pub stage: Stage,
    pub module: Module,
    pub entry: EntryName,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Module {
    File(PathBuf),
    /// WGSL in a string of the host's.
    Inline(Arc<str>, Location),
}

pub enum EntryName {
    Given(String, Location),
    /// The module must have exactly one for the stage. The place is the stage's.
    Omitted(Location),
    /// An engine looks for the stage's own name, else takes the only one.
    Conventional,
}

pub enum Layout {
    /// Also one that the device derives from the shader.
    Unknown,
    Groups(Vec<Group>, Location),
    /// Bevy's: the engine supplies every group but the material's.
    Material(Material),
}

pub enum Group {
    Unknown,
    Absent,
    Known(GroupLayout),
}

pub struct Material {
    /// Where the version of Bevy tells it. Newer shaders write `MATERIAL_BIND_GROUP`.
    pub group: Option<u64>,
    pub layout: GroupLayout,
}

pub struct GroupLayout {
    pub place: Location,
    pub entries: Vec<Entry>,
    /// No binding from this number on has an entry that is not listed.
    pub complete_from: Option<u64>,
}

pub struct Entry {
    pub place: Location,
    pub binding: u64,
    /// See [`STAGE_BITS`].
    pub visibility: Option<u64>,
    pub visibility_place: Option<Location>,
    pub ty: Option<BindingType>,
    /// The struct that fills the buffer, or whose size is its least.
    pub contents: Option<Arc<Record>>,
}

pub struct VertexInput {
    pub place: Location,
    pub buffers: Vec<VertexBuffer>,
    pub is_complete: bool,
}

pub struct VertexBuffer {
    pub stride: Option<u64>,
    /// The struct that is one vertex.
    pub owner: Option<Arc<Record>>,
    pub attributes: Vec<Attribute>,
    pub is_complete: bool,
}

pub struct Attribute {
    pub place: Location,
    pub input: Input,
    pub offset: Option<u64>,
    pub format: Option<VertexFormat>,
}

/// How an attribute names the shader's input.
#[derive(PartialEq, Eq)]
pub enum Input {
    Location(u64),
    /// In lower case, with its index.
    Semantic(String, u64),
}
