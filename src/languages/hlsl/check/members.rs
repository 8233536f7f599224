//! Fields, methods, swizzles and subscripts.

use super::facts::Target;
use super::lookup::{Overloads, Wanted};
use super::{Checker, Entity, Operand, Place};
use crate::base::text::nearest;
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name};
use crate::languages::hlsl::builtins::{self, Subscript};
use crate::languages::hlsl::rules::{INDEX_OUT_OF_BOUNDS, INVALID_OPERATION, NO_SUCH_MEMBER};
use crate::languages::hlsl::syntax::ast::{DeclKind, Expr, Path};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Form, Item, Length, Numeric, Object, Scalar, Type, Value};

/// The fields of a struct, those of its bases first.
#[derive(Default)]
pub struct Fields {
    pub all: Vec<Item>,
    /// How many fields each base ends after.
    pub ends_of_bases: Vec<usize>,
    /// No base or member is out of sight.
    pub is_whole: bool,
}

impl Checker<'_> {
    /// `None` past the limit of depth.
    pub fn fields(&mut self, item: &Item) -> Option<Fields> {
        let decl = self.decl(item.decl);
        let is_whole = !decl.is_open && matches!(decl.kind, DeclKind::Struct { is_defined: true, .. });
        let mut fields = Fields { is_whole, ..Fields::default() };
        for (position, base) in self.bases(item).iter().enumerate() {
            let Type::Struct(base) = base else {
                fields.is_whole = false;
                continue;
            };
            // Only one base has fields. The others are interfaces.
            if position == 0 || fields.all.is_empty() {
                let inherited = self.elsewhere(base, |checker| checker.fields(base))??;
                fields = Fields { is_whole: fields.is_whole && inherited.is_whole, ..inherited };
                fields.ends_of_bases.push(fields.all.len());
            }
        }
        let is_field =
            |id: &&_| self.decl(**id).variable().is_some() && !self.decl(**id).modifiers.has(Modifiers::STATIC);
        fields.all.extend(decl.children.iter().filter(is_field).map(|&id| item.child(id)));
        Some(fields)
    }

    pub(super) fn member(&mut self, base: &Operand, dot: Loc, member: &Path) -> Entity {
        if let Some(facts) = self.facts() {
            facts.dots.push((dot, base.ty.clone()));
        }
        let name = &member.last.name;
        let operand = match &base.ty {
            _ if name.text.is_empty() => Operand::new(Type::Error),
            Type::Struct(item) => return self.member_of_struct(base, item, member),
            Type::Object(object) if object.class.is_constant_buffer() => {
                let place = if self.options.engine.is_some() {
                    Place::Shared
                } else {
                    Place::ReadOnly("lies in a constant buffer")
                };
                return self.member(
                    &Operand { ty: object.element.clone(), place, value: Value::Runtime, origin: None },
                    dot,
                    member,
                );
            }
            Type::Object(object) => {
                let intrinsics = builtins::overloads(object.class.sections, &name.text);
                if !intrinsics.is_empty() {
                    let arguments = self.template_arguments(&member.last);
                    return Entity::Functions(Overloads { intrinsics, arguments, ..Overloads::default() });
                }
                self.property(object, &base.ty, name)
            }
            Type::Array(_, length) if name.text == "Length" => {
                let value =
                    if let Length::Fixed(length) = length { Value::Int(length.cast_signed()) } else { Value::Unknown };
                Operand::constant(Type::UINT, value)
            }
            ty if let Some(numeric) = self.as_number(ty) => self.swizzle(base, numeric, name),
            ty if ty.is_known() => Operand::new(self.no_such_member(ty, name)),
            ty => {
                self.template_arguments(&member.last);
                return Entity::Type(ty.clone());
            }
        };
        if operand.ty.is_known() {
            self.refer(name, Target::BuiltinValue, &operand, Role::Read);
        }
        Entity::Value(operand)
    }

    fn member_of_struct(&mut self, base: &Operand, item: &Item, member: &Path) -> Entity {
        let name = member.last.name.clone();
        let uses = self.summary.uses.len();
        let entity = if member.qualifiers.is_empty() {
            let found = self.lookup_in(item, &name.text, Wanted::Anything);
            if found.items.is_empty() {
                let is_defined = matches!(self.decl(item.decl).kind, DeclKind::Struct { is_defined: true, .. });
                let is_vague = found.is_partial || (!is_defined && !item.instance.is_empty());
                return Entity::Type(if is_vague { Type::Unknown } else { self.no_such_member(&base.ty, &name) });
            }
            self.entity(found, Vec::new(), &member.last, Wanted::Anything)
        } else {
            // `a.Base::f` looks for `Base` in the struct first.
            let outer = self.scope.clone();
            (self.scope.owner, self.scope.instance, self.scope.is_body) = (item.decl, item.instance.clone(), true);
            let entity = self.muted(|checker| checker.path(member, Wanted::Anything));
            self.scope = outer;
            if let Entity::Type(_) = entity { Entity::Type(Type::Unknown) } else { entity }
        };
        let Entity::Value(field) = entity else { return entity };
        if self.summary.uses.len() > uses || field.value != Value::Runtime {
            return Entity::Value(field);
        }
        if let Some(origin) = base.origin.filter(|_| self.holds_objects(&base.ty)) {
            self.summary.uses[origin].path.push(name.text);
        }
        let place = if field.is_writable() { base.place } else { field.place };
        Entity::Value(Operand { ty: field.ty, place, value: base.value.derived(), origin: base.origin })
    }

    /// `mips` and `sample` take one more subscript than their texture.
    fn property(&mut self, object: &Object, ty: &Type, name: &Name) -> Operand {
        let is_level = name.text == "mips" && object.class.has_section("mipped");
        if is_level || (name.text == "sample" && object.class.has_section("multisampled")) {
            return Operand::new(Type::Array(ty.clone().into(), Length::Unbounded));
        }
        if name.text == "Length" && object.class.element == builtins::Element::Patch {
            return Operand::constant(Type::UINT, object.count.map_or(Value::Unknown, Value::Int));
        }
        Operand::new(self.no_such_member(ty, name))
    }

    pub(super) fn no_such_member(&mut self, ty: &Type, name: &Name) -> Type {
        if !self.is_reporting() {
            return Type::Error;
        }
        let mut known: Vec<&str> = match ty {
            Type::Struct(item) | Type::Enum(item) => {
                self.decl(item.decl).children.iter().map(|&id| self.decl(id).name.text.as_str()).collect()
            }
            Type::Object(object) => builtins::all_in(object.class.sections).map(|method| method.name).collect(),
            _ => Vec::new(),
        };
        known.sort_unstable();
        let message = format!("`{}` has no member `{}`", self.type_name(ty), name.text);
        self.report(Diagnostic::new(NO_SUCH_MEMBER, name.loc, message).suggest(nearest(&name.text, known)))
    }

    fn swizzle(&mut self, base: &Operand, numeric: Numeric, name: &Name) -> Operand {
        let components = match numeric.form {
            Form::Matrix(rows, columns) => matrix_components(&name.text, rows, columns),
            form => vector_components(&name.text, form.count() as usize),
        };
        let components = match components
            .and_then(|all| if all.len() > 4 { Err("a swizzle has at most four components") } else { Ok(all) })
        {
            Ok(components) => components,
            Err(why) => {
                let message = format!("`{}` has no member `{}`: {why}", self.type_name(&base.ty), name.text);
                return Operand::new(self.error(NO_SUCH_MEMBER, name.loc, message));
            }
        };
        let form = if components.len() == 1 { Form::Scalar } else { Form::Vector(components.len() as u8) };
        let repeats = (1..components.len()).any(|at| components[..at].contains(&components[at]));
        let place = if repeats && base.is_writable() { Place::ReadOnly("names a component twice") } else { base.place };
        Operand { ty: Type::numeric(numeric.scalar, form), place, value: base.value.derived(), origin: None }
    }

    pub(super) fn subscript(&mut self, base: Operand, index: &Expr, loc: Loc) -> Operand {
        let at = self.expression(index);
        let (element, length) = match &base.ty {
            // As in C, an array of one may stand for an array of any length.
            Type::Array(element, Length::Fixed(length @ 2..)) if self.options.version != Some(2016) => {
                ((**element).clone(), Some(*length))
            }
            Type::Array(element, _) => ((**element).clone(), None),
            Type::Numeric(Numeric { scalar, form: Form::Vector(count), .. }) => {
                (Type::scalar(*scalar), Some((*count).into()))
            }
            Type::Numeric(Numeric { scalar, form: Form::Matrix(rows, columns), .. }) => {
                (Type::numeric(*scalar, Form::Vector(*columns)), Some((*rows).into()))
            }
            Type::Object(object) if object.class.subscript != Subscript::None => {
                self.note_access(&base, None, &[], &Type::Void);
                return self.element_of(object, &at, index.loc);
            }
            Type::Struct(_)
                if let Some(result) = self.overloaded_operator("[]", &base, &[(at.clone(), index)], loc) =>
            {
                return result;
            }
            ty if ty.is_known() => {
                let message = format!("`{}` takes no subscript", self.type_name(ty));
                return Operand::new(self.error(INVALID_OPERATION, loc, message));
            }
            _ => return Operand::new(base.ty),
        };
        let is_scalar = self.as_number(&at.ty).is_some_and(|number| number.form.count() == 1);
        if at.ty.is_known() && !is_scalar && !matches!(at.ty, Type::Struct(_)) {
            let message = format!("an index must be a scalar, and this is `{}`", self.type_name(&at.ty));
            self.error(INVALID_OPERATION, index.loc, message);
        }
        // In a template's instance, a constant condition often guards the index.
        if let (Value::Int(position), Some(length)) = (at.value, length)
            && u64::try_from(position).ok().is_none_or(|position| position >= length)
            && self.scope.instance.is_empty()
            && !self.is_dead
        {
            let message = format!("`{}` has no element {position}", self.type_name(&base.ty));
            self.error(INDEX_OUT_OF_BOUNDS, index.loc, message);
        }
        if let Some(origin) = base.origin
            && (!self.summary.uses[origin].path.is_empty() || matches!(element.innermost(), Type::Struct(_)))
            && self.holds_objects(&element)
        {
            self.summary.uses[origin].subscripts.push(at.value.int());
        }
        let place = if element.is_known() { base.place } else { Place::Shared };
        Operand { ty: element, place, value: base.value.derived(), origin: base.origin }
    }

    fn element_of(&mut self, object: &Object, at: &Operand, loc: Loc) -> Operand {
        let class = object.class;
        let form = if class.coordinates == 1 { Form::Scalar } else { Form::Vector(class.coordinates) };
        let (wanted, given) = (Type::numeric(Scalar::Uint, form), at.ty.as_numeric().map(|it| it.form.count()));
        // Unlike an argument, an index is not cut down. FXC, which engines still use, does that.
        if given.is_some_and(|given| given > form.count()) && self.options.engine.is_none() {
            let message = format!(
                "`{}` takes an index of `{}`, and this is `{}`",
                class.name,
                self.type_name(&wanted),
                self.type_name(&at.ty)
            );
            self.error(INVALID_OPERATION, loc, message);
        } else if !matches!(at.ty, Type::Enum(_)) {
            self.convert(at, &wanted, loc);
        }
        let (ty, place) = match class.subscript {
            Subscript::Class(name) => (
                builtins::class_named(name).map_or(Type::Unknown, |it| Type::object(it, object.element.clone())),
                Place::Temporary,
            ),
            Subscript::Write => (object.element.clone(), Place::Shared),
            _ if self.options.engine.is_some() && class.register.is_none() => (object.element.clone(), Place::Shared),
            _ => (object.element.clone(), Place::ReadOnly("lies in an object that is only read")),
        };
        Operand { ty, place, value: Value::Runtime, origin: None }
    }
}

fn vector_components(text: &str, count: usize) -> Result<Vec<usize>, &'static str> {
    let in_set = |letters: &str| text.chars().map(|letter| letters.find(letter)).collect::<Option<Vec<_>>>();
    match in_set("xyzw").or_else(|| in_set("rgba")) {
        Some(components) if components.iter().all(|&component| component < count) => Ok(components),
        Some(_) => Err("it has too few components"),
        None if in_set("xyzwrgba").is_some() => Err("a swizzle cannot mix `xyzw` with `rgba`"),
        None => Err("a swizzle is made of `xyzw` or `rgba`"),
    }
}

/// `_m00` counts from 0, and `_11` from 1.
fn matrix_components(text: &str, rows: u8, columns: u8) -> Result<Vec<usize>, &'static str> {
    const MALFORMED: &str = "a matrix's components are named as in `_m00` or `_11`";
    let first = if text.starts_with("_m") { b'0' } else { b'1' };
    let component =
        |part: &str| match *if first == b'0' { part.strip_prefix('m').ok_or(MALFORMED)? } else { part }.as_bytes() {
            [row, column] if (first..first + rows).contains(&row) && (first..first + columns).contains(&column) => {
                Ok(usize::from(row - first) * 4 + usize::from(column - first))
            }
            [b'0'..=b'9', b'0'..=b'9'] => Err("it has too few rows or columns"),
            _ => Err(MALFORMED),
        };
    text.strip_prefix('_').ok_or(MALFORMED)?.split('_').map(component).collect()
}
