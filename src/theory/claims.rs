//! Every result of the theory, as a comparison of two sides.

use super::Premises;
use super::assumptions::Assumption::{self, *};
use crate::model::Estimator;
use crate::model::Quantity::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Inequality,
    Identity,
    /// An inequality that is known to be false in general.
    Conjecture,
}

/// A sum of multiples of quantities.
pub type Side = Vec<(f64, Quantity)>;

pub struct Claim {
    pub name: &'static str,
    pub statement: &'static str,
    pub kind: Kind,
    pub sides: [Side; 2],
    pub assumptions: &'static [Assumption],
}

fn claim(name: &'static str, statement: &'static str, left: Quantity, right: Quantity) -> Claim {
    let sides = [vec![(1.0, left)], vec![(1.0, right)]];
    Claim {
        name,
        statement,
        kind: Kind::Inequality,
        sides,
        assumptions: &[],
    }
}

impl Claim {
    fn given(self, assumptions: &'static [Assumption]) -> Self {
        Self {
            assumptions,
            ..self
        }
    }
}

/// The claims about this estimator at sample size `n`. Those whose sides have no values drop out
/// later. Where the information is only bracketed, `has_mi` is false.
pub fn claims(premises: &Premises, n: f64, has_mi: bool, c_alpha: Option<f64>) -> Vec<Claim> {
    let mut claims = match premises.has_likelihood() {
        true => likelihood_claims(premises, n, has_mi, c_alpha),
        false => bounded_loss_claims(),
    };
    claims.push(match has_mi {
        true => claim("I = min E KL", "mi ≤ kl_prior", Mi, KlPrior),
        false => claim("I = min E KL", "mi_lower ≤ mi_upper", MiLower, MiUpper),
    });
    claims.extend(donsker_varadhan(premises, n));
    claims.push(Claim {
        kind: Kind::Conjecture,
        ..claim(
            "false conjecture",
            "|kl − llr| ≤ √(mi/2n)",
            ConjectureLhs,
            ConjectureRhs,
        )
    });
    claims
}

fn likelihood_claims(
    premises: &Premises,
    n: f64,
    has_mi: bool,
    c_alpha: Option<f64>,
) -> Vec<Claim> {
    let mut claims = vec![
        claim("main theorem", "renyi ≤ bound_mi", Renyi, BoundMi),
        claim("PAC-Bayes", "renyi ≤ bound_pac_bayes", Renyi, BoundPacBayes),
        claim(
            "Hellinger corollary",
            "hellinger2 ≤ bound_hellinger",
            Hellinger2,
            BoundHellinger,
        ),
    ];
    if premises.order >= 0.5 {
        claims.push(claim(
            "Hellinger and Rényi",
            "hellinger2 ≤ renyi",
            Hellinger2,
            Renyi,
        ));
    }
    if !premises.estimator.is_posterior() {
        let cover = match premises.estimator {
            Estimator::NetMle => [
                claim("entropy of a cover", "mi ≤ log_cover", Mi, LogCover),
                claim("cover bound", "bound_mi ≤ bound_cover", BoundMi, BoundCover),
            ],
            _ => [
                claim("MLE bound", "renyi ≤ bound_mle", Renyi, BoundMle),
                claim(
                    "best MLE bound",
                    "renyi ≤ bound_mle_best",
                    Renyi,
                    BoundMleBest,
                ),
            ],
        };
        claims.extend(cover.map(|claim| claim.given(&[BoundedTheta])));
        return claims;
    }
    let localised = match has_mi {
        true => claim(
            "localised bound",
            "bound_mi ≤ bound_localised",
            BoundMi,
            BoundLocalised,
        ),
        false => claim(
            "localised bound",
            "renyi ≤ bound_localised",
            Renyi,
            BoundLocalised,
        ),
    };
    claims.extend([
        claim(
            "oracle bound",
            "bound_pac_bayes ≤ bound_oracle",
            BoundPacBayes,
            BoundOracle,
        )
        .given(&[Tempering]),
        localised.given(&[Tempering]),
        claim("d/n rate", "kl ≤ bound_rate", Kl, BoundRate)
            .given(&[Tempering, Comparable, PriorMass]),
    ]);
    if premises.rates_obstacle().is_none() {
        claims.push(claim(
            "Gaussian bound",
            "sq_error ≤ bound_gaussian",
            SqError,
            BoundGaussian,
        ));
    }
    claims.extend(c_alpha.map(|c_alpha| Claim {
        sides: [vec![(1.0, Kl)], vec![(c_alpha, Renyi)]],
        ..claim("KL and Rényi", "kl ≤ c_alpha·renyi", Kl, Renyi).given(&[Tempering, Comparable])
    }));
    if premises.estimator == Estimator::Tempered {
        let (strength, information) = (n * premises.alpha, if has_mi { Mi } else { MiLower });
        claims.push(Claim {
            sides: [
                vec![(1.0, information)],
                vec![(strength, Kl), (-strength, Llr)],
            ],
            ..claim("overfitting bound", "mi ≤ nα(kl − llr)", Mi, Kl)
        });
    }
    claims
}

fn bounded_loss_claims() -> Vec<Claim> {
    [
        claim(
            "information bound",
            "|gen_gap| ≤ bound_gen",
            GenGap,
            BoundGen,
        ),
        claim(
            "PAC-Bayes",
            "|gen_gap| ≤ bound_gen_pac_bayes",
            GenGap,
            BoundGenPacBayes,
        ),
        claim(
            "finite class",
            "|gen_gap| ≤ bound_gen_finite",
            GenGap,
            BoundGenFinite,
        ),
        claim("ERM bound", "risk ≤ bound_erm", Risk, BoundErm),
    ]
    .map(|claim| claim.given(&[BoundedLoss]))
    .into()
}

/// ρ(h) + KL(ρ‖π) is least at the Gibbs law, where it equals the free energy.
fn donsker_varadhan(premises: &Premises, n: f64) -> Option<Claim> {
    let (kind, statement, fit) = match premises.estimator {
        Estimator::Tempered => (Kind::Identity, "free_energy = nα·llr + kl_prior", Llr),
        Estimator::Gibbs => (
            Kind::Identity,
            "free_energy = nλ·train_risk + kl_prior",
            TrainRisk,
        ),
        estimator if estimator.is_variational() => {
            (Kind::Inequality, "free_energy ≤ nα·llr + kl_prior", Llr)
        }
        _ => return None,
    };
    let sides = [
        vec![(1.0, FreeEnergy)],
        vec![(n * premises.alpha, fit), (1.0, KlPrior)],
    ];
    Some(Claim {
        name: "Donsker–Varadhan",
        statement,
        kind,
        sides,
        assumptions: &[],
    })
}
