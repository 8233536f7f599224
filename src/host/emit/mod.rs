//! Writes host code that has a shader's layout.

mod c;
mod names;
mod plan;
mod rust;
mod typescript;

use serde::Deserialize;

use crate::reflect::StructInfo;
use crate::reflect::layout::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum HostLanguage {
    Rust,
    C,
    Cpp,
    Typescript,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Library {
    /// glam with bytemuck, for Rust
    Glam,
    /// glm, for C++
    Glm,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Format {
    /// The language to write
    #[cfg_attr(feature = "cli", arg(long, value_name = "LANGUAGE"))]
    pub to: HostLanguage,
    /// Use a library's vectors and matrices in place of plain arrays
    #[cfg_attr(feature = "cli", arg(long))]
    pub library: Option<Library>,
}

/// The structs and all that they hold. Of several, one that cannot be written is left out, and a comment says why.
pub fn emit(structs: &[StructInfo], format: Format) -> Result<String, String> {
    match (format.library, format.to) {
        (None, _) | (Some(Library::Glam), HostLanguage::Rust) | (Some(Library::Glm), HostLanguage::Cpp) => {}
        (Some(Library::Glam), _) => return Err("glam is a library for Rust".into()),
        (Some(Library::Glm), _) => return Err("glm is a library for C++".into()),
    }
    let (code, refusals) = match format.to {
        HostLanguage::Typescript => typescript::write(structs),
        HostLanguage::Rust | HostLanguage::C | HostLanguage::Cpp => {
            let (definitions, refusals) = plan::plan(structs, format);
            let write = if format.to == HostLanguage::Rust { rust::write } else { c::write };
            (write(&definitions, format), refusals)
        }
    };
    if refusals.len() == structs.len() {
        return Err(refusals.into_iter().next().unwrap_or_else(|| "there is no struct to write".into()));
    }
    Ok(refusals.iter().fold(code, |code, refusal| format!("{code}\n// {}\n", comment_text(refusal))))
}

/// Calls `write` for each struct that holds data, and returns a sentence for each that was left out.
fn each_layout(
    structs: &[StructInfo],
    mut write: impl FnMut(&StructInfo, &Layout) -> Result<(), String>,
) -> Vec<String> {
    let refusal = |info: &StructInfo| {
        let outcome = match &info.layout {
            Ok(layout) if layout.size == 0 || layout.members().is_empty() => Err("it holds no data".into()),
            Ok(layout) => write(info, layout),
            Err(error) => Err(error.to_string()),
        };
        outcome.err().map(|reason| format!("`{}` cannot be written: {reason}", info.name))
    };
    structs.iter().filter_map(refusal).collect()
}

/// Keeps the shader's text inside a line comment: no line break, and no backslash that would splice the next line.
fn comment_text(text: &str) -> String {
    let is_break = |character: char| character.is_whitespace() || character.is_control() || character == '\\';
    text.split(is_break).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
