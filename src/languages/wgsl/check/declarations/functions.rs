//! Function headers.

use std::sync::Arc;

use rowan::TextRange;

use super::super::checker::Checker;
use super::super::expressions::Phase;
use super::super::meaning::{Meaning, Parameter, Signature};
use super::attributes::{Found, Given};
use crate::languages::wgsl::builtins::{Extension, Position, Stage};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Attributes, Condition, Declaration, Field, Function};
use crate::languages::wgsl::types::{AddressSpace, Io, Scalar, Type};
use crate::reflect::WorkgroupSize;
use crate::reflect::binding::webgpu;

const MAX_PARAMETERS: u64 = 255;

impl<'db> Checker<'db> {
    pub(super) fn function(
        &mut self,
        function: &'db Function,
        attributes: &Found<'_>,
        source: &Declaration,
    ) -> Meaning {
        let name = self.tree.name(function.name);
        self.attributes(function.body_attributes, Some(Position::Block));
        let (stage, workgroup_size) = self.stage(attributes, name.range);
        // A misspelt attribute may have been the stage.
        let position = (stage.is_some() || attributes.is_broken).then_some(Position::StageIo);
        let is_within_limit =
            self.is_within(function.parameters.len() as u64, MAX_PARAMETERS, "parameters", name.range);
        let parameter = |field: &'db Field| {
            Some((field, self.when(&field.condition, |this, open| this.parameter(field, open, position))?))
        };
        let count = function.parameters.len();
        let mut present = (Vec::with_capacity(count), Vec::with_capacity(count));
        present.extend(function.parameters.iter().filter_map(parameter));
        let (fields, parameters) = present;
        self.check_distinct(fields.iter().copied().zip(parameters.iter().map(|it| &it.condition)), "parameter");

        let result = function.result.map(|id| match self.ty(id) {
            ty if ty.is_constructible() => ty,
            ty => self.fail(
                INVALID_TYPE,
                self.range(id),
                format!("`{ty}` is not constructible, so it cannot be returned"),
            ),
        });
        let result_io = self.io_of(function.result_attributes, position, result.as_ref().unwrap_or(&Type::Unknown));
        let must_use = attributes.get("must_use");
        if let Some(given) = must_use.filter(|_| result.is_none()) {
            self.error(
                MISPLACED_ATTRIBUTE,
                given.range,
                format!("`{}` returns nothing, so it cannot be `@must_use`", name.text),
            );
        }
        let (must_use, is_broken) = (must_use.is_some() && result.is_some(), source.is_broken || !is_within_limit);
        let is_entry_point = position.is_some();
        let signature =
            Signature { parameters, result, result_io, stage, workgroup_size, is_entry_point, must_use, is_broken };
        if let Some(stage) = stage {
            self.check_interface(stage, &signature, function, &fields);
        }
        Meaning::Function(Arc::new(signature))
    }

    fn parameter(&mut self, field: &Field, condition: &Condition, position: Option<Position>) -> Parameter {
        let mut ty = self.ty(field.ty);
        if !ty.is_passable() {
            let message = format!("`{ty}` is not constructible, so it cannot be passed");
            self.report(self.diagnostic(INVALID_TYPE, self.range(field.ty), message).help("pass a pointer to it"));
            ty = Type::Unknown;
        }
        if let Type::Pointer(pointer) = &ty
            && !matches!(pointer.space, AddressSpace::Function | AddressSpace::Private | AddressSpace::Unknown)
        {
            let space = pointer.space;
            self.report_for_naga(field.range, || format!("naga passes no pointer into `{space}` to a function"));
        }
        self.record_declared(field.name, &ty, None);
        let io = self.io_of(field.attributes, position, &ty);
        Parameter { name: self.tree.name(field.name).text.into(), ty, io, condition: condition.clone() }
    }

    fn io_of(&mut self, attributes: Attributes, position: Option<Position>, ty: &Type) -> Io {
        if attributes.is_empty() {
            return Io::default();
        }
        // naga ignores these attributes on other functions.
        let attributes =
            self.attributes(attributes, position.or(self.environment.is_naga.then_some(Position::StageIo)));
        self.stage_io(&attributes, ty)
    }

    fn stage(&mut self, attributes: &Found<'_>, name: TextRange) -> (Option<Stage>, WorkgroupSize) {
        let mut stages = Stage::ALL.into_iter().filter_map(|stage| Some((stage, attributes.get(stage.name())?)));
        let stage = stages.next().map(|(stage, _)| stage);
        if let Some((first, (second, given))) = stage.zip(stages.next()) {
            self.error(
                DUPLICATE_ATTRIBUTE,
                given.range,
                format!("a function cannot be both `@{first}` and `@{second}`"),
            );
            return (stage, [None; 3]);
        }
        for (attribute, needed) in [
            ("workgroup_size", Stage::Compute),
            ("subgroup_size", Stage::Compute),
            ("early_depth_test", Stage::Fragment),
        ] {
            if let Some(given) = attributes.get(attribute).filter(|_| stage != Some(needed) && !attributes.is_broken) {
                let message = format!("`@{attribute}` only goes with `@{needed}`");
                self.for_browsers_if(attribute == "workgroup_size" && stage.is_none(), |this| {
                    this.error(MISPLACED_ATTRIBUTE, given.range, message)
                });
            }
        }
        let size = attributes.get("workgroup_size").map(|given| self.workgroup_size(given));
        if size.is_none() && stage == Some(Stage::Compute) && !attributes.is_broken {
            self.error(MISSING_ATTRIBUTE, name, "a compute shader needs `@workgroup_size`");
        }
        if let Some(given) = attributes.get("subgroup_size") {
            self.needs_extension(Extension::SubgroupSizeControl, given.range, "@subgroup_size");
            if let Some(size) = self.sizes(given).and_then(|sizes| sizes[0]).filter(|size| !size.is_power_of_two()) {
                self.error(
                    INVALID_ATTRIBUTE,
                    given.range,
                    format!("`@subgroup_size` must be a power of two, not {size}"),
                );
            }
        }
        (stage, size.unwrap_or_default())
    }

    /// Arguments that are positive integers of one type. Each is `None` where an override decides it.
    fn sizes(&mut self, given: Given<'_>) -> Option<Vec<Option<u64>>> {
        let name = given.name;
        let operands: Vec<_> = given.arguments.iter().map(|&id| self.value(id)).collect();
        let mut known = operands.iter().filter(|operand| !operand.ty.is_unknown());
        let common = known.try_fold(Type::Scalar(Scalar::AbstractInt), |so_far, operand| so_far.common(&operand.ty));
        let Some(ty) = common.filter(Type::is_integer_scalar) else {
            return self.fail(
                INVALID_ATTRIBUTE,
                given.range,
                format!("`@{name}` takes integers that are all `i32` or all `u32`"),
            );
        };
        let size = |(operand, &id)| {
            self.is_known_by(&operand, Phase::Override, id, "a size").then_some(())?;
            match self.materialize(operand, &ty.concrete(), id).integer() {
                Some(size @ ..1) => {
                    self.fail(INVALID_ATTRIBUTE, self.range(id), format!("`@{name}` must be at least 1, not {size}"))
                }
                size => Some(size.map(|size| size as u64)),
            }
        };
        operands.into_iter().zip(given.arguments).map(size).collect()
    }

    fn workgroup_size(&mut self, given: Given<'_>) -> WorkgroupSize {
        let Some(sizes) = self.sizes(given) else { return [None; 3] };
        self.check_workgroup_limits(given, &sizes);
        [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(Some(1)))
    }

    fn check_workgroup_limits(&mut self, given: Given<'_>, sizes: &[Option<u64>]) {
        let total = sizes.iter().flatten().fold(1, |total: u64, &size| total.saturating_mul(size));
        if !self.is_within(total, u32::MAX.into(), "invocations", given.range) {
            return;
        }
        let too_long = sizes
            .iter()
            .zip(webgpu::WORKGROUP_SIZE)
            .find_map(|(&size, limit)| Some((size.filter(|&it| it > limit.default)?, limit)));
        match too_long {
            Some((size, limit)) => {
                self.advise_limit(limit, size, given.range, || format!("a side of {size} is more than"))
            }
            None => self.advise_limit(webgpu::WORKGROUP_INVOCATIONS, total, given.range, || {
                format!("{total} invocations are more than")
            }),
        }
    }
}
