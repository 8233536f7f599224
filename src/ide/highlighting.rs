//! What each token is, for an editor to colour.

use super::{navigation, tokens};
use crate::base::db::{Db, File, par_map_at_once};
use crate::base::syntax::TokenClass;
use crate::base::text::{TextRange, TextSize};
use crate::languages::{Role, SymbolKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Token(TokenClass),
    Name { kind: SymbolKind, role: Role, is_built_in: bool },
}

/// A longer range is shared among the cores.
const MAX_UNSHARED_BYTES: u32 = 64 << 10;
/// Each part costs a front end a look at every declaration, so there are few.
const PARTS: u32 = 4;

/// In order, not overlapping, and each on one line.
pub fn highlights(db: &dyn Db, file: File, within: TextRange) -> Vec<(TextRange, Class)> {
    if u32::from(within.len()) > MAX_UNSHARED_BYTES { in_parts(db, file, within) } else { touching(db, file, within) }
}

fn in_parts(db: &dyn Db, file: File, within: TextRange) -> Vec<(TextRange, Class)> {
    let length = u32::from(within.len());
    let source = file.source(db);
    let line_start = |offset| source.line(source.line_of(offset)).start().max(within.start());
    let start = |part: u32| line_start(within.start() + TextSize::new(length / PARTS * part));
    let end = |part: u32| if part + 1 == PARTS { within.end() } else { start(part + 1) };
    let parts: Vec<_> = (0..PARTS).map(|part| TextRange::new(start(part), end(part))).collect();
    let mut all: Vec<(TextRange, Class)> = Vec::new();
    for part in par_map_at_once(db, &parts, |db, &part| touching(db, file, part)) {
        // A token at the seam touches both parts.
        let reached = all.last().map(|(range, _)| range.end()).unwrap_or_default();
        all.extend(part.into_iter().skip_while(|(range, _)| range.start() < reached));
    }
    all
}

fn touching(db: &dyn Db, file: File, within: TextRange) -> Vec<(TextRange, Class)> {
    let class_of = |name: navigation::Name| {
        let (kind, is_built_in) = (name.symbol.kind, name.symbol.declaration.is_none());
        (name.place.range, Class::Name { kind, role: name.role, is_built_in })
    };
    let mut found: Vec<_> = navigation::names(db, file, within).into_iter().map(class_of).collect();
    let tokens = tokens::within(db, file, within);
    found.extend(tokens.iter().filter_map(|token| Some((token.range, Class::Token(token.class?)))));
    found.retain(|(range, _)| !range.is_empty());
    found.sort_by_key(|(range, _)| range.start());
    found.dedup_by(|(later, _), (earlier, _)| later.start() < earlier.end());
    let source = file.source(db);
    let by_line = |(range, class): (TextRange, Class)| {
        let lines = source.text()[range].split(['\r', '\n']).scan(range.start(), |start, line| {
            let part = TextRange::at(*start, TextSize::of(line));
            *start = part.end() + TextSize::new(1);
            Some(part)
        });
        lines.filter(|part| !part.is_empty()).map(move |part| (part, class))
    };
    found.into_iter().flat_map(by_line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn parts_join_into_the_whole() {
        let c = "#define TWICE(x) (x * 2)\r\n/* a\r\nb\nc */ float half_of(float gain) {\nreturn TWICE(gain) / 4;\n}\n";
        let wgsl = "const gain = 2;\n/* a\r\nb\nc */ fn half_of(x: f32) -> f32 {\nreturn x * gain / 4;\n}\n";
        for (name, text) in [("a.hlsl", c), ("a.slang", c), ("a.frag", c), ("a.wgsl", wgsl)] {
            for padding in (0..200).step_by(20) {
                let project = Project::new(&[(name, &format!("{text}{}", "\n".repeat(padding)))]);
                let (db, file) = (&project.db, project.file(name));
                let whole = touching(db, file, file.source(db).whole());
                assert!(whole.len() > 10);
                assert_eq!(in_parts(db, file, file.source(db).whole()), whole, "{name} {padding}");
            }
        }
    }
}
