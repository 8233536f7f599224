//! Whether a string is a shader, in which language, and whether it is a whole one.

use std::ops::Range;

use super::composition::{HOLE, Piece, flatten, region};
use crate::base::config::Language;
use crate::base::db::Region;
use crate::base::text::{is_in_word, percent_placeholder};
use crate::compilation::is_shouted;

/// What the host's code says about a string.
pub struct Setting<'a> {
    /// The name that it is given.
    pub label: &'a str,
    pub tag: Option<Language>,
    pub may_be_joined: bool,
    pub carrier: Carrier,
    /// It is all that its module exports, as in a library of chunks, or it replaces a part of another string.
    pub is_chunk: bool,
}

/// What takes a file's shaders to the compiler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    /// The file calls the graphics API itself.
    Api,
    /// One that is known to put declarations of its own before every shader.
    Engine,
    Unknown,
}

impl Carrier {
    pub fn of(host: &str) -> Self {
        const ENGINES: &str = "'three \"three THREE. three.module ShaderMaterial playcanvas BABYLON @babylonjs PIXI. 'pixi \
                               \"pixi Cesium pygfx @luma.gl/engine @luma.gl/shadertools @deck.gl";
        const CALLS: &str =
            "createShaderModule create_shader_module CreateShaderModule shaderSource ShaderSource shader_source";
        // C joins strings in buffers, which are not followed.
        const JOINS: &str = "snprintf( strcat( strncat(";
        let has = |sign: &str| memchr::memmem::find(host.as_bytes(), sign.as_bytes()).is_some();
        if ENGINES.split_whitespace().any(has) || has(" pc.") {
            Self::Engine
        } else if CALLS.split_whitespace().any(has) && !JOINS.split_whitespace().any(has) {
            Self::Api
        } else {
            Self::Unknown
        }
    }
}

/// The text with blanks for its comments.
fn code_of(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(start) = rest.match_indices('/').map(|(at, _)| at).find(|at| rest[at + 1..].starts_with(['/', '*']))
    {
        let comment = &rest[start..];
        let length = if comment.starts_with("//") { comment.find('\n') } else { comment.find("*/").map(|end| end + 2) };
        code.extend([&rest[..start], " "]);
        rest = &comment[length.unwrap_or(comment.len())..];
    }
    code + rest
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character| !is_in_word(character)).filter(|word| !word.is_empty())
}

fn is_glsl_type(word: &str) -> bool {
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == 'x');
    stem != word && ["vec", "ivec", "uvec", "bvec", "dvec", "mat"].contains(&stem)
        || word.starts_with("sampler") && word != "sampler"
}

/// Prose and other programs may quote a shader, but they do not start like one.
fn starts_like_a_shader(code: &str) -> bool {
    const STARTS: [&str; 26] = [
        "struct",
        "const",
        "fn",
        "var",
        "alias",
        "override",
        "enable",
        "requires",
        "diagnostic",
        "precision",
        "uniform",
        "attribute",
        "varying",
        "in",
        "out",
        "layout",
        "void",
        "float",
        "int",
        "bool",
        "flat",
        "highp",
        "mediump",
        "lowp",
        "buffer",
        "shared",
    ];
    let first = words(code).next().filter(|word| code.trim_start().starts_with(word));
    code.trim_start().starts_with(['#', '@', HOLE])
        || first.is_some_and(|word| STARTS.contains(&word) || is_glsl_type(word))
}

fn has_entry_point(code: &str, language: Language) -> bool {
    let has_after = |sign: &str, next: &str| code.split(sign).skip(1).any(|rest| rest.contains(next));
    match language {
        Language::Wgsl => ["@vertex", "@fragment", "@compute"].iter().any(|stage| has_after(stage, "fn ")),
        _ => code.split("void main").skip(1).any(|rest| rest.trim_start().starts_with('(')),
    }
}

/// For a string without a tag: the language, if its text leaves no doubt.
fn evident_language(code: &str) -> Option<Language> {
    let has_version = code
        .trim_start()
        .strip_prefix("#version ")
        .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    let is_glsl = has_version || words(code).any(|word| word.starts_with("gl_") || is_glsl_type(word));
    // No shader has a string, but for the path of an include.
    let has_strings = code.lines().any(|line| !line.trim_start().starts_with('#') && line.contains(['"', '`', '\'']));
    let is_program = starts_like_a_shader(code) && code.contains('{') && code.contains('}') && !has_strings;
    let languages = [Some(Language::Wgsl), is_glsl.then_some(Language::Glsl)];
    languages.into_iter().flatten().find(|language| is_program && has_entry_point(code, *language))
}

/// The extension that tells a GLSL shader's stage, where its name is clear about it and its text agrees.
fn stage_extension(label: &str, code: &str) -> &'static str {
    const STAGES: [(&str, &str); 7] = [
        ("control", "tesc"),
        ("evaluation", "tese"),
        ("geom", "geom"),
        ("frag", "frag"),
        ("vert", "vert"),
        ("compute", "comp"),
        ("pixel", "frag"),
    ];
    let label = label.to_ascii_lowercase();
    // The type of a script is surer than its id.
    let label = label
        .split_once("x-shader/")
        .map_or(label.as_str(), |(_, rest)| rest.split(['"', '\'']).next().unwrap_or(rest));
    let mut named = STAGES.iter().filter(|(word, _)| label.contains(word)).map(|(_, extension)| *extension);
    match named.next().filter(|_| named.next().is_none()) {
        Some("vert") if code.contains("gl_Frag") => "glsl",
        Some("frag") if code.contains("gl_Position") => "glsl",
        // Words such as `controller` are common in names, and these stages are rare.
        Some("comp") if !code.contains("local_size") => "glsl",
        Some("tesc") if !code.contains("vertices") => "glsl",
        Some("tese") if !code.contains("gl_TessCoord") => "glsl",
        Some("geom") if !code.contains("max_vertices") => "glsl",
        extension => extension.unwrap_or("glsl"),
    }
}

/// Whether the text is meant to stand inside a function.
fn holds_statements(code: &str, language: Language) -> bool {
    let (mut depth, mut outer) = (0_usize, String::new());
    for character in
        code.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(|line| line.chars().chain([' ']))
    {
        depth = (depth + usize::from(character == '{')).saturating_sub(usize::from(character == '}'));
        outer.extend((depth == 0).then_some(if character == '}' { ';' } else { character }));
    }
    if language == Language::Wgsl && words(&outer).any(|word| word == "fn") {
        return false;
    }
    outer.split(';').map(str::trim).any(|statement| {
        let first = words(statement).next().filter(|word| statement.starts_with(word)).unwrap_or_default();
        let rest = statement[first.len()..].trim_start();
        let is_use = !first.is_empty()
            && first != "layout"
            && first != "diagnostic"
            && rest.starts_with(['=', '.', '[', '(', '+', '-', '*', '/']);
        is_use
            || ["if", "for", "while", "return", "discard"].contains(&first)
            || first == "let" && language == Language::Wgsl
    })
}

/// What engines replace in the text: a line such as `uniform name: type;`, the `uniform` of `uniform.name`, `{NAME}`
/// and `%name%`.
fn engine_syntax(line: &str) -> Vec<Range<usize>> {
    let declared = ["uniform ", "attribute ", "varying ", "flat varying ", "@in ", "@out "]
        .iter()
        .find_map(|word| line.trim_start().strip_prefix(word));
    if declared.is_some_and(|rest| rest.split(';').next().is_some_and(|head| head.contains(':')) && rest.contains(';'))
    {
        return Vec::from_iter(Some(0..line.trim_end().len()));
    }
    let is_start = |at: &usize| !line[..*at].ends_with(is_in_word);
    let blocks = line.match_indices("uniform.").map(|(at, _)| at).filter(is_start).map(|at| at..at + "uniform".len());
    let placeholder = |(at, _): (usize, &str)| {
        let name = line[at + 1..].split(|it| !is_in_word(it)).next()?;
        // Elsewhere `{name}` could be an initializer list, but no list is called or has a member.
        let rest = line[at + 1 + name.len()..].strip_prefix('}').filter(|_| !name.is_empty())?;
        let is_operand = rest.starts_with(['(', '.', ')']) || line[..at].ends_with('(');
        (is_shouted(name) || name == "i" || is_operand).then(|| at..at + name.len() + 2)
    };
    let between_percents = |(at, _): (usize, &str)| Some(at..at + percent_placeholder(&line[..at], &line[at..])?);
    let mut found: Vec<_> = blocks.chain(line.match_indices('{').filter_map(placeholder)).collect();
    found.extend(line.match_indices('%').filter_map(between_percents));
    found.sort_by_key(|range| range.start);
    found
}

fn with_engine_holes(host: &str, pieces: Vec<Piece>) -> Vec<Piece> {
    let mut kept = Vec::new();
    for piece in pieces {
        let Piece::Verbatim(range) = piece else {
            kept.push(piece);
            continue;
        };
        let (mut start, mut line_start) = (range.start, range.start);
        for line in host[range.clone()].split_inclusive('\n') {
            for hole in engine_syntax(line) {
                kept.extend([
                    Piece::Verbatim(start..line_start + hole.start),
                    Piece::Hole(line_start + hole.start..line_start + hole.end),
                ]);
                start = line_start + hole.end;
            }
            line_start += line.len();
        }
        kept.push(Piece::Verbatim(start..range.end));
    }
    kept
}

/// How many blocks the text closes that it did not open, and how many it leaves open.
fn unmatched_braces(code: &str) -> (usize, usize) {
    code.chars().fold((0, 0), |(closed, open), character| match character {
        '{' => (closed, open + 1),
        '}' if open == 0 => (closed + 1, 0),
        '}' => (closed, open - 1),
        _ => (closed, open),
    })
}

pub fn shader(host: &str, mut pieces: Vec<Piece>, setting: &Setting<'_>) -> Option<Region> {
    let text = flatten(host, &pieces);
    // A tag is copied along with the code around it, so text that leaves no doubt wins.
    let language = evident_language(&code_of(&text)).or(setting.tag)?;
    let may_be_joined = setting.may_be_joined || setting.carrier == Carrier::Engine;
    let is_template = text.match_indices('%').any(|(at, _)| percent_placeholder(&text[..at], &text[at..]).is_some());
    if is_template
        || may_be_joined
        || setting.carrier != Carrier::Api
        || setting.tag.is_some()
        || language == Language::Wgsl
    {
        pieces = with_engine_holes(host, pieces);
    }
    let code = code_of(&flatten(host, &pieces));
    let has_entry_point = has_entry_point(&code, language);
    let is_part = may_be_joined || !has_entry_point || code.contains("#include");

    // A chunk may lie inside a function, or hold only the start or the end of one.
    let (closed, open) = if setting.is_chunk { unmatched_braces(&code) } else { (0, 0) };
    let is_inside = closed > 0 || !has_entry_point && holds_statements(&code, language);
    let (start, end) = (pieces.first()?.range().start, pieces.last()?.range().end);
    if is_inside {
        let head = if language == Language::Wgsl { "fn around() " } else { "void around() " };
        pieces.insert(0, Piece::Replaced(start..start, format!("{head}{}\n", "{".repeat(closed.max(1)))));
    }
    pieces.push(Piece::Replaced(end..end, "\n}".repeat(open + usize::from(is_inside && closed == 0))));
    let extension = if language == Language::Wgsl { "wgsl" } else { stage_extension(setting.label, &code) };
    let is_handed_on = setting.carrier != Carrier::Api;
    Some(Region { is_handed_on, ..region(host, &pieces, language, extension, is_part) })
}
