//! `const`, `override`, `let` and `var`.

use rowan::{TextRange, TextSize};

use super::super::checker::Checker;
use super::super::effects::Root;
use super::super::expressions::{Operand, Phase, View};
use super::super::locals::LocalOrigin;
use super::super::meaning::{Global, Meaning};
use super::attributes::Found;
use crate::base::diagnostic::shared::WEBGPU_LIMIT;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Declaration, Variable, VariableKind};
use crate::languages::wgsl::types::{Access, AddressSpace, Type};
use crate::reflect::binding::webgpu::{self, Limit};

const MAX_OVERRIDE_ID: u32 = u16::MAX as u32;

impl Checker<'_> {
    pub(super) fn global(&mut self, variable: &Variable, attributes: &Found<'_>, source: &Declaration) -> Meaning {
        match variable.kind {
            VariableKind::Const => {
                let constant = self.constant(variable);
                Meaning::Const(constant.ty, constant.value)
            }
            VariableKind::Override => self.pipeline_constant(variable, attributes),
            VariableKind::Var => self.module_variable(variable, attributes).map_or(Meaning::Unknown, Meaning::Variable),
            VariableKind::Let => {
                let keyword = TextRange::at(source.range.start(), TextSize::of("let"));
                let diagnostic = self.diagnostic(INVALID_DECLARATION, keyword, "`let` can only be used in a function");
                self.report(diagnostic.help("use `const`").fix("Change to `const`", self.span(keyword), "const"));
                Meaning::Unknown
            }
        }
    }

    pub(in super::super) fn local_declaration(&mut self, variable: &Variable, range: TextRange) {
        let (name, index) = (self.tree.name(variable.name), self.locals.count());
        let operand = match variable.kind {
            VariableKind::Const => self.constant(variable),
            VariableKind::Let => self.binding(variable),
            VariableKind::Var => {
                let view = View::new(AddressSpace::Function, Access::ReadWrite);
                Operand::reference(self.function_variable(variable), view, Some(Root::Local(index)))
            }
            VariableKind::Override => {
                self.fail(INVALID_DECLARATION, range, "an `override` cannot be declared in a function")
            }
        };
        let keyword = self.span(TextRange::at(range.start(), TextSize::of("let")));
        let origin = LocalOrigin::Statement { kind: variable.kind, keyword, name: self.span(name.range) };
        self.effects.numbers.push((variable.name, index));
        self.declare(name.text, operand, origin, self.under.clone());
    }

    /// The initializer, converted to the stated type. Only a `const` keeps an abstract type.
    fn initialized(&mut self, variable: &Variable, latest: Phase) -> Operand {
        let name = self.tree.name(variable.name);
        let operand = match (variable.ty.map(|ty| self.ty(ty)), variable.initializer) {
            (Some(ty), None) => Operand::new(ty, Phase::Const, None),
            (None, None) => {
                self.fail(INVALID_DECLARATION, name.range, format!("`{}` needs a type or an initializer", name.text))
            }
            (ty, Some(id)) => {
                let operand = self.value(id);
                if operand.phase > latest {
                    self.is_known_by(&operand, latest, id, &format!("the value of `{}`", name.text));
                }
                match ty {
                    Some(ty) => self.convert(operand, &ty, id, || format!("`{}` is", name.text)),
                    None if variable.kind == VariableKind::Const => operand,
                    None => self.concretize(operand, id),
                }
            }
        };
        self.record_declared(
            variable.name,
            &operand.ty,
            operand.value.as_ref().filter(|_| variable.kind != VariableKind::Var),
        );
        operand
    }

    /// Where a fault of a variable's type is shown.
    fn type_range(&self, variable: &Variable) -> TextRange {
        variable.ty.map_or(self.tree[variable.name].range, |ty| self.range(ty))
    }

    fn constant(&mut self, variable: &Variable) -> Operand {
        let reported = self.diagnostics.len();
        let Operand { ty, value, .. } = self.in_const_context(|this| this.initialized(variable, Phase::Const));
        if !ty.is_constructible() && self.diagnostics.len() == reported {
            return self.fail(INVALID_TYPE, self.type_range(variable), format!("a `const` cannot be `{ty}`"));
        }
        Operand::new(ty, Phase::Const, value)
    }

    fn binding(&mut self, variable: &Variable) -> Operand {
        let Operand { ty, root, .. } = self.initialized(variable, Phase::Runtime);
        if !ty.is_passable() {
            let diagnostic = self.diagnostic(
                INVALID_TYPE,
                self.type_range(variable),
                format!("`{ty}` cannot be copied into a `let`"),
            );
            let help = if matches!(ty, Type::Atomic(_)) {
                "read it with `atomicLoad`"
            } else {
                "take a pointer to it with `&`"
            };
            self.report(diagnostic.help(help));
            return Operand::default();
        }
        Operand { root, ..Operand::runtime(ty) }
    }

    fn pipeline_constant(&mut self, variable: &Variable, attributes: &Found<'_>) -> Meaning {
        let mut ty = self.initialized(variable, Phase::Override).ty;
        if !matches!(ty, Type::Scalar(_) | Type::Unknown) {
            ty = self.fail(
                INVALID_TYPE,
                self.type_range(variable),
                format!("an `override` must be a scalar, not `{ty}`"),
            );
        }
        let id = attributes.get("id").and_then(|given| match self.integer_argument(given, 0)? {
            id @ ..=MAX_OVERRIDE_ID => Some(id),
            id => {
                self.fail(INVALID_ATTRIBUTE, given.range, format!("`@id` can be at most {MAX_OVERRIDE_ID}, not {id}"))
            }
        });
        Meaning::Override { ty, id }
    }

    /// The address space and access mode between `<` and `>`. The outer `None` is a mistake, the inner an absence.
    fn space_of(&mut self, variable: &Variable) -> Option<Option<(AddressSpace, Access)>> {
        let tree = self.tree;
        match tree[variable.template] {
            [] => Some(None),
            ref template if self.has_conditional(template) => None,
            [space, ref access @ ..] if access.len() <= 1 => {
                let space = self.address_space(space)?;
                Some(Some((space, self.access_in(space, access.first())?)))
            }
            [.., extra] => self.fail(
                INVALID_TEMPLATE,
                self.range(extra),
                "`var` takes an address space and an access mode at most",
            ),
        }
    }

    fn function_variable(&mut self, variable: &Variable) -> Type {
        if let Some((space, _)) =
            self.space_of(variable).flatten().filter(|&(space, _)| space != AddressSpace::Function)
        {
            let message = format!("a `{space}` variable must be declared outside any function");
            self.error(INVALID_ADDRESS_SPACE, self.range(self.tree[variable.template][0]), message);
        }
        let ty = self.initialized(variable, Phase::Runtime).ty;
        let is_valid = self.check_store_type(AddressSpace::Function, Access::ReadWrite, &ty, self.type_range(variable));
        if is_valid { ty } else { Type::Unknown }
    }

    fn module_variable(&mut self, variable: &Variable, attributes: &Found<'_>) -> Option<Global> {
        let (name, type_range) = (self.tree.name(variable.name), self.type_range(variable));
        let written = self.space_of(variable);
        let mut ty = self.initialized(variable, Phase::Override).ty;
        let [group, binding] =
            ["group", "binding"].map(|it| attributes.get(it).and_then(|given| self.integer_argument(given, 0)));
        let (space, access) = match written? {
            None if ty.is_unknown() => return None,
            None if ty.is_handle() => (AddressSpace::Handle, Access::Read),
            None => {
                let diagnostic = self.diagnostic(
                    INVALID_ADDRESS_SPACE,
                    name.range,
                    format!("`{}` needs an address space", name.text),
                );
                self.report(
                    diagnostic.help("write `var<private>`, `var<uniform>`, `var<storage>` or `var<workgroup>`"),
                );
                return None;
            }
            Some((space, _)) if space == AddressSpace::Function || ty.is_handle() => {
                let message = match ty.is_handle() {
                    true => format!("a variable of type `{ty}` takes no address space"),
                    false => "a `function` variable must be declared in a function".into(),
                };
                return self.fail(INVALID_ADDRESS_SPACE, self.range(self.tree[variable.template][0]), message);
            }
            Some(written) => written,
        };
        if let Some(id) = variable.initializer.filter(|_| space != AddressSpace::Private) {
            self.error(
                INVALID_DECLARATION,
                self.range(id),
                "outside a function, only a `var<private>` can have an initializer",
            );
        }
        self.check_slot(space, attributes, variable);
        if space != AddressSpace::Handle && !self.check_store_type(space, access, &ty, type_range) {
            ty = Type::Unknown;
        }
        self.check_layout(space, &ty, type_range, Some(variable));
        let limits = [("group", group, webgpu::BIND_GROUPS), ("binding", binding, webgpu::BINDINGS_PER_GROUP)];
        for (attribute, number, limit) in limits {
            if let Some((given, number)) = attributes.get(attribute).zip(number) {
                self.advise_limit(limit, u64::from(number) + 1, given.range, || {
                    format!("`@{attribute}({number})` is past the last of")
                });
            }
        }
        if let Some(extent) = ty.extent().filter(|_| space == AddressSpace::Uniform) {
            let subject = || format!("`{}` has {} bytes, more than", name.text, extent.size);
            self.advise_limit(webgpu::UNIFORM_BUFFER_SIZE, extent.size, type_range, subject);
        }
        Some(Global { ty, space, access, group, binding })
    }

    fn check_slot(&mut self, space: AddressSpace, attributes: &Found<'_>, variable: &Variable) {
        let name = self.tree.name(variable.name);
        let missing = match (attributes.get("group"), attributes.get("binding")) {
            (Some(given), _) | (_, Some(given)) if !space.is_resource() => {
                let message = format!("a `{space}` variable is not bound, so it takes no `@{}`", given.name);
                return self.error(MISPLACED_ATTRIBUTE, given.range.cover(name.range), message);
            }
            _ if !space.is_resource() || attributes.is_broken => return,
            (Some(_), Some(_)) => return,
            (None, Some(_)) => "`@group`",
            (Some(_), None) => "`@binding`",
            (None, None) => "`@group` and `@binding`",
        };
        self.error(MISSING_ATTRIBUTE, name.range, format!("`{}` is a resource, so it needs {missing}", name.text));
    }

    /// `subject` is the message up to the limit's figure.
    pub(super) fn advise_limit(
        &mut self,
        limit: Limit,
        needed: u64,
        range: TextRange,
        subject: impl FnOnce() -> String,
    ) {
        if needed > limit.default {
            let message = format!("{} the {} that WebGPU allows by default", subject(), limit.default);
            self.report(self.diagnostic(WEBGPU_LIMIT, range, message).help(limit.help(needed)));
        }
    }
}
