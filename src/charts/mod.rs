//! Results arranged as figures, a file for each kind of chart.

mod build;
mod builder;
mod conclusion;
mod corridor;
mod cover;
mod coverage;
mod datasets;
mod difference;
mod divergences;
mod ghost;
mod information;
mod localisation;
mod map;
mod overlay;
mod panel;
mod posterior;
mod profile;
mod rates;
mod singular;
mod table;
mod tightness;
mod trace;
mod user_curves;
mod words;

pub use build::{also_needed, compute, finished, from_curve, stand_in, to_compute};
pub use difference::{names_of, values_of};
pub use ghost::{Ghost, MOST_GHOSTS, add_ghosts};
pub use map::map_rows;
pub use overlay::{Named, common_clauses, overlaid, own_clauses, side_by_side, tag_for};
pub use panel::{Across, Caption, Panel, Subject};
pub use rates::is_times_n;
pub use table::{chosen_term, from_table, robust_interval};
pub use tightness::bounded_loss;
pub use trace::style_of;
pub use user_curves::CHARTS_WITH_CURVES;
pub use words::{EMPTY_BOUND, loss_label, source};
