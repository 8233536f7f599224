//! A temporary folder to run the program in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Sandbox {
    /// Its path has a space and an accent, so that every test meets them.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("shader léns ").tempdir().unwrap();
        let sandbox = Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder };
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderlens"));
        command.args(arguments.split_whitespace()).current_dir(&self.root);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        finish(self.command(arguments), "")
    }

    /// Each diagnostic of a `check` as "file:line severity code".
    #[track_caller]
    pub fn check(&self, arguments: &str) -> Vec<String> {
        let output = self.run(&format!("check --format json {arguments}")).json();
        let text = |value: &Value| value.as_str().unwrap().replace('\\', "/");
        let line = |it: &Value| {
            format!("{}:{} {} {}", text(&it["file"]), it["line"], text(&it["severity"]), text(&it["code"]))
        };
        output["diagnostics"].as_array().unwrap().iter().map(line).collect()
    }
}

pub fn finish(mut command: Command, input: &str) -> Output {
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
