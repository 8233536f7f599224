//! What single extensions demand of the variables and blocks that use them.

use super::{Checker, Gate, rules};
use crate::languages::c_family::Name;
use crate::languages::glsl::types::{Opaque, Storage, TextureKind, Type, Variable};
use crate::reflect::Stage;

impl Checker<'_> {
    /// For a global variable, or a block's instance.
    pub(super) fn check_extension_rules(&mut self, variable: &Variable) {
        let (qualifiers, element) = (&variable.qualifiers, variable.ty.innermost());
        let texture = if let Type::Opaque(Opaque::Texture(texture)) = element { Some(texture.kind) } else { None };
        let is_in_heap = qualifiers.item("descriptor_heap").is_some();
        let holds_array = variable.ty.traits().has_array || element.is_unjudged();
        let problem = if is_in_heap && texture == Some(TextureKind::Combined) {
            "a descriptor heap holds textures and samplers apart"
        } else if is_in_heap && !holds_array && variable.storage().is_resource() {
            "what lies in a descriptor heap must be an array"
        } else if texture == Some(TextureKind::Subpass) && self.dialect.has("EXT_shader_tile_image") {
            "a subpass input cannot be used beside tile images"
        } else if variable.name.text == "gl_EnableOpacityMicromapEXT"
            && (variable.storage() != Storage::Const || qualifiers.item("constant_id").is_some())
        {
            "this is either a plain `const bool`, or has a `constant_id` and no type"
        } else if variable.storage() == Storage::Shared && self.mixes_shared_blocks(variable) {
            "either all `shared` variables lie in blocks, or none"
        } else {
            return;
        };
        self.error(rules::INVALID_DECLARATION, variable.loc.to(variable.name.loc), problem);
    }

    fn mixes_shared_blocks(&self, variable: &Variable) -> bool {
        if !self.dialect.has("EXT_shared_memory_block") {
            return false;
        }
        self.reads_unnamed.set(true);
        let is_block = |it: &Variable| it.ty.innermost().as_struct().is_some_and(|declared| declared.block.is_some());
        let first = self.globals.variables().find(|other| other.storage() == Storage::Shared);
        first.is_some_and(|first| is_block(first) != is_block(variable))
    }

    /// GLSL ES has less of `gl_PerVertex`, in the stages between the vertex and the fragment shader.
    pub(super) fn check_per_vertex_member(&mut self, name: &Name) {
        if !self.dialect.version.is_es {
            return;
        }
        let gate = match (name.text.as_str(), self.dialect.stage) {
            ("gl_PointSize", Some(Stage::Geometry)) => "110 EXT_geometry_point_size OES_geometry_point_size",
            ("gl_PointSize", Some(Stage::Hull | Stage::Domain)) => {
                "110 EXT_tessellation_point_size OES_tessellation_point_size"
            }
            ("gl_ClipDistance" | "gl_CullDistance", Some(Stage::Geometry | Stage::Hull | Stage::Domain)) => "110",
            _ => return,
        };
        self.require(Gate(gate), name.loc, format_args!("`{}` in this stage", name.text));
    }
}
