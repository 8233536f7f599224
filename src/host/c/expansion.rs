//! A C or C++ file after preprocessing, as one text for the parser, with the way back to where each token is written.

use std::ops::Range;

use super::glm::Glm;
use crate::base::db::{Db, File, Location, Locator};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::base::text::TextRange;
use crate::host::model::{Known, Unknown, alignment};
use crate::languages::c_family::preprocess::{self, Environment, Macros, Passed, Preprocessed, Profile, body_piece};
use crate::languages::c_family::source::{self, Kind};
use crate::languages::c_family::{Spacing, Symbol, Token};

/// The parser's recovery slows down with depth.
const MAX_BRACKET_DEPTH: usize = 256;

static PROFILE: Profile = Profile {
    // A header that is shared with shaders tests it.
    predefined: &[("__cplusplus", "201703L")],
    own_directives: &["import", "include_next", "using"],
    built_in_headers: &["glm/", "DirectXMath.h", "vulkan/"],
    reports_missing_includes: false,
    ..Profile::CLANG
};

/// Only shader compilers define these.
const SHADER_MACROS: [&str; 7] = ["__SLANG", "__HLSL", "__hlsl", "__spirv", "__METAL", "GL_", "VULKAN"];

/// The `#pragma pack` in force.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pack {
    #[default]
    Natural,
    To(u64),
    Undecided,
}

struct Origin {
    /// In the expansion's text.
    start: usize,
    place: Location,
    is_from_macro: bool,
}

pub struct Expansion {
    pub text: String,
    pub glm: Glm,
    /// The macros that conditions test and that nothing in sight defines. The build may.
    pub open_macros: Vec<Symbol>,
    origins: Vec<Origin>,
    /// Each change of packing, by its offset in the text.
    packs: Vec<(usize, Pack)>,
}

impl Expansion {
    /// `defined` are taken to be set by the build.
    pub fn new(db: &dyn Db, host: File, defined: &[Symbol]) -> Known<Self> {
        let settings = host.settings(db);
        let main = source::file_at(db, host.path(db));
        let mut environment = Environment { infers_roots: false, ..Environment::of(db, main) };
        if let Some(build) = super::commands::options_for(db, host) {
            let is_unstated =
                |(name, _): &&(String, String)| environment.defines.iter().all(|stated| stated.0 != *name);
            environment.defines.extend(build.defines.iter().filter(is_unstated).cloned().collect::<Vec<_>>());
            let is_own = |path: &&std::path::PathBuf| path.starts_with(&settings.root);
            environment.search_paths.extend(build.search_paths.iter().filter(is_own).cloned());
        }
        environment.search_paths.push(settings.root.clone());
        environment.defines.extend(defined.iter().map(|name| (name.to_string(), "1".into())));
        let (output, macros) = preprocess::file(db, main, &PROFILE, &environment);
        let glm = Glm::configured_by(db, host, &macros, &output.notes.missing_includes);
        let expansion =
            Self { text: String::new(), glm, open_macros: Vec::new(), origins: Vec::new(), packs: Vec::new() };
        let (locator, last_file) = (Locator::new(db), (main, host));
        let mut writer =
            Writer { db, main, macros: &macros, locator, last_file, pushed: Vec::new(), depth: 0, expansion };
        writer.write(&output)?;
        Ok(writer.expansion)
    }

    /// Whether the parser would be given the same.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.text == other.text && self.packs == other.packs && self.glm == other.glm
    }

    fn origins_of(&self, range: &Range<usize>) -> &[Origin] {
        let first = self.origins.partition_point(|origin| origin.start <= range.start).saturating_sub(1);
        let past = self.origins.partition_point(|origin| origin.start < range.end);
        &self.origins[first..past.max(first + 1).min(self.origins.len())]
    }

    /// Where a range of the text is written. What a macro gave is placed on the macro's use.
    pub fn place(&self, range: Range<usize>) -> Option<Location> {
        let origins = self.origins_of(&range);
        let (first, last) = (origins.first()?.place, origins.last()?.place);
        Some(if first.file == last.file { Location { range: first.range.cover(last.range), ..first } } else { first })
    }

    /// The same, for a range that an edit may replace: one that neither starts nor ends in a macro.
    pub fn written_place(&self, range: Range<usize>) -> Option<Location> {
        let origins = self.origins_of(&range);
        let (first, last) = (origins.first()?, origins.last()?);
        self.place(range).filter(|_| !first.is_from_macro && !last.is_from_macro && first.place.file == last.place.file)
    }

    pub fn pack_at(&self, offset: usize) -> Pack {
        let earlier = &self.packs[..self.packs.partition_point(|(since, _)| *since <= offset)];
        earlier.last().map_or(Pack::Natural, |(_, pack)| *pack)
    }
}

struct Writer<'a> {
    db: &'a dyn Db,
    main: File,
    macros: &'a Macros,
    locator: Locator<'a>,
    /// The file of the latest token as the preprocessor read it, and as the rest of the host's code knows it.
    last_file: (File, File),
    pushed: Vec<Pack>,
    depth: usize,
    expansion: Expansion,
}

impl Writer<'_> {
    fn locate(&mut self, token: &Token) -> Location {
        let Some(place) = token.loc.span.and_then(|span| self.locator.locate(span)) else {
            return Location { file: self.last_file.1, range: TextRange::default() };
        };
        if place.file != self.last_file.0 {
            self.last_file = (place.file, self.db.plain_file(place.file.path(self.db)));
        }
        Location { file: self.last_file.1, range: place.range }
    }

    fn write(&mut self, output: &Preprocessed) -> Known<()> {
        if let Some(limit) = output.diagnostics.iter().find(|diagnostic| diagnostic.rule == LIMIT_EXCEEDED) {
            return Err(Unknown::because(self.locate(&Token::marker(Kind::End, limit.place)), &limit.message));
        }
        for tested in &output.notes.undefined {
            let is_settled =
                self.macros.first(&tested.text).is_some() || SHADER_MACROS.iter().any(|it| tested.text.starts_with(it));
            if !is_settled && !self.expansion.open_macros.contains(&tested.text) {
                self.expansion.open_macros.push(tested.text.clone());
            }
        }
        let mut pragmas = output.notes.directives.iter().peekable();
        let mut headers = output.notes.missing_includes.iter().peekable();
        let mut declares_type = false;
        for (position, token) in output.tokens.iter().enumerate() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.position <= position) {
                self.pragma(pragma);
            }
            while let Some(header) = headers.next_if(|header| header.position <= position) {
                self.packing_header(&header.path);
            }
            match token.kind {
                Kind::Body if declares_type || self.may_declare_struct(token) => {
                    self.write(&preprocess::body(self.db, token, self.macros, &PROFILE))?;
                }
                Kind::Body => self.push(token, "{}"),
                Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket if self.depth == MAX_BRACKET_DEPTH => {
                    let reason = format!("its brackets nest more than {MAX_BRACKET_DEPTH} deep");
                    return Err(Unknown::because(self.locate(token), reason));
                }
                _ => self.push(token, &token.text),
            }
            declares_type = match token.kind {
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body => false,
                _ => declares_type || starts_scope(token),
            };
        }
        pragmas.for_each(|pragma| self.pragma(pragma));
        Ok(())
    }

    /// Most of a program is bodies, and only those of the file itself can hold a struct that is asked about.
    fn may_declare_struct(&self, body: &Token) -> bool {
        let piece = body_piece(body).filter(|piece| piece.file(self.db) == self.main);
        piece.is_some_and(|piece| preprocess::read(self.db, piece).iter().any(starts_scope))
    }

    fn push(&mut self, token: &Token, text: &str) {
        match token.kind {
            Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket => self.depth += 1,
            Kind::CloseBrace | Kind::CloseParen | Kind::CloseBracket => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        let (place, is_from_macro) = (self.locate(token), token.loc.in_macro.is_some());
        let Expansion { text: all, origins, .. } = &mut self.expansion;
        // C++ has tokens that are several of ours, such as `1'000`, so neighbours stay together. Others must not join.
        let are_neighbours = origins.last().is_some_and(|last| {
            (last.is_from_macro && is_from_macro && last.place == place)
                || last.place.range.end() == place.range.start()
        });
        let would_join = all.ends_with(|last: char| last.is_alphanumeric() || last == '_') && token.kind == Kind::Word;
        if token.starts_line() {
            all.push('\n');
        } else if token.spacing != Spacing::Nothing || !are_neighbours || would_join {
            all.push(' ');
        }
        origins.push(Origin { start: all.len(), place, is_from_macro });
        all.push_str(text);
    }

    /// Windows has a header for each `#pragma pack(push, N)`, and one for the `pop`.
    fn packing_header(&mut self, path: &str) {
        let path = path.to_ascii_lowercase();
        let bytes = path.strip_prefix("pshpack").and_then(|rest| rest.strip_suffix(".h")?.parse().ok());
        let pack = match bytes.and_then(alignment) {
            Some(bytes) => {
                self.pushed.push(self.expansion.pack_at(usize::MAX));
                Pack::To(bytes)
            }
            None if path == "poppack.h" => self.pushed.pop().unwrap_or_default(),
            None => return,
        };
        self.expansion.packs.push((self.expansion.text.len(), pack));
    }

    fn pragma(&mut self, pragma: &Passed) {
        let [name, _opener, arguments @ .., _closer] = &pragma.operands[..] else { return };
        if !name.is_word("pack") {
            return;
        }
        let mut pack = self.expansion.pack_at(usize::MAX);
        for argument in arguments.split(|token| token.kind == Kind::Comma) {
            match argument.first().map_or("", |token| token.text.as_str()) {
                "" => pack = Pack::Natural,
                "push" => self.pushed.push(pack),
                "pop" => pack = self.pushed.pop().unwrap_or_default(),
                // Compilers differ on whether a macro is expanded here.
                number => pack = number.parse().ok().and_then(alignment).map_or(Pack::Undecided, Pack::To),
            }
        }
        self.expansion.packs.push((self.expansion.text.len(), pack));
    }
}

fn starts_scope(token: &Token) -> bool {
    ["struct", "class", "union", "namespace"].iter().any(|word| token.is_word(word))
}
