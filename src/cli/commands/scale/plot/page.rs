//! A page of bands, one under another, and the text on them.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) const WIDTH: i32 = 1000;
pub(super) const MARGIN: i32 = 24;
pub(super) const LINE: i32 = 22;
pub(super) const GREY: RGBColor = RGBColor(130, 130, 130);

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;
/// Pixels from the top left of an area.
pub(super) type Pixel = (i32, i32);
/// A band across the page: its height, and how to draw it.
pub(super) type Band = (i32, Box<dyn Fn(&Area) -> Drawn>);

pub(super) fn svg(bands: &[Band]) -> io::Result<Vec<u8>> {
    let height: i32 = bands.iter().map(|(height, _)| height).sum();
    let draw = |mut page: Area| {
        page.fill(&WHITE)?;
        for (height, draw) in bands {
            let (band, rest) = page.split_vertically(*height);
            draw(&band)?;
            page = rest;
        }
        page.present()
    };
    let mut svg = String::new();
    draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
        .map_err(io::Error::other)?;
    Ok(svg.into_bytes())
}

pub(super) fn write(area: &Area, text: &str, at: Pixel, size: i32, anchor: HPos) -> Drawn {
    let style = TextStyle::from(("sans-serif", size)).pos(Pos::new(anchor, VPos::Center));
    area.draw_text(text, &style, at)
}

/// At most `length` characters. The middle goes, since names often differ only at the end.
pub(super) fn shortened(text: &str, length: usize) -> String {
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= length {
        return text.to_owned();
    }
    let tail = &characters[characters.len() - (length - 1) / 2..];
    characters[..length / 2].iter().chain(&['…']).chain(tail).collect()
}
