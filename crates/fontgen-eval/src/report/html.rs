//! A report as one HTML page that needs no other file.

use super::{Report, Table, plots};
use crate::Metric;
use base64::{Engine, prelude::BASE64_STANDARD};
use fontgen_data::FileKind;
use fontgen_data::Sheet;
use maud::{DOCTYPE, Html, html};

const PLOTTED: [Metric; 5] =
    [Metric::L1, Metric::LpipsVgg, Metric::LpipsAlex, Metric::AccuracyS, Metric::AccuracyC];
const STYLE: &str = "body{font:15px/1.4 system-ui,sans-serif;max-width:1280px;margin:2em auto;padding:0 1em;color:#111;background:#fff}\
h2{margin-top:2.5em;font-size:1.15em}table{border-collapse:collapse;margin:1em 0}th,td{padding:.2em .6em;text-align:left;white-space:nowrap}\
.scores{font-size:13px;font-variant-numeric:tabular-nums}.scores tr{border-bottom:1px solid #ddd}.wide{overflow-x:auto}\
img{display:block;height:64px}svg{font-size:11px;margin:0 1em 1em 0}.key{margin-right:1.2em;white-space:nowrap}";

impl Report {
    /// What a new page may replace.
    pub const FILE_KIND: FileKind = FileKind {
        name: "report",
        is_own: |path| FileKind::has_header(path, b"<!DOCTYPE html>", "<title>fontgen evaluation</title>"),
    };

    /// The tables, with a sheet and plots for each, and a plot of each sweep.
    pub fn to_html(&self) -> String {
        html! {
            (DOCTYPE)
            html lang="en" {
                head { meta charset="utf-8"; title { "fontgen evaluation" } style { (Html::from_already_escaped_const(STYLE)) } }
                body {
                    h1 { "Evaluation" }
                    p { "Scored at " (self.size) " px. ± is the standard deviation over draws of the references. \
                         Higher is better for SSIM, Acc and p_unseen, and lower for the rest." }
                    ul { @for note in &self.notes { li { (note) } } }
                    @for table in &self.tables { (section(table)) }
                    @for sweep in self.sweeps() {
                        h2 { (sweep[0].case.as_ref().map(super::Case::subject).unwrap_or_default()) ", by the number of references" }
                        (plots::key(sweep[0]))
                        @for metric in plotted(sweep[0]) { (plots::sweep(&sweep, metric)) }
                    }
                    @if let Some(recognition) = &self.recognition { h2 { (recognition.title()) } (grid(&recognition.cells())) }
                }
            }
        }
        .into_string()
    }

    /// The tables that differ only in the number of references, in its order.
    fn sweeps(&self) -> Vec<Vec<&Table>> {
        let mut groups = std::collections::BTreeMap::<_, Vec<&Table>>::new();
        for (table, case) in self.tables.iter().filter_map(|table| Some((table, table.case.as_ref()?))) {
            groups.entry(case.subject()).or_default().push(table);
        }
        groups
            .values_mut()
            .for_each(|tables| tables.sort_by_key(|table| table.case.as_ref().map(|case| case.references)));
        groups.into_values().filter(|tables| tables.len() > 1).collect()
    }
}

fn plotted(table: &Table) -> impl Iterator<Item = Metric> {
    table.metrics().into_iter().filter(|metric| PLOTTED.contains(metric))
}

fn section(table: &Table) -> Html {
    let picture = |strip: &Vec<_>| {
        let png = Sheet::grid(std::slice::from_ref(strip)).to_png().expect("writing to memory cannot fail");
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
    };
    html! {
        h2 { (table.title()) }
        p { (table.fonts.join(", ")) }
        (grid(&table.cells()))
        @if table.case.is_some() {
            (plots::key(table))
            @for metric in plotted(table) { (plots::bars(table, metric)) }
        }
        div.wide { table { @for row in table.rows.iter().filter(|row| !row.strip.is_empty()) {
            tr { th { (row.name) } td { img src=(picture(&row.strip)) alt=(row.name); } }
        } } }
    }
}

fn grid(cells: &[Vec<String>]) -> Html {
    html! {
        div.wide { table.scores {
            tr { @for heading in &cells[0] { th { (heading) } } }
            @for line in &cells[1..] { tr { @for cell in line { td { (cell) } } } }
        } }
    }
}
