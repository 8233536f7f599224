//! Which buffers hold each struct, and so which rules it is laid out under.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::collect::{Parameter, declared_buffer};
use super::entry::{EntryPoint, Uniformity};
use super::form::Part;
use super::form::{Form, element_form, form, parts};
use super::resource::{Buffer, BufferKind};
use super::stated::{pointer_rules, semantic};
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::DeclKind;
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::Placement;
use crate::reflect::layout::Rules;

/// A variable, field or parameter that is a buffer, or that lies loose in one which the compiler makes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Holder {
    pub def: Def,
    pub buffer: Buffer,
    pub is_loose: bool,
}

impl Holders {
    pub(super) fn placement(&self, model: &Model, ty: &Ty, rules: Rules) -> Placement {
        let has_semantic = |part: &Part| part.def.is_some_and(|def| semantic(model, def).is_some());
        let has_semantics =
            || matches!(form(model, ty), Form::Record(it) if parts(model, &it).iter().any(has_semantic));
        match ty.def().and_then(|def| self.of_struct.get(&def)) {
            Some(_) if self.elements.contains(&(ty.clone(), rules)) => Placement::Element,
            Some(_) => Placement::Alone,
            None if self.stage_inputs.contains(ty) || has_semantics() => Placement::StageInterface,
            None => Placement::Unused,
        }
    }
}

impl Holder {
    /// "constant buffer `camera`"
    pub(super) fn phrase(&self, model: &Model) -> String {
        let noun = if self.is_loose { "uniform" } else { self.buffer.kind.noun() };
        format!("{noun} `{}`", model.name(self.def))
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Holders {
    /// In the order of the parameters.
    pub all: Vec<Holder>,
    /// For each struct: its instances, each with the first holder of every kind that has it, at any depth.
    pub of_struct: FxHashMap<Def, Vec<(Ty, Holder)>>,
    /// The same entries by holder, and within one an outer struct before those inside it.
    pub in_order: Vec<(Ty, Holder)>,
    /// The structs that are an array's element, each with the rules of a buffer in which they are.
    pub elements: FxHashSet<(Ty, Rules)>,
    /// The structs that entry points take from the stage before.
    pub stage_inputs: FxHashSet<Ty>,
}

#[derive(Default)]
struct Search {
    holders: Holders,
    /// Contents still to be walked. A list, since pointers can chain without end.
    waiting: Vec<(Ty, Option<Holder>)>,
    seen: FxHashSet<(Ty, Option<Buffer>)>,
    listed: FxHashSet<(Def, Buffer)>,
}

fn is_array(model: &Model, ty: &Ty) -> bool {
    matches!(form(model, ty), Form::Array(..))
}

impl Search {
    fn hold(&mut self, holder: &Holder) {
        if self.listed.insert((holder.def, holder.buffer.clone())) {
            self.holders.all.push(holder.clone());
            self.waiting.push((holder.buffer.content.clone(), Some(holder.clone())));
        }
    }

    fn declaration(&mut self, model: &Model, def: Def, ty: &Ty, around: Option<Holder>) {
        match element_form(model, ty).buffer() {
            Some(buffer) if buffer.kind == BufferKind::Pointee => {
                self.hold(&Holder {
                    def,
                    buffer: Buffer { asked: pointer_rules(model, def), ..buffer },
                    is_loose: false,
                });
            }
            Some(buffer) => self.hold(&Holder { def, buffer, is_loose: false }),
            None => self.waiting.push((ty.clone(), around)),
        }
    }

    fn drain(&mut self, lowering: &mut Lowering<'_>) {
        let model = lowering.model;
        while let Some((ty, holder)) = self.waiting.pop() {
            let form = element_form(model, &ty);
            if let (Some(buffer), Some(outer)) = (form.buffer(), holder.clone()) {
                self.hold(&Holder { buffer, ..outer });
            }
            let Form::Record(record) = form else { continue };
            if let Some(Holder { ref buffer, .. }) = holder
                && (is_array(model, &ty) || ty == buffer.content && buffer.kind.repeats_content())
            {
                self.holders.elements.insert((record.clone(), lowering.scheme.of(buffer).rules));
            }
            let kind = holder.clone().map(|holder| Buffer { content: record.clone(), ..holder.buffer });
            if !self.seen.insert((record.clone(), kind)) || lowering.nesting.check(model, &record).is_err() {
                continue;
            }
            if let Some((def, holder)) = record.def().zip(holder.clone()) {
                self.holders.of_struct.entry(def).or_default().push((record.clone(), holder.clone()));
                self.holders.in_order.push((record.clone(), holder));
            }
            for part in parts(model, &record).into_iter().rev() {
                match part.def {
                    Some(def) => self.declaration(model, def, &part.ty, holder.clone()),
                    None => self.waiting.push((part.ty, holder.clone())),
                }
            }
        }
    }
}

impl Lowering<'_> {
    pub(super) fn holders(&mut self, parameters: &[Parameter], entry_points: &[EntryPoint]) -> Holders {
        let (model, mut search) = (self.model, Search::default());
        for entry in entry_points {
            let inputs = entry.parameters(model).filter(|&def| entry.uniformity(model, def) == Uniformity::Varying);
            search.holders.stage_inputs.extend(inputs.map(|def| model.type_of(def)));
        }
        for &Parameter { def, entry, ref usage, .. } in parameters {
            let ty = model.type_of(def);
            if let Some(buffer) = declared_buffer(model, def) {
                search.hold(&Holder { def, buffer, is_loose: false });
            } else if usage.has_data && element_form(model, &ty).buffer().is_none() {
                let kind = entry.map_or(BufferKind::Constant, |entry| entry.buffer_kind(self.target));
                search.hold(&Holder { def, buffer: Buffer { kind, content: ty, asked: None }, is_loose: true });
            } else {
                search.declaration(model, def, &ty, None);
            }
            search.drain(self);
        }
        // A struct of buffers tells of their contents even where the file declares no variable of it.
        for (id, decl) in model.ast(self.unit).all_decls() {
            let def = Def { unit: self.unit, id };
            if matches!(decl.kind, DeclKind::Aggregate { .. }) && decl.generics.is_none() && self.is_in_focus(def) {
                search.waiting.push((model.type_of(def), None));
                search.drain(self);
            }
        }
        search.holders
    }
}
