//! Calls and constructors, and the choice among the user's overloads.

use std::rc::Rc;

use super::conversions::Cost;
use super::deduction::Deduced;
use super::facts::{CallSite, Target};
use super::lookup::{Overloads, Wanted};
use super::templates::Refusal;
use super::{Checker, Entity, Operand};
use crate::base::text::counted;
use crate::compilation::is_shouted;
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name};
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind, Expr, ExprKind};
use crate::languages::hlsl::types::{Arg, Item, Type, Value};

pub(super) type Arguments<'e> = [(Operand, &'e Expr)];

pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
}

/// Why a function does not take a call's arguments.
pub(super) enum Mismatch {
    Count {
        least: usize,
        most: usize,
    },
    /// With the type that it should have, or the words for it.
    Argument(usize, Result<Type, &'static str>),
    /// A template's arguments do not follow from them.
    Deduction,
    /// We cannot tell.
    Unknown,
}

/// Less is better. The fields are in the order in which they decide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: Cost,
    is_template: bool,
}

struct Viable {
    rank: Rank,
    position: usize,
    function: Item,
    signature: Rc<Signature>,
}

impl Checker<'_> {
    pub fn signature(&mut self, function: &Item) -> Rc<Signature> {
        if let Some(known) = self.memo.signatures.get(function) {
            return known.clone();
        }
        let decl = self.decl(function.decl);
        let parameters = decl.children.iter().map(|&parameter| self.value_of(&function.child(parameter)).ty).collect();
        let result = decl.function().and_then(|it| self.elsewhere(function, |checker| checker.resolve(&it.result)));
        let signature = Rc::new(Signature { parameters, result: result.unwrap_or(Type::Unknown) });
        self.memo.signatures.insert(function.clone(), signature.clone());
        signature
    }

    pub(super) fn call(&mut self, callee: &Expr, opener: Loc, given: &[Expr], loc: Loc) -> Operand {
        let arguments: Vec<_> = given.iter().map(|argument| (self.argument(callee, argument), argument)).collect();
        let (name, is_unqualified) = match &callee.kind {
            ExprKind::Path(path) => (Some(path.last.name.clone()), !path.is_global && path.qualifiers.is_empty()),
            ExprKind::Member { member, .. } => (Some(member.last.name.clone()), false),
            _ => (None, false),
        };
        let associated = name
            .clone()
            .filter(|_| is_unqualified)
            .map(|name| self.associated_functions(&name, &arguments))
            .unwrap_or_default();
        // Only an instance of the template shows the namespaces in which such a call looks.
        let is_dependent = is_unqualified
            && arguments.iter().any(|(it, _)| it.ty == Type::Unknown)
            && self.is_in_template(self.scope.owner);
        let is_unseen = |checker: &mut Self| {
            name.as_ref().is_some_and(|name| checker.lookup(&name.text, Wanted::Anything).items.is_empty())
        };
        let (entity, object) = match (is_dependent || !associated.is_empty()) && is_unseen(self) {
            true => match self.muted(|checker| checker.callee(callee)) {
                (Entity::Type(Type::Error), _) => {
                    (Entity::Functions(Overloads { is_partial: true, ..Overloads::default() }), None)
                }
                _ => self.callee(callee),
            },
            false => self.callee(callee),
        };
        match (entity, name) {
            (Entity::Functions(mut overloads), Some(name)) => {
                let is_method = |item: &Item| self.decl(self.decl(item.decl).parent).is_struct();
                if !overloads.functions.iter().any(is_method) {
                    let unseen: Vec<_> =
                        associated.into_iter().filter(|item| !overloads.functions.contains(item)).collect();
                    overloads.functions.extend(unseen);
                }
                overloads.is_partial |= is_dependent;
                self.call_overloads(&overloads, &name, object.as_ref(), &arguments, opener, loc)
            }
            (Entity::Type(ty), _) => self.construct(ty, &arguments, loc),
            (Entity::Value(value), _) if let Some(result) = self.overloaded_operator("()", &value, &arguments, loc) => {
                result
            }
            (Entity::Value(value), _) if !value.ty.is_known() || self.lacks_headers() => {
                self.construct(value.ty.vaguer(&Type::Unknown), &arguments, loc)
            }
            _ => {
                Operand::new(self.error(WRONG_KIND_OF_NAME, callee.loc, "this is no function, so it cannot be called"))
            }
        }
    }

    /// A macro that is out of sight may take a type as its argument.
    fn argument(&mut self, callee: &Expr, argument: &Expr) -> Operand {
        let may_be_macro = matches!(&callee.kind, ExprKind::Path(path) if is_shouted(&path.last.name.text)
            && (self.lacks_headers() || self.lookup(&path.last.name.text, Wanted::Anything).items.is_empty()));
        if may_be_macro && matches!(argument.kind, ExprKind::Path(_)) {
            return match self.callee(argument).0 {
                Entity::Value(value) => value,
                _ => Operand::new(Type::Unknown),
            };
        }
        self.expression(argument)
    }

    /// Those in the namespaces of the arguments' types.
    fn associated_functions(&mut self, name: &Name, arguments: &Arguments<'_>) -> Vec<Item> {
        let mut found = Vec::new();
        for (argument, _) in arguments {
            let (Type::Struct(item) | Type::Enum(item)) = argument.ty.innermost() else { continue };
            let namespace = self.ancestors(item.decl).find(|&id| self.decl(id).kind == DeclKind::Namespace);
            if let Some(namespace) = namespace.filter(|&id| id != DeclId::ROOT || !self.scope.instance.is_empty()) {
                let mut items = self.lookup_in(&Item::plain(namespace), &name.text, Wanted::Anything).items;
                items.retain(|item| self.decl(item.decl).function().is_some() && !found.contains(item));
                found.extend(items);
            }
        }
        found
    }

    fn construct(&mut self, ty: Type, arguments: &Arguments<'_>, loc: Loc) -> Operand {
        if !ty.is_known() {
            self.summary.is_partial |= self.is_live();
            return Operand::new(ty);
        }
        let is_numeric = ty.as_numeric().is_some();
        if let ([(only, _)], false) = (arguments, is_numeric) {
            return self.cast_to(only.clone(), ty, loc);
        }
        if arguments.is_empty() && ty.as_object().is_some() {
            return Operand::new(ty);
        }
        if !is_numeric {
            let message =
                format!("`{}` has no constructor: only scalars, vectors and matrices do", self.type_name(&ty));
            self.report(
                Diagnostic::new(NO_MATCHING_CALL, loc, message).help("initialise a variable from a list in braces"),
            );
            return Operand::new(ty);
        }
        let counts: Option<Vec<u64>> = arguments.iter().map(|(argument, _)| self.scalar_count(&argument.ty)).collect();
        let has_operators = arguments.iter().any(|(argument, _)| matches!(argument.ty, Type::Struct(_)));
        self.require_count(
            &ty,
            counts.filter(|_| !has_operators).map(|counts| counts.into_iter().fold(0, u64::saturating_add)),
            loc,
        );
        let value = match arguments {
            [(only, _)] => only.value.converted(&ty),
            _ if arguments.iter().any(|(argument, _)| argument.value == Value::Runtime) => Value::Runtime,
            _ => Value::Unknown,
        };
        Operand::constant(ty, value)
    }

    pub(super) fn call_overloads(
        &mut self,
        overloads: &Overloads,
        name: &Name,
        object: Option<&Operand>,
        arguments: &Arguments<'_>,
        opener: Loc,
        loc: Loc,
    ) -> Operand {
        let candidates: Vec<&Item> = overloads.functions.iter().filter(|item| self.is_candidate(item.decl)).collect();
        let (mut viable, mut mismatches) = (Vec::new(), Vec::new());
        for (position, &candidate) in candidates.iter().enumerate() {
            match self.try_function(candidate, overloads.arguments.as_deref(), arguments) {
                Ok((function, signature, cost)) => {
                    let rank = Rank { cost, is_template: self.decl(candidate.decl).template.is_some() };
                    viable.push(Viable { rank, position, function, signature });
                }
                Err(mismatch) => mismatches.push(mismatch),
            }
        }
        viable.sort_by_key(|it| it.rank);
        let is_close = viable.first().is_some_and(|best| best.rank.cost == Cost::default());
        let this =
            object.and_then(|object| if let Type::Object(this) = &object.ty { Some(this.clone()) } else { None });
        let mut intrinsic = None;
        for (position, &one) in overloads.intrinsics.iter().enumerate().filter(|_| !is_close) {
            match self.try_intrinsic(one, this.as_deref(), overloads.arguments.as_deref(), arguments) {
                Ok((result, cost))
                    if intrinsic.is_none() && viable.first().is_none_or(|best| cost < best.rank.cost) =>
                {
                    intrinsic = Some((position, result))
                }
                Ok(_) => {}
                Err(mismatch) => mismatches.push(mismatch),
            }
        }
        let chosen = intrinsic
            .as_ref()
            .map(|(position, _)| candidates.len() + position)
            .or(viable.first().map(|best| best.position));
        if self.facts().is_some() {
            let functions = candidates.iter().map(|&item| Target::Decl(item.clone()));
            let targets: Vec<_> =
                functions.chain(overloads.intrinsics.iter().map(|&it| Target::Intrinsic(it, this.clone()))).collect();
            let result =
                intrinsic.as_ref().map(|(_, result)| result).or(viable.first().map(|best| &best.signature.result));
            if let Some(target) = targets.get(chosen.unwrap_or(0)) {
                self.refer_to_type(name, target.clone(), result.unwrap_or(&Type::Unknown), Role::Call);
            }
            let site = CallSite {
                opener,
                overloads: targets,
                chosen,
                arguments: arguments.iter().map(|(_, it)| it.loc).collect(),
            };
            self.facts().into_iter().for_each(|facts| facts.calls.push(site.clone()));
        }
        if arguments.iter().any(|(argument, _)| argument.ty == Type::Error) {
            return Operand::new(Type::Error);
        }
        if let Some((position, result)) = intrinsic {
            let result = if viable.is_empty() || arguments.iter().all(|(it, _)| it.ty.is_known()) {
                result
            } else {
                Type::Unknown
            };
            return self.call_intrinsic(overloads.intrinsics[position], result, object, arguments, name.loc);
        }
        let is_unsure = mismatches.iter().any(|mismatch| matches!(mismatch, Mismatch::Unknown));
        if !viable.is_empty() {
            return self.call_best(&viable, is_unsure, arguments, name.loc);
        }
        if is_unsure
            || overloads.is_partial
            || mismatches.is_empty()
            || self.may_have_hidden_overloads(overloads, &mismatches, arguments)
        {
            return self.construct(Type::Unknown, arguments, loc);
        }
        Operand::new(self.report_mismatches(name, candidates.first().copied(), &mismatches, arguments, loc))
    }

    /// A specialisation, and a definition outside a template struct, are reached through what they define.
    fn is_candidate(&self, function: DeclId) -> bool {
        let decl = self.decl(function);
        let is_specialization = decl.template.as_ref().is_some_and(Vec::is_empty);
        !(is_specialization || decl.is_out_of_line && self.decl(decl.parent).is_struct())
    }

    /// Where headers are missing, a macro may stand for several arguments, and a header may overload an intrinsic.
    fn may_have_hidden_overloads(
        &self,
        overloads: &Overloads,
        mismatches: &[Mismatch],
        arguments: &Arguments<'_>,
    ) -> bool {
        let is_macro = |(argument, expr): &(Operand, &Expr)| {
            let named = if let ExprKind::Call { callee, .. } = &expr.kind { callee } else { *expr };
            !argument.ty.is_known() && matches!(&named.kind, ExprKind::Path(path) if is_shouted(&path.last.name.text))
        };
        let is_too_few =
            |mismatch: &Mismatch| matches!(mismatch, Mismatch::Count { least, .. } if *least > arguments.len());
        let is_about_count = mismatches.iter().all(|mismatch| matches!(mismatch, Mismatch::Count { .. }));
        // HLSL has no recursion, so a function that calls its own name means another overload.
        let is_wrapper = overloads.functions.iter().any(|function| function.decl == self.scope.owner);
        self.lacks_headers()
            && (is_wrapper
                || (arguments.iter().any(is_macro) && mismatches.iter().any(is_too_few))
                || (overloads.intrinsics.is_empty() && !is_about_count))
    }

    fn try_function(
        &mut self,
        candidate: &Item,
        stated: Option<&[Arg]>,
        arguments: &Arguments<'_>,
    ) -> Result<(Item, Rc<Signature>, Cost), Mismatch> {
        let decl = self.decl(candidate.decl);
        if decl.is_open {
            return Err(Mismatch::Unknown);
        }
        let is_required = |id: &DeclId| self.decl(*id).variable().is_some_and(|it| it.initializer.is_none());
        let (least, most) = (decl.children.iter().take_while(|id| is_required(id)).count(), decl.children.len());
        if !(least..=most).contains(&arguments.len()) {
            return Err(Mismatch::Count { least, most });
        }
        let function = match decl.template {
            Some(_) => self.deduce_call(candidate, stated.unwrap_or_default(), arguments)?,
            None if stated.is_some_and(|stated| !stated.is_empty()) => return Err(Mismatch::Deduction),
            None => candidate.clone(),
        };
        let signature = self.signature(&function);
        if decl.template.is_some()
            && signature.parameters.iter().chain([&signature.result]).any(|ty| *ty == Type::Error)
        {
            return Err(Mismatch::Deduction);
        }
        let mut total = Cost::default();
        for (position, ((argument, _), wanted)) in arguments.iter().zip(&signature.parameters).enumerate() {
            let modifiers = self.decl(decl.children[position]).modifiers;
            let inward = self.cost(&argument.ty, wanted);
            let cost = if modifiers.is_input() { inward } else { self.cost(wanted, &argument.ty).or(inward) };
            total += cost.ok_or_else(|| Mismatch::Argument(position, Ok(wanted.clone())))?;
        }
        Ok((function, signature, total))
    }

    fn deduce_call(&mut self, template: &Item, stated: &[Arg], arguments: &Arguments<'_>) -> Result<Item, Mismatch> {
        let decl = self.decl(template.decl);
        let mut slots = vec![None; decl.template_parameters().len().max(stated.len())];
        let mut is_vague = false;
        for (&parameter, (argument, _)) in decl.children.iter().zip(arguments) {
            let Some(variable) = self.decl(parameter).variable() else { continue };
            // What is stated is not deduced, so its argument may convert.
            slots[..stated.len()].fill(None);
            let is_deduced = argument.ty.is_wholly_known()
                && matches!(self.deduce_type(template, &variable.ty, &argument.ty, &mut slots), Deduced::Yes(()));
            is_vague |= !is_deduced;
        }
        for (slot, stated) in slots.iter_mut().zip(stated) {
            *slot = Some(stated.clone());
        }
        if is_vague && stated.len() < slots.len() {
            let is_sure = arguments.iter().all(|(it, _)| it.ty.is_wholly_known()) && slots.iter().any(Option::is_none);
            return Err(if is_sure && self.is_overloaded(template.decl) {
                Mismatch::Deduction
            } else {
                Mismatch::Unknown
            });
        }
        let concrete =
            |slot: Option<Arg>| slot.map(|it| if let Arg::Type(ty) = it { Arg::Type(ty.concrete()) } else { it });
        let has_gaps = slots.iter().any(Option::is_none);
        match self.with_defaults(template, slots.into_iter().map(concrete).collect()) {
            Ok(all) => {
                Ok(Item { decl: template.decl, instance: template.instance.with(template.decl, all.clone(), all) })
            }
            // An alias may hide a parameter that DXC sees through it.
            Err(Refusal::Misfit(why)) if !(has_gaps && why.contains("few") && !arguments.is_empty()) => {
                Err(Mismatch::Deduction)
            }
            Err(_) => Err(Mismatch::Unknown),
        }
    }

    pub(super) fn is_overloaded(&self, function: DeclId) -> bool {
        let decl = self.decl(function);
        self.tree_of(function).named(decl.parent, &decl.name.text).len() > 1
    }

    /// `viable` is sorted by rank.
    fn call_best(&mut self, viable: &[Viable], is_unsure: bool, arguments: &Arguments<'_>, loc: Loc) -> Operand {
        let best = &viable[0];
        let is_vague = arguments.iter().any(|(it, _)| !it.ty.is_wholly_known())
            || viable.iter().any(|it| it.signature.parameters.iter().any(|ty| !ty.is_wholly_known()));
        let is_rival = |other: &&Viable| {
            let is_redeclared =
                other.signature.parameters == best.signature.parameters && !other.rank.is_template && !is_vague;
            (is_vague || other.rank == best.rank) && !is_redeclared
        };
        let rivals: Vec<_> = viable[1..].iter().filter(is_rival).collect();
        if self.is_live() {
            // Where the choice is not sure, neither are the calls.
            self.summary.is_partial |= !rivals.is_empty() || is_unsure;
            if !is_unsure && rivals.iter().all(|it| it.signature.parameters == best.signature.parameters && !is_vague) {
                let definition = self.definition_of(&best.function);
                self.summary.calls.push(definition);
            }
        }
        if rivals.is_empty() && !is_unsure {
            let parameters = &self.decl(best.function.decl).children;
            for (((argument, expr), wanted), &parameter) in
                arguments.iter().zip(&best.signature.parameters).zip(parameters)
            {
                match self.decl(parameter).modifiers.is_output() && !self.holds_objects(wanted) {
                    true => self.require_writable(argument, expr),
                    false => self.convert(argument, wanted, expr.loc),
                }
            }
            if self.is_reporting() {
                self.check_callee(&best.function, arguments, loc);
            }
        }
        let agrees = !is_unsure && rivals.iter().all(|other| other.signature.result == best.signature.result);
        // A header that is missing may have a closer overload.
        let is_closest = !self.lacks_headers() || (best.rank.cost.truncations == 0 && best.rank.cost.splats == 0);
        Operand::new(if agrees && is_closest { best.signature.result.clone() } else { Type::Unknown })
    }

    /// The declaration with the body, if there is one.
    pub fn definition_of(&mut self, function: &Item) -> Item {
        if self.decl(function.decl).has_body() {
            return function.clone();
        }
        let mut namesakes = self.redeclarations(function).into_iter();
        namesakes.find(|other| self.decl(other.decl).has_body()).unwrap_or_else(|| function.clone())
    }

    /// All declarations of the same function, in the order of the text.
    pub fn redeclarations(&mut self, function: &Item) -> Vec<Item> {
        let (decl, signature) = (self.decl(function.decl), self.signature(function));
        let mut found = Vec::new();
        for &id in self.tree_of(function.decl).named(decl.parent, &decl.name.text) {
            let other = self.decl(id);
            let is_alike = other.function().is_some()
                && other.children.len() == decl.children.len()
                && other.template.as_ref().map(Vec::len) == decl.template.as_ref().map(Vec::len);
            let instance = match function.instance.frame_of(function.decl) {
                Some(frame) => frame.outer.with(id, frame.arguments.clone(), frame.written.clone()),
                None => function.instance.clone(),
            };
            let other = Item { decl: id, instance };
            if id == function.decl
                || (is_alike
                    && self.signature(&other).parameters == signature.parameters
                    && signature.parameters.iter().all(|it| it.is_known() || !decl.has_body()))
            {
                found.push(other);
            }
        }
        found
    }

    fn report_mismatches(
        &mut self,
        name: &Name,
        first: Option<&Item>,
        mismatches: &[Mismatch],
        arguments: &Arguments<'_>,
        loc: Loc,
    ) -> Type {
        if !self.is_reporting() {
            return Type::Error;
        }
        let counts = mismatches
            .iter()
            .map(|it| if let Mismatch::Count { least, most } = it { Some((*least, *most)) } else { None });
        let near: Vec<_> = mismatches.iter().filter(|it| !matches!(it, Mismatch::Count { .. })).collect();
        let diagnostic = match (counts.collect::<Option<Vec<_>>>().as_deref(), &near[..]) {
            (Some([(least, most)]), _) => {
                let wanted =
                    if least == most { counted(*most, "argument") } else { format!("{least} to {most} arguments") };
                Diagnostic::new(
                    WRONG_ARGUMENT_COUNT,
                    loc,
                    format!("`{}` takes {wanted}, but is given {}", name.text, arguments.len()),
                )
            }
            (Some(_), _) => {
                let message = format!("no overload of `{}` takes {}", name.text, counted(arguments.len(), "argument"));
                Diagnostic::new(WRONG_ARGUMENT_COUNT, loc, message)
            }
            (_, [Mismatch::Argument(position, wanted)]) => {
                let wanted =
                    wanted.as_ref().map_or_else(|words| (*words).into(), |ty| format!("`{}`", self.type_name(ty)));
                let found = self.type_name(&arguments[*position].0.ty);
                Diagnostic::new(
                    NO_MATCHING_CALL,
                    loc,
                    format!("argument {} of `{}` takes {wanted}, but is `{found}`", position + 1, name.text),
                )
            }
            _ => {
                let types: Vec<_> = arguments.iter().map(|(argument, _)| self.type_name(&argument.ty)).collect();
                Diagnostic::new(
                    NO_MATCHING_CALL,
                    loc,
                    format!("no overload of `{}` takes `({})`", name.text, types.join(", ")),
                )
            }
        };
        self.report(match first {
            Some(function) => diagnostic.related(self.decl(function.decl).name.loc, "it is declared here"),
            None => diagnostic,
        })
    }
}
