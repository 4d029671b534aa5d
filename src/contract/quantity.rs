//! The name and meaning of everything that can be reported.

use super::error::{InputError, choose};

macro_rules! quantities {
    ($($variant:ident, $name:literal, $label:literal, $about:literal;)*) => {
        /// Something that is reported for a scenario at a sample size n.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Quantity {
            $(#[doc = $about] $variant,)*
        }

        impl Quantity {
            /// Every quantity. A later release may add some at the end.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in reports and in `--quantities`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub(crate) fn label(self) -> &'static str {
                match self { $(Self::$variant => $label),* }
            }

            pub(crate) fn about(self) -> &'static str {
                match self { $(Self::$variant => $about),* }
            }
        }
    };
}

quantities! {
    SqError, "sq_error", "E‖θ̂−θ₀‖²",
        "The squared distance from the estimate to the truth, averaged over datasets and draws.";
    Kl, "kl", "E KL", "The average of KL(P₀‖P_θ̂): how far the fitted law is from the true one.";
    Renyi, "renyi", "E Dₐ",
        "The average Rényi divergence of order a from the fitted law to the true one.";
    Hellinger2, "hellinger2", "E H²", "The average squared Hellinger distance, 1 − ∫√(pq).";
    Llr, "llr", "E LRₙ",
        "The average log-likelihood ratio of θ₀ to θ̂ per observation. Overfitting makes it negative.";
    Risk, "risk", "risk", "The chosen predictor's average loss on new data.";
    TrainRisk, "train_risk", "training risk", "The chosen predictor's average loss on its sample.";
    GenGap, "gen_gap", "generalisation gap", "Risk minus training risk.";
    ExcessRisk, "excess_risk", "excess risk", "Risk minus that of the best predictor.";
    SeparatedShare, "separated_share", "separated samples",
        "The share of samples whose classes a hyperplane separates, so that no MLE exists.";
    SqErrorUnseparated, "sq_error_unseparated", "E‖θ̂−θ₀‖² if unseparated",
        "The squared error, averaged over the samples that have an MLE.";
    KlUnseparated, "kl_unseparated", "E KL if unseparated",
        "KL(P₀‖P_θ̂), averaged over the samples that have an MLE.";
    RenyiUnseparated, "renyi_unseparated", "E Dₐ if unseparated",
        "The Rényi divergence, averaged over the samples that have an MLE.";
    UnconvergedShare, "unconverged_share", "unconverged replicates",
        "The share of replicates whose fit failed its diagnostic. They stay in every average.";
    Mi, "mi", "I(θ̂;S)", "The mutual information: how much the estimate reveals about the sample.";
    MiLower, "mi_lower", "I(θ̂;S) from below",
        "A contrastive lower bound on the information. It never enters a bound.";
    MiUpper, "mi_upper", "I(θ̂;S) from above",
        "An upper bound on the information: E KL(ρ̂‖π′) for a π′ that does not depend on the sample.";
    MiLimit, "mi_limit", "limit of I", "Where the information settles as n grows.";
    KlPrior, "kl_prior", "E KL(ρ̂‖π)",
        "How far the posterior moves from the prior. PAC-Bayes pays this in place of the information.";
    PriorMismatch, "prior_mismatch", "KL(ρ̄‖π)",
        "How far the average posterior is from the prior: E KL(ρ̂‖π) − I. This is the log n.";
    FreeEnergy, "free_energy", "free energy",
        "The average of −log ∫exp(−h)dπ, with h the tempered empirical loss: the least that ρ(h) + KL(ρ‖π) can be.";
    RateDN, "rate_d_n", "d/n", "The rate that the information bound gives.";
    RateDLogN, "rate_d_log_n", "d log n / n", "The rate that classical PAC-Bayes gives.";
    BoundMi, "bound_mi", "MI bound", "The main theorem: E Dₐ ≤ (a·E LRₙ + I/n)/(1−a).";
    BoundPacBayes, "bound_pac_bayes", "PAC-Bayes",
        "The classical bound: the main theorem with E KL(ρ̂‖π) in place of I.";
    BoundHellinger, "bound_hellinger", "Hellinger bound",
        "The main theorem at a = ½: E H² ≤ E LRₙ + 2·I/n.";
    BoundOracle, "bound_oracle", "oracle bound",
        "B(0): the PAC-Bayes bound with the sample averaged out. Its rate is d log n / n.";
    BoundLocalised, "bound_localised", "localised bound",
        "The least B(β): information measured against a prior drawn in towards θ₀. Its rate is d/n.";
    BestBeta, "best_beta", "best β", "The β at which B(β) is least.";
    CAlpha, "c_alpha", "c(α)", "Assumption 1: the largest ratio of KL to the Rényi divergence over Θ.";
    DPrior, "d_prior", "d(π)", "Assumption 2: the prior's dimension around θ₀, sup t·ψ′(t).";
    DVariational, "d_variational", "d(F)",
        "Assumption 2′: that dimension as the variational family sees it, sup of ψ_F(2t) − ψ(t).";
    BoundRate, "bound_rate", "rate bound",
        "E KL ≤ α·(2·c(α)/(1−α))²·d(π)/n, under Assumptions 1 and 2 (or 2′).";
    BoundGaussian, "bound_gaussian", "Gaussian bound",
        "The explicit bound for a Gaussian mean: E‖θ̂−θ₀‖² ≤ v(4d + ‖θ₀‖²/2σ²)/(α(1−α)²n).";
    ConjectureLhs, "conjecture_lhs", "|E KL − E LRₙ|", "The left side of a tempting conjecture that is false.";
    ConjectureRhs, "conjecture_rhs", "√(I/2n)", "The right side of that false conjecture.";
    LogCover, "log_cover", "log cover", "The logarithm of the number of boxes that tile Θ.";
    Epsilon, "epsilon", "ε", "The farthest that a parameter can be from its box's centre.";
    BoundCover, "bound_cover", "cover bound",
        "The main theorem for the MLE on a cover, with the log of its size in place of the information.";
    BoundMle, "bound_mle", "MLE bound", "The cover bound, plus the price of moving ε to the true MLE.";
    BestCells, "best_cells", "best cells", "The number of cells that makes the MLE bound least.";
    BestEpsilon, "best_epsilon", "best ε", "The ε of that best cover.";
    BoundMleBest, "bound_mle_best", "best MLE bound",
        "The MLE bound on the best cover. Its rate is d log n / n.";
    BoundGen, "bound_gen", "√(I/2n)", "The information bound on the generalisation gap.";
    BoundGenPacBayes, "bound_gen_pac_bayes", "√(KL/2n)", "Its PAC-Bayes form, with E KL(ρ̂‖π) for I.";
    BoundGenFinite, "bound_gen_finite", "√(log M/2n)", "The classical bound among M predictors.";
    BoundErm, "bound_erm", "ERM bound", "For the empirical risk minimiser: risk ≤ the best risk + √(log M/2n).";
    KlFloor, "kl_floor", "KL floor",
        "In a wrong model, KL(P₀‖P_θ*): how far even the best parameter θ* is from the truth.";
    ExcessKl, "excess_kl", "excess KL", "In a wrong model, E KL less its floor.";
    ExcessLlr, "excess_llr", "excess LRₙ", "In a wrong model, E LRₙ measured against θ* in place of the truth.";
    ExcessRenyi, "excess_renyi", "excess Dₐ",
        "In a wrong model, E log P₀((p_θ̂/p*)ᵃ)/(a−1). It measures closeness to θ* only while it is positive.";
    BoundExcess, "bound_excess", "excess bound",
        "The main theorem about θ*: excess Dₐ ≤ (a·excess LRₙ + I/n)/(1−a). Not from Khribch and Alquier.";
    SafeAlpha, "safe_alpha", "safe α",
        "In a wrong model, the largest α at which the posterior is as wide as its centre's spread, for large n.";
    Coverage, "coverage", "coverage",
        "The chance that the central 95% posterior interval of the first coordinate holds the best parameter.";
    MiOne, "mi_one", "I(θ̂;X₁)", "How much the estimate reveals about one observation. It is at most I/n.";
    BoundIndividual, "bound_individual", "one-point bound",
        "E Dₐ ≤ (a·E LRₙ + I(θ̂;X₁))/(1−a): below the main theorem, and finite for the MLE. Not from Khribch and Alquier.";
    BoundProbable, "bound_probable", "1−δ bound",
        "The mean of a bound that each dataset obeys with probability 1 − δ: PAC-Bayes, paying log(1/δ). Not from Khribch and Alquier.";
    Exceedance, "exceedance", "share over the 1−δ bound",
        "The share of datasets that break their own 1−δ bound. It is at most δ.";
    ExceedanceMi, "exceedance_mi", "share over the MI bound",
        "The share of datasets that break their own MI bound. It is not small: the main theorem is about averages.";
    LossQ05, "loss_q05", "5% quantile", "The chosen loss of θ̂ is below this in 5% of datasets and draws.";
    LossQ50, "loss_q50", "median", "The chosen loss of θ̂ is below this in half of datasets and draws.";
    LossQ95, "loss_q95", "95% quantile", "The chosen loss of θ̂ is below this in 95% of datasets and draws.";
    LowerBoundRenyi, "lower_bound_renyi", "lower bound on Dₐ",
        "This posterior cannot do better: the highest B(β) past its pole at β = 1−α. Not from Khribch and Alquier.";
    LowerBoundKl, "lower_bound_kl", "lower bound on KL",
        "This posterior's E KL cannot be lower, given how little of the prior lies near θ₀. Not from Khribch and Alquier.";
    LowerBoundSqError, "lower_bound_sq_error", "lower bound on error",
        "This posterior's squared error cannot be lower, given how little of the prior lies near θ₀. Not from Khribch and Alquier.";
    FreeEnergyStep, "free_energy_step", "step",
        "What one more observation adds to the free energy: about d/(2n). At α = 1, the KL error of predicting it.";
    LearningCoefficient, "learning_coefficient", "learning coefficient",
        "nα·(E KL + E LRₙ)/2, at this n. It tends to Watanabe's λ, which is d/2 in a regular model. Not from Khribch and Alquier.";
    PriorDimension, "prior_dimension", "prior dimension",
        "t·ψ′(t) at t = nα: how fast the prior's mass near θ₀ thins out, at this n. It tends to λ too. Not from Khribch and Alquier.";
}

impl std::str::FromStr for Quantity {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        choose("quantity", name, Self::ALL, Self::name)
    }
}

impl Quantity {
    /// `text` with each quantity's label in place of its name.
    pub(crate) fn with_labels(text: &str) -> String {
        let is_break = |c: char| !(c.is_ascii_alphanumeric() || c == '_');
        let relabelled = text.split_inclusive(is_break).flat_map(|piece| {
            let word = piece.trim_end_matches(is_break);
            let named = Self::ALL.iter().find(|quantity| quantity.name() == word);
            [
                named.map_or(word, |quantity| quantity.label()),
                &piece[word.len()..],
            ]
        });
        relabelled.collect()
    }

    /// The level, if this is a quantile of the chosen loss.
    pub(crate) fn quantile_level(self) -> Option<f64> {
        match self {
            Self::LossQ05 => Some(0.05),
            Self::LossQ50 => Some(0.5),
            Self::LossQ95 => Some(0.95),
            _ => None,
        }
    }

    /// Whether this is a share of datasets that break their own bound.
    pub(crate) fn is_exceedance(self) -> bool {
        matches!(self, Self::Exceedance | Self::ExceedanceMi)
    }

    /// Its counterpart that is measured against θ*, for a wrong model.
    pub(crate) fn excess(self) -> Self {
        match self {
            Self::Kl => Self::ExcessKl,
            Self::Llr => Self::ExcessLlr,
            Self::Renyi => Self::ExcessRenyi,
            other => other,
        }
    }

    /// Whether this is an average over the samples that have an MLE.
    pub(crate) fn is_conditional(self) -> bool {
        matches!(
            self,
            Self::SqErrorUnseparated | Self::KlUnseparated | Self::RenyiUnseparated
        )
    }
}
