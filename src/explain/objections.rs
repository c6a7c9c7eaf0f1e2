//! Why a number that could reach a square still cannot stand there.

use indexmap::IndexMap;

use super::notes::{Fault, Notes};
use super::stretch::Stretch;
use super::voice::Names;
use crate::solvers::tours::instance::{Number, Vertex};

/// With more rivals than this, the reader is sent to the steps above.
const MOST_RIVALS: usize = 6;

/// What a fault leaves the solver with, such as `no place for 14`.
pub(super) fn lack<const W: usize>(notes: &Notes<W>, names: &Names) -> Option<String> {
    Some(match notes.fault()? {
        Fault::NoPlace(number) => match Stretch::around(notes, number) {
            Some(it) if it.order.len() > 1 => format!("no route {}", it.span(names)),
            _ => format!("no place for {}", names.number(number)),
        },
        Fault::NoNumber(square) => format!("no number for {}", names.square(square)),
        Fault::Stranded(square) => {
            format!(
                "no way to join {} to its neighbours",
                names.numbers(notes.numbers(square), "or")
            )
        }
        Fault::Argued => return None,
    })
}

/// Groups placings that the marks exclude by what they would [`lack`]. Under `None` are those that
/// an earlier step has ruled out in so many words.
pub(super) fn against<const W: usize>(
    notes: &Notes<W>,
    rivals: Vec<(Number, Vertex)>,
    names: &Names,
) -> IndexMap<Option<String>, Vec<(Number, Vertex)>> {
    if rivals.len() > MOST_RIVALS {
        return IndexMap::from([(None, rivals)]);
    }
    let (stated, mut groups) = (notes.as_stated(), IndexMap::<_, Vec<_>>::new());
    for (number, square) in rivals {
        let objection = stated.numbers(square).contains(number).then(|| {
            let mut tried = stated.clone();
            tried.place(number, square);
            tried.spread();
            lack(&tried, names)
        });
        groups.entry(objection.flatten()).or_default().push((number, square));
    }
    groups
}
