//! A user's table, fitted at each α, and the α that each method chooses for it.

use super::Scenario;
use crate::contract::fitting::{FitSettings, FittedTerm, Monitor, TableFit};
use crate::contract::{Dataset, Estimator, InputError, Parameter};
use crate::fit::temper::{Choice, Method, Tempering, for_intervals};
use crate::numerics::cancel::Cancel;
use crate::numerics::text::shortest;
use rayon::prelude::*;
use std::sync::Arc;

/// For a posterior that is sampled. The ends of its intervals are then good to a few percent.
const DRAWS: usize = 2000;
/// The fits between two reports.
const FITS_PER_REPORT: usize = 4;

/// A table's fits at each α. Partial while they are computed.
#[derive(Clone, Debug, Default)]
pub struct TableStudy {
    /// The tempered posterior, by increasing α.
    pub fits: Vec<(f64, Arc<TableFit>)>,
    /// The first reason that a fit failed.
    pub refusal: Option<InputError>,
    pub mle: Option<Arc<TableFit>>,
    /// Or why the table has none.
    pub choices: Option<Result<Vec<Choice>, InputError>>,
}

impl TableStudy {
    pub fn terms(&self) -> &[FittedTerm] {
        self.fits.first().map_or(&[], |fit| &fit.1.terms)
    }

    pub fn nearest_fit(&self, alpha: f64) -> Option<&(f64, Arc<TableFit>)> {
        self.fits
            .iter()
            .min_by(|a, b| (a.0 - alpha).abs().total_cmp(&(b.0 - alpha).abs()))
    }

    fn add(&mut self, alpha: f64, fit: Result<TableFit, InputError>) {
        match fit {
            Ok(fit) if self.fits.iter().all(|known| known.0 != alpha) => {
                let place = self.fits.partition_point(|known| known.0 < alpha);
                self.fits.insert(place, (alpha, Arc::new(fit)));
            }
            Ok(_) => {}
            Err(error) => _ = self.refusal.get_or_insert(error),
        }
    }
}

impl Scenario {
    /// Whether it has a table that can be fitted, under a prior from which nothing can be simulated.
    pub(crate) fn is_only_fitted(&self) -> bool {
        let fitting = self.model.fitting().filter(|_| self.setup.data.is_some());
        fitting.is_some_and(|fitting| fitting.has_flat_prior(&self.setup))
    }

    /// The scenario without the settings that a study of its table ignores; None if it has no table.
    pub(crate) fn for_table_study(&self) -> Option<Self> {
        self.setup.data.as_ref()?;
        let mut bare = Self {
            setup: self.for_own_rows().ok()?.setup,
            seed: self.seed,
            ..Self::of(self.model.clone())
        };
        bare.setup.estimator = Estimator::Tempered;
        for parameter in [Parameter::ALPHA, Parameter::ORDER] {
            bare.setup.set(parameter.name, "auto").ok()?;
        }
        Some(bare)
    }

    fn fit_table(
        &self,
        data: &Dataset,
        estimator: Estimator,
        alpha: f64,
        cancel: &Cancel,
    ) -> Result<TableFit, InputError> {
        let mut other = self.clone();
        other.set_estimator(estimator)?;
        other.set(Parameter::ALPHA.name, &shortest(alpha))?;
        let settings = FitSettings {
            level: 0.95,
            draws: DRAWS,
            seed: self.seed,
            wants_draws: false,
        };
        crate::fit::fit(
            &*self.model,
            &other.setup,
            data,
            settings,
            Monitor::silent(cancel),
        )
    }

    /// Fits the table from α = 1 downwards, then chooses α. `report` gets the study as it grows,
    /// and `progress` the share that is done, of which each part counts for half.
    pub(crate) fn study_table(
        &self,
        cancel: &Cancel,
        progress: &(dyn Fn(f64) + Sync),
        report: impl Fn(&TableStudy),
    ) -> TableStudy {
        let mut study = TableStudy {
            refusal: self.for_own_rows().err(),
            ..TableStudy::default()
        };
        let (Some(bare), Some(data)) = (self.for_table_study(), &self.setup.data) else {
            return study;
        };
        let fit = |alpha: f64| {
            (
                alpha,
                bare.fit_table(data, Estimator::Tempered, alpha, cancel),
            )
        };
        study.mle = bare
            .fit_table(data, Estimator::Mle, 1.0, cancel)
            .ok()
            .map(Arc::new);
        let stops = Parameter::ALPHA.stops();
        for alphas in stops
            .rchunks(FITS_PER_REPORT)
            .take_while(|_| !cancel.is_raised())
        {
            let fits: Vec<_> = alphas.par_iter().copied().map(fit).collect();
            if cancel.is_raised() {
                break;
            }
            fits.into_iter()
                .for_each(|(alpha, fit)| study.add(alpha, fit));
            progress(0.5 * study.fits.len() as f64 / stops.len() as f64);
            report(&study);
        }
        if cancel.is_raised() {
            return study;
        }
        let advance = |share: f64| progress(0.5 + 0.5 * share);
        let choices =
            crate::fit::row_model(&*self.model, &bare.setup, data, cancel).and_then(|rows| {
                Ok(Tempering::new(&*rows)?.choices(&Method::ALL, self.seed, cancel, &advance))
            });
        if let Some((_, alpha)) = choices.as_deref().ok().and_then(for_intervals) {
            study.add(alpha, fit(alpha).1);
        }
        study.choices = Some(choices);
        report(&study);
        study
    }
}
