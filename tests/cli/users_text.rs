//! Names that users choose stay text in every output.

use crate::folder::{Folder, assert_holds, rows_of};
use crate::plot::assert_rebuilds;

const TABLE: &str = "=1+1,@x\u{1b}[2J,-y\n1,0,2\n2,3,1\n3,1,5\n4,9,4\n5,2,7\n6,5,5\n";

fn assert_has_no_formula(csv: &str) {
    for cell in rows_of(csv).iter().flat_map(|row| row.values()) {
        assert!(
            !cell.starts_with(['=', '+', '-', '@']) || cell.parse::<f64>().is_ok(),
            "{cell}"
        );
    }
}

#[test]
fn a_columns_name_is_no_formula_and_no_control_sequence() {
    let folder = Folder::new();
    folder.write("t.csv", TABLE);
    let fit = |format| {
        folder.run(&format!(
            "fit t.csv --model linear --response=-y --format {format}"
        ))
    };
    assert_has_no_formula(&fit("csv"));
    assert_holds(&fit("csv"), "\n'=1+1,|\n'@x");
    assert_holds(&fit("json"), "\"=1+1\"");
    assert!(!fit("table").contains('\u{1b}'));
}

#[cfg(unix)]
#[test]
fn a_files_name_is_no_markup_and_survives_in_the_rebuilding_command() {
    let (folder, name) = (Folder::new(), r"=<b>&'a' \relax{50%} $x#.csv");
    folder.write(name, TABLE);
    let flags = format!(
        "--data {} --response=-y --reps 0",
        shlex::try_quote(name).unwrap()
    );
    let [svg, tex, csv] = ["svg", "tex", "csv"]
        .map(|extension| String::from_utf8(assert_rebuilds(&folder, &flags, extension)).unwrap());
    assert!(svg.contains("=&lt;b&gt;&amp;") && !svg.contains("<b>"));
    let below_the_comment = tex.split_once('\n').unwrap().1;
    assert_holds(below_the_comment, r"\textbackslash{}relax\{50\%\} \$x\#");
    assert!(!below_the_comment.contains(r"\relax{"));
    assert_has_no_formula(&csv);
}

#[cfg(unix)]
#[test]
fn the_rebuilding_command_names_a_file_with_a_tab_and_no_other() {
    let folder = Folder::new();
    folder.write("a\tb.csv", TABLE);
    folder.write("a b.csv", "another table");
    folder.run("plot --data 'a\tb.csv' --response=-y --reps 0 -o 'c\td.svg'");
    let first = folder.bytes("c\td.svg");
    std::fs::remove_file(folder.path("c\td.svg")).unwrap();
    let script = format!("\"$0\" {}", crate::plot::carried(&first, "svg"));
    let mut shell = folder.start("sh");
    shell.args(["-c", &script, crate::folder::PROGRAM]);
    assert!(crate::folder::finish(shell).status.success());
    assert!(folder.bytes("c\td.svg") == first);
}
