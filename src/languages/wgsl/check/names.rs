//! What a name means: a local, else a module's declaration, else something predeclared.

use smallvec::SmallVec;

use super::checker::Checker;
use super::effects::{Role, Root};
use super::expressions::{Operand, Phase, View};
use super::meaning::{Meaning, Signature, meaning};
use super::{name_span, one_of};
use crate::base::db::Piece;
use crate::languages::wgsl::builtins::{Extension, Function};
use crate::languages::wgsl::consts::Value;
use crate::languages::wgsl::module::{Resolution, condition_of};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{DeclarationKind, ExprId, ExprKind, Name, Path};
use crate::languages::wgsl::syntax::declaration;
use crate::languages::wgsl::types::{Access, AddressSpace, Generator, Predeclared, Scalar, TexelFormat, Type};

#[derive(Default)]
pub(super) enum Named<'db> {
    #[default]
    Unknown,
    Value(Operand),
    Type(Type),
    /// Without a template list, which a constructor can infer.
    Generator(Generator),
    /// It has no piece if flags choose among several with this signature.
    Function(Option<Piece>, &'db Signature),
    Builtin(&'static Function),
    AddressSpace(AddressSpace),
    Access(Access),
    TexelFormat(TexelFormat),
}

impl Named<'_> {
    fn phrase(&self) -> &'static str {
        match self {
            Self::Unknown | Self::Value(_) => "a value",
            Self::Type(_) | Self::Generator(_) => "a type",
            Self::Function(..) => "a function",
            Self::Builtin(_) => "a built-in function",
            Self::AddressSpace(_) => "an address space",
            Self::Access(_) => "an access mode",
            Self::TexelFormat(_) => "a texel format",
        }
    }
}

impl<'db> Checker<'db> {
    /// Any expression, whatever kind of thing it stands for.
    pub(super) fn named(&mut self, id: ExprId) -> Named<'db> {
        let ExprKind::Path(path) = &self.tree[id].kind else {
            let operand = self.expression(id);
            return if operand.ty.is_unknown() { Named::Unknown } else { Named::Value(operand) };
        };
        if path.template.is_empty() {
            return self.resolve(id, path);
        }
        let named = self.resolve(id, path);
        match named {
            Named::Generator(generator) => Named::Type(self.instantiate(generator, id, path)),
            Named::Builtin(function) if function.marks.takes_template => named,
            Named::Unknown => {
                let arguments = &self.tree[path.template];
                self.silently(|this| arguments.iter().for_each(|&argument| _ = this.named(argument)));
                Named::Unknown
            }
            _ => {
                let message =
                    format!("`{}` is {}, which takes no template list", self.tree.name(path.name).text, named.phrase());
                self.fail(INVALID_TEMPLATE, self.range(id), message)
            }
        }
    }

    /// Reports that `id` stands for `named` where `wanted` is needed.
    pub(super) fn wrong_kind<T: Default>(&mut self, id: ExprId, named: &Named<'_>, wanted: &str) -> T {
        if !matches!(named, Named::Unknown) {
            let subject = self.quoted(id).unwrap_or_else(|| "this".into());
            self.error(WRONG_KIND_OF_NAME, self.range(id), format!("{subject} is {}, not {wanted}", named.phrase()));
        }
        T::default()
    }

    /// The last name of a path or a member access, in backticks.
    pub(super) fn quoted(&self, id: ExprId) -> Option<String> {
        match self.tree[id].kind {
            ExprKind::Path(Path { name, .. }) | ExprKind::Member { name, .. } => {
                Some(format!("`{}`", self.tree.name(name).text))
            }
            _ => None,
        }
    }

    pub(super) fn address_space(&mut self, id: ExprId) -> Option<AddressSpace> {
        match self.named(id) {
            Named::AddressSpace(space) => Some(space),
            other => self.wrong_kind(id, &other, "an address space"),
        }
    }

    pub(super) fn access_mode(&mut self, id: ExprId) -> Option<Access> {
        match self.named(id) {
            Named::Access(access) => Some(access),
            Named::Generator(Generator::Atomic) => {
                self.needs_naga(self.range(id), "atomic");
                Some(Access::Atomic)
            }
            other => self.wrong_kind(id, &other, &one_of(&["read", "write", "read_write"])),
        }
    }

    fn resolve(&mut self, id: ExprId, path: &Path) -> Named<'db> {
        let name = self.tree.name(path.name);
        let mut locals = SmallVec::new();
        if path.qualifiers.is_empty() && self.is_in_body && self.locals.lookup(name.text, &self.under, &mut locals) {
            return self.local(id, &locals);
        }
        let is_unhidden = path.qualifiers.is_empty() && locals.is_empty() && !self.scope.may_hide_predeclared;
        if is_unhidden && let Some(predeclared) = self.predeclared(name) {
            return predeclared;
        }
        match self.scope.resolve(self.piece, self.tree, path, &self.under) {
            Resolution::Missing if !locals.is_empty() && Function::named(name.text).is_none() => {
                self.local(id, &locals)
            }
            Resolution::Item(item) if !locals.is_empty() => {
                self.effects.refer_to(item);
                Named::Unknown
            }
            _ if !locals.is_empty() => Named::Unknown,
            Resolution::Item(item) => self.items(id, &[item]),
            Resolution::Several(items) => self.items(id, &items),
            Resolution::Missing => self.predeclared(name).unwrap_or_else(|| self.borrowed(id, path)),
            Resolution::Unknown => Named::Unknown,
            Resolution::Failed(diagnostic) => {
                self.report(*diagnostic);
                Named::Unknown
            }
        }
    }

    /// `candidates` are the locals that the name may mean, under one setting of the flags or another.
    fn local(&mut self, id: ExprId, candidates: &[u32]) -> Named<'db> {
        let [index] = *candidates else {
            let mut operands = candidates.iter().map(|&index| &self.locals.all[index as usize].operand);
            let first = operands.next().cloned().unwrap_or_default();
            let shared = operands.fold(first, Operand::shared_with);
            return if shared.ty.is_unknown() { Named::Unknown } else { Named::Value(shared) };
        };
        self.effects.set_role(id, Role::Local(index));
        if let Some((_, jump)) = self.locals.bypassed.iter().find(|(skipped, _)| skipped.contains(&index)) {
            let message =
                format!("this `continue` jumps over the declaration of `{}`", self.locals.all[index as usize].name);
            let diagnostic = self.diagnostic(MISPLACED_JUMP, jump.range, message);
            self.report(diagnostic.related(self.span_of(id), "the `continuing` block uses it here"));
        }
        let operand = &self.locals.all[index as usize].operand;
        if operand.ty.is_unknown() { Named::Unknown } else { Named::Value(operand.clone()) }
    }

    /// `items` are the declarations that the name may mean, under one setting of the flags or another.
    fn items(&mut self, id: ExprId, items: &[Piece]) -> Named<'db> {
        items.iter().for_each(|&item| self.effects.refer_to(item));
        let (db, Some(&first)) = (self.db, items.first()) else { return Named::Unknown };
        if !self.is_in_body && matches!(declaration(db, first).kind, DeclarationKind::Function(_)) {
            let message = format!("the function {} cannot be used outside a body", self.quoted(id).unwrap_or_default());
            return self.fail(INVALID_CALL, self.range(id), message);
        }
        self.joins_variants |= !self.under.is_always() && !condition_of(db, first).is_always();
        let own = meaning(db, first);
        let only = (items.len() == 1).then_some(first);
        let shared =
            only.is_none().then(|| items.iter().fold(own.clone(), |so_far, &it| so_far.shared_with(meaning(db, it))));
        match (shared.as_ref().unwrap_or(own), own) {
            (Meaning::Type(ty), _) => Named::Type(ty.clone()),
            (Meaning::Const(ty, value), _) => Named::Value(Operand::new(ty.clone(), Phase::Const, value.clone())),
            (Meaning::Override { ty, .. }, _) => Named::Value(Operand::new(ty.clone(), Phase::Override, None)),
            (Meaning::Variable(_), _) if !self.is_in_body => {
                let message =
                    format!("the variable {} has no value outside a body", self.quoted(id).unwrap_or_default());
                let diagnostic = self.diagnostic(NOT_CONSTANT, self.range(id), message);
                self.report(diagnostic.related(name_span(db, first), "make it a `const` or an `override`"));
                Named::Unknown
            }
            (Meaning::Variable(global), _) => {
                only.into_iter().for_each(|variable| self.note_variable(variable, self.range(id)));
                self.effects.set_role(
                    id,
                    Role::Global { is_mutable: global.access != Access::Read && global.space != AddressSpace::Unknown },
                );
                let view = View::new(global.space, global.access);
                Named::Value(Operand::reference(global.ty.clone(), view, only.map(Root::Global)))
            }
            (Meaning::Function(_), Meaning::Function(signature)) => Named::Function(only, signature),
            _ => Named::Unknown,
        }
    }

    /// A name that is neither in scope nor predeclared.
    fn borrowed(&mut self, id: ExprId, path: &Path) -> Named<'db> {
        let borrowed = self.scope.borrow(self.tree.name(path.name).text);
        if borrowed.is_empty() {
            self.undefined(path);
        }
        self.items(id, &borrowed)
    }

    fn predeclared(&mut self, name: Name<'_>) -> Option<Named<'db>> {
        let Some(predeclared) = Predeclared::named(name.text) else {
            return Function::named(name.text).map(Named::Builtin);
        };
        if predeclared.is_native() {
            self.needs_naga(name.range, name.text);
        }
        Some(match *predeclared {
            Predeclared::Type(ref ty) => {
                if ty.leaf() == Some(Scalar::F16) {
                    self.needs_extension(Extension::F16, name.range, name.text);
                }
                Named::Type(ty.clone())
            }
            Predeclared::Generator(generator) => Named::Generator(generator),
            Predeclared::AddressSpace(space) => Named::AddressSpace(space),
            Predeclared::Access(access) => Named::Access(access),
            Predeclared::TexelFormat(format) => Named::TexelFormat(format),
            Predeclared::Constant(value) => Named::Value(Operand::constant(Type::U32, Value::Int(value.into()))),
        })
    }

    fn undefined(&mut self, path: &Path) {
        let name = self.tree.name(path.name);
        if name.text.is_empty() || self.locals.may_have_lost_some || self.environment.may_have(name.text) {
            return;
        }
        let is_naga = self.environment.is_naga;
        let types = Predeclared::all().filter(|(_, it)| is_naga || !it.is_native()).map(|(name, _)| name);
        let functions = Function::all().filter(|it| is_naga || !it.marks.is_native).map(|it| it.name);
        let candidates: Vec<&str> =
            self.locals.names().chain(types.chain(functions).map(|name| -> &str { name })).collect();
        let diagnostic = self.scope.undefined(self.span(name.range), name.text, candidates.into_iter());
        diagnostic.into_iter().for_each(|diagnostic| self.report(diagnostic));
    }
}
