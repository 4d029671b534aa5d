//! Pixel charts, with the test answering for the terminal.

use crate::session::{Session, command, eventually, size, text};

const SIXEL_TERMINAL: &str = "\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[6;16;8t\x1b[?62;4c";
const KITTY_TERMINAL: &str = "\x1b_Gi=31;OK\x1b\\\x1b[?62c";
const SIXEL: &str = "\x1bP0;1q";

fn has_braille(screen: &vt100::Screen) -> bool {
    let chart = screen.rows(30, 50).take(19).collect::<String>();
    chart.contains(|c| ('⠁'..='⣿').contains(&c))
}

/// Waits for `mark` to be written once more than it was before `keys`.
fn brings(session: &mut Session, keys: &str, mark: &str) {
    let before = session.output().matches(mark).count();
    session.send(keys);
    eventually(|| (session.output().matches(mark).count() > before).then_some(())).expect(mark);
}

#[test]
fn text_comes_first_and_pixels_once_the_terminal_answers() {
    let mut session = Session::open("--reps 0");
    let in_text = session.settled();
    assert!(has_braille(&in_text) && session.output().contains("\x1b[c"));
    brings(&mut session, SIXEL_TERMINAL, SIXEL);
    session.wait_until(|screen| !has_braille(screen));
    brings(&mut session, "l", SIXEL);
    session.send("hx").wait_until(has_braille);
    brings(&mut session, "\x1b", SIXEL);

    // The mouse finds the image's own axis.
    session.send("\x1b[<0;28;10M").wait_for("at n = 10:");
    session.send("]]]]\x1b[ZP").wait_for("in text");
    session
        .send("\x1b")
        .wait_until(|screen| text(screen) == text(&in_text));
}

#[test]
fn the_recorder_vhs_and_an_older_iterm2_get_text_until_pixels_are_asked_for() {
    for (replies, image) in [
        ("\x1b[6;16;8t\x1b[?62;4;9;22c", SIXEL),
        (
            "\x1bP>|iTerm2 3.5.4\x1b\\\x1b[6;16;8t\x1b[?62;4c",
            "]1337;File=",
        ),
    ] {
        let mut session = Session::open("--reps 0");
        session.send(replies).send("s").wait_for("log axes");
        assert!(has_braille(&session.settled()) && !session.output().contains(image));
        brings(&mut session, "P", image);
    }
}

#[test]
fn kittys_images_are_removed_on_the_way_out() {
    let mut session = Session::open("--reps 0");
    brings(&mut session, KITTY_TERMINAL, "a=T,f=100,i=1");
    brings(&mut session, "q", "a=d,d=I,i=1");
    assert_eq!(session.exit_code(), 0);
    session.assert_restored();
}

#[test]
fn images_are_not_asked_about_in_a_multiplexer_or_for_text_and_a_named_protocol_needs_no_answer() {
    let output = |arguments: &str, variable: &str, mark: &str| {
        let mut explorer = command(arguments);
        explorer.env(variable, "0");
        let session = Session::start(explorer, size(80, 24), tempfile::tempdir().unwrap());
        eventually(|| Some(session.output()).filter(|output| output.contains(mark))).expect(mark)
    };
    for (arguments, variable) in [("", "TMUX"), ("", "ZELLIJ"), ("--graphics text", "OTHER")] {
        let asked = output(&format!("--reps 0 {arguments}"), variable, "quit");
        assert!(asked.contains("\x1b]11;?") && !asked.contains("\x1b_G"));
    }
    assert!(!output("--reps 0 --graphics text --theme dark", "OTHER", "quit").contains("\x1b[c"));
    output("--reps 0 --graphics iterm2", "TMUX", "]1337;File=");
}
