//! Structs, interfaces, enums and extensions.

use rustc_hash::FxHashSet;

use crate::languages::slang::check::{Checker, rules};
use crate::languages::slang::syntax::ast::{AggregateKind, ExprId};
use crate::languages::slang::types::{Def, Kind, Scalar, Ty};

impl Checker<'_> {
    pub(super) fn aggregate(&mut self, def: Def, kind: AggregateKind, bases: &[ExprId]) {
        let model = self.model;
        self.enter_header(def);
        for (index, &expr) in bases.iter().enumerate() {
            let base = self.ty(expr);
            if base.is_silent() {
                continue;
            }
            if model.is_existential(&base) {
                if kind != AggregateKind::Interface {
                    self.conformance(def, expr, &base);
                } else if self.derives_from(&base, def) {
                    self.error(
                        rules::CIRCULAR_DEFINITION,
                        "E39999",
                        self.loc(expr),
                        format!("`{}` would derive from itself", model.name(def)),
                    );
                }
                continue;
            }
            let is_struct = matches!(model.aggregate_kind(&base), Some(AggregateKind::Struct | AggregateKind::Class));
            let (code, rule) = match kind {
                AggregateKind::Interface => ("E30810", "an interface derives only from interfaces"),
                AggregateKind::Enum | AggregateKind::ScopedEnum => match base.as_scalar() {
                    _ if index > 0 => ("E30821", "an enum's integer type comes first, before its interfaces"),
                    Some(scalar) if !scalar.is_float() => continue,
                    None if base.is_abstract() => continue,
                    _ => ("E32000", "an enum is held in an integer type"),
                },
                _ if !is_struct => ("E30811", "a struct derives only from a struct and from interfaces"),
                _ if model.language_version(def) >= 2026 && kind == AggregateKind::Struct => {
                    ("E30811", "since Slang 2026 a struct derives only from interfaces")
                }
                _ if index > 0 => ("E30820", "a base struct comes first, and there is at most one"),
                _ => continue,
            };
            self.error(
                rules::INVALID_BASE,
                code,
                self.loc(expr),
                format!("`{}` cannot stand here: {rule}", self.show(&base)),
            );
        }
    }

    /// By what the types themselves declare, since an extension may close a circle.
    fn derives_from(&self, ty: &Ty, ancestor: Def) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(ty.def()), FxHashSet::default());
        while let Some(def) = pending.pop() {
            if seen.insert(def) {
                pending.extend(self.model.bases(def).iter().filter_map(Ty::def));
            }
        }
        seen.contains(&ancestor)
    }

    pub(super) fn extension(&mut self, def: Def, target: ExprId, bases: &[ExprId]) {
        let model = self.model;
        self.enter_header(def);
        let ty = self.ty(target);
        if model.is_existential(&ty) {
            let name = self.show(&ty);
            let message = format!(
                "an interface cannot be extended: write `extension<T : {name}> T` to extend the types that conform to it"
            );
            self.error(rules::INVALID_BASE, "E30852", self.loc(target), message);
            return;
        }
        let constraints = model.bounds(def);
        for parameter in model.decl(def).generic_parameters().iter().map(|&id| def.sibling(id)) {
            let own = Ty::new(Kind::Param(parameter));
            let is_inferred = ty.mentions(&own)
                || constraints
                    .iter()
                    .any(|bound| bound.bound.mentions(&own) || bound.subject == own && bound.bound.is_generic());
            let may_be_dropped = matches!(ty.kind(), Kind::Matrix(..) | Kind::Pointer(..))
                || ty.def().is_some_and(|def| def.is_library());
            if !is_inferred && !ty.is_vague() && !may_be_dropped && !model.is_pack(parameter) {
                let name = &model.decl(parameter).name;
                let message =
                    format!("`{}` does not occur in `{}`, so nothing tells what it is", name.text, self.show(&ty));
                self.error(rules::INVALID_GENERIC, "E30855", name.loc, message);
            }
        }
        for &expr in bases {
            match self.ty(expr) {
                base if model.is_existential(&base) => self.conformance(def, expr, &base),
                base if base.is_silent() => {}
                base => {
                    _ = self.error(
                        rules::INVALID_BASE,
                        "E30813",
                        self.loc(expr),
                        format!("an extension adds only interfaces, and `{}` is none", self.show(&base)),
                    )
                }
            }
        }
    }

    pub(super) fn enum_case(&mut self, def: Def, value: Option<ExprId>) {
        let Some(expr) = value else { return };
        let value = self.value(expr);
        if self.model.enum_tag(&value.ty).is_none() {
            let tag = self.model.enum_tag(&self.model.type_of(def));
            self.coerce(&value, &tag.unwrap_or(Ty::scalar(Scalar::Int)));
        }
        self.constant_argument(expr, value.constant, "the value of a case");
    }
}
