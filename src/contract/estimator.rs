//! The ways of turning a sample into a law on Θ.

/// An estimator: a law ρ̂(S) on the parameter space, from which θ̂ is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Estimator {
    /// The posterior ∝ likelihoodᵅ × prior.
    Tempered,
    /// The best Gaussian approximation to it with diagonal covariance.
    MeanField,
    /// The best Gaussian approximation to it with full covariance.
    FullRank,
    /// The maximum likelihood estimator.
    Mle,
    /// The MLE over a finite ε-cover of Θ.
    NetMle,
    /// The empirical risk minimiser, with ties broken uniformly.
    Erm,
    /// The law ∝ exp(−λ·n·training risk) under a uniform prior.
    Gibbs,
    /// A point mass at the tempered posterior's mean.
    PosteriorMean,
}

impl Estimator {
    /// The estimators that update a prior with a tempered likelihood.
    pub(crate) const POSTERIORS: &[Self] = &[Self::Tempered, Self::MeanField, Self::FullRank];

    /// Those, and whatever else depends on α and the prior.
    pub(crate) const WITH_PRIOR: &[Self] = &[
        Self::Tempered,
        Self::MeanField,
        Self::FullRank,
        Self::PosteriorMean,
    ];

    /// The name that `--estimator` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tempered => "tempered",
            Self::MeanField => "mean-field",
            Self::FullRank => "full-rank",
            Self::Mle => "mle",
            Self::NetMle => "net-mle",
            Self::Erm => "erm",
            Self::Gibbs => "gibbs",
            Self::PosteriorMean => "posterior-mean",
        }
    }

    /// Its name in a few words.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Tempered => "tempered posterior",
            Self::MeanField => "mean-field Gaussian",
            Self::FullRank => "full-rank Gaussian",
            Self::Mle => "maximum likelihood",
            Self::NetMle => "MLE on a cover",
            Self::Erm => "least training risk",
            Self::Gibbs => "Gibbs posterior",
            Self::PosteriorMean => "posterior mean",
        }
    }

    /// What θ̂ is.
    pub(crate) fn definition(self) -> String {
        let link = match self {
            Self::Mle => "the point of",
            Self::Erm => "the one of",
            Self::NetMle | Self::PosteriorMean => "the",
            _ => "a draw from the",
        };
        format!("θ̂: {link} {}", self.title())
    }

    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::Tempered => "The posterior with the likelihood raised to the power α.",
            Self::MeanField => {
                "The Gaussian with independent coordinates nearest to the tempered posterior."
            }
            Self::FullRank => "The Gaussian nearest to the tempered posterior.",
            Self::Mle => "The parameter of greatest likelihood.",
            Self::NetMle => "The most likely centre among the boxes that tile Θ.",
            Self::Erm => "The predictor of least training risk; ties are broken at random.",
            Self::Gibbs => "A predictor drawn with weight exp(−λ·n·training risk).",
            Self::PosteriorMean => "The mean of the tempered posterior, as a point estimate.",
        }
    }

    pub(crate) fn is_posterior(self) -> bool {
        Self::POSTERIORS.contains(&self)
    }

    pub(crate) fn has_prior(self) -> bool {
        Self::WITH_PRIOR.contains(&self)
    }

    /// Whether the sample fixes θ̂.
    pub(crate) fn is_point(self) -> bool {
        matches!(self, Self::Mle | Self::NetMle | Self::PosteriorMean)
    }

    pub(crate) fn is_variational(self) -> bool {
        matches!(self, Self::MeanField | Self::FullRank)
    }
}
