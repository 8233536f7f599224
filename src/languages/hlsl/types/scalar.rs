//! Scalars, and the vectors and matrices of them.

use crate::languages::c_family::integer::Width;
use crate::reflect::layout::ScalarKind;

/// Of two that meet in an operation, the later one is the result's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    PackedInt8,
    PackedUint8,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min10Float,
    Min16Float,
    Half,
    Float,
    Double,
}

/// A scalar's first name here is the one that messages use.
pub const SCALARS: [(&str, Scalar); 23] = [
    ("float", Scalar::Float),
    ("uint", Scalar::Uint),
    ("int", Scalar::Int),
    ("bool", Scalar::Bool),
    ("half", Scalar::Half),
    ("double", Scalar::Double),
    ("dword", Scalar::Uint),
    ("min16float", Scalar::Min16Float),
    ("min10float", Scalar::Min10Float),
    ("min16int", Scalar::Min16Int),
    ("min12int", Scalar::Min12Int),
    ("min16uint", Scalar::Min16Uint),
    ("int16_t", Scalar::Int16),
    ("uint16_t", Scalar::Uint16),
    ("int32_t", Scalar::Int),
    ("uint32_t", Scalar::Uint),
    ("int64_t", Scalar::Int64),
    ("uint64_t", Scalar::Uint64),
    ("float16_t", Scalar::Half),
    ("float32_t", Scalar::Float),
    ("float64_t", Scalar::Double),
    ("int8_t4_packed", Scalar::PackedInt8),
    ("uint8_t4_packed", Scalar::PackedUint8),
];

impl Scalar {
    pub fn name(self) -> &'static str {
        let concrete = self.concrete();
        SCALARS.iter().find(|(_, scalar)| *scalar == concrete).map_or("", |(name, _)| name)
    }

    /// What a literal becomes where nothing else decides.
    pub fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }

    pub fn is_literal(self) -> bool {
        self != self.concrete()
    }

    pub fn is_float(self) -> bool {
        self >= Self::LiteralFloat
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_minimum_precision(self) -> bool {
        matches!(self, Self::Min12Int | Self::Min16Int | Self::Min16Uint | Self::Min10Float | Self::Min16Float)
    }

    pub fn kind(self) -> ScalarKind {
        match self {
            Self::Bool => ScalarKind::Bool,
            Self::LiteralInt | Self::Min12Int | Self::Min16Int | Self::Int16 | Self::Int | Self::Int64 => {
                ScalarKind::Signed
            }
            _ if self.is_float() => ScalarKind::Float,
            _ => ScalarKind::Unsigned,
        }
    }

    /// In memory.
    pub fn bytes(self, has_16_bit_types: bool) -> u8 {
        match self {
            Self::Int16 | Self::Uint16 => 2,
            Self::Int64 | Self::Uint64 | Self::Double => 8,
            _ if has_16_bit_types && (self == Self::Half || self.is_minimum_precision()) => 2,
            _ => 4,
        }
    }

    /// Of an integer.
    pub(crate) fn width(self) -> Width {
        let bits = if self == Self::LiteralInt { 64 } else { u32::from(self.bytes(true)) * 8 };
        Width { bits, is_signed: self.kind() == ScalarKind::Signed }
    }

    /// The type in which an operation on the two is done.
    pub fn common(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Bool, Self::LiteralInt) => Self::Int,
            (lesser, Self::LiteralFloat) if !lesser.is_literal() => Self::Float,
            (_, greater) => greater,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Scalar,
    Vector(u8),
    /// Rows, and columns.
    Matrix(u8, u8),
}

impl Form {
    pub fn count(self) -> u64 {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count.into(),
            Self::Matrix(rows, columns) => u64::from(rows) * u64::from(columns),
        }
    }

    /// What follows the scalar in a name such as `float3x4`.
    pub fn of_suffix(suffix: &str) -> Option<Self> {
        match *suffix.as_bytes() {
            [] => Some(Self::Scalar),
            [count @ b'1'..=b'4'] => Some(Self::Vector(count - b'0')),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => Some(Self::Matrix(rows - b'0', columns - b'0')),
            _ => None,
        }
    }

    /// Whether a value of this form converts to `target`, by repeating a scalar or by dropping components.
    pub fn converts_to(self, target: Self) -> bool {
        let is_thin = |rows: u8, columns: u8| rows == 1 || columns == 1;
        match (self, target) {
            _ if self.count() == 1 || target.count() == 1 => true,
            (Self::Matrix(rows, columns), Self::Matrix(r, c)) => rows >= r && columns >= c,
            (Self::Matrix(rows, columns), _) | (_, Self::Matrix(rows, columns)) if !is_thin(rows, columns) => {
                self.count() == target.count()
            }
            _ => self.count() >= target.count(),
        }
    }

    /// The form in which an operation on the two is done.
    pub fn common(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Scalar, form) | (form, Self::Scalar) => Some(form),
            _ if other.count() == 1 => Some(self),
            _ if self.count() == 1 => Some(other),
            _ if other.converts_to(self) => Some(self),
            _ if self.converts_to(other) => Some(other),
            _ => None,
        }
    }
}

impl std::fmt::Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Scalar => Ok(()),
            Self::Vector(count) => write!(f, "{count}"),
            Self::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
        }
    }
}

/// By a name such as `float`, `uint16_t2` or `half3x3`.
pub fn numeric_named(name: &str) -> Option<(Scalar, Form)> {
    if !name.starts_with(['f', 'u', 'i', 'b', 'h', 'd', 'm']) {
        return None;
    }
    SCALARS.iter().find_map(|(start, scalar)| Some((*scalar, Form::of_suffix(name.strip_prefix(start)?)?)))
}
