//! The bars that show where the threads' time went.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::page::{Area, Band, LINE, MARGIN, WIDTH, shortened, write};
use crate::cli::commands::scale::comparison::{Comparison, Entry};
use crate::cli::commands::scale::summary::{CAUSES, shares};
use crate::render::words::counted;
use crate::scale::Run;

const BARS: std::ops::Range<i32> = 380..WIDTH - MARGIN;
/// The characters that fit beside a bar.
const MAX_LABEL: usize = 54;
/// Pale, so that none is taken for a setting's colour.
const CAUSE_COLOURS: [RGBColor; CAUSES.len()] = [
    RGBColor(221, 221, 221),
    RGBColor(119, 170, 221),
    RGBColor(238, 136, 102),
    RGBColor(238, 221, 136),
    RGBColor(255, 170, 187),
    RGBColor(160, 215, 190),
];

/// A bar for each puzzle and series.
pub(super) fn breakdowns(comparison: &Comparison) -> Option<Band> {
    let mut bars = Vec::new();
    for series in &comparison.series {
        for (&puzzle, entry) in &series.entries {
            let run = widest(entry);
            let names = [
                (comparison.puzzles.len() > 1).then(|| comparison.puzzles[puzzle].clone()),
                (comparison.series.len() > 1).then(|| comparison.label(series)),
                Some(counted(run.threads, "thread")),
            ];
            let label = names.into_iter().flatten().collect::<Vec<_>>().join(", ");
            bars.extend(
                run.breakdown.map(|it| (shortened(&label, MAX_LABEL), drawable(shares(it)))),
            );
        }
    }
    let height = 76 + LINE * bars.len() as i32;
    let is_shown = !bars.is_empty();
    let draw = move |band: &Area| {
        write(band, "Where the time went", (WIDTH / 2, 16), 18, HPos::Center)?;
        let mut x = 190;
        for (cause, colour) in CAUSES.into_iter().zip(CAUSE_COLOURS) {
            band.draw(&Rectangle::new([(x, 36), (x + 14, 50)], colour.filled()))?;
            write(band, cause, (x + 19, 43), 16, HPos::Left)?;
            x += 40 + 7 * cause.len() as i32;
        }
        for ((label, shares), row) in bars.iter().zip(0..) {
            let y = 72 + LINE * row;
            let mut before = 0.0;
            write(band, label, (BARS.start - 10, y), 16, HPos::Right)?;
            for (share, colour) in shares.iter().zip(CAUSE_COLOURS) {
                let [from, to] = [before, before + share].map(|part| {
                    BARS.start + (part.clamp(0.0, 1.0) * BARS.len() as f64).round() as i32
                });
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

/// The run on the most threads that its machine has cores for.
fn widest<'a>(Entry { result, runs }: &Entry<'a>) -> &'a Run {
    let fitting =
        runs.iter().rfind(|run| (2..=result.scaling.machine.cores).contains(&run.threads));
    fitting.unwrap_or(&runs[runs.len() - 1])
}

/// A bar has no negative parts, so a gain in nodes or in their speed is set off against a loss in
/// the other, and then against the useful time.
fn drawable([useful, serial, longest, idle, extra, slower]: [f64; 6]) -> [f64; 6] {
    let loss = (extra + slower).max(0.0);
    let extra_shown = extra.clamp(0.0, loss);
    [useful + extra + slower - loss, serial, longest, idle, extra_shown, loss - extra_shown]
}
