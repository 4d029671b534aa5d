//! The dialog of `i`: a path as it is typed, and the files at hand that it could become.
//! For a table it goes on to offer the columns, of which one is to be predicted.

use super::effect::Effect;
use std::path::PathBuf;
use tui_input::Input;

/// A file, a folder or a preset.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// A folder's ends with a slash.
    pub name: String,
    pub about: &'static str,
}

#[derive(Default)]
pub struct Picker {
    pub input: Input,
    /// The folder that `offers` lists, as it was typed.
    listed: Option<String>,
    offers: Vec<Offer>,
    /// Among the matches. Until one is selected, Enter takes the text as it stands.
    pub selected: Option<usize>,
    /// The table whose columns are the offers.
    pub table: Option<PathBuf>,
}

impl Picker {
    /// It starts on the last, where most tables have their response.
    pub fn of_columns(table: PathBuf, names: Vec<String>) -> Self {
        Self {
            input: Input::default(),
            listed: Some(String::new()),
            selected: names.len().checked_sub(1),
            offers: Vec::from_iter(names.into_iter().map(|name| Offer { name, about: "" })),
            table: Some(table),
        }
    }

    /// What is typed up to its last slash, and the rest.
    fn parts(&self) -> (&str, &str) {
        let text = self.input.value();
        let slash = text
            .rfind(std::path::is_separator)
            .filter(|_| self.table.is_none());
        text.split_at(slash.map_or(0, |at| at + 1))
    }

    /// Brings the offers into line with the text. `list` gives those of a folder.
    pub fn refresh(&mut self, list: impl FnOnce(&str) -> Vec<Offer>) {
        let folder = self.parts().0.to_owned();
        if self.listed.as_ref() != Some(&folder) {
            self.offers = list(&folder);
            self.listed = Some(folder);
        }
    }

    pub fn matches(&self) -> Vec<&Offer> {
        let typed = self.parts().1.to_lowercase();
        let is_match = |offer: &&Offer| offer.name.to_lowercase().contains(&typed);
        self.offers.iter().filter(is_match).collect()
    }

    /// The text, to change it. What was selected may then no longer match.
    pub fn edit(&mut self) -> &mut Input {
        self.selected = None;
        &mut self.input
    }

    pub fn select(&mut self, direction: isize) {
        let last = self.matches().len().checked_sub(1);
        let next = self
            .selected
            .map_or(Some(0), |at| at.checked_add_signed(direction));
        self.selected = next.zip(last).map(|(next, last)| next.min(last));
    }

    /// Types the rest of the selected match, or of the first.
    pub fn complete(&mut self) {
        let at = self.selected.take().unwrap_or(0);
        if let Some(offer) = self.matches().get(at) {
            self.input = format!("{}{}", self.parts().0, offer.name).into();
        }
    }

    /// What Enter opens. A folder is entered instead.
    pub fn accept(&mut self) -> Option<Effect> {
        if self.selected.is_some() {
            self.complete();
        }
        let text = self.input.value().trim();
        match &self.table {
            Some(path) => Some(Effect::Open {
                path: path.clone(),
                response: Some(text.into()),
            }),
            None if text.ends_with(std::path::is_separator) => None,
            None => Some(Effect::Open {
                path: typed_path(text),
                response: None,
            }),
        }
    }
}

/// A typed path, in which ~/ is the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    let in_home = text
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or(text.into())
}
