//! The flags that are set for a file. Any other is unknown, not false.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::base::config::Define;
use crate::base::db::{Db, File};
use crate::languages::wgsl::syntax::condition::{Condition, Test};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Value {
    Bool(bool),
    Integer(i64),
    Other,
}

impl Value {
    fn read(text: &str) -> Self {
        let integer = || text.trim_end_matches(['u', 'i']).parse().map_or(Self::Other, Self::Integer);
        text.parse().map_or_else(|_| integer(), Self::Bool)
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(super) struct Flags {
    values: FxHashMap<SmolStr, Value>,
    /// Those that the file defines itself. They are present even if `false`, which in the settings means absent.
    defined: FxHashSet<SmolStr>,
}

impl Flags {
    pub(super) fn configured(db: &dyn Db, file: File) -> Self {
        let value = |define: &Define| match define {
            Define::Flag(flag) => Value::Bool(*flag),
            Define::Integer(integer) => Value::Integer(*integer),
            Define::Text(text) => Value::read(text),
        };
        let values = file.settings(db).defines.iter().map(|(name, define)| (name.into(), value(define))).collect();
        Self { values, defined: FxHashSet::default() }
    }

    /// Follows the words after a `#define`.
    pub(super) fn define(&mut self, name: &str, value: &str) {
        self.defined.insert(name.into());
        self.values.insert(name.into(), if value.is_empty() { Value::Bool(true) } else { Value::read(value) });
    }

    /// For a flag whose value changes along the file.
    pub(super) fn forget(&mut self, name: &str) {
        self.values.remove(name);
    }

    pub(super) fn integer(&self, name: &str) -> Option<i64> {
        match self.values.get(name)? {
            Value::Integer(integer) => Some(*integer),
            _ => None,
        }
    }

    pub(super) fn decide(&self, condition: &Condition) -> Condition {
        if self.values.is_empty() { condition.clone() } else { condition.given(&|test| self.answer(test)) }
    }

    fn answer(&self, test: &Test) -> Option<bool> {
        let set = *self.values.get(test.flag())?;
        let Test::Compare { operator, value, .. } = test else {
            return Some(
                set != Value::Bool(false) || matches!(test, Test::Defined(flag) if self.defined.contains(flag)),
            );
        };
        let order = match (set, Value::read(value)) {
            (Value::Integer(set), Value::Integer(value)) => set.cmp(&value),
            (Value::Bool(set), Value::Bool(value)) => set.cmp(&value),
            (Value::Bool(set), Value::Integer(value)) => i64::from(set).cmp(&value),
            _ => return None,
        };
        Some(match operator.as_str() {
            "==" => order.is_eq(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        })
    }
}
