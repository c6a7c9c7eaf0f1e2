//! Shapes and labels in one style, and the page round them.
//!
//! The page is opaque, so it reads the same on light and dark sites. Strides differ in weight and
//! dashes as well as colour, so they survive printing in grey.

use svg::node::element::{Group, Marker, Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::scene::{Scene, Stride};

pub(super) type Point = (f64, f64);

pub(super) const INK: &str = "#1c2330";
pub(super) const PAPER: &str = "#ffffff";
pub(super) const GRID: &str = "#c3c9d4";
pub(super) const CLUE: &str = "#ffeeb0";
pub(super) const UNVISITED: &str = "#e9ebef";
pub(super) const HOLE: &str = "#4b5363";
/// A tower's top and its two sides.
pub(super) const TOWER: [&str; 3] = ["#b9d7f5", "#7fb0e0", "#5a8fc7"];

const MARGIN: f64 = 20.0;
const HEAD: f64 = 74.0;
const LONGEST_TITLE: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub is_bold: bool,
}

impl Font {
    /// Wide enough for the broadest common sans-serif fonts.
    pub fn width(self, text: &str) -> f64 {
        let em = |c: char| match c {
            ',' | '.' | ' ' | 'i' | 'l' | '\'' => 0.36,
            '0'..='9' | 'a'..='z' if !matches!(c, 'm' | 'w') => 0.64,
            'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.0,
            _ if c.is_ascii() => 0.8,
            _ => 1.0,
        };
        text.chars().map(em).sum::<f64>() * self.size * if self.is_bold { 1.1 } else { 1.0 }
    }

    /// This font, or a smaller one if `text` would be wider than `room`.
    pub fn fitted(self, text: &str, room: f64) -> Self {
        Self { size: self.size * (room / self.width(text)).min(1.0), ..self }
    }
}

pub(super) struct Canvas {
    group: Group,
    size: Point,
}

fn round(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn pen(stride: Stride) -> (&'static str, f64, &'static str) {
    match stride {
        Stride::Level => ("#5f7ea8", 1.8, "none"),
        Stride::Up => ("#d1490b", 3.6, "none"),
        Stride::Down => ("#0b7a56", 3.0, "7 4"),
        Stride::Closing => ("#5f7ea8", 1.8, "3 4"),
    }
}

impl Canvas {
    pub fn new(size: Point) -> Self {
        Self { group: Group::new(), size }
    }

    fn path(points: &[Point], joint: &str) -> Path {
        let points: Vec<_> =
            points.iter().map(|&(x, y)| format!("{} {}", round(x), round(y))).collect();
        Path::new().set("d", format!("M{} {joint}{}", points[0], points[1..].join(" ")))
    }

    pub fn polygon(&mut self, corners: &[Point], fill: &str, outline: &str) {
        let ring = [corners, &corners[..1]].concat();
        self.group.append(
            Self::path(&ring, "L")
                .set("fill", fill)
                .set("stroke", outline)
                .set("stroke-linejoin", "round"),
        );
    }

    pub fn border(&mut self, ends: [Point; 2]) {
        self.group.append(
            Self::path(&ends, "L")
                .set("stroke", INK)
                .set("stroke-width", 3.5)
                .set("stroke-linecap", "round"),
        );
    }

    /// A line that bends towards `via`. With `arrow`, it stops that far short of its end, in a head.
    pub fn stride(&mut self, [from, via, to]: [Point; 3], stride: Stride, arrow: Option<f64>) {
        let (colour, width, dashes) = pen(stride);
        let back = arrow.unwrap_or(0.0) / (to.0 - via.0).hypot(to.1 - via.1);
        let end = (to.0 + (via.0 - to.0) * back, to.1 + (via.1 - to.1) * back);
        let mut line = Self::path(&[from, via, end], "Q")
            .set("fill", "none")
            .set("stroke", colour)
            .set("stroke-width", width);
        line.assign("stroke-dasharray", dashes);
        if arrow.is_some() {
            line.assign("marker-end", format!("url(#head{})", stride as u8));
        }
        self.group.append(line);
    }

    pub fn text(&mut self, centre: Point, text: &str, font: Font) {
        self.group.append(label(centre, text, font).set("text-anchor", "middle"));
    }

    /// Text on a rounded patch, which keeps lines out of it.
    pub fn pill(&mut self, (x, y): Point, text: &str, font: Font, fill: &str, outline: &str) {
        let height = font.size * if outline == "none" { 1.2 } else { 1.7 };
        let width = (font.width(text) + font.size * 0.45).max(height);
        let patch =
            Rectangle::new().set("x", round(x - width / 2.0)).set("y", round(y - height / 2.0));
        let patch = patch
            .set("width", round(width))
            .set("height", round(height))
            .set("rx", round(height / 2.0));
        self.group.append(patch.set("fill", fill).set("stroke", outline));
        self.text((x, y), text, font);
    }

    /// The drawing under its title, over its legend.
    pub fn finish(self, scene: &Scene) -> String {
        let (title_font, caption_font) =
            (Font { size: 20.0, is_bold: true }, Font { size: 13.0, is_bold: false });
        let title: String = scene
            .title
            .chars()
            .take(LONGEST_TITLE)
            .chain(scene.title.chars().nth(LONGEST_TITLE).map(|_| '…'))
            .collect();
        let legend = (scene.has_towers && !scene.strides.is_empty()).then(legend);
        let legend_size = legend.as_ref().map_or((0.0, 0.0), |legend| legend.size);
        let inner = [
            self.size.0,
            legend_size.0,
            caption_font.width(&scene.caption),
            title_font.width(&title) * 0.7,
        ]
        .into_iter()
        .fold(0.0, f64::max);
        let (width, height) =
            (round(inner + 2.0 * MARGIN), round(HEAD + self.size.1 + legend_size.1 + MARGIN));

        let mut page = Document::new()
            .set("viewBox", (0, 0, width, height))
            .set("width", width)
            .set("height", height);
        page.assign(
            "font-family",
            "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif",
        );
        page.append(Title::new(&title));
        for stride in [Stride::Level, Stride::Up, Stride::Down] {
            let head =
                Self::path(&[(0.0, 0.0), (10.0, 5.0), (0.0, 10.0)], "L").set("fill", pen(stride).0);
            let marker = Marker::new()
                .set("id", format!("head{}", stride as u8))
                .set("viewBox", "0 0 10 10")
                .set("orient", "auto");
            let size = 6.0 + 2.0 * pen(stride).1;
            let marker = marker
                .set("markerUnits", "userSpaceOnUse")
                .set("markerWidth", size)
                .set("markerHeight", size);
            page.append(marker.set("refX", 6).set("refY", 5).add(head));
        }
        page.append(
            Rectangle::new()
                .set("width", width)
                .set("height", height)
                .set("rx", 8)
                .set("fill", PAPER),
        );
        page.append(label((MARGIN, 28.0), &title, title_font.fitted(&title, inner)));
        page.append(label((MARGIN, 52.0), &scene.caption, caption_font));
        let place = |canvas: Self, x: f64, y: f64| {
            canvas.group.set("transform", format!("translate({} {})", round(x), round(y)))
        };
        let (left, bottom) = (MARGIN + (inner - self.size.0) / 2.0, HEAD + self.size.1);
        page.append(place(self, left, HEAD));
        legend.into_iter().for_each(|legend| page.append(place(legend, MARGIN, bottom)));
        format!("{page}\n")
    }
}

/// Text that starts at `x` and is centred on `y`.
fn label((x, y): Point, text: &str, font: Font) -> Text {
    let label = Text::new(text)
        .set("x", round(x))
        .set("y", round(y + font.size * 0.35))
        .set("font-size", round(font.size))
        .set("fill", INK);
    if font.is_bold { label.set("font-weight", "bold") } else { label }
}

fn legend() -> Canvas {
    const COLUMN: f64 = 130.0;
    let (mut legend, font) =
        (Canvas::new((3.0 * COLUMN + 80.0, 56.0)), Font { size: 13.0, is_bold: false });
    let strides = [
        (Stride::Level, "level: + move"),
        (Stride::Up, "up: × move"),
        (Stride::Down, "down: ÷ move"),
    ];
    let fills = [(TOWER[0], "tower"), (CLUE, "clue"), (UNVISITED, "unvisited: Σ of neighbours")];
    for (column, ((stride, effect), (fill, meaning))) in (0..).zip(strides.into_iter().zip(fills)) {
        let x = f64::from(column) * (COLUMN + 6.0);
        legend.stride([(x, 24.0), (x + 10.0, 24.0), (x + 26.0, 24.0)], stride, Some(2.0));
        legend.polygon(
            &[(x + 4.0, 39.0), (x + 22.0, 39.0), (x + 22.0, 55.0), (x + 4.0, 55.0)],
            fill,
            HOLE,
        );
        legend.group.append(label((x + 34.0, 24.0), effect, font));
        legend.group.append(label((x + 34.0, 47.0), meaning, font));
    }
    legend
}

/// The colour of a tile's ground.
pub(super) fn ground(tile: &super::scene::Tile) -> &'static str {
    match tile {
        _ if tile.is_clue => CLUE,
        _ if tile.sum.is_some() => UNVISITED,
        _ => PAPER,
    }
}
