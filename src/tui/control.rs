//! A row of the parameter pane, which sets something from text.

use crate::contract::{InputError, Parameter, printable};
use crate::numerics::text::{rounded, shortest};
use crate::scene::{Scene, ViewSettings, opening_loss};
use crate::simulation::{Scenario, Sizes, parse_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Scenario,
    ViewSettings,
    LeastN,
    GreatestN,
}

#[derive(Clone, Debug)]
pub(super) enum Options {
    Slider {
        stops: Vec<f64>,
        value: f64,
    },
    /// The names that can be typed, and the current one.
    Names(Vec<String>, String),
    Counter(u64),
}

/// Where a control stands in the pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    /// Among the few that most people change.
    Main,
    /// Among the rest, but in view, since it is not at its default.
    Changed,
    /// Under "more".
    Folded,
}

#[derive(Clone, Debug)]
pub struct Control {
    pub key: &'static str,
    pub label: &'static str,
    pub summary: String,
    /// The summary, and the values that it takes.
    pub about: String,
    pub rank: Rank,
    pub shown: String,
    /// Whether the value was worked out and not chosen.
    pub is_automatic: bool,
    pub(super) owner: Owner,
    pub(super) options: Options,
}

impl Control {
    pub(super) fn new(
        owner: Owner,
        key: &'static str,
        label: &'static str,
        about: &str,
        shown: String,
        options: Options,
    ) -> Self {
        Self {
            key,
            label,
            summary: about.into(),
            about: about.into(),
            rank: Rank::Folded,
            shown,
            is_automatic: false,
            owner,
            options,
        }
    }

    pub(super) fn slider(owner: Owner, parameter: &Parameter, value: Option<f64>) -> Self {
        let unset = parameter
            .automatic
            .map_or(String::new(), |meaning| format!(" Unset: {meaning}."));
        let about = format!(
            "{}{unset} It is {}.",
            parameter.about,
            parameter.range_text()
        );
        let shown = value.map_or("–".into(), |value| rounded(value, 12));
        let options = Options::Slider {
            stops: parameter.stops(),
            value: value.unwrap_or(parameter.default),
        };
        Self {
            is_automatic: value.is_none(),
            summary: parameter.about.into(),
            ..Self::new(
                owner,
                parameter.name,
                parameter.symbol,
                &about,
                shown,
                options,
            )
        }
    }

    /// A choice among `names`. The `current` one has a name to type and a label to show.
    pub(super) fn names(
        owner: Owner,
        key: &'static str,
        about: &str,
        current: (&str, &str),
        names: Vec<&str>,
    ) -> Self {
        Self {
            about: format!("{about} Type one of {}.", printable(&names.join(", "))),
            ..Self::new(
                owner,
                key,
                key,
                about,
                current.1.into(),
                Options::Names(
                    names.iter().map(|&name| name.into()).collect(),
                    current.0.into(),
                ),
            )
        }
    }

    pub(super) fn size(
        owner: Owner,
        key: &'static str,
        label: &'static str,
        about: &str,
        value: u64,
        stops: Vec<u64>,
    ) -> Self {
        let options = Options::Slider {
            stops: stops.into_iter().map(|n| n as f64).collect(),
            value: value as f64,
        };
        Self::new(owner, key, label, about, shortest(value as f64), options)
    }

    /// Where its slider's knob is, from 0 to 1; None if it has no slider.
    pub fn position(&self) -> Option<f64> {
        let Options::Slider { stops, value } = &self.options else {
            return None;
        };
        let below = stops.iter().filter(|&stop| stop < value).count();
        Some((below as f64 / (stops.len().max(2) - 1) as f64).min(1.0))
    }

    /// The value one step away, as text; None at the slider's end.
    pub fn stepped(&self, direction: isize) -> Option<String> {
        match &self.options {
            Options::Slider { stops, value } if direction > 0 => stops
                .iter()
                .find(|&stop| stop > value)
                .copied()
                .map(shortest),
            Options::Slider { stops, value } => stops
                .iter()
                .rfind(|&stop| stop < value)
                .copied()
                .map(shortest),
            Options::Names(names, current) => {
                let at = names.iter().position(|name| name == current).unwrap_or(0) as isize;
                Some(
                    names[(at + direction).checked_rem_euclid(names.len() as isize)? as usize]
                        .clone(),
                )
            }
            Options::Counter(count) => count
                .checked_add_signed(direction as i64)
                .map(|count| count.to_string()),
        }
    }

    /// The value at a position of its slider, as text.
    pub fn dragged(&self, position: f64) -> Option<String> {
        let Options::Slider { stops, .. } = &self.options else {
            return None;
        };
        stops
            .get((position * (stops.len() - 1) as f64).round() as usize)
            .copied()
            .map(shortest)
    }

    /// Its default, as text.
    pub fn default_text(&self, scene: &Scene) -> String {
        let defaults = Scenario::of(scene.scenario.model.clone());
        let settings = defaults
            .run_settings()
            .into_iter()
            .chain(ViewSettings::default().settings());
        match (self.owner, self.key) {
            (Owner::LeastN, _) => defaults.sizes.ends().0.to_string(),
            (Owner::GreatestN, _) => defaults.sizes.ends().1.to_string(),
            (_, "loss") => opening_loss(&scene.scenario).name().into(),
            _ => settings
                .into_iter()
                .find(|pair| pair.0 == self.key)
                .map_or("auto".into(), |pair| pair.1),
        }
    }

    /// The scene with this control set to `text`, if that is valid.
    pub fn applied(&self, scene: &Scene, text: &str) -> Result<Scene, InputError> {
        let mut next = scene.clone();
        let (low, high) = scene.scenario.sizes.ends();
        match self.owner {
            Owner::Scenario => next.scenario.assign(self.key, text)?,
            Owner::ViewSettings => next.view.assign(self.key, text, &scene.scenario)?,
            Owner::LeastN => next.scenario.sizes = Sizes::range(parse_size(text)?, high)?,
            Owner::GreatestN => next.scenario.sizes = Sizes::range(low, parse_size(text)?)?,
        }
        if self.key == "estimator" && scene.scenario.loss == opening_loss(&scene.scenario) {
            next.scenario.loss = opening_loss(&next.scenario);
        }
        next.validate()?;
        Ok(next)
    }
}
