//! Finds the columns that the user names.

use super::{TableOptions, check_size};
use crate::contract::fitting::Variables;
use crate::contract::{InputError, printable};
use unicode_normalization::UnicodeNormalization;

/// The positions of the predictors and then the response.
pub fn choose_columns(
    names: &[String],
    options: &TableOptions,
    variables: Option<&Variables>,
) -> Result<Vec<usize>, InputError> {
    let named = || (0..names.len()).filter(|&at| !is_unnamed(&names[at]));
    let Some(response) = &options.response else {
        let listed: Vec<&str> = named().map(|at| names[at].as_str()).collect();
        return Err(InputError::new(format!(
            "name the column to predict with --response; the columns are {:.300}",
            listed.join(", ")
        )));
    };
    let advice = |error| match variables {
        Some(_) => InputError::new(format!("{error}; --response names the model's response")),
        None => error,
    };
    let response = position(names, response).map_err(advice)?;
    let mut chosen = positions(names, &options.predictors)?;
    if chosen.contains(&response) {
        let name = &names[response];
        return Err(InputError::new(format!(
            "the response '{name}' cannot also be a predictor"
        )));
    }
    if chosen.is_empty() {
        chosen.extend(named().filter(|&at| at != response));
    }
    let excluded = positions(names, &options.exclude)?;
    chosen.retain(|at| !excluded.contains(at));
    if let Some(variables) = variables {
        chosen = inputs(names, variables, chosen, !options.predictors.is_empty())?;
    }
    chosen.push(response);
    check_size(1, chosen.len())?;
    let repeats = |&(i, &at): &(usize, &usize)| chosen[..i].iter().any(|&j| names[j] == names[at]);
    match chosen.iter().enumerate().find(repeats) {
        Some((_, &at)) => Err(InputError::new(format!(
            "column '{}' appears twice",
            names[at]
        ))),
        None => Ok(chosen),
    }
}

/// The columns of a model file's inputs. A scalar has the column of its name, and the vector has
/// the `predictors` that are not theirs. `listed` says that the user named the predictors.
fn inputs(
    names: &[String],
    variables: &Variables,
    mut predictors: Vec<usize>,
    listed: bool,
) -> Result<Vec<usize>, InputError> {
    let (mut columns, mut vector) = (Vec::new(), None);
    for (name, is_vector) in &variables.inputs {
        if !is_vector {
            columns.push(
                position(names, name)
                    .map_err(|error| error.at("the model has an input with no column"))?,
            );
        } else if vector.replace((name, columns.len())).is_some() {
            return Err(InputError::new(
                "a table can fill one vector input, but the model has more",
            ));
        }
    }
    predictors.retain(|at| !columns.contains(at));
    match vector {
        Some((name, _)) if predictors.is_empty() => Err(InputError::new(format!(
            "no column is left for the input '{name}'"
        ))),
        None if listed && !predictors.is_empty() => Err(InputError::new(
            "--predictors fills a vector input, such as x[3], but the model has none: a scalar input reads the column of its name",
        )),
        Some((_, place)) => Ok([&columns[..place], &predictors, &columns[place..]].concat()),
        None => Ok(columns),
    }
}

/// Whether the name is empty, or is what pandas and readr put in place of an empty one.
pub fn is_unnamed(name: &str) -> bool {
    let number = name.strip_prefix("Unnamed: ").or(name.strip_prefix("..."));
    name.is_empty() || number.is_some_and(|number| number.parse::<f64>().is_ok())
}

/// The columns of a list that was split at its commas, some of which may belong to a name.
pub fn positions(names: &[String], pieces: &[String]) -> Result<Vec<usize>, InputError> {
    let apart = pieces.iter().map(|name| position(names, name)).collect();
    if let Ok(found) = apart {
        return Ok(found);
    }
    let longest = names.iter().map(|name| name.split(',').count()).max();
    let (mut found, mut rest) = (Vec::new(), pieces);
    while !rest.is_empty() {
        let joined = |count: usize| position(names, &rest[..count].join(","));
        let mut counts = (2..=rest.len().min(longest.unwrap_or(1))).rev();
        let count = counts.find(|&count| joined(count).is_ok()).unwrap_or(1);
        found.push(joined(count)?);
        rest = &rest[count..];
    }
    Ok(found)
}

/// The column with exactly this name, or else the only one whose name has the same [`key`].
pub fn position(names: &[String], wanted: &str) -> Result<usize, InputError> {
    let named = || {
        names
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
    };
    let mut found: Vec<_> = named().filter(|(_, name)| *name == wanted.trim()).collect();
    if found.is_empty() {
        found.extend(named().filter(|(_, name)| key(name) == key(wanted)));
    }
    match found[..] {
        [(at, _)] => Ok(at),
        [] if named().count() == 1 => Err(InputError::new(format!(
            "no column is called '{wanted}', and the header reads as the one column '{:.60}': \
             check --delimiter and --skip-rows",
            names.concat()
        ))),
        [] => Err(InputError::unknown(
            "column",
            wanted,
            named().map(|(_, name)| name.as_str()),
        )),
        _ => Err(InputError::new(format!(
            "more than one column is called '{wanted}'"
        ))),
    }
}

/// A name without its letter case, its word breaks and a leading #.
pub fn key(name: &str) -> String {
    let lower = normalised(name).to_lowercase();
    lower.trim_start_matches('#').replace([' ', '_'], "")
}

/// Text without the differences that people never mean: kinds and runs of spaces, and Unicode's
/// several encodings of one letter.
pub fn normalised(text: &str) -> String {
    let normal: String = printable(text).nfkc().collect();
    Vec::from_iter(normal.split_whitespace()).join(" ")
}

/// The first few of some texts, in quotes.
pub fn quoted<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let texts = Vec::from_iter(texts.into_iter().map(|text| format!("{text:.40}")));
    crate::numerics::triangular::listed(&texts, 0..texts.len())
}
