//! A struct as rows of sixteen bytes, for a terminal or an image to draw.

use crate::reflect::layout::{Layout, LayoutKind, MatrixOrder};

pub const ROW_BYTES: u64 = 16;

/// Of a longer array, the elements from this one on are drawn as one run.
const ELEMENTS_DRAWN: u64 = 4;
/// Past so many runs, a member is drawn whole.
const MAX_RUNS: usize = 512;
const MAX_NESTING: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub column: u64,
    pub width: u64,
    pub label: String,
    /// The index of the outermost member that the bytes belong to. `None` for padding.
    pub owner: Option<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Row {
    Bytes {
        offset: u64,
        cells: Vec<Cell>,
    },
    /// Stands for rows that are like the one before.
    Repeats,
}

struct Run {
    start: u64,
    end: u64,
    label: String,
    owner: Option<usize>,
}

fn add_runs(layout: &Layout, start: u64, label: String, (owner, depth): (usize, usize), runs: &mut Vec<Run>) {
    let run = |start: u64, size: u64, label| Run { start, end: start.saturating_add(size), label, owner: Some(owner) };
    let at = |offset: u64| start.saturating_add(offset);
    match &layout.kind {
        _ if runs.len() > MAX_RUNS || depth > MAX_NESTING => runs.push(run(start, layout.size, label)),
        LayoutKind::Struct { members, .. } => {
            for member in members {
                let label = format!("{label}.{}", member.name);
                add_runs(&member.layout, at(member.offset), label, (owner, depth + 1), runs);
            }
        }
        LayoutKind::Array { element, length, stride } => {
            let count = length.unwrap_or(1);
            let drawn = if count > ELEMENTS_DRAWN { ELEMENTS_DRAWN - 1 } else { count };
            for index in 0..drawn {
                let label = if length.is_some() { format!("{label}[{index}]") } else { format!("{label}[0..]") };
                add_runs(element, at(stride.saturating_mul(index)), label, (owner, depth + 1), runs);
            }
            if drawn < count {
                let used = stride.saturating_mul(drawn);
                // The run would otherwise pass for solid data.
                let remark = if layout.padding_bytes > 0 { " padded" } else { "" };
                runs.push(run(
                    at(used),
                    layout.size.saturating_sub(used),
                    format!("{label}[{drawn}..{count}]{remark}"),
                ));
            }
        }
        &LayoutKind::Matrix { scalar, rows, columns, order, stride } => {
            let (length, vectors, noun) = match order {
                MatrixOrder::ColumnMajor => (rows, columns, "column"),
                MatrixOrder::RowMajor => (columns, rows, "row"),
            };
            let size = u64::from(scalar.bytes) * u64::from(length);
            let vector = |index| run(at(stride.saturating_mul(index)), size, format!("{label} {noun} {index}"));
            runs.extend((0..u64::from(vectors)).map(vector));
        }
        _ => runs.push(run(start, layout.size - layout.padding_bytes, label)),
    }
}

/// Every byte of the struct once, in order. Where members overlap, the earlier one is drawn.
fn tiling(layout: &Layout) -> Vec<Run> {
    let mut used = Vec::new();
    for (owner, member) in layout.members().iter().enumerate() {
        add_runs(&member.layout, member.offset, member.name.to_string(), (owner, 0), &mut used);
    }
    used.sort_by_key(|run| run.start);
    let padding = |start, end| Run { start, end, label: String::new(), owner: None };
    let (mut reached, mut runs) = (0, Vec::new());
    for run in used {
        let end = run.end;
        runs.extend([padding(reached, run.start), Run { start: run.start.max(reached), ..run }]);
        reached = reached.max(end);
    }
    runs.push(padding(reached, layout.size));
    runs.retain(|run| run.start < run.end);
    runs
}

pub fn rows(layout: &Layout) -> Vec<Row> {
    let mut rows = Vec::new();
    for run in tiling(layout) {
        let mut at = run.start;
        while at < run.end {
            let column = at % ROW_BYTES;
            let width = (run.end - at).min(ROW_BYTES - column);
            let cell = Cell { column, width, label: run.label.clone(), owner: run.owner };
            match rows.last_mut() {
                Some(Row::Bytes { cells, .. }) if column > 0 => cells.push(cell),
                _ => rows.push(Row::Bytes { offset: at, cells: vec![cell] }),
            }
            at += width;
            let whole_rows_left = (run.end - at) / ROW_BYTES;
            if width == ROW_BYTES && whole_rows_left > 2 {
                rows.push(Row::Repeats);
                at += (whole_rows_left - 1) * ROW_BYTES;
            }
        }
    }
    rows
}

/// `label` in at most `width` characters. Its end says most, so the start gives way.
pub fn shorten(label: &str, width: usize) -> String {
    let length = label.chars().count();
    if length <= width {
        return label.into();
    }
    std::iter::once('…').chain(label.chars().skip(length + 1 - width)).take(width).collect()
}
