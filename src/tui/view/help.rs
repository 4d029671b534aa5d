//! The help: this chart, the keys, the parameters, and where the formulas depart from their source.

use super::painter::{BOLD, PLAIN, Painter, Spans};
use crate::contract::Quantity;
use crate::scene::Chart;
use crate::tui::keys::{BINDINGS, TASKS};
use crate::tui::state::State;

const IDEA: &str = "A sample S of size n comes from the true parameter θ₀. An estimator turns it into a law ρ̂, \
    and θ̂ is a draw from that. Classical PAC-Bayes bounds the error through the distance from ρ̂ to the \
    prior π, which grows like log n. The new bound uses the mutual information I(θ̂;S), which does not grow. \
    A number with ± or ≈ is simulated; any other is exact.";

const DEPARTURES: [(&str, &str); 6] = [
    (
        "H²",
        "It is about ⅛·δ′Jδ, not ¼, under their own definition.",
    ),
    ("a → 1", "Dₐ(Q‖R) tends to KL(Q‖R), not KL(R‖Q)."),
    (
        "Gaussian KL",
        "KL(ρ̂‖π) has one ½ on the mean term, and σ² in the logarithm.",
    ),
    (
        "π_β",
        "They leave it undefined. Here it is ∝ exp(−β·KL)·π, which gives their constant.",
    ),
    (
        "LRₙ",
        "It is already an average, so the Hellinger corollary has LRₙ and not LRₙ/n, and the MLE's bound divides by 1−α once.",
    ),
    (
        "Assumption 2′",
        "As printed it gives a 1/n² bound, which the Gaussian model breaks. Here it is the supremum of ψ_F(2t) − ψ(t).",
    ),
];

pub fn lines(painter: &Painter, state: &State, width: u16) -> Vec<Spans> {
    let (theme, scenario) = (painter.theme, &state.scene.scenario);
    let mut lines = Vec::new();
    let mut section = |title: &str, body: Vec<Spans>| {
        lines.push(vec![(title.into(), theme.accent())]);
        lines.extend(body);
        lines.push(Vec::new());
    };
    let item = |head: &str, text: &str| painter.hang((head, BOLD), 18, text, width);

    if let Some(tour) = &state.tour {
        section(
            &tour.stop().title,
            super::tour::paragraphs(painter, tour, width, true),
        );
    }
    let mut chart = painter.wrap(state.scene.chart().explanation(), width, PLAIN);
    if let Some(panel) = state
        .main_panel()
        .filter(|_| state.scene.chart() != Chart::Audit)
    {
        for (series, caption) in panel
            .figure
            .series
            .iter()
            .zip(&panel.captions)
            .filter(|pair| !pair.0.label.is_empty())
        {
            let text = format!(
                "{} ({})",
                Quantity::with_labels(caption.about),
                series.method.name()
            );
            chart.extend(painter.hang((&series.label, theme.ink(series.ink)), 18, &text, width));
        }
        chart.extend(
            panel
                .figure
                .notes
                .iter()
                .flat_map(|note| painter.wrap(note, width, theme.muted())),
        );
    }
    section("This chart", chart);
    for (task, actions) in TASKS {
        let bindings = actions.iter().flat_map(|&action| {
            BINDINGS
                .iter()
                .filter(move |binding| binding.action == action)
        });
        let keys = bindings.flat_map(|binding| item(binding.label, binding.help));
        section(&format!("Keys: {}", task.to_lowercase()), keys.collect());
    }
    let mut model = painter.wrap(scenario.model.about(), width, PLAIN);
    for line in scenario.statement() {
        model.extend(painter.wrap(&line, width, PLAIN));
    }
    let table_notes = scenario.source.iter().flat_map(|source| &source.notes);
    model.extend(table_notes.flat_map(|note| painter.wrap(note, width, theme.muted())));
    model.extend(
        state
            .controls()
            .0
            .iter()
            .flat_map(|control| item(control.label, &control.about)),
    );
    section(scenario.model.title(), model);
    section("The idea", painter.wrap(IDEA, width, PLAIN));
    section(
        "Where this departs from Khribch and Alquier's slides",
        DEPARTURES
            .iter()
            .flat_map(|(head, text)| item(head, text))
            .collect(),
    );
    lines
}
