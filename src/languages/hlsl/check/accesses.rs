//! The order in which DXC meets the resources that lie in structs.
//!
//! It makes a function for each method of each type of object, as it first meets them. It then lowers the calls of one
//! function after the other, and numbers a struct's resources from the last function to the first.

use super::calls::Arguments;
use super::facts::Use;
use super::{Checker, Operand};
use crate::languages::hlsl::builtins::{Intrinsic, Pattern};
use crate::languages::hlsl::types::Type;

/// A method or a subscript.
struct Access {
    object: Type,
    /// `None` for a subscript.
    method: Option<&'static Intrinsic>,
    argument_count: usize,
    /// The types that may tell two functions of one method apart.
    variant: Vec<(Type, Option<bool>)>,
    /// Among the summary's: the object's, and those of the samplers.
    uses: Vec<usize>,
    /// `None` in the head of a loop, some of whose code comes after its body.
    statement: Option<usize>,
}

impl Access {
    fn has_method_of(&self, other: &Self) -> bool {
        (&self.object, self.method, self.argument_count) == (&other.object, other.method, other.argument_count)
    }
}

#[derive(Default)]
pub struct Accesses {
    all: Vec<Access>,
    statement: Option<usize>,
}

impl Accesses {
    pub(super) fn start_statement(&mut self) {
        self.statement = Some(self.all.len());
    }

    pub(super) fn start_loop_head(&mut self) {
        self.statement = None;
    }

    /// Within one statement, code is not made in the order in which we meet it. That is no matter for a method which no
    /// struct's resource is used with.
    fn is_sure(&self, uses: &[Use]) -> bool {
        let mut methods: Vec<&Access> = Vec::new();
        for access in self.all.iter().filter(|access| access.uses.iter().any(|&index| !uses[index].path.is_empty())) {
            if !methods.iter().any(|known| known.has_method_of(access)) {
                methods.push(access);
            }
        }
        let bears =
            |access: &&Access| !access.object.is_wholly_known() || methods.iter().any(|it| it.has_method_of(access));
        let bearing: Vec<_> = self.all.iter().filter(bears).collect();
        bearing.iter().all(|access| access.statement.is_some() && access.object.is_wholly_known())
            && bearing.windows(2).all(|pair| pair[0].statement != pair[1].statement)
    }

    fn order(&self, uses: &[Use], heeds_variants: bool) -> Vec<Use> {
        let mut functions: Vec<Vec<&Access>> = Vec::new();
        for access in &self.all {
            let is_same =
                |other: &Access| other.has_method_of(access) && (!heeds_variants || other.variant == access.variant);
            match functions.iter_mut().find(|calls| is_same(calls[0])) {
                Some(calls) => calls.push(access),
                None => functions.push(vec![access]),
            }
        }
        functions.iter().rev().flatten().flat_map(|access| &access.uses).map(|&index| uses[index].clone()).collect()
    }
}

/// The uses of one body.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Order {
    /// If variants share a function, and if they do not. What differs between the two is not known.
    pub readings: [Vec<Use>; 2],
    /// Those whose turn we cannot tell.
    pub others: Vec<Use>,
}

impl Checker<'_> {
    pub(super) fn note_access(
        &mut self,
        object: &Operand,
        method: Option<&'static Intrinsic>,
        arguments: &Arguments<'_>,
        result: &Type,
    ) {
        let is_live = self.is_live();
        let (Some(accesses), Some(this)) = (self.accesses.as_mut().filter(|_| is_live), object.ty.as_object()) else {
            return;
        };
        let parameters = method.into_iter().flat_map(|method| method.parameters(Some(this.class)));
        let is_open = |pattern| matches!(pattern, Pattern::Stated | Pattern::Any | Pattern::Numeric(None, _));
        let open =
            parameters.zip(arguments).filter(|(parameter, _)| is_open(parameter.pattern)).map(|(_, (it, _))| &it.ty);
        let with_norm = |ty: &Type| (ty.clone(), ty.as_numeric().and_then(|it| it.is_snorm));
        let objects = arguments.iter().map(|(argument, _)| argument).filter(|it| it.ty.as_object().is_some());
        accesses.all.push(Access {
            statement: accesses.statement,
            object: object.ty.clone(),
            method,
            argument_count: arguments.len(),
            variant: open.chain([result, &this.element]).map(with_norm).collect(),
            uses: std::iter::once(object).chain(objects).filter_map(|it| it.origin).collect(),
        });
    }

    /// After a body was checked with `accesses` set.
    pub fn take_order(&mut self) -> Order {
        let (accesses, uses) = (self.accesses.take().unwrap_or_default(), std::mem::take(&mut self.summary.uses));
        if !accesses.is_sure(&uses) {
            return Order { others: uses, ..Order::default() };
        }
        let mut is_ordered = vec![false; uses.len()];
        for &index in accesses.all.iter().flat_map(|access| &access.uses) {
            is_ordered[index] = !uses[index].subscripts.contains(&None);
        }
        let others = uses.iter().zip(is_ordered).filter(|(_, is_ordered)| !is_ordered).map(|(used, _)| used.clone());
        Order { others: others.collect(), readings: [false, true].map(|heeds| accesses.order(&uses, heeds)) }
    }
}
