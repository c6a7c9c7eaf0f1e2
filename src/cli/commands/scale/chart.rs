//! One panel of curves over thread counts.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
/// Pixels from the top left of an area.
pub(super) type Spot = (i32, i32);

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
const WIDEST_LINEAR: f64 = 12.0;
/// The pixels over which the points of one thread count may be spread.
const MOST_ASIDE: f64 = 16.0;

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
        let (across, up) = self.axes();
        let mut chart = ChartBuilder::on(area)
            .caption(self.caption, ("sans-serif", 18))
            .margin(16)
            .x_label_area_size(42)
            .y_label_area_size(66)
            .build_cartesian_2d(across.clone(), up.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_desc("threads")
            .y_desc(self.quantity)
            .label_style(("sans-serif", 16))
            .x_label_formatter(&|&tick| label(tick))
            .y_label_formatter(&|&tick| label(tick))
            .draw()?;

        let (left, top) = area.get_base_pixel();
        let spot = |threads: f64, value: f64| {
            let (x, y) = chart.backend_coord(&(threads, value.clamp(up.low, up.high)));
            (x - left, y - top)
        };
        if self.is_speedup {
            let ends = [1.0, across.high.min(up.high)].map(|threads| spot(threads, threads));
            area.draw(&PathElement::new(ends, GREY))?;
        }
        let last = self.curves.iter().map(|(pen, _)| pen.index).max().unwrap_or(0) as f64;
        for (pen, points) in &self.curves {
            // Settings stand a little apart, or their error bars would hide each other.
            let aside = (pen.index as f64 - last / 2.0) * (MOST_ASIDE / last).min(4.0);
            let at = |point: &Point, value| {
                let (x, y) = spot(point.threads as f64, value);
                (x + aside.round() as i32, y)
            };
            for point in points {
                let Some((low, high)) = point.interval.filter(|(low, high)| low < high) else {
                    continue;
                };
                let (ends, ink) = ([low, high].map(|end| at(point, end)), pen.colour().mix(0.7));
                area.draw(&PathElement::new(ends, ink))?;
                // A bar without a cap goes on beyond the panel.
                for end in [low, high].into_iter().filter(|end| (up.low..=up.high).contains(end)) {
                    let (x, y) = at(point, end);
                    area.draw(&PathElement::new([(x - 3, y), (x + 3, y)], ink))?;
                }
            }
            let spots: Vec<_> = points.iter().map(|point| at(point, point.value)).collect();
            pen.line(area, &spots)?;
            spots.into_iter().try_for_each(|spot| pen.mark(area, spot))?;
        }
        Ok(())
    }

    /// Both are linear or both logarithmic, so that the ideal is a straight line.
    fn axes(&self) -> (Axis, Axis) {
        let points = || self.curves.iter().flat_map(|(_, points)| points);
        let mut threads: Vec<_> = points().map(|point| point.threads as f64).collect();
        threads.sort_by(f64::total_cmp);
        threads.dedup();
        let most = threads.iter().copied().fold(2.0, f64::max);
        let values = || {
            let ideal = [1.0, most].into_iter().filter(|_| self.is_speedup);
            points().map(|point| point.value).chain(ideal)
        };
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
        // A wild interval must not flatten the curves.
        let highest = points().filter_map(|point| point.interval).map(|(_, high)| high);
        let top = 1.05 * highest.fold(high, f64::max).min(1.5 * high);
        if high > WIDEST_LINEAR * low || most > WIDEST_LINEAR {
            let across = Axis { low: 0.85, high: 1.18 * most, is_log: true, ticks: threads };
            (across.thinned(), Axis::logarithmic(low / 1.5, top.max(1.3 * high)))
        } else {
            let edge = 0.06 * (most - 1.0);
            let across = Axis { low: 1.0 - edge, high: most + edge, is_log: false, ticks: threads };
            (across.thinned(), Axis::linear(top))
        }
    }
}

impl Pen {
    fn colour(self) -> RGBColor {
        COLOURS[self.index % COLOURS.len()]
    }

    pub fn line(self, area: &Area, spots: &[Spot]) -> Drawn {
        let ink = self.colour().stroke_width(2);
        match self.is_projected {
            true => area.draw(&DashedPathElement::new(spots.to_vec(), 6, 5, ink)),
            false => area.draw(&PathElement::new(spots, ink)),
        }
    }

    /// Shapes and colours repeat at different rates, so that many settings differ in one of them.
    pub fn mark(self, area: &Area, (x, y): Spot) -> Drawn {
        const SHAPES: [&[Spot]; 4] = [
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

/// One type for both kinds of axis, with ticks of our choosing.
#[derive(Clone)]
struct Axis {
    low: f64,
    high: f64,
    is_log: bool,
    ticks: Vec<f64>,
}

impl Axis {
    fn linear(high: f64) -> Self {
        let ticks = plotters::coord::types::RangedCoordf64::from(0.0..high).key_points(7);
        Self { low: 0.0, high, is_log: false, ticks }
    }

    fn logarithmic(low: f64, high: f64) -> Self {
        let steps: &[f64] = if high > 300.0 * low { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let powers = low.log10().floor() as i32..=high.log10().ceil() as i32;
        let ticks = powers.flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
        let ticks = ticks.filter(|tick| (low..=high).contains(tick)).collect();
        Self { low, high, is_log: true, ticks }
    }

    /// Without the ticks whose labels would run into the one before.
    fn thinned(self) -> Self {
        let mut ticks = self.ticks.clone();
        ticks.dedup_by(|next, kept| self.place(*next) - self.place(*kept) < 0.07);
        Self { ticks, ..self }
    }

    /// From 0 at the low end to 1 at the high.
    fn place(&self, value: f64) -> f64 {
        let [low, high, value] =
            [self.low, self.high, value].map(|it| if self.is_log { it.ln() } else { it });
        (value - low) / (high - low)
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.place(value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

/// A tick's value, without the dust of binary fractions.
fn label(tick: f64) -> String {
    let tick = tick as f32;
    if tick > 0.0 && tick < 0.001 { format!("{tick:e}") } else { tick.to_string() }
}
