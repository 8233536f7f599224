//! Resolves the syntax of types.

use std::rc::Rc;
use std::sync::Arc;

use super::lookup::{Items, Wanted};
use super::{Checker, Entity};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::c_family::{Loc, Name};
use crate::languages::hlsl::builtins::{self, Class, Element};
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind, Expr, ExprKind, Segment, TypeBase, TypeExpr};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Arg, Form, Item, Length, Numeric, Object, Scalar, Type, Value, numeric_named};
use crate::reflect::layout::MatrixOrder;

/// How many arrays and objects may lie one inside the other.
const MAX_TYPE_DEPTH: u32 = 128;

impl Checker<'_> {
    pub(super) fn resolve(&mut self, syntax: &TypeExpr) -> Type {
        let base = match &syntax.base {
            TypeBase::Missing => Type::Error,
            TypeBase::Int => Type::scalar(Scalar::Int),
            TypeBase::Decltype(operand) => match operand.kind {
                // Its type depends on its size, its base and the version.
                ExprKind::Integer(Scalar::LiteralInt, value) if i32::try_from(value).is_err() => Type::Unknown,
                _ => self.unevaluated(operand).concrete(),
            },
            TypeBase::Declared(id) => {
                let item = Item { decl: *id, instance: self.scope.instance.clone() };
                if self.decl(*id).is_struct() { Type::Struct(item) } else { Type::Enum(item) }
            }
            TypeBase::Path(path) => match self.path(path, Wanted::Type) {
                Entity::Type(ty) => ty,
                _ => self.error(WRONG_KIND_OF_NAME, syntax.loc, format!("`{}` is not a type", path.last.name.text)),
            },
        };
        self.finish_type(base, syntax)
    }

    /// Applies the modifiers and the dimensions.
    pub(super) fn finish_type(&mut self, base: Type, syntax: &TypeExpr) -> Type {
        let mut ty = self.modified(base, syntax.modifiers, syntax.loc);
        for (level, dimension) in syntax.dimensions.iter().enumerate().rev() {
            let length = dimension.as_ref().map_or(Some(Length::Unbounded), |length| self.length(length));
            ty = match (length, &ty) {
                (None, _) | (_, Type::Error) => Type::Error,
                (_, Type::Void) => self.error(UNUSABLE_TYPE, syntax.loc, "there are no arrays of `void`"),
                (Some(Length::Unbounded), _) if level > 0 => {
                    self.error(UNUSABLE_TYPE, syntax.loc, "only the first dimension of an array may be left out")
                }
                _ if ty.depth() >= MAX_TYPE_DEPTH => self.too_deep(syntax.loc),
                (Some(length), _) => Type::Array(Arc::new(ty), length),
            };
        }
        ty
    }

    fn too_deep(&mut self, loc: Loc) -> Type {
        self.error(LIMIT_EXCEEDED, loc, format!("this type nests past the limit of {MAX_TYPE_DEPTH} levels"))
    }

    fn modified(&mut self, ty: Type, modifiers: Modifiers, loc: Loc) -> Type {
        let numeric = ty.innermost().as_numeric();
        let stated = match () {
            () if modifiers.has(Modifiers::ROW_MAJOR) => Some(MatrixOrder::RowMajor),
            () if modifiers.has(Modifiers::COLUMN_MAJOR) => Some(MatrixOrder::ColumnMajor),
            () => None,
        };
        let is_matrix = matches!(numeric, Some(Numeric { form: Form::Matrix(..), .. }));
        if ty.innermost().is_known() && stated.is_some() && !is_matrix {
            self.error(INVALID_MODIFIER, loc, "`row_major` and `column_major` apply only to matrices");
        }
        if modifiers.has(Modifiers::SNORM | Modifiers::UNORM) && numeric.is_some_and(|it| !it.scalar.is_float()) {
            self.error(INVALID_MODIFIER, loc, "`snorm` and `unorm` apply only to floating-point types");
        }
        let is_snorm = modifiers.has(Modifiers::SNORM | Modifiers::UNORM).then(|| modifiers.has(Modifiers::SNORM));
        if is_snorm.zip(numeric.and_then(|it| it.is_snorm)).is_some_and(|(own, inner)| own != inner) {
            self.error(INVALID_MODIFIER, loc, "a type cannot be both `snorm` and `unorm`");
        }
        if modifiers.has(Modifiers::UNSIGNED)
            && numeric.is_some_and(|it| !it.scalar.is_integer())
            && self.scope.instance.is_empty()
        {
            self.error(INVALID_MODIFIER, loc, "`unsigned` applies only to integers");
        }
        if !is_matrix && is_snorm.is_none() && !modifiers.has(Modifiers::UNSIGNED) {
            return ty;
        }
        let packing = self.decl(self.scope.owner).packing;
        ty.map_numeric(&|numeric| {
            let scalar = match numeric.scalar {
                Scalar::Int if modifiers.has(Modifiers::UNSIGNED) => Scalar::Uint,
                Scalar::Int64 if modifiers.has(Modifiers::UNSIGNED) => Scalar::Uint64,
                Scalar::Min16Int if modifiers.has(Modifiers::UNSIGNED) => Scalar::Min16Uint,
                scalar => scalar,
            };
            Numeric {
                scalar,
                form: numeric.form,
                order: stated.or(numeric.order).or(packing),
                is_snorm: is_snorm.or(numeric.is_snorm),
            }
        })
    }

    /// `None` if it is wrong.
    fn length(&mut self, length: &Expr) -> Option<Length> {
        let operand = self.expression(length);
        match operand.value {
            _ if operand.ty == Type::Error => return None,
            Value::Int(count) if count > 0 => return Some(Length::Fixed(count.cast_unsigned())),
            Value::Int(count) => {
                self.error(UNUSABLE_TYPE, length.loc, format!("an array cannot have {count} elements"))
            }
            Value::Float(_) => self.error(INCOMPATIBLE_TYPES, length.loc, "the length of an array must be an integer"),
            Value::Runtime => self.error(NEEDS_CONSTANT, length.loc, "the length of an array must be a constant"),
            Value::Unknown => return Some(Length::Unknown),
        };
        None
    }

    /// `all` are the declarations of its name.
    pub(super) fn named_type(&mut self, item: &Item, all: &Items, segment: &Segment) -> Type {
        let decl = self.decl(item.decl);
        if decl.template.is_some() {
            return self.instantiate_type(all, segment);
        }
        if self.template_arguments(segment).is_some() {
            return match decl.kind {
                DeclKind::TypeParameter { .. } => Type::Unknown,
                _ => self.error(GENERIC_ARGUMENTS, segment.name.loc, format!("`{}` is no template", segment.name.text)),
            };
        }
        match decl.kind {
            DeclKind::Struct { .. } => Type::Struct(item.child(self.definition_of_struct(item.decl))),
            DeclKind::Enum { .. } => Type::Enum(item.clone()),
            DeclKind::TypeParameter { .. } => match self.argument_of(item) {
                Arg::Type(ty) => ty,
                Arg::Value(_) => Type::Unknown,
            },
            _ => self.aliased(item),
        }
    }

    /// A struct is one type, whichever of its declarations is in sight.
    pub fn definition_of_struct(&self, id: DeclId) -> DeclId {
        let decl = self.decl(id);
        let defines = |id: &DeclId| {
            let other = self.decl(*id);
            matches!(other.kind, DeclKind::Struct { is_defined: true, .. }) && other.specialization.is_none()
        };
        if matches!(decl.kind, DeclKind::Struct { is_defined: true, .. }) || decl.specialization.is_some() {
            return id;
        }
        self.tree_of(id).named(decl.parent, &decl.name.text).iter().copied().find(defines).unwrap_or(id)
    }

    pub fn aliased(&mut self, alias: &Item) -> Type {
        if let Some(known) = self.memo.types.get(alias) {
            return known.clone();
        }
        let DeclKind::Alias(syntax) = &self.decl(alias.decl).kind else { return Type::Unknown };
        self.memo.types.insert(alias.clone(), Type::Unknown);
        let ty = self.elsewhere(alias, |checker| checker.resolve(syntax)).unwrap_or(Type::Unknown);
        self.memo.types.insert(alias.clone(), ty.clone());
        ty
    }

    pub fn bases(&mut self, item: &Item) -> Rc<[Type]> {
        if let Some(known) = self.memo.bases.get(item) {
            return known.clone();
        }
        let DeclKind::Struct { bases, .. } = &self.decl(item.decl).kind else { return Rc::default() };
        self.memo.bases.insert(item.clone(), Rc::default());
        let resolved: Option<Rc<[Type]>> =
            self.elsewhere(item, |checker| bases.iter().map(|base| checker.resolve(base)).collect());
        let resolved = resolved.unwrap_or_else(|| Rc::new([Type::Unknown]));
        self.memo.bases.insert(item.clone(), resolved.clone());
        resolved
    }

    /// The scalar that an enum is stored as.
    pub fn underlying(&mut self, item: &Item) -> Scalar {
        let DeclKind::Enum { underlying: Some(syntax), .. } = &self.decl(item.decl).kind else { return Scalar::Int };
        let ty = self.elsewhere(item, |checker| checker.resolve(syntax));
        ty.and_then(|ty| ty.as_numeric()).map_or(Scalar::Int, |numeric| numeric.scalar)
    }

    pub(super) fn builtin_type(&mut self, segment: &Segment) -> Option<Type> {
        let name = &segment.name;
        let plain = match name.text.as_str() {
            "void" => Type::Void,
            "string" => Type::String,
            "vector" | "matrix" => return Some(self.vector_or_matrix(segment)),
            text if let Some((scalar, form)) = numeric_named(text) => {
                if text.contains("16_t") && self.options.has_16_bit_types == Some(false) {
                    return Some(self.error(
                        NEEDS_NEWER_VERSION,
                        name.loc,
                        format!("`{text}` needs `-enable-16bit-types`"),
                    ));
                }
                if self.has_fatal_warnings && matches!(scalar, Scalar::Min10Float | Scalar::Min12Int) {
                    self.error(
                        UNUSABLE_TYPE,
                        name.loc,
                        format!("DXC warns that it widens `{text}`, and `-WX` makes that an error"),
                    );
                }
                Type::numeric(scalar, form)
            }
            text => return builtins::class_named(text).map(|class| self.object_type(class, segment)),
        };
        Some(match self.template_arguments(segment) {
            Some(_) => self.error(GENERIC_ARGUMENTS, name.loc, format!("`{}` is no template", name.text)),
            None => plain,
        })
    }

    fn vector_or_matrix(&mut self, segment: &Segment) -> Type {
        let (name, arguments) = (&segment.name, self.template_arguments(segment).unwrap_or_default());
        let is_vector = name.text == "vector";
        if let Some(Arg::Type(vague)) = arguments.iter().find(|argument| !argument.is_known()) {
            return vague.vaguer(&Type::Unknown);
        }
        let scalar = match arguments.first() {
            None => Some(Scalar::Float),
            Some(Arg::Type(Type::Numeric(numeric))) if numeric.form.count() == 1 => Some(numeric.scalar),
            Some(Arg::Type(Type::Enum(item))) => Some(self.underlying(item)),
            _ => None,
        };
        let size = |position: usize| match arguments.get(position) {
            None => Some(4),
            Some(Arg::Value(size @ 1..=4)) => Some(*size as u8),
            _ => None,
        };
        let is_snorm =
            arguments.first().and_then(|it| if let Arg::Type(ty) = it { ty.as_numeric()?.is_snorm } else { None });
        let formed = |scalar, form| Type::Numeric(Numeric { scalar, form, order: None, is_snorm });
        match (scalar, size(1), size(2)) {
            (Some(scalar), Some(count), _) if is_vector && arguments.len() <= 2 => formed(scalar, Form::Vector(count)),
            (Some(scalar), Some(rows), Some(columns)) if !is_vector && arguments.len() <= 3 => {
                formed(scalar, Form::Matrix(rows, columns))
            }
            // Shader model 6.9 has longer vectors.
            (Some(_), None, _)
                if is_vector
                    && self.options.model.is_none_or(|model| model >= 9)
                    && matches!(arguments[..], [_, Arg::Value(5..=1024)]) =>
            {
                Type::Unknown
            }
            _ => {
                let sizes = if is_vector { "a size" } else { "two sizes" };
                self.error(
                    GENERIC_ARGUMENTS,
                    name.loc,
                    format!("`{}` takes a scalar type and {sizes} from 1 to 4", name.text),
                )
            }
        }
    }

    fn object_type(&mut self, class: &'static Class, segment: &Segment) -> Type {
        let (name, arguments) = (&segment.name, self.template_arguments(segment).unwrap_or_default());
        if arguments.contains(&Arg::Type(Type::Error)) {
            return Type::Error;
        }
        let count = arguments.iter().find_map(|it| if let Arg::Value(count) = it { Some(*count) } else { None });
        let takes_count = class.element == Element::Patch || class.has_section("multisampled");
        let element = match (class.element, &arguments[..]) {
            (Element::None, []) | (Element::Flags, [_] | [_, _]) => Type::Void,
            (Element::Texel, []) => Type::numeric(Scalar::Float, Form::Vector(4)),
            (Element::Texel | Element::Data | Element::Struct | Element::Any, [Arg::Type(element)]) => element.clone(),
            (_, [Arg::Type(element), _]) if takes_count => element.clone(),
            (wanted, _) => {
                let wanted = match wanted {
                    Element::None => "no arguments",
                    Element::Flags => "its flags",
                    Element::Patch => "a type and a number of points",
                    _ => "one type",
                };
                return self.error(GENERIC_ARGUMENTS, name.loc, format!("`{}` takes {wanted} in `<>`", name.text));
            }
        };
        if element.depth() >= MAX_TYPE_DEPTH {
            return self.too_deep(name.loc);
        }
        if self.is_reporting() {
            self.check_element(class, &element, count, name);
        }
        Type::Object(Arc::new(Object { class, element, count }))
    }

    fn has_one_scalar_type(&mut self, ty: &Type) -> bool {
        let Type::Struct(item) = ty else { return true };
        let fields = self.fields(item).unwrap_or_default().all;
        let scalars: Vec<_> =
            fields.iter().filter_map(|field| Some(self.value_of(field).ty.innermost().as_numeric()?.scalar)).collect();
        scalars.windows(2).all(|pair| pair[0] == pair[1])
    }

    fn check_element(&mut self, class: &Class, element: &Type, count: Option<i64>, name: &Name) {
        let is_too_wide = |numeric: &Numeric| numeric.form.count() * u64::from(numeric.scalar.bytes(true)) > 16;
        let is_texture = class.name.contains("Texture");
        let wanted = match (class.element, element) {
            (Element::Patch, _) if count.is_some_and(|count| count < 1) => "at least one point",
            (_, Type::Unknown | Type::Error) => return,
            (Element::Texel, Type::Numeric(numeric)) if is_too_wide(numeric) => "an element of at most 16 bytes",
            (Element::Texel, Type::Struct(_)) if !self.has_one_scalar_type(element) => {
                "an element whose scalars are all of one type"
            }
            (Element::Texel, Type::Struct(_))
                if self.options.is_spirv
                    && class.register == Some('t')
                    && class.kind != "input-attachment"
                    && self.scalar_count(element).is_none_or(|count| count <= 4) =>
            {
                return;
            }
            (Element::Texel, Type::Struct(_)) if self.options.is_spirv => "a scalar or a vector",
            (
                Element::Texel,
                Type::Numeric(Numeric { form: Form::Matrix(..), .. }) | Type::Array(..) | Type::Struct(_),
            ) if is_texture => "a scalar or a vector",
            (Element::Texel, Type::Struct(_)) if self.scalar_count(element).is_some_and(|count| count > 4) => {
                "an element of at most four scalars"
            }
            (Element::Texel | Element::Data, Type::Object(_) | Type::Void) => "plain data",
            (Element::Struct, Type::Struct(_)) if !class.is_constant_buffer() && self.holds_objects(element) => {
                "a struct without objects"
            }
            (Element::Struct, Type::Numeric(_) | Type::Array(..) | Type::Object(_) | Type::Void) => "a struct",
            _ => return,
        };
        let message = format!("`{}` needs {wanted}, and is given `{}`", name.text, self.type_name(element));
        self.error(UNUSABLE_TYPE, name.loc, message);
    }
}
