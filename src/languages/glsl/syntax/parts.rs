//! Parses the declarations of a large unit on all cores, in parts that end with a function's body.

use super::unfinished::has_open_body;
use super::{Parsed, TopLevel, parse_declarations, parse_top_level};
use crate::base::system::System;
use crate::languages::c_family::Token;
use crate::languages::c_family::source::Kind;
use crate::languages::glsl::dialect::Dialect;

/// A part has about so many, which stay in the processor's cache.
const PART_TOKENS: usize = 2048;

/// What [`parse_declarations`] gives.
pub(crate) fn parse_on_all_cores(system: &dyn System, tokens: Vec<Token>, dialect: &Dialect) -> Parsed<Vec<TopLevel>> {
    let is_worth_it = tokens.len() > 2 * PART_TOKENS && system.has_idle_core();
    let in_parts = is_worth_it.then(|| parse_in_parts(system, &tokens, PART_TOKENS, dialect)).flatten();
    in_parts.unwrap_or_else(|| parse_declarations(tokens, dialect))
}

/// `None` unless each part is sound. Recovery looks at the neighbours, and a loose statement may go on after its braces.
fn parse_in_parts(
    system: &dyn System,
    tokens: &[Token],
    part_tokens: usize,
    dialect: &Dialect,
) -> Option<Parsed<Vec<TopLevel>>> {
    let (mut parts, mut rest) = (Vec::new(), tokens);
    while let Some(gap) = rest.iter().skip(part_tokens).position(|token| token.kind == Kind::Body) {
        parts.extend(rest.split_off(..=part_tokens + gap));
    }
    parts.push(rest);
    let parse = |(): &(), part: &&[Token]| {
        let parsed = parse_top_level(part.to_vec(), dialect);
        let ends_whole = parsed.tree.last().is_none_or(|last| last.declaration.is_some());
        (parsed.is_sound() && ends_whole && !has_open_body(&parsed)).then_some(parsed.tree)
    };
    let trees: Vec<_> = system.map(&parts, || (), parse).into_iter().collect::<Option<_>>()?;
    let mut tree = Vec::with_capacity(trees.iter().map(Vec::len).sum());
    trees.into_iter().for_each(|part| tree.extend(part));
    Some(Parsed { tree, diagnostics: Vec::new(), lost_words: Default::default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::db::Db;
    use crate::languages::glsl::dialect::preprocess;
    use crate::languages::glsl::unit::open_members;
    use crate::testing::Project;

    const UNIT: &str = "struct Light { float radius ; } ; float a ( ) { return 1.0 ; }
        layout ( std140 ) uniform Params { Light light ; } params ; void b ( int n ) { } ;
        if ( true ) { } else { } const float c = 2.0 ; void d ( ) { } uniform float e ; void main ( ) { }";

    fn shown(parsed: &Parsed<Vec<TopLevel>>) -> String {
        let stretches = parsed.tree.iter().map(|part| format!("{:?} {:?}\n", part.tokens, part.declaration));
        format!("{}{:?} {:?}", stretches.collect::<String>(), parsed.diagnostics, parsed.lost_words)
    }

    #[test]
    fn parts_give_the_whole_parse_or_nothing_whichever_word_is_missing() {
        let words: Vec<&str> = UNIT.split(' ').filter(|word| !word.is_empty()).collect();
        let (mut parted, mut refused) = (0, 0);
        for missing in 0..=words.len() {
            let text = [&words[..missing], words.get(missing + 1..).unwrap_or_default()].concat().join(" ");
            let project = Project::new(&[("a.frag", &text)]);
            let (mut dialect, mut text, macros) = preprocess(&project.db, project.file("a.frag"));
            open_members(&project.db, &dialect, &macros, &mut text);
            dialect.settle();
            let Some(in_parts) = parse_in_parts(project.db.system(), &text.tokens, 1, &dialect) else {
                refused += 1;
                continue;
            };
            assert_eq!(shown(&in_parts), shown(&parse_declarations(text.tokens, &dialect)), "without word {missing}");
            parted += 1;
        }
        assert!(parted > 3 && refused > 3, "{parted} in parts, {refused} refused");
    }
}
