//! TSPLIB's Hamiltonian cycle problems (Reinelt, 1995). Numbers in a section are in free format.

use super::listing::Listing;
use crate::format::error::{InputError, Line};

const HEADINGS: [&str; 5] = ["NAME", "TYPE", "COMMENT", "DIMENSION", "EDGE_DATA_FORMAT"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Edges,
    FixedEdges,
    /// Places for a drawing.
    Skipped,
}

pub(super) fn begins(line: &Line) -> bool {
    line.text.split_once(':').is_some_and(|(keyword, _)| HEADINGS.contains(&keyword.trim()))
}

pub(super) fn read(lines: &[Line]) -> Result<Listing, InputError> {
    let mut listing = Listing::default();
    let mut section = None;
    let mut from = None;
    let mut has_lists = false;
    let mut has_edges = false;
    for line in lines {
        let text = line.text.trim();
        let fault = |cause: &str| line.fault(cause);
        let mut data = text;
        if text.starts_with(char::is_alphabetic) {
            let (keyword, value) = text.split_once([':', ' ', '\t']).unwrap_or((text, ""));
            let value = value.trim_start_matches([':', ' ', '\t']);
            if from.is_some() {
                return fault("the edges before this line end in the middle of one");
            }
            (section, data) = (None, "");
            match (keyword, value) {
                ("EOF", _) => return finish(listing, has_edges, line),
                ("NAME", _) => {
                    listing.name = Some(value.to_owned()).filter(|name| !name.is_empty())
                }
                ("TYPE", "HCP") => listing.asks_for_cycle = true,
                ("TYPE", _) => return fault("only the TYPE HCP is read"),
                ("DIMENSION", _) => listing.declare(value, line)?,
                ("EDGE_DATA_FORMAT", "EDGE_LIST" | "ADJ_LIST") => has_lists = value == "ADJ_LIST",
                ("EDGE_DATA_FORMAT", _) => return fault("expected EDGE_LIST or ADJ_LIST"),
                ("EDGE_DATA_SECTION", _) => {
                    (section, data, has_edges) = (Some(Section::Edges), value, true)
                }
                ("FIXED_EDGES_SECTION" | "FIXED_EDGES", _) => {
                    (section, data) = (Some(Section::FixedEdges), value)
                }
                ("NODE_COORD_SECTION" | "DISPLAY_DATA_SECTION", _) => {
                    section = Some(Section::Skipped)
                }
                ("COMMENT" | "NODE_COORD_TYPE" | "DISPLAY_DATA_TYPE", _) => {}
                _ => return fault(&format!("`{keyword}` is not a keyword of a TSPLIB HCP file")),
            }
        }
        for word in data.split_whitespace() {
            let is_list = has_lists && section == Some(Section::Edges);
            match (section, word, from) {
                (None, ..) => {
                    return fault("these numbers are in no section, or after the -1 that ends one");
                }
                (Some(Section::Skipped), ..) => {}
                (_, "-1", None) => section = None,
                (_, "-1", Some(_)) if is_list => from = None,
                (_, _, None) => from = Some(listing.vertex(word, line)?),
                (_, _, Some(first)) => {
                    let edge = [first, listing.vertex(word, line)?];
                    listing.edges.push(edge);
                    listing.links.extend((section == Some(Section::FixedEdges)).then_some(edge));
                    from = from.filter(|_| is_list);
                }
            }
        }
    }
    let last = &lines[lines.len() - 1];
    if section.is_some_and(|section| section != Section::Skipped) {
        return last.fault("the file is cut short: its edges end with neither -1 nor EOF");
    }
    finish(listing, has_edges, last)
}

fn finish(listing: Listing, has_edges: bool, last: &Line) -> Result<Listing, InputError> {
    match has_edges && !listing.names.is_empty() {
        true => Ok(listing),
        false => last.fault("the file needs a DIMENSION and an EDGE_DATA_SECTION"),
    }
}
