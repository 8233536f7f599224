//! Columns of plain text.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A heading and its rows, a line each. A column with nothing in any row is left out.
pub fn render<const N: usize>(columns: [(&str, Align); N], rows: &[[String; N]]) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(widest);
    let line = |cells: [&str; N]| {
        let pad = |column: usize| {
            let (cell, (heading, align)) = (cells[column], columns[column]);
            let filler = " ".repeat(widths[column].max(heading.len()) - cell.chars().count());
            if align == Align::Left { format!("{cell}{filler}") } else { format!("{filler}{cell}") }
        };
        let cells: Vec<_> = (0..N).filter(|column| widths[*column] > 0).map(pad).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    let body = rows.iter().map(|row| line(row.each_ref().map(String::as_str)));
    std::iter::once(line(columns.map(|(heading, _)| heading))).chain(body).collect()
}
