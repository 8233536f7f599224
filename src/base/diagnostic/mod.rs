//! What is wrong, where, and how to mend it.

mod rule;
pub mod shared;

pub(crate) use rule::rules;
pub use rule::{Rule, Severity};

/// `Place` is relative to a piece inside queries, and a position in a file at the edge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic<Place> {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The reference compiler's number for the same error.
    pub compiler_code: Option<&'static str>,
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Place, String)>,
    pub fixes: Vec<Fix<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix<Place> {
    pub title: String,
    /// Each place, and the text that replaces it. They do not overlap.
    pub edits: Vec<(Place, String)>,
}

impl<Place> Diagnostic<Place> {
    pub fn new(rule: &'static Rule, place: Place, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity,
            compiler_code: rule.compiler_code,
            place,
            message: message.into(),
            help: None,
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn compiler_code(self, code: &'static str) -> Self {
        Self { compiler_code: Some(code), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn related(mut self, place: Place, note: impl Into<String>) -> Self {
        self.related.push((place, note.into()));
        self
    }

    /// Adds a quick fix that replaces one place.
    pub fn fix(self, title: impl Into<String>, place: Place, text: impl Into<String>) -> Self {
        self.fix_with(title, vec![(place, text.into())])
    }

    pub fn fix_with(mut self, title: impl Into<String>, edits: Vec<(Place, String)>) -> Self {
        self.fixes.push(Fix { title: title.into(), edits });
        self
    }

    /// Offers `spelling`, if there is one, in place of the name that the diagnostic sits on.
    pub fn suggest(self, spelling: Option<&str>) -> Self
    where
        Place: Clone,
    {
        let Some(spelling) = spelling else { return self };
        let place = self.place.clone();
        self.help(format!("did you mean `{spelling}`?")).fix(format!("Change to `{spelling}`"), place, spelling)
    }

    /// Converts every place. A note or a fix whose place has no image is dropped.
    pub fn map_places<New>(self, mut convert: impl FnMut(Place) -> Option<New>) -> Option<Diagnostic<New>> {
        let place = convert(self.place)?;
        let mut convert_pair = |(place, text)| Some((convert(place)?, text));
        let related = self.related.into_iter().filter_map(&mut convert_pair).collect();
        let convert_fix = |fix: Fix<Place>| {
            Some(Fix { title: fix.title, edits: fix.edits.into_iter().map(&mut convert_pair).collect::<Option<_>>()? })
        };
        Some(Diagnostic {
            rule: self.rule,
            severity: self.severity,
            compiler_code: self.compiler_code,
            place,
            message: self.message,
            help: self.help,
            related,
            fixes: self.fixes.into_iter().filter_map(convert_fix).collect(),
        })
    }
}
