//! A sampled posterior as a table's fit, with the verdict of its sampler's diagnostics.

use crate::contract::fitting::{FittedTerm, PosteriorDraws, RowModel, TableFit};
use crate::inference::{
    ChainDiagnostics, Method, PosteriorSample, TRUSTED_CHAIN_DRAWS, TRUSTED_EVIDENCE_ERROR,
    TRUSTED_PARTICLES, TRUSTED_R_HAT, interval,
};
use crate::language::Columns;
use crate::numerics::moments::dot;
use crate::numerics::text::{grouped, rounded};

/// A mode with less of the mass than this is not remarked on.
const NOTABLE_SHARE: f64 = 0.005;
const LISTED_MODES: usize = 4;
/// Chains whose R̂ is over this are in different places, and not merely short.
const APART: f64 = 1.1;
const FAILED: &str = "the sampler did not converge, so do not trust these numbers";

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

/// `naturals` are the draws on the terms' own scale. Without them that is the sampler's scale, on
/// which its own moments are the more precise.
pub fn report(
    model: &dyn RowModel,
    posterior: &PosteriorSample,
    naturals: Option<Columns>,
    level: f64,
) -> TableFit {
    let own = naturals.is_none().then(|| &posterior.parts[0].draws);
    let columns = naturals.unwrap_or_else(|| posterior.columns());
    let weights = posterior.weights();
    let term = |(j, name): (usize, &String)| {
        let mut term = drawn_term(name, &columns[j], &weights, level);
        term.se = Some(own.map_or_else(
            || posterior.mean_and_error(&columns[j]).1,
            |own| own.mean_error(j),
        ));
        if let Some(own) = own {
            term.mean = own.summary.mean[j];
            term.sd = own.summary.covariance[(j, j)].sqrt();
        }
        term
    };
    let effective = posterior.effective_draws();
    let mut fit = TableFit {
        terms: model.terms().iter().enumerate().map(term).collect(),
        algorithm: algorithm(posterior),
        has_failed: !posterior.converged,
        ..TableFit::default()
    };
    let error = posterior.log_evidence_error();
    if model.has_proper_prior() && !posterior.log_evidence.is_nan() {
        fit.diagnostics.extend([
            ("log_evidence", posterior.log_evidence),
            ("log_evidence_se", error),
        ]);
    }
    fit.diagnostics.extend([
        ("draws", weights.len() as f64),
        ("effective_draws", effective.round()),
    ]);
    let mut chains = None;
    if let Method::Chains {
        count,
        diagnostics,
        divergences,
    } = posterior.method()
    {
        chains = Some(count);
        fit.diagnostics.extend([
            ("r_hat", diagnostics.r_hat),
            ("divergences", divergences as f64),
        ]);
        fit.warnings
            .extend(chain_warnings(diagnostics, divergences));
    } else if fit.has_failed {
        fit.warnings.push(particle_warning(error, effective));
    }
    fit.warnings
        .extend(modes_warning(&fit.terms, posterior, &columns, &weights));
    fit.draws = Some(PosteriorDraws {
        columns,
        weights,
        chains,
        effective,
    });
    fit
}

fn algorithm(posterior: &PosteriorSample) -> String {
    let modes = |count: usize| match count {
        1 => "the full-rank fit".into(),
        _ => format!("each of {count} modes"),
    };
    let count = posterior.parts.len();
    match posterior.method() {
        Method::Importance => format!("importance sampling around {}", modes(count)),
        Method::Chains { count, .. } => format!("the no-U-turn sampler, in {count} chains"),
        Method::Sequential { stages } => {
            let particles = grouped(posterior.parts[count - 1].draws.weights.len() as u64);
            let unit = if stages == 1 { "stage" } else { "stages" };
            let rest = if count > 1 {
                ", and importance sampling near the modes"
            } else {
                ""
            };
            format!("sequential Monte Carlo, {particles} particles in {stages} {unit}{rest}")
        }
    }
}

fn chain_warnings(
    diagnostics: ChainDiagnostics,
    divergences: usize,
) -> impl Iterator<Item = String> {
    let (r_hat, effective) = (diagnostics.r_hat, diagnostics.effective_draws());
    let mixing = if !r_hat.is_finite() {
        Some("no chain moved, so more draws will not help. Look for a place where the formula or its slope is undefined".into())
    } else if r_hat > APART {
        Some(format!(
            "the chains are in different places, with an r_hat of {}, so more draws will hardly help. \
             Bound or order the parameters to leave one mode, or narrow the priors",
            rounded(r_hat, 3)
        ))
    } else {
        (r_hat > TRUSTED_R_HAT || effective < TRUSTED_CHAIN_DRAWS).then(|| {
            format!(
                "r_hat is {} and should be under {TRUSTED_R_HAT}, with {effective:.0} effective draws of \
                 the {TRUSTED_CHAIN_DRAWS} needed. Try more --draws",
                rounded(r_hat, 4)
            )
        })
    };
    let diverged = (divergences > 0 && r_hat.is_finite()).then(|| {
        format!(
            "{} of the sampler's trajectories diverged, so it may have missed part of the posterior. \
             If a prior's scale is a parameter, write the term as that scale times a standard one",
            grouped(divergences as u64)
        )
    });
    mixing
        .map(|cause: String| format!("{FAILED}: {cause}"))
        .into_iter()
        .chain(diverged)
}

fn particle_warning(error: f64, effective: f64) -> String {
    if error <= TRUSTED_EVIDENCE_ERROR && effective >= TRUSTED_PARTICLES {
        format!(
            "{FAILED}: its particles could not move freely, so more draws will not help. Narrow the priors"
        )
    } else {
        format!(
            "{FAILED}: independent families of its particles disagree, and are worth {effective:.0} draws. \
             Try more --draws, or narrower priors"
        )
    }
}

/// Importance sampling knows its modes. Other draws show theirs as gaps along some term.
fn modes_warning(
    terms: &[FittedTerm],
    posterior: &PosteriorSample,
    columns: &Columns,
    weights: &[f64],
) -> Option<String> {
    let by_parts = |j: usize| {
        let mut left = &columns[j][..];
        let clusters = posterior.parts.iter().map(|part| {
            let own;
            (own, left) = left.split_at(part.draws.weights.len());
            (part.share, dot(own, &part.draws.weights))
        });
        Vec::from_iter(clusters)
    };
    let notable = |j: usize| {
        let mut found = match posterior.method() {
            Method::Importance => by_parts(j),
            _ => clusters(&columns[j], weights, terms[j].sd),
        };
        found.retain(|cluster| cluster.0 > NOTABLE_SHARE);
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let gap = (found.get(1)?.1 - found[0].1).abs() / terms[j].sd;
        Some((gap, j, found))
    };
    let (_, j, found) = (0..terms.len())
        .filter_map(notable)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let mode =
        |&(share, centre): &(f64, f64)| format!("{} ({:.0}%)", rounded(centre, 3), 100.0 * share);
    Some(format!(
        "the posterior has {} modes, which its means and intervals mix: '{}' is near {}",
        found.len(),
        terms[j].name,
        Vec::from_iter(found.iter().take(LISTED_MODES).map(mode)).join(" or ")
    ))
}

/// The share and the mean of each run of values between valleys. A valley is a slice of 1/200 of the
/// mass that is a quarter of `sd` wide, and eight times as wide as some slice on either side.
fn clusters(values: &[f64], weights: &[f64], sd: f64) -> Vec<(f64, f64)> {
    const SLICES: usize = 200;
    let mut sorted = Vec::from_iter(values.iter().copied().zip(weights.iter().copied()));
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut quantiles, mut passed) = (Vec::new(), 0.0);
    for (value, weight) in sorted {
        passed += weight;
        while quantiles.len() < SLICES && (quantiles.len() as f64 + 0.5) / (SLICES as f64) < passed
        {
            quantiles.push(value);
        }
    }
    let widths = Vec::from_iter(quantiles.windows(2).map(|pair| pair[1] - pair[0]));
    let is_dense = |slices: &[f64], width: f64| {
        slices
            .windows(3)
            .any(|run| run.iter().sum::<f64>() < 3.0 * width / 8.0)
    };
    let (mut ends, mut first) = (Vec::new(), 0);
    for (k, &width) in widths.iter().enumerate() {
        if width > 0.25 * sd
            && is_dense(&widths[first..k], width)
            && is_dense(&widths[k + 1..], width)
        {
            ends.push(first..k + 1);
            first = k + 1;
        }
    }
    ends.push(first..quantiles.len());
    let cluster = |run: std::ops::Range<usize>| {
        (
            run.len() as f64 / SLICES as f64,
            quantiles[run.clone()].iter().sum::<f64>() / run.len() as f64,
        )
    };
    ends.into_iter().map(cluster).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advice_fits_the_way_in_which_a_sampler_failed() {
        let warnings = |r_hat, tail_draws, divergences| {
            let diagnostics = ChainDiagnostics {
                r_hat,
                bulk_draws: 900.0,
                tail_draws,
            };
            Vec::from_iter(chain_warnings(diagnostics, divergences)).join("\n")
        };
        assert_eq!(warnings(1.005, 900.0, 0), "");
        assert!(warnings(1.02, 900.0, 0).ends_with("Try more --draws"));
        assert!(warnings(1.005, 90.0, 0).contains("90 effective draws"));
        assert!(warnings(1.6, 9.0, 0).contains("different places"));
        assert!(warnings(1.005, 900.0, 3).starts_with("3 of the sampler's trajectories diverged"));
        let stuck = warnings(f64::INFINITY, 4.0, 4_000);
        assert!(stuck.contains("no chain moved") && !stuck.contains("scale"));
        assert!(particle_warning(0.6, 12.0).contains("worth 12 draws"));
        assert!(particle_warning(0.1, 500.0).contains("could not move"));
    }

    #[test]
    fn a_gap_parts_two_modes_but_a_long_tail_does_not() {
        let levels = (0..2_000).map(|s| (f64::from(s) + 0.5) / 2_000.0);
        let weights = vec![1.0 / 2_000.0; 2_000];
        let apart = Vec::from_iter(levels.clone().map(|u| u + if u < 0.3 { 0.0 } else { 9.0 }));
        let found = clusters(&apart, &weights, 4.0);
        assert!(found.len() == 2 && found[0].0 == 0.3 && (found[1].1 - 9.65).abs() < 0.01);
        let tail = Vec::from_iter(levels.map(f64::recip));
        assert_eq!(clusters(&tail, &weights, 10.0).len(), 1);
    }
}
