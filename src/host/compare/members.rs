//! Pairs the members of two structs: by name, else by order.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::{folded, is_padding};
use super::types::{Misfit, Site, packs_all};
use super::{Comparer, Fault, Intruder, TypeDifference, What, differs};
use crate::host::model::{Record, Representation, Unknown};
use crate::reflect::layout::{Layout, LayoutKind, Member, ScalarKind};

struct Pairing<'a> {
    record: &'a Arc<Record>,
    /// For each of the shader's members, the host's of the same name.
    namesakes: Vec<Option<usize>>,
    /// For each of the host's members, whether it is a namesake.
    is_named: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Names that are spelt alike pair up before those that differ in style.
    fn new(wanted: &[&Member], record: &'a Arc<Record>) -> Self {
        let (mut namesakes, mut is_named) = (vec![None; wanted.len()], vec![false; record.members.len()]);
        for key in [str::to_owned, folded] {
            let mut free = FxHashMap::default();
            for (index, member) in record.members.iter().enumerate().filter(|(index, _)| !is_named[*index]) {
                if let Entry::Vacant(vacant) = free.entry(key(&member.name)) {
                    vacant.insert(index);
                }
            }
            for (member, namesake) in wanted.iter().zip(&mut namesakes).filter(|(_, namesake)| namesake.is_none()) {
                *namesake = free.remove(&key(&member.name));
                namesake.inspect(|&index| is_named[index] = true);
            }
        }
        Self { record, namesakes, is_named }
    }

    /// The host's members after `previous` that are not padding.
    fn after(&self, previous: Option<usize>) -> impl Iterator<Item = usize> {
        let is_data = |index: &usize| {
            let member = &self.record.members[*index];
            self.is_named[*index]
                || !is_padding(&member.name) && !member.placed.as_ref().is_ok_and(|(_, ty)| ty.size == 0)
        };
        (previous.map_or(0, |index| index + 1)..self.record.members.len()).filter(is_data)
    }
}

/// Whether several smaller integers of the host fill an integer of the shader, which takes them apart itself.
fn is_packed_word(word: &Member, record: &Record) -> bool {
    let LayoutKind::Scalar(wanted) = word.layout.kind else { return false };
    let end = word.offset + word.layout.size;
    let placed = record.members.iter().filter_map(|member| Some((&member.name, member.placed.as_ref().ok()?)));
    let parts: Vec<_> = placed.filter(|(_, (offset, _))| (word.offset..end).contains(offset)).collect();
    let mut next = word.offset;
    let are_adjacent = parts.iter().all(|(_, (offset, ty))| {
        std::mem::replace(&mut next, offset + ty.size) == *offset && packs_all(ty, wanted, ty.size)
    });
    let data = parts.iter().filter(|(name, _)| !is_padding(name)).count();
    matches!(wanted.kind, ScalarKind::Signed | ScalarKind::Unsigned) && are_adjacent && next == end && data > 1
}

impl Comparer<'_> {
    pub(super) fn members(&mut self, layout: &Layout, record: &Arc<Record>) -> Result<(), Fault> {
        if record.representation == Representation::Unspecified {
            return Err(differs(record, What::Unordered));
        }
        let holds_data = |member: &&Member| member.layout.size > 0 && !self.is_unread_padding(member);
        let mut wanted: Vec<_> = layout.members().iter().filter(holds_data).collect();
        wanted.sort_by_key(|member| member.offset);
        let pairing = Pairing::new(&wanted, record);

        let (mut done, mut previous) = (0, None);
        while done < wanted.len() {
            let unnamed = pairing.namesakes[done..].iter().take_while(|namesake| namesake.is_none()).count();
            let partners: Vec<_> = match pairing.namesakes[done] {
                Some(namesake) => vec![namesake],
                None => pairing.after(previous).take_while(|index| !pairing.is_named[*index]).collect(),
            };
            let group = &wanted[done..done + unnamed.max(1)];
            for (position, member) in group.iter().enumerate() {
                let partner = partners.get(position).copied();
                let mut outcome = self.pair(member, partner, previous, &pairing);
                // One side may have joined members that the other keeps apart: a `vec4` for a `vec3` and a `float`.
                if outcome.is_err() && partners.len() != group.len() {
                    let among: Vec<_> = partners.iter().map(|index| &record.members[*index]).collect();
                    if is_packed_word(member, record)
                        || self.is_served(&member.layout, member.offset, Site::Members(&among))?
                    {
                        outcome = Ok(());
                    }
                }
                if let Err(Fault::Differs(difference)) = &mut outcome {
                    difference.outer_member = Some(member.name.clone());
                }
                outcome?;
                previous = partner.or(previous);
            }
            previous = partners.last().copied().or(previous);
            done += group.len();
        }
        Ok(())
    }

    fn pair(
        &mut self,
        member: &Member,
        partner: Option<usize>,
        previous: Option<usize>,
        pairing: &Pairing<'_>,
    ) -> Result<(), Fault> {
        self.step()?;
        let record = pairing.record;
        let Some(host) = partner else {
            // The host may write the header alone, and the elements after it.
            if member.layout.stride().is_some() && member.layout.is_runtime_sized() {
                return Ok(());
            }
            record.extent.clone()?;
            return Err(differs(record, What::Missing(member.clone())));
        };
        let (offset, ty) = record.members[host].placed.clone()?;
        if offset != member.offset {
            let between = pairing.after(previous).next().filter(|index| *index < host);
            let intruder = between.map(|index| Intruder { index, is_in_shader: pairing.is_named[index] });
            return Err(differs(record, What::Offset { shader: member.clone(), host, offset, previous, intruder }));
        }
        let is_exact = record.representation == Representation::Encase;
        let following = record.members.iter().enumerate().skip(host + 1);
        let spare = following.take_while(|(index, _)| !pairing.is_named[*index]).map(|(_, member)| member);
        let spare: Vec<_> =
            spare.filter(|member| !is_padding(&member.name)).take(crate::host::model::MAX_DEPTH).collect();
        match self.fit(&member.layout, &ty, is_exact, (offset, &spare)) {
            Ok(()) => Ok(()),
            Err(Misfit::Inside(fault)) => Err(fault),
            // glslang lays out one element where a specialization constant computes the length.
            Err(Misfit::Here(TypeDifference::Length { noun: "element", shader: 1, .. })) => {
                let reason = format!("the shader's `{}` has one element, which may stand for more", member.name);
                Err(Unknown::because(record.members[host].place, reason).into())
            }
            Err(Misfit::Here(how)) => Err(differs(record, What::Type { shader: member.clone(), host, how })),
        }
    }
}
