//! What a layout or a binding rests on, besides the source.

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Basis {
    /// The flags that bear on it.
    pub flags: Vec<Evidence>,
    /// Common flags that would move it. Empty once the compiler's command line is known.
    pub assumed_absent: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Evidence {
    pub flag: String,
    /// As it follows "from": "CMakeLists.txt:12".
    pub origin: String,
}

impl Basis {
    /// One line for each flag, and one for those that are assumed absent.
    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.flags.iter().map(|it| format!("with {}, from {}", it.flag, it.origin)).collect();
        if !self.assumed_absent.is_empty() {
            lines.push(format!("with the compiler's defaults; {} would change this", self.assumed_absent.join(" or ")));
        }
        lines
    }
}
