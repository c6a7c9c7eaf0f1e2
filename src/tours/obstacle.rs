//! Short arguments that a board has no tour. Search is bad at these: counting arguments take it
//! exponential time.

use petgraph::algo::articulation_points::articulation_points;
use petgraph::graph::{NodeIndex, UnGraph};

use super::graph::Graph;
use super::reach::Reach;
use super::two_factor;
use crate::board::Bits;

/// The first argument that applies, in words.
pub(super) fn find<const W: usize>(graph: &Graph, reach: &Reach<W>) -> Option<String> {
    if graph.len() <= 2 && graph.is_closed() {
        return (graph.len() == 1).then(|| "a single square is not a step from itself".to_owned());
    }
    let ends = [0, graph.len() - 1].map(|number| reach.homes[number]);
    disconnection(graph)
        .or_else(|| colour_count(graph))
        .or_else(|| distant_givens(graph, reach))
        .or_else(|| pockets(graph, ends))
        .or_else(|| two_factor::obstacle(graph, ends))
}

fn disconnection(graph: &Graph) -> Option<String> {
    let cut_off = graph.distances(0, |_| true).iter().position(Option::is_none)?;
    Some(format!(
        "the board is not connected: no steps lead from {} to {}",
        graph.squares[0], graph.squares[cut_off]
    ))
}

/// If every step changes colour, the odd numbers are all on one colour and the even on the other.
fn colour_count(graph: &Graph) -> Option<String> {
    let colours = graph.colouring()?;
    let like = |vertex: usize| colours.iter().filter(|&&colour| colour == colours[vertex]).count();
    let (many, few) = (like(0).max(graph.len() - like(0)), like(0).min(graph.len() - like(0)));
    if many - few > usize::from(!graph.is_closed()) {
        let need = if graph.is_closed() {
            "a closed tour needs as many of each"
        } else {
            "a tour needs them to differ by one at most"
        };
        return Some(format!(
            "every step changes colour, and there are {many} squares of one colour and {few} of the other; {need}"
        ));
    }
    let (number, vertex) = graph
        .given_pairs()
        .find(|&(number, vertex)| many > few && (number % 2 == 0) != (like(vertex) == many))?;
    Some(format!(
        "every step changes colour, so the odd numbers need the {many} squares of one colour and the even \
         numbers the {few} of the other; but {} at {} is on the wrong colour",
        number + 1,
        graph.squares[vertex]
    ))
}

fn distant_givens<const W: usize>(graph: &Graph, reach: &Reach<W>) -> Option<String> {
    let size = graph.len();
    let wrapped = graph
        .given_pairs()
        .take(graph.is_closed().into())
        .map(|(number, vertex)| (number + size, vertex));
    let mut stretches = graph.given_pairs().zip(graph.given_pairs().skip(1).chain(wrapped));
    let ((from, a), (to, b)) = stretches
        .find(|&((from, a), _)| !reach.neighbours[a].meets(reach.homes[(from + 1) % size]))?;
    let steps = if to - from == 1 { "1 step".to_owned() } else { format!("{} steps", to - from) };
    Some(format!(
        "{} at {} cannot reach {} at {} in exactly {steps}",
        from + 1,
        graph.squares[a],
        to % size + 1,
        graph.squares[b]
    ))
}

/// A pocket is a part of the board with one square as its only door. The tour cannot pass that
/// square twice, so it must start or end inside.
fn pockets<const W: usize>(graph: &Graph, [firsts, lasts]: [Bits<W>; 2]) -> Option<String> {
    let edges = (0..graph.len()).flat_map(|a| {
        graph.neighbours(a).filter(move |&b| a < b).map(move |b| (a as u32, b as u32))
    });
    let doors: Bits<W> = articulation_points(&UnGraph::<(), ()>::from_edges(edges))
        .into_iter()
        .map(NodeIndex::index)
        .collect();
    let mut pockets = Vec::new();
    let mut unseen = (Bits::below(graph.len()) - doors).when(!doors.is_empty());
    while let Some(seed) = unseen.first() {
        let distances = graph.distances(seed, |vertex| !doors.contains(vertex));
        let reached: Bits<W> =
            (0..graph.len()).filter(|&vertex| distances[vertex].is_some()).collect();
        unseen -= reached;
        if let Some(door) = (reached & doors).first().filter(|_| !(reached & doors).has_several()) {
            pockets.push((reached - doors, graph.squares[seed], graph.squares[door]));
        }
    }
    let has_ends = match pockets[..] {
        [] => true,
        [(a, ..), (b, ..)] => {
            (a.meets(firsts) && b.meets(lasts)) || (a.meets(lasts) && b.meets(firsts))
        }
        _ => false,
    };
    let &(_, inside, door) = pockets.first().filter(|_| graph.is_closed() || !has_ends)?;
    let fault = match pockets.len() {
        _ if graph.is_closed() => "a closed tour would have to pass it twice".to_owned(),
        2 => "there are two such dead ends, and the givens keep the tour from starting in one and ending in the other".to_owned(),
        count => format!("there are {count} such dead ends, and a tour has only two ends"),
    };
    Some(format!("the only way to {inside} is through {door}; {fault}"))
}
