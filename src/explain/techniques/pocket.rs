//! Empty squares that are cut off from the others are filled by whole stretches, whose lengths must
//! add up to their number.

use super::{CandidateGrid, Numbers, Progress, Squares, Stretch, Vertex, Wording, require};
use crate::board::Bits;
use crate::render::words::{counted, listed};

/// If more stretches can enter a pocket, a person could not check the sums.
const MAX_STRETCHES: usize = 6;

/// One square of each pocket.
pub(super) fn seeds<const W: usize>(grid: &CandidateGrid<W>) -> Squares<W> {
    let mut unseen = grid.empty;
    let mut seeds = Squares::EMPTY;
    while let Some(seed) = unseen.first() {
        seeds.insert(seed);
        unseen -= around(grid, seed);
    }
    seeds.when(seeds.has_several())
}

fn around<const W: usize>(grid: &CandidateGrid<W>, seed: Vertex) -> Squares<W> {
    let mut pocket = Squares::single(seed);
    let mut queue = Squares::single(seed);
    while let Some(square) = queue.pop_first() {
        let further = (grid.edges(square) & grid.empty) - pocket;
        pocket |= further;
        queue |= further;
    }
    pocket
}

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    seed: Vertex,
    wording: &mut Wording,
) -> Progress {
    require(grid.fills_board() && grid.empty.contains(seed))?;
    let pocket = around(grid, seed);
    let [inside, outside] = [pocket, grid.empty - pocket]
        .map(|squares| squares.into_iter().fold(Numbers::EMPTY, |all, at| all | grid.numbers(at)));
    let first_numbers = Stretch::first_numbers(grid) & inside;
    require(!first_numbers.is_empty() && first_numbers.len() <= MAX_STRETCHES)?;
    let stretch = |leader| Some(Stretch::around(grid, leader)?.numbers);
    let stretches: Vec<_> = first_numbers.into_iter().map(stretch).collect::<Option<_>>()?;

    let choices = (0..1 << stretches.len()).map(|choice: usize| {
        let chosen = stretches.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
        chosen.fold(Numbers::EMPTY, |all, (_, &numbers)| all | numbers)
    });
    let fits = |it: &Numbers<W>| it.len() == pocket.len() && (inside - outside - *it).is_empty();
    let (always, ever) = choices
        .filter(fits)
        .fold((Bits::FULL, Bits::EMPTY), |(always, ever), it| (always & it, ever | it));
    let barred = inside - ever;
    let bound = always & outside;
    require(!barred.is_empty() || !bound.is_empty())?;

    wording.add(|names| {
        let entrant = |&numbers: &Numbers<W>| names.numbers(numbers, "and").replace(" and ", "–");
        let trapped = match inside - outside {
            none if none.is_empty() => String::new(),
            numbers => format!(", and {} can go nowhere else", names.numbers(numbers, "and")),
        };
        let verdict = match (ever.is_empty(), barred.is_empty(), bound.is_empty()) {
            (true, ..) => "Their lengths cannot add up to that".to_owned(),
            _ if always == ever => format!("So it holds {}", names.numbers(ever, "and")),
            (_, false, true) => format!("The lengths cannot add up with {}", names.numbers(barred, "or")),
            (_, true, _) => format!("The lengths add up only with {}", names.numbers(bound, "and")),
            _ => format!(
                "The lengths add up only with {}, and without {}",
                names.numbers(bound, "and"),
                names.numbers(barred, "or")
            ),
        };
        format!(
            "The empty area at {} has {}, which whole runs of numbers must fill. Only {} can enter it{trapped}. {verdict}.",
            names.square(seed),
            counted(pocket.len(), "square"),
            listed(stretches.iter().map(entrant), "and")
        )
    });
    if ever.is_empty() {
        grid.refute();
    } else {
        grid.eliminate(pocket, barred);
        grid.eliminate(grid.empty - pocket, bound);
    }
    Some(())
}
