//! `run --shard` and `merge`.

use crate::folder::Folder;

const SWEEP: &str = "run --n 10,100 --sweep alpha=0.3,0.9 --sweep estimator=tempered,mle --seed 42";

/// A folder with the files 1, 2 and so on, each made on another number of threads.
fn shards(command: &str, count: usize) -> Folder {
    let folder = Folder::new();
    for i in 1..=count {
        folder.run(&format!(
            "{command} --shard {i}/{count} --threads {i} -o {i}"
        ));
    }
    folder
}

#[test]
fn three_shards_give_the_bytes_of_one_run() {
    for flags in [
        "--reps 1001",
        "--precision 0.02 --model bernoulli --quantities kl,bound_mi",
    ] {
        let command = format!("{SWEEP} {flags}");
        let folder = shards(&command, 3);
        for format in ["table", "csv", "json"] {
            let whole = folder.run(&format!("{command} --format {format}"));
            assert_eq!(folder.run(&format!("merge 3 1 2 --format {format}")), whole);
        }
    }
}

#[test]
fn there_may_be_more_shards_than_points() {
    let command = "run --n 10 --reps 10";
    let folder = shards(command, 3);
    assert_eq!(folder.run("merge 1 2 3"), folder.run(command));
}

#[test]
fn a_shard_survives_a_transfer_that_changes_line_endings() {
    let folder = shards(&format!("{SWEEP} --reps 10"), 2);
    folder.write("copy", folder.text("2").replace('\n', "\r\n"));
    assert_eq!(folder.run("merge 1 copy"), folder.run("merge 1 2"));
}

#[test]
fn merge_names_a_missing_repeated_or_truncated_shard() {
    let folder = shards(&format!("{SWEEP} --reps 10"), 3);
    let text = folder.text("2");
    folder.write("twin", &text);
    folder.write("cut", &text[..text.len() - 5]);
    folder.write("short", text.trim_end().rsplit_once('\n').unwrap().0);
    folder.write("edited", text.replacen("\"n\":10", "\"n\":20", 1));
    folder.write("empty", "");
    folder.write("results", folder.run("merge 1 2 3 --format csv"));
    for (names, parts) in [
        ("2", "missing shard 1/3, 3/3"),
        ("1 2 twin 3", "shard 2/3 is repeated: 2 and twin"),
        ("1 cut 3", "cut: |truncated|line 4"),
        ("1 short 3", "short: |truncated|2 of its 3 points"),
        ("1 edited 3", "edited: |damaged at line 2"),
        ("1 empty 3", "empty: |truncated"),
        ("1 results 3", "results: |not a shard"),
        ("1 absent 3", "absent: "),
    ] {
        folder.assert_refuses(&format!("merge {names} -o out.csv"), parts);
    }
    assert!(!folder.path("out.csv").exists());
}

#[test]
fn merge_names_a_foreign_shard_and_what_differs() {
    let folder = shards(&format!("{SWEEP} --reps 10"), 2);
    for (command, difference) in [
        (format!("{SWEEP}1 --reps 10 --shard 2/2"), "seed=421"),
        (format!("{SWEEP} --reps 11 --shard 2/2"), "reps=11"),
        (format!("{SWEEP} --reps 10 --shard 2/2 --set d=2"), "d=2"),
        (
            format!("{SWEEP} --reps 10 --shard 2/2 --model poisson"),
            "model=poisson",
        ),
        (
            format!("{SWEEP} --reps 10 --shard 2/2 --quantities kl"),
            "quantities=kl",
        ),
        (format!("{SWEEP} --reps 10 --shard 2/3"), "one of 3"),
    ] {
        folder.run(&format!("{command} -o other --force"));
        folder.assert_refuses(
            "merge 1 other",
            &format!("other is from another run|{difference}"),
        );
    }
}

#[test]
fn a_shard_of_another_table_is_foreign() {
    let folder = Folder::new();
    for (i, last) in [(1, 4), (2, 5)] {
        folder.write("t.csv", format!("x,y\n1,2\n2,1\n3,7\n4,{last}\n"));
        folder.run(&format!(
            "run --data t.csv --response y --reps 0 --shard {i}/2 -o {i}"
        ));
    }
    folder.assert_refuses("merge 1 2", "another run|table=");
}
