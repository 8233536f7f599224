//! Subscripts, members, swizzles and `.length()`.

use std::sync::Arc;

use super::operators::ARRAYS_AS_VALUES;
use super::{Checker, Gate, Operand, Place, Referent, is_per_vertex, rules};
use crate::base::text::{counted, nearest};
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name};
use crate::languages::glsl::syntax::ast::{Expr, ExprKind};
use crate::languages::glsl::types::{
    Constancy, Family, Form, Length, Number, Opaque, Scalar, Storage, Struct, TextureKind, Type, Value,
};
use crate::reflect::Stage;

const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];
const DYNAMIC_HANDLES: Gate = Gate("400 320es ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5 ARB_bindless_texture");

/// The positions that a swizzle names in a vector of `count` components, or what is wrong with it.
fn swizzle(letters: &str, count: usize) -> Result<Vec<usize>, String> {
    let set = SWIZZLE_SETS.iter().find(|set| letters.starts_with(|first| set.contains(first))).unwrap_or(&"");
    let position = |letter: char| match set.find(letter) {
        Some(position) if position < count => Ok(position),
        Some(_) => Err(format!("`{letter}` is past its {}", counted(count, "component"))),
        None if SWIZZLE_SETS.concat().contains(letter) => Err("a swizzle cannot mix `xyzw`, `rgba` and `stpq`".into()),
        None => Err(format!("`{letter}` names no component")),
    };
    let positions: Vec<_> = letters.chars().map(position).collect::<Result<_, _>>()?;
    if positions.len() > 4 { Err("a swizzle has at most four components".into()) } else { Ok(positions) }
}

fn slice(value: Option<&Value>, start: usize, length: usize) -> Option<Value> {
    Some(value?.get(start..start.checked_add(length)?)?.into())
}

impl Checker<'_> {
    pub(super) fn index(&mut self, base: &Expr, index_expr: &Expr, loc: Loc) -> Operand {
        let (whole, index) = (self.expression(base), self.value(index_expr));
        let (ty, length) = match &whole.ty {
            Type::Array(element, length) => ((**element).clone(), *length),
            Type::Numeric(scalar, Form::Vector(count)) => {
                (Type::Numeric(*scalar, Form::Scalar), Length::Known((*count).into()))
            }
            Type::Numeric(scalar, Form::Matrix { columns, rows }) => {
                (Type::Numeric(*scalar, Form::Vector(*rows)), Length::Known((*columns).into()))
            }
            Type::Generic(generic) if generic.family != Family::Tensor => {
                let length = generic.numbers[0].filter(|_| generic.family == Family::Vector);
                (Type::Numeric(generic.component, Form::Scalar), length.map_or(Length::Unknown, Length::Known))
            }
            Type::Reference(_) if self.dialect.allows(Gate("EXT_buffer_reference2")) => {
                (whole.ty.clone(), Length::Unknown)
            }
            Type::Unknown | Type::Broken => (whole.ty.clone(), Length::Unknown),
            other => return self.fail(rules::INVALID_OPERATION, loc, format!("`{other}` cannot be indexed")),
        };
        if matches!(whole.ty, Type::Numeric(_, Form::Vector(_))) {
            self.require_arithmetic(&whole.ty, loc, "an index into");
        }
        let is_too_wide = matches!(index.ty, Type::Numeric(scalar, _) if scalar.bits() == 64)
            && !self.dialect.allows(Gate("EXT_shader_64bit_indexing"));
        if !index.ty.is_unjudged() && (!index.ty.is_scalar_integer() || is_too_wide) {
            let message = format!("an index is an `int` or a `uint`, but this is `{}`", index.ty);
            self.error(rules::INCOMPATIBLE_TYPES, index_expr.loc, message);
        }
        let position = index.integer().filter(|_| index.constancy == Constancy::Constant);
        match (position, length) {
            _ if matches!(whole.ty, Type::Reference(_)) => {}
            // A length that is an expression of specialization constants counts as 1, and is not held against an index.
            (Some(position), Length::Known(length) | Length::Specialized(length @ 2..))
                if position >= length.into() =>
            {
                let message = format!("the index {position} is past the end of `{}`", whole.ty);
                self.error(rules::INDEX_OUT_OF_BOUNDS, index_expr.loc, message);
            }
            (Some(..0), _) => self.error(rules::INDEX_OUT_OF_BOUNDS, index_expr.loc, "this index is negative"),
            _ if index.constancy == Constancy::Runtime => self.check_dynamic_index(&whole, length, index_expr.loc),
            _ => {}
        }
        let is_own_vertex = matches!(index_expr.kind, ExprKind::Name(ref name) if name.text == "gl_InvocationID");
        let names_vertex = matches!(base.kind, ExprKind::Name(_)) && self.dialect.is_in(Stage::Hull);
        let place = whole.place.clone().map(|place| {
            let is_vertex =
                names_vertex && place.storage == Storage::Out && is_per_vertex(&place.variable, self.dialect);
            Place {
                is_runtime_sized: false,
                is_foreign_vertex: place.is_foreign_vertex || (is_vertex && !is_own_vertex),
                ..place
            }
        });
        let element = Operand::of_operation(ty.clone(), &[&whole, &index], || {
            let size = ty.components()?;
            slice(whole.value.as_ref(), usize::try_from(position?).ok()?.checked_mul(size)?, size)
        });
        Operand { place, ..element }
    }

    fn check_dynamic_index(&mut self, array: &Operand, length: Length, loc: Loc) {
        let Some(place) = array.place.as_ref().filter(|_| !array.ty.is_unjudged()) else { return };
        let element = array.ty.innermost();
        let is_block = element.as_struct().is_some_and(|declared| declared.block.is_some());
        let is_descriptor = place.storage.is_resource() && (is_block || matches!(element, Type::Opaque(_)));
        if length == Length::Unsized && is_descriptor {
            let gate = Gate("EXT_nonuniform_qualifier EXT_descriptor_heap");
            self.require(gate, loc, "a variable index into resources without a length");
        } else if length == Length::Unsized && !place.is_runtime_sized && !self.dialect.has("NV_mesh_shader") {
            self.error(rules::INVALID_ARRAY_COUNT, loc, "an array needs a length before a variable can index it");
        } else if is_descriptor && self.dialect.is_es() && place.storage == Storage::Buffer {
            self.error(rules::NEEDS_CONSTANT, loc, "in GLSL ES, an array of buffers needs a constant index");
        } else if is_descriptor && is_block && place.storage == Storage::Uniform {
            self.require(DYNAMIC_HANDLES, loc, "a variable index into uniform blocks");
        } else if matches!(element, Type::Opaque(Opaque::Texture(it)) if it.kind == TextureKind::Combined)
            && !self.dialect.is_before(130, 300)
        {
            self.require(DYNAMIC_HANDLES, loc, "a variable index into samplers");
        } else if array.ty.is_array()
            && self.dialect.is_es()
            && self.dialect.is_in(Stage::Fragment)
            && place.storage == Storage::Out
            && place.variable.name.loc.span.is_some()
        {
            self.error(rules::NEEDS_CONSTANT, loc, "in GLSL ES, a fragment shader's outputs need a constant index");
        }
    }

    pub(super) fn member(&mut self, base: &Expr, name: &Name) -> Operand {
        let whole = self.expression(base);
        if let Type::Numeric(scalar, form @ (Form::Scalar | Form::Vector(_))) = whole.ty {
            return self.swizzled(whole, scalar, form, name);
        }
        let Some(declared) = self.globals.members_of(&whole.ty).cloned() else {
            return match &whole.ty {
                Type::Reference(_) => Operand::runtime(Type::Unknown),
                Type::Unknown | Type::Broken => Operand::runtime(whole.ty),
                other => self.fail(rules::NO_SUCH_MEMBER, name.loc, format!("`{other}` has no members")),
            };
        };
        let Some(index) = declared.position_of(&name.text) else {
            if self.dialect.may_bring(&name.text) && name.text.starts_with("gl_") {
                return Operand::runtime(Type::Unknown);
            }
            let spelling = nearest(&name.text, declared.members.iter().map(|member| member.name.text.as_str()));
            let message = format!("`{}` has no member `{}`", whole.ty, name.text);
            self.push(Diagnostic::new(rules::NO_SUCH_MEMBER, name.loc, message).suggest(spelling));
            return Operand::broken();
        };
        self.check_per_vertex_member(name);
        let mention = self.mention(name, Role::Read, || Referent::Member(declared.clone(), index));
        self.select_member(whole, &declared, index, mention)
    }

    pub(super) fn select_member(
        &self,
        whole: Operand,
        declared: &Arc<Struct>,
        index: usize,
        mention: Option<usize>,
    ) -> Operand {
        let member = &declared.members[index];
        let outer = match (&whole.ty, &declared.block) {
            (Type::Reference(_), Some(block)) => Some(Place::of(member, Storage::Buffer, mention).qualified(block)),
            _ => whole.place.clone(),
        };
        let place = outer.map(|outer| {
            let may_grow = outer.storage == Storage::Buffer || self.dialect.has("EXT_uniform_buffer_unsized_array");
            let is_runtime_sized = may_grow && declared.block.is_some() && index + 1 == declared.members.len();
            let is_in_struct =
                outer.is_in_struct || (declared.block.is_none() && !declared.name.text.starts_with("gl_"));
            Place { is_runtime_sized, is_in_struct, mention, ..outer.qualified(&member.qualifiers) }
        });
        let selected = Operand::of_operation(member.ty.clone(), &[&whole], || {
            let start = declared.members[..index].iter().map(|earlier| earlier.ty.components()).sum::<Option<_>>()?;
            slice(whole.value.as_ref(), start, member.ty.components()?)
        });
        Operand { place, ..selected }
    }

    fn swizzled(&mut self, whole: Operand, scalar: Scalar, form: Form, name: &Name) -> Operand {
        let positions = match swizzle(&name.text, form.components()) {
            Ok(positions) => positions,
            Err(why) => {
                return self.fail(
                    rules::NO_SUCH_MEMBER,
                    name.loc,
                    format!("`{}` has no `{}`: {why}", whole.ty, name.text),
                );
            }
        };
        if form == Form::Scalar {
            self.require(Gate("420 ARB_shading_language_420pack"), name.loc, "a swizzle of a scalar");
        } else if positions.len() > 1 {
            self.require_arithmetic(&whole.ty, name.loc, "a swizzle of");
        }
        let ty = Type::Numeric(scalar, Form::of(positions.len() as u8));
        self.mention(name, Role::Read, || Referent::Swizzle(ty.clone()));
        let repeats = (1..positions.len()).any(|later| positions[..later].contains(&positions[later]));
        let picked = Operand::of_operation(ty, &[&whole], || {
            positions.iter().map(|position| whole.value.as_ref()?.get(*position).copied()).collect()
        });
        Operand {
            place: whole.place.map(|place| Place { repeats: place.repeats || repeats, is_swizzled: true, ..place }),
            ..picked
        }
    }

    pub(super) fn method(&mut self, base: &Expr, name: &Name) -> Operand {
        let whole = self.expression(base);
        let known = |length: u32| Operand::constant(Type::INT, Number::Int(length.into()));
        let unknown = |constancy| Operand { constancy, ..Operand::runtime(Type::INT) };
        match whole.ty {
            Type::Unknown | Type::Broken | Type::Generic(_) if name.text == "length" => unknown(Constancy::Constant),
            Type::Unknown | Type::Broken => Operand::runtime(whole.ty),
            Type::Array(..) if name.text == "length64" && self.dialect.has("EXT_shader_64bit_indexing") => {
                Operand::runtime(Type::Numeric(Scalar::Int64, Form::Scalar))
            }
            Type::Array(_, length) if name.text == "length" => {
                self.require(ARRAYS_AS_VALUES, name.loc, "`.length()`");
                match length {
                    Length::Known(length) => known(length),
                    Length::Specialized(_) => unknown(Constancy::Specialized),
                    Length::Unknown => unknown(Constancy::Constant),
                    Length::Unsized if whole.place.is_some_and(|place| place.is_runtime_sized) => {
                        unknown(Constancy::Runtime)
                    }
                    Length::Unsized => self.fail(rules::INVALID_ARRAY_COUNT, name.loc, "this array has no length yet"),
                }
            }
            Type::Numeric(_, Form::Vector(count) | Form::Matrix { columns: count, .. }) if name.text == "length" => {
                self.require(Gate("420 ARB_shading_language_420pack"), name.loc, "`.length()` of a vector or matrix");
                known(count.into())
            }
            other => self.fail(rules::NO_SUCH_MEMBER, name.loc, format!("`{other}` has no method `{}`", name.text)),
        }
    }
}
