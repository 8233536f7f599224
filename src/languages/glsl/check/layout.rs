//! `layout(...)`: its items, where they apply, and the defaults that it sets.

use super::qualifiers::{Site, word_of};
use super::scope::StageSetting;
use super::{Checker, Gate, Referent, rules};
use crate::base::text::nearest;
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name, Symbol};
use crate::languages::glsl::builtins::{self, Stands};
use crate::languages::glsl::syntax::ast::{ExprKind, LayoutItem, Qualifier};
use crate::languages::glsl::syntax::words::Class;
use crate::languages::glsl::types::{
    Constancy, Form, Opaque, Qualifiers, Scalar, Storage, Texture, TextureKind, Type, Variable,
};
use crate::reflect::Stage;

/// Of each group, a stage has one.
const CHOICES: [&[&str]; 5] = [
    &[
        "points",
        "lines",
        "lines_adjacency",
        "triangles",
        "triangles_adjacency",
        "line_strip",
        "triangle_strip",
        "quads",
        "isolines",
    ],
    &["equal_spacing", "fractional_even_spacing", "fractional_odd_spacing"],
    &["cw", "ccw"],
    &["derivative_group_quadsnv", "derivative_group_linearnv"],
    &["derivative_group_quadskhr", "derivative_group_linearkhr"],
];

/// The scalar type of the texels of an image format. `None` for an item that is no format.
pub(super) fn texel_of_format(item: &str) -> Option<Scalar> {
    let is_format = item.starts_with('r') && item.contains(|letter: char| letter.is_ascii_digit());
    is_format.then_some(match item {
        "r64i" => Scalar::Int64,
        "r64ui" => Scalar::Uint64,
        _ if item.ends_with("ui") => Scalar::Uint,
        _ if item.ends_with('i') => Scalar::Int,
        _ => Scalar::Float,
    })
}

pub(super) fn format_of(qualifiers: &Qualifiers) -> Option<Name> {
    let is_format = |item: &Name| texel_of_format(&item.text).is_some() || item.text.starts_with("size");
    qualifiers.layout.iter().map(|(item, _)| item.clone()).rfind(is_format)
}

impl Checker<'_> {
    pub(super) fn misapplied(&mut self, item: &Name, problem: &str) {
        self.error(rules::INVALID_LAYOUT, item.loc, format!("`{}` {problem}", item.text));
    }

    pub(super) fn layout_items(&mut self, items: &[LayoutItem], site: Site, qualifiers: &mut Qualifiers) {
        for item in items {
            let name = Name { text: Symbol::new(item.name.text.to_ascii_lowercase()), ..item.name };
            let Some(entry) = builtins::layout_item(&name.text) else {
                let is_misspelt =
                    || builtins::layout_items().any(|entry| super::names::is_typo(&name.text, &entry.name));
                if (self.dialect.has_partly_known_extension || self.dialect.has_unknown_extension) && !is_misspelt()
                    || self.may_be_unseen_macro(&item.name)
                {
                    qualifiers.layout.push((name, None));
                    continue;
                }
                let spelling = nearest(&item.name.text, builtins::layout_items().map(|entry| entry.name.as_str()));
                let message = format!("`{}` is no item of `layout`", item.name.text);
                self.push(Diagnostic::new(rules::INVALID_LAYOUT, name.loc, message).suggest(spelling));
                continue;
            };
            self.mention(&item.name, Role::Read, || Referent::LayoutItem);
            let (gate, row) = entry.nearest_row(self.dialect);
            let is_available = self.require(*gate, name.loc, format_args!("`{}`", entry.name));
            if row.takes_value != item.value.is_some() {
                self.misapplied(&name, if row.takes_value { "needs a value" } else { "takes no value" });
            } else if is_available && !matches!(site, Site::Local | Site::Parameter | Site::Result) {
                let value = self.layout_value(&name, item);
                // Within one list, the last kind of primitive wins.
                let rivals = if CHOICES[0].contains(&name.text.as_str()) { CHOICES[0] } else { &[] };
                qualifiers
                    .layout
                    .retain(|(earlier, _)| earlier.text != name.text && !rivals.contains(&earlier.text.as_str()));
                qualifiers.layout.push((name, value));
            }
        }
    }

    fn may_be_unseen_macro(&self, name: &Name) -> bool {
        (self.globals.lacks_text || self.dialect.is_open) && !name.text.contains(char::is_lowercase)
    }

    fn layout_value(&mut self, name: &Name, item: &LayoutItem) -> Option<u32> {
        let expr = item.value.as_ref()?;
        let operand = self.constant_integer(expr, "the value of a layout item")?;
        if operand.constancy == Constancy::Specialized {
            self.misapplied(name, "needs a value that is known when compiling, not a specialization constant");
            return None;
        }
        if !matches!(expr.kind, ExprKind::Number(_)) && operand.integer().is_some_and(|value| value >= 0) {
            self.require(Gate("440 ARB_enhanced_layouts"), expr.loc, "an expression in `layout`");
        }
        let value = operand.integer()?;
        let problem = match name.text.as_str() {
            _ if value < 0 => "cannot be negative",
            "align" | "buffer_reference_align" | "descriptor_stride" if value.count_ones() != 1 => {
                "must be a power of 2"
            }
            "local_size_x" | "local_size_y" | "local_size_z" | "vertices" | "invocations" if value == 0 => {
                "must be at least 1"
            }
            "component" if value > 3 => "must be from 0 to 3",
            "index" if value > 1 => "must be 0 or 1",
            "location" if value >= 0xfff => "is too large",
            _ => return value.try_into().ok(),
        };
        self.misapplied(name, problem);
        None
    }

    /// Items for a whole stage stand alone, and before the right one of `in` and `out`.
    pub(super) fn check_layout_sites(&mut self, qualifiers: &Qualifiers, site: Site) {
        for (item, _) in &qualifiers.layout {
            let Some(entry) = builtins::layout_item(&item.text) else { continue };
            let mut rows = entry.rows().iter().filter(|(gate, _)| self.dialect.allows(*gate));
            let fits = rows.any(|(_, row)| match row.stands {
                Stands::OnDeclaration => true,
                Stands::Alone(storage) => site == Site::Alone && storage.is_none_or(|own| own == qualifiers.storage),
            });
            if !fits {
                let Stands::Alone(storage) = entry.nearest_row(self.dialect).1.stands else { continue };
                self.misapplied(
                    item,
                    &format!("must stand alone before `{};`", storage.unwrap_or(Storage::In).keyword()),
                );
            }
        }
    }

    /// `layout(...) uniform;` and its kin.
    pub(super) fn defaults(&mut self, written: &[Qualifier]) {
        let qualifiers = self.qualifiers(written, if self.is_global() { Site::Alone } else { Site::Local });
        let classes = [Class::Auxiliary, Class::Interpolation, Class::Memory, Class::Precision];
        if let Some(word) = word_of(&qualifiers, &classes) {
            self.error(rules::INVALID_QUALIFIER, word.loc, format!("`{}` needs something to qualify", word.text));
        }
        if !self.is_global() {
            return;
        }
        let storage = qualifiers.storage;
        for &(ref item, value) in &qualifiers.layout {
            let stands = builtins::layout_item(&item.text).map(|entry| entry.nearest_row(self.dialect).1.stands);
            match item.text.as_str() {
                _ if stands != Some(Stands::OnDeclaration) => self.set_for_stage(storage, item, value),
                "std140" | "std430" | "scalar" | "shared" | "packed" | "row_major" | "column_major"
                    if storage.is_resource() || storage == Storage::Shared =>
                {
                    if item.text == "std430" && storage == Storage::Uniform {
                        self.require(Gate("EXT_scalar_block_layout"), item.loc, "`std430` on uniform blocks");
                    }
                    self.globals.to_mut().defaults.entry(storage).or_default().layout.push((item.clone(), value));
                }
                "xfb_stride" if storage == Storage::Out => self.check_transform_feedback(&qualifiers, None),
                "stream" | "xfb_buffer" if storage == Storage::Out => {
                    self.globals.to_mut().defaults.entry(storage).or_default().layout.push((item.clone(), value));
                }
                text if text.starts_with("bindless") || text.starts_with("bound") => {}
                _ => self.misapplied(item, "cannot be a default here"),
            }
        }
    }

    fn set_for_stage(&mut self, storage: Storage, item: &Name, value: Option<u32>) {
        let own = [item.text.as_str()];
        let rivals = CHOICES.into_iter().find(|group| group.contains(&own[0])).unwrap_or(&own);
        if let Some(earlier) = self.setting(storage, |other| rivals.contains(&other)).cloned()
            && (earlier.item.text != item.text || earlier.value.zip(value).is_some_and(|(old, new)| old != new))
        {
            let diagnostic = Diagnostic::new(
                rules::INVALID_LAYOUT,
                item.loc,
                format!("`{}` contradicts an earlier layout", item.text),
            );
            return self.push(diagnostic.related(earlier.item.loc, "it is set here"));
        }
        let globals = self.globals.to_mut();
        globals.settings.push(StageSetting { storage, item: item.clone(), value, position: globals.entities.len() });
        if CHOICES[0].contains(&own[0]) || item.text == "vertices" {
            let earlier: Vec<_> = self.globals.variables().filter(|it| it.storage() == storage).cloned().collect();
            earlier.iter().for_each(|variable| self.check_vertex_count(variable, item.loc));
        }
    }

    /// For a global variable, or a block's instance.
    pub(super) fn check_layout(&mut self, variable: &Variable) {
        let (qualifiers, storage, element) = (&variable.qualifiers, variable.storage(), variable.ty.innermost());
        let is_block = element.as_struct().is_some_and(|declared| declared.block.is_some());
        let is_counter = *element == Type::Opaque(Opaque::Named("atomic_uint"));
        let texture = if let Type::Opaque(Opaque::Texture(texture)) = element { Some(*texture) } else { None };
        for (item, _) in qualifiers.layout.iter().filter(|_| !element.is_unjudged() && !element.is_tensor()) {
            let problem = match item.text.as_str() {
                "location" if is_block && storage.is_resource() => "cannot apply to a uniform or buffer block",
                "location" if self.dialect.has("EXT_spirv_intrinsics") => continue,
                "location" if is_counter => "cannot apply to an atomic counter",
                "location" if matches!(storage, Storage::Plain | Storage::Const | Storage::Shared) => {
                    "needs `in`, `out` or `uniform`"
                }
                "location" => {
                    self.check_location_exists(item, storage, is_block);
                    continue;
                }
                "component" | "index" if qualifiers.item("location").is_none() => "needs a `location`",
                "index" if storage != Storage::Out => "applies only to an output",
                "binding" | "set" if !storage.is_resource() => "needs `uniform` or `buffer`",
                "binding" if !is_block && !matches!(element, Type::Opaque(_)) && !self.dialect.is_relaxed => {
                    "needs a block, a sampler, an image or an atomic counter"
                }
                "binding" | "set" if qualifiers.item("push_constant").is_some() || qualifiers.is_shader_record() => {
                    "does not apply to a block that has no descriptor"
                }
                "std140" | "std430" | "scalar" | "shared" | "packed" | "row_major" | "column_major" | "align"
                    if !is_block || !(storage.is_resource() || storage == Storage::Shared) =>
                {
                    "applies only to a uniform or buffer block"
                }
                "offset" if !is_counter => "applies only to a block's member or an atomic counter",
                "push_constant" if !is_block || storage != Storage::Uniform || variable.ty.is_array() => {
                    "applies only to a single uniform block"
                }
                "buffer_reference" | "shaderrecordext" if !is_block || storage != Storage::Buffer => {
                    "applies only to a buffer block"
                }
                "constant_id"
                    if storage != Storage::Const || !matches!(variable.ty, Type::Numeric(_, Form::Scalar)) =>
                {
                    "applies only to a `const` scalar"
                }
                "input_attachment_index" if texture.is_none_or(|it| it.kind != TextureKind::Subpass) => {
                    "applies only to a subpass input"
                }
                "stream" | "xfb_buffer" | "xfb_offset" | "xfb_stride" if storage != Storage::Out => {
                    "applies only to an output"
                }
                "origin_upper_left" | "pixel_center_integer" if variable.name.text != "gl_FragCoord" => {
                    "applies only to `gl_FragCoord`"
                }
                text if text.starts_with("depth_") && !variable.name.text.starts_with("gl_FragDepth") => {
                    "applies only to `gl_FragDepth`"
                }
                _ => continue,
            };
            self.misapplied(item, problem);
        }
        let image = texture.filter(|texture| texture.kind == TextureKind::Image);
        if storage == Storage::Uniform || image.is_none() {
            self.check_format(variable, image);
        }
        self.check_transform_feedback(qualifiers, Some(&variable.ty));
        self.take_constant_id(variable);
        self.check_places_are_given(variable, is_block, is_counter);
    }

    fn take_constant_id(&mut self, variable: &Variable) {
        let Some(id) = variable.qualifiers.value("constant_id") else { return };
        let owner = self.globals.to_mut().constant_ids.entry(id).or_insert(variable.name.clone()).clone();
        if owner != variable.name {
            let message = format!("`constant_id = {id}` is taken by `{}`", owner.text);
            let diagnostic = Diagnostic::new(rules::INVALID_LAYOUT, variable.loc.to(variable.name.loc), message);
            self.push(diagnostic.related(owner.loc, "it is declared here"));
        }
    }

    /// The stream or buffer that an output goes to: its own, else the default.
    pub(super) fn destination(&self, qualifiers: &Qualifiers, item: &str) -> u32 {
        qualifiers.value(item).or_else(|| self.globals.defaults.get(&Storage::Out)?.value(item)).unwrap_or(0)
    }

    pub(super) fn check_transform_feedback(&mut self, qualifiers: &Qualifiers, ty: Option<&Type>) {
        if let (Some(item), Some(offset), Some(ty)) =
            (qualifiers.item("xfb_offset"), qualifiers.value("xfb_offset"), ty)
        {
            let is_small = matches!(ty.innermost(), Type::Numeric(scalar, _) if scalar.bits() < 32)
                || self.dialect.has("EXT_shader_16bit_storage");
            let step = if ty.traits().has_64_bits { 8 } else { 4 };
            if ty.is_unsized() {
                self.misapplied(&item, "cannot apply to an array without a length");
            } else if offset % step != 0 && !is_small && ty.innermost().as_struct().is_none_or(|_| step == 8) {
                self.misapplied(&item, &format!("must be a multiple of {step} for `{ty}`"));
            }
        }
        if let Some((item, stride)) = qualifiers.item("xfb_stride").zip(qualifiers.value("xfb_stride")) {
            let buffer = self.destination(qualifiers, "xfb_buffer");
            self.globals.to_mut().stated_strides += 1;
            let earlier = *self.globals.to_mut().feedback_strides.entry(buffer).or_insert(stride);
            if earlier != stride {
                self.misapplied(&item, &format!("was {earlier} for buffer {buffer}"));
            }
        }
    }

    fn check_location_exists(&mut self, item: &Name, storage: Storage, is_block: bool) {
        let outermost = if storage == Storage::In { Stage::Vertex } else { Stage::Fragment };
        let (gate, what) = match storage {
            Storage::Uniform => ("430 310es ARB_explicit_uniform_location", "a uniform's `location`"),
            _ if !storage.is_stage_io() => return,
            _ if is_block => ("440 310es ARB_enhanced_layouts", "a block's `location`"),
            _ if self.dialect.stage.is_none_or(|stage| stage == outermost) => return,
            _ => ("410 310es ARB_separate_shader_objects", "a `location` between stages"),
        };
        self.require(Gate(gate), item.loc, what);
    }

    fn check_format(&mut self, variable: &Variable, image: Option<Texture>) {
        let (qualifiers, name) = (&variable.qualifiers, &variable.name);
        match (image, format_of(qualifiers)) {
            (None, Some(format)) if !variable.ty.is_unjudged() => self.misapplied(&format, "applies only to an image"),
            (Some(image), Some(format)) => {
                let is_restricted = self.dialect.is_es() && !format.text.starts_with("r32");
                if texel_of_format(&format.text)
                    .is_some_and(|texel| texel != image.texel && image.texel != Scalar::Float16)
                {
                    self.misapplied(&format, &format!("is no format of `{}`", variable.ty.innermost()));
                } else if is_restricted && !qualifiers.has("readonly") && !qualifiers.has("writeonly") {
                    self.misapplied(&format, "needs `readonly` or `writeonly` in GLSL ES");
                }
            }
            (Some(_), None) if !qualifiers.has("writeonly") => {
                let gate = Gate("EXT_shader_image_load_formatted ARB_bindless_texture");
                self.require(gate, name.loc, "an image with neither a format nor `writeonly`");
            }
            _ => {}
        }
    }

    /// SPIR-V has no linker to choose locations and bindings.
    fn check_places_are_given(&mut self, variable: &Variable, is_block: bool, is_counter: bool) {
        let (qualifiers, storage) = (&variable.qualifiers, variable.storage());
        let lacks = |item| qualifiers.item(item).is_none();
        let members = variable.ty.innermost().as_struct().map_or(&[][..], |declared| &declared.members);
        let is_exempt = |it: &Variable| {
            it.name.text.starts_with("gl_")
                || it.qualifiers.words.iter().any(|word| word.text.starts_with("spirv_") || word.text == "taskNV")
        };
        let has_own_slots =
            is_exempt(variable) || members.iter().any(|it| is_exempt(it) || it.qualifiers.item("location").is_some());
        let has_descriptor = qualifiers.last_of(&["push_constant", "buffer_reference", "descriptor_heap"]).is_none()
            && !qualifiers.is_shader_record();
        let is_bound =
            storage.is_resource() && has_descriptor && (is_block || matches!(variable.ty.innermost(), Type::Opaque(_)));
        let is_subpass = storage == Storage::Uniform
            && matches!(variable.ty.innermost(), Type::Opaque(Opaque::Texture(it)) if it.kind == TextureKind::Subpass);
        let is_loose_uniform = storage == Storage::Uniform && !is_block && variable.ty.traits().has_data;
        let missing = if storage.is_stage_io() && self.dialect.needs_locations && lacks("location") && !has_own_slots {
            "location"
        } else if is_bound
            && lacks("binding")
            && (self.dialect.needs_bindings || (is_counter && !self.dialect.is_relaxed))
        {
            "binding"
        } else if is_subpass
            && lacks("input_attachment_index")
            && !self.dialect.allows(Gate("EXT_optional_input_attachment_index"))
            && has_descriptor
        {
            "input_attachment_index"
        } else if is_loose_uniform && self.dialect.needs_locations && !self.dialect.is_vulkan() && lacks("location") {
            "location"
        } else {
            return;
        };
        let loc: Loc = variable.loc.to(variable.name.loc);
        self.error(rules::INVALID_LAYOUT, loc, format!("this needs `layout({missing} = ...)`"));
    }
}
