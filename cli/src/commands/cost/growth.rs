//! How a sweep's fuel grows. Loading a variable always grows with it, so running is told apart.

use fuelbox::Status;

use super::format::{align, brief};
use super::measurement::Measurement;

/// Sizes and their fuel.
pub type Points = Vec<(f64, f64)>;

pub struct Growth {
    pub label: String,
    /// A program has no phases, so this is all its fuel.
    pub running: Points,
    pub loading: Points,
}

pub fn of(rows: &[Measurement]) -> Vec<Growth> {
    let rows = Vec::from_iter(rows.iter().filter(|row| row.status == Status::Ok));
    let growth = |series: &[&Measurement]| {
        let points = |fuel: fn(&Measurement) -> Option<u64>| {
            series.iter().filter_map(|row| Some((row.size? as f64, fuel(row)?.max(1) as f64))).collect()
        };
        Growth {
            label: brief(series[0].name.text()),
            running: points(|row| Some(row.phases.map_or(row.fuel, |phases| phases.run))),
            loading: points(|row| row.phases.map(|phases| phases.startup)),
        }
    };
    rows.chunk_by(|a, b| a.name == b.name && a.size < b.size).map(growth).collect()
}

/// Between the two largest sizes, where fixed costs matter least.
pub fn slope(points: &Points) -> Option<String> {
    let [.., (size, fuel), (last_size, last_fuel)] = points[..] else { return None };
    let slope = (last_fuel / fuel).ln() / (last_size / size).ln();
    // Without a sign where it rounds to nothing.
    Some(format!("{:.2}", if slope.abs() < 0.005 { 0.0 } else { slope }))
}

pub fn table(rows: &[Measurement]) -> String {
    let row = |Growth { label, running, loading }| {
        vec![slope(&running).unwrap_or_default(), slope(&loading).unwrap_or_default(), label]
    };
    let headings = ["slope of running", "of loading", "code"].map(String::from).into();
    align(&Vec::from_iter(std::iter::once(headings).chain(of(rows).into_iter().map(row))))
}
