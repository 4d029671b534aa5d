//! Scenario files and tours.

use crate::folder::{Folder, assert_holds};

const FILE: &str = "format = 1\nmodel = \"poisson\"\nn = [10, 100]\nreps = 50\nseed = 7\n\n\
                    [set]\nalpha = 0.25\ntheta0 = 4\n";
const FLAGS: &str = "--model poisson --n 10,100 --seed 7 --set alpha=0.25 --set theta0=4";

fn folder_with(contents: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", contents);
    folder
}

#[test]
fn a_file_gives_the_numbers_of_its_flags_and_flags_override_it() {
    let folder = folder_with(FILE);
    assert_eq!(
        folder.rows("run s.toml"),
        folder.rows(&format!("run {FLAGS} --reps 50"))
    );
    for more in [
        "--precision 0.1",
        "--reps 20 --set alpha=0.75 --estimator mle",
    ] {
        let from_file = folder.rows(&format!("run s.toml {more}"));
        assert_eq!(from_file, folder.rows(&format!("run {FLAGS} {more}")));
    }
}

#[test]
fn another_model_keeps_what_fits_it_and_names_what_does_not() {
    let folder = folder_with(FILE);
    let (text, notes) = folder.streams("run s.toml --model bernoulli");
    assert_eq!(
        text,
        folder.run("run --model bernoulli --n 10,100 --reps 50 --seed 7 --set alpha=0.25")
    );
    assert_holds(&notes, "theta0 = 4");
    assert!(!notes.contains("alpha"), "{notes}");
}

#[test]
fn a_file_is_read_as_editors_save_it() {
    let expected = folder_with(FILE).run("run s.toml");
    let utf16 = format!("\u{feff}{FILE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        format!("\u{feff}{FILE}"),
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', " \t# a remark\n\n"),
        FILE.replace("poisson", " Poisson")
            .replace("alpha", "ALPHA"),
        FILE.replace("[10, 100]", "'1e2, 10'")
            .replace("50", "5e1")
            .replace("0.25", "'.25'"),
        FILE.replace("format = 1", "format = '1'"),
        FILE.replace("format = 1\n", "").trim_end().into(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(folder_with(bytes).run("run s.toml"), expected);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (good, bad, parts) in [
        (
            "model =",
            "modle =",
            "line 2|unknown key 'modle'|did you mean 'model'",
        ),
        ("poisson", "poison", "line 2|did you mean 'poisson'"),
        ("\"poisson\"", "poisson", "line 2"),
        ("[10, 100]", "[0]", "line 3|n must be"),
        ("seed = 7", "precision = 0.1", "line 5|not both"),
        ("seed = 7", "reps = 60", "line 5|duplicate"),
        ("seed = 7", "prior_a = 2", "line 5|prior_a|under [set]"),
        ("[set]", "[sets]", "line 7|did you mean 'set'"),
        (
            "alpha = 0.25",
            "alhpa = 0.25",
            "line 8|did you mean 'alpha'",
        ),
        ("alpha = 0.25", "alpha = 0,25", "line 8"),
        ("alpha = 0.25", "alpha = nan", "line 8|alpha must be"),
        ("theta0 = 4", "seed = 2", "line 9|above [set]"),
        (
            "theta0 = 4",
            "[view]\nchart = 'rats'",
            "line 10|did you mean 'rates'",
        ),
        (
            "theta0 = 4",
            "[table]\nresponce = 'y'",
            "line 10|did you mean 'response'",
        ),
        (
            "theta0 = 4",
            "[table]\nresponse = 'y'",
            "line 9|needs a table",
        ),
        (FILE, "", "no settings"),
        (
            "format = 1",
            "format = 2\nnew_key = 1",
            "format 2|reads format 1",
        ),
    ] {
        folder_with(FILE.replace(good, bad))
            .assert_refuses("run s.toml", &format!("s.toml|{parts}"));
    }
}

#[test]
fn a_mistake_in_a_tour_is_found_before_it_starts() {
    for (second, parts) in [
        ("titel = 'b'", "line 4|did you mean 'title'"),
        ("focus = 'alhpa'", "line 4|did you mean 'alpha'"),
        ("set.d = 0", "line 4|d must be"),
        ("model = 'bernoulli'\nset.lower = 0.5", "scene 2|theta0"),
    ] {
        let folder = folder_with(format!("[[scene]]\ntitle = 'a'\n[[scene]]\n{second}"));
        folder.assert_refuses("tour s.toml", parts);
    }
    folder_with("seed = 2\n[[scene]]").assert_refuses("tour s.toml", "line 1|inside a [[scene]]");
    folder_with("[[scene]]").assert_refuses("run s.toml", "mib-tui tour");
}

#[test]
fn a_table_is_found_beside_its_scenario_and_a_flag_replaces_one_of_its_keys() {
    let folder = Folder::new();
    folder.write("sub/t.csv", "x,y,z\n1,2,0\n2,1,3\n3,5,1\n4,4,9\n5,7,2\n");
    let table = "[table]\nresponse = 'y'\npredictors = ['x']";
    folder.write(
        "sub/s.toml",
        format!("model = 'linear'\nreps = 0\ndata = 't.csv'\n{table}"),
    );
    assert_eq!(
        folder.rows("run sub/s.toml --response z"),
        folder.rows("run --data sub/t.csv --response z --predictors x --reps 0")
    );
}

#[test]
fn a_tour_becomes_a_handout_with_a_page_for_each_scene() {
    let folder = Folder::new();
    folder.write("class.toml", include_str!("../stored/exercise-1/tour.toml"));
    let pdf = |flags: &str| {
        folder.run(&format!("plot class.toml -o class.pdf --force {flags}"));
        folder.bytes("class.pdf")
    };
    let plain = pdf("");
    assert!(String::from_utf8_lossy(&plain).contains("/Count 2"));
    assert!(plain == pdf("") && plain.len() < pdf("--answers").len());
    folder.assert_refuses("plot class.toml -o a.svg", "must be a PDF");
    folder.assert_refuses("plot class.toml --set d=2 -o a.pdf", "[[scene]]");
    folder.assert_refuses("plot --answers -o a.pdf", "handout");
    folder.write("bad.toml", "[[scene]]\nylim = '3..1'");
    folder.assert_refuses("tour bad.toml", "line 2|LOW must be below HIGH");
}

/// The limits are those of Bernstein and von Mises.
#[test]
fn the_level_of_the_error_is_explained_only_where_the_model_is_regular_and_right() {
    let caption = |flags: &str| {
        let chart = "--loss sq_error --show times_n=true --show curves=few";
        Folder::new().run(&format!("plot {chart} {flags} --format csv -o -"))
    };
    assert_holds(&caption(""), "15 = 5 × (1 + 1/α)|is a draw");
    // With a correlation of 0.8, J has the diagonal 1/0.36.
    let mean_field = "--model correlated --set d=2 --estimator mean-field";
    assert_holds(&caption(mean_field), "3.44 = 2 + 0.72/α");
    for flags in [
        "--set dispersion=4",
        "--model uniform",
        "--estimator posterior-mean",
    ] {
        assert!(!caption(flags).contains("/α"), "{flags}");
    }
}
