//! The rules that follow calls: capabilities, recursion, and the errors that slangc finds as it generates code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::capabilities::Capabilities;
use super::effects::{Action, Effect, Effects, Presence};
use super::{Diagnostic, rules};
use crate::base::config::Target;
use crate::base::diagnostic::shared::{ASSERTION_FAILED, RECURSION};
use crate::languages::c_family::Loc;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::FunctionKind;
use crate::languages::slang::types::{Def, Substitution, Ty};
use crate::reflect::Stage;

/// How long a chain of calls is followed.
const MAX_CALL_DEPTH: usize = crate::base::system::depth_limit(2048, 256) as usize;
/// How many instances of generic functions are followed, since one may lead to ever more.
const MAX_INSTANCES: usize = 20_000;
/// How many calls on the way to a cause an error shows.
const SHOWN_CALLS: usize = 8;

/// What the rules are applied to.
pub(crate) struct Subject<'a> {
    pub model: &'a Model,
    pub entry_points: &'a [(Def, Stage)],
    /// The functions with a body, in the units that are checked.
    pub functions: &'a [Def],
    pub checks_capabilities: bool,
    /// `None` for a function without a body.
    pub effects_of: &'a dyn Fn(Def) -> Option<&'a Effects>,
}

pub(crate) fn check(subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if subject.checks_capabilities {
        let mut inference = Inference { subject, known: FxHashMap::default() };
        found.extend(subject.entry_points.iter().filter_map(|&(def, stage)| inference.entry_point(def, stage)));
        found.extend(subject.functions.iter().filter_map(|&def| inference.promise(def)));
    }
    let mut walk = Walk { subject, path: Vec::new(), visits: FxHashMap::default(), instances: 0, found: Vec::new() };
    for &(def, _) in subject.entry_points {
        walk.visit(def, Substitution::default(), subject.model.decl(def).name.loc);
    }
    let mut places = FxHashSet::default();
    found.extend(walk.found.into_iter().filter(|fault| places.insert(fault.place.span)));
    found
}

impl<'a> Subject<'a> {
    fn body(&self, function: Def) -> impl Iterator<Item = (&'a Effect, Loc, &'a Effects)> + use<'a> {
        let is_replaceable = self.model.decl(function).modifiers.has("extern");
        let effects = if is_replaceable || function.is_library() { None } else { (self.effects_of)(function) };
        effects.into_iter().flat_map(|all| all.list.iter().zip(&all.places).map(move |(one, &loc)| (one, loc, all)))
    }
}

/// Finds the capabilities of functions, from their attributes and from what they call.
struct Inference<'a, 'b> {
    subject: &'b Subject<'a>,
    known: FxHashMap<Def, Capabilities>,
}

impl Inference<'_, '_> {
    fn of_function(&mut self, function: Def, depth: usize) -> Capabilities {
        if let Some(&known) = self.known.get(&function) {
            return known;
        }
        let mut capabilities = Capabilities::declared(self.subject.model, function);
        self.known.insert(function, capabilities);
        for (effect, ..) in self.subject.body(function).filter(|_| depth < MAX_CALL_DEPTH) {
            capabilities = capabilities.and(self.of_effect(effect, depth + 1));
        }
        self.known.insert(function, capabilities);
        capabilities
    }

    fn of_effect(&mut self, effect: &Effect, depth: usize) -> Capabilities {
        match effect.action {
            _ if effect.presence == Presence::Optional => Capabilities::ALL,
            // slangc does not pass an accessor's needs on to its users, nor those of what meets a requirement.
            Action::Call(callee, _) if is_accessor(self.subject.model, callee) => Capabilities::ALL,
            Action::Call(callee, _) if self.subject.model.is_requirement(callee) => {
                Capabilities::declared(self.subject.model, callee)
            }
            Action::Call(callee, _) => self.of_function(callee, depth),
            Action::Discard => Capabilities::of_stage(Stage::Fragment),
            Action::Assert(_) | Action::Fault(_) => Capabilities::ALL,
        }
    }

    fn entry_point(&mut self, entry: Def, stage: Stage) -> Option<Diagnostic> {
        let model = self.subject.model;
        let (name, target) = (&model.decl(entry).name, model.program.target);
        let intro = format!("`{}` is a {} shader", name.text, stage.name());
        let parameters = model.signature(entry).parameters.iter().map(|parameter| parameter.ty.clone()).collect();
        if let Some(def) = unavailable_part(model, parameters, stage) {
            let lack = lack(Capabilities::declared(model, def), target);
            let message = format!("{intro}, and `{}` {lack}", model.name(def));
            return Some(Diagnostic::new(rules::UNAVAILABLE_CAPABILITY, name.loc, message));
        }
        self.explain(entry, stage, &intro)
    }

    /// A function with `[require]` must work wherever that says.
    fn promise(&mut self, function: Def) -> Option<Diagnostic> {
        let model = self.subject.model;
        let promised = Capabilities::promised(model, function)?;
        if model.is_marked(function, "shader") || self.subject.entry_points.iter().any(|&(def, _)| def == function) {
            return None;
        }
        let (target, actual) = (model.program.target, self.of_function(function, 0));
        let stage = promised.stages(target).into_iter().find(|&stage| !actual.has(target, stage))?;
        let intro = format!("the `[require]` of `{}` allows a {} shader", model.name(function), stage.name());
        Some(self.explain(function, stage, &intro)?.compiler_code("E36117"))
    }

    /// Follows the calls from `root` down to what `stage` lacks.
    fn explain(&mut self, root: Def, stage: Stage, intro: &str) -> Option<Diagnostic> {
        let model = self.subject.model;
        let target = model.program.target;
        let (mut function, mut notes) = (root, Vec::new());
        let (cause, capabilities) = loop {
            let mut body = self.subject.body(function);
            let (effect, loc, _) = body.find(|(effect, ..)| !self.of_effect(effect, 0).has(target, stage))?;
            let Action::Call(callee, _) = effect.action else {
                notes.push((loc, format!("`{}` discards here", model.name(function))));
                break ("discard", self.of_effect(effect, 0));
            };
            notes.push((loc, format!("`{}` calls `{}` here", model.name(function), model.name(callee))));
            let declared = Capabilities::declared(model, callee);
            if !declared.has(target, stage) || notes.len() > MAX_CALL_DEPTH {
                break (model.name(callee).as_str(), declared.and(self.of_function(callee, 0)));
            }
            function = callee;
        };
        let message = format!("{intro}, and `{cause}` {}", lack(capabilities, target));
        let error = Diagnostic::new(rules::UNAVAILABLE_CAPABILITY, model.decl(root).name.loc, message);
        Some(with_notes(error, notes))
    }
}

fn is_accessor(model: &Model, def: Def) -> bool {
    use FunctionKind::{Getter, RefAccessor, Setter};
    model.function(def).is_some_and(|function| matches!(function.kind, Getter | Setter | RefAccessor))
}

/// A type among `pending`, or among their arguments, whose `[require]` leaves the stage out.
fn unavailable_part(model: &Model, mut pending: Vec<Ty>, stage: Stage) -> Option<Def> {
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match ty.def() {
            Some(def) if !Capabilities::declared(model, def).has(model.program.target, stage) => return Some(def),
            _ => pending.extend(ty.kind().parts().into_iter().filter(|&part| seen.insert(part.clone())).cloned()),
        }
    }
    None
}

/// The end of a sentence about something that has only these capabilities.
fn lack(capabilities: Capabilities, target: Target) -> String {
    let stages: Vec<_> = capabilities.stages(target).into_iter().map(Stage::name).collect();
    match stages.split_last() {
        None => format!("does not exist for the target `{}`", target.name()),
        Some((only, [])) => format!("exists only in {only} shaders"),
        Some((last, others)) => format!("exists only in {} and {last} shaders", others.join(", ")),
    }
}

/// Keeps the first notes and the last, which is the cause.
fn with_notes(error: Diagnostic, mut notes: Vec<(Loc, String)>) -> Diagnostic {
    if notes.len() > SHOWN_CALLS {
        notes.drain(SHOWN_CALLS - 1..notes.len() - 1);
    }
    notes.into_iter().fold(error, |error, (loc, note)| error.related(loc, note))
}

/// Visits each instance of a function that an entry point reaches.
struct Walk<'a, 'b> {
    subject: &'b Subject<'a>,
    /// The functions being visited, each with the place of its call. The first is the entry point.
    path: Vec<(Def, Loc)>,
    /// Whether the instance is on the path.
    visits: FxHashMap<(Def, Substitution), bool>,
    instances: usize,
    found: Vec<Diagnostic>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, function: Def, substitution: Substitution, call: Loc) {
        let model = self.subject.model;
        let instance = match model.is_requirement(function) {
            true => model.witness(function, &substitution),
            false => Some((function, substitution)),
        };
        let Some(instance @ (function, _)) = instance else { return };
        match self.visits.get(&instance) {
            Some(true) if model.program.target != Target::Cpp => {
                return self.recursion(function, call);
            }
            Some(_) => return,
            None => self.instances += usize::from(!instance.1.is_empty()),
        }
        if self.path.len() >= MAX_CALL_DEPTH || self.instances > MAX_INSTANCES {
            return;
        }
        self.visits.insert(instance.clone(), true);
        self.path.push((function, call));
        let concrete = |ty: &Ty| model.substitute(ty, &instance.1);
        for (effect, loc, all) in self.subject.body(function) {
            match &effect.action {
                _ if effect.presence != Presence::Certain => {}
                Action::Call(callee, arguments) => self.visit(*callee, arguments.map(concrete), loc),
                Action::Assert(condition) if concrete(condition).as_int() == Some(0) => {
                    let error = Diagnostic::new(ASSERTION_FAILED, loc, "this assertion does not hold");
                    self.report(error.compiler_code("E41400"));
                }
                Action::Fault(index) => self.report(all.faults[*index].clone()),
                Action::Assert(_) | Action::Discard => {}
            }
        }
        self.path.pop();
        self.visits.insert(instance, false);
    }

    /// `call` leads back to `function`. The error goes on the call with which that function starts the circle.
    fn recursion(&mut self, function: Def, call: Loc) {
        let model = self.subject.model;
        let start = self.path.iter().rposition(|&(def, _)| def == function).map_or(self.path.len(), |index| index + 1);
        let circle = self.path.split_off(start);
        let name = model.name(function);
        let error = match circle.first() {
            None => Diagnostic::new(RECURSION, call, format!("`{name}` calls itself, which a shader cannot")),
            Some(&(next, loc)) => {
                let message = format!("`{name}` calls itself through `{}`, which a shader cannot", model.name(next));
                Diagnostic::new(RECURSION, loc, message).related(call, format!("this calls `{name}` again"))
            }
        };
        self.report(error.compiler_code("E55201").help("rewrite it as a loop"));
        self.path.extend(circle);
    }

    /// A fault in an imported module is reported on the call that leads there.
    fn report(&mut self, mut fault: Diagnostic) {
        let model = self.subject.model;
        let calls = self.path.windows(2).map(|pair| {
            let [(caller, _), (callee, loc)] = [pair[0], pair[1]];
            (loc, format!("`{}` calls `{}` here", model.name(caller), model.name(callee)))
        });
        let mut notes: Vec<_> = calls.collect();
        if let Some(&(imported, call)) = self.path.iter().find(|(def, _)| model.module_of(*def) != Some(0)) {
            notes.push((std::mem::replace(&mut fault.place, call), "the cause is here".into()));
            fault.message = format!("`{}` cannot be compiled: {}", model.name(imported), fault.message);
        }
        self.found.push(with_notes(fault, notes));
    }
}
