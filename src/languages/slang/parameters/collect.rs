//! The program's parameters: its globals, then the uniforms of its entry points.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Lowering;
use super::entry::{EntryPoint, Uniformity, module_scope};
use super::form::{Form, form};
use super::resource::{Buffer, BufferKind};
use super::stated::{self, attribute, special_buffer};
use crate::base::config::Target;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{self, Decl, DeclKind};
use crate::languages::slang::types::Def;
use crate::reflect::binding::Usage;
use crate::reflect::layout::Rules;

pub(super) struct Parameter {
    pub def: Def,
    pub name: SmolStr,
    pub entry: Option<EntryPoint>,
    pub usage: Arc<Usage>,
}

/// Whether a variable at file scope is set by the host.
pub(super) fn is_global_parameter(decl: &Decl) -> bool {
    let is_private = |keyword: &str| {
        matches!(keyword, "static" | "groupshared" | "shared" | "in" | "out" | "__global" | "hitAttributeEXT")
            || ["rayPayload", "callableData", "hitObjectAttribute"].iter().any(|start| keyword.starts_with(start))
    };
    let is_variable = match decl.kind {
        DeclKind::Buffer { kind, .. } => kind != ast::BufferKind::Varying,
        DeclKind::Variable(variable) => !variable.is_let,
        _ => false,
    };
    is_variable && !decl.modifiers.keywords.iter().any(|keyword| is_private(&keyword.text))
}

/// The buffer that a declaration is though its type does not say so: a `cbuffer`, or a push constant.
pub(super) fn declared_buffer(model: &Model, def: Def) -> Option<Buffer> {
    let (decl, ty) = (model.decl(def), model.type_of(def));
    let special = special_buffer(model, def).filter(|_| model.is_outermost(def));
    // Unlike an entry point's own record, a declared one keeps a constant buffer's rules.
    let usual = (special == Some(BufferKind::ShaderRecord)).then_some(Rules::Std140);
    if let DeclKind::Buffer { kind, .. } = decl.kind {
        let kind = match kind {
            ast::BufferKind::Constant => special.unwrap_or(BufferKind::Constant),
            ast::BufferKind::Texture => BufferKind::Texture,
            ast::BufferKind::Storage => special.unwrap_or(BufferKind::Storage),
            ast::BufferKind::Varying => return None,
        };
        let qualifiers =
            [("layout_std140", Rules::Std140), ("layout_std430", Rules::Std430), ("layout_scalar", Rules::Scalar)];
        let asked = qualifiers.into_iter().find(|(name, _)| decl.modifiers.attribute(name).is_some());
        return Some(Buffer { kind, content: ty, asked: asked.map(|(_, rules)| rules).or(usual) });
    }
    let kind = special?;
    match form(model, &ty) {
        Form::Resource(_, Some(buffer)) if buffer.kind == BufferKind::Constant => {
            Some(Buffer { kind, asked: buffer.asked.or(usual), ..buffer })
        }
        Form::Resource(..) => None,
        _ => (kind == BufferKind::PushConstant).then_some(Buffer { kind, content: ty, asked: None }),
    }
}

impl EntryPoint {
    /// What holds the plain data among its uniform parameters.
    pub(super) fn buffer_kind(&self, target: Target) -> BufferKind {
        match target {
            Target::Spirv if self.stage.traces_rays() => BufferKind::ShaderRecord,
            Target::Spirv => BufferKind::PushConstant,
            _ => BufferKind::Constant,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn is_specialization_constant(&self, def: Def) -> bool {
        // Direct3D has none, so there it is one more uniform.
        self.target != Target::Hlsl && attribute(self.model, def, stated::SPECIALIZATION).is_some()
    }

    pub(super) fn usage_of(&mut self, def: Def) -> Arc<Usage> {
        match declared_buffer(self.model, def) {
            Some(buffer) => Arc::new(self.buffer_usage(&buffer)),
            None => self.usage(&self.model.type_of(def)),
        }
    }

    pub(super) fn collect(&mut self, entry_points: &[EntryPoint]) -> Vec<Parameter> {
        let model = self.model;
        let mut parameters = Vec::new();
        for def in (0..model.program.modules.len()).flat_map(|module| module_scope(model, module)) {
            if !self.is_in_focus(def) {
                continue;
            }
            let decl = model.decl(def);
            // In GLSL a `const` global is a constant, as `static const` is elsewhere.
            let is_constant = model.program.units[def.unit as usize].is_glsl && decl.modifiers.has("const");
            if !is_global_parameter(decl) || is_constant || self.is_specialization_constant(def) {
                continue;
            }
            let usage = self.usage_of(def);
            let name = match decl.kind {
                DeclKind::Buffer { instance: Some(ref instance), .. } => instance.text.clone(),
                _ => decl.name.text.clone(),
            };
            parameters.push(Parameter { def, name: name.as_str().into(), entry: None, usage });
        }
        for &entry in entry_points {
            for def in entry.parameters(model).filter(|&def| entry.uniformity(model, def) != Uniformity::Varying) {
                let (name, usage) = (model.name(def).as_str().into(), self.usage_of(def));
                parameters.push(Parameter { def, name, entry: Some(entry), usage });
            }
        }
        parameters
    }
}
