//! `mib-tui fit`, and tables as what-ifs, through the real binary.

mod formulas;
mod hard;
mod long_tables;
mod model_files;
mod program;
mod regressions;
mod tables;
mod taking_away;
mod temper;
