//! A chart's legend: the values at the cursor, and the curves that have no name at their end.

use super::painter::{PLAIN, Painter, Spans};
use super::plot;
use crate::charts::{Caption, Panel};
use crate::figure::{Method, Series, Shape};
use crate::numerics::text::shortest;

pub fn lines(painter: &Painter, panel: &Panel, width: u16) -> Vec<Spans> {
    let (figure, theme) = (&panel.figure, painter.theme);
    // An upright line reads out its own place, whatever the cursor's.
    let mut pairs = figure.series.iter().zip(&panel.captions);
    let has_readouts = pairs.any(|(series, caption)| {
        !caption.readout.is_empty() && !matches!(series.shape, Shape::Rule(_))
    });
    let place = panel.cursor.filter(|_| has_readouts);
    let place = place.map(|x| {
        vec![(
            format!("at {} = {}:", figure.x.label, shortest(x)),
            theme.muted(),
        )]
    });
    let is_listed = |(series, caption): &(&Series, &Caption)| {
        !series.label.is_empty() && (series.tag.is_empty() || !caption.readout.is_empty())
    };
    let entry = |(series, caption): (&Series, &Caption)| {
        let label = if caption.is_twin {
            series.method.name()
        } else {
            &series.label
        };
        let value = match (&caption.readout[..], series.method) {
            ("", Method::Guide) => (String::new(), PLAIN),
            ("", method) if label == method.name() => (String::new(), PLAIN),
            ("", method) => (format!(" ({})", method.name()), theme.muted()),
            (readout, _) => (format!(" {readout}"), PLAIN),
        };
        vec![
            (
                format!("{} {label}", plot::swatch(series, theme)),
                theme.ink(series.ink),
            ),
            value,
        ]
    };
    let entries = figure
        .series
        .iter()
        .zip(&panel.captions)
        .filter(is_listed)
        .map(entry);
    let lines = painter.flow(place.into_iter().chain(entries), width);
    let has = |method| figure.series.iter().any(|series| series.method == method);
    match lines.is_empty() && has(Method::Exact) && !has(Method::Simulated) {
        true => painter.wrap("Every curve is exact.", width, theme.muted()),
        false => lines,
    }
}
