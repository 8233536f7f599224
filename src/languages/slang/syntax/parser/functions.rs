//! Functions and their kin: constructors, subscripts, properties and accessors.

use super::declarations::Header;
use super::*;

impl Parser<'_> {
    /// From the end of the name on.
    pub(super) fn traditional_function(&mut self, mut header: Header, name: &Name, result: ExprId) -> DeclId {
        let is_operator = name.text.starts_with(|c: char| c.is_ascii_punctuation() && c != '_');
        let kind = if is_operator { FunctionKind::Operator } else { FunctionKind::Ordinary };
        let mut function = self.signature(&mut header, kind, false);
        function.result = Some(result);
        self.semantics(&mut header.modifiers);
        self.finish_function(header, name, function)
    }

    /// `func name(parameters) -> Result`
    pub(super) fn modern_function(&mut self, mut header: Header) -> DeclId {
        self.bump();
        let name = self.name();
        let mut function = self.signature(&mut header, FunctionKind::Ordinary, true);
        function.result = self.eat(Kind::Arrow).then(|| self.ty());
        self.finish_function(header, &name, function)
    }

    pub(super) fn constructor(&mut self, mut header: Header) -> DeclId {
        let name = self.bump().name();
        let function = self.signature(&mut header, FunctionKind::Constructor, false);
        self.finish_function(header, &name, function)
    }

    /// `__func_extension fwd_diff(f)(parameters) -> Result { }` is not judged.
    pub(super) fn function_extension(&mut self, mut header: Header) -> DeclId {
        let name = self.bump().name();
        self.generic_parameters(&mut header);
        self.forbid_defaults(&header);
        self.name();
        self.skip_group(Kind::OpenParen);
        self.signature(&mut header, FunctionKind::Ordinary, true);
        if self.eat(Kind::Arrow) {
            self.ty();
        }
        self.where_clauses(&mut header);
        if !self.eat(Kind::Semicolon) {
            self.skip_group(Kind::OpenBrace);
        }
        self.declare(header, &name, DeclKind::Other)
    }

    pub(super) fn subscript(&mut self, mut header: Header) -> DeclId {
        let name = self.bump().name();
        let mut function = self.signature(&mut header, FunctionKind::Subscript, false);
        if self.at_braces() {
            let message = "a subscript needs the type of its result, as in `__subscript(int index) -> float`";
            self.cursor.report(SYNTAX, name.loc, message);
        } else {
            self.expect(Kind::Arrow);
            function.result = Some(self.ty());
        }
        self.where_clauses(&mut header);
        self.end_header(&mut header);
        function.accessors = self.accessors();
        self.declare(header, &name, DeclKind::Function(function))
    }

    pub(super) fn property(&mut self, mut header: Header) -> DeclId {
        self.bump();
        let (name, ty) = if self.at_modern_variable() {
            let name = self.name();
            self.expect(Kind::Colon);
            (name, self.ty())
        } else {
            let ty = self.ty();
            self.declarator(ty, false)
        };
        self.end_header(&mut header);
        let accessors = self.accessors();
        self.declare(header, &name, DeclKind::Property { ty, accessors })
    }

    fn accessors(&mut self) -> List<DeclId> {
        if !self.at_braces() {
            self.semicolon();
            return List::default();
        }
        self.braced_declarations(|parser, list| {
            _ = parser.recovering(list, &mut |parser, list| list.extend(parser.accessor()))
        })
    }

    fn accessor(&mut self) -> Option<DeclId> {
        let header = self.header();
        let kind = match self.word() {
            "get" => FunctionKind::Getter,
            "set" => FunctionKind::Setter,
            "ref" => FunctionKind::RefAccessor,
            _ => {
                self.expected("`get`, `set` or `ref`");
                return None;
            }
        };
        let name = self.bump().name();
        let parameters = if self.at(Kind::OpenParen) { self.parameters(true) } else { List::default() };
        Some(self.finish_function(header, &name, Function::new(kind, parameters)))
    }

    fn signature(&mut self, header: &mut Header, kind: FunctionKind, is_modern: bool) -> Function {
        self.generic_parameters(header);
        let mut function = Function::new(kind, self.parameters(is_modern));
        function.throws = self.eat_word("throws").then(|| self.ty());
        function
    }

    fn at_modern_variable(&self) -> bool {
        self.at(Kind::Word) && matches!(self.nth(1).kind, Kind::Colon | Kind::Comma | Kind::CloseParen)
    }

    pub(super) fn parameters(&mut self, is_modern: bool) -> List<DeclId> {
        self.expect(Kind::OpenParen);
        if self.nth(1).kind == Kind::CloseParen {
            self.eat_word("void");
        }
        self.separated(Kind::CloseParen, |parser| parser.parameter(is_modern))
    }

    pub(super) fn parameter(&mut self, is_modern: bool) -> DeclId {
        let mut header = self.header();
        let (name, variable) = if is_modern && self.at_modern_variable() {
            self.modern_variable(&mut header, false)
        } else {
            let ty = self.ty();
            let (name, ty) = self.declarator(ty, true);
            (name, self.variable_tail(&mut header, Some(ty), false))
        };
        self.declare(header, &name, DeclKind::Parameter(variable))
    }

    fn finish_function(&mut self, mut header: Header, name: &Name, mut function: Function) -> DeclId {
        self.where_clauses(&mut header);
        self.end_header(&mut header);
        if self.at(Kind::Semicolon) && matches!(self.nth(1).kind, Kind::OpenBrace | Kind::Body) {
            let semicolon = self.bump().loc;
            self.cursor.report(SYNTAX, semicolon, "remove this `;`, which cuts the function off from its body");
        }
        if !self.at_braces() {
            if !self.eat(Kind::Semicolon) {
                self.expected("`;` or the function's body");
            }
        } else if self.is_in_body {
            function.body = Some(FunctionBody::Parsed(self.block()));
        } else {
            function.body = Some(FunctionBody::Late(BodyId(self.out.bodies.len() as u32)));
            let tokens = self.body_tokens();
            self.out.bodies.push(LateBody { function: DeclId(self.out.ast.decls.len() as u32), tokens });
        }
        self.declare(header, name, DeclKind::Function(function))
    }

    fn body_tokens(&mut self) -> Arc<[Token]> {
        let start = self.position;
        self.position = self.tokens.partner(start).unwrap_or(start) + 1;
        self.tokens.slice(start, self.position).into()
    }
}

impl Function {
    fn new(kind: FunctionKind, parameters: List<DeclId>) -> Self {
        Function { kind, parameters, result: None, throws: None, body: None, accessors: List::default() }
    }
}
