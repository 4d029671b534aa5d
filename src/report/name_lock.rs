//! A lock on a file's name, so that a second run for the same file stops before it does any work.
//!
//! The lock is in the user's cache folder, where one that a killed run leaves is in nobody's way.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// Empty where nothing can be locked. The final write still replaces no file unasked.
pub struct NameLock(Option<(PathBuf, File)>);

/// A file in the user's cache folder, named after `subject`.
pub fn cache_path(subject: &[u8], extension: &str) -> Option<PathBuf> {
    let name = format!("{:08x}.{extension}", crc32fast::hash(subject));
    Some(dirs::cache_dir()?.join("mib-tui").join(name))
}

impl NameLock {
    /// None if another holds it.
    pub fn on(folder: &Path, name: &OsStr) -> Option<Self> {
        let Some((lock, file)) = lock_file(folder, name) else {
            return Some(Self(None));
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            _ => Some(Self(Some((lock, file)))),
        }
    }
}

fn lock_file(folder: &Path, name: &OsStr) -> Option<(PathBuf, File)> {
    let whole = folder.canonicalize().ok()?.join(name);
    let lock = cache_path(whole.as_os_str().as_encoded_bytes(), "lock")?;
    fs::create_dir_all(lock.parent()?).ok()?;
    let file = File::create(&lock).ok()?;
    Some((lock, file))
}

impl Drop for NameLock {
    fn drop(&mut self) {
        if let Some((lock, _)) = &self.0 {
            let _ = fs::remove_file(lock);
        }
    }
}
