//! Integer arithmetic in a type of a given width, for conditions and constants.

use super::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Width {
    /// From 1 to 64.
    pub bits: u32,
    pub is_signed: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DivisionByZero;

impl Width {
    pub(crate) const I32: Self = Self { bits: 32, is_signed: true };
    pub(crate) const I64: Self = Self { bits: 64, is_signed: true };

    /// The value as this type holds it. An unsigned one of 64 bits keeps its bits.
    pub(crate) fn wrap(self, value: i64) -> i64 {
        let spare = 64 - self.bits;
        if self.is_signed { value << spare >> spare } else { (value.cast_unsigned() << spare >> spare).cast_signed() }
    }

    /// Converts both operands to this type, and wraps the result in it.
    pub(crate) fn fold(self, operator: BinaryOp, left: i64, right: i64) -> Result<i64, DivisionByZero> {
        let widen = |value: i64| match self.wrap(value) {
            value if self.is_signed => i128::from(value),
            value => i128::from(value.cast_unsigned()),
        };
        let (left, right) = match operator {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => (widen(left), i128::from(right & 63)),
            _ => (widen(left), widen(right)),
        };
        let value = match operator {
            // The one result that 128 bits cannot hold. Only its low half is wanted.
            BinaryOp::Multiply => left.wrapping_mul(right),
            _ => exact(operator, left, right).ok_or(DivisionByZero)?,
        };
        Ok(self.wrap(value as i64))
    }
}

/// The mathematical result. `None` for a division by zero, a negative shift, or a result past 128 bits.
pub(crate) fn exact(operator: BinaryOp, left: i128, right: i128) -> Option<i128> {
    Some(match operator {
        BinaryOp::Add => left.checked_add(right)?,
        BinaryOp::Subtract => left.checked_sub(right)?,
        BinaryOp::Multiply => left.checked_mul(right)?,
        BinaryOp::Divide => left.checked_div(right)?,
        BinaryOp::Remainder => left.checked_rem(right)?,
        BinaryOp::ShiftLeft => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?)?,
        BinaryOp::ShiftRight => left.checked_shr(right.try_into().ok()?)?,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::And => (left != 0 && right != 0).into(),
        BinaryOp::Or => (left != 0 || right != 0).into(),
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::Less => (left < right).into(),
        BinaryOp::LessEqual => (left <= right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::GreaterEqual => (left >= right).into(),
        BinaryOp::Comma => right,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const U32: Width = Width { bits: 32, is_signed: false };
    const U64: Width = Width { bits: 64, is_signed: false };

    #[test]
    fn arithmetic_wraps_in_the_operands_type() {
        assert_eq!(Width::I32.fold(BinaryOp::Add, i32::MAX.into(), 1), Ok(i32::MIN.into()));
        assert_eq!(U32.fold(BinaryOp::Subtract, 0, 1), Ok(u32::MAX.into()));
        assert_eq!(Width::I64.fold(BinaryOp::Divide, i64::MIN, -1), Ok(i64::MIN));
        assert_eq!(U32.fold(BinaryOp::Less, -1, 1), Ok(0));
        assert_eq!(U64.fold(BinaryOp::ShiftRight, -1, 63), Ok(1));
        assert_eq!(U64.fold(BinaryOp::ShiftLeft, -1, 63), Ok(i64::MIN));
        assert_eq!(U64.fold(BinaryOp::Multiply, -1, -1), Ok(1));
    }

    #[test]
    fn dividing_by_zero_has_no_value() {
        assert_eq!(Width::I32.fold(BinaryOp::Remainder, 1, 0), Err(DivisionByZero));
    }
}
