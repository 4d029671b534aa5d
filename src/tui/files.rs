//! Saving, exporting and opening, off the main thread.

use super::dialog::Dialog;
use super::effect::FileKind;
use super::state::State;
use super::terminal::Message;
use crate::report::{Destination, Export};
use crate::scene::{self, Scene};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;

/// A file that is being written.
pub struct Writing {
    pub thread: JoinHandle<()>,
    pub path: PathBuf,
}

/// Starts writing the scene, or first asks whether to replace the file.
pub fn write(
    state: &mut State,
    file: FileKind,
    path: PathBuf,
    may_replace: bool,
    messages: Sender<Message>,
) -> Option<Writing> {
    if path.is_file() && !may_replace {
        state.dialog = Some(Dialog::Replace { file, path });
        return None;
    }
    state.inform(format!("Writing {}…", path.display()));
    let (scene, target) = (state.scene.clone(), path.clone());
    let thread = std::thread::spawn(move || {
        let outcome = write_now(&scene, file, &target, may_replace)
            .map(|()| format!("Wrote {}.", target.display()));
        let _ = messages.send(Message::Written(
            outcome.map_err(|error| format!("{error:#}")),
        ));
    });
    Some(Writing { thread, path })
}

fn write_now(
    scene: &Scene,
    file: FileKind,
    path: &Path,
    may_replace: bool,
) -> color_eyre::Result<()> {
    if file == FileKind::Figure {
        return Export::new(path, None, may_replace)?.write(scene);
    }
    let text = scene.to_toml(path.parent().unwrap_or(path));
    Destination::new(path, may_replace)?.write(|out| out.write_all(text.as_bytes()))
}

pub fn open(state: &State, path: PathBuf, messages: Sender<Message>) {
    let models = state.models.clone();
    std::thread::spawn(move || {
        let scene =
            scene::open(&path, &models).and_then(|scene| scene.scenario.validate().map(|()| scene));
        let _ = messages.send(Message::Opened(Box::new(scene)));
    });
}
