//! The figure's numbers: a row for each point or cell, then a row for each piece of its text.

use crate::figure::{Figure, FigureGrid, HeatCell, Method};
use crate::numerics::text::spreadsheet_text;
use serde::Serialize;
use std::borrow::Cow;

#[derive(Default, Serialize)]
struct FigureRow<'a> {
    /// The key of a series, `cell`, or the kind of text that `note` holds.
    series: &'static str,
    /// Numbers the series from 1, since several may share a key.
    curve: Option<usize>,
    label: Cow<'a, str>,
    method: &'static str,
    x: Option<f64>,
    y: Option<f64>,
    /// A cell's value.
    z: Option<f64>,
    se: Option<f64>,
    note: Cow<'a, str>,
    /// A column only where there are panels.
    #[serde(skip_serializing_if = "Option::is_none")]
    panel: Option<Cow<'a, str>>,
}

fn write_numbers(table: &mut csv::Writer<Vec<u8>>, figure: &Figure) -> csv::Result<()> {
    let panel = (!figure.title.is_empty()).then(|| spreadsheet_text(&figure.title));
    for (curve, series) in (1..).zip(&figure.series) {
        for datum in &series.points {
            table.serialize(FigureRow {
                series: series.key,
                curve: Some(curve),
                label: spreadsheet_text(&series.label),
                method: series.method.name(),
                x: Some(datum.x),
                y: Some(datum.y).filter(|y| !y.is_nan()),
                se: datum.se,
                panel: panel.clone(),
                ..FigureRow::default()
            })?;
        }
    }
    if let Some(heat) = &figure.heat {
        let places = heat
            .ys
            .iter()
            .flat_map(|&y| heat.xs.iter().map(move |&x| (x, y)));
        for ((x, y), cell) in places.zip(&heat.cells) {
            let label = spreadsheet_text(&heat.scale.label);
            let row = FigureRow {
                series: "cell",
                label,
                x: Some(x),
                y: Some(y),
                panel: panel.clone(),
                ..FigureRow::default()
            };
            table.serialize(match cell {
                &HeatCell::Value { value, se } => {
                    let method = if se.is_some() {
                        Method::Simulated
                    } else {
                        Method::Exact
                    };
                    FigureRow {
                        method: method.name(),
                        z: Some(value),
                        se,
                        ..row
                    }
                }
                &HeatCell::Noise { value, se } => FigureRow {
                    method: Method::Simulated.name(),
                    z: Some(value),
                    se: Some(se),
                    note: "too noisy to colour".into(),
                    ..row
                },
                HeatCell::Absent(why) => FigureRow {
                    note: spreadsheet_text(why),
                    ..row
                },
                HeatCell::Pending => FigureRow {
                    note: "not computed yet".into(),
                    ..row
                },
            })?;
        }
    }
    Ok(())
}

pub(super) fn write(figure_grid: &FigureGrid, command: &str) -> color_eyre::Result<Vec<u8>> {
    let (mut table, figure) = (csv::Writer::from_writer(Vec::new()), &figure_grid.panels[0]);
    for panel in &figure_grid.panels {
        write_numbers(&mut table, panel)?;
    }
    let headings = [
        ("title", &figure_grid.title),
        ("subtitle", &figure_grid.subtitle),
        ("x_axis", &figure.x.label),
        ("y_axis", &figure.y.label),
    ];
    let texts = headings
        .into_iter()
        .chain(figure_grid.notes.iter().map(|note| ("note", note)));
    for (series, text) in texts
        .map(|(kind, text)| (kind, &text[..]))
        .chain([("command", command)])
    {
        table.serialize(FigureRow {
            series,
            note: spreadsheet_text(text),
            panel: (!figure.title.is_empty()).then_some("".into()),
            ..FigureRow::default()
        })?;
    }
    Ok(table.into_inner()?)
}
