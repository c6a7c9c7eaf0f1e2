//! Lays out many puzzles, and then their solutions, as HTML pages to print.

use std::fmt::Write;
use std::num::NonZeroUsize;

use itertools::Itertools;
use svg::node::Text;

use super::Options;
use super::rules::{clue_rules, rules, schedule, task};
use super::words::{printable, route_summary};
use crate::puzzle::{Puzzle, Rules, Solution};

/// A page's box fits within the margins of both A4 and Letter. `contain` stops it being split.
const STYLE: &str = "
@page { margin: 12mm }
body { margin: 0; font: 10pt/1.3 Helvetica, Arial, 'Liberation Sans', sans-serif; color: #000 }
section { contain: size; width: 184mm; height: 250mm; margin: auto;
  display: flex; flex-direction: column }
section + section { break-before: page }
h1 { font-size: 15pt; margin: 0 0 2mm }
p { margin: 0 0 1.5mm }
main { flex: 1; min-height: 0; display: grid; gap: 5mm 8mm; margin-top: 3mm;
  grid-template: repeat(var(--rows), minmax(0, 1fr)) / repeat(var(--columns), minmax(0, 1fr)) }
figure { margin: 0; display: flex; flex-direction: column; min-height: 0 }
figcaption { display: flex; gap: 2mm }
figcaption span { flex: 1; overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
small { font-size: 8pt; overflow-wrap: anywhere }
svg { flex: 0 1 auto; min-height: 0; width: 100%; height: auto; margin-top: 1.5mm }
footer { text-align: center; font-size: 8pt; margin-top: 2mm }
@media screen { section { padding: 10mm; border-bottom: 1px solid #999 } }
";

/// One puzzle of a booklet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What is to be solved.
    pub puzzle: Puzzle,
    /// For the pages at the back.
    pub solution: Option<Solution>,
    /// A remark beside its name, such as how hard it is.
    pub grade: Option<String>,
}

impl Entry {
    /// A puzzle with no solution shown, and no grade.
    pub fn new(puzzle: Puzzle) -> Self {
        Self { puzzle, solution: None, grade: None }
    }
}

/// A self-contained HTML file for A4 or Letter: the puzzles, so many to a page under their rules, and
/// then the solutions.
pub fn booklet(entries: &[Entry], per_page: NonZeroUsize, options: &Options) -> String {
    let per_page = per_page.get();
    let numbered: Vec<_> = (1..).zip(entries).collect();
    let solved: Vec<_> = numbered.iter().copied().filter(|(_, it)| it.solution.is_some()).collect();
    // Solutions are only looked up, so they may be smaller, unless their print is small already.
    let has_small_print =
        |entry: &Entry| entry.puzzle.kind() == "towers" || entry.puzzle.shape().area() > 150;
    let per_solution_page =
        if entries.iter().any(has_small_print) { per_page } else { per_page.max(6) };
    let pages = (numbered.chunks(per_page).map(|page| (page, per_page, false)))
        .chain(solved.chunks(per_solution_page).map(|page| (page, per_solution_page, true)));

    let mut html = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Puzzles</title>\n<style>{STYLE}</style>\n"
    );
    for ((page, places, is_solved), page_number) in pages.zip(1..) {
        _ = writeln!(
            html,
            "<section>\n<h1>{}</h1>",
            if is_solved { "Solutions" } else { "Puzzles" }
        );
        let all_rules = page.iter().map(|(_, entry)| rules(&entry.puzzle)).unique();
        for [aim, step] in all_rules.filter(|_| !is_solved) {
            _ = writeln!(html, "<p>{}<br>{}</p>", escaped(&aim), escaped(&step));
        }
        let columns = (places + 1).isqrt().min(places.div_ceil(2));
        let rows = places.div_ceil(columns);
        _ = writeln!(html, "<main style=\"--columns: {columns}; --rows: {rows}\">");
        for &(number, entry) in page {
            html += &figure(number, entry, entry.solution.as_ref().filter(|_| is_solved), options);
        }
        _ = writeln!(html, "</main>\n<footer>{page_number}</footer>\n</section>");
    }
    html + "</html>\n"
}

fn figure(number: usize, entry: &Entry, solution: Option<&Solution>, options: &Options) -> String {
    let Entry { puzzle, grade, .. } = entry;
    let details = match (&puzzle.rules, solution) {
        (Rules::Towers(_), Some(Solution::Route(route))) => route_summary(route, puzzle.shape()),
        (Rules::Tour(tour), Some(Solution::Numbering(it))) => it.message(tour).unwrap_or_default(),
        (Rules::Towers(towers), _) => schedule(towers),
        (Rules::Tour(tour), _) => {
            [vec![task(tour, options.letters)], clue_rules(tour)].concat().join(" ")
        }
    };
    format!(
        "<figure>\n<figcaption><b>{number}</b><span>{}</span><i>{}</i></figcaption>\n<small>{}</small>\n{}</figure>\n",
        escaped(&puzzle.name),
        escaped(grade.as_deref().unwrap_or("")),
        escaped(&details),
        super::bare_svg(puzzle, solution, options)
    )
}

fn escaped(text: &str) -> Text {
    Text::new(printable(text))
}
