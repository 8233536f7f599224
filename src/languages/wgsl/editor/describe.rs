//! What to tell about a name.

use super::names::{Use, uses};
use super::unit::{Referent, Unit, fields};
use super::{source, vocabulary};
use crate::base::db::{Db, File, Piece, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::Description;
use crate::languages::wgsl::builtins::Function;
use crate::languages::wgsl::check::{self, facts};
use crate::languages::wgsl::imports::Module;
use crate::languages::wgsl::module::{Scope, condition_of};
use crate::languages::wgsl::syntax::ast::{Condition, DeclarationKind, ExprId, Variable, VariableKind};
use crate::languages::wgsl::syntax::declaration;
use crate::languages::wgsl::types::Type;

/// A function's parameters get a line each once its header is wider.
const MAX_LINE_WIDTH: usize = 80;
const MAX_OVERLOADS: usize = 8;

pub(crate) fn describe(db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
    let (unit, found) = file.spans_in(db, TextRange::empty(offset)).into_iter().rev().find_map(|span| {
        let unit = Unit::of(db, span.piece)?;
        let found = uses(&unit, span.range).into_iter().next()?;
        Some((unit, found))
    })?;
    Some(Description { span: Some(Span::new(unit.piece, found.name.range)), ..of_use(&unit, &found)? })
}

fn of_use(unit: &Unit<'_>, found: &Use<'_>) -> Option<Description> {
    let (db, name) = (unit.db, found.name.text);
    let plain = |signature, docs| Description { signature, docs, ..Description::default() };
    Some(match &found.referent {
        Referent::Local(local) => Description {
            docs: source::comment(db, Span::new(unit.piece, local.statement.range)),
            notes: condition_note(&Scope::of(db, unit.file()).decide(&local.statement.condition)),
            ..of_variable(unit, &local.variable)
        },
        Referent::Field(owner, index) => of_field(db, *owner, *index),
        Referent::Item(piece) => of_item(db, *piece)?,
        Referent::Module(Module::Opaque) => plain(
            name.into(),
            Some("It comes from the host, or from a package without sources, and is not checked.".into()),
        ),
        Referent::Module(module) => {
            let root = &unit.file().settings(db).root;
            let paths = unit.walk().files(module).into_iter().map(|file| file.path(db));
            let notes = paths.map(|path| format!("In `{}`.", path.strip_prefix(root).unwrap_or(path).display()));
            Description { notes: notes.collect(), ..plain(format!("module {name}"), None) }
        }
        Referent::Function(function) => {
            of_builtin(function, found.expression.and_then(|callee| unit.overload_of(callee)))
        }
        Referent::Predeclared(meaning) => {
            let (signature, docs) = vocabulary::predeclared(name, meaning);
            plain(signature, Some(docs))
        }
        Referent::Component => plain(format!("{name}: {}", unit.facts().ty(found.expression?)), None),
        Referent::Attribute => plain(format!("@{name}"), Some(vocabulary::attribute(name)?.into())),
        Referent::Word => {
            let (signature, docs) = vocabulary::word(name);
            plain(signature, docs.map(str::to_owned))
        }
    })
}

fn condition_note(condition: &Condition) -> Vec<String> {
    match condition {
        _ if condition.is_always() => Vec::new(),
        _ if condition.is_never() => vec!["The flags switch it off.".into()],
        _ => vec![format!("It exists where `{condition}`.")],
    }
}

/// The name of the struct that a type is, holds or points to.
fn struct_name(db: &dyn Db, ty: &Type) -> Option<Span> {
    match ty {
        Type::Struct(it) => Some(Span::new(it.piece()?, declaration(db, it.piece()?).name()?.range)),
        Type::Array(array) | Type::BindingArray(array) => struct_name(db, &array.element),
        Type::Pointer(pointer) => struct_name(db, &pointer.store),
        _ => None,
    }
}

fn of_variable(unit: &Unit<'_>, variable: &Variable) -> Description {
    let Unit { db, piece, tree, .. } = *unit;
    let code = |id: ExprId| source::code(db, piece, tree[id].range);
    let template: Vec<_> = tree[variable.template].iter().copied().map(code).collect();
    let mut signature = match variable.kind {
        VariableKind::Const => "const".into(),
        VariableKind::Override => "override".into(),
        VariableKind::Let => "let".into(),
        VariableKind::Var if template.is_empty() => "var".into(),
        VariableKind::Var => format!("var<{}>", template.join(", ")),
    };
    signature.extend([" ", tree.name(variable.name).text]);
    let (ty, value) = unit.facts().declared(variable.name);
    let shown = variable.ty.map(code).or_else(|| (!ty.is_unknown()).then(|| ty.to_string()));
    signature.extend(shown.map(|ty| format!(": {ty}")));
    let is_constant = matches!(variable.kind, VariableKind::Const | VariableKind::Override);
    signature
        .extend(value.or_else(|| variable.initializer.map(code)).filter(|_| is_constant).map(|it| format!(" = {it}")));
    Description { signature, type_declaration: struct_name(db, &ty), ..Description::default() }
}

fn of_field(db: &dyn Db, owner: Piece, index: usize) -> Description {
    let declaration = declaration(db, owner);
    let field = &fields(declaration)[index];
    let is_member = matches!(declaration.kind, DeclarationKind::Struct { .. });
    Description {
        signature: source::attributes(db, owner, field.attributes) + &source::field(db, owner, field),
        docs: source::comment(db, Span::new(owner, field.range)),
        notes: condition_note(&Scope::of(db, owner.file(db)).decide(&field.condition)),
        layouts: if is_member { check::layouts(db, owner) } else { Vec::new() },
        member: is_member.then(|| declaration.tree.name(field.name).text.into()),
        type_declaration: struct_name(db, &facts(db, owner).declared(field.name).0),
        ..Description::default()
    }
}

fn of_item(db: &dyn Db, piece: Piece) -> Option<Description> {
    let declaration = declaration(db, piece);
    let name = declaration.name()?;
    let mut description = Description::default();
    match &declaration.kind {
        DeclarationKind::Variable(variable) => description = of_variable(&Unit::of(db, piece)?, variable),
        DeclarationKind::Alias { name: id, ty } => {
            description.signature = format!("alias {} = {}", name.text, source::expression(db, piece, *ty));
            description.type_declaration = struct_name(db, &facts(db, piece).declared(*id).0);
        }
        DeclarationKind::Function(function) => {
            let parameter = |it: &_| source::field(db, piece, it);
            let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
            let header = |list: String| format!("fn {}({list}){}", name.text, source::result(db, piece));
            description.signature = header(parameters.join(", "));
            if description.signature.len() > MAX_LINE_WIDTH && !parameters.is_empty() {
                description.signature = header(format!("\n    {},\n", parameters.join(",\n    ")));
            }
            description.type_declaration =
                function.result.and_then(|result| struct_name(db, &facts(db, piece).ty(result)));
        }
        _ => {
            description.signature = format!("struct {}", name.text);
            description.type_declaration = Some(Span::new(piece, name.range));
        }
    }
    description.signature.insert_str(0, &source::attributes(db, piece, declaration.attributes));
    description.docs = source::comment(db, piece.whole(db));
    description.notes = condition_note(condition_of(db, piece));
    if !matches!(declaration.kind, DeclarationKind::Function(_)) {
        description.layouts = check::layouts(db, piece);
    }
    Some(description)
}

fn of_builtin(function: &Function, chosen: Option<usize>) -> Description {
    let all = function.overloads();
    let shown = chosen.and_then(|index| all.get(index..=index)).unwrap_or(&all[..all.len().min(MAX_OVERLOADS)]);
    let lines: Vec<_> = shown.iter().map(|overload| format!("fn {}{overload}", function.name)).collect();
    let mut notes: Vec<_> = shown.iter().map(|it| it.legend()).filter(|it| !it.is_empty()).map(|it| it + ".").collect();
    notes.dedup();
    if shown.len() < all.len() {
        notes.push(format!("It has {} in all.", crate::base::text::counted(all.len(), "overload")));
    }
    Description {
        signature: lines.join("\n"),
        docs: Some(function.description.into()),
        notes,
        ..Description::default()
    }
}
