//! The command line, through the real binary.

mod bad_input;
mod beyond;
mod check;
mod comparing;
#[cfg(unix)]
mod conventions;
mod folder;
mod help;
#[cfg(unix)]
mod manual;
mod model_files;
mod own_results;
mod paper;
mod plot;
mod resume;
mod run;
mod scenarios;
mod shards;
mod stored;
mod users_text;
mod watch;
