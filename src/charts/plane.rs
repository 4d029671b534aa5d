//! One dataset's posterior over two coordinates, as regions of highest density.

use super::builder::ChartBuilder;
use super::posterior::{ABOUT_TARGET, title};
use super::trace::Trace;
use super::words;
use crate::contract::joint::Joint;
use crate::figure::{Ink, Method, Scale, Shape};
use crate::scene::Scene;
use crate::simulation::Study;
use crate::theory::Premises;

const LEVELS: [f64; 4] = [0.5, 0.8, 0.95, 0.99];

pub fn plane(scene: &Scene, study: &Study) -> ChartBuilder {
    let (title, premises) = (
        title(scene, "Where the posterior lies"),
        &study.analysis.premises,
    );
    if premises.facts.dimension != 2 {
        let why = "This chart needs a θ of two coordinates; try the model a·b.";
        return ChartBuilder::empty(&title, why);
    }
    let Some(joint) = study.joint(scene.cursor(), scene.view.datasets) else {
        return ChartBuilder::empty(
            &title,
            "This model has no picture of both coordinates here.",
        );
    };
    let [x, y] = [0, 1].map(|j| (&joint.axes[j][..], Scale::Linear));
    let mut builder = ChartBuilder::new(title, x, y);
    (builder.x_includes, builder.y_includes) = (joint.window[0].into(), joint.window[1].into());
    for trace in traces(&joint, premises) {
        builder.add(trace);
    }
    builder.notes.push(
        match premises.facts.is_singular && !premises.estimator.is_variational() {
            true => "The model is singular, so more data need not turn this shape into an ellipse.",
            false => "Each shade is the smallest region that holds its share of the posterior.",
        }
        .into(),
    );
    builder
        .notes
        .extend(premises.facts.unidentified.map(String::from));
    if !joint.masses.is_resolved {
        let warning = "Some ridges are too thin to be resolved, so the shares are rough.";
        builder.notes.push(warning.into());
    }
    let side = joint.side;
    builder.asides.push(format!(
        "The regions are made of {side} × {side} cells, so a ridge looks at least a cell wide."
    ));
    builder
}

/// The truth, and then the regions from the innermost.
pub fn traces(joint: &Joint, premises: &Premises) -> Vec<Trace> {
    let truth = Trace::of_pairs("truth", words::target(premises), [joint.truth.into()]);
    let truth = truth.shape(Shape::Marker).ink(Ink::Guide);
    let mut traces = vec![truth.method(Method::Guide).about(ABOUT_TARGET)];
    for ((shade, level), corners) in (0..).zip(LEVELS).zip(joint.regions(LEVELS)) {
        let region = Trace::of_pairs("posterior", format!("{:.0}%", 100.0 * level), corners);
        let about = "The smallest region that holds this share of one dataset's posterior.";
        traces.push(
            region
                .shape(Shape::Boxes)
                .ink(Ink::Shade(shade))
                .about(about),
        );
    }
    traces
}
