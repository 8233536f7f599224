//! Gives a template its arguments, and chooses among its specialisations.

use super::deduction::Deduced;
use super::lookup::{Items, Wanted};
use super::{Checker, Entity, MAX_INSTANCES};
use crate::languages::hlsl::rules::{GENERIC_ARGUMENTS, NEEDS_CONSTANT, WRONG_KIND_OF_NAME};
use crate::languages::hlsl::syntax::ast::{Argument, DeclId, DeclKind, Segment, TypeBase};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Arg, Item, Scalar, Type, Value};

/// Why a template has no instance for some arguments.
pub(super) enum Refusal {
    /// An argument is unknown or wrong, and so is the result.
    Vague(Type),
    /// As it follows the template's name.
    Misfit(&'static str),
}

impl Checker<'_> {
    pub(super) fn template_arguments(&mut self, segment: &Segment) -> Option<Vec<Arg>> {
        let arguments = segment.arguments.as_ref()?;
        Some(arguments.iter().map(|argument| self.template_argument(argument)).collect())
    }

    pub(super) fn template_argument(&mut self, argument: &Argument) -> Arg {
        let (loc, operand) = match self.type_or_value(argument) {
            Entity::Type(Type::Error) => return Arg::Type(Type::Error),
            Entity::Type(_) if is_qualified(argument) => return Arg::UNKNOWN,
            Entity::Type(ty) => return Arg::Type(ty),
            Entity::Value(operand) => (argument.loc(), operand),
            _ => return Arg::Type(self.error(WRONG_KIND_OF_NAME, argument.loc(), "expected a type or a constant")),
        };
        match operand.value {
            _ if operand.ty == Type::Error => Arg::Type(Type::Error),
            Value::Int(value) => Arg::Value(value),
            Value::Runtime => Arg::Type(self.error(NEEDS_CONSTANT, loc, "a template's argument must be a constant")),
            Value::Float(_) | Value::Unknown => Arg::UNKNOWN,
        }
    }

    pub(super) fn type_or_value(&mut self, argument: &Argument) -> Entity {
        let syntax = match argument {
            Argument::Value(value) => return Entity::Value(self.expression(value)),
            Argument::Type(syntax) => syntax,
        };
        let TypeBase::Path(path) = &syntax.base else { return Entity::Type(self.resolve(syntax)) };
        match self.path(path, Wanted::Anything) {
            Entity::Type(ty) => Entity::Type(self.finish_type(ty, syntax)),
            other if syntax.dimensions.is_empty() => other,
            _ => Entity::Type(Type::Unknown),
        }
    }

    /// What a template's parameter stands for.
    pub(super) fn argument_of(&self, parameter: &Item) -> Arg {
        let template = self.decl(parameter.decl).parent;
        let position = self.decl(template).template_parameters().iter().position(|&id| id == parameter.decl);
        let frame = parameter.instance.frame_of(template);
        frame.zip(position).and_then(|(frame, position)| frame.arguments.get(position).cloned()).unwrap_or(Arg::UNKNOWN)
    }

    pub(super) fn instantiate_type(&mut self, all: &Items, segment: &Segment) -> Type {
        let name = &segment.name;
        let Some(arguments) = self.template_arguments(segment) else { return self.bare_template(all, segment) };
        match self.instantiate(all, arguments) {
            Ok(item) if self.decl(item.decl).is_struct() => Type::Struct(item),
            Ok(item) => match self.aliased(&item) {
                // The alias alone is not at fault, so nobody else would say so.
                Type::Error if !self.is_muted => Type::Unknown,
                ty => ty,
            },
            Err(Refusal::Vague(ty)) => ty,
            Err(Refusal::Misfit(why)) => self.error(GENERIC_ARGUMENTS, name.loc, format!("`{}` {why}", name.text)),
        }
    }

    /// Inside a template, and inside what derives from it, its name alone means the instance.
    fn bare_template(&mut self, all: &Items, segment: &Segment) -> Type {
        if let Some(instance) = all.iter().find(|item| item.instance.frame_of(item.decl).is_some()) {
            return Type::Struct(instance.clone());
        }
        let mut around = Item { decl: self.scope.owner, instance: self.scope.instance.clone() };
        while around.decl != DeclId::ROOT {
            let decl = self.decl(around.decl);
            if decl.is_struct() && decl.name.text == segment.name.text {
                return if self.is_dependent(&around) { Type::Unknown } else { Type::Struct(around) };
            }
            around = Item { decl: decl.parent, instance: around.instance.outside(around.decl).clone() };
        }
        // It may be the argument for a parameter that is a template itself.
        Type::Unknown
    }

    /// Whether it lies in a template whose arguments are not given.
    pub fn is_dependent(&self, item: &Item) -> bool {
        item.instance.is_empty() && self.is_in_template(item.decl)
    }

    /// The instance of a struct, an alias or a variable. `all` are its declarations and specialisations.
    pub(super) fn instantiate(&mut self, all: &Items, arguments: Vec<Arg>) -> Result<Item, Refusal> {
        let is_primary =
            |item: &&Item| self.decl(item.decl).specialization.is_none() && self.decl(item.decl).template.is_some();
        let first = all.iter().find(is_primary).ok_or(Refusal::Vague(Type::Unknown))?;
        let first = Item { decl: first.decl, instance: first.instance.outside(first.decl).clone() };
        let arguments = self.with_defaults(&first, arguments.into_iter().map(Some).collect())?;
        let key = Item { decl: first.decl, instance: first.instance.with(first.decl, arguments.clone(), Vec::new()) };
        if let Some(known) = self.memo.instances.get(&key) {
            return known.clone().ok_or(Refusal::Vague(Type::Unknown));
        }
        self.memo.instances.insert(key.clone(), None);
        let chosen = self.specialize(&first, arguments);
        self.memo.instances.insert(key, chosen.clone());
        chosen.ok_or(Refusal::Vague(Type::Unknown))
    }

    /// Fills the gaps among the arguments from the parameters' defaults, and converts values to their types.
    pub(super) fn with_defaults(&mut self, template: &Item, mut given: Vec<Option<Arg>>) -> Result<Vec<Arg>, Refusal> {
        let parameters = self.decl(template.decl).template_parameters();
        if given.contains(&Some(Arg::Type(Type::Error))) {
            return Err(Refusal::Vague(Type::Error));
        }
        if given.len() > parameters.len() {
            return Err(Refusal::Misfit("is given too many arguments in `<>`"));
        }
        self.instances += 1;
        if self.instances > MAX_INSTANCES || given.iter().flatten().any(|argument| !argument.is_known()) {
            return Err(Refusal::Vague(Type::Unknown));
        }
        given.resize(parameters.len(), None);
        let mut arguments = Vec::new();
        for (&parameter, given) in parameters.iter().zip(given) {
            let argument = match (&self.decl(parameter).kind, given) {
                (DeclKind::TypeParameter { .. }, Some(ty @ Arg::Type(_))) => ty,
                (_, given) => {
                    let instance = template.instance.with(template.decl, arguments.clone(), Vec::new());
                    let completed = self
                        .elsewhere(&Item { decl: parameter, instance }, |checker| checker.complete(parameter, given));
                    completed.unwrap_or(Ok(Arg::UNKNOWN))?
                }
            };
            match argument {
                Arg::Type(Type::Error) => return Err(Refusal::Misfit("cannot take these arguments")),
                _ if !argument.is_known() => return Err(Refusal::Vague(Type::Unknown)),
                _ => arguments.push(argument),
            }
        }
        Ok(arguments)
    }

    fn complete(&mut self, parameter: DeclId, given: Option<Arg>) -> Result<Arg, Refusal> {
        let (ty, default) = match &self.decl(parameter).kind {
            DeclKind::ValueParameter { ty, default } => (Some(self.resolve(ty)), default),
            DeclKind::TypeParameter { default } => (None, default),
            _ => return Ok(Arg::UNKNOWN),
        };
        let argument = given.or_else(|| default.as_ref().map(|default| self.template_argument(default)));
        match (ty, argument.ok_or(Refusal::Misfit("is given too few arguments in `<>`"))?) {
            (Some(Type::Error), _) => Ok(Arg::Type(Type::Error)),
            (Some(ty), Arg::Value(value)) => Ok(Arg::Value(Value::Int(value).converted(&ty).int().unwrap_or(value))),
            (None, Arg::Value(_)) => Err(Refusal::Misfit("is given a value where it takes a type")),
            (Some(_), Arg::Type(ty)) if ty.is_known() => Err(Refusal::Misfit("is given a type where it takes a value")),
            (_, argument) => Ok(argument),
        }
    }

    /// `None` where we cannot tell which specialisation holds.
    fn specialize(&mut self, primary: &Item, arguments: Vec<Arg>) -> Option<Item> {
        let decl = self.decl(primary.decl);
        let mut matches: Vec<Item> = Vec::new();
        for &id in self.tree_of(primary.decl).named(decl.parent, &decl.name.text) {
            if self.decl(id).specialization.is_some() {
                match self.match_specialization(primary, id, &arguments) {
                    Deduced::Yes(instance) => matches.push(instance),
                    Deduced::No => {}
                    Deduced::Unknown => return None,
                }
            }
        }
        if matches.is_empty() {
            let definition = if decl.is_struct() { self.definition_of_struct(primary.decl) } else { primary.decl };
            return Some(Item {
                decl: definition,
                instance: primary.instance.with(definition, arguments.clone(), arguments),
            });
        }
        let rank = |item: &Item| self.generality(item.decl);
        let best = matches.iter().map(rank).min()?;
        let mut finalists = matches.iter().filter(|item| rank(item) == best);
        finalists.next().filter(|_| finalists.next().is_none()).cloned()
    }

    fn generality(&self, specialization: DeclId) -> Generality {
        let decl = self.decl(specialization);
        let is_bare = |argument: &&Argument| self.parameter_named(specialization, argument).is_some();
        Generality {
            is_partial: !decl.template_parameters().is_empty(),
            is_only_declared: matches!(decl.kind, DeclKind::Struct { is_defined: false, .. }),
            bare_parameters: decl.specialization.iter().flatten().filter(is_bare).count(),
            parameters: decl.template_parameters().len(),
        }
    }

    fn match_specialization(&mut self, primary: &Item, id: DeclId, arguments: &[Arg]) -> Deduced<Item> {
        let (decl, template) = (self.decl(id), primary.child(id));
        let patterns = decl.specialization.as_deref().unwrap_or_default();
        let mut slots = vec![None; decl.template_parameters().len()];
        if patterns.iter().any(is_qualified) {
            return Deduced::No;
        }
        for (pattern, argument) in patterns.iter().zip(arguments) {
            match self.deduce(&template, pattern, argument, &mut slots) {
                Deduced::Yes(()) => {}
                Deduced::No => return Deduced::No,
                Deduced::Unknown => return Deduced::Unknown,
            }
        }
        let Some(own) = slots.into_iter().collect::<Option<Vec<Arg>>>() else { return Deduced::Unknown };
        let instance = Item { decl: id, instance: primary.instance.with(id, own, arguments.to_vec()) };
        // With its own arguments put in, the pattern must give those that were written.
        let substitute = |checker: &mut Self| patterns.iter().map(|it| Some(checker.template_argument(it))).collect();
        let Some(substituted) = self.elsewhere(&instance, substitute) else { return Deduced::Unknown };
        match self.with_defaults(primary, substituted) {
            Ok(substituted) if substituted == arguments => Deduced::Yes(instance),
            Err(Refusal::Vague(Type::Unknown)) => Deduced::Unknown,
            _ => Deduced::No,
        }
    }

    /// The type and the value of a parameter that is no type.
    pub(super) fn parameter_value(&mut self, item: &Item) -> (Type, Value) {
        let DeclKind::ValueParameter { ty, .. } = &self.decl(item.decl).kind else {
            return (Type::Unknown, Value::Unknown);
        };
        let ty = self.elsewhere(item, |checker| checker.resolve(ty)).unwrap_or(Type::scalar(Scalar::Int));
        (ty, if let Arg::Value(value) = self.argument_of(item) { Value::Int(value) } else { Value::Unknown })
    }
}

/// Less is more special. The fields are in the order in which they decide.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Generality {
    is_partial: bool,
    is_only_declared: bool,
    bare_parameters: usize,
    parameters: usize,
}

/// Our types have no `const`, so an argument with it is unknown, and no known one matches a pattern with it.
fn is_qualified(argument: &Argument) -> bool {
    matches!(argument, Argument::Type(ty) if ty.modifiers.has(Modifiers::CONST | Modifiers::VOLATILE))
}
