//! The command line. Help, completions and the man page all come from these definitions.

use super::{check, explore, fit, merge, plot, run, temper};

/// Explores the mutual information bound: why a tempered posterior converges at d/n, with no log n.
///
/// With no command it opens the explorer, where ? lists the keys.
#[derive(Debug, clap::Parser)]
#[command(
    name = "mib-tui",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 100
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub explorer: explore::Args,
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Prints exact and simulated values for a scenario or a sweep
    Run(run::Args),
    /// Audits every result; exits 1 if a theorem is violated. With no model, covers them all
    Check(check::Args),
    /// Writes a chart as SVG, PNG, PDF, CSV or pgfplots
    Plot(Box<plot::Args>),
    /// Fits a linear or logistic regression to your table. Here alpha defaults to 1
    Fit(fit::Args),
    /// Chooses alpha for your table, and prints the fit command to run next
    Temper(temper::Args),
    /// Joins the shards of a run into the bytes of an unsharded one
    Merge(merge::Args),
    /// Opens the explorer on a guided tour
    Tour(explore::TourArgs),
    /// Lists the models, estimators, parameters, quantities, views and presets
    Models {
        /// Prints this example's model file, to start your own from
        #[arg(long, value_name = "NAME")]
        show: Option<String>,
    },
    /// Prints a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Prints the man page of the program, or of one command
    Man {
        /// Such as run
        command: Option<String>,
    },
}
