//! How to read a table: each field is a flag, and a key of scenario files.

use super::number::DecimalMark;
use serde::{Deserialize, Serialize};

/// Which columns of a table to use, and how to read them.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TableOptions {
    /// The column to predict
    #[arg(long, value_name = "COLUMN")]
    #[serde(skip_serializing_if = "is_default")]
    pub response: Option<String>,

    /// The columns to predict it from [default: all the others]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(skip_serializing_if = "is_default")]
    pub predictors: Vec<String>,

    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,

    /// Columns whose values are labels, even where they look like numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(skip_serializing_if = "is_default")]
    pub categorical: Vec<String>,

    /// The label that a column's others are compared with. May be repeated [default: the first in the alphabet]
    #[arg(long, value_name = "COLUMN=LABEL")]
    #[serde(skip_serializing_if = "is_default")]
    pub baseline: Vec<String>,

    /// Columns that keep an indicator for every label, as group effects need
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(skip_serializing_if = "is_default")]
    pub no_baseline: Vec<String>,

    /// The one of the response's two values that counts as 1 [default: the later or larger]
    #[arg(long, value_name = "LABEL", allow_negative_numbers = true)]
    #[serde(skip_serializing_if = "is_default")]
    pub event: Option<String>,

    /// Keep labels apart that differ only in letter case
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub keep_case: bool,

    /// Centre each predictor and divide it by its population standard deviation
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub standardize: bool,

    /// A cell that stands for a missing value, such as -999. May be repeated; '' for none [default: NA, - and the like]
    #[arg(long, value_name = "CODE", allow_negative_numbers = true)]
    #[serde(skip_serializing_if = "is_default")]
    pub missing: Vec<String>,

    /// Drop and count the rows that have a missing or unreadable cell
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub drop_missing: bool,

    /// The character between cells, "tab" or "space" [default: detected]
    #[arg(long, value_name = "CHARACTER")]
    #[serde(skip_serializing_if = "is_default")]
    pub delimiter: Option<String>,

    /// The decimal mark [default: the one that the numbers show]
    #[arg(long, value_name = "MARK")]
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: Option<DecimalMark>,

    /// The number of lines above the header [default: those above the response's name]
    #[arg(long, value_name = "COUNT")]
    #[serde(skip_serializing_if = "is_default")]
    pub skip_rows: Option<usize>,

    /// The encoding of a file with no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
}

impl TableOptions {
    /// The command-line arguments that give these options.
    pub fn to_flags(&self) -> Vec<String> {
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
        let valued = [
            ("--response", self.response.clone()),
            ("--predictors", list(&self.predictors)),
            ("--exclude", list(&self.exclude)),
            ("--categorical", list(&self.categorical)),
            ("--no-baseline", list(&self.no_baseline)),
            ("--event", self.event.clone()),
            ("--delimiter", self.delimiter.clone()),
            ("--decimal", self.decimal.map(|mark| mark.name().into())),
            ("--skip-rows", self.skip_rows.map(|count| count.to_string())),
            ("--encoding", self.encoding.clone()),
        ];
        let switches = [
            ("--standardize", self.standardize),
            ("--keep-case", self.keep_case),
            ("--drop-missing", self.drop_missing),
        ];
        let repeated = [("--baseline", &self.baseline), ("--missing", &self.missing)]
            .into_iter()
            .flat_map(|(flag, values)| values.iter().map(move |value| (flag, Some(value.clone()))));
        let valued = valued
            .into_iter()
            .chain(repeated)
            .flat_map(|(flag, value)| match value {
                None => vec![],
                Some(value) if value.starts_with('-') => vec![format!("{flag}={value}")],
                Some(value) => vec![flag.into(), value],
            });
        valued
            .chain(
                switches
                    .iter()
                    .filter(|(_, on)| *on)
                    .map(|&(flag, _)| flag.into()),
            )
            .collect()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
