//! All that a host file says of the GPU, read with its language's parser.

use std::sync::Arc;

use super::model::{Record, Unknown};
use super::pipeline::model::{Pipeline, VertexBuffer};
use super::{Syntax, c, csharp, rust, script};
use crate::base::db::{Db, File};

#[derive(Default)]
pub struct Declarations {
    pub records: Vec<Arc<Record>>,
    pub pipelines: Vec<Pipeline>,
    /// Each list of vertex attributes, whether or not a pipeline of this file takes it.
    pub vertex_buffers: Vec<VertexBuffer>,
    /// Why some may be missing.
    pub error: Option<Arc<Unknown>>,
}

impl Declarations {
    pub fn unreadable(error: Arc<Unknown>) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

#[salsa::tracked(returns(ref), no_eq)]
pub fn declarations(db: &dyn Db, host: File) -> Declarations {
    match Syntax::of(host.path(db)) {
        Some(Syntax::Rust) => rust::read(db, host),
        Some(Syntax::CSharp) => csharp::read(db, host),
        Some(Syntax::TypeScript | Syntax::JavaScript) => script::read(db, host),
        Some(Syntax::C | Syntax::Cpp) | None => c::read(db, host),
    }
}
