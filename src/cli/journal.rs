//! The finished points of a long run, kept on disk so that the same command can resume it.

use super::output::note;
use crate::contract::InputError;
use crate::report::{Header, Record, ShardFile, as_private_as, cache_path, shard_line};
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
    options: fs::OpenOptions,
    header: String,
    unwritten: String,
    started: Instant,
}

impl Journal {
    /// The journal beside `output`, or in the user's cache folder, with the points that it holds.
    /// If another run's lies beside a file that `may_replace`, it is left for that run.
    pub fn open(
        output: Option<&Path>,
        may_replace: bool,
        header: &Header,
    ) -> Result<(Self, BTreeMap<usize, Record>), InputError> {
        let beside = output.map(|output| output.with_added_extension("partial"));
        let cached = cache_path(serde_json::json!(header).to_string().as_bytes(), "partial");
        let mut found = None;
        for path in beside.into_iter().chain(cached) {
            match finished_points(&path, header)? {
                Some(records) => {
                    found = Some((path, records));
                    break;
                }
                None if may_replace => {}
                None => {
                    let advice = "it holds the work of another run; finish that run, delete it, or add --force";
                    return Err(InputError::new(advice).at(path.display()));
                }
            }
        }
        let (path, records) = found.unzip();
        let records = records.unwrap_or_default();
        let mut options = output.map_or_else(File::options, as_private_as);
        options.create(true).append(true);
        let journal = Self {
            path,
            options,
            header: shard_line(header),
            // A killed run may have left half a line.
            unwritten: if records.is_empty() { "" } else { "\n" }.into(),
            started: Instant::now(),
        };
        Ok((journal, records))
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
        let mut file = self.options.open(path)?;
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

/// The intact points at `path`; None if it is another run's. A journal that has none is removed.
fn finished_points(
    path: &Path,
    header: &Header,
) -> Result<Option<BTreeMap<usize, Record>>, InputError> {
    let Ok(file) = File::open(path) else {
        return Ok(Some(BTreeMap::new()));
    };
    let (line, mut start) = (shard_line(header), Vec::new());
    let line = line.trim_end().as_bytes();
    (&file)
        .take(line.len() as u64)
        .read_to_end(&mut start)
        .map_err(|error| InputError::new(error.to_string()).at(path.display()))?;
    // A kill or a full disk can cut even the header short.
    let is_cut_short = start.len() < line.len() && line.starts_with(&start);
    let records = match ShardFile::read(BufReader::new((&start[..]).chain(file))) {
        Ok(earlier) if earlier.header == *header => earlier.records,
        Err(_) if is_cut_short => BTreeMap::new(),
        _ => return Ok(None),
    };
    if records.is_empty() {
        let _ = fs::remove_file(path);
    }
    Ok(Some(records))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::Quantity;
    use crate::models::MODELS;
    use crate::simulation::{Scenario, Shard};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(300))]
        #[test]
        fn a_journal_cut_anywhere_keeps_its_whole_lines_and_takes_more(at in 0..10_000usize) {
            let mut scenario = Scenario::new(MODELS[0]);
            scenario.set_replicates(0).unwrap();
            let point = scenario.evaluate(10).unwrap();
            let records = [0, 1, 2].map(|i| Record::new(i, &scenario, &point, &[Quantity::Kl]));
            let header = Header::new("run".into(), &crate::simulation::Scenario::new(MODELS[0]), 3, Shard::WHOLE);
            let text = shard_line(&header) + &shard_line(&records[0]) + &shard_line(&records[1]);
            let kept = &text.as_bytes()[..at % text.len()];
            let folder = tempfile::tempdir().unwrap();
            let output = folder.path().join("out");
            fs::write(output.with_extension("partial"), kept).unwrap();

            let (mut journal, found) = Journal::open(Some(&output), false, &header).unwrap();
            let whole_lines = text.match_indices('\n').filter(|end| end.0 <= kept.len()).count();
            prop_assert_eq!(found.len(), whole_lines.saturating_sub(1));
            records[found.len()..].iter().for_each(|record| journal.add(record));
            prop_assert!(journal.save());
            let reread = finished_points(&output.with_extension("partial"), &header).unwrap().unwrap();
            prop_assert_eq!(Vec::from_iter(reread.into_values()), records);
        }
    }
}
