//! The best Gaussian law of a family.

use super::gaussian::Gaussian;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Point masses: the optimum is the mode, and its law is the Laplace approximation.
    Mode,
    MeanField,
    FullRank,
}

#[derive(Clone, Debug)]
pub struct Optimum {
    pub law: Gaussian,
    /// ρ(h); for a mode, h there.
    pub loss: f64,
    /// ρ(h) + KL(ρ‖π); for a mode, loss + penalty there.
    pub objective: f64,
    pub steps: usize,
    pub converged: bool,
}

impl Optimum {
    /// Stands in where no search has ended.
    pub fn unsearched(law: Gaussian) -> Self {
        Self {
            law,
            loss: 0.0,
            objective: 0.0,
            steps: 0,
            converged: false,
        }
    }
}
