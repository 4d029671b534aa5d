//! `mib-tui merge`: shards into the output of one unbroken run.

use super::output::OutputFlags;
use crate::contract::InputError;
use crate::report::{ShardFile, merge};
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Every file of one `run --shard I/K`, in any order
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,

    #[command(flatten)]
    output: OutputFlags,

    /// Gives each quantity a column, and each point one row
    #[arg(long, help_heading = "Output")]
    wide: bool,
}

pub fn run(args: &Args) -> color_eyre::Result<()> {
    let output = args.output.open()?;
    let read = |path: &PathBuf| {
        let file = File::open(path).map_err(|error| InputError::new(error.to_string()));
        (
            path.display().to_string(),
            file.and_then(|file| ShardFile::read(BufReader::new(file))),
        )
    };
    let (header, records) = merge(args.shards.iter().map(read))?;
    output
        .write(|out| super::run::write_records(out, output.format, args.wide, &header, &records))?;
    super::run::note_warnings(&records);
    Ok(())
}
