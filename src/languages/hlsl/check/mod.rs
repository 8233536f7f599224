//! Types and judges declarations and bodies.
//!
//! A checker holds nothing that outlives its query. It works out what a declaration means from the syntax when it first
//! needs it, with its reports muted: whoever checks that declaration reports them. A template is the same syntax read
//! with its arguments, or with none, and then all that depends on them is unknown.

pub mod accesses;
mod arguments;
mod attributes;
mod calls;
mod conversions;
mod declarations;
mod deduction;
mod display;
mod expressions;
pub mod facts;
mod intrinsics;
mod lookup;
mod members;
mod operators;
mod statements;
mod templates;
mod types;
mod variables;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::accesses::Accesses;
pub use self::calls::Signature;
use self::facts::{Facts, Restricted, Summary};
pub use self::lookup::Entity;
use self::lookup::Locals;
pub use self::members::Fields;
use self::statements::Flow;
use super::options::Options;
use super::syntax::ast::{Decl, DeclId, Tree};
use super::types::{Instance, Item, Type, Value};
use crate::base::diagnostic::Rule;
use crate::languages::Census;
use crate::languages::c_family::{Diagnostic, Loc};

/// How long a chain of declarations that need each other is followed.
const MAX_DEPTH: u32 = crate::base::system::depth_limit(200, 96);
/// How many instances of templates one checker works out.
const MAX_INSTANCES: u32 = 100_000;

/// A checked expression.
#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
    place: Place,
    /// The use, among the summary's, of the global that it is a part of.
    origin: Option<usize>,
}

/// Whether and where a value can be written.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Temporary,
    /// Only one thread sees it.
    Private,
    /// Or we cannot tell.
    Shared,
    /// With the reason, as it follows "it".
    ReadOnly(&'static str),
}

impl Operand {
    fn new(ty: Type) -> Self {
        let place = if ty.is_known() { Place::Temporary } else { Place::Shared };
        Self { ty, value: Value::Unknown, place, origin: None }
    }

    fn constant(ty: Type, value: Value) -> Self {
        Self { value, ..Self::new(ty) }
    }

    fn is_writable(&self) -> bool {
        matches!(self.place, Place::Private | Place::Shared) || !self.ty.is_known()
    }
}

/// Where names are looked up from.
#[derive(Clone)]
struct Scope {
    owner: DeclId,
    instance: Instance,
    /// The first declaration that is not seen.
    horizon: DeclId,
    /// In a body, all members of the structs around it are seen.
    is_body: bool,
    sees_locals: bool,
}

#[derive(Default)]
struct Memo {
    variables: FxHashMap<Item, Operand>,
    types: FxHashMap<Item, Type>,
    signatures: FxHashMap<Item, Rc<Signature>>,
    bases: FxHashMap<Item, Rc<[Type]>>,
    counts: FxHashMap<Item, Option<u64>>,
    holds_objects: FxHashMap<Item, bool>,
    extents: FxHashMap<Item, Option<(u64, u64)>>,
    instances: FxHashMap<Item, Option<Item>>,
    namespaces: FxHashMap<DeclId, Option<DeclId>>,
}

pub struct Checker<'a> {
    unit: &'a Tree,
    /// The declarations of the body that is checked.
    body: &'a Tree,
    pub options: &'a Options,
    /// What DXC warns of is an error.
    pub has_fatal_warnings: bool,
    scope: Scope,
    locals: Locals,
    flow: Flow,
    memo: Memo,
    depth: u32,
    instances: u32,
    /// Nothing is reported or noted.
    is_muted: bool,
    /// In a statement that did not parse. Facts are noted, but nothing is reported.
    is_in_broken: bool,
    /// Behind a condition that is constant and false.
    is_dead: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// How many names were not found, and pass only because text that did not parse may declare them.
    pub excused_names: usize,
    pub census: Census,
    pub summary: Summary,
    /// Each place of what the summary lists as restricted.
    pub restricted: Vec<(Restricted, Loc)>,
    /// Only for the order of Direct3D's registers.
    pub accesses: Option<Accesses>,
    /// Only for the editor.
    pub facts: Option<Facts>,
}

impl<'a> Checker<'a> {
    pub fn new(unit: &'a Tree, body: &'a Tree, options: &'a Options) -> Self {
        let horizon = DeclId::FIRST_LOCAL;
        Self {
            unit,
            body,
            options,
            has_fatal_warnings: options.has_fatal_warnings,
            scope: Scope {
                owner: DeclId::ROOT,
                instance: Instance::default(),
                horizon,
                is_body: false,
                sees_locals: false,
            },
            locals: Locals::default(),
            flow: Flow::default(),
            memo: Memo::default(),
            depth: 0,
            instances: 0,
            is_muted: false,
            is_in_broken: false,
            is_dead: false,
            diagnostics: Vec::new(),
            excused_names: 0,
            census: Census::default(),
            summary: Summary::default(),
            restricted: Vec::new(),
            accesses: None,
            facts: None,
        }
    }

    fn tree_of(&self, id: DeclId) -> &'a Tree {
        if id.is_local() { self.body } else { self.unit }
    }

    pub fn decl(&self, id: DeclId) -> &'a Decl {
        &self.tree_of(id)[id]
    }

    /// All declarations of its name in its scope.
    pub fn namesakes(&self, id: DeclId) -> &'a [DeclId] {
        let decl = self.decl(id);
        self.tree_of(id).named(decl.parent, &decl.name.text)
    }

    /// The declaration and all that it lies in, from the inside out.
    pub fn ancestors(&self, id: DeclId) -> impl Iterator<Item = DeclId> + use<'a> {
        let (unit, body) = (self.unit, self.body);
        let parent = move |&id: &DeclId| {
            (id != DeclId::ROOT).then(|| if id.is_local() { body[id].parent } else { unit[id].parent })
        };
        std::iter::successors(Some(id), parent)
    }

    /// Whether it is, or lies in, a template that has parameters.
    pub fn is_in_template(&self, id: DeclId) -> bool {
        self.ancestors(id).any(|outer| !self.decl(outer).template_parameters().is_empty())
    }

    /// Runs `work` where the item is declared.
    fn at<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_local = item.decl.is_local();
        let horizon = if is_local { self.scope.horizon } else { item.decl };
        let (owner, instance) = (item.decl, item.instance.clone());
        let outer = std::mem::replace(
            &mut self.scope,
            Scope { owner, instance, horizon, is_body: is_local, sees_locals: is_local },
        );
        let result = work(self);
        self.scope = outer;
        result
    }

    fn muted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        let result = work(self);
        self.is_muted = was_muted;
        result
    }

    /// Runs `work` where another item is declared, and reports nothing. `None` past the limit of depth.
    fn elsewhere<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = self.muted(|checker| checker.at(item, work));
        self.depth -= 1;
        Some(result)
    }

    /// Whether declarations and macros that bear on this place may be out of sight.
    fn lacks_headers(&self) -> bool {
        self.options.lacks_headers && (self.scope.horizon.0 >= self.unit.sure_count || !self.scope.instance.is_empty())
    }

    fn is_reporting(&self) -> bool {
        !self.is_muted && !self.is_in_broken
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Type {
        if self.is_reporting() {
            self.diagnostics.push(diagnostic);
        }
        Type::Error
    }

    fn error(&mut self, rule: &'static Rule, loc: Loc, message: impl Into<String>) -> Type {
        self.report(Diagnostic::new(rule, loc, message))
    }
}
