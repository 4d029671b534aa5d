//! The bars across the screen: the views and the footer.

use super::painter::{BOLD, PLAIN, Painter, part};
use crate::numerics::text::{grouped, rounded};
use crate::scene::{self, Chart, View};
use crate::theory::Point;
use crate::tui::drawn::Hit;
use crate::tui::job::{LANES, Lane};
use crate::tui::keys::{Action, BINDINGS, Binding};
use crate::tui::state::State;
use ratatui::layout::Rect;

pub fn draw_views(painter: &mut Painter, area: Rect, state: &State) {
    let current = state.scene.chart().view();
    let mut column = if area.width >= 90 {
        painter.put(area, (1, 0), "mib-tui", BOLD) + 2
    } else {
        0
    };
    let has_data = state.scene.scenario.source.is_some() || current == View::Data;
    let is_tight = has_data && area.width.saturating_sub(column) < 85;
    for (at, view) in View::ALL
        .into_iter()
        .enumerate()
        .filter(|&(_, view)| has_data || view != View::Data)
    {
        let is_current = view == current;
        let title = if area.width >= 77 || is_current {
            match view {
                View::Information if is_tight => " Info ".into(),
                View::Divergences if is_tight => " Diverg. ".into(),
                _ => format!(" {} ", view.title()),
            }
        } else {
            " ".into()
        };
        let (mark, styles) = match is_current {
            true => ("▸", [painter.theme.accent(); 2]),
            false => (" ", [painter.theme.muted(); 2]),
        };
        let (start, digit) = (column, format!("{mark}{}", at + 1));
        column = painter.put_spans(area, (column, 0), &[(digit, styles[0]), (title, styles[1])]);
        painter.hit(
            part(area, start, 0, column - start, 1),
            Hit::Action(Action::View, at as isize),
        );
    }
}

/// What a key would do just now, in a word or two.
fn hint(binding: &Binding, state: &State) -> &'static str {
    let is_rates = state.scene.chart() == Chart::Rates;
    match (binding.action, state.scene.view.has_all_curves) {
        (Action::AllCurves, false) if is_rates => "add bounds",
        (Action::AllCurves, true) if is_rates => "no bounds",
        (Action::AllCurves, true) => "fewer curves",
        (Action::TimesN, _) if state.is_times_n() => "log axes",
        (Action::Close, _) => "leave",
        _ => binding.hint,
    }
}

/// The keys that matter here, the most important first.
fn offered(state: &State, has_extras: bool) -> Vec<Action> {
    use Action::*;
    if state.tour.is_some() {
        return vec![Scene, Scenes, Close, Help, Change, Quit];
    }
    let special = match state.scene.chart().view() {
        scene::View::Rates => TimesN,
        scene::View::Posterior => Play,
        scene::View::Audit => Counterexample,
        scene::View::Data => Export,
        _ => Cursor,
    };
    let has_more = has_extras || state.scene.chart() == scene::Chart::Rates;
    let first = [Help, Quit, Change, Tour, special]
        .into_iter()
        .chain(has_more.then_some(AllCurves));
    first
        .chain([Select, Pane, Export, Loss, Estimator, Ghost, Undo, Save])
        .collect()
}

/// Draw it after the chart, on which its keys depend.
pub fn draw_footer(painter: &mut Painter, area: Rect, state: &State) {
    let status = status(state, area.width >= 110);
    painter.put_right(area, 0, &status, painter.theme.muted());
    let mut room = area.width.saturating_sub(painter.width(&status));
    let fits = |action: &Action| {
        let binding = BINDINGS.iter().find(|binding| binding.action == *action);
        let width = binding.map_or(0, |binding| {
            painter.width(binding.label) + painter.width(hint(binding, state)) + 3
        });
        room.checked_sub(width).map(|left| room = left).is_some()
    };
    let shown: Vec<_> = offered(state, painter.drawn.has_extras)
        .into_iter()
        .take_while(fits)
        .collect();
    let mut column = 1;
    for binding in BINDINGS
        .iter()
        .filter(|binding| shown.contains(&binding.action))
    {
        let spans = [
            (binding.label.into(), PLAIN),
            (format!(" {}", hint(binding, state)), painter.theme.muted()),
        ];
        let end = painter.put_spans(area, (column, 0), &spans);
        painter.hit(
            part(area, column, 0, end - column, 1),
            Hit::Action(binding.action, 1),
        );
        column = end + 2;
    }
}

/// How far the simulation has come and, on a wide screen, its datasets and the worst relative error of the loss.
fn status(state: &State, is_wide: bool) -> String {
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
        false => "✓ done".into(),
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
    match is_wide && replicates > 0 {
        true => format!("{} datasets{error}  {progress} ", grouped(replicates)),
        false => format!("{progress:>6} "),
    }
}
