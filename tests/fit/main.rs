//! `mib-tui fit`, and tables as what-ifs, through the real binary.

mod program;
mod regressions;
mod tables;
mod temper;
