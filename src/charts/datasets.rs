//! Single datasets, each against its own bound.

use super::builder::ChartBuilder;
use super::trace::Trace;
use super::words;
use crate::contract::{Quantity, Role};
use crate::figure::{Dash, Ink, Method, Scale, Shape};
use crate::numerics::text::{grouped, rounded, shortest};
use crate::scene::Scene;
use crate::simulation::{Effort, Study};

/// Enough to show a share of 1%, and few enough to tell apart.
const MOST_DATASETS: u64 = 1000;
/// A model with small batches is a slow one.
const MOST_BATCHES: u64 = 32;

pub fn datasets(scene: &Scene, study: &Study) -> ChartBuilder {
    let (n, scenario) = (scene.cursor(), &scene.scenario);
    let title = format!("Each dataset against its own bound, at {}", words::size(n));
    let count = match scenario.effort {
        Effort::Replicates(0) => {
            return ChartBuilder::empty(&title, "Nothing is simulated: raise reps.");
        }
        Effort::Replicates(count) => count,
        Effort::Precision(_) => MOST_BATCHES * scenario.model.batch_size() as u64,
    };
    let delta = scenario
        .setup
        .parameter_with(Role::Delta)
        .map(|delta| scenario.setup.get(delta.name));
    let (datasets, delta) = match (study.datasets(n, count.min(MOST_DATASETS)), delta) {
        (Ok(datasets), Some(delta)) => (datasets, delta),
        (found, _) => {
            let why = found.err().unwrap_or("the model has no parameter δ");
            return ChartBuilder::empty(
                &title,
                format!("There is no bound for one dataset: {why}."),
            );
        }
    };
    // Everything is times n. Where ρ̄ is unknown, the prior stands in for it.
    let price = -delta.ln() / (1.0 - study.analysis.premises.order);
    let has_average = datasets.iter().all(|dataset| dataset.bound_mi.is_some());
    let bound = if has_average {
        Quantity::BoundMi
    } else {
        Quantity::BoundPacBayes
    };
    let pairs = datasets.iter().map(|dataset| {
        let own = dataset
            .bound_mi
            .filter(|_| has_average)
            .map(|bound| n as f64 * bound);
        (
            own.unwrap_or(n as f64 * dataset.bound_probable - price),
            n as f64 * dataset.renyi,
        )
    });
    let pairs: Vec<(f64, f64)> = pairs.collect();
    let x_name = format!("n × its {}", bound.label());
    let mut builder = ChartBuilder::new(
        title,
        (&x_name, Scale::Linear),
        ("n × its loss ρ̂(Dₐ)", Scale::Linear),
    );

    let (over, under): (Vec<_>, Vec<_>) = pairs.iter().partition(|(bound, loss)| loss > bound);
    let far_over = over
        .iter()
        .filter(|(bound, loss)| *loss > bound + price)
        .count();
    let counts = [over.len(), far_over];
    for (key, label, ink, cloud) in [
        ("over", "over it", Ink::Classical, over),
        ("under", "under it", Ink::Risk, under),
    ] {
        let readout = grouped(cloud.len() as u64);
        let dots = Trace::of_pairs(key, label, cloud)
            .shape(Shape::Points)
            .method(Method::Simulated);
        builder.add(
            dots.ink(ink)
                .readout(readout)
                .about("One dot for each simulated dataset."),
        );
    }
    let bounds = || pairs.iter().map(|pair| pair.0);
    let ends = bounds()
        .reduce(f64::min)
        .into_iter()
        .chain(bounds().reduce(f64::max));
    let diagonal = |lift: f64| ends.clone().map(move |x| (x, x + lift));
    let ink = if has_average {
        Ink::Information
    } else {
        Ink::PacBayes
    };
    let line = Trace::of_pairs("own_bound", "its own bound", diagonal(0.0)).line(ink, Dash::Long);
    builder.add(
        line.tagged().about(
            "The theorem's right side, for this dataset alone. Only its average is a bound.",
        ),
    );
    let line = Trace::of_pairs("own_probable", "with log(1/δ)", diagonal(price))
        .line(Ink::Localised, Dash::Chain);
    builder.add(
        line.tagged().about(
            "The same, plus log(1/δ)/(n(1−a)). At most a share δ of datasets lies above it.",
        ),
    );
    builder.y_includes.push(0.0);

    let [plain, paid] =
        counts.map(|count| rounded(100.0 * count as f64 / pairs.len().max(1) as f64, 2));
    let total = grouped(pairs.len() as u64);
    builder.notes.push(format!(
        "{plain}% of {total} datasets break their own bound; paying log(1/δ), {paid}% do."
    ));
    builder.notes.extend(words::source(Quantity::BoundProbable));
    builder.asides.push(format!(
        "In the long run at most a share δ = {} lies above the upper line.",
        shortest(delta)
    ));
    builder
}
