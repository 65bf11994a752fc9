//! Figures in columns.

use fuelbox::Status;

use super::measurement::Measurement;
use crate::report::visible;

const LONGEST_LABEL: usize = 80;

/// A heading, and the cell that a row has under it, if any.
type Column = (&'static str, fn(&Measurement) -> Option<String>);

const COLUMNS: &[Column] = &[
    ("size", |row| row.size.map(grouped)),
    ("fuel", |row| Some(grouped(row.fuel))),
    ("baseline", |row| row.baseline.map(grouped)),
    ("change", |row| row.change().map(|change| format!("{change:+.2}%"))),
    ("compile", |row| row.phases.map(|phases| grouped(phases.compile))),
    ("run", |row| row.phases.map(|phases| grouped(phases.run))),
    ("finish", |row| row.phases.map(|phases| grouped(phases.finish))),
    ("start-up", |row| row.phases.map(|phases| grouped(phases.startup))),
    ("memory", |row| Some(format!("{:.1} MiB", row.memory as f64 / f64::from(1 << 20)))),
    ("time", |row| Some(duration(row.seconds))),
    ("status", |row| (row.status != Status::Ok).then(|| format!("{:?}", row.status).to_lowercase())),
    ("code", |row| Some(brief(row.name.text()))),
];

pub fn of(rows: &[Measurement]) -> String {
    let columns: Vec<_> = COLUMNS.iter().filter(|(_, cell)| rows.iter().any(|row| cell(row).is_some())).collect();
    let mut cells = vec![columns.iter().map(|(heading, _)| heading.to_string()).collect()];
    cells.extend(rows.iter().map(|row| columns.iter().map(|(_, cell)| cell(row).unwrap_or_default()).collect()));
    align(&cells)
}

/// Aligns every column to the right but the last, which holds the user's text, of any width.
pub fn align(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len() - 1).map(width).chain([0]).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// The user's text as one short line, fit for a terminal or for XML.
pub fn brief(text: &str) -> String {
    let mut characters = text.chars();
    let start: String = characters.by_ref().take(LONGEST_LABEL).collect();
    visible(&start).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") + characters.next().map_or("", |_| "…")
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
