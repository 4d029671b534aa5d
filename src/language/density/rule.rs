//! Nodes for sums and integrals over a law's variable.
//!
//! The line is cut at each centre and each end of a support. The pieces get double-exponential
//! rules (Takahasi and Mori), which crowd towards the cuts and reach far into the tails. So kinks,
//! jumps, poles at an end and heavy tails all converge quickly.

use crate::language::laws::Bulk;
use crate::numerics::quadrature::bisected;
use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

/// Each level halves the step, and reaches further.
pub const LEVELS: usize = 5;
/// A longer stretch of whole numbers is summed by panels.
const MOST_COUNTS: f64 = 4_096.0;
/// A panel that is no wider than this is summed term by term.
const NARROW_PANEL: f64 = 256.0;

/// Where one of the laws under an integral lives.
#[derive(Clone, Copy)]
pub struct Landmark {
    pub support: [f64; 2],
    pub bulk: Bulk,
}

/// In increasing order.
#[derive(Default)]
pub struct Rule {
    pub at: Vec<f64>,
    pub weights: Vec<f64>,
}

/// Nodes, as their distance from a cut and their weight.
type Distances = Vec<(f64, f64)>;

/// For each level, the nodes on (0, ∞), and on (0, ½] of a unit interval.
static STANDARD: LazyLock<[[Distances; 2]; LEVELS]> = LazyLock::new(|| {
    std::array::from_fn(|level| {
        let (step, last) = (
            0.125 / f64::from(1 << level),
            (28 + 4 * level as i32) << level,
        );
        let middles = |count: i32| (-last..count).map(move |k| step * (f64::from(k) + 0.5));
        let unbounded = |t: f64| {
            let distance = (FRAC_PI_2 * t.sinh()).exp();
            (distance, step * FRAC_PI_2 * t.cosh() * distance)
        };
        let bounded = |t: f64| {
            let share = 1.0 / (1.0 + (-PI * t.sinh()).exp());
            (share, step * PI * t.cosh() * share * (1.0 - share))
        };
        [
            middles(last).map(unbounded).collect(),
            middles(0).map(bounded).collect(),
        ]
    })
});

impl Rule {
    /// For an integral within `limits`. Where the densities are smooth, close centres share a cut.
    pub fn continuous(marks: &[Landmark], limits: [f64; 2], is_smooth: bool, level: usize) -> Self {
        let low = marks
            .iter()
            .map(|mark| mark.support[0])
            .fold(f64::INFINITY, f64::min)
            .max(limits[0]);
        let high = marks
            .iter()
            .map(|mark| mark.support[1])
            .fold(f64::NEG_INFINITY, f64::max)
            .min(limits[1]);
        let is_inside = |x: &f64| x.is_finite() && (low..=high).contains(x);
        let mut cuts: Vec<f64> = marks
            .iter()
            .flat_map(|mark| mark.support)
            .chain([low, high])
            .filter(is_inside)
            .collect();
        for Bulk { centre, scale } in marks.iter().map(|mark| mark.bulk) {
            if is_inside(&centre)
                && !(is_smooth && cuts.iter().any(|cut| (cut - centre).abs() < 0.5 * scale))
            {
                cuts.push(centre);
            }
        }
        cuts.sort_by(f64::total_cmp);
        let mut rule = Self::default();
        let (Some(&first), Some(&last)) = (cuts.first(), cuts.last()) else {
            return rule;
        };
        let scale =
            (marks.iter().map(|mark| mark.bulk.scale.ln()).sum::<f64>() / marks.len() as f64).exp();
        let [unbounded, bounded] = &STANDARD[level];
        if low < first {
            rule.add(first, -scale, unbounded.iter().rev());
        }
        for pair in cuts.windows(2).filter(|pair| pair[0] < pair[1]) {
            rule.add(pair[0], pair[1] - pair[0], bounded.iter());
            rule.add(pair[1], pair[0] - pair[1], bounded.iter().rev());
        }
        if last < high {
            rule.add(last, scale, unbounded.iter());
        }
        rule
    }

    /// A node that rounds onto its cut is left out, since a density may be infinite there.
    fn add<'a>(&mut self, cut: f64, length: f64, nodes: impl Iterator<Item = &'a (f64, f64)>) {
        for (distance, weight) in nodes {
            let at = cut + length * distance;
            if at != cut && at.is_finite() {
                self.at.push(at);
                self.weights.push(length.abs() * weight);
            }
        }
    }

    /// For a sum over whole numbers. A wide law that is far from its ends is summed in strides.
    pub fn discrete(marks: &[Landmark], level: usize) -> Self {
        let stretch = |&Landmark {
                           support: [low, high],
                           bulk,
                       }: &Landmark| {
            let reach = f64::from(8 << level) * (bulk.scale + 1.0);
            let (first, last) = ((bulk.centre - reach).floor(), (bulk.centre + reach).ceil());
            let stride = if low < first && last < high {
                (bulk.scale / 8.0).floor().max(1.0)
            } else {
                1.0
            };
            [first.max(low), last.min(high), stride]
        };
        let mut stretches: Vec<[f64; 3]> = marks.iter().map(stretch).collect();
        stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
        stretches.dedup_by(|next, kept| {
            let overlaps = next[0] <= kept[1];
            if overlaps {
                *kept = [kept[0], kept[1].max(next[1]), kept[2].min(next[2])];
            }
            overlaps
        });
        let mut rule = Self::default();
        for [first, last, stride] in stretches {
            let steps = ((last - first) / stride).floor();
            if steps <= MOST_COUNTS {
                (0..=steps as u32).for_each(|k| rule.push(first + f64::from(k) * stride, stride));
            } else if steps.is_finite() {
                rule.push(first, 0.5);
                rule.add_panels(marks, first, last);
                rule.push(last, 0.5);
            }
        }
        rule
    }

    /// The integral of the terms' broken line, which is their sum less half of each end.
    fn add_panels(&mut self, marks: &[Landmark], left: f64, right: f64) {
        let (width, middle) = (right - left, (0.5 * (left + right)).floor());
        let distance = |x: f64| (left - x).max(x - right);
        let follows = |mark: &Landmark| {
            width <= mark.bulk.scale.max(distance(mark.bulk.centre))
                && mark.support.iter().all(|&end| width <= distance(end))
        };
        if width <= NARROW_PANEL {
            for k in 0..width as u32 {
                self.push(left + f64::from(k), 0.5);
                self.push(left + f64::from(k + 1), 0.5);
            }
        } else if marks.iter().all(follows) || middle <= left || right <= middle {
            for node in bisected(left, right, |_, _| true).unwrap_or_default() {
                self.push(node.at.floor(), node.weight * (1.0 - node.at.fract()));
                self.push(node.at.ceil(), node.weight * node.at.fract());
            }
        } else {
            self.add_panels(marks, left, middle);
            self.add_panels(marks, middle, right);
        }
    }

    fn push(&mut self, at: f64, weight: f64) {
        match self.weights.last_mut() {
            Some(last) if self.at.last() == Some(&at) => *last += weight,
            _ => {
                self.at.push(at);
                self.weights.push(weight);
            }
        }
    }
}
