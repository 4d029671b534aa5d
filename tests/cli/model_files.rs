//! Model files, wherever a model's name goes.

use crate::folder::{Folder, assert_holds, columns};

const MODEL: &str =
    "# Waits\nconst alpha = 2\nparam rate ~ gamma(alpha, 1) = 3\nmodel y ~ exponential(rate)\n";
const QUICK: &str = "--n 10,30 --reps 40 --quantities sq_error,mi";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("waits.model", MODEL);
    folder
}

#[test]
fn a_shown_example_is_the_example() {
    let folder = Folder::new();
    folder.write("copy.model", folder.run("models --show cauchy"));
    let values = |model: &str| {
        columns(
            &folder.rows(&format!("run --model {model} {QUICK}")),
            &["width", "n", "value"],
        )
    };
    assert_eq!(values("copy.model"), values("cauchy"));
    folder.assert_refuses("models --show gaussian", "unknown example|cauchy");
    folder.assert_refuses(
        "run --model cauchy.model",
        "cannot read cauchy.model|--model cauchy",
    );
}

#[test]
fn a_mistake_is_shown_in_its_line() {
    let folder = Folder::new();
    folder.write("m.model", MODEL.replace("(rate)", "(rat)"));
    let output = folder.output("run --model m.model");
    assert_eq!(output.status.code(), Some(2));
    let lines = "m.model:4:23: unknown name 'rat': did you mean 'rate'?|\n  4 \
        | model y ~ exponential(rat)\n|\n                            ^^^\n";
    assert_holds(&String::from_utf8_lossy(&output.stderr), lines);
}

#[test]
fn limits_and_true_values_are_checked_before_any_work() {
    let folder = folder();
    folder.assert_refuses("run --model waits.model --n 10,1e7", "n can be up to 1e6");
    folder.assert_refuses(
        "run --model waits.model --set rate=-1",
        "rate must be a number from 0",
    );
    let wide = "const k = 1 in 1..100\nparam b ~ normal(0, 1)\ninput x[k] ~ normal(0, 1)\n\
        model y ~ normal(b * sum(x), 1)";
    folder.write("wide.model", wide);
    folder.assert_refuses("run --model wide.model --n 1e6 --set k=50", "2e7|not 1e6");
    folder.write(
        "edge.model",
        "param t ~ gamma(2, 1)\nmodel y ~ uniform(0, t)",
    );
    folder.assert_refuses(
        "run --model edge.model --estimator full-rank",
        "support depends on θ",
    );
    folder.write("latin.model", b"# caf\xe9");
    folder.assert_refuses("run --model latin.model", "not UTF-8");
}

#[test]
fn threads_and_shards_change_no_byte_and_an_edit_does_not_merge() {
    let folder = folder();
    let run = format!("run --model waits.model --sweep model.alpha=1,5 {QUICK}");
    let whole = folder.rows(&format!("{run} --threads 1"));
    assert_eq!(
        (&*whole[0]["alpha"], &*whole[0]["model.alpha"]),
        ("0.5", "1")
    );
    folder.run(&format!("{run} --threads 3 --shard 1/2 -o 1.shard"));
    folder.run(&format!("{run} --shard 2/2 -o 2.shard"));
    assert_eq!(folder.rows("merge 1.shard 2.shard"), whole);
    folder.write("waits.model", MODEL.replace("alpha, 1", "alpha, 2"));
    folder.run(&format!("{run} --shard 2/2 -o edited.shard"));
    assert_eq!(
        folder.output("merge 1.shard edited.shard").status.code(),
        Some(2)
    );
}

#[test]
fn a_scenario_says_when_its_model_file_is_missing_or_has_changed() {
    let folder = folder();
    folder.write(
        "s.toml",
        format!("model = 'waits.model'\nmodel-text = '''\n{MODEL}'''\n[set]\nmodel.alpha = 4"),
    );
    folder.write("bare.toml", "model = 'waits.model'");
    let run = format!("run s.toml {QUICK}");
    let (results, notes) = folder.streams(&run);
    assert!(
        notes.is_empty() && results.contains("model.alpha = 4"),
        "{notes}{results}"
    );
    folder.write("waits.model", MODEL.replace("exponential", "poisson"));
    assert_eq!(folder.run(&run), results);
    assert_holds(&folder.streams(&run).1, "waits.model has changed|own copy");
    std::fs::remove_file(folder.path("waits.model")).unwrap();
    assert_eq!(folder.run(&run), results);
    assert_holds(&folder.streams(&run).1, "waits.model is missing|own copy");
    folder.assert_refuses("run bare.toml", "bare.toml, line 1|cannot read waits.model");
}
