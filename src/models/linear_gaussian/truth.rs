//! The losses of a Gaussian mean against data whose noise covariance is φ times the model's.
//!
//! Each is a function of K = ½(θ−θ₀)ᵀA(θ−θ₀), which is KL(P₀‖P_θ) less its floor.

use super::forms::hellinger_from_exponent;
use crate::contract::Divergences;
use crate::contract::Quantity::{self, *};
use crate::numerics::divergence::{exp_excess, renyi_of_rates};

#[derive(Clone, Copy)]
pub struct Truth {
    pub dispersion: f64,
    dimension: f64,
    order: f64,
    /// The floors of Dₐ, and of −log(1 − H²).
    floors: (f64, f64),
}

impl Truth {
    pub fn new(dispersion: f64, dimension: usize, order: f64) -> Self {
        let mut this = Self {
            dispersion,
            dimension: dimension as f64,
            order,
            floors: (0.0, 0.0),
        };
        this.floors = (this.renyi_floor(order), 0.5 * this.renyi_floor(0.5));
        this
    }

    pub fn is_wrong(self) -> bool {
        self.dispersion != 1.0
    }

    pub fn kl_floor(self) -> f64 {
        0.5 * self.dimension * exp_excess(self.dispersion.ln())
    }

    fn renyi_floor(self, order: f64) -> f64 {
        0.5 * self.dimension * renyi_of_rates(self.dispersion.ln(), order)
    }

    /// a·φ + 1 − a: the noise's variance as the divergence of that order sees it.
    pub fn blend(self, order: f64) -> f64 {
        1.0 + order * (self.dispersion - 1.0)
    }

    /// The losses and `llr`, under the names that they are reported by.
    pub fn quantities(self) -> &'static [Quantity] {
        match self.is_wrong() {
            true => &[SqError, ExcessKl, Renyi, Hellinger2, ExcessLlr, ExcessRenyi],
            false => &[SqError, Kl, Renyi, Hellinger2, Llr],
        }
    }

    /// The slope and the floor of a divergence that is linear in K.
    pub fn line(self, loss: Quantity) -> (f64, f64) {
        let a = self.order;
        match loss {
            Renyi => (a / self.blend(a), self.floors.0),
            ExcessRenyi if self.is_wrong() => (a * (1.0 - a * self.dispersion) / (1.0 - a), 0.0),
            ExcessRenyi => (a, 0.0),
            _ => (1.0, 0.0),
        }
    }

    /// H², from the part of −log(1 − H²) that is above its floor.
    pub fn hellinger2(self, exponent: f64) -> f64 {
        hellinger_from_exponent(exponent + self.floors.1)
    }

    /// A loss at one θ.
    pub fn loss(self, loss: Quantity, sq_error: f64, k: f64) -> f64 {
        let (slope, floor) = self.line(loss);
        match loss {
            SqError => sq_error,
            Hellinger2 => self.hellinger2(0.25 * k / self.blend(0.5)),
            _ => slope * k + floor,
        }
    }

    pub fn divergences(self, k: f64, order: f64) -> Divergences {
        let renyi = |order: f64| order * k / self.blend(order) + self.renyi_floor(order);
        Divergences::new(k + self.kl_floor(), renyi(1.0), renyi(order))
    }
}
