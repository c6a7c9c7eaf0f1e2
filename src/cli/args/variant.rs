//! `--erase` and `--blur`

use clap::Args;

use crate::board::Square;
use crate::cli::exit::Failure;
use crate::puzzle::Puzzle;
use crate::render::words::{listed, numeral, printable};

#[derive(Args, Clone)]
#[command(next_help_heading = "Puzzle")]
pub struct Variant {
    /// Take these clues off the board, by value or square, such as 449,b4; a tower puzzle's write
    /// may then be on any blank square
    #[arg(long, value_name = "CLUES", value_delimiter = ',', conflicts_with = "board")]
    erase: Vec<String>,
    /// Turn these clues of a tower puzzle into ?: the write stays on its square, with any score
    #[arg(long, value_name = "CLUES", value_delimiter = ',', conflicts_with = "board")]
    blur: Vec<String>,
}

impl Variant {
    /// The puzzle without those clues, and with a name that says so.
    pub fn of(&self, puzzle: Puzzle, letters: bool) -> Result<Puzzle, Failure> {
        if self.erase.is_empty() && self.blur.is_empty() {
            return Ok(puzzle);
        }
        let refusal = |flag: &str, cause: &str| {
            Failure::bad_input(printable(&format!("{}: --{flag}: {cause}", puzzle.name)))
        };
        let squares = |flag, names: &[String]| -> Result<Vec<_>, _> {
            let find = |name: &String| clue(&puzzle, name.trim(), letters);
            names.iter().map(|name| find(name).map_err(|cause| refusal(flag, &cause))).collect()
        };
        let (erased, blurred) = (squares("erase", &self.erase)?, squares("blur", &self.blur)?);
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

/// A clue as it is shown.
pub fn value(value: Option<u32>, letters: bool) -> String {
    let Some(value) = value else { return "?".to_owned() };
    u16::try_from(value).map_or_else(|_| value.to_string(), |value| numeral(value, letters))
}

/// The square of the clue that has this value, or stands on this square.
fn clue(puzzle: &Puzzle, name: &str, letters: bool) -> Result<Square, String> {
    let (clues, square) = (puzzle.clues(), puzzle.shape().chess_square(name));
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
