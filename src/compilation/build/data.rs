//! Commands in data: `compile_commands.json`, an editor's tasks and settings, and MSBuild's projects.

use roxmltree::Node;
use serde_json::Value;

use super::command::{Command, Reader, Word, mentions_a_compiler};
use super::scripts::shell;
use crate::base::config::Compiler;

/// The parser of JSON recurses.
const MAX_BRACKETS: usize = 128;

pub fn json(reader: &Reader<'_>) -> Result<Vec<Command>, String> {
    let depths = reader.text.bytes().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"[{".contains(&byte))).saturating_sub(usize::from(b"]}".contains(&byte)));
        Some(*depth)
    });
    if depths.max().is_some_and(|depth| depth > MAX_BRACKETS) {
        return Err(format!("its brackets nest more than {MAX_BRACKETS} deep"));
    }
    let top: Value =
        jsonc_parser::parse_to_serde_value(reader.text, &Default::default()).map_err(|error| error.to_string())?;
    let (mut pending, mut commands, mut searched) = (vec![&top], Vec::new(), 0);
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten().rev());
        let Some(object) = value.as_object() else { continue };
        pending.extend(object.values().filter(|inner| !inner.is_string()));
        for line in command_lines(value) {
            // A value has no position, so its last word is looked for, from where the one before was found.
            let last_word = line.rsplit([' ', '\\', '/', '"']).find(|word| !word.is_empty()).unwrap_or_default();
            if !mentions_a_compiler(&line) {
                continue;
            }
            searched += reader.text[searched..].find(last_word).unwrap_or(0);
            let Some(mut command) = shell(reader, &line, reader.line_at(searched)).pop() else { continue };
            command.folder = value["directory"].as_str().map_or(reader.root.into(), |folder| reader.root.join(folder));
            commands.push(command);
        }
    }
    Ok(commands)
}

/// Those that an object holds: as a task does, as a validator's settings do, or as the scripts of a package do.
fn command_lines(object: &Value) -> Vec<String> {
    let joined = |value: &Value| match value {
        Value::Array(words) => words.iter().filter_map(Value::as_str).map(|word| format!(" \"{word}\"")).collect(),
        _ => format!(" {}", value.as_str().unwrap_or_default()),
    };
    let mut lines = vec![["command", "arguments", "args"].map(|key| joined(&object[key])).concat()];
    let validator = &object["glsllint.glslangValidatorArgs"];
    lines.extend((!validator.is_null()).then(|| format!("glslang{}", joined(validator))));
    lines.extend(object["scripts"].as_object().into_iter().flat_map(|scripts| scripts.values().map(joined)));
    lines
}

pub fn msbuild(reader: &Reader<'_>) -> Result<Vec<Command>, String> {
    let document = roxmltree::Document::parse(reader.text).map_err(|error| error.to_string())?;
    let is_item = |node: &Node<'_, '_>| node.has_tag_name("FxCompile");
    let defaults = document.descendants().filter(is_item).find(|node| !node.has_attribute("Include"));
    let mut commands = Vec::new();
    for node in document.descendants() {
        let line = reader.line_at(node.range().start);
        if let Some(shader) = node.attribute("Include").filter(|_| is_item(&node)) {
            let words = fx_compile(shader, node, defaults).into_iter().map(|text| Word { text, line });
            commands.push(reader.command(Compiler::Dxc, line, &words.collect::<Vec<_>>()));
        } else if let Some(script) = node.attribute("Command").or(node.text().filter(|_| node.has_tag_name("Command")))
        {
            let item = node.parent().and_then(|item| item.attribute("Include")).unwrap_or("$");
            commands.extend(shell(reader, &script.replace("%(FullPath)", item).replace("%(Identity)", item), line));
        }
    }
    Ok(commands)
}

/// Visual Studio's item for HLSL, as DXC's command line.
fn fx_compile(shader: &str, item: Node<'_, '_>, defaults: Option<Node<'_, '_>>) -> Vec<String> {
    let property = |name: &str| {
        let mut properties = std::iter::once(item).chain(defaults).flat_map(|node| node.children());
        properties.find(|node| node.has_tag_name(name)).and_then(|node| node.text()).unwrap_or_default()
    };
    let listed = |name: &str, flag: &str| {
        let items = property(name).split(';').filter(|item| !item.is_empty());
        items.map(|item| format!("{flag}{item}")).collect::<Vec<_>>()
    };
    let mut words = vec![shader.to_owned()];
    words.extend(listed("EntryPointName", "-E"));
    words.extend(listed("PreprocessorDefinitions", "-D"));
    words.extend(listed("AdditionalIncludeDirectories", "-I"));
    // Earlier models go to FXC, whose profiles DXC lacks.
    if let (Some(letter), Some(minor)) =
        (property("ShaderType").chars().next(), property("ShaderModel").strip_prefix("6."))
    {
        let stage = if letter == 'L' { "lib".into() } else { format!("{}s", letter.to_ascii_lowercase()) };
        words.push(format!("-T{stage}_6_{minor}"));
    }
    words.extend(crate::compilation::flags::words(property("AdditionalOptions")));
    words
}
