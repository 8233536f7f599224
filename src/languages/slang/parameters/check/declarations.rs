//! What a struct or a variable can get wrong by itself.

use rustc_hash::FxHashSet;

use super::{Checker, Diagnostic};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::slang::parameters::collect::{declared_buffer, is_global_parameter};
use crate::languages::slang::parameters::form::{Form, element_form, form, parts};
use crate::languages::slang::parameters::nesting::{Endless, MAX_NESTING};
use crate::languages::slang::parameters::resource::{BufferKind, ResourceKind};
use crate::languages::slang::parameters::rules::*;
use crate::languages::slang::parameters::stated::{self, Register, attribute, registers, split_number};
use crate::languages::slang::parameters::structs::is_struct;
use crate::languages::slang::syntax::ast::DeclKind;
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::binding::{Class, Length};
use crate::reflect::layout::LayoutError;

impl Checker<'_, '_> {
    pub(super) fn declarations(&mut self) {
        let model = self.model;
        let of_unit = |unit| model.ast(unit).all_decls().map(move |(id, decl)| (Def { unit, id }, decl));
        for (def, decl) in self.units.clone().flat_map(|unit| of_unit(unit as u32)) {
            if !self.lowering.is_in_focus(def) || decl.is_broken {
                continue;
            }
            if is_struct(decl) {
                self.structure(def);
            }
            if matches!(decl.kind, DeclKind::Variable(_) | DeclKind::Buffer { .. }) {
                self.variable(def);
            }
            if matches!(decl.kind, DeclKind::Function(_)) && !decl.modifiers.attributes.is_empty() {
                self.stage_attributes(def);
            }
        }
    }

    fn overflows(&mut self, ty: &Ty) -> bool {
        let packing = self.lowering.scheme.packing(BufferKind::Constant, None);
        self.lowering.layout_of(ty, packing) == Err(LayoutError::Overflow)
    }

    /// Whether `ty` is too large though no struct inside it is, which would have its own error.
    fn is_first_to_overflow(&mut self, ty: &Ty, inner: impl IntoIterator<Item = Ty>) -> bool {
        let model = self.model;
        self.overflows(ty)
            && !inner.into_iter().any(|inner| match element_form(model, &inner) {
                Form::Record(record) => record.arguments().is_empty() && self.overflows(&record),
                _ => false,
            })
    }

    fn structure(&mut self, def: Def) {
        let (model, ty, name) = (self.model, self.model.type_of(def), self.model.name(def));
        match self.lowering.nesting.check(model, &ty) {
            Err(Endless::Cycle(start)) if start == ty => {
                let diagnostic = self.on(RECURSIVE_STRUCT, def, format!("`{name}` holds itself, so it has no size"));
                let parts = parts(model, &ty).into_iter();
                let mut endless = parts.filter(|part| self.lowering.nesting.check(model, &part.ty).is_err());
                let field = endless.next().and_then(|part| part.def);
                self.report(field.into_iter().fold(diagnostic, |diagnostic, field| {
                    diagnostic.related(self.loc(field), "through this field").help("hold a pointer or an index instead")
                }));
            }
            Ok(())
                if !ty.is_generic()
                    && self.is_first_to_overflow(&ty, parts(model, &ty).iter().map(|part| part.ty.clone())) =>
            {
                self.report(self.on(PARAMETER_TOO_LARGE, def, format!("the size of `{name}` does not fit in 64 bits")));
            }
            _ => {}
        }
    }

    fn variable(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        let (ty, parent) = (model.type_of(def), model.parent(def));
        let buffer = declared_buffer(model, def).or_else(|| element_form(model, &ty).buffer());
        let resource = match element_form(model, &ty) {
            Form::Resource(kind, _) => Some(kind),
            _ => buffer
                .clone()
                .filter(|buffer| buffer.kind == BufferKind::Constant)
                .map(|buffer| ResourceKind::of_buffer(buffer.kind)),
        };
        let is_field = parent.is_some_and(|parent| is_struct(model.decl(parent)));
        let is_parameter =
            !is_field && is_global_parameter(decl) && parent.is_none_or(|parent| !model.is_type_scope(parent));
        registers(model, def).for_each(|register| self.register(def, &register, resource, is_parameter));
        match buffer {
            Some(buffer) if buffer.kind == BufferKind::Structured => self.structured_element(def, &buffer.content),
            Some(buffer) if buffer.kind.is_group() => self.unsized_tail(def, buffer.content),
            _ => {}
        }
        if is_parameter {
            self.parameter_type(def);
        }
        if let Some(parent) = parent.filter(|_| is_field) {
            self.field(def, parent);
        }
    }

    /// For a global or an entry point's parameter.
    pub(super) fn parameter_type(&mut self, def: Def) {
        let (model, ty, name) = (self.model, self.model.type_of(def), self.model.name(def));
        let diagnostic = match self.lowering.nesting.check(model, &ty) {
            // The struct has its own error, unless only this instance of it is endless.
            Err(Endless::Cycle(start)) if start.def().is_some_and(|def| self.is_cyclic(def)) => return,
            Err(Endless::Cycle(_) | Endless::Deep) => self.on(
                TYPE_TOO_DEEP,
                def,
                format!("the type of `{name}` holds itself or nests more than {MAX_NESTING} deep"),
            ),
            Err(endless) => self.on(LIMIT_EXCEEDED, def, format!("`{name}` is made of {}", endless.obstacle(model))),
            Ok(()) => {
                let content = element_form(model, &ty).buffer().filter(|buffer| buffer.kind != BufferKind::Pointee);
                let content = content.map_or(ty, |buffer| buffer.content);
                if !self.is_first_to_overflow(&content, [content.clone()]) {
                    return;
                }
                self.on(PARAMETER_TOO_LARGE, def, format!("the size of `{name}` does not fit in 64 bits"))
            }
        };
        self.report(diagnostic);
    }

    fn is_cyclic(&mut self, def: Def) -> bool {
        matches!(self.lowering.nesting.check(self.model, &self.model.type_of(def)), Err(Endless::Cycle(_)))
    }

    fn register(&mut self, def: Def, register: &Register, resource: Option<&ResourceKind>, is_parameter: bool) {
        let (text, name) = (&register.name.text, self.model.name(def));
        let (letters, digits) = split_number(text);
        if text.is_empty() {
            return;
        }
        let suits = |class: &Class| class.register().is_some_and(|own| text.starts_with(own));
        // slangc takes any letter on these.
        let is_free = |kind: &&ResourceKind| {
            kind.name == "input-attachment"
                || matches!(kind.holds, Some(BufferKind::Block | BufferKind::Texture | BufferKind::Storage))
        };
        if let Some(kind) = resource.filter(|kind| !is_free(kind) && !kind.direct3d.iter().any(suits)) {
            let letter = kind.direct3d[0].register().unwrap_or('t');
            let message = format!("`{name}` takes a `{letter}` register, not `{text}`");
            let diagnostic = Diagnostic::new(INVALID_REGISTER, register.name.loc, message);
            return self
                .report(diagnostic.suggest((!digits.is_empty()).then(|| format!("{letter}{digits}")).as_deref()));
        }
        // Nothing reads a register that a Vulkan binding overrules.
        let is_read = match self.lowering.has_descriptors() {
            true => attribute(self.model, def, stated::BINDING).is_none(),
            false => !self.lowering.is_on_cpu(),
        };
        let space = register.space.as_ref().map(|space| (space, split_number(space.text.as_str())));
        let (code, place, message) = match space {
            _ if !is_parameter || !is_read => return,
            _ if register.class().is_none() => (
                "E39007",
                register.name.clone(),
                format!("`{letters}` is no kind of register: use `b`, `t`, `u` or `s`"),
            ),
            _ if digits.is_empty() => {
                ("E39008", register.name.clone(), format!("`{letters}` needs a number, as in `{letters}0`"))
            }
            Some((space, _)) if letters == "space" => ("E39014", space.clone(), format!("nothing may follow `{text}`")),
            Some((space, ("space", ""))) => ("E39010", space.clone(), "`space` needs a number, as in `space1`".into()),
            Some((space, (word, _))) if word != "space" && !word.is_empty() => {
                ("E39009", space.clone(), format!("expected a space such as `space1`, found `{}`", space.text))
            }
            _ => return,
        };
        self.report(Diagnostic::new(INVALID_REGISTER, place.loc, message).compiler_code(code));
    }

    /// A structured buffer's element may not hold a structured buffer of itself.
    fn structured_element(&mut self, def: Def, element: &Ty) {
        let model = self.model;
        if matches!(self.lowering.nesting.check(model, element), Err(Endless::Cycle(start)) if start == *element) {
            let message = format!("`{}` holds itself, so no buffer can hold it", model.display(element));
            return self.report(self.on(RECURSIVE_STRUCT, def, message).compiler_code("E38205"));
        }
        let Some(owner) = model.parent(def).map(|parent| model.type_of(parent)).filter(|ty| ty.def().is_some()) else {
            return;
        };
        let (mut waiting, mut seen) = (vec![element.clone()], FxHashSet::default());
        while let Some(ty) = waiting.pop().filter(|_| seen.len() < 4 * MAX_NESTING) {
            match element_form(model, &ty) {
                Form::Record(record) if record == owner && model.is_instance_member(def) => {
                    let message = format!(
                        "`{}` holds a structured buffer of itself, through `{}`",
                        model.display(&owner),
                        model.name(def)
                    );
                    return self.report(self.on(RECURSIVE_STRUCT, def, message).compiler_code("E38205"));
                }
                Form::Record(record) if seen.insert(record.clone()) => {
                    waiting.extend(parts(model, &record).iter().map(|part| part.ty.clone()))
                }
                Form::Resource(_, Some(buffer)) if buffer.kind == BufferKind::Structured => {
                    waiting.push(buffer.content)
                }
                _ => {}
            }
        }
    }

    fn unsized_tail(&mut self, buffer: Def, mut content: Ty) {
        let (model, mut field) = (self.model, buffer);
        if self.lowering.nesting.check(model, &content).is_err() {
            return;
        }
        while let Form::Record(record) = form(model, &content) {
            let Some(last) = parts(model, &record).pop() else { return };
            (content, field) = (last.ty, last.def.unwrap_or(field));
        }
        if let Form::Array(element, Length::Unbounded) = form(model, &content)
            && let usage = self.lowering.usage(&element)
            && (usage.has_data && usage.resources == 0)
        {
            let (field_name, buffer_name) = (model.name(field), model.name(buffer));
            let message =
                format!("`{field_name}` has no length, so the constant buffer `{buffer_name}` cannot hold it");
            let (here, there) = if self.is_own(field) { (field, buffer) } else { (buffer, field) };
            let diagnostic =
                self.on(UNSIZED_CONSTANT_BUFFER, here, message).help("give it a length, or use a `StructuredBuffer`");
            self.report(diagnostic.related(self.loc(there), format!("`{}` is declared here", model.name(there))));
        }
    }
}
