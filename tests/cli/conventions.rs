//! What people expect of any Unix command: links, permissions, streams, completions and man pages.

use crate::folder::{Folder, PROGRAM, assert_holds, finish};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

/// Each writes CSV, if the name of its output ends so.
const WRITERS: [&str; 3] = [
    "run --reps 0 --n 10",
    "check --model gaussian --reps 0 --n 10",
    "plot --reps 0 --n 10,100",
];

/// The output of a script, in which `$0` is the program.
fn script(folder: &Folder, shell: &str, text: &str) -> String {
    let mut command = folder.start(shell);
    command.args(["-c", text, PROGRAM]);
    let output = finish(command);
    assert!(output.status.success(), "{text}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let folder = Folder::new();
    for (command, mode) in WRITERS.into_iter().zip([0o600, 0o666, 0o640]) {
        folder.write("a.csv", "old");
        fs::set_permissions(folder.path("a.csv"), Permissions::from_mode(mode)).unwrap();
        folder.run(&format!("{command} -o a.csv --force"));
        let permissions = folder.path("a.csv").metadata().unwrap().permissions();
        assert_eq!(permissions.mode() & 0o777, mode);
        assert_ne!(folder.text("a.csv"), "old");
    }
}

#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    for command in WRITERS {
        let folder = Folder::new();
        fs::create_dir(folder.path("real")).unwrap();
        symlink("real/link.csv", folder.path("a.csv")).unwrap();
        symlink("end.csv", folder.path("real/link.csv")).unwrap();
        folder.run(&format!("{command} -o a.csv"));
        folder.assert_refuses(&format!("{command} -o a.csv"), "a.csv exists");
        folder.run(&format!("{command} -o a.csv --force"));
        assert!(folder.path("a.csv").is_symlink() && folder.path("real/link.csv").is_symlink());
        assert_holds(&folder.text("real/end.csv"), "exact");

        symlink("loop.csv", folder.path("loop.csv")).unwrap();
        folder.assert_refuses(&format!("{command} -o loop.csv --force"), "not a regular");
    }
}

#[test]
fn streams_are_written_to_and_never_replaced() {
    for command in WRITERS {
        let (folder, command) = (Folder::new(), format!("{command} --format csv"));
        let printed = folder.run(&format!("{command} -o -"));
        let first_line = printed.lines().next().unwrap();
        assert_eq!(folder.run(&format!("{command} -o /dev/null")), "");
        for text in [
            format!("echo old > f; \"$0\" {command} -o /dev/stdout --force >> f; cat f"),
            format!("echo old > f; \"$0\" {command} -o /dev/fd/3 3>> f; cat f"),
            format!("echo old; mkfifo p; \"$0\" {command} -o p & cat p"),
        ] {
            assert!(script(&folder, "sh", &text).starts_with(&format!("old\n{first_line}\n")));
        }
    }
}

#[test]
fn a_second_run_for_one_file_is_refused_at_the_start() {
    let (folder, endless) = (Folder::new(), "run --n 10 --reps 1e12 --threads 1 -o o.csv");
    let mut first = folder
        .command(endless)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while folder.names().is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let is_claimed = || folder.names().iter().any(|name| name.ends_with(".lock"));
    assert!(is_claimed());
    let seconds = WRITERS.map(|command| folder.output(&format!("{command} -o ./o.csv --force")));
    first.kill().unwrap();
    first.wait().unwrap();
    for second in seconds {
        assert_eq!(second.status.code(), Some(2));
        assert_holds(
            &String::from_utf8_lossy(&second.stderr),
            "another run is writing",
        );
    }
    folder.run("run --reps 0 -o o.csv");
    assert_eq!(folder.names(), ["o.csv"]);
}

#[test]
fn bash_completes_the_commands_and_their_flags() {
    let completed = |words: &str| {
        let text = format!(
            r#"eval "$("$0" completions bash)"
            COMP_WORDS=(mib-tui {words}); COMP_CWORD=$(( ${{#COMP_WORDS[@]}} - 1 ))
            function=$(complete -p mib-tui | sed 's/.*-F //; s/ .*//')
            $function mib-tui "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"
            echo -n "${{COMPREPLY[*]}}""#
        );
        script(&Folder::new(), "bash", &text)
    };
    assert_eq!(completed("pl"), "plot");
    assert_eq!(completed("run --quan"), "--quantities");
    assert_eq!(completed("run --format j"), "json");
}

#[test]
fn zsh_takes_the_first_word_for_a_command_or_a_file() {
    assert_holds(
        &Folder::new().run("completions zsh"),
        "case $line[1] in|'mib-tui commands' commands \"$@\"\n    _files\n",
    );
}

#[test]
fn every_man_page_names_the_program_and_its_version_in_the_footer() {
    for (command, title) in [("man", "mib-tui"), ("man run", "mib-tui-run")] {
        let version = env!("CARGO_PKG_VERSION");
        let heading = format!(r#".TH {title} 1 " " "mib-tui {version}" "User Commands""#);
        assert_holds(&Folder::new().run(command), &heading);
    }
}

#[test]
fn the_cluster_recipes_merge_only_what_has_finished() {
    let page = include_str!("../../docs/cluster.md");
    let recipe = |start: &str| {
        let mut blocks = page
            .split("```")
            .filter_map(|block| block.strip_prefix("bash\n"));
        blocks.find(|block| block.starts_with(start)).unwrap()
    };
    let folder = Folder::new();
    let failing = "parallel() { return 1; }; mib-tui() { echo merged; }";
    let text = format!("{failing}\n{}true", recipe("parallel"));
    assert_eq!(script(&folder, "bash", &text), "");

    let federated = r#"sbatch() { [ "$1" = --parsable ] && echo '7;west' || echo "$1"; }"#;
    let text = format!("{federated}\n{}", recipe("job="));
    assert_eq!(script(&folder, "bash", &text), "--dependency=afterok:7\n");
}
