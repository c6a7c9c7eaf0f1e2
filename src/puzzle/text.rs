//! Puzzles written as TOML.
//!
//! Journals identify their puzzle by the text of its rules, so that text must never change.

use std::fmt::{self, Display, Formatter};

use super::{Cell, Clue, Puzzle, Rules, Step, Tour, Towers};

/// The puzzle as a TOML file.
impl Display for Puzzle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "name = {}", toml::Value::from(self.name.as_str()))?;
        match &self.rules {
            Rules::Towers(towers) => towers.fmt(f),
            Rules::Tour(tour) => tour.fmt(f),
        }
    }
}

/// The rules as a TOML file.
impl Display for Towers {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "kind = \"towers\"\nstart = {}", self.start())?;
        if self.erased() > 0 {
            writeln!(f, "erased = {}", self.erased())?;
        }
        let schedule = self.schedule();
        write!(f, "schedule = {{ every = {}, until = {}", schedule.every, schedule.until)?;
        if let Some(range) = self.narrowed_intervals() {
            write!(f, ", k_min = {}, k_max = {}", range.start(), range.end())?;
        }
        writeln!(f, " }}")?;

        let columns = self.shape().columns.into();
        grid(
            f,
            "regions",
            columns,
            self.regions().iter().map(|&region| self.labels()[region].clone()),
        )?;
        let mark = |(index, clue): (usize, &Clue)| match clue {
            Clue::Score(score) => score.to_string(),
            Clue::Unknown => "?".to_owned(),
            Clue::Blank => if index == self.start_index() { "0" } else { "." }.to_owned(),
        };
        grid(f, "clues", columns, self.clues().iter().enumerate().map(mark))
    }
}

/// The rules as a TOML file.
impl Display for Tour {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "kind = \"{}\"", self.step().kind())?;
        if let Step::Leaper(leaps) = self.step() {
            writeln!(
                f,
                "moves = {:?}",
                leaps.iter().map(|leap| leap.distances()).collect::<Vec<_>>()
            )?;
        }
        if self.is_closed() {
            writeln!(f, "closed = true")?;
        }
        let mark = |cell: &Cell| match cell {
            Cell::Hole => "#".to_owned(),
            Cell::Empty => ".".to_owned(),
            Cell::Given(number) => number.to_string(),
        };
        grid(f, "grid", self.shape().columns.into(), self.cells().iter().map(mark))
    }
}

fn grid(
    f: &mut Formatter<'_>,
    key: &str,
    columns: usize,
    marks: impl Iterator<Item = String>,
) -> fmt::Result {
    let marks: Vec<String> = marks.collect();
    let width = marks.iter().map(|mark| mark.chars().count()).max().unwrap_or(0);
    writeln!(f, "\n{key} = \"\"\"")?;
    for row in marks.chunks(columns) {
        writeln!(
            f,
            "{}",
            row.iter().map(|mark| format!("{mark:>width$}")).collect::<Vec<_>>().join(" ")
        )?;
    }
    writeln!(f, "\"\"\"")
}
