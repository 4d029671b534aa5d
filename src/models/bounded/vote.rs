//! The vote in one bin of a histogram: its observations choose between two labels.
//!
//! The *right* label is the likelier one. The *lead* is its votes minus the other label's.

use super::{Rule, divergence};

/// The estimator's chances of the right and the wrong label.
pub(super) type Law = [f64; 2];

const PRIOR: Law = [0.5, 0.5];

/// What a bin adds to each quantity, for one lead or on average.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BinTerms {
    /// The chance of the wrong label.
    pub wrong: f64,
    /// How many fewer mistakes the estimator makes on the sample than a coin would.
    pub gain: f64,
    pub kl_prior: f64,
    /// log cosh(λ·lead/2): the logarithm of the prior's average of exp(λ·gain). 0 for `erm`.
    pub log_evidence: f64,
}

impl BinTerms {
    pub fn of(rule: Rule, lead: i64, law: Law) -> Self {
        let half = 0.5 * lead as f64;
        let log_evidence = rule
            .inverse_temp()
            .map_or(0.0, |lambda| log_cosh(lambda * half));
        let (gain, kl_prior) = (half * (law[0] - law[1]), divergence(&law, &PRIOR));
        Self {
            wrong: law[1],
            gain,
            kl_prior,
            log_evidence,
        }
    }

    pub fn add(&mut self, weight: f64, other: Self) {
        self.wrong += weight * other.wrong;
        self.gain += weight * other.gain;
        self.kl_prior += weight * other.kl_prior;
        self.log_evidence += weight * other.log_evidence;
    }

    pub fn law(&self) -> Law {
        [1.0 - self.wrong, self.wrong]
    }
}

fn log_cosh(x: f64) -> f64 {
    x.abs() + (0.5 * (-2.0 * x.abs()).exp_m1()).ln_1p()
}

pub(super) fn law(rule: Rule, lead: i64) -> Law {
    let weight = rule.weight(lead.unsigned_abs());
    let (ahead, behind) = (1.0 / (1.0 + weight), weight / (1.0 + weight));
    if lead >= 0 {
        [ahead, behind]
    } else {
        [behind, ahead]
    }
}

/// A bin's averages over samples.
pub(super) struct Average {
    pub terms: BinTerms,
    /// The information between its label and the sample.
    pub information: f64,
}

/// The averages for a bin that holds each of `n` observations with chance `width`, and in which
/// the right label has chance `accuracy` ≥ ½.
pub(super) fn average(rule: Rule, n: u64, width: f64, accuracy: f64) -> Average {
    let drift = width * (2.0 * accuracy - 1.0);
    let (mean, sd) = (
        n as f64 * drift,
        (n as f64 * (width - drift * drift)).sqrt(),
    );
    // Leads farther than this from their mean have probability below 1e-18.
    let reach = 9.0 * sd + 20.0;
    let (lowest, highest) = (
        (mean - reach).max(0.0) as u64,
        ((mean + reach) as u64).min(n),
    );
    // Past this lead the wrong label's weight is below 1e-18, and each term is linear in the lead.
    let decisive = rule
        .inverse_temp()
        .map_or(1, |lambda| (42.0 / lambda).ceil() as u64);
    let settled = |lead: f64| {
        let log_evidence = rule
            .inverse_temp()
            .map_or(0.0, |lambda| log_cosh(lambda * lead / 2.0));
        BinTerms {
            gain: lead / 2.0,
            log_evidence,
            ..BinTerms::of(rule, 0, [1.0, 0.0])
        }
    };
    if lowest >= decisive {
        return Average {
            terms: settled(mean),
            information: 0.0,
        };
    }

    // Where the terms and the chances are both smooth, every `stride`-th lead gives the same sums.
    // It is odd, so that it meets both parities.
    let smooth = rule
        .inverse_temp()
        .map_or(0.0, |lambda| (0.15 / lambda).min(sd / 6.0));
    let stride = (smooth as u64) | 1;
    let log_odds = (accuracy / (1.0 - accuracy)).ln();
    let leads = lead_chances(n, width, accuracy, lowest, highest);
    let mut cases = Vec::new();
    let mut decided = [(0.0, 0.0); 2];
    for (size, ahead) in leads.filter(|&(size, _)| size.is_multiple_of(stride)) {
        let behind = if size == 0 {
            0.0
        } else {
            ahead * (-log_odds * size as f64).exp()
        };
        for ((chance, sign), sums) in [ahead, behind].into_iter().zip([1, -1]).zip(&mut decided) {
            if size >= decisive {
                *sums = (sums.0 + chance, sums.1 + chance * size as f64);
            } else if chance > 0.0 {
                let lead = sign * size as i64;
                cases.push((chance, BinTerms::of(rule, lead, law(rule, lead))));
            }
        }
    }
    for ((chance, moment), wrong) in decided.into_iter().zip([0.0, 1.0]) {
        if chance > 0.0 {
            cases.push((
                chance,
                BinTerms {
                    wrong,
                    ..settled(moment / chance)
                },
            ));
        }
    }
    let total: f64 = cases.iter().map(|case| case.0).sum();
    let mut terms = BinTerms::default();
    cases
        .iter()
        .for_each(|&(chance, case)| terms.add(chance / total, case));
    let surprise =
        |(chance, case): &(f64, BinTerms)| chance * divergence(&case.law(), &terms.law());
    Average {
        terms,
        information: cases.iter().map(surprise).sum::<f64>() / total,
    }
}

/// Numbers proportional to P(lead = d), for d from `highest` down to `lowest`.
///
/// P(lead = d) is the coefficient c(d) of zᵈ in (up·z + out + down/z)ⁿ. Differentiating gives
/// up·(n−d+1)·c(d−1) = out·d·c(d) + down·(n+d+1)·c(d+1), which is stable downwards.
fn lead_chances(
    n: u64,
    width: f64,
    accuracy: f64,
    lowest: u64,
    highest: u64,
) -> impl Iterator<Item = (u64, f64)> {
    let (up, down, out) = (width * accuracy, width * (1.0 - accuracy), 1.0 - width);
    // With a single bin the lead has the parity of n.
    let highest = highest + (n - highest) % 2;
    let (mut here, mut above) = (1.0, 0.0);
    (lowest..=highest).rev().map(move |size| {
        let (chance, n, d) = (here, n as f64, size as f64);
        here = (out * d * chance + down * (n + d + 1.0) * above) * (up * (n - d + 1.0)).recip();
        above = chance;
        (size, chance)
    })
}
