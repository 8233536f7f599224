//! Writes host code that has a shader's layout.

mod c;
mod csharp;
mod module;
mod names;
mod plan;
mod rust;
mod typescript;
mod webgpu;
mod wgpu;

use serde::Deserialize;

pub use self::module::Interface;
use crate::reflect::layout::Layout;
use crate::reflect::{Placement, StructInfo};

/// A language that code is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HostLanguage {
    Rust,
    C,
    Cpp,
    Csharp,
    Typescript,
}

/// A library whose vectors and matrices stand in place of plain arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Library {
    /// glam with bytemuck, for Rust
    Glam,
    /// glm, for C++
    Glm,
    /// System.Numerics, for C#
    Numerics,
    /// UnityEngine, for C#
    Unity,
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
    let (code, refusals) = write(structs, format)?;
    if refusals.len() == structs.len() {
        return Err(refusals.into_iter().next().unwrap_or_else(|| "there is no struct to write".into()));
    }
    Ok(with_refusals(code, &refusals))
}

/// The structs of the buffers, and all else that a host needs to build a pipeline.
pub fn emit_module(structs: &[StructInfo], interface: &Interface, format: Format) -> Result<String, String> {
    let stored: Vec<_> = structs.iter().filter(|info| info.placement != Placement::StageInterface).cloned().collect();
    let (code, refusals) = write(&stored, format)?;
    let rest = interface.write(format.to, &code)?;
    Ok((with_refusals(code, &refusals) + &rest).trim_start().into())
}

fn with_refusals(code: String, refusals: &[String]) -> String {
    refusals.iter().fold(code, |code, refusal| format!("{code}\n// {}\n", comment_text(refusal)))
}

/// The code, and a sentence for each struct that was left out.
fn write(structs: &[StructInfo], format: Format) -> Result<(String, Vec<String>), String> {
    match (format.library, format.to) {
        (None, _) | (Some(Library::Glam), HostLanguage::Rust) | (Some(Library::Glm), HostLanguage::Cpp) => {}
        (Some(Library::Numerics | Library::Unity), HostLanguage::Csharp) => {}
        (Some(Library::Glam), _) => return Err("glam is a library for Rust".into()),
        (Some(Library::Glm), _) => return Err("glm is a library for C++".into()),
        (Some(Library::Numerics | Library::Unity), _) => return Err("that is a library for C#".into()),
    }
    let write = match format.to {
        HostLanguage::Typescript => return Ok(typescript::write(structs)),
        HostLanguage::Rust => rust::write,
        HostLanguage::C | HostLanguage::Cpp => c::write,
        HostLanguage::Csharp => csharp::write,
    };
    let (definitions, refusals) = plan::plan(structs, format);
    Ok((write(&definitions, format), refusals))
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
