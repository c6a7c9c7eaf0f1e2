//! Looks for skipped lines, such as titles, that may state a rule or be part of the grid.

use super::block::{Block, Skipped};
use super::marks::Mark;
use crate::board::Shape;
use crate::format::error::{Ambiguity, Line};
use crate::format::hints::Hints;
use crate::puzzle::{Step, Tour};

const HEXAGONS: [&str; 6] = ["hex", "hexagon", "hexagons", "hexagonal", "honeycomb", "rikudo"];
const WRAPPED: [&str; 4] = ["torus", "toroidal", "cylinder", "cylindrical"];
const TRIANGLES: [&str; 3] = ["triangle", "triangles", "triangular"];
const WALLS: [&str; 2] = ["walls", "barriers"];
const CLOSED: [&str; 5] = ["closed", "loop", "cycle", "cyclic", "reentrant"];

/// The first few skipped lines that could matter. `has_walls` is whether the grid draws some.
pub(super) fn ambiguities(block: &Block, has_walls: bool, hints: &Hints) -> Vec<Ambiguity> {
    let Skipped { titles, stray, other_list } = &block.skipped;
    let text = "a number here is in no innermost list, and is skipped; write each row out in full";
    let stray = stray.iter().map(|line| Ambiguity::at(line, text));
    let text = "this list is not read as part of the grid; if it holds walls or other clues, put them and the `grid` in a TOML file, under keys such as `walls`; if not, delete it";
    let list = other_list.iter().map(|line| Ambiguity::at(line, text));
    let title = |line: &Line| {
        let other = other_meaning(&line.text, block, has_walls, hints)?;
        Some(Ambiguity::at(line, format!("this line is skipped as a title, but {other}")))
    };
    list.chain(stray).chain(titles.iter().filter_map(title)).take(3).collect()
}

fn other_meaning(title: &str, block: &Block, has_walls: bool, hints: &Hints) -> Option<String> {
    let title = title.trim().to_lowercase();
    let words = || title.split(|c: char| !c.is_alphabetic());
    let rules: [(&[&str], bool, &str); 6] = [
        (&HEXAGONS, hints.is_kind("hex"), "for hexagons, use --kind hex"),
        (&WRAPPED, hints.wrap.is_some(), "for edges that meet, add --wrap"),
        (&TRIANGLES, hints.is_kind("hex"), "a board of triangles needs --kind graph and its edges"),
        (&WALLS, has_walls, "draw them in a box, or list them under `walls` in a TOML file"),
        (&CLOSED, hints.closed, "for a tour that returns to 1, add --closed"),
        (&["open"], !hints.closed, "for a tour that need not return to 1, leave out --closed"),
    ];
    for (keywords, is_met, remedy) in rules {
        if let Some(word) = words().find(|word| !is_met && keywords.contains(word)) {
            return Some(format!("it says `{word}`: {remedy}"));
        }
    }
    let kind = |word| Step::named(word, None).ok().filter(|_| word != "graph");
    let kinds: Vec<_> = words().filter_map(kind).collect();
    if let (Some(named), Ok(step)) = (kinds.first(), hints.step())
        && !kinds.contains(&step)
        && !matches!(step, Step::Leaper(_) | Step::Hex(_))
    {
        let named = named.kind();
        let taken = step.kind();
        return Some(format!("it names another kind than {taken}: for that, use --kind {named}"));
    }

    let fields = title.split(|c: char| c.is_whitespace() || ",;=|\"()[]{}".contains(c));
    let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
    let height = block.rows.len();
    let width = block.rows.last().map_or(0, |row| row.marks.len());
    let mut sizes = fields.iter().filter_map(|field| field.parse::<Shape>().ok());
    if let Some(size) = sizes.next().filter(|&size| height > 0 && !block.has_size(size)) {
        return Some(format!(
            "it says {size}, and the grid is read as {height}x{width}; correct one of them"
        ));
    }
    let marks = || fields.iter().map(|field| Mark::of(field, &Hints::default()));
    // A dash is punctuation.
    let is_cell = |mark: &Mark| match *mark {
        Mark::Given(number) => usize::from(number) <= Tour::MAX_SQUARES_WITH_CLUES,
        _ => mark.is_written_empty() && *mark != Mark::Empty('-'),
    };
    let cells = marks().filter(is_cell).count();
    let words = marks().filter(|&mark| mark == Mark::Word).count();
    let has_year = marks().any(|mark| matches!(mark, Mark::Given(1900..=2100)));
    let is_record =
        cells > 1 && !has_year && (cells >= 2 * words || !title.contains(char::is_whitespace));
    let is_row_of_one_mark =
        width > 1 && fields.len() == width && fields.iter().all(|field| *field == fields[0]);
    (is_record || is_row_of_one_mark).then(|| {
        "it looks like data: if it is a row, leave only its cells; if it is a size, write it as RxC; if not, delete it".to_owned()
    })
}
