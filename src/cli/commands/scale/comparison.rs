//! Lines up experiments on several puzzles and machines, for a table or a plot of them all.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::measured::Measured;
use crate::render::words::printable;
use crate::scale::{Projection, Run};

pub(super) struct Comparison<'a> {
    pub results: &'a [Measured],
    /// The names of the puzzles, by rising nodes.
    pub puzzles: Vec<String>,
    /// Each machine and version. One that repeated an experiment is listed again, with its file.
    pub origins: Vec<String>,
    pub series: Vec<Series<'a>>,
}

/// One setting on one machine, over the puzzles.
pub(super) struct Series<'a> {
    pub origin: usize,
    pub setting: String,
    /// By the puzzle's index.
    pub entries: BTreeMap<usize, Entry<'a>>,
}

/// One setting of one experiment.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub result: &'a Measured,
    /// By rising threads from one.
    pub runs: &'a [Run],
}

impl<'a> Comparison<'a> {
    pub fn new(results: &'a [Measured]) -> Self {
        // Two puzzles may share a name, but they seldom share a count too.
        let identity = |result: &'a Measured| (&result.puzzle, &result.scaling.runs[0].count);
        let mut sizes = IndexMap::new();
        for result in results {
            sizes.entry(identity(result)).or_insert(result.scaling.runs[0].nodes);
        }
        sizes.sort_by(|_, a, _, b| a.cmp(b));
        let puzzles = sizes.keys().map(|(name, _)| printable(name)).collect();

        let mut this = Self { results, puzzles, origins: Vec::new(), series: Vec::new() };
        for result in results {
            let puzzle = sizes.get_index_of(&identity(result)).expect("it was just entered");
            result.by_setting().for_each(|runs| this.add(puzzle, Entry { result, runs }));
        }
        this.series.sort_by_key(|series| series.origin);
        this
    }

    /// Puts the entry in the first series of its machine and setting that lacks its puzzle.
    fn add(&mut self, puzzle: usize, entry: Entry<'a>) {
        let setting = self.setting_name(entry);
        for repeat in 1.. {
            let name = match repeat {
                1 => entry.result.origin(),
                2 if !entry.result.file.is_empty() => {
                    format!("{} ({})", entry.result.origin(), printable(&entry.result.file))
                }
                _ => format!("{} ({repeat})", entry.result.origin()),
            };
            let origin = self.origins.iter().position(|it| *it == name).unwrap_or_else(|| {
                self.origins.push(name);
                self.origins.len() - 1
            });
            match self.series.iter_mut().find(|it| it.origin == origin && it.setting == setting) {
                Some(series) if series.entries.contains_key(&puzzle) => continue,
                Some(series) => _ = series.entries.insert(puzzle, entry),
                None => {
                    self.series.push(Series { origin, setting, entries: [(puzzle, entry)].into() })
                }
            }
            return;
        }
    }

    /// Each puzzle has its own default depth, so across puzzles a depth is named only if it varied.
    fn setting_name(&self, Entry { result, runs }: Entry) -> String {
        let own = &runs[0];
        let differs =
            |run: &Run| run.strategy == own.strategy && run.split_depth != own.split_depth;
        printable(&match self.puzzles.len() == 1 || result.scaling.runs.iter().any(differs) {
            true => own.setting().to_string(),
            false => format!("{}, budget {}", own.strategy, own.node_budget),
        })
    }

    /// A line for each origin, which explains its letter in the [`label`](Self::label)s.
    pub fn key(&self) -> Vec<String> {
        let line = |(index, origin): (usize, &String)| match self.origins.len() {
            1 => origin.clone(),
            _ => format!("{}: {origin}", letter(index)),
        };
        self.origins.iter().enumerate().map(line).collect()
    }

    /// What tells a series from the others.
    pub fn label(&self, series: &Series) -> String {
        match self.origins.len() {
            1 => series.setting.clone(),
            _ => format!("{}: {}", letter(series.origin), series.setting),
        }
    }

    /// Every experiment's warnings. Those that several share are given once, after their names.
    pub fn warnings(&self) -> Vec<String> {
        let mut concerned: IndexMap<&String, Vec<String>> = IndexMap::new();
        for result in self.results {
            let name = match self.origins.len() > 1 && !result.file.is_empty() {
                true => format!("{} in {}", result.puzzle, result.file),
                false => result.puzzle.clone(),
            };
            for warning in &result.scaling.warnings {
                concerned.entry(warning).or_default().push(name.clone());
            }
        }
        let line =
            |(warning, names): (&String, Vec<String>)| match names.len() == self.results.len() {
                true => printable(warning),
                false => printable(&format!("{}: {warning}", names.join(", "))),
            };
        concerned.into_iter().map(line).collect()
    }
}

impl Entry<'_> {
    /// The simulated runs at this setting.
    pub fn projections(&self) -> impl Iterator<Item = &Projection> {
        let setting = self.runs[0].setting();
        self.result.scaling.projected.iter().filter(move |it| it.setting() == setting)
    }
}

fn letter(origin: usize) -> String {
    ('A'..='Z').nth(origin).map_or_else(|| (origin + 1).to_string(), String::from)
}
