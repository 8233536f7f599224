//! Reads the typed-array views and the WebGPU pipelines of a TypeScript or JavaScript file.

mod bindings;
mod values;
mod views;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use self::values::Evaluator;
use super::declarations::Declarations;
use super::model::Unknown;
use super::pipeline::descriptors;
use super::pipeline::value::Value;
use super::tree::{self, children, descendants, locate};
use crate::base::db::{Db, File};
use crate::base::system::normalize;

fn parse(db: &dyn Db, file: File) -> Option<Tree> {
    // Only TypeScript's own files cast with `<T>`, and they alone cannot hold JSX.
    let has_casts =
        file.path(db).extension().is_some_and(|it| it.to_string_lossy().to_ascii_lowercase().ends_with("ts"));
    tree::parse(if has_casts { LANGUAGE_TYPESCRIPT } else { LANGUAGE_TSX }, file.text(db))
}

pub fn read(db: &dyn Db, file: File) -> Declarations {
    let Some(tree) = parse(db, file) else { return Declarations::default() };
    let root = tree.root_node();
    if let Some(error) = tree::first_error(root) {
        return Declarations::unreadable(Unknown::syntax(locate(file, error), "a token is missing or out of place"));
    }
    let (mut evaluator, mut found) = (Evaluator::new(db, file, root), Declarations::default());
    for node in descendants(root) {
        if node.kind() == "variable_declarator" {
            found.records.extend(views::record(&mut evaluator, node));
        } else if let Some((method, arguments)) = method_call(node)
            && descriptors::makes_pipeline(evaluator.source(method))
            && let [descriptor] = arguments[..]
        {
            found.pipelines.push(descriptors::pipeline(locate(file, method), &evaluator.value(descriptor)));
        }
    }
    found
}

/// The file that a relative import names. A bundler adds an extension, and TypeScript takes `.js` for `.ts`.
fn imported_module(db: &dyn Db, importer: File, specifier: &str) -> Option<File> {
    let stem = specifier.strip_suffix(".js").or(specifier.strip_suffix(".ts")).unwrap_or(specifier);
    let file = |ending| db.plain_file(&normalize(&importer.path(db).with_file_name(format!("{stem}{ending}"))));
    let endings = [".ts", ".js", "/index.ts", "/index.js"].into_iter().filter(|_| specifier.starts_with('.'));
    endings.map(file).find(|file| file.exists(db))
}

/// The variables that a module declares with `export`.
#[salsa::tracked(returns(ref), no_eq)]
fn exports(db: &dyn Db, file: File) -> FxHashMap<String, Value> {
    let Some(tree) = parse(db, file).filter(|tree| !tree.root_node().has_error()) else { return FxHashMap::default() };
    let mut evaluator = Evaluator::new(db, file, tree.root_node());
    evaluator.follows_imports = false;
    let declarations = children(tree.root_node()).into_iter().filter_map(|it| it.child_by_field_name("declaration"));
    let declarators = declarations.filter(|it| it.kind() == "lexical_declaration").flat_map(children);
    let names = declarators.filter_map(|declarator| declarator.child_by_field_name("name"));
    names.map(|name| (evaluator.source(name).into(), evaluator.value(name))).collect()
}

/// The name and the arguments of a call such as `device.createBuffer(a)`.
fn method_call(node: Node<'_>) -> Option<(Node<'_>, Vec<Node<'_>>)> {
    let callee = (node.kind() == "call_expression").then(|| node.child_by_field_name("function"))??;
    Some((callee.child_by_field_name("property")?, children(node.child_by_field_name("arguments")?)))
}
