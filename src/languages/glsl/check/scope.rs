//! What has been declared, at file scope and in the blocks around the checker.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::stage_io::Slots;
use super::{Checker, Local, Referent};
use crate::languages::SymbolKind;
use crate::languages::c_family::{Loc, Name, Symbol, Token};
use crate::languages::glsl::types::{Function, Qualifiers, Storage, Struct, Type, Variable};

/// What a name can mean.
#[derive(Clone, Debug)]
pub(crate) enum Entity {
    Variable(Arc<Variable>, SymbolKind),
    /// Of a block without an instance name, whose variable is nameless.
    Member(Arc<Variable>, Arc<Struct>, usize),
    Type(Type, Name),
    /// A block's own name, which is neither a type nor a value.
    Block(Arc<Struct>),
    Function(Arc<Function>),
    /// A default precision, under a name that no text can spell.
    Precision,
}

impl Entity {
    pub(crate) fn name(&self) -> Option<&Name> {
        Some(match self {
            Self::Variable(variable, _) => &variable.name,
            Self::Member(_, block, index) => &block.members[*index].name,
            Self::Type(_, name) => name,
            Self::Block(block) => &block.name,
            Self::Function(function) => &function.name,
            Self::Precision => return None,
        })
    }

    pub(crate) fn referent(&self) -> Referent {
        match self {
            Self::Variable(variable, kind) => Referent::Variable(variable.clone(), *kind),
            Self::Member(_, block, index) => Referent::Member(block.clone(), *index),
            Self::Type(Type::Struct(declared), _) | Self::Block(declared) => Referent::Struct(declared.clone()),
            Self::Type(ty, _) => Referent::Type(ty.clone()),
            Self::Function(function) => Referent::Function(function.clone()),
            Self::Precision => Referent::Type(Type::Unknown),
        }
    }
}

/// A declaration at file scope.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    /// Also a block's instance, which may be nameless.
    Variable(Arc<Variable>),
    /// Also a block.
    Struct(Arc<Struct>),
    /// With the number of its body.
    Function(Arc<Function>, Option<usize>),
}

/// A function's body, which is parsed and checked by itself.
#[derive(Clone, Debug)]
pub(crate) struct LateBody {
    pub function: Arc<Function>,
    pub tokens: Arc<[Token]>,
    /// How many global names it sees.
    pub position: usize,
}

/// The declarations of one signature.
#[derive(Clone, Debug)]
pub(crate) struct Overloaded {
    pub first: Arc<Function>,
    pub body: Option<usize>,
}

/// An item that `layout(...) in;` or `layout(...) out;` has set.
#[derive(Clone, Debug)]
pub(super) struct StageSetting {
    pub storage: Storage,
    pub item: Name,
    pub value: Option<u32>,
    pub position: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Globals {
    /// In the order of the text.
    pub(super) entities: Vec<(Symbol, Entity)>,
    /// The positions of each name's meanings among those.
    names: FxHashMap<Symbol, SmallVec<[usize; 2]>>,
    pub items: Vec<Item>,
    pub overloads: Vec<Overloaded>,
    pub bodies: Vec<LateBody>,
    /// The blocks of buffer references.
    pub references: FxHashMap<Symbol, Arc<Struct>>,
    /// From `layout(...) uniform;` and its kin.
    pub(super) defaults: FxHashMap<Storage, Qualifiers>,
    pub(super) settings: Vec<StageSetting>,
    pub(super) slots: Slots,
    /// The specialization constant that has each number.
    pub(super) constant_ids: FxHashMap<u32, Name>,
    /// Of each buffer of transform feedback.
    pub(super) feedback_strides: FxHashMap<u32, u32>,
    /// How often a stride has been stated.
    pub(super) stated_strides: usize,
    pub(super) lost_words: FxHashSet<Symbol>,
    /// An include is missing, so any name may have been declared.
    pub(super) lacks_text: bool,
}

impl Globals {
    pub(super) fn new(lost_words: FxHashSet<Symbol>, lacks_text: bool) -> Self {
        Self { lost_words, lacks_text, ..Self::default() }
    }

    /// A side that is not declared is 1, and one with an id is the pipeline's to set.
    pub(crate) fn workgroup_size(&self) -> crate::reflect::WorkgroupSize {
        let setting = |item: &str| self.settings.iter().rfind(|setting| setting.item.text == item);
        ["local_size_x", "local_size_y", "local_size_z"].map(|item| match setting(item) {
            _ if setting(&format!("{item}_id")).is_some() || setting("local_size_variable").is_some() => None,
            Some(stated) => stated.value.map(u64::from),
            None if self.lacks_text => None,
            None => Some(1),
        })
    }

    /// It grows with each declaration that bears on code which does not name it.
    pub(super) fn setting_count(&self) -> usize {
        self.settings.len() + self.defaults.values().map(|defaults| defaults.layout.len()).sum::<usize>()
    }

    /// It grows with each declaration that takes what no other may have.
    pub(super) fn claim_count(&self) -> usize {
        self.slots.len() + self.constant_ids.len() + self.stated_strides + self.references.len()
    }

    /// The latest first.
    pub(crate) fn meanings(&self, name: &str, position: usize) -> impl Iterator<Item = &Entity> {
        let all = self.names.get(name).map_or(&[][..], SmallVec::as_slice);
        all[..all.partition_point(|own| *own < position)].iter().rev().map(|own| &self.entities[*own].1)
    }

    /// The latest meaning of each name.
    pub(crate) fn visible(&self, position: usize) -> impl Iterator<Item = &Entity> {
        self.names.keys().filter_map(move |name| self.meanings(name, position).next())
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Arc<Variable>> {
        self.items.iter().filter_map(|item| if let Item::Variable(variable) = item { Some(variable) } else { None })
    }

    pub(crate) fn structs(&self) -> impl Iterator<Item = &Arc<Struct>> {
        self.items.iter().filter_map(|item| if let Item::Struct(declared) = item { Some(declared) } else { None })
    }

    /// The struct or block whose members a value of this type has.
    pub(crate) fn members_of<'a>(&'a self, ty: &'a Type) -> Option<&'a Arc<Struct>> {
        if let Type::Reference(name) = ty { self.references.get(name) } else { ty.as_struct() }
    }
}

pub(super) struct Scope {
    pub names: FxHashMap<Symbol, Entity>,
    pub loc: Loc,
}

impl Checker<'_> {
    pub(super) fn is_global(&self) -> bool {
        self.scopes.is_empty()
    }

    pub(super) fn scoped(&mut self, loc: Loc, check: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope { names: FxHashMap::default(), loc });
        check(self);
        self.scopes.pop();
    }

    pub(super) fn local(&self, name: &str) -> Option<&Entity> {
        self.scopes.iter().rev().find_map(|scope| scope.names.get(name))
    }

    pub(super) fn look_up(&self, name: &str) -> Option<&Entity> {
        self.local(name).or_else(|| self.globals.meanings(name, self.position).next())
    }

    pub(super) fn in_this_scope(&self, name: &str) -> Option<&Entity> {
        match self.scopes.last() {
            Some(scope) => scope.names.get(name),
            None => self.globals.meanings(name, self.position).next(),
        }
    }

    /// Without any check.
    pub(super) fn insert(&mut self, name: &str, entity: Entity) {
        let Some(scope) = self.scopes.last_mut() else {
            let globals = self.globals.to_mut();
            globals.names.entry(name.into()).or_default().push(globals.entities.len());
            globals.entities.push((name.into(), entity));
            return;
        };
        if let (Some(facts), Some(name)) = (&mut self.report.facts, entity.name()) {
            facts.locals.push(Local { name: name.clone(), entity: entity.clone(), scope: scope.loc });
        }
        scope.names.insert(name.into(), entity);
    }

    pub(super) fn add_item(&mut self, item: Item) {
        if self.is_global() {
            self.globals.to_mut().items.push(item);
        }
    }

    /// The last of some items that a stage's layout has set above.
    pub(super) fn setting(&self, storage: Storage, is_wanted: impl Fn(&str) -> bool) -> Option<&StageSetting> {
        let mut seen = self.globals.settings.iter().filter(|setting| setting.position < self.position);
        seen.rfind(|setting| setting.storage == storage && is_wanted(&setting.item.text))
    }
}
