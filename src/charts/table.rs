//! The Data view: a coefficient's interval as α moves, and the curve behind each choice of α.

use super::builder::ChartBuilder;
use super::panel::{Across, Panel};
use super::trace::Trace;
use crate::contract::fitting::FittedTerm;
use crate::contract::{InputError, Parameter, printable};
use crate::figure::{self, Dash, Datum, Ink, Scale, Shape};
use crate::fit::temper::{Choice, Method, for_intervals};
use crate::numerics::text::rounded;
use crate::scene::{Chart, Scene};
use crate::simulation::TableStudy;

/// Standard errors from the centre of a 95% interval to its ends.
const REACH: f64 = figure::ERROR_BAR;
/// The chart of a log score reaches at least this far below its peak.
const SCORE_DEPTH: f64 = 40.0;

pub fn from_table(scene: &Scene, study: &TableStudy) -> Panel {
    let Some(source) = &scene.scenario.source else {
        let why = "The Data view needs a table: press i to open one, or give it to --data.";
        return ChartBuilder::empty("Your table", why).finish(scene, &[]);
    };
    let mut builder = match scene.chart() {
        Chart::Choice => choice(scene.view.method, study),
        _ => intervals(scene, study),
    };
    builder.subject.across = Across::Parameter(Parameter::ALPHA.name);
    let fixed = scene.scenario.for_own_rows().ok();
    builder.cursor = fixed.and_then(|fixed| fixed.value(&Parameter::ALPHA, &[]));
    let mut panel = builder.finish(scene, &[]);
    let name = source
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let name = printable(name.trim_start_matches("builtin:"));
    panel.figure.subtitle = format!("{}, fitted to {name}", scene.scenario.model.name());
    panel
}

/// The position among the study's terms of the scene's, or why it has none.
pub fn chosen_term(scene: &Scene, study: &TableStudy) -> Result<usize, InputError> {
    let names = || study.terms().iter().map(|term| &term.name[..]);
    let Some(name) = &scene.view.term else {
        return Ok(0);
    };
    names()
        .position(|known| known == name)
        .ok_or_else(|| InputError::unknown("term", name, names()))
}

/// The MLE's 95% interval for the term at this position, whether or not the model is right.
pub fn robust_interval(study: &TableStudy, term: usize) -> Option<(f64, f64)> {
    let mle = study.mle.as_ref()?.terms.get(term)?;
    mle.robust_sd
        .map(|sd| (mle.mean - REACH * sd, mle.mean + REACH * sd))
}

fn rule_of(choice: &Choice) -> Option<Trace> {
    let (ink, dash) = match choice.method {
        Method::Sandwich => (Ink::Explicit, Dash::Short),
        Method::Coverage => (Ink::Individual, Dash::Long),
        Method::SafeBayes => (Ink::Localised, Dash::Chain),
        Method::LeaveOneOut => (Ink::Classical, Dash::Dotted),
    };
    let (name, alpha) = (choice.method.name(), choice.answer.as_ref().ok()?.alpha);
    let rule = Trace::of_pairs(name, name, [(alpha, 0.0)])
        .shape(Shape::Rule(dash))
        .ink(ink);
    let method = if choice.method == Method::Sandwich {
        figure::Method::Exact
    } else {
        figure::Method::Simulated
    };
    Some(
        rule.method(method)
            .about(choice.method.purpose())
            .readout(rounded(alpha, 2)),
    )
}

fn intervals(scene: &Scene, study: &TableStudy) -> ChartBuilder {
    let at = match (
        study.fits.is_empty(),
        chosen_term(scene, study),
        &study.refusal,
    ) {
        (false, Ok(at), _) => at,
        (false, Err(error), _) => return ChartBuilder::empty("Your table", format!("{error}.")),
        (true, _, Some(error)) => {
            return ChartBuilder::empty("Your table", format!("It cannot be fitted: {error}."));
        }
        (true, _, None) => return ChartBuilder::empty("Your table", "Fitting…"),
    };
    let name = printable(&study.terms()[at].name);
    let title = format!("The 95% interval of {name}, as α moves");
    let mut builder = ChartBuilder::new(title, ("α", Scale::Linear), (&name, Scale::Linear));
    builder.subject.term = at;
    let is_simulated = study.terms()[at].se.is_some();
    let method = if is_simulated {
        figure::Method::Simulated
    } else {
        figure::Method::Exact
    };
    let line = |key, label, read: fn(&FittedTerm) -> f64| {
        let pairs = study
            .fits
            .iter()
            .map(|(alpha, fit)| (*alpha, read(&fit.terms[at])));
        Trace::of_pairs(key, label, pairs).method(method).tagged()
    };
    let about = "An end of the tempered posterior's central 95% interval.";
    builder.add(line("upper", "upper end", |term| term.interval.1).about(about));
    builder.add(line("lower", "lower end", |term| term.interval.0).about(about));
    builder.add(
        line("mean", "mean", |term| term.mean)
            .line(Ink::Risk, Dash::Short)
            .about("The posterior's mean.")
            .extra(),
    );
    builder.band = Some(["lower", "upper"]);
    let robust = robust_interval(study, at);
    for (label, end) in robust
        .iter()
        .flat_map(|ends| [("robust", ends.1), ("", ends.0)])
    {
        let level = Trace::of_pairs("robust", label, [(0.0, end), (1.0, end)])
            .line(Ink::Guide, Dash::Sparse);
        builder.add(level.tag("robust").about(
            "The MLE's 95% interval from the sandwich formula, which does not trust the model.",
        ));
    }
    builder.x_includes = vec![0.0, 1.0];
    let choices = match &study.choices {
        Some(Ok(choices)) => &choices[..],
        _ => &[],
    };
    choices
        .iter()
        .filter_map(rule_of)
        .for_each(|rule| builder.add(rule.unframed()));

    let width = |alpha| {
        study
            .nearest_fit(alpha)
            .map(|(_, fit)| fit.terms[at].interval)
            .map(|(low, high)| high - low)
    };
    builder
        .notes
        .push(match (&study.choices, for_intervals(choices)) {
            (None, _) => "Choosing α…".into(),
            (Some(Err(error)), _) => format!("No α is chosen: {error}."),
            (_, Some((method, 1.0))) => format!(
                "For intervals keep α = 1: {} finds them wide enough.",
                method.name()
            ),
            (_, Some((method, alpha))) => {
                let factor = width(alpha)
                    .zip(width(1.0))
                    .map(|(tempered, plain)| rounded(tempered / plain, 2));
                let widening = factor.map_or(String::new(), |factor| {
                    format!(": this one is then {factor} times as wide")
                });
                format!(
                    "For intervals use α = {} ({}){widening}.",
                    rounded(alpha, 2),
                    method.name()
                )
            }
            (_, None) => "No method gives an α for intervals here.".into(),
        });
    let warnings = study
        .fits
        .iter()
        .find_map(|(alpha, fit)| Some((alpha, fit.warnings.first()?)));
    builder.notes.extend(
        warnings.map(|(alpha, warning)| {
            format!("At α = {}, {}.", rounded(*alpha, 2), printable(warning))
        }),
    );
    builder.notes.extend(
        study
            .refusal
            .as_ref()
            .map(|error| format!("Some α are left out: {error}.")),
    );
    let is_beyond = |choice: &Choice| {
        choice
            .answer
            .as_ref()
            .is_ok_and(|answer| answer.alpha > 1.0)
    };
    builder.asides.extend(
        choices
            .iter()
            .any(is_beyond)
            .then(|| "A choice above 1 lies beyond the chart.".into()),
    );
    builder
}

fn choice(method: Method, study: &TableStudy) -> ChartBuilder {
    let title = format!("How {} chooses α", method.name());
    let found = match &study.choices {
        None => return ChartBuilder::empty(&title, "Choosing α…"),
        Some(Err(error)) => {
            return ChartBuilder::empty(&title, format!("No α is chosen: {error}."));
        }
        Some(Ok(choices)) => choices.iter().find(|choice| choice.method == method),
    };
    let (choice, answer) = match found.map(|choice| (choice, &choice.answer)) {
        Some((choice, Ok(answer))) => (choice, answer),
        Some((_, Err(why))) => {
            return ChartBuilder::empty(&title, format!("It gives no α: {why}."));
        }
        None => return ChartBuilder::empty(&title, "It was interrupted."),
    };
    let (y, label, goal) = match method {
        Method::Sandwich => (
            ("posterior variance ÷ robust variance", Scale::Log),
            "variance ratio",
            ("equal", 1.0),
        ),
        Method::Coverage => (
            ("share of resamples covered", Scale::Linear),
            "share covered",
            ("95%", 0.95),
        ),
        _ => (
            ("log score, less its best", Scale::Linear),
            "log score",
            ("best", 0.0),
        ),
    };
    let mut builder = ChartBuilder::new(title, ("α", Scale::Log), y);
    builder.subject.term = method as usize;
    let points = answer.curve.iter().map(|point| Datum {
        x: point.alpha,
        y: point.value,
        se: (point.error > 0.0).then_some(point.error),
    });
    let criterion = Trace::new("criterion", label, points)
        .tagged()
        .about("What the method looks at.");
    if matches!(method, Method::SafeBayes | Method::LeaveOneOut) {
        // Towards α = 0 the score falls by thousands, which would flatten its peak.
        let lowest = answer
            .curve
            .iter()
            .map(|point| point.value)
            .fold(0.0, f64::min);
        let at_one = answer.curve.last().map_or(0.0, |point| point.value);
        builder
            .y_includes
            .push(lowest.max((2.0 * at_one).min(-SCORE_DEPTH)));
        builder
            .x_includes
            .extend(answer.curve.iter().map(|point| point.alpha));
        builder.add(criterion.unframed());
    } else {
        builder.add(criterion);
    }
    let ends = answer.curve.first().into_iter().chain(answer.curve.last());
    let level = Trace::of_pairs("promised", goal.0, ends.map(|end| (end.alpha, goal.1)));
    builder.add(
        level
            .guide(Dash::Sparse)
            .tagged()
            .about("What it aims for."),
    );
    builder.y_includes.push(goal.1);
    rule_of(choice)
        .into_iter()
        .for_each(|rule| builder.add(rule));
    builder.notes.push(format!(
        "For {}, it chooses α = {}.",
        method.purpose(),
        rounded(answer.alpha, 2)
    ));
    let range = answer.range.map(|(low, high)| {
        format!(
            "The table cannot tell it from {} or {}.",
            rounded(low, 2),
            rounded(high, 2)
        )
    });
    builder.notes.extend(range);
    builder.asides.extend(
        answer
            .remarks
            .iter()
            .map(|remark| format!("Note: {remark}.")),
    );
    builder
}
