//! Lowers expressions and types.

use rowan::TextSize;

use super::super::ast::{BinaryOperator, Expr, ExprId, ExprKind, FloatSuffix, Literal, Path, UnaryOperator};
use super::super::literal::{BadNumber, read_number};
use super::*;

impl Lowering {
    #[inline(always)]
    fn push(&mut self, kind: ExprKind, range: TextRange) -> ExprId {
        self.tree.exprs.push(Expr { kind, range });
        Id::new(self.tree.exprs.len() - 1)
    }

    /// An error at the end of `parent` stands in for a missing expression.
    pub(super) fn required(&mut self, node: Option<Element<'_>>, parent: Element<'_>) -> ExprId {
        match node {
            Some(node) => self.expression(node),
            None => self.push(ExprKind::Error, parent.end()),
        }
    }

    /// The expression that ends `statement`. If text was skipped after it, it is only a part of what was meant.
    pub(super) fn whole_expression(&mut self, node: Option<Element<'_>>, statement: Element<'_>) -> ExprId {
        let value = self.required(node, statement);
        if self.is_broken && statement.child(Kind::Skipped).is_some() { self.of_unknown_type(value) } else { value }
    }

    /// Keeps the names in `value` alive for the editor, and its type out of the checks around it.
    fn of_unknown_type(&mut self, value: ExprId) -> ExprId {
        self.push(ExprKind::Conditional { condition: Condition::ALWAYS, value }, self.tree.exprs[value.index()].range)
    }

    pub(super) fn expressions(&mut self, list: Element<'_>) -> List<ExprId> {
        let mut items = SmallVec::<[ExprId; 4]>::new();
        for item in list.expressions() {
            items.push(self.expression(item));
        }
        let is_closed = || list.children().any(|child| matches!(child.kind, Kind::CloseParen | Kind::TemplateClose));
        if self.is_broken && (!is_closed() || list.children().any(|child| child.kind.is_error())) {
            // How many there were meant to be is not known.
            let missing = self.required(None, list);
            items.push(self.of_unknown_type(missing));
        }
        List::append(&mut self.tree.arguments, items.iter().copied())
    }

    pub(super) fn expression(&mut self, node: Element<'_>) -> ExprId {
        if self.map.is_empty() || self.map.at(node.range.start()) == self.region {
            return self.unconditional(node);
        }
        let region = self.map.around(node.range);
        let outer = std::mem::replace(&mut self.region, region);
        let value = self.unconditional(node);
        self.region = outer;
        let condition = self.map.regions.condition(region).clone();
        self.push(ExprKind::Conditional { condition, value }, node.range)
    }

    fn unconditional(&mut self, node: Element<'_>) -> ExprId {
        self.well_formed(node).unwrap_or_else(|| self.push(ExprKind::Error, node.range))
    }

    /// Each arm pushes its own node. A kind that was returned would be copied just after it was written, which stalls.
    fn well_formed(&mut self, node: Element<'_>) -> Option<ExprId> {
        let range = node.range;
        if node.kind == Kind::Path && node.only_token().is_some() {
            let path = Path { qualifiers: List::EMPTY, name: self.push_name(range), template: List::EMPTY };
            return Some(self.push(ExprKind::Path(path), range));
        }
        let mut parts = node.children();
        let first = parts.next()?;
        Some(match node.kind {
            Kind::Literal => {
                let literal = self.literal(first)?;
                self.push(ExprKind::Literal(literal), range)
            }
            Kind::Path => {
                let path = self.path(node)?;
                self.push(ExprKind::Path(path), range)
            }
            Kind::Host => {
                let rest = first.text().trim_start_matches(['#', '{']);
                let (start, name) = (first.range.end() - TextSize::of(rest), rest.split(['}', '#']).next()?);
                let name = self.push_name(TextRange::at(start, TextSize::of(name)));
                self.push(ExprKind::HostValue(name), range)
            }
            Kind::Call => {
                let callee = self.unconditional(first);
                let arguments = self.expressions(parts.next()?);
                let is_named = matches!(self.tree.exprs[callee.index()].kind, ExprKind::Path(_));
                is_named.then(|| self.push(ExprKind::Call { callee, arguments }, range))?
            }
            Kind::Parenthesized => {
                let inner = self.required(node.expressions().next(), node);
                self.push(ExprKind::Parenthesized(inner), range)
            }
            Kind::Unary => {
                let operand = self.required(parts.find(|part| part.kind.is_expression()), node);
                self.push(ExprKind::Unary { operator: unary_operator(first.kind), operand }, range)
            }
            Kind::Binary => {
                let token = parts.find(|part| part.is_token())?;
                let (operator, right) = (binary_operator(token.kind)?, parts.find(|part| part.kind.is_expression()));
                let is_mixed = self.reports_mixture(first, token, true)
                    || right.is_some_and(|right| self.reports_mixture(right, token, false));
                let (left, right) = (self.expression(first), self.required(right, node));
                let left = if is_mixed { self.of_unknown_type(left) } else { left };
                self.push(ExprKind::Binary { operator, left, right }, range)
            }
            Kind::Index => {
                let base = self.expression(first);
                let index = self.required(parts.find(|part| part.kind.is_expression()), node);
                self.push(ExprKind::Index { base, index }, range)
            }
            _ => {
                let (base, name) = (self.expression(first), self.name(node.child(Kind::Ident), node));
                self.push(ExprKind::Member { base, name }, range)
            }
        })
    }

    fn literal(&mut self, token: Element<'_>) -> Option<Literal> {
        if token.kind != Kind::Number {
            return Some(Literal::Bool(token.kind == Kind::TrueKw));
        }
        let text = token.text();
        let (rule, message) = match read_number(text) {
            Ok(Literal::Float(bits, FloatSuffix::F16)) if text.contains(['x', 'X']) => {
                return Some(Literal::Float(bits, FloatSuffix::HexadecimalF16));
            }
            Ok(literal) => return Some(literal),
            Err(BadNumber::Malformed) => (SYNTAX, format!("`{text}` is not a number")),
            Err(BadNumber::LeadingZero) => (SYNTAX, format!("`{text}` must not start with a zero")),
            Err(BadNumber::OutOfRange(ty)) => (LITERAL_OUT_OF_RANGE, format!("`{text}` is too large for {ty}")),
            Err(BadNumber::Inexact(ty)) => (LITERAL_OUT_OF_RANGE, format!("`{text}` has more digits than {ty} holds")),
        };
        self.errors.push(SyntaxError::new(rule, token.range, message));
        None
    }

    /// `None` if a segment or the end of the template list is missing.
    fn path(&mut self, node: Element<'_>) -> Option<Path> {
        let (mut segments, mut separators, mut template) = (0, 0, None);
        for part in node.children() {
            match part.kind {
                Kind::Ident | Kind::Quoted => segments += 1,
                Kind::ColonColon => separators += 1,
                Kind::Template => template = Some(part),
                _ => {}
            }
        }
        if segments == separators || template.is_some_and(|list| list.child(Kind::TemplateClose).is_none()) {
            return None;
        }
        let mut words = node.children().filter(|part| matches!(part.kind, Kind::Ident | Kind::Quoted));
        let qualifiers = self.names(words.by_ref().take(separators));
        let name = self.name(words.next(), node);
        Some(Path { qualifiers, name, template: template.map_or(List::EMPTY, |list| self.expressions(list)) })
    }

    /// WGSL gives no precedence to many pairs of operators. Reports an operand that needs parentheses.
    fn reports_mixture(&mut self, operand: Element<'_>, outer: Element<'_>, is_left: bool) -> bool {
        use Kind::*;
        let binary = Some(operand).filter(|operand| operand.kind == Binary);
        let Some(inner) = binary.and_then(|it| it.children().find(|part| part.is_token())) else { return false };
        let is_arithmetic = matches!(inner.kind, Plus | Minus | Star | Slash | Percent);
        let is_shift = matches!(inner.kind, ShiftLeft | ShiftRight);
        let continues_chain = is_left && inner.kind == outer.kind;
        let is_allowed = match outer.kind {
            And | Or | Xor => continues_chain,
            AndAnd | OrOr => continues_chain || !matches!(inner.kind, And | Or | Xor | AndAnd | OrOr),
            ShiftLeft | ShiftRight => false,
            Plus | Minus | Star | Slash | Percent => true,
            _ => is_arithmetic || is_shift,
        };
        if !is_allowed && !self.is_broken {
            let (first, second) = if is_left { (inner, outer) } else { (outer, inner) };
            let message = format!("`{}` followed by `{}` needs parentheses", first.text(), second.text());
            self.errors.push(SyntaxError::new(MIXED_OPERATORS, first.range.cover(second.range), message));
        }
        !is_allowed
    }
}

fn unary_operator(token: Kind) -> UnaryOperator {
    match token {
        Kind::Minus => UnaryOperator::Negate,
        Kind::Bang => UnaryOperator::Not,
        Kind::Tilde => UnaryOperator::Complement,
        Kind::Star => UnaryOperator::Dereference,
        _ => UnaryOperator::AddressOf,
    }
}

/// The operator of `+` and of `+=`.
pub(super) fn binary_operator(token: Kind) -> Option<BinaryOperator> {
    Some(match token {
        Kind::Plus | Kind::PlusEqual => BinaryOperator::Add,
        Kind::Minus | Kind::MinusEqual => BinaryOperator::Subtract,
        Kind::Star | Kind::StarEqual => BinaryOperator::Multiply,
        Kind::Slash | Kind::SlashEqual => BinaryOperator::Divide,
        Kind::Percent | Kind::PercentEqual => BinaryOperator::Remainder,
        Kind::And | Kind::AndEqual => BinaryOperator::And,
        Kind::Or | Kind::OrEqual => BinaryOperator::Or,
        Kind::Xor | Kind::XorEqual => BinaryOperator::Xor,
        Kind::ShiftLeft | Kind::ShiftLeftEqual => BinaryOperator::ShiftLeft,
        Kind::ShiftRight | Kind::ShiftRightEqual => BinaryOperator::ShiftRight,
        Kind::AndAnd => BinaryOperator::LogicalAnd,
        Kind::OrOr => BinaryOperator::LogicalOr,
        Kind::EqualEqual => BinaryOperator::Equal,
        Kind::NotEqual => BinaryOperator::NotEqual,
        Kind::Less => BinaryOperator::Less,
        Kind::LessEqual => BinaryOperator::LessEqual,
        Kind::Greater => BinaryOperator::Greater,
        Kind::GreaterEqual => BinaryOperator::GreaterEqual,
        _ => return None,
    })
}
