//! Runs the manual's examples.
//!
//! A fence with `title="NAME"` writes that file into its page's folder, which also holds `examples/`. In a `console`
//! fence each `$ shaderlens` line is run there, and must print the lines below it; `...` stands for any lines.

use std::path::PathBuf;

use crate::sandbox::{Sandbox, repository};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    ignore::Walk::new(repository().join(folder))
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|path| path.is_file())
}

fn pages() -> Vec<PathBuf> {
    let docs = files_in("docs").filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| repository().join(name))).collect()
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

#[test]
fn examples_print_what_the_manual_says() {
    let (mut runs, mut faults) = (0, Vec::new());
    for page in pages() {
        let sandbox = Sandbox::new(&[]);
        for path in files_in("examples") {
            sandbox.write(path.strip_prefix(repository()).unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        }
        let text = std::fs::read_to_string(&page).unwrap();
        for (info, body) in text.split("\n```").skip(1).step_by(2).filter_map(|fence| fence.split_once('\n')) {
            if let Some((_, title)) = info.split_once("title=") {
                sandbox.write(title.trim_matches('"'), format!("{body}\n"));
            }
            for example in format!("\n{body}").split("\n$ shaderlens ").skip(1).filter(|_| info == "console") {
                let (arguments, expected) = example.split_once('\n').unwrap_or((example, ""));
                let output = sandbox.run(arguments);
                let found = output.stdout + &output.stderr;
                if !matches(&lines(expected), &lines(&found)) {
                    faults.push(format!("{}: shaderlens {arguments}\n{found}", page.display()));
                }
                runs += 1;
            }
        }
    }
    assert!(runs > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split("\n```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_page_of_rules_is_current() {
    let page = std::fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    let is_current = page == Sandbox::new(&[]).run("explain --markdown").stdout;
    assert!(is_current, "run `cargo run -- explain --markdown > docs/rules.md`");
}

/// An annotated test fails on any diagnostic that it does not name, so each also holds inputs that raise none.
#[test]
fn every_rule_is_named_by_a_test() {
    let is_test = |path: &PathBuf| path.strip_prefix(repository()).unwrap().to_str().unwrap().contains("test");
    let files = files_in("src").chain(files_in("tests")).filter(is_test);
    let tests: String = files.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let words: std::collections::HashSet<_> = tests.split(|it: char| !it.is_alphanumeric() && it != '-').collect();
    let listing = Sandbox::new(&[]).run("explain").stdout;
    let codes: Vec<_> = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(codes.len() > 100);
    assert_eq!(codes.into_iter().filter(|code| !words.contains(code)).collect::<Vec<_>>(), [""; 0]);
}
