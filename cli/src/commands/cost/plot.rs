//! A sweep as a chart. Both axes are logarithmic, so that a line's slope is the power of its growth.

use std::ops::Range;

use anyhow::{Result, ensure};
use plotters::prelude::*;

use super::format::{brief, grouped};
use super::growth::{self, Points};
use super::measurement::Measurement;

const FONT: &str = "sans-serif";

/// Told apart by most people who are colour-blind.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(60, 60, 60),
];

const LOADING: RGBColor = RGBColor(165, 165, 165);

pub fn render(rows: &[Measurement], input: &str) -> Result<String> {
    let series = growth::of(rows);
    ensure!(!series.is_empty(), "no size succeeded, so there is nothing to plot");
    let points = series.iter().flat_map(|series| series.running.iter().chain(&series.loading));
    let (sizes, fuels): (Vec<_>, Vec<_>) = points.copied().unzip();

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (900, 520)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(20)
        .margin_right(50)
        .x_label_area_size(50)
        .y_label_area_size(120)
        .build_cartesian_2d(decades(&sizes).log_scale(), decades(&fuels).log_scale())?;
    let tick = |number: &f64| grouped(number.round() as u64);
    chart
        .configure_mesh()
        .x_desc(format!("size of {}", brief(input)))
        .y_desc("fuel")
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .label_style((FONT, 16))
        .light_line_style(BLACK.mix(0.04))
        .draw()?;
    // Expressions over one variable load it alike, so that is drawn once, for the dearest.
    let last = |points: &&Points| points.last().map(|(_, fuel)| *fuel as u64);
    let loading = series.iter().map(|series| &series.loading).max_by_key(last).filter(|points| !points.is_empty());
    let loading = loading.map(|points| (format!("loading {}", brief(input)), points, LOADING));
    let running = series.iter().zip(COLOURS.into_iter().cycle());
    let running = running.map(|(series, colour)| (format!("running {}", series.label), &series.running, colour));
    for (label, points, colour) in running.chain(loading) {
        let style = colour.filled().stroke_width(2);
        chart
            .draw_series(LineSeries::new(points.clone(), style).point_size(3))?
            .label(growth::slope(points).into_iter().fold(label, |label, slope| format!("{label} (slope {slope})")))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 16)).background_style(WHITE.mix(0.8)).draw()?;
    area.present()?;
    drop(chart);
    drop(area);
    Ok(svg)
}

/// The whole powers of ten around the numbers.
fn decades(numbers: &[f64]) -> Range<f64> {
    let powers = || numbers.iter().map(|number| number.max(1.0).log10());
    let least = powers().fold(f64::MAX, f64::min).floor();
    10f64.powf(least)..10f64.powf(powers().fold(least + 1.0, f64::max).ceil())
}
