//! graph6, the format of McKay's nauty: a graph on each line, as the upper triangle of its
//! adjacency matrix, column by column, with six bits to a printable character.

use super::listing::Listing;
use crate::format::error::{InputError, Line};
use crate::puzzle::Network;

const HEADER: &str = ">>graph6<<";

/// Whether a file that starts with these lines is graph6. One word may be a title by chance.
pub(super) fn begins<'a>(mut lines: impl Iterator<Item = &'a Line> + Clone) -> bool {
    lines.clone().all(|line| sextets(&line.text).is_some()) && lines.any(|line| read(line).is_ok())
}

pub(super) fn read(line: &Line) -> Result<Listing, InputError> {
    let fault = |cause: &str| InputError::at(line, format!("this is not graph6: {cause}"));
    let sextets = sextets(&line.text).ok_or_else(|| fault("its characters run from ? to ~"))?;
    let (vertices, matrix) = match &sextets[..] {
        [63, a, b, c, matrix @ ..] => (a << 12 | b << 6 | c, matrix),
        [vertices, matrix @ ..] => (*vertices, matrix),
        [] => return Err(fault("it is empty")),
    };
    let length = (vertices * vertices.saturating_sub(1) / 2).div_ceil(6);
    if matrix.len() != length {
        let found = matrix.len();
        return Err(fault(&format!("{vertices} vertices need {length} characters, not {found}")));
    }
    let pairs = (0..vertices).flat_map(|column| (0..column).map(move |row| [row, column]));
    let bits = matrix.iter().flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1 == 1));
    let edges = pairs.zip(bits).filter_map(|(pair, is_edge)| is_edge.then_some(pair));
    Ok(Listing {
        names: (0..vertices).map(|vertex| vertex.to_string()).collect(),
        // A graph with more is about to be refused, and its edges could take gigabytes.
        edges: edges.take(Network::MAX_EDGES + 1).collect(),
        ..Listing::default()
    })
}

fn sextets(text: &str) -> Option<Vec<usize>> {
    let sextet = |byte| matches!(byte, b'?'..=b'~').then(|| usize::from(byte - b'?'));
    text.trim().trim_start_matches(HEADER).bytes().map(sextet).collect()
}
