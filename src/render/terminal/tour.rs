//! A tour's solution as text, in a form that can be read back.
//!
//! ```text
//!  ╱ ╲ ╱ ╲        1 ┃ 4 ◆ 5       a → c → b
//! │ 1 ◆ 2 │          ━━━
//!  ╲ ╱ ╲ ╱        2   3   6
//! ```

use std::fmt::{self, Write};

use anstyle::Style;

use super::Palette;
use crate::board::{Geometry, Indented, Square};
use crate::puzzle::{Cell, Network, Numbering, Step, Tour};
use crate::render::scene::tour::wrapped_leap;
use crate::render::words::{numeral, printable};

const LINK: char = '◆';

struct TextGrid<'a> {
    tour: &'a Tour,
    cells: Vec<Cell>,
    others: Option<Vec<Cell>>,
    letters: bool,
    palette: Palette,
    /// Of the longest number.
    digits: usize,
}

/// A filled board. Squares that differ from `other` get a `*`, and skipped ones show a dot.
pub fn grid(
    out: &mut String,
    tour: &Tour,
    numbering: &Numbering,
    other: Option<&Numbering>,
    letters: bool,
    palette: Palette,
) -> fmt::Result {
    let cells = numbering.cells(tour);
    let others = other.map(|other| other.cells(tour));
    let digits = numeral(tour.length() as u16, letters).len();
    let text = TextGrid { tour, cells, others, letters, palette, digits };
    let shape = tour.shape();
    let has_marks = !tour.walls().is_empty() || !tour.clues().links.is_empty();
    match (tour.geometry(), tour.step()) {
        (Geometry::Abstract, Step::Graph(network)) => path(out, network, numbering)?,
        (Geometry::Hexagons(indented), _) => text.hexagons(out, indented)?,
        (Geometry::Cuboid(cuboid), _) => {
            for (cube, square) in shape.squares().enumerate() {
                let [layer, row, column] = cuboid.position(cube as u16);
                if (row, column) == (0, 0) {
                    writeln!(out, "Layer {layer}")?;
                }
                text.cell(out, square, digits + 1, column + 1 == cuboid.columns)?;
            }
        }
        _ if has_marks => text.spaced(out)?,
        _ => shape
            .squares()
            .try_for_each(|it| text.cell(out, it, digits + 1, it.column + 1 == shape.columns))?,
    }
    notes(out, tour, numbering)
}

impl TextGrid<'_> {
    /// Right-aligned in `width`, and then its star or a space if there is another solution.
    fn cell(&self, out: &mut String, square: Square, width: usize, ends_line: bool) -> fmt::Result {
        let index = self.tour.shape().index(square).expect("the square is on the board");
        let text = match self.cells[index] {
            Cell::Given(number) => numeral(number, self.letters),
            cell => cell.mark(),
        };
        let differs = self.others.as_ref().map(|others| others[index] != self.cells[index]);
        let style = match self.tour.cells()[index] {
            _ if differs == Some(true) => self.palette.different,
            Cell::Given(_) => self.palette.bold,
            _ => Style::new(),
        };
        let mark = differs.map_or("", |differs| if differs { "*" } else { " " });
        out.extend(std::iter::repeat_n(' ', width.saturating_sub(text.len())));
        match style.is_plain() {
            true => out.extend([&text, mark]),
            false => write!(out, "{style}{text}{mark}{style:#}")?,
        }
        out.extend(ends_line.then_some('\n'));
        Ok(())
    }

    /// The mark for what lies between two cells, if anything does.
    fn between(&self, a: Option<Square>, b: Option<Square>, wall: char) -> Option<char> {
        let pair = a.zip(b).map(|(a, b)| [a, b])?;
        let wall = self.tour.walls().binary_search(&pair).is_ok().then_some(wall);
        wall.or(self.tour.clues().links.binary_search(&pair).is_ok().then_some(LINK))
    }

    /// With room between the squares for walls and links.
    fn spaced(&self, out: &mut String) -> fmt::Result {
        let shape = self.tour.shape();
        let stars = usize::from(self.others.is_some());
        for row in 0..shape.rows {
            let mut below = String::new();
            for square in (0..shape.columns).map(|column| Square::new(row, column)) {
                self.cell(out, square, self.digits + 1, false)?;
                let side = |by, wall| self.between(Some(square), shape.offset(square, by), wall);
                out.extend([' ', side((0, 1), '┃').unwrap_or(' ')]);
                let mark = side((1, 0), '━').unwrap_or(' ');
                let width = self.digits + stars + 2;
                match mark {
                    LINK => write!(below, "{mark:>0$}{1:2$}", self.digits + 1, "", stars + 2)?,
                    _ => below.extend(std::iter::repeat_n(mark, width).chain([' '])),
                }
            }
            end_line(out);
            if row + 1 < shape.rows {
                writeln!(out, "{}", below.trim_end())?;
            }
        }
        Ok(())
    }

    fn hexagons(&self, out: &mut String, indented: Indented) -> fmt::Result {
        let shape = self.tour.shape();
        let stars = usize::from(self.others.is_some());
        let half = if self.digits + stars <= 3 { 2 } else { 4 };
        // The square that covers this half of a cell, counted from the left.
        let square_at = |row: i32, half_cell: i32| {
            let start = i32::from(indented.includes(u16::try_from(row).ok()?));
            let square = shape.offset(Square::new(0, 0), (row, (half_cell - start).div_euclid(2)));
            square.filter(|&square| self.tour.cell(square) != Cell::Hole)
        };
        let side = |a: Option<Square>, b: Option<Square>, line| {
            self.between(a, b, '█').or(a.or(b).map(|_| line)).unwrap_or(' ')
        };
        for row in 0..=shape.rows {
            let start = i32::from(indented.includes(row));
            for half_cell in 0..=2 * i32::from(shape.columns) {
                let [above, below] = [-1, 0].map(|by| square_at(i32::from(row) + by, half_cell));
                let slope =
                    side(above, below, if (half_cell - start) % 2 == 0 { '╱' } else { '╲' });
                write!(out, "{slope:>0$}{1:2$}", half / 2 + 1, "", half / 2 - 1)?;
            }
            end_line(out);
            for column in (0..=shape.columns).take_while(|_| row < shape.rows) {
                let [left, right] =
                    [-1, 0].map(|by| square_at(row.into(), 2 * i32::from(column) + start + by));
                let indent = if column == 0 { half * start as usize } else { 0 };
                write!(out, "{:indent$}{}", "", side(left, right, '│'))?;
                if column < shape.columns {
                    let after = (2 * half - 1 - stars - self.digits).div_ceil(2);
                    self.cell(out, Square::new(row, column), 2 * half - 1 - stars - after, false)?;
                    write!(out, "{:after$}", "")?;
                } else {
                    end_line(out);
                }
            }
        }
        Ok(())
    }
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}

/// A graph's vertices in the order visited.
fn path(out: &mut String, network: &Network, numbering: &Numbering) -> fmt::Result {
    let mut line = String::from(" ");
    for (index, square) in numbering.path.iter().enumerate() {
        let name = network.name(square.column);
        let arrow = if index > 0 { " →" } else { "" };
        if index > 0 && line.chars().count() + name.chars().count() > 75 {
            writeln!(out, "{}", std::mem::replace(&mut line, " ".to_owned()))?;
        }
        write!(line, "{arrow} {name}")?;
    }
    writeln!(out, "{line}")
}

/// What the drawing cannot show.
fn notes(out: &mut String, tour: &Tour, numbering: &Numbering) -> fmt::Result {
    let path = &numbering.path;
    let is_drawn = |[a, b]: &[Square; 2]| match tour.geometry() {
        Geometry::Grid(_) => a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1,
        geometry => matches!(geometry, Geometry::Hexagons(_)),
    };
    let name = |square: Square| match tour.step() {
        Step::Graph(network) => network.name(square.column).into_owned(),
        _ => square.to_string(),
    };
    let undrawn = |pairs: &[[Square; 2]]| -> Vec<_> {
        pairs.iter().filter(|pair| !is_drawn(pair)).map(|pair| pair.map(name).join("–")).collect()
    };
    let steps = (1..path.len() + usize::from(tour.is_closed())).map(|at| (at, at % path.len() + 1));
    let wrapped =
        steps.filter(|&(from, to)| wrapped_leap(tour, path[from - 1], path[to - 1]).is_some());
    for (heading, items) in [
        ("Walls between", undrawn(tour.walls())),
        ("Links between", undrawn(&tour.clues().links)),
        ("Steps over the edge:", wrapped.map(|(from, to)| format!("{from}–{to}")).collect()),
        ("Message:", Vec::from_iter(numbering.message(tour).as_deref().map(printable))),
    ] {
        if !items.is_empty() {
            writeln!(out, "{heading} {}", items.join(", "))?;
        }
    }
    Ok(())
}
