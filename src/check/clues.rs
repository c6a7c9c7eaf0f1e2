//! Verifying the clues of a tour other than its givens: links, totals, first numbers seen, letters.

use std::collections::{BTreeMap, HashMap};

use super::Violation;
use crate::board::Square;
use crate::puzzle::{Cell, Groups, Measure, PathClues, Side, Step, Totals, Tour};

/// The caller has checked that the path's squares are on the board, distinct, and a step apart.
pub(super) fn verify(tour: &Tour, path: &[Square]) -> Result<(), Violation> {
    let PathClues { links, length, regions: _, totals, first_seen, labels, spells } = tour.clues();
    let has_givens = length.is_some() || *tour.step() == Step::Zip;
    let has_lines = !totals.is_empty() || !first_seen.is_empty();
    if !has_givens && !has_lines && links.is_empty() && spells.is_empty() {
        return Ok(());
    }
    let numbers: HashMap<Square, usize> = path.iter().copied().zip(1..).collect();
    let broken = |text: String| Err(Violation::general(text));
    let givens = if has_givens { givens(tour) } else { Vec::new() };
    if let Some((given, square)) = givens.iter().find(|(_, square)| !numbers.contains_key(square)) {
        let square = tour.name_of(*square);
        return broken(format!("the path misses {square}, where {given} is given"));
    }
    if let (Step::Zip, Some((first, start)), Some((last, end))) =
        (tour.step(), givens.first(), givens.last())
    {
        if numbers[start] != 1 || numbers[end] != path.len() {
            return broken(format!("the path must start on the {first} and end on the {last}"));
        }
        if let Some(pair) = givens.windows(2).find(|pair| numbers[&pair[0].1] > numbers[&pair[1].1])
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
        let weight =
            |square| numbers.get(square).map(|&it| if measure == Measure::Sums { it } else { 1 });
        let mut equal = None;
        let noun = groups.noun();
        let key = groups.key(measure);
        for (name, (squares, stated)) in &group_totals(tour, groups, wanted) {
            let total: usize = squares.iter().filter_map(weight).sum();
            let first = (*wanted == Totals::Equal).then(|| *equal.get_or_insert(total));
            if let Some(expected) =
                stated.map(|it| it as usize).or(first).filter(|&expected| expected != total)
            {
                return broken(format!(
                    "{noun} {name} has {total}, but `{key}` asks for {expected}"
                ));
            }
        }
    }
    for (side, line, squares, wanted) in sight_lines(tour, first_seen) {
        if squares.iter().find_map(|square| numbers.get(square)) != Some(&wanted) {
            let noun = side.lines().noun();
            let side = side.name();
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

/// The givens with their squares, in ascending order.
pub(super) fn givens(tour: &Tour) -> Vec<(u16, Square)> {
    let given =
        |(square, &cell)| if let Cell::Given(given) = cell { Some((given, square)) } else { None };
    let mut givens: Vec<_> = tour.shape().squares().zip(tour.cells()).filter_map(given).collect();
    givens.sort_unstable();
    givens
}

/// Each row, column or region by name: its squares, and the total that is stated for it.
pub(super) fn group_totals(
    tour: &Tour,
    groups: Groups,
    totals: &Totals,
) -> BTreeMap<String, (Vec<Square>, Option<u32>)> {
    let mut group_totals = BTreeMap::new();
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
        let (squares, _) = group_totals.entry(name).or_insert((Vec::new(), stated));
        squares.extend((cell != Cell::Hole).then_some(square));
    }
    group_totals
}

/// For each clue on a side: its line, that line's squares from the nearest, and the number.
pub(super) fn sight_lines(
    tour: &Tour,
    first_seen: &BTreeMap<Side, Vec<Option<u16>>>,
) -> Vec<(Side, u16, Vec<Square>, usize)> {
    let shape = tour.shape();
    let mut sight_lines = Vec::new();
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
            sight_lines.push((side, line, squares, number.into()));
        }
    }
    sight_lines
}
