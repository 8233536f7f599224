//! Reads a list of qualifiers, and checks what does not depend on the type.

use super::{Checker, Gate, rules};
use crate::languages::c_family::Name;
use crate::languages::glsl::syntax::ast::Qualifier;
use crate::languages::glsl::syntax::words::{self, Class};
use crate::languages::glsl::types::{Qualifiers, Storage};
use crate::reflect::Stage;

/// What the qualifiers stand before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Global,
    Local,
    Parameter,
    Result,
    StructMember,
    BlockMember,
    /// Nothing, as in `layout(triangles) in;`.
    Alone,
}

const ANY_ORDER: Gate = Gate("420 310es ARB_shading_language_420pack");

pub(super) fn class_of(word: &Name) -> Class {
    words::qualifier(&word.text).map_or(Class::Other, |(class, _)| class)
}

/// The first that is of one of these classes.
pub(super) fn word_of(qualifiers: &Qualifiers, classes: &[Class]) -> Option<Name> {
    qualifiers.words.iter().find(|&word| classes.contains(&class_of(word))).cloned()
}

impl Checker<'_> {
    pub(super) fn qualifiers(&mut self, written: &[Qualifier], site: Site) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        for (position, qualifier) in written.iter().enumerate() {
            let word = qualifier.word.clone();
            let Some((class, gate)) = words::qualifier(&word.text) else { continue };
            if self.require(gate, word.loc, format_args!("`{}`", word.text)) {
                self.check_site(&word, class, site);
                // More than one of each is an error, so a long list need not be compared with itself.
                self.check_order(&word, class, &written[position.saturating_sub(8)..position], site);
            }
            match class {
                Class::Layout => self.layout_items(&qualifier.items, site, &mut qualifiers),
                Class::Storage => qualifiers.storage = self.storage(&word, qualifiers.storage, site),
                _ => {}
            }
            qualifiers.words.extend((class != Class::Layout).then_some(word));
        }
        self.check_layout_sites(&qualifiers, site);
        qualifiers
    }

    fn check_site(&mut self, word: &Name, class: Class, site: Site) {
        let text = word.text.as_str();
        let (is_allowed, subject) = match site {
            _ if matches!(class, Class::Precision | Class::Other) => return,
            Site::Global | Site::Alone => (text != "inout" || self.dialect.has_unknown_extension, "a global"),
            Site::Local => (text == "const" || matches!(class, Class::Precise | Class::Memory), "a local variable"),
            Site::Parameter => {
                let is_direction = matches!(text, "const" | "in" | "out" | "inout" | "tileImageEXT");
                (is_direction || matches!(class, Class::Precise | Class::Memory), "a parameter")
            }
            Site::Result => (class == Class::Precise, "a function's result"),
            Site::StructMember => {
                (class == Class::Precise || self.dialect.has_partly_known_extension, "a struct's member")
            }
            Site::BlockMember => (!matches!(text, "const" | "inout" | "attribute" | "varying"), "a block's member"),
        };
        if !is_allowed {
            self.error(rules::INVALID_QUALIFIER, word.loc, format!("`{text}` cannot qualify {subject}"));
        } else if matches!(text, "in" | "out") && site == Site::Global {
            self.require(Gate("130 300es"), word.loc, format_args!("`{text}` on a global"));
        }
    }

    fn check_order(&mut self, word: &Name, class: Class, earlier: &[Qualifier], site: Site) {
        for other in earlier.iter().map(|qualifier| &qualifier.word) {
            let other_class = class_of(other);
            let pair = (other.text.as_str(), word.text.as_str());
            let go_together = match class {
                Class::Storage => {
                    matches!(pair, ("const", "in") | ("in", "const" | "out") | ("out", "in")) && site == Site::Parameter
                }
                Class::Memory | Class::Other => pair.0 != pair.1 || pair.0.starts_with("spirv_"),
                Class::Layout => true,
                _ => false,
            };
            let is_vendors = self.dialect.has_unknown_extension || pair.0.ends_with("heap") || pair.1.ends_with("heap");
            if class == other_class && !go_together && !is_vendors {
                return self.error(
                    rules::INVALID_QUALIFIER,
                    word.loc,
                    format!("`{}` cannot follow `{}`", pair.1, pair.0),
                );
            }
            let is_ranked = |class| !matches!(class, Class::Layout | Class::Memory | Class::Other);
            let is_misplaced = (is_ranked(class) && is_ranked(other_class) && class < other_class)
                || pair == ("in", "const")
                || pair == ("layout", "layout");
            if is_misplaced && !self.require(ANY_ORDER, word.loc, format_args!("`{}` after `{}`", pair.1, pair.0)) {
                return;
            }
        }
    }

    fn storage(&self, word: &Name, earlier: Storage, site: Site) -> Storage {
        let text = word.text.as_str();
        match (text, earlier) {
            (_, _) if site == Site::Local && text != "const" => earlier,
            ("in", Storage::Const) => Storage::Const,
            ("in", Storage::Out) | ("out", Storage::In) | ("inout", _) => Storage::InOut,
            ("const", _) => Storage::Const,
            ("in" | "attribute", _) => Storage::In,
            ("out", _) => Storage::Out,
            ("varying", _) => match self.dialect.stage {
                Some(Stage::Vertex) => Storage::Out,
                Some(Stage::Fragment) => Storage::In,
                _ => Storage::InOut,
            },
            ("uniform", _) => Storage::Uniform,
            ("buffer", _) => Storage::Buffer,
            ("shared", _) => Storage::Shared,
            _ => Storage::special(text.trim_end_matches("EXT").trim_end_matches("NV")).unwrap_or(earlier),
        }
    }
}
