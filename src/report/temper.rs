//! The output of `temper`.

use super::text::{Format, Number, write_aligned, write_cells};
use crate::fit::temper::{Answer, Choice, Method};
use crate::numerics::text::rounded;
use serde_json::json;
use std::io::{self, Write};

const WIDTH: usize = 80;

pub struct TemperReport<'a> {
    pub choices: &'a [Choice],
    /// The model and the data.
    pub title: &'a str,
    /// What to do next, and the command that does it.
    pub advice: Option<&'a [String; 2]>,
}

fn answer(choice: &Choice) -> Option<&Answer> {
    choice.answer.as_ref().ok()
}

fn remarks(choice: &Choice) -> String {
    (choice.answer.as_ref()).map_or_else(String::clone, |answer| answer.remarks.join("; "))
}

impl TemperReport<'_> {
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if format == Format::Table {
            return self.write_table(out);
        }
        let cells = |choice: &Choice| {
            let range = answer(choice).and_then(|answer| answer.range);
            vec![
                json!(choice.method.name()),
                json!(answer(choice).map(|answer| Number(answer.alpha))),
                json!(range.map(|range| Number(range.0))),
                json!(range.map(|range| Number(range.1))),
                json!(format!(
                    "for {}; {}",
                    choice.method.purpose(),
                    remarks(choice)
                )),
            ]
        };
        let columns = ["method", "alpha", "lower", "upper", "note"];
        write_cells(out, format, &columns, self.choices.iter().map(cells))
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut choices = Vec::from_iter(self.choices);
        choices.sort_by_key(|choice| choice.method != Method::Coverage);
        let mut lines = vec![
            ["method", "alpha", "range", "for"]
                .map(String::from)
                .to_vec(),
        ];
        lines.extend(choices.iter().map(|choice| {
            let range = answer(choice).and_then(|answer| answer.range);
            vec![
                choice.method.name().into(),
                answer(choice).map_or("none".into(), |answer| rounded(answer.alpha, 3)),
                range.map_or(String::new(), |(low, high)| {
                    format!("{} to {}", rounded(low, 2), rounded(high, 2))
                }),
                choice.method.purpose().into(),
            ]
        }));
        writeln!(out, "{}\n", self.title)?;
        if let Some([sentence, command]) = self.advice {
            writeln!(out, "{sentence}\n  {command}\n")?;
        }
        write_aligned(out, "  ", &lines)?;
        writeln!(out)?;
        let wrapping = textwrap::Options::new(WIDTH).subsequent_indent("  ");
        for choice in choices
            .into_iter()
            .filter(|choice| !remarks(choice).is_empty())
        {
            let text = format!("{}: {}", choice.method.name(), remarks(choice));
            writeln!(out, "{}", textwrap::fill(&text, &wrapping))?;
        }
        Ok(())
    }
}
