//! The SVG page of `scale --plot`: heading, rows of panels, where the time went, and notes.

mod bars;
mod chart;
mod page;
mod panels;

use std::io;

use indexmap::IndexSet;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use self::chart::{Panel, Pen};
use self::page::{Area, Band, GREY, LINE, MARGIN, WIDTH, shortened, write};
use super::comparison::Comparison;
use super::summary::verdict;
use crate::cli::output::figures::wrapped;
use crate::render::words::{counted, printable};

const PANEL_HEIGHT: i32 = 340;
/// The characters that fit in the title, in a line under it, and in a line of small print.
const TITLE_WIDTH: usize = 70;
const LINE_WIDTH: usize = 115;
const NOTE_WIDTH: usize = 130;
const MAX_WARNINGS: usize = 4;

pub(super) fn svg(comparison: &Comparison) -> io::Result<Vec<u8>> {
    let mut bands = vec![heading(comparison)];
    for row in panels::rows(comparison) {
        bands.extend([legend(row.legend), side_by_side(row.panels)]);
    }
    bands.extend(bars::breakdowns(comparison));
    bands.push(notes(comparison));
    page::svg(&bands)
}

fn heading(comparison: &Comparison) -> Band {
    let title = match &comparison.puzzles[..] {
        [smallest, .., largest] => format!("{smallest} to {largest}"),
        only => only.concat(),
    };
    let mut lines = comparison.key();
    if let [only] = comparison.results {
        lines.extend(verdict(&only.scaling));
    }
    let lines: Vec<_> = lines.iter().flat_map(|line| wrapped(line, LINE_WIDTH)).collect();
    let height = 56 + LINE * lines.len() as i32;
    let draw = move |band: &Area| {
        write(band, &shortened(&title, TITLE_WIDTH), (MARGIN, 28), 26, HPos::Left)?;
        let mut lines = lines.iter().zip(0..);
        lines.try_for_each(|(line, row)| {
            write(band, line, (MARGIN, 58 + LINE * row), 17, HPos::Left)
        })
    };
    (height, Box::new(draw))
}

fn legend(entries: Vec<(Pen, String)>) -> Band {
    /// The characters that a sample of the line takes the place of.
    const SAMPLE_WIDTH: usize = 7;
    let longest = entries.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0);
    let columns = (NOTE_WIDTH / (longest + SAMPLE_WIDTH)).clamp(1, 4);
    let height = LINE * entries.len().div_ceil(columns) as i32;
    let draw = move |band: &Area| {
        for (index, (pen, label)) in entries.iter().enumerate() {
            let x = MARGIN + (index % columns) as i32 * (WIDTH - MARGIN) / columns as i32;
            let y = 12 + LINE * (index / columns) as i32;
            pen.line(band, &[(x, y), (x + 28, y)])?;
            pen.mark(band, (x + 14, y))?;
            write(band, label, (x + 36, y), 16, HPos::Left)?;
        }
        Ok(())
    };
    (height, Box::new(draw))
}

fn side_by_side(panels: Vec<Panel>) -> Band {
    let draw = move |band: &Area| {
        let places = band.split_evenly((1, panels.len().max(2)));
        panels.iter().zip(places).try_for_each(|(panel, place)| panel.draw(&place))
    };
    (PANEL_HEIGHT, Box::new(draw))
}

fn notes(comparison: &Comparison) -> Band {
    let results = || comparison.results.iter();
    let runs: IndexSet<_> =
        results().map(|it| it.scaling.runs[0].samples.len().to_string()).collect();
    let mut key = match &*Vec::from_iter(runs).join(" or ") {
        "1" => "Solid: one measured run.".to_owned(),
        runs => {
            format!("Solid: the median of {runs} measured runs, with its 95% confidence interval.")
        }
    };
    if results().any(|result| !result.scaling.projected.is_empty()) {
        key += " Dashed and hollow: simulated.";
    }
    let warnings = comparison.warnings();
    let unshown = warnings.len().saturating_sub(MAX_WARNINGS);
    let commands: IndexSet<_> = results().map(|it| printable(&it.provenance.command)).collect();
    let notes = [key + " Grey line: ideal."]
        .into_iter()
        .chain(warnings.iter().take(MAX_WARNINGS).map(|warning| format!("Warning: {warning}.")))
        .chain(
            (unshown > 0)
                .then(|| format!("Standard error has {}.", counted(unshown, "more warning"))),
        )
        .chain(commands);
    let lines: Vec<_> = notes.flat_map(|note| wrapped(&note, NOTE_WIDTH)).collect();
    let height = 24 + 17 * lines.len() as i32;
    let draw = move |band: &Area| {
        band.draw(&PathElement::new([(MARGIN, 2), (WIDTH - MARGIN, 2)], GREY))?;
        let mut lines = lines.iter().zip(1..);
        lines.try_for_each(|(line, row)| write(band, line, (MARGIN, 17 * row), 14, HPos::Left))
    };
    (height, Box::new(draw))
}
