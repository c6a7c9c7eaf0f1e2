//! One panel of the scaling plot: a curve over the thread counts for each setting.

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
/// Pixels from the top left of an area.
pub(super) type Pixel = (i32, i32);

pub(super) const GREY: RGBColor = RGBColor(130, 130, 130);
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

pub(super) struct Point {
    pub threads: usize,
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

/// How the curves of one setting look, in every panel.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    /// Which setting it is.
    pub index: usize,
    /// A projection is dashed, with hollow marks.
    pub is_projected: bool,
}

pub(super) struct Panel {
    pub caption: &'static str,
    pub quantity: &'static str,
    /// Whether the quantity would ideally equal the threads.
    pub is_speedup: bool,
    pub curves: Vec<(Pen, Vec<Point>)>,
}

impl Panel {
    pub fn draw(&self, area: &Area) -> Drawn {
        let points = || self.curves.iter().flat_map(|(_, points)| points);
        let threads = points().map(|point| point.threads as f64).fold(2.0, f64::max);
        let ideal = [1.0, threads].into_iter().filter(|_| self.is_speedup);
        let values = points().map(|point| point.value).chain(ideal);
        let low = values.clone().fold(f64::MAX, f64::min);
        let high = values.fold(0.0, f64::max);
        // A very wide confidence interval must not flatten the curves.
        let highest = points().filter_map(|point| point.interval).map(|(_, high)| high);
        let top = 1.05 * highest.fold(high, f64::max).min(1.5 * high);
        // Both axes are alike, so that the ideal is a straight line.
        if high > MAX_LINEAR_RATIO * low || threads > MAX_LINEAR_RATIO {
            let across = (0.85..1.18 * threads).log_scale().base(2.0);
            // Labels stand at powers of ten, so the time axis is widened to include two.
            let up = match self.is_speedup {
                true => low / 1.5..1.5 * high,
                false => {
                    10f64.powf(low.log10().floor()) / 1.2..1.2 * 10f64.powf(high.log10().ceil())
                }
            };
            self.draw_on(area, across, up.log_scale(), threads)
        } else {
            let margin = 0.06 * (threads - 1.0);
            self.draw_on(area, 1.0 - margin..threads + margin, 0.0..top, threads)
        }
    }

    fn draw_on<A>(&self, area: &Area, across: A, up: A, threads: f64) -> Drawn
    where
        A: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut chart = ChartBuilder::on(area)
            .caption(self.caption, ("sans-serif", 18))
            .margin(16)
            .x_label_area_size(42)
            .y_label_area_size(66)
            .build_cartesian_2d(across, up)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_labels((threads as usize).min(10))
            // With more, the labels of a logarithmic axis run into each other.
            .y_labels(8)
            .x_desc("threads")
            .y_desc(self.quantity)
            .label_style(("sans-serif", 16))
            .x_label_formatter(&|&tick| label(tick))
            .y_label_formatter(&|&tick| label(tick))
            .draw()?;

        let up = chart.y_range();
        let (left, top) = area.get_base_pixel();
        let pixel = |threads: f64, value: f64| {
            let (x, y) = chart.backend_coord(&(threads, value.clamp(up.start, up.end)));
            (x - left, y - top)
        };
        if self.is_speedup {
            let ends = [1.0, threads].map(|threads| pixel(threads, threads));
            area.draw(&PathElement::new(ends, GREY))?;
        }
        let last = self.curves.iter().map(|(pen, _)| pen.index).max().unwrap_or(0) as f64;
        for (pen, points) in &self.curves {
            // Settings stand a little apart, or their error bars would hide each other.
            let jitter = (pen.index as f64 - last / 2.0) * (MAX_JITTER / last).min(4.0);
            let at = |point: &Point, value| {
                let (x, y) = pixel(point.threads as f64, value);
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

/// Single precision hides the rounding errors of binary fractions.
fn label(tick: f64) -> String {
    let tick = tick as f32;
    if tick > 0.0 && tick < 0.001 { format!("{tick:e}") } else { tick.to_string() }
}
