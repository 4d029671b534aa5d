//! How an open dialog takes keys.

use super::dialog::{Dialog, Question};
use super::effect::Effect;
use super::keys::{Action, action_of};
use super::picker::typed_path;
use super::state::State;
use crate::simulation::USER_SERIES;
use crossterm::event::{Event, KeyCode, KeyEvent};
use std::time::Instant;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

const PAGE: isize = 10;
/// No path is longer.
const LONGEST_PASTE: usize = 4096;

impl State {
    /// Opens a prompt. Enter alone takes the `suggestion`.
    pub fn ask(&mut self, question: Question, suggestion: &str) {
        self.dialog = Some(Dialog::Prompt {
            question,
            input: Input::default(),
            suggestion: suggestion.into(),
        });
    }

    pub fn curve_list(&self) -> Dialog {
        let series = self
            .main_panel()
            .map_or(Vec::new(), |panel| panel.figure.series);
        let shown = series
            .into_iter()
            .filter(|s| !s.label.is_empty())
            .map(|s| (s.key.to_owned(), s.label));
        let hidden = self.scene.view.hide.iter().map(|key| {
            let mut own = USER_SERIES.iter().zip(&self.scene.scenario.curves);
            let label = match own.find(|pair| pair.0 == key) {
                Some((_, curve)) => curve.name.clone(),
                None => crate::contract::Quantity::with_labels(key).replace('_', " "),
            };
            (key.clone(), label)
        });
        Dialog::Curves {
            curves: shown.chain(hidden).collect(),
            selected: 0,
        }
    }

    /// Gives a key to `dialog`, which stays open only if it is put back.
    pub fn answer(&mut self, mut dialog: Dialog, key: KeyEvent, now: Instant) -> Option<Effect> {
        match (&mut dialog, action_of(key)) {
            (_, Some((Action::Close, _))) => return None,
            (
                Dialog::Prompt {
                    question,
                    input,
                    suggestion,
                },
                Some((Action::Type, _)),
            ) => {
                let text = Some(input.value().trim())
                    .filter(|text| !text.is_empty())
                    .unwrap_or(suggestion);
                return if text.is_empty() {
                    None
                } else {
                    self.submit(*question, text, now)
                };
            }
            (Dialog::Prompt { input, .. }, _) => _ = input.handle_event(&Event::Key(key)),
            (Dialog::Open(picker), _) => match key.code {
                KeyCode::Enter if picker.selected.is_none() && picker.input.value().is_empty() => {
                    return None;
                }
                KeyCode::Enter => {
                    if let Some(effect) = picker.accept() {
                        return Some(effect);
                    }
                }
                KeyCode::Up => picker.select(-1),
                KeyCode::Down => picker.select(1),
                KeyCode::Tab => picker.complete(),
                _ => _ = picker.edit().handle_event(&Event::Key(key)),
            },
            (Dialog::Leave, Some((Action::Quit, _))) => {
                self.dialog = Some(dialog);
                return Some(Effect::Quit);
            }
            (_, Some((Action::Quit, _))) => return Some(Effect::Quit),
            (Dialog::Replace { file, path }, _) => {
                let write = Effect::Write {
                    file: *file,
                    path: path.clone(),
                    may_replace: true,
                };
                return matches!(key.code, KeyCode::Char('y' | 'Y')).then_some(write);
            }
            (Dialog::Command | Dialog::Leave, _)
            | (_, Some((Action::Help | Action::Curves | Action::Scenes, _))) => return None,
            (Dialog::Help { scroll }, Some((action, direction))) => {
                let lines = match action {
                    Action::Select => direction,
                    Action::Scene | Action::Change => direction * PAGE,
                    Action::Play => PAGE,
                    _ => 0,
                };
                *scroll = scroll
                    .saturating_add_signed(lines)
                    .min(self.drawn.help_scroll);
            }
            (Dialog::Curves { curves, selected }, Some((Action::Select, direction))) => {
                *selected = selected
                    .saturating_add_signed(direction)
                    .min(curves.len().saturating_sub(1));
            }
            (
                Dialog::Curves { curves, selected },
                Some((Action::Type | Action::Play | Action::Change, _)),
            ) => {
                curves
                    .get(*selected)
                    .inspect(|curve| self.toggle_curve(&curve.0));
            }
            (Dialog::Scenes { selected }, Some((Action::Select | Action::Scene, direction))) => {
                let last = self.tour.as_ref()?.stops.len() - 1;
                *selected = selected.saturating_add_signed(direction).min(last);
            }
            (Dialog::Scenes { selected }, Some((Action::Type, _))) => {
                self.turn_page(*selected as isize - self.tour.as_ref()?.at as isize);
                return None;
            }
            _ => {}
        }
        self.dialog = Some(dialog);
        None
    }

    /// Pasted text goes to an open field, and is never taken for keys.
    pub fn paste(&mut self, text: &str) {
        let input = match &mut self.dialog {
            _ if text.len() > LONGEST_PASTE => {
                return self.complain("The pasted text is too long.");
            }
            Some(Dialog::Prompt { input, .. }) => input,
            Some(Dialog::Open(picker)) => picker.edit(),
            _ => return self.inform("No field is open, so the pasted text is ignored."),
        };
        for character in text.trim_matches(['\r', '\n']).chars() {
            input.handle(InputRequest::InsertChar(character));
        }
    }

    pub fn toggle_curve(&mut self, key: &str) {
        let mut scene = self.scene.clone();
        match scene.view.hide.iter().position(|hidden| hidden == key) {
            Some(at) => _ = scene.view.hide.remove(at),
            None => scene.view.hide.push(key.into()),
        }
        self.commit(scene);
    }

    fn submit(&mut self, question: Question, text: &str, now: Instant) -> Option<Effect> {
        match question {
            Question::Write(file) => Some(Effect::Write {
                file,
                path: typed_path(text),
                may_replace: false,
            }),
            Question::Formula => {
                self.add_formula(text);
                None
            }
            Question::Value(key) => {
                self.set(&self.control(key)?, text, now);
                self.steady_until = None;
                None
            }
        }
    }
}
