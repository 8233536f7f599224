//! What hover shows of a struct, a member, a buffer or a parameter.

use super::entry::Uniformity;
use super::form::{Form, Part, element_form, parts};
use super::placement::{ENTRY_BUFFER, GLOBALS_BUFFER};
use super::resource::BufferKind;
use super::shapes::listed_name;
use super::structs::is_struct;
use super::{Lowering, Parameters, stated};
use crate::languages::Description;
use crate::languages::slang::syntax::ast::DeclKind;
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::binding::Binding;

impl Lowering<'_> {
    pub(super) fn describe(&mut self, found: &Parameters, def: Def, description: &mut Description) {
        let model = self.model;
        let (decl, ty) = (model.decl(def), model.type_of(def));
        let rows = found.rows.iter().filter(|(owner, row)| *owner == def && !row.name.starts_with('$'));
        description.bindings.extend(rows.map(|(_, row)| row.clone()));
        let is_variable = matches!(decl.kind, DeclKind::Variable(_) | DeclKind::Parameter(_));
        let record = model.parent(def).filter(|&parent| is_struct(model.decl(parent)) && is_variable);
        let mut holders = found.holders.all.iter().filter(|&holder| holder.def == def).peekable();

        if holders.peek().is_some_and(|holder| !holder.is_loose) {
            description.layouts.extend(holders.filter_map(|holder| self.content_info(holder)));
        } else if let Some(record) = record.filter(|_| !decl.modifiers.has("static")) {
            for (instance, packing, holder) in self.uses(&model.type_of(record), &found.holders, None) {
                let Some(name) = listed_name(&self.members_of(&instance, packing), model, def) else { continue };
                description.member = Some(name);
                description.layouts.extend(self.info(&instance, record, packing, holder));
            }
        } else if !is_variable && ty.def().is_some_and(|named| is_struct(model.decl(named))) {
            let is_type = matches!(decl.kind, DeclKind::Alias { .. }) || is_struct(decl);
            if is_type && (!def.is_library() || matches!(element_form(model, &ty), Form::Record(_))) {
                description.layouts = self.infos(&ty, def, &found.holders, None);
            }
        }
        if record.is_some() {
            let ending = format!(".{}", decl.name.text);
            let is_own = |(owner, row): &&(Def, Binding)| {
                row.name.ends_with(&ending) && self.field_at(*owner, &row.name).is_some_and(|field| field == def)
            };
            let rows = found.rows.iter().filter(is_own);
            description.bindings.extend(rows.map(|(_, row)| row.clone()));
        }
        self.describe_uniform(found, def, description);
    }

    /// The field that a row's path ends in.
    fn field_at(&self, parameter: Def, path: &str) -> Option<Def> {
        let start = Part::of(self.model, parameter, &self.model.type_of(parameter));
        path.split('.').skip(1).try_fold(start, |part, name| self.part_named(&part.ty, name))?.def
    }

    fn part_named(&self, ty: &Ty, name: &str) -> Option<Part> {
        match element_form(self.model, ty) {
            Form::Record(record) => parts(self.model, &record).into_iter().rev().find_map(|part| {
                if part.is_base() { self.part_named(&part.ty, name) } else { (part.name == name).then_some(part) }
            }),
            Form::Resource(_, Some(buffer)) => self.part_named(&buffer.content, name),
            _ => None,
        }
    }

    /// Where a parameter's plain data goes, or why it has no place at all.
    fn describe_uniform(&mut self, found: &Parameters, def: Def, description: &mut Description) {
        let model = self.model;
        let entry = found.entry_points.iter().copied().find(|entry| model.parent(def) == Some(entry.def));
        let is_parameter = matches!(model.decl(def).kind, DeclKind::Parameter(_));
        let loose = found.loose.iter().filter(|(_, owner)| *owner == entry.map(|entry| entry.def));
        let loose: Vec<_> = loose.map(|&(uniform, _)| uniform).collect();
        if loose.contains(&def) {
            let name = if entry.is_some() { ENTRY_BUFFER } else { GLOBALS_BUFFER };
            let kind = entry.map_or(BufferKind::Constant, |entry| entry.buffer_kind(self.target));
            let buffer = found.rows.iter().find(|(owner, row)| row.name == name && loose.contains(owner));
            description.bindings.extend(buffer.map(|(_, row)| row.clone()));
            description
                .notes
                .push(format!("Plain data has no binding of its own: it goes in the {} `{name}`.", kind.noun()));
            if description.layouts.is_empty() {
                description.layouts.extend(self.implicit_info(name, &loose, kind));
                description.member = Some(model.name(def).as_str().into());
            }
        } else if let Some(entry) = entry.filter(|_| is_parameter && description.bindings.is_empty()) {
            let reason = match stated::semantic(model, def) {
                _ if entry.uniformity(model, def) != Uniformity::Varying => "holds no data and no resource",
                Some(semantic) if semantic.is_system_value() => "is a system value",
                _ => "varies from one invocation to the next",
            };
            description.notes.push(format!("It has no binding, because it {reason}."));
        } else if model.parent(def).is_none() && self.is_specialization_constant(def) {
            description.notes.push("It has no binding, because it is a specialization constant.".into());
        }
    }
}
