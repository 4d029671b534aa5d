//! The labels of a column of text.

use super::Remarks;
use super::column::RawColumn;
use super::names::{normalised, quoted};
use crate::contract::{InputError, printable};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A column with more labels than this is taken for an identifier, unless declared categorical.
const MOST_LABELS: usize = 50;

pub struct Labels {
    /// In alphabetical order, each as it is first spelt.
    pub names: Vec<String>,
    /// Each row's position among them.
    pub codes: Vec<usize>,
    keep_case: bool,
}

/// Labels with the same key are one. Its first part gives the alphabetical order.
fn key(label: &str, keep_case: bool) -> (String, Option<String>) {
    let normal = normalised(label);
    (normal.to_lowercase(), keep_case.then_some(normal))
}

impl Labels {
    pub fn of(
        column: &RawColumn,
        rows: &[usize],
        keep_case: bool,
        remarks: &mut Remarks,
    ) -> Result<Self, InputError> {
        let cells = || rows.iter().map(|&row| &column.cells[row]);
        let (mut seen, mut spellings) = (HashMap::new(), BTreeMap::<_, Vec<&str>>::new());
        for cell in cells() {
            if seen.insert(cell, 0).is_none() {
                spellings
                    .entry(key(cell, keep_case))
                    .or_default()
                    .push(cell);
            }
        }
        let count = spellings.len();
        if !column.categorical && count > MOST_LABELS.min(rows.len() / 2).max(2) {
            return Err(InputError::new(format!(
                "column '{}' holds {count} different texts, such as '{:.40}': leave it out with \
                 --exclude, or pass --categorical to give each an indicator",
                column.name, &column.cells[rows[0]]
            )));
        }
        for (code, group) in spellings.values().enumerate() {
            seen.extend(group.iter().map(|&cell| (cell, code)));
        }
        let cases =
            |group: &Vec<&str>| BTreeSet::from_iter(group.iter().map(|cell| normalised(cell)));
        if let Some(merged) = spellings.values().map(cases).find(|cases| cases.len() > 1) {
            remarks.warnings.push(format!(
                "{} count as one label of '{}': pass --keep-case if they differ",
                quoted(merged.iter().map(String::as_str)),
                column.name
            ));
        }
        Ok(Self {
            names: spellings
                .values()
                .map(|group| printable(group[0]))
                .collect(),
            codes: cells().map(|cell| seen[cell]).collect(),
            keep_case,
        })
    }

    /// The position of the label that the user calls `wanted`.
    pub fn find(&self, wanted: &str) -> Result<usize, InputError> {
        let names = || self.names.iter().map(String::as_str);
        names()
            .position(|name| key(name, self.keep_case) == key(wanted, self.keep_case))
            .ok_or_else(|| InputError::unknown("label", wanted, names()))
    }

    /// 1 in the rows that have this label, and 0 in the others.
    pub fn indicator(&self, code: usize) -> Vec<f64> {
        self.codes
            .iter()
            .map(|&own| f64::from(own == code))
            .collect()
    }

    /// The first label that occurs once, which is how a misspelling looks.
    pub fn lone(&self) -> Option<&str> {
        let mut counts = vec![0; self.names.len()];
        self.codes.iter().for_each(|&code| counts[code] += 1);
        Some(&self.names[counts.iter().position(|&count| count == 1)?])
    }
}
