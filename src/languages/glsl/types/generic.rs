//! The types that take arguments in angle brackets: cooperative matrices and vectors, and tensors.

use std::fmt;

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Its numbers are the scope, the rows, the columns and the use.
    Matrix,
    /// Its number is the length.
    Vector,
    /// Its number is the rank.
    Tensor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Generic {
    pub family: Family,
    pub component: Scalar,
    /// `None` for one that the family lacks, that a specialization constant gives, or that we cannot work out.
    pub numbers: [Option<u32>; 4],
}

/// Equal, as far as can be told.
pub(crate) fn may_equal(left: Option<u32>, right: Option<u32>) -> bool {
    left.zip(right).is_none_or(|(left, right)| left == right)
}

impl Family {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Matrix, Self::Vector, Self::Tensor].into_iter().find(|family| family.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Matrix => "coopmat",
            Self::Vector => "coopvecNV",
            Self::Tensor => "tensorARM",
        }
    }

    /// How many numbers follow the component's type.
    pub(crate) fn arity(self) -> usize {
        if self == Self::Matrix { 4 } else { 1 }
    }
}

impl Generic {
    pub(crate) fn rows(&self) -> Option<u32> {
        self.numbers[1]
    }

    pub(crate) fn columns(&self) -> Option<u32> {
        self.numbers[2]
    }

    pub(crate) fn usage(&self) -> Option<u32> {
        self.numbers[3]
    }

    /// Whether the first `count` numbers may be the same.
    pub(crate) fn shares_numbers(&self, other: &Self, count: usize) -> bool {
        self.family == other.family && (0..count).all(|index| may_equal(self.numbers[index], other.numbers[index]))
    }

    pub(crate) fn matches(&self, other: &Self) -> bool {
        self.component == other.component && self.shares_numbers(other, self.family.arity())
    }
}

impl fmt::Display for Generic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}<{}", self.family.name(), self.component.name())?;
        for (index, number) in self.numbers[..self.family.arity()].iter().enumerate() {
            match (self.family, index, number) {
                (Family::Matrix, 0, Some(2)) => f.write_str(", gl_ScopeWorkgroup")?,
                (Family::Matrix, 0, Some(3)) => f.write_str(", gl_ScopeSubgroup")?,
                (Family::Matrix, 3, Some(usage @ 0..=2)) => {
                    write!(f, ", gl_MatrixUse{}", ["A", "B", "Accumulator"][*usage as usize])?;
                }
                (_, _, Some(number)) => write!(f, ", {number}")?,
                (_, _, None) => f.write_str(", ?")?,
            }
        }
        f.write_str(">")
    }
}
