//! Simulation of a linear-Gaussian model: draw the noise, and evaluate each quantity's form on it.

use super::LinearGaussian;
use super::estimator::AtSize;
use super::forms::Form;
use super::mean_field::DenseForm;
use super::spectrum::Noise;
use crate::contract::{Batch, Quantity, Sampler};
use crate::numerics::random::{Generator, Streams};
use faer::MatRef;

/// Replicates are taken in blocks of about this many draws, which stay in the cache.
const BLOCK_DRAWS: usize = 16_384;

pub struct FormSampler<'a> {
    at: AtSize<'a>,
    forms: Vec<(Quantity, AnyForm)>,
}

enum AnyForm {
    Diagonal(Form),
    Dense(DenseForm),
}

/// The noise of `rows` replicates from number `start` on, stored mode by mode.
#[derive(Clone, Copy)]
struct Block<'a> {
    start: usize,
    rows: usize,
    along: &'a [f64],
    square: &'a [f64],
}

impl AnyForm {
    fn evaluate(
        &self,
        Block {
            rows,
            along,
            square,
            ..
        }: Block,
        values: &mut [f64],
    ) {
        match self {
            Self::Diagonal(form) => evaluate(form, along, square, values),
            Self::Dense(form) => form.evaluate(
                MatRef::from_column_major_slice(along, rows, along.len() / rows),
                values,
            ),
        }
    }
}

impl<'a> FormSampler<'a> {
    pub fn new(experiment: &'a LinearGaussian, n: u64) -> Self {
        let at = experiment.at(n);
        let form = |quantity| match (quantity, at.mean_field()) {
            (Quantity::Mi, Some(field)) => field.information_form().map(AnyForm::Dense),
            (Quantity::Hellinger2, Some(field)) => field.hellinger_form().map(AnyForm::Dense),
            _ => Some(AnyForm::Diagonal(at.form(quantity))),
        };
        let forms = experiment
            .quantities()
            .into_iter()
            .filter_map(|q| Some((q, form(q)?)))
            .collect();
        Self { at, forms }
    }

    /// Records what is wanted of a block of datasets besides the forms.
    fn record_details(&self, block: Block, streams: &mut Streams, batch: &mut Batch) {
        let noise = |row: usize| {
            move |mode: usize| {
                (
                    block.along[mode * block.rows + row],
                    block.square[mode * block.rows + row],
                )
            }
        };
        if let Some(loss) = batch.drawn_loss() {
            for row in 0..block.rows {
                batch.record_drawn_loss(
                    block.start + row,
                    self.at.drawn_loss(loss, noise(row), &mut streams.posterior),
                );
            }
        }
        if let Some(column) = batch.column(Quantity::Coverage) {
            let interval = self.at.first_interval();
            for row in 0..block.rows {
                column[block.start + row] = self
                    .at
                    .is_covered(&interval, noise(row), &mut streams.data_detail)
                    .into();
            }
        }
        let values_of = |quantity| {
            let (_, form) = self.forms.iter().find(|pair| pair.0 == quantity)?;
            let mut values = vec![0.0; block.rows];
            form.evaluate(block, &mut values);
            Some(values)
        };
        if batch.wants_datasets()
            && let Some(renyi) = values_of(Quantity::Renyi)
        {
            let information = values_of(Quantity::Mi);
            for (row, renyi) in renyi.into_iter().enumerate() {
                batch.record_dataset(
                    block.start + row,
                    renyi,
                    information.as_ref().map(|all| all[row]),
                );
            }
        }
    }
}

impl Sampler for FormSampler<'_> {
    fn quantities(&self) -> Vec<Quantity> {
        let coverage = self
            .at
            .experiment
            .estimator
            .is_posterior()
            .then_some(Quantity::Coverage);
        self.forms
            .iter()
            .map(|pair| pair.0)
            .chain(coverage)
            .collect()
    }

    fn fill(&self, streams: &mut Streams, batch: &mut Batch) {
        let LinearGaussian {
            spectrum,
            truth,
            estimator,
            ..
        } = self.at.experiment;
        let modes = spectrum.modes.len();
        let block = (BLOCK_DRAWS / modes).clamp(8, 256);
        let (mut along, mut square) = (vec![0.0; modes * block], vec![0.0; modes * block]);
        for start in (0..batch.len()).step_by(block) {
            if batch.is_cancelled() {
                return;
            }
            let rows = block.min(batch.len() - start);
            let (along, square) = (&mut along[..modes * rows], &mut square[..modes * rows]);
            draw(spectrum.noise(), &mut streams.data, rows, along, square);
            let block = Block {
                start,
                rows,
                along,
                square,
            };
            if estimator.is_posterior() {
                self.record_details(block, streams, batch);
            }
            for (quantity, form) in &self.forms {
                let Some(column) = batch.column(*quantity) else {
                    continue;
                };
                let values = &mut column[start..start + rows];
                form.evaluate(block, values);
                if *quantity == Quantity::Hellinger2 {
                    values
                        .iter_mut()
                        .for_each(|value| *value = truth.hellinger2(*value));
                }
            }
        }
    }
}

/// Each mode's component of z along θ₀, and its ‖z‖²: drawn replicate by replicate, and stored mode
/// by mode.
#[multiversion::multiversion(targets("x86_64+avx2+bmi2"))]
fn draw(noise: Noise, data: &mut Generator, rows: usize, along: &mut [f64], square: &mut [f64]) {
    // A local copy keeps the generator's state in registers.
    let mut generator = data.clone();
    if let Some(across) = noise.across {
        for (along, length) in along.iter_mut().zip(&mut *square) {
            *along = noise.along.draw(&mut generator);
            *length = across.draw(&mut generator);
        }
        square
            .iter_mut()
            .zip(along)
            .for_each(|(x, along)| *x = *along * *along + *x * *x);
    } else {
        for row in 0..rows {
            for along in along[row..].iter_mut().step_by(rows) {
                *along = noise.along.draw(&mut generator);
            }
        }
        square
            .iter_mut()
            .zip(along)
            .for_each(|(square, along)| *square = *along * *along);
    }
    *data = generator;
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn evaluate(form: &Form, along: &[f64], square: &[f64], values: &mut [f64]) {
    let modes = along
        .chunks_exact(values.len())
        .zip(square.chunks_exact(values.len()));
    for (mode, (&weights, (along, square))) in form.weights.iter().zip(modes).enumerate() {
        for (value, (along, square)) in values.iter_mut().zip(along.iter().zip(square)) {
            let so_far = if mode == 0 { form.constant } else { *value };
            *value = so_far + (weights.0 * along + weights.1 * square);
        }
    }
}
