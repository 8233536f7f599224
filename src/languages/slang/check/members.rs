//! `base.name` and `base[index]`.

use super::facts::Target;
use super::names::Qualifier;
use super::operand::{Operand, Overloads, Place, Value};
use super::{Checker, Diagnostic, rules};
use crate::base::diagnostic::Severity;
use crate::languages::c_family::Name;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Found, Member, Namespace};
use crate::languages::slang::syntax::ast::{Access, ExprId, ExprKind};
use crate::languages::slang::types::{Gap, Kind, Scalar, Ty, Tys};

/// They are declared over packs, so the library lacks them.
const TUPLE_METHODS: [&str; 4] = ["equals", "lessThan", "lessThanOrEquals", "MapElement"];

type Components = smallvec::SmallVec<[(i64, i64); 4]>;

/// The components that `xyz` or `rgba` names, each in row 0.
fn vector_swizzle(name: &str) -> Option<Components> {
    let component = |letter| Some((0, "xyzw".find(letter).or_else(|| "rgba".find(letter))? as i64));
    name.chars().map(component).collect()
}

/// The rows and columns that `_m00_m11` or `_11_22` names.
fn matrix_swizzle(name: &str) -> Option<Components> {
    let is_from_zero = name.starts_with("_m");
    let component = |part: &str| match (is_from_zero, part.as_bytes()) {
        (true, &[b'm', row @ b'0'..=b'3', column @ b'0'..=b'3']) => {
            Some((i64::from(row - b'0'), i64::from(column - b'0')))
        }
        (false, &[row @ b'1'..=b'4', column @ b'1'..=b'4']) => Some((i64::from(row - b'1'), i64::from(column - b'1'))),
        _ => None,
    };
    name.strip_prefix('_')?.split('_').map(component).collect()
}

impl Checker<'_> {
    pub(super) fn member(&mut self, expr: ExprId, base: ExprId, name: &Name, access: Access, as_type: bool) -> Operand {
        let owner = self.operand(base, as_type || access == Access::Scope);
        if name.text.is_empty() {
            return Operand::of(expr, Ty::error());
        }
        match owner {
            Operand::Namespace(namespace) => self.in_namespace(expr, &namespace, name),
            Operand::Functions(overloads) => Operand::of(expr, self.function_member(&overloads, name)),
            Operand::Value(object) => {
                if access == Access::Arrow && !object.ty.is_silent() && self.pointee(&object).is_none() {
                    let message = format!("`->` needs a pointer, and this is `{}`: write `.`", self.show(&object.ty));
                    return Operand::of(expr, self.error(rules::INVALID_OPERATION, "E30101", name.loc, message));
                }
                self.in_object(expr, &object, name)
            }
            owner => {
                let ty = self.as_type(base, owner);
                let found = self.members_named(&ty, &name.text);
                match found.members.is_empty() {
                    true => Operand::of(expr, self.no_member(&ty, name, &found)),
                    false => self.found(expr, name, found, Qualifier::Type(ty)),
                }
            }
        }
    }

    pub(super) fn in_namespace(&mut self, expr: ExprId, namespace: &Namespace, name: &Name) -> Operand {
        let (model, from) = (self.model, self.scope.def);
        let mut found = model.lookup_in_namespace(from, namespace, &name.text);
        if found.members.is_empty() {
            let in_twin = |twin| model.lookup_in_namespace(from, &twin, &name.text).members;
            found.members.extend(model.twins_in_use(namespace, &self.locals.usings).flat_map(in_twin));
        }
        if !found.members.is_empty() {
            return self.found(expr, name, found, Qualifier::Nothing);
        }
        if *namespace == Namespace::global() {
            return self.builtin(expr, &name.text).unwrap_or_else(|| Operand::of(expr, self.undefined(name, &found)));
        }
        if found.inaccessible.is_some() || found.is_open || model.may_lack_names(from) {
            return Operand::of(expr, self.undefined(name, &found));
        }
        let message = format!("the namespace `{}` has no `{}`", namespace.0, name.text);
        let mut names = Vec::new();
        if self.may_suggest() {
            model.each_in_namespace(from, namespace, &mut |name, _| names.push(name.clone()));
        }
        self.report(self.suggest(Diagnostic::new(rules::NO_SUCH_MEMBER, name.loc, message), name, &names));
        Operand::of(expr, Ty::error())
    }

    pub(super) fn members_named(&self, ty: &Ty, name: &str) -> Found {
        let ty = match ty.kind() {
            Kind::Array(element, None) => Ty::new(Kind::Array(element.clone(), Some(Ty::unknown(Gap::Constant)))),
            Kind::StringLiteral => self.model.library_type("String").unwrap_or(ty.clone()),
            _ => ty.clone(),
        };
        let (model, from) = (self.model, self.scope.def);
        let is_hidden = |member: &Member| match model.parent(member.def).filter(|owner| !owner.is_library()) {
            Some(owner) if model.is_interface(owner) => {
                model.conforms_out_of_sight(from, &ty, &model.substitute(&model.type_of(owner), &member.substitution))
            }
            owner => owner.is_some_and(|owner| model.is_unimported_extension(from, owner)),
        };
        let mut found = model.lookup_in_type(from, &ty, name);
        found.members.retain(|member| !is_hidden(member));
        found
    }

    /// What a pointer, a constant buffer or a handle stands for.
    pub(super) fn pointee(&self, value: &Value) -> Option<Value> {
        if let Kind::Pointer(target, ..) = value.ty.kind() {
            let place = if value.ty.is_read_only_pointer() { Place::BehindReadOnlyPointer } else { Place::Mutable };
            return Some(Value::new(value.expr, target.clone()).at(place));
        }
        let content = self.model.dereferenced(&value.ty)?;
        let place = match value.place {
            _ if self.model.library_name(&value.ty) == Some("GLSLShaderStorageBuffer") => Place::Mutable,
            Place::Uniform(_) => value.place.clone(),
            _ => Place::ReadOnly,
        };
        Some(Value::new(value.expr, content).at(place))
    }

    fn in_object(&mut self, expr: ExprId, object: &Value, name: &Name) -> Operand {
        if object.ty.is_silent() {
            return Operand::of(expr, object.ty.clone());
        }
        if let Some(swizzled) = self.swizzle(expr, object, &name.text) {
            self.note_target(expr, Target::Swizzle);
            return Operand::Value(swizzled);
        }
        if let Some(field) =
            self.differential_field(expr, object, &name.text).or_else(|| self.local_field(expr, object, &name.text))
        {
            return Operand::Value(field);
        }
        let found = self.members_named(&object.ty, &name.text);
        // What a wrapper holds comes before the wrapper's own members.
        if let Some(content) = self.pointee(object)
            && (found.members.is_empty() || !self.members_named(&content.ty, &name.text).members.is_empty())
        {
            return self.in_object(expr, &content, name);
        }
        match found.members.is_empty() {
            true => Operand::of(expr, self.no_member(&object.ty, name, &found)),
            false => self.found(expr, name, found, Qualifier::Object(object.clone())),
        }
    }

    fn swizzle(&self, expr: ExprId, object: &Value, name: &str) -> Option<Value> {
        let (components, rows, columns) = match object.ty.kind() {
            Kind::Vector(_, count) => (vector_swizzle(name)?, Some(1), count.as_int()),
            Kind::Matrix(_, rows, columns) => (matrix_swizzle(name)?, rows.as_int(), columns.as_int()),
            Kind::Tuple(parts) => {
                let part = |index: &str| parts.get(index.parse::<usize>().ok()?).cloned();
                let chosen: Tys = name.strip_prefix('_')?.split('_').map(part).collect::<Option<_>>()?;
                return Some(
                    object
                        .part(expr, if let [only] = &chosen[..] { only.clone() } else { Ty::new(Kind::Tuple(chosen)) }),
                );
            }
            _ if self.is_scalar(&object.ty) => (vector_swizzle(name)?, Some(1), Some(1)),
            _ => return None,
        };
        let fits = |&(row, column): &(i64, i64)| rows.is_none_or(|n| row < n) && columns.is_none_or(|n| column < n);
        if components.len() > 4 || !components.iter().all(fits) {
            return None;
        }
        let element = object.ty.element();
        let value = object
            .part(expr, if components.len() == 1 { element.clone() } else { Ty::vector(element, components.len()) });
        let repeats = (1..components.len()).any(|index| components[..index].contains(&components[index]));
        Some(if repeats { value.at(Place::RepeatedComponent) } else { value })
    }

    pub(super) fn may_be_swizzle(&self, expr: ExprId) -> bool {
        matches!(self.ast[expr].kind, ExprKind::Member { ref name, .. }
            if vector_swizzle(&name.text).or_else(|| matrix_swizzle(&name.text)).is_some())
    }

    /// Whether it is a scalar, or a generic parameter that can only be one.
    pub(super) fn is_scalar(&self, ty: &Ty) -> bool {
        ty.as_scalar().is_some() || (ty.is_abstract() && self.model.implements(ty, "__BuiltinType"))
    }

    pub(super) fn no_member(&mut self, ty: &Ty, name: &Name, found: &Found) -> Ty {
        let model = self.model;
        if let Some(def) = found.inaccessible {
            return self.inaccessible(name, def);
        }
        if ty.is_silent() {
            return ty.clone();
        }
        if matches!(ty.kind(), Kind::Tuple(_)) && TUPLE_METHODS.contains(&name.text.as_str()) {
            return Ty::unknown(Gap::Pack);
        }
        if found.is_open || name.text.starts_with("__") || self.is_loosely_constrained(ty) {
            return Ty::unknown(if ty.is_abstract() { Gap::Constraint } else { Gap::Library });
        }
        if self.uses_glsl() && ty.def().is_none_or(|def| def.is_library()) {
            return Ty::unknown(Gap::Glsl);
        }
        let is_swizzle = ty.is_numeric() && vector_swizzle(&name.text).is_some();
        // An import that was not found may hold an extension.
        if model.may_lack_names(self.scope.def) && !is_swizzle {
            return Ty::error();
        }
        let mut error = Diagnostic::new(
            rules::NO_SUCH_MEMBER,
            name.loc,
            format!("`{}` has no member `{}`", self.show(ty), name.text),
        );
        if is_swizzle {
            error = error.help(match ty.kind() {
                Kind::Matrix(..) => "a matrix's components are named like `_m01`, or indexed".to_owned(),
                _ if name.text.len() > 4 => "a swizzle has at most four components".to_owned(),
                Kind::Vector(_, count) => format!("it has {} components", self.show(count)),
                _ => "a scalar has only the component `x`".to_owned(),
            });
        } else if self.may_suggest() {
            let mut names = Vec::new();
            model.each_member(ty, &mut |name, _| names.push(name.clone()));
            error = self.suggest(error, name, &names);
        }
        self.report(error);
        Ty::error()
    }

    pub(super) fn subscript(&mut self, expr: ExprId, object: &Value, indices: &[Value]) -> Value {
        let element = match object.ty.kind() {
            Kind::Error | Kind::Unknown(_) => return Value::new(expr, object.ty.clone()),
            Kind::Array(element, _) | Kind::Vector(element, _) => Some(object.part(expr, element.clone())),
            Kind::Matrix(element, _, columns) => {
                Some(object.part(expr, Ty::new(Kind::Vector(element.clone(), columns.clone()))))
            }
            Kind::Pointer(..) => self.pointee(object).map(|target| Value { expr, ..target }),
            Kind::Tuple(parts) => {
                let index = indices.first().and_then(|index| index.constant.to_argument()?.as_int());
                let part = index.and_then(|index| parts.get(usize::try_from(index).ok()?));
                return object.part(expr, part.cloned().unwrap_or(Ty::unknown(Gap::Pack)));
            }
            _ => None,
        };
        let int = Ty::scalar(Scalar::Int);
        if let (Some(element), [index]) = (&element, indices)
            && (self.is_scalar(&index.ty)
                || self.model.enum_tag(&index.ty).is_some()
                || self.cost(index, &int).is_some())
        {
            self.check_bounds(&object.ty, index);
            let constant = element.constant.mixed_with(&index.constant);
            return element.clone().worth(constant);
        }
        let mut found = self.members_named(&object.ty, "__subscript");
        if found.members.is_empty() {
            if let Some(content) = self.pointee(object).filter(|_| element.is_none()) {
                return self.subscript(expr, &content, indices);
            }
            if found.is_open || self.is_loosely_constrained(&object.ty) || self.model.may_lack_names(self.scope.def) {
                return Value::new(expr, Ty::unknown(Gap::Library));
            }
            let message = format!("`{}` cannot be indexed", self.show(&object.ty));
            return Value::new(expr, self.error(rules::INVALID_OPERATION, "E30013", self.loc(expr), message));
        }
        self.drop_met_requirements(&mut found);
        let name = Name { text: "[]".into(), loc: self.loc(expr) };
        let is_open = found.is_open;
        let overloads =
            Overloads { name, members: found.members, receiver: Some(object.clone()), written: None, is_open };
        self.call_overloads(expr, None, &overloads, indices)
    }

    fn check_bounds(&mut self, array: &Ty, index: &Value) {
        if let Kind::Array(_, Some(count)) = array.kind()
            && let (Some(count @ 1..), Constant::Int(at)) = (count.as_int(), &index.constant)
            && !(0..count).contains(at)
            && (index.is_literal || self.is_live())
        {
            let message = format!("`{}` has no element {at}", self.show(array));
            let warning = Diagnostic::new(rules::INDEX_PAST_END, self.loc(index.expr), message);
            let warning = warning.help(format!("its last is {}", count - 1));
            self.defer(warning.clone().severity(Severity::Error));
            self.report(warning);
        }
    }
}
