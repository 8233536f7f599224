//! Value constructors, which are also WGSL's conversions.

use super::super::checker::Checker;
use super::calls::CallSite;
use super::operand::latest;
use super::{Operand, Phase};
use crate::languages::wgsl::consts::Value;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::types::{Count, Generator, Scalar, Type};

/// Tint's limit.
const MAX_ARGUMENTS: u64 = 32767;
/// Each conversion and comparison of a constant walks all of it.
const MAX_CONSTANT_SCALARS: u64 = 1 << 18;

impl Checker<'_> {
    /// `vec3(…)`, `mat2x2(…)` and `array(…)`.
    pub(super) fn construct_inferred(&mut self, generator: Generator, site: CallSite<'_>) -> Operand {
        let name = |this: &Self| this.quoted(site.callee).unwrap_or_default();
        let common = |first| site.arguments.iter().try_fold(first, |so_far: Scalar, it| so_far.common(it.ty.leaf()?));
        let first = site.arguments.first().map(|argument| &argument.ty);
        let ty = match generator {
            Generator::Vector(_) | Generator::Matrix { .. } | Generator::Array if site.has_unknown() => {
                return Operand::default();
            }
            Generator::Vector(width) => common(first.and_then(Type::leaf).unwrap_or(Scalar::AbstractInt))
                .map(|scalar| Type::Vector(width, scalar)),
            Generator::Matrix { columns, rows } => {
                first.and(common(Scalar::AbstractFloat)).map(|scalar| Type::Matrix { columns, rows, scalar })
            }
            Generator::Array => {
                let element = first.and_then(|first| {
                    site.arguments.iter().try_fold(first.clone(), |so_far, it| so_far.common(&it.ty))
                });
                element.map(|element| Type::array(element, Count::Fixed(site.ids.len() as u32)))
            }
            _ => return self.fail(INVALID_TYPE, site.range, format!("{} has no constructor", name(self))),
        };
        let Some(ty) = ty else {
            let message = format!("{} finds no one type for its elements in `{}`", name(self), site.listing());
            return self.fail(NO_MATCHING_OVERLOAD, site.range, message);
        };
        if matches!(&ty, Type::Array(array) if !array.element.is_plain())
            || !self.is_within_type_limits(&ty, site.range)
        {
            return self.refuse_construction(&ty, &site);
        }
        self.construct(if latest(&site.arguments) == Phase::Const { ty } else { ty.concrete() }, site)
    }

    fn refuse_construction(&mut self, ty: &Type, site: &CallSite<'_>) -> Operand {
        let is_plain = ty.element().is_none_or(|element| element.is_plain());
        if !(is_plain && ty.is_constructible()) {
            self.error(INVALID_TYPE, site.range, format!("`{ty}` is not constructible"));
        }
        Operand::default()
    }

    pub(super) fn construct(&mut self, ty: Type, site: CallSite<'_>) -> Operand {
        if ty.is_unknown() || !ty.is_constructible() {
            return self.refuse_construction(&ty, &site);
        }
        let (phase, range) = (latest(&site.arguments), site.range);
        let value = match &ty {
            _ if site.ids.is_empty() => Some(Value::zero(&ty)),
            _ if site.is_open || !self.is_within(site.ids.len() as u64, MAX_ARGUMENTS, "arguments", site.range) => None,
            Type::Array(array) => match array.count.fixed() {
                Some(count) => self.parts(&ty, count as usize, site, |_| (&array.element, "an element")),
                None => None,
            },
            Type::Struct(it) if it.is_settled() => {
                self.parts(&ty, it.members.len(), site, |index| (&it.members[index].ty, &it.members[index].name))
            }
            _ if site.has_unknown() || matches!(ty, Type::Struct(_)) => None,
            _ => self.numbers(&ty, site),
        };
        let scalars = if matches!(value, Some(Value::Parts(_))) { ty.traits().scalars } else { 0 };
        if !self.is_within(scalars, MAX_CONSTANT_SCALARS, "constant numbers", range) {
            return Operand::default();
        }
        Operand::new(ty, phase, value)
    }

    /// An array or struct from one argument for each part. `part` gives a part's type and name.
    fn parts<'a>(
        &mut self,
        ty: &Type,
        count: usize,
        site: CallSite<'_>,
        part: impl Fn(usize) -> (&'a Type, &'a str),
    ) -> Option<Value> {
        if site.ids.len() != count {
            self.report(self.wrong_count(&format!("`{ty}`"), count, &site));
            return None;
        }
        let convert = |(index, (argument, &id))| {
            let (target, name) = part(index);
            let quote = if matches!(ty, Type::Struct(_)) { "`" } else { "" };
            self.convert(argument, target, id, || format!("{quote}{name}{quote} of `{ty}` is")).value
        };
        let values: Vec<_> = site.arguments.into_iter().zip(site.ids).enumerate().map(convert).collect();
        values.into_iter().collect()
    }

    /// A scalar, vector or matrix.
    fn numbers(&mut self, ty: &Type, site: CallSite<'_>) -> Option<Value> {
        let scalar = ty.leaf()?;
        if let [only] = &site.arguments[..]
            && let Some(from) = only.ty.leaf().filter(|_| only.ty.with_leaf(scalar) == *ty)
        {
            return self.evaluated(only.value.as_ref()?.convert(from, scalar), site.range);
        }
        if !fills(ty, &site) {
            self.report_numbers(ty, scalar, &site);
            return None;
        }
        let mut numbers = Some(Vec::new());
        for (argument, &id) in site.arguments.into_iter().zip(site.ids) {
            let target = argument.ty.with_leaf(scalar);
            match (self.materialize(argument, &target, id).value, &mut numbers) {
                (Some(value), Some(numbers)) => numbers.extend_from_slice(value.components()),
                _ => numbers = None,
            }
        }
        Some(match (ty, &numbers?[..]) {
            (&Type::Vector(width, _), [only]) => std::iter::repeat_n(only.clone(), width.into()).collect(),
            (&Type::Matrix { rows, .. }, numbers) => {
                numbers.chunks(rows.into()).map(|it| it.iter().cloned().collect()).collect()
            }
            (_, numbers) => numbers.iter().cloned().collect(),
        })
    }

    fn report_numbers(&mut self, ty: &Type, scalar: Scalar, site: &CallSite<'_>) {
        let forms = match *ty {
            Type::Vector(width, _) => format!(
                "one `{scalar}`, any `vec{width}`, or scalars and vectors of `{scalar}` with {width} components in all"
            ),
            Type::Matrix { columns, rows, .. } => {
                format!(
                    "{columns} columns of `vec{rows}<{scalar}>`, {} of `{scalar}`, or any `mat{columns}x{rows}`",
                    columns * rows
                )
            }
            _ => "one scalar".into(),
        };
        let message = format!("`{ty}` cannot be made from `{}`", site.listing());
        let diagnostic = self.diagnostic(NO_MATCHING_OVERLOAD, site.range, message);
        let mut misfits = site
            .arguments
            .iter()
            .zip(site.ids)
            .filter(|(it, _)| it.ty.leaf().is_some_and(|leaf| !leaf.converts_to(scalar)));
        let diagnostic = match (misfits.next(), misfits.next()) {
            (Some((misfit, &id)), None) => {
                self.offer_conversion(diagnostic, &misfit.ty, &misfit.ty.with_leaf(scalar), id)
            }
            _ => diagnostic,
        };
        self.report(diagnostic.help(format!("it takes {forms}")));
    }
}

/// Whether the arguments are the components or columns of `ty`, or one scalar for all of a vector's.
fn fills(ty: &Type, site: &CallSite<'_>) -> bool {
    let width_of = |argument: &Operand| {
        let (width, scalar) = argument.ty.components()?;
        scalar.converts_to(ty.leaf()?).then_some(usize::from(width))
    };
    let Some(total) = site.arguments.iter().map(width_of).sum::<Option<usize>>() else { return false };
    let are_all = |width: u8| site.arguments.iter().all(|argument| width_of(argument) == Some(width.into()));
    match *ty {
        Type::Vector(width, _) => total == 1 || total == usize::from(width),
        Type::Matrix { columns, rows, .. } => total == usize::from(columns * rows) && (are_all(1) || are_all(rows)),
        _ => false,
    }
}
