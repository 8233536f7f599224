//! Variables, global and local.

use std::sync::Arc;

use super::constructors::completed;
use super::operators::ARRAYS_AS_VALUES;
use super::qualifiers::{Site, word_of};
use super::{Checker, Entity, Gate, Item, is_per_vertex, rules};
use crate::languages::c_family::Name;
use crate::languages::glsl::builtins;
use crate::languages::glsl::syntax::ast::{Expr, ExprKind, Qualifier, Variables};
use crate::languages::glsl::syntax::words::Class;
use crate::languages::glsl::types::{Constancy, Length, Opaque, Qualifiers, Storage, TextureKind, Type, Variable};
use crate::languages::{Role, SymbolKind};
use crate::reflect::Stage;

/// The built-in variables that may be declared again, to give them a length or qualifiers.
const REDECLARABLE: [&str; 16] = [
    "gl_FragCoord",
    "gl_FragDepth",
    "gl_FragDepthEXT",
    "gl_ClipDistance",
    "gl_CullDistance",
    "gl_TexCoord",
    "gl_Color",
    "gl_SecondaryColor",
    "gl_FrontColor",
    "gl_BackColor",
    "gl_FrontSecondaryColor",
    "gl_BackSecondaryColor",
    "gl_SampleMask",
    "gl_Layer",
    "gl_FragStencilRefARB",
    "gl_ShadingRateEXT",
];

impl Checker<'_> {
    pub(super) fn variables(&mut self, declaration: &Variables) {
        let site = if self.is_global() { Site::Global } else { Site::Local };
        let (qualifiers, element) = (self.qualifiers(&declaration.qualifiers, site), self.type_of(&declaration.ty));
        self.check_precision(&qualifiers, &element, declaration.ty.name.loc);
        for declarator in &declaration.declarators {
            let ty = self.with_dimensions(element.clone(), &declarator.dimensions);
            let mut variable = Variable::new(&declarator.name, ty, qualifiers.clone(), declaration.loc);
            self.check_not_void(&variable.ty, &variable.name);
            match &declarator.initializer {
                Some(initializer) => self.initialize(&mut variable, initializer),
                None if qualifiers.storage == Storage::Const => {
                    self.error(rules::INVALID_DECLARATION, variable.name.loc, "a constant needs a value");
                    variable.constancy = Constancy::Constant;
                }
                None => self.check_lengths(&variable),
            }
            self.check_storage(&variable);
            self.declare_variable(Arc::new(variable));
        }
    }

    fn declare_variable(&mut self, variable: Arc<Variable>) {
        let (name, is_global) = (&variable.name, self.is_global());
        let kind = match variable.constancy {
            Constancy::Runtime if is_global => SymbolKind::Global,
            Constancy::Runtime => SymbolKind::Local,
            _ => SymbolKind::Constant,
        };
        let entity = Entity::Variable(variable.clone(), kind);
        if is_global {
            self.check_layout(&variable);
            self.check_extension_rules(&variable);
        }
        if (is_global && self.redeclares_built_in(&variable)) || self.gives_length(&variable) {
            self.mention(name, Role::Declaration, || entity.referent());
            return self.insert(&name.text, entity);
        }
        if is_global {
            if variable.storage().is_stage_io() {
                self.check_stage_variable(&variable);
            }
            self.take_locations(&variable);
        }
        self.declare(name, entity);
        self.add_item(Item::Variable(variable));
    }

    /// Whether it declares an array again that had no length.
    fn gives_length(&self, variable: &Variable) -> bool {
        let Some(Entity::Variable(earlier, _)) = self.in_this_scope(&variable.name.text) else { return false };
        matches!((&earlier.ty, &variable.ty), (Type::Array(old, Length::Unsized), Type::Array(new, _)) if old.matches(new))
    }

    fn redeclares_built_in(&mut self, variable: &Variable) -> bool {
        let name = &variable.name;
        let is_listed = REDECLARABLE.contains(&name.text.as_str())
            || name.text.starts_with("gl_Primitive") && name.text.ends_with("EXT")
            || self.dialect.has("ARB_separate_shader_objects") && self.dialect.is_before(150, 0);
        let is_possible = name.text == "gl_TexCoord" || self.dialect.allows(Gate("130 320es EXT_shader_io_blocks OES_shader_io_blocks EXT_conservative_depth ARB_fragment_coord_conventions"));
        let Some(entry) =
            builtins::variable(&name.text).filter(|entry| is_listed && is_possible && entry.is_in(self.dialect))
        else {
            return false;
        };
        let original = &entry.nearest_row(self.dialect).1;
        let keeps_type = match (&original.ty, &variable.ty) {
            (Type::Array(old, _), Type::Array(new, _)) => old.matches(new),
            (old, new) => old.matches(new),
        };
        let keeps_storage =
            self.dialect.stage.is_none() || [original.storage(), Storage::InOut].contains(&variable.storage());
        let may_interpolate = name.text.ends_with("Color");
        let added = word_of(&variable.qualifiers, &[Class::Auxiliary, Class::Memory]).or(variable
            .qualifiers
            .word("flat")
            .filter(|_| !may_interpolate && name.text != "gl_Layer" && name.text != "gl_ShadingRateEXT"));
        let items = |variable: &Variable| {
            let depth = variable.qualifiers.last_of(&["depth_any", "depth_greater", "depth_less", "depth_unchanged"]);
            let origin = ["origin_upper_left", "pixel_center_integer"].map(|it| variable.qualifiers.item(it).is_some());
            (depth.map(|item| item.text), origin)
        };
        let contradict = |(old_depth, old_origin), (new_depth, new_origin)| {
            old_origin != new_origin || Option::zip(old_depth, new_depth).is_some_and(|(old, new)| old != new)
        };
        self.reads_unnamed.set(true);
        let mentions = self.report.facts.iter().flat_map(|facts| &facts.mentions);
        let is_used = self.look_up(&name.text).is_none() && mentions.into_iter().any(|it| it.name.text == name.text);
        if is_used && !variable.ty.is_array() {
            self.error(
                rules::INVALID_DECLARATION,
                name.loc,
                format!("`{}` is declared again after its use", name.text),
            );
        } else if matches!(self.look_up(&name.text), Some(Entity::Variable(earlier, _)) if contradict(items(earlier), items(variable)))
        {
            self.error(
                rules::INVALID_LAYOUT,
                variable.loc,
                format!("`{}` was declared with another layout", name.text),
            );
        } else if !keeps_type || !keeps_storage || added.is_some() {
            let message =
                format!("`{}` is `{} {}`, and must stay so", name.text, original.storage().keyword(), original.ty);
            self.error(rules::INVALID_DECLARATION, variable.loc, message);
        }
        true
    }

    pub(super) fn check_lengths(&mut self, variable: &Variable) {
        let has_stage = self.dialect.allows(Gate(
            "110 320es EXT_geometry_shader OES_geometry_shader EXT_tessellation_shader OES_tessellation_shader",
        ));
        let may_be_per_vertex = (has_stage && is_per_vertex(variable, self.dialect)) || self.dialect.stage.is_none();
        if self.dialect.is_es() && !may_be_per_vertex && !variable.name.text.starts_with("gl_") {
            self.check_sized(&variable.ty, variable.name.loc);
        } else if let Type::Array(element, _) = &variable.ty
            && !variable.qualifiers.has("perviewNV")
        {
            self.check_sized(element, variable.name.loc);
        }
    }

    /// Whether the type can be kept where the qualifiers say.
    fn check_storage(&mut self, variable: &Variable) {
        let (qualifiers, storage, loc) = (&variable.qualifiers, variable.storage(), variable.name.loc);
        let (element, traits) = (variable.ty.innermost(), variable.ty.traits());
        let is_private = matches!(element, Type::Opaque(opaque) if opaque.is_private());
        let is_image = matches!(element, Type::Opaque(Opaque::Texture(it)) if it.kind == TextureKind::Image);
        if element.is_unjudged() || element.is_tensor() {
            return;
        }
        self.check_narrow_storage(variable, storage);
        if is_private && storage != Storage::Plain {
            self.error(rules::INVALID_DECLARATION, loc, format!("`{element}` cannot be `{}`", storage.keyword()));
        } else if traits.has_opaque
            && ![Storage::Uniform, Storage::Special("tileImage")].contains(&storage)
            && !is_private
            && !self.dialect.allows(Gate("ARB_bindless_texture"))
        {
            let message = format!("`{element}` is or holds a handle, so it must be a `uniform` or a parameter");
            self.error(rules::INVALID_DECLARATION, loc, message);
        } else if storage == Storage::Buffer {
            self.error(rules::INVALID_DECLARATION, loc, "only a block can be a `buffer`");
        } else if storage == Storage::Uniform && traits.has_data {
            self.require(Gate("opengl"), loc, "a uniform outside a block");
        }
        if let Some(word) =
            word_of(qualifiers, &[Class::Memory]).filter(|_| !is_image && !matches!(element, Type::Reference(_)))
            && storage != Storage::Shared
            && word.text != "nonprivate"
            && self.is_global()
        {
            self.error(
                rules::INVALID_QUALIFIER,
                word.loc,
                format!("`{}` applies only to images and buffers", word.text),
            );
        }
        if self.is_global() {
            self.check_varying_qualifiers(qualifiers, storage);
        }
    }

    /// The qualifiers that only inputs and outputs can have.
    pub(super) fn check_varying_qualifiers(&mut self, qualifiers: &Qualifiers, storage: Storage) {
        let is_varying = storage.is_stage_io() || storage == Storage::InOut;
        if let Some(word) = word_of(qualifiers, &[Class::Interpolation, Class::Auxiliary]).filter(|_| !is_varying) {
            self.error(
                rules::INVALID_QUALIFIER,
                word.loc,
                format!("`{}` applies only to inputs and outputs", word.text),
            );
        }
        if let Some(word) =
            qualifiers.word("nonuniformEXT").filter(|_| ![Storage::Plain, Storage::In].contains(&storage))
        {
            self.error(
                rules::INVALID_QUALIFIER,
                word.loc,
                "`nonuniformEXT` applies only to inputs and plain variables",
            );
        }
        let takes_inputs =
            (self.dialect.is_open || self.dialect.is_before(420, 300)) && !self.dialect.is_in(Stage::Vertex);
        if let Some(word) =
            qualifiers.word("invariant").filter(|_| !is_varying || (storage == Storage::In && !takes_inputs))
        {
            self.error(rules::INVALID_QUALIFIER, word.loc, "`invariant` applies only to outputs");
        }
    }

    fn initialize(&mut self, variable: &mut Variable, expr: &Expr) {
        let value = self.initializer(expr, &variable.ty);
        variable.ty = completed(&variable.ty, &value.ty);
        let loc = variable.name.loc.to(expr.loc);
        let converts = self.check_converts(&value, &variable.ty, loc);
        if variable.ty.is_array() {
            self.require(ARRAYS_AS_VALUES, loc, "an array's initializer");
        }
        let is_constant = value.constancy != Constancy::Runtime;
        match variable.storage() {
            _ if *variable.ty.innermost() == Type::Opaque(Opaque::Named("rayQueryEXT")) => {
                self.error(rules::INVALID_DECLARATION, loc, "a ray query gets its value from `rayQueryInitializeEXT`");
            }
            Storage::Const if is_constant || self.is_global() => {
                if !is_constant {
                    self.error(rules::NEEDS_CONSTANT, loc, "a global constant needs a constant expression");
                }
                let is_specialized =
                    variable.qualifiers.item("constant_id").is_some() || value.constancy == Constancy::Specialized;
                variable.constancy = if is_specialized { Constancy::Specialized } else { Constancy::Constant };
                variable.value =
                    value.value_as(&variable.ty).filter(|_| converts && value.constancy == Constancy::Constant);
            }
            Storage::Const => {
                self.require(Gate("420 ARB_shading_language_420pack"), loc, "a `const` with a variable value");
            }
            Storage::Uniform if value.constancy != Constancy::Constant => {
                self.error(rules::NEEDS_CONSTANT, loc, "a uniform's value must be a constant expression")
            }
            Storage::Uniform => _ = self.require(Gate("120"), loc, "a uniform's initializer"),
            Storage::Plain if self.is_global() && !is_constant => {
                self.require(
                    Gate("110 EXT_shader_non_constant_global_initializers"),
                    loc,
                    "a global with a variable value",
                );
            }
            Storage::Plain => {}
            Storage::Shared if matches!(&expr.kind, ExprKind::List(items) if items.is_empty()) => {}
            storage => self.error(
                rules::INVALID_DECLARATION,
                loc,
                format!("`{}` variables cannot have a value", storage.keyword()),
            ),
        }
    }

    /// `invariant gl_Position;`, or the first mention of a buffer reference.
    pub(super) fn requalify(&mut self, written: &[Qualifier], names: &[Name]) {
        let qualifiers = self.qualifiers(written, if self.is_global() { Site::Global } else { Site::Local });
        for name in names {
            if qualifiers.item("buffer_reference").is_some() {
                self.declare_reference(name);
                continue;
            }
            if matches!(self.look_up(&name.text), Some(Entity::Type(..))) {
                continue;
            }
            let operand = self.expression(&Expr { kind: ExprKind::Name(name.clone()), loc: name.loc, depth: 0 });
            let classes = [Class::Storage, Class::Auxiliary, Class::Interpolation, Class::Memory, Class::Precision];
            if let Some(word) = word_of(&qualifiers, &classes).filter(|_| !operand.ty.is_unjudged()) {
                self.error(
                    rules::INVALID_QUALIFIER,
                    word.loc,
                    format!("`{}` cannot be added to a variable later", word.text),
                );
            } else if let Some(place) = operand.place.filter(|_| self.is_global()) {
                self.check_varying_qualifiers(&qualifiers, place.storage);
            }
        }
    }
}
