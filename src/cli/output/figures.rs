//! Lays out text for reading: tables, wrapped paragraphs and rounded figures.

/// Columns that start with a digit are set to the right.
pub fn table(heads: &[&str], rows: &[Vec<String>]) -> String {
    let heads: Vec<String> = heads.iter().map(|&head| head.to_owned()).collect();
    let layout = |column: usize| {
        let width = rows.iter().chain([&heads]).map(|row| row[column].chars().count()).max();
        let is_text =
            rows.iter().all(|row| row[column].starts_with(|c: char| c.is_alphabetic() || c == '['));
        (width.unwrap_or(0), is_text)
    };
    let layouts: Vec<_> = (0..heads.len()).map(layout).collect();
    let cell = |(text, &(width, is_text)): (&String, _)| match is_text {
        true => format!("  {text:width$}"),
        false => format!("  {text:>width$}"),
    };
    let line = |row: &Vec<String>| {
        row.iter().zip(&layouts).map(cell).collect::<String>().trim_end().to_owned() + "\n"
    };
    [&heads].into_iter().chain(rows).map(line).collect()
}

/// Breaks `text` into lines at spaces, but never inside a square such as `[2, 3]`.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut is_in_square = false;
    let is_break = |c| {
        is_in_square = c == '[' || (is_in_square && c != ']');
        c == ' ' && !is_in_square
    };
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(is_break) {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Three figures and a letter: `12.3M`.
pub fn rounded(number: f64) -> String {
    let scales = [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")];
    match scales.into_iter().find(|&(scale, _)| number < 999.5 * scale) {
        Some((_, "")) => format!("{number:.0}"),
        Some((scale, letter)) => format!("{}{letter}", three_figures(number / scale)),
        None => format!("{number:.1e}"),
    }
}

pub fn bytes(bytes: f64) -> String {
    let units = [(20, "MiB"), (30, "GiB"), (40, "TiB")]
        .map(|(power, name)| (bytes / 2f64.powi(power), name));
    match units.into_iter().find(|&(size, _)| size < 1000.0) {
        Some((size, name)) => format!("{} {name}", three_figures(size.max(0.01))),
        None => format!("{bytes:.1e} bytes"),
    }
}

pub fn duration(seconds: f64) -> String {
    let units = [
        (1e-3, 1.0, "ms"),
        (1.0, 120.0, "s"),
        (60.0, 7200.0, "min"),
        (3600.0, 172_800.0, "h"),
        (86_400.0, 6e7, "days"),
    ];
    match units.into_iter().find(|&(_, below, _)| seconds < below) {
        Some((unit, _, name)) => format!("{} {name}", three_figures(seconds / unit)),
        None => format!("{} years", rounded(seconds / 31_557_600.0)),
    }
}

fn three_figures(number: f64) -> String {
    let decimals = if number < 10.0 { 2 } else { usize::from(number < 100.0) };
    let text = format!("{number:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}
