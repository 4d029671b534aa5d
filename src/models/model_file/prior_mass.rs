//! The prior's mass near θ₀, for a right model of one or two coordinates with no inputs.

use super::loss_law::{LossLaw, Tabulation};
use super::problem::Problem;
use super::rays;
use crate::contract::{PriorMass, Value};
use crate::language::Columns;
use crate::numerics::random::Streams;
use std::sync::{Arc, OnceLock};

/// No bound at any n up to 1e9 has its best t beyond this.
const LARGEST_T: f64 = 1e10;
/// The θ at which a tabulation gives up, if each takes a formula or a quadrature of its own.
const BUDGET: [usize; 2] = [1_500_000, 400_000];

pub struct MassTable {
    problem: Arc<Problem>,
    kl: LossLaw,
    renyi: LossLaw,
    sq_error: OnceLock<Option<LossLaw>>,
}

impl Problem {
    /// K and D_α at each θ.
    pub fn divergences(&self, thetas: &Columns) -> Vec<[f64; 2]> {
        let point = |node: usize| thetas.iter().map(|column| column[node]).collect();
        let points = Vec::from_iter((0..thetas[0].len()).map(point));
        let losses = self.losses(&points, 1, &mut Streams::new(0, 0, 0).data);
        losses.iter().map(|&[kl, renyi, ..]| [kl, renyi]).collect()
    }

    fn tabulated<const N: usize>(
        &self,
        reach: f64,
        losses: &dyn Fn(&Columns) -> Vec<[f64; N]>,
    ) -> Option<[LossLaw; N]> {
        let tabulation = Tabulation {
            prior: &self.instance().prior,
            truth: &self.reference.theta,
            losses,
            reach,
            budget: BUDGET[usize::from(!self.has_closed_gaps())],
        };
        tabulation.laws()
    }

    /// The laws of K and D_α, where they are not regular.
    pub fn irregular_laws(&self) -> Option<[LossLaw; 2]> {
        // The margin is for the difference quotient of ψ.
        let reach = 1.01 * LARGEST_T;
        if !self.instance().support_moves {
            return self.tabulated(reach, &|thetas| self.divergences(thetas));
        }
        // K is infinite on most lines, where D_α has peaks of its own.
        let alone = |k: usize| {
            let losses = |thetas: &Columns| {
                Vec::from_iter(self.divergences(thetas).iter().map(|both| [both[k]]))
            };
            self.tabulated(reach, &losses).map(|[law]| law)
        };
        Some([alone(0)?, alone(1)?])
    }

    /// The least squared error, along the axes and diagonals, that the largest t tells from 0.
    fn least_visible_error(&self) -> Option<f64> {
        const DIRECTIONS: [[f64; 2]; 4] = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        let centre = &self.reference.theta;
        let directions = &DIRECTIONS[..2 * centre.len()];
        let steps = (-24..=6).map(|k| 4f64.powi(k));
        let steps = steps.flat_map(|step| directions.iter().map(move |way| way.map(|x| x * step)));
        let column = |j: usize| steps.clone().map(|step| centre[j] + step[j]).collect();
        let thetas = Vec::from_iter((0..centre.len()).map(column));
        let errors = self.squared_errors(&self.instance().prior.naturals(&thetas));
        let pairs = errors.into_iter().zip(self.divergences(&thetas));
        let visible = pairs.filter(|(error, [_, renyi])| *error > 0.0 && renyi * LARGEST_T > 0.01);
        visible.map(|pair| pair.0).reduce(f64::min)
    }
}

impl MassTable {
    /// None unless the quadrature converges, and ψ is finite.
    pub fn new(problem: &Arc<Problem>) -> Option<Self> {
        if problem.dimension() > 2 || problem.truth.is_wrong() || problem.truth.has_rows() {
            return None;
        }
        let [kl, renyi] = rays::laws(problem).or_else(|| problem.irregular_laws())?;
        Some(Self {
            problem: Arc::clone(problem),
            kl,
            renyi,
            sq_error: OnceLock::new(),
        })
    }
}

impl PriorMass for MassTable {
    fn psi(&self, t: f64) -> f64 {
        self.kl.psi(t).unwrap_or(f64::NAN)
    }

    fn psi_renyi(&self, t: f64) -> Option<f64> {
        self.renyi.psi(t)
    }

    fn psi_sq_error(&self, t: f64) -> Option<f64> {
        let problem = &self.problem;
        let errors = |thetas: &Columns| {
            let errors = problem.squared_errors(&problem.instance().prior.naturals(thetas));
            errors.into_iter().map(|error| [error]).collect()
        };
        let tabulate = || {
            let reach = (1.0 / problem.least_visible_error()?).max(1.0);
            problem.tabulated(reach, &errors).map(|[law]| law)
        };
        self.sq_error.get_or_init(tabulate).as_ref()?.psi(t)
    }

    /// Unless the model is regular the limit is not known, so the supremum ends at the largest t.
    fn dimension_limit(&self) -> Value {
        match self.problem.reference.curvature {
            Some(_) => Value::Finite(0.5 * self.problem.dimension() as f64),
            None => self.local_dimension(LARGEST_T).into(),
        }
    }
}
