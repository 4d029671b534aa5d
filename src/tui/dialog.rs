//! What opens over the screen and takes the keys.

use super::keys::{Action, action_of};
use super::state::State;
use super::update::{Effect, FileKind};
use crossterm::event::{Event, KeyCode, KeyEvent};
use std::path::PathBuf;
use std::time::Instant;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

const PAGE: isize = 10;

pub enum Dialog {
    Help {
        scroll: usize,
    },
    Command,
    /// Each curve's key and label.
    Curves {
        curves: Vec<(String, String)>,
        selected: usize,
    },
    Prompt {
        question: Question,
        input: Input,
        suggestion: String,
    },
    Replace {
        file: FileKind,
        path: PathBuf,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// For the control with this key.
    Value(&'static str),
    Write(FileKind),
    Open,
}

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
        let hidden = self
            .scene
            .look
            .hide
            .iter()
            .map(|key| (key.clone(), crate::model::printable(key)));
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
            (_, Some((Action::Quit, _))) => return Some(Effect::Quit),
            (Dialog::Replace { file, path }, _) => {
                let write = Effect::Write {
                    file: *file,
                    path: path.clone(),
                    may_replace: true,
                };
                return matches!(key.code, KeyCode::Char('y' | 'Y')).then_some(write);
            }
            (Dialog::Command, _) | (_, Some((Action::Help | Action::Curves, _))) => return None,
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
            _ => {}
        }
        self.dialog = Some(dialog);
        None
    }

    pub fn toggle_curve(&mut self, key: &str) {
        let mut scene = self.scene.clone();
        match scene.look.hide.iter().position(|hidden| hidden == key) {
            Some(at) => _ = scene.look.hide.remove(at),
            None => scene.look.hide.push(key.into()),
        }
        self.commit(scene);
    }

    fn submit(&mut self, question: Question, text: &str, now: Instant) -> Option<Effect> {
        let in_home = text
            .strip_prefix("~/")
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or(text.into());
        match question {
            Question::Write(file) => Some(Effect::Write {
                file,
                path,
                may_replace: false,
            }),
            Question::Open => Some(Effect::Open(path)),
            Question::Value(key) => {
                self.set(&self.control(key)?, text, now);
                self.steady_until = None;
                None
            }
        }
    }
}
