//! The finished points of a long run, kept on disk so that the same command can resume it.

use super::output::note;
use crate::model::InputError;
use crate::report::{Header, Record, ShardFile, shard_line};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A run that ends sooner than this leaves no file.
const PATIENCE: Duration = Duration::from_millis(250);

pub struct Journal {
    /// None once writing has failed.
    path: Option<PathBuf>,
    header: String,
    unwritten: String,
    started: Instant,
}

impl Journal {
    /// The journal beside `output`, or in the user's cache folder, with the points that it holds.
    pub fn open(
        output: Option<&Path>,
        header: &Header,
    ) -> Result<(Self, BTreeMap<usize, Record>), InputError> {
        let line = shard_line(header);
        let name = format!(
            "{:08x}.partial",
            crc32fast::hash(serde_json::json!(header).to_string().as_bytes())
        );
        let path = match output {
            Some(output) => Some(output.with_added_extension("partial")),
            None => dirs::cache_dir().map(|cache| cache.join("mib-tui").join(name)),
        };
        let mut records = BTreeMap::new();
        if let Some(path) = &path
            && let Ok(file) = File::open(path)
            && file.metadata().is_ok_and(|metadata| metadata.len() > 0)
        {
            let earlier = ShardFile::read(BufReader::new(file))
                .ok()
                .filter(|earlier| earlier.header == *header);
            let foreign = || {
                InputError::new("it holds the work of another run; finish that run or delete it")
            };
            records = earlier.ok_or_else(|| foreign().at(path.display()))?.records;
            note(format_args!(
                "resuming with {} finished points from {}",
                records.len(),
                path.display()
            ));
        }
        // A killed run may have left half a line.
        let unwritten = if records.is_empty() { "" } else { "\n" }.into();
        Ok((Self { path, header: line, unwritten, started: Instant::now() }, records))
    }

    pub fn add(&mut self, record: &Record) {
        if self.path.is_some() {
            self.unwritten += &shard_line(record);
        }
        self.save_if_slow();
    }

    pub fn save_if_slow(&mut self) {
        if self.started.elapsed() > PATIENCE {
            self.save();
        }
    }

    /// Whether every point so far is on disk. The run goes on if they cannot be.
    pub fn save(&mut self) -> bool {
        if let Some(path) = self.path.as_ref().filter(|_| !self.unwritten.is_empty())
            && let Err(error) = self.append(path)
        {
            note(format_args!("cannot keep finished points in {}: {error}", path.display()));
            self.path = None;
        }
        self.unwritten.clear();
        self.path.is_some()
    }

    fn append(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::options().create(true).append(true).open(path)?;
        let header = if file.metadata()?.len() == 0 { &self.header } else { "" };
        file.write_all(format!("{header}{}", self.unwritten).as_bytes())
    }

    /// Call it once the results are safe.
    pub fn discard(self) {
        if let Some(path) = self.path {
            let _ = fs::remove_file(path);
        }
    }
}
