//! The Data view's table: every coefficient at the current α.

use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible};
use crate::charts::{chosen_term, robust_interval};
use crate::contract::fitting::FittedTerm;
use crate::contract::{Parameter, printable};
use crate::numerics::text::rounded;
use crate::tui::state::State;

const LONGEST_NAME: usize = 20;

/// At most `rows` lines, which keep the plotted term in view.
pub fn lines(painter: &Painter, state: &State, width: u16, rows: u16) -> Vec<Spans> {
    let (study, muted) = (&state.results.table, painter.theme.muted());
    let fixed = state.scene.scenario.for_own_rows().ok();
    let alpha = fixed.and_then(|fixed| fixed.value(&Parameter::ALPHA, &[]));
    let Some((alpha, fit)) = alpha.and_then(|alpha| study.nearest_fit(alpha)) else {
        return Vec::new();
    };
    let (chosen, rows) = (
        chosen_term(&state.scene, study).unwrap_or(0),
        rows.saturating_sub(1),
    );
    let span = |(low, high)| format!("{} to {}", rounded(low, 3), rounded(high, 3));
    let row = |(at, term): (usize, &FittedTerm)| {
        let (style, mark) = (
            if at == chosen { BOLD } else { PLAIN },
            if term.se.is_some() { "≈" } else { "" },
        );
        vec![
            (
                format!("{:.LONGEST_NAME$}", printable(&term.title())),
                style,
            ),
            (format!("{mark}{}", rounded(term.mean, 3)), style),
            (span(term.interval), style),
            (robust_interval(study, at).map_or("–".into(), span), muted),
        ]
    };
    let first = first_visible(chosen, fit.terms.len(), rows);
    let terms = match fit.terms.len() > rows.into() {
        true => format!("term {} of {}", chosen + 1, fit.terms.len()),
        false => "term".into(),
    };
    let header = [
        terms,
        "mean".into(),
        format!("95% at α = {}", rounded(*alpha, 3)),
        "robust 95%".into(),
    ];
    let body = fit
        .terms
        .iter()
        .enumerate()
        .skip(first)
        .take(rows.into())
        .map(row);
    painter.columns(
        [header.map(|text| (text, muted)).into()]
            .into_iter()
            .chain(body)
            .collect(),
        width,
        3,
    )
}
