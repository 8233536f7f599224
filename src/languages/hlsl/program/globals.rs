//! The globals for which a target can make no code, whether or not they are used.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::db::Db;
use crate::compilation;
use crate::languages::c_family::Diagnostic;
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::reflection::{self, has_no_descriptor, is_data};
use crate::languages::hlsl::rules::{INVALID_MODIFIER, INVALID_REGISTER, UNAVAILABLE};
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind};
use crate::languages::hlsl::types::{Form, Item, Length, Numeric, Type};
use crate::languages::hlsl::unit::Unit;
use crate::reflect::layout::MatrixOrder;

pub(super) fn check(db: &dyn Db, unit: &Unit, found: &mut Vec<Diagnostic>) {
    for (member, other) in reflection::overlaps(db, unit) {
        let (name, other) = (&unit.tree[member].name, &unit.tree[other].name);
        let diagnostic =
            Diagnostic::new(INVALID_REGISTER, name.loc, format!("`{}` overlaps `{}`", name.text, other.text));
        found.push(diagnostic.related(other.loc, "it is declared here"));
    }
    // Without a command line the target is a guess.
    if !unit.options.is_whole || unit.options.lacks_headers {
        return;
    }
    check_flags(db, unit, found);
    if unit.options.is_spirv {
        let mut checker = unit.checker();
        check_builtins(unit, &mut checker, found);
        for (id, decl) in unit.tree.all() {
            let fault = checker.is_uniform(id).then(|| spirv_fault(unit, &mut checker, id)).flatten();
            found.extend(fault.map(|why| Diagnostic::new(UNAVAILABLE, decl.name.loc, format!("in SPIR-V, {why}"))));
        }
    }
}

fn check_flags(db: &dyn Db, unit: &Unit, found: &mut Vec<Diagnostic>) {
    let (flags, is_spirv) = (&compilation::of(db, unit.file).flags, unit.options.is_spirv);
    let needs_registers = is_spirv && flags.has("-fvk-bind-register");
    let needs_lengths = !is_spirv && flags.has("-flegacy-resource-reservation");
    for resource in reflection::declared(db, unit.file).iter().filter(|it| !it.is_globals()) {
        let fault = match resource.register {
            None if needs_registers && !has_no_descriptor(unit, resource.decl) => {
                "needs a `register` under `-fvk-bind-register`"
            }
            _ if needs_lengths && resource.length == Length::Unbounded => {
                "needs a length under `-flegacy-resource-reservation`"
            }
            _ => continue,
        };
        found.push(Diagnostic::new(
            INVALID_REGISTER,
            unit.tree[resource.decl].name.loc,
            format!("`{}` {fault}", resource.name),
        ));
    }
}

/// One built-in variable cannot be both an input and an output.
fn check_builtins(unit: &Unit, checker: &mut Checker<'_>, found: &mut Vec<Diagnostic>) {
    let mut directions = FxHashMap::default();
    for (id, decl) in unit.tree.all().filter(|(_, decl)| !decl.attributes.is_empty()) {
        for name in ["vk::ext_builtin_input", "vk::ext_builtin_output"] {
            if let Some(attribute) = decl.attribute(name)
                && let Some(number) = attribute.arguments.first().and_then(|it| checker.constant(&Item::plain(id), it))
                && *directions.entry(number).or_insert(name) != name
            {
                let message = format!("the built-in {number} cannot be both an input and an output");
                found.push(Diagnostic::new(INVALID_MODIFIER, attribute.name.loc.to(decl.name.loc), message));
            }
        }
    }
}

fn spirv_fault(unit: &Unit, checker: &mut Checker<'_>, id: DeclId) -> Option<&'static str> {
    let (decl, item) = (&unit.tree[id], Item::plain(id));
    let (ty, initializer) = (checker.value_of(&item).ty, decl.variable()?.initializer.as_ref());
    if decl.attribute("vk::constant_id").is_some() {
        checker.check_declaration(&item);
        let names_uniform = checker.take_summary().uses.iter().any(|used| checker.is_uniform(used.variable));
        return match () {
            () if ty.as_numeric().is_some_and(|it| it.scalar.bytes(false) == 8) => {
                Some("a specialization constant cannot have 64 bits")
            }
            () if names_uniform => Some("the default of a specialization constant must be a plain constant"),
            () => None,
        };
    }
    let is_loose = unit.tree[decl.parent].kind == DeclKind::Namespace && !has_no_descriptor(unit, id);
    let object = ty.innermost().as_object();
    let is_written_buffer = object.is_some_and(|it| it.class.is_structured() && it.class.register == Some('u'));
    let is_struct_of_objects = is_loose && object.is_none() && checker.holds_objects(&ty);
    let content = match &ty {
        Type::Object(object) if object.class.is_structured() => &object.element,
        _ => &ty,
    };
    let is_integer_columns = |part: &Type| {
        matches!(part, Type::Numeric(Numeric { scalar, form: Form::Matrix(2.., 2..), order, .. })
            if !scalar.is_float() && order.unwrap_or(unit.options.order) == MatrixOrder::ColumnMajor)
    };
    let is_buffer =
        |part: &Type| part.as_object().is_some_and(|it| it.class.is_structured() || it.class.has_section("raw"));
    Some(match () {
        () if ty == Type::String && initializer.is_none() => "a `string` needs a value",
        () if is_written_buffer && ty.depth() > ty.innermost().depth() + 1 => {
            "an array of such buffers has only one dimension"
        }
        () if is_struct_of_objects && is_data(checker, id) => {
            "a global struct cannot hold both resources and plain data"
        }
        () if is_struct_of_objects && has_part(checker, &ty, is_buffer) => "a global struct cannot hold buffers",
        () if is_loose && decl.attribute("vk::binding").is_some() && ty.is_wholly_known() && is_data(checker, id) => {
            "a global of plain data lies in `$Globals`, so it takes no `vk::binding`"
        }
        () if has_part(checker, content, is_integer_columns) => "a matrix of integers in a buffer must be `row_major`",
        () => return None,
    })
}

/// Among the type itself, its elements and its own fields, at any depth.
fn has_part(checker: &mut Checker<'_>, ty: &Type, is_wanted: impl Fn(&Type) -> bool) -> bool {
    let (mut waiting, mut seen) = (vec![ty.clone()], FxHashSet::default());
    while let Some(ty) = waiting.pop() {
        if is_wanted(ty.innermost()) {
            return true;
        }
        // One instance stands for its template, so that the search ends.
        if let Type::Struct(item) = ty.innermost()
            && seen.insert(item.decl)
        {
            let fields = checker.fields(item).unwrap_or_default();
            let own = &fields.all[fields.ends_of_bases.last().copied().unwrap_or(0)..];
            waiting.extend(own.iter().map(|field| checker.value_of(field).ty));
        }
    }
    false
}
