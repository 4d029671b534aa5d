//! Files that are written whole or not at all, and never over another unasked.

use crate::model::InputError;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A path that has been checked, before the work that will fill it.
pub struct Destination {
    path: PathBuf,
    may_replace: bool,
}

impl Destination {
    pub fn new(path: &Path, may_replace: bool) -> Result<Self, InputError> {
        let name = path.display();
        if path.exists() && !path.is_file() {
            return Err(InputError::new(format!("cannot write {name}: it is not a regular file")));
        }
        if path.exists() && !may_replace {
            return Err(InputError::new(format!("{name} exists; --force replaces it")));
        }
        // A link is written through, not replaced.
        let destination = Self { path: path.canonicalize().unwrap_or(path.into()), may_replace };
        destination.draft().map_err(|error| destination.failure(&error))?;
        Ok(destination)
    }

    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), InputError> {
        let attempt = || {
            let draft = self.draft()?;
            let mut writer = BufWriter::new(draft.as_file());
            fill(&mut writer)?;
            writer.into_inner()?.sync_all()?;
            let persist = if self.may_replace {
                NamedTempFile::persist
            } else {
                NamedTempFile::persist_noclobber
            };
            persist(draft, &self.path)?;
            Ok(())
        };
        attempt().map_err(|error| self.failure(&error))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(&self.path).join(".");
        tempfile::Builder::new()
            .prefix(".mib-tui")
            .make_in(folder, |path| std::fs::File::create_new(path))
    }

    fn failure(&self, error: &io::Error) -> InputError {
        InputError::new(format!("cannot write {}: {}", self.path.display(), error.kind()))
    }
}
