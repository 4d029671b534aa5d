//! The Bound view's ladder: each bound on the loss at the cursor's n, with its numbers filled in.

use super::painter::{BOLD, PLAIN, Painter, Spans};
use crate::charts::{EMPTY_BOUND, bounded_loss, loss_label, source, style_of};
use crate::contract::Quantity;
use crate::figure::Ink;
use crate::numerics::text::{rounded, shortest};
use crate::theory::{Bound, Point, Status};
use ratatui::layout::Rect;

/// From this height there is room for the reason that an assumption holds.
const TALL: u16 = 30;

pub fn lines(painter: &Painter, point: &Point, charted: Quantity, area: Rect) -> Vec<Spans> {
    let (theme, width, is_tall) = (
        painter.theme,
        area.width.saturating_sub(2),
        area.height >= TALL,
    );
    let loss = bounded_loss(&point.premises, charted).0;
    let value = |quantity, factor: f64| {
        let reading = point.reading(quantity)?;
        let mark = if reading.se.is_some() { "≈" } else { "" };
        Some(format!("{mark}{}", rounded(factor * reading.value, 3)))
    };
    let rung = |(quantity, factor): (Quantity, f64)| {
        let bound = Bound::of(quantity)?;
        let ratio = point
            .ratio(quantity, loss)
            .filter(|ratio| ratio.value > 0.0)
            .map(|ratio| format!("{}×", rounded(factor * ratio.value, 3)));
        // A bound on another loss carries over with a factor.
        let scaled = |formula: String| match factor {
            1.0 => formula,
            _ => format!("{}·[{formula}]", rounded(factor, 3)),
        };
        let mark = if bound.source.is_some() { "†" } else { "" };
        let symbols = bound.in_symbols(point);
        Some(vec![
            (
                point.label(quantity) + mark,
                theme.ink(style_of(quantity).0),
            ),
            (value(quantity, factor)?, BOLD),
            (ratio.unwrap_or_default(), PLAIN),
            (
                scaled(bound.with_numbers(point).unwrap_or(symbols.clone())),
                theme.muted(),
            ),
            (scaled(symbols), PLAIN),
            (bound.slack_note.into(), theme.muted()),
        ])
    };
    let mut rows = vec![vec![
        (
            loss_label(&point.premises, loss).into(),
            theme.ink(Ink::Risk),
        ),
        (value(loss, 1.0).unwrap_or("–".into()), BOLD),
    ]];
    rows.extend(point.premises.bounds_on(loss).into_iter().filter_map(rung));
    let mut lines = painter.columns(rows, width, 2);
    let method = match point.reading(loss).and_then(|reading| reading.se) {
        Some(se) => format!("± {}; ≈ is simulated", rounded(se, 1)),
        None => "exact".into(),
    };
    let has_value = |bound: &(Quantity, f64)| point.reading(bound.0).is_some();
    let sources: Vec<_> = point
        .premises
        .bounds_on(loss)
        .into_iter()
        .filter(has_value)
        .filter_map(|bound| source(bound.0))
        .collect();
    let remarks = if sources.is_empty() || is_tall {
        ""
    } else {
        "; † not Khribch and Alquier's"
    };
    lines[0].push((
        format!("at n = {}, {method}", shortest(point.n() as f64)),
        theme.muted(),
    ));
    let used: u16 = lines[0].iter().map(|span| painter.width(&span.0)).sum();
    if used + painter.width(remarks) < width {
        lines[0].push((remarks.into(), theme.muted()));
    } else if let Some(remarks) = remarks.strip_prefix("; ") {
        lines.push(vec![(remarks.into(), theme.muted())]);
    }
    if point.is_excess_bound_empty() && loss != Quantity::Hellinger2 {
        lines.extend(painter.hang(("!", theme.doubtful()), 2, EMPTY_BOUND, width));
    }
    lines.extend(assumptions(painter, point, width, is_tall));
    if is_tall {
        lines.extend(
            sources
                .iter()
                .flat_map(|source| painter.wrap(&format!("† {source}"), width, theme.muted())),
        );
        lines.insert(0, Vec::new());
    }
    lines
}

/// Those that fail come first, in case there is no room for all.
fn assumptions(painter: &Painter, point: &Point, width: u16, is_tall: bool) -> Vec<Spans> {
    let theme = painter.theme;
    let (holding, others): (Vec<_>, Vec<_>) = point
        .assumptions()
        .into_iter()
        .partition(|assumption| assumption.status == Status::Holds);
    let explained = others.iter().chain(holding.iter().filter(|_| is_tall));
    let explained = explained.flat_map(|assumption| {
        let mark = match assumption.status {
            Status::Holds => ("✓", theme.good()),
            Status::Fails => ("✗", theme.bad()),
            Status::Unknown => ("?", theme.doubtful()),
        };
        let mut text = Quantity::with_labels(&assumption.to_string());
        if assumption.status == Status::Fails {
            text += ". No finite bound above needs it";
        }
        painter.hang(mark, 2, &text, width)
    });
    let named = holding.iter().filter(|_| !is_tall);
    let named = named.map(|held| vec![("✓ ".into(), theme.good()), (held.name.into(), PLAIN)]);
    explained.chain(painter.flow(named, width)).collect()
}
