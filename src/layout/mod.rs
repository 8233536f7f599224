//! Shapes, and the rules that pack them into bytes. Knows no language.

mod engine;
mod result;
mod rules;
mod shape;

pub use engine::{Engine, LayoutError, lay_out};
pub use result::{Layout, LayoutKind, Member, Padding};
pub use rules::Rules;
pub use shape::{Field, MatrixOrder, Scalar, ScalarKind, Shape, StructShape};
