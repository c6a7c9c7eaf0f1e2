//! The plot of a scaling experiment.

use plotters::coord::Shift;
use plotters::prelude::*;

use knightsweep::render::words::printable;

/// One line: its name, and a value for each thread count.
pub(super) struct Curve {
    pub label: String,
    pub points: Vec<(usize, f64)>,
}

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 138, 100),
    RGBColor(170, 80, 150),
    RGBColor(150, 110, 0),
];
const IDEAL: RGBColor = RGBColor(130, 130, 130);

/// Measured speed-up beside projected efficiency, each against the ideal line.
pub(super) fn scaling(
    title: &str,
    speedups: &[Curve],
    projections: &[Curve],
) -> std::io::Result<String> {
    let mut svg = String::new();
    let draw = |page: DrawingArea<SVGBackend, Shift>| -> Drawn {
        page.fill(&WHITE)?;
        let title: String = printable(title).chars().take(70).collect();
        let (left, right) =
            page.margin(12, 0, 0, 0).titled(&title, ("sans-serif", 24))?.split_horizontally(480);
        let most = speedups
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|&(threads, speedup)| speedup.max(threads as f64))
            .fold(2.0, f64::max);
        let linear = Axis { place: |threads| threads as f64, name: |x| x, range: 1.0..most.ceil() };
        panel(
            &left,
            ["Measured", "speed-up"],
            &linear,
            [(1.0, 1.0), (most.ceil(), most.ceil())],
            speedups,
        )?;
        let doubling =
            Axis { place: |threads| (threads as f64).log2(), name: f64::exp2, range: 2.0..8.0 };
        panel(
            &right,
            ["Projected by simulation", "efficiency"],
            &doubling,
            [(2.0, 1.0), (8.0, 1.0)],
            projections,
        )?;
        page.present()
    };
    draw(SVGBackend::with_string(&mut svg, (960, 460)).into_drawing_area())
        .map_err(std::io::Error::other)?;
    Ok(svg)
}

/// Where thread counts go along the bottom.
struct Axis {
    place: fn(usize) -> f64,
    name: fn(f64) -> f64,
    range: std::ops::Range<f64>,
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    [caption, quantity]: [&str; 2],
    axis: &Axis,
    ideal: [(f64, f64); 2],
    curves: &[Curve],
) -> Drawn {
    let mut builder = ChartBuilder::on(area);
    builder
        .caption(caption, ("sans-serif", 19))
        .margin(18)
        .x_label_area_size(44)
        .y_label_area_size(54);
    let mut chart = builder.build_cartesian_2d(axis.range.clone(), 0.0..ideal[1].1 * 1.05)?;
    let whole = |&x: &f64| {
        if (x - x.round()).abs() < 1e-6 {
            format!("{:.0}", (axis.name)(x.round()))
        } else {
            String::new()
        }
    };
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .x_labels(((axis.range.end - axis.range.start) as usize + 1).min(10))
        .x_desc("threads")
        .y_desc(quantity)
        .label_style(("sans-serif", 16))
        .x_label_formatter(&whole)
        .draw()?;

    let swatch = |colour: RGBColor| {
        move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2))
    };
    chart
        .draw_series(DashedLineSeries::new(ideal, 6, 4, IDEAL.stroke_width(2)))?
        .label("ideal")
        .legend(swatch(IDEAL));
    for (curve, colour) in curves.iter().zip(COLOURS.into_iter().cycle()) {
        let points = curve.points.iter().map(|&(threads, value)| ((axis.place)(threads), value));
        chart
            .draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(4))?
            .label(&curve.label)
            .legend(swatch(colour));
    }
    let corner = if ideal[0].1 == ideal[1].1 {
        SeriesLabelPosition::LowerLeft
    } else {
        SeriesLabelPosition::UpperLeft
    };
    chart
        .configure_series_labels()
        .position(corner)
        .label_font(("sans-serif", 16))
        .background_style(WHITE.mix(0.9))
        .border_style(IDEAL)
        .draw()
}
