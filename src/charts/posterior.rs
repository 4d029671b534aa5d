//! The Posterior view: one dataset at a time.

use super::builder::ChartBuilder;
use super::rates::estimator_trace;
use super::trace::Trace;
use super::words;
use crate::contract::pictures::{Ellipse, Fitted, Marginal};
use crate::contract::{Estimator, Quantity};
use crate::figure::{Dash, Ink, Method, Scale, Shape};
use crate::numerics::linear_grid;
use crate::numerics::text::{rounded, shortest};
use crate::scene::Scene;
use crate::simulation::Study;
use std::f64::consts::TAU;

/// Earlier posteriors than these are only in the average.
const SHOWN_POSTERIORS: usize = 5;
const HISTOGRAM_BINS: usize = 31;
pub const ABOUT_TARGET: &str =
    "The true parameter or, in a wrong model, the one nearest to the truth.";

pub fn title(scene: &Scene, what: &str) -> String {
    format!(
        "{what}: dataset {}, n = {}",
        scene.view.datasets,
        shortest(scene.cursor() as f64)
    )
}

fn on_grid(grid: &[f64], heights: &[f64]) -> Vec<(f64, f64)> {
    grid.iter().copied().zip(heights.iter().copied()).collect()
}

pub fn pile(scene: &Scene, study: &Study) -> ChartBuilder {
    let (n, title) = (scene.cursor(), title(scene, "The estimate and its average"));
    let best = study
        .exact(n)
        .reading(Quantity::BestBeta)
        .map(|best| best.value);
    let beta = Some(scene.view.beta)
        .filter(|&beta| beta > 0.0)
        .or(best)
        .unwrap_or(0.25);
    let Some((marginal, fits)) = study.marginals(n, beta, scene.view.datasets) else {
        return ChartBuilder::empty(&title, "This model has no picture of its estimator.");
    };
    let height = if marginal.discrete {
        "probability"
    } else {
        "density"
    };
    let mut builder = ChartBuilder::new(
        title,
        (&marginal.axis, Scale::Linear),
        (height, Scale::Linear),
    );
    builder.x_includes.clone_from(&marginal.grid);
    builder.y_includes.push(0.0);
    builder
        .notes
        .push(match fits.iter().any(|fit| matches!(fit, Fitted::Law(_))) {
            true => {
                "Each dataset gives its own ρ̂. The information is how far ρ̂ strays from ρ̄.".into()
            }
            false => "Each dataset gives one estimate. The bars count those so far.".into(),
        });
    add_laws(&mut builder, &marginal, &fits);
    add_estimates(&mut builder, &marginal, &fits);

    let law = |key, label: &str, heights: &Option<Vec<f64>>| {
        Trace::of_pairs(
            key,
            label,
            on_grid(&marginal.grid, heights.as_deref().unwrap_or_default()),
        )
    };
    let about =
        "The average over all datasets. The information is how far ρ̂ typically lies from it.";
    builder.add(
        law("average", "average ρ̄", &marginal.average)
            .line(Ink::Information, Dash::Short)
            .about(about),
    );
    let about = "The prior drawn in by exp(−nβ·Dₐ), at the Bound view's β or else the best one. Unlike the prior, it keeps up with ρ̄.";
    let localised = law(
        "localised_prior",
        "localised prior",
        &marginal.localised_prior,
    );
    builder.add(
        localised
            .line(Ink::Localised, Dash::Chain)
            .about(about)
            .readout(format!("β = {}", rounded(beta, 2)))
            .unframed()
            .extra(),
    );
    let about = "The prior. As n grows it looks ever flatter from here.";
    builder.add(
        law("prior", "prior π", &marginal.prior)
            .line(Ink::PacBayes, Dash::Dotted)
            .about(about)
            .unframed()
            .extra(),
    );
    let (label, about) = match study.analysis.premises.has_likelihood() {
        true => (words::target(&study.analysis.premises), ABOUT_TARGET),
        false => ("best", "The predictor with the least risk."),
    };
    let truth = Trace::of_pairs("truth", label, marginal.truth.map(|truth| (truth, 0.0)));
    builder.add(
        truth
            .guide(Dash::Sparse)
            .shape(Shape::Rule(Dash::Sparse))
            .about(about),
    );
    let mut reasons = fits.iter().filter_map(|fit| {
        if let Fitted::Missing(why) = fit {
            Some(why)
        } else {
            None
        }
    });
    if let Some(why) = reasons.next() {
        builder.notes.push(format!(
            "Datasets with no estimate: {} ({why}).",
            1 + reasons.count()
        ));
    }
    builder
}

/// The latest posterior, a few earlier ones, and the average of them all.
fn add_laws(builder: &mut ChartBuilder, marginal: &Marginal, fits: &[Fitted]) {
    let laws: Vec<&Vec<f64>> = fits
        .iter()
        .filter_map(|fit| {
            if let Fitted::Law(law) = fit {
                Some(law)
            } else {
                None
            }
        })
        .collect();
    let Some((latest, earlier)) = laws.split_last() else {
        return;
    };
    let drawn = |key, label: &str, law: &[f64]| {
        Trace::of_pairs(key, label, on_grid(&marginal.grid, law)).method(Method::Simulated)
    };
    let shape = if marginal.discrete {
        Shape::Bars
    } else {
        Shape::Line(Dash::Solid)
    };
    builder.add(
        drawn("posterior", "this dataset's ρ̂", latest)
            .shape(shape)
            .about("The estimator's law ρ̂ for the latest dataset."),
    );
    let mean = |at| laws.iter().map(|law| law[at]).sum::<f64>() / laws.len() as f64;
    let average: Vec<f64> = (0..marginal.grid.len()).map(mean).collect();
    let running = drawn(
        "running_average",
        &format!("average of {}", laws.len()),
        &average,
    )
    .line(Ink::Explicit, Dash::Long);
    builder.add(
        running
            .about("The average of the laws so far, which tends to ρ̄.")
            .extra_if(marginal.average.is_some()),
    );
    for (age, law) in earlier
        .iter()
        .rev()
        .take(SHOWN_POSTERIORS)
        .enumerate()
        .filter(|_| !marginal.discrete)
    {
        let trace = drawn("earlier", if age == 0 { "earlier" } else { "" }, law)
            .line(Ink::Faint, Dash::Solid);
        builder.add(
            trace
                .about("The laws for the last few datasets before it.")
                .extra(),
        );
    }
}

/// The latest point estimate, and a histogram of them all.
fn add_estimates(builder: &mut ChartBuilder, marginal: &Marginal, fits: &[Fitted]) {
    let estimates: Vec<f64> = fits
        .iter()
        .filter_map(|fit| {
            if let Fitted::Point(x) = fit {
                Some(*x)
            } else {
                None
            }
        })
        .collect();
    let (Some(&latest), [low, .., high] | [low @ high]) = (estimates.last(), &marginal.grid[..])
    else {
        return;
    };
    let (centres, width) = match marginal.discrete {
        true => (marginal.grid.clone(), 1.0),
        false => (
            linear_grid(*low, *high, HISTOGRAM_BINS),
            (high - low) / (HISTOGRAM_BINS - 1) as f64,
        ),
    };
    let mut heights = vec![0.0; centres.len()];
    let is_inside = |x: &&f64| (low - 1e-9 * low.abs()..=high + 1e-9 * high.abs()).contains(x);
    for x in estimates.iter().filter(is_inside) {
        let nearest = (0..centres.len())
            .min_by(|&a, &b| (centres[a] - x).abs().total_cmp(&(centres[b] - x).abs()));
        heights[nearest.unwrap_or(0)] += 1.0 / (estimates.len() as f64 * width);
    }
    let marker = Trace::of_pairs("posterior", "this dataset", [(latest, 0.0)]).shape(Shape::Marker);
    builder.add(
        marker
            .method(Method::Simulated)
            .about("The estimate for the latest dataset.")
            .readout(rounded(latest, 4))
            .unframed(),
    );
    let bars = Trace::of_pairs(
        "running_average",
        format!("{} estimates", estimates.len()),
        on_grid(&centres, &heights),
    );
    builder.add(
        bars.shape(Shape::Bars)
            .ink(Ink::Explicit)
            .method(Method::Simulated)
            .about("The estimates so far."),
    );
    let outside = estimates.len() - estimates.iter().filter(is_inside).count();
    builder
        .notes
        .extend((outside > 0).then(|| format!("Estimates beyond the chart: {outside}.")));
}

pub fn ellipses(scene: &Scene, study: &Study) -> ChartBuilder {
    let title = title(scene, "Where 95% of each posterior lies");
    let Some(plane) = study.plane(scene.cursor(), scene.view.datasets) else {
        return ChartBuilder::empty(
            &title,
            "Ellipses need d ≥ 2 and a Gaussian or regression model; try the correlated mean.",
        );
    };
    let mut builder = ChartBuilder::new(
        title,
        (&plane.axes[0], Scale::Linear),
        (&plane.axes[1], Scale::Linear),
    );
    for ellipse in &plane.ellipses {
        let method = if ellipse.simulated {
            Method::Simulated
        } else {
            Method::Exact
        };
        let trace = estimator_trace(ellipse.estimator, |key, title| {
            Trace::of_pairs(key, title, outline(ellipse))
        });
        // In a Gaussian model it is the tempered posterior itself.
        let is_repeat = ellipse.estimator == Estimator::FullRank
            && plane.ellipses.iter().all(|ellipse| !ellipse.simulated);
        let readout = format!("sd {}", rounded(ellipse.variances[0].sqrt(), 3));
        builder.add(trace.method(method).readout(readout).extra_if(is_repeat));
    }
    let truth = Trace::of_pairs(
        "truth",
        words::target(&study.analysis.premises),
        [plane.truth.into()],
    )
    .shape(Shape::Marker)
    .ink(Ink::Guide);
    builder.add(truth.method(Method::Guide).about(ABOUT_TARGET));
    let variance = |estimator| {
        plane
            .ellipses
            .iter()
            .find(|e| e.estimator == estimator)
            .map(|e| e.variances[0])
    };
    if let Some((narrow, exact)) = variance(Estimator::MeanField).zip(variance(Estimator::Tempered))
    {
        let share = rounded(100.0 * (narrow / exact).sqrt(), 2);
        builder.notes.push(format!(
            "Mean-field's standard deviation of {} is {share}% of the exact one.",
            plane.axes[0]
        ));
    } else {
        builder.notes.push(
            "This model has no variational posterior to set beside it; try the correlated mean."
                .into(),
        );
    }
    builder
}

/// The contour that holds 95% of a Gaussian with these moments.
fn outline(ellipse: &Ellipse) -> impl Iterator<Item = (f64, f64)> + '_ {
    let radius = (-2.0 * 0.05f64.ln()).sqrt();
    let first = ellipse.variances[0].sqrt();
    let shared = ellipse.covariance / first;
    let second = (ellipse.variances[1] - shared * shared).abs().sqrt();
    linear_grid(0.0, TAU, 121).into_iter().map(move |angle| {
        let (u, v) = (radius * angle.cos(), radius * angle.sin());
        (
            ellipse.mean[0] + first * u,
            ellipse.mean[1] + shared * u + second * v,
        )
    })
}

pub fn objective(scene: &Scene, study: &Study) -> ChartBuilder {
    let title = title(scene, "What a law ρ pays");
    let Some(objective) = study.objective(scene.cursor(), scene.view.datasets) else {
        return ChartBuilder::empty(
            &title,
            "The posterior is Gaussian only in the linear-Gaussian models; try the Gaussian mean.",
        );
    };
    let x = ("shift of ρ, in sd", Scale::Linear);
    let mut builder = ChartBuilder::new(title, x, ("ρ(h) + KL(ρ‖π)", Scale::Linear));
    let sd = objective.posterior_sd;
    let terms = |shift: f64, stretch: f64| {
        (objective.terms)(objective.posterior_mean + shift * sd, stretch * sd)
    };
    let curve = |stretch| {
        linear_grid(-4.0, 4.0, 81)
            .into_iter()
            .map(move |shift| (shift, terms(shift, stretch).0 + terms(shift, stretch).1))
    };
    let (fit, kl) = terms(scene.view.shift, scene.view.stretch);
    let yours = Trace::of_pairs("chosen", "your ρ", [(scene.view.shift, fit + kl)])
        .shape(Shape::Marker)
        .ink(Ink::Explicit);
    builder.add(
        yours
            .about("The objective of your ρ, along one direction, with h = nα·LRₙ.")
            .readout(rounded(fit + kl, 4)),
    );
    let same_width = Trace::of_pairs("objective", "ρ of your width", curve(scene.view.stretch))
        .ink(Ink::Explicit)
        .tagged();
    builder.add(same_width.about("The objective as the mean of your ρ moves."));
    let best_width = Trace::of_pairs("best_objective", "best width", curve(1.0))
        .tagged()
        .line(Ink::Risk, Dash::Long);
    builder.add(
        best_width
            .about("The same with the tempered posterior's standard deviation.")
            .extra(),
    );
    let floor = Trace::of_pairs(
        "free_energy",
        "−log π(e⁻ʰ)",
        [-4.0, 4.0].map(|x| (x, objective.free_energy)),
    );
    let about = "The least that the objective can be. Only the tempered posterior reaches it.";
    builder.add(
        floor
            .line(Ink::Localised, Dash::Short)
            .tagged()
            .about(about)
            .readout(rounded(objective.free_energy, 4)),
    );
    let excess = fit + kl - objective.free_energy;
    let [fit_text, kl_text] = [fit, kl].map(|term| rounded(term, 4));
    builder
        .notes
        .push(match excess.abs() <= 1e-9 * (fit.abs() + kl) {
            true => "Your ρ is on the floor: it is the tempered posterior.".into(),
            false => format!(
                "Your ρ is {} above the floor, which is its KL from the tempered posterior.",
                rounded(excess, 3)
            ),
        });
    builder.asides.push(format!(
        "It pays ρ(h) = {fit_text} and KL(ρ‖π) = {kl_text}."
    ));
    builder
}
