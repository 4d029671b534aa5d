//! A model file that is edited while the explorer runs it.

use crate::session::{Session, command, size, text};
use std::fs;

const QUICK: &str = "--n 10,100 --reps 20";

fn model(noise: &str, truth: &str) -> String {
    format!(
        "const s = {noise} in 0.1..10\nparam mu ~ normal(0, 1) = {truth}\nmodel x ~ normal(mu, s)\n"
    )
}

fn start(flags: &str, source: &str, editor: &str) -> Session {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my own.model"), source).unwrap();
    let mut explorer = command(&format!("{QUICK} {flags}"));
    if !flags.contains("--model") {
        explorer.args(["--model", "my own.model"]);
    }
    explorer.env_remove("VISUAL");
    explorer.env("EDITOR", editor);
    let session = Session::start(explorer, size(80, 24), folder);
    session.settled();
    session
}

/// As many editors do it.
fn save(session: &Session, source: &str) {
    let folder = session.folder.path();
    fs::write(folder.join("draft"), source).unwrap();
    fs::rename(folder.join("draft"), folder.join("my own.model")).unwrap();
}

#[test]
fn a_saved_file_gives_the_screen_of_a_fresh_start_with_the_users_values() {
    let mut session = start(
        "--set alpha=0.8 --set s=3 --set mu=0.25",
        &model("1", "0.5"),
        "",
    );
    session.send("g");
    save(&session, &model("2", "0.5"));
    session.wait_for("Reloaded my own.model, without your s = 3.");
    let fresh = start("--set alpha=0.8 --set mu=0.25", &model("2", "0.5"), "").settled();
    session
        .send("\x1b")
        .wait_until(|screen| text(screen) == text(&fresh));
    session.send("u").wait_for("nothing to undo");
}

#[test]
fn a_mistake_is_shown_with_a_caret_while_the_last_good_model_runs() {
    let mut session = start("", &model("1", "0.5"), "");
    let good = session.settled();
    save(&session, &model("1", "0.5").replace("mu, s", "mu, sigma"));
    let screen = text(&session.wait_for("^^^^^"));
    let mut lines = screen
        .lines()
        .skip_while(|line| !line.contains("x ~ normal"));
    assert_eq!(
        lines.next().unwrap().find("sigma"),
        lines.next().unwrap().find('^')
    );
    assert!(text(&session.send("l").wait_for("0.55")).contains("^^^^^"));
    session.send("h");
    // This one shows only when the model is built.
    save(&session, &model("1", "0.5").replace("mu, s", "0, mu"));
    session.wait_for("model x ~ normal(0, mu)");
    save(&session, &model("1", "0.5"));
    session.wait_until(|screen| text(screen) == text(&good));
}

#[test]
fn e_lends_the_terminal_to_the_editor_and_takes_what_it_saved() {
    let editor =
        r#"sh -c 'echo editing; read line; sed "s/0.5/$line/" "$0" > draft; mv draft "$0"'"#;
    let mut session = start("", &model("1", "0.5"), editor);
    session.send("E").wait_for("editing");
    session.assert_restored();
    session.send("0.125\n").wait_for("Reloaded");
    session.wait_for("0.125");

    start("", &model("1", "0.5"), "no-such-editor")
        .send("E")
        .wait_for("cannot run the editor");
    start("--model gaussian", "", "")
        .send("E")
        .wait_for("built in");
}

#[test]
fn an_example_is_copied_to_be_edited_and_i_opens_a_model_file() {
    let mut session = start("--model cauchy", &model("1", "0.375"), "true");
    session.send("E\r").wait_for("Reloaded cauchy.model");
    assert!(session.folder.path().join("cauchy.model").exists());
    session.send("iown\t\r").wait_for("0.375");
}
