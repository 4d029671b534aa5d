//! Files that are written whole or not at all, and never over another unasked.

use crate::model::{InputError, printable};
use color_eyre::eyre::eyre;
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
        let names_a_folder = name.to_string().ends_with(std::path::is_separator);
        if names_a_folder || (path.exists() && !path.is_file()) {
            return Err(InputError::new(format!(
                "cannot write {name}: it is not a regular file"
            )));
        }
        if path.exists() && !may_replace {
            return Err(InputError::new(format!(
                "{name} exists; --force replaces it"
            )));
        }
        // A link is written through, not replaced.
        let destination = Self {
            path: path.canonicalize().unwrap_or(path.into()),
            may_replace,
        };
        destination
            .builder()
            .map_err(|error| InputError::new(destination.failure(&error)))?;
        Ok(destination)
    }

    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> color_eyre::Result<()> {
        let attempt = || {
            let builder = self.builder()?;
            let mut writer = BufWriter::new(builder.as_file());
            fill(&mut writer)?;
            writer.into_inner()?.sync_all()?;
            let persist = if self.may_replace {
                NamedTempFile::persist
            } else {
                NamedTempFile::persist_noclobber
            };
            persist(builder, &self.path)?;
            Ok(())
        };
        attempt().map_err(|error| eyre!(self.failure(&error)))
    }

    fn folder(&self) -> PathBuf {
        self.path.parent().unwrap_or(&self.path).join(".")
    }

    fn builder(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new()
            .prefix(".mib-tui")
            .make_in(self.folder(), |path| std::fs::File::create_new(path))
    }

    fn failure(&self, error: &io::Error) -> String {
        let cause = match error.kind() {
            io::ErrorKind::NotFound if !self.folder().exists() => {
                "its folder does not exist".into()
            }
            _ => error.to_string(),
        };
        printable(&format!("cannot write {}: {cause}", self.path.display()))
    }
}
