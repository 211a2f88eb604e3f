//! Small SVG plots of one metric, with a colour for each row.

use super::Table;
use crate::{Metric, Score};
use maud::{Html, html};

/// Two greys for the baselines, and then Okabe and Ito's, which colour-blind readers tell apart.
const COLOURS: [&str; 10] =
    ["#bbb", "#777", "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#f0e442", "#000"];
const LEFT: f64 = 44.0;
const TOP: f64 = 24.0;
const WIDTH: f64 = 230.0;
const HEIGHT: f64 = 140.0;

fn colour(row: usize) -> &'static str {
    COLOURS[row % COLOURS.len()]
}

pub(super) fn key(table: &Table) -> Html {
    html! { p { @for (index, row) in table.rows.iter().enumerate().filter(|(_, row)| !row.scores.is_empty()) {
        span.key { span style={ "color:" (colour(index)) } { "■ " } (row.name) } " "
    } } }
}

/// A bar for each row, with a whisker of one deviation.
pub(super) fn bars(table: &Table, metric: Metric) -> Html {
    let scores = Vec::from_iter(
        table.rows.iter().enumerate().filter_map(|(index, row)| Some((index, *row.scores.get(&metric)?))),
    );
    let (axis, step) =
        (Axis::over(metric, scores.iter().map(|(_, score)| score), true), WIDTH / scores.len() as f64);
    axis.around(html! { @for (at, &(index, Score { mean, deviation })) in scores.iter().enumerate() {
        @let (left, reach) = (LEFT + step * at as f64, deviation.unwrap_or(0.0));
        rect x=(left + 0.1 * step) y=(axis.y(mean)) width=(0.8 * step) height=(TOP + HEIGHT - axis.y(mean)) fill=(colour(index)) {}
        line x1=(left + step / 2.0) x2=(left + step / 2.0) y1=(axis.y(mean - reach)) y2=(axis.y(mean + reach)) stroke="#000" {}
    } })
}

/// A line for each row, through tables that are evenly spaced.
pub(super) fn sweep(tables: &[&Table], metric: Metric) -> Html {
    let axis = Axis::over(
        metric,
        tables.iter().flat_map(|table| &table.rows).filter_map(|row| row.scores.get(&metric)),
        false,
    );
    let x = |at: usize| LEFT + WIDTH * (at as f64 + 0.5) / tables.len() as f64;
    let points = |row: usize| {
        let point = |(at, table): (usize, &&Table)| {
            Some(format!("{},{} ", x(at), axis.y(table.rows[row].scores.get(&metric)?.mean)))
        };
        String::from_iter(tables.iter().enumerate().filter_map(point))
    };
    axis.around(html! {
        @for row in 0..tables[0].rows.len() { polyline points=(points(row)) fill="none" stroke=(colour(row)) stroke-width="2" {} }
        @for (at, case) in tables.iter().filter_map(|table| table.case.as_ref()).enumerate() {
            text x=(x(at)) y=(TOP + HEIGHT + 14.0) text-anchor="middle" { (case.references) }
        }
    })
}

struct Axis {
    metric: Metric,
    least: f64,
    most: f64,
}

impl Axis {
    fn over<'a>(metric: Metric, scores: impl Iterator<Item = &'a Score>, starts_at_zero: bool) -> Self {
        let start = (if starts_at_zero { 0.0 } else { f64::MAX }, 0.0_f64);
        let (least, most) =
            scores.fold(start, |(least, most), score| (least.min(score.mean), most.max(score.mean)));
        Self { metric, least, most: most.max(least + 1e-6) }
    }

    fn y(&self, value: f64) -> f64 {
        (10.0 * (TOP + HEIGHT * (self.most - value) / (self.most - self.least))).round() / 10.0
    }

    fn around(&self, marks: Html) -> Html {
        html! { svg width=(LEFT + WIDTH) height=(TOP + HEIGHT + 20.0) role="img" aria-label=(self.metric.label()) {
            text x=(LEFT) y="12" font-weight="bold" { (self.metric.label()) }
            @for value in [self.least, self.least.midpoint(self.most), self.most] {
                line x1=(LEFT) x2=(LEFT + WIDTH) y1=(self.y(value)) y2=(self.y(value)) stroke="#ddd" {}
                text x=(LEFT - 4.0) y=(self.y(value) + 4.0) text-anchor="end" { (format!("{value:.0$}", self.metric.decimals())) }
            }
            (marks)
        } }
    }
}
