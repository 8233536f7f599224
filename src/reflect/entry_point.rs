//! Entry points, and what passes between them.

use smol_str::SmolStr;

use super::Stage;
use super::layout::Scalar;
use crate::base::db::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: SmolStr,
    /// Of its name.
    pub span: Span,
    pub stage: Stage,
    /// Nothing says that it is one but its looks.
    pub is_presumed: bool,
    pub linkage: Linkage,
    /// Without built-ins. `None` where they are not all known.
    pub inputs: Option<Vec<Varying>>,
    pub outputs: Option<Vec<Varying>>,
    /// It means nothing unless the stage [has workgroups](Stage::has_workgroups).
    pub workgroup_size: WorkgroupSize,
}

/// The invocations along x, y and z. A side is `None` where the pipeline may set it, or it is not known.
pub type WorkgroupSize = [Option<u64>; 3];

/// How one stage's inputs find the outputs of the stage before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linkage {
    /// Else by location.
    pub is_by_semantic: bool,
    /// The compiler may number the locations itself, so that one missing member moves all that follow it.
    pub numbers_in_order: bool,
    /// An input may leave out an output's last components.
    pub may_drop_components: bool,
}

/// One value that passes from one stage to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Varying {
    pub name: SmolStr,
    pub span: Span,
    /// In lower case, with its index.
    pub semantic: Option<(String, u64)>,
    pub location: u64,
    pub type_name: String,
    pub scalar: Scalar,
    /// Of one vector.
    pub components: u8,
    /// How many vectors there are.
    pub slots: u64,
    /// As the language writes it, where both sides must agree on it.
    pub interpolation: Option<String>,
}
