//! What a model offers `fit` and `temper`, and what a fit consists of.

use super::{Dataset, InputError, Setup};
use crate::inference::Gaussian;
use crate::numerics::cancel::Cancel;
use crate::numerics::special::two_sided_normal_quantile;
use faer::{Col, ColRef, Mat, MatRef};

/// A model that can be fitted to a user's table.
pub trait Fitting: Sync {
    /// The columns that it reads. None for a regression, which takes any, and an intercept.
    fn variables(&self) -> Option<Variables> {
        None
    }

    fn has_flat_prior(&self, _setup: &Setup) -> bool {
        false
    }

    fn fit(
        &self,
        setup: &Setup,
        data: &Dataset,
        settings: FitSettings,
        monitor: Monitor,
    ) -> Result<TableFit, InputError>;

    fn row_model<'a>(
        &'a self,
        setup: &Setup,
        data: &'a Dataset,
        cancel: &Cancel,
    ) -> Result<Box<dyn RowModel + 'a>, InputError>;
}

/// The names that a model file gives to a row's cells.
pub struct Variables {
    pub response: String,
    /// Each input, and whether it is a vector.
    pub inputs: Vec<(String, bool)>,
    /// The length that the file gives its vector input, before a table sets it.
    pub declared_length: usize,
}

/// A model of a table's rows: all that robust spreads, leave-one-out and the choice of α need.
///
/// θ has a coordinate for each term, and ranges over all of ℝᵈ. `draws` have one θ in each row.
/// `rows` are positions in the table, and may repeat.
pub trait RowModel: Sync {
    fn terms(&self) -> &[String];

    fn rows(&self) -> usize;

    /// What the user should know of how the model is taken: notes, and then warnings.
    fn remarks(&self) -> [Vec<String>; 2] {
        Default::default()
    }

    /// The MLE with the inverse Hessian as its covariance, or why there is none.
    fn mle(&self) -> Result<Gaussian, InputError>;

    /// The same on `rows`; or given `alpha`, the Gaussian at the mode of their tempered posterior.
    fn refit(&self, rows: &[usize], alpha: Option<f64>, start: &Gaussian, cancel: &Cancel)
    -> Refit;

    /// A Gaussian close to the whole table's tempered posterior.
    fn proposal(&self, alpha: f64, start: &Gaussian, cancel: &Cancel) -> Gaussian {
        self.refit(&Vec::from_iter(0..self.rows()), Some(alpha), start, cancel)
            .law
    }

    /// log p(yᵢ∣θ) for each of `draws`, with a column for each of `rows`.
    fn log_likelihoods(&self, rows: &[usize], draws: MatRef<f64>) -> Mat<f64>;

    /// Their sum over the `rows`, for each draw.
    fn total_log_likelihoods(&self, rows: &[usize], draws: MatRef<f64>) -> Col<f64> {
        let add = |sum, block: &[usize]| {
            sum + self.log_likelihoods(block, draws) * Col::<f64>::ones(block.len())
        };
        rows.chunks(16).fold(Col::zeros(draws.nrows()), add)
    }

    /// The gradient of log p(yᵢ∣θ) for each of `rows`, at their own `mle`.
    fn scores(&self, rows: &[usize], mle: ColRef<f64>) -> Mat<f64>;

    /// The log density of the prior at each of `draws`, but for a constant.
    fn log_priors(&self, draws: MatRef<f64>) -> Vec<f64>;

    fn has_proper_prior(&self) -> bool {
        true
    }

    /// How each term (a column) changes along each standard coordinate of `law` (a row).
    fn natural_slopes(&self, law: &Gaussian) -> Mat<f64> {
        law.spread.clone()
    }

    /// How many standard deviations of its Gaussian approximation a posterior's interval reaches.
    fn critical_value(&self, _alpha: f64, level: f64) -> f64 {
        two_sided_normal_quantile(1.0 - level)
    }

    /// Each row's score under the tempered posterior, if that needs no draws.
    fn exact_row_scores(&self, _alpha: f64) -> Option<Vec<RowScore>> {
        None
    }
}

pub struct Refit {
    pub law: Gaussian,
    pub converged: bool,
}

/// The logarithm of a row's predictive density.
#[derive(Clone, Copy, Debug)]
pub struct RowScore {
    /// Given the other rows.
    pub left_out: f64,
    /// Given all the rows.
    pub included: f64,
    pub is_reliable: bool,
}

#[derive(Debug)]
pub struct LeaveOneOut {
    /// Σ log p(yᵢ∣the other rows).
    pub elpd: f64,
    /// Its standard error over tables: √rows × the sd of the rows' scores.
    pub elpd_se: f64,
    /// Σ log p(yᵢ∣all the rows), less that.
    pub effective_terms: f64,
    pub unreliable_rows: Vec<usize>,
}

/// What a fit needs besides the table and the model's setup.
#[derive(Clone, Copy, Debug)]
pub struct FitSettings {
    /// The probability of each interval.
    pub level: f64,
    /// For a posterior that has to be sampled.
    pub draws: usize,
    pub seed: u64,
    /// Whether a posterior that needs no draws is to have some all the same.
    pub wants_draws: bool,
}

/// How a fit is followed and stopped.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    pub cancel: &'a Cancel,
    /// Hears what is being done, and the share of that which is done.
    pub progress: &'a (dyn Fn(&'static str, f64) + Sync),
}

impl<'a> Monitor<'a> {
    pub fn silent(cancel: &'a Cancel) -> Self {
        Self {
            cancel,
            progress: &|_, _| {},
        }
    }

    /// Fails once the fit is cancelled, since what was computed after that means nothing.
    pub fn check(&self) -> Result<(), InputError> {
        if self.cancel.is_raised() {
            Err(InputError::new("the fit was cancelled"))
        } else {
            Ok(())
        }
    }
}

/// The draws behind a sampled posterior.
#[derive(Debug)]
pub struct PosteriorDraws {
    /// One for each term, on its own scale.
    pub columns: Vec<Vec<f64>>,
    /// They add up to 1.
    pub weights: Vec<f64>,
    /// The Markov chains of one length that they are, end to end. None if they are weighted.
    pub chains: Option<usize>,
    /// The independent draws that they are worth.
    pub effective: f64,
}

impl PosteriorDraws {
    pub fn independent(columns: Vec<Vec<f64>>) -> Self {
        let count = columns[0].len();
        Self {
            columns,
            weights: vec![1.0 / count as f64; count],
            chains: Some(1),
            effective: count as f64,
        }
    }
}

#[derive(Debug, Default)]
pub struct TableFit {
    pub terms: Vec<FittedTerm>,
    /// How the numbers were obtained.
    pub algorithm: String,
    pub diagnostics: Vec<(&'static str, f64)>,
    pub leave_one_out: Option<LeaveOneOut>,
    pub notes: Vec<String>,
    /// Reasons to distrust the numbers.
    pub warnings: Vec<String>,
    /// Whether the sampler or the optimiser failed its checks. A warning says how.
    pub has_failed: bool,
    pub draws: Option<PosteriorDraws>,
}

/// One coefficient. For `mle`, `mean` is the estimate and `sd` its standard error.
#[derive(Debug, Default)]
pub struct FittedTerm {
    pub name: String,
    /// The column of the design that it is the coefficient of.
    pub column: Option<String>,
    pub mean: f64,
    pub sd: f64,
    pub interval: (f64, f64),
    /// The Monte Carlo standard error of a simulated mean.
    pub se: Option<f64>,
    pub prior_sd: Option<f64>,
    /// The standard error of the MLE, whether or not the model is right.
    pub robust_sd: Option<f64>,
}

impl FittedTerm {
    /// Its name, and its column's if that is another.
    pub fn title(&self) -> String {
        match self.column.as_ref().filter(|&column| *column != self.name) {
            Some(column) => format!("{} ({column})", self.name),
            None => self.name.clone(),
        }
    }
}
