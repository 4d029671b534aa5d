//! No text makes the parser or the evaluator panic or hang.

use super::{mistakes, random, try_instance};
use crate::inference::LogDensity;
use crate::language::algebra::FUNCTIONS;
use crate::language::laws::LAWS;
use crate::numerics::cancel::Cancel;
use crate::numerics::random::Generator;
use rand::RngExt;
use rand::seq::IndexedRandom;

const PIECES: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    ",",
    "..",
    ".",
    " in ",
    "~",
    "=",
    "-",
    "^",
    "#",
    "\n",
    "\r",
    "\0",
    "\u{1b}",
    "σ",
    "é",
    "\u{202e}",
    "😀",
    "0",
    "1e308",
    "1e",
    "b",
    "y",
    "flat",
    "mixture(",
    "log_density(",
    "truth y",
    "let ",
    "const ",
];
const VALID: &str = "const d = 2 in 1..9\nparam s ~ gamma(2, 1) in ..9 = 1\nparam b[d] ~ normal(0, s) = [1, 2]\n\
    input x[d] ~ uniform(0, 1)\nlet m = dot(b, x)^2\nmodel y ~ mixture(0.5, normal(-m, s), cauchy(b[1], 1))";

fn expression(depth: u32, names: &[&str], random: &mut Generator) -> String {
    let kind = if depth == 0 {
        0
    } else {
        random.random_range(0..4)
    };
    let mut inner = || expression(depth - 1, names, random);
    match kind {
        0 => [names, &["0", "1", "0.5", "-3", "1e300", "1e-300"]]
            .choose(random)
            .unwrap()
            .choose(random)
            .unwrap()
            .to_string(),
        1 => format!("{1}({0})", inner(), FUNCTIONS.choose(random).unwrap().0),
        _ => format!(
            "({0} {2} {1})",
            inner(),
            inner(),
            ['+', '-', '*', '/', '^'].choose(random).unwrap()
        ),
    }
}

fn law(names: &[&str], own: &str, random: &mut Generator) -> String {
    match random.random_range(0..12) {
        0 => format!(
            "mixture(0.3, {}, {})",
            law(names, own, random),
            law(names, own, random)
        ),
        1 => format!(
            "log_density({}) in 0..",
            expression(2, &[names, &[own]].concat(), random)
        ),
        _ => {
            let law = LAWS.choose(random).unwrap();
            let arguments = law
                .arguments
                .iter()
                .map(|_| expression(random.random_range(0..3), names, random));
            format!("{}({})", law.names[0], Vec::from_iter(arguments).join(", "))
        }
    }
}

#[test]
fn damaged_files_are_read_or_refused() {
    let random = &mut random();
    let mut accepted = 0;
    for _ in 0..3_000 {
        let mut text: Vec<String> = VALID.chars().map(String::from).collect();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..text.len());
            text[at] = if random.random() {
                PIECES.choose(random).unwrap().to_string()
            } else {
                String::new()
            };
        }
        match try_instance(&text.concat()) {
            Ok(_) => accepted += 1,
            Err(error) => assert!(!error.excerpt().concat().contains(char::is_control)),
        }
    }
    assert!((30..1_500).contains(&accepted), "{accepted}");
}

#[test]
fn random_models_give_energies_that_are_never_undefined() {
    let (random, cancel) = (&mut random(), Cancel::default());
    let mut evaluated = 0;
    for _ in 0..400 {
        let (prior, likelihood) = (law(&["a"], "b", random), law(&["a", "b", "x"], "y", random));
        let lines = format!(
            "param a ~ gamma(2, 1) = 1; param b ~ {prior} = 0.7; input x ~ beta(2, 2); model y ~ {likelihood}"
        );
        let Ok(model) = try_instance(&lines) else {
            continue;
        };
        let _ = mistakes::checked(&lines);
        let (theta, mut rows) = (model.prior.draw(random), model.draw_inputs(20, random));
        let [here, there] =
            [&theta, &model.prior.centre()].map(|theta| model.model.cases(theta, &rows));
        here.at(0).gap_from(&there.at(0), 0.3);
        rows.push(model.model.draw(&theta, &rows, 20, random));
        let data = model.observe(&rows);
        let posterior = model.posterior(&data, 0.5, &cancel);
        let (energies, _) =
            posterior.energies_and_gradients(posterior.start().draws(4, random).as_ref());
        assert!(
            (0..4).all(|s| energies.total(s) > f64::NEG_INFINITY),
            "{lines}"
        );
        evaluated += 1;
    }
    assert!(evaluated > 50, "{evaluated}");
}
