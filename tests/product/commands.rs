//! The command line: output, exit status and refusals.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::samples::{SLANG, SPIRV, WGSL};
use crate::sandbox::{Sandbox, finish};

const BROKEN: &str = "/* é😀 */ const a = gone;\n";
const IGNORED: &str =
    "[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main([[vk::binding(1)]] uniform float scale) {}\n";

#[test]
fn each_command_has_its_own_help() {
    let sandbox = Sandbox::new(&[]);
    let overview = sandbox.run("--help").stdout;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split_once("  ")).collect();
    assert!(commands.len() > 10, "{overview}");
    for (name, about) in commands.into_iter().filter(|(name, _)| !["", "help"].contains(name)) {
        let help = sandbox.run(&format!("{name} --help")).stdout;
        assert!(help.starts_with(about.trim()), "{help}");
    }
}

#[test]
fn json_counts_characters_from_one() {
    let output = Sandbox::new(&[("a.wgsl", BROKEN)]).run("check --format json ./a.wgsl");
    let found = &output.json()["diagnostics"][0];
    let place = ["file", "line", "column", "end_line", "end_column", "code"].map(|key| &found[key]);
    assert_eq!((output.status, json!(place)), (1, json!(["./a.wgsl", 1, 20, 1, 24, "undefined-name"])));
}

#[test]
fn people_get_a_snippet_and_colour_only_on_request() {
    let sandbox = Sandbox::new(&[("a.wgsl", BROKEN)]);
    let output = sandbox.run("check a.wgsl");
    assert!(output.stdout.starts_with("error[undefined-name]") && output.stdout.contains("a.wgsl:1:20"), "{output:?}");
    assert!(output.stdout.contains("^^^^") && !output.stdout.contains('\u{1b}'));
    assert_eq!(output.stderr, "checked 1 file: 1 error, 0 warnings\n");
    for (variables, is_coloured) in [(&["CLICOLOR_FORCE"][..], true), (&["CLICOLOR_FORCE", "NO_COLOR"], false)] {
        let mut command = sandbox.command("check a.wgsl");
        command.envs(variables.iter().map(|name| (name, "1")));
        assert_eq!(finish(command, "").stdout.contains('\u{1b}'), is_coloured);
    }
}

#[test]
fn a_job_that_cannot_be_done_names_the_cause() {
    let sandbox = Sandbox::new(&[("a.wgsl", WGSL), ("notes.txt", ""), ("folder.wgsl/a.wgsl", WGSL)]);
    for (arguments, cause) in [
        ("check gone.wgsl", "no such file"),
        ("check notes.txt", "--language"),
        ("check -", "--language"),
        ("check --frobnicate a.wgsl", "--frobnicate"),
        ("check --deny undefined-nam a.wgsl", "did you mean `undefined-name`"),
        ("check --target-env vulkan9 a.wgsl", "vulkan9"),
        ("check --variant big a.wgsl", "no variant `big`"),
        ("layout folder.wgsl", "it is a folder"),
        ("layout a.wgsl Lihgt", "did you mean `Light`"),
        ("explain nothing-like-it", "no rule"),
    ] {
        let output = sandbox.run(arguments);
        assert!(output.status == 2 && output.stderr.contains(cause), "{arguments}: {output:?}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let sandbox = Sandbox::new(&[]);
    std::fs::File::create(sandbox.root.join("a.wgsl")).unwrap().set_len(33 << 20).unwrap();
    let output = sandbox.run("check a.wgsl");
    assert!(output.status == 2 && output.stderr.contains("limit of 32 MiB"), "{output:?}");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let text: String = (0..1200).map(|index| format!("const a{index} = gone;\n")).collect();
    let found = Sandbox::new(&[("a.wgsl", &text)]).check("a.wgsl");
    assert_eq!((found.len(), found[0].as_str()), (1001, "a.wgsl:1 info limit-exceeded"));
}

#[test]
fn a_truncated_binary_is_an_error_in_the_input() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("a.spv", [0x0723_0203_u32, 0x1_0000, 0, 9, 0, 0x2_0011].map(u32::to_le_bytes).concat());
    for arguments in ["check a.spv", "disassemble a.spv"] {
        let output = sandbox.run(arguments);
        assert!(output.status == 1 && (output.stdout + &output.stderr).contains("truncated"), "{arguments}");
    }
}

#[test]
fn an_error_in_a_binary_shows_its_instruction() {
    let header = [0x0723_0203_u32, 0x1_0000, 0, 3, 0];
    let (shader, linkage, model) = ([0x2_0011, 1], [0x2_0011, 5], [0x3_000e, 0, 1]);
    let (float, vector_of_one) = ([0x3_0016, 1, 32], [0x4_0017, 2, 1, 1]);
    let words = [&header[..], &shader, &linkage, &model, &float, &vector_of_one].concat();
    let sandbox = Sandbox::new(&[]);
    sandbox.write("a.spv", words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    assert!(sandbox.run("check a.spv").stdout.contains("= OpTypeVector"));
    let found = sandbox.run("check --format json a.spv").json()["diagnostics"][0].take();
    let line = found["line"].as_u64().unwrap() as usize;
    assert!(sandbox.run("disassemble a.spv").stdout.lines().nth(line - 1).unwrap().contains("OpTypeVector"));
    assert_eq!(found["byte_offset"], 60);
}

#[test]
fn rules_are_denied_and_allowed_by_either_code() {
    let sandbox = Sandbox::new(&[("a.slang", IGNORED)]);
    assert_eq!(sandbox.check("a.slang"), ["a.slang:2 warning binding-ignored"]);
    for code in ["38010", "E38010", "binding-ignored"] {
        assert_eq!(sandbox.run(&format!("check --deny {code} a.slang")).status, 1);
        assert_eq!(sandbox.check(&format!("--allow {code} a.slang")), [""; 0]);
    }
}

#[test]
fn a_comment_silences_one_rule_on_one_line() {
    let text = "\
const a = gone; // shaderlens: allow(undefined-name)
const b = gone;
// shaderlens: allow(syntax, undefined-name)
const c = gone;
const d = gone; // shaderlens: allow(syntax)
";
    assert_eq!(
        Sandbox::new(&[("a.wgsl", text)]).check("a.wgsl"),
        ["a.wgsl:2 error undefined-name", "a.wgsl:5 error undefined-name"]
    );
}

#[test]
fn a_folder_is_checked_without_what_is_ignored() {
    let sandbox = Sandbox::new(&[
        ("src/b.wgsl", BROKEN),
        ("src/deep/a.slang", SLANG),
        ("src/c.spvasm", SPIRV),
        ("built/a.wgsl", BROKEN),
        ("vendor/a.wgsl", BROKEN),
        (".gitignore", "built/"),
        ("shaderlens.toml", "exclude = ['vendor']"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", sandbox.root.join("src/deep/loop")).unwrap();
    assert_eq!(sandbox.check("."), ["src/b.wgsl:1 error undefined-name"]);
    assert_eq!(sandbox.run("check .").stderr, "checked 3 files: 1 error, 0 warnings\n");
}

#[test]
fn standard_input_takes_its_language_from_a_flag_or_a_name() {
    let sandbox = Sandbox::new(&[]);
    for (flag, name) in [("--language wgsl", "<stdin>"), ("--stdin-path a.wgsl", "a.wgsl")] {
        let output = finish(sandbox.command(&format!("check --format json {flag} -")), BROKEN);
        assert_eq!(output.json()["diagnostics"][0]["file"], name);
    }
    assert_eq!(finish(sandbox.command("fmt --language wgsl -"), "const  a=1 ;").stdout, "const a = 1;\n");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new(&[]);
    let output = finish(
        {
            let mut command = sandbox.command("explain --markdown");
            command.stdout(writer);
            command
        },
        "",
    );
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn watching_checks_again_after_a_change() {
    let sandbox = Sandbox::new(&[("a.wgsl", WGSL)]);
    let mut child = sandbox.command("check --watch .").spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "checked 1 file: 0 errors, 0 warnings");
    assert_eq!(lines.next().unwrap(), "watching for changes");
    sandbox.write("new/b.wgsl", BROKEN);
    assert!(lines.any(|line| line == "checked 2 files: 1 error, 0 warnings"));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn sarif_names_rules_places_and_fixes() {
    let sandbox = Sandbox::new(&[("my é/a.wgsl", "const colour = 1;\nconst b = color;\n")]);
    let log = sandbox.run("check --format sarif .").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "undefined-name");
    let region = json!({ "startLine": 2, "startColumn": 11, "endLine": 2, "endColumn": 16 });
    let place =
        json!({ "artifactLocation": { "uri": "my%20%C3%A9/a.wgsl", "uriBaseId": "SRCROOT" }, "region": region });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], "colour");
}

#[test]
fn github_annotations_name_places_from_the_top_of_the_checkout() {
    let sandbox = Sandbox::new(&[("gpu/50%, é.wgsl", "const colour = 1;\nconst b = color;\n")]);
    let mut command = sandbox.command("check --format github .");
    command.current_dir(sandbox.root.join("gpu")).env("GITHUB_WORKSPACE", &sandbox.root);
    let output = crate::sandbox::finish(command, "");
    let start =
        "::error file=gpu/50%25%2C é.wgsl,line=2,endLine=2,col=11,endColumn=16,title=shaderlens undefined-name::";
    assert!(output.stdout.starts_with(start) && output.stdout.contains("%0Ahelp: "), "{output:?}");
    assert_eq!((output.status, output.stdout.lines().count()), (1, 1));
}

#[test]
fn every_language_has_layouts_and_bindings() {
    for (name, text, size, binding) in [("a.wgsl", WGSL, 32, 1), ("a.slang", SLANG, 32, 0), ("a.spvasm", SPIRV, 28, 1)]
    {
        let sandbox = Sandbox::new(&[(name, text)]);
        let light = sandbox.run(&format!("layout --format json {name} Light")).json()["structs"][0].take();
        assert_eq!((&light["members"][1]["name"], &light["members"][1]["offset"]), (&json!("colour"), &json!(16)));
        assert!(light["size"].as_u64() >= Some(size), "{light}");
        let row = sandbox.run(&format!("bindings --format json {name}")).json()["bindings"][0].take();
        assert_eq!(json!([row["name"], row["set"], row["binding"]]), json!(["light", 0, binding]));
    }
}

#[test]
fn the_byte_map_shortens_long_arrays() {
    let output = Sandbox::new(&[("a.wgsl", "struct S { a: f32, b: array<vec4f, 1000000> }")]).run("layout a.wgsl");
    assert!(output.stdout.contains("[a             ]░░░░") && output.stdout.contains("b[3..1000000]"), "{output:?}");
    assert!(output.stdout.lines().count() < 20);
}

#[test]
fn names_stay_text_in_svg() {
    let text = SPIRV.replace("\"colour\"", "\"<script>&\"");
    let image = Sandbox::new(&[("a.spvasm", &text)]).run("layout --format svg a.spvasm").stdout;
    assert!(
        image.starts_with("<svg") && image.contains("&lt;script&gt;&amp;") && !image.contains("<script"),
        "{image}"
    );
}

#[test]
fn fmt_checks_rewrites_and_spares() {
    let sandbox = Sandbox::new(&[("a.wgsl", "\u{feff}const  a=1 ;\r\n// é\r\n"), ("broken.wgsl", "const  = ;")]);
    let checked = sandbox.run("fmt --check a.wgsl");
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "a.wgsl\n"));
    let output = sandbox.run("fmt .");
    assert!(output.status == 1 && output.stderr.contains("`broken.wgsl` is left alone"), "{output:?}");
    assert_eq!(
        [sandbox.read("a.wgsl"), sandbox.read("broken.wgsl")],
        ["\u{feff}const a = 1;\r\n// é\r\n", "const  = ;"]
    );
    assert_eq!(sandbox.run("fmt --check a.wgsl").status, 0);
}

#[test]
fn fmt_refuses_to_lose_a_byte() {
    let (sandbox, latin) = (Sandbox::new(&[]), b"const  a=1; // caf\xe9\n");
    sandbox.write("a.wgsl", latin);
    let output = sandbox.run("fmt a.wgsl");
    assert!(output.status == 2 && output.stderr.contains("not valid UTF-8"), "{output:?}");
    assert_eq!(std::fs::read(sandbox.root.join("a.wgsl")).unwrap(), latin);
}

#[test]
fn explain_schema_and_completions_print() {
    let sandbox = Sandbox::new(&[]);
    assert!(sandbox.run("explain 38010").stdout.starts_with("binding-ignored (warning, E38010"));
    assert!(sandbox.run("schema").json()["properties"]["search-paths"].is_object());
    assert!(sandbox.run("completions bash").stdout.contains("--target-env"));
}
