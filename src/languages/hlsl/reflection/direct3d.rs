//! Direct3D's registers. DXC gives them only to the resources that an entry point uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::resources::{self, Declared, Index};
use crate::base::db::Db;
use crate::compilation::{self, Flags};
use crate::languages::hlsl::analysis::{Outcomes, order_of_uses};
use crate::languages::hlsl::check::accesses::Order;
use crate::languages::hlsl::program::{Reach, entries};
use crate::languages::hlsl::syntax::ast::DeclId;
use crate::languages::hlsl::types::Length;
use crate::languages::hlsl::unit::Unit;
use crate::reflect::binding::{Binding, Slots};

const IMPLICIT: &str =
    "DXC numbers only the resources that are left after optimising: write `register` to be sure of it";
const SCATTERED: &str = "DXC numbers the elements of an array in a struct one by one, and this is the lowest";

const UNORDERED: &str = "DXC's optimiser decides the order of this struct's resources: give the variable a `register`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    space: u64,
    number: u64,
}

/// Each list has an item for each declared resource.
struct Assignment {
    /// `None` for one that gets no register, or none that we know.
    places: Vec<Option<Place>>,
    is_used: Vec<bool>,
    collides: Vec<bool>,
}

/// In the order in which resources without a register get theirs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Globals,
    /// In the order of their declarations.
    Plain,
    /// One variable after the other, each in the [`Order`] of its uses.
    InStruct(DeclId),
    TextureBuffer,
}

impl Turn {
    fn of(resource: &Declared) -> Self {
        match resource.kind {
            _ if resource.is_globals() => Self::Globals,
            _ if !resource.path.is_empty() => Self::InStruct(resource.decl),
            "texture-buffer" => Self::TextureBuffer,
            _ => Self::Plain,
        }
    }
}

pub fn default_space(flags: &Flags) -> Option<u64> {
    flags.last_of(&["-auto-binding-space"])?.value().parse().ok()
}

/// The resources of a struct follow one another from its register.
fn stated_places(declared: &[Declared]) -> Vec<Option<Place>> {
    let mut taken: FxHashMap<(DeclId, char), u64> = FxHashMap::default();
    let place = |resource: &Declared| {
        let register = resource.register.clone()?;
        let before = taken.entry((resource.decl, resource.letter)).or_default();
        let number = register.slot?.1.saturating_add(*before);
        *before = before.saturating_add(if let Length::Fixed(count) = resource.length { count } else { 0 });
        Some(Place { space: register.space.unwrap_or(0), number })
    };
    declared.iter().map(place).collect()
}

/// A resource of a struct, and the subscripts of the element that is used.
type Element<'a> = (usize, &'a [Option<i64>]);

/// The letters under which the order of the structs' resources is not known. Together they still take a known run.
fn unordered_letters(declared: &[Declared], waiting: &[Element<'_>], reach: &Reach<'_>, order: &Order) -> Vec<char> {
    let (index, members) = (Index::new(declared), FxHashSet::from_iter(waiting.iter().map(|(position, _)| *position)));
    let is_known = |letter: char| {
        let is_own = |position: &usize| members.contains(position) && declared[*position].letter == letter;
        let own: Vec<_> = members.iter().copied().filter(is_own).map(|position| &declared[position]).collect();
        let [first, second] = order.readings.each_ref().map(|uses| {
            let elements = uses.iter().flat_map(|used| index.touched_by(used).map(move |it| (it, &used.subscripts)));
            let mut elements: Vec<_> = elements.filter(|(position, _)| is_own(position)).collect();
            elements.sort_by_key(|(position, _)| declared[*position].decl);
            elements
        });
        let mut elsewhere =
            reach.bodies.iter().skip(1).flat_map(|(_, outcome)| &outcome.summary.uses).chain(&order.others);
        own.len() < 2
            || (!first.is_empty()
                && first == second
                && own.iter().all(|resource| resource.owner == own[0].owner)
                && !elsewhere.any(|used| index.touched_by(used).any(|position| is_own(&position))))
    };
    ['b', 't', 'u', 's'].into_iter().filter(|&letter| !is_known(letter)).collect()
}

/// `order` is that of the entry point's own uses, as far as it is known.
fn assign(flags: &Flags, declared: &[Declared], reach: &Reach<'_>, order: &Order) -> Assignment {
    let (index, mut is_used) = (Index::new(declared), vec![false; declared.len()]);
    let uses = || reach.bodies.iter().flat_map(|(_, outcome)| &outcome.summary.uses);
    for used in uses() {
        index.touched_by(used).for_each(|position| is_used[position] = true);
    }
    let (mut places, mut collides) = (stated_places(declared), vec![false; declared.len()]);
    let mut rows: FxHashMap<(char, u64), Slots> = FxHashMap::default();
    let count_of = |resource: &Declared| if let Length::Fixed(count) = resource.length { count } else { u64::MAX };
    let reserves_unused = flags.has("-flegacy-resource-reservation");
    for (position, resource) in
        declared.iter().enumerate().filter(|(position, _)| is_used[*position] || reserves_unused)
    {
        let Some(place) = places[position] else { continue };
        let owner = Some(position).filter(|_| is_used[position] && resource.length != Length::Unknown);
        let rival =
            rows.entry((resource.letter, place.space)).or_default().take(place.number, count_of(resource), owner);
        if let Some(rival) = rival.filter(|_| owner.is_some()) {
            (collides[position], collides[rival]) = (true, true);
        }
    }
    let mut take = |resource: &Declared, count: u64| {
        let stated = resource.register.as_ref().and_then(|register| register.space);
        let space = stated.or(default_space(flags).filter(|_| !resource.is_globals())).unwrap_or(0);
        let row = rows.entry((resource.letter, space)).or_default();
        // No gap is as long as half a row, so an unbounded array goes to the row's open end.
        let number = row.first_free(count.min(u64::MAX / 2))?;
        row.take(number, count, None);
        (resource.length != Length::Unknown).then_some(Place { space, number })
    };
    // What takes registers, in turn: a whole resource, or one element of an array in a struct.
    let mut turns: Vec<Element<'_>> = Vec::new();
    let is_waiting = |position: &usize| is_used[*position] && places[*position].is_none();
    turns.extend(
        (0..declared.len()).filter(|it| is_waiting(it) && declared[*it].path.is_empty()).map(|it| (it, &[][..])),
    );
    let plain_count = turns.len();
    for used in order.readings[0].iter().chain(uses()) {
        let in_structs = index.touched_by(used).filter(|it| is_waiting(it) && !declared[*it].path.is_empty());
        turns.extend(in_structs.map(|position| (position, &used.subscripts[..])));
    }
    let whole: FxHashSet<usize> =
        turns.iter().filter(|(_, at)| at.is_empty() || at.contains(&None)).map(|(position, _)| *position).collect();
    let unordered = unordered_letters(declared, &turns[plain_count..], reach, order);
    turns.sort_by_key(|&(position, _)| Turn::of(&declared[position]));
    let mut seen = FxHashSet::default();
    for (position, subscripts) in turns {
        let (resource, is_whole) = (&declared[position], whole.contains(&position));
        if seen.insert((position, if is_whole { &[][..] } else { subscripts })) {
            let place = take(resource, if is_whole { count_of(resource) } else { 1 });
            places[position] = places[position]
                .or(place)
                .filter(|_| resource.path.is_empty() || !unordered.contains(&resource.letter));
        }
    }
    Assignment { places, is_used, collides }
}

pub fn bind(db: &dyn Db, unit: &Unit, declared: &[Declared]) -> Vec<(DeclId, Binding)> {
    let flags = &compilation::of(db, unit.file).flags;
    let entries = entries(unit);
    let is_library = unit.options.is_library || entries.iter().any(|entry| entry.stage.traces_rays());
    let mut is_partial = unit.options.lacks_headers;
    let mut assignments = Vec::new();
    for entry in &entries {
        let reach = entry.reach(Outcomes::new(db, unit));
        is_partial |= reach.is_partial;
        // Code for a patch function or a global's initializer may be made before the entry point's.
        let comes_first = entry.patch_function(unit).is_none()
            && reach
                .bodies
                .iter()
                .all(|(item, outcome)| unit.tree[item.decl].has_body() || outcome.summary.uses.is_empty());
        let order = match comes_first && declared.iter().any(|resource| !resource.path.is_empty()) {
            true => order_of_uses(db, unit, entry.function),
            false => Order::default(),
        };
        assignments.push((unit.tree[entry.function].name.text.clone(), assign(flags, declared, &reach, &order)));
    }
    let (stated, mut rows) = (stated_places(declared), Vec::new());
    for (position, resource) in declared.iter().enumerate() {
        let users: Vec<_> = assignments.iter().filter(|(_, it)| it.is_used[position]).collect();
        let row = |place: Option<Place>, note: Option<&str>| Binding {
            set: place.map(|place| place.space),
            binding: place.map(|place| place.number),
            register: Some(resource.letter),
            is_explicit: stated[position].is_some(),
            collides: users.iter().any(|(_, it)| it.collides[position]),
            note: note.map(Into::into),
            ..resource.row()
        };
        let mut add = |binding| rows.push((resource.decl, binding));
        let first = users.first().and_then(|(_, it)| it.places[position]);
        match () {
            () if stated[position].is_some() => add(row(stated[position], None)),
            () if is_library => add(row(None, Some("a library leaves its register to the linker"))),
            () if entries.is_empty() => add(row(
                None,
                Some("its register depends on which resources the entry point uses, and none is in sight"),
            )),
            () if is_partial => add(row(
                None,
                Some("its register depends on which resources are used, and some code could not be followed"),
            )),
            () if users.is_empty() => add(row(None, Some("no entry point uses it, so it gets no register"))),
            () if !resource.path.is_empty() && users.iter().all(|(_, it)| it.places[position].is_none()) => {
                add(row(None, Some(UNORDERED)));
            }
            () if users.iter().all(|(_, it)| it.places[position] == first) => {
                let is_scattered = !resource.path.is_empty() && resource.length != Length::Fixed(1);
                add(row(first, Some(if is_scattered { SCATTERED } else { IMPLICIT })));
            }
            () => {
                for (name, assignment) in &users {
                    add(Binding {
                        entry_point: Some(name.to_string()),
                        ..row(assignment.places[position], Some(IMPLICIT))
                    });
                }
            }
        }
    }
    rows
}

/// A resource that an entry point uses.
pub struct UsedRegister {
    pub name: String,
    pub decl: DeclId,
    pub letter: char,
    pub space: u64,
    pub number: u64,
    /// The entry point's own body names it outside any branch, and its place is stated.
    pub is_direct: bool,
    pub collides: bool,
}

pub fn used_registers(db: &dyn Db, unit: &Unit, reach: &Reach<'_>) -> Vec<UsedRegister> {
    let declared = resources::declared(db, unit.file);
    let (assignment, index) =
        (assign(&compilation::of(db, unit.file).flags, declared, reach, &Order::default()), Index::new(declared));
    let own_uses = reach.bodies.first().into_iter().flat_map(|(_, outcome)| &outcome.summary.uses);
    let direct: Vec<_> = own_uses.filter(|used| !used.is_conditional).flat_map(|used| index.touched_by(used)).collect();
    let used = |(position, resource): (usize, &Declared)| {
        let Place { space, number } = assignment.places[position].filter(|_| assignment.is_used[position])?;
        let (is_direct, collides) =
            (direct.contains(&position) && resource.register.is_some(), assignment.collides[position]);
        Some(UsedRegister {
            name: resource.name.clone(),
            decl: resource.decl,
            letter: resource.letter,
            space,
            number,
            is_direct,
            collides,
        })
    };
    declared.iter().enumerate().filter_map(used).collect()
}
