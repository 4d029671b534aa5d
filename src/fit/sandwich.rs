//! The spread of the MLE when the model may be wrong: J⁻¹VJ⁻¹/n, where J is the mean Hessian of a
//! row's loss and V the variance of its gradient.

use crate::contract::fitting::{RowModel, TableFit};
use crate::contract::{Estimator, Setup};
use crate::inference::Gaussian;
use crate::numerics::text::rounded;
use crate::numerics::triangular::listed;
use faer::Mat;

/// Spreads are said to disagree if their ratio is beyond this, by so many standard errors from 1.
const NOTABLE_RATIO: f64 = 1.2;
const STANDARD_ERRORS: f64 = 2.5;
/// With fewer rows than this for each term, the robust spread is itself biased low.
const ROWS_PER_TERM: usize = 20;

pub struct Sandwich<'a> {
    mle: &'a Gaussian,
    /// Each row's gradient, in the coordinates in which nJ is the identity.
    scores: Mat<f64>,
}

impl<'a> Sandwich<'a> {
    /// `mle` is the estimate on these `rows`, with the covariance (nJ)⁻¹.
    pub fn new(model: &dyn RowModel, rows: &[usize], mle: &'a Gaussian) -> Self {
        let scores = model.scores(rows, mle.mean.as_ref()) * mle.spread.transpose();
        Self { mle, scores }
    }

    /// d / tr(J⁻¹V).
    pub fn alpha(&self) -> f64 {
        self.scores.ncols() as f64 / self.scores.squared_norm_l2()
    }

    /// Each term's spread. The delta method takes it to the term's own scale.
    pub fn spreads(&self, model: &dyn RowModel) -> Vec<Spread> {
        let slopes = model.natural_slopes(self.mle);
        let influences = &self.scores * &slopes;
        let spread = |j: usize| {
            let robust = influences.col(j).norm_l2();
            let fourth: f64 = influences.col(j).iter().map(|x| (x / robust).powi(4)).sum();
            Spread {
                robust,
                relative_error: 0.5 * (fourth - 1.0 / influences.nrows() as f64).max(0.0).sqrt(),
                by_model: slopes.col(j).norm_l2(),
            }
        };
        (0..slopes.ncols()).map(spread).collect()
    }
}

/// The standard deviation of one term's MLE.
pub struct Spread {
    pub robust: f64,
    relative_error: f64,
    /// What it would be if the model were right.
    by_model: f64,
}

impl Spread {
    /// Whether `ratio` is notably above 1, given the noise in the robust spread.
    fn confirms(&self, ratio: f64) -> bool {
        ratio > NOTABLE_RATIO && ratio.ln() > STANDARD_ERRORS * self.relative_error
    }
}

/// Gives each term its robust spread, and says where its own disagrees.
pub fn report(fit: &mut TableFit, model: &dyn RowModel, mle: &Gaussian, setup: &Setup) {
    let alpha = if setup.estimator() == Estimator::Mle {
        1.0
    } else {
        setup.alpha()
    };
    let rows = Vec::from_iter(0..model.rows());
    let spreads = Sandwich::new(model, &rows, mle).spreads(model);
    for (term, spread) in fit.terms.iter_mut().zip(&spreads) {
        term.robust_sd = Some(spread.robust).filter(|sd| sd.is_finite());
    }
    let disagreement = |ratio: &dyn Fn(f64, &Spread) -> f64| {
        let ratio = |j: usize| ratio(fit.terms[j].sd, &spreads[j]);
        let terms = Vec::from_iter((0..spreads.len()).filter(|&j| spreads[j].confirms(ratio(j))));
        let worst = terms.iter().map(|&j| ratio(j)).reduce(f64::max)?;
        Some((listed(model.terms(), terms), rounded(worst, 2)))
    };
    // A spread that only the prior or mean-field narrows says nothing against the model.
    let narrow = disagreement(&|sd, spread| spread.robust / sd.max(spread.by_model / alpha.sqrt()));
    let wide = disagreement(&|sd, spread| sd.min(spread.by_model) / spread.robust);
    fit.warnings.extend(narrow.map(|(names, ratio)| {
        format!(
            "the intervals of {names} are too narrow: the data vary more than the model allows, and \
             robust_sd is up to {ratio} times sd. `mib-tui temper` finds an alpha that widens them"
        )
    }));
    let wide = wide.filter(|_| rows.len() >= ROWS_PER_TERM * spreads.len());
    fit.notes.extend(wide.map(|(names, ratio)| {
        format!("the intervals of {names} are wider than the data need: the model allows up to {ratio} times robust_sd")
    }));
}
