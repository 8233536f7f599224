//! Finds a template's arguments by holding the syntax of a type against a type.

use super::Checker;
use super::lookup::Wanted;
use crate::languages::hlsl::builtins;
use crate::languages::hlsl::syntax::ast::{Argument, DeclId, DeclKind, ExprKind, Path, TypeBase, TypeExpr};
use crate::languages::hlsl::types::{Arg, Form, Item, Length, Numeric, Type};

pub(super) enum Deduced<T> {
    Yes(T),
    No,
    Unknown,
}

impl Checker<'_> {
    fn position_of(&self, template: DeclId, path: &Path) -> Option<usize> {
        let name = path.simple()?.text;
        self.decl(template).template_parameters().iter().position(|&id| self.decl(id).name.text == name)
    }

    /// Which of the template's parameters the argument is, if it is nothing more.
    pub(super) fn parameter_named(&self, template: DeclId, argument: &Argument) -> Option<usize> {
        match argument {
            Argument::Type(TypeExpr { base: TypeBase::Path(path), dimensions, .. }) if dimensions.is_empty() => {
                self.position_of(template, path)
            }
            Argument::Value(value) if let ExprKind::Path(path) = &value.kind => self.position_of(template, path),
            _ => None,
        }
    }

    /// Fills the slots of the parameters that `pattern` shows. Whether the rest of it fits is up to the caller.
    pub(super) fn deduce(
        &mut self,
        template: &Item,
        pattern: &Argument,
        actual: &Arg,
        slots: &mut [Option<Arg>],
    ) -> Deduced<()> {
        match (self.parameter_named(template.decl, pattern), pattern, actual) {
            (Some(position), ..) => fill(&mut slots[position], actual),
            (_, Argument::Type(pattern), Arg::Type(actual)) => self.deduce_type(template, pattern, actual, slots),
            _ => Deduced::Yes(()),
        }
    }

    pub(super) fn deduce_type(
        &mut self,
        template: &Item,
        pattern: &TypeExpr,
        mut actual: &Type,
        slots: &mut [Option<Arg>],
    ) -> Deduced<()> {
        for dimension in &pattern.dimensions {
            let Type::Array(element, length) = actual else { return Deduced::No };
            if let (Some(ExprKind::Path(path)), Length::Fixed(length)) = (dimension.as_ref().map(|it| &it.kind), length)
                && let Some(position) = self.position_of(template.decl, path)
                && let Deduced::No = fill(&mut slots[position], &Arg::Value(length.cast_signed()))
            {
                return Deduced::No;
            }
            actual = element;
        }
        let TypeBase::Path(path) = &pattern.base else { return Deduced::Yes(()) };
        if let Some(position) = self.position_of(template.decl, path) {
            return fill(&mut slots[position], &Arg::Type(actual.clone()));
        }
        let Some(patterns) = &path.last.arguments else { return Deduced::Yes(()) };
        let Some(arguments) = self.arguments_as(&path.last.name.text, actual, 0) else {
            return self.deduce_through_alias(template, path);
        };
        for (pattern, argument) in patterns.iter().zip(&arguments) {
            match self.deduce(template, pattern, argument, slots) {
                Deduced::Yes(()) => {}
                other => return other,
            }
        }
        Deduced::Yes(())
    }

    /// The arguments with which `actual`, or a base of it, is an instance of the template of this name.
    fn arguments_as(&mut self, name: &str, actual: &Type, depth: u32) -> Option<Vec<Arg>> {
        let size = |size: u8| Arg::Value(size.into());
        match (name, actual) {
            ("vector", Type::Numeric(Numeric { scalar, form: Form::Vector(count), .. })) => {
                Some(vec![Arg::Type(Type::scalar(*scalar)), size(*count)])
            }
            ("matrix", Type::Numeric(Numeric { scalar, form: Form::Matrix(rows, columns), .. })) => {
                Some(vec![Arg::Type(Type::scalar(*scalar)), size(*rows), size(*columns)])
            }
            (_, Type::Object(object)) if object.class.name == name => {
                let element = (object.element != Type::Void).then(|| Arg::Type(object.element.clone()));
                Some(element.into_iter().chain(object.count.map(Arg::Value)).collect())
            }
            (_, Type::Struct(item)) if self.decl(item.decl).name.text == name => {
                item.instance.frame_of(item.decl).map(|frame| frame.written.clone())
            }
            (_, Type::Struct(item)) if depth < super::MAX_DEPTH => {
                let bases = self.bases(item);
                self.arguments_as(name, bases.first()?, depth + 1)
            }
            _ => None,
        }
    }

    /// A struct or a built-in of another name does not match. An alias shows nothing, and may still fit.
    fn deduce_through_alias(&mut self, template: &Item, path: &Path) -> Deduced<()> {
        let name = path.last.name.text.clone();
        let is_alias = |checker: &Self, id: DeclId| !matches!(checker.decl(id).kind, DeclKind::Struct { .. });
        let found = self.elsewhere(template, |checker| match path.qualifiers.is_empty() {
            true => checker.lookup(&name, Wanted::Type).items.first().map(|item| is_alias(checker, item.decl)),
            false => {
                let namesakes = checker.unit.scopes.iter().filter(|((_, other), _)| *other == name);
                namesakes.map(|(_, ids)| is_alias(checker, ids[0])).max()
            }
        });
        match found.flatten() {
            Some(true) => Deduced::Yes(()),
            Some(false) => Deduced::No,
            None if builtins::is_type(&name) => Deduced::No,
            None => Deduced::Unknown,
        }
    }
}

/// A literal gives way to any other number.
fn fill(slot: &mut Option<Arg>, actual: &Arg) -> Deduced<()> {
    let is_literal = |it: &Arg| matches!(it, Arg::Type(Type::Numeric(numeric)) if numeric.scalar.is_literal());
    match slot {
        Some(earlier) if earlier == actual || is_literal(actual) => {}
        Some(earlier) if !is_literal(earlier) => return Deduced::No,
        _ => *slot = Some(actual.clone()),
    }
    Deduced::Yes(())
}
