//! Text for an editor's pop-ups, as Markdown or plain. Users' text in it stays text.

pub struct Markup {
    is_markdown: bool,
    blocks: Vec<String>,
}

impl Markup {
    pub fn new(is_markdown: bool) -> Self {
        Self { is_markdown, blocks: Vec::new() }
    }

    pub fn code(&mut self, language: &str, code: &str) {
        let code = code.trim_end();
        if code.is_empty() {
            return;
        }
        let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.blocks.push(if self.is_markdown { format!("{fence}{language}\n{code}\n{fence}") } else { code.into() });
    }

    /// Only a pair of backticks on one line keeps its meaning.
    pub fn prose(&mut self, text: &str) {
        let lines = text.trim().split(['\n', '\r']).map(escape_line);
        self.blocks.push(if self.is_markdown { lines.collect::<Vec<_>>().join("\n") } else { text.trim().into() });
    }

    pub fn finish(self) -> String {
        self.blocks.join("\n\n")
    }
}

fn escape_line(line: &str) -> String {
    let parts: Vec<_> = line.trim().split('`').collect();
    let has_spans = parts.len() % 2 == 1 && !line.contains("``");
    let write = |(index, part): (usize, &&str)| match (has_spans, index) {
        (true, _) if index % 2 == 1 => format!("`{part}`"),
        (false, 1..) => format!("\\`{}", escape(part)),
        _ => escape(part),
    };
    let escaped: String = parts.iter().enumerate().map(write).collect();
    // At the start of a line, these would make a list or underline a heading.
    let digits = escaped.len() - escaped.trim_start_matches(|character: char| character.is_ascii_digit()).len();
    let marks: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if escaped[digits..].starts_with(marks) {
        format!("{}\\{}", &escaped[..digits], &escaped[digits..])
    } else {
        escaped
    }
}

fn escape(text: &str) -> String {
    let escaped = |character| "\\*_[]<>#|~&$".contains(character).then_some('\\').into_iter().chain([character]);
    text.chars().flat_map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::Markup;

    fn markdown(write: impl FnOnce(&mut Markup)) -> String {
        let mut markup = Markup::new(true);
        write(&mut markup);
        markup.finish()
    }

    #[test]
    fn prose_cannot_make_links_tags_or_lists() {
        let prose = |text: &str| markdown(|markup| markup.prose(text));
        assert_eq!(prose("![a](b) <img> `x<y>`"), r"!\[a\](b) \<img\> `x<y>`");
        assert_eq!(prose("```\n- a\n1. b"), "\\`\\`\\`\n\\- a\n1\\. b");
    }

    #[test]
    fn code_cannot_close_its_fence() {
        assert_eq!(markdown(|markup| markup.code("text", "a\n```\nb")), "````text\na\n```\nb\n````");
    }
}
