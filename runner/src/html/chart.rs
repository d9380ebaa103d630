//! A captioned plot, as inline SVG.

use std::sync::Arc;

use kuva::prelude::{
    ColorMap, Layout, LegendPosition, LinePlot, Plot, ReferenceLine, ScatterPlot, TextAnnotation, Theme, TickFormat,
    render_to_svg,
};
use maud::{Markup, PreEscaped, Render, html};

pub(super) type Point = (f64, f64);

/// Okabe and Ito's, which stay apart under colour blindness.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const GREY: &str = "#57606a";
/// A longer line is thinned.
const MAX_POINTS: usize = 300;

#[derive(Clone, Copy)]
pub(super) enum Axis {
    Linear(&'static str),
    Log(&'static str),
    /// Of whole numbers.
    Count(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Line,
    Dots,
    /// Faint dots, for many.
    Cloud,
}

pub(super) struct Chart {
    caption: String,
    axes: [Axis; 2],
    size: (f64, f64),
    series: Vec<(Mark, String, Vec<Point>)>,
    /// Each with a point on it, which the axes must reach.
    rules: Vec<(ReferenceLine, Point)>,
    links: Vec<(String, [Point; 2])>,
}

impl Axis {
    fn label(self) -> &'static str {
        let (Self::Linear(label) | Self::Log(label) | Self::Count(label)) = self;
        label
    }

    fn is_log(self) -> bool {
        matches!(self, Self::Log(_))
    }

    /// The library's own format rounds close ticks to one number.
    fn ticks(self) -> TickFormat {
        TickFormat::Custom(Arc::new(move |value| {
            let rounded = (value * 1e9).round() / 1e9 + 0.0;
            if matches!(self, Self::Count(_)) && rounded.fract() != 0.0 { String::new() } else { rounded.to_string() }
        }))
    }

    fn shows(self, value: f64) -> bool {
        value.is_finite() && (!self.is_log() || value > 0.0)
    }
}

impl Chart {
    pub fn new(caption: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            caption: caption.into(),
            axes: [x, y],
            size: (520.0, 300.0),
            series: vec![],
            rules: vec![],
            links: vec![],
        }
    }

    pub fn wide(self) -> Self {
        Self { size: (1056.0, 600.0), ..self }
    }

    /// Up to six series are named in a legend. More run from light to dark.
    pub fn series(mut self, mark: Mark, name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        let [x, y] = self.axes;
        let points = Vec::from_iter(points.into_iter().filter(|point| x.shows(point.0) && y.shows(point.1)));
        match mark {
            _ if points.is_empty() => {}
            Mark::Line if points.len() == 1 => self.series.push((Mark::Dots, name.into(), points)),
            Mark::Line => self.series.push((mark, name.into(), thinned(&points, x.is_log()))),
            _ => self.series.push((mark, name.into(), points)),
        }
        self
    }

    pub fn vertical(mut self, label: &str, x: Option<f64>) -> Self {
        let rule = |(x, (_, y))| (ReferenceLine::vertical(x).with_label(label), (x, y));
        self.rules.extend(x.zip(self.first_point()).map(rule));
        self
    }

    pub fn horizontal(mut self, label: &str, y: f64) -> Self {
        self.rules.extend(self.first_point().map(|(x, _)| (ReferenceLine::horizontal(y).with_label(label), (x, y))));
        self
    }

    fn first_point(&self) -> Option<Point> {
        self.series.first().map(|(_, _, points)| points[0])
    }

    /// Joins a point in the first series' colour to one in the second's, and labels the first.
    pub fn link(mut self, label: String, ends: [Point; 2]) -> Self {
        self.links.push((label, ends));
        self
    }

    fn plots(&self) -> Vec<Plot> {
        let count = self.series.len();
        let plot = |(place, (mark, name, points)): (usize, &(Mark, String, Vec<Point>))| {
            let shade = || ColorMap::Blues.map(0.3 + 0.7 * place as f64 / (count - 1) as f64);
            let colour = if count <= COLOURS.len() { COLOURS[place].into() } else { shade() };
            let legend_label = (2..=COLOURS.len()).contains(&count).then(|| literal(name));
            let points = points.iter().copied();
            match mark {
                Mark::Line => Plot::Line(LinePlot { legend_label, ..line(points, &colour, 1.8) }),
                Mark::Dots => Plot::Scatter(ScatterPlot { legend_label, ..dots(points, &colour, 4.0) }),
                Mark::Cloud => {
                    Plot::Scatter(ScatterPlot { legend_label, ..dots(points, &colour, 2.2).with_marker_opacity(0.22) })
                }
            }
        };
        let joins = self.links.iter().map(|(_, ends)| Plot::Line(line(*ends, GREY, 1.0)));
        let ends = |end: usize| Plot::Scatter(dots(self.links.iter().map(|(_, ends)| ends[end]), COLOURS[end], 3.5));
        let ends = (0..2).filter(|_| !self.links.is_empty()).map(ends);
        let unseen = self.rules.iter().map(|(_, point)| Plot::Scatter(dots([*point], "none", 0.0)));
        self.series.iter().enumerate().map(plot).chain(joins).chain(ends).chain(unseen).collect()
    }

    fn svg(&self) -> String {
        let (plots, [x, y], (width, height)) = (self.plots(), self.axes, self.size);
        let theme = Theme { grid_color: "#eaeef2".into(), legend_border: "none".into(), ..Theme::light() };
        let mut layout = Layout::auto_from_plots(&plots)
            .with_theme(theme)
            .with_font_family("inherit")
            .with_width(width)
            .with_height(height)
            .with_x_label(x.label())
            .with_y_label(y.label())
            .with_x_tick_format(x.ticks())
            .with_y_tick_format(y.ticks())
            .with_legend_position(LegendPosition::OutsideRightTop);
        (layout.log_x, layout.log_y) = (x.is_log(), y.is_log());
        layout.reference_lines = self.rules.iter().map(|(rule, _)| rule.clone().with_color(GREY)).collect();
        let label = |(text, [(x, y), _]): &(String, [Point; 2])| TextAnnotation::new(literal(text), *x, *y);
        layout.annotations = self.links.iter().map(label).collect();
        render_to_svg(plots, layout).replacen("<svg ", &format!(r#"<svg viewBox="0 0 {width} {height}" "#), 1)
    }
}

/// Nothing, if there is nothing to plot.
impl Render for Chart {
    fn render(&self) -> Markup {
        html! {
            @if !self.series.is_empty() {
                figure style={ "width:" (self.size.0) "px" } { figcaption { (self.caption) } (PreEscaped(self.svg())) }
            }
        }
    }
}

/// The values against their places, from 1.
pub(super) fn numbered(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = Point> {
    values.into_iter().enumerate().map(|(place, value)| (place as f64 + 1.0, value))
}

/// Each side's shares of the variance, by principal axis.
pub(super) fn spectra<'a>(sides: impl IntoIterator<Item = (&'a str, &'a [f64])>) -> Chart {
    /// Below this share of the strongest axis lies rounding error.
    const FLOOR: f64 = 1e-6;
    let chart = Chart::new("Variance by principal axis", Axis::Log("axis"), Axis::Log("% of the variance"));
    sides.into_iter().fold(chart, |chart, (name, shares)| {
        let real = shares.iter().take_while(|&&share| share > FLOOR * shares[0]);
        chart.series(Mark::Line, name, numbered(real.map(|share| 100.0 * share)))
    })
}

fn line(points: impl IntoIterator<Item = Point>, colour: &str, width: f64) -> LinePlot {
    LinePlot::new().with_data(points).with_color(colour).with_stroke_width(width)
}

fn dots(points: impl IntoIterator<Item = Point>, colour: &str, size: f64) -> ScatterPlot {
    ScatterPlot::new().with_data(points).with_color(colour).with_size(size)
}

/// The library escapes markup, but reads what stands between dollar signs as TeX.
fn literal(text: &str) -> String {
    text.replace('$', r"\$")
}

/// Keeps both ends, and points that are evenly spread along the axis.
fn thinned(points: &[Point], is_log: bool) -> Vec<Point> {
    if points.len() <= MAX_POINTS {
        return points.to_vec();
    }
    let count = points.len() as f64;
    let place = |step: usize| {
        let share = step as f64 / (MAX_POINTS - 1) as f64;
        (if is_log { count.powf(share) - 1.0 } else { share * (count - 1.0) }).round() as usize
    };
    let mut kept: Vec<Point> = (0..MAX_POINTS).map(|step| points[place(step)]).collect();
    kept.dedup();
    kept
}
