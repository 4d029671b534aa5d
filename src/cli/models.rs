//! `mib-tui models`: everything that has a name.

use crate::contract::{InputError, Model, Parameter, Quantity, choose};
use crate::models::Catalogue;
use crate::numerics::text::shortest;
use crate::report::write_aligned;
use crate::scene::{CHARTS, PRESETS};
use std::io::{self, Write};

/// The model file of the example called `name`.
pub fn example_text(name: &str, models: &Catalogue) -> Result<String, InputError> {
    let typed = Vec::from_iter(
        models
            .iter()
            .filter_map(|model| Some((model.name(), &model.file()?.text))),
    );
    choose(
        "example",
        name.trim_end_matches(".model"),
        &typed,
        |example| example.0,
    )
    .map(|example| example.1.clone())
}

pub fn write(out: &mut dyn Write, models: &Catalogue) -> io::Result<()> {
    for model in models.iter() {
        writeln!(out, "{}: {}", model.name(), model.about())?;
        if model.file().is_some() {
            writeln!(
                out,
                "  mib-tui models --show {} prints its file",
                model.name()
            )?;
        }
        for &estimator in model.estimators() {
            let losses: Vec<_> = model
                .losses(estimator)
                .iter()
                .map(|loss| loss.name())
                .collect();
            writeln!(
                out,
                "  --estimator {:<11} losses: {}",
                estimator.name(),
                losses.join(", ")
            )?;
        }
        let mut rows = vec![
            ["parameter", "default", "range", "meaning"]
                .map(String::from)
                .into(),
        ];
        rows.extend(
            model
                .parameters()
                .iter()
                .map(|parameter| parameter_row(parameter, &**model)),
        );
        write_aligned(out, "  ", &rows)?;
        writeln!(out)?;
    }
    let lists: [(&str, Vec<(&str, &str)>); 3] = [
        (
            "Quantities",
            Quantity::ALL
                .iter()
                .map(|quantity| (quantity.name(), quantity.about()))
                .collect(),
        ),
        (
            "\nViews",
            CHARTS.iter().map(|chart| (chart.2, chart.3)).collect(),
        ),
        (
            "\nPresets",
            PRESETS.iter().map(|preset| (preset.0, preset.1)).collect(),
        ),
    ];
    for (heading, entries) in lists {
        writeln!(out, "{heading}")?;
        let rows: Vec<_> = entries
            .into_iter()
            .map(|(name, about)| vec![name.into(), about.into()])
            .collect();
        write_aligned(out, "  ", &rows)?;
    }
    Ok(())
}

fn parameter_row(parameter: &Parameter, model: &dyn Model) -> Vec<String> {
    let mut meaning = parameter.about.to_owned();
    meaning.extend(
        parameter
            .automatic
            .map(|automatic| format!(" Unset: {automatic}.")),
    );
    let users = model
        .estimators()
        .iter()
        .filter(|&&estimator| parameter.affects(estimator));
    let users: Vec<_> = users.map(|estimator| estimator.name()).collect();
    if users.len() < model.estimators().len() {
        meaning += &format!(" For {}.", users.join(", "));
    }
    vec![
        parameter.name.into(),
        parameter
            .automatic
            .map_or(shortest(parameter.default), |_| "auto".into()),
        format!("{} to {}", shortest(parameter.min), shortest(parameter.max)),
        meaning,
    ]
}
