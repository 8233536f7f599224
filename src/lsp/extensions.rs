//! The requests beyond the standard protocol. `docs/editors.md` describes them.

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{Position, TextDocumentIdentifier, Uri};

use super::protocol::{path_of, refusal};
use super::session::Session;
use crate::base::config::{Language, Target};
use crate::base::db::{Content, Db, File, Locator};
use crate::host;
use crate::ide::{actions, bindings, compilation, gaps, layouts};
use crate::languages::registry;
use crate::reflect::StructInfo;
use crate::reflect::layout::Rules;

const MAX_ROWS: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InDocument {
    pub text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
pub struct LayoutParams {
    #[serde(flatten)]
    document: InDocument,
    position: Option<Position>,
    rules: Option<String>,
}

#[derive(Deserialize)]
pub struct ExpandParams {
    #[serde(flatten)]
    document: InDocument,
    position: Option<Position>,
}

#[derive(Deserialize)]
pub struct EmitParams {
    #[serde(flatten)]
    place: LayoutParams,
    #[serde(flatten)]
    format: host::Format,
}

#[derive(Deserialize)]
pub struct DisassembleParams {
    uri: Uri,
}

impl Session {
    fn shader(&self, document: &InDocument) -> Result<File> {
        let file = self.file(&document.text_document.uri);
        file.filter(|file| registry::of_file(&self.db, file.shaders(&self.db)[0]).is_some())
            .ok_or_else(|| refusal("This is not a shader."))
    }

    fn structs(&self, params: &LayoutParams) -> Result<Vec<StructInfo>> {
        let file = self.shader(&params.document)?;
        let parse = |name: &String| {
            Rules::named(name).ok_or_else(|| Error::invalid_params(format!("There are no rules `{name}`.")))
        };
        let rules = params.rules.as_ref().map(parse).transpose()?;
        Ok(match params.position.filter(|_| !file.is_binary(&self.db)) {
            Some(position) => {
                let (shader, offset) = file.shader_at(&self.db, self.offset(file, position));
                actions::structs_at(&self.db, shader, offset, rules)
            }
            None => layouts::structs(&self.db, file, None, rules).unwrap_or_default(),
        })
    }

    pub fn layout(&self, params: LayoutParams) -> Result<Value> {
        let (structs, mut locator) = (self.structs(&params)?, Locator::new(&self.db));
        let reports = structs.iter().map(|info| {
            let mut report = json!(layouts::report(info, |span| self.location(locator.locate(span)?)));
            let run = |(offset, size): (u64, u64)| json!({ "offset": offset, "size": size });
            report["gaps"] = info
                .layout
                .as_deref()
                .ok()
                .and_then(gaps::gaps)
                .map(|all| Value::from_iter(all.into_iter().map(run)))
                .into();
            report
        });
        let tables: Vec<_> = structs.iter().map(|info| layouts::table(info, None, MAX_ROWS)).collect();
        Ok(json!({ "structs": reports.collect::<Vec<_>>(), "text": tables.join("\n") }))
    }

    pub fn bindings(&self, params: InDocument) -> Result<Value> {
        let file = self.shader(&params)?;
        let (resources, mut locator) = (bindings::resources(&self.db, file), Locator::new(&self.db));
        let mut location = |span| self.location(locator.locate(span)?);
        let reports: Vec<_> = resources.iter().map(|row| bindings::report(&row.binding, location(row.span))).collect();
        let text = if resources.is_empty() {
            String::new()
        } else {
            bindings::table(resources.iter().map(|row| &row.binding))
        };
        Ok(json!({ "bindings": reports, "text": text }))
    }

    pub fn emit(&self, params: EmitParams) -> Result<Value> {
        let text = host::emit(&self.structs(&params.place)?, params.format);
        Ok(json!({ "text": text.map_err(|reason| refusal(format!("Nothing was copied: {reason}.")))? }))
    }

    pub fn compilation(&self, params: InDocument) -> Result<Value> {
        let report = compilation::report(&self.db, self.shader(&params)?);
        let mut answer = json!(report);
        answer["text"] = report.table().into();
        Ok(answer)
    }

    pub fn expand(&self, params: ExpandParams) -> Result<Value> {
        let file = self.shader(&params.document)?;
        let place = params.position.map(|position| file.shader_at(&self.db, self.offset(file, position)));
        let (shader, offset) = (place.map_or(file, |(shader, _)| shader), place.map(|(_, offset)| offset));
        let text =
            registry::of_file(&self.db, shader).and_then(|front_end| front_end.expansion(&self.db, shader, offset));
        Ok(json!({ "text": text.ok_or_else(|| refusal("Only Slang, HLSL and GLSL have macros to expand."))? }))
    }

    fn target_of(&self, file: File) -> Target {
        let compiled = registry::compilation_of(&self.db, file).and_then(|compilation| compilation.target());
        compiled
            .or_else(|| file.settings(&self.db).stated.iter().rev().find_map(|layer| layer.target))
            .unwrap_or_default()
    }

    pub fn variants(&self, params: InDocument) -> Result<Value> {
        let file = self.shader(&params)?;
        let (settings, target) = (file.settings(&self.db), self.target_of(file));
        let (variant, variants) = (&settings.variant, &settings.variant_names);
        Ok(json!({ "target": target, "targets": Target::ALL, "variant": variant, "variants": variants }))
    }

    pub fn disassemble(&mut self, params: DisassembleParams) -> Result<Value> {
        let path = path_of(&params.uri).ok_or_else(|| refusal("This is not a file."))?;
        let file = self.db.file(&path, Language::Spirv.family());
        self.db.reload(file);
        let disassembly = match file.content(&self.db) {
            Content::Refused(reason) => Err(reason.clone()),
            Content::Missing => Err("there is no such file".into()),
            Content::Text | Content::Binary(_) => {
                let found =
                    registry::of_file(&self.db, file).and_then(|front_end| front_end.disassemble(&self.db, file));
                found.unwrap_or_else(|| Err("it is no SPIR-V binary".into()))
            }
        };
        let text = disassembly.map_err(|reason| refusal(format!("This file cannot be disassembled: {reason}.")))?.text;
        Ok(json!({ "text": text, "diagnostics": self.diagnostics_of(&self.db, file) }))
    }
}
