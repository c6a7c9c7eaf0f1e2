//! Generates a tour: draws a random path, then chooses givens that make it the only solution.

use std::num::NonZeroUsize;

use rand::Rng;
use rand::seq::SliceRandom;

use super::context::GeneratorContext;
use super::derived_clues::{renumbered, with_clues_of_path};
use super::{Layout, SetterError, decide, givens, impossible, pattern};
use crate::board::Square;
use crate::puzzle::{Cell, Length, PathClues, Puzzle, Solution, Step, Tour};
use crate::render::words::counted;
use crate::solvers::tours;
use crate::{Settings, check};

/// How many tours the search lists, to draw from, where the random walk finds none.
const FALLBACK_TOURS: usize = 64;
/// An attempt costs about the square of the board's area, so this over that square is the number of
/// attempts before a request is given up.
const EFFORT: usize = 1_500_000;

pub(super) fn generate(cx: &mut GeneratorContext, board: &Tour) -> Result<Tour, SetterError> {
    let request = cx.request;
    // Zip's first and last numbers say where its path ends.
    let shows_ends = request.ends || *board.step() == Step::Zip;
    let orbits = givens::orbits(board, &request.layout)?;
    if let Layout::Pattern(pattern) = &request.layout {
        return with_pattern(cx, board, pattern, shows_ends).map(renumbered);
    }
    let attempts = (EFFORT / board.squares().pow(2)).clamp(8, 1000);
    for _ in 0..attempts {
        let (path, board) = choose_path(cx, board)?;
        let ends = [path[0], path[path.len() - 1]];
        let filled = with_clues_of_path(&board, path, &mut cx.random)?;
        if let Some(grade) = request.grade
            && cx.grade(&filled, grade)? > grade
        {
            let cause = format!("even with every number given, this kind is harder than {grade}");
            return impossible(cause);
        }
        let ends = if shows_ends { &ends[..] } else { &[] };
        if let Some(tour) = givens::minimised(cx, &filled, &orbits, ends)? {
            return Ok(renumbered(tour));
        }
    }
    let advice = match (request.grade, request.clues) {
        (None, _) => "the path skips squares that the symmetry needs",
        (Some(_), 0) => "they all came out easier, so try a larger board",
        (Some(_), _) => "they all came out easier, so keep fewer clues",
    };
    let wanted = wanted(cx);
    impossible(format!("no {wanted} was found in {attempts} tries: {advice}"))
}

fn wanted(cx: &GeneratorContext) -> String {
    cx.request.grade.map_or("unique puzzle".to_owned(), |grade| format!("{grade} puzzle"))
}

fn with_pattern(
    cx: &mut GeneratorContext,
    board: &Tour,
    pattern: &[Square],
    shows_ends: bool,
) -> Result<Tour, SetterError> {
    const DRAWS: usize = 2000;

    let mut pattern = pattern.to_vec();
    pattern.sort_unstable();
    pattern.dedup();
    if let Some(square) = pattern.iter().find(|&&square| board.cell(square) == Cell::Hole) {
        return impossible(format!(
            "the pattern has a given on {square}, which is not on the board"
        ));
    }
    let wanted = wanted(cx);
    let is_own = cx.request.solution.is_some();
    for _ in 0..if is_own { 1 } else { DRAWS } {
        let (path, board) = choose_path(cx, board)?;
        let Some(tour) = pattern::shown(cx, &board, &path, &pattern)? else { continue };
        let has_ends = [path[0], path[path.len() - 1]].iter().all(|end| pattern.contains(end));
        if (has_ends || !shows_ends) && cx.meets_request(&tour)? {
            return Ok(tour);
        } else if is_own && shows_ends && !has_ends {
            return impossible("the ends of this solution are not on the pattern");
        } else if is_own {
            return impossible(format!("this solution's numbers on the pattern make no {wanted}"));
        }
        let givens = counted(pattern.len(), "given");
        return pattern::anneal(cx, &board, &path, &pattern, shows_ends)?.map_or_else(
            || impossible(format!("no {wanted} was found with the pattern's {givens}; more make a puzzle unique and easier, and fewer make it harder")),
            Ok,
        );
    }
    impossible("no path was found that visits every square of the pattern")
}

/// A path, and the board to set it on. If the board allows several lengths and even the fully
/// numbered path could be extended, the board is made to state this path's length.
fn choose_path(
    cx: &mut GeneratorContext,
    board: &Tour,
) -> Result<(Vec<Square>, Tour), SetterError> {
    let bare = |length: Option<Length>| {
        let emptied = board.erasing(&board.shape().squares().collect::<Vec<_>>());
        emptied.with_clues(PathClues { length, ..PathClues::default() })
    };
    let exactly = |length| board.clues().length.map(|_| Length::Between(length, length));
    let path = if let Some(own) = &cx.request.solution {
        check::verify(&Puzzle::new("", bare(board.clues().length)?), &own.clone().into())
            .map_err(|rule| SetterError::Impossible(format!("this is no solution: {rule}")))?;
        own.clone()
    } else {
        // Very short paths make dull puzzles, so the longer half of a range comes first.
        let letters = board.clues().spells.chars().count();
        let mut lengths: Vec<_> = board.lengths().filter(|&it| it >= letters).rev().collect();
        if let longer @ 2.. = lengths.len().div_ceil(2) {
            lengths[..longer].shuffle(&mut cx.random);
        }
        let mut path = impossible("no length leaves room for what the path spells");
        for length in lengths {
            if let Err(SetterError::Impossible(_)) = path {
                let settings = cx.time_limit.settings();
                path = random_path(&bare(exactly(length))?, &mut cx.random, &settings);
            }
        }
        path?
    };
    let is_pinned = board.lengths().count() == 1 || {
        let filled = with_clues_of_path(board, path.clone(), &mut cx.random)?;
        cx.is_unique(&filled)?
    };
    let clues = PathClues { length: exactly(path.len()), ..board.clues().clone() };
    Ok((path, if is_pinned { board.clone() } else { board.clone().with_clues(clues)? }))
}

fn random_path(
    board: &Tour,
    random: &mut impl Rng,
    settings: &Settings,
) -> Result<Vec<Square>, SetterError> {
    let refusal =
        |reason: &str| SetterError::Impossible(format!("this board has no tour: {reason}"));
    if let Some(reason) = tours::obstacle(board) {
        return Err(refusal(&reason));
    }
    let mut path = match tours::random(board, random.random()) {
        Some(path) => path.into_vec(),
        None => {
            // One thread, so that the same tours are listed every time.
            let mut alone = settings.clone();
            alone.engine.threads = Some(NonZeroUsize::MIN);
            let report = decide(&Puzzle::new("", board.clone()), FALLBACK_TOURS, &alone)?;
            match report.solutions().nth(random.random_range(0..report.solutions().len().max(1))) {
                Some(Solution::Numbering(numbering)) => numbering.path,
                _ => return Err(refusal("a complete search found none")),
            }
        }
    };
    if random.random() {
        path.reverse();
    }
    if board.is_closed() {
        path.rotate_left(random.random_range(0..board.length()));
    }
    Ok(path)
}
