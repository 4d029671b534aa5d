//! Notices when the file of the running model is saved.
//!
//! It asks for the file's time and size a few times a second, which works on any file system and
//! with editors that save by renaming.

use crate::contract::ModelRef;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(250);
/// A file is read once it has been still for this long, so not in the middle of being written.
const SETTLING: Duration = Duration::from_millis(40);

/// None while there is no file.
type Stamp = Option<(SystemTime, u64)>;

pub struct Watch {
    model: ModelRef,
    pub path: PathBuf,
    pub next_look: Instant,
    seen: Stamp,
    is_unread: bool,
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl Watch {
    /// None for a model that has no file, or came through a pipe.
    pub fn of(model: &ModelRef, now: Instant) -> Option<Self> {
        let file = model.file()?;
        let path = file
            .path
            .clone()
            .filter(|path| path.is_file() || !path.exists())?;
        Some(Self {
            model: model.clone(),
            next_look: now + SETTLING,
            seen: stamp(&path),
            // It may have changed while another model ran. A scenario's own copy stays until a save.
            is_unread: file.notice.is_none(),
            path,
        })
    }

    pub fn is_of(&self, model: &ModelRef) -> bool {
        self.model == *model
            && model
                .file()
                .is_some_and(|file| file.path.as_ref() == Some(&self.path))
    }

    /// Whether the file should be read now.
    pub fn look(&mut self, now: Instant) -> bool {
        if now < self.next_look {
            return false;
        }
        let before = std::mem::replace(&mut self.seen, stamp(&self.path));
        let is_still = before == self.seen;
        self.next_look = now + if is_still { INTERVAL } else { SETTLING };
        std::mem::replace(&mut self.is_unread, !is_still) && is_still
    }
}
