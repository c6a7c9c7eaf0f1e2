//! Edge lists: two names on each line, or one for a vertex with no edge.

use indexmap::IndexSet;

use super::listing::Listing;
use crate::format::error::{InputError, Line, Reading, Warning};
use crate::puzzle::Tour;

/// How spreadsheets and graph editors head the two columns.
const HEADINGS: [[&str; 2]; 5] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
];

pub(super) fn read(lines: &[Line]) -> Reading<Listing<'_>> {
    let mut rows: Vec<(&Line, Vec<String>)> =
        lines.iter().map(|line| (line, fields(&line.text))).collect();
    rows.retain(|(_, fields)| !fields.is_empty());
    let mut doubts = Vec::from_iter(take_heading(&mut rows));
    let (mut names, mut has_warned) = (IndexSet::new(), false);
    for &(line, ref fields) in &rows {
        match &fields[..] {
            [_, _, weight] if weight.parse::<f64>().is_ok() => {
                let text = "the third column is skipped as a weight, here and below; if it is a vertex, give each edge a line";
                doubts.extend(
                    (!std::mem::replace(&mut has_warned, true)).then(|| Warning::at(line, text)),
                );
            }
            [_, _, _, ..] => {
                let cause = "expected the two vertices of an edge; a name with spaces needs commas round it";
                return Err(InputError::at(line, cause));
            }
            _ => {}
        }
        for name in fields.iter().take(2) {
            if name.is_empty() || name.parse::<i64>().is_ok_and(i64::is_negative) {
                return Err(InputError::at(line, format!("`{name}` is not a vertex")));
            }
            if names.insert(name) && names.len() > Tour::MAX_SQUARES {
                return Err(InputError::at(
                    line,
                    "the graph passes the limit of 1,024 vertices here",
                ));
            }
        }
    }
    if let Some(mut numbers) = names.iter().map(|it| it.parse().ok()).collect::<Option<Vec<u64>>>()
    {
        names.sort_by_cached_key(|name| name.parse::<u64>().ok());
        numbers.sort_unstable();
        let gap = numbers.windows(2).find(|pair| pair[1] - pair[0] > 1);
        // Numbers that are far apart are plainly just names.
        if let Some(gap) = gap.filter(|_| numbers[numbers.len() - 1] < 2 * numbers.len() as u64) {
            let text = format!(
                "no line names {}, so it is taken to be no vertex; if it is one, give it a line",
                gap[0] + 1
            );
            doubts.push(Warning::at(rows[0].0, text));
        }
    }
    let alone = rows.iter().find(|(_, fields)| fields.len() == 1);
    let text =
        "this line is read as a vertex; if it is a title, a count or half of an edge, correct it";
    doubts.extend(alone.map(|(line, _)| Warning::at(line, text)));
    let edge = |(_, fields): &(_, Vec<String>)| {
        Some([names.get_index_of(&fields[0])?, names.get_index_of(fields.get(1)?)?])
    };
    let edges = rows.iter().filter_map(edge).collect();
    Ok((
        Listing { edges, names: names.into_iter().cloned().collect(), ..Listing::default() },
        doubts,
    ))
}

/// Without comments, or the attributes that NetworkX puts in braces.
fn fields(text: &str) -> Vec<String> {
    if text.trim_start().starts_with(['#', '%']) {
        return Vec::new();
    }
    let text =
        [" #", "\t#", " {"].iter().fold(text, |text, mark| text.split(mark).next().unwrap_or(text));
    let words = |text: &str| {
        text.split_whitespace()
            .filter(|word| !matches!(*word, "-" | "--" | "–"))
            .map(str::to_owned)
            .collect()
    };
    let Some(separator) =
        [b',', b';', b'\t'].into_iter().find(|&it| text.trim().contains(char::from(it)))
    else {
        return words(text);
    };
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).delimiter(separator).trim(csv::Trim::All).buffer_capacity(256);
    let record =
        reader.from_reader(text.trim().as_bytes()).into_records().next().and_then(Result::ok);
    let mut fields: Vec<_> = record.iter().flatten().map(str::to_owned).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    match &fields[..] {
        [only] => words(only),
        _ => fields,
    }
}

/// Takes away a first row that names the columns, or that counts the vertices and edges below it.
fn take_heading(rows: &mut Vec<(&Line, Vec<String>)>) -> Option<Warning> {
    let ((line, first), rest) = rows.split_first()?;
    let is_titles = |titles: &[&str; 2]| {
        first.len() >= 2
            && titles.iter().zip(first).all(|(title, own)| own.eq_ignore_ascii_case(title))
    };
    let vertices =
        rest.iter().flat_map(|(_, fields)| fields.iter().take(2)).collect::<IndexSet<_>>().len();
    let is_counts = [vertices.to_string(), rest.len().to_string()].starts_with(first);
    let text =
        "this line is read as counting the vertices and edges; if it is an edge, move it down";
    let doubt = (is_counts && first.len() == 2).then(|| Warning::at(line, text));
    if is_counts || HEADINGS.iter().any(is_titles) {
        rows.remove(0);
    }
    doubt
}
