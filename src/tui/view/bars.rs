//! The bars across the screen: the views, the tour, and the footer.

use super::painter::{BOLD, PLAIN, Painter, Spans, part};
use crate::numerics::text::{grouped, rounded};
use crate::scene::{self, View};
use crate::theory::Point;
use crate::tui::drawn::Hit;
use crate::tui::job::{LANES, Lane};
use crate::tui::keys::{Action, BINDINGS};
use crate::tui::state::{State, Tour};
use ratatui::layout::Rect;
use ratatui::style::Modifier;

pub fn draw_views(painter: &mut Painter, area: Rect, state: &State) {
    let current = state.scene.chart().view();
    let mut column = if area.width >= 90 {
        painter.put(area, (1, 0), "mib-tui", BOLD) + 2
    } else {
        0
    };
    for (at, view) in View::ALL.into_iter().enumerate() {
        let is_current = view == current;
        let title = if area.width >= 77 || is_current {
            format!(" {} ", view.title())
        } else {
            " ".into()
        };
        let (mark, styles) = match is_current {
            true => (
                "▸",
                [painter.theme.accent().add_modifier(Modifier::REVERSED); 2],
            ),
            false => (" ", [painter.theme.muted(), PLAIN]),
        };
        let (start, digit) = (column, format!("{mark}{}", at + 1));
        column = painter.put_spans(area, (column, 0), &[(digit, styles[0]), (title, styles[1])]);
        painter.hit(
            part(area, start, 0, column - start, 1),
            Hit::Action(Action::View, at as isize),
        );
    }
}

pub fn tour_lines(painter: &Painter, tour: &Tour, width: u16) -> Vec<Spans> {
    let stop = &tour.stops[tour.at];
    let parts = [
        (&stop.text, PLAIN),
        (&stop.suggestion, painter.theme.doubtful()),
    ]
    .into_iter();
    parts
        .filter(|part| !part.0.is_empty())
        .flat_map(|(text, style)| painter.wrap(text, width, style))
        .collect()
}

pub fn draw_tour(painter: &mut Painter, area: Rect, tour: &Tour, lines: &[Spans]) {
    let title = format!(
        "{}/{}  {}",
        tour.at + 1,
        tour.stops.len(),
        tour.stops[tour.at].title
    );
    let inside = painter.frame(area, &title, false);
    painter.put_lines(part(inside, 1, 0, inside.width, inside.height), lines);
    painter.footnote(area, ", back   . next   esc leave");
    painter.hit(area, Hit::Action(Action::Scene, 1));
}

pub fn draw_footer(painter: &mut Painter, area: Rect, state: &State) {
    use Action::*;
    let status = status(state);
    painter.put_right(area, 0, &status, painter.theme.muted());
    let special = match state.scene.chart().view() {
        scene::View::Rates => TimesN,
        scene::View::Posterior => Play,
        scene::View::Audit => Counterexample,
        _ => Cursor,
    };
    let tour = if state.tour.is_some() {
        Scene
    } else {
        Action::Tour
    };
    // In order of importance; those that fit are shown in the order of the key table.
    let wanted = [
        Help, Quit, Change, tour, special, Select, Pane, Type, Export, Loss, Estimator, Ghost,
        Curves, Undo, Save,
    ];
    let mut room = area.width.saturating_sub(painter.width(&status));
    let mut shown = Vec::new();
    for binding in wanted
        .iter()
        .filter_map(|&action| BINDINGS.iter().find(|binding| binding.action == action))
    {
        let width = painter.width(binding.label) + painter.width(binding.hint) + 3;
        let Some(left) = room.checked_sub(width) else {
            break;
        };
        room = left;
        shown.push(binding.action);
    }
    let mut column = 1;
    for binding in BINDINGS
        .iter()
        .filter(|binding| shown.contains(&binding.action))
    {
        let spans = [
            (binding.label.into(), painter.theme.accent()),
            (format!(" {}", binding.hint), painter.theme.muted()),
        ];
        let end = painter.put_spans(area, (column, 0), &spans);
        painter.hit(
            part(area, column, 0, end - column, 1),
            Hit::Action(binding.action, 1),
        );
        column = end + 2;
    }
}

/// How far the simulation has come: all replicates, and the worst relative error of the loss.
fn status(state: &State) -> String {
    const STEPS: usize = 4;
    let (curve, scenario) = (&state.results.curve, &state.scene.scenario);
    let replicates: u64 = curve.points().map(Point::replicates).sum();
    let errors = curve
        .points()
        .filter_map(|point| point.simulated(scenario.loss));
    let worst = errors
        .map(|loss| loss.se / loss.value.abs())
        .filter(|error| error.is_finite())
        .reduce(f64::max);
    let error = worst.map_or(String::new(), |error| {
        format!(" ±{}%", rounded(100.0 * error, 1))
    });
    let progress = match LANES.iter().any(|&lane| state.results.is_busy(lane)) {
        _ if state.is_paused => "paused".into(),
        false => "✓".into(),
        true => {
            let share = if state.results.is_busy(Lane::Curve) {
                curve.progress(scenario.sizes.values().len())
            } else {
                1.0
            };
            let full = ((share * STEPS as f64) as usize).min(STEPS - 1);
            "▰".repeat(full) + &"▱".repeat(STEPS - full)
        }
    };
    format!("{progress} {} reps{error} ", grouped(replicates))
}
