//! Structs with their layouts, for `layout`, hints and hover.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Lowering;
use super::flags::{self, LAYOUTS, ORDERS, ROW_MAJOR, Scheme};
use super::form::{Form, Part, element_form, form, parts};
use super::holders::{Holder, Holders};
use super::resource::{Buffer, BufferKind, Packing};
use super::shapes::{Members, is_bit_field};
use crate::base::config::Target;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{self, AggregateKind, Decl, DeclKind};
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::layout::{Layout, MatrixOrder, Rules, Shape, StructShape, first_difference};
use crate::reflect::{Basis, Placement, StructInfo};

pub(super) fn is_struct(decl: &Decl) -> bool {
    match decl.kind {
        DeclKind::Aggregate { kind, .. } => kind == AggregateKind::Struct,
        DeclKind::Buffer { kind, .. } => kind != ast::BufferKind::Varying,
        _ => false,
    }
}

/// Whether `path`, with `.` or `::` between its names, is the end of the declaration's full name.
fn is_named(model: &Model, def: Def, path: &str) -> bool {
    let mut names = model.ancestors(def).map(|def| model.name(def));
    path.rsplit(['.', ':']).filter(|name| !name.is_empty()).all(|name| names.next().is_some_and(|own| own == name))
}

impl Lowering<'_> {
    /// The members of a struct that is known to end.
    pub(super) fn members_of(&mut self, ty: &Ty, packing: Packing) -> Members {
        match self.nesting.check(self.model, ty).map(|()| form(self.model, ty)) {
            Ok(Form::Record(record)) => self.members(&parts(self.model, &record), packing),
            _ => Members::new(),
        }
    }

    /// `buffer` is what gives the struct its `packing`, unless the user named the rules.
    fn basis(
        &mut self,
        packing: Packing,
        buffer: Option<Buffer>,
        lay_out: impl Fn(&mut Self, Packing) -> Option<Arc<Layout>>,
    ) -> Basis {
        let buffer = buffer.filter(|_| self.target == Target::Spirv);
        let layouts = LAYOUTS.iter().filter(|_| buffer.is_some()).map(|(name, _)| *name);
        let deciding: Vec<_> = layouts.chain(ORDERS).collect();
        let mut others = vec![(ROW_MAJOR, Packing { order: MatrixOrder::RowMajor, ..packing })];
        for (name, layout) in LAYOUTS.into_iter().filter(|(_, layout)| *layout != flags::Layout::C) {
            others.extend(
                buffer.as_ref().map(|buffer| (name, Scheme { layout: Some(layout), ..self.scheme }.of(buffer))),
            );
        }
        self.compilation.basis(&deciding, || {
            let Some(own) = lay_out(self, packing) else { return Vec::new() };
            others.retain(|&(_, other)| {
                lay_out(self, other)
                    .is_some_and(|other| own.size != other.size || first_difference(&own, &other).is_some())
            });
            others.into_iter().map(|(name, _)| name).collect()
        })
    }

    /// `place` stands in for a declaration that has none, as those of the library.
    pub(super) fn info(&mut self, ty: &Ty, place: Def, packing: Packing, holder: Option<Holder>) -> Option<StructInfo> {
        let model = self.model;
        let span_of = |def: Option<Def>| model.decl(def?).name.loc.span;
        let span = span_of(ty.def()).or(span_of(Some(place)))?;
        // Bit fields have no place of their own, which also keeps editors from moving one without its neighbours.
        let member_span = |def: Option<Def>| span_of(def.filter(|&def| !is_bit_field(model, def))).unwrap_or(span);
        Some(StructInfo {
            name: model.display(ty).into(),
            span,
            member_spans: self.members_of(ty, packing).iter().map(|(_, def)| member_span(*def)).collect(),
            rules: packing.rules,
            holder: holder.as_ref().map(|holder| holder.phrase(model)),
            placement: Placement::Unused,
            basis: self
                .basis(packing, holder.map(|holder| holder.buffer), |this, packing| this.layout_of(ty, packing).ok()),
            layout: self.layout_of(ty, packing),
        })
    }

    /// One for each instance of the struct and each set of rules that a buffer gives it; else a constant buffer's.
    pub(super) fn uses(&self, ty: &Ty, holders: &Holders, rules: Option<Rules>) -> Vec<(Ty, Packing, Option<Holder>)> {
        let held = ty.def().and_then(|def| holders.of_struct.get(&def)).into_iter().flatten();
        let mut uses: Vec<(Ty, Packing, Option<Holder>)> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for (instance, holder) in held.filter(|(instance, _)| instance == ty || ty.is_generic()) {
            let own = self.scheme.of(&holder.buffer);
            let packing = rules.filter(|&rules| rules != own.rules).map_or(own, |rules| self.scheme.named(rules));
            if seen.insert((instance, packing.rules)) {
                uses.push((instance.clone(), packing, (packing == own).then_some(holder.clone())));
            }
        }
        if uses.is_empty() {
            uses.push((
                ty.clone(),
                rules.map_or(self.scheme.packing(BufferKind::Constant, None), |rules| self.scheme.named(rules)),
                None,
            ));
        }
        uses
    }

    pub(super) fn infos(&mut self, ty: &Ty, place: Def, holders: &Holders, rules: Option<Rules>) -> Vec<StructInfo> {
        let uses = self.uses(ty, holders, rules).into_iter();
        let info = |(instance, packing, holder): (Ty, Packing, _)| {
            let info = self.info(&instance, place, packing, holder)?;
            // The members of a struct without a layout may have no end.
            let placement = info.layout.is_ok().then(|| holders.placement(self.model, &instance, packing.rules));
            Some(StructInfo { placement: placement.unwrap_or(Placement::Unused), ..info })
        };
        uses.filter_map(info).collect()
    }

    /// The struct that a buffer holds, under that buffer's rules alone.
    pub(super) fn content_info(&mut self, holder: &Holder) -> Option<StructInfo> {
        let Form::Record(record) = element_form(self.model, &holder.buffer.content) else { return None };
        self.info(&record, holder.def, self.scheme.of(&holder.buffer), Some(holder.clone()))
    }

    /// The buffer that the compiler makes of loose uniforms.
    pub(super) fn implicit_info(&mut self, name: &str, uniforms: &[Def], kind: BufferKind) -> Option<StructInfo> {
        let (model, packing) = (self.model, self.scheme.packing(kind, None));
        let parts: Vec<_> = uniforms.iter().map(|&def| Part::of(model, def, &model.type_of(def))).collect();
        let lay_out = |this: &mut Self, packing: Packing| {
            let fields = this.members(&parts, packing).into_iter().map(|(field, _)| field).collect();
            this.lay_out(&Shape::Struct(StructShape::new(name.into(), fields)), packing.rules)
        };
        let defs: Vec<_> = self.members(&parts, packing).into_iter().map(|(_, def)| def).collect();
        let member_spans: Vec<_> = defs.into_iter().map(|def| model.decl(def?).name.loc.span).collect::<Option<_>>()?;
        Some(StructInfo {
            name: SmolStr::new(name),
            span: *member_spans.first()?,
            member_spans,
            rules: packing.rules,
            holder: Some(format!("an implicit {}", kind.noun())),
            placement: Placement::Alone,
            basis: self.basis(packing, Some(Buffer { kind, content: Ty::error(), asked: None }), |this, packing| {
                lay_out(this, packing).ok()
            }),
            layout: lay_out(self, packing),
        })
    }

    /// Those of the unit that holds the file, in source order.
    pub(super) fn declared_structs(&mut self, holders: &Holders, rules: Option<Rules>) -> Vec<StructInfo> {
        let (model, unit) = (self.model, self.unit);
        let structs = model.ast(unit).all_decls().filter(|(_, decl)| is_struct(decl)).map(|(id, _)| Def { unit, id });
        structs.flat_map(|def| self.infos(&model.type_of(def), def, holders, rules)).collect()
    }

    /// A struct, a `cbuffer` or an alias by its name, or an instance that a buffer holds, such as `Row<float, 3>`.
    pub(super) fn named_struct(&mut self, name: &str, holders: &Holders, rules: Option<Rules>) -> Vec<StructInfo> {
        let model = self.model;
        let units = [self.unit].into_iter().chain(0..model.program.units.len() as u32);
        let all = units.flat_map(|unit| model.ast(unit).all_decls().map(move |(id, decl)| (Def { unit, id }, decl)));
        let types = all.filter(|(_, decl)| is_struct(decl) || matches!(decl.kind, DeclKind::Alias { .. }));
        let (path, is_instance) = name.split_once('<').map_or((name, false), |(path, _)| (path, true));
        let declared = types.map(|(def, _)| def).filter(|&def| !path.is_empty() && is_named(model, def, path));
        let is_struct = |&def: &Def| model.type_of(def).def().is_some_and(|def| is_struct(model.decl(def)));
        let Some(def) = declared.filter(is_struct).min_by_key(|&def| model.ancestors(def).count()) else {
            return Vec::new();
        };
        let mut infos = self.infos(&model.type_of(def), def, holders, rules);
        let squeezed = |text: &str| text.split_once('<').map(|(_, arguments)| arguments.replace(' ', ""));
        infos.retain(|info| !is_instance || squeezed(&info.name) == squeezed(name));
        infos
    }
}
