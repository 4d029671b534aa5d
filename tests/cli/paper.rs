//! Figures and tables that go into a paper.

use crate::folder::{Folder, assert_holds, columns, finish, number};
use crate::plot::assert_rebuilds;

const SMALL: &str = "--n 10,100 --reps 50";

fn svg(flags: &str) -> String {
    let bytes = assert_rebuilds(&Folder::new(), &format!("{SMALL} {flags}"), "svg");
    String::from_utf8(bytes).unwrap()
}

#[test]
fn panels_are_lettered_and_may_each_have_a_y_axis() {
    let flags = "--view mi --sweep d=1,1000 --panels --ylim 0..";
    let (shared, free) = (svg(flags), svg(&format!("{flags} --free-y")));
    assert_holds(&shared, ">(a) d = 1<|>(b) d = 1000<");
    // The information is near d/5.
    assert!(shared.contains(">200<") && !shared.contains(">0.2<"));
    assert_holds(&free, ">200<|>0.2<");
}

#[test]
fn curves_panels_and_axes_take_the_users_names() {
    let own = svg("--label 'bound_mi=Thm 1: x=<y>' --xlabel 'rows & cases' --ylabel risk");
    assert_holds(
        &own,
        ">Thm 1: x=&lt;y&gt; (exact)<|>rows &amp; cases<|>risk<",
    );
    assert!(!own.contains(">MI bound"));
    let sweeps = "--sweep d=1,2 --panels --sweep alpha=0.2,0.8";
    let swept = svg(&format!("{sweeps} --label d=2=plane --label 0.2=cold"));
    assert_holds(&swept, ">(a) d = 1<|>(b) plane<|>cold<|>α = 0.8<");
    for (flags, parts) in [
        ("--label bound_mj=a", "--label|'bound_mi'"),
        (
            "--label sq_error=a --sweep alpha=0.2,0.8",
            "several|'α = 0.2'",
        ),
    ] {
        Folder::new().assert_refuses(&format!("plot --reps 0 -o a.svg {flags}"), parts);
    }
}

#[test]
fn a_size_is_exact_and_leaves_the_type_as_it_is() {
    let svg = svg("--size 3.25x3in --bare --grey --title='<b> 5% & more'");
    assert_holds(
        &svg,
        r#"width="234pt" height="216pt"|font-size="8"|>&lt;b&gt; 5% &amp; more</text>"#,
    );
    assert!(!svg.contains("tempered") && !svg.contains("Error bars"));
    for colour in svg.split("=\"#").skip(1) {
        assert!(
            colour[..2] == colour[2..4] && colour[..2] == colour[4..6],
            "{colour:.6}"
        );
    }
    let notes = Folder::new()
        .streams(&format!("plot {SMALL} --bare -o a.svg"))
        .1;
    assert_holds(&notes, "for the caption: gaussian, tempered|95%");
    Folder::new().assert_refuses(&format!("plot {SMALL} --size 3x3cm -o a.svg"), "no room");
}

#[test]
fn limits_are_the_ends_of_the_axes() {
    let flags = format!("{SMALL} --xlim 20..50 --ylim=-1..3:linear");
    let tex = String::from_utf8(assert_rebuilds(&Folder::new(), &flags, "tex")).unwrap();
    assert_holds(
        &tex,
        "xmode=log, xmin=20, xmax=50|ymode=normal, ymin=-1, ymax=3",
    );
    Folder::new().assert_refuses(
        &format!("plot {SMALL} --ylim 0..1 -o a.svg"),
        "--ylim|above 0",
    );
}

#[test]
fn a_wide_table_has_the_numbers_of_the_long_one() {
    let (folder, run) = (
        Folder::new(),
        format!("run {SMALL} --quantities kl,mi_limit --sweep d=1,2"),
    );
    let (long, wide) = (folder.rows(&run), folder.rows(&format!("{run} --wide")));
    assert_eq!(wide.len(), 4);
    for row in long {
        let point = wide
            .iter()
            .find(|point| (&point["d"], &point["n"]) == (&row["d"], &row["n"]));
        let name = row["quantity"].clone()
            + if row["se"].is_empty() {
                ""
            } else {
                "_simulated"
            };
        assert_eq!(
            [
                &point.unwrap()[&name],
                &point.unwrap()[&format!("{name}_se")]
            ],
            [&row["value"], &row["se"]]
        );
    }
}

#[test]
fn a_latex_table_has_errors_in_brackets_and_notes_below() {
    let run =
        "run --model bernoulli --estimator mle --set theta0=0.05 --n 20 --quantities kl,renyi";
    let table = Folder::new().run(&format!("{run} --reps 400 --format latex"));
    assert_holds(
        &table,
        r"\toprule|$\infty$\textsuperscript{a}|$0.02292$ & $0.0|\,(0.00|\bottomrule",
    );
}

#[test]
fn the_answer_to_a_target_is_in_the_rows() {
    let (folder, run) = (
        Folder::new(),
        "run --reps 0 --n 10 --loss kl --quantities kl",
    );
    let rows = folder.rows(&format!("{run} --target 1e-3"));
    assert_eq!(
        columns(&rows[1..], &["quantity", "method"]),
        ["n_needed exact", "n_needed_by_bound exact"]
    );
    let needed = number(&rows[1], "value");
    let around = folder.rows(&run.replace("--n 10", &format!("--n {},{needed}", needed - 1.0)));
    assert!(number(&around[0], "value") > 1e-3 && number(&around[1], "value") <= 1e-3);
    assert_eq!(
        folder.rows(&format!("{run} --target 1e-20"))[1]["quantity"],
        "n_needed_more_than"
    );
}

/// It needs pdflatex or lualatex with pgfplots and booktabs, and without them checks only what a paste relies on.
#[test]
fn latex_compiles_alone_and_inside_an_article() {
    let folder = Folder::new();
    let title = r#"--title '\input{x} 100% "þ" #1 & ^^e'"#;
    folder.run(&format!(
        "plot {SMALL} {title} --sweep d=1,2 --panels --free-y -o panels.tex"
    ));
    folder.run("plot --view map --reps 0 --n 10,100 --size 8cm -o map.tex");
    folder.run(&format!(
        "run {SMALL} --quantities kl,bound_mi --sweep alpha=0.5,1 --wide -o table.tex"
    ));
    folder.run("check --model gaussian --n 10 --reps 0 -o audit.tex");
    let map = folder.text("map.tex");
    let picture =
        &map[map.find(r"\begin{tikz").unwrap()..map.find(r"\ifdefined\mibchart").unwrap()];
    assert_holds(picture, "compat=1.16");
    let body = format!(r"\input{{panels}} {picture} \input{{table}} \input{{audit}}");
    let preamble = r"\documentclass{article}\usepackage{pgfplots,booktabs}";
    folder.write(
        "paper.tex",
        format!("{preamble}\\begin{{document}}{body}\n\\end{{document}}"),
    );
    let packages = folder
        .start("kpsewhich")
        .args(["pgfplots.sty", "booktabs.sty"])
        .output();
    if packages.is_ok_and(|found| found.status.success()) {
        let fonts = folder.start("kpsewhich").arg("luaotfload.sty").output();
        let lua = fonts
            .unwrap()
            .status
            .success()
            .then_some(("lualatex", "panels"));
        for (engine, name) in [("pdflatex", "paper"), ("pdflatex", "map")]
            .into_iter()
            .chain(lua)
        {
            let mut latex = folder.start(engine);
            latex.args(["-halt-on-error", name]);
            let output = finish(latex);
            assert!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stdout)
            );
        }
    }
}
