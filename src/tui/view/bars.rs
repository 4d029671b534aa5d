//! The bars across the screen: the views and the footer.

use super::painter::{BOLD, PLAIN, Painter, part};
use crate::numerics::text::{grouped, rounded};
use crate::scene::{Chart, View};
use crate::theory::Point;
use crate::tui::drawn::{self, Hit, Pane};
use crate::tui::job::{LANES, Lane};
use crate::tui::keys::{Action, BINDINGS, Binding};
use crate::tui::playback::is_over;
use crate::tui::state::State;
use ratatui::layout::Rect;

/// Under this width the tabs of the main story and the others take turns.
const ALL_TABS: u16 = 110;

pub fn draw_views(painter: &mut Painter, area: Rect, state: &State) {
    let current = state.scene.chart().view();
    let has_data = state.scene.scenario.source.is_some() || current == View::Data;
    let last = if has_data { View::Data } else { View::Audit };
    let views = View::ALL.into_iter().filter(|&view| view <= last);
    let tab = |view: View| {
        let title = if area.width >= 66 || view == current {
            view.title()
        } else {
            ""
        };
        (format!("{} {title}", view as usize), view)
    };
    let tabs: Vec<_> = match area.width {
        ALL_TABS.. => views.map(tab).collect(),
        _ if current < View::Map => {
            let main = views.filter(|&view| view < View::Map || view == View::Data);
            let mut tabs = Vec::from_iter(main.map(tab));
            tabs.insert(View::Map as usize, ("5-7 more".into(), View::Map));
            tabs
        }
        _ => {
            let others = views.filter(|&view| view >= View::Map).map(tab);
            [("0-4 main".into(), View::Rates)]
                .into_iter()
                .chain(others)
                .collect()
        }
    };
    let mut column = if area.width >= 90 {
        painter.put(area, (1, 0), "mib-tui", BOLD) + 2
    } else {
        0
    };
    for (name, view) in tabs {
        let (mark, style) = if view == current {
            ("▸", painter.theme.accent())
        } else {
            (" ", painter.theme.muted())
        };
        let start = column;
        column = painter.put(
            area,
            (start, 0),
            &format!("{mark}{} ", name.trim_end()),
            style,
        );
        let hit = Hit::Action(Action::View, view as isize);
        painter.hit(part(area, start, 0, column - start, 1), hit);
    }
}

/// What a key would do just now, in a word or two.
fn hint(binding: &Binding, state: &State) -> &'static str {
    let (chart, has_all) = (state.scene.chart(), state.scene.view.has_all_curves);
    match (binding.action, chart, state.focus) {
        (Action::AllCurves, Chart::Rates, _) if has_all => "no bounds",
        (Action::AllCurves, Chart::Rates, _) => "add bounds",
        (Action::AllCurves, ..) if has_all => "less",
        (Action::AllCurves, ..) if chart.view() == View::Bound => "workings",
        (Action::TimesN, ..) if state.is_times_n() => "log axes",
        (Action::Close, ..) => "leave",
        (Action::Play, Chart::Watch, _) if state.playback.is_playing => "pause",
        (Action::Play, Chart::Watch, _) if is_over(&state.scene) => "replay",
        (Action::Cursor, Chart::Watch, _) => "step",
        (Action::Cursor, ..) | (Action::Change, _, Pane::Chart) => "move n",
        (Action::Select, _, Pane::Models) => "model",
        (Action::Select, _, Pane::Chart) => "row",
        (Action::Type, _, Pane::Models) => "choose",
        (Action::Type, Chart::Map, Pane::Chart) => "adopt",
        _ => binding.hint,
    }
}

/// The keys that matter here, the most important first.
fn offered(state: &State, has_extras: bool) -> Vec<Action> {
    use crate::scene::{Chart, View};
    use Action::*;
    let chart = state.scene.chart();
    let only_if = |is_wanted: bool, action| is_wanted.then_some(action);
    if state.tour.is_some() {
        let play = only_if(chart == Chart::Watch, Play);
        let is_exercise = state.tour.iter().any(|tour| !tour.stop().answer.is_empty());
        return only_if(is_exercise, Answer)
            .into_iter()
            .chain([Scene, Scenes, Close, Help])
            .chain(play)
            .chain([Change, Quit])
            .collect();
    }
    let of_focus: &[Action] = match (state.focus, chart) {
        (drawn::Pane::Models, _) => &[Select, Type, Pane],
        (drawn::Pane::Parameters, _) => &[Change],
        (drawn::Pane::Chart, Chart::Map) => &[Change, Select, Type],
        (drawn::Pane::Chart, Chart::Audit) => &[Change, Select],
        (drawn::Pane::Chart, _) => &[Change, Pane],
    };
    let view = chart.view();
    let is_at_one_n = !matches!(view, View::Rates | View::Divergences | View::Data);
    let of_view = [
        only_if(matches!(view, View::Watch | View::Posterior), Play),
        only_if(is_at_one_n && state.focus != drawn::Pane::Chart, Cursor),
        only_if(view == View::Audit, Counterexample),
        only_if(view == View::Data, Export),
        only_if(view == View::Rates, Watch),
        only_if(view == View::Rates, Tour),
        only_if(has_extras || chart == Chart::Rates, AllCurves),
        only_if(view == View::Rates, TimesN),
        only_if(view != View::Watch, Watch),
        Some(Tour),
        only_if(state.focus == drawn::Pane::Parameters, Select),
        only_if(
            view == View::Rates && state.focus != drawn::Pane::Chart,
            Cursor,
        ),
    ];
    let first = [Help, Quit].into_iter().chain(of_focus.iter().copied());
    let rest = [Pane, Export, Estimator, Undo, Save];
    let mut actions = Vec::new();
    for action in first.chain(of_view.into_iter().flatten()).chain(rest) {
        if !actions.contains(&action) {
            actions.push(action);
        }
    }
    actions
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
    let animation = &state.results.animation;
    let is_watching = state.scene.chart() == Chart::Watch && animation.refusal.is_none();
    let progress = match LANES.iter().any(|&lane| state.results.is_busy(lane)) {
        _ if state.playback.is_playing => "playing".into(),
        _ if is_watching && !is_over(&state.scene) => "paused".into(),
        _ if state.is_paused && !is_watching => "paused".into(),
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
    match is_wide && replicates > 0 && !is_watching {
        true => format!("{} datasets{error}  {progress} ", grouped(replicates)),
        false => format!("{progress:>6} "),
    }
}
