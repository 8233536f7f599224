//! An entry point's inputs and outputs, field by field.

use super::Lowering;
use super::entry::{EntryPoint, Uniformity};
use super::form::{Form, Port, form, parts};
use super::stated::{self, Semantic, attribute, number_argument};
use crate::languages::slang::resolve::{Direction, Model};
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::binding::Length;

/// How many fields of one entry point are looked at. No GPU passes a hundredth as many.
const MAX_VARYINGS: usize = 4096;

/// A parameter, the result, or a field inside one of them.
#[derive(Clone, Debug)]
pub(super) struct Varying {
    /// The function itself, for its result.
    pub def: Def,
    /// The parameter or function that it lies in.
    pub root: Def,
    pub ty: Ty,
    /// Inside the arrays and the port that `ty` may be.
    pub element: Ty,
    pub is_output: bool,
    /// The stream, patch or mesh output that it is or lies in.
    pub port: Option<Port>,
    /// How many there are, by the arrays around and in it.
    pub copies: Option<u64>,
    /// An array, a patch or a base struct encloses it, and slangc does not hold its semantic to any rule.
    pub is_shielded: bool,
    /// Its own, unless a struct around it has one.
    pub semantic: Option<Semantic>,
    /// Whether `semantic` is that of a struct around it.
    pub inherits_semantic: bool,
}

impl Varying {
    pub(super) fn is_system_value(&self) -> bool {
        self.semantic.as_ref().is_some_and(Semantic::is_system_value)
    }

    /// `Some(None)` if a location is stated and cannot be read.
    pub(super) fn location(&self, model: &Model) -> Option<Option<u64>> {
        attribute(model, self.def, stated::LOCATION).map(|location| number_argument(model, self.def, location, 0))
    }
}

/// `out vertices V name[N]` is `OutputVertices<V, N>`.
pub(super) fn keyword_port(model: &Model, def: Def) -> Option<Port> {
    let ports = [("vertices", Port::Vertices), ("indices", Port::Indices), ("primitives", Port::Primitives)];
    ports.into_iter().find(|(keyword, _)| model.decl(def).modifiers.has(keyword)).map(|(_, port)| port)
}

impl Lowering<'_> {
    /// Each struct comes before its fields. An `inout` parameter is listed twice.
    pub(super) fn varyings(&mut self, entry: &EntryPoint) -> Vec<Varying> {
        let (model, mut found) = (self.model, Vec::new());
        let parameters = entry.parameters(model).filter(|&def| entry.uniformity(model, def) == Uniformity::Varying);
        for def in parameters.chain([entry.def]) {
            let mut ty = model.type_of(def);
            if ty.is_void() || model.decl(def).modifiers.has("payload") || self.nesting.check(model, &ty).is_err() {
                continue;
            }
            let port = match (form(model, &ty), keyword_port(model, def)) {
                (Form::Port(port, element), _) | (Form::Array(element, _), Some(port)) => {
                    ty = element;
                    Some(port)
                }
                _ => None,
            };
            let directions: &[bool] = match Direction::of(&model.decl(def).modifiers) {
                _ if def == entry.def || port.is_some_and(|port| port != Port::Patch) => &[true],
                Direction::In => &[false],
                Direction::Out => &[true],
                Direction::InOut => &[false, true],
            };
            for &is_output in directions {
                let (copies, is_shielded) = (Some(1), port == Some(Port::Patch));
                let (element, semantic, inherits_semantic) = (ty.clone(), None, false);
                let root = Varying {
                    def,
                    root: def,
                    ty: ty.clone(),
                    element,
                    is_output,
                    port,
                    copies,
                    is_shielded,
                    semantic,
                    inherits_semantic,
                };
                add(model, root, &mut found);
            }
        }
        found
    }
}

fn add(model: &Model, mut varying: Varying, found: &mut Vec<Varying>) {
    varying.inherits_semantic = varying.semantic.is_some();
    varying.semantic = varying.semantic.or_else(|| stated::semantic(model, varying.def));
    varying.element = varying.ty.clone();
    while let Form::Array(element, length) = form(model, &varying.element) {
        let length = if let Length::Fixed(length) = length { Some(length) } else { None };
        (varying.element, varying.copies) = (element, varying.copies.zip(length).and_then(|(a, b)| a.checked_mul(b)));
    }
    if found.len() < MAX_VARYINGS {
        found.push(varying.clone());
        varying.is_shielded |= varying.element != varying.ty;
        add_fields(model, &varying, &varying.element, found);
    }
}

fn add_fields(model: &Model, outer: &Varying, ty: &Ty, found: &mut Vec<Varying>) {
    let Form::Record(record) = form(model, ty) else { return };
    for part in parts(model, &record) {
        match part.def {
            Some(def) => add(model, Varying { def, ty: part.ty, ..outer.clone() }, found),
            None if part.is_base() => {
                add_fields(model, &Varying { is_shielded: true, ..outer.clone() }, &part.ty, found)
            }
            None => {}
        }
    }
}
