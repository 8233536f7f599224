//! A compiler's command line, read by a table for each compiler.

mod dxc;
mod glsl;
mod slangc;

use super::Origin;
use crate::base::config::{Compiler, Target};
use crate::base::diagnostic::Rule;
use crate::base::diagnostic::shared::{INVALID_FLAG, UNKNOWN_FLAG};
use crate::reflect::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Define,
    Undefine,
    SearchPath,
    /// By its value, or without one by its name.
    Target,
    Entry,
    Stage,
    /// A name such as `ps_6_6`, which may give the stage.
    Profile,
    /// A front end reads it.
    Other,
    /// It moves no verdict, layout or binding.
    Nothing,
}

/// How a flag takes its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    /// So many words. A single one may also follow an `=`.
    Words(usize),
    /// One, which may also be joined to the flag: `-DNAME`.
    WordOrSuffix,
    /// Whatever is joined to it, if anything: `-O2`.
    Suffix,
    /// The numbers and names of stages that follow.
    StagesAndNumbers,
}

/// Flags that are read alike, with spaces between them. Other spellings of one follow it after a `|`.
struct Row(Meaning, Takes, &'static str);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// Its first spelling in the table.
    pub name: &'static str,
    pub values: Vec<String>,
    /// As it was written, with its values.
    pub words: Vec<String>,
    pub meaning: Meaning,
    pub origin: Origin,
}

impl Flag {
    /// Its first value. Empty if it has none.
    pub fn value(&self) -> &str {
        self.values.first().map_or("", String::as_str)
    }

    /// Whether it can move an offset or a binding.
    pub fn moves_numbers(&self) -> bool {
        ["-fvk-", "-matrix-", "-Zp", "-enable-16bit", "-auto-binding"].iter().any(|start| self.name.starts_with(start))
            && self.meaning == Meaning::Other
    }

    /// Whether the two say the same, wherever they are written.
    pub fn equals(&self, other: &Self) -> bool {
        (self.name, &self.values) == (other.name, &other.values)
    }
}

impl std::fmt::Display for Flag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)?;
        self.values.iter().try_for_each(|value| write!(f, " {value}"))
    }
}

/// In the order in which they were given, so a later one wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags(Vec<Flag>);

impl Flags {
    pub(super) fn push(&mut self, flag: Flag) {
        self.0.push(flag);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Flag> {
        self.0.iter()
    }

    /// The last of some flags that overrule one another.
    pub fn last_of(&self, names: &[&str]) -> Option<&Flag> {
        self.iter().rfind(|flag| names.contains(&flag.name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.last_of(&[name]).is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub rule: &'static Rule,
    pub message: String,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Parsed {
    pub flags: Vec<Flag>,
    /// The words that are neither flags nor their values: the program, and its input files.
    pub operands: Vec<String>,
    pub mistakes: Vec<Mistake>,
}

/// Splits as a shell does, but keeps backslashes, which separate the folders of a path on Windows.
pub fn words(text: &str) -> Vec<String> {
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    shlex::split(&joined.replace('\\', "\\\\")).unwrap_or_else(|| joined.split_whitespace().map(Into::into).collect())
}

struct Match<'a> {
    name: &'static str,
    row: &'static Row,
    /// A value in the same word.
    joined: Option<&'a str>,
}

/// A whole word wins over one with a value in it, and a longer flag over a shorter.
fn look_up<'a>(table: &'static [Row], word: &'a str) -> Option<Match<'a>> {
    let spellings = table.iter().flat_map(|row| {
        let flags = row.2.split_whitespace();
        flags.flat_map(move |flag| {
            flag.split('|').map(move |spelling| (row, flag.split('|').next().unwrap_or(flag), spelling))
        })
    });
    let matches = spellings.filter_map(|(row, name, spelling)| {
        let joined = match (word.strip_prefix(spelling)?, row.1) {
            ("", _) => None,
            (rest, Takes::Words(1)) => Some(rest.strip_prefix('=')?),
            (rest, Takes::WordOrSuffix | Takes::Suffix) => Some(rest.strip_prefix('=').unwrap_or(rest)),
            _ => return None,
        };
        Some((spelling.len(), Match { name, row, joined }))
    });
    matches.max_by_key(|(length, _)| *length).map(|(_, found)| found)
}

/// `origin_of` takes the position of a word.
pub fn parse(compiler: Compiler, words: &[String], origin_of: impl Fn(usize) -> Origin) -> Parsed {
    let table = match compiler {
        Compiler::Slangc => slangc::TABLE,
        Compiler::Dxc => dxc::TABLE,
        Compiler::Glslang | Compiler::Glslc => glsl::TABLE,
    };
    let (mut parsed, mut words) = (Parsed::default(), words.iter().enumerate().peekable());
    while let Some((position, word)) = words.next() {
        let origin = origin_of(position);
        let mut report = |rule, message| parsed.mistakes.push(Mistake { rule, message, origin: origin.clone() });
        let dashed = if compiler == Compiler::Dxc { dxc::with_dash(word) } else { word.into() };
        let Some(Match { name, row: &Row(meaning, takes, _), joined }) = look_up(table, &dashed) else {
            match word.starts_with('-') && word != "-" && word != "--" {
                true => report(UNKNOWN_FLAG, format!("`{word}` is no flag of {} that we know", compiler.name())),
                false => parsed.operands.push(word.clone()),
            }
            continue;
        };
        let wanted = match takes {
            Takes::Words(count) => count,
            Takes::WordOrSuffix => 1,
            Takes::Suffix | Takes::StagesAndNumbers => 0,
        };
        let mut values = Vec::from_iter(joined.map(str::to_owned));
        let is_value = |next: &&String, count: usize| match takes {
            Takes::StagesAndNumbers => next.parse::<u32>().is_ok() || Stage::named_in_flag(next).is_some(),
            // What is handed on to another compiler is a flag itself.
            _ => count < wanted && (!next.starts_with('-') || name.starts_with("-X")),
        };
        let mut written = vec![word.clone()];
        while let Some((_, next)) = words.next_if(|(_, next)| is_value(next, values.len())) {
            values.push(next.clone());
            written.push(next.clone());
        }
        let flag = Flag { name, values, words: written, meaning, origin: origin.clone() };
        // DXC takes whatever follows as the name, and heeds only the last `-E`.
        if compiler == Compiler::Dxc
            && flag.values.is_empty()
            && name == "-E"
            && words.clone().skip(1).any(|(_, it)| it == name)
        {
            words.next();
        } else if flag.values.len() < wanted {
            report(
                INVALID_FLAG,
                format!(
                    "the flag `{word}` needs {}",
                    if wanted == 1 { "a value".into() } else { format!("{wanted} values") }
                ),
            );
        } else if meaning == Meaning::Stage && Stage::named_in_flag(flag.value()).is_none() {
            report(INVALID_FLAG, format!("`{flag}` names no stage"));
        } else {
            parsed.flags.push(flag);
        }
    }
    parsed
}

/// By slangc's name for it, or by DXC's flag. `None` for one that lays nothing out, such as a module.
pub fn target_named(name: &str) -> Option<Target> {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.trim_start_matches('-').starts_with(start));
    Some(match () {
        () if starts(&["spirv", "glsl"]) => Target::Spirv,
        () if starts(&["hlsl", "dxil", "dxbc"]) => Target::Hlsl,
        () if starts(&["metal"]) => Target::Metal,
        () if starts(&["wgsl"]) => Target::Wgsl,
        () if starts(&["cuda", "cu", "ptx"]) => Target::Cuda,
        () if starts(&["c", "host", "exe", "dll", "shader-", "sharedlib", "llvm"]) => Target::Cpp,
        () => return None,
    })
}

pub fn stage_of_profile(profile: &str) -> Option<&'static str> {
    Some(match profile.split('_').next()? {
        "vs" => "vertex",
        "ps" => "fragment",
        "cs" => "compute",
        "gs" => "geometry",
        "hs" => "hull",
        "ds" => "domain",
        "ms" => "mesh",
        "as" => "amplification",
        _ => return None,
    })
}
