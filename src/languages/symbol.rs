//! Names, and what they mean.

use smol_str::SmolStr;

use crate::base::db::Span;
use crate::reflect::StructInfo;
use crate::reflect::binding::Binding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    Module,
    Struct,
    Interface,
    Enum,
    EnumMember,
    /// An alias, a built-in type, or a SPIR-V type.
    Type,
    TypeParameter,
    Field,
    Function,
    Method,
    Parameter,
    Local,
    Global,
    Constant,
    Macro,
    Label,
    Attribute,
    Keyword,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: SmolStr,
    pub kind: SymbolKind,
    /// The name in its declaration, which is the symbol's identity: for one that is declared twice, as a prototype or
    /// under two conditions, always the same of the two. `None` for a built-in. A file's is an empty span at its start.
    pub declaration: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declaration,
    Read,
    Write,
    Call,
    Import,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// Exactly the name. Rename leaves it alone if its text is not the symbol's name, as with an alias or a macro.
    pub span: Span,
    pub symbol: Symbol,
    pub role: Role,
}

#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Of the name that is described.
    pub span: Option<Span>,
    /// Source code: the declaration with its type and, for a constant, its value.
    pub signature: String,
    /// Plain text: the doc comment, or our description of a built-in.
    pub docs: Option<String>,
    /// Sentences of ours, such as why a parameter has no binding.
    pub notes: Vec<String>,
    /// Of the struct, the member's struct or the buffer's content, under each set of rules that it is used with.
    pub layouts: Vec<StructInfo>,
    /// The member of those layouts that is meant.
    pub member: Option<SmolStr>,
    pub bindings: Vec<Binding>,
    /// The name in the declaration of its type.
    pub type_declaration: Option<Span>,
    /// The interfaces that it conforms to or the requirements that it meets, by the names in their declarations.
    pub implements: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    pub name: SmolStr,
    pub kind: SymbolKind,
    /// Such as its type.
    pub detail: Option<String>,
    pub name_span: Span,
    /// The whole declaration, with the hole of its body.
    pub span: Span,
    pub children: Vec<OutlineItem>,
}
