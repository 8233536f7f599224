//! Types, where the grammar knows that one must come, and the arguments of generics.

use super::expressions::starts_operand;
use super::*;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> ExprId {
        let start = self.here();
        let mut left = self.suffixed_type();
        while self.at(Kind::Ampersand) {
            let op_loc = self.bump().loc;
            let right = self.suffixed_type();
            left = self.expr(ExprKind::Binary { op: BinaryOp::BitAnd, op_loc, left, right }, start);
        }
        left
    }

    fn suffixed_type(&mut self) -> ExprId {
        let start = self.here();
        let keywords = self.modifiers().keywords;
        let mut ty = self.simple_type();
        if !keywords.is_empty() {
            self.forbid_qualifiers(&keywords);
            ty = self.expr(ExprKind::Modified { keywords: keywords.into(), ty }, start);
        }
        loop {
            ty = self.array_suffixes(ty);
            if !self.eat(Kind::Star) {
                return ty;
            }
            ty = self.expr(ExprKind::Pointer(ty), start);
        }
    }

    fn forbid_qualifiers(&mut self, keywords: &[Name]) {
        if let Some(keyword) = keywords.iter().find(|keyword| keyword.text == "volatile")
            && self.language.dialect == Dialect::Slang
        {
            self.cursor.report(SYNTAX, keyword.loc, "`volatile` applies to a variable, and cannot be part of a type");
        }
    }

    pub(super) fn array_suffixes(&mut self, mut base: ExprId) -> ExprId {
        while self.at(Kind::OpenBracket) {
            let indices = self.array_size();
            base = self.expr(ExprKind::Index { base, indices }, self.loc(base));
        }
        base
    }

    /// `[size]` or `[]`.
    pub(super) fn array_size(&mut self) -> List<ExprId> {
        self.bump();
        let size = (!self.at(Kind::CloseBracket)).then(|| self.bracketed(Self::expression));
        self.expect(Kind::CloseBracket);
        size.into_iter().collect()
    }

    /// A name, with its generic arguments and members.
    pub(super) fn simple_type(&mut self) -> ExprId {
        self.nested(|parser| {
            let start = parser.here();
            let mut base = parser.first_of_type();
            loop {
                let kind = match parser.peek() {
                    Kind::Less => ExprKind::Generic { base, arguments: parser.generic_arguments() },
                    Kind::Dot | Kind::Scope => parser.member(base),
                    _ => return base,
                };
                base = parser.expr(kind, start);
            }
        })
    }

    fn first_of_type(&mut self) -> ExprId {
        let start = self.here();
        let kind = match self.word() {
            "" if self.at(Kind::Scope) => {
                self.bump();
                ExprKind::GlobalName(self.name().text)
            }
            "" => return self.missing("a type"),
            "expand" | "each" => {
                let keyword = self.bump().text;
                let operand = if self.at(Kind::OpenParen) { self.prefix() } else { self.suffixed_type() };
                ExprKind::Keyword { keyword, operands: [operand].into() }
            }
            "functype" => {
                let keyword = self.bump().text;
                self.expect(Kind::OpenParen);
                self.separated(Kind::CloseParen, Self::ty);
                self.expect(Kind::Arrow);
                self.ty();
                ExprKind::Opaque(keyword)
            }
            "struct" if matches!(self.nth(1).kind, Kind::OpenBrace | Kind::Body) => {
                let keyword = self.bump().text;
                self.skip_group(Kind::OpenBrace);
                ExprKind::Opaque(keyword)
            }
            word if words::is_type_operator(word) => return self.keyword_call(),
            _ => ExprKind::Name(self.bump().text),
        };
        self.expr(kind, start)
    }

    pub(super) fn type_or_value(&mut self) -> ExprId {
        if self.at_modifier() && (self.is_in_angles || self.word() != "no_diff") { self.ty() } else { self.argument() }
    }

    pub(super) fn generic_arguments(&mut self) -> List<ExprId> {
        self.angled(Self::type_or_value).into()
    }

    /// `<item, item>`
    pub(super) fn angled<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        self.expect(Kind::Less);
        let outer = std::mem::replace(&mut self.is_in_angles, true);
        let mut items = Vec::new();
        while !matches!(self.peek(), Kind::Greater | Kind::ShiftRight | Kind::End) {
            items.push(item(self));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.is_in_angles = outer;
        if self.at(Kind::ShiftRight) {
            self.greater.loc = self.here();
            self.is_split = true;
        } else {
            self.expect(Kind::Greater);
        }
        items
    }

    /// In an expression: the arguments, if the `<` after `base` opens any.
    pub(super) fn guess_generic_arguments(&mut self, base: ExprId) -> Option<List<ExprId>> {
        let name = match self.out.ast[base].kind {
            ExprKind::Name(ref name) if !self.is_local(base) => name,
            ExprKind::GlobalName(ref name) | ExprKind::Member { name: Name { text: ref name, .. }, .. } => name,
            _ => return None,
        };
        let less = self.position;
        if self.tokens.after_angles(less).is_none() || self.comparisons.contains(&less) {
            return None;
        }
        let is_known = self.meaning(name).is_generic;
        if !is_known && words::is_swizzle(name) && matches!(self.out.ast[base].kind, ExprKind::Member { .. }) {
            return None;
        }

        let (exprs, diagnostics) = (self.heights.len(), self.cursor.diagnostics.len());
        self.guesses += 1;
        let arguments = self.generic_arguments();
        // A limit that was exceeded ends every guess.
        let Some(guesses) = self.guesses.checked_sub(1) else { return Some(arguments) };
        self.guesses = guesses;
        if !self.is_failed && !starts_operand(self.peek()) && (is_known || self.look_generic(&arguments)) {
            return Some(arguments);
        }
        (self.position, self.is_split, self.is_failed) = (less, false, false);
        self.cursor.diagnostics.truncate(diagnostics);
        self.out.ast.exprs.truncate(exprs);
        self.heights.truncate(exprs);
        self.comparisons.insert(less);
        None
    }

    /// Tells `a<b, c>(d)` from `a < b || c > (d)`, when nothing is known of `a`.
    fn look_generic(&self, arguments: &[ExprId]) -> bool {
        let is_condition = |&argument: &ExprId| match self.out.ast[argument].kind {
            ExprKind::Binary { op, .. } => matches!(op, BinaryOp::And | BinaryOp::Or),
            ExprKind::Conditional { .. } | ExprKind::Literal(Literal::Float { .. }) => true,
            _ => false,
        };
        !matches!(self.peek(), Kind::Plus | Kind::Minus | Kind::Increment | Kind::Decrement)
            && !arguments.iter().any(is_condition)
    }

    /// Whether a type and then a name come next, as in a declaration.
    pub(super) fn at_type_and_name(&self) -> bool {
        let tokens = &self.tokens;
        let mut position = self.position + usize::from(self.at(Kind::Scope));
        if self.is_failed || tokens.kind(position) != Kind::Word {
            return false;
        }
        if words::is_type_operator(self.word()) {
            position = tokens.partner(position + 1).unwrap_or(position);
        }
        position += 1;
        loop {
            position = match tokens.kind(position) {
                Kind::Word => {
                    return !matches!(tokens.get(position).text.as_str(), "is" | "as")
                        || tokens.kind(position + 1) != Kind::Word;
                }
                // A member that is still being typed does not make the next line's first word a type.
                Kind::Dot | Kind::Scope
                    if tokens.kind(position + 1) == Kind::Word && !tokens.get(position + 1).starts_line() =>
                {
                    position + 2
                }
                Kind::Star => position + 1,
                Kind::OpenBracket if let Some(closer) = tokens.partner(position) => closer + 1,
                Kind::Less if let Some(after) = tokens.after_angles(position) => after,
                _ => return false,
            };
        }
    }
}
