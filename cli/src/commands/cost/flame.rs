//! A profile as a flame graph.

use anyhow::{Result, ensure};
use fuelbox::{FrameFuel, FrameKind, Profile};
use inferno::flamegraph::color::{BackgroundColor, Color, PaletteMap};
use inferno::flamegraph::{self, Options, TextTruncateDirection};

use super::annotation;
use super::format::{brief, grouped};

const GREY: Color = Color::new(205, 205, 205);
const KEY: &str =
    "blue: the program's functions and lines, orange: builtins, green: modules, grey: outside the program";

pub fn render(profile: &Profile, file_name: &str, source: &str) -> Result<String> {
    ensure!(profile.fuel > 0, "the program did not start, so there is no flame graph to draw");
    let source = source.replace("\r\n", "\n");
    let (lines, mut palette) = (Vec::from_iter(source.split(['\n', '\r'])), PaletteMap::default());
    let labels = Vec::from_iter(profile.frames.iter().map(|frame| label(frame, &lines)));
    let mut folded = Vec::new();
    // The frame beneath all others has no name.
    palette.insert("", GREY);
    for (name, fuel) in annotation::outside(profile) {
        palette.insert(name, GREY);
        folded.push(format!("{name} {fuel}"));
    }
    for (index, frame) in profile.frames.iter().enumerate() {
        palette.insert(&labels[index], colour(frame.kind));
        let chain = std::iter::successors(Some(index), |&index| profile.frames[index].parent);
        let mut chain = Vec::from_iter(chain.map(|index| labels[index].as_str()));
        chain.reverse();
        folded.extend((frame.fuel > 0).then(|| format!("{} {}", chain.join(";"), frame.fuel)));
    }

    let mut options = Options::default();
    options.title = format!("{}: {} fuel", brief(file_name), grouped(profile.fuel));
    options.count_name = "fuel".into();
    options.subtitle = Some(KEY.into());
    options.palette_map = Some(&mut palette);
    options.bgcolors = Some(BackgroundColor::Flat(Color::new(255, 255, 255)));
    options.deterministic = true;
    options.image_width = Some(900);
    options.frame_height = 22;
    options.text_truncate_direction = TextTruncateDirection::Right;
    let mut svg = Vec::new();
    flamegraph::from_lines(&mut options, folded.iter().map(String::as_str), &mut svg)?;
    Ok(String::from_utf8(svg)?)
}

/// In the folded format a semicolon parts frames, a line that starts with `#` is a comment, and a last word that is a
/// number is a count.
fn label(FrameFuel { kind, name, line, .. }: &FrameFuel, lines: &[&str]) -> String {
    let text = match kind {
        FrameKind::Function => format!("{}:{line}", brief(name)),
        FrameKind::Line => format!("line {line}: {}", brief(lines.get(*line as usize - 1).unwrap_or(&"").trim())),
        _ => brief(name),
    };
    let text = text.replace(';', "\u{37e}").replace('#', "\u{ff03}");
    match text.rsplit_once(' ') {
        Some((start, end)) if end.is_empty() || end.starts_with(|it: char| it.is_ascii_digit() || it == '.') => {
            format!("{start}\u{a0}{end}")
        }
        _ => text,
    }
}

/// Told apart by most people who are colour-blind.
fn colour(kind: FrameKind) -> Color {
    match kind {
        FrameKind::Function => Color::new(100, 170, 230),
        FrameKind::Line => Color::new(190, 220, 245),
        FrameKind::Builtin => Color::new(245, 170, 70),
        _ => Color::new(90, 195, 160),
    }
}
