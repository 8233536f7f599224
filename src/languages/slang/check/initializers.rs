//! Initializer lists, whose inner braces may be left out.

use super::calls::counted;
use super::operand::Value;
use super::{Checker, rules};
use crate::languages::slang::syntax::ast::{AggregateKind, ExprId};
use crate::languages::slang::types::{Gap, Kind, Ty};

/// Ends the search for a place in structs that are empty or hold themselves.
const MAX_IDLE_STEPS: u16 = 512;

/// The items of a list that are still to be placed.
struct Items<'v> {
    rest: &'v [Value],
    /// A part of unknown shape took an unknown number of them.
    is_lost: bool,
    /// How many parts were visited since an item was last taken.
    idle_steps: u16,
}

impl Checker<'_> {
    /// Checks a list against `ty`. Gives `ty`, with the size of an unsized array filled in.
    pub(super) fn initialize(&mut self, list: &Value, ty: &Ty) -> Ty {
        if let Some(&(ref sized, fits)) = self.tried_lists.get(&(list.expr, ty.clone()))
            && !self.is_reporting
        {
            self.failures += u32::from(!fits);
            return sized.clone();
        }
        let Some(items) = self.lists.remove(&list.expr) else { return ty.clone() };
        let failures = self.failures;
        let sized = self.initialize_from(list.expr, ty, &items);
        self.tried_lists.insert((list.expr, ty.clone()), (sized.clone(), failures == self.failures));
        self.lists.insert(list.expr, items);
        sized
    }

    fn initialize_from(&mut self, list: ExprId, ty: &Ty, items: &[Value]) -> Ty {
        if matches!(items, [only] if *only.ty.kind() != Kind::List && only.ty == *ty)
            || (ty.is_numeric() && self.fills(ty, items))
        {
            return ty.clone();
        }
        let is_library = ty.def().is_some_and(|def| def.is_library());
        if items.is_empty() && self.declares_constructor(ty) && (is_library || ty.is_generic()) {
            return ty.clone();
        }
        if self.declares_constructor(ty) && !self.model.is_existential(ty) {
            self.call_constructor(list, self.loc(list), ty, items);
            return ty.clone();
        }
        if self.has_fields(ty)
            && let Some(field) = self.unfilled(&self.all_fields(ty), items)
        {
            if !self.succeeds(|checker| checker.call_constructor(list, checker.loc(list), ty, items)) {
                self.needs_field(self.loc(list), ty, field);
            }
            return ty.clone();
        }
        if self.succeeds(|checker| _ = checker.read_list(list, ty, items)) && !matches!(ty.kind(), Kind::Array(_, None))
        {
            return ty.clone();
        }
        // An extension may add a constructor.
        if (ty.def().is_some() || ty.is_abstract())
            && self.succeeds(|checker| checker.call_constructor(list, checker.loc(list), ty, items))
        {
            return ty.clone();
        }
        self.read_list(list, ty, items)
    }

    /// Places the items in the parts of `ty`, in order.
    pub(super) fn read_list(&mut self, list: ExprId, ty: &Ty, items: &[Value]) -> Ty {
        let mut items = Items { rest: items, idle_steps: 0, is_lost: items.iter().any(|item| item.ty.is_pack()) };
        let failures = self.failures;
        let ty = self.read_parts(ty, &mut items);
        if !items.rest.is_empty() && !items.is_lost && failures == self.failures {
            let message =
                format!("`{}` has no room for the last {}", self.show(&ty), counted(items.rest.len(), "item"));
            self.error(rules::TOO_MANY_INITIALIZERS, "E30523", self.loc(list), message);
        }
        ty
    }

    fn read_parts(&mut self, ty: &Ty, items: &mut Items<'_>) -> Ty {
        let (element, count) = match ty.kind() {
            Kind::Vector(element, count) => (element.clone(), Some(count)),
            Kind::Matrix(element, rows, columns) => {
                (Ty::new(Kind::Vector(element.clone(), columns.clone())), Some(rows))
            }
            Kind::Array(element, count) => (element.clone(), count.as_ref()),
            Kind::Tuple(parts) => {
                parts.iter().for_each(|part| self.read_one(part, items));
                return ty.clone();
            }
            Kind::Local(_, id) => {
                let fields = self.locals.structs.get(id).cloned().unwrap_or_default();
                fields.iter().for_each(|(_, field)| self.read_one(field, items));
                return ty.clone();
            }
            Kind::Named(def, _) if self.has_fields(ty) => {
                items.is_lost |= self.model.decl(*def).is_broken || self.model.hierarchy(ty).is_open;
                if let Some(base) = self.model.base_struct(ty) {
                    self.read_one(&base, items);
                }
                self.model.fields(ty).into_iter().for_each(|(_, field)| self.read_one(&field, items));
                return ty.clone();
            }
            _ => {
                items.is_lost |= ty.is_silent() || ty.is_abstract();
                self.read_one(ty, items);
                return ty.clone();
            }
        };
        let limit = count.and_then(Ty::as_int).unwrap_or(i64::MAX);
        let mut read = 0;
        while read < limit && !items.rest.is_empty() && !items.is_lost {
            let before = items.rest.len();
            self.read_one(&element, items);
            items.is_lost |= items.rest.len() == before;
            read += 1;
        }
        match count {
            None if items.is_lost => Ty::new(Kind::Array(element, Some(Ty::unknown(Gap::Constant)))),
            None => Ty::new(Kind::Array(element.clone(), Some(Ty::int(read)))),
            Some(_) => ty.clone(),
        }
    }

    fn has_fields(&self, ty: &Ty) -> bool {
        let is_opaque = ty.def().is_some_and(|def| def.is_library()) && self.model.fields(ty).is_empty();
        self.model.aggregate_kind(ty) == Some(AggregateKind::Struct) && !is_opaque && !self.declares_constructor(ty)
    }

    /// Takes one item for the part, or as many as the part has parts.
    fn read_one(&mut self, ty: &Ty, items: &mut Items<'_>) {
        let Some((item, rest)) = items.rest.split_first().filter(|_| !items.is_lost) else { return };
        let has_parts = matches!(ty.kind(), Kind::Vector(..) | Kind::Matrix(..) | Kind::Array(..) | Kind::Local(..))
            || self.has_fields(ty);
        if *item.ty.kind() != Kind::List {
            if (item.ty.is_silent() && has_parts)
                || (ty.is_silent() && item.ty.is_numeric())
                || items.idle_steps > MAX_IDLE_STEPS
            {
                items.is_lost = true;
                return;
            }
            if has_parts && (self.is_scalar(&item.ty) || self.cost(item, ty).is_none()) {
                items.idle_steps += 1;
                self.read_parts(ty, items);
                return;
            }
        }
        (items.rest, items.idle_steps) = (rest, 0);
        self.coerce(item, ty);
    }
}
