//! Graph formats that are not read, but could pass for an edge list. They are refused by name.

use super::records::{Record, has_arrow, is_comment};
use crate::format::error::{Ambiguity, Line};

pub(super) fn recognise(lines: &[Line], records: &[Record]) -> Option<Ambiguity> {
    let by_line = || lines.iter().take(64).find_map(|line| Some((line, opened_by(line)?)));
    let by_shape = || Some((records.first()?.line, shaped_like(records)?));
    let Some((line, format)) = by_line().or_else(by_shape) else { return directed(lines) };
    let text = format!(
        "this looks like {format}, which is not read: write the two ends of one edge on each line, or convert it to graph6"
    );
    Some(Ambiguity::at(line, text))
}

/// The format in which a line like this stands near the top.
fn opened_by(line: &Line) -> Option<&'static str> {
    let text = line.text.trim().to_lowercase();
    let is_packed = text.len() > 1 && text.bytes().skip(1).all(|byte| matches!(byte, b'?'..=b'~'));
    let words = text.split(|c: char| c.is_whitespace() || "{[".contains(c));
    Some(match words.take(2).collect::<Vec<_>>()[..] {
        ["digraph", ..] | ["strict", "digraph"] => "a directed graph in DOT",
        ["graph", ..] | ["strict", "graph"] if text.contains('{') => "DOT",
        ["graph" | "node", ..] if text.ends_with('[') || text.starts_with("graph [") => "GML",
        ["node"] => "GML",
        ["<?xml" | "<graphml" | "<gexf", ..] => "GraphML or GEXF",
        ["*vertices", ..] => "Pajek",
        ["%%matrixmarket", ..] => "a Matrix Market matrix",
        ["#", "gmt"] => "an adjacency list from NetworkX",
        _ if is_packed && text.starts_with(':') || text.starts_with(">>sparse6") => "sparse6",
        _ if is_packed && text.starts_with('&') || text.starts_with(">>digraph6") => {
            "directed graph6"
        }
        _ => return None,
    })
}

fn shaped_like(records: &[Record]) -> Option<&'static str> {
    let all = |test: fn(&Record) -> bool| records.iter().all(test);
    if is_matrix(records) || is_matrix(&records[1..]) {
        Some("an adjacency matrix")
    } else if all(|record| record.field(0).ends_with(':') || record.field(1) == ":") {
        Some("an adjacency list")
    } else if all(|record| matches!(record.field(0), "c" | "e" | "a"))
        && records.iter().any(|it| it.fields.len() == 3 && it.field(1).parse::<u16>().is_ok())
    {
        Some("DIMACS without its line `p edge VERTICES EDGES`")
    } else {
        None
    }
}

/// Whether the rows, after any labels, make a square of numbers with zeros on its diagonal.
fn is_matrix(rows: &[Record]) -> bool {
    let size = rows.len();
    let is_row = |(index, row): (usize, &Record)| match &row.fields[..] {
        [digits] => {
            digits.len() == size && digits.bytes().all(|digit| matches!(digit, b'0' | b'1'))
        }
        fields => {
            let labels = fields.len().checked_sub(size).filter(|&labels| labels <= 1);
            labels.is_some_and(|labels| fields[labels + index].parse() == Ok(0.0))
        }
    };
    size > 2 && rows.iter().enumerate().all(is_row)
}

/// An arrow, Gephi's `Directed` column, or the comment of a SNAP or KONECT file.
fn directed(lines: &[Line]) -> Option<Ambiguity> {
    let is_directed = |line: &&Line| {
        let mut words = line.text.split(|c: char| !c.is_alphabetic());
        words.any(|word| word.eq_ignore_ascii_case("directed") || word == "asym")
            || has_arrow(&line.text) && !is_comment(line)
    };
    let text = "this looks like a directed graph, but only undirected ones are solved: each edge is read as going both ways";
    Some(Ambiguity::at(lines.iter().find(is_directed)?, text))
}
