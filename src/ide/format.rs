//! Formats a file. Its front end proposes a text, and only the blanks between the tokens are taken from that.

use super::trial;
use crate::base::db::{Db, File};
use crate::base::syntax::blanks::{blanks_in, gaps, units};
use crate::base::text::TextRange;
use crate::languages::{FormatError, registry};

pub struct Formatted {
    pub text: String,
    /// Each run of blanks that changes, whole, so that no edit splits a line's ending.
    pub edits: Vec<(TextRange, String)>,
}

pub fn format(db: &dyn Db, file: File, indent: &str) -> Result<Formatted, FormatError> {
    let front_end = registry::of_file(db, file).filter(|_| !file.is_binary(db));
    let front_end = front_end.ok_or_else(|| FormatError::Input("it is not the text of a shader".into()))?;
    let (source, guide) = (file.source(db), front_end.format(db, file, indent)?);
    let old = source.text();
    let units = units(front_end.grammar(), file.tree(db), old);
    let changed_meaning = || FormatError::Input("its meaning depends on its blanks".into());
    let blanks = blanks_in(&guide, units.iter().map(|unit| &old[*unit])).ok_or_else(changed_meaning)?;

    let mut edits = Vec::new();
    for (gap, new) in gaps(&units, old).into_iter().zip(blanks).filter(|&(gap, new)| *new != old[gap]) {
        let new = with_endings_of(new, &old[gap], source.line_ending_at(gap.start()));
        if new != old[gap] {
            edits.push((gap, new));
        }
    }
    let text = trial::edited(old, &edits);
    if edits.is_empty() || trial::has_units(db, front_end.grammar(), &text, units.iter().map(|unit| &old[*unit])) {
        Ok(Formatted { text, edits })
    } else {
        Err(changed_meaning())
    }
}

/// `new` with its lines ending as those of `old` do, in order, and any further ones in `further`.
fn with_endings_of(new: &str, old: &str, further: &str) -> String {
    if !new.contains(['\r', '\n']) {
        return new.into();
    }
    let breaks = old.match_indices(['\r', '\n']).filter(|&(at, mark)| mark == "\r" || !old[..at].ends_with('\r'));
    let mut endings = breaks.map(|(at, mark)| if old[at..].starts_with("\r\n") { "\r\n" } else { mark });
    let new = new.replace("\r\n", "\n");
    let mut lines = new.split(['\r', '\n']);
    let mut text = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        let ending = endings.next().unwrap_or(further);
        // A lone CR and then a LF would read as one ending.
        text.extend([if text.ends_with('\r') && ending == "\n" { "\r" } else { ending }, line]);
    }
    text
}
