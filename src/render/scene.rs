//! What a picture shows, whichever family it is of and however it is viewed.

use std::collections::BTreeMap;

use super::words::{grouped, numeral, printable, route_summary};
use crate::board::{Shape, Square};
use crate::puzzle::{
    Cell, Clue, Height, Numbering, Puzzle, Route, Rules, Solution, Step, Tour, Towers,
};

#[derive(Clone, Default)]
pub(super) struct Tile {
    /// Thick borders part the regions.
    pub region: usize,
    pub is_clue: bool,
    pub is_tower: bool,
    /// The move or the number.
    pub number: Option<String>,
    /// The score or the clue.
    pub score: Option<String>,
    /// The neighbour sum of an unvisited square.
    pub sum: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stride {
    Level,
    Up,
    Down,
    /// From a closed tour's last number back to 1.
    Closing,
}

pub(super) struct Scene {
    pub title: String,
    pub caption: String,
    pub shape: Shape,
    /// Holes have none, since a grid may hold millions.
    tiles: BTreeMap<Square, Tile>,
    pub strides: Vec<(Square, Square, Stride)>,
    pub has_towers: bool,
}

impl Scene {
    pub fn new(puzzle: &Puzzle, solution: Option<&Solution>, letters: bool) -> Self {
        let (title, shape) = (printable(&puzzle.name), puzzle.shape());
        let mut scene = Self {
            title,
            caption: String::new(),
            shape,
            tiles: BTreeMap::new(),
            strides: Vec::new(),
            has_towers: false,
        };
        match &puzzle.rules {
            Rules::Towers(towers) => scene.set_towers(towers),
            Rules::Tour(tour) => scene.set_tour(tour, letters),
        }
        match (solution, &puzzle.rules) {
            (Some(Solution::Route(route)), _) => scene.add_route(route),
            (Some(Solution::Numbering(numbering)), Rules::Tour(tour)) => {
                scene.add_numbering(numbering, tour, letters)
            }
            _ => {}
        }
        scene
    }

    pub fn tile(&self, square: Square) -> Option<&Tile> {
        self.tiles.get(&square)
    }

    pub fn squares(&self) -> impl Iterator<Item = (Square, &Tile)> {
        self.tiles.iter().map(|(&square, tile)| (square, tile))
    }

    /// The sides between two regions or on the board's rim, each as two corners (row, column).
    pub fn borders(&self) -> Vec<[(f64, f64); 2]> {
        let sides = [
            ((-1, 0), [(0, 0), (0, 1)]),
            ((0, -1), [(0, 0), (1, 0)]),
            ((1, 0), [(1, 0), (1, 1)]),
            ((0, 1), [(0, 1), (1, 1)]),
        ];
        let mut borders = Vec::new();
        for (square, tile) in self.squares() {
            for (by, corners) in sides {
                let beyond = self.shape.offset(square, by).and_then(|other| self.tile(other));
                if beyond.is_none_or(|beyond| tile.region > beyond.region) {
                    borders.push(corners.map(|(down, right): (u16, u16)| {
                        (f64::from(square.row + down), f64::from(square.column + right))
                    }));
                }
            }
        }
        borders
    }

    fn set_towers(&mut self, towers: &Towers) {
        let tile = |(&region, clue): (&usize, &Clue)| {
            let score = match *clue {
                Clue::Blank => None,
                Clue::Unknown => Some("?".to_owned()),
                Clue::Score(score) => Some(grouped(score)),
            };
            Tile { region, is_clue: score.is_some(), score, ..Tile::default() }
        };
        let tiles = towers.regions().iter().zip(towers.clues()).map(tile);
        self.tiles = self.shape.squares().zip(tiles).collect();
        self.tiles.entry(towers.start()).or_default().score = Some("0".to_owned());
        self.has_towers = true;

        let schedule = towers.schedule();
        let early = if schedule.every == 1 {
            "every move".to_owned()
        } else {
            format!("every {} moves", schedule.every)
        };
        self.caption =
            format!("Start on the unshaded 0. Write {early} up to move {}", schedule.until);
        self.caption += if towers.fitting_intervals().is_some() { ", then every K." } else { "." };
        if towers.erased() > 0 {
            self.caption += &format!(" Erased scores: {}.", towers.erased());
        }
    }

    fn set_tour(&mut self, tour: &Tour, letters: bool) {
        let tile = |(square, cell): (Square, &Cell)| {
            let number = match *cell {
                Cell::Hole => return None,
                Cell::Empty => None,
                Cell::Given(number) => Some(numeral(number, letters)),
            };
            Some((square, Tile { is_clue: number.is_some(), number, ..Tile::default() }))
        };
        self.tiles = self.shape.squares().zip(tour.cells()).filter_map(tile).collect();
        let step = match tour.step() {
            Step::Knight => "knight's moves".to_owned(),
            Step::Hidato => "king's steps".to_owned(),
            Step::Numbrix => "steps across a side".to_owned(),
            Step::Leaper(leaps) => format!(
                "leaps of {:?}",
                leaps.iter().take(8).map(|leap| leap.distances()).collect::<Vec<_>>()
            ),
        };
        let (first, last) = (numeral(1, letters), numeral(tour.squares() as u16, letters));
        self.caption = format!(
            "{first} to {last} by {step}{}.",
            if tour.is_closed() { ", closed" } else { "" }
        );
    }

    fn add_route(&mut self, route: &Route) {
        for (tile, number) in self.tiles.values_mut().zip(route.moves_by_square(self.shape)) {
            let Some(number) = number else { continue };
            tile.number = Some(number.to_string());
            tile.score = route.scores.get(number).map(|&score| grouped(score));
            tile.is_tower = route.heights.get(number) == Some(&Height::Tower);
        }
        for (square, sum) in route.neighbour_sums(self.shape) {
            self.tiles.entry(square).and_modify(|tile| tile.sum = Some(grouped(sum)));
        }
        let stride = |(squares, heights): (&[Square], &[Height])| {
            let stride = match (heights[0], heights[1]) {
                (Height::Ground, Height::Tower) => Stride::Up,
                (Height::Tower, Height::Ground) => Stride::Down,
                _ => Stride::Level,
            };
            (squares[0], squares[1], stride)
        };
        self.strides = route.squares.windows(2).zip(route.heights.windows(2)).map(stride).collect();
        self.caption = route_summary(route, self.shape) + ".";
    }

    fn add_numbering(&mut self, numbering: &Numbering, tour: &Tour, letters: bool) {
        for (&square, number) in numbering.path.iter().zip(1..) {
            self.tiles
                .entry(square)
                .and_modify(|tile| tile.number = Some(numeral(number, letters)));
        }
        self.strides =
            numbering.path.windows(2).map(|pair| (pair[0], pair[1], Stride::Level)).collect();
        if let [first, .., last] = numbering.path[..] {
            self.strides.extend(tour.is_closed().then_some((last, first, Stride::Closing)));
        }
    }
}
