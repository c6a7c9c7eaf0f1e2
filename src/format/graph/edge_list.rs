//! Edge lists: the names of two vertices on each line, and perhaps a weight, which is skipped.
//!
//! Nearly any text can be read as one, so most of this file looks for signs that it is not.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::listing::Listing;
use super::records::{Record, records};
use super::{header, other_formats};
use crate::format::error::{Ambiguity, InputError, Line};
use crate::format::grid::whole_number;
use crate::puzzle::Tour;

pub(super) fn read(lines: &[Line]) -> Result<Listing, InputError> {
    let mut records = records(lines)?;
    let other_format = other_formats::recognise(lines, &records);
    let counts = header::remove(&mut records);
    unify_numbers(&mut records);
    let names = names(&records).map_err(|error| other_format.clone().map_or(error, Into::into))?;
    let edge = |record: &Record| {
        Some([names.get_index_of(record.field(0))?, names.get_index_of(record.field(1))?])
    };
    let graph =
        Graph { edges: records.iter().filter_map(edge).collect(), records: &records, names };
    // One sign is enough, and the later ones are often its effects.
    let ambiguity = (other_format.or(counts))
        .or_else(|| graph.odd_name())
        .or_else(|| graph.third_column())
        .or_else(|| graph.lone_name())
        .or_else(|| graph.unknown_header())
        .or_else(|| graph.one_way_edges())
        .or_else(|| graph.gap());
    let names = graph.names.into_iter().map(str::to_owned).collect();
    Ok(Listing { names, edges: graph.edges, ambiguity, ..Listing::default() })
}

/// Where all names are numbers, `3`, `03` and `3.0` are one vertex, spelt as it first was.
fn unify_numbers(records: &mut [Record]) {
    if !records.iter().flat_map(Record::ends).all(|name| whole_number(name).is_some()) {
        return;
    }
    let mut spellings = HashMap::new();
    for name in records.iter_mut().flat_map(|record| record.fields.iter_mut().take(2)) {
        // Longer numbers would be rounded.
        let Some(number) = whole_number(name).filter(|&number| number < 1 << 53) else { continue };
        let is_digits = name.bytes().all(|byte| byte.is_ascii_digit());
        let first = || if is_digits { name.clone() } else { number.to_string() };
        let spelling = spellings.entry(number).or_insert_with(first);
        name.clone_from(spelling);
    }
}

/// Numbers are put in ascending order, and other names in that of the file.
fn names<'a>(records: &'a [Record]) -> Result<IndexSet<&'a str>, InputError> {
    let mut names = IndexSet::new();
    for record in records {
        let fault = |cause: &str| record.line.fault(cause);
        if record.fields.len() > 2 + usize::from(record.is_weighted()) {
            return fault(
                "expected the two vertices of an edge, and at most a weight: quote a name with spaces, put a header such as `source,target` above more columns, and give each edge of an adjacency list a line",
            );
        }
        for name in record.ends() {
            if name.is_empty() || name.parse::<i64>().is_ok_and(i64::is_negative) {
                return fault(&format!("`{name}` is not a vertex"));
            }
            if names.insert(name.as_str()) && names.len() > Tour::MAX_SQUARES {
                return fault("the graph passes the limit of 65,535 vertices here");
            }
        }
    }
    if names.iter().all(|name| name.parse::<u64>().is_ok()) {
        names.sort_by_cached_key(|name| name.parse::<u64>().ok());
    }
    Ok(names)
}

/// A name without what is easily mistyped or left over from other text.
fn folded(name: &str) -> String {
    let name = name.trim_matches(['.', '*', '_', '\u{200b}']);
    name.nfkc().flat_map(char::to_lowercase).filter(|c| !c.is_whitespace()).collect()
}

/// The list as it was read. Each method that gives an [`Ambiguity`] looks for one sign of a misreading.
struct Graph<'a> {
    records: &'a [Record<'a>],
    names: IndexSet<&'a str>,
    edges: Vec<[usize; 2]>,
}

impl Graph<'_> {
    /// How often each name is written.
    fn degrees(&self) -> Vec<usize> {
        let mut degrees = vec![0; self.names.len()];
        self.edges.iter().flatten().for_each(|&end| degrees[end] += 1);
        degrees
    }

    fn numbers(&self) -> Option<Vec<u64>> {
        self.names.iter().map(|name| name.parse().ok()).collect()
    }

    fn odd_name(&self) -> Option<Ambiguity> {
        let is_number = |name: &str| whole_number(name).is_some();
        let numbers = self.names.iter().filter(|name| is_number(name)).count();
        let mut spellings = HashSet::new();
        let (name, why) = self.names.iter().zip(self.degrees()).find_map(|(&name, degree)| {
            let is_balanced =
                |[open, close]: [char; 2]| name.contains(open) == name.contains(close);
            let why = if name.contains('\u{fffd}') {
                "has a character that was not decoded: save the file as UTF-8"
            } else if name.starts_with('#')
                || name.ends_with([':', ',', ';'])
                || name.contains(['{', '}', '=', '|', '\t'])
                || ![['(', ')'], ['[', ']']].into_iter().all(is_balanced)
            {
                "holds punctuation: leave only two names on each line, with one kind of separator"
            } else if degree == 1 && !is_number(name) && 2 * numbers > self.names.len() {
                "is no number, as most are: correct it, or start a title with #"
            } else if name.chars().count() > 1 && !spellings.insert(folded(name)) {
                "differs from another only in case or punctuation: spell them alike if they are one"
            } else {
                return None;
            };
            Some((name, why))
        })?;
        let record =
            self.records.iter().find(|record| record.ends().iter().any(|end| end == name))?;
        Some(Ambiguity::at(record.line, format!("`{name}` is read as a vertex, but {why}")))
    }

    /// An adjacency list, or a table with an index, starts each row with another number.
    fn third_column(&self) -> Option<Ambiguity> {
        let record = self.records.iter().find(|record| record.fields.len() == 3)?;
        let column = |index| self.records.iter().map(move |record| record.field(index));
        let thirds: HashSet<_> = column(2).filter(|third| !third.is_empty()).collect();
        let strangers = thirds.iter().filter(|&third| !self.names.contains(third)).count();
        let is_keyed = column(0).collect::<HashSet<_>>().len() == self.records.len();
        let is_ragged = column(2).any(str::is_empty);
        let may_be_vertices = thirds.iter().all(|third| third.parse::<u64>().is_ok())
            && self.numbers().is_some()
            && (is_ragged || is_keyed && thirds.len() > 1 && strangers <= 1);
        let text = if thirds.len() == 2 && thirds.contains("0") && thirds.contains("1") {
            "the third column is skipped as a weight; if 0 means that there is no edge, delete those lines"
        } else if may_be_vertices {
            "the third column is skipped as a weight; put a header above, such as `source target weight` or `index source target`; if this is an adjacency list, give each edge a line"
        } else {
            return None;
        };
        Some(Ambiguity::at(record.line, text))
    }

    /// A number that fills a gap among the others is plainly a vertex with no edge.
    fn lone_name(&self) -> Option<Ambiguity> {
        let degrees = self.degrees();
        let is_numbered = self.numbers().is_some();
        let fills_gap = |name: &str| {
            let vertex = self.names.get_index_of(name);
            is_numbered
                && vertex.is_some_and(|it| degrees[it] == 0 && 0 < it && it + 1 < degrees.len())
        };
        let is_odd = |record: &&Record| record.fields.len() == 1 && !fills_gap(record.field(0));
        let text = "this line is read as one vertex; if it is an edge, part its ends as on the other lines, and if it is a title, start it with #";
        Some(Ambiguity::at(self.records.iter().find(is_odd)?.line, text))
    }

    /// A first edge that touches no other, or pandas' default column names `0,1` above vertices
    /// that count from 1. A path or a tree is let through, since its list ordinarily starts so.
    fn unknown_header(&self) -> Option<Ambiguity> {
        let degrees = self.degrees();
        let (first, &[a, b]) = self.records.first().zip(self.edges.first())?;
        let is_apart = degrees[a] == 1 && degrees[b] == 1 && self.edges.len() > 1;
        let is_default = first.line.text.trim() == "0,1" && degrees[a] == 1;
        let has_cycle = self.edges.len() >= self.names.len();
        let text =
            "this line is read as an edge; if it is a title or names the columns, start it with #";
        (is_apart && self.numbers().is_none() || is_default && has_cycle)
            .then(|| Ambiguity::at(first.line, text))
    }

    /// An undirected list gives every edge once, or every edge both ways.
    fn one_way_edges(&self) -> Option<Ambiguity> {
        let listed = FxHashSet::from_iter(&self.edges);
        let has_reverse = |&[a, b]: &[usize; 2]| listed.contains(&[b, a]);
        let index = self.edges.iter().rposition(|edge| edge[0] != edge[1] && has_reverse(edge))?;
        let record = self.records.iter().filter(|record| record.fields.len() > 1).nth(index)?;
        let text = "this edge is listed both ways and others are not, as in a directed graph, but each is read as going both ways; if they do, delete the repeats";
        (!self.edges.iter().all(has_reverse)).then(|| Ambiguity::at(record.line, text))
    }

    /// An edge list leaves out a vertex that has no edge.
    fn gap(&self) -> Option<Ambiguity> {
        // Numbers that are far apart are just names.
        let is_dense = |numbers: &Vec<u64>| numbers.last() < Some(&(2 * numbers.len() as u64));
        let numbers = self.numbers().filter(is_dense)?;
        let missing = numbers.windows(2).find(|pair| pair[1] - pair[0] > 1)?[0] + 1;
        let text = format!(
            "no line names {missing}, so it is read as no vertex; if it is one, give it a line of its own"
        );
        Some(Ambiguity::at(self.records[0].line, text))
    }
}
