//! Variadic generics. A pack as a whole is unknown; its elements, and the arguments that make it up, are checked.

use super::calls::counted;
use super::facts::Target;
use super::operand::{Operand, Value};
use super::{Checker, rules};
use crate::languages::c_family::Loc;
use crate::languages::slang::resolve::Bound;
use crate::languages::slang::syntax::ast::{ConstraintKind, DeclKind, ExprId, ExprKind};
use crate::languages::slang::types::{Def, Gap, Kind, Ty, Tys};

impl Checker<'_> {
    /// `expand operand` or `each operand`.
    pub(super) fn pack_keyword(&mut self, expr: ExprId, keyword: &str, operand: ExprId) -> Ty {
        let is_expansion = keyword == "expand";
        if !is_expansion && self.expansions == 0 && self.frame.is_running {
            let message = "`each` takes one element of a pack, so it must stand inside an `expand`";
            self.error(rules::INVALID_GENERIC, "E30104", self.loc(expr), message);
        }
        self.expansions += u32::from(is_expansion);
        self.pack_elements += u32::from(!is_expansion);
        let elements_before = self.pack_elements;
        let inner = self.operand(operand, false);
        self.expansions -= u32::from(is_expansion);
        match inner {
            Operand::Value(value) if !value.ty.is_vague() && self.pack_elements == elements_before => {
                let (code, message) = match is_expansion {
                    true => {
                        ("E30105", "`expand` repeats for the elements of a pack, and there is no `each` in it".into())
                    }
                    false => ("E30103", format!("`each` needs a pack, and this is a `{}`", self.show(&value.ty))),
                };
                self.error(rules::INVALID_GENERIC, code, self.loc(operand), message)
            }
            _ if is_expansion => Ty::unknown(Gap::Pack),
            _ => self.pack_named(operand).map_or(Ty::unknown(Gap::Pack), |pack| Ty::new(Kind::Param(pack))),
        }
    }

    /// The pack `T`, if `expr` names a parameter of the type `expand each T`.
    fn pack_named(&self, expr: ExprId) -> Option<Def> {
        match (&self.ast[expr].kind, &self.last_target) {
            (ExprKind::Name(_), &Some(Target::Def(parameter))) => self.pack_of(parameter),
            _ => None,
        }
    }

    /// The pack `T` of a parameter whose type is `expand each T`, or `T`.
    fn pack_of(&self, parameter: Def) -> Option<Def> {
        let (model, ast) = (self.model, self.model.ast(parameter.unit));
        let DeclKind::Parameter(variable) = model.decl(parameter).kind else { return None };
        let mut ty = variable.ty?;
        while let ExprKind::Keyword { ref operands, .. } = ast[ty].kind {
            ty = *operands.first()?;
        }
        let ExprKind::Name(ref name) = ast[ty].kind else { return None };
        let generics = model.ancestors(parameter).flat_map(|outer| model.decl(outer).generic_parameters());
        generics.map(|&id| parameter.sibling(id)).find(|&generic| model.name(generic) == name && model.is_pack(generic))
    }

    /// The pack `T` of a function whose last parameter is `expand each T`, and its first that takes many arguments.
    fn trailing_pack(&self, function: Def) -> Option<Def> {
        let model = self.model;
        let fixed = model.signature(function).parameters.len();
        let &[last] = model.decl(function).parameters().get(fixed..)? else { return None };
        self.pack_of(function.sibling(last)).filter(|&pack| model.parent(pack) == Some(function))
    }

    /// The arguments that make up the function's pack, if none of them is a pack itself.
    fn pack_arguments<'v>(&self, function: Def, arguments: &'v [Value]) -> Option<(Def, &'v [Value])> {
        let elements = arguments.get(self.model.signature(function).parameters.len()..)?;
        let is_plain = |element: &Value| {
            !element.ty.is_vague() && !matches!(element.ty.kind(), Kind::List | Kind::NoneLiteral | Kind::NullLiteral)
        };
        Some((self.trailing_pack(function).filter(|_| elements.iter().all(is_plain))?, elements))
    }

    /// An element of the pack that lacks an interface which the pack asks for.
    pub(super) fn unmet_by_pack(&self, function: Def, arguments: &[Value]) -> Option<Bound> {
        let (pack, elements) = self.pack_arguments(function, arguments)?;
        self.unmet_by_elements(pack, &elements.iter().map(|element| element.ty.clone()).collect::<Tys>())
    }

    /// The same for the arguments in `<...>` of a type whose only pack comes last.
    pub(super) fn unmet_by_written_pack(&self, generic: Def, arguments: &[Ty]) -> Option<Bound> {
        let parameters = self.model.decl(generic).generic_parameters();
        let start = parameters.iter().position(|&id| self.model.is_pack(generic.sibling(id)))?;
        let &[pack] = &parameters[start..] else { return None };
        self.unmet_by_elements(generic.sibling(pack), arguments.get(start..)?)
    }

    fn unmet_by_elements(&self, pack: Def, elements: &[Ty]) -> Option<Bound> {
        let model = self.model;
        // A number may be converted to meet one of the library's interfaces.
        let mut bounds =
            model.bases(pack).into_iter().filter(|it| !it.is_generic() && model.library_name(it).is_none());
        bounds.find_map(|bound| {
            let subject = elements.iter().find(|ty| !model.may_conform(ty, &bound))?.clone();
            Some(Bound { kind: ConstraintKind::Conforms, subject, bound })
        })
    }

    /// `where nonempty(T)` and `where countof(T) == N`, at a call of `function`.
    pub(super) fn pack_count(&mut self, function: Def, arguments: &[Value], loc: Loc) {
        let model = self.model;
        let Some(generics) = &model.decl(function).generics else { return };
        let Some((pack, elements)) = self.pack_arguments(function, arguments) else { return };
        for clause in generics.pack_counts.iter().filter(|clause| clause.pack == *model.name(pack)) {
            let needed = match clause.count.map(|count| model.integer(function, count)) {
                None if elements.is_empty() => "at least 1 argument".to_owned(),
                Some(Some(count @ 0..)) if count != elements.len() as i64 => counted(count as usize, "argument"),
                _ => continue,
            };
            let message =
                format!("`{}` needs {needed} for `{}`, not {}", model.name(function), clause.pack, elements.len());
            self.error(rules::UNMET_CONSTRAINT, "E30440", loc, message);
        }
    }

    /// The result of `makeTuple`.
    pub(super) fn tuple_of(&self, function: Def, arguments: &[Value]) -> Option<Ty> {
        let (_, elements) = self.pack_arguments(function, arguments)?;
        Some(Ty::new(Kind::Tuple(elements.iter().map(|element| element.ty.clone()).collect())))
    }

    /// Only packs may follow a type's pack, since nothing would tell where it ends.
    pub(super) fn pack_order(&mut self, def: Def) {
        let model = self.model;
        if model.is_callable(def) || matches!(model.decl(def).kind, DeclKind::Extension { .. }) {
            return;
        }
        let parameters = model.decl(def).generic_parameters().iter().map(|&id| def.sibling(id));
        if let Some(late) = parameters.skip_while(|&it| !model.is_pack(it)).find(|&it| !model.is_pack(it)) {
            let name = &model.decl(late).name;
            let message = format!("`{}` cannot follow a pack: declare it first", name.text);
            self.error(rules::INVALID_GENERIC, "E30522", name.loc, message);
        }
    }
}
