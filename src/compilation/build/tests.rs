use crate::compilation::{self, Meaning};
use crate::testing::Project;

const SCALAR: &str = "-fvk-use-scalar-layout";

/// The flags that are found for `shader`, each with its line, and "?" if they may not be all.
fn found(shader: &str, build: &[(&str, &str)]) -> String {
    let project = Project::new(&[build, &[(shader, "")]].concat());
    let compilation = compilation::of(&project.db, project.file(shader));
    let flags = compilation.flags.iter().filter(|flag| flag.meaning != Meaning::Nothing);
    let flags =
        flags.map(|flag| format!("{flag} @{}", flag.origin.describe(&project.path("")).rsplit(':').next().unwrap()));
    flags.chain((!compilation.has_command).then(|| "?".into())).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_kind_of_build_file_is_read() {
    for (name, text, line) in [
        (
            "CMakeLists.txt",
            "find_program(CC slangc)\nset(FLAGS §)\nadd_custom_command(OUTPUT o\n COMMAND ${CC} ${in} ${FLAGS} -o o DEPENDS -g)",
            2,
        ),
        ("CMakeLists.txt", "set(slangc_arguments §)\nadd_custom_command(COMMAND slangc ${in} ${slangc_arguments})", 1),
        (
            "cmake/shaders.cmake",
            "function(go in)\n  add_custom_command(COMMAND ${Vulkan_SLANGC_EXECUTABLE} ${in}\n    §)\nendfunction()",
            3,
        ),
        ("Makefile", "SLANGC ?= slangc\nFLAGS := -O2\nFLAGS += §\n%.spv: %.slang\n\t@$(SLANGC) $< $(FLAGS) -o $@\n", 3),
        ("build.sh", "for f in *.slang; do\n  \"$SDK/bin/slangc\" \"$f\" \\\n    § -o out\ndone\n", 3),
        (
            "build.bat",
            "rem slangc -fvk-use-c-layout a.slang\r\nset F=§\r\nC:\\sdk\\slangc.exe shaders\\a.slang %F%\r\n",
            2,
        ),
        (
            "meson.build",
            "slangc = find_program('slangc')\ncustom_target('a',\n  command: [slangc, '@INPUT@', '§', '-o', '@OUTPUT@'])",
            3,
        ),
        ("tools/make.py", "def go(path):\n    command = [slangc_path, path, '-o', out]\n    command.append('§')\n", 3),
        (
            "build.rs",
            "fn main() {\n    Command::new(\"slangc\")\n        .arg(path)\n        .args([\"§\", \"-o\"]).arg(out);\n}",
            4,
        ),
        ("compile_commands.json", "[\n{\"directory\": \"shaders\", \"command\": \"slangc a.slang §\"}]", 2),
        (".vscode/tasks.json", "{\"tasks\": [ // all\n{\"command\": \"slangc\", \"args\": [\"${file}\", \"§\"]}]}", 2),
        (
            "app.vcxproj",
            "<Project><CustomBuild Include=\"shaders\\a.slang\">\n<Command>slangc %(FullPath) §</Command></CustomBuild></Project>",
            2,
        ),
    ] {
        assert_eq!(
            found("shaders/a.slang", &[(name, &text.replace('§', SCALAR))]),
            format!("{SCALAR} @{line}"),
            "{name}"
        );
    }
}

#[test]
fn a_command_that_names_the_file_wins_and_others_lend_only_what_they_share() {
    let script =
        ("build.sh", "slangc a.slang -entry a -DA -fvk-use-dx-layout\nslangc b.slang -entry a -fvk-use-dx-layout");
    assert_eq!(found("a.slang", &[script]), "-entry a @1, -D A @1, -fvk-use-dx-layout @1");
    assert_eq!(found("module.slang", &[script]), "-fvk-use-dx-layout @1");
    assert_eq!(found("other/c.slang", &[("one/a.slang", ""), ("one/build.sh", script.1)]), "?");
    assert_eq!(found("a.slang", &[("third_party/x/build.sh", script.1)]), "?");
}

#[test]
fn a_command_for_direct3d_has_no_say_about_vulkan() {
    let script = "dxc a.hlsl -Zpr\ndxc a.hlsl -Zpr -spirv -fvk-use-dx-layout";
    assert_eq!(found("a.hlsl", &[("build.sh", script)]), "-Zpr @2, -fvk-use-dx-layout @2");
}

#[test]
fn a_flag_that_is_passed_only_sometimes_is_left_in_doubt() {
    let cmake = "set(F -target spirv)\nif(FAST)\n  list(APPEND F -fvk-use-scalar-layout)\nendif()\nadd_custom_command(COMMAND slangc ${x} ${F})";
    assert_eq!(found("a.slang", &[("CMakeLists.txt", cmake)]), "-target spirv @1, ?");
}

#[test]
fn the_arguments_of_the_dxc_library_are_read() {
    let host = "void compile(IDxcCompiler3* c) {
    args = { L\"-T\", profile, L\"-Zpr\" };
    if (vulkan) {
        args.push_back(L\"-spirv\");
        args.push_back(L\"-fvk-t-shift\"); args.push_back(L\"100\"); args.push_back(L\"0\");
    }
}";
    assert_eq!(found("a.hlsl", &[("src/compiler.cpp", host)]), "-Zpr @2, -fvk-t-shift 100 0 @5");
}

#[test]
fn an_item_of_visual_studio_is_a_command() {
    let project = "<Project><FxCompile Include=\"a.hlsl\"><ShaderType>Pixel</ShaderType><ShaderModel>6.5</ShaderModel>
        <AdditionalOptions>/Zpr %(AdditionalOptions)</AdditionalOptions></FxCompile></Project>";
    assert_eq!(found("a.hlsl", &[("a.vcxproj", project)]), "-T ps_6_5 @1, -Zpr @1");
}

#[test]
fn the_slang_library_is_row_major_unless_it_is_told_otherwise() {
    let host = |option: &str| format!("slang::SessionDesc desc;\n{option}\nglobal->createSession(desc, out);");
    for (option, expected) in [
        ("", "-matrix-layout-row-major @3"),
        ("desc.defaultMatrixLayoutMode = SLANG_MATRIX_LAYOUT_COLUMN_MAJOR;", "-matrix-layout-column-major @2"),
        ("target.forceGLSLScalarBufferLayout = true;", "-matrix-layout-row-major @3, -fvk-use-scalar-layout @2"),
        ("target.forceGLSLScalarBufferLayout = false;", "-matrix-layout-row-major @3"),
    ] {
        assert_eq!(found("a.slang", &[("src/main.cpp", &host(option))]), expected);
    }
    assert!(
        found("a.slang", &[("run.py", "import slangpy as spy\ndevice = spy.create_device()")]).contains("row-major @2")
    );
}

#[test]
fn stated_flags_replace_the_build_and_a_broken_file_is_passed_over() {
    let script = ("build.sh", "slangc a.slang -fvk-use-dx-layout");
    assert_eq!(found("a.slang", &[script, ("shaderlens.toml", "flags = '-O2'")]), "");
    let project = Project::new(&[script, ("a.slang", ""), ("compile_commands.json", "[{\"command\": \"slangc")]);
    assert_eq!(compilation::unreadable_build_files(&project.db, project.file("a.slang")).len(), 1);
    assert!(compilation::of(&project.db, project.file("a.slang")).has_command);
}

#[test]
fn variables_that_double_are_cut_short() {
    let script = format!("A=-g\n{}slangc a.slang {SCALAR} $A\n", "A=\"$A $A x$A$A\"\n".repeat(200));
    assert_eq!(found("a.slang", &[("build.sh", &script)]), format!("{SCALAR} @202"));
}
