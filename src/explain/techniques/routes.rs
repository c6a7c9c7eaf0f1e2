//! Lists every route of a stretch that has only a few, and keeps the candidates that they use.

use itertools::Itertools;

use super::{
    CandidateGrid, Names, Number, Numbers, Progress, Squares, Stretch, Vertex, Wording, require,
};

/// With more routes, more numbers or more tries to find them, a person would be searching.
const MAX_ROUTES: usize = 4;
const MAX_NUMBERS: usize = 8;
const MAX_TRIES: usize = 64;

struct Walker<'a, const W: usize> {
    grid: &'a CandidateGrid<'a, W>,
    stretch: &'a Stretch<W>,
    /// The squares that no other stretch can fill.
    forced_squares: Squares<W>,
    route: Vec<Vertex>,
    routes: Vec<Vec<Vertex>>,
    tries: usize,
}

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    wording: &mut Wording,
) -> Progress {
    let stretch = Stretch::short_around(grid, number).filter(|it| it.order.len() <= MAX_NUMBERS)?;
    let others = grid.missing - stretch.numbers;
    let reach = stretch.reach(grid);
    let contested = reach.filter(|at| grid.numbers(at).meets(others));
    let forced_squares = (reach - contested).when(grid.fills_board());
    let mut walker = Walker {
        grid,
        stretch: &stretch,
        forced_squares,
        route: Vec::new(),
        routes: Vec::new(),
        tries: 0,
    };
    walker.walk(stretch.start, Squares::EMPTY)?;
    let routes = walker.routes;

    let squares_of = |route: &Vec<Vertex>| Squares::from_iter(route.iter().copied());
    let needed = routes.iter().map(squares_of).reduce(|a, b| a & b).unwrap_or_default() & contested;
    let mut changed = grid.eliminate(needed, others);
    for square in reach {
        let visits = routes.iter().filter_map(|route| route.iter().position(|&at| at == square));
        let numbers: Numbers<W> = visits.map(|position| stretch.order[position]).collect();
        changed |= grid.restrict(square, others | numbers);
    }
    require(changed)?;
    if routes.is_empty() {
        grid.refute();
    }
    wording.add(|names| sentence(&stretch, forced_squares, &routes, names));
    if routes.len() > 1 && !needed.is_empty() {
        wording.add(|it| {
            format!("Each uses {}, so no other number goes there.", it.squares(needed, "and"))
        });
    }
    Some(())
}

impl<const W: usize> Walker<'_, W> {
    /// `None` if there is too much to draw.
    fn walk(&mut self, from: Vertex, used: Squares<W>) -> Option<()> {
        let numbers = &self.stretch.order[self.route.len()..];
        if (self.forced_squares - used).len() > numbers.len() {
            return Some(());
        }
        let Some(&number) = numbers.first() else {
            self.routes.push(self.route.clone());
            return require(self.routes.len() <= MAX_ROUTES);
        };
        for to in self.grid.holding(self.grid.edges(from) - used, number) {
            self.tries += 1;
            require(self.tries <= MAX_TRIES)?;
            self.route.push(to);
            self.walk(to, used | Squares::single(to))?;
            self.route.pop();
        }
        Some(())
    }
}

fn sentence<const W: usize>(
    stretch: &Stretch<W>,
    forced_squares: Squares<W>,
    routes: &[Vec<Vertex>],
    names: &Names,
) -> String {
    let drawn = |route: &Vec<Vertex>| route.iter().map(|&square| names.square(square)).join(" ");
    let list = routes.iter().map(drawn).join(", or ");
    let span = stretch.span(names);
    if forced_squares.is_empty() {
        return match routes.len() {
            0 => format!("No route {span} is left."),
            1 => format!("Only one route {span} is left: {list}."),
            several => format!("Only {several} routes {span} are left: {list}."),
        };
    }
    let duty = format!("Only the route {span} can fill {}", names.squares(forced_squares, "and"));
    match routes.len() {
        0 => format!("{duty}, and it has no way to do so."),
        _ => format!("{duty}, so it runs {list}."),
    }
}
