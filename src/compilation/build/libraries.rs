//! The options that host code gives Slang's library, restated as slangc's flags.

use super::code::{Lexeme, Token, statements};
use super::command::{Command, Reader, Word};
use crate::base::config::Compiler;

const ROW_MAJOR: &str = "-matrix-layout-row-major";
const COLUMN_MAJOR: &str = "-matrix-layout-column-major";

/// The names of options, in lower case and but for one without underscores, so that they hold for every language's bindings.
const OPTIONS: [(&str, &str); 13] = [
    ("slangmatrixlayoutcolumnmajor", COLUMN_MAJOR),
    ("matrixlayoutcolumn", COLUMN_MAJOR),
    ("column_major", COLUMN_MAJOR),
    ("slangmatrixlayoutrowmajor", ROW_MAJOR),
    ("matrixlayoutrow", ROW_MAJOR),
    ("forceglslscalarbufferlayout", "-fvk-use-scalar-layout"),
    ("glslforcescalarlayout", "-fvk-use-scalar-layout"),
    ("forcedxlayout", "-fvk-use-dx-layout"),
    ("forceclayout", "-fvk-use-c-layout"),
    ("vulkanbindshift", "-fvk-t-shift $ $"),
    ("vulkanbindshiftall", "-fvk-t-shift $ $"),
    ("vulkanbindglobals", "-fvk-bind-globals $ $"),
    ("slangspirv", "-target spirv"),
];
const OTHER_TARGETS: [&str; 7] =
    ["slangdxil", "slangdxbc", "slanghlsl", "slangmetal", "slangmetallib", "slangwgsl", "slangptx"];

fn plain(lexeme: &Lexeme<'_>) -> String {
    if lexeme.token == Token::Name { lexeme.text.replace('_', "").to_ascii_lowercase() } else { String::new() }
}

pub fn slang_session(reader: &Reader<'_>) -> Option<Command> {
    let statements = statements(reader);
    let find = |names: &[&str]| statements.iter().flatten().find(|lexeme| names.contains(&plain(lexeme).as_str()));
    let slangpy = find(&["slangpy"]).and(find(&["device", "createdevice", "createslangsession"]));
    let wrapper = slangpy.or_else(|| find(&["getrhi"]).and(find(&["createdevice"])));
    let start = wrapper.or_else(|| find(&["createsession"]).filter(|_| find(&["sessiondesc"]).is_some()))?.line;

    // Unlike slangc, the library makes matrices row-major. SlangPy and slang-rhi also ask for scalar layout.
    let defaults = [Some(ROW_MAJOR), wrapper.map(|_| "-fvk-use-scalar-layout")];
    let mut words: Vec<_> =
        defaults.into_iter().flatten().map(|flag| Word { text: flag.into(), line: start }).collect();
    for statement in &statements {
        let is_switched_off = statement.last().is_some_and(|last| ["false", "False"].contains(&last.text));
        for lexeme in statement.iter().filter(|_| !is_switched_off) {
            let flag = OPTIONS
                .iter()
                .find(|(name, _)| *name == plain(lexeme) || *name == lexeme.text)
                .map_or("", |(_, flag)| flag);
            words.extend(flag.split_whitespace().map(|text| Word { text: text.into(), line: lexeme.line }));
        }
    }
    let mut command = reader.command(Compiler::Slangc, start, &words);
    if find(&OTHER_TARGETS).is_some() {
        command.flags.retain(|flag| flag.name != "-target");
    }
    // Code that names both orders chooses between them when it runs. The first `ROW_MAJOR` is only the default.
    let has_both =
        words.iter().any(|word| word.text == COLUMN_MAJOR) && words[1..].iter().any(|word| word.text == ROW_MAJOR);
    let has_columns = !has_both && command.flags.iter().any(|flag| flag.name == COLUMN_MAJOR);
    command.flags.retain(|flag| flag.name != if has_columns { ROW_MAJOR } else { COLUMN_MAJOR });
    command.has_doubts |= has_both;
    Some(command)
}
