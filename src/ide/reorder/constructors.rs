//! Finds all that fills a struct by position, and moves its arguments or says why that cannot be done for certain.
//!
//! It reads tokens, so that it also sees inactive branches and macros' definitions.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{Reordering, permute};
use crate::base::db::{Db, File, Location};
use crate::base::syntax::TokenClass;
use crate::base::text::TextRange;
use crate::ide::navigation::{self, Name};
use crate::ide::outline::{self, Item};
use crate::ide::tokens::{self, Token};
use crate::ide::trial::{Edits, describe};
use crate::languages::{Role, SymbolKind, registry};

const ALIAS_WORDS: [&str; 5] = ["alias", "typealias", "typedef", "using", "as"];
/// What gives a value's bytes another type.
const CASTS: [&str; 2] = ["bit_cast", "reinterpret"];

/// One of the files that can see the struct.
pub(super) struct Code<'db> {
    db: &'db dyn Db,
    file: File,
    /// Without comments.
    tokens: Vec<Token<'db>>,
    items: Vec<Item>,
    names: OnceCell<Vec<Name>>,
}

pub(super) fn edits(db: &dyn Db, roots: &[File], reordering: &Reordering) -> Result<Edits, String> {
    let mut seen = FxHashSet::default();
    let files = roots.iter().flat_map(|root| navigation::texts_of(db, *root)).filter(|file| seen.insert(*file));
    let all: Vec<_> = files.map(|file| Code::new(db, file)).collect();
    let holders = holders(&all, &reordering.item.name);
    let mut edits = Vec::new();
    for code in &all {
        if registry::of_file(db, code.file).is_some_and(|front_end| front_end.notation().has_initializer_lists) {
            code.require_no_list_or_cast(&holders)?;
        }
        for at in code.uses(reordering)? {
            edits.extend(code.move_arguments(at, &reordering.order)?);
        }
    }
    Ok(edits)
}

/// The struct's name, and those of the types that hold it, derive from it or stand for it, at any remove.
fn holders<'a>(all: &'a [Code<'_>], name: &'a str) -> FxHashSet<&'a str> {
    let is_type = |item: &&Item| matches!(item.kind, SymbolKind::Struct | SymbolKind::Type);
    let types_of = |code: &'a Code<'_>| {
        let types = outline::flatten(&code.items).into_iter().map(|(item, _)| item).filter(is_type);
        types.map(|item| (item.name.as_str(), code.within(item.range)))
    };
    let mut types: Vec<_> = all.iter().flat_map(types_of).collect();
    let mut found = FxHashSet::from_iter([name]);
    while let Some(at) = types.iter().position(|(_, inside)| inside.iter().any(|token| found.contains(token.text))) {
        found.insert(types.swap_remove(at).0);
    }
    found
}

impl<'db> Code<'db> {
    pub(super) fn new(db: &'db dyn Db, file: File) -> Self {
        let mut tokens = tokens::all(db, file);
        tokens.retain(|token| !token.is_comment());
        Self { db, file, tokens, items: outline::items(db, file), names: OnceCell::new() }
    }

    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn within(&self, range: TextRange) -> &[Token<'db>] {
        let position = |offset| self.tokens.partition_point(|token| token.range.start() < offset);
        &self.tokens[position(range.start())..position(range.end())]
    }

    /// The tokens before `at` in its statement or declaration.
    fn lead_up(&self, at: usize) -> &[Token<'db>] {
        let start = self.tokens[..at].iter().rposition(|token| matches!(token.text, ";" | "{" | "}"));
        &self.tokens[start.map_or(0, |end| end + 1)..at]
    }

    fn refuse<T>(&self, at: usize, what: &str) -> Result<T, String> {
        Err(format!("{what} on {}", describe(self.db, Location { file: self.file, range: self.tokens[at].range })))
    }

    /// Those that touch `range`.
    fn names(&self, range: TextRange) -> &[Name] {
        let all = self.names.get_or_init(|| navigation::names(self.db, self.file, self.file.source(self.db).whole()));
        let from = &all[all.partition_point(|name| name.place.range.end() < range.start())..];
        &from[..from.partition_point(|name| name.place.range.start() <= range.end())]
    }

    /// The positions of the tokens that name the struct, its declaration aside.
    fn uses(&self, reordering: &Reordering) -> Result<Vec<usize>, String> {
        let (db, item) = (self.db, &reordering.item);
        let is_home = |file: File| file.real_path(db) == reordering.file.real_path(db);
        let is_declaration = |place: Location| is_home(place.file) && place.range == item.name_range;
        // A name that resolves to nothing, as in an inactive branch, may be the struct's.
        let is_namesake = |token: &Token<'_>| {
            let names = self.names(token.range).iter().filter(|name| name.place.range == token.range);
            let declared: Vec<_> = names.filter_map(|name| name.symbol.declaration?.locate(db)).collect();
            !declared.is_empty() && !declared.into_iter().any(is_declaration)
        };
        let mut uses = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let is_inside = is_home(self.file) && item.range.contains_range(token.range);
            let is_named = token.text == item.name && !is_declaration(Location { file: self.file, range: token.range });
            if is_inside && token.text == "__init" {
                return self.refuse(at, "it has a constructor of its own");
            } else if is_named && !is_namesake(token) || is_inside && token.text == "This" {
                uses.push(at);
            }
        }
        Ok(uses)
    }

    /// The position after the generic arguments that start at `at`, if any do.
    fn after_angles(&self, at: usize) -> usize {
        let mut depth = 0;
        let closes = |next: &usize| {
            depth += [("<", 1), (">", -1), (">>", -2)].iter().find(|it| it.0 == self.text(*next)).map_or(0, |it| it.1);
            depth <= 0
        };
        if self.text(at) == "<" { (at..self.tokens.len()).find(closes).map_or(at, |closer| closer + 1) } else { at }
    }

    /// Whether the token lies in a macro's definition, or in the arguments of a macro.
    fn is_in_macro(&self, at: usize) -> bool {
        let source = self.file.source(self.db);
        let text_of = |line| &source.text()[source.line(line)];
        let mut line = source.line_of(self.tokens[at].range.start());
        while line > 0 && text_of(line - 1).ends_with('\\') {
            line -= 1;
        }
        let is_definition =
            text_of(line).trim_start().strip_prefix('#').is_some_and(|it| it.trim_start().starts_with("define"));
        let first = at - self.lead_up(at).len();
        let is_open_call = |name: usize| {
            self.text(name + 1) == "(" && tokens::closer_of(&self.tokens, name + 1).is_some_and(|closer| closer > at)
        };
        let is_macro =
            |name: usize| self.names(self.tokens[name].range).iter().any(|it| it.symbol.kind == SymbolKind::Macro);
        is_definition || (first..at).any(|name| is_open_call(name) && is_macro(name))
    }

    /// The edits for the use of the struct's name at `at`.
    fn move_arguments(&self, at: usize, order: &[usize]) -> Result<Edits, String> {
        let lead_up = self.lead_up(at);
        let has = |words: &[&str]| lead_up.iter().any(|token| words.contains(&token.text));
        let is_imported = has(&["import", "#import"]);
        if !is_imported && has(&ALIAS_WORDS) || is_imported && self.text(at + 1) == "as" {
            return self.refuse(at, "it gets another name");
        } else if has(&["struct", "class"]) && has(&[":"]) || has(&["extension"]) {
            return self.refuse(at, "it is derived from or extended");
        } else if has(&CASTS) {
            return self.refuse(at, "its bytes are taken for another type");
        } else if self.is_in_macro(at) {
            return self.refuse(at, "a macro uses it");
        }
        let opener = self.after_angles(at + 1);
        let Some(closer) = tokens::closer_of(&self.tokens, opener).filter(|_| self.text(opener) == "(") else {
            return Ok(Vec::new());
        };
        let inside = &self.tokens[opener + 1..closer];
        let arguments = split_at_commas(inside);
        if arguments.is_empty() {
            return Ok(Vec::new());
        }
        // WGSL's conditionals are single tokens, and C's start with one.
        if arguments.len() != order.len() || inside.iter().any(|token| token.text.starts_with('#')) {
            return self.refuse(at, "its constructor does not plainly list each member");
        }
        let has_effects = |argument: &TextRange| self.may_have_effects(*argument);
        let varying = arguments.iter().filter(|argument| has_effects(argument) || !self.is_constant(**argument));
        if varying.count() > 1 && arguments.iter().any(has_effects) {
            return self.refuse(at, "the order of its constructor's arguments may matter");
        }
        Ok(permute(self.db, self.file, &arguments, order))
    }

    /// Whether evaluating the expression may change anything.
    pub(super) fn may_have_effects(&self, expression: TextRange) -> bool {
        let Some(notation) = registry::of_file(self.db, self.file).map(|it| it.notation()) else { return true };
        let has_effects = |name: &Name| match name.symbol.kind {
            SymbolKind::Macro | SymbolKind::Method => true,
            SymbolKind::Function => name.symbol.declaration.is_some() || (notation.has_side_effects)(&name.symbol.name),
            _ => name.role == Role::Write,
        };
        let assigns = |token: &Token<'_>| {
            let is_assignment = token.text.ends_with('=') && !matches!(token.text, "==" | "!=" | "<=" | ">=");
            is_assignment || matches!(token.text, "++" | "--")
        };
        self.names(expression).iter().any(has_effects) || self.within(expression).iter().any(assigns)
    }

    /// Whether no effect can change an expression's value.
    fn is_constant(&self, range: TextRange) -> bool {
        let is_fixed = |name: &Name| {
            matches!(
                name.symbol.kind,
                SymbolKind::Constant | SymbolKind::EnumMember | SymbolKind::Type | SymbolKind::Struct
            ) || name.symbol.declaration.is_none()
        };
        let names = self.names(range);
        let mut words =
            self.within(range).iter().filter(|it| it.class.is_none() && it.text.starts_with(tokens::is_in_word));
        words.all(|word| names.iter().any(|name| name.place.range == word.range && is_fixed(name)))
    }

    /// An initializer list does not name its type, and a flat one fills the structs inside that type too. So does a cast.
    fn require_no_list_or_cast(&self, holders: &FxHashSet<&str>) -> Result<(), String> {
        let mut at = 1;
        while at < self.tokens.len() {
            let is_cast = self.text(at - 1) == "(" && holders.contains(self.text(at)) && self.text(at + 1) == ")";
            let operand = self.tokens.get(at + 2).filter(|next| next.class != Some(TokenClass::Number));
            if is_cast && operand.is_some_and(|next| next.text == "(" || next.text.starts_with(tokens::is_in_word)) {
                return self.refuse(at, "something is cast to it member by member");
            }
            if self.text(at) == "{" && matches!(self.text(at - 1), "=" | "return" | "(" | "," | "?") {
                let closer = tokens::closer_of(&self.tokens, at).unwrap_or(self.tokens.len());
                let is_all_zero = self.tokens[at + 1..closer].iter().all(|it| matches!(it.text, "0" | "{" | "}" | ","));
                if !is_all_zero && !self.states_another_type(at, holders) {
                    return self.refuse(at, "an initializer list may fill it");
                }
                // A list inside this one is of a type that this one's holds, unless it is a function's argument.
                if !self.tokens[at..closer].windows(2).any(|pair| pair[0].text == "(" && pair[1].text == "{") {
                    at = closer;
                }
            }
            at += 1;
        }
        Ok(())
    }

    /// Whether the list at `at` is a variable's value or a function's result, whose type is none of `holders`.
    fn states_another_type(&self, at: usize, holders: &FxHashSet<&str>) -> bool {
        let declaration = match self.text(at - 1) {
            "=" => {
                let lead_up = self.lead_up(at - 1);
                let name_end = lead_up.iter().position(|token| token.text == "[").unwrap_or(lead_up.len());
                match lead_up[..name_end] {
                    [.., ty, _]
                        if ty.text == ">"
                            || ty.text.starts_with(tokens::is_in_word) && !matches!(ty.text, "else" | "do") =>
                    {
                        lead_up
                    }
                    _ => return false,
                }
            }
            "return" => match outline::enclosing(&self.items, self.tokens[at].range).last() {
                Some(function) => {
                    let whole = self.within(function.range);
                    &whole[..whole.iter().position(|token| token.text == "{").unwrap_or(0)]
                }
                None => return false,
            },
            _ => return false,
        };
        let hides_a_type = |name: &Name| matches!(name.symbol.kind, SymbolKind::Macro | SymbolKind::TypeParameter);
        let (Some(first), Some(last)) = (declaration.first(), declaration.last()) else { return false };
        !declaration.iter().any(|token| holders.contains(token.text) || token.text == "This")
            && !self
                .names(first.range.cover(last.range))
                .iter()
                .any(|name| hides_a_type(name) && !self.is_a_length(name))
    }

    fn is_a_length(&self, name: &Name) -> bool {
        let at = self.tokens.partition_point(|token| token.range.start() < name.place.range.start());
        at > 0 && self.text(at - 1) == "["
    }
}

fn split_at_commas(tokens: &[Token<'_>]) -> Vec<TextRange> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        depth == 0 && token.text == ","
    });
    parts.filter_map(|part| Some(part.first()?.range.cover(part.last()?.range))).collect()
}
