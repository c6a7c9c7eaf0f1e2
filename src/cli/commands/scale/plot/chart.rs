//! One panel of the scaling plot: curves over the thread counts, or over the puzzles.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::page::{Area, Drawn, GREY, Pixel, shortened, write};

/// After Okabe and Ito, for readers who confuse colours.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(40, 40, 40),
];
/// A panel whose values span more than this ratio has logarithmic axes.
const MAX_LINEAR_RATIO: f64 = 12.0;
/// The pixels over which the points of one thread count may be spread.
const MAX_JITTER: f64 = 16.0;
/// The pixels of a character in an axis's label.
const CHARACTER_WIDTH: i32 = 8;

pub(super) type Curve = (Pen, Vec<Point>);

pub(super) struct Point {
    /// The threads, or the puzzle's index.
    pub x: f64,
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

/// How a curve looks, in every panel of a row.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    /// Its place in the legend.
    pub index: usize,
    /// A projection is dashed, with hollow marks.
    pub is_projected: bool,
}

pub(super) enum Across {
    Threads,
    /// With their names.
    Puzzles(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Time,
    Speedup,
    Efficiency,
}

pub(super) struct Panel {
    pub caption: String,
    pub across: Across,
    pub quantity: Quantity,
    pub curves: Vec<Curve>,
}

impl Point {
    pub fn exact(x: f64, value: f64) -> Self {
        Self { x, value, interval: None }
    }
}

impl Panel {
    pub fn has_points(&self) -> bool {
        self.points().next().is_some()
    }

    fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.curves.iter().flat_map(|(_, points)| points)
    }

    /// The least and the greatest x.
    fn ends(&self) -> [f64; 2] {
        match &self.across {
            Across::Threads => [1.0, self.points().map(|point| point.x).fold(2.0, f64::max)],
            Across::Puzzles(names) => [0.0, names.len() as f64 - 1.0],
        }
    }

    fn ideal(&self, x: f64) -> Option<f64> {
        match self.quantity {
            Quantity::Time => None,
            Quantity::Speedup => Some(x),
            Quantity::Efficiency => Some(1.0),
        }
    }

    pub fn draw(&self, area: &Area) -> Drawn {
        let [first, last] = self.ends();
        let ideal = [first, last].into_iter().filter_map(|x| self.ideal(x));
        let values = self.points().map(|point| point.value).chain(ideal);
        let low = values.clone().fold(f64::MAX, f64::min);
        let high = values.fold(0.0, f64::max);
        // A very wide confidence interval must not flatten the curves.
        let highest = self.points().filter_map(|point| point.interval).map(|(_, high)| high);
        let linear_up = 0.0..1.05 * highest.fold(high, f64::max).min(1.5 * high);
        let log_up = match self.quantity {
            // Labels stand at powers of ten, so the time axis is widened to include two.
            Quantity::Time => {
                10f64.powf(low.log10().floor()) / 1.2..1.2 * 10f64.powf(high.log10().ceil())
            }
            _ => low / 1.5..1.5 * high,
        };
        let is_threads = matches!(self.across, Across::Threads);
        let margin = if is_threads { 0.06 * (last - first) } else { 0.5 };
        let linear_across = first - margin..last + margin;
        let log_across = (0.85..1.18 * last).log_scale().base(2.0);

        // Over threads both axes are alike, so that an ideal speed-up is a straight line.
        let is_wide = is_threads && last > MAX_LINEAR_RATIO;
        let is_tall = high > MAX_LINEAR_RATIO * low;
        match self.quantity {
            Quantity::Efficiency if is_wide => self.draw_on(area, log_across, linear_up),
            Quantity::Efficiency => self.draw_on(area, linear_across, linear_up),
            _ if is_wide || (is_tall && is_threads) => {
                self.draw_on(area, log_across, log_up.log_scale())
            }
            _ if is_tall => self.draw_on(area, linear_across, log_up.log_scale()),
            _ => self.draw_on(area, linear_across, linear_up),
        }
    }

    fn draw_on<X, Y>(&self, area: &Area, across: X, up: Y) -> Drawn
    where
        X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut chart = ChartBuilder::on(area)
            .caption(&self.caption, ("sans-serif", 18))
            .margin(16)
            .x_label_area_size(42)
            .y_label_area_size(62)
            .build_cartesian_2d(across, up)?;
        let (x_name, x_labels) = match self.across {
            Across::Threads => ("threads", (self.ends()[1] as usize).min(6)),
            Across::Puzzles(_) => ("puzzles, by rising nodes", 0),
        };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_labels(x_labels)
            // With more, the labels of a logarithmic axis run into each other.
            .y_labels(8)
            .x_desc(x_name)
            .y_desc(match self.quantity {
                Quantity::Time => "seconds",
                Quantity::Speedup => "speed-up",
                Quantity::Efficiency => "efficiency",
            })
            .label_style(("sans-serif", 16))
            .x_label_formatter(&|&tick| label(tick))
            .y_label_formatter(&|&tick| label(tick))
            .draw()?;

        let up = chart.y_range();
        let (left, top) = area.get_base_pixel();
        let pixel = |x: f64, value: f64| {
            let (x, y) = chart.backend_coord(&(x, value.clamp(up.start, up.end)));
            (x - left, y - top)
        };
        if let Across::Puzzles(names) = &self.across {
            name_puzzles(area, names, &|index| pixel(index as f64, up.start))?;
        }
        self.draw_curves(area, &up, &pixel)
    }

    fn draw_curves(
        &self,
        area: &Area,
        up: &Range<f64>,
        pixel: &dyn Fn(f64, f64) -> Pixel,
    ) -> Drawn {
        if let [Some(from), Some(to)] = self.ends().map(|x| Some(pixel(x, self.ideal(x)?))) {
            area.draw(&PathElement::new([from, to], GREY))?;
        }
        let last = self.curves.iter().map(|(pen, _)| pen.index).max().unwrap_or(0) as f64;
        for (pen, points) in &self.curves {
            // Settings stand a little apart, or their error bars would hide each other.
            let jitter = (pen.index as f64 - last / 2.0) * (MAX_JITTER / last).min(4.0);
            let at = |point: &Point, value| {
                let (x, y) = pixel(point.x, value);
                (x + jitter.round() as i32, y)
            };
            for point in points {
                let Some((low, high)) = point.interval.filter(|(low, high)| low < high) else {
                    continue;
                };
                let ends = [low, high].map(|end| at(point, end));
                let ink = pen.colour().mix(0.7);
                area.draw(&PathElement::new(ends, ink))?;
                // A bar without a cap goes on beyond the panel.
                for end in [low, high].into_iter().filter(|end| up.contains(end)) {
                    let (x, y) = at(point, end);
                    area.draw(&PathElement::new([(x - 3, y), (x + 3, y)], ink))?;
                }
            }
            let pixels: Vec<_> = points.iter().map(|point| at(point, point.value)).collect();
            pen.line(area, &pixels)?;
            pixels.into_iter().try_for_each(|pixel| pen.mark(area, pixel))?;
        }
        Ok(())
    }
}

impl Pen {
    fn colour(self) -> RGBColor {
        COLOURS[self.index % COLOURS.len()]
    }

    pub fn line(self, area: &Area, pixels: &[Pixel]) -> Drawn {
        let ink = self.colour().stroke_width(2);
        match self.is_projected {
            true => area.draw(&DashedPathElement::new(pixels.to_vec(), 6, 5, ink)),
            false => area.draw(&PathElement::new(pixels, ink)),
        }
    }

    /// Shapes and colours repeat at different rates, so that many settings differ in one of them.
    pub fn mark(self, area: &Area, (x, y): Pixel) -> Drawn {
        const SHAPES: [&[Pixel]; 4] = [
            &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
            &[(0, -6), (5, 4), (-5, 4)],
            &[(0, -6), (5, 0), (0, 6), (-5, 0)],
            &[(0, 6), (5, -4), (-5, -4)],
        ];
        let shape = SHAPES[self.index % SHAPES.len()];
        let corners = shape.iter().chain(&shape[..2]).map(|(dx, dy)| (x + dx, y + dy));
        let corners: Vec<_> = corners.collect();
        let fill = if self.is_projected { WHITE } else { self.colour() };
        area.draw(&Polygon::new(corners.clone(), fill))?;
        area.draw(&PathElement::new(corners, self.colour()))
    }
}

/// Writes the names under the axis, without the words that all begin with. If they would run into
/// each other, some are skipped.
fn name_puzzles(area: &Area, names: &[String], foot: &dyn Fn(usize) -> Pixel) -> Drawn {
    const MAX_NAME: usize = 16;
    let starts = names[0].match_indices(' ').map(|(space, _)| &names[0][..=space]);
    let shared = starts.take_while(|start| names.iter().all(|name| name.starts_with(start))).last();
    let own = |name: &String| shortened(&name[shared.map_or(0, str::len)..], MAX_NAME);
    let names: Vec<_> = names.iter().map(own).collect();
    let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as i32;
    let mut free_from = 0;
    for (index, name) in names.iter().enumerate() {
        let (x, y) = foot(index);
        area.draw(&PathElement::new([(x, y), (x, y + 5)], BLACK))?;
        if x >= free_from {
            write(area, name, (x, y + 15), 16, HPos::Center)?;
            free_from = x + CHARACTER_WIDTH * longest;
        }
    }
    Ok(())
}

/// Single precision hides the rounding errors of binary fractions.
fn label(tick: f64) -> String {
    let tick = tick as f32;
    if tick > 0.0 && tick < 0.001 { format!("{tick:e}") } else { tick.to_string() }
}
