//! Snapshots of finished screens. `INSTA_UPDATE=always cargo test --test terminal` renews them.

use crate::session::{Session, command, size, text};
use vt100::Color;

#[test]
fn every_view_at_80_by_24() {
    for view in [
        "rates",
        "bound",
        "information",
        "posterior",
        "map",
        "divergences",
        "audit",
    ] {
        insta::assert_snapshot!(
            view,
            text(&Session::open(&format!("--view {view}")).settled())
        );
    }
}

#[test]
fn a_large_screen_has_a_second_chart() {
    let session = Session::start(command(""), size(160, 45), tempfile::tempdir().unwrap());
    insta::assert_snapshot!("large", text(&session.settled()));
}

#[test]
fn a_failed_assumption_is_explained() {
    let screen = Session::open("--model bernoulli --view bound --show curves=all").settled();
    insta::assert_snapshot!("bernoulli", text(&screen));
}

#[test]
fn ascii_uses_nothing_else() {
    let screen = text(&Session::open("--ascii").settled());
    assert!(screen.is_ascii());
    insta::assert_snapshot!("ascii", screen);
}

#[test]
fn mono_and_no_color_set_no_colour() {
    let is_coloured = |arguments, no_color| {
        let mut command = command(arguments);
        command.env("NO_COLOR", no_color);
        let screen = Session::start(command, size(80, 24), tempfile::tempdir().unwrap()).settled();
        let mut cells = (0..24 * 80).filter_map(|at| screen.cell(at / 80, at % 80));
        cells.any(|cell| [cell.fgcolor(), cell.bgcolor()] != [Color::Default; 2])
    };
    assert!(is_coloured("", "") && is_coloured("--theme light", "1"));
    assert!(!is_coloured("", "1") && !is_coloured("--theme mono --view map", ""));
}
