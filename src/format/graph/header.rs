//! The rows above the edges of an edge list: titles, the names of the columns, and counts.

use std::collections::HashSet;

use super::records::Record;
use crate::format::error::Ambiguity;
use crate::format::grid::whole_number;

/// What spreadsheets, pandas and graph editors call the two ends, in lower case and without
/// digits or punctuation.
const COLUMN_NAMES: &str = "source,target source,destination origin,destination from,to \
    fromnodeid,tonodeid src,dst src,dest node,node vertex,vertex nodea,nodeb u,v i,j";
const MAX_TITLES: usize = 12;

/// Removes those rows, and the columns that a header shows to be no end of an edge.
pub(super) fn remove(records: &mut Vec<Record>) -> Option<Ambiguity> {
    let header =
        (0..records.len().min(MAX_TITLES)).find_map(|row| Some((row, columns(records, row)?)));
    let Some((row, columns)) = header else {
        records.drain(..titles(records));
        return remove_counts(records);
    };
    let header = records.drain(..=row).next_back()?;
    // Files that were joined repeat it.
    records.retain(|record| record.fields != header.fields);
    // A row that is wider than the header is left whole, to be judged as if there were none.
    for record in records.iter_mut().filter(|record| record.fields.len() <= header.fields.len()) {
        record.fields = columns.iter().map(|&column| record.field(column).to_owned()).collect();
        while record.fields.pop_if(|field| field.is_empty()).is_some() {}
    }
    records.retain(|record| !record.fields.is_empty());
    None
}

/// If this row is a header, the columns to keep: the two ends, or if it does not name those, all
/// but an index.
fn columns(records: &[Record], row: usize) -> Option<Vec<usize>> {
    let ([titles @ .., header], body @ [first, ..]) = records.split_at(row + 1) else {
        return None;
    };
    let letters = |field: &str| field.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let names: Vec<_> = header.fields.iter().map(|field| letters(field)).collect();
    let named = COLUMN_NAMES.split(' ').find_map(|pair| {
        let (from, to) = pair.split_once(',')?;
        let from = names.iter().position(|name| name == from)?;
        Some([from, (0..names.len()).find(|&column| column != from && names[column] == to)?])
    });
    let is_vertex = |name: &str, columns: &[usize]| {
        let mut edges = body.iter().filter(|record| record.fields != header.fields);
        edges.any(|record| columns[..2].iter().any(|&column| record.field(column) == name))
    };
    let is_edge = |ends: [usize; 2]| ends.iter().any(|&end| is_vertex(header.field(end), &ends));
    // pandas leaves its index unnamed, and numbers the columns that have no names.
    let has_index = names.len() > 2 && header.field(0).is_empty() && !first.field(0).is_empty();
    let is_numbered = header.fields == ["0", "1"] && whole_number(first.field(0)).is_none();
    let names_weights = names.len() > 2 && !header.is_weighted() && first.is_weighted();
    let columns = match named {
        // `u v` and `node1 node2` may be edges, but `source target` is none.
        Some([from, to]) if names[from].len() > 1 && names[from] != names[to] => vec![from, to],
        Some([from, _]) if letters(first.field(from)) == names[from] => return None,
        Some(ends) if !is_edge(ends) => ends.into(),
        None if has_index => (1..names.len()).collect(),
        None if (is_numbered || names_weights) && !is_edge([0, 1]) => (0..names.len()).collect(),
        _ => return None,
    };
    (!titles.iter().any(|title| is_vertex(title.field(0), &columns))).then_some(columns)
}

/// How many rows of words stand above edges whose vertices are all numbers.
fn titles(records: &[Record]) -> usize {
    let is_number = |name: &String| whole_number(name).is_some();
    // Rows that share a name are edges.
    let mut seen = HashSet::new();
    let is_title = |record: &&Record| {
        !is_number(&record.fields[0])
            && (record.fields.len() > 3
                || record.ends().iter().all(|name| !is_number(name) && seen.insert(name.clone())))
    };
    let titles = records.iter().take(MAX_TITLES).take_while(is_title).count();
    let body = &records[titles..];
    let is_numbered = body.len() > titles && body.iter().flat_map(Record::ends).all(is_number);
    if is_numbered { titles } else { 0 }
}

/// Removes a first row that counts the vertices, or the vertices and the edges.
fn remove_counts(records: &mut Vec<Record>) -> Option<Ambiguity> {
    let (first, rest) = records.split_first()?;
    let counts: Vec<usize> =
        first.fields.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let vertices: HashSet<_> = rest.iter().flat_map(Record::ends).collect();
    let is_vertex = |number: usize| vertices.contains(&number.to_string());
    // The first edge of a path that counts down is such a row too.
    let is_path = rest.len() + 1 == vertices.len();
    let text = match counts[..] {
        [count] if count == vertices.len() => None,
        // As an edge, it would leave a gap in the numbers or lack a weight, unless this holds.
        [count, edges] if count == vertices.len() && edges == rest.len() => {
            (edges > 0 && (is_vertex(edges) || is_vertex(edges - 1)) && rest[0].fields.len() == 2).then_some(
                "this line is read as counting the vertices and edges; if it does, delete it, and if it is an edge, move it down",
            )
        }
        [count, edges] if count > vertices.len() && edges == rest.len() && edges > 1 && !is_path => {
            let text = "this line is read as an edge; if it counts the vertices and edges, delete it, and give each vertex that has no edge a line";
            return Some(Ambiguity::at(first.line, text));
        }
        _ => return None,
    };
    let line = records.remove(0).line;
    text.map(|text| Ambiguity::at(line, text))
}
