//! The prior on the unconstrained scale, and the map to the parameters' own.

mod draws;

use super::algebra::{Columns, Expr, Leaf, Tape};
use super::density::{Case, Conditional, Strictness};
use super::lowering::Coordinate;
use super::syntax::{Mistake, Span};
use crate::numerics::random::Generator;
use faer::Mat;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::sync::Arc;

/// A prior draw that rounds onto a bound is put this far out on the unconstrained scale.
const FARTHEST: f64 = 30.0;
/// The level of the quadrature that renormalises a truncated prior, once or at each θ.
const FIXED_LEVEL: usize = 3;
const MOVING_LEVEL: usize = 1;

pub struct Prior {
    factors: Vec<Factor>,
    /// −log π, without the normalising constants that depend on θ.
    penalty: Tape,
    penalty_and_gradient: Tape,
    renormalised: Vec<Renormalised>,
    natural: Tape,
}

/// The prior of one coordinate, given those before it.
struct Factor {
    law: Option<Arc<Conditional>>,
    limits: [f64; 2],
    /// Whether its law depends on earlier coordinates.
    is_conditional: bool,
    span: Span,
}

/// Truncated factors whose mass depends on earlier coordinates.
struct Renormalised {
    factor: usize,
    copies: f64,
    depends_on: Vec<usize>,
}

impl Prior {
    /// `laws` has each coordinate's compiled prior.
    pub(super) fn new<'g>(
        coordinates: &[Coordinate<'g>],
        laws: Vec<Option<Arc<Conditional>>>,
    ) -> Result<Self, Mistake> {
        let graph = coordinates[0].natural.graph;
        let parameters = graph.leaves(Leaf::Parameter, coordinates.len());
        let (mut penalty, mut renormalised) = (graph.constant(0.0), Vec::<Renormalised>::new());
        let mut last_mass = 0.0;
        for (j, coordinate) in coordinates.iter().enumerate() {
            penalty = penalty - coordinate.log_slope;
            let (Some(formula), Some(law)) = (&coordinate.prior, &laws[j]) else {
                // Between two bounds, a flat prior is the uniform law.
                let width = coordinate.limits[1] - coordinate.limits[0];
                penalty = penalty + if width.is_finite() { width.ln() } else { 0.0 };
                continue;
            };
            penalty = penalty - formula.log_density_inside(coordinate.natural);
            if !coordinate.is_truncated {
                continue;
            }
            let is_repeated = j > 0
                && laws[j - 1]
                    .as_ref()
                    .is_some_and(|before| Arc::ptr_eq(before, law));
            let used = Expr::ancestry(&formula.expressions(), |_| false);
            let depends_on: Vec<usize> = (0..j)
                .filter(|&k| used.binary_search(&parameters[k]).is_ok())
                .collect();
            if depends_on.is_empty() {
                if !is_repeated {
                    last_mass = law
                        .cases(&[], &[])
                        .at(0)
                        .log_mass(coordinate.limits, FIXED_LEVEL);
                }
                if !last_mass.is_finite() {
                    return Err(coordinate
                        .span
                        .mistake("the prior has no mass in its range"));
                }
                penalty = penalty + last_mass;
            } else if let Some(last) = renormalised.last_mut().filter(|_| is_repeated) {
                last.copies += 1.0;
            } else {
                renormalised.push(Renormalised {
                    factor: j,
                    copies: 1.0,
                    depends_on,
                });
            }
        }
        let naturals: Vec<Expr> = coordinates
            .iter()
            .map(|coordinate| coordinate.natural)
            .collect();
        let factor = |(coordinate, law): (&Coordinate, _)| Factor {
            law,
            limits: coordinate.limits,
            is_conditional: (coordinate.prior.iter().flat_map(|law| law.expressions()))
                .any(|part| part.uses().parameters),
            span: coordinate.span,
        };
        Ok(Self {
            factors: coordinates.iter().zip(laws).map(factor).collect(),
            penalty: Tape::new(&[penalty], &parameters, &[]),
            penalty_and_gradient: Tape::new(
                &[vec![penalty], penalty.gradient(&parameters)].concat(),
                &parameters,
                &[],
            ),
            renormalised,
            natural: Tape::new(&naturals, &parameters, &[]),
        })
    }

    /// Whether a coordinate's prior is flat on an unbounded range.
    pub fn is_flat(&self, coordinate: usize) -> bool {
        let Factor { law, limits, .. } = &self.factors[coordinate];
        law.is_none() && limits.iter().any(|end| end.is_infinite())
    }

    pub(super) fn first_flat(&self) -> Option<Span> {
        self.factors
            .iter()
            .find(|factor| factor.law.is_none())
            .map(|factor| factor.span)
    }

    /// −log π at each θ, with the Jacobian. `thetas` has a column for each coordinate.
    pub fn penalties(&self, thetas: &[Vec<f64>]) -> Vec<f64> {
        self.evaluate(&self.penalty, thetas).swap_remove(0)
    }

    /// The same, followed by its derivative in each coordinate.
    pub fn penalties_and_gradients(&self, thetas: &[Vec<f64>]) -> Columns {
        self.evaluate(&self.penalty_and_gradient, thetas)
    }

    fn evaluate(&self, tape: &Tape, thetas: &[Vec<f64>]) -> Columns {
        const STEP: f64 = 1e-5;
        let mut results = tape.evaluate(thetas, &[], thetas[0].len());
        let has_gradient = results.len() > 1;
        for Renormalised {
            factor,
            copies,
            depends_on,
        } in &self.renormalised
        {
            for at in 0..thetas[0].len() {
                let log_mass = |moved: usize, step: f64| {
                    let mut theta: Vec<f64> = thetas.iter().map(|column| column[at]).collect();
                    theta[moved] += step;
                    let mass = self.with_case(*factor, &theta, |case| {
                        case.log_mass(self.factors[*factor].limits, MOVING_LEVEL)
                    });
                    copies * mass.filter(|mass| mass.is_finite()).unwrap_or(f64::NAN)
                };
                results[0][at] += log_mass(0, 0.0);
                for &k in depends_on.iter().filter(|_| has_gradient) {
                    results[k + 1][at] += (log_mass(k, STEP) - log_mass(k, -STEP)) / (2.0 * STEP);
                }
            }
        }
        results
    }

    /// Each θ on the parameters' own scale.
    pub fn naturals(&self, thetas: &[Vec<f64>]) -> Columns {
        self.natural.evaluate(thetas, &[], thetas[0].len())
    }

    pub fn natural(&self, theta: &[f64]) -> Vec<f64> {
        self.naturals(&Vec::from_iter(theta.iter().map(|&x| vec![x])))
            .concat()
    }

    /// ∂naturalᵢ/∂θⱼ, which is lower triangular. By central differences, good to about 1e-9.
    pub fn jacobian(&self, theta: &[f64]) -> Mat<f64> {
        let (size, step) = (theta.len(), |j: usize| 1e-5 * (1.0 + 1e-3 * theta[j].abs()));
        let probe = |j: usize, s: usize| {
            theta[j]
                + if s / 2 == j {
                    [step(j), -step(j)][s % 2]
                } else {
                    0.0
                }
        };
        let moved = self.naturals(&Vec::from_iter(
            (0..size).map(|j| (0..2 * size).map(|s| probe(j, s)).collect()),
        ));
        Mat::from_fn(size, size, |i, j| {
            (moved[i][2 * j] - moved[i][2 * j + 1]) / (probe(j, 2 * j) - probe(j, 2 * j + 1))
        })
    }

    fn with_case<T>(
        &self,
        factor: usize,
        theta: &[f64],
        use_case: impl FnOnce(Case) -> T,
    ) -> Option<T> {
        Some(use_case(
            self.factors[factor].law.as_ref()?.cases(theta, &[]).at(0),
        ))
    }

    /// The natural bounds of the coordinate that follows the `earlier` ones.
    pub fn bounds(&self, earlier: &[f64]) -> [f64; 2] {
        let limits = self.factors[earlier.len()].limits;
        let [low, high] = self
            .with_case(earlier.len(), earlier, |case| case.support())
            .unwrap_or(limits);
        [low.max(limits[0]), high.min(limits[1])]
    }

    /// The coordinate that follows the `earlier` ones. It is not finite unless `natural` is inside.
    fn freed(&self, earlier: &[f64], natural: f64) -> f64 {
        freed_between(self.bounds(earlier), natural)
    }

    /// θ from its natural values, as far as they are inside the prior's support.
    pub fn unconstrained(&self, naturals: &[f64]) -> Vec<f64> {
        let mut theta = Vec::new();
        for &natural in naturals {
            match self.freed(&theta, natural) {
                free if free.is_finite() => theta.push(free),
                _ => break,
            }
        }
        theta
    }

    /// The first coordinate at a natural value inside its bounds, and its slope there.
    pub fn first_unconstrained(&self, natural: f64) -> (f64, f64) {
        let slope: f64 = self
            .bounds(&[])
            .iter()
            .map(|bound| (natural - bound).abs().recip())
            .sum();
        (
            self.freed(&[], natural),
            if slope > 0.0 { slope } else { 1.0 },
        )
    }

    /// The prior's density at natural values of the first coordinate, inside its bounds.
    pub fn first_densities(&self, naturals: &Vec<f64>) -> Vec<f64> {
        let densities = self.with_case(0, &[], |case| {
            let is_cut = self.bounds(&[]) != case.support();
            let log_mass = if is_cut {
                case.log_mass(self.factors[0].limits, FIXED_LEVEL)
            } else {
                0.0
            };
            case.log_densities(naturals)
                .iter()
                .map(|log| (log - log_mass).exp())
                .collect()
        });
        densities.unwrap_or_default()
    }

    /// A θ in the middle of the prior, with 0 where that is flat.
    pub fn centre(&self) -> Vec<f64> {
        let mut theta = Vec::new();
        for factor in 0..self.factors.len() {
            let free = self.with_case(factor, &theta, |case| self.freed(&theta, case.centre()));
            theta.push(free.filter(|free| free.is_finite()).unwrap_or(0.0));
        }
        theta
    }

    /// A rough draw, for starting searches and probing the model. Flat coordinates are N(0, 1).
    pub fn draw(&self, random: &mut Generator) -> Vec<f64> {
        let mut theta = Vec::new();
        for (j, Factor { limits, .. }) in self.factors.iter().enumerate() {
            let drawn = self.with_case(j, &theta, |case| {
                let mut natural = [0.0];
                case.draw(random, &mut natural);
                if !(limits[0]..=limits[1]).contains(&natural[0]) {
                    case.draw_by_table(*limits, 0, random, &mut natural);
                }
                self.freed(&theta, natural[0])
            });
            theta.push(match drawn {
                Some(free) if free.is_finite() => free,
                Some(free) if free.is_infinite() => FARTHEST.copysign(free),
                _ => random.sample(StandardNormal),
            });
        }
        theta
    }

    /// Applies `check` to each distinct factor at θ.
    pub(super) fn check(
        &self,
        theta: &[f64],
        strictness: Strictness,
        check: impl Fn(Case, Strictness) -> Result<(), Mistake>,
    ) -> Result<(), Mistake> {
        let mut laws: Vec<&Arc<Conditional>> = self
            .factors
            .iter()
            .filter_map(|factor| factor.law.as_ref())
            .collect();
        laws.dedup_by(|a, b| Arc::ptr_eq(a, b));
        laws.iter()
            .try_for_each(|law| check(law.cases(theta, &[]).at(0), strictness))
    }
}

/// The coordinate of a `natural` value between these bounds.
fn freed_between([low, high]: [f64; 2], natural: f64) -> f64 {
    let log = |distance: f64| {
        if distance == f64::INFINITY {
            0.0
        } else {
            distance.ln()
        }
    };
    if low.is_finite() || high.is_finite() {
        log(natural - low) - log(high - natural)
    } else {
        natural
    }
}
