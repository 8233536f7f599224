//! Evaluates the constant parts of TypeScript and JavaScript.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::bindings::{Binding, Bindings, FIXED_FUNCTIONS, WRAPPERS};
use super::method_call;
use super::views::element_of;
use crate::base::db::{Db, File, Location};
use crate::base::system::normalize;
use crate::host::model::MAX_DEPTH;
use crate::host::pipeline::descriptors;
use crate::host::pipeline::model::stage_bit;
use crate::host::pipeline::value::{Field, Kind, MAX_STEPS, MAX_TEXT_BYTES, Object, Value};
use crate::host::tree::{self, children, locate};

pub struct Evaluator<'t> {
    file: File,
    db: &'t dyn Db,
    /// Imports are followed one step, so that no cycle can form.
    pub follows_imports: bool,
    text: &'t str,
    bindings: Bindings<'t>,
    /// The arguments of the calls that are being followed, by their parameter's node.
    arguments: Vec<(Node<'t>, Value)>,
    /// The variables that were evaluated outside any call, by their initializer.
    variables: FxHashMap<Node<'t>, Value>,
    depth: usize,
    steps: usize,
}

impl<'t> Evaluator<'t> {
    pub fn new(db: &'t dyn Db, file: File, root: Node<'t>) -> Self {
        let text = file.text(db);
        let (arguments, variables) = Default::default();
        Self {
            file,
            db,
            follows_imports: true,
            text,
            bindings: Bindings::of(root, text),
            arguments,
            variables,
            depth: 0,
            steps: 0,
        }
    }

    pub fn source(&self, node: Node<'_>) -> &'t str {
        &self.text[node.byte_range()]
    }

    pub fn place(&self, node: Node<'_>) -> Location {
        locate(self.file, node)
    }

    pub fn value(&mut self, node: Node<'t>) -> Value {
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        let value = if self.depth > MAX_DEPTH || self.steps > MAX_STEPS { None } else { self.evaluate(node) };
        self.depth -= 1;
        value.unwrap_or(Kind::Unknown.at(self.place(node)))
    }

    fn field(&mut self, node: Node<'t>, name: &str) -> Option<Value> {
        Some(self.value(node.child_by_field_name(name)?))
    }

    fn evaluate(&mut self, node: Node<'t>) -> Option<Value> {
        let kind = match node.kind() {
            kind if WRAPPERS.contains(&kind) => return Some(self.value(*children(node).first()?)),
            "identifier" | "shorthand_property_identifier" => return self.named(node),
            "member_expression" => return self.member(node),
            "call_expression" => return self.call(node),
            "number" => Kind::Number(tree::integer(self.source(node))?),
            "true" | "false" => Kind::Bool(node.kind() == "true"),
            "null" | "undefined" => Kind::Nothing,
            "string" | "template_string" => Kind::Text(self.string(node)?.into()),
            "array" => self.array(node)?,
            "object" => self.object(node),
            "binary_expression" => self.binary(node)?,
            "new_expression" => {
                let name = self.source(node.child_by_field_name("constructor")?);
                let arguments = node.child_by_field_name("arguments").map(children);
                let arguments = arguments.filter(|_| name == "ArrayBuffer" || element_of(name).is_some())?;
                Kind::object(name, arguments.into_iter().map(|argument| self.value(argument)).enumerate())
            }
            _ => return None,
        };
        Some(kind.at(self.place(node)))
    }

    fn binary(&mut self, node: Node<'t>) -> Option<Kind> {
        let (left, right) = (self.field(node, "left")?, self.field(node, "right")?);
        match (&left.kind, self.source(node.child_by_field_name("operator")?), &right.kind) {
            (Kind::Text(left), "+", Kind::Text(right)) if left.len() + right.len() <= MAX_TEXT_BYTES => {
                Some(Kind::Text(format!("{left}{right}").into()))
            }
            // A quotient is not rounded.
            (_, "/", _) if left.number()?.checked_rem(right.number()?)? != 0 => None,
            (_, operator @ ("+" | "-" | "*" | "/" | "%" | "|" | "&" | "<<"), _) => {
                Kind::arithmetic(&left, operator, &right)
            }
            _ => None,
        }
    }

    fn string(&mut self, node: Node<'t>) -> Option<String> {
        let mut text = String::new();
        for part in children(node) {
            match (part.kind(), self.source(part)) {
                ("string_fragment", fragment) => text += fragment,
                ("escape_sequence", "\\n") => text.push('\n'),
                ("escape_sequence", escape @ ("\\`" | "\\'" | "\\\"" | "\\$")) => text += &escape[1..],
                ("template_substitution", _) => match self.value(*children(part).first()?).kind {
                    Kind::Number(number) => text += &number.to_string(),
                    Kind::Text(inner) if text.len() + inner.len() <= MAX_TEXT_BYTES => text += &inner,
                    _ => return None,
                },
                _ => return None,
            }
        }
        Some(text)
    }

    fn array(&mut self, node: Node<'t>) -> Option<Kind> {
        // A hole, as in `[, a]`, has no node, and moves what follows it.
        let tokens: Vec<_> =
            node.children(&mut node.walk()).map(|it| it.kind()).filter(|it| *it != "comment").collect();
        if tokens.windows(2).any(|pair| matches!(pair, ["[" | ",", ","])) {
            return None;
        }
        let mut items = Vec::new();
        for item in children(node) {
            match item.kind() {
                "spread_element" => items.extend_from_slice(self.value(*children(item).first()?).list()?),
                _ => items.push(self.value(item)),
            }
            if items.len() > MAX_STEPS {
                return None;
            }
        }
        Some(Kind::List(items.into()))
    }

    fn object(&mut self, node: Node<'t>) -> Kind {
        let mut object = Object::default();
        for property in children(node) {
            match self.fields(property).filter(|more| object.fields.len() + more.len() <= MAX_STEPS) {
                Some(fields) => object.fields.extend(fields),
                // It may replace any field before it.
                None => object = Object { is_open: true, ..Object::default() },
            }
        }
        Kind::Object(Arc::new(object))
    }

    fn fields(&mut self, property: Node<'t>) -> Option<Vec<Field>> {
        let (key, value) = match property.kind() {
            "pair" => (property.child_by_field_name("key")?, self.field(property, "value")?),
            "shorthand_property_identifier" => (property, self.value(property)),
            "spread_element" => {
                let spread = self.value(*children(property).first()?);
                return spread.object().filter(|it| !it.is_open && it.name.is_empty()).map(|it| it.fields.clone());
            }
            _ => return None,
        };
        let name = match key.kind() {
            "string" => self.string(key)?,
            "computed_property_name" => return None,
            _ => self.source(key).into(),
        };
        // Changes to these are not tracked.
        let value = if FIXED_FUNCTIONS.contains(&name.as_str()) { Kind::Unknown.at(value.place) } else { value };
        Some(vec![Field { name, place: self.place(key), value }])
    }

    fn named(&mut self, name: Node<'t>) -> Option<Value> {
        let (value, is_constant) = match self.bindings.find(name)? {
            Binding::Variable { value, is_constant } => (self.variable(value), is_constant),
            Binding::Parameter(parameter) => {
                (self.arguments.iter().rev().find(|(known, _)| *known == parameter)?.1.clone(), false)
            }
            Binding::Import(source) => {
                // A bundler is asked for a file's text by a query, such as `?raw`.
                let specifier = self.string(source)?;
                let relative = specifier.split('?').next().filter(|it| it.starts_with('.') && it.ends_with(".wgsl"))?;
                return Some(
                    Kind::File(normalize(&self.file.path(self.db).parent()?.join(relative))).at(self.place(source)),
                );
            }
            Binding::NamedImport { source, name } => {
                let specifier = self.string(source).filter(|_| self.follows_imports)?;
                let module = super::imported_module(self.db, self.file, &specifier)?;
                (super::exports(self.db, module).get(self.source(name))?.clone(), true)
            }
            Binding::Function(_) | Binding::Other => return None,
        };
        // What a constructor makes has a name, and its description cannot change.
        let is_mutable = value.list().is_some() || value.object().is_some_and(|object| object.name.is_empty());
        let is_settled = match is_mutable {
            true => self.bindings.is_never_changed(name),
            false => is_constant || self.bindings.is_never_assigned(name),
        };
        is_settled.then_some(value)
    }

    fn variable(&mut self, initializer: Node<'t>) -> Value {
        if let Some(known) = self.variables.get(&initializer).filter(|_| self.arguments.is_empty()) {
            return known.clone();
        }
        let value = self.value(initializer);
        if self.arguments.is_empty() {
            self.variables.insert(initializer, value.clone());
        }
        value
    }

    fn member(&mut self, node: Node<'t>) -> Option<Value> {
        let (object, property) = (node.child_by_field_name("object")?, node.child_by_field_name("property")?);
        let number = match (self.source(object), self.source(property)) {
            ("GPUShaderStage", stage) => stage_bit(stage)?,
            (array, "BYTES_PER_ELEMENT") => element_of(array)?.size,
            (_, name) => {
                let holder = self.value(object);
                let fields = &holder.object().filter(|object| object.name.is_empty())?.fields;
                return Some(fields.iter().rev().find(|field| field.name == name)?.value.clone());
            }
        };
        Some(Kind::Number(number).at(self.place(node)))
    }

    /// `String.raw`, or a name for it, which people use to get their editor's colours.
    fn is_raw_tag(&self, tag: Node<'t>) -> bool {
        match self.bindings.find(tag) {
            Some(Binding::Variable { value, is_constant: true }) => self.source(value) == "String.raw",
            _ => self.source(tag) == "String.raw",
        }
    }

    fn call(&mut self, node: Node<'t>) -> Option<Value> {
        if let Some(template) = node.child_by_field_name("arguments").filter(|it| it.kind() == "template_string") {
            // Any other tag may change the text. With no backslash, the raw text is the cooked one.
            let is_plain =
                self.is_raw_tag(node.child_by_field_name("function")?) && !self.source(template).contains('\\');
            return is_plain.then(|| self.value(template));
        }
        if let Some((method, arguments)) = method_call(node) {
            let name = Some(self.source(method)).filter(|name| descriptors::is_constructor(name))?;
            let [descriptor] = arguments[..] else { return None };
            return Some(descriptors::constructed(name, self.place(method), &self.value(descriptor)));
        }
        let callee = node.child_by_field_name("function").filter(|callee| callee.kind() == "identifier")?;
        let function = match self.bindings.find(callee)? {
            Binding::Function(function) => function,
            Binding::Variable { value, is_constant: true } if value.kind() == "arrow_function" => value,
            _ => return None,
        };
        let arguments = node.child_by_field_name("arguments").filter(|it| it.kind() == "arguments").map(children)?;
        if arguments.iter().any(|argument| argument.kind() == "spread_element") {
            return None;
        }
        let (result, outer) = (result_of(function)?, self.arguments.len());
        let values: Vec<_> = arguments.into_iter().map(|argument| self.value(argument)).collect();
        self.arguments.extend(parameters_of(function).into_iter().zip(values));
        let value = self.value(result);
        self.arguments.truncate(outer);
        Some(value.kind.at(self.place(node)))
    }
}

fn parameters_of(function: Node<'_>) -> Vec<Node<'_>> {
    let listed = function.child_by_field_name("parameters").map(children).unwrap_or_default();
    let patterns = listed.into_iter().map(|parameter| parameter.child_by_field_name("pattern").unwrap_or(parameter));
    patterns.chain(function.child_by_field_name("parameter")).collect()
}

/// The expression that a function returns, if it does nothing else but declare variables.
fn result_of(function: Node<'_>) -> Option<Node<'_>> {
    let body = function.child_by_field_name("body")?;
    if body.kind() != "statement_block" {
        return Some(body);
    }
    let statements = children(body);
    let (last, others) = statements.split_last()?;
    let is_simple = last.kind() == "return_statement" && others.iter().all(|it| it.kind() == "lexical_declaration");
    children(*last).first().copied().filter(|_| is_simple)
}
