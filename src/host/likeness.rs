//! Which of a host's structs looks like a shader's.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compare::{folded, is_padding, is_same_name};
use super::declarations::declarations;
use super::model::{Record, Representation};
use super::pair::data_members;
use crate::base::db::{Db, File};
use crate::languages::registry;
use crate::reflect::{Placement, StructInfo};

/// More is better. The fields are in the order in which they decide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    pub is_namesake: bool,
    /// Most members of each have a like name in the other.
    pub has_like_members: bool,
    shared: usize,
    members: Reverse<usize>,
    /// Every member of each has.
    pub has_same_members: bool,
}

/// How far from its own position a member's kin is looked for, since a pair must outlast an inserted member.
const MAX_SHIFT: usize = 4;

/// In the same position, `modelView` may be the shader's `model`, and `color` its `base_color`. Elsewhere they must
/// have more in common.
fn is_akin(a: &str, b: &str, is_in_same_position: bool) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.len() >= if is_in_same_position { 3 } else { 8 } && (long.starts_with(short) || long.ends_with(short))
}

/// The host's struct that shares most members' names with the shader's, if it shares enough and has no equal.
pub fn likeliest<'db>(db: &'db dyn Db, host: File, info: &StructInfo) -> Option<(&'db Arc<Record>, Likeness)> {
    if info.placement == Placement::Unused {
        return None;
    }
    let switched = registry::switched(db, info);
    let ordered: Vec<_> = data_members(switched.as_ref().map_or(info, |[_, with]| with)).map(folded).collect();
    let wanted: FxHashSet<_> = ordered.iter().collect();
    let declared = declarations(db, host);
    let is_vertex = |record: &Record| {
        declared.vertex_buffers.iter().any(|buffer| buffer.owner.as_ref().is_some_and(|it| it.place == record.place))
    };
    let rank = |record: &'db Arc<Record>| {
        let own = record.members.iter().filter(|member| !is_padding(&member.name));
        let own: Vec<_> = own.map(|member| folded(&member.name)).collect();
        let is_shared = |(index, name): &(usize, &String)| {
            let mut near = ordered.iter().enumerate().take(index + MAX_SHIFT + 1).skip(index.saturating_sub(MAX_SHIFT));
            wanted.contains(name) || near.any(|(at, other)| is_akin(name, other, at == *index) && !own.contains(other))
        };
        let shared = own.iter().enumerate().filter(is_shared).count();
        let is_namesake = record.names.iter().any(|name| is_same_name(name, &info.name));
        let has_like_members = shared * 2 > wanted.len() && shared * 2 >= own.len() && (shared > 1 || own.len() == 1);
        let is_for_gpu = matches!(record.representation, Representation::C | Representation::Encase)
            && !record.members.iter().any(|member| member.type_name.contains('*'))
            && is_vertex(record) == (info.placement == Placement::StageInterface);
        let is_likely = is_for_gpu && (has_like_members || is_namesake && shared * 2 >= wanted.len());
        let (members, has_same_members) = (Reverse(own.len()), shared == own.len() && shared == wanted.len());
        is_likely.then_some((record, Likeness { is_namesake, has_like_members, shared, members, has_same_members }))
    };
    let mut ranked: Vec<_> = declared.records.iter().filter_map(rank).collect();
    ranked.sort_by_key(|(_, likeness)| *likeness);
    ranked.pop().filter(|(_, best)| ranked.last().is_none_or(|(_, next)| next < best))
}

/// The words that follow `struct`, folded. It tells which files are worth parsing.
pub fn struct_names(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("struct ").filter_map(|(start, keyword)| {
        let rest = text[start + keyword.len()..].trim_start_matches(' ');
        let name = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
        name.filter(|name| !name.is_empty()).map(folded)
    })
}
