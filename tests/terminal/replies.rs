//! The terminal's replies: its background colour, and a link on which they come late.

use crate::session::{Session, command, size, text};
use std::time::Duration;

const WHITE: &str = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?62c";
/// Far longer than a lone ESC waits when no reply is owed.
const LAG: Duration = Duration::from_millis(100);

fn has_colour(screen: &vt100::Screen, index: u8) -> bool {
    let mut cells = (0..24).flat_map(|row| (0..80).filter_map(move |at| screen.cell(row, at)));
    cells.any(|cell| cell.fgcolor() == vt100::Color::Idx(index))
}

fn is_light(screen: &vt100::Screen) -> bool {
    has_colour(screen, 26) && !has_colour(screen, 39)
}

#[test]
fn a_white_background_brings_the_light_theme_unless_one_was_chosen() {
    Session::open("--reps 0").send(WHITE).wait_until(is_light);
    for (arguments, keys) in [("--reps 0 --theme dark", ""), ("--reps 0", "mmm")] {
        let mut session = Session::open(arguments);
        let screen = session.send(keys).send(WHITE).send("l").wait_for("0.55");
        assert!(has_colour(&screen, 39), "{arguments}");
    }
}

#[test]
fn a_reply_cut_after_its_escape_is_not_run_as_keys() {
    let mut session = Session::open("--reps 0 --set alpha=0.8");
    let before = text(&session.settled());
    session.send(&WHITE[..1]);
    std::thread::sleep(LAG);
    assert_eq!(
        text(&session.send(&WHITE[1..]).wait_until(is_light)),
        before
    );
}

#[test]
fn while_replies_are_owed_a_key_after_esc_is_not_lost() {
    let mut session = Session::open("--reps 0");
    session.send("\r\x1b");
    std::thread::sleep(LAG);
    session.send("l").wait_for("0.55");
}

#[test]
fn replies_that_come_after_quitting_do_not_reach_the_shell() {
    let mut shell = command("");
    let program = std::mem::replace(shell.get_argv_mut(), vec!["sh".into(), "-c".into()]);
    shell.arg(r#""$0" --reps 0; echo prompt; read line; echo "got <$line>"; read line"#);
    shell.args(program);
    let mut session = Session::start(shell, size(80, 24), tempfile::tempdir().unwrap());
    session.wait_for("quit");
    session.send("q").wait_until(|screen| !screen.hide_cursor());
    std::thread::sleep(LAG);
    session.send(WHITE).wait_for("prompt");
    session.send("ls\n").wait_for("got <ls>");
}
