//! The names that a body declares.

use rustc_hash::FxHashMap;

use super::operand::{Operand, Place, Value};
use super::{Checker, Diagnostic, rules};
use crate::base::diagnostic::shared::DUPLICATE_NAME;
use crate::languages::c_family::{Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Namespace, each_named};
use crate::languages::slang::syntax::ast::{Decl, DeclId, DeclKind, ExprId, ExprKind, Variable};
use crate::languages::slang::types::{Gap, Kind, Ty};

#[derive(Clone)]
pub(super) enum Meaning {
    Variable { ty: Ty, place: Place, constant: Constant },
    Type(Ty),
}

#[derive(Clone)]
pub(super) struct Local {
    name: Symbol,
    pub id: DeclId,
    pub meaning: Meaning,
    hides: Option<usize>,
    is_leaked: bool,
}

#[derive(Default)]
pub(super) struct Locals {
    stack: Vec<Local>,
    innermost: FxHashMap<Symbol, usize>,
    block_start: usize,
    /// The locals before this one are outside the lambda being checked, which has copies of them.
    lambda_start: usize,
    pub usings: Vec<Namespace>,
    /// The fields of each [`Kind::Local`].
    pub structs: FxHashMap<DeclId, Vec<(DeclId, Ty)>>,
    /// A statement that could not be parsed may have declared more.
    pub is_open: bool,
}

impl Locals {
    pub(super) fn get(&self, name: &str, types_only: bool) -> Option<Local> {
        let mut all = std::iter::successors(self.innermost.get(name).copied(), |&index| self.stack[index].hides);
        let index = all.find(|&index| !types_only || matches!(self.stack[index].meaning, Meaning::Type(_)))?;
        let mut local = self.stack[index].clone();
        if let Meaning::Variable { place: place @ Place::Mutable, .. } = &mut local.meaning
            && index < self.lambda_start
        {
            *place = Place::Captured(name.into());
        }
        Some(local)
    }

    /// Keeps a name in scope after its block. Another declaration may hide it without a clash.
    pub(super) fn leak(&mut self, local: Local) {
        if !self.innermost.contains_key(&local.name) {
            self.innermost.insert(local.name.clone(), self.stack.len());
            self.stack.push(Local { hides: None, is_leaked: true, ..local });
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Symbol> {
        self.innermost.keys().cloned()
    }
}

impl Local {
    pub(super) fn operand(self, expr: ExprId) -> Operand {
        match self.meaning {
            Meaning::Type(ty) => Operand::Type(ty),
            Meaning::Variable { ty, place, constant } => Operand::Value(Value::new(expr, ty).at(place).worth(constant)),
        }
    }
}

impl Checker<'_> {
    pub(super) fn in_block<R>(&mut self, check: impl FnOnce(&mut Self) -> R) -> R {
        let (start, usings, was_open) = (self.locals.stack.len(), self.locals.usings.len(), self.locals.is_open);
        let outer_start = std::mem::replace(&mut self.locals.block_start, start);
        let result = check(self);
        let locals = &mut self.locals;
        for local in locals.stack.drain(start..).rev() {
            match local.hides {
                Some(hidden) => locals.innermost.insert(local.name, hidden),
                None => locals.innermost.remove(&local.name),
            };
        }
        locals.usings.truncate(usings);
        (locals.block_start, locals.is_open) = (outer_start, was_open);
        result
    }

    pub(super) fn in_lambda<R>(&mut self, check: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.locals.lambda_start, self.locals.stack.len());
        let result = self.in_block(check);
        self.locals.lambda_start = outer;
        result
    }

    pub(super) fn bind_local(&mut self, id: DeclId, meaning: Meaning) {
        let Name { text: ref name, loc } = self.ast[id].name;
        if let Some(facts) = &mut self.facts {
            let (Meaning::Variable { ty, .. } | Meaning::Type(ty)) = &meaning;
            let constant =
                if let Meaning::Variable { constant, .. } = &meaning { constant.clone() } else { Constant::Runtime };
            facts.locals.insert(id, (ty.clone(), constant));
        }
        if name.is_empty() {
            return;
        }
        let hides = self.locals.innermost.insert(name.clone(), self.locals.stack.len());
        self.locals.stack.push(Local { name: name.clone(), id, meaning, hides, is_leaked: false });
        if let Some(earlier) =
            hides.filter(|&index| index >= self.locals.block_start && !self.locals.stack[index].is_leaked)
        {
            let first = self.ast[self.locals.stack[earlier].id].name.loc;
            let error = Diagnostic::new(DUPLICATE_NAME, loc, format!("`{name}` is already declared in this block"));
            self.report(error.compiler_code("E30200").related(first, "the first declaration"));
        }
    }

    /// Whether a condition is a local that starts as a literal, or its negation. The compiler may fold that.
    pub(super) fn names_literal(&self, expr: ExprId) -> bool {
        match self.ast[expr].kind {
            ExprKind::Paren(inner) | ExprKind::Unary { operand: inner, .. } => self.names_literal(inner),
            ExprKind::Name(ref name) => self.locals.get(name, false).is_some_and(|local| {
                matches!(self.ast[local.id].kind, DeclKind::Variable(Variable { value: Some(value), .. })
                    if matches!(self.ast[value].kind, ExprKind::Literal(_)))
            }),
            _ => false,
        }
    }

    pub(super) fn declare_local(&mut self, id: DeclId) {
        let ast = self.ast;
        let decl = &ast[id];
        let unknown = Ty::unknown(Gap::LocalType);
        match &decl.kind {
            DeclKind::Variable(variable) | DeclKind::Parameter(variable) => self.local_variable(id, decl, variable),
            DeclKind::Alias { ty } if decl.generics.is_none() => {
                let ty = self.ty(*ty);
                self.bind_local(id, Meaning::Type(ty));
            }
            DeclKind::Aggregate { .. } if self.is_plain_struct(decl) => self.declare_struct(id),
            DeclKind::Using { target } => {
                let namespace = self.used_namespace(*target);
                self.locals.usings.extend(namespace);
            }
            _ => each_named(ast, &[id], self.model.program.are_enums_unscoped, &mut |_, id| {
                self.bind_local(id, Meaning::Type(unknown.clone()))
            }),
        }
    }

    fn local_variable(&mut self, id: DeclId, decl: &Decl, variable: &Variable) {
        let (ty, value) = self.initialized(variable);
        let is_const = decl.modifiers.has("const") || decl.modifiers.has("constexpr");
        let place = if is_const || variable.is_let { Place::Constant(decl.name.text.clone()) } else { Place::Mutable };
        let constant = match value {
            Some(value) if is_const || variable.is_let => {
                value.constant.convert(self.model.enum_tag(&ty).unwrap_or(ty.clone()).as_scalar())
            }
            _ => Constant::Runtime,
        };
        if !decl.is_broken && matches!(decl.kind, DeclKind::Variable(_)) {
            self.variable_rules(decl, variable, &ty);
            self.local_modifiers(decl);
            if matches!(ty.kind(), Kind::Array(_, None)) && variable.value.is_none() {
                let message = format!("`{}` needs a size, or a list of elements to take it from", decl.name.text);
                self.error(rules::UNUSABLE_TYPE, "E30071", decl.name.loc, message);
            }
        }
        self.bind_local(id, Meaning::Variable { ty, place, constant });
    }

    /// The type of a variable outside a body. Its value is looked at only if the type depends on it.
    pub(crate) fn variable_type(&mut self, variable: &Variable) -> Ty {
        match variable.ty.map(|ty| self.ty(ty)) {
            Some(ty) if variable.value.is_none() || !matches!(ty.kind(), Kind::Array(_, None)) => ty,
            _ => self.initialized(variable).0,
        }
    }

    /// Checks a variable's type and initial value against each other, and gives both.
    pub(super) fn initialized(&mut self, variable: &Variable) -> (Ty, Option<Value>) {
        let declared = variable.ty.map(|ty| self.ty(ty));
        let value = variable.value.map(|value| self.value(value));
        let ty = match (declared, &value) {
            (Some(ty), Some(value)) => self.coerce(value, &ty),
            (Some(ty), None) => ty,
            (None, Some(value)) if matches!(value.ty.kind(), Kind::List | Kind::NoneLiteral | Kind::NullLiteral) => {
                Ty::unknown(Gap::Inference)
            }
            (None, Some(value)) => value.ty.clone(),
            (None, None) => Ty::error(),
        };
        (ty, value)
    }
}
