//! Prints an explanation as text.

use std::fmt::{self, Display, Formatter};

use crate::board::Square;
use crate::cli::args::variant;
use crate::cli::output::figures::{table, wrapped};
use crate::engine::{Stopped, Verdict};
use crate::explain::{Explanation, Fork, Grade, IntervalReason, Leg, Settled, Step, Suspect};
use crate::puzzle;
use crate::puzzle::{Puzzle, Rules};
use crate::render::words::{counted, listed, printable, square_name};

const WIDTH: usize = 100;

pub(super) struct ExplanationText<'a> {
    pub puzzle: &'a Puzzle,
    pub explanation: &'a Explanation,
    pub letters: bool,
    /// Whether it is about a half-done copy.
    pub is_hint: bool,
    /// The verdict's line alone.
    pub is_brief: bool,
}

impl Display for ExplanationText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let it = self.explanation;
        writeln!(f, "{}: {}", printable(&self.puzzle.name), self.headline())?;
        if self.is_brief {
            return Ok(());
        }
        if let Some(reason) = &it.reason {
            paragraph(f, "", &format!("Why: {reason}."))?;
        }
        if self.is_hint {
            self.hint(f)?;
        }
        it.suspects.iter().try_for_each(|suspects| self.suspects(f, suspects))?;
        it.steps.iter().try_for_each(|all| steps(f, all, self.legend()))?;
        if it.verdict == Verdict::Multiple && !self.is_hint {
            self.settled(f)?;
        }
        it.intervals.iter().try_for_each(|all| intervals(f, all))
    }
}

impl ExplanationText<'_> {
    fn is_towers(&self) -> bool {
        matches!(self.puzzle.rules, Rules::Towers(_))
    }

    fn number(&self, number: impl TryInto<u32>) -> String {
        variant::value(number.try_into().ok(), self.letters && !self.is_towers())
    }

    fn square(&self, square: &Square) -> String {
        match &self.puzzle.rules {
            Rules::Tour(tour) => square_name(tour, *square),
            _ => square.to_string(),
        }
    }

    fn squares(&self, squares: &[Square], conjunction: &str) -> String {
        listed(squares.iter().map(|square| self.square(square)), conjunction)
    }

    fn step(&self) -> Option<&puzzle::Step> {
        if let Rules::Tour(tour) = &self.puzzle.rules { Some(tour.step()) } else { None }
    }

    fn legend(&self) -> &'static str {
        match self.step() {
            Some(puzzle::Step::Graph(network)) if network.cuboid().is_none() => {
                "Vertices are in brackets."
            }
            Some(puzzle::Step::Graph(_)) => "Squares are [layer, row, column], from 0.",
            Some(puzzle::Step::Zip) => {
                "Squares are [row, column], from 0, and numbers count the path's squares."
            }
            _ => "Squares are [row, column], from 0.",
        }
    }

    fn headline(&self) -> String {
        let mut line = self.explanation.verdict.to_string();
        if let Rules::Towers(towers) = &self.puzzle.rules
            && let Some((low, high)) = towers.narrowed_intervals().map(|it| it.into_inner())
        {
            line += &format!(", for K = {low}..{high} only");
        }
        line += match self.explanation.grade {
            Some(Grade::Easy) => ", easy (distances are enough)",
            Some(Grade::Medium) => ", medium (it needs patterns, but no supposition)",
            Some(Grade::Hard) => ", hard (it needs suppositions, one at a time)",
            Some(Grade::Search) => ", search (the techniques are not enough)",
            None => "",
        };
        line + match self.explanation.stopped {
            Some(Stopped::Interrupted) => "; interrupted, so this is incomplete",
            Some(Stopped::TimeLimit) => "; the time limit came, so this is incomplete",
            Some(_) => "; a search was cut short, so this is incomplete",
            None => "",
        }
    }

    fn hint(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let it = self.explanation;
        let text = match it.wrong.as_deref() {
            None => "Hints need a unique solution. Leave out --filled to learn more.".to_owned(),
            Some([]) if it.stopped.is_none() && it.steps.as_ref().is_some_and(Vec::is_empty) => {
                "Every entry is right, and the puzzle is finished.".to_owned()
            }
            Some([]) => "Every entry so far is right.".to_owned(),
            Some([only]) => format!("The entry on {} is wrong.", self.square(only)),
            Some(wrong) => format!("The entries on {} are wrong.", self.squares(wrong, "and")),
        };
        paragraph(f, "", &text)
    }

    fn suspects(&self, f: &mut Formatter<'_>, suspects: &[Suspect]) -> fmt::Result {
        let how = if self.is_towers() { "blurred to ?" } else { "erased" };
        if suspects.is_empty() && self.explanation.stopped.is_some() {
            return writeln!(f, "No suspect has been found so far.");
        } else if self.puzzle.clues().is_empty() {
            return writeln!(f, "No square holds a clue, so there is no typo to look for there.");
        } else if suspects.is_empty() {
            let other = match self.is_towers() {
                true => {
                    "a clue is missing or misplaced, or the regions, start or schedule are wrong"
                }
                false => "the board, its kind or a clue outside the squares is wrong",
            };
            let text = format!("No clue, {how} alone, leaves a solution.");
            return paragraph(f, "", &format!("{text} Either several are wrong, or {other}."));
        }
        let row = |suspect: &Suspect| {
            let fits = listed(suspect.fits.iter().map(|&value| self.number(value)), "or");
            let left = if suspect.unique { "one solution" } else { "solutions" };
            vec![self.square(&suspect.square), self.number(suspect.value), left.to_owned(), fits]
        };
        let rows: Vec<_> = suspects.iter().map(row).collect();
        let subject = if rows.len() == 1 { "This clue" } else { "Each of these clues" };
        writeln!(f, "{subject}, {how} alone, leaves a solution:\n")?;
        f.write_str(&table(&["square", "clue", "leaves", "would fit"], &rows))
    }

    fn settled(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let it = self.explanation;
        match &it.settled {
            Some(Settled::Grid(rows)) if matches!(self.step(), Some(puzzle::Step::Graph(_))) => {
                let mut placed: Vec<_> =
                    rows.concat().into_iter().zip(self.puzzle.shape().squares()).collect();
                placed.retain(|&(number, _)| number > 0);
                placed.sort_unstable();
                let on = |(number, at): &(i32, Square)| {
                    format!("{} on {}", self.number(*number), self.square(at))
                };
                match listed(placed.iter().map(on), "and") {
                    none if none.is_empty() => writeln!(f, "No number is settled.")?,
                    list => paragraph(f, "", &format!("Every solution has {list}."))?,
                }
            }
            Some(Settled::Grid(rows)) => {
                writeln!(f, "Every solution has these numbers:\n")?;
                let mark = |number: i32| match number {
                    ..0 => "#".to_owned(),
                    0 => ".".to_owned(),
                    _ => self.number(number),
                };
                let width = rows.iter().flatten().map(|&it| mark(it).len() + 1).fold(0, usize::max);
                let width = width.next_multiple_of(2);
                for (row, index) in rows.iter().zip(0..) {
                    if matches!(self.step(), Some(puzzle::Step::Hex(it)) if it.includes(index)) {
                        write!(f, "{:1$}", "", width / 2)?;
                    }
                    row.iter().try_for_each(|&number| write!(f, "{:>width$}", mark(number)))?;
                    writeln!(f)?;
                }
                writeln!(f)?;
            }
            Some(Settled::Moves(moves)) => paragraph(f, "", &shared_moves(moves))?,
            _ => writeln!(
                f,
                "Not every solution could be compared, so nothing is known to be settled."
            )?,
        }
        let Some(Fork { at, squares, .. }) = &it.fork else { return Ok(()) };
        let subject = if self.is_towers() { format!("move {at}") } else { self.number(*at) };
        let squares = self.squares(squares, "or");
        let they =
            if it.settled.is_some() && it.stopped.is_none() { "They" } else { "Those found" };
        paragraph(f, "", &format!("{they} part at {subject}, which can be on {squares}."))
    }
}

fn shared_moves(moves: &[Option<Square>]) -> String {
    let numbered: Vec<_> =
        moves.iter().enumerate().filter_map(|(n, at)| Some((n, (*at)?))).collect();
    let run = |run: &[(usize, Square)]| {
        let squares: Vec<_> = run.iter().map(|(_, square)| square.to_string()).collect();
        match run {
            [(first, _), .., (last, _)] => {
                format!("moves {first} to {last} on {}", squares.join(" "))
            }
            _ => format!("move {} on {}", run[0].0, squares[0]),
        }
    };
    let runs: Vec<_> = numbered.chunk_by(|a, b| a.0 + 1 == b.0).map(run).collect();
    format!("Every solution has {}.", runs.join("; "))
}

fn steps(f: &mut Formatter<'_>, steps: &[Step], legend: &str) -> fmt::Result {
    if !steps.is_empty() {
        let count = counted(steps.len(), "step");
        writeln!(f, "{count}. {legend}\n")?;
    }
    let width = steps.len().to_string().len() + 1;
    steps.iter().zip(1..).try_for_each(|(step, number)| {
        let label = match step.grade {
            Grade::Medium => format!("({}) ", step.technique.replace('_', " ")),
            _ => String::new(),
        };
        paragraph(f, &format!("{number:>width$}. "), &(label + &step.text))
    })
}

fn intervals(f: &mut Formatter<'_>, intervals: &[IntervalReason]) -> fmt::Result {
    writeln!(f)?;
    for IntervalReason { k, why, legs, .. } in intervals {
        paragraph(f, &k.map_or(String::new(), |k| format!("K = {k}: ")), why)?;
        let row = |Leg { moves: [first, last], square, arithmetic, written, .. }: &Leg| {
            let moves = if first == last { first.to_string() } else { format!("{first}–{last}") };
            let note = if *written { "" } else { " (not written)" };
            format!("{moves:>9}  {:8}  {arithmetic}{note}", square.to_string())
        };
        if !legs.is_empty() {
            writeln!(f, "\n{:>9}  {:8}  arithmetic, from left to right", "moves", "ends on")?;
            legs.iter().try_for_each(|leg| writeln!(f, "{}", row(leg)))?;
            writeln!(f)?;
        }
    }
    Ok(())
}

/// Wraps `text`, with `lead` hanging to the left of it.
fn paragraph(f: &mut Formatter<'_>, lead: &str, text: &str) -> fmt::Result {
    let indent = lead.chars().count();
    writeln!(f, "{lead}{}", wrapped(text, WIDTH - indent).join(&format!("\n{:indent$}", "")))
}
