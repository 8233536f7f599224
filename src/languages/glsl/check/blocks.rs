//! Interface blocks, and buffer references.

use std::sync::Arc;

use super::qualifiers::{Site, word_of};
use super::{Checker, Entity, Gate, Item, Referent, rules};
use crate::base::diagnostic::Severity;
use crate::languages::c_family::{Diagnostic, Loc, Name, Symbol};
use crate::languages::glsl::builtins;
use crate::languages::glsl::dialect::Api;
use crate::languages::glsl::memory::{self, Shapes};
use crate::languages::glsl::syntax::ast::Block;
use crate::languages::glsl::syntax::words::Class;
use crate::languages::glsl::types::{Qualifiers, Storage, Struct, Type, Variable};
use crate::languages::{Role, SymbolKind};

impl Checker<'_> {
    /// Makes the name a type, unless an earlier declaration has.
    pub(super) fn declare_reference(&mut self, name: &Name) {
        match self.look_up(&name.text) {
            Some(Entity::Type(ty @ Type::Reference(_), _)) if !self.globals.references.contains_key(&name.text) => {
                let ty = ty.clone();
                self.mention(name, Role::Declaration, || Referent::Type(ty));
            }
            _ => self.declare(name, Entity::Type(Type::Reference(name.text.clone()), name.clone())),
        }
    }

    pub(super) fn interface_block(&mut self, block: &Block) {
        if !self.is_global() {
            return self.error(rules::INVALID_DECLARATION, block.name.loc, "a block cannot be declared in a function");
        }
        let mut qualifiers = self.qualifiers(&block.qualifiers, Site::Global);
        self.check_block_qualifiers(&qualifiers, &block.name);
        let is_reference = qualifiers.item("buffer_reference").is_some();
        if is_reference {
            self.declare_reference(&block.name);
        }
        let members = self.members(&block.members, Site::BlockMember);
        let is_heap = matches!(qualifiers.storage, Storage::Special("resourceheap" | "samplerheap"));
        for (index, member) in members.iter().enumerate().filter(|_| !is_heap) {
            self.check_member(member, &qualifiers, index + 1 == members.len());
        }
        if !block.name.text.starts_with("gl_") {
            members
                .iter()
                .filter(|member| member.name.text.starts_with("gl_"))
                .for_each(|member| self.check_new_name(&member.name));
        }
        let own = qualifiers.clone();
        self.inherit_defaults(&mut qualifiers);
        let declared =
            Struct::new(&block.name, members.into_iter().map(Arc::new).collect(), Some(qualifiers), block.loc);
        self.check_member_places(&declared, &own, block);
        self.mention_members(&declared);
        if is_reference {
            self.globals.to_mut().references.insert(block.name.text.clone(), declared.clone());
        } else {
            self.declare_block_name(&declared);
        }
        self.add_item(Item::Struct(declared.clone()));
        let is_only_type = is_reference || own.item("buffer_type").is_some();
        if !is_only_type || block.instance.is_some() {
            let errors = self.report.diagnostics.len();
            self.declare_instance(block, &declared, own);
            // glslang blames the block's first line for what is wrong with the names that it declares.
            for diagnostic in self.report.diagnostics[errors..].iter_mut().filter(|it| it.fixes.is_empty()) {
                let whole = block.name.loc.to(diagnostic.place);
                diagnostic.place = if whole == block.name.loc { diagnostic.place } else { whole };
            }
        }
    }

    fn check_block_qualifiers(&mut self, qualifiers: &Qualifiers, name: &Name) {
        let gate = match qualifiers.storage {
            Storage::Uniform => "140 300es ARB_uniform_buffer_object",
            Storage::In => {
                "150 320es EXT_shader_io_blocks OES_shader_io_blocks ARB_separate_shader_objects tesc tese geom frag mesh"
            }
            Storage::Out => {
                "150 320es EXT_shader_io_blocks OES_shader_io_blocks ARB_separate_shader_objects vert tesc tese geom mesh task"
            }
            Storage::Shared => "EXT_shared_memory_block",
            Storage::Buffer | Storage::Special(_) => "",
            _ => {
                return self.error(
                    rules::INVALID_DECLARATION,
                    name.loc,
                    "a block needs `uniform`, `buffer`, `in` or `out`",
                );
            }
        };
        self.require(Gate(gate), name.loc, format_args!("a block that is `{}`", qualifiers.storage.keyword()));
        let is_for_members = |word: &Name| word.text != "patch" && !word.text.starts_with("pervertex");
        if let Some(word) =
            word_of(qualifiers, &[Class::Interpolation, Class::Auxiliary, Class::Invariant]).filter(is_for_members)
        {
            self.error(rules::INVALID_QUALIFIER, word.loc, format!("`{}` belongs on the block's members", word.text));
        }
        if let Some(word) = word_of(qualifiers, &[Class::Memory]).filter(|_| qualifiers.storage.is_stage_io()) {
            self.error(
                rules::INVALID_QUALIFIER,
                word.loc,
                format!("`{}` applies only to images and buffers", word.text),
            );
        }
        let is_uniform_buffer = qualifiers.storage == Storage::Uniform && qualifiers.item("push_constant").is_none();
        if let Some(packing) = qualifiers.packing().filter(|packing| packing.text == "std430" && is_uniform_buffer) {
            self.require(Gate("EXT_scalar_block_layout"), packing.loc, "`std430` on a uniform block");
        } else if let Some(packing) = qualifiers.last_of(&["shared", "packed"]) {
            self.require(Gate("opengl"), packing.loc, format_args!("`{}`", packing.text));
        }
    }

    /// Push constants and shader records take the default order of matrices, but not the default packing.
    fn inherit_defaults(&self, qualifiers: &mut Qualifiers) {
        let Some(defaults) = self.globals.defaults.get(&qualifiers.storage) else { return };
        let has_own_packing = qualifiers.packing().is_some()
            || qualifiers.item("push_constant").is_some()
            || qualifiers.is_shader_record();
        let packing = defaults.packing().filter(|_| !has_own_packing);
        let order = defaults.matrix_order().filter(|_| qualifiers.matrix_order().is_none());
        qualifiers.inherits_packing = packing.is_some();
        qualifiers.layout.extend(packing.into_iter().chain(order).map(|item| (item, None)));
    }

    fn check_member(&mut self, member: &Variable, block: &Qualifiers, is_last: bool) {
        let (own, storage, loc) = (&member.qualifiers, block.storage, member.name.loc);
        if ![Storage::Plain, storage].contains(&own.storage) {
            let message =
                format!("a member of a block that is `{}` cannot be `{}`", storage.keyword(), own.storage.keyword());
            self.error(rules::INVALID_QUALIFIER, member.loc, message);
        }
        if member.ty.traits().has_opaque
            && !self.dialect.allows(Gate("ARB_bindless_texture EXT_structured_descriptor_heap"))
            && !self.dialect.is_relaxed
        {
            self.error(rules::INVALID_DECLARATION, loc, "a block cannot hold a sampler, an image or another handle");
        }
        match &member.ty {
            _ if own.has("perviewNV") => {}
            Type::Array(element, _)
                if !self.dialect.is_es()
                    || (is_last && storage == Storage::Buffer)
                    || member.name.text.starts_with("gl_") =>
            {
                self.check_sized(element, loc);
            }
            ty => self.check_sized(ty, loc),
        }
        if storage.is_stage_io() && member.ty.traits().has_bool && !member.name.text.starts_with("gl_") {
            self.error(rules::INVALID_STAGE_IO, loc, "an input or output cannot be or hold a `bool`");
        }
        if let Some(word) = own.word("nonuniformEXT").filter(|_| storage == Storage::In) {
            self.error(rules::INVALID_QUALIFIER, word.loc, "`nonuniformEXT` cannot qualify a member");
        }
        self.check_narrow_storage(member, storage);
        self.check_varying_qualifiers(own, storage);
        self.check_interpolation(member, block);
        let is_memory = storage.is_resource() || storage == Storage::Shared;
        for &(ref item, value) in &own.layout {
            let problem = match item.text.as_str() {
                "std140" | "std430" | "scalar" | "shared" | "packed" | "binding" | "set" | "push_constant" => {
                    "applies to a whole block"
                }
                text if super::layout::texel_of_format(text).is_some()
                    && !member.ty.traits().has_opaque
                    && !member.ty.is_unjudged() =>
                {
                    "applies only to an image"
                }
                "row_major" | "column_major" | "offset" | "align"
                    if !is_memory && !own.has("taskNV") && !block.has("taskNV") =>
                {
                    "applies only in a uniform or buffer block"
                }
                "location" | "component" if is_memory => "applies only in a block of inputs or outputs",
                "location" => {
                    let gate = Gate("440 320es ARB_enhanced_layouts EXT_shader_io_blocks OES_shader_io_blocks");
                    self.require(gate, item.loc, "a member's `location`");
                    continue;
                }
                "offset" if self.dialect.api == Some(Api::OpenGl) => {
                    self.require(Gate("440 ARB_enhanced_layouts"), item.loc, "a member's `offset`");
                    continue;
                }
                "stream" | "xfb_buffer" if value.is_some_and(|value| value != self.destination(block, &item.text)) => {
                    "contradicts the block's"
                }
                "stream" | "xfb_buffer" | "xfb_offset" | "xfb_stride" if storage != Storage::Out => {
                    "applies only to an output"
                }
                _ => continue,
            };
            self.misapplied(item, problem);
        }
    }

    /// Members' locations and offsets, which depend on one another.
    fn check_member_places(&mut self, declared: &Arc<Struct>, own: &Qualifiers, block: &Block) {
        let located = declared.members.iter().filter(|member| member.qualifiers.item("location").is_some()).count();
        if own.item("location").is_none() && located > 0 && located < declared.members.len() {
            self.error(
                rules::INVALID_LAYOUT,
                block.name.loc,
                "either the block or each of its members needs a `location`",
            );
        } else if located > 0 && own.storage.is_stage_io() {
            let instance = Variable::new(&block.name, Type::Void, own.clone(), block.loc);
            let dimensions = block.instance.as_ref().map_or(0, |instance| instance.dimensions.len());
            if dimensions > usize::from(super::is_per_vertex(&instance, self.dialect) || self.dialect.stage.is_none()) {
                self.error(rules::INVALID_LAYOUT, block.loc, "the members of an array of blocks cannot have locations");
            }
        }
        let all = declared.members.iter().map(|member| &member.qualifiers).chain([own]);
        let Some(stated) = all.filter_map(|qualifiers| qualifiers.last_of(&["offset", "align"])).next() else { return };
        match memory::rules_of(declared, self.dialect.api != Some(Api::OpenGl)) {
            Some(_) if !own.states_packing() => {
                let all = declared.members.iter().map(|member| &member.qualifiers).chain([own]);
                if let Some(item) =
                    all.filter_map(|it| it.item("align")).next().filter(|_| self.dialect.api != Some(Api::OpenGl))
                {
                    let message = "glslang's SPIR-V ignores `align` unless the block itself states its packing";
                    self.push(Diagnostic::new(rules::INVALID_LAYOUT, item.loc, message).severity(Severity::Warning));
                }
            }
            Some(rules) => {
                let may_go_back = self.dialect.api != Some(Api::OpenGl);
                for (item, problem) in Shapes::default().misplaced_members(declared, rules, may_go_back) {
                    self.misapplied(&item, &problem);
                }
            }
            None if own.storage.is_resource() => self.misapplied(&stated, "needs `std140`, `std430` or `scalar`"),
            None => {}
        }
    }

    /// Each kind of block has names of its own.
    fn declare_block_name(&mut self, declared: &Arc<Struct>) {
        let name = &declared.name;
        let storage = |block: &Struct| block.block.as_ref().map(|qualifiers| qualifiers.storage);
        let is_rival =
            |entity: &&Entity| !matches!(entity, Entity::Block(other) if storage(other) != storage(declared));
        let rival = self.globals.meanings(&name.text, self.position).find(is_rival).map(Entity::name);
        if name.text.starts_with("gl_") && builtins::structure(&name.text).is_none() && name.text != "gl_PerFragment" {
            self.check_new_name(name);
        } else if let Some(rival) = rival {
            self.report_duplicate(name, rival.cloned());
        } else if !name.text.starts_with("gl_") {
            self.check_new_name(name);
        }
        self.mention(name, Role::Declaration, || Referent::Struct(declared.clone()));
        self.insert(&name.text, Entity::Block(declared.clone()));
    }

    fn declare_instance(&mut self, block: &Block, declared: &Arc<Struct>, qualifiers: Qualifiers) {
        let nameless = Name { text: Symbol::new(""), loc: block.name.loc };
        let name = block.instance.as_ref().map_or(nameless, |instance| instance.name.clone());
        let dimensions = block.instance.as_ref().map_or(&[][..], |instance| &instance.dimensions);
        let ty = self.with_dimensions(Type::Struct(declared.clone()), dimensions);
        let head: Loc = block.qualifiers.first().map_or(block.loc, |first| first.word.loc.to(block.name.loc));
        let variable = Arc::new(Variable::new(&name, ty, qualifiers, head));
        if let Some(value) = block.instance.as_ref().and_then(|instance| instance.initializer.as_ref()) {
            self.error(rules::INVALID_DECLARATION, value.loc, "a block cannot have a value");
        }
        self.check_lengths(&variable);
        self.check_layout(&variable);
        self.check_extension_rules(&variable);
        self.check_per_vertex(&variable);
        self.take_locations(&variable);
        let is_built_in = block.name.text.starts_with("gl_");
        if is_built_in {
            self.check_built_in_block(declared, &name);
        }
        let entities: Vec<_> = match block.instance {
            Some(_) => vec![Entity::Variable(variable.clone(), SymbolKind::Global)],
            None => (0..declared.members.len())
                .map(|index| Entity::Member(variable.clone(), declared.clone(), index))
                .collect(),
        };
        for (name, entity) in entities.into_iter().filter_map(|entity| Some((entity.name()?.clone(), entity))) {
            match entity {
                _ if is_built_in => self.insert(&name.text, entity),
                Entity::Variable(..) => self.declare(&name, entity),
                // Its name has been checked and mentioned as a member's.
                _ => {
                    if let Some(earlier) = self
                        .in_this_scope(&name.text)
                        .filter(|it| !matches!(it, Entity::Member(_, own, _) if own == declared))
                    {
                        self.report_duplicate(&name, earlier.name().cloned());
                    }
                    self.insert(&name.text, entity);
                }
            }
        }
        self.add_item(Item::Variable(variable));
    }

    /// A built-in block that is declared again keeps some of its members, as they were.
    fn check_built_in_block(&mut self, declared: &Struct, instance: &Name) {
        let Some(Type::Struct(original)) = builtins::structure(&declared.name.text) else { return };
        if !instance.text.is_empty()
            && builtins::variable(&instance.text).is_none()
            && !self.dialect.may_bring(&instance.text)
        {
            self.error(rules::INVALID_DECLARATION, instance.loc, "a built-in block keeps its instance name");
        }
        for member in &declared.members {
            let kept = original.position_of(&member.name.text).map(|index| &original.members[index].ty);
            let is_kept = kept.is_some_and(|ty| {
                ty.innermost().matches(member.ty.innermost()) && ty.is_array() == member.ty.is_array()
            });
            if !is_kept && !self.dialect.may_bring(&member.name.text) {
                let message =
                    format!("`{}` has no member `{}`", declared.name.text, member.ty.declare(&member.name.text));
                self.error(rules::INVALID_DECLARATION, member.name.loc, message);
            }
        }
    }
}
