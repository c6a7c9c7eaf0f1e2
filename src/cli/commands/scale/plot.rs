//! The SVG page of `scale --plot`: heading, legend, panels, where the time went, and notes.

use std::io;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::{Area, Drawn, GREY, Panel, Pen, Pixel, Point};
use super::summary::{CAUSES, by_setting, projections, shares, verdict};
use crate::cli::output::figures::wrapped;
use crate::cli::output::provenance::Provenance;
use crate::puzzle::Puzzle;
use crate::render::words::{counted, printable};
use crate::scale::{Projection, Run, Scaling};

const WIDTH: i32 = 1000;
const MARGIN: i32 = 24;
const PANEL_HEIGHT: i32 = 340;
const LINE: i32 = 22;
const LEGEND_COLUMNS: usize = 3;
/// The characters that fit in a line of small print.
const NOTE_WIDTH: usize = 130;
/// Pale, so that none is taken for a setting's colour.
const CAUSE_COLOURS: [RGBColor; CAUSES.len()] = [
    RGBColor(221, 221, 221),
    RGBColor(119, 170, 221),
    RGBColor(238, 136, 102),
    RGBColor(238, 221, 136),
    RGBColor(255, 170, 187),
    RGBColor(160, 215, 190),
];

/// A figure, and the ends of its confidence interval.
type Bounded = (f64, Option<f64>, Option<f64>);
/// A band across the page: its height, and how to draw it.
type Band<'a> = (i32, Box<dyn Fn(&Area) -> Drawn + 'a>);

pub(super) fn svg(
    puzzle: &Puzzle,
    scaling: &Scaling,
    provenance: &Provenance,
) -> io::Result<Vec<u8>> {
    let panels = panels(scaling);
    let mut bands = vec![heading(puzzle, scaling), legend(scaling)];
    bands.extend(panels.chunks(2).map(side_by_side));
    bands.extend(breakdowns(scaling));
    bands.push(notes(scaling, provenance));

    let height: i32 = bands.iter().map(|(height, _)| height).sum();
    let draw = |mut page: Area| {
        page.fill(&WHITE)?;
        for (height, draw) in &bands {
            let (band, rest) = page.split_vertically(*height);
            draw(&band)?;
            page = rest;
        }
        page.present()
    };
    let mut svg = String::new();
    draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
        .map_err(io::Error::other)?;
    Ok(svg.into_bytes())
}

fn panels(scaling: &Scaling) -> Vec<Panel> {
    let measured = |figures: fn(&Run) -> Bounded| {
        let point = |run: &Run| {
            let (value, low, high) = figures(run);
            Point { threads: run.threads, value, interval: low.zip(high) }
        };
        let curve = |(index, runs): (_, &[Run])| {
            (Pen { index, is_projected: false }, runs.iter().map(point).collect())
        };
        by_setting(scaling).enumerate().map(curve).collect::<Vec<_>>()
    };
    let projected = by_setting(scaling).enumerate().map(|(index, runs)| {
        let point = |it: &Projection| Point {
            threads: it.threads,
            value: it.absolute_speedup,
            interval: None,
        };
        (Pen { index, is_projected: true }, projections(scaling, &runs[0]).map(point).collect())
    });
    let speedups =
        |caption, curves| Panel { caption, quantity: "speed-up", is_speedup: true, curves };
    let absolute =
        |run: &Run| (run.absolute_speedup, run.absolute_speedup_low, run.absolute_speedup_high);

    let times = measured(|run| (run.seconds, run.seconds_low, run.seconds_high));
    let own = measured(|run| (run.speedup, run.speedup_low, run.speedup_high));
    let mut panels = vec![
        Panel { caption: "Time", quantity: "seconds", is_speedup: false, curves: times },
        speedups("Against the best one-thread run", measured(absolute)),
        speedups("Against each setting's own one-thread run", own),
    ];
    if !scaling.projected.is_empty() {
        let curves = projected.chain(measured(absolute)).collect();
        panels.push(speedups("Projected, against the best one-thread run", curves));
    }
    panels
}

fn side_by_side(panels: &[Panel]) -> Band<'_> {
    let draw = |band: &Area| {
        panels.iter().zip(band.split_evenly((1, 2))).try_for_each(|(panel, half)| panel.draw(&half))
    };
    (PANEL_HEIGHT, Box::new(draw))
}

fn heading<'a>(puzzle: &Puzzle, scaling: &Scaling) -> Band<'a> {
    let title: String = printable(&puzzle.name).chars().take(70).collect();
    let verdict = verdict(scaling);
    let draw = move |band: &Area| {
        write(band, &title, (MARGIN, 28), 26, HPos::Left)?;
        let mut lines = verdict.iter().zip(0..);
        lines.try_for_each(|(line, row)| {
            write(band, line, (MARGIN, 58 + LINE * row), 17, HPos::Left)
        })
    };
    (100, Box::new(draw))
}

fn legend(scaling: &Scaling) -> Band<'_> {
    let draw = |band: &Area| {
        for (index, runs) in by_setting(scaling).enumerate() {
            let (row, column) = ((index / LEGEND_COLUMNS) as i32, (index % LEGEND_COLUMNS) as i32);
            let (x, y) =
                (MARGIN + column * (WIDTH - MARGIN) / LEGEND_COLUMNS as i32, 12 + LINE * row);
            let pen = Pen { index, is_projected: false };
            pen.line(band, &[(x, y), (x + 28, y)])?;
            pen.mark(band, (x + 14, y))?;
            write(band, &runs[0].setting().to_string(), (x + 36, y), 16, HPos::Left)?;
        }
        Ok(())
    };
    (LINE * by_setting(scaling).count().div_ceil(LEGEND_COLUMNS) as i32, Box::new(draw))
}

/// A bar for each setting, on the most threads that the machine has cores for.
fn breakdowns<'a>(scaling: &Scaling) -> Option<Band<'a>> {
    const BARS: std::ops::Range<i32> = 300..WIDTH - MARGIN;
    let counts = || scaling.runs.iter().map(|run| run.threads);
    let fitting = counts().filter(|threads| (2..=scaling.machine.cores).contains(threads));
    let threads = fitting.max().or(counts().max())?;
    let runs = scaling.runs.iter().filter(|run| run.threads == threads);
    let bars: Vec<_> =
        runs.filter_map(|run| Some((run.setting(), drawable(shares(run.breakdown?))))).collect();
    let height = 76 + LINE * bars.len() as i32;
    let is_shown = !bars.is_empty();
    let draw = move |band: &Area| {
        let caption = format!("Where the time of {} went", counted(threads, "thread"));
        write(band, &caption, (WIDTH / 2, 16), 18, HPos::Center)?;
        let mut x = 190;
        for (cause, colour) in CAUSES.into_iter().zip(CAUSE_COLOURS) {
            band.draw(&Rectangle::new([(x, 36), (x + 14, 50)], colour.filled()))?;
            write(band, cause, (x + 19, 43), 16, HPos::Left)?;
            x += 40 + 7 * cause.len() as i32;
        }
        for ((setting, shares), row) in bars.iter().zip(0..) {
            let y = 72 + LINE * row;
            let mut before = 0.0;
            write(band, &setting.to_string(), (BARS.start - 10, y), 16, HPos::Right)?;
            for (share, colour) in shares.iter().zip(CAUSE_COLOURS) {
                let [from, to] = [before, before + share]
                    .map(|part| BARS.start + (part * BARS.len() as f64).round() as i32);
                band.draw(&Rectangle::new([(from, y - 9), (to, y + 9)], colour.filled()))?;
                if to - from > 34 {
                    let percent = format!("{:.0}%", 100.0 * share);
                    write(band, &percent, (from.midpoint(to), y), 14, HPos::Center)?;
                }
                before += share;
            }
        }
        Ok(())
    };
    is_shown.then(|| (height, Box::new(draw) as _))
}

/// A bar has no negative parts, so a gain in nodes or in their speed is set off against a loss in
/// the other, and then against the useful time.
fn drawable([useful, serial, longest, idle, extra, slower]: [f64; 6]) -> [f64; 6] {
    let loss = (extra + slower).max(0.0);
    let extra_shown = extra.clamp(0.0, loss);
    [useful + extra + slower - loss, serial, longest, idle, extra_shown, loss - extra_shown]
}

fn notes<'a>(scaling: &Scaling, provenance: &Provenance) -> Band<'a> {
    let runs = scaling.runs[0].samples.len();
    let mut key = match runs {
        1 => "Solid: one measured run.".to_owned(),
        _ => {
            format!("Solid: the median of {runs} measured runs, with its 95% confidence interval.")
        }
    };
    if !scaling.projected.is_empty() {
        key += " Dashed and hollow: simulated.";
    }
    let notes = [key + " Grey line: ideal."]
        .into_iter()
        .chain(scaling.warnings.iter().map(|warning| format!("Warning: {warning}.")))
        .chain([format!(
            "knightsweep {} on {}",
            provenance.version,
            printable(&scaling.machine.to_string())
        )])
        .chain([provenance.command.clone()]);
    let lines: Vec<_> = notes.flat_map(|note| wrapped(&note, NOTE_WIDTH)).collect();
    let height = 24 + 17 * lines.len() as i32;
    let draw = move |band: &Area| {
        band.draw(&PathElement::new([(MARGIN, 2), (WIDTH - MARGIN, 2)], GREY))?;
        let mut lines = lines.iter().zip(1..);
        lines.try_for_each(|(line, row)| write(band, line, (MARGIN, 17 * row), 14, HPos::Left))
    };
    (height, Box::new(draw))
}

fn write(area: &Area, text: &str, at: Pixel, size: i32, anchor: HPos) -> Drawn {
    let style = TextStyle::from(("sans-serif", size)).pos(Pos::new(anchor, VPos::Center));
    area.draw_text(text, &style, at)
}
