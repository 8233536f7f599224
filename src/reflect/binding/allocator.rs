//! Gives each parameter its first slots, and each resource inside it a place.

use rustc_hash::FxHashMap;

use super::slots::Slots;
use super::usage::{Node, UNBOUNDED};
use super::{Class, Length, Usage};

/// For [`Class::Set`], `index` is the set and `set` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub set: u64,
    pub index: u64,
}

/// Where a parameter's slots of each class begin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start([Option<(Place, bool)>; 6]);

impl Start {
    pub fn state(&mut self, class: Class, place: Place) {
        self.0[class as usize] = Some((place, true));
    }

    pub fn get(&self, class: Class) -> Option<Place> {
        self.0[class as usize].map(|(place, _)| place)
    }

    /// Whether `usage` still needs slots that are not whole sets.
    pub fn lacks_slots(&self, usage: &Usage) -> bool {
        Class::ALL.iter().any(|&class| class != Class::Set && usage.count(class) > 0 && self.get(class).is_none())
    }

    /// Moves on by `count`, and returns the place before, with whether the source stated it.
    fn advance(&mut self, class: Class, count: u64) -> Option<(Place, bool)> {
        let (place, is_explicit) = self.0[class as usize].as_mut()?;
        let before = *place;
        place.index = place.index.saturating_add(count);
        Some((before, *is_explicit))
    }
}

/// Stated places are claimed first. The rest then go, in order, to the lowest gap of set 0 that holds them.
#[derive(Default)]
pub struct Allocator(FxHashMap<(Class, u64), Slots>);

impl Allocator {
    fn slots(&mut self, class: Class, set: u64) -> &mut Slots {
        self.0.entry((class, set)).or_default()
    }

    /// Takes slots for `owner`, and returns another owner that has any of them.
    pub fn claim(&mut self, class: Class, place: Place, count: u64, owner: usize) -> Option<usize> {
        if class != Class::Set {
            self.slots(Class::Set, 0).take(place.set, 1, Some(owner));
        }
        self.slots(class, place.set).take(place.index, count, Some(owner))
    }

    /// Keeps set 0 for the slots that have no stated place.
    pub fn keep_default_set(&mut self) {
        self.slots(Class::Set, 0).take(0, 1, None);
    }

    pub fn first_free(&self, class: Class, set: u64, count: u64) -> Option<u64> {
        self.0.get(&(class, set)).map_or(Some(0), |slots| slots.first_free(count))
    }

    /// Takes the lowest `count` free slots in a row.
    pub fn take_free(&mut self, class: Class, set: u64, count: u64) -> Option<u64> {
        let first = self.first_free(class, set, count)?;
        self.slots(class, set).take(first, count, None);
        Some(first)
    }

    /// Finds slots for each class that has no place yet. A class stays without one if no gap is large enough.
    pub fn complete(&mut self, usage: &Usage, start: &mut Start) {
        let wanted = Class::ALL.map(|class| if start.get(class).is_some() { 0 } else { usage.count(class) });
        let unbounded = wanted.iter().filter(|&&count| count == UNBOUNDED).count() as u64;
        let sets = unbounded + wanted[Class::Set as usize];
        let mut next_set = if sets > 0 { self.take_free(Class::Set, 0, sets) } else { None };
        for (class, count) in Class::ALL.into_iter().zip(wanted).filter(|&(_, count)| count > 0) {
            let place = match (class, count) {
                (Class::Set, _) => next_set.map(|index| Place { set: 0, index }),
                (_, UNBOUNDED) => next_set.map(|set| Place { set, index: 0 }),
                _ => self.take_free(class, 0, count).map(|index| Place { set: 0, index }),
            };
            next_set = next_set.map(|set| set + u64::from(count == UNBOUNDED));
            start.0[class as usize] = place.map(|place| (place, false));
        }
    }
}

/// One resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub path: String,
    pub kind: &'static str,
    /// `None` for what takes no slot.
    pub class: Option<Class>,
    /// `None` if its class has no start, or if something of unknown size comes before it.
    pub place: Option<Place>,
    pub is_explicit: bool,
    /// Of all the arrays around it together.
    pub length: Length,
}

impl Usage {
    /// Every resource inside, in order, named by its path from `name`.
    pub fn leaves(&self, name: &str, start: Start) -> Vec<Leaf> {
        let mut walk = Walk { path: name.into(), next: start, leaves: Vec::new() };
        walk.visit(self, Length::Fixed(1), self.is_one_resource());
        walk.leaves
    }
}

struct Walk {
    path: String,
    next: Start,
    leaves: Vec<Leaf>,
}

impl Walk {
    /// `is_whole` says that the usage is one resource, and all of a parameter.
    fn visit(&mut self, usage: &Usage, length: Length, is_whole: bool) {
        match &usage.node {
            _ if usage.resources == 0 => {}
            Node::Nothing => {}
            Node::Unlisted => {
                let copies = if let Length::Fixed(copies) = length { copies } else { 1 };
                for class in Class::ALL {
                    self.next.advance(class, usage.count(class).saturating_mul(copies));
                }
            }
            Node::Resource(kind, classes) => {
                let places: Vec<_> = classes.iter().map(|&class| self.take(class, &length, is_whole)).collect();
                let (first, class) = (places.first().copied().flatten(), classes.first().copied());
                let (place, is_explicit) = (first.map(|(place, _)| place), first.is_some_and(|(_, stated)| stated));
                self.leaves.push(Leaf { path: self.path.clone(), kind, class, place, is_explicit, length });
                if usage.fault.is_some() {
                    self.next = Start::default();
                }
            }
            Node::Fields { fields, is_open } => {
                let outer = self.path.len();
                for (name, field) in fields {
                    if outer > 0 && !name.is_empty() {
                        self.path.push('.');
                    }
                    self.path.push_str(name);
                    self.visit(field, length.clone(), *is_open && field.is_one_resource());
                    self.path.truncate(outer);
                }
            }
            Node::Array(element, inner) => {
                let length = match (length, inner) {
                    (Length::Fixed(outer), Length::Fixed(inner)) => Length::Fixed(outer.saturating_mul(*inner)),
                    (Length::Fixed(_), open) => open.clone(),
                    (open, _) => open,
                };
                self.visit(element, length, is_whole);
            }
            Node::Set(content) => {
                let copies = if let Length::Fixed(copies) = length { copies } else { 1 };
                let own = self.next.advance(Class::Set, usage.count(Class::Set).saturating_mul(copies));
                let inside = |class| {
                    let (Place { index: set, .. }, is_explicit) = own?;
                    let place =
                        if class == Class::Set { Place { set: 0, index: set + 1 } } else { Place { set, index: 0 } };
                    Some((place, is_explicit))
                };
                let outside = std::mem::replace(&mut self.next, Start(Class::ALL.map(inside)));
                self.visit(content, Length::Fixed(1), false);
                self.next = if usage.fault.is_some() { Start::default() } else { outside };
            }
        }
    }

    fn take(&mut self, class: Class, length: &Length, is_whole: bool) -> Option<(Place, bool)> {
        match length {
            _ if class == Class::Descriptor => self.next.advance(class, 1),
            Length::Fixed(length) => self.next.advance(class, *length),
            Length::Unbounded if !is_whole => {
                let (own, is_explicit) = self.next.advance(Class::Set, 1)?;
                Some((Place { set: own.index, index: 0 }, is_explicit))
            }
            Length::Unbounded | Length::Unknown(_) => self.next.0[class as usize].take(),
        }
    }
}

/// For each leaf, whether it shares a slot with another.
pub fn collisions<'a>(leaves: impl Iterator<Item = &'a Leaf>) -> Vec<bool> {
    let run = |leaf: &Leaf| {
        let (class, place) = leaf.class.zip(leaf.place)?;
        let count = match leaf.length {
            Length::Fixed(length) if class != Class::Descriptor => length,
            Length::Unbounded if class != Class::Descriptor => UNBOUNDED,
            _ => 1,
        };
        Some(((class, place.set), place.index, place.index.saturating_add(count)))
    };
    let runs: Vec<_> = leaves.map(run).collect();
    let mut collides = vec![false; runs.len()];
    let mut sorted: Vec<_> = runs.into_iter().zip(0..).filter_map(|(run, at)| Some((run?, at))).collect();
    sorted.sort_unstable();
    let mut furthest: Option<(_, u64, usize)> = None;
    for ((row, start, end), at) in sorted {
        let reaching = furthest.filter(|&(its_row, its_end, _)| its_row == row && its_end > start);
        if let Some((_, _, other)) = reaching {
            (collides[at], collides[other]) = (true, true);
        }
        furthest = reaching.filter(|&(_, its_end, _)| its_end >= end).or(Some((row, end, at)));
    }
    collides
}
