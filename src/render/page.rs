//! Wraps a drawing in an SVG document, with its title, notes and legend. The background is opaque,
//! so it reads the same on light and dark sites.

use svg::Document;
use svg::node::element::Title;

use super::canvas::{CLUE, Canvas, Font, HOLE, NONE, PAPER, TOWER, UNVISITED, round};
use super::scene::{LineStyle, Scene};

const MARGIN: f64 = 20.0;
const HEAD: f64 = 74.0;
const LINE: f64 = 19.0;
const LONGEST_TEXT: usize = 120;

/// The drawing under its title, over its notes or its legend.
pub(super) fn titled(drawing: Canvas, scene: &Scene) -> String {
    let title_font = Font { size: 20.0, is_bold: true };
    let title = cut(&scene.title, 80);
    let notes = scene.notes.iter().map(|note| cut(note, LONGEST_TEXT));
    let legend =
        (scene.has_towers && !scene.segments.is_empty()).then(|| legend(drawing.for_print));
    let (legend_width, legend_height) = legend.as_ref().map_or((0.0, 0.0), |legend| legend.size);
    let texts =
        notes.clone().chain([scene.caption.clone()]).map(|it| 0.85 * Font::SMALL.width(&it));
    let widths = [drawing.size.0, legend_width, title_font.width(&title) * 0.7];
    let inner = texts.chain(widths).fold(0.0, f64::max);
    let bottom = HEAD + drawing.size.1;
    let foot = legend_height + LINE * scene.notes.len() as f64 + MARGIN;

    let mut page =
        Canvas::new((round(inner + 2.0 * MARGIN), round(bottom + foot)), drawing.for_print);
    page.rounded_rect((page.size.0 / 2.0, page.size.1 / 2.0), page.size, PAPER, NONE);
    page.label((MARGIN, 28.0), &title, title_font.fitted(&title, inner));
    page.label((MARGIN, 52.0), &scene.caption, Font::SMALL);
    let left = MARGIN + (inner - drawing.size.0) / 2.0;
    page.place(drawing, (left, HEAD));
    legend.into_iter().for_each(|legend| page.place(legend, (MARGIN, bottom)));
    for (note, line) in notes.zip(1..) {
        page.label((MARGIN, bottom + LINE * f64::from(line)), &note, Font::SMALL);
    }
    document(page, &title, 0.0)
}

/// The drawing alone, for a page that has its own words.
pub(super) fn bare(drawing: Canvas, scene: &Scene) -> String {
    document(drawing, &cut(&scene.title, 80), 4.0)
}

fn document(page: Canvas, title: &str, bleed: f64) -> String {
    let (width, height) = (round(page.size.0 + 2.0 * bleed), round(page.size.1 + 2.0 * bleed));
    let document = Document::new()
        .set("viewBox", (0.0 - bleed, 0.0 - bleed, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif");
    format!("{}\n", document.add(Title::new(title)).add(page.group))
}

fn cut(text: &str, most: usize) -> String {
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}

fn legend(for_print: bool) -> Canvas {
    const COLUMN: f64 = 136.0;
    let mut legend = Canvas::new((3.0 * COLUMN + 62.0, 56.0), for_print);
    let styles = [
        (LineStyle::Level, "level: + move"),
        (LineStyle::Up, "up: × move"),
        (LineStyle::Down, "down: ÷ move"),
    ];
    let fills = [(TOWER[0], "tower"), (CLUE, "clue"), (UNVISITED, "unvisited: Σ of neighbours")];
    for (column, ((style, effect), (fill, meaning))) in (0..).zip(styles.into_iter().zip(fills)) {
        let x = f64::from(column) * COLUMN;
        legend.segment([(x, 24.0), (x + 14.0, 24.0), (x + 29.0, 24.0)], style, Some((0.0, 0.0)));
        let swatch = [(x + 4.0, 39.0), (x + 22.0, 39.0), (x + 22.0, 55.0), (x + 4.0, 55.0)];
        legend.polygon(&swatch, fill, HOLE);
        legend.label((x + 34.0, 24.0), effect, Font::SMALL);
        legend.label((x + 34.0, 47.0), meaning, Font::SMALL);
    }
    legend
}
