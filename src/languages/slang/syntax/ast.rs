//! The grammar's tree, over preprocessed tokens, in arenas.
//!
//! A file's declarations are one [`Ast`], and each function body is another, parsed late. Ids belong to the `Ast` that
//! they came from. Types are expressions, since the grammar cannot tell them apart. A tree's depth is
//! limited (see [`MAX_DEPTH`]), so a walk over one may recurse.

use std::ops::Index;

pub(super) use crate::languages::c_family::{BinaryOp, IntType, Literal, Loc, Name, Symbol};

/// The longest chain of operators, or of `else if`.
pub(crate) const MAX_DEPTH: u32 = crate::base::system::depth_limit(2048, 320);

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Ast {
    pub decls: Vec<Decl>,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    /// The declarations at file scope, in order. Empty for a body.
    pub top_level: Vec<DeclId>,
}

macro_rules! arena_id {
    ($id:ident, $node:ident, $arena:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $id(pub u32);

        impl Index<$id> for Ast {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$arena[id.0 as usize]
            }
        }
    };
}

arena_id!(DeclId, Decl, decls);
arena_id!(ExprId, Expr, exprs);
arena_id!(StmtId, Stmt, stmts);

/// A function body that is not parsed yet, numbered within its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BodyId(pub u32);

pub(crate) type List<T> = Box<[T]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decl {
    pub kind: DeclKind,
    /// An operator is named by its token (`+`, `()`); others by their keyword (`__init`, `__subscript`, `get`).
    pub name: Name,
    /// From the first modifier to the end of the header.
    pub loc: Loc,
    /// The last token.
    pub end: Loc,
    /// The declaration that holds this one as a member, parameter, generic parameter or accessor.
    pub parent: Option<DeclId>,
    pub modifiers: Modifiers,
    /// From `<...>` or `__generic<...>`, and `where`.
    pub generics: Option<Box<Generics>>,
    /// Only in the standard library. Elsewhere, comments are read from the source tree.
    pub doc: Option<Symbol>,
    /// A syntax error lies in this declaration, so parts of it (members, parameters) may be missing.
    pub is_broken: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DeclKind {
    /// A global, field or local. `float a, b[2];` is two of these, which share the expression `float`.
    Variable(Variable),
    Parameter(Variable),
    Function(Function),
    Property {
        ty: ExprId,
        accessors: List<DeclId>,
    },
    /// A struct, class, interface or enum.
    Aggregate {
        kind: AggregateKind,
        bases: List<ExprId>,
        members: List<DeclId>,
    },
    EnumCase {
        value: Option<ExprId>,
    },
    Extension {
        target: ExprId,
        bases: List<ExprId>,
        members: List<DeclId>,
    },
    /// `cbuffer Name { ... }` and its kin. Without an instance name, its members are in the enclosing scope.
    Buffer {
        kind: BufferKind,
        members: List<DeclId>,
        instance: Option<Name>,
    },
    /// `typedef` and `typealias`.
    Alias {
        ty: ExprId,
    },
    AssociatedType {
        bounds: List<ExprId>,
    },
    /// A generic's type parameter, or a global `type_param`.
    TypeParameter {
        bounds: List<ExprId>,
        default: Option<ExprId>,
        is_pack: bool,
    },
    /// `let N : int`, `int N`, or a global `__generic_value_param`.
    ValueParameter {
        ty: Option<ExprId>,
        default: Option<ExprId>,
        is_pack: bool,
    },
    /// `namespace a.b { }` is one inside another.
    Namespace {
        members: List<DeclId>,
    },
    /// `using namespace a.b;` or `using a.b;`.
    Using {
        target: ExprId,
    },
    /// `import a.b_c;` is named `a.b_c`; `import "a/b.slang";` is named `a/b.slang`, and is quoted.
    Reference {
        kind: ReferenceKind,
        is_quoted: bool,
    },
    /// Parsed, and of no meaning to us: `syntax`, `__require_capability`, `__constraint` and the like.
    Other,
    /// `attribute_syntax [name(parameters)] : Class;`
    AttributeSyntax {
        parameters: List<DeclId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    /// With the declarator folded in: `float a[2][3]` has `Index(Index(float, 3), 2)`. `None` if it is inferred.
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
    /// Declared with `let`.
    pub is_let: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    pub kind: FunctionKind,
    pub parameters: List<DeclId>,
    pub result: Option<ExprId>,
    pub throws: Option<ExprId>,
    pub body: Option<FunctionBody>,
    /// A subscript's `get`, `set` and `ref`. None at all means `get`, here and in a property.
    pub accessors: List<DeclId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FunctionBody {
    /// In a file's declarations.
    Late(BodyId),
    /// In another body: a method of a local struct.
    Parsed(StmtId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FunctionKind {
    Ordinary,
    Operator,
    Constructor,
    Subscript,
    Getter,
    Setter,
    RefAccessor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AggregateKind {
    Struct,
    Class,
    Interface,
    Enum,
    /// `enum class`
    ScopedEnum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BufferKind {
    /// `cbuffer`, or GLSL's `uniform Name { }`.
    Constant,
    /// `tbuffer`
    Texture,
    /// GLSL's `buffer Name { }`.
    Storage,
    /// GLSL's `in Name { }` and `out Name { }`.
    Varying,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ReferenceKind {
    Import,
    Include,
    Implementing,
    Module,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Generics {
    pub parameters: Vec<DeclId>,
    pub constraints: Vec<Constraint>,
    pub pack_counts: Vec<PackCount>,
}

/// `where countof(pack) == count`, or without a count `where nonempty(pack)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackCount {
    pub pack: Symbol,
    pub count: Option<ExprId>,
}

/// One clause of `where`. `where T : A, B` is two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constraint {
    pub kind: ConstraintKind,
    pub subject: ExprId,
    pub bound: ExprId,
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConstraintKind {
    /// `subject : bound`
    Conforms,
    /// `subject == bound`
    Equals,
    /// `subject(bound)`: the bound converts to the subject.
    Converts,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers {
    /// `static`, `const`, `in`, `out`, `uniform`, `public`, `row_major`, `__exported`, ... as written.
    pub keywords: Vec<Name>,
    pub attributes: Vec<Attribute>,
    pub semantics: Vec<Semantic>,
}

impl Modifiers {
    pub(crate) fn keyword(&self, keyword: &str) -> Option<&Name> {
        self.keywords.iter().find(|name| name.text == keyword)
    }

    pub(crate) fn has(&self, keyword: &str) -> bool {
        self.keyword(keyword).is_some()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.text == name)
    }
}

/// `[name(arguments)]`, `[[a::name(arguments)]]`, or one qualifier of GLSL's `layout(name = argument)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attribute {
    /// With `_` for `::`, since both spell one attribute: `vk_binding`. A qualifier is `layout_binding`.
    pub name: Name,
    pub arguments: List<ExprId>,
    pub loc: Loc,
}

/// What follows a `:` after a declarator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Semantic {
    /// `: SV_Target0`
    Named(Name),
    /// `: register(t3, space1)`
    Register { register: Name, space: Option<Name>, loc: Loc },
    /// `: packoffset(c1.y)`
    PackOffset { register: Name, component: Option<Name>, loc: Loc },
    /// One stage in `: read(stages)` or `: write(stages)`. An empty name ends each list.
    PayloadAccess(Name),
    /// `: 3`
    BitField { width: u64, loc: Loc },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub loc: Loc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ExprKind {
    /// A syntax error, already reported.
    Error,
    /// Parsed, and of a type that we do not judge: `spirv_asm { }`, `__dispatch_kernel(...)`, `functype(...) -> T`.
    Opaque(Symbol),
    /// `This` is a name.
    Name(Symbol),
    /// `::name`
    GlobalName(Symbol),
    This,
    Literal(Literal),
    Paren(ExprId),
    /// `base.name`, `base::name` or `base->name`. The name is empty while it is being typed.
    Member {
        base: ExprId,
        name: Name,
        access: Access,
    },
    /// `base<arguments>`
    Generic {
        base: ExprId,
        arguments: List<ExprId>,
    },
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    /// A subscript, or an array type; `T[]` has no indices.
    Index {
        base: ExprId,
        indices: List<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// `A & B` on interfaces is `BitAnd`.
    Binary {
        op: BinaryOp,
        op_loc: Loc,
        left: ExprId,
        right: ExprId,
    },
    /// `=`, or with an operator `+=` and its kin.
    Assign {
        op: Option<BinaryOp>,
        op_loc: Loc,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// `(ty) operand`
    Cast {
        ty: ExprId,
        operand: ExprId,
    },
    Is {
        value: ExprId,
        ty: ExprId,
    },
    As {
        value: ExprId,
        ty: ExprId,
    },
    /// `{ a, b }`
    InitializerList(List<ExprId>),
    /// `()`. As in C, `(a, b)` is the comma operator, before language version 2026.
    Tuple(List<ExprId>),
    /// `(parameters) => body`. An expression for a body is wrapped in a `Return`.
    Lambda {
        parameters: List<DeclId>,
        body: StmtId,
    },
    /// A keyword that takes operands: `sizeof`, `alignof`, `countof`, `try`, `no_diff`, `fwd_diff`, `bwd_diff`, `new`,
    /// `expand`, `each`, `__getAddress`, ...
    Keyword {
        keyword: Symbol,
        operands: List<ExprId>,
    },
    /// `T*`
    Pointer(ExprId),
    /// A type with keywords, where no declaration takes them: `RWTexture2D<unorm float4>`.
    Modified {
        keywords: List<Name>,
        ty: ExprId,
    },
    /// The type declared in place by `struct S { } s;`. It is also listed just before the variable.
    Declared(DeclId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Dot,
    Scope,
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    Dereference,
    AddressOf,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    /// Also the name of the function that overloads it.
    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not => "!",
            Self::BitNot => "~",
            Self::Dereference => "*",
            Self::AddressOf => "&",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub loc: Loc,
    /// `[unroll]` and its kin. A declaration holds its own.
    pub attributes: List<Attribute>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StmtKind {
    /// A syntax error, already reported. It may have declared names, or returned.
    Error,
    Empty,
    /// `__intrinsic_asm` or `__GPU_FOREACH`. It may return.
    Opaque,
    /// `__requireCapability(names)`
    Require(List<ExprId>),
    Block(List<StmtId>),
    /// Declares into the enclosing block.
    Declare(List<DeclId>),
    Expr(ExprId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `if (let name = value)`: the variable holds what the optional value wraps.
    IfLet {
        variable: DeclId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    For {
        start: Option<StmtId>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// `$for (variable in Range(start, end))`
    CompileTimeFor {
        variable: DeclId,
        range: List<ExprId>,
        body: StmtId,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// The body is a block, with `Case` and `Default` among its statements.
    Switch {
        value: ExprId,
        body: StmtId,
    },
    Case(ExprId),
    Default,
    /// `__target_switch` or `__stage_switch`: a block for each run of cases.
    TargetSwitch(List<StmtId>),
    Labeled {
        label: Name,
        body: StmtId,
    },
    Break(Option<Name>),
    Continue,
    Return(Option<ExprId>),
    Discard,
    Defer(StmtId),
    Throw(ExprId),
    /// `do body catch (parameter) handler`
    Catch {
        body: StmtId,
        parameter: Option<DeclId>,
        handler: StmtId,
    },
}

impl Decl {
    /// The members of a type, extension, buffer or namespace; the accessors of a property or subscript.
    pub(crate) fn members(&self) -> &[DeclId] {
        match &self.kind {
            DeclKind::Aggregate { members, .. }
            | DeclKind::Extension { members, .. }
            | DeclKind::Buffer { members, .. }
            | DeclKind::Namespace { members } => members,
            DeclKind::Property { accessors, .. } | DeclKind::Function(Function { accessors, .. }) => accessors,
            _ => &[],
        }
    }

    pub(crate) fn parameters(&self) -> &[DeclId] {
        match &self.kind {
            DeclKind::Function(Function { parameters, .. }) | DeclKind::AttributeSyntax { parameters } => parameters,
            _ => &[],
        }
    }

    pub(crate) fn generic_parameters(&self) -> &[DeclId] {
        self.generics.as_ref().map_or(&[], |generics| &generics.parameters)
    }
}

impl ExprKind {
    /// Visits the expressions directly inside this one. Those in a lambda belong to its statements.
    pub(crate) fn for_each_operand(&self, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match self {
            Error | Opaque(_) | Name(_) | GlobalName(_) | This | Literal(_) | Lambda { .. } | Declared(_) => {}
            Paren(only) | Pointer(only) | Member { base: only, .. } => visit(*only),
            Unary { operand: only, .. } | Modified { ty: only, .. } => visit(*only),
            Generic { base, arguments: rest }
            | Call { callee: base, arguments: rest }
            | Index { base, indices: rest } => {
                visit(*base);
                rest.iter().copied().for_each(visit);
            }
            Binary { left, right, .. }
            | Assign { target: left, value: right, .. }
            | Cast { ty: left, operand: right }
            | Is { value: left, ty: right }
            | As { value: left, ty: right } => [*left, *right].into_iter().for_each(visit),
            Conditional { condition, then, otherwise } => [*condition, *then, *otherwise].into_iter().for_each(visit),
            InitializerList(all) | Tuple(all) | Keyword { operands: all, .. } => all.iter().copied().for_each(visit),
        }
    }
}

impl Ast {
    /// Every declaration, at any depth.
    pub(crate) fn all_decls(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        (0..).map(DeclId).zip(&self.decls)
    }
}
