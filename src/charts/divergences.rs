//! The Divergences view: the distances between two laws of the model.

use super::builder::ChartBuilder;
use super::trace::Trace;
use crate::contract::Value;
use crate::contract::pictures::Section;
use crate::figure::{Dash, Ink, Scale};
use crate::numerics::divergence::hellinger2_of_renyi;
use crate::numerics::linear_grid;
use crate::numerics::text::rounded;
use crate::scene::Chart;
use crate::theory::{Analysis, Premises};

pub fn divergence_chart(chart: Chart, analysis: &Analysis) -> ChartBuilder {
    let Some(section) = analysis
        .experiment
        .pictures()
        .and_then(|pictures| pictures.section())
    else {
        let why = match analysis.premises.has_likelihood() {
            true => "This model gives no divergences along θ.",
            false => "This model has no likelihood to measure divergences with.",
        };
        return ChartBuilder::empty("Divergences", why);
    };
    let mut builder = match chart {
        Chart::Ratio => ratio(&section, &analysis.premises),
        Chart::Orders => orders(&section, analysis.premises.order),
        _ => against_theta(&section, &analysis.premises),
    };
    if analysis
        .experiment
        .pictures()
        .is_some_and(|pictures| pictures.is_section_simulated())
    {
        builder.mark_simulated();
        builder
            .asides
            .push("The curves average over one fixed sample of the inputs.".into());
    }
    builder
}

fn along<'a>(
    section: &Section,
    f: impl Fn(f64) -> f64 + 'a,
) -> impl Iterator<Item = (f64, f64)> + 'a {
    linear_grid(section.range.0, section.range.1, 201)
        .into_iter()
        .map(move |theta| (theta, f(theta)))
}

fn against_theta(section: &Section, premises: &Premises) -> ChartBuilder {
    let order = premises.order;
    let mut builder = ChartBuilder::new(
        "How far P_θ is from the true law P₀",
        (&section.axis, Scale::Linear),
        ("nats", Scale::Linear),
    );
    let at = &section.at;
    let kl = Trace::of_pairs(
        "kl",
        "KL(P₀‖P_θ)",
        along(section, |theta| at(theta, order).kl),
    );
    builder.add(
        kl.tagged()
            .about("The Kullback–Leibler divergence, about ½·J·δ² near θ₀.")
            .unframed(),
    );
    let renyi = Trace::of_pairs(
        "renyi",
        format!("Rényi, a = {}", rounded(order, 12)),
        along(section, |theta| at(theta, order).renyi),
    );
    builder.add(
        renyi
            .line(Ink::Localised, Dash::Long)
            .tagged()
            .about("The Rényi divergence, about (a/2)·J·δ² near θ₀."),
    );
    // 1 − H² = exp(−D_½/2).
    let hellinger = Trace::of_pairs(
        "hellinger2",
        "Hellinger H²",
        along(section, |theta| hellinger2_of_renyi(at(theta, 0.5).renyi)),
    );
    let about = "The squared Hellinger distance: at most 1, and about ⅛·J·δ² near θ₀.";
    builder.add(
        hellinger
            .line(Ink::Explicit, Dash::Chain)
            .tagged()
            .about(about),
    );
    let middle = |end: f64| at(section.truth + 0.75 * (end - section.truth), order).kl;
    builder
        .y_includes
        .extend([0.0, middle(section.range.0), middle(section.range.1)]);
    let Some(fisher) = section.fisher else {
        builder.notes.push(
            match premises.is_wrong() {
                true => "The model is wrong, so none reaches 0. θ* is where KL is least.",
                false => {
                    "The model is not regular: none is a parabola. KL is infinite where not drawn."
                }
            }
            .into(),
        );
        return builder;
    };
    for (label, factor) in [
        ("Fisher approximations", 0.5),
        ("", order / 2.0),
        ("", 0.125),
    ] {
        let parabola = along(section, |theta| {
            factor * fisher * (theta - section.truth).powi(2)
        });
        let about = "½, a/2 and ⅛ of J·δ², where J is the Fisher information and δ = θ − θ₀.";
        builder.add(
            Trace::of_pairs("fisher", label, parabola)
                .guide(Dash::Sparse)
                .about(about)
                .extra(),
        );
    }
    builder
        .notes
        .push("Near θ₀ each is a multiple of the squared error: ½, a/2 and ⅛ of J·(θ−θ₀)².".into());
    builder.asides.push(format!(
        "The Fisher information J is {}. Khribch and Alquier's slides print ¼ for H².",
        rounded(fisher, 4)
    ));
    builder
}

fn ratio(section: &Section, premises: &Premises) -> ChartBuilder {
    let mut builder = ChartBuilder::new(
        "The ratio that Assumption 1 asks to be bounded",
        (&section.axis, Scale::Linear),
        ("KL ÷ Dₐ", Scale::Linear),
    );
    let ratio = |theta| section.ratio(theta, premises.order).unwrap_or(f64::NAN);
    let pairs = along(section, ratio).filter(|pair| !pair.1.is_nan());
    builder.add(
        Trace::of_pairs("ratio", "KL ÷ Dₐ", pairs)
            .tagged()
            .about("Assumption 1 asks this to be bounded on all of Θ."),
    );
    let level = |height: f64| along(section, move |_| height);
    if section.fisher.is_some() {
        let near = Trace::of_pairs("local_ratio", "1/a", level(premises.order.recip()))
            .guide(Dash::Sparse);
        builder.add(near.tagged().about("The ratio near θ₀."));
    }
    builder.y_includes.push(0.0);
    let c_alpha = premises
        .facts
        .c_alpha
        .filter(|_| premises.rates_obstacle().is_none());
    let note = match c_alpha {
        Some(Value::Finite(c)) => {
            let supremum = Trace::of_pairs("c_alpha", "c(α)", level(c))
                .line(Ink::Explicit, Dash::Long)
                .tagged();
            builder.add(
                supremum
                    .about("The ratio's supremum over Θ.")
                    .readout(rounded(c, 6)),
            );
            format!(
                "Assumption 1 holds: the supremum over Θ is {}.",
                rounded(c, 6)
            )
        }
        Some(Value::Infinite(why)) => format!("Assumption 1 fails: {why}."),
        Some(Value::Unknown(why) | Value::NegativeInfinite(why)) => {
            format!("Assumption 1 is unknown: {why}.")
        }
        None => format!(
            "Assumption 1 plays no part: {}.",
            premises
                .rates_obstacle()
                .unwrap_or("it is unknown for this model")
        ),
    };
    builder.notes.push(note);
    builder
}

fn orders(section: &Section, order: f64) -> ChartBuilder {
    let ends =
        [section.range.0, section.range.1].map(|end| section.truth + 0.6 * (end - section.truth));
    let has_limit =
        |theta: &f64| *theta != section.truth && (section.at)(*theta, 0.5).reverse_kl.is_finite();
    let theta = ends.into_iter().rfind(has_limit).unwrap_or(ends[1]);
    let title = format!(
        "The Rényi divergence against its order, at {} = {}",
        section.axis,
        rounded(theta, 3)
    );
    let mut builder = ChartBuilder::new(title, ("order a", Scale::Linear), ("nats", Scale::Linear));
    let pairs = linear_grid(1e-9, 1.0 - 1e-9, 101)
        .into_iter()
        .map(|a| (a, (section.at)(theta, a).renyi));
    let here = (section.at)(theta, order);
    let renyi = Trace::of_pairs("renyi", "Dₐ(P_θ‖P₀)", pairs)
        .ink(Ink::Localised)
        .tagged();
    builder.add(
        renyi
            .about("The Rényi divergence grows with its order.")
            .readout(rounded(here.renyi, 4)),
    );
    let level = |key, label, height: f64| {
        Trace::of_pairs(key, label, [(0.0, height), (1.0, height)])
            .tagged()
            .readout(rounded(height, 4))
    };
    builder.add(
        level("reverse_kl", "KL(P_θ‖P₀)", here.reverse_kl)
            .line(Ink::Explicit, Dash::Long)
            .about("Its limit as a → 1."),
    );
    builder.add(
        level("kl", "KL(P₀‖P_θ)", here.kl)
            .line(Ink::Risk, Dash::Dotted)
            .about("The other direction, which the loss E KL averages."),
    );
    builder.y_includes.push(0.0);
    builder.cursor = Some(order);
    let is_level = (section.at)(theta, 0.1).renyi >= (1.0 - 1e-9) * here.reverse_kl;
    builder.notes.push(match is_level {
        true => "Here Dₐ(P_θ‖P₀) equals KL(P_θ‖P₀) at every order a.".into(),
        false => "As its order a nears 1, Dₐ(P_θ‖P₀) rises to KL(P_θ‖P₀).".into(),
    });
    if here.kl.is_infinite() {
        builder
            .notes
            .push("KL(P₀‖P_θ) is infinite, and is not drawn.".into());
    }
    builder
        .asides
        .push("Khribch and Alquier's slides print the other direction.".into());
    builder
}
