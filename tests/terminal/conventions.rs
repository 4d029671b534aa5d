//! What people expect of any full-screen program: pastes, job control and plain terminals.

use crate::session::{Session, command, size, text};
use portable_pty::CommandBuilder;

const PROGRAM: &str = env!("CARGO_BIN_EXE_mib-tui");

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

#[test]
fn a_paste_goes_to_an_open_field_or_nowhere() {
    let mut session = Session::open("");
    assert!(session.settled().bracketed_paste());
    session.send(&pasted("w\rx\rq")).wait_for("pasted");
    session
        .send(&format!("w{}", pasted("my q.toml\r")))
        .wait_for("› my q.toml");
    assert_eq!(session.folder.path().read_dir().unwrap().count(), 0);
    session.send("\r").wait_for("Wrote my q.toml");
}

#[test]
fn the_shown_command_is_copied_as_one_line_and_runs() {
    let folder = tempfile::tempdir().unwrap();
    let name =
        "a table with  many spaces in its name, which is longer than a row of the screen.csv";
    std::fs::write(folder.path().join(name), "x,y\n1,2\n2,1\n3,5\n4,4\n5,7\n").unwrap();
    let mut explorer = command("--reps 0 --response y --data");
    explorer.arg(name);
    let mut session = Session::start(explorer, size(80, 24), folder);
    session.wait_for("the model is linear");
    // The emulator joins the rows that it wrapped itself, as a selection does.
    let copied = session.send("y").wait_for("mib-tui --model").contents();
    let flags = copied
        .lines()
        .last()
        .unwrap()
        .strip_prefix("mib-tui ")
        .unwrap();
    let output = std::process::Command::new("sh")
        .args(["-c", &format!("\"$0\" run {flags}"), PROGRAM])
        .current_dir(session.folder.path())
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains(name),
        "{output:?}"
    );
}

#[test]
fn ctrl_z_gives_the_shell_back_from_under_a_wrapper() {
    let script = r#"set -m; sh -c '"$0" --reps 0; echo "left $?"' "$0"; echo prompt; read; fg"#;
    let mut shell = CommandBuilder::new("bash");
    shell.args(["-c", script, PROGRAM]);
    shell.env("TERM", "xterm");
    let mut session = Session::start(shell, size(80, 24), tempfile::tempdir().unwrap());
    let before = text(&session.settled());
    session.send("\x1a").wait_for("prompt");
    session.assert_restored();
    session
        .send("\n")
        .wait_until(|screen| text(screen) == before);
    session.send("q").wait_for("left 0");
}

fn with_variable(name: &str, value: &str) -> Session {
    let mut explorer = command("--reps 0");
    explorer.env(name, value);
    Session::start(explorer, size(80, 24), tempfile::tempdir().unwrap())
}

#[test]
fn a_dumb_terminal_gets_one_line() {
    let mut session = with_variable("TERM", "dumb");
    assert_eq!(session.exit_code(), 2);
    assert!(!session.wait_for("TERM=dumb").alternate_screen());
}

#[test]
fn a_locale_without_utf_8_gets_ascii() {
    for (locale, is_ascii) in [
        ("C", true),
        ("de_DE.ISO-8859-1", true),
        ("en_GB.utf8", false),
    ] {
        let screen = with_variable("LC_ALL", locale).settled();
        assert_eq!(text(&screen).is_ascii(), is_ascii, "{locale}");
    }
}

#[test]
fn a_terminal_of_no_size_is_taken_for_80_by_24() {
    let mut shell = CommandBuilder::new("sh");
    shell.args(["-c", "stty rows 0 cols 0; exec \"$0\" --reps 0", PROGRAM]);
    shell.env("TERM", "xterm");
    shell.env("LC_ALL", "C.UTF-8");
    let session = Session::start(shell, size(80, 24), tempfile::tempdir().unwrap());
    assert_eq!(
        text(&session.settled()),
        text(&Session::open("--reps 0").settled())
    );
}

fn endless() -> Session {
    let explorer = command("--reps 1e12 --threads 1 --n 10,100");
    let session = Session::start(explorer, size(80, 24), tempfile::tempdir().unwrap());
    session.wait_for("quit");
    session
}

#[test]
fn a_slow_export_stays_in_sight_and_can_be_cancelled() {
    let mut session = endless();
    session.send("x\r").wait_for("Writing rates.svg  0% done");
    session.send("x\r").wait_for("still being written");
    session.send("?").wait_for("Help");
    session.send("?").wait_for("X cancel");
    session.send("X").wait_for("rates.svg was cancelled");

    session.send("x\r\x03").wait_for("quit now");
    session
        .send("n")
        .wait_until(|screen| !screen.contents().contains("quit now"));
    session.send("q").wait_for("quit now");
    assert_eq!(session.send("\x03").exit_code(), 0);
    session.wait_for("rates.svg was not written");
    assert_eq!(session.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn quitting_waits_for_an_export_and_a_signal_does_not() {
    let mut session = Session::open("--reps 0");
    assert_eq!(session.send("x\rq").exit_code(), 0);
    assert!(session.folder.path().join("rates.svg").exists());

    let mut session = endless();
    session.send("x\rq").wait_for("quit now");
    session.signal("TERM");
    assert_eq!(session.exit_code(), 143);
    assert_eq!(session.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn i_offers_the_files_at_hand_and_opens_a_table() {
    let mut session = Session::open("--reps 0");
    let folder = session.folder.path().to_owned();
    std::fs::create_dir(folder.join("field work")).unwrap();
    let table = "dose,growth\n1,2\n2,1\n3,5\n4,4\n5,7\n";
    std::fs::write(folder.join("field work/plants.csv"), table).unwrap();
    std::fs::write(folder.join("coin.toml"), "model = 'bernoulli'").unwrap();
    std::fs::write(folder.join("photo.jpg"), "").unwrap();
    let offered = session.send("i").wait_for("coin.toml").contents();
    assert!(offered.contains("field work/") && offered.contains("anes96"));
    assert!(!offered.contains("photo"));
    session.send("WORK\x1b[B\r").wait_for("plants.csv");
    session.send("\t\r").wait_for("▸ growth");
    session
        .send("\r")
        .wait_for("the model is linear, since 'growth'");
}
