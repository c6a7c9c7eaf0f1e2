//! The flags that make a variant of a puzzle: `--start`, `--end`, `--erase` and `--blur`.

use clap::Args;

use crate::board::{Square, Wrap};
use crate::cli::exit::Failure;
use crate::format::Hints;
use crate::puzzle::{Cell, Length, Puzzle, Rules, Step, Tour};
use crate::render::words::{listed, numeral, printable};

#[derive(Args, Clone)]
#[command(next_help_heading = "Puzzle")]
pub struct Variant {
    /// Put 1 on this square, such as a1 or 0,3, or on the vertex with this name
    #[arg(long, value_name = "SQUARE")]
    start: Option<String>,
    /// Put the last number on this square or vertex
    #[arg(long, value_name = "SQUARE")]
    end: Option<String>,
    /// Take these clues off the board, by value or square, such as 449,b4; a tower puzzle's write
    /// may then be on any blank square
    #[arg(long, value_name = "CLUES", value_delimiter = ',', conflicts_with = "board")]
    erase: Vec<String>,
    /// Turn these clues of a tower puzzle into ?: the write stays on its square, with any score
    #[arg(long, value_name = "CLUES", value_delimiter = ',', conflicts_with = "board")]
    blur: Vec<String>,
}

impl Variant {
    /// The variant, with a name that says how it differs. The reader has applied `hints`.
    pub fn of(&self, mut puzzle: Puzzle, hints: &Hints) -> Result<Puzzle, Failure> {
        puzzle.name +=
            hints.wrap.map_or("", |wrap| if wrap == Wrap::Both { " torus" } else { " cylinder" });
        puzzle.name += &match hints.length {
            None => String::new(),
            Some(Length::Any) => " of any length".to_owned(),
            Some(Length::Between(min, max)) if min == max => format!(" of length {max}"),
            Some(Length::Between(min, max)) => format!(" of length {min}..{max}"),
        };
        let mut puzzle = self.with_fewer_clues(puzzle, hints.letters)?;
        for (flag, word, name) in [("start", "from", &self.start), ("end", "to", &self.end)] {
            let Some(name) = name.as_deref().map(str::trim) else { continue };
            puzzle.rules = with_end(&puzzle.rules, name, flag == "end")
                .map_err(|cause| refusal(&puzzle, flag, &cause))?;
            puzzle.name += &format!(" {word} {name}");
        }
        Ok(puzzle)
    }

    fn with_fewer_clues(&self, puzzle: Puzzle, letters: bool) -> Result<Puzzle, Failure> {
        if self.erase.is_empty() && self.blur.is_empty() {
            return Ok(puzzle);
        }
        let refusal = |flag, cause: &str| refusal(&puzzle, flag, cause);
        let squares = |flag, names: &[String]| -> Result<Vec<_>, _> {
            let find = |name: &String| clue(&puzzle, name.trim(), letters);
            names.iter().map(|name| find(name).map_err(|cause| refusal(flag, &cause))).collect()
        };
        let erased = squares("erase", &self.erase)?;
        let blurred = squares("blur", &self.blur)?;
        if let Some(both) = blurred.iter().find(|square| erased.contains(square)) {
            return Err(refusal("blur", &format!("the clue on {both} is also erased")));
        }
        let blur = |variant: Puzzle, square| variant.blurring(square);
        let mut variant = (blurred.into_iter().try_fold(puzzle.erasing(&erased), blur))
            .ok_or_else(|| {
                refusal("blur", "only a tower puzzle has writes to blur; use --erase")
            })?;
        let changes = [(&self.erase, "erased"), (&self.blur, "blurred")]
            .into_iter()
            .filter(|(names, _)| !names.is_empty())
            .map(|(names, how)| {
                format!("{} {how}", listed(names.iter().map(|it| it.trim()), "and"))
            });
        variant.name += &format!(" with {}", changes.collect::<Vec<_>>().join(", and "));
        Ok(variant)
    }
}

fn refusal(puzzle: &Puzzle, flag: &str, cause: &str) -> Failure {
    Failure::bad_input(printable(&format!("{}: --{flag}: {cause}", puzzle.name)))
}

/// The rules with 1, or else the last number, given on the square with this name.
fn with_end(rules: &Rules, name: &str, is_last: bool) -> Result<Rules, String> {
    let tour = match rules {
        Rules::Towers(_) => return Err("this is a tower puzzle, which has the key `start`".into()),
        Rules::Tour(tour) if *tour.step() == Step::Zip => {
            return Err("a Zip runs from its least number to its largest; without those, use --kind numbrix".into());
        }
        Rules::Tour(tour) if is_last && tour.lengths().count() > 1 => {
            return Err("the last number needs one length, but there is a range".into());
        }
        Rules::Tour(tour) => tour,
    };
    let index = position(tour, name)?;
    let number = if is_last { tour.length() as u16 } else { 1 };
    let mut cells = tour.cells().to_vec();
    match (cells[index], cells.iter().position(|&cell| cell == Cell::Given(number))) {
        (Cell::Hole, _) => Err(format!("{name} is a hole")),
        (Cell::Given(other), _) if other != number => Err(format!("{other} is given on {name}")),
        (_, Some(other)) if other != index => {
            Err(format!("{number} is given on {}", tour.name_of(tour.shape().square(other))))
        }
        _ => {
            cells[index] = Cell::Given(number);
            Ok(tour.with_cells(cells).into())
        }
    }
}

/// Where the square or vertex with this name is, in reading order.
fn position(tour: &Tour, name: &str) -> Result<usize, String> {
    let shape = tour.shape();
    if let Step::Graph(network) = tour.step() {
        let vertex = (0..shape.columns).position(|vertex| network.name(vertex) == name);
        return vertex.ok_or_else(|| format!("the graph has no vertex `{name}`"));
    }
    let by_numbers = || {
        let (row, column) = name.trim_matches(['[', ']', '(', ')']).split_once(',')?;
        Some(Square::new(row.trim().parse().ok()?, column.trim().parse().ok()?))
    };
    let index = shape.chess_square(name).or_else(by_numbers).and_then(|square| shape.index(square));
    index.ok_or_else(|| {
        format!("`{name}` is not a square of the {shape} board: write a1 for the bottom left, or row,column from 0,0 at the top left")
    })
}

/// A clue as it is shown.
pub fn value(value: Option<u32>, letters: bool) -> String {
    let Some(value) = value else { return "?".to_owned() };
    u16::try_from(value).map_or_else(|_| value.to_string(), |value| numeral(value, letters))
}

/// The square of the clue that has this value, or stands on this square.
fn clue(puzzle: &Puzzle, name: &str, letters: bool) -> Result<Square, String> {
    let clues = puzzle.clues();
    let square = puzzle.shape().chess_square(name);
    let is_meant = |&&(at, shown): &&(Square, Option<u32>)| {
        Some(at) == square
            || name.parse().is_ok_and(|number| shown == Some(number))
            || value(shown, letters).eq_ignore_ascii_case(name)
    };
    match (&Vec::from_iter(clues.iter().filter(is_meant).map(|&(at, _)| at))[..], square) {
        (&[only], _) => Ok(only),
        ([], Some(square)) => Err(format!("{name} is {square}, which has no clue")),
        ([], None) => Err(format!(
            "there is no clue `{name}`: give a value on the board, or a square such as b4, where a1 is the bottom left"
        )),
        (several, _) => Err(format!(
            "{name} stands on {}: name the square, where a1 is the bottom left",
            listed(several, "and")
        )),
    }
}
