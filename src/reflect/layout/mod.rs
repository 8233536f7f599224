//! Shapes, and the rules that pack them into bytes. Knows no language.

mod advice;
mod engine;
mod packer;
mod result;
mod rules;
mod shape;
#[cfg(test)]
mod tests;

pub use crate::base::config::Rules;
pub use advice::{Difference, first_difference, tighter_order};
pub use engine::{Engine, LayoutError, lay_out};
pub use packer::{Extent, Packer};
pub use result::{Layout, LayoutKind, Member, Padding};
pub use shape::{Field, MatrixOrder, Scalar, ScalarKind, Shape, StructShape};
