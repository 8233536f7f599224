//! Structs and blocks, with their layouts.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::db::{Db, File};
use crate::compilation::{self, Compilation};
use crate::languages::glsl::dialect::Api;
use crate::languages::glsl::memory::{self, Shapes};
use crate::languages::glsl::types::{Storage, Struct};
use crate::languages::glsl::unit::{Unit, unit_of};
use crate::reflect::layout::{LayoutError, MatrixOrder, Rules, lay_out};
use crate::reflect::{Basis, Placement, StructInfo};

const DRIVERS_OWN: &str = "its packing is `shared` or `packed`, which the driver chooses; \
                           write `layout(std140)`, or give `-V` if it is compiled for Vulkan";

/// One way in which a block holds a struct.
#[derive(Clone)]
struct Use<'a> {
    block: &'a Arc<Struct>,
    /// `None` if the driver chooses.
    rules: Option<Rules>,
    order: MatrixOrder,
    is_element: bool,
}

pub(crate) struct Layouts<'a> {
    unit: &'a Unit,
    compilation: &'a Compilation,
    has_loose_uniforms: bool,
    uses: FxHashMap<*const Struct, Vec<Use<'a>>>,
    /// The structs that pass between stages.
    passed: FxHashSet<*const Struct>,
    shapes: Shapes,
}

fn is_memory(block: &Struct) -> bool {
    block.block.as_ref().is_some_and(|it| it.storage.is_resource() || it.storage == Storage::Shared)
}

fn phrase(block: &Struct) -> Option<String> {
    let qualifiers = block.block.as_ref()?;
    let kind = match qualifiers.storage {
        _ if block.is_reference() => "buffer reference",
        _ if qualifiers.item("push_constant").is_some() => "push constant block",
        Storage::Uniform => "uniform buffer",
        Storage::Buffer => "storage buffer",
        _ => "block",
    };
    Some(format!("{kind} `{}`", block.name.text))
}

impl<'a> Layouts<'a> {
    pub(crate) fn new(db: &'a dyn Db, unit: &'a Unit) -> Self {
        let has_loose_uniforms = unit.globals.variables().any(|variable| {
            let is_block = variable.ty.innermost().as_struct().is_some_and(|declared| declared.block.is_some());
            variable.storage() == Storage::Uniform && variable.ty.traits().has_data && !is_block
        });
        let compilation = compilation::of(db, unit.file);
        let varyings = unit.globals.variables().filter(|variable| variable.storage().is_stage_io());
        let passed = varyings.filter_map(|variable| variable.ty.innermost().as_struct()).map(Arc::as_ptr).collect();
        let mut layouts = Self {
            unit,
            compilation,
            has_loose_uniforms,
            uses: FxHashMap::default(),
            passed,
            shapes: Shapes::default(),
        };
        let mut seen = FxHashSet::default();
        for block in unit.globals.structs().filter(|block| is_memory(block)) {
            let (rules, outer) = (
                layouts.rules_of(block),
                block.block.as_ref().map(|it| memory::order_of(it, MatrixOrder::ColumnMajor)),
            );
            let mut pending = vec![(block, outer.unwrap_or(MatrixOrder::ColumnMajor))];
            while let Some((holder, order)) = pending.pop() {
                for member in &holder.members {
                    let Some(held) = member.ty.innermost().as_struct() else { continue };
                    let (order, is_element) = (memory::order_of(&member.qualifiers, order), member.ty.is_array());
                    if seen.insert((Arc::as_ptr(held), rules, order, is_element)) {
                        layouts.uses.entry(Arc::as_ptr(held)).or_default().push(Use {
                            block,
                            rules,
                            order,
                            is_element,
                        });
                        pending.push((held, order));
                    }
                }
            }
        }
        layouts
    }

    /// Where nothing tells the API, a block gets Vulkan's default only if Vulkan would take the text as it stands.
    fn makes_spirv(&self, block: &Struct) -> bool {
        let has_binding = block.block.as_ref().is_some_and(|it| it.item("binding").is_some());
        self.unit.dialect.api.map_or(has_binding && !self.has_loose_uniforms, |api| api != Api::OpenGl)
    }

    fn rules_of(&self, block: &Struct) -> Option<Rules> {
        memory::rules_of(block, self.makes_spirv(block))
    }

    fn basis(&self, block: &Struct) -> Basis {
        if memory::rules_of(block, false).is_some() {
            return Basis::default();
        }
        let is_assumed = self.unit.dialect.api.is_none() && self.rules_of(block).is_some();
        self.compilation.basis(&["-V", "-G", "--client"], || Vec::from_iter(is_assumed.then_some("--client none")))
    }

    fn info(
        &mut self,
        declared: &Arc<Struct>,
        used: Option<&Use<'_>>,
        asked: Option<Rules>,
        placement: Placement,
    ) -> Option<StructInfo> {
        let own = used.map_or(Some(Rules::Std140), |used| used.rules);
        let rules = asked.or(own).unwrap_or(Rules::Std140);
        let shape = match declared.block {
            Some(_) => self.shapes.of_block(declared, rules, self.makes_spirv(declared)),
            None => self.shapes.of_struct(declared, used.map_or(MatrixOrder::ColumnMajor, |used| used.order)),
        };
        let layout = match asked.or(own) {
            _ if self.compilation.flags.has("--hlsl-offsets") => {
                Err(LayoutError::Unknown("`--hlsl-offsets` is not modelled".into()))
            }
            Some(rules) => lay_out(&shape, rules),
            None => Err(LayoutError::Unknown(DRIVERS_OWN.into())),
        };
        let holder = used.filter(|_| asked.is_none_or(|asked| Some(asked) == own)).map(|used| used.block);
        let span = declared.name.loc.span?;
        Some(StructInfo {
            name: declared.name.text.as_str().into(),
            span,
            member_spans: declared.members.iter().map(|member| member.name.loc.span.unwrap_or(span)).collect(),
            rules,
            holder: holder.and_then(|block| phrase(block)),
            placement,
            layout,
            basis: holder.map(|block| self.basis(block)).unwrap_or_default(),
        })
    }

    /// One for each set of rules that it is used under, or one for `asked`.
    pub(crate) fn of(&mut self, declared: &Arc<Struct>, asked: Option<Rules>) -> Vec<StructInfo> {
        if declared.block.is_some() {
            let used = Use {
                block: declared,
                rules: self.rules_of(declared),
                order: MatrixOrder::ColumnMajor,
                is_element: false,
            };
            return Vec::from_iter(
                is_memory(declared).then(|| self.info(declared, Some(&used), asked, Placement::Alone)).flatten(),
            );
        }
        let uses = self.uses.get(&Arc::as_ptr(declared)).cloned().unwrap_or_default();
        let mut infos: Vec<StructInfo> = Vec::new();
        for used in &uses {
            let is_element = uses.iter().any(|other| other.is_element && other.rules == used.rules);
            let info =
                self.info(declared, Some(used), asked, if is_element { Placement::Element } else { Placement::Alone });
            infos
                .extend(info.filter(|new| !infos.iter().any(|old| old.rules == new.rules && old.layout == new.layout)));
        }
        if uses.is_empty() {
            let is_passed = self.passed.contains(&Arc::as_ptr(declared));
            infos.extend(self.info(
                declared,
                None,
                asked,
                if is_passed { Placement::StageInterface } else { Placement::Unused },
            ));
        }
        infos
    }
}

pub(crate) fn structs(db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
    let unit = unit_of(db, file);
    let is_own = |declared: &&Arc<Struct>| declared.name.loc.span.is_some_and(|span| span.piece.file(db) == file);
    let mut wanted: Vec<_> = match name {
        Some(name) => unit.globals.structs().filter(|declared| declared.name.text == name).collect(),
        None => unit.globals.structs().filter(is_own).filter(|declared| !declared.traits.has_opaque).collect(),
    };
    if wanted.is_empty() {
        let instances = unit.globals.variables().filter(|variable| Some(variable.name.text.as_str()) == name);
        wanted.extend(instances.filter_map(|variable| variable.ty.innermost().as_struct()));
    }
    let mut layouts = Layouts::new(db, unit);
    wanted.into_iter().flat_map(|declared| layouts.of(declared, rules)).collect()
}
