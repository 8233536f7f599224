//! The build is followed, and shown.

use serde_json::json;

use crate::client::Client;
use crate::sandbox::Sandbox;
use crate::workspace::wait_for_errors;

const MESH: &str = "struct Vertex { float3 position; float3 normal; };\nStructuredBuffer<Vertex> vertices;\n";

#[test]
fn a_number_shows_what_it_rests_on() {
    let sandbox = Sandbox::new(&[("a.slang", MESH)]);
    let vertex = || sandbox.run("layout --format json a.slang").json()["structs"][0].clone();
    assert_eq!(vertex()["basis"]["assumed_absent"], json!(["-fvk-use-scalar-layout", "-fvk-use-dx-layout"]));
    sandbox.write("build.sh", "set -e\nslangc a.slang -fvk-use-scalar-layout\n");
    assert_eq!(vertex()["members"][1]["offset"], 12);
    assert_eq!(
        vertex()["basis"],
        json!({ "flags": [{ "flag": "-fvk-use-scalar-layout", "origin": "build.sh:2" }], "assumed_absent": [] })
    );
    sandbox.write("b.slang", "struct Loose { float a; };");
    assert!(sandbox.run("layout b.slang").stdout.contains("no buffer holds it"));
}

#[test]
fn init_pins_what_config_shows_and_overwrites_nothing() {
    let sandbox = Sandbox::new(&[
        ("app/a.slang", "import lib.mesh;\nstatic const int n = N;"),
        ("source/lib/mesh.slang", MESH),
        ("build.sh", "slangc app/a.slang -DN=2 -fvk-use-scalar-layout"),
        ("compile_commands.json", "[slangc"),
    ]);
    let shown = sandbox.run("config app/a.slang").stdout;
    assert!(
        ["N=2", "build.sh:1", "source", "compile_commands.json is passed over"].iter().all(|it| shown.contains(it)),
        "{shown}"
    );
    assert_eq!(sandbox.run("init").status, 0);
    let pinned = sandbox.read("shaderlens.toml");
    sandbox.write("build.sh", "");
    assert_eq!(sandbox.check("."), [""; 0], "{pinned}");
    assert!(sandbox.run("layout source/lib/mesh.slang").stdout.contains("from shaderlens.toml"), "{pinned}");
    assert_eq!((sandbox.run("init").status, sandbox.read("shaderlens.toml")), (2, pinned));
}

#[test]
fn all_variants_names_the_one_that_fails() {
    let configuration = "targets = ['spirv', 'hlsl']\n[variants.fast]\nflags = '-DFAST'\n[variants.slow]";
    let sandbox =
        Sandbox::new(&[("shaderlens.toml", configuration), ("a.slang", "#ifdef FAST\nstatic int a = b;\n#endif\n")]);
    assert_eq!(sandbox.run("check .").status, 0);
    let output = sandbox.run("check --all-variants .");
    assert!(
        output.status == 1
            && output.stdout.contains("in the variant `fast` for `hlsl`")
            && !output.stdout.contains("slow"),
        "{output:?}"
    );
}

#[test]
fn a_shared_header_is_a_shader_with_the_layouts_of_all_its_includers() {
    let sandbox = Sandbox::new(&[
        ("shared.h", "struct Push { float weights[3]; uint count; };\nstatic const int n = missing;"),
        ("a.slang", "#include \"shared.h\"\nConstantBuffer<Push> constants;"),
        ("b.slang", "#include \"shared.h\"\nStructuredBuffer<Push> items;"),
    ]);
    assert_eq!(sandbox.check("shared.h"), ["shared.h:2 error undefined-name"]);
    let structs = sandbox.run("layout --format json shared.h").json()["structs"].clone();
    let offsets: Vec<_> = structs.as_array().unwrap().iter().map(|it| it["members"][1]["offset"].clone()).collect();
    assert_eq!(offsets, [48, 12]);
    assert_eq!(structs[1]["holder"], "structured buffer `items` of b.slang");
}

#[test]
fn a_change_to_the_build_is_followed() {
    let mut client = Client::with_files(&[("a.slang", "static const int n = N;")]);
    wait_for_errors(&mut client, "a.slang", true);
    client.sandbox.write("tools/build.sh", "slangc a.slang -DN=1");
    wait_for_errors(&mut client, "a.slang", false);
    assert!(
        client.request("shaderlens/compilation", client.document("a.slang"))["text"]
            .as_str()
            .unwrap()
            .contains("build.sh:1")
    );
    client.sandbox.write("tools/build.sh", "slangc a.slang");
    wait_for_errors(&mut client, "a.slang", true);
}
