//! A model file's sampled posterior, with the verdict of its sampler's diagnostics.

use super::rows::{FileRows, values_of};
use crate::contract::fitting::{FittedTerm, Monitor, PosteriorDraws, RowModel, TableFit};
use crate::fit::leave_one_out;
use crate::inference::{
    CHAINS, ChainDiagnostics, Method, Part, PosteriorSample, SamplingMethod, effective_size,
    interval,
};
use crate::language::columns_of;
use crate::numerics::moments::dot;
use crate::numerics::text::{grouped, rounded};

const TRUSTED_R_HAT: f64 = 1.01;
/// For each chain.
const TRUSTED_EFFECTIVE_DRAWS: f64 = 100.0;
/// A mode with less of the mass than this is not remarked on.
const NOTABLE_SHARE: f64 = 0.005;
const LISTED_MODES: usize = 4;

/// A term from its weighted draws, on its own scale.
pub fn drawn_term(name: &str, values: &[f64], weights: &[f64], level: f64) -> FittedTerm {
    let mean = dot(values, weights);
    let squares = Vec::from_iter(values.iter().map(|x| (x - mean).powi(2)));
    FittedTerm {
        name: name.into(),
        mean,
        sd: dot(&squares, weights).sqrt(),
        interval: interval(values, weights, level),
        ..FittedTerm::default()
    }
}

pub fn report(model: &FileRows, survey: &PosteriorSample, level: f64) -> TableFit {
    let naturals = model
        .instance
        .prior
        .naturals(&columns_of(survey.draws.as_ref()));
    let term = |(name, values): (&String, &Vec<f64>)| FittedTerm {
        se: Some(survey.mean_error(values)),
        ..drawn_term(name, values, &survey.weights, level)
    };
    let mut fit = TableFit {
        terms: model.terms().iter().zip(&naturals).map(term).collect(),
        diagnostics: vec![("draws", survey.weights.len() as f64)],
        ..TableFit::default()
    };
    match &survey.method {
        SamplingMethod::Basins {
            parts,
            log_evidence,
        } => {
            if model.has_proper_prior() {
                let error = parts
                    .iter()
                    .map(|part| (part.share * part.error).powi(2))
                    .sum::<f64>()
                    .sqrt();
                fit.diagnostics.splice(
                    ..0,
                    [("log_evidence", *log_evidence), ("log_evidence_se", error)],
                );
            }
            report_basins(&mut fit, model, parts, &survey.weights);
        }
        SamplingMethod::Chains {
            mixing,
            divergences,
        } => report_chains(&mut fit, *mixing, *divergences),
    }
    let (chains, effective) = match &survey.method {
        SamplingMethod::Basins { .. } => (None, effective_size(&survey.weights)),
        SamplingMethod::Chains { mixing, .. } => (Some(CHAINS), mixing.effective_draws()),
    };
    fit.has_failed = fit
        .warnings
        .iter()
        .any(|warning| warning.starts_with("the sampler did not"));
    fit.draws = Some(PosteriorDraws {
        columns: naturals,
        weights: survey.weights.clone(),
        chains,
        effective,
    });
    fit
}

pub fn add_leave_one_out(
    fit: &mut TableFit,
    model: &FileRows,
    survey: &PosteriorSample,
    alpha: f64,
    monitor: Monitor,
) {
    // Without a row, a moving support reaches where the whole posterior has no draws.
    if !model.instance.support_moves {
        leave_one_out::report_from_draws(
            fit,
            model,
            alpha,
            survey.draws.as_ref(),
            &survey.weights,
            monitor,
        );
    }
}

fn report_basins(fit: &mut TableFit, model: &FileRows, parts: &[Part], weights: &[f64]) {
    let mut notable = Vec::from_iter(parts.iter().filter(|part| part.share > NOTABLE_SHARE));
    let place = match parts.len() {
        1 => "the full-rank fit".into(),
        count => format!("each of {count} modes"),
    };
    let mut methods = notable.iter().map(|part| part.method);
    let method = methods
        .find(|&method| method != Method::IMPORTANCE)
        .unwrap_or(Method::IMPORTANCE);
    fit.algorithm = format!("{} around {place}", method.name);
    if method == Method::IMPORTANCE {
        fit.diagnostics
            .push(("effective_draws", effective_size(weights).round()));
    }
    if notable.iter().any(|part| !part.converged) {
        fit.warnings
            .push("the sampler did not converge, so do not trust these numbers".into());
    }
    if notable.len() > 1 {
        notable.sort_by(|a, b| b.share.total_cmp(&a.share));
        let centres = Vec::from_iter(notable.iter().map(|part| {
            model
                .instance
                .prior
                .natural(&values_of(part.centre.as_ref()))
        }));
        let gap = |j: usize| (centres[0][j] - centres[1][j]).abs() / fit.terms[j].sd;
        let j = (0..fit.terms.len())
            .max_by(|&a, &b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(0);
        let mode = |(part, centre): (&&Part, &Vec<f64>)| {
            format!("{} ({:.0}%)", rounded(centre[j], 3), 100.0 * part.share)
        };
        fit.warnings.push(format!(
            "the posterior has {} modes, which its means and intervals mix: '{}' is near {}",
            notable.len(),
            fit.terms[j].name,
            Vec::from_iter(notable.iter().zip(&centres).take(LISTED_MODES).map(mode)).join(" or ")
        ));
    }
}

fn report_chains(fit: &mut TableFit, mixing: ChainDiagnostics, divergences: usize) {
    let r_hat = mixing.r_hat;
    let effective_draws = mixing.effective_draws();
    fit.algorithm = format!("the no-U-turn sampler, in {CHAINS} chains");
    fit.diagnostics.extend([
        ("effective_draws", effective_draws.round()),
        ("r_hat", r_hat),
        ("divergences", divergences as f64),
    ]);
    let wanted = TRUSTED_EFFECTIVE_DRAWS * CHAINS as f64;
    if !(r_hat <= TRUSTED_R_HAT && effective_draws >= wanted) {
        fit.warnings.push(format!(
            "the sampler did not converge, so do not trust these numbers: r_hat is {} and should be \
             under {TRUSTED_R_HAT}, with {effective_draws:.0} effective draws of the {wanted} needed. \
             Try more --draws, or narrower priors",
            rounded(r_hat, 4)
        ));
    }
    if divergences > 0 {
        fit.warnings.push(format!(
            "{} of the sampler's trajectories diverged, so it may have missed part of the posterior. \
             If a prior's scale is a parameter, write the term as that scale times a standard one",
            grouped(divergences as u64)
        ));
    }
}
