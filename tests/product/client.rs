//! A small editor that speaks to the server.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::sandbox::Sandbox;

/// Only so that a hang fails.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    pub sandbox: Sandbox,
    pub offered: Value,
    pub server: Child,
    /// The server's notifications and requests that nothing has waited for yet.
    pub heard: Vec<Value>,
    messages: Receiver<Value>,
    last_id: i64,
    /// Each open document's version and text, by name.
    documents: HashMap<String, (i32, String)>,
}

/// Those of an editor that can do everything, and has diagnostics pushed.
pub fn rich_capabilities() -> Value {
    json!({
        "textDocument": {
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "snippetSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
        },
        "experimental": { "shaderlensCopyAs": true },
    })
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|read| *read > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(BufReader::new(output.take(length))).ok()
}

impl Client {
    /// Writes the files, and opens the first.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let mut client = Self::start(Sandbox::new(files), rich_capabilities());
        client.open(files[0].0);
        client
    }

    pub fn start(sandbox: Sandbox, capabilities: Value) -> Self {
        let mut server = sandbox.command("lsp").stderr(Stdio::inherit()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let (heard, documents) = Default::default();
        let mut client = Self { sandbox, offered: Value::Null, server, heard, messages, last_id: 0, documents };
        let folders = json!([{ "uri": client.uri(""), "name": "root" }]);
        let answer = client.request("initialize", json!({ "capabilities": capabilities, "workspaceFolders": folders }));
        client.offered = answer["capabilities"].clone();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let on_disk =
            || Uri::from_file_path(self.sandbox.root.join(name)).unwrap().as_str().trim_end_matches('/').into();
        if name.contains(':') { name.into() } else { on_disk() }
    }

    pub fn name(&self, uri: &Value) -> String {
        uri.as_str().unwrap().trim_start_matches(&self.uri("")).trim_start_matches('/').into()
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.server.stdin.as_mut().unwrap().write_all(&message).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes());
    }

    #[track_caller]
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.heard.iter().position(&wanted) {
            return self.heard.remove(index);
        }
        loop {
            let Ok(message) = self.messages.recv_timeout(PATIENCE) else { panic!("only heard {:#?}", self.heard) };
            if message["method"].is_string() && !message["id"].is_null() {
                self.send_bytes(
                    json!({ "jsonrpc": "2.0", "id": message["id"], "result": null }).to_string().as_bytes(),
                );
            }
            if wanted(&message) {
                return message;
            }
            self.heard.push(message);
        }
    }

    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send_bytes(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string().as_bytes(),
        );
        let mut answer = self.wait_for(|message| message["id"] == id && message["method"].is_null());
        if answer["error"].is_null() { Ok(answer["result"].take()) } else { Err(answer["error"].take()) }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    pub fn open(&mut self, name: &str) {
        self.open_as(name, name.rsplit('.').next().unwrap(), &self.sandbox.read(name));
    }

    pub fn open_as(&mut self, name: &str, language: &str, text: &str) {
        self.documents.insert(name.into(), (1, text.into()));
        let item = json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn text(&self, name: &str) -> String {
        self.documents.get(name).map_or_else(|| self.sandbox.read(name), |(_, text)| text.clone())
    }

    fn width(&self, text: &str) -> usize {
        if self.offered["positionEncoding"] == "utf-8" { text.len() } else { text.encode_utf16().count() }
    }

    fn position(&self, before: &str) -> Value {
        json!({ "line": before.matches('\n').count(), "character": self.width(before.rsplit('\n').next().unwrap()) })
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        (start..=text.len()).find(|end| text.get(start..*end).is_some_and(|it| self.width(it) == column)).unwrap()
    }

    pub fn text_in(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[self.offset(&text, &range["start"])..self.offset(&text, &range["end"])].into()
    }

    /// A location as "name:line text".
    pub fn show(&self, location: &Value) -> String {
        let (name, range) = (self.name(&location["uri"]), &location["range"]);
        format!("{name}:{} {}", range["start"]["line"].as_u64().unwrap() + 1, self.text_in(&name, range))
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// The parameters of a request where the `|` stands in the first match of `marked`, with `more` added.
    #[track_caller]
    pub fn at(&self, name: &str, marked: &str, more: Value) -> Value {
        let text = self.text(name);
        let start = text.find(&marked.replacen('|', "", 1)).unwrap_or_else(|| panic!("no `{marked}` in {name}"));
        let position = self.position(&text[..start + marked.find('|').unwrap()]);
        let mut params = self.document(name);
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        more.as_object().into_iter().flatten().for_each(|(key, value)| params[key] = value.clone());
        params
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(name, marked, Value::Null))
    }

    /// Types `new` over the first match of `old`.
    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap_or_else(|| panic!("no `{old}` in {name}"));
        let range = json!({ "start": self.position(&text[..start]), "end": self.position(&text[..start + old.len()]) });
        self.change(name, json!({ "range": range, "text": new }), text.replacen(old, new, 1));
    }

    fn change(&mut self, name: &str, change: Value, text: String) {
        let version = self.documents[name].0 + 1;
        self.documents.insert(name.into(), (version, text));
        let document = json!({ "uri": self.uri(name), "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Applies a list of text edits, opening the document if need be.
    pub fn apply(&mut self, name: &str, edits: &Value) {
        if !self.documents.contains_key(name) {
            self.open(name);
        }
        let mut text = self.text(name);
        let place =
            |edit: &Value| self.offset(&text, &edit["range"]["start"])..self.offset(&text, &edit["range"]["end"]);
        let mut edits: Vec<_> = edits.as_array().unwrap().iter().map(|edit| (place(edit), &edit["newText"])).collect();
        edits.sort_by_key(|(place, _)| (place.start, place.end));
        for (place, new) in edits.into_iter().rev() {
            text.replace_range(place, new.as_str().unwrap());
        }
        self.change(name, json!({ "text": text }), text);
    }

    pub fn apply_to_workspace(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            self.apply(&self.name(&json!(uri)), edits);
        }
    }

    /// Pulls the document's diagnostics.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("textDocument/diagnostic", self.document(name))["items"].as_array().unwrap().clone()
    }

    /// Each error as "code text".
    pub fn errors(&mut self, name: &str) -> Vec<String> {
        let errors = self.diagnostics(name).into_iter().filter(|it| it["severity"] == 1);
        errors.map(|it| format!("{} {}", it["code"].as_str().unwrap(), self.text_in(name, &it["range"]))).collect()
    }

    /// Waits until the codes of the errors that are pushed for the document's present text are `codes`.
    #[track_caller]
    pub fn expect_pushed(&mut self, name: &str, codes: &[&str]) {
        let (uri, version) = (self.uri(name), json!(self.documents.get(name).map(|(version, _)| version)));
        let is_about =
            |message: &Value| message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri;
        self.wait_for(|message| {
            let errors =
                message["params"]["diagnostics"].as_array().into_iter().flatten().filter(|it| it["severity"] == 1);
            is_about(message) && message["params"]["version"] == version && errors.map(|it| &it["code"]).eq(codes)
        });
        self.heard.retain(|message| !is_about(message));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
