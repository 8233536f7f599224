//! The resources that a unit declares, before any has a place.

use rustc_hash::FxHashMap;

use crate::base::db::{Db, File};
use crate::compilation::stage_of_profile;
use crate::languages::c_family::Symbol;
use crate::languages::hlsl::builtins::Class;
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::check::facts::Use;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind, Register};
use crate::languages::hlsl::types::{Item, Length, Type};
use crate::languages::hlsl::unit::{Unit, parse_unit};
use crate::reflect::Stage;
use crate::reflect::binding::{Binding, MAX_RESOURCES};

/// The buffer of all globals that are plain data.
pub const GLOBALS: &str = "$Globals";
/// How deep structs that hold resources are looked into.
const MAX_DEPTH: usize = 16;

#[derive(Clone, PartialEq, Eq)]
pub struct Declared {
    pub name: String,
    /// The variable or the buffer. For `$Globals`, its first member.
    pub decl: DeclId,
    /// The namespace or the buffer that it lies in.
    pub owner: DeclId,
    /// The fields that lead to it from a variable that is a struct.
    pub path: Vec<Symbol>,
    pub letter: char,
    pub kind: &'static str,
    pub class: Option<&'static Class>,
    pub length: Length,
    pub register: Option<Register>,
    /// The variables through which it is used.
    pub variables: Vec<DeclId>,
}

impl Declared {
    pub fn is_globals(&self) -> bool {
        self.name == GLOBALS
    }

    /// With no place yet.
    pub fn row(&self) -> Binding {
        let count = match self.length {
            Length::Fixed(count) => Some(count),
            _ => None,
        };
        Binding { name: self.name.clone(), count, kind: self.kind, ..Binding::default() }
    }
}

/// Finds resources by the variables through which they are used.
pub struct Index<'a> {
    declared: &'a [Declared],
    by_variable: FxHashMap<DeclId, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(declared: &'a [Declared]) -> Self {
        let mut by_variable: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (position, resource) in declared.iter().enumerate() {
            resource.variables.iter().for_each(|&variable| by_variable.entry(variable).or_default().push(position));
        }
        Self { declared, by_variable }
    }

    pub fn touched_by(&self, used: &Use) -> impl Iterator<Item = usize> {
        let all = self.by_variable.get(&used.variable).into_iter().flatten().copied();
        all.filter(|&position| self.declared[position].path.iter().zip(&used.path).all(|(own, other)| own == other))
    }
}

/// Whether Vulkan holds it somewhere else than in a descriptor set.
pub fn has_no_descriptor(unit: &Unit, id: DeclId) -> bool {
    let homes = ["vk::push_constant", "vk::constant_id", "vk::shader_record_ext", "vk::shader_record_nv"];
    unit.options.is_spirv && homes.iter().any(|name| unit.tree[id].attribute(name).is_some())
}

/// Whether the declaration is a variable that takes room in a constant buffer.
pub fn is_data(checker: &mut Checker<'_>, id: DeclId) -> bool {
    if !checker.is_uniform(id) {
        return false;
    }
    let ty = checker.value_of(&Item::plain(id)).ty;
    ty != Type::String && has_data(checker, &ty, &mut 1024)
}

/// `budget` counts the structs that may still be looked into.
fn has_data(checker: &mut Checker<'_>, ty: &Type, budget: &mut u32) -> bool {
    match ty.innermost() {
        Type::Struct(item) if checker.holds_objects(ty) && *budget > 0 => {
            *budget -= 1;
            checker.fields(item).unwrap_or_default().all.iter().any(|field| {
                let ty = checker.value_of(field).ty;
                has_data(checker, &ty, budget)
            })
        }
        other => other.as_object().is_none(),
    }
}

/// The members of `$Globals`.
pub fn loose_globals(unit: &Unit, checker: &mut Checker<'_>) -> Vec<DeclId> {
    let variables = unit.tree.all().filter(|(_, decl)| unit.tree[decl.parent].kind == DeclKind::Namespace);
    variables.map(|(id, _)| id).filter(|&id| is_data(checker, id) && !has_no_descriptor(unit, id)).collect()
}

/// In the order of the text.
#[salsa::tracked(returns(deref))]
pub fn declared(db: &dyn Db, main: File) -> Vec<Declared> {
    let unit = parse_unit(db, main);
    let (mut checker, mut all) = (unit.checker(), Vec::new());
    let globals = loose_globals(unit, &mut checker);
    for (id, decl) in unit.tree.all() {
        let blank = || Declared {
            name: decl.name.text.to_string(),
            decl: id,
            owner: decl.parent,
            path: Vec::new(),
            letter: 'b',
            kind: "constant-buffer",
            class: None,
            length: Length::Fixed(1),
            register: None,
            variables: vec![id],
        };
        if globals.first() == Some(&id) {
            all.push(Declared { name: GLOBALS.into(), variables: globals.clone(), ..blank() });
        }
        match decl.kind {
            DeclKind::Buffer { is_texture } => {
                let (letter, kind) = if is_texture { ('t', "texture-buffer") } else { ('b', "constant-buffer") };
                let variables = decl.children.iter().copied().filter(|&member| is_data(&mut checker, member)).collect();
                all.push(Declared { letter, kind, register: register_for(unit, id, letter), variables, ..blank() });
            }
            DeclKind::Variable(_) if checker.is_uniform(id) => {
                let ty = checker.value_of(&Item::plain(id)).ty;
                if unit.options.is_spirv && decl.attribute("vk::push_constant").is_some() {
                    all.push(Declared { kind: "push-constant", ..blank() });
                } else {
                    add_objects(unit, &mut checker, &ty, blank(), &mut all);
                }
            }
            _ => {}
        }
    }
    all
}

fn add_objects(unit: &Unit, checker: &mut Checker<'_>, ty: &Type, mut outer: Declared, all: &mut Vec<Declared>) {
    outer.length = match (outer.length, ty.total_length()) {
        (Length::Fixed(outer), Length::Fixed(own)) => Length::Fixed(outer.saturating_mul(own)),
        (Length::Fixed(_), other) | (other, _) => other,
    };
    match ty.innermost() {
        Type::Object(object) if let Some(letter) = object.class.register => {
            let applies = |it: &Register| {
                outer.path.is_empty() || unit.options.is_spirv || it.slot.is_none_or(|(own, _)| own == letter)
            };
            let register = register_for(unit, outer.decl, letter).filter(applies);
            all.push(Declared { letter, kind: object.class.kind, class: Some(object.class), register, ..outer });
        }
        Type::Struct(item)
            if checker.holds_objects(ty) && outer.path.len() < MAX_DEPTH && (all.len() as u64) < MAX_RESOURCES =>
        {
            for field in checker.fields(item).unwrap_or_default().all {
                let (name, ty) = (unit.tree[field.decl].name.text.clone(), checker.value_of(&field).ty);
                let inner = Declared {
                    name: format!("{}.{name}", outer.name),
                    path: [&outer.path[..], &[name]].concat(),
                    ..outer.clone()
                };
                add_objects(unit, checker, &ty, inner, all);
            }
        }
        _ => {}
    }
}

/// Of several, the one with the right letter, and the one for the stage that is compiled.
fn register_for(unit: &Unit, id: DeclId, letter: char) -> Option<Register> {
    let stage_of = |profile: Symbol| stage_of_profile(&profile).and_then(Stage::named);
    let applies = |register: &&Register| {
        register.profile.as_ref().is_none_or(|profile| stage_of(profile.clone()) == unit.options.stage)
    };
    let all = unit.tree[id].registers().filter(applies);
    all.max_by_key(|register| (register.slot.is_some_and(|(own, _)| own == letter), register.profile.is_some()))
        .cloned()
}
