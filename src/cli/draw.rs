//! Draws byte maps, in a terminal and as SVG.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::report::printable;
use crate::ide::byte_map::{self, Cell, ROW_BYTES, Row, shorten};
use crate::ide::layouts;
use crate::reflect::StructInfo;

const CHARACTERS_A_BYTE: usize = 4;
const TERMINAL_COLOURS: [AnsiColor; 5] =
    [AnsiColor::Cyan, AnsiColor::Yellow, AnsiColor::Green, AnsiColor::Magenta, AnsiColor::BrightBlue];

fn rows_of(info: &StructInfo) -> Vec<Row> {
    info.layout.as_deref().map(byte_map::rows).unwrap_or_default()
}

/// Brackets bound each cell, so that it reads without colour too.
fn terminal_cell(cell: &Cell) -> String {
    let width = cell.width as usize * CHARACTERS_A_BYTE;
    let Some(owner) = cell.owner else { return format!("{0}{1}{0:#}", Style::new().dimmed(), "░".repeat(width)) };
    let style = AnsiColor::Black.on(TERMINAL_COLOURS[owner % TERMINAL_COLOURS.len()]);
    format!("{style}[{:<1$}]{style:#}", shorten(&printable(&cell.label), width - 2), width - 2)
}

pub fn terminal(info: &StructInfo) -> String {
    let rows = rows_of(info);
    if rows.is_empty() {
        return String::new();
    }
    let margin = info.layout.as_ref().map_or(0, |layout| layout.size.to_string().len()).max("offset".len());
    let ruler: String =
        (0..ROW_BYTES).step_by(4).map(|byte| format!("+{byte:<0$}", 4 * CHARACTERS_A_BYTE - 1)).collect();
    let line = |row: &Row| match row {
        Row::Bytes { offset, cells } => {
            format!("{offset:>margin$}  {}\n", cells.iter().map(terminal_cell).collect::<String>())
        }
        Row::Repeats => format!("{:>margin$}\n", "⋮"),
    };
    format!("\n{:margin$}  {}\n{}", "", ruler.trim_end(), rows.iter().map(line).collect::<String>())
}

const BYTE_WIDTH: u64 = 40;
const ROW_HEIGHT: u64 = 28;
const MARGIN: u64 = 96;
const GLYPH_WIDTH: u64 = 8;
const FILLS: [&str; 6] = ["#9ecae1", "#fdd0a2", "#a1d99b", "#dadaeb", "#fcbba1", "#fff3a3"];

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn svg_cell(cell: &Cell, top: u64) -> String {
    let (left, width) = (MARGIN + cell.column * BYTE_WIDTH, cell.width * BYTE_WIDTH);
    let (fill, title) =
        cell.owner.map_or(("url(#padding)", "padding"), |owner| (FILLS[owner % FILLS.len()], &cell.label));
    let label = escape(&shorten(&cell.label, (width / GLYPH_WIDTH - 1) as usize));
    format!(
        "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{ROW_HEIGHT}\" fill=\"{fill}\" stroke=\"#555\">\
         <title>{}</title></rect><text x=\"{}\" y=\"{}\">{label}</text>\n",
        escape(title),
        left + GLYPH_WIDTH / 2,
        top + 19,
    )
}

/// One image with a map of each struct.
pub fn svg(structs: &[StructInfo]) -> String {
    let (mut body, mut top) = (String::new(), 0);
    let mut width = MARGIN + ROW_BYTES * BYTE_WIDTH + 16;
    for info in structs {
        let heading = layouts::heading(info);
        width = width.max(32 + heading.chars().count() as u64 * GLYPH_WIDTH);
        _ = writeln!(body, "<text x=\"16\" y=\"{}\" font-weight=\"bold\">{}</text>", top + 28, escape(&heading));
        top += 40;
        for row in rows_of(info) {
            let (label, cells) = match row {
                Row::Bytes { offset, cells } => (offset.to_string(), cells),
                Row::Repeats => ("⋮".into(), Vec::new()),
            };
            _ = writeln!(body, "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{label}</text>", MARGIN - 8, top + 19);
            body.extend(cells.iter().map(|cell| svg_cell(cell, top)));
            top += ROW_HEIGHT;
        }
    }
    let height = top + 16;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"13\" fill=\"#111\">\n\
         <defs><pattern id=\"padding\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" \
         patternTransform=\"rotate(45)\"><rect width=\"2\" height=\"6\" fill=\"#bbb\"/></pattern></defs>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}
