//! `mib-tui check`: the Audit view for one scenario, or for every model and estimator.

use super::flags::ScenarioFlags;
use super::output::OutputFlags;
use super::progress::Progress;
use crate::contract::{InputError, Quantity};
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::report::{Audited, write_audit};
use crate::simulation::{Effort, Scenario, Sizes, Study, split_pair};
use crate::theory::judge_together;
use std::process::ExitCode;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let flags = &args.scenario;
    flags.common.start_threads()?;
    let has_table = flags.data.is_some() || flags.has_table_options();
    let is_named = flags.common.model.is_some() || flags.file.is_some() || has_table;
    let mut scenarios = if is_named {
        vec![flags.scene(models)?.scenario]
    } else {
        every_scenario(flags, models)?
    };
    for scenario in &mut scenarios {
        scenario.validate()?;
        super::note_surprises([&*scenario], if is_named { &flags.common.set } else { &[] });
        if flags.file.is_none() && flags.n.is_none() {
            scenario.sizes = Sizes::List(vec![10, 100, 1000]);
        }
        if flags.file.is_none() && flags.reps.is_none() && flags.precision.is_none() {
            scenario.effort = Effort::quick(&*scenario.model);
        }
    }
    let output = args.output.open()?;

    let mut audits = Vec::new();
    let mut progress = Progress::new(
        scenarios
            .iter()
            .map(|scenario| scenario.sizes.values().len())
            .sum(),
    );
    for scenario in &scenarios {
        let (analysis, never) = (scenario.analysis()?, Cancel::default());
        for n in scenario.sizes.values() {
            let point = Study::new(scenario, &analysis, &never)
                .also(&[Quantity::Exceedance])
                .point(n, |simulation| {
                    progress.update(audits.len() as f64 + simulation.progress())
                });
            let summary = scenario.summary(&analysis.premises.facts.resolved);
            audits.push(Audited {
                scenario,
                summary,
                n,
                findings: point.audit(),
            });
        }
    }
    drop(progress);
    judge_together(audits.iter_mut().flat_map(|audit| &mut audit.findings));
    output.write(|out| write_audit(out, output.format, &audits))?;
    let is_violated = audits
        .iter()
        .flat_map(|audit| &audit.findings)
        .any(|finding| finding.breaks_a_theorem());
    Ok(ExitCode::from(u8::from(is_violated)))
}

/// Every built-in model and estimator, each with the `--set` pairs that it has a parameter for.
fn every_scenario(flags: &ScenarioFlags, models: &Catalogue) -> Result<Vec<Scenario>, InputError> {
    let built_in = || models.iter().filter(|model| model.file().is_none());
    let parameters = built_in()
        .flat_map(|model| model.parameters())
        .map(|parameter| parameter.name);
    let estimators = models
        .iter()
        .flat_map(|model| model.estimators())
        .map(|estimator| estimator.name());
    let chosen = flags
        .common
        .estimator
        .as_ref()
        .map(|name| one_of("estimator", name, estimators))
        .transpose()?;
    let name_in = |pair| {
        one_of(
            "parameter",
            split_pair("--set", pair)?.0,
            parameters.clone(),
        )
    };
    let names = flags
        .common
        .set
        .iter()
        .map(|pair| name_in(pair))
        .collect::<Result<Vec<_>, _>>()?;
    let mut scenarios = Vec::new();
    for model in built_in() {
        for estimator in model
            .estimators()
            .iter()
            .filter(|e| chosen.is_none_or(|name| e.name() == name))
        {
            let (mut scenario, mut own) = (Scenario::of(model.clone()), flags.clone());
            let pairs = flags.common.set.iter().zip(&names);
            own.common.set = pairs
                .filter(|pair| scenario.setup.parameter(pair.1).is_ok())
                .map(|pair| pair.0.clone())
                .collect();
            own.common.estimator = Some(estimator.name().into());
            own.apply(&mut scenario)
                .and_then(|()| scenario.validate())
                .map_err(|error| error.at(model.name()))?;
            scenarios.push(scenario);
        }
    }
    Ok(scenarios)
}

fn one_of(
    kind: &str,
    name: &str,
    choices: impl Iterator<Item = &'static str>,
) -> Result<&'static str, InputError> {
    let distinct: std::collections::BTreeSet<_> = choices.collect();
    crate::contract::choose(kind, name, &Vec::from_iter(distinct), |choice| choice)
}
