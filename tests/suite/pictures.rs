//! Pictures and booklets.

use std::num::NonZeroUsize;

use knightsweep::puzzle::Puzzle;
use knightsweep::render::{Entry, Options, View, booklet, svg};

use crate::support::{config, fast};

fn words(picture: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(picture).unwrap();
    let texts = document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    texts.map(|text| text.trim().to_owned()).collect()
}

fn solved(puzzle: Puzzle) -> Entry {
    let mut entry = Entry::new(puzzle);
    entry.solution =
        knightsweep::solve(&entry.puzzle, Some(1), &fast()).unwrap().solutions().next();
    entry
}

#[test]
fn names_stay_text_and_a_blank_picture_gives_nothing_away() {
    let Entry { puzzle, solution, .. } =
        solved(Puzzle::new("<script>a & b\u{1}", config("knight-moves-7").rules));
    let solution = solution.as_ref();
    for (solution, view) in
        [(solution, View::Board), (solution, View::Isometric), (None, View::Board)]
    {
        let mut options = Options::default();
        options.view = view;
        let words = words(&svg(&puzzle, solution, &options)).concat();
        assert!(words.contains("<script>a & b"));
        assert_eq!(words.contains("33,609"), solution.is_some());
    }
}

#[test]
fn steps_leave_out_the_rest_of_the_route() {
    let (Entry { puzzle, solution, .. }, mut options) =
        (solved(config("knight-moves-7")), Options::default());
    options.steps = Some(0..=18);
    let words = words(&svg(&puzzle, solution.as_ref(), &options));
    // The scores after moves 14 and 21.
    assert_eq!(["555", "2,667"].map(|score| words.iter().any(|it| it == score)), [true, false]);
}

#[test]
fn every_board_shows_its_clues() {
    for (name, clue) in [
        ("knight-sums", "Σ67"),
        ("knight-message", "25"),
        ("dodecahedron", "i7"),
        ("box-3x3x3", "layer 2"),
    ] {
        assert!(
            words(&svg(&config(name), None, &Options::default())).iter().any(|it| it == clue),
            "{name}"
        );
    }
}

#[test]
fn a_booklet_has_the_puzzles_and_then_their_solutions() {
    let named = |name| solved(Puzzle::new("<i>", config(name).rules));
    let mut entries = ["hex-flower", "zip-6x6", "numbrix-6x6"].map(named);
    entries[0].grade = Some("medium".to_owned());
    let html = booklet(&entries, NonZeroUsize::new(2).unwrap(), &Options::default());
    let pages = html.split("<section>").skip(1);
    let pages: Vec<_> =
        pages.map(|it| (it.contains("Solutions"), it.matches("<svg").count())).collect();
    assert_eq!(pages, [(false, 2), (false, 1), (true, 3)]);
    assert!(html.contains("medium") && html.contains("&lt;i&gt;") && !html.contains("<span><i>"));
}
