//! Bad input gets one line that names the cause, and exit code 2.

use crate::folder::Folder;

/// Each line holds some arguments, "=>", and the parts of their message.
#[track_caller]
fn assert_refuses_each(commands: &[&str], cases: &str) {
    let folder = Folder::new();
    for (flags, parts) in cases
        .trim()
        .lines()
        .map(|line| line.split_once(" => ").unwrap())
    {
        for command in commands {
            folder.assert_refuses(&format!("{command} {flags}"), parts);
        }
    }
    assert_eq!(folder.names(), [""; 0]);
}

const WITH_A_SCENARIO: [&str; 4] = ["", "run -o out.csv", "check", "plot -o out.svg"];

#[test]
fn a_value_out_of_range_is_named_with_its_range() {
    let cases = "
        --set alpha=0 => alpha must be a number from 1e-6 to 1, not '0'
        --set alpha=1.01 => alpha must be
        --set alpha=NaN => alpha must be|'NaN'
        --set alpha=0,5 => alpha must be|'0,5'
        --set alpha= => alpha must be
        --set theta0=inf => theta0 must be
        --set order=1 => order must be
        --set d=0 => d must be a whole number from 1 to
        --set d=2.5 => d must be a whole number
        --set d=1e12 => d must be a whole number from 1 to|'1e12'
        --set alpha => --set takes NAME=VALUE
        --n 0 => n must be a whole number from 1 to 1e9
        --n -5 => n must be
        --n 10,,20 => n must be
        --n 10..1e10 => n must be|'1e10'
        --n 100..10 => must rise
        --reps 1 => reps must be 0|2 to 1e12
        --reps 1e13 => reps must be
        --precision 0 => precision must be a number from 1e-4 to 0.5
        --seed -1 => seed must be
        --threads 0 => threads must be|1 to 1024
        --threads 1025 => threads must be|1 to 1024";
    assert_refuses_each(&WITH_A_SCENARIO, cases);
}

#[test]
fn an_unknown_name_gets_the_nearest_valid_one() {
    let cases = "
        --model gausian => unknown model 'gausian'|did you mean 'gaussian'
        --set alhpa=0.5 => unknown parameter 'alhpa'|did you mean 'alpha'
        --estimator temperd => did you mean 'tempered'
        --loss reny => did you mean 'renyi'
        --modle poisson => '--modle'|'--model'
        logaritm => did you mean 'logarithm'
        absent.toml => cannot read absent.toml
        --model \u{1b}[2J => unknown model";
    assert_refuses_each(&WITH_A_SCENARIO, cases);
    let cases = "
        rnu => did you mean 'run'
        --seed 2 run => the command comes first
        --theme drak => 'drak'|'dark'
        run --quantities kl,bound_im => did you mean 'bound_mi'
        run --format cvs => 'cvs'|table, csv, json
        run --sweep alhpa=0.5 => did you mean 'alpha'
        plot -o a.svg --view rats => did you mean 'rates'
        plot -o a.svg --show time_n=true => did you mean 'times_n'
        plot -o a.svg --show hide=bound_m => unknown series 'bound_m'|did you mean 'bound_mi'
        plot -o a.svg --show bound=kl => unknown bound 'kl'
        man rum => did you mean 'run'
        completions bsh => 'bash'";
    assert_refuses_each(&[""], cases);
}

#[test]
fn a_name_that_is_not_near_gets_no_guess() {
    for arguments in ["fit a.csv --per-replicate", "run --format parquet"] {
        let said = String::from_utf8(Folder::new().output(arguments).stderr).unwrap();
        assert!(said.contains('\'') && !said.contains("similar"), "{said}");
    }
}

#[test]
fn settings_that_do_not_fit_together_are_explained() {
    let cases = "
        --model bernoulli --set lower=0.4 --set upper=0.9 => theta0|0.4|0.9
        --model bernoulli --set lower=0.6 --set upper=0.6 => lower|upper
        --model poisson --set lower=9 --set upper=1 => lower|upper
        --model gaussian --estimator net-mle --set theta0=50 => theta0 = 50|radius
        --model correlated --set corr=1 => corr must be
        --model uniform --estimator mean-field => uniform estimator 'mean-field'|support depends on θ|tempered, mle
        --model finite --loss kl => loss 'kl'|risk
        --model gaussian --set n=100 => give it as --n
        --model gaussian --data builtin:anes96 => gaussian takes no table
        --reps 10 --precision 0.1 => --reps|--precision
        --response vote => need --data
        --data absent.csv --response y => absent.csv
        table.csv => --data";
    assert_refuses_each(&WITH_A_SCENARIO, cases);
}

#[test]
fn a_bad_sweep_or_shard_is_refused_before_any_work() {
    let cases = "
        --sweep alpha=0.5,0 => alpha must be
        --sweep alpha=0.5, => alpha must be
        --sweep alpha => --sweep takes NAME=VALUE
        --sweep alpha=0.5 --sweep ALPHA=0.6 => alpha is swept twice
        --sweep reps=10,20 => run once for each --reps
        --sweep alpha=0.1..0.9 => FIRST..LAST:COUNT
        --sweep estimator=tempered,erm => estimator 'erm'
        --model bernoulli --sweep lower=0.1,0.5 => theta0
        --shard 0/3 => 1 ≤ I ≤ K
        --shard 4/3 => 1 ≤ I ≤ K
        --shard 1/100001 => K ≤ 1e5
        --shard 2 => I/K
        --target 0 => target must be
        -o a.svg => mib-tui plot";
    assert_refuses_each(&["run --reps 1e12"], cases);
}

#[test]
fn each_limit_is_named() {
    let folder = Folder::new();
    let list = |count: u32| Vec::from_iter((1..=count).map(|i| i.to_string())).join(",");
    folder.assert_refuses(&format!("run --n {}", list(1001)), "at most 1000 values");
    let axes = format!("--sweep d={} --sweep prior_var={}", list(1000), list(51));
    folder.assert_refuses(&format!("run --n 1,2 {axes}"), "limit of 100,000 points");
    folder.assert_refuses(
        "run --model finite --set predictors=1e30",
        "predictors must be",
    );
    folder.assert_refuses("run --estimator net-mle --set cells=1e30", "cells must be");
    folder.write("large.toml", "#".repeat((1 << 20) + 1));
    folder.assert_refuses("run large.toml", "large.toml|limit of 1 MiB");
    folder.write("long.toml", "[[scene]]\n".repeat(201));
    folder.assert_refuses("tour long.toml", "long.toml, line 201|at most 200 scenes");
}

#[test]
fn a_missing_argument_is_named() {
    assert_refuses_each(
        &[""],
        "plot => --output\nmerge => SHARD\nrun --n => --n\nfit => DATA.csv",
    );
}

#[test]
fn without_a_terminal_the_explorer_points_to_run() {
    for arguments in ["", "tight", "tour", "--model poisson --view map"] {
        Folder::new().assert_refuses(arguments, "needs a terminal|mib-tui run");
    }
}
