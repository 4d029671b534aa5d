//! One table of keys drives dispatch, the footer and the help.

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Watch,
    Change,
    Select,
    Type,
    Restore,
    Pane,
    View,
    Chart,
    Cursor,
    TimesN,
    Loss,
    Estimator,
    Play,
    Pause,
    Seed,
    AllCurves,
    Quantiles,
    Curves,
    Ghost,
    Lock,
    Formula,
    Counterexample,
    Undo,
    Reset,
    Export,
    CancelWrite,
    Save,
    Open,
    Edit,
    Command,
    Tour,
    Scene,
    Scenes,
    Answer,
    Theme,
    Pixels,
    Close,
    Help,
    Quit,
}

pub struct Binding {
    pub action: Action,
    /// Each key with its argument: a direction, or the index of a view.
    keys: &'static [(KeyCode, isize)],
    pub label: &'static str,
    /// A word for the footer.
    pub hint: &'static str,
    pub help: &'static str,
}

const fn bind(
    action: Action,
    keys: &'static [(KeyCode, isize)],
    label: &'static str,
    hint: &'static str,
    help: &'static str,
) -> Binding {
    Binding {
        action,
        keys,
        label,
        hint,
        help,
    }
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    bind(Action::Watch, &[(Char('0'), 0)], "0", "watch", "Watch a dozen datasets grow, and their posteriors converge."),
    bind(Action::Change, &[(Left, -1), (Right, 1), (Char('h'), -1), (Char('l'), 1)], "←→", "change",
        "Change the selected value; on the chart, move the cursor. Also h and l."),
    bind(Action::Select, &[(Up, -1), (Down, 1), (Char('k'), -1), (Char('j'), 1)], "↑↓", "select",
        "Select a row. Also k and j."),
    bind(Action::Type, &[(Enter, 0)], "enter", "type", "Type a value, open a scenario, or adopt the map's cell."),
    bind(Action::Restore, &[(Backspace, 0), (Delete, 0)], "delete", "default", "Give the selected value its default."),
    bind(Action::Pane, &[(Tab, 1), (BackTab, -1)], "tab", "pane", "Move between the models, the parameters and the chart."),
    bind(Action::View, &[(Char('1'), 1), (Char('2'), 2), (Char('3'), 3), (Char('4'), 4), (Char('5'), 5),
        (Char('6'), 6), (Char('7'), 7), (Char('8'), 8)], "1-8", "view", "Choose a view."),
    bind(Action::Chart, &[(Char('v'), 1), (Char('V'), -1)], "v", "chart", "Show the view's next chart."),
    bind(Action::Cursor, &[(Char('['), -1), (Char(']'), 1)], "[ ]", "cursor", "Move the cursor along n."),
    bind(Action::AllCurves, &[(Char('b'), 0)], "b", "more curves", "Add the bounds, or whatever other curves the chart has; or take them away."),
    bind(Action::TimesN, &[(Char('s'), 0)], "s", "times n", "Multiply the rates by n, where the logarithm shows, or go back to log axes."),
    bind(Action::Quantiles, &[(Char('d'), 0)], "d", "band", "In the Rates view, show how the loss is distributed over single datasets."),
    bind(Action::Loss, &[(Char('o'), 1)], "o", "loss", "Plot the next loss."),
    bind(Action::Estimator, &[(Char('e'), 1)], "e", "estimator", "Use the next estimator, on the same datasets."),
    bind(Action::Play, &[(Char(' '), 0)], "space", "play", "In Watch, pause or replay. In the Posterior view, draw dataset after dataset. Elsewhere, pause."),
    bind(Action::Pause, &[(Char('p'), 0)], "p", "pause", "Pause the simulation, or go on."),
    bind(Action::Seed, &[(Char('n'), 0)], "n", "seed", "Take a new seed."),
    bind(Action::Curves, &[(Char('c'), 0)], "c", "curves", "Hide or show curves."),
    bind(Action::Ghost, &[(Char('g'), 1), (Char('G'), 2)], "g", "ghost",
        "Pin the curves as a ghost to compare with, or remove the ghosts. G pins one more."),
    bind(Action::Lock, &[(Char('a'), 0)], "a", "axes", "Lock the axes, or free them."),
    bind(Action::Formula, &[(Char('='), 0)], "=", "yours", "Type a curve of your own, or a claim to test."),
    bind(Action::Counterexample, &[(Char('f'), 0)], "f", "refute", "Find a counterexample to the selected claim, or else the false conjecture, and jump to it."),
    bind(Action::Undo, &[(Char('u'), 0)], "u", "undo", "Undo a change."),
    bind(Action::Reset, &[(Char('r'), 0)], "r", "reset", "Reset the model to its defaults."),
    bind(Action::Export, &[(Char('x'), 0)], "x", "export", "Export the chart as SVG, PNG, PDF, CSV or pgfplots, and Watch as GIF."),
    bind(Action::CancelWrite, &[(Char('X'), 0)], "X", "cancel", "Cancel an export that is still running."),
    bind(Action::Save, &[(Char('w'), 0)], "w", "save", "Save the scenario as a TOML file."),
    bind(Action::Open, &[(Char('i'), 0)], "i", "open", "Open a scenario, a model file or a table, from the files at hand."),
    bind(Action::Edit, &[(Char('E'), 0)], "E", "edit", "Open the model's file in your $EDITOR. Whenever it is saved, it is reloaded."),
    bind(Action::Command, &[(Char('y'), 0)], "y", "command", "Show the command line for this screen."),
    bind(Action::Tour, &[(Char('t'), 0)], "t", "tour", "Take the guided tour."),
    bind(Action::Scene, &[(Char(','), -1), (Char('.'), 1), (PageUp, -1), (PageDown, 1)], ", .", "scene",
        "The tour's previous and next scene. Also Page Up and Page Down."),
    bind(Action::Scenes, &[(Char('T'), 0)], "T", "index", "Choose a scene of the tour from its index."),
    bind(Action::Answer, &[(Char('A'), 0)], "A", "answer", "Show the answer to a scene's exercise, or hide it again."),
    bind(Action::Theme, &[(Char('m'), 0)], "m", "theme", "Change between dark, light and mono."),
    bind(Action::Pixels, &[(Char('P'), 0)], "P", "pixels", "Draw the charts in pixels, if the terminal can, or in text again."),
    bind(Action::Close, &[(Esc, 0)], "esc", "close", "Close what is open, or leave the tour."),
    bind(Action::Help, &[(Char('?'), 0)], "?", "help", "Show this help."),
    bind(Action::Quit, &[(Char('q'), 0)], "q", "quit",
        if cfg!(unix) { "Quit. Also Ctrl-C; Ctrl-Z suspends." } else { "Quit. Also Ctrl-C." }),
];

/// The help's headings, each with its keys.
#[rustfmt::skip]
pub const TASKS: [(&str, &[Action]); 7] = {
    use Action::*;
    [
        ("Change the model", &[Change, Select, Type, Restore, Pane, Estimator, Loss, Seed, Undo, Reset, Edit]),
        ("Look at it", &[Watch, View, Chart, Cursor, AllCurves, TimesN, Quantiles, Play, Pause]),
        ("Compare", &[Ghost, Lock, Curves]),
        ("Try your own result", &[Formula, Counterexample]),
        ("Keep it", &[Export, CancelWrite, Save, Open, Command]),
        ("Take a tour", &[Tour, Scene, Scenes, Answer]),
        ("The screen", &[Theme, Pixels, Close, Help, Quit]),
    ]
};

pub fn action_of(key: KeyEvent) -> Option<(Action, isize)> {
    // AltGr, which some layouts need for brackets, arrives as both modifiers.
    if key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT) {
        return None;
    }
    BINDINGS.iter().find_map(|binding| {
        binding
            .keys
            .iter()
            .find(|(code, _)| *code == key.code)
            .map(|&(_, argument)| (binding.action, argument))
    })
}

/// Every key in the table.
#[cfg(test)]
pub fn all_keys() -> Vec<KeyCode> {
    BINDINGS
        .iter()
        .flat_map(|binding| binding.keys)
        .map(|key| key.0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_lists_every_key_once() {
        for binding in BINDINGS {
            let listed = TASKS.iter().flat_map(|task| task.1);
            assert_eq!(
                listed.filter(|&&action| action == binding.action).count(),
                1
            );
        }
    }
}
