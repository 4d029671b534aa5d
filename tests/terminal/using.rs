//! Keys, the mouse, resizing and files, from bytes in to bytes out.

use crate::session::{Session, command, size, text};

const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

fn shows_again(session: &Session, expected: &vt100::Screen) {
    session.wait_until(|screen| text(screen) == text(expected));
}

#[test]
fn keys_reach_the_screen_that_flags_give() {
    let mut session = Session::open("");
    let start = session.settled();
    shows_again(
        session.send(&RIGHT.repeat(4)),
        &Session::open("--set alpha=0.7").settled(),
    );
    shows_again(session.send(&LEFT.repeat(4)), &start);
    shows_again(
        session.send("3"),
        &Session::open("--view information").settled(),
    );
}

#[test]
fn beta_removes_the_logarithm() {
    let mut session = Session::open("--view bound");
    session.wait_for("grows like 20·log n");
    session.send(&RIGHT.repeat(9)).wait_for("the rate is d/n");
}

#[test]
fn a_click_chooses_a_view() {
    let mut session = Session::open("");
    let column = session
        .settled()
        .contents()
        .chars()
        .position(|c| c == '5')
        .unwrap()
        + 1;
    session
        .send(&format!("\x1b[<0;{column};1M"))
        .wait_for("▸5 Map");
}

#[test]
fn resizing_redraws_the_screen() {
    let session = Session::open("");
    let large = Session::start(command(""), size(160, 45), tempfile::tempdir().unwrap()).settled();
    session.resize(size(3, 2));
    session.resize(size(160, 45));
    shows_again(&session, &large);
}

#[test]
fn a_saved_scenario_opens_on_the_same_screen() {
    let mut session = Session::open("--model poisson --set alpha=0.3 --seed 7 --view mi");
    let saved = session.settled();
    session.send("w\r").wait_for("Wrote poisson.toml");
    let path = session.folder.path().join("poisson.toml");
    let mut other = Session::open("");
    shows_again(other.send(&format!("i{}\r", path.display())), &saved);
}

#[test]
fn a_scenario_in_a_subfolder_names_its_table_relatively() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sub/s.toml");
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    let table = "x,y\n1,2\n2,1\n3,5\n4,4\n5,7\n";
    std::fs::write(folder.path().join("t.csv"), table).unwrap();
    let mut session = Session::start(command("--data t.csv --response y"), size(80, 24), folder);
    session.wait_for("the model is linear");
    session.send("w\x15sub/s.toml\r").wait_for("Wrote sub");
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(saved.contains("data = \"../t.csv\""), "{saved}");
}

#[test]
fn an_export_asks_before_it_replaces_and_survives_a_bad_path() {
    let mut session = Session::open("");
    let path = session.folder.path().join("rates.svg");
    std::fs::write(&path, "mine").unwrap();
    session.send("x\r").wait_for("Replace");
    session
        .send("nxmissing/rates.svg\r")
        .wait_for("cannot write");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    session.send("x\ry").wait_for("Wrote rates.svg");
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("mib-tui plot --model gaussian")
    );
}

#[test]
fn ghosts_are_named_and_go_into_the_export_with_the_locked_axes() {
    let mut session = Session::open("--reps 0");
    session.send("gll").wait_for("exact 13.32");
    session.send("Gall").wait_for("ghost: α = 0.6 13.3");
    session.wait_for("ghost: α = 0.5 15");
    session.send("x\r").wait_for("Wrote rates.svg");
    let figure = std::fs::read_to_string(session.folder.path().join("rates.svg")).unwrap();
    for part in ["ghost: α = 0.5", "ghost: α = 0.6", "--ghost=", "--ylim=0.."] {
        assert!(figure.contains(part), "{part}");
    }
    session
        .send("g")
        .wait_until(|screen| !screen.contents().contains("α = 0.5"));
}
