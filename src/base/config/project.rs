//! Reads `shaderlens.toml`, and says where it is wrong.

use std::ops::Range;

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::Options;
use crate::base::text::{TextRange, TextSize};

pub const FILE_NAME: &str = "shaderlens.toml";
const FORMAT_VERSION: u32 = 1;
const MAX_GLOB_BYTES: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub range: TextRange,
    pub message: String,
}

impl ConfigError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        let range = TextRange::new(TextSize::new(span.start as u32), TextSize::new(span.end as u32));
        Self { range, message: message.into() }
    }
}

impl From<toml::de::Error> for ConfigError {
    fn from(error: toml::de::Error) -> Self {
        Self::new(error.span().unwrap_or_default(), error.message())
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProjectFile {
    pub options: Options,
    /// Each rule's code as it is written, for the caller to look up.
    pub rule_codes: Vec<(String, TextRange)>,
    /// The same for each stage and each search path.
    pub stages: Vec<(String, TextRange)>,
    pub search_paths: Vec<(String, TextRange)>,
}

type Value<'a> = toml::Spanned<DeValue<'a>>;

fn items<'a, 'b>(value: Option<&'b Value<'a>>) -> impl Iterator<Item = &'b Value<'a>> + Clone {
    value.and_then(|value| value.get_ref().as_array()).into_iter().flat_map(|array| array.iter())
}

fn keys<'a>(value: Option<&'a Value<'_>>) -> impl Iterator<Item = (&'a str, Range<usize>)> {
    let table = value.and_then(|value| value.get_ref().as_table());
    table.into_iter().flat_map(|table| table.keys()).map(|key| (key.get_ref().as_ref(), key.span()))
}

fn text<'a>(value: &'a Value<'_>) -> Option<(&'a str, Range<usize>)> {
    Some((value.get_ref().as_str()?, value.span()))
}

impl ProjectFile {
    pub fn parse(source: &str) -> Result<Self, ConfigError> {
        let document = DeTable::parse(source)?;
        let top = document.get_ref();
        // First, since a later format's new keys would otherwise hide the true cause.
        if let Some(version) = top.get("version")
            && version.get_ref().as_integer().is_some_and(|number| number.as_str().parse() != Ok(FORMAT_VERSION))
        {
            let message = format!("this release of shaderlens reads only format version {FORMAT_VERSION}");
            return Err(ConfigError::new(version.span(), message));
        }
        let options = Options::deserialize(toml::Deserializer::from(document.clone()))?;
        for key in ["clang-format", "compile-on-save"] {
            if let Some(program) = top.get(key) {
                let message = format!("a project cannot name a program to run: set `{key}` in the editor");
                return Err(ConfigError::new(program.span(), message));
            }
        }

        let overrides = items(top.get("overrides")).filter_map(|entry| entry.get_ref().as_table());
        let variants =
            top.get("variants").and_then(|it| it.get_ref().as_table()).into_iter().flat_map(|it| it.values());
        let layers: Vec<_> = std::iter::once(top)
            .chain(overrides.clone())
            .chain(variants.filter_map(|it| it.get_ref().as_table()))
            .collect();
        let written = |value| text(value).map(|(text, span)| (text.to_owned(), ConfigError::new(span, "").range));
        let stages = layers.iter().filter_map(|layer| written(layer.get("stage")?)).collect();
        let search_paths =
            layers.iter().flat_map(|layer| items(layer.get("search-paths"))).filter_map(written).collect();
        let mut rule_codes = Vec::new();
        for layer in std::iter::once(top).chain(overrides) {
            let listed = items(layer.get("exclude")).chain(items(layer.get("files"))).filter_map(text);
            for (pattern, span) in listed.chain(keys(layer.get("associations"))) {
                Glob::new(pattern).map_err(|reason| ConfigError::new(span, reason))?;
            }
            if let Some((name, span)) = layer.get("variant").and_then(text)
                && !options.variants.contains_key(name)
            {
                return Err(ConfigError::new(span, format!("there is no `[variants.{name}]`")));
            }
            rule_codes
                .extend(keys(layer.get("rules")).map(|(code, span)| (code.into(), ConfigError::new(span, "").range)));
        }
        Ok(Self { options, rule_codes, stages, search_paths })
    }
}

/// As in `.gitignore`, a pattern without a slash matches at any depth.
pub(super) struct Glob {
    /// A set of one, because compiling a lone glob panics where compiling a set fails.
    compiled: GlobSet,
    /// Of two that match, the longer is the more particular.
    pub length: usize,
}

impl Glob {
    pub(super) fn new(pattern: &str) -> Result<Self, String> {
        if pattern.len() > MAX_GLOB_BYTES {
            return Err(format!("this glob is longer than the limit of {MAX_GLOB_BYTES} bytes"));
        }
        let refusal = |error: globset::Error| format!("`{pattern}` is no glob: {}", error.kind());
        let pattern = pattern.trim_end_matches('/');
        let prefix = if pattern.contains('/') { "" } else { "**/" };
        let pattern = format!("{prefix}{}", pattern.trim_start_matches("./").trim_start_matches('/'));
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        let compiled = glob.and_then(|glob| GlobSet::new([glob])).map_err(refusal)?;
        Ok(Self { compiled, length: pattern.len() })
    }

    pub(super) fn is_match(&self, path: &std::path::Path) -> bool {
        self.compiled.is_match(path)
    }
}

/// The JSON schema of `shaderlens.toml` and of the editors' settings.
pub fn schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<Options>();
    schema.insert("title".into(), FILE_NAME.into());
    schema.to_value()
}
