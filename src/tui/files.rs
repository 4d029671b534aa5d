//! Saving, exporting and opening. Whatever may be slow runs off the main thread.

use super::dialog::Dialog;
use super::effect::{Effect, FileKind};
use super::message::Message;
use super::picker::{Offer, typed_path};
use super::reload::carried;
use super::state::State;
use super::worker::low_priority_pool;
use crate::contract::InputError;
use crate::models::Catalogue;
use crate::models::model_file::FileModel;
use crate::numerics::cancel::Cancel;
use crate::report::{Cancelled, Destination, Export, Recipe};
use crate::scene::{self, PRESETS, Scene};
use crate::simulation::Scenario;
use crate::table::{TableOptions, column_names};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

/// The entries of a folder that are looked at. Any other can still be typed.
const MOST_ENTRIES: usize = 20_000;

/// The files that are offered, by extension.
const KINDS: [(&str, &str); 6] = [
    ("model", "model file"),
    ("toml", "scenario"),
    ("csv", "table"),
    ("tsv", "table"),
    ("txt", "table"),
    ("dat", "table"),
];

/// Starts writing the scene, or first asks whether to replace the file. A model is written at once,
/// and its path is returned to be edited.
pub fn write(
    state: &mut State,
    file: FileKind,
    path: PathBuf,
    may_replace: bool,
    messages: Sender<Message>,
) -> Option<PathBuf> {
    if state.writes.pending.iter().any(|write| write.path == path) {
        state.complain(format_args!("{} is still being written.", path.display()));
        return None;
    }
    if path.is_file() && !may_replace {
        state.dialog = Some(Dialog::Replace { file, path });
        return None;
    }
    if file == FileKind::Model {
        let written = write_now(
            &state.recipe(),
            file,
            &path,
            may_replace,
            &Cancel::default(),
            &|_| {},
        );
        written
            .map_err(|error| state.complain(format_args!("{error:#}")))
            .ok()?;
        state.reload(FileModel::read(&path));
        return Some(path);
    }
    let ((id, cancel), recipe) = (state.writes.start(path.clone()), state.recipe());
    std::thread::spawn(move || {
        let advance = |share| _ = messages.send(Message::Writing(id, share));
        let outcome = write_now(&recipe, file, &path, may_replace, &cancel, &advance);
        let _ = messages.send(Message::Written(id, outcome));
    });
    None
}

fn write_now(
    recipe: &Recipe,
    file: FileKind,
    path: &Path,
    may_replace: bool,
    cancel: &Cancel,
    advance: &(dyn Fn(f64) + Sync),
) -> color_eyre::Result<()> {
    if Destination::is_standard_output(path) {
        return Err(InputError::new("standard output is this screen: name a file").into());
    }
    if file == FileKind::Figure {
        let export = Export::new(path, None, may_replace)?;
        return low_priority_pool()?.install(|| export.write(recipe, cancel, advance).map(drop));
    }
    let text = match recipe.scene.scenario.model.file() {
        Some(model) if file == FileKind::Model => model.text.clone(),
        _ => recipe.scene.to_toml(path.parent().unwrap_or(path)),
    };
    Destination::new(path, may_replace)?.write(|out| out.write_all(text.as_bytes()))
}

impl State {
    /// Whether to quit now. If a file would be lost, it asks first.
    pub fn confirm_leaving(&mut self) -> bool {
        let has_asked = matches!(self.dialog.replace(Dialog::Leave), Some(Dialog::Leave));
        has_asked || !self.writes.is_any_wanted()
    }

    /// Says how a write ended. It quits if that was all that quitting waited for.
    pub fn finish_write(&mut self, id: u64, outcome: color_eyre::Result<()>) -> Option<Effect> {
        let path = self.writes.finish(id)?;
        let is_leaving = matches!(self.dialog, Some(Dialog::Leave));
        match outcome {
            Ok(()) => self.inform(format!("Wrote {}.", path.display())),
            Err(error) if error.is::<Cancelled>() => {
                self.inform(format!("{} was cancelled.", path.display()))
            }
            Err(error) => {
                self.dialog.take_if(|_| is_leaving);
                self.complain(format_args!("{error:#}"));
                return None;
            }
        }
        (is_leaving && !self.writes.is_any_wanted()).then_some(Effect::Quit)
    }
}

pub fn open(state: &State, path: PathBuf, response: Option<String>, messages: Sender<Message>) {
    let models = state.models.clone();
    std::thread::spawn(move || messages.send(read(path, response, &models)));
}

/// Some mistakes show only when a model is built, which may take a while.
pub fn reload(running: Scenario, path: PathBuf, messages: Sender<Message>) {
    std::thread::spawn(move || {
        let read = FileModel::read(&path).and_then(|model| {
            if model != running.model {
                carried(&running, model.clone())?.analysis()?;
            }
            Ok(model)
        });
        messages.send(Message::Reloaded(running.model, read))
    });
}

/// A scenario file can have any name, so a file is a table only if it is no scenario.
fn read(path: PathBuf, response: Option<String>, models: &Catalogue) -> Message {
    let may_be_table = path
        .extension()
        .is_some_and(|extension| !extension.eq_ignore_ascii_case("toml"));
    let scene = match scene::open(&path, models) {
        _ if response.is_some() => {
            let options = TableOptions {
                response,
                ..TableOptions::default()
            };
            Scenario::for_table(path, options).map(Scene::opening)
        }
        Err(_)
            if path
                .extension()
                .is_some_and(|own| own.eq_ignore_ascii_case("model")) =>
        {
            FileModel::read(&path).map(|model| Scene::opening(Scenario::of(model)))
        }
        Err(_) if may_be_table => match column_names(&path) {
            Ok(names) => return Message::Columns(path, names),
            Err(error) => Err(error),
        },
        Ok(mut preset) if scene::is_bare_name(&path) => {
            preset.trim_preset(&path.to_string_lossy());
            Ok(preset)
        }
        scene => scene,
    };
    let scene = scene.and_then(|scene| scene.validate().map(|()| scene));
    Message::Opened(Box::new(scene))
}

/// The files that can be opened in a typed `folder`, then its folders, and at first the presets.
pub fn offers(folder: &str) -> Vec<Offer> {
    let offer = |entry: std::fs::DirEntry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
        let extension = path.extension().unwrap_or_default();
        let (name, about) = match KINDS
            .iter()
            .find(|kind| extension.eq_ignore_ascii_case(kind.0))
        {
            _ if name.starts_with('.') => return None,
            _ if path.is_dir() => (name + "/", "folder"),
            kind => (name, kind?.1),
        };
        Some(Offer { name, about })
    };
    let entries = typed_path(folder)
        .join(".")
        .read_dir()
        .into_iter()
        .flatten();
    let mut offers = Vec::from_iter(entries.take(MOST_ENTRIES).flatten().filter_map(offer));
    offers.sort_by_cached_key(|offer| (offer.name.ends_with('/'), offer.name.to_lowercase()));
    let presets = PRESETS.iter().filter(|_| folder.is_empty());
    offers.extend(presets.map(|preset| Offer {
        name: preset.0.into(),
        about: preset.1,
    }));
    offers
}
