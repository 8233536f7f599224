//! The type, value and signature of each declaration.

use std::sync::Arc;

use super::memo::{MAX_DEPENDENCY_DEPTH, Query, Stop};
use super::{Model, Scope, Unresolvable};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{
    Decl, DeclKind, ExprId, ExprKind, Function, FunctionKind, Modifiers, Variable,
};
use crate::languages::slang::types::{Def, Gap, Kind, Scalar, Ty, Tys};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

impl Direction {
    pub(crate) fn of(modifiers: &Modifiers) -> Direction {
        if modifiers.has("inout") || modifiers.has("__ref") || (modifiers.has("in") && modifiers.has("out")) {
            Direction::InOut
        } else if modifiers.has("out") {
            Direction::Out
        } else {
            Direction::In
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub def: Def,
    pub ty: Ty,
    pub direction: Direction,
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub parameters: Vec<Parameter>,
    /// How many parameters have no default.
    pub required: usize,
    /// It has a parameter pack, or a syntax error hides its parameters: it takes any arguments after those listed.
    pub is_variadic: bool,
    pub result: Ty,
}

impl Model {
    fn note(&self, def: Def, stop: Stop) -> Ty {
        match stop {
            Stop::Pending => return Ty::unknown(Gap::Inference),
            Stop::Circular(circle) => {
                circle.into_iter().for_each(|def| _ = self.flaws.insert(def, Unresolvable::Circular))
            }
            Stop::TooDeep => _ = self.flaws.insert(def, Unresolvable::TooDeep),
        }
        Ty::error()
    }

    /// The type of a variable, the result of a function, or the type that the declaration names or extends.
    pub(crate) fn type_of(&self, def: Def) -> Ty {
        self.types.get(def, Query::Type(def), || self.find_type(def)).unwrap_or_else(|stop| self.note(def, stop))
    }

    /// Works out the module's constants and aliases in the order of the text, if there are enough for a long chain.
    /// Each then waits on few others, so whether a limit is met does not depend on what is asked first.
    pub(super) fn settle_chains(&self) {
        let is_link = |decl: &Decl| match decl.kind {
            DeclKind::Variable(Variable { value, .. }) | DeclKind::EnumCase { value } => value.is_some(),
            DeclKind::Alias { .. } => true,
            _ => false,
        };
        let units = (0..).zip(&self.program.units).filter(|(_, unit)| unit.module == 0);
        let decls = units.flat_map(|(unit, source)| source.ast.all_decls().map(move |(id, it)| (Def { unit, id }, it)));
        let links: Vec<_> = decls.filter(|(_, decl)| is_link(decl)).map(|(def, _)| def).collect();
        if links.len() > MAX_DEPENDENCY_DEPTH / 4 {
            links.into_iter().for_each(|def| _ = (self.type_of(def), self.value_of(def)));
        }
    }

    fn find_type(&self, def: Def) -> Ty {
        let parent = self.parent(def);
        let of_parent = || parent.map_or(Ty::error(), |parent| self.type_of(parent));
        match &self.decl(def).kind {
            DeclKind::Variable(variable) => self.evaluator.variable_type(self, Scope::inside(def), variable),
            DeclKind::Parameter(parameter) => match (parameter.ty, parent.and_then(|setter| self.parent(setter))) {
                (Some(ty), _) => self.type_in(def, ty),
                (None, Some(property)) if !self.is_type_scope(property) => self.type_of(property),
                (None, _) => Ty::unknown(Gap::Inference),
            },
            DeclKind::Function(function) => match (function.kind, function.result) {
                (FunctionKind::Constructor, _) => parent.map_or(Ty::error(), |parent| self.this_type(parent)),
                (_, Some(result)) => self.type_in(def, result),
                (FunctionKind::Getter | FunctionKind::RefAccessor, None) => of_parent(),
                (FunctionKind::Subscript, None) => Ty::error(),
                (_, None) => Ty::void(),
            },
            DeclKind::Property { ty, .. } | DeclKind::Alias { ty } => self.type_in(def, *ty),
            DeclKind::Extension { target, .. } => self.type_in_header(def, *target),
            DeclKind::Aggregate { .. } | DeclKind::Buffer { .. } => {
                let outermost_first = self.ancestors(def).collect::<Vec<_>>().into_iter().rev();
                let parameters = outermost_first.flat_map(|outer| self.decl(outer).generic_parameters());
                Ty::new(Kind::Named(def, parameters.map(|&id| Ty::new(Kind::Param(def.sibling(id)))).collect::<Tys>()))
            }
            DeclKind::EnumCase { .. } => of_parent(),
            DeclKind::AssociatedType { .. } => match parent.filter(|&parent| self.is_interface(parent)) {
                Some(interface) => Ty::new(Kind::Associated(self.this_type(interface), def)),
                None => Ty::error(),
            },
            _ if self.is_pack(def) => Ty::unknown(Gap::Pack),
            DeclKind::TypeParameter { .. } => Ty::new(Kind::Param(def)),
            DeclKind::ValueParameter { ty, .. } => {
                ty.map_or(Ty::scalar(Scalar::Int), |ty| self.type_in_header(def, ty))
            }
            _ => Ty::unknown(Gap::Intrinsic),
        }
    }

    /// The type that `expr`, a part of `def`, names.
    pub(crate) fn type_in(&self, def: Def, expr: ExprId) -> Ty {
        self.evaluator.ty(self, Scope::inside(def), expr)
    }

    /// The same for the bases and constraints of `def`.
    pub(super) fn type_in_header(&self, def: Def, expr: ExprId) -> Ty {
        self.evaluator.ty(self, self.header_scope(def), expr)
    }

    fn constant_in(&self, def: Def, expr: ExprId) -> Constant {
        self.evaluator.constant(self, Scope::inside(def), expr)
    }

    /// The alias or other declaration that the type expression `expr`, a part of `def`, names.
    pub(crate) fn named_by(&self, def: Def, expr: ExprId) -> Option<Def> {
        self.evaluator.declaration_named(self, Scope::inside(def), expr)
    }

    /// The value of `expr`, a part of `def`, if it is a known integer.
    pub(crate) fn integer(&self, def: Def, expr: ExprId) -> Option<i64> {
        self.constant_in(def, expr).to_argument()?.as_int()
    }

    pub(crate) fn value_of(&self, def: Def) -> Constant {
        let decl = self.decl(def);
        match decl.kind {
            DeclKind::ValueParameter { is_pack: false, .. } if decl.parent.is_some() => {
                return Constant::Deferred(Ty::new(Kind::Param(def)));
            }
            DeclKind::ValueParameter { .. } => return Constant::unsure(),
            DeclKind::Variable(variable) if variable.is_let || is_constant(decl) => {}
            DeclKind::Parameter(_) if decl.modifiers.has("constexpr") => return Constant::unsure(),
            DeclKind::EnumCase { .. } => {}
            _ => return Constant::Runtime,
        }
        let value = self.values.get(def, Query::Value(def), || self.find_value(def));
        value.unwrap_or_else(|stop| Constant::Deferred(self.note(def, stop)))
    }

    fn find_value(&self, def: Def) -> Constant {
        let decl = self.decl(def);
        let DeclKind::Variable(variable) = decl.kind else { return self.case_value(def) };
        if let Some(interface) = self.parent(def).filter(|&parent| self.is_interface(parent)) {
            return Constant::Deferred(Ty::new(Kind::Associated(self.this_type(interface), def)));
        }
        let ty = self.type_of(def);
        let scalar = self.enum_tag(&ty).unwrap_or(ty).as_scalar().filter(|scalar| !scalar.is_float());
        match variable.value {
            Some(value) if scalar.is_some() && !is_specialized(decl) && !decl.modifiers.has("extern") => {
                match self.constant_in(def, value).convert(scalar) {
                    Constant::Runtime => Constant::unsure(),
                    constant => constant,
                }
            }
            _ => Constant::unsure(),
        }
    }

    /// A case without a value follows the one before it: by one, or by one bit in a `[Flags]` enum.
    fn case_value(&self, case: Def) -> Constant {
        let Some(parent) = self.parent(case) else { return Constant::unsure() };
        let is_flags = self.is_marked(parent, "Flags");
        let cases = self.decl(parent).members();
        let earlier = cases[..cases.partition_point(|&id| id <= case.id)].iter().rev().map(|&id| case.sibling(id));
        let (mut start, mut steps) = (Constant::Int(is_flags.into()), -1);
        for def in earlier {
            let DeclKind::EnumCase { value } = self.decl(def).kind else { continue };
            steps += 1;
            if let Some(value) = value {
                start = if def == case { self.constant_in(def, value) } else { self.value_of(def) };
                break;
            }
        }
        match start {
            Constant::Int(start) if is_flags => Constant::Int(start.unbounded_shl(steps.clamp(0, 64) as u32)),
            Constant::Int(start) => Constant::Int(start.wrapping_add(steps)),
            Constant::Runtime => Constant::unsure(),
            Constant::Deferred(_) => start.obscured(),
        }
    }

    pub(crate) fn function(&self, def: Def) -> Option<&Function> {
        if let DeclKind::Function(function) = &self.decl(def).kind { Some(function) } else { None }
    }

    /// The function itself if it has a body, else the one that a prototype stands for.
    pub(crate) fn definition(&self, function: Def) -> Option<Def> {
        let has_body = |def: Def| self.function(def).is_some_and(|function| function.body.is_some());
        if has_body(function) {
            return Some(function);
        }
        let namesakes = self.lookup(Scope { def: function, is_header: false }, self.name(function), false).members;
        namesakes.into_iter().map(|member| member.def).find(|&other| {
            other.unit == function.unit
                && self.parent(other) == self.parent(function)
                && has_body(other)
                && self.have_same_parameters(other, function)
        })
    }

    pub(crate) fn have_same_parameters(&self, a: Def, b: Def) -> bool {
        let (a, b) = (self.signature(a), self.signature(b));
        let key = |parameter: &Parameter| (parameter.ty.clone(), parameter.direction == Direction::In);
        a.parameters.iter().map(key).eq(b.parameters.iter().map(key))
    }

    pub(crate) fn signature(&self, def: Def) -> Arc<Signature> {
        let unknown = |result| Signature { parameters: Vec::new(), required: 0, is_variadic: true, result };
        let find = || {
            let mut signature = Signature { is_variadic: self.decl(def).is_broken, ..unknown(self.type_of(def)) };
            for &id in self.function(def).map_or(&[][..], |function| &function.parameters) {
                let (parameter, decl) = (def.sibling(id), self.decl(def.sibling(id)));
                let DeclKind::Parameter(variable) = decl.kind else { continue };
                let ty = self.type_of(parameter);
                let is_expansion = |ty: ExprId| matches!(self.ast(def.unit)[ty].kind, ExprKind::Keyword { .. });
                if *ty.kind() == Kind::Unknown(Gap::Pack) && variable.ty.is_some_and(is_expansion)
                    || self.names_pack(def, variable.ty)
                {
                    signature.is_variadic = true;
                    break;
                }
                signature.parameters.push(Parameter { def: parameter, ty, direction: Direction::of(&decl.modifiers) });
                if variable.value.is_none() {
                    signature.required = signature.parameters.len();
                }
            }
            if let [ref only] = signature.parameters[..]
                && only.ty.is_void()
            {
                (signature.parameters, signature.required) = (Vec::new(), 0);
            }
            Arc::new(signature)
        };
        let signature = self.signatures.get(def, Query::Signature(def), find);
        signature.unwrap_or_else(|_| Arc::new(unknown(Ty::unknown(Gap::Inference))))
    }

    /// `T values` takes a whole pack, as `expand each T values` does.
    fn names_pack(&self, def: Def, ty: Option<ExprId>) -> bool {
        let Some(ExprKind::Name(name)) = ty.map(|ty| &self.ast(def.unit)[ty].kind) else { return false };
        let mut parameters = self.ancestors(def).flat_map(|outer| self.decl(outer).generic_parameters());
        parameters.any(|&id| *self.name(def.sibling(id)) == *name && self.is_pack(def.sibling(id)))
    }

    /// The fields that `ty` declares itself, with its generic arguments substituted.
    pub(crate) fn fields(&self, ty: &Ty) -> Vec<(Def, Ty)> {
        let Some(def) = ty.def() else { return Vec::new() };
        let substitution = self.substitution_of(ty);
        let members = self.decl(def).members().iter().map(|&id| def.sibling(id));
        let is_field = |decl: &Decl| matches!(decl.kind, DeclKind::Variable(_)) && !decl.modifiers.has("static");
        let fields = members.filter(|&member| is_field(self.decl(member)));
        fields.map(|field| (field, self.substitute(&self.type_of(field), &substitution))).collect()
    }

    /// What a `ConstantBuffer` or a `ParameterBlock` holds, and stands for in expressions.
    pub(crate) fn dereferenced(&self, ty: &Ty) -> Option<Ty> {
        let def = ty.def().filter(|def| def.is_library())?;
        ty.arguments().first().cloned().filter(|_| self.is_marked(def, "__deref"))
    }

    /// Whether a use of the declaration needs an object.
    pub(crate) fn is_instance_member(&self, def: Def) -> bool {
        let decl = self.decl(def);
        let can_be = match &decl.kind {
            DeclKind::Variable(_) | DeclKind::Property { .. } => true,
            DeclKind::Function(function) => function.kind != FunctionKind::Constructor,
            _ => false,
        };
        can_be && self.parent(def).is_some_and(|parent| self.is_type_scope(parent)) && !decl.modifiers.has("static")
    }
}

fn is_constant(decl: &Decl) -> bool {
    decl.modifiers.has("const") || decl.modifiers.has("constexpr") || is_specialized(decl)
}

/// Whether the host may replace the value when it builds the pipeline.
pub(crate) fn is_specialized(decl: &Decl) -> bool {
    let names = ["vk_constant_id", "SpecializationConstant", "vk_specialization_constant", "layout_constant_id"];
    !decl.modifiers.attributes.is_empty() && names.iter().any(|name| decl.modifiers.attribute(name).is_some())
}
