//! A condition may test a macro that only the build defines. A struct that this would change is not known.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expansion::Expansion;
use super::read_expansion;
use crate::base::db::{Db, File};
use crate::host::model::{Form, Member, Record, Type, Unknown};

/// Each macro is tried alone while the texts so far are shorter than this in all. Then the rest are tried together.
const MAX_TRIED_BYTES: usize = 2 << 20;

/// Reads the file again with each of its open macros defined. `records` are those of `plain`, in which none is.
pub fn doubt(db: &dyn Db, host: File, plain: &Expansion, records: &mut Vec<Arc<Record>>) {
    let open = &plain.open_macros[..];
    let (alone, together) = open.split_at(open.len().min(MAX_TRIED_BYTES / plain.text.len().max(1)));
    // A condition may also need several at once.
    let groups = alone.chunks(1).chain([together, open]).enumerate();
    let groups = groups.filter(|(index, group)| *index < alone.len() || group.len() > 1 || group.len() > alone.len());
    let mut digests = Digests::default();
    for (_, defined) in groups {
        let Some(other) = Expansion::new(db, host, defined).ok().filter(|other| !other.reads_like(plain)) else {
            continue;
        };
        let cause = match defined {
            [only] => format!("`{only}`"),
            _ => format!("macros such as `{}`", defined[0]),
        };
        for twin in read_expansion(db, host, &other).records {
            let is_same_place = |record: &Arc<Record>| record.place == twin.place && record.names == twin.names;
            let is_namesake = |record: &Arc<Record>| record.scope == twin.scope && record.names == twin.names;
            match records.iter().position(is_same_place).or_else(|| records.iter().position(is_namesake)) {
                None => records.push(twin),
                Some(index) if records[index].extent.is_err() || digests.of(&records[index]) == digests.of(&twin) => {}
                Some(index) => {
                    let reason = format!("it depends on a condition on {cause}, which the build may define");
                    records[index] = in_doubt(&records[index], Unknown::because(records[index].place, reason));
                }
            }
        }
    }
}

fn in_doubt(record: &Record, unknown: Arc<Unknown>) -> Arc<Record> {
    let members =
        record.members.iter().map(|member| Member { placed: Err(unknown.clone()), ..member.clone() }).collect();
    Arc::new(Record { members, extent: Err(unknown), ..record.clone() })
}

/// Stands for all of a layout. Each record is walked once, and is kept so that its address stays its own.
#[derive(Default)]
struct Digests(FxHashMap<*const Record, (u64, Arc<Record>)>);

impl Digests {
    fn of(&mut self, record: &Arc<Record>) -> u64 {
        if let Some((known, _)) = self.0.get(&Arc::as_ptr(record)) {
            return *known;
        }
        let mut hasher = DefaultHasher::new();
        record.extent.as_ref().ok().hash(&mut hasher);
        for member in &record.members {
            let Ok((offset, ty)) = &member.placed else { break };
            (&member.name, offset).hash(&mut hasher);
            self.add(ty, &mut hasher);
        }
        self.0.insert(Arc::as_ptr(record), (hasher.finish(), record.clone()));
        hasher.finish()
    }

    fn add(&mut self, ty: &Type, hasher: &mut DefaultHasher) {
        ty.size.hash(hasher);
        match &ty.form {
            Form::Scalar(scalar) => scalar.hash(hasher),
            Form::Array { element, .. } => self.add(element, hasher),
            Form::Record(record) => self.of(record).hash(hasher),
            Form::Opaque => {}
        }
    }
}
