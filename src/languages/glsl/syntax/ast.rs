//! The abstract syntax.

use std::sync::Arc;

use crate::languages::c_family::{BinaryOp, Loc, Name, Token};

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub loc: Loc,
    /// How many expressions deep it is.
    pub depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Binary(BinaryOp),
    /// `^^`, which C lacks.
    LogicalXor,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    /// The text is broken here.
    Missing,
    Number(Name),
    Bool(bool),
    String,
    Name(Name),
    Unary(UnaryOp, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// With the operator of `+=` and its kin.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    Index(Box<Expr>, Box<Expr>),
    Member(Box<Expr>, Name),
    /// `.length()` is the only one.
    Method(Box<Expr>, Name),
    /// Of a function or a constructor.
    Call(Box<TypeSpecifier>, Vec<Expr>),
    /// `{1, 2}`, only in an initializer.
    List(Vec<Expr>),
}

/// One pair of brackets in a type or after a name.
#[derive(Debug)]
pub(crate) struct Dimension {
    pub length: Option<Expr>,
    pub loc: Loc,
}

#[derive(Debug)]
pub(crate) struct TypeSpecifier {
    /// Empty for a struct without a name.
    pub name: Name,
    /// Of a struct that is defined here.
    pub members: Option<Vec<Variables>>,
    /// Between `<` and `>`, as in `coopmat<...>`.
    pub arguments: Vec<Expr>,
    /// The outermost first.
    pub dimensions: Vec<Dimension>,
}

#[derive(Debug)]
pub(crate) struct Qualifier {
    pub word: Name,
    /// Of `layout`.
    pub items: Vec<LayoutItem>,
}

#[derive(Debug)]
pub(crate) struct LayoutItem {
    pub name: Name,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Declarator {
    /// Empty for a parameter without a name.
    pub name: Name,
    pub dimensions: Vec<Dimension>,
    pub initializer: Option<Expr>,
}

/// Variables, members or one parameter. There may be none, as after a struct.
#[derive(Debug)]
pub(crate) struct Variables {
    pub qualifiers: Vec<Qualifier>,
    pub ty: TypeSpecifier,
    pub declarators: Vec<Declarator>,
    pub loc: Loc,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub qualifiers: Vec<Qualifier>,
    pub name: Name,
    pub members: Vec<Variables>,
    pub instance: Option<Declarator>,
    pub loc: Loc,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub qualifiers: Vec<Qualifier>,
    pub result: TypeSpecifier,
    pub name: Name,
    pub parameters: Vec<Variables>,
    /// Not yet parsed, and perhaps not yet expanded.
    pub body: Option<Arc<[Token]>>,
    /// Without the body.
    pub loc: Loc,
}

#[derive(Debug)]
pub(crate) enum Declaration {
    Variables(Variables),
    Block(Block),
    Function(Function),
    /// `precision highp float;`
    Precision(Name, TypeSpecifier),
    /// `layout(triangles) in;`
    Defaults(Vec<Qualifier>),
    /// `invariant gl_Position;`, or a buffer reference that is defined later.
    Requalified(Vec<Qualifier>, Vec<Name>),
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub loc: Loc,
    /// The first in `[[...]]`.
    pub attribute: Option<Name>,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Expr(Expr),
    /// `while (bool more = next())`
    Declared(Variables),
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub start: Option<Stmt>,
    pub condition: Option<Condition>,
    pub step: Option<Expr>,
    pub body: Stmt,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Empty,
    /// It could not be parsed.
    Broken,
    Expr(Expr),
    Declaration(Box<Declaration>),
    Block(Vec<Stmt>),
    /// Each condition of a chain of `else if` with its branch, and the last `else`.
    If(Vec<(Expr, Stmt)>, Option<Box<Stmt>>),
    /// `for` and `while`.
    Loop(Box<Loop>),
    DoWhile(Box<Stmt>, Expr),
    Switch(Expr, Vec<Stmt>),
    /// `case`, or without a value `default`.
    Label(Option<Expr>),
    Return(Option<Expr>),
    /// `break`, `discard` and the like.
    Jump(Name),
}
