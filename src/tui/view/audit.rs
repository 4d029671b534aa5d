//! The Audit view: every result at the cursor's n, and the details of the selected one.

use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible, part, split_rows};
use super::sidebar;
use crate::contract::Quantity;
use crate::numerics::text::shortest;
use crate::theory::{Finding, Point, Verdict};
use crate::tui::drawn::{Hit, Pane};
use crate::tui::state::State;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// From this width there is room for the statement and the simulation's own verdict.
const WIDE: u16 = 120;
const LONGEST_NAME: usize = 26;
const DETAIL_ROWS: u16 = 4;

/// The rows that the longest audit takes, with its details.
pub const FULL_HEIGHT: u16 = 24 + DETAIL_ROWS;

/// The table is right of `indent`, and the details below both. Returns the table's rows.
pub fn draw(painter: &mut Painter, area: Rect, indent: u16, state: &State) -> u16 {
    let findings = state.point().map_or(Vec::new(), Point::audit);
    let claims = state.point().into_iter().flat_map(|point| {
        let claims = state.scene.scenario.claims.iter();
        claims.map(|claim| point.audit_claim(claim))
    });
    let claims = Vec::from_iter(claims);
    // An exact finding comes before the simulated one of the same result.
    let results = findings.chunk_by(|a, b| a.name == b.name);
    let results = Vec::from_iter(claims.iter().map(Vec::as_slice).chain(results));
    let rows = (results.len() as u16 + 3)
        .max(15)
        .min(area.height.saturating_sub(DETAIL_ROWS).max(5));
    let (table, below) = split_rows(area, rows);
    let (table, muted) = (
        part(table, indent, 0, table.width, rows),
        painter.theme.muted(),
    );
    let title = format!(
        "Every result at n = {}",
        shortest(state.scene.cursor() as f64)
    );
    painter.heading(table, &title, state.focus == Pane::Chart);
    painter.hit(table, Hit::Pane(Pane::Chart));
    painter.drawn.audit_rows = results.len();
    let list = split_rows(table, 2).1;
    if let Some(refusal) = &state.results.refusal {
        painter.put_lines(list, &painter.wrap(&refusal.to_string(), list.width, PLAIN));
        return table.height;
    }
    let selected = state.row.min(results.len().saturating_sub(1));
    let header = [
        "result",
        "statement",
        "left",
        "right",
        "ratio",
        "verdict",
        "simulated",
    ];
    let header = header.map(|text| (text.into(), muted)).into();
    let row = |(at, result): (usize, &&[Finding])| {
        cells(painter, result, if at == selected { BOLD } else { PLAIN })
    };
    let mut lines: Vec<Spans> = [header]
        .into_iter()
        .chain(results.iter().enumerate().map(row))
        .collect();
    for line in lines.iter_mut().filter(|_| table.width < WIDE) {
        *line = [0, 2, 3, 5].map(|column| line[column].clone()).into();
    }
    let lines = painter.columns(lines, table.width.saturating_sub(1), 6);
    painter.put_spans(table, (1, 1), &lines[0]);
    let first = first_visible(selected, results.len(), list.height);
    for (row, (at, line)) in (0..list.height).zip(lines[1..].iter().enumerate().skip(first)) {
        painter.put(
            list,
            (0, row),
            if at == selected { "▸" } else { "" },
            painter.theme.accent(),
        );
        painter.put_spans(list, (1, row), line);
        painter.hit(part(list, 0, row, list.width, 1), Hit::AuditRow(at));
    }
    let has_simulated = results.iter().any(|result| result[0].is_simulated());
    let hints = [
        has_simulated.then(|| "≈ simulated".into()),
        sidebar::more_below(first, results.len(), list.height),
    ];
    painter.put_right(
        table,
        0,
        &(hints.into_iter().flatten().collect::<Vec<_>>().join("   ") + " "),
        muted,
    );
    if let Some(result) = results.get(selected) {
        let below = part(below, 1, 0, below.width.saturating_sub(2), below.height);
        painter.put_lines(below, &details(painter, result, below.width));
    }
    table.height
}

fn cells(painter: &Painter, result: &[Finding], style: Style) -> Spans {
    let finding = &result[0];
    let name = format!(
        "{}{}",
        shortened(finding.title()),
        if finding.is_simulated() { " ≈" } else { "" }
    );
    let statement = Quantity::with_labels(finding.statement);
    let statement = if finding.is_users {
        shortened(&statement)
    } else {
        statement
    };
    let texts = [name, statement].into_iter().chain(finding.side_texts(3));
    let simulated = result.iter().find(|finding| finding.is_simulated());
    let simulated = simulated.map_or((String::new(), PLAIN), |finding| verdict(painter, finding));
    texts
        .map(|text| (text, style))
        .chain([verdict(painter, finding), simulated])
        .collect()
}

/// A long claim would push the verdicts off the screen. The details have all of it.
fn shortened(text: &str) -> String {
    match text.chars().count() > LONGEST_NAME {
        true => format!("{text:.0$}…", LONGEST_NAME - 1),
        false => text.into(),
    }
}

/// Only a theorem that holds is green.
fn verdict(painter: &Painter, finding: &Finding) -> (String, Style) {
    let style = match finding.verdict {
        Verdict::Holds if finding.verdict_text() == Verdict::Holds.name() => painter.theme.good(),
        Verdict::Holds if finding.is_empty => painter.theme.doubtful(),
        Verdict::Violated => painter.theme.bad(),
        Verdict::Unresolved => painter.theme.doubtful(),
        Verdict::Holds | Verdict::NotApplicable => painter.theme.muted(),
    };
    (finding.verdict_text().into(), style)
}

fn details(painter: &Painter, result: &[Finding], width: u16) -> Vec<Spans> {
    let finding = &result[0];
    let assumptions = match finding.assumption_text() {
        _ if finding.is_users => "It is your claim, and f hunts for a counterexample".into(),
        _ if !finding.is_theorem => "It is false in general, even where it is not refuted".into(),
        text if text.is_empty() => "It needs no assumption".into(),
        text => text,
    };
    let remark = Some(finding.remark())
        .filter(|remark| !assumptions.contains(remark) && (finding.is_theorem || finding.is_users));
    let simulated = result.iter().find_map(|finding| {
        Some(format!(
            "Simulated, right − left is {}: {}",
            finding.margin?.text(3),
            finding.verdict_text()
        ))
    });
    let mut lines = painter.wrap(&Quantity::with_labels(finding.statement), width, BOLD);
    for text in [
        remark.map(|remark| format!("Note: {remark}")),
        Some(assumptions),
        simulated,
    ]
    .into_iter()
    .flatten()
    {
        lines.extend(painter.wrap(&(Quantity::with_labels(&text) + "."), width, PLAIN));
    }
    lines
}
