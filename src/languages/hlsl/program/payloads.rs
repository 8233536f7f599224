//! The payloads of rays, where access qualifiers are on.

use super::{Entry, Reach};
use crate::languages::c_family::Diagnostic;
use crate::languages::hlsl::check::facts::Restricted;
use crate::languages::hlsl::rules::INVALID_MODIFIER;
use crate::languages::hlsl::syntax::ast::{Annotation, DeclId};
use crate::languages::hlsl::types::{Item, Type};
use crate::languages::hlsl::unit::Unit;
use crate::reflect::Stage;

/// DXC looks at the entry point's parameter and at its own calls of `TraceRay`, and not into its callees.
pub(super) fn check(unit: &Unit, entry: &Entry, reach: &Reach<'_>, found: &mut Vec<Diagnostic>) {
    if !unit.options.has_payload_qualifiers {
        return;
    }
    let mut checker = unit.checker();
    let own = reach.bodies.first().into_iter().flat_map(|(_, outcome)| &outcome.restricted);
    let mut payloads: Vec<_> =
        own.filter_map(|(it, loc)| if let Restricted::Payload(id) = it { Some((*id, *loc)) } else { None }).collect();
    if matches!(entry.stage, Stage::AnyHit | Stage::ClosestHit | Stage::Miss)
        && let Some(&parameter) = unit.tree[entry.function].children.first()
        && let Type::Struct(payload) = checker.value_of(&Item::plain(parameter)).ty
    {
        payloads.push((payload.decl, unit.tree[parameter].name.loc));
    }
    let is_marked = |id: DeclId| unit.tree[id].attribute("raypayload").is_some();
    for (payload, loc) in payloads.into_iter().filter(|(payload, _)| !payload.is_local()) {
        if !is_marked(payload) {
            let message = format!("the payload `{}` needs the attribute `[raypayload]`", unit.tree[payload].name.text);
            found.push(Diagnostic::new(INVALID_MODIFIER, loc, message).help("or pass `-disable-payload-qualifiers`"));
            continue;
        }
        for field in checker.fields(&Item::plain(payload)).unwrap_or_default().all {
            let (decl, ty) = (&unit.tree[field.decl], checker.value_of(&field).ty);
            let is_qualified = decl.annotations.iter().any(|it| matches!(it, Annotation::PayloadAccess { .. }));
            let fault = match matches!(&ty, Type::Struct(inner) if is_marked(inner.decl)) {
                true if is_qualified => "is a payload itself, so it takes no `read` or `write`",
                false if !is_qualified && ty.is_known() => {
                    "needs `read(...)` and `write(...)`, as it lies in a payload"
                }
                _ => continue,
            };
            found.push(Diagnostic::new(INVALID_MODIFIER, decl.name.loc, format!("`{}` {fault}", decl.name.text)));
        }
    }
}
