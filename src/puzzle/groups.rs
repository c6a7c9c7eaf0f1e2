//! The rows, columns and regions that a tour's clues refer to, and the validation of those clues.

use std::collections::BTreeMap;

use super::invalid::rectangle;
use super::{Cell, Groups, Invalid, Length, PathClues, Place, Side, Totals, Tour};
use crate::board::{Shape, Square};

/// One row, column or region.
pub(crate) struct Group {
    /// Its number or its label.
    pub name: String,
    /// In reading order, without holes.
    pub squares: Vec<Square>,
}

impl Tour {
    /// Every row or column, or every region that has a square.
    pub(crate) fn groups(&self, groups: Groups) -> Vec<Group> {
        let squares = self.shape().squares().filter(|&square| self.cell(square) != Cell::Hole);
        if groups == Groups::Regions {
            let mut regions: BTreeMap<&String, Vec<_>> = BTreeMap::new();
            for square in squares.filter(|_| !self.clues().regions.is_empty()) {
                let row = &self.clues().regions[usize::from(square.row)];
                regions.entry(&row[usize::from(square.column)]).or_default().push(square);
            }
            let group = |(name, squares): (&String, _)| Group { name: name.clone(), squares };
            return regions.into_iter().map(group).collect();
        }
        let line = |index: usize| Group { name: index.to_string(), squares: Vec::new() };
        let mut lines: Vec<_> = (0..groups.lines(self.shape())).map(line).collect();
        for square in squares {
            let line = if groups == Groups::Rows { square.row } else { square.column };
            lines[usize::from(line)].squares.push(square);
        }
        lines
    }

    /// The squares of each line, nearest first.
    pub(crate) fn sight_lines(&self, side: Side) -> Vec<Group> {
        let mut lines = self.groups(side.lines());
        if matches!(side, Side::Right | Side::Bottom) {
            lines.iter_mut().for_each(|line| line.squares.reverse());
        }
        lines
    }

    /// Clues that merely cannot be met pass: the puzzle then has no solution.
    pub(super) fn check_clues(&self) -> Result<(), Invalid> {
        let PathClues { links, length, regions, totals, first_seen, labels, spells } = self.clues();
        let shape = self.shape();
        let squares = self.squares();
        if let Some(&hole) = links.iter().flatten().find(|&&at| self.cell(at) == Cell::Hole) {
            return Place::Key("links").fault(format!("a link leads to {hole}, which is a hole"));
        }
        match *length {
            Some(Length::Between(min, max)) if min == 0 || min > max => {
                return Place::Key("length")
                    .fault("a length is 1 or more, and a range of them has its lower end first");
            }
            Some(Length::Between(_, max)) if max > squares => {
                return Place::Key("length")
                    .fault(format!("the length {max} is beyond the board's {squares} squares"));
            }
            _ => {}
        }
        let is_word = |label: &String| !label.is_empty() && !label.contains(char::is_control);
        check_table("regions", regions, shape, is_word)?;
        check_table("labels", labels, shape, |letter| !letter.is_control())?;
        if !spells.is_empty() && labels.is_empty() {
            return Place::Key("spells").fault("`spells` needs `labels`, a letter for each square");
        }
        if spells.contains(char::is_control) {
            return Place::Key("spells").fault("`spells` holds a control character");
        }
        for (&(groups, measure), totals) in totals {
            self.check_totals(groups, groups.key(measure), totals)?;
        }
        for (side, numbers) in first_seen {
            check_list(side.name(), numbers.len(), side.lines(), shape)?;
            if numbers.contains(&Some(0)) {
                return Place::Key(side.name()).fault("the numbers that can be seen begin at 1");
            }
        }
        Ok(())
    }

    fn check_totals(
        &self,
        groups: Groups,
        key: &'static str,
        totals: &Totals,
    ) -> Result<(), Invalid> {
        let fault = |cause: &str| Place::Key(key).fault(format!("`{key}` {cause}"));
        match (groups == Groups::Regions, totals) {
            (true, _) if self.clues().regions.is_empty() => {
                fault("needs `regions`, a label for each square")
            }
            (_, Totals::Equal) => Ok(()),
            (false, Totals::Listed(totals)) => check_list(key, totals.len(), groups, self.shape()),
            (true, Totals::Labelled(totals)) => {
                let known: Vec<_> = self.groups(groups).into_iter().map(|it| it.name).collect();
                totals.keys().find(|label| !known.contains(label)).map_or(Ok(()), |label| {
                    fault(&format!(
                        "names the unknown region `{label}`; there are {}",
                        known.join(", ")
                    ))
                })
            }
            (true, _) => fault("must be \"equal\", or a table that gives totals by label"),
            (false, _) => fault("must be \"equal\", or a list of totals"),
        }
    }
}

fn check_list(key: &'static str, items: usize, of: Groups, shape: Shape) -> Result<(), Invalid> {
    let lines = of.lines(shape);
    let noun = of.noun();
    if items == lines {
        return Ok(());
    }
    Place::Key(key).fault(format!(
        "the list `{key}` has length {items}, but there are {lines} {noun}s; write \"?\" for one that is unknown"
    ))
}

fn check_table<T>(
    key: &'static str,
    rows: &[Vec<T>],
    shape: Shape,
    is_sound: impl Fn(&T) -> bool,
) -> Result<(), Invalid> {
    if rows.is_empty() {
        return Ok(());
    }
    let (height, width) = rectangle(key, rows)?;
    if (height, width) != (shape.rows.into(), shape.columns.into()) {
        return Place::Key(key)
            .fault(format!("`{key}` is {height}x{width}, but the grid is {shape}"));
    }
    rows.iter().position(|row| !row.iter().all(&is_sound)).map_or(Ok(()), |row| {
        Place::Row(key, row).fault("a label in this row is empty, or holds a control character")
    })
}
