//! Types as they are written: names, array lengths, structs, and precisions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::Wanted;
use super::operators::ARRAYS_AS_VALUES;
use super::qualifiers::Site;
use super::{Checker, Entity, Gate, Item, Referent, rules};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name, Symbol};
use crate::languages::glsl::builtins;
use crate::languages::glsl::syntax::ast::{Dimension, TypeSpecifier, Variables};
use crate::languages::glsl::types::{
    Constancy, Dim, Form, Length, Opaque, Qualifiers, Scalar, Struct, TextureKind, Type, Variable, names,
};
use crate::reflect::Stage;

/// How deep structs may hold one another, and how many dimensions an array may have.
const MAX_TYPE_DEPTH: u32 = 255;

/// The name under which the default precision of a type is kept. `None` for a type without precisions.
fn precision_key(ty: &Type) -> Option<Symbol> {
    let class = match ty.innermost() {
        Type::Numeric(Scalar::Float, _) => "float".into(),
        Type::Numeric(Scalar::Int | Scalar::Uint, _) => "int".into(),
        Type::Opaque(opaque) => opaque.to_string(),
        _ => return None,
    };
    Some(Symbol::new(format!("precision {class}")))
}

impl Checker<'_> {
    pub(super) fn type_of(&mut self, specifier: &TypeSpecifier) -> Type {
        let mut element = match &specifier.members {
            Some(members) => self.structure(&specifier.name, members),
            // A block that a descriptor heap declares in place.
            None if specifier.name.text.is_empty() => Type::Unknown,
            None => self.type_named(&specifier.name),
        };
        if element == Type::Unknown {
            element = self.generic_type(specifier);
        }
        if let Some(first) = specifier.dimensions.first() {
            self.require(ARRAYS_AS_VALUES, first.loc, "a type with brackets");
        }
        self.with_dimensions(element, &specifier.dimensions)
    }

    fn type_named(&mut self, name: &Name) -> Type {
        let is_subroutine_type = |entity: &Entity| matches!(entity, Entity::Function(_));
        match self.look_up(&name.text).cloned() {
            Some(ref entity @ Entity::Type(ref ty, _)) => {
                self.mention(name, Role::Read, || entity.referent());
                ty.clone()
            }
            Some(entity) if is_subroutine_type(&entity) && self.dialect.allows(Gate("400 opengl")) => Type::Unknown,
            Some(Entity::Block(_))
                if self.dialect.has("EXT_descriptor_heap") || self.dialect.has("EXT_structured_descriptor_heap") =>
            {
                Type::Unknown
            }
            Some(_) => self.fail(rules::WRONG_KIND_OF_NAME, name.loc, format!("`{}` is not a type", name.text)).ty,
            None => {
                let built_in =
                    names::built_in(&name.text).or_else(|| Some((builtins::structure(&name.text)?, Gate::OPEN)));
                let Some((ty, gate)) = built_in else { return self.undefined(name, Wanted::Type) };
                self.require(gate, name.loc, format_args!("`{}`", name.text));
                self.mention(name, Role::Read, || Referent::Type(ty.clone()));
                ty
            }
        }
    }

    pub(super) fn with_dimensions(&mut self, element: Type, dimensions: &[Dimension]) -> Type {
        let Some(first) = dimensions.first() else { return element };
        let count = dimensions.len() + element.lengths().count();
        if count > MAX_TYPE_DEPTH as usize {
            return self
                .fail(LIMIT_EXCEEDED, first.loc, format!("arrays nest past the limit of {MAX_TYPE_DEPTH} levels"))
                .ty;
        }
        if count > 1 {
            self.require(Gate("430 310es"), first.loc, "an array of arrays");
        }
        let lengths: Vec<_> = dimensions.iter().map(|dimension| self.length(dimension)).collect();
        lengths.into_iter().rev().fold(element, Type::array)
    }

    fn length(&mut self, dimension: &Dimension) -> Length {
        let Some(expr) = &dimension.length else { return Length::Unsized };
        let Some(operand) = self.constant_integer(expr, "an array's length") else { return Length::Unknown };
        let is_specialized = operand.constancy == Constancy::Specialized;
        match operand.integer().map(|length| (length, i32::try_from(length))) {
            Some((_, Ok(length @ 1..))) if is_specialized => Length::Specialized(length.cast_unsigned()),
            Some((_, Ok(length @ 1..))) => Length::Known(length.cast_unsigned()),
            Some((length, _)) => {
                self.error(rules::INVALID_ARRAY_COUNT, expr.loc, format!("an array cannot have {length} elements"));
                Length::Unknown
            }
            // glslang does not work out an expression of specialization constants, and lays out one element.
            None if is_specialized => Length::Specialized(1),
            None => Length::Unknown,
        }
    }

    /// The members of a struct or a block, with the checks that both have.
    pub(super) fn members(&mut self, declarations: &[Variables], site: Site) -> Vec<Variable> {
        let (mut members, mut seen) = (Vec::new(), FxHashMap::default());
        for declaration in declarations {
            let (qualifiers, element) = (self.qualifiers(&declaration.qualifiers, site), self.type_of(&declaration.ty));
            if declaration.ty.members.is_some() && (site == Site::BlockMember || !self.dialect.is_open) {
                let message = "a struct cannot be defined inside a struct or a block";
                self.error(rules::INVALID_DECLARATION, declaration.ty.name.loc, message);
            }
            self.check_precision(&qualifiers, &element, declaration.ty.name.loc);
            for declarator in &declaration.declarators {
                let (name, ty) = (&declarator.name, self.with_dimensions(element.clone(), &declarator.dimensions));
                if !name.text.starts_with("gl_") || site != Site::BlockMember {
                    self.check_new_name(name);
                }
                if let Some(earlier) = seen.insert(name.text.clone(), name.clone()) {
                    self.report_duplicate(name, Some(earlier));
                }
                self.check_not_void(&ty, name);
                members.push(Variable::new(name, ty, qualifiers.clone(), declaration.loc));
            }
        }
        members
    }

    pub(super) fn check_not_void(&mut self, ty: &Type, name: &Name) {
        if *ty.innermost() == Type::Void {
            self.error(rules::INVALID_DECLARATION, name.loc, "only a function's result can be `void`");
        }
    }

    pub(super) fn check_sized(&mut self, ty: &Type, loc: Loc) {
        if ty.is_unsized() {
            self.error(rules::INVALID_ARRAY_COUNT, loc, "this array needs a length");
        }
    }

    pub(super) fn mention_members(&mut self, declared: &Arc<Struct>) {
        for (index, member) in declared.members.iter().enumerate() {
            self.mention(&member.name, Role::Declaration, || Referent::Member(declared.clone(), index));
        }
    }

    fn structure(&mut self, name: &Name, declarations: &[Variables]) -> Type {
        let members = self.members(declarations, Site::StructMember);
        members.iter().for_each(|member| self.check_sized(&member.ty, member.name.loc));
        let loc = declarations.last().map_or(name.loc, |last| name.loc.to(last.loc));
        let declared = Struct::new(name, members.into_iter().map(Arc::new).collect(), None, loc);
        self.mention_members(&declared);
        let ty = match declared.traits.depth < MAX_TYPE_DEPTH {
            true => Type::Struct(declared.clone()),
            false => {
                self.fail(LIMIT_EXCEEDED, name.loc, format!("structs nest past the limit of {MAX_TYPE_DEPTH} levels"))
                    .ty
            }
        };
        if !name.text.is_empty() {
            self.declare(name, Entity::Type(ty.clone(), name.clone()));
            self.add_item(Item::Struct(declared));
        }
        ty
    }

    pub(super) fn default_precision(&mut self, precision: &Name, specifier: &TypeSpecifier) {
        self.require(Gate("130 100es"), precision.loc, "`precision`");
        let ty = self.type_of(specifier);
        let takes_default = matches!(ty, Type::Numeric(Scalar::Float | Scalar::Int, Form::Scalar) | Type::Opaque(_));
        if ty == Type::Opaque(Opaque::Named("atomic_uint")) && precision.text != "highp" {
            self.error(rules::INVALID_QUALIFIER, precision.loc, "an atomic counter is always `highp`");
        } else if let Some(key) = precision_key(&ty).filter(|_| takes_default) {
            self.insert(&key, Entity::Precision);
        } else if !ty.is_unjudged() {
            let message = format!("`{ty}` has no default precision: use `float`, `int` or a sampler's type");
            self.error(rules::INVALID_QUALIFIER, specifier.name.loc, message);
        }
    }

    pub(super) fn check_precision(&mut self, qualifiers: &Qualifiers, ty: &Type, loc: Loc) {
        if !self.dialect.is_es() && !self.dialect.is_vulkan() {
            return;
        }
        let stated = ["lowp", "mediump", "highp"].into_iter().find_map(|word| qualifiers.word(word));
        let element = ty.innermost();
        if let (Some(stated), Type::Numeric(Scalar::Bool, _) | Type::Struct(_) | Type::Void) = (&stated, element) {
            return self.error(rules::INVALID_QUALIFIER, stated.loc, format!("`{element}` cannot have a precision"));
        }
        let has_default = match element {
            Type::Numeric(Scalar::Float, _) => !self.dialect.is_in(Stage::Fragment),
            Type::Opaque(Opaque::Texture(texture)) => {
                let is_plain = texture.texel == Scalar::Float
                    && !(texture.is_arrayed || texture.is_shadow || texture.is_multisampled);
                is_plain
                    && texture.kind != TextureKind::Image
                    && matches!(texture.dim, Dim::Two | Dim::Cube | Dim::External)
            }
            _ => true,
        };
        if has_default || stated.is_some() || !self.dialect.is_es() || self.globals.lacks_text {
            return;
        }
        let Some(key) = precision_key(ty).filter(|key| self.look_up(key).is_none()) else { return };
        let statement = key.replace("precision", "precision highp");
        let diagnostic =
            Diagnostic::new(rules::MISSING_PRECISION, loc, format!("`{element}` has no default precision here"));
        self.push(diagnostic.help(format!("write `{statement};` above")));
        // One error is enough.
        self.insert(&key, Entity::Precision);
    }
}
