//! A curve along n that the user brought: a formula, or values from a file.

use super::checked_name;
use super::evaluation::{Evaluated, Inputs};
use crate::contract::{InputError, Quantity, printable};
use crate::language::UserFormula;
use crate::table::{CurveRow, read_curve};
use crate::theory::point::{Point, Reading};
use crate::theory::sample::Simulated;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct UserCurve {
    pub name: String,
    pub source: CurveSource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CurveSource {
    Formula(UserFormula),
    File {
        path: PathBuf,
        rows: Arc<[CurveRow]>,
    },
}

/// Whether it ends as the name of a delimited text file does.
fn is_table(text: &str) -> bool {
    let extension = Path::new(text).extension().unwrap_or_default();
    ["csv", "tsv", "txt", "dat"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

impl UserCurve {
    /// Reads `NAME = FORMULA` or `NAME = FILE.csv`, where the name may be left out. A relative path
    /// starts from `folder`.
    pub fn parse(text: &str, known: &[&'static str], folder: &Path) -> Result<Self, InputError> {
        let text = text.trim();
        if is_table(text) {
            return Self::of_file(text, folder);
        }
        let line = printable(text);
        // A name may hold an =, as "α = 1" does, and a formula cannot.
        let name = line.rsplit_once('=').map(|pair| pair.0);
        if let Some(name) = name.filter(|name| name.ends_with(['<', '>', '='])) {
            let advice = "this is a claim, and a curve is NAME = FORMULA";
            return Err(UserFormula::mistake(
                &line,
                name.len() - 1..name.len() + 1,
                advice,
            ));
        }
        let start = name.map_or(0, |name| name.len() + 1);
        let formula = UserFormula::parse(&line, start..line.len(), known)?;
        Ok(Self {
            name: checked_name(name.unwrap_or(formula.text()))?,
            source: CurveSource::Formula(formula),
        })
    }

    /// Both the name and the path may hold an =, so the longest path that exists is meant.
    fn of_file(text: &str, folder: &Path) -> Result<Self, InputError> {
        // No shell expands a ~ in the middle of a word.
        let located = |path: &str| match path.strip_prefix("~/").zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => folder.join(path),
        };
        let splits = text
            .match_indices('=')
            .map(|(at, _)| (Some(&text[..at]), text[at + 1..].trim()));
        let readings = Vec::from_iter([(None, text)].into_iter().chain(splits));
        let existing = readings.iter().find(|(_, path)| located(path).exists());
        let (name, path) = *existing.unwrap_or(&readings[readings.len() - 1]);
        let path = located(path);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            name: checked_name(&printable(name.unwrap_or(&stem)))?,
            source: CurveSource::File {
                rows: read_curve(&path)?.into(),
                path,
            },
        })
    }

    /// What [`parse`](Self::parse) reads, with a file's path as `spelled`.
    pub fn text(&self, spelled: impl Fn(&Path) -> String) -> String {
        match &self.source {
            CurveSource::Formula(formula) if formula.text() == self.name => self.name.clone(),
            CurveSource::Formula(formula) => format!("{} = {}", self.name, formula.text()),
            CurveSource::File { path, .. } => format!("{} = {}", self.name, spelled(path)),
        }
    }

    /// A text that two curves share only if they give the same rows.
    pub fn identity(&self) -> String {
        let source = match &self.source {
            CurveSource::Formula(formula) => formula.text().into(),
            CurveSource::File { rows, .. } => {
                format!("{:08x}", crc32fast::hash(format!("{rows:?}").as_bytes()))
            }
        };
        format!("curve:{}={source}", self.name)
    }

    pub fn formula(&self) -> Option<&UserFormula> {
        match &self.source {
            CurveSource::Formula(formula) => Some(formula),
            CurveSource::File { .. } => None,
        }
    }
}

impl Point {
    /// The exact value of `formula`, with the reason if it is infinite.
    pub(crate) fn exact_formula(
        &self,
        formula: &UserFormula,
    ) -> Option<(f64, Option<&'static str>)> {
        let evaluated = self.evaluate(formula, Inputs::Exact).ok()?;
        Some((evaluated.estimate.value, evaluated.why_infinite))
    }

    pub(crate) fn simulated_formula(&self, formula: &UserFormula) -> Option<Simulated> {
        self.summarise(&self.evaluate(formula, Inputs::Simulated).ok()?)
    }

    /// The exact value if there is one, otherwise the simulated one, or why it has neither.
    pub(crate) fn formula_reading(&self, formula: &UserFormula) -> Result<Reading, String> {
        self.best(formula)
            .map(|evaluated| self.reading_of(&evaluated))
    }

    /// `formula` ÷ `loss`, with a paired error unless both are exact.
    pub(crate) fn formula_ratio(&self, formula: &UserFormula, loss: Quantity) -> Option<Reading> {
        let above = self.best(formula).ok()?;
        let by = if above.is_simulated()
            || self.exact(loss).and_then(|value| value.finite()).is_none()
        {
            Inputs::Simulated
        } else {
            Inputs::Exact
        };
        let below = self.quantity_input(loss, by).ok()?;
        if above.why_infinite.or(below.why_infinite).is_some() {
            return None;
        }
        let scale = below.estimate.value.abs();
        let ratio = Evaluated {
            estimate: above.estimate.ratio(below.estimate),
            why_infinite: None,
            unpaired: above.unpaired.map(|own| Simulated {
                se: own.se / scale,
                ..own
            }),
        };
        Some(self.reading_of(&ratio)).filter(|ratio| ratio.value.is_finite())
    }

    fn best(&self, formula: &UserFormula) -> Result<Evaluated, String> {
        self.evaluate(formula, Inputs::Exact)
            .or_else(|_| self.evaluate(formula, Inputs::Simulated))
    }

    fn reading_of(&self, evaluated: &Evaluated) -> Reading {
        Reading {
            value: evaluated.estimate.value,
            se: self.summarise(evaluated).map(|simulated| simulated.se),
        }
    }
}
