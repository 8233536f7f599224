//! Generic parameters and `where` clauses.

use super::declarations::Header;
use super::*;

impl Parser<'_> {
    /// The `<...>` here, if there is one.
    pub(super) fn generic_parameters(&mut self, header: &mut Header) {
        if !self.at(Kind::Less) {
            return;
        }
        let parameters = self.angled(Self::generic_parameter);
        header.generics.get_or_insert_default().parameters.extend(parameters);
    }

    fn generic_parameter(&mut self) -> DeclId {
        let header = self.bare_header();
        let is_let = self.eat_word("let");
        let is_pack = self.eat_word("each");
        let is_marked_type = self.nth(1).kind == Kind::Word
            && (self.eat_word("typename") || self.eat_word("class") || self.eat_word("functype"));
        let is_lone_name = matches!(self.nth(1).kind, Kind::Colon | Kind::Comma | Kind::Greater | Kind::Equal);
        if !is_let && (is_marked_type || is_lone_name) {
            let name = self.name();
            self.learn_type(&name.text);
            let bounds = self.eat(Kind::Colon).then(|| self.ty()).into_iter().collect();
            let default = self.eat(Kind::Equal).then(|| self.ty());
            return self.declare(header, &name, DeclKind::TypeParameter { bounds, default, is_pack });
        }
        let (name, ty) = if is_let {
            (self.name(), self.eat(Kind::Colon).then(|| self.ty()))
        } else {
            let ty = self.ty();
            (self.name(), Some(ty))
        };
        let default = self.eat(Kind::Equal).then(|| self.argument());
        self.declare(header, &name, DeclKind::ValueParameter { ty, default, is_pack })
    }

    pub(super) fn forbid_defaults(&mut self, header: &Header) {
        for parameter in header.generics.iter().flat_map(|generics| &generics.parameters) {
            if let DeclKind::TypeParameter { default: Some(default), .. }
            | DeclKind::ValueParameter { default: Some(default), .. } = self.out.ast[*parameter].kind
                && self.loc(default).span.is_some()
            {
                self.cursor.report(
                    SYNTAX,
                    self.loc(default),
                    "an extension's parameter is inferred, and takes no default",
                );
            }
        }
    }

    /// `: A, B`, if it is there.
    pub(super) fn bounds(&mut self) -> List<ExprId> {
        let mut bounds = Vec::new();
        let mut separator = Kind::Colon;
        while self.eat(separator) {
            bounds.push(self.ty());
            separator = Kind::Comma;
        }
        bounds.into()
    }

    pub(super) fn where_clauses(&mut self, header: &mut Header) {
        while self.eat_word("where") {
            let is_optional = self.eat_word("optional");
            if matches!(self.word(), "nonempty" | "countof" | "__hasDiffTypeInfo")
                && self.nth(1).kind == Kind::OpenParen
            {
                let clause = self.pack_constraint().filter(|_| !is_optional);
                header.generics.get_or_insert_default().pack_counts.extend(clause);
                continue;
            }
            let subject = self.ty();
            let (kind, bounds) = match self.peek() {
                Kind::Colon => (ConstraintKind::Conforms, self.bounds()),
                Kind::EqualEqual => {
                    self.bump();
                    (ConstraintKind::Equals, [self.ty()].into())
                }
                Kind::OpenParen => {
                    let bounds = self.arguments(Kind::CloseParen);
                    self.eat_word("implicit");
                    (ConstraintKind::Converts, bounds)
                }
                _ => return self.expected("`:` or `==`"),
            };
            let constraints = bounds.iter().map(|&bound| Constraint { kind, subject, bound, is_optional });
            header.generics.get_or_insert_default().constraints.extend(constraints);
        }
    }

    /// `__hasDiffTypeInfo(T)` is not judged, so it is not kept.
    fn pack_constraint(&mut self) -> Option<PackCount> {
        let keyword = self.bump().text;
        let pack = Some(self.nth(1).text.clone()).filter(|_| self.nth(2).kind == Kind::CloseParen);
        self.skip_group(Kind::OpenParen);
        let count = (keyword == "countof").then(|| {
            self.expect(Kind::EqualEqual);
            self.argument()
        });
        pack.filter(|_| keyword != "__hasDiffTypeInfo").map(|pack| PackCount { pack, count })
    }
}
