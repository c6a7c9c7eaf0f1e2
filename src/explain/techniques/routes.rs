//! A stretch with so few routes that they can all be drawn.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::stretch::Stretch;
use crate::explain::voice::{Names, Voice};
use crate::solvers::tours::instance::{Number, Vertex};

/// With more routes, more numbers or more tries to find them, a person would be searching.
const MOST_ROUTES: usize = 4;
const MOST_NUMBERS: usize = 8;
const MOST_TRIES: usize = 64;

struct Walker<'a, const W: usize> {
    notes: &'a Notes<'a, W>,
    stretch: &'a Stretch<W>,
    /// The squares that no other stretch can fill.
    duties: Squares<W>,
    route: Vec<Vertex>,
    routes: Vec<Vec<Vertex>>,
    tries: usize,
}

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    voice: &mut Voice,
) -> News {
    let stretch = Stretch::in_sight(notes, number).filter(|it| it.order.len() <= MOST_NUMBERS)?;
    let (others, reach) = (notes.missing - stretch.numbers, stretch.reach(notes));
    let contested: Squares<W> =
        reach.into_iter().filter(|&at| notes.numbers(at).meets(others)).collect();
    let duties = (reach - contested).when(notes.fills_board());
    let mut walker = Walker {
        notes,
        stretch: &stretch,
        duties,
        route: Vec::new(),
        routes: Vec::new(),
        tries: 0,
    };
    walker.walk(stretch.start, Squares::EMPTY)?;
    let routes = walker.routes;

    let squares_of = |route: &Vec<Vertex>| Squares::from_iter(route.iter().copied());
    let needed = routes.iter().map(squares_of).reduce(|a, b| a & b).unwrap_or_default() & contested;
    let mut is_news = notes.strike(needed, others);
    for square in reach {
        let visits = routes.iter().filter_map(|route| route.iter().position(|&at| at == square));
        let numbers: Numbers<W> = visits.map(|position| stretch.order[position]).collect();
        is_news |= notes.keep(square, others | numbers);
    }
    require(is_news)?;
    if routes.is_empty() {
        notes.refute();
    }
    voice.say(|names| sentence(&stretch, duties, &routes, names));
    if routes.len() > 1 && !needed.is_empty() {
        voice.say(|it| {
            format!("Each uses {}, so no other number goes there.", it.squares(needed, "and"))
        });
    }
    Some(())
}

impl<const W: usize> Walker<'_, W> {
    /// `None` if there is too much to draw.
    fn walk(&mut self, from: Vertex, used: Squares<W>) -> Option<()> {
        let numbers = &self.stretch.order[self.route.len()..];
        if (self.duties - used).len() > numbers.len() {
            return Some(());
        }
        let Some(&number) = numbers.first() else {
            self.routes.push(self.route.clone());
            return require(self.routes.len() <= MOST_ROUTES);
        };
        for to in self.notes.holding(self.notes.ways(from) - used, number) {
            self.tries += 1;
            require(self.tries <= MOST_TRIES)?;
            self.route.push(to);
            self.walk(to, used | Squares::single(to))?;
            self.route.pop();
        }
        Some(())
    }
}

fn sentence<const W: usize>(
    stretch: &Stretch<W>,
    duties: Squares<W>,
    routes: &[Vec<Vertex>],
    names: &Names,
) -> String {
    let drawn = |route: &Vec<Vertex>| {
        route.iter().map(|&square| names.square(square)).collect::<Vec<_>>().join(" ")
    };
    let list = routes.iter().map(drawn).collect::<Vec<_>>().join(", or ");
    let span = stretch.span(names);
    if duties.is_empty() {
        return match routes.len() {
            0 => format!("No route {span} is left."),
            1 => format!("Only one route {span} is left: {list}."),
            several => format!("Only {several} routes {span} are left: {list}."),
        };
    }
    let duty = format!("Only the route {span} can fill {}", names.squares(duties, "and"));
    match routes.len() {
        0 => format!("{duty}, and it has no way to do so."),
        _ => format!("{duty}, so it runs {list}."),
    }
}
