//! The files that are being written. An export runs its simulation to the end, which can take long.

use crate::numerics::cancel::Cancel;
use std::path::PathBuf;
use std::time::Instant;

pub struct PendingWrite {
    /// Never reused, since a cancelled write may report after another has taken its path.
    pub id: u64,
    pub path: PathBuf,
    pub started: Instant,
    /// From 0 to 1, once it is known.
    pub progress: Option<f64>,
    pub cancel: Cancel,
}

#[derive(Default)]
pub struct Writes {
    pub pending: Vec<PendingWrite>,
    last_id: u64,
}

impl Writes {
    pub fn start(&mut self, path: PathBuf) -> (u64, Cancel) {
        self.last_id += 1;
        let (id, cancel) = (self.last_id, Cancel::default());
        self.pending.push(PendingWrite {
            id,
            path,
            started: Instant::now(),
            progress: None,
            cancel: cancel.clone(),
        });
        (id, cancel)
    }

    pub fn advance(&mut self, id: u64, progress: f64) {
        if let Some(write) = self.pending.iter_mut().find(|write| write.id == id) {
            write.progress = Some(progress);
        }
    }

    pub fn finish(&mut self, id: u64) -> Option<PathBuf> {
        let at = self.pending.iter().position(|write| write.id == id)?;
        Some(self.pending.remove(at).path)
    }

    /// Cancels the latest that is still wanted. It stays listed until its thread has stopped.
    pub fn cancel_latest(&self) -> bool {
        let latest = self.pending.iter().rfind(|write| !write.cancel.is_raised());
        latest.inspect(|write| write.cancel.raise()).is_some()
    }

    pub fn is_any_wanted(&self) -> bool {
        self.pending.iter().any(|write| !write.cancel.is_raised())
    }
}
