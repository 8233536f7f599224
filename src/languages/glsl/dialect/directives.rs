//! Runs glslang's preprocessor, and obeys `#version`, `#extension` and `#pragma shader_stage`.

use rustc_hash::FxHashSet;

use super::{Api, Dialect, Extension, Offered, Phase, Version};
use crate::base::config::Compiler;
use crate::base::db::{Db, File};
use crate::base::diagnostic::Severity;
use crate::base::text::nearest;
use crate::compilation::{self, Origin};
use crate::languages::c_family::integer::Width;
use crate::languages::c_family::preprocess::{self, Environment, Macro, Macros, Passed, Preprocessed, Profile};
use crate::languages::c_family::rules::{INVALID_DIRECTIVE, MACRO_REDEFINED};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Symbol, Token};
use crate::languages::glsl::rules;
use crate::reflect::Stage;

const DESKTOP: Profile = Profile {
    own_directives: &["extension", "version"],
    condition_width: Width::I32,
    has_conditional_operator: false,
    is_lenient: false,
    has_clang_extensions: false,
    has_glslang_habits: true,
    ..Profile::CLANG
};
const ES: Profile = Profile { undefined_in_condition: Some(Severity::Error), ..DESKTOP };
/// Without flags, the host may define the macro.
const ES_WITHOUT_FLAGS: Profile = Profile { undefined_in_condition: Some(Severity::Warning), ..DESKTOP };

/// Each try reads the whole unit again.
const MAX_SWITCHES: usize = 4;

/// Words that mean nothing to OpenGL, where they stand in `layout(...)`.
const VULKAN_LAYOUTS: [&str; 4] = ["push_constant", "set", "input_attachment_index", "buffer_reference"];

impl Dialect {
    pub(crate) fn profile(&self) -> &'static Profile {
        match self.is_es() {
            true if self.is_stated => &ES,
            true => &ES_WITHOUT_FLAGS,
            false => &DESKTOP,
        }
    }

    fn predefined_macros(&self) -> Vec<(String, String)> {
        let Version { number, is_es, is_compatibility } = self.version;
        let conditional = [
            (true, "__VERSION__", number),
            (true, "__FILE__", 0),
            (is_es, "GL_ES", 1),
            (is_es || number >= 130, "GL_FRAGMENT_PRECISION_HIGH", 1),
            (!is_es && number >= 150, "GL_core_profile", 1),
            (is_compatibility, "GL_compatibility_profile", 1),
            (self.is_vulkan(), "VULKAN", 100),
            (self.api == Some(Api::OpenGlSpirv), "GL_SPIRV", 100),
        ];
        let own = conditional.into_iter().filter(|(holds, ..)| *holds);
        let own = own.map(|(_, name, value)| (name.to_owned(), value.to_string()));
        let extensions = Extension::all().filter(|extension| extension.has_macro(is_es));
        own.chain(extensions.map(|extension| (format!("GL_{}", extension.name), "1".to_owned()))).collect()
    }
}

/// The tokens of `file`, and the dialect that they are in.
pub(crate) fn preprocess(db: &dyn Db, file: File) -> (Dialect, Preprocessed, Macros) {
    let mut dialect = Dialect::of_flags(db, file);
    let forced = Dialect::forced_version(compilation::of(db, file));
    let run_with = |dialect: &Dialect, switch: Option<Symbol>| {
        let mut environment = Environment { prelude: file.prelude(db).collect(), ..Environment::of(db, file) };
        environment.defines.splice(0..0, dialect.predefined_macros());
        environment.defines.extend(switch.map(|name| (name.to_string(), "1".to_owned())));
        preprocess::file(db, file, dialect.profile(), &environment)
    };
    let run = |dialect: &Dialect| {
        let (text, macros) = run_with(dialect, None);
        let switches = if dialect.is_stated { Vec::new() } else { switches_away_from_c(db, &text) };
        let mut others = switches.into_iter().map(|switch| run_with(dialect, Some(switch)));
        others.find(|(other, _)| first_typedef(other).is_none()).unwrap_or((text, macros))
    };
    // The predefined macros depend on the version, which the first line nearly always gives.
    let first = file.root(db).children(db).first().map(|item| preprocess::read(db, *item)).unwrap_or_default();
    if let [Token { kind: Kind::Directive, .. }, name, operands @ .., _] = &first[..]
        && name.is_word("version")
        && let Ok(version) = read_version(name, operands)
    {
        (dialect.version, dialect.is_open) = (forced.unwrap_or(version), false);
    }
    let (mut text, mut macros) = run(&dialect);
    let assumed = (dialect.version, dialect.is_open);
    let stated = text.notes.directives.iter().find(|directive| directive.name.is_word("version"));
    if let Some(version) = stated.and_then(|stated| read_version(&stated.name, &stated.operands).ok()) {
        (dialect.version, dialect.is_open) = (forced.unwrap_or(version), false);
    }
    let turns_vulkan = dialect.api.is_none() && shows_vulkan(&text.tokens);
    if turns_vulkan {
        dialect.api = Some(Api::Vulkan);
    } else if dialect.api.is_none() && dialect.is_before(140, 310) {
        dialect.api = Some(Api::OpenGl);
    }
    if turns_vulkan && text.notes.undefined.iter().any(|name| name.text == "VULKAN")
        || assumed != (dialect.version, dialect.is_open)
    {
        (text, macros) = run(&dialect);
    } else if turns_vulkan {
        macros.predefine("VULKAN", "100");
    }
    let mut diagnostics = Vec::new();
    obey_all(db, file, &mut dialect, &text, &mut diagnostics);
    check_macros(&dialect, &macros, &text, &mut diagnostics);
    check_includes(db, file, &dialect, &text, &mut diagnostics);
    if !dialect.is_open {
        let redefinitions = text.diagnostics.iter_mut().filter(|diagnostic| diagnostic.rule == MACRO_REDEFINED);
        redefinitions.for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    text.diagnostics.append(&mut diagnostics);
    (dialect, text, macros)
}

/// GLSL has none, so it lies in the part of a shared header that is meant for C.
fn first_typedef(text: &Preprocessed) -> Option<&Token> {
    let typedef = Symbol::new("typedef");
    text.tokens.iter().find(|token| token.text == typedef)
}

/// The macros that a build may define to choose the shader's part of such a header.
fn switches_away_from_c(db: &dyn Db, text: &Preprocessed) -> Vec<Symbol> {
    let file_of = |token: &Token| Some(token.loc.in_macro.or(token.loc.span)?.piece.file(db));
    let Some(header) = first_typedef(text).and_then(file_of) else { return Vec::new() };
    let is_compilers = |name: &&Token| name.text.starts_with("GL_") || name.text == "__cplusplus";
    let tested = text.notes.undefined.iter().rev().filter(|name| file_of(name) == Some(header) && !is_compilers(name));
    tested.map(|name| name.text.clone()).take(MAX_SWITCHES).collect()
}

pub(crate) fn shows_vulkan(tokens: &[Token]) -> bool {
    let mut is_in_layout = false;
    tokens.iter().any(|token| {
        is_in_layout = token.is_word("layout") || (is_in_layout && token.kind != Kind::CloseParen);
        is_in_layout && VULKAN_LAYOUTS.contains(&token.text.as_str())
    })
}

fn malformed(token: &Token, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(INVALID_DIRECTIVE, token.loc, message))
}

fn read_version(name: &Token, operands: &[Token]) -> Result<Version, Box<Diagnostic>> {
    let first = operands.first().unwrap_or(name);
    let version = Version::all().find(|version| first.text.parse() == Ok(version.number));
    let version = version.ok_or_else(|| malformed(first, "expected a version of GLSL, such as `450` or `300 es`"))?;
    let needs_es = version.is_es && version.number >= 300;
    let has_profiles = !version.is_es && version.number >= 150;
    match &operands[1..] {
        [] if needs_es => Err(malformed(first, format!("this version is written `{version}`"))),
        [] => Ok(version),
        [word] if (needs_es && word.is_word("es")) || (has_profiles && word.is_word("core")) => Ok(version),
        [word] if has_profiles && word.is_word("compatibility") => Ok(Version { is_compatibility: true, ..version }),
        [.., last] => Err(malformed(last, format!("{} is no profile of version {}", last.describe(), version.number))),
    }
}

fn obey_all(db: &dyn Db, file: File, dialect: &mut Dialect, text: &Preprocessed, diagnostics: &mut Vec<Diagnostic>) {
    let first_item = file.root(db).children(db).first().copied();
    let (mut position, mut ever_enabled) = (0, FxHashSet::default());
    for directive in &text.notes.directives {
        let obeyed = match (directive.name.text.as_str(), &directive.operands[..]) {
            ("version", _) => {
                let is_first = directive.name.loc.span.map(|span| span.piece) == first_item;
                obey_version(dialect, directive, is_first)
            }
            ("extension", _) => {
                if directive.position > position {
                    let extensions = dialect.extensions.clone();
                    dialect.phases.push(Phase {
                        until: directive.name.revision,
                        dialect: Dialect { extensions, phases: Vec::new(), ..*dialect },
                    });
                    position = directive.position;
                }
                let obeyed = obey_extension(dialect, directive);
                ever_enabled.extend(&dialect.extensions);
                obeyed
            }
            (_, [word, _, stage, _]) if word.is_word("shader_stage") => {
                dialect.stage = Stage::named_in_flag(&stage.text).or(dialect.stage);
                Ok(())
            }
            (_, [word, rest @ ..]) if word.is_word("optimize") || word.is_word("debug") => match rest {
                [Token { kind: Kind::OpenParen, .. }, _, Token { kind: Kind::CloseParen, .. }] => Ok(()),
                _ => {
                    // Drivers pass over a pragma that they cannot read, and hosts have their own.
                    let severity = if dialect.is_stated { Severity::Error } else { Severity::Warning };
                    let message = format!("expected `{0}(on)` or `{0}(off)`", word.text);
                    Err(Box::new(malformed(word, message).severity(severity)))
                }
            },
            _ => Ok(()),
        };
        diagnostics.extend(obeyed.err().map(|diagnostic| *diagnostic));
    }
    let extensions = std::mem::replace(&mut dialect.extensions, ever_enabled);
    if !dialect.phases.is_empty() || extensions != dialect.extensions {
        dialect.phases.push(Phase { until: u32::MAX, dialect: Dialect { extensions, phases: Vec::new(), ..*dialect } });
    }
}

fn obey_version(dialect: &mut Dialect, directive: &Passed, is_first: bool) -> Result<(), Box<Diagnostic>> {
    read_version(&directive.name, &directive.operands)?;
    let whole = directive.operands.iter().map(|token| token.loc).reduce(|first, last| first.to(last));
    dialect.version_operands = dialect.version_operands.or(whole.and_then(|loc| loc.span));
    // A host that resolves includes or conditions itself hands the compiler a text that starts with the version.
    if directive.position > 0 || (!is_first && dialect.is_stated) {
        return Err(malformed(&directive.name, "`#version` must come before everything but comments"));
    }
    Ok(())
}

fn obey_extension(dialect: &mut Dialect, directive: &Passed) -> Result<(), Box<Diagnostic>> {
    let [name @ Token { kind: Kind::Word, .. }, Token { kind: Kind::Colon, .. }, behaviour] = &directive.operands[..]
    else {
        let last = directive.operands.last().unwrap_or(&directive.name);
        return Err(malformed(last, "expected `#extension NAME : BEHAVIOUR`"));
    };
    match (name.text.as_str(), behaviour.text.as_str()) {
        ("all", "disable") => {
            dialect.extensions.clear();
            return Ok(());
        }
        (text, "disable") => {
            dialect.extensions.remove(text.trim_start_matches("GL_"));
            return Ok(());
        }
        ("all", "warn") => {
            dialect.extensions.extend(Extension::all().map(|extension| extension.name));
            return Ok(());
        }
        ("all", _) => return Err(malformed(behaviour, "`all` takes only `warn` or `disable`")),
        (_, "require" | "enable" | "warn") => {}
        _ => return Err(malformed(behaviour, "expected `require`, `enable`, `warn` or `disable`")),
    }
    let known = name.text.strip_prefix("GL_").and_then(Extension::named);
    if let Some(extension) = known.filter(|extension| extension.offered != Offered::ByDrivers) {
        for enabled in extension.with_implied() {
            dialect.extensions.insert(enabled.name);
            dialect.has_partly_known_extension |= enabled.is_partly_known;
        }
        let needs_new_spirv = matches!(extension.name, "EXT_ray_tracing" | "EXT_mesh_shader");
        return dialect
            .refuse_older_spirv(4, &name.name())
            .filter(|_| needs_new_spirv)
            .map_or(Ok(()), |refusal| Err(Box::new(refusal)));
    }
    let names: Vec<_> = Extension::all().map(|extension| format!("GL_{}", extension.name)).collect();
    let meant = nearest(&name.text, names.iter().map(String::as_str)).filter(|_| known.is_none());
    let is_misspelt = meant.is_some_and(|meant| meant.len().abs_diff(name.text.len()) <= 1);
    let is_for_a_driver = !dialect.is_stated && !dialect.is_vulkan() && !is_misspelt;
    dialect.has_unknown_extension |= is_for_a_driver;
    if is_for_a_driver && known.is_some() {
        return Ok(());
    }
    let severity = if behaviour.is_word("require") && !is_for_a_driver { Severity::Error } else { Severity::Warning };
    let message = format!("glslang has no extension `{}`", name.text);
    Err(Box::new(Diagnostic::new(rules::UNKNOWN_EXTENSION, name.loc, message).severity(severity).suggest(meant)))
}

fn check_macros(dialect: &Dialect, macros: &Macros, text: &Preprocessed, diagnostics: &mut Vec<Diagnostic>) {
    if dialect.is_open || dialect.has("EXT_spirv_intrinsics") {
        return;
    }
    let is_reserved = |name: &str| name.starts_with("GL_") || (dialect.version.is_es && name.starts_with("__"));
    let is_gone = |used: &Macro| used.name.loc.span.is_none() && macros.get(&used.name.text, u32::MAX).is_none();
    if let Some((span, used)) = text.notes.uses.iter().rfind(|(_, used)| is_reserved(&used.name.text) && is_gone(used))
    {
        let message = format!("`{}` is predefined, and cannot be undefined", used.name.text);
        diagnostics.push(Diagnostic::new(rules::RESERVED_NAME, (*span).into(), message));
    }
    let operators = macros.definitions().flat_map(|defined| &defined.replacement).filter(|_| dialect.is_stated);
    for operator in operators.filter(|token| token.loc.span.is_some()) {
        let gate = match operator.kind {
            Kind::Hash => "130",
            Kind::HashHash => "130 300es",
            _ => continue,
        };
        diagnostics.extend(dialect.refusal(super::Gate(gate), operator.loc, operator.describe()));
    }
    for name in macros.definitions().map(|defined| &defined.name).filter(|name| name.loc.span.is_some()) {
        let has_reserved_underscores = dialect.is_before(0, 300) && dialect.is_stated && name.text.contains("__");
        if name.text.starts_with("GL_") || name.text == "defined" || has_reserved_underscores {
            let message = format!("`{}` is reserved, and cannot be defined", name.text);
            diagnostics.push(Diagnostic::new(rules::RESERVED_NAME, name.loc, message));
        }
    }
}

/// glslc enables includes by itself, and hosts resolve them. Only glslang wants to be asked.
fn check_includes(db: &dyn Db, file: File, dialect: &Dialect, text: &Preprocessed, diagnostics: &mut Vec<Diagnostic>) {
    let compiler = &compilation::of(db, file).compiler;
    let is_glslang = compiler.value == Compiler::Glslang && compiler.origin != Origin::Default;
    if let Some((span, _)) = text.notes.includes.first().filter(|_| is_glslang) {
        let gate = super::Gate("GOOGLE_include_directive ARB_shading_language_include");
        diagnostics.extend(dialect.refusal(gate, (*span).into(), "`#include`"));
    }
}
