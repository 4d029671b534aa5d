//! The finished points of a long run, kept on disk so that the same command can resume it.

use super::output::note;
use crate::model::InputError;
use crate::report::{Header, Record, ShardFile, shard_line};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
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
        let records = match &path {
            Some(path) => finished_points(path, header)?,
            None => BTreeMap::new(),
        };
        // A killed run may have left half a line.
        let unwritten = if records.is_empty() { "" } else { "\n" }.into();
        Ok((
            Self {
                path,
                header: line,
                unwritten,
                started: Instant::now(),
            },
            records,
        ))
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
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
            note(format_args!(
                "cannot keep finished points in {}: {error}",
                path.display()
            ));
            self.path = None;
        }
        self.unwritten.clear();
        self.path.is_some()
    }

    fn append(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::options().create(true).append(true).open(path)?;
        let header = if file.metadata()?.len() == 0 {
            &self.header
        } else {
            ""
        };
        file.write_all(format!("{header}{}", self.unwritten).as_bytes())
    }

    /// Call it once the results are safe.
    pub fn discard(self) {
        if let Some(path) = self.path {
            let _ = fs::remove_file(path);
        }
    }
}

/// The intact points at `path`. A journal of this run that has none is removed.
fn finished_points(path: &Path, header: &Header) -> Result<BTreeMap<usize, Record>, InputError> {
    let Ok(file) = File::open(path) else {
        return Ok(BTreeMap::new());
    };
    let (line, mut start) = (shard_line(header), Vec::new());
    let unreadable = |error: io::Error| InputError::new(error.to_string()).at(path.display());
    (&file)
        .take(line.len() as u64)
        .read_to_end(&mut start)
        .map_err(unreadable)?;
    // A kill or a full disk can cut even the header short.
    if !line.as_bytes().starts_with(&start) {
        let advice = "it holds the work of another run; finish that run or delete it";
        return Err(InputError::new(advice).at(path.display()));
    }
    let earlier = ShardFile::read(BufReader::new((&start[..]).chain(file)));
    let records = earlier.map(|earlier| earlier.records).unwrap_or_default();
    if records.is_empty() {
        let _ = fs::remove_file(path);
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Quantity;
    use crate::models::MODELS;
    use crate::study::{Scenario, Shard};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(300))]
        #[test]
        fn a_journal_cut_anywhere_keeps_its_whole_lines_and_takes_more(at in 0..10_000usize) {
            let mut scenario = Scenario::new(MODELS[0]);
            scenario.set_replicates(0).unwrap();
            let point = scenario.evaluate(10).unwrap();
            let records = [0, 1, 2].map(|i| Record::new(i, &scenario, &point, &[Quantity::Kl]));
            let header = Header::new("run".into(), MODELS[0], 3, Shard::WHOLE);
            let text = shard_line(&header) + &shard_line(&records[0]) + &shard_line(&records[1]);
            let kept = &text.as_bytes()[..at % text.len()];
            let folder = tempfile::tempdir().unwrap();
            let output = folder.path().join("out");
            fs::write(output.with_extension("partial"), kept).unwrap();

            let (mut journal, found) = Journal::open(Some(&output), &header).unwrap();
            let whole_lines = text.match_indices('\n').filter(|end| end.0 <= kept.len()).count();
            prop_assert_eq!(found.len(), whole_lines.saturating_sub(1));
            records[found.len()..].iter().for_each(|record| journal.add(record));
            prop_assert!(journal.save());
            let reread = finished_points(&output.with_extension("partial"), &header).unwrap();
            prop_assert_eq!(Vec::from_iter(reread.into_values()), records);
        }
    }
}
