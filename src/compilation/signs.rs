//! Signs that a `.hlsl` file is written in Slang. Some projects keep that extension and pass `-lang slang`.

use std::path::PathBuf;

use super::neighbours::{files_under, neighbourhood};
use crate::base::config::Family;
use crate::base::db::{Db, File};

/// Only the start of a file is read, since this runs again at each keystroke.
const MAX_READ_BYTES: usize = 32 * 1024;
/// How many of a project's `.hlsl` files are read, and how many of them must have a sign to speak for the others.
const MAX_SAMPLED_FILES: usize = 32;
const MIN_SIGNED_FILES: usize = 3;

/// Starts of lines that DXC cannot parse.
const SLANG_LINES: [&str; 9] = [
    "__generic",
    "__include ",
    "__init(",
    "__subscript(",
    "[mutating]",
    "[ForceInline]",
    "[Differentiable]",
    "associatedtype ",
    "typealias ",
];

fn is_slang_line(line: &str) -> bool {
    // A keyword and one name, and then a certain mark: a line of a comment does not look so.
    let declares = |keyword: &str, marks: &[char]| {
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.');
        line.strip_prefix(keyword).is_some_and(|rest| rest.trim_start_matches(is_in_name).starts_with(marks))
    };
    SLANG_LINES.iter().any(|start| line.starts_with(start))
        || declares("func ", &['(', '<'])
        || ["import ", "module ", "implementing "].iter().any(|keyword| declares(keyword, &[';']))
}

/// A file that asks which compiler reads it is meant for several.
#[salsa::tracked(returns(copy))]
fn has_sign(db: &dyn Db, file: File) -> bool {
    let text = file.text(db);
    let mut lines = text[..text.floor_char_boundary(MAX_READ_BYTES)].lines().map(str::trim_ascii_start);
    let is_test = |line: &str| (line.starts_with("#if") || line.starts_with("#el")) && line.contains("SLANG");
    lines.find(|line| is_slang_line(line) || is_test(line)).is_some_and(is_slang_line)
}

/// Many files of such a project are plain enough to have no sign, so a quarter of them speaks for all.
#[salsa::tracked(returns(copy))]
fn is_common_under(db: &dyn Db, folder: PathBuf, _: ()) -> bool {
    let is_hlsl = |path: &&PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hlsl"));
    let all: Vec<_> = files_under(db, &folder).iter().filter(is_hlsl).collect();
    let sample = all.iter().step_by(all.len().div_ceil(MAX_SAMPLED_FILES).max(1));
    let signed = sample.clone().filter(|path| has_sign(db, db.file(path, Family::C))).count();
    signed >= MIN_SIGNED_FILES && 4 * signed >= sample.len()
}

/// By its own text, or by that of the other `.hlsl` files of its project.
pub(super) fn is_written_in_slang(db: &dyn Db, file: File) -> bool {
    has_sign(db, file) || is_common_under(db, neighbourhood(db, file).into(), ())
}

#[cfg(test)]
mod tests {
    use crate::base::config::Compiler::{Dxc, Slangc};
    use crate::testing::Project;

    const PLAIN: &str = "/*\nimport this first\n*/ float f() { return 1; }";
    const SLANG: &str = "func g(int x) -> int { return x; }";
    const FOR_BOTH: &str = "#ifdef __SLANG__\n[mutating]\n#endif\nvoid h() {}";

    #[test]
    fn slang_in_a_file_or_in_many_around_it_chooses_slangc() {
        let compiler = |texts: &[&str]| {
            let files: Vec<_> =
                ["a.hlsl", "b.hlsl", "c.hlsl", "d.hlsl"].into_iter().zip(texts.iter().copied()).collect();
            let project = Project::new(&files);
            crate::compilation::compiler_for(&project.db, project.file("a.hlsl"))
        };
        assert_eq!([&[PLAIN], &[SLANG], &[FOR_BOTH]].map(|texts| compiler(texts)), [Dxc, Slangc, Dxc]);
        assert_eq!(compiler(&[PLAIN, SLANG]), Dxc);
        assert_eq!(compiler(&[PLAIN, SLANG, SLANG, SLANG]), Slangc);
    }
}
