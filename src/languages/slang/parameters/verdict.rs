//! What a check of the file needs of its parameters, and how that is brought up to date after an edit.

use std::sync::Arc;

use super::collect::Parameter;
use super::entry::{self, EntryPoint};
use super::holders::Holder;
use super::resource::BufferKind;
use super::{Arrangement, Lowering, parameters, stated};
use crate::base::db::{Db, Diagnostic, File};
use crate::languages::c_family::Symbol;
use crate::languages::slang::change::Change;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::binding::{Binding, Class, Place};
use crate::reflect::layout::Rules;
use crate::reflect::{self, Stage};

pub(in crate::languages::slang) struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
    pub interfaces: Arc<[reflect::EntryPoint]>,
    entry_points: Vec<EntryPoint>,
}

pub(in crate::languages::slang) fn verdict(db: &dyn Db, file: File) -> Verdict {
    let all = parameters(db, file);
    Verdict {
        diagnostics: all.diagnostics.clone(),
        interfaces: all.interfaces.clone(),
        entry_points: all.entry_points.clone(),
    }
}

impl Verdict {
    /// Those that the source or the settings name as such.
    pub(in crate::languages::slang) fn certain_entry_points(&self) -> impl Iterator<Item = (Def, Stage)> {
        self.entry_points.iter().filter(|entry| !entry.is_presumed).map(|entry| (entry.def, entry.stage))
    }

    /// The verdict after a change to `old`, from the affected declarations alone. That is enough if nothing was wrong,
    /// nothing is wrong with them, and they take the same slots and hold the same structs as before.
    pub(in crate::languages::slang) fn after(
        &self,
        db: &dyn Db,
        file: File,
        old: &Model,
        change: &Change,
    ) -> Option<Verdict> {
        if !self.diagnostics.is_empty() {
            return None;
        }
        let mut before = Lowering { model: old, focus: Some(&change.before), ..Lowering::new(db, file) };
        let mut after = Lowering { focus: Some(&change.after), ..Lowering::new(db, file) };
        let (new, entry_points) = (after.model, entry::entry_points(after.model));
        let role = |model: &Model, entry: &EntryPoint| (model.name(entry.def).clone(), entry.stage, entry.is_presumed);
        if !self.entry_points.iter().map(|it| role(old, it)).eq(entry_points.iter().map(|it| role(new, it))) {
            return None;
        }
        let (earlier, arrangement) = (before.arrange(&self.entry_points), after.arrange(&entry_points));
        if before.footprint(&earlier) != after.footprint(&arrangement)
            || !after.check(db, file, &entry_points, &arrangement).is_empty()
        {
            return None;
        }
        let mut interfaces = self.interfaces.clone();
        for (index, &entry) in entry_points.iter().enumerate() {
            if change.moves_items() || change.after.contains(entry.def) {
                let interface = after.entry_point(&entry)?;
                if interface != *interfaces.get(index)? {
                    Arc::make_mut(&mut interfaces)[index] = interface;
                }
            }
        }
        Some(Verdict { diagnostics: Vec::new(), interfaces, entry_points })
    }
}

/// All that the rules which compare parameters see of some. It names no declaration by number, so it compares across
/// versions.
#[derive(PartialEq)]
struct Footprint<'a> {
    demands: Vec<Demand>,
    rows: Vec<&'a Binding>,
    holdings: Vec<Holding>,
}

/// What a parameter asks of the allocator.
#[derive(PartialEq)]
struct Demand {
    name: Symbol,
    has_data: bool,
    may_have_data: bool,
    has_fault: bool,
    resources: u64,
    counts: Vec<u64>,
    claims: Option<Vec<(Class, Place, u64)>>,
    /// The warning that an `[allow]` turns off.
    allowed: Option<Symbol>,
}

/// A type in a buffer.
#[derive(PartialEq)]
struct Holding {
    ty: String,
    holder: Symbol,
    kind: BufferKind,
    asked: Option<Rules>,
    is_loose: bool,
}

impl Lowering<'_> {
    fn footprint<'a>(&self, arrangement: &'a Arrangement) -> Footprint<'a> {
        let model = self.model;
        let holding = |(ty, &Holder { def, ref buffer, is_loose }): (&Ty, &Holder)| Holding {
            ty: model.display(ty),
            holder: model.name(def).clone(),
            kind: buffer.kind,
            asked: buffer.asked,
            is_loose,
        };
        let contents = arrangement.holders.all.iter().map(|holder| (&holder.buffer.content, holder));
        Footprint {
            demands: arrangement.parameters.iter().map(|parameter| self.demand(parameter)).collect(),
            rows: arrangement.placement.rows.iter().map(|(_, row)| row).collect(),
            holdings: contents
                .chain(arrangement.holders.in_order.iter().map(|(ty, holder)| (ty, holder)))
                .map(holding)
                .collect(),
        }
    }

    fn demand(&self, parameter: &Parameter) -> Demand {
        let (usage, claims) = (&parameter.usage, self.claims(parameter));
        Demand {
            name: self.model.name(parameter.def).clone(),
            has_data: usage.has_data,
            may_have_data: usage.may_have_data,
            has_fault: usage.fault.is_some(),
            resources: usage.resources,
            counts: Class::ALL.iter().map(|&class| usage.count(class)).collect(),
            claims: claims.map(|claims| claims.iter().map(|claim| (claim.class, claim.place, claim.count)).collect()),
            allowed: stated::allowed(self.model, parameter.def),
        }
    }
}
