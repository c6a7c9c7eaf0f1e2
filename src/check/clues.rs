//! The clues of a tour, each tested on a whole path.

use std::collections::{BTreeMap, HashMap};

use super::Violation;
use crate::board::Square;
use crate::puzzle::{Cell, Groups, Measure, PathClues, Side, Step, Totals, Tour};

/// The path is sound in itself: its squares are on the board, distinct, and a step apart.
pub(super) fn verify(tour: &Tour, path: &[Square]) -> Result<(), Violation> {
    let PathClues { links, length, regions: _, totals, first_seen, labels, spells } = tour.clues();
    let has_marks = length.is_some() || *tour.step() == Step::Zip;
    let has_lines = !totals.is_empty() || !first_seen.is_empty();
    if !has_marks && !has_lines && links.is_empty() && spells.is_empty() {
        return Ok(());
    }
    let numbers: HashMap<Square, usize> = path.iter().copied().zip(1..).collect();
    let broken = |text: String| Err(Violation::general(text));
    let marks = if has_marks { marks(tour) } else { Vec::new() };
    if let Some((mark, square)) = marks.iter().find(|(_, square)| !numbers.contains_key(square)) {
        return broken(format!("the path misses {}, where {mark} is given", tour.name_of(*square)));
    }
    if let (Step::Zip, Some((first, last))) = (tour.step(), marks.first().zip(marks.last())) {
        if numbers[&first.1] != 1 || numbers[&last.1] != path.len() {
            return broken(format!(
                "the path must start on the {} and end on the {}",
                first.0, last.0
            ));
        }
        if let Some(pair) = marks.windows(2).find(|pair| numbers[&pair[0].1] > numbers[&pair[1].1])
        {
            return broken(format!("the path meets the {} before the {}", pair[1].0, pair[0].0));
        }
    }
    for [a, b] in links {
        let apart = numbers.get(a).zip(numbers.get(b)).map(|(a, b)| a.abs_diff(*b));
        if apart != Some(1) && !(tour.is_closed() && apart == Some(path.len() - 1)) {
            let [a, b] = [a, b].map(|&end| tour.name_of(end));
            return broken(format!("no step joins {a} and {b}, which are linked"));
        }
    }
    for (&(groups, measure), wanted) in totals {
        let worth =
            |square| numbers.get(square).map(|&it| if measure == Measure::Sums { it } else { 1 });
        let (mut equal, noun, key) = (None, groups.noun(), groups.key(measure));
        for (name, (squares, stated)) in &parts(tour, groups, wanted) {
            let total: usize = squares.iter().filter_map(worth).sum();
            let first = (*wanted == Totals::Equal).then(|| *equal.get_or_insert(total));
            if let Some(due) = stated.map(|it| it as usize).or(first).filter(|&due| due != total) {
                return broken(format!("{noun} {name} has {total}, but `{key}` asks for {due}"));
            }
        }
    }
    for (side, line, squares, wanted) in sights(tour, first_seen) {
        if squares.iter().find_map(|square| numbers.get(square)) != Some(&wanted) {
            let (noun, side) = (side.lines().noun(), side.name());
            return broken(format!(
                "{wanted} is not the first number in {noun} {line} from the {side}"
            ));
        }
    }
    for (index, letter) in spells.chars().enumerate() {
        let found = path.get(index).map(|at| labels[usize::from(at.row)][usize::from(at.column)]);
        if found.is_none_or(|found| letter != '?' && found != letter) {
            let text =
                format!("the path does not spell {spells:?}: it fails at letter {}", index + 1);
            return Err(Violation { at: Some(index + 1), text });
        }
    }
    Ok(())
}

/// The numbers in the grid, rising.
pub(super) fn marks(tour: &Tour) -> Vec<(u16, Square)> {
    let mark =
        |(square, &cell)| if let Cell::Given(mark) = cell { Some((mark, square)) } else { None };
    let mut marks: Vec<_> = tour.shape().squares().zip(tour.cells()).filter_map(mark).collect();
    marks.sort_unstable();
    marks
}

/// Each row, column or region by name: its squares, and the total that is stated for it.
pub(super) fn parts(
    tour: &Tour,
    groups: Groups,
    totals: &Totals,
) -> BTreeMap<String, (Vec<Square>, Option<u32>)> {
    let mut parts = BTreeMap::new();
    for (square, &cell) in tour.shape().squares().zip(tour.cells()) {
        let (row, column) = (usize::from(square.row), usize::from(square.column));
        let (line, name) = match groups {
            // A line of holes is still a line, so its first cell stands for it.
            Groups::Rows if cell != Cell::Hole || column == 0 => (row, row.to_string()),
            Groups::Columns if cell != Cell::Hole || row == 0 => (column, column.to_string()),
            Groups::Regions if cell != Cell::Hole => (0, tour.clues().regions[row][column].clone()),
            _ => continue,
        };
        let stated = match totals {
            Totals::Equal => None,
            Totals::Listed(totals) => totals[line],
            Totals::Labelled(totals) => totals.get(&name).copied(),
        };
        let (squares, _) = parts.entry(name).or_insert((Vec::new(), stated));
        squares.extend((cell != Cell::Hole).then_some(square));
    }
    parts
}

/// For each clue on a side: its line, that line's squares from the nearest, and the number.
pub(super) fn sights(
    tour: &Tour,
    first_seen: &BTreeMap<Side, Vec<Option<u16>>>,
) -> Vec<(Side, u16, Vec<Square>, usize)> {
    let (shape, mut sights) = (tour.shape(), Vec::new());
    for (&side, numbers) in first_seen {
        for (number, line) in numbers.iter().zip(0..) {
            let Some(number) = *number else { continue };
            let mut squares: Vec<_> = match side {
                Side::Left | Side::Right => {
                    (0..shape.columns).map(|at| Square::new(line, at)).collect()
                }
                Side::Top | Side::Bottom => {
                    (0..shape.rows).map(|at| Square::new(at, line)).collect()
                }
            };
            squares.retain(|&square| tour.cell(square) != Cell::Hole);
            if matches!(side, Side::Right | Side::Bottom) {
                squares.reverse();
            }
            sights.push((side, line, squares, number.into()));
        }
    }
    sights
}
