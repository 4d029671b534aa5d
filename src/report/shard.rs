//! The shard format, which also holds the finished points of an interrupted run.
//!
//! Each line is a JSON object, a tab, and that object's CRC-32 in hexadecimal. The first is the
//! header, and each later one is a point.

use super::Record;
use crate::contract::InputError;
use crate::simulation::{Scenario, Shard};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{BufRead, Read};

const FORMAT: u64 = 1;
const LONGEST_LINE: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    mib_tui_shard: u64,
    /// The same for all shards of one run, and for no other.
    pub run: String,
    pub model: String,
    pub parameters: Vec<String>,
    /// How many of those, at the end, have their columns after all others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trailing: Option<usize>,
    /// In the whole run.
    pub points: usize,
    pub shard: Shard,
}

impl Header {
    pub fn new(run: String, scenario: &Scenario, points: usize, shard: Shard) -> Self {
        let parameters = scenario
            .listed_parameters()
            .map(|parameter| parameter.name.into())
            .collect();
        let trailing = scenario
            .listed_parameters()
            .filter(|parameter| parameter.is_unlisted)
            .count();
        Self {
            mib_tui_shard: FORMAT,
            run,
            model: scenario.model.name().into(),
            parameters,
            trailing: (trailing > 0).then_some(trailing),
            points,
            shard,
        }
    }

    /// For a sweep of seeds, which get the last column.
    pub fn add_seed(&mut self) {
        self.parameters.push("seed".into());
        *self.trailing.get_or_insert(0) += 1;
    }

    /// The parameters whose columns come before n, and those whose columns come last.
    pub fn columns(&self) -> (&[String], &[String]) {
        let leading = self
            .parameters
            .len()
            .saturating_sub(self.trailing.unwrap_or(0));
        self.parameters.split_at(leading)
    }
}

/// A header or a record as one line.
pub fn shard_line(item: &impl Serialize) -> String {
    let json = serde_json::json!(item).to_string();
    format!("{json}\t{:08x}\n", crc32fast::hash(json.as_bytes()))
}

fn parse_line<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let text = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}');
    let (json, checksum) = text.trim_end().rsplit_once('\t')?;
    let is_intact = checksum == format!("{:08x}", crc32fast::hash(json.as_bytes()));
    is_intact.then(|| serde_json::from_str(json).ok())?
}

/// The intact part of a shard file.
pub struct ShardFile {
    pub header: Header,
    pub records: BTreeMap<usize, Record>,
    /// The first line that is cut short or altered.
    damaged_line: Option<usize>,
}

impl ShardFile {
    pub fn read(mut input: impl BufRead) -> Result<Self, InputError> {
        let mut next_line = || {
            let mut line = Vec::new();
            let read = input
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line);
            read.map(|length| (length > 0).then_some(line))
                .map_err(|error| InputError::new(error.to_string()))
        };
        let header = read_header(&next_line()?.unwrap_or_default())?;
        let (mut records, mut damaged_line, mut number) = (BTreeMap::new(), None, 1);
        let belongs = |record: &Record| {
            record.index < header.points
                && record.index % header.shard.count == header.shard.number - 1
                && record.values.len() == header.parameters.len()
        };
        while let Some(line) = next_line()? {
            number += 1;
            match parse_line(&line).filter(belongs) {
                Some(record) => drop(records.insert(record.index, record)),
                None if line.trim_ascii().is_empty() => {}
                None => damaged_line = damaged_line.or(Some(number)),
            }
        }
        Ok(Self {
            header,
            records,
            damaged_line,
        })
    }

    fn check_whole(&self) -> Result<(), InputError> {
        let (found, expected) = (
            self.records.len(),
            self.header.shard.indices(self.header.points).len(),
        );
        match self.damaged_line {
            Some(line) => Err(InputError::new(format!(
                "the shard is truncated or damaged at line {line}"
            ))),
            None if found < expected => Err(InputError::new(format!(
                "the shard is truncated: it has {found} of its {expected} points"
            ))),
            None => Ok(()),
        }
    }
}

fn read_header(line: &[u8]) -> Result<Header, InputError> {
    let version =
        parse_line::<serde_json::Value>(line).and_then(|json| json.get("mib_tui_shard")?.as_u64());
    let header = parse_line::<Header>(line).filter(|header| header.shard.is_valid());
    match (version, header) {
        (Some(FORMAT), Some(header)) => Ok(header),
        (Some(version), _) if version > FORMAT => Err(InputError::new(format!(
            "the shard has format {version}, and this mib-tui reads format {FORMAT}"
        ))),
        _ if line.is_empty() || line.starts_with(br#"{"mib_tui"#) => Err(InputError::new(
            "the shard is truncated or damaged at line 1",
        )),
        _ => Err(InputError::new(
            "it is not a shard; `run --shard I/K` writes those",
        )),
    }
}

/// Joins named shards into the records of the whole run, in order.
pub fn merge(
    shards: impl Iterator<Item = (String, Result<ShardFile, InputError>)>,
) -> Result<(Header, Vec<Record>), InputError> {
    let (mut names, mut records) = (BTreeMap::new(), BTreeMap::new());
    let mut first: Option<(String, Header)> = None;
    for (name, file) in shards {
        let file = file.map_err(|error| error.at(&name))?;
        let (first_name, header) = first.get_or_insert_with(|| (name.clone(), file.header.clone()));
        let shard = file.header.shard;
        let expected = Header {
            shard: Shard {
                number: shard.number,
                ..header.shard
            },
            ..header.clone()
        };
        if file.header != expected {
            let difference = match file
                .header
                .run
                .split(' ')
                .find(|word| !header.run.split(' ').any(|w| w == *word))
            {
                Some(word) => format!("it has {word}"),
                None if shard.count != header.shard.count => {
                    format!("it is one of {}", shard.count)
                }
                None => "its settings differ".into(),
            };
            return Err(InputError::new(format!(
                "{name} is from another run than {first_name}: {difference}"
            )));
        }
        file.check_whole().map_err(|error| error.at(&name))?;
        if let Some(twin) = names.insert(shard.number, name.clone()) {
            return Err(InputError::new(format!(
                "shard {shard} is repeated: {twin} and {name}"
            )));
        }
        records.extend(file.records);
    }
    let (_, header) = first.ok_or_else(|| InputError::new("no shards were given"))?;
    let count = header.shard.count;
    let missing: Vec<_> = (1..=count)
        .filter(|number| !names.contains_key(number))
        .collect();
    if !missing.is_empty() {
        let listed: Vec<_> = missing
            .iter()
            .take(10)
            .map(|number| format!("{number}/{count}"))
            .collect();
        let more = if missing.len() > 10 {
            format!(" and {} more", missing.len() - 10)
        } else {
            String::new()
        };
        return Err(InputError::new(format!(
            "missing shard {}{more}",
            listed.join(", ")
        )));
    }
    Ok((header, records.into_values().collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::Quantity;
    use crate::models::MODELS;
    use crate::report::{Format, write_results};
    use proptest::prelude::*;

    fn whole_shard() -> (Vec<Record>, Vec<u8>) {
        let mut scenario = Scenario::new(MODELS[0]);
        scenario.set_replicates(10).unwrap();
        let record = |i| {
            Record::new(
                i,
                &scenario,
                &scenario.evaluate(10 + i as u64).unwrap(),
                &[Quantity::Kl],
            )
        };
        let records = vec![record(0), record(1)];
        let mut text = shard_line(&Header::new("run".into(), &scenario, 2, Shard::WHOLE));
        text.extend(records.iter().map(shard_line));
        (records, text.into_bytes())
    }

    proptest! {
        #![proptest_config(crate::numerics::seeded_cases(2000))]
        #[test]
        fn a_damaged_shard_is_refused_or_unchanged(at in 0..10_000usize, byte: u8, how in 0..3) {
            let (records, mut bytes) = whole_shard();
            let at = at % bytes.len();
            match how {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => bytes.truncate(at),
            }
            if let Ok((_, read)) = merge([("a".into(), ShardFile::read(&bytes[..]))].into_iter()) {
                prop_assert_eq!(read, records);
            }
        }

        /// A script that edits a shard can also renew its checksums.
        #[test]
        fn an_edited_shard_is_refused_or_written_out(
            line in 0..3usize,
            field in 0..40usize,
            value in r#"0|1|-1|1e308|18446744073709551615|null|\[\]|"(inf|NaN|)""#,
        ) {
            let text = String::from_utf8(whole_shard().1).unwrap();
            let mut items: Vec<serde_json::Value> =
                text.lines().map(|line| parse_line(line.as_bytes()).unwrap()).collect();
            let fields: &[&str] = match line {
                0 => &["/mib_tui_shard", "/points", "/parameters", "/shard/number", "/shard/count"],
                _ => &["/index", "/n", "/values", "/rows", "/rows/1/value", "/rows/1/se", "/rows/1/reps"],
            };
            *items[line].pointer_mut(fields[field % fields.len()]).unwrap() = value.parse().unwrap();
            let text: String = items.iter().map(shard_line).collect();
            if let Ok((header, read)) = merge([("a".into(), ShardFile::read(text.as_bytes()))].into_iter()) {
                prop_assert_eq!(read.len(), header.points);
                for format in [Format::Table, Format::Csv, Format::Json] {
                    let written = write_results(&mut Vec::new(), format, "", header.columns(), &read);
                    prop_assert!(written.is_ok());
                }
            }
        }
    }
}
