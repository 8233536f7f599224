//! What hover tells about a name.

use super::View;
use super::names::Meaning;
use crate::base::db::Location;
use crate::base::text::{TextRange, TextSize};
use crate::languages::Description;
use crate::languages::c_family::Loc;
use crate::languages::c_family::editing::{comment_on, describe_macro};
use crate::languages::glsl::builtins;
use crate::languages::glsl::check::Referent;
use crate::languages::glsl::reflection::{Layouts, binding_of};
use crate::languages::glsl::types::{Form, Type, Variable};

/// A scalar or a vector, as it could be written.
pub(super) fn spell_value(variable: &Variable) -> Option<String> {
    let (&Type::Numeric(scalar, form @ (Form::Scalar | Form::Vector(_))), Some(value)) =
        (&variable.ty, &variable.value)
    else {
        return None;
    };
    let numbers = value.iter().map(|number| number.spell(scalar)).collect::<Vec<_>>().join(", ");
    Some(if form == Form::Scalar { numbers } else { format!("{}({numbers})", variable.ty) })
}

impl View<'_> {
    pub(super) fn comment(&self, declaration: Loc) -> Option<String> {
        comment_on(self.db, declaration.span?.locate(self.db)?)
    }

    pub(super) fn signature_of(&self, referent: &Referent, name: &str) -> String {
        match referent {
            Referent::Variable(variable, _) if variable.name.loc.span.is_none() => {
                format!("{} {}", variable.storage().keyword(), variable.declaration())
            }
            Referent::Variable(variable, _) => match spell_value(variable) {
                Some(value) => format!("{} = {value}", variable.declaration()),
                None => variable.declaration(),
            },
            Referent::Member(declared, index) => declared.members[*index].declaration(),
            Referent::Struct(declared) => match &declared.block {
                Some(qualifiers) => format!("{qualifiers}{name}"),
                None => format!("struct {name}"),
            },
            Referent::Type(ty) => match self.unit.globals.members_of(ty) {
                Some(block) => self.signature_of(&Referent::Struct(block.clone()), name),
                None => name.into(),
            },
            Referent::Function(function) => function.declaration(),
            Referent::BuiltInFunction(entry, chosen) => {
                let first = || entry.nearest_row(&self.unit.dialect).1.first();
                chosen.or_else(first).map_or(name.into(), |overload| overload.declaration(name))
            }
            Referent::Swizzle(ty) => ty.declare(name),
            Referent::LayoutItem => format!("layout({name})"),
        }
    }

    pub(super) fn docs_of(&self, referent: &Referent, name: &str) -> Option<String> {
        let built_in = || builtins::variable(name).map(|entry| entry.docs.to_owned());
        match referent {
            Referent::Variable(variable, _) if variable.loc.span.is_none() => {
                built_in().or_else(|| Some(builtins::provided(name, |_| true)?.docs.into()))
            }
            Referent::Variable(variable, _) => built_in().or_else(|| self.comment(variable.loc)),
            Referent::Member(declared, index) => built_in().or_else(|| self.comment(declared.members[*index].loc)),
            Referent::BuiltInFunction(entry, _) => Some(entry.docs.into()),
            Referent::LayoutItem => builtins::layout_item(name).map(|entry| entry.docs.into()),
            Referent::Swizzle(_) => Some("Picks components.".into()),
            Referent::Function(function) => {
                let first = self.unit.globals.overloads.get(function.overload).map(|overloaded| overloaded.first.loc);
                self.comment(function.loc).or_else(|| self.comment(first?))
            }
            Referent::Struct(declared) if declared.block.is_some() => self.comment(declared.loc),
            // A struct's name is not the first word of its line.
            _ => {
                let name = self.declared_name(referent)?.loc.span?.locate(self.db)?;
                let source = name.file.source(self.db);
                let line = source.line(source.line_of(name.range.start()));
                comment_on(self.db, Location { range: TextRange::new(line.start(), name.range.end()), ..name })
            }
        }
    }

    pub(in crate::languages::glsl) fn describe(&self, offset: TextSize) -> Option<Description> {
        let found = self.names_in(TextRange::empty(offset)).pop()?;
        let (name, globals) = (found.text.as_str(), &self.unit.globals);
        let referent = match found.meaning {
            Meaning::Macro(used) => return Some(describe_macro(self.db, found.span, &used)),
            Meaning::MacroParameter(_) => return None,
            Meaning::Checked(referent) => referent,
        };
        let mut description = Description {
            span: Some(found.span),
            signature: self.signature_of(&referent, name),
            docs: self.docs_of(&referent, name),
            ..Description::default()
        };
        let ty = match &referent {
            Referent::Variable(variable, _) => Some(variable.ty.innermost()),
            Referent::Member(declared, index) => Some(declared.members[*index].ty.innermost()),
            Referent::Function(function) => Some(function.result.innermost()),
            Referent::Type(ty) => Some(ty),
            _ => None,
        };
        let of_type = ty.and_then(|ty| globals.members_of(ty));
        description.type_declaration = of_type.and_then(|declared| declared.name.loc.span);
        let laid_out = match &referent {
            Referent::Struct(declared) | Referent::Member(declared, _) => Some(declared),
            _ => of_type.filter(|declared| declared.block.is_some()),
        };
        if let Some(declared) = laid_out.filter(|declared| !declared.traits.has_opaque) {
            description.layouts = Layouts::new(self.db, self.unit).of(declared, None);
        }
        match &referent {
            Referent::Member(..) => description.member = Some(name.into()),
            Referent::Variable(variable, _) => description.bindings.extend(binding_of(self.db, self.unit, variable)),
            Referent::Struct(block) if block.block.is_some() => {
                let instance = globals.variables().find(|variable| variable.ty.innermost().as_struct() == Some(block));
                description.bindings.extend(instance.and_then(|variable| binding_of(self.db, self.unit, variable)));
            }
            Referent::BuiltInFunction(entry, _) => {
                description.notes.extend(entry.nearest_row(&self.unit.dialect).0.describe())
            }
            _ => {}
        }
        Some(description)
    }
}
