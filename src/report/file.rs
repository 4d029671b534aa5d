//! Where `-o` leads: a file, written whole or not at all and never over another unasked, or a stream.

use super::name_lock::NameLock;
use crate::contract::{InputError, printable};
use color_eyre::eyre::{WrapErr, eyre};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Linux follows no longer chain of links.
const MOST_LINKS: usize = 40;

/// A place that has been checked, before the work that will fill it.
pub enum Destination {
    StandardOutput,
    /// A pipe, a terminal or an open descriptor, where there is nothing to replace.
    Stream(PathBuf),
    File(WholeFile),
}

pub struct WholeFile {
    /// At the end of any links, so that they are written through.
    path: PathBuf,
    may_replace: bool,
    _name_lock: NameLock,
}

impl Destination {
    pub fn new(path: &Path, may_replace: bool) -> Result<Self, InputError> {
        if Self::is_standard_output(path) {
            return Ok(Self::StandardOutput);
        }
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let chain =
            Vec::from_iter(std::iter::successors(Some(path.into()), follow).take(MOST_LINKS));
        if is_stream(path) || chain.iter().any(|step| is_descriptor(step)) {
            return Ok(Self::Stream(path.into()));
        }
        let (name, end) = (path.display(), &chain[chain.len() - 1]);
        let names_a_folder = name.to_string().ends_with(std::path::is_separator);
        if names_a_folder || end.is_symlink() || (end.exists() && !end.is_file()) {
            return Err(InputError::new(format!(
                "cannot write {name}: it is not a regular file"
            )));
        }
        let name_lock = NameLock::on(&folder_of(end), end.file_name().unwrap_or_default())
            .ok_or_else(|| {
                InputError::new(format!(
                    "another run is writing {name}; wait for it, or choose another name"
                ))
            })?;
        if end.exists() && !may_replace {
            return Err(InputError::new(format!(
                "{name} exists; --force replaces it"
            )));
        }
        let file = WholeFile {
            path: end.clone(),
            may_replace,
            _name_lock: name_lock,
        };
        file.draft()
            .map_err(|error| InputError::new(failure(end, &error)))?;
        Ok(Self::File(file))
    }

    pub fn is_standard_output(path: &Path) -> bool {
        ["-", "/dev/stdout", "/dev/fd/1"]
            .iter()
            .any(|name| path == Path::new(name))
    }

    /// A reader that has gone away is no error.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> color_eyre::Result<()> {
        match self {
            Self::StandardOutput => {
                pour(io::stdout().lock(), fill).wrap_err("cannot write to standard output")
            }
            Self::Stream(path) => File::options()
                .append(true)
                .open(path)
                .and_then(|stream| pour(stream, fill))
                .map_err(|error| eyre!(failure(path, &error))),
            Self::File(file) => file
                .write(fill)
                .map_err(|error| eyre!(failure(&file.path, &error))),
        }
    }
}

impl WholeFile {
    fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let draft = self.draft()?;
        let mut writer = BufWriter::new(draft.as_file());
        fill(&mut writer)?;
        match writer.into_inner()?.sync_all() {
            Err(error) if is_unsupported(&error) => {}
            synced => synced?,
        }
        if let Ok(old) = self.path.metadata() {
            // Only root can give a file away, and some file systems have no permissions.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&draft, None, Some(old.gid()));
                let _ = fchown(&draft, Some(old.uid()), None);
            }
            let _ = draft.as_file().set_permissions(old.permissions());
        }
        if self.may_replace {
            draft.persist(&self.path)?;
            return Ok(());
        }
        match draft.persist_noclobber(&self.path) {
            Ok(_) => Ok(()),
            Err(refusal) => reserve_and_replace(refusal.file, &self.path),
        }
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let mut options = as_private_as(&self.path);
        options.write(true).create_new(true);
        tempfile::Builder::new()
            .prefix(".mib-tui")
            .make_in(folder_of(&self.path), |path| options.open(path))
    }
}

/// Network shares and FAT drives may have neither an exclusive rename nor hard links.
fn reserve_and_replace(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    File::create_new(path)?;
    draft
        .persist(path)
        .inspect_err(|_| _ = fs::remove_file(path))?;
    Ok(())
}

/// As a full sync is on an SMB share, on macOS. There ENOTSUP has no `ErrorKind`.
fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        if matches!(
            Errno::from_io_error(error),
            Some(Errno::NOTSUP | Errno::NOTTY)
        ) {
            return true;
        }
    }
    matches!(
        error.kind(),
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
    )
}

/// Options that create a file which nobody else can read unless they can read `original`.
#[cfg(unix)]
pub fn as_private_as(original: &Path) -> fs::OpenOptions {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
    let mut options = File::options();
    if let Ok(original) = original.metadata() {
        options.mode(original.mode() & 0o666 | 0o600);
    }
    options
}

#[cfg(not(unix))]
pub fn as_private_as(_original: &Path) -> fs::OpenOptions {
    File::options()
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).join(".")
}

fn pour(stream: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(stream);
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

#[cfg(unix)]
fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let kind = path.metadata().map(|found| found.file_type());
    kind.is_ok_and(|kind| kind.is_char_device() || kind.is_fifo())
}

#[cfg(not(unix))]
fn is_stream(path: &Path) -> bool {
    path.as_os_str().eq_ignore_ascii_case("NUL")
}

/// Behind such a path may be a regular file, which the shell has opened for us.
fn is_descriptor(path: &Path) -> bool {
    (path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")) && path.exists()
}

fn failure(path: &Path, error: &io::Error) -> String {
    let cause = match error.kind() {
        io::ErrorKind::NotFound if !folder_of(path).exists() => "its folder does not exist".into(),
        _ => error.to_string(),
    };
    printable(&format!("cannot write {}: {cause}", path.display()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use rustix::io::Errno;

    #[test]
    fn without_an_exclusive_rename_a_new_file_is_written_and_an_old_one_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let write = |text: &str| {
            let draft = NamedTempFile::new_in(&folder).unwrap();
            fs::write(&draft, text).unwrap();
            reserve_and_replace(draft, &path).map_err(|error| error.kind())
        };
        assert_eq!(write("first"), Ok(()));
        assert_eq!(write("second"), Err(io::ErrorKind::AlreadyExists));
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_sync_may_be_unsupported_but_may_not_lose_data() {
        let is_passed_over = |errno: Errno| is_unsupported(&errno.into());
        assert!(
            [Errno::NOTSUP, Errno::INVAL]
                .into_iter()
                .all(is_passed_over)
        );
        assert!(
            ![Errno::IO, Errno::NOSPC, Errno::DQUOT]
                .into_iter()
                .any(is_passed_over)
        );
    }
}
