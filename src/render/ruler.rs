//! An axis with as many ticks as its length has room for.

use super::font::{TEXT_SIZE, widest};
use crate::figure::{Axis, Scale, tick_labels};

/// Ticks are at positions from 0 to 1.
pub(super) struct Ruler<'a> {
    pub axis: &'a Axis,
    pub ticks: Vec<(f64, String)>,
    pub minor_ticks: Vec<f64>,
}

impl<'a> Ruler<'a> {
    /// Along the bottom of a frame, where the labels stand side by side.
    pub fn level(axis: &'a Axis, cells: Option<&[f64]>, length: f64) -> Self {
        let with = |most| Self::new(axis, cells, most, length);
        let fits = |ruler: &Self| {
            let room = (ruler.label_width() + TEXT_SIZE) / length;
            let mut pairs = ruler.ticks.windows(2);
            pairs.all(|pair| pair[1].0 - pair[0].0 >= room)
        };
        (3..=8)
            .rev()
            .map(with)
            .find(fits)
            .unwrap_or_else(|| with(2))
    }

    pub fn upright(axis: &'a Axis, cells: Option<&[f64]>, length: f64) -> Self {
        let most = (length / (2.0 * TEXT_SIZE)) as usize;
        Self::new(axis, cells, most.clamp(4, 8), length)
    }

    /// At `most` ticks: round values of the axis, or else some of a heat map's `cells`.
    fn new(axis: &'a Axis, cells: Option<&[f64]>, most: usize, length: f64) -> Self {
        let place = |value| axis.position(value).filter(|_| axis.holds(value));
        let (ticks, minor_values) = match cells {
            Some(cells) => (cell_ticks(cells, most), Vec::new()),
            None => {
                let values = round_values(axis, most).into_iter();
                let ticks = values.filter_map(|value| Some((place(value)?, value)));
                (ticks.collect(), minor_values(axis, length))
            }
        };
        let (places, values): (Vec<f64>, Vec<f64>) = ticks.into_iter().unzip();
        Self {
            axis,
            ticks: places.into_iter().zip(tick_labels(&values)).collect(),
            minor_ticks: minor_values.into_iter().filter_map(place).collect(),
        }
    }

    pub fn label_width(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, label)| &label[..]))
    }
}

fn round_values(axis: &Axis, most: usize) -> Vec<f64> {
    let mut ticks = axis.ticks(most);
    // A log axis shorter than a decade can hold only two of 1, 2 and 5.
    if ticks.len() < 3 && axis.max < 10.0 * axis.min {
        let linear = Axis {
            scale: Scale::Linear,
            ..axis.clone()
        };
        ticks = linear.ticks(most);
    }
    ticks.into_iter().map(|tick| tick.value).collect()
}

/// The positions and values of evenly spaced cells, chosen so that they are as round as can be.
fn cell_ticks(cells: &[f64], most: usize) -> Vec<(f64, f64)> {
    let tightest = cells.len().div_ceil(most).max(1);
    let choices = (tightest..2 * tightest).flat_map(|step| (0..step).map(move |from| (from, step)));
    let picked = |(from, step)| (from..cells.len()).step_by(step);
    let digits = |i: usize| format!("{:e}", cells[i].abs()).find('e').unwrap_or(0);
    let best = choices.min_by_key(|&choice| picked(choice).map(digits).max().unwrap_or(usize::MAX));
    let tick = |i: usize| ((i as f64 + 0.5) / cells.len() as f64, cells[i]);
    best.into_iter().flat_map(picked).map(tick).collect()
}

/// 1 to 9 in each decade of a log axis, or only the decades if they are short.
fn minor_values(axis: &Axis, length: f64) -> Vec<f64> {
    if axis.scale == Scale::Linear {
        return Vec::new();
    }
    let (low, high) = (axis.min.log10(), axis.max.log10());
    let digits = match length / (high - low) {
        20.0.. => 9,
        4.0.. => 1,
        _ => 0,
    };
    let decade = |power| (1..=digits).map(move |digit| f64::from(digit) * 10f64.powi(power));
    (low.floor() as i32..=high.ceil() as i32)
        .flat_map(decade)
        .collect()
}
