//! C's binary operators, and their precedence: a higher level binds tighter.

use super::source::Kind;

pub(crate) const COMMA: u8 = 1;
pub(crate) const ASSIGNMENT: u8 = 2;
pub(crate) const CONDITIONAL: u8 = 3;
pub(crate) const LOGICAL_OR: u8 = 4;
pub(crate) const RELATIONAL: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Comma,
}

impl BinaryOp {
    /// Also the name of the function that overloads it.
    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::And => "&&",
            Self::Or => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Comma => ",",
        }
    }

    pub(crate) fn spelt(text: &str) -> Option<Self> {
        let kind = Kind::ALL.iter().find(|kind| kind.spelling() == Some(text))?;
        binary_operator(*kind).map(|(operator, _)| operator)
    }
}

/// The operator that a token spells, and its precedence.
pub(crate) fn binary_operator(kind: Kind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        Kind::Comma => (BinaryOp::Comma, COMMA),
        Kind::Or => (BinaryOp::Or, LOGICAL_OR),
        Kind::And => (BinaryOp::And, 5),
        Kind::Pipe => (BinaryOp::BitOr, 6),
        Kind::Caret => (BinaryOp::BitXor, 7),
        Kind::Ampersand => (BinaryOp::BitAnd, 8),
        Kind::EqualEqual => (BinaryOp::Equal, 9),
        Kind::NotEqual => (BinaryOp::NotEqual, 9),
        Kind::Less => (BinaryOp::Less, RELATIONAL),
        Kind::LessEqual => (BinaryOp::LessEqual, RELATIONAL),
        Kind::Greater => (BinaryOp::Greater, RELATIONAL),
        Kind::GreaterEqual => (BinaryOp::GreaterEqual, RELATIONAL),
        Kind::ShiftLeft => (BinaryOp::ShiftLeft, 11),
        Kind::ShiftRight => (BinaryOp::ShiftRight, 11),
        Kind::Plus => (BinaryOp::Add, 12),
        Kind::Minus => (BinaryOp::Subtract, 12),
        Kind::Star => (BinaryOp::Multiply, 13),
        Kind::Slash => (BinaryOp::Divide, 13),
        Kind::Percent => (BinaryOp::Remainder, 13),
        _ => return None,
    })
}

/// The operator in `+=` and its kin.
pub(crate) fn compound_assignment(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::PlusEqual => BinaryOp::Add,
        Kind::MinusEqual => BinaryOp::Subtract,
        Kind::StarEqual => BinaryOp::Multiply,
        Kind::SlashEqual => BinaryOp::Divide,
        Kind::PercentEqual => BinaryOp::Remainder,
        Kind::AmpersandEqual => BinaryOp::BitAnd,
        Kind::PipeEqual => BinaryOp::BitOr,
        Kind::CaretEqual => BinaryOp::BitXor,
        Kind::ShiftLeftEqual => BinaryOp::ShiftLeft,
        Kind::ShiftRightEqual => BinaryOp::ShiftRight,
        _ => return None,
    })
}
