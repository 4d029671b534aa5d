//! A model file, row by row. θ is on the language's unconstrained scale.

use super::search::{all_modes, level_terms, obstacle, random_part};
use crate::contract::fitting::{Refit, RowModel};
use crate::contract::{Dataset, InputError};
use crate::inference::{
    Gaussian, LogDensity, Modes, Optimum, best_gaussian, mode_from, nearby_mode,
};
use crate::language::{Columns, Instance, Observations, Purpose, columns_of, matrix_of};
use crate::models::model_file::rows_of;
use crate::numerics::cancel::Cancel;
use faer::{Col, ColRef, Mat, MatRef};

/// From this many rows on, a refit is worth a shortcut.
const MANY_ROWS: usize = 1_000;
/// A proposal needs this many rows for each that α leaves. With as many left for each term, the
/// Laplace approximation serves.
const AMPLE: f64 = 50.0;

pub struct FileRows {
    pub instance: Instance,
    /// The inputs, and then the response.
    pub columns: Columns,
    pub observations: Observations,
    /// Each row's line in its file.
    lines: Vec<usize>,
    cancel: Cancel,
}

impl FileRows {
    /// It fails if the model could not give the responses, or a law's argument can leave its domain.
    pub fn new(instance: Instance, data: &Dataset, cancel: &Cancel) -> Result<Self, InputError> {
        let columns = rows_of(data);
        instance.check_responses(&columns, &data.lines)?;
        instance.check_over_prior(&columns[..instance.inputs.len()], Purpose::Fit)?;
        Ok(Self {
            lines: data.lines.clone(),
            observations: instance.observe(&columns),
            cancel: cancel.clone(),
            instance,
            columns,
        })
    }

    fn inputs(&self) -> &[Vec<f64>] {
        &self.columns[..self.instance.inputs.len()]
    }

    /// Fails if at `theta` an argument is outside its domain, a density does not integrate to 1, or
    /// a row's chance comes out above 1.
    pub fn check_at(&self, theta: ColRef<f64>) -> Result<(), InputError> {
        let (instance, theta) = (&self.instance, values_of(theta));
        instance.check_at(&theta, self.inputs(), Purpose::Fit)?;
        let logs = instance.row_log_likelihoods(&theta, &self.columns);
        match logs.iter().position(|&log| log > 1e-6) {
            Some(row) if instance.model.is_discrete => Err(InputError::new(format!(
                "the chance of line {} came out above 1, which is a fault of mib-tui",
                self.lines[row]
            ))),
            _ => Ok(()),
        }
    }

    /// Why no search found a θ at which the table is possible.
    pub fn impossibility(&self) -> InputError {
        let centre = self.instance.prior.centre();
        let cause = "no value of the parameters was found at which every row is possible: check the laws' ranges, or try --standardize";
        self.check_at(ColRef::from_slice(&centre))
            .and_then(|()| self.instance.check_possible(&self.columns, &self.lines))
            .err()
            .unwrap_or_else(|| InputError::new(cause))
    }

    /// The maxima of the likelihood, the highest first; or why it has none.
    pub fn maxima(&self, seed: u64) -> Result<Modes, InputError> {
        let target = self.instance.likelihood(&self.observations, &self.cancel);
        let modes: Modes = all_modes(&self.instance, &target, &self.columns, seed);
        let beyond = modes.beyond(1e-3);
        let end = beyond
            .or(modes.found.first())
            .ok_or_else(|| self.impossibility())?;
        let everything = Vec::from_iter(0..self.terms().len());
        let unsettled = || {
            beyond.map(|_| {
                "the likelihood has no single maximum inside the parameters' ranges".into()
            })
        };
        match obstacle(&self.instance, &self.columns, &target, end, &everything).or_else(unsettled)
        {
            Some(cause) => Err(InputError::new(format!("no MLE: {cause}"))),
            None => self.check_at(end.law.mean.as_ref()).map(|()| modes),
        }
    }

    /// The MLE that is reached from `start`, if it is a regular one.
    pub fn mle_near(&self, start: &Gaussian) -> Option<Gaussian> {
        let target = self.instance.likelihood(&self.observations, &self.cancel);
        let end = (!self.instance.support_moves).then(|| mode_from(&target, start))?;
        let everything = Vec::from_iter(0..self.terms().len());
        let is_regular = end.converged
            && level_terms(&target, &end).is_empty()
            && obstacle(&self.instance, &self.columns, &target, &end, &everything).is_none();
        is_regular.then_some(end.law)
    }

    /// For each element of a vector of parameters, the one input that it multiplies: the input whose
    /// being 0 leaves it with no effect.
    pub fn multiplied_inputs(&self) -> Vec<Option<usize>> {
        let count = self.instance.inputs.len();
        // Row k has input k at 0, and the last row none. Other cells hold a value of their column.
        let column = |(k, whole): (usize, &Vec<f64>)| {
            let usual = whole.iter().copied().find(|&x| x != 0.0).unwrap_or(1.0);
            Vec::from_iter((0..=count).map(|row| if row == k && k < count { 0.0 } else { usual }))
        };
        let rows = Vec::from_iter(self.columns.iter().enumerate().map(column));
        let theta = Vec::from_iter(self.instance.prior.centre().iter().map(|x| x + 1e-7));
        let gradients = self.instance.row_gradients(&theta, &rows);
        let input = |(term, slopes): (&String, Vec<f64>)| {
            let mut silent = (0..=count).filter(|&row| slopes[row] == 0.0);
            let only = silent.next().filter(|_| silent.next().is_none());
            only.filter(|&row| row < count && term.ends_with(']'))
        };
        self.instance
            .terms
            .iter()
            .zip(gradients)
            .map(input)
            .collect()
    }

    fn subset(&self, rows: &[usize]) -> Columns {
        let column = |whole: &Vec<f64>| rows.iter().map(|&row| whole[row]).collect();
        self.columns.iter().map(column).collect()
    }
}

pub fn values_of(theta: ColRef<f64>) -> Vec<f64> {
    theta.iter().copied().collect()
}

impl RowModel for FileRows {
    fn terms(&self) -> &[String] {
        &self.instance.terms
    }

    fn rows(&self) -> usize {
        self.columns[0].len()
    }

    fn remarks(&self) -> [Vec<String>; 2] {
        match self.instance.unnormalised_rows(self.inputs()) {
            None => Default::default(),
            Some((place, true)) => [
                vec![format!(
                    "the log_density does not integrate to 1 on some rows, as{place}: those are taken as censored"
                )],
                vec![],
            ],
            Some((place, false)) => [
                vec![],
                vec![format!(
                    "the log_density integrates to 1 on no row that was tried, as{place}: it is taken as the likelihood of censored rows, so check that no factor in the parameters is missing"
                )],
            ],
        }
    }

    fn mle(&self) -> Result<Gaussian, InputError> {
        if self.instance.support_moves {
            return Err(InputError::new(
                "the model's support depends on a parameter, so its MLE is not near Gaussian",
            ));
        }
        Ok(self.maxima(0)?.found.swap_remove(0).law)
    }

    fn refit(
        &self,
        rows: &[usize],
        alpha: Option<f64>,
        start: &Gaussian,
        cancel: &Cancel,
    ) -> Refit {
        let data = self.instance.observe(&self.subset(rows));
        let target = match alpha {
            Some(alpha) => self.instance.posterior(&data, alpha, cancel),
            None => self.instance.likelihood(&data, cancel),
        };
        let is_regular = rows.len() >= MANY_ROWS && target.is_smooth();
        if let Some(law) = is_regular.then(|| nearby_mode(&target, start)).flatten() {
            return Refit {
                law,
                converged: true,
            };
        }
        let Optimum { law, converged, .. } = mode_from(&target, start);
        Refit { law, converged }
    }

    fn proposal(&self, alpha: f64, start: &Gaussian, cancel: &Cancel) -> Gaussian {
        let target = self.instance.posterior(&self.observations, alpha, cancel);
        let (rows, left) = (self.rows() as f64, alpha * self.rows() as f64);
        if target.rows() >= MANY_ROWS && left >= AMPLE * self.terms().len() as f64 {
            return mode_from(&target, &start.widened(alpha.recip())).law;
        }
        let count = ((AMPLE * left) as usize).max(MANY_ROWS);
        let part =
            (target.rows() > 2 * count).then(|| random_part(&self.instance, &self.columns, count));
        let target = part
            .as_ref()
            .map_or(target, |part| target.of_part(part, count as f64 / rows));
        best_gaussian(&target, &mode_from(&target, start)).law
    }

    fn log_likelihoods(&self, rows: &[usize], draws: MatRef<f64>) -> Mat<f64> {
        let (thetas, mut values) = (columns_of(draws), Mat::zeros(draws.nrows(), rows.len()));
        for (i, &row) in rows.iter().enumerate() {
            let cells = Vec::from_iter(self.columns.iter().map(|column| column[row]));
            values
                .col_as_slice_mut(i)
                .copy_from_slice(&self.instance.log_likelihoods_of_row(&thetas, &cells));
        }
        values
    }

    fn total_log_likelihoods(&self, rows: &[usize], draws: MatRef<f64>) -> Col<f64> {
        let data = self.instance.observe(&self.subset(rows));
        let losses = self
            .instance
            .likelihood(&data, &self.cancel)
            .losses(&columns_of(draws));
        Col::from_fn(losses.len(), |s| -losses[s])
    }

    fn scores(&self, rows: &[usize], mle: ColRef<f64>) -> Mat<f64> {
        matrix_of(
            &self
                .instance
                .row_gradients(&values_of(mle), &self.subset(rows)),
        )
    }

    fn log_priors(&self, draws: MatRef<f64>) -> Vec<f64> {
        let penalties = self.instance.prior.penalties(&columns_of(draws));
        penalties.into_iter().map(|penalty| -penalty).collect()
    }

    fn has_proper_prior(&self) -> bool {
        !(0..self.terms().len()).any(|j| self.instance.prior.is_flat(j))
    }

    fn natural_slopes(&self, law: &Gaussian) -> Mat<f64> {
        &law.spread
            * self
                .instance
                .prior
                .jacobian(&values_of(law.mean.as_ref()))
                .transpose()
    }
}
