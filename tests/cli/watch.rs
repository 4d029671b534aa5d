//! `plot --view watch`.

use crate::folder::{Folder, assert_holds, number, rows_of};
use crate::plot::assert_rebuilds;

const WATCH: &str = "--view watch --n 1..20 --show cursor=12";

#[test]
fn every_still_format_is_the_moment_at_the_cursor() {
    let folder = Folder::new();
    for extension in ["svg", "pdf", "tex", "csv"] {
        let bytes = assert_rebuilds(&folder, WATCH, extension);
        assert!(extension == "pdf" || String::from_utf8_lossy(&bytes).contains("12"));
    }
    assert_holds(
        &folder.text("figure.svg"),
        "n = 12|zoomed in by √n = 3.5|information",
    );
    let rows = rows_of(&folder.text("figure.csv"));
    let of = |series: &'static str| rows.iter().filter(move |row| row["series"] == series);
    // With the prior N(0, 1) and α = ½, the posterior peaks at Σx/(2 + n).
    let data = Vec::from_iter(of("observations").map(|row| number(row, "x")));
    let peak = of("posterior").max_by(|a, b| number(a, "y").total_cmp(&number(b, "y")));
    assert_eq!(data.len(), 12);
    assert!((number(peak.unwrap(), "x") - data.iter().sum::<f64>() / 14.0).abs() < 1e-9);
}

#[test]
fn a_gif_has_a_frame_for_each_observation_and_lasts_fifteen_seconds_before_it_rests() {
    let folder = Folder::new();
    folder.run("plot --view watch --n 1..6 --size 10x10cm -o watch.gif");
    let bytes = folder.bytes("watch.gif");
    assert_holds(
        &String::from_utf8_lossy(&bytes[..2000]),
        "mib-tui plot|--view watch",
    );
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
    let delays = Vec::from_iter(frames.map(|frame| frame.unwrap().delay));
    assert_eq!((delays.len(), delays[..5].iter().sum()), (6, 1500u16));
}

#[test]
fn what_cannot_be_watched_is_refused() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("-o a.gif", "only --view watch"),
        ("--view watch --estimator mle -o a.gif", "single point"),
        ("--view watch --set d=sqrt(n) -o a.svg", "moves with n"),
        ("--view watch --sweep d=1,2 -o a.svg", "no --sweep"),
        (
            "--view watch --n 1..5 --size 3x3cm -o a.gif",
            "larger --size",
        ),
    ] {
        folder.assert_refuses(&format!("plot {flags}"), cause);
    }
    assert!(folder.names().is_empty());
}
