//! The entry points of work graphs.

use super::stages::Signature;
use crate::languages::hlsl::syntax::ast::{Attribute, Decl, ExprKind};
use crate::languages::hlsl::types::{Object, Type};

impl Signature<'_, '_> {
    pub fn node(&mut self) {
        let launch =
            self.decl.attribute("NodeLaunch").and_then(Attribute::text).unwrap_or("broadcasting").to_ascii_lowercase();
        let (input, semantics): (_, &[&str]) = match launch.as_str() {
            "broadcasting" => {
                ("DispatchNodeInput", &["SV_DispatchThreadID", "SV_GroupID", "SV_GroupThreadID", "SV_GroupIndex"])
            }
            "coalescing" => ("GroupNodeInput", &["SV_GroupThreadID", "SV_GroupIndex"]),
            "thread" => ("ThreadNodeInput", &[]),
            _ => return self.fault(self.decl.name.loc, format!("\"{launch}\" is no way to launch a node")),
        };
        let mut has_input = false;
        for (parameter, ty) in self.parameters.clone() {
            if let Some(semantic) =
                parameter.semantic().filter(|it| !semantics.iter().any(|known| known.eq_ignore_ascii_case(&it.text)))
            {
                self.fault(semantic.loc, format!("a {launch} node has no `{}`", semantic.text));
            }
            let Some(object) = ty.innermost().as_object().filter(|object| object.class.name.contains("Node")) else {
                continue;
            };
            let name = object.class.name;
            if name.contains("NodeInput") && std::mem::replace(&mut has_input, true) {
                self.fault(parameter.loc, "a node has one input at most");
            }
            self.record(parameter, object);
            let is_foreign = if name == "EmptyNodeInput" {
                launch != "coalescing"
            } else {
                name.contains("NodeInput") && !name.contains(input)
            };
            if matches!(ty, Type::Array(..)) {
                self.fault(parameter.loc, "a node's input or output cannot be an array: use `NodeOutputArray`");
            } else if is_foreign {
                self.fault(parameter.loc, format!("a {launch} node cannot take `{name}`"));
            } else if self.checker.scalar_count(&object.element) == Some(0) {
                self.fault(parameter.loc, "a record cannot be empty");
            }
        }
    }

    fn record(&mut self, parameter: &Decl, object: &Object) {
        let is_tracked = matches!(&object.element, Type::Struct(record) if self.checker.decl(record.decl).attribute("NodeTrackRWInputSharing").is_some());
        if is_tracked && object.class.name.contains("NodeInput") && object.class.name != "RWDispatchNodeInputRecord" {
            self.fault(parameter.loc, "a record with `NodeTrackRWInputSharing` needs `RWDispatchNodeInputRecord`");
        }
        if let Some(other) = parameter.attribute("MaxRecordsSharedWith").and_then(|it| it.arguments.first())
            && let ExprKind::Path(path) = &other.kind
        {
            let is_output = |ty: &Type| ty.as_object().is_none_or(|it| it.class.name.contains("NodeOutput"));
            let name = path.last.name.text.clone();
            if name == parameter.name.text
                || !self.parameters.iter().any(|(it, ty)| it.name.text == name && is_output(ty))
            {
                self.fault(other.loc, "`MaxRecordsSharedWith` takes the name of another output");
            }
        }
    }
}
