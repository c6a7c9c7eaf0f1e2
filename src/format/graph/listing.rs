//! A graph as a file lists it.

use crate::format::error::{InputError, Line};
use crate::puzzle::Tour;

#[derive(Default)]
pub(super) struct Listing<'a> {
    pub name: Option<String>,
    pub names: Vec<String>,
    pub edges: Vec<[usize; 2]>,
    pub links: Vec<[usize; 2]>,
    pub asks_for_cycle: Option<&'a Line>,
}

impl Listing<'_> {
    /// Declares the vertices 1 to `count`.
    pub fn declare(&mut self, count: &str, line: &Line) -> Result<(), InputError> {
        if !self.names.is_empty() {
            return Err(InputError::at(
                line,
                "a second graph starts here, but a file holds just one",
            ));
        }
        let vertices = count.parse().ok().filter(|it| (1..=Tour::MAX_SQUARES).contains(it));
        let cause = || format!("`{count}` is not a number of vertices from 1 to 1,024, the limit");
        let vertices = vertices.ok_or_else(|| InputError::at(line, cause()))?;
        self.names = (1..=vertices).map(|vertex| vertex.to_string()).collect();
        Ok(())
    }

    /// The index of a declared vertex.
    pub fn vertex(&self, word: &str, line: &Line) -> Result<usize, InputError> {
        let vertices = self.names.len();
        let cause = || match vertices {
            0 => "an edge comes before the number of vertices".to_owned(),
            _ => format!("`{word}` is not a vertex: they run from 1 to {vertices}"),
        };
        let index = word.parse::<usize>().ok().and_then(|vertex| vertex.checked_sub(1));
        index.filter(|&index| index < vertices).ok_or_else(|| InputError::at(line, cause()))
    }
}
