//! Finds the orders in which a tower puzzle's clues could be written, by the scores alone and
//! ignoring the board. If there is none, it says at which write every order fails.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::puzzle::{Clue, Height, Towers};
use crate::render::words::{grouped, listed};
use crate::solvers::towers::score_after;

/// How many scores are computed for one K before giving up.
const MAX_WORK: usize = 200_000;
/// The orders, and the scores after each, that a reason spells out.
const MAX_ORDERS: usize = 3;
const MAX_SCORES: usize = 16;

/// The clues written so far, with `None` for a `?` or an erased write.
type WriteOrder = Vec<Option<u64>>;
/// The scores and heights that the knight may have.
type States = BTreeSet<(u64, Height)>;

pub(super) enum Finding {
    /// With the reason.
    Impossible(String),
    Possible {
        example: String,
        orders: usize,
    },
    TooMany,
}

/// The scores that can follow an order at the next write.
struct Attempt {
    order: WriteOrder,
    from: States,
    to: States,
    unused: Vec<u64>,
}

pub(super) fn follow(towers: &Towers, k: Option<usize>) -> Finding {
    let readable = |clue: &Clue| match *clue {
        Clue::Score(score) => Some(u64::from(score)),
        Clue::Blank | Clue::Unknown => None,
    };
    let mut clues: Vec<_> = towers.clues().iter().filter_map(readable).collect();
    clues.sort_unstable();
    let timetable = towers.timetable(k);
    let writes: Vec<_> = (1..=timetable.last_write).filter(|&at| timetable.writes[at]).collect();
    let wild_writes = writes.len() - clues.len();

    let start = States::from(Height::BOTH.map(|height| (0, height)));
    let mut orders = BTreeMap::from([(WriteOrder::new(), start)]);
    let mut previous = 0;
    let mut work = 0;
    for write in writes {
        let mut attempts = Vec::new();
        for (order, from) in std::mem::take(&mut orders) {
            let mut to = from.clone();
            for number in previous + 1..=write {
                to = after_move(&to, number);
                work += to.len();
                if work > MAX_WORK {
                    return Finding::TooMany;
                }
            }
            let unused = unused(&clues, &order);
            for &state in to.iter().filter(|(score, _)| unused.contains(score)) {
                orders.entry([&order[..], &[Some(state.0)]].concat()).or_default().insert(state);
            }
            if order.iter().filter(|it| it.is_none()).count() < wild_writes {
                orders.insert([&order[..], &[None]].concat(), to.clone());
            }
            attempts.push(Attempt { order, from, to, unused });
        }
        if orders.is_empty() {
            return Finding::Impossible(dead_end(&attempts, previous, write));
        }
        previous = write;
    }
    let example = orders.keys().next().map(|order| in_words(order)).unwrap_or_default();
    Finding::Possible { example, orders: orders.len() }
}

fn after_move(states: &States, number: usize) -> States {
    let moves = states.iter().flat_map(|&state| Height::BOTH.map(|to| (state, to)));
    moves
        .filter_map(|((score, from), to)| Some((score_after(score, number, from, to)?, to)))
        .collect()
}

fn unused(clues: &[u64], order: &WriteOrder) -> Vec<u64> {
    let mut unused = clues.to_vec();
    for written in order.iter().flatten() {
        unused.binary_search(written).map(|index| unused.remove(index)).expect("it is a clue");
    }
    unused
}

/// Without thousands separators, since commas separate the scores.
pub(super) fn in_words(order: &[Option<u64>]) -> String {
    let word = |write: &Option<u64>| write.map_or("?".to_owned(), |score| score.to_string());
    if order.is_empty() {
        return "nothing".to_owned();
    }
    order.iter().map(word).join(", ")
}

/// Every order that fits up to move `previous` fails at move `write`.
fn dead_end(attempts: &[Attempt], previous: usize, write: usize) -> String {
    let failure = |attempt: &Attempt| attempt.failure(previous + 1, write);
    let case = |it: &Attempt| format!("After {}, from {}", in_words(&it.order), failure(it));
    match attempts {
        [only] if previous == 0 => format!("From {}", failure(only)),
        [only] => {
            let order = in_words(&only.order);
            format!("Up to move {previous}, the writes can only be {order}. From {}", failure(only))
        }
        few if few.len() <= MAX_ORDERS => {
            let cases = few.iter().map(case).join(" ");
            format!("Up to move {previous}, only {} orders of the writes fit. {cases}", few.len())
        }
        many => format!(
            "Up to move {previous}, {} orders of the writes fit, and none leads on to a clue at move {write}. {}",
            grouped(many.len()),
            case(&many[0])
        ),
    }
}

impl Attempt {
    /// A sentence that goes on from the word "from".
    fn failure(&self, first: usize, last: usize) -> String {
        let start = match Vec::from_iter(self.from.iter().copied())[..] {
            [(score, Height::Ground)] => format!("{score} on the ground"),
            [(score, Height::Tower)] => format!("{score} on a tower"),
            [(score, _), (same, _)] if score == same => score.to_string(),
            _ => "any score that ? can be".to_owned(),
        };
        let moves = match first == last {
            true => format!("move {last}"),
            false => format!("moves {first} to {last}"),
        };
        let largest = self.unused.last().copied().unwrap_or(0);
        let scores: BTreeSet<_> = self.to.iter().map(|&(score, _)| score).collect();
        let small: Vec<_> = scores.range(..=largest).collect();
        let outcome = match small.len() {
            0 => format!("can only overshoot {largest}"),
            few @ 1..=MAX_SCORES if few < scores.len() => {
                format!("can only give {}, or overshoot {largest}", listed(small, "or"))
            }
            1..=MAX_SCORES => format!("can only give {}", listed(small, "or")),
            _ => format!("can give {} scores", grouped(scores.len())),
        };
        format!(
            "{start}, {moves} {outcome}; none is a clue that is left ({}).",
            in_words(&Vec::from_iter(self.unused.iter().copied().map(Some)))
        )
    }
}
