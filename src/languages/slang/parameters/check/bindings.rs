//! Where the source states one place and the compiler does otherwise.

use super::fixes::{edge, offer, written};
use super::{Checker, Diagnostic, Subject};
use crate::base::config::Target;
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::slang::parameters::collect::Parameter;
use crate::languages::slang::parameters::entry::{EntryPoint, Uniformity};
use crate::languages::slang::parameters::flags;
use crate::languages::slang::parameters::form::{Form, element_form, form};
use crate::languages::slang::parameters::placement::{Claim, GLOBALS_BUFFER, Overlap};
use crate::languages::slang::parameters::rules::*;
use crate::languages::slang::parameters::stated::{self, attribute, registers, vulkan_binding};
use crate::languages::slang::syntax::ast::{Attribute, DeclKind, ExprKind, Semantic};
use crate::languages::slang::types::Def;
use crate::reflect::binding::{Class, Fault, MAX_RESOURCES, Place};

fn binding_text(Place { set, index }: Place) -> String {
    if set == 0 { format!("vk::binding({index})") } else { format!("vk::binding({index}, {set})") }
}

impl Checker<'_, '_> {
    pub(super) fn bindings(&mut self, subject: &Subject<'_>) {
        if let Some(index) = subject.placement.excess {
            let message = format!("the program has more than {MAX_RESOURCES} resources, so none is placed");
            self.report(self.on(LIMIT_EXCEEDED, subject.parameters[index].def, message));
        }
        for overlap in &subject.placement.overlaps {
            self.overlap(subject.parameters, overlap);
        }
        for parameter in subject.parameters {
            if self.is_own(parameter.def) {
                self.parameter(parameter);
            }
        }
    }

    fn parameter(&mut self, parameter: &Parameter) {
        let Parameter { def, ref name, ref usage, entry } = *parameter;
        if usage.fault == Some(Fault::Overflow) {
            self.report(self.on(PARAMETER_TOO_LARGE, def, format!("`{name}` takes more slots than 32 bits can count")));
        }
        let binding = vulkan_binding(self.model, def);
        if let Some(binding) = binding.as_ref().filter(|_| entry.is_none() && usage.has_data) {
            self.binding_on_data(parameter, binding.attribute);
        }
        if !self.lowering.has_descriptors() {
            return;
        }
        let takes_slots = usage.count(Class::Descriptor) > 0;
        if let Some(binding) = &binding
            && let Some(place) = binding.place.filter(|place| place.index != 0)
            && (!takes_slots && usage.count(Class::Set) > 0 && usage.fault.is_none())
        {
            let message = format!("`{name}` takes a whole set, so its binding must be 0, not {}", place.index);
            let first = binding.attribute.arguments.first().map(|&first| self.model.ast(def.unit)[first].loc);
            let diagnostic = Diagnostic::new(WHOLE_SET_BINDING, binding.attribute.loc, message);
            self.report(offer(diagnostic, "Use binding 0".into(), [(first.and_then(written), "0".into())]));
        }
        if entry.is_some() {
            return;
        }
        if let Some(location) = attribute(self.model, def, stated::LOCATION).filter(|_| takes_slots) {
            let message = format!("`{name}` is a resource, so it has a binding and no location");
            self.report(Diagnostic::new(MISPLACED_LOCATION, location.loc, message).help("use `[[vk::binding]]`"));
        }
        let is_placed_otherwise = stated::special_buffer(self.model, def).is_some()
            || attribute(self.model, def, stated::INPUT_ATTACHMENT).is_some();
        if binding.is_none() && !is_placed_otherwise {
            self.register_without_binding(parameter);
        }
    }

    fn register_without_binding(&mut self, &Parameter { def, ref name, ref usage, .. }: &Parameter) {
        let Some(register) = registers(self.model, def).next() else { return };
        let Some((class, place)) = register.class().zip(register.place()) else { return };
        let is_combined =
            matches!(form(self.model, &self.model.type_of(def)), Form::Resource(kind, _) if kind.is_combined());
        // A shift says how registers become bindings.
        if !is_combined && flags::shift(&self.lowering.compilation.flags, class, place.set).is_some() {
            return;
        }
        let takes_slots = usage.count(Class::Descriptor) > 0;
        let is_heeded = !flags::has_shift(&self.lowering.compilation.flags);
        let outcome = match class != Class::Set && takes_slots && !is_combined && is_heeded {
            true => format!("so slangc puts it at set {}, binding {}", place.set, place.index),
            false => "and slangc ignores the register".into(),
        };
        let message = format!("`{name}` has a Direct3D register and no Vulkan binding, {outcome}");
        let mut diagnostic = Diagnostic::new(REGISTER_WITHOUT_BINDING, register.loc, message);
        diagnostic = diagnostic.related(self.loc(def), format!("`{name}` is declared here"));
        diagnostic = diagnostic.help("add `[[vk::binding]]`, or if this is for Direct3D set the target to `hlsl`");
        if is_combined {
            diagnostic = diagnostic.compiler_code("E39013");
        }
        let set = if class == Class::Set { place.index } else { place.set };
        let text = binding_text(if takes_slots && class != Class::Set { place } else { Place { set, index: 0 } });
        let start = edge(self.model.decl(def).loc, false).filter(|_| takes_slots || usage.count(Class::Set) > 0);
        self.report(offer(diagnostic, format!("Add `[[{text}]]`"), [(start, format!("[[{text}]] "))]));
    }

    fn binding_on_data(&mut self, &Parameter { def, ref name, ref usage, .. }: &Parameter, binding: &Attribute) {
        let message = match usage.resources {
            0 => format!(
                "`{name}` is plain data, so its binding is ignored and it goes in the buffer `{GLOBALS_BUFFER}`"
            ),
            _ => format!(
                "the binding of `{name}` places only its resources: its data goes in the buffer `{GLOBALS_BUFFER}`"
            ),
        };
        let diagnostic = self.on(BINDING_ON_DATA, def, message).related(binding.loc, "the binding is stated here");
        let diagnostic = self.offer_wrapping(diagnostic, def);
        self.report(if usage.resources == 0 { self.offer_removal(diagnostic, binding) } else { diagnostic });
    }

    fn offer_wrapping(&self, diagnostic: Diagnostic, def: Def) -> Diagnostic {
        let (DeclKind::Variable(variable) | DeclKind::Parameter(variable)) = self.model.decl(def).kind else {
            return diagnostic;
        };
        let Some(ty) = variable.ty.filter(|_| variable.value.is_none()) else { return diagnostic };
        let ty = &self.model.ast(def.unit)[ty];
        if matches!(ty.kind, ExprKind::Index { .. } | ExprKind::Declared(_) | ExprKind::Pointer(_)) {
            return diagnostic;
        }
        let edits = [(edge(ty.loc, false), "ConstantBuffer<".into()), (edge(ty.loc, true), ">".into())];
        offer(
            diagnostic.help("wrap it in a `ConstantBuffer` to give it a binding"),
            "Wrap in `ConstantBuffer`".into(),
            edits,
        )
    }

    pub(super) fn offer_removal(&self, diagnostic: Diagnostic, attribute: &Attribute) -> Diagnostic {
        offer(diagnostic, "Remove the ignored attribute".into(), [(self.whole_attribute(attribute), String::new())])
    }

    pub(super) fn ignored_on_entry_point(&mut self, entry: &EntryPoint, def: Def) {
        let (model, name) = (self.model, self.model.name(def));
        if let Some(binding) = attribute(model, def, stated::BINDING) {
            self.ignored_binding(entry, def, binding);
        }
        if let Some(push) = attribute(model, def, stated::PUSH_CONSTANT) {
            let message = format!("`push_constant` on `{name}` is ignored, because it is an entry point's parameter");
            let diagnostic =
                self.on(BINDING_IGNORED, def, message).help("on Vulkan, `uniform` data is a push constant already");
            self.report(self.offer_removal(diagnostic.related(push.loc, "it is stated here"), push));
        }
        for semantic in &model.decl(def).modifiers.semantics {
            let (word, loc) = match *semantic {
                Semantic::Register { loc, .. } => ("register", loc),
                Semantic::PackOffset { loc, .. } => ("packoffset", loc),
                _ => continue,
            };
            let message = format!("`{word}` on `{name}` is ignored, because it is an entry point's parameter");
            let diagnostic = self.on(BINDING_IGNORED, def, message).related(loc, "it is stated here");
            self.report(offer(
                diagnostic,
                format!("Remove the ignored `{word}`"),
                [(self.whole_semantic(loc), String::new())],
            ));
        }
    }

    /// A binding is honoured exactly when the parameter's layout takes a slot or a set.
    fn ignored_binding(&mut self, entry: &EntryPoint, def: Def, binding: &Attribute) {
        let (model, ty) = (self.model, self.model.type_of(def));
        let usage = self.lowering.usage(&ty);
        let is_varying = entry.uniformity(model, def) == Uniformity::Varying;
        let shown = model.display(&ty);
        let (reason, can_wrap) = match element_form(model, &ty) {
            _ if !self.lowering.has_descriptors() => {
                (format!("the `{}` target has no use for it", self.lowering.target.name()), false)
            }
            _ if usage.fault.is_some() || usage.takes_slots() || usage.count(Class::Set) > 0 => return,
            _ if is_varying => ("it is an input or output of the stage, not a uniform".into(), false),
            Form::Pointer(_) => (format!("`{shown}` is a pointer, which is passed as plain data"), false),
            _ if usage.has_data => (format!("`{shown}` is plain data, which takes no descriptor"), true),
            _ => (format!("`{shown}` holds no data and no resource"), false),
        };
        let message = format!("the binding of `{}` is ignored, because {reason}", model.name(def));
        let diagnostic = self.on(BINDING_IGNORED, def, message).related(binding.loc, "the binding is stated here");
        let diagnostic = if can_wrap { self.offer_wrapping(diagnostic, def) } else { diagnostic };
        self.report(self.offer_removal(diagnostic, binding));
    }

    fn overlap(&mut self, parameters: &[Parameter], overlap: &Overlap) {
        let (later, earlier) = (&parameters[overlap.later], &parameters[overlap.earlier]);
        let allows = |def| {
            stated::allowed(self.model, def)
                .is_some_and(|name| matches!(name.as_str(), "parameterBindingsOverlap" | "parameter-bindings-overlap"))
        };
        let (here, there) = if self.is_own(later.def) { (later, earlier) } else { (earlier, later) };
        if !self.is_own(here.def) || (allows(later.def) && allows(earlier.def)) {
            return;
        }
        let Claim { class, place: Place { set, index }, .. } = overlap.claim;
        let place = match (class.register(), self.lowering.target) {
            (Some(letter), Target::Hlsl) => format!("`{letter}{index}` of space {set}"),
            (None, Target::Hlsl) => format!("space {index}"),
            (Some(_), _) => format!("index {index}"),
            _ if class == Class::Set => format!("set {index}"),
            _ => format!("set {set}, binding {index}"),
        };
        let message = format!("`{}`, at {place}, overlaps `{}`", later.name, earlier.name);
        let diagnostic = self.on(BINDING_OVERLAP, here.def, message);
        let diagnostic = diagnostic.related(self.loc(there.def), format!("`{}` is declared here", there.name));
        let free = overlap.free.filter(|_| here.def == later.def);
        self.report(
            free.into_iter().fold(diagnostic, |diagnostic, free| {
                self.offer_move(diagnostic, later.def, overlap.claim.clone(), free)
            }),
        );
    }

    fn offer_move(&self, diagnostic: Diagnostic, def: Def, claim: Claim, free: u64) -> Diagnostic {
        let edit = match claim.register {
            Some(register) => {
                (written(register.name.loc), format!("{}{free}", stated::split_number(&register.name.text).0))
            }
            None => {
                let binding = attribute(self.model, def, stated::BINDING);
                let argument =
                    binding.and_then(|binding| binding.arguments.get(usize::from(claim.class == Class::Set)));
                (argument.and_then(|&argument| written(self.model.ast(def.unit)[argument].loc)), free.to_string())
            }
        };
        let noun = if claim.class == Class::Set { "set" } else { "binding" };
        offer(diagnostic, format!("Take the next free {noun}, {free}"), [edit])
    }
}
