//! The abstract syntax. Declarations are numbered in the order of the text, which is how a use sees only what is above it.

pub use super::tree::Tree;
use super::words::Modifiers;
use crate::languages::c_family::{BinaryOp, Loc, Name, Symbol, Token};
use crate::languages::hlsl::types::Scalar;
use crate::reflect::layout::MatrixOrder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclId(pub u32);

impl DeclId {
    /// The global namespace.
    pub const ROOT: Self = Self(0);
    /// Those of a body's tree start here.
    pub const FIRST_LOCAL: Self = Self(1 << 31);

    pub fn is_local(self) -> bool {
        self >= Self::FIRST_LOCAL
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decl {
    pub name: Name,
    pub kind: DeclKind,
    /// For a namespace that is opened several times, the first.
    pub parent: DeclId,
    /// The whole of it, but for a function's body.
    pub loc: Loc,
    pub modifiers: Modifiers,
    pub attributes: Vec<Attribute>,
    pub annotations: Vec<Annotation>,
    /// Empty for `template<>`.
    pub template: Option<Vec<DeclId>>,
    /// The arguments after the name of a template's specialisation.
    pub specialization: Option<Vec<Argument>>,
    /// Its members, enumerators or parameters, as they are written.
    pub children: Vec<DeclId>,
    /// It could not be parsed, or holds a macro that is not known: it may have more children than these.
    pub is_open: bool,
    /// It is defined outside its parent's braces.
    pub is_out_of_line: bool,
    /// What `#pragma pack_matrix` says here.
    pub packing: Option<MatrixOrder>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclKind {
    Namespace,
    /// A `cbuffer`, or a `tbuffer`.
    Buffer {
        is_texture: bool,
    },
    Struct {
        bases: Vec<TypeExpr>,
        is_defined: bool,
    },
    Enum {
        underlying: Option<TypeExpr>,
        is_scoped: bool,
    },
    /// Its value is `steps` more than that of `anchor`, the nearest enumerator with a value, or than 0.
    Enumerator {
        value: Option<Expr>,
        anchor: Option<DeclId>,
        steps: i64,
    },
    Alias(TypeExpr),
    Variable(Variable),
    Function(Function),
    TypeParameter {
        default: Option<Argument>,
    },
    ValueParameter {
        ty: TypeExpr,
        default: Option<Argument>,
    },
    UsingNamespace(Path),
    /// `using a::b;` or `namespace a = b;`
    Using(Path),
    Assertion(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub ty: TypeExpr,
    pub initializer: Option<Expr>,
    pub bits: Option<Expr>,
    pub is_parameter: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub result: TypeExpr,
    pub body: Option<Body>,
    pub is_const: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// It is expanded and parsed when it is checked.
    Late(Vec<Token>),
    /// That of a method of a local struct.
    Parsed(Box<Stmt>),
}

impl Decl {
    pub fn variable(&self) -> Option<&Variable> {
        if let DeclKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn function(&self) -> Option<&Function> {
        if let DeclKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn has_body(&self) -> bool {
        self.function().is_some_and(|function| function.body.is_some())
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.kind, DeclKind::Struct { .. })
    }

    pub fn is_type(&self) -> bool {
        use DeclKind::{Alias, Enum, Struct, TypeParameter};
        matches!(self.kind, Struct { .. } | Enum { .. } | Alias(_) | TypeParameter { .. })
    }

    pub fn template_parameters(&self) -> &[DeclId] {
        self.template.as_deref().unwrap_or_default()
    }

    /// By a name such as `numthreads` or `vk::binding`, in any case.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.text.eq_ignore_ascii_case(name))
    }

    pub fn semantic(&self) -> Option<Name> {
        self.annotations
            .iter()
            .find_map(|it| if let Annotation::Semantic(name) = it { Some(name.clone()) } else { None })
    }

    pub fn registers(&self) -> impl Iterator<Item = &Register> {
        self.annotations.iter().filter_map(|it| if let Annotation::Register(place) = it { Some(place) } else { None })
    }

    /// In bytes.
    pub fn packoffset(&self) -> Option<(u64, Loc)> {
        self.annotations
            .iter()
            .find_map(|it| if let Annotation::PackOffset(at, loc) = it { Some((*at, *loc)) } else { None })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// With its namespace.
    pub name: Name,
    pub arguments: Vec<Expr>,
}

impl Attribute {
    /// Its first argument, if that is a string.
    pub fn text(&self) -> Option<&str> {
        if let ExprKind::String(ref text) = self.arguments.first()?.kind { Some(text.as_str()) } else { None }
    }
}

/// What follows a `:` in a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    Semantic(Name),
    Register(Register),
    PackOffset(u64, Loc),
    /// `read(...)` or `write(...)`, on a field of a ray's payload.
    PayloadAccess {
        is_write: bool,
        stages: Vec<Name>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Register {
    /// Such as `ps` or `ps_5_0`, where it holds for one profile only.
    pub profile: Option<Symbol>,
    /// The letter in lower case, and the number.
    pub slot: Option<(char, u64)>,
    pub space: Option<u64>,
    pub loc: Loc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// It starts with `::`.
    pub is_global: bool,
    pub qualifiers: Vec<Segment>,
    pub last: Segment,
}

impl Path {
    pub fn of_name(name: &Name) -> Self {
        Self { is_global: false, qualifiers: Vec::new(), last: Segment { name: name.clone(), arguments: None } }
    }

    /// The name, if there is nothing else to it.
    pub fn simple(&self) -> Option<Name> {
        (!self.is_global && self.qualifiers.is_empty() && self.last.arguments.is_none())
            .then_some(self.last.name.clone())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub name: Name,
    pub arguments: Option<Vec<Argument>>,
}

/// Of a template, or of `sizeof`. A bare name is a `Type`, though it may turn out to be a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Type(TypeExpr),
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeExpr {
    pub base: TypeBase,
    pub modifiers: Modifiers,
    /// The outermost first.
    pub dimensions: Vec<Option<Expr>>,
    pub loc: Loc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeBase {
    Missing,
    Path(Box<Path>),
    /// A struct or an enum that is declared on the spot.
    Declared(DeclId),
    Decltype(Box<Expr>),
    /// `unsigned` alone.
    Int,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
    /// `++` or `--`, before its operand.
    Step,
    PostStep,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprKind {
    Missing,
    Integer(Scalar, u64),
    /// The bits of an `f64`.
    Float(Scalar, u64),
    String(Symbol),
    This,
    Path(Box<Path>),
    /// A type that is more than a path, as the callee of a constructor.
    Type(Box<TypeExpr>),
    Member {
        base: Box<Expr>,
        dot: Loc,
        member: Box<Path>,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    Call {
        callee: Box<Expr>,
        opener: Loc,
        arguments: Vec<Expr>,
    },
    Cast {
        ty: Box<TypeExpr>,
        operand: Box<Expr>,
    },
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// With the operator of a compound assignment.
    Assign(Option<BinaryOp>, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    List(Vec<Expr>),
    SizeOf(Box<Argument>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub attributes: Vec<Attribute>,
    pub loc: Loc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StmtKind {
    Empty,
    /// With the place of its `}`.
    Block(Vec<Stmt>, Loc),
    Declarations(Vec<DeclId>),
    Expr(Expr),
    If {
        condition: Condition,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    Loop(Box<Loop>),
    Switch {
        selector: Condition,
        body: Box<Stmt>,
    },
    /// `default` has no value.
    Case(Option<Expr>, Box<Stmt>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
    /// As much as could be parsed. Nothing is reported about it.
    Broken(Box<Stmt>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Expr(Expr),
    Variable(DeclId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub start: Option<Stmt>,
    pub condition: Option<Condition>,
    pub step: Option<Expr>,
    pub body: Stmt,
    /// `do`
    pub runs_once: bool,
}

impl Argument {
    pub fn loc(&self) -> Loc {
        match self {
            Self::Type(ty) => ty.loc,
            Self::Value(value) => value.loc,
        }
    }
}
