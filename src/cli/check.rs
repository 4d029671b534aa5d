//! `mib-tui check`: the Audit view for one scenario, or for every model and estimator.

use super::claim_search::{ClaimFlags, Fixed};
use super::flags::ScenarioFlags;
use super::output::OutputFlags;
use super::progress::Progress;
use crate::contract::{InputError, Quantity};
use crate::models::Catalogue;
use crate::numerics::cancel::Cancel;
use crate::report::{Audited, write_audit, write_claims};
use crate::simulation::{Effort, Scenario, Sizes, Study, split_pair};
use crate::theory::{Analysis, UserClaim, judge_together};
use std::collections::BTreeSet;
use std::process::ExitCode;

#[derive(Debug, clap::Args)]
#[command(mut_arg("curve", |curve| curve.hide(true)))]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioFlags,

    #[command(flatten)]
    claims: ClaimFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: &Args, models: &Catalogue) -> color_eyre::Result<ExitCode> {
    let flags = &args.scenario;
    flags.common.start_threads()?;
    let has_table = flags.data.is_some() || flags.has_table_options();
    let is_named = flags.common.model.is_some() || flags.file.is_some() || has_table;
    let mut scenarios = if is_named {
        let scenario = prepared(flags.scene(models)?.scenario, flags)?;
        super::note_surprises(
            [&scenario],
            if args.claims.search {
                &[]
            } else {
                &flags.common.set
            },
        );
        vec![scenario]
    } else {
        every_scenario(flags, models, args.claims.search)?
    };
    let has_claims_only = !args.claims.claim.is_empty();
    for scenario in scenarios.iter_mut().filter(|_| has_claims_only) {
        scenario.claims.clear();
        for text in &args.claims.claim {
            scenario
                .add_claim(text)
                .map_err(|error| error.at("--claim"))?;
        }
    }
    let output = args.output.open()?;
    if args.claims.search {
        let fixed = fixed_by(flags, &scenarios[0]);
        if is_named && flags.common.estimator.is_none() && flags.file.is_none() {
            scenarios = scenarios[0].with_each_estimator().collect();
        }
        return args.claims.run_search(scenarios, &fixed, &output);
    }

    let mut audits = audit(&scenarios, has_claims_only)?;
    judge_together(audits.iter_mut().flat_map(|audit| &mut audit.findings));
    let write = if has_claims_only {
        write_claims
    } else {
        write_audit
    };
    output.write(|out| write(out, output.format, &audits))?;
    let is_violated = audits
        .iter()
        .flat_map(|audit| &audit.findings)
        .any(|finding| finding.is_unexpected());
    Ok(ExitCode::from(u8::from(is_violated)))
}

fn audit(scenarios: &[Scenario], has_claims_only: bool) -> Result<Vec<Audited<'_>>, InputError> {
    let mut audits = Vec::new();
    let points = scenarios
        .iter()
        .map(|scenario| scenario.sizes.values().len());
    let progress = Progress::new(points.sum());
    let never = Cancel::default();
    for scenario in scenarios {
        let claimed = Vec::from_iter(scenario.claims.iter().flat_map(UserClaim::quantities));
        let mut built: Option<(Scenario, Analysis)> = None;
        for n in scenario.sizes.values() {
            let fixed = scenario.at(n)?;
            let (fixed, analysis) = match built.take().filter(|built| built.0 == fixed) {
                Some(same) => built.insert(same),
                None => built.insert((fixed.clone(), fixed.analysis()?)),
            };
            let study = Study::new(fixed, analysis, &never);
            let study = if has_claims_only {
                study.only(Some(&claimed))
            } else {
                study.also(&[Quantity::Exceedance])
            };
            let point = study.point(n, |simulation| {
                progress.update(audits.len() as f64 + simulation.progress())
            });
            let mut findings = if has_claims_only {
                Vec::new()
            } else {
                point.audit()
            };
            findings.extend(
                scenario
                    .claims
                    .iter()
                    .flat_map(|claim| point.audit_claim(claim)),
            );
            audits.push(Audited {
                scenario,
                summary: fixed.summary(&analysis.premises.facts.resolved),
                n,
                findings,
            });
        }
    }
    Ok(audits)
}

/// The scenario with an audit's sizes and effort, where the user gave none.
fn prepared(mut scenario: Scenario, flags: &ScenarioFlags) -> Result<Scenario, InputError> {
    if flags.file.is_none() && flags.n.is_none() {
        scenario.sizes = Sizes::List(vec![10, 100, 1000]);
    }
    if flags.file.is_none() && flags.reps.is_none() && flags.precision.is_none() {
        scenario.effort = Effort::quick(&*scenario.model);
    }
    scenario.validate()?;
    Ok(scenario)
}

/// A file fixes the sizes and the effort only where they differ from its model's defaults.
fn fixed_by(flags: &ScenarioFlags, scenario: &Scenario) -> Fixed {
    let defaults = Scenario::of(scenario.model.clone());
    let has_file = flags.file.is_some();
    let has_sizes = flags.n.is_some() || (has_file && scenario.sizes != defaults.sizes);
    let has_effort = flags.reps.is_some()
        || flags.precision.is_some()
        || (has_file && scenario.effort != defaults.effort);
    Fixed {
        sizes: has_sizes.then(|| scenario.sizes.values()),
        effort: has_effort.then_some(scenario.effort),
    }
}

/// Every built-in model and estimator, each with the `--set` pairs that it has a parameter for.
/// A search takes only those that can keep them all.
fn every_scenario(
    flags: &ScenarioFlags,
    models: &Catalogue,
    is_search: bool,
) -> Result<Vec<Scenario>, InputError> {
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
                .filter(|pair| is_search || scenario.setup.parameter(pair.1).is_ok())
                .map(|pair| pair.0.clone())
                .collect();
            own.common.estimator = Some(estimator.name().into());
            let scenario = own
                .apply(&mut scenario)
                .and_then(|()| prepared(scenario, flags));
            scenarios.push(scenario.map_err(|error| error.at(model.name())));
        }
    }
    if is_search && scenarios.iter().any(Result::is_ok) {
        scenarios.retain(Result::is_ok);
    }
    scenarios.into_iter().collect()
}

fn one_of(
    kind: &str,
    name: &str,
    choices: impl Iterator<Item = &'static str>,
) -> Result<&'static str, InputError> {
    let distinct: BTreeSet<_> = choices.collect();
    crate::contract::choose(kind, name, &Vec::from_iter(distinct), |choice| choice)
}
