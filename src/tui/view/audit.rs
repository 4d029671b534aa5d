//! The Audit view: every result at the cursor's n, and the details of the selected one.

use super::painter::{BOLD, PLAIN, Painter, Spans, first_visible, part, split_rows};
use super::sidebar;
use crate::numerics::text::shortest;
use crate::theory::{Finding, Verdict};
use crate::tui::drawn::{Hit, Pane};
use crate::tui::state::State;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// From this width there is room for the statement and the simulation's own verdict.
const WIDE: u16 = 110;
const DETAIL_ROWS: u16 = 5;

/// The rows that the longest audit takes, with its details.
pub const FULL_HEIGHT: u16 = 17 + DETAIL_ROWS;

pub fn draw(painter: &mut Painter, area: Rect, state: &State) {
    let findings = state.point().map_or(Vec::new(), |point| point.audit());
    // An exact finding comes before the simulated one of the same result.
    let results: Vec<&[Finding]> = findings.chunk_by(|a, b| a.name == b.name).collect();
    let rows = (results.len() as u16 + 3)
        .max(15)
        .min(area.height.saturating_sub(DETAIL_ROWS).max(5));
    let (boxed, below) = split_rows(area, rows);
    let title = format!(
        "Every result at n = {}",
        shortest(state.scene.cursor() as f64)
    );
    let inside = painter.frame(boxed, &title, state.focus == Pane::Chart);
    painter.hit(area, Hit::Pane(Pane::Chart));
    painter.drawn.audit_rows = results.len();
    if let Some(refusal) = &state.results.refusal {
        return painter.put_lines(
            inside,
            &painter.wrap(&refusal.to_string(), inside.width, PLAIN),
        );
    }
    let is_wide = inside.width >= WIDE;
    let header = [
        "result",
        "statement",
        "left",
        "right",
        "ratio",
        "verdict",
        "simulated",
    ]
    .map(|text| (text.into(), painter.theme.muted()));
    painter.put_spans(inside, (1, 0), &columns(painter, header, is_wide));
    let list = split_rows(inside, 1).1;
    let selected = state.row.min(results.len().saturating_sub(1));
    let first = first_visible(selected, results.len(), list.height);
    for (row, (at, result)) in (0..list.height).zip(results.iter().enumerate().skip(first)) {
        let (finding, style) = (&result[0], if at == selected { BOLD } else { PLAIN });
        let [left, right, ratio] = finding.side_texts(3).map(|text| (text, style));
        let simulated = result.iter().find(|finding| finding.is_simulated());
        let simulated =
            simulated.map_or((String::new(), PLAIN), |finding| verdict(painter, finding));
        let name = (
            format!(
                "{}{}",
                finding.name,
                if finding.is_simulated() { " ≈" } else { "" }
            ),
            style,
        );
        let cells = [
            name,
            (finding.statement.into(), style),
            left,
            right,
            ratio,
            verdict(painter, finding),
            simulated,
        ];
        painter.put(
            list,
            (0, row),
            if at == selected { "▸" } else { "" },
            painter.theme.accent(),
        );
        painter.put_spans(list, (1, row), &columns(painter, cells, is_wide));
        painter.hit(part(list, 0, row, list.width, 1), Hit::AuditRow(at));
    }
    let more = sidebar::more_below(first, results.len(), list.height);
    let hints = more
        .into_iter()
        .chain(["≈ simulated   f: refute the conjecture".into()]);
    painter.footnote(boxed, &hints.collect::<Vec<_>>().join("   "));
    if let Some(result) = results.get(selected) {
        let below = part(below, 1, 0, below.width, below.height);
        painter.put_lines(below, &details(painter, result, below.width));
    }
}

fn columns(painter: &Painter, cells: [(String, Style); 7], is_wide: bool) -> Spans {
    let widths = if is_wide {
        [23, 42, 10, 10, 8, 16, 14]
    } else {
        [20, 0, 8, 8, 6, 10, 0]
    };
    let shown = cells
        .into_iter()
        .zip(widths)
        .filter(|(_, width)| *width > 0);
    let fitted = |((text, style), width): ((String, Style), u16)| {
        let text = if text == "not applicable" && !is_wide {
            "n/a".into()
        } else {
            text
        };
        (painter.padded(&format!("{text} "), width), style)
    };
    shown.map(fitted).collect()
}

fn verdict(painter: &Painter, finding: &Finding) -> (String, Style) {
    let style = match finding.verdict {
        Verdict::Holds => painter.theme.good(),
        Verdict::Violated => painter.theme.bad(),
        Verdict::Unresolved => painter.theme.doubtful(),
        Verdict::NotApplicable => painter.theme.muted(),
    };
    (finding.verdict.name().into(), style)
}

fn details(painter: &Painter, result: &[Finding], width: u16) -> Vec<Spans> {
    let finding = &result[0];
    let mut lines = painter.wrap(finding.statement, width, BOLD);
    let assumptions = match finding.assumption_text() {
        _ if !finding.is_theorem => "False in general, though it can happen to hold".into(),
        text if text.is_empty() => "It needs no assumption".into(),
        text => text,
    };
    let remark =
        Some(finding.remark()).filter(|remark| !assumptions.contains(remark) && finding.is_theorem);
    let simulated = result
        .iter()
        .find_map(|finding| Some((finding.margin?, finding.verdict)));
    let simulated = simulated.map(|(margin, verdict)| {
        format!(
            "Simulated, right − left is {}: {}",
            margin.text(3),
            verdict.name()
        )
    });
    for text in [
        Some(assumptions),
        remark.map(|remark| format!("Note: {remark}")),
        simulated,
    ]
    .into_iter()
    .flatten()
    {
        lines.extend(painter.wrap(&(text + "."), width, PLAIN));
    }
    lines
}
