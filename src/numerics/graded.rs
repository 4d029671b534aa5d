//! A rule on a line for several integrands at once, whose peaks may be of any width and anywhere.
//!
//! It is the trapezoid rule in u(x) = Σ asinh((x − c)/ε), with a term for each peak or cliff at c, of
//! width ε. The nodes are then even in the logarithm of their distance from it, which serves every
//! wider peak there too. Peaks are found among the nodes themselves, and the step is halved until the
//! rule agrees with that on every other node.

use super::optimise::Valley;

/// The rule on every other node is to be this near. For a smooth integrand the error is its square.
const AGREEMENT: f64 = 1e-3;
const MOST_CENTRES: usize = 64;
/// A cliff is a fall of this many nats between two nodes, from within `CLIFF_TOP` of the highest.
const CLIFF: f64 = 100.0;
const CLIFF_TOP: f64 = 15.0;

/// A place round which the nodes gather.
#[derive(Clone, Copy, Debug)]
pub struct Centre {
    pub at: f64,
    pub width: f64,
}

/// Where to integrate, and how hard to try.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// Every integrand is negligible beyond these.
    pub ends: [f64; 2],
    /// The widest peak.
    pub bulk: Centre,
    /// A place that may be a peak too narrow to be seen from any other.
    pub hint: f64,
    pub step: f64,
    pub halvings: usize,
    /// An integral whose logarithm is below this need not converge.
    pub floor: f64,
}

/// The integrands at one place, or their integrals. The first is the sharpest, and shows the peaks.
#[derive(Clone, Debug)]
pub struct Heights<T> {
    pub logs: Vec<f64>,
    /// The relative error of each. Empty if they have none.
    pub errors: Vec<f64>,
    pub payload: T,
}

impl<T> Heights<T> {
    fn depth(&self) -> f64 {
        match -self.logs[0] {
            depth @ ..1e150 => depth,
            _ => f64::INFINITY,
        }
    }
}

/// A peak is resolved at this fall from its top. One that is far down matters only to blunter integrands.
fn allowed_fall(depth: f64) -> f64 {
    0.5 + 0.01 * depth.max(0.0)
}

impl Line {
    /// The integrals, with each node's log weight and payload. `heights` gives None to give up.
    pub fn integrate<T>(
        &self,
        heights: impl Fn(&[f64]) -> Option<Vec<Heights<T>>>,
    ) -> Option<Heights<Vec<(f64, T)>>> {
        let depth = |x: f64| heights(&[x]).map_or(f64::INFINITY, |found| found[0].depth());
        let (mut centres, mut halvings) = (vec![self.bulk], 0);
        let mut coarser = Vec::new();
        loop {
            let step = self.step * 0.5_f64.powi(halvings as i32);
            let (places, log_weights) = nodes(&centres, self.ends, step);
            let is_known = |k: usize| k.is_multiple_of(2) && k / 2 < coarser.len();
            let known = Vec::from_iter((0..places.len()).map(is_known));
            let fresh = (0..places.len()).filter(|&k| !known[k]).map(|k| places[k]);
            let mut fresh = heights(&Vec::from_iter(fresh))?.into_iter();
            let mut kept = std::mem::take(&mut coarser).into_iter();
            let take = |&is_known: &bool| if is_known { kept.next() } else { fresh.next() };
            let found: Vec<Heights<T>> = known.iter().map(take).collect::<Option<_>>()?;

            let depths = found.iter().map(Heights::depth);
            let mut profile = Vec::from_iter(places.iter().copied().zip(depths));
            if centres.len() == 1 && !places.contains(&self.hint) {
                let place = places.partition_point(|&x| x < self.hint);
                profile.insert(place, (self.hint, depth(self.hint)));
            }
            let new = self.unresolved(&profile, &centres[1..], depth);
            if !new.is_empty() {
                centres.extend(new);
                (centres.len() <= MOST_CENTRES).then_some(())?;
                continue;
            }
            let sums = (0..found[0].logs.len()).map(|k| sum(&found, &log_weights, k));
            let sums = Vec::from_iter(sums);
            let is_settled = |&[log, own, _]: &[f64; 3]| log < self.floor || own < AGREEMENT;
            if halvings == self.halvings || sums.iter().all(is_settled) {
                let payloads = found.into_iter().map(|node| node.payload);
                return Some(Heights {
                    logs: sums.iter().map(|sum| sum[0]).collect(),
                    errors: sums.iter().map(|sum| sum[1] + sum[2]).collect(),
                    payload: log_weights.into_iter().zip(payloads).collect(),
                });
            }
            (coarser, halvings) = (found, halvings + 1);
        }
    }

    /// The peaks and cliffs in a `profile` of (x, depth) that are none of the `known` ones.
    fn unresolved(
        &self,
        profile: &[(f64, f64)],
        known: &[Centre],
        depth: impl Fn(f64) -> f64,
    ) -> Vec<Centre> {
        let least = profile.iter().map(|p| p.1).fold(f64::INFINITY, f64::min);
        let locate = |three: &[(f64, f64)]| {
            let (left, here, right) = (three[0], three[1], three[2]);
            let steeper = if left.1 > right.1 { left } else { right };
            let is_known = |centre: &Centre| (left.0..=right.0).contains(&centre.at);
            if here.1.is_infinite() || known.iter().any(is_known) {
                return None;
            }
            let (fall, resolution) = (
                steeper.1 - here.1,
                4e-15 * self.bulk.width.max(here.0.abs()),
            );
            let (at, width) = if here.1 < left.1 && here.1 <= right.1 {
                (fall > 2.0 * allowed_fall(here.1)).then_some(())?;
                let lowest = here;
                let Valley {
                    left,
                    lowest,
                    right,
                } = Valley {
                    left,
                    lowest,
                    right,
                }
                .narrowed(&depth, allowed_fall, resolution);
                // A side that lies far inside the peak says nothing of its width.
                let reach = |side: (f64, f64)| {
                    let share = (side.1 - lowest.1) / allowed_fall(lowest.1);
                    (side.0 - lowest.0).abs() / share.clamp(1e-4, 1.0).sqrt()
                };
                (lowest.0, reach(left).min(reach(right)))
            } else {
                let is_near_top =
                    here.1 < least + CLIFF_TOP && fall > CLIFF + 10.0 * here.1.max(0.0);
                is_near_top.then(|| cliff(&depth, here, steeper, resolution))?
            };
            Some(Centre {
                at,
                width: width.max(resolution),
            })
        };
        profile.windows(3).filter_map(locate).collect()
    }
}

/// The place and the width of the cliff between two points (x, depth), by bisection.
fn cliff(
    depth: impl Fn(f64) -> f64,
    mut top: (f64, f64),
    mut foot: (f64, f64),
    resolution: f64,
) -> (f64, f64) {
    let brink = top.1 + 3.0;
    while foot.1 - top.1 > 1.0 && (foot.0 - top.0).abs() > resolution {
        let middle = top.0.midpoint(foot.0);
        match depth(middle) {
            found if found < brink => top = (middle, found),
            found => foot = (middle, found),
        }
    }
    (top.0, (foot.0 - top.0).abs())
}

/// The places at which u is a whole number of steps past the first end, and their log weights.
fn nodes(centres: &[Centre], [low, high]: [f64; 2], step: f64) -> (Vec<f64>, Vec<f64>) {
    let warp = |x: f64| {
        centres.iter().fold((0.0, 0.0), |(u, slope), centre| {
            let z = (x - centre.at) / centre.width;
            let root = (1.0 + z * z).sqrt();
            let asinh = (z.abs() + root).ln().copysign(z);
            (u + asinh, slope + 1.0 / (centre.width * root))
        })
    };
    let (mut x, (start, mut slope)) = (low, warp(low));
    let (mut places, mut log_weights) = (Vec::new(), Vec::new());
    for k in 0..=((warp(high).0 - start) / step) as usize {
        // log u′ changes by at most 1 for each unit of u, so Newton's method cannot go astray.
        for _ in 0..8 {
            let u;
            (u, slope) = warp(x);
            let miss = start + k as f64 * step - u;
            x += miss / slope;
            if miss.abs() < 1e-9 {
                break;
            }
        }
        places.push(x);
        log_weights.push((step / slope).ln());
        x += step / slope;
    }
    (places, log_weights)
}

/// The logarithm of integral `k`, the relative error of the rule, and that which its nodes bring.
fn sum<T>(nodes: &[Heights<T>], log_weights: &[f64], k: usize) -> [f64; 3] {
    let logs = || (nodes.iter().zip(log_weights)).map(|(node, weight)| node.logs[k] + weight);
    let top = logs().fold(f64::NEG_INFINITY, f64::max);
    let (mut halves, mut inherited) = ([0.0; 2], 0.0);
    for (at, log) in logs().enumerate().filter(|pair| pair.1 > top - 40.0) {
        let term = (log - top).exp();
        halves[at % 2] += term;
        inherited += term * nodes[at].errors.get(k).unwrap_or(&0.0);
    }
    match halves[0] + halves[1] {
        0.0 => [f64::NEG_INFINITY, 0.0, 0.0],
        total => [
            top + total.ln(),
            (halves[0] - halves[1]).abs() / total,
            inherited / total,
        ],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::assert_close;
    use std::f64::consts::PI;

    /// ∫ exp(−t·`loss`(x)) for t = 1e12 and 1e4.
    fn integrals(loss: impl Fn(f64) -> f64) -> Vec<f64> {
        let line = Line {
            ends: [-9.0, 9.0],
            bulk: Centre {
                at: 0.0,
                width: 1.0,
            },
            hint: 0.0,
            step: 0.25,
            halvings: 3,
            floor: f64::NEG_INFINITY,
        };
        let at = |&x: &f64| Heights {
            logs: vec![-1e12 * loss(x), -1e4 * loss(x)],
            errors: Vec::new(),
            payload: (),
        };
        let found = line.integrate(|xs| Some(xs.iter().map(at).collect()));
        found.unwrap().logs.iter().map(|log| log.exp()).collect()
    }

    #[test]
    fn two_narrow_peaks_between_the_same_nodes_are_both_found() {
        let found = integrals(|x| ((x - 2.31) * (x - 2.32)).powi(2));
        assert_close(found[0], 2.0 * (PI / 1e12).sqrt() / 0.01, 1e-3);
    }

    #[test]
    fn a_peak_at_a_jump_is_integrated_from_the_jump() {
        let found = integrals(|x| if x < 0.7 { f64::INFINITY } else { x - 0.7 });
        assert_close(found[0], 1e-12, 1e-2);
        assert_close(found[1], 1e-4, 1e-6);
    }

    #[test]
    fn a_plateau_is_integrated_up_to_its_cliffs() {
        let found = integrals(|x| 1e-12 * x * x + (x.abs() - 1.0).max(0.0).powi(2));
        // ∫ exp(−x²) from −1 to 1, and half a narrow peak at each end.
        assert_close(
            found[0],
            1.493_648_266 + (PI / 1e12).sqrt() / 1f64.exp(),
            1e-7,
        );
    }
}
