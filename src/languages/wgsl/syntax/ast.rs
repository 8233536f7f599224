//! The abstract syntax of one declaration's head or one function's body.
//!
//! Nodes live in a [`Tree`] and are reached by indexing it with an [`Id`] or a [`List`]. Ranges count from the start
//! of the piece that was lowered. Whatever failed to parse is an `Error` node, and has been reported already.

use std::hash::{Hash, Hasher};
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Index;

use rowan::TextRange;

pub(crate) use super::condition::Condition;

/// A node of a [`Tree`]. The ids of one kind of node are dense, so they can index side tables.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// Neighbouring nodes of a [`Tree`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct List<T> {
    start: u32,
    end: u32,
    nodes: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub(crate) const EMPTY: Self = Self { start: 0, end: 0, nodes: PhantomData };

    /// Moves `nodes` to the end of `arena`.
    pub(super) fn append(arena: &mut Vec<T>, nodes: impl IntoIterator<Item = T>) -> Self {
        let start = arena.len();
        arena.extend(nodes);
        Self::since(arena, start)
    }

    /// The nodes of `arena` from the index `start` on.
    pub(super) fn since(arena: &[T], start: usize) -> Self {
        Self { start: start as u32, end: arena.len() as u32, nodes: PhantomData }
    }

    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(crate) fn ids(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator {
        (self.start..self.end).map(|index| Id(index, PhantomData))
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

pub(crate) type NameId = Id<Identifier>;
pub(crate) type ExprId = Id<Expr>;
pub(crate) type StmtId = Id<Stmt>;
pub(crate) type Attributes = List<Attribute>;

macro_rules! arenas {
    ($($field:ident: $node:ty),*) => {
        /// The arenas. An expression's operands have smaller ids than it has.
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub(crate) struct Tree {
            /// That of the whole piece.
            text: Box<str>,
            $(pub $field: Box<[$node]>),*
        }

        /// A [`Tree`] while it grows.
        #[derive(Default)]
        pub(super) struct Arenas {
            $(pub $field: Vec<$node>),*
        }

        impl Arenas {
            /// Moves every node to a tree, and keeps the room for the next.
            pub(super) fn drain(&mut self, text: &str) -> Tree {
                Tree { text: text.into(), $($field: exactly(&mut self.$field)),* }
            }
        }
    $(
        impl Index<Id<$node>> for Tree {
            type Output = $node;

            fn index(&self, id: Id<$node>) -> &$node {
                &self.$field[id.index()]
            }
        }

        impl Index<List<$node>> for Tree {
            type Output = [$node];

            fn index(&self, list: List<$node>) -> &[$node] {
                &self.$field[list.start as usize..list.end as usize]
            }
        }
    )*};
}

arenas!(identifiers: Identifier, exprs: Expr, arguments: ExprId, attributes: Attribute, stmts: Stmt, statements: StmtId,
    branches: Branch, cases: Case, selectors: Selector);

fn exactly<T>(arena: &mut Vec<T>) -> Box<[T]> {
    if arena.is_empty() {
        return Box::default();
    }
    let mut nodes = Vec::with_capacity(arena.len());
    nodes.append(arena);
    nodes.into()
}

impl Tree {
    pub(crate) fn name(&self, id: NameId) -> Name<'_> {
        self.spell(&self[id])
    }

    pub(crate) fn names(&self, list: List<Identifier>) -> impl Iterator<Item = Name<'_>> + Clone {
        self[list].iter().map(|it| self.spell(it))
    }

    pub(crate) fn all_names(&self) -> impl Iterator<Item = Name<'_>> {
        self.identifiers.iter().map(|it| self.spell(it))
    }

    fn spell(&self, &Identifier { range }: &Identifier) -> Name<'_> {
        Name { text: &self.text[range], range }
    }

    /// For a tree that was lowered long ago. A walk would wait for one arena after another; these reads overlap.
    pub(crate) fn prefetch(&self) {
        black_box(self.text.bytes().next());
        black_box(self.identifiers.first().map(|it| it.range));
        black_box(self.exprs.first().map(|it| it.range));
        black_box(self.arguments.first().copied());
        black_box(self.attributes.first().map(|it| it.range));
        black_box(self.stmts.first().map(|it| it.range));
        black_box(self.statements.first().copied());
    }
}

/// Where a [`Name`] is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Identifier {
    pub range: TextRange,
}

/// An identifier. Its text is empty where the source lacks one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub range: TextRange,
}

/// `@name(arguments)`, whatever the name. `@if`, `@elif` and `@else` become [`Condition`]s instead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Attribute {
    pub name: NameId,
    /// `None` without parentheses. A diagnostic rule `a.b` is an [`ExprKind::Member`].
    pub arguments: Option<List<ExprId>>,
    pub range: TextRange,
}

/// A module-scope declaration, without a function's body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub tree: Tree,
    pub attributes: Attributes,
    pub kind: DeclarationKind,
    /// From the keyword to the end, or to the end of a function's header.
    pub range: TextRange,
    /// A syntax error lies in it, so members, parameters or attributes may be lost.
    pub is_broken: bool,
}

impl Declaration {
    pub(crate) fn name(&self) -> Option<Name<'_>> {
        let name = match &self.kind {
            DeclarationKind::Variable(variable) => variable.name,
            DeclarationKind::Alias { name, .. } | DeclarationKind::Struct { name, .. } => *name,
            DeclarationKind::Function(function) => function.name,
            _ => return None,
        };
        Some(self.tree.name(name))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum DeclarationKind {
    Variable(Variable),
    Alias {
        name: NameId,
        ty: ExprId,
    },
    Struct {
        name: NameId,
        members: Vec<Field>,
    },
    Function(Function),
    ConstAssert(ExprId),
    Enable(List<Identifier>),
    Requires(List<Identifier>),
    /// `diagnostic(severity, rule);`, with the same arguments as the attribute.
    Diagnostic(List<ExprId>),
    /// WESL's `import` or naga_oil's `#import`, with its braces multiplied out.
    Import(Vec<Import>),
    Error,
}

/// One leaf of an import: `a::b::c as d`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Import {
    /// Never empty. The first segment keeps its quotes if it is a file's path.
    pub path: Vec<NameId>,
    pub alias: Option<NameId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VariableKind {
    Const,
    Override,
    Let,
    Var,
}

/// A `const`, `override`, `let` or `var`, at module scope or in a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variable {
    pub kind: VariableKind,
    /// The address space and access mode of a `var`, as written.
    pub template: List<ExprId>,
    pub name: NameId,
    pub ty: Option<ExprId>,
    /// Always there for `const` and `let`, if only as an error.
    pub initializer: Option<ExprId>,
}

/// A struct's member or a function's parameter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Field {
    pub condition: Condition,
    pub attributes: Attributes,
    pub name: NameId,
    pub ty: ExprId,
    pub range: TextRange,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Function {
    pub name: NameId,
    pub parameters: Vec<Field>,
    pub result_attributes: Attributes,
    pub result: Option<ExprId>,
    /// The attributes between the header and the body's `{`.
    pub body_attributes: Attributes,
    /// The module whose `virtual fn` this replaces, in naga_oil's `override fn module::name`.
    pub overrides: List<Identifier>,
}

/// A function's body, from `{` to `}`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Body {
    pub tree: Tree,
    pub block: Block,
    /// A syntax error lies in it, so statements may be lost.
    pub is_broken: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Block {
    pub attributes: Attributes,
    /// Without empty statements. The statements of `@if(A) { ... }` are spliced in, as they open no scope.
    pub statements: List<StmtId>,
    /// From `{` to `}`.
    pub range: TextRange,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Stmt {
    /// The flags under which it exists, beyond those of the statement around it.
    pub condition: Condition,
    /// Those before its keyword, allowed there or not. A compound statement's are in its [`Block`].
    pub attributes: Attributes,
    pub kind: StmtKind,
    /// Without the attributes and the `;`.
    pub range: TextRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StmtKind {
    Block(Block),
    Variable(Variable),
    /// `target = value`, or `target += value` and its like.
    Assign {
        target: ExprId,
        operator: Option<BinaryOperator>,
        operator_range: TextRange,
        value: ExprId,
    },
    /// `_ = value`.
    Phony(ExprId),
    Increment(ExprId),
    Decrement(ExprId),
    /// Holds an [`ExprKind::Call`].
    Call(ExprId),
    /// `if`, each `else if`, and the last `else`.
    If {
        branches: List<Branch>,
        otherwise: Option<Block>,
    },
    Switch {
        selector: ExprId,
        body_attributes: Attributes,
        cases: List<Case>,
    },
    /// The `continuing` block sees the declarations of `body`, whose range covers it.
    Loop {
        body: Block,
        continuing: Option<Block>,
    },
    For {
        initializer: Option<StmtId>,
        test: Option<ExprId>,
        update: Option<StmtId>,
        body: Block,
    },
    While {
        test: ExprId,
        body: Block,
    },
    Return(Option<ExprId>),
    Break,
    /// The parser takes it anywhere; it belongs at the end of a `continuing` block.
    BreakIf(ExprId),
    Continue,
    Discard,
    ConstAssert(ExprId),
    /// A statement that did not parse. Holds the expression that it began with, as in a half-typed `light.`.
    Error(Option<ExprId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Branch {
    pub test: ExprId,
    pub body: Block,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Case {
    pub condition: Condition,
    /// A `default` clause has the one selector [`Selector::Default`].
    pub selectors: List<Selector>,
    pub body: Block,
    pub range: TextRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selector {
    Default(TextRange),
    Value(ExprId),
}

/// A value, a type or an enumerant: the grammar does not tell them apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub range: TextRange,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ExprKind {
    Literal(Literal),
    Path(Path),
    /// `callee` is an [`ExprKind::Path`].
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    Parenthesized(ExprId),
    Unary {
        operator: UnaryOperator,
        operand: ExprId,
    },
    Binary {
        operator: BinaryOperator,
        left: ExprId,
        right: ExprId,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Member {
        base: ExprId,
        name: NameId,
    },
    /// naga_oil's `#{NAME}` or `#NAME`: a constant from the host, of unknown type and value.
    HostValue(NameId),
    /// An operand or argument inside `#ifdef`. Its type says nothing of other variants, and a call that has one as an
    /// argument has no fixed number of arguments.
    Conditional {
        condition: Condition,
        value: ExprId,
    },
    Error,
}

/// `name`, `name<template>` or `module::name`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Path {
    pub qualifiers: List<Identifier>,
    pub name: NameId,
    pub template: List<ExprId>,
}

/// A literal that fits its type; one that does not is an [`ExprKind::Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literal {
    Bool(bool),
    /// A `lu` literal holds the bits of a `u64`.
    Int(i64, IntSuffix),
    /// The bits of an `f64`, not yet rounded to the suffix's type.
    Float(u64, FloatSuffix),
}

/// `li` and `lu` are naga's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum IntSuffix {
    None,
    I32,
    U32,
    I64,
    U64,
}

/// `lf` is naga's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FloatSuffix {
    None,
    F16,
    /// `h` after a hexadecimal number, which naga does not take.
    HexadecimalF16,
    F32,
    F64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOperator {
    Negate,
    Not,
    Complement,
    Dereference,
    AddressOf,
}

impl UnaryOperator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
            Self::Complement => "~",
            Self::Dereference => "*",
            Self::AddressOf => "&",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    LogicalAnd,
    LogicalOr,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOperator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::LogicalAnd => "&&",
            Self::LogicalOr => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }
}
