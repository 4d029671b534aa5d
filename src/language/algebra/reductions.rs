//! Sums over a block, in lanes of a fixed width so that they vectorise and keep their order.

use super::tape::BLOCK;
use crate::numerics::branchless;
use std::f64::consts::LN_2;

const LANES: usize = 16;
/// A lane multiplies 16 factors of a block. If none is below this, it cannot underflow.
const LEAST_FACTOR: f64 = 1e-18;

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn sum(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for chunk in chunks {
        for k in 0..LANES {
            lanes[k] += chunk[k];
        }
    }
    let quarter = |k: usize| (lanes[k] + lanes[k + 4]) + (lanes[k + 8] + lanes[k + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3)) + rest.iter().sum::<f64>()
}

/// Σ log(`shift` + x) over one block, as the logarithm of one product where that is safe. The shift
/// is 0 or 1.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn sum_of_logs(shift: f64, values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let (mut lanes, mut least) = ([1.0; LANES], [1.0; LANES]);
    for chunk in chunks {
        for k in 0..LANES {
            let factor = shift + chunk[k];
            lanes[k] *= factor;
            least[k] = if factor < least[k] { factor } else { least[k] };
        }
    }
    let (mut last, mut is_safe) = (1.0, true);
    for x in rest {
        last *= shift + x;
        is_safe &= shift + x >= LEAST_FACTOR;
    }
    let mut exponents = 0;
    for k in 0..LANES {
        is_safe &= (least[k] >= LEAST_FACTOR) & (lanes[k] < f64::INFINITY);
        let bits = lanes[k].to_bits();
        exponents += (bits >> 52) as i64 - 1023;
        lanes[k] = f64::from_bits(bits & ((1 << 52) - 1) | 1023 << 52);
    }
    let quarter = |k: usize| (lanes[k] * lanes[k + 4]) * (lanes[k + 8] * lanes[k + 12]);
    let product = (quarter(0) * quarter(2)) * (quarter(1) * quarter(3)) * last;
    let total = exponents as f64 * LN_2 + product.ln();
    // Adding 1 rounds each small x, which shows if the total is small too.
    let keeps_digits = shift == 0.0 || total.abs() > 1e-3 * values.len() as f64;
    if is_safe && product < f64::INFINITY && keeps_digits {
        return total;
    }
    let mut logs = [0.0; BLOCK];
    for (log, &x) in logs.iter_mut().zip(values) {
        *log = if shift == 0.0 {
            branchless::ln(x)
        } else {
            branchless::ln_1p(x)
        };
    }
    sum(&logs[..values.len()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::{assert_close, log_grid};

    #[test]
    fn a_sum_of_logs_survives_any_range() {
        for (low, high) in [(0.5, 30.0), (1e-300, 1e-3), (1e3, 1e300), (1e-17, 1e-16)] {
            for count in [3, 16, 200, 256] {
                let values = log_grid(low, high, count);
                assert_close(
                    sum_of_logs(0.0, &values),
                    values.iter().map(|x| x.ln()).sum(),
                    1e-13,
                );
            }
        }
        assert_close(sum_of_logs(1.0, &[1e-17; 40]), 4e-16, 1e-14);
        assert!(sum_of_logs(0.0, &[-1.0; 32]).is_nan() && sum_of_logs(0.0, &[-1.0; 2]).is_nan());
        assert_eq!(sum_of_logs(1.0, &[-1.0; 20]), f64::NEG_INFINITY);
    }
}
