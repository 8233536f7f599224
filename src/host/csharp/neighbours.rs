//! The types and constants of a project's other C# files. By convention, a file is named after its outermost type.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Meaning, Reader, parse};
use crate::base::db::{Db, File};
use crate::compilation::{ending_with, neighbourhood};
use crate::host::model::{Known, Type};

/// How many files deep types are followed. It also ends a cycle.
const MAX_REMOVE: u8 = 4;

/// Each by its last name.
#[derive(Default)]
pub(super) struct Exports {
    namespace: String,
    pub types: FxHashMap<String, Known<Type>>,
    pub constants: FxHashMap<String, i128>,
}

#[salsa::tracked(returns(ref), no_eq)]
fn exports(db: &dyn Db, file: File, remove: u8) -> Exports {
    let Some(tree) = parse(db, file).filter(|tree| !tree.root_node().has_error()) else { return Exports::default() };
    let mut reader = Reader::new(db, file, tree.root_node(), remove);
    let mut found = match reader.own_namespaces[..] {
        _ if reader.has_hidden_branch => return Exports::default(),
        [] => Exports::default(),
        [only] => Exports { namespace: only.into(), ..Exports::default() },
        _ => return Exports::default(),
    };
    for (name, meaning) in reader.names.clone() {
        match meaning {
            Meaning::Constant(value) => found.constants.extend(reader.constant(value).map(|it| (name.into(), it))),
            Meaning::Struct(_) | Meaning::Enum(_) => {
                found.types.extend(reader.declared_type(meaning).map(|it| (name.into(), it)));
            }
            Meaning::Alias(_) | Meaning::Other => {}
        }
    }
    found
}

impl<'t> Reader<'t> {
    /// The one other file that a path such as `Light`, `Scene.Light` or `Game.Scene.MaxLights` leads into.
    pub(super) fn neighbour(&self, path: &str) -> Option<&'t Exports> {
        let (db, parts) = (self.db, path.split('.').collect::<Vec<_>>());
        let folder = (self.remove < MAX_REMOVE).then(|| neighbourhood(db, self.file))?;
        let mut visible = Vec::new();
        for (position, part) in parts.iter().enumerate() {
            let paths = ending_with(db, folder, Path::new(&format!("{part}.cs")));
            let others = paths.into_iter().map(|path| db.plain_file(path)).filter(|file| *file != self.file);
            let found = others.map(|file| exports(db, file, self.remove + 1));
            visible.extend(found.filter(|it| self.can_name(&it.namespace, &parts[..position].join("."))));
        }
        if let [only] = visible[..] { Some(only) } else { None }
    }

    /// Whether `qualifier`, which may be empty, means the namespace in this file.
    fn can_name(&self, namespace: &str, qualifier: &str) -> bool {
        let is_within = |own: &&str| own.strip_prefix(namespace).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        namespace == qualifier
            || qualifier.is_empty()
                && (self.namespaces.contains(&namespace) || self.own_namespaces.iter().any(is_within))
    }
}
