//! Every way out gives the terminal back, even in the middle of a simulation.

use crate::session::{Session, command, eventually, size, text};
use std::io::Read;

const ENDLESS: &str = "--reps 1e12";

fn busy() -> Session {
    let session = Session::start(command(ENDLESS), size(80, 24), tempfile::tempdir().unwrap());
    session.wait_until(|screen| screen.alternate_screen() && screen.contents().contains("quit"));
    session
}

#[test]
fn by_a_key() {
    // Ctrl-C works in a prompt too, where q is text.
    for keys in ["q", "\x03", "?q", "\r\x03"] {
        let mut session = busy();
        assert_eq!(session.send(keys).exit_code(), 0, "{keys:?}");
        session.assert_restored();
    }
}

#[test]
fn by_a_signal() {
    for (signal, code) in [("HUP", 129), ("INT", 130), ("TERM", 143)] {
        let mut session = busy();
        session.signal(signal);
        assert_eq!(session.exit_code(), code);
        session.assert_restored();
    }
}

#[test]
fn by_closing_the_terminal() {
    // No hang-up signal is sent to a program for which the terminal is not the controlling one.
    for is_controlling in [true, false] {
        let pair = portable_pty::native_pty_system()
            .openpty(size(80, 24))
            .unwrap();
        let mut command = command(ENDLESS);
        command.set_controlling_tty(is_controlling);
        let mut child = pair.slave.spawn_command(command).unwrap();
        pair.master
            .try_clone_reader()
            .unwrap()
            .read_exact(&mut [0; 1000])
            .unwrap();
        drop(pair);
        let status = eventually(|| child.try_wait().unwrap());
        let _ = child.kill();
        assert_eq!(status.expect("the program ends").exit_code(), 129);
    }
}

#[test]
fn by_suspending_and_coming_back() {
    let mut session = Session::open("");
    let before = text(&session.settled());
    session.send("\x1a").assert_restored();
    // A continue signal that comes before the stop is lost, so it is repeated.
    session.wait_until(|screen| {
        session.signal("CONT");
        screen.alternate_screen() && text(screen) == before
    });
    assert_eq!(session.send("q").exit_code(), 0);
    session.assert_restored();
}
