//! How to read each chart, for someone who has not heard the talk.

use super::Chart;

impl Chart {
    #[rustfmt::skip]
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Watch => "A dozen datasets grow, a row at a time and then ever faster. Each turns the prior into a posterior: \
                how likely each value of θ is, given its data. Blue is one of them, grey the others, and green their average. On \
                the fixed axis they narrow to a spike, ever farther from the prior: that distance grows like log n. Zoomed in, \
                they keep their spread about their average: that distance is the information, and it stops growing. The error, \
                traced below, follows the information.",
            Self::Rates => "A dataset has n observations from a model with d parameters, whose true value is θ₀. The estimate θ̂ \
                is drawn from the posterior, and the loss says how far off it is on average. Does it fall like d/n, or like the \
                slower d log n / n? Multiplied by n, the first is level and the second climbs.",
            Self::Estimators => "The same loss for each way of estimating, on the same datasets. Curves that run side by side \
                share a rate, and differ only by a constant.",
            Self::Bound => "The classical bound B(0) measures the posterior against the prior, and times n it climbs like log n. \
                B(β) first draws the prior in towards the truth θ₀, by an amount β. Press b for the workings: each bound \
                at the cursor, how many times the loss it is, and its formula with the numbers.",
            Self::Beta => "At one sample size, drawing the prior in towards θ₀ first lowers the bound, and then raises it as β \
                nears 1−α. Past that pole the same formula is a lower bound, so the loss lies between the two branches.",
            Self::Cover => "The MLE can reveal infinitely much, so the theorem is applied to a grid of cells that covers Θ. \
                Coarse cells miss the truth, and fine ones cost information.",
            Self::Epsilon => "ε is the farthest that a parameter can be from the centre of its cell. With more data, smaller \
                cells are worth their cost.",
            Self::Tightness => "Each bound divided by the loss that it bounds. At 1 it has no slack. A level curve has the \
                loss's own rate, and a climbing one a slower rate.",
            Self::Information => "The mutual information I(θ̂;S) is how much the estimate reveals about the sample. PAC-Bayes \
                pays the posterior's distance from the prior instead. The gap between them is where its log n comes from.",
            Self::Mi => "The mutual information I(θ̂;S) is how much the estimate reveals about the sample. Where it has no \
                formula it lies between the two curves.",
            Self::Regret => "Predict each observation from those before it, and add up what you lose against knowing θ₀. At α = 1 \
                that total is the free energy. Observation n adds a step of about d/(2n), so the total grows like (d/2)·log n, \
                which is BIC's penalty. The error is like one step. PAC-Bayes pays the total ÷ n, and so has the log n.",
            Self::Plane => "One dataset's posterior, seen from above. Each shade is the smallest region that holds its share. In a \
                regular model the regions turn into small ellipses. In a singular one they cling to a curve or a cross, all of \
                which fits equally well.",
            Self::Posterior => "One dataset gives one posterior ρ̂, here along a single coordinate. Their average over all \
                datasets is ρ̄. The mutual information is the average KL divergence from ρ̂ to ρ̄.",
            Self::Ellipses => "For one dataset, each ellipse holds 95% of a posterior in the first two coordinates. Mean-field \
                has independent coordinates, so its ellipse cannot tilt.",
            Self::Objective => "Any law ρ for θ pays ρ(h), its average misfit, plus KL(ρ‖π), its distance from the prior. \
                Donsker and Varadhan showed that the sum has a floor, which only the tempered posterior reaches.",
            Self::Map => "Each cell is a bound divided by the loss, at one sample size and one value of a parameter. Dark cells \
                are tight. A cell with ? is mostly noise, and one with – has no value.",
            Self::Profile => "One parameter moves along the x axis, while n and the other parameters stay as they are.",
            Self::Divergences => "Three ways to say how far the law with parameter θ is from the true one, as one coordinate \
                of θ moves.",
            Self::Ratio => "The theorem bounds the Rényi divergence Dₐ. It bounds KL too if KL ÷ Dₐ stays below some constant \
                for every θ, which is Assumption 1.",
            Self::Orders => "The Rényi divergence has an order a between 0 and 1, and grows with it.",
            Self::Coverage => "A posterior gives a 95% interval for the first coordinate of θ. If the data vary more than the model \
                allows, it is too narrow, and holds the best parameter θ* less often than that. A smaller α widens it, and \
                the safe α repairs it. Raise φ, the dispersion, to make the model wrong.",
            Self::Datasets => "The theorem bounds the loss averaged over datasets. Here each dot is one dataset: its own loss, \
                against the theorem's right side for it alone. Many lie above the diagonal. Adding log(1/δ) gives a bound that \
                all but a share δ of them obey.",
            Self::Intervals => "Your table, fitted at each α. A smaller α trusts the model less, and widens every interval. \
                Where the band meets the robust lines, it is as wide as the table's own scatter warrants. The upright lines are \
                the four choices of `mib-tui temper`: sandwich and coverage for intervals, safebayes and loo for prediction.",
            Self::Choice => "Each way of choosing α follows a curve: to where it meets a level, for intervals, or to its \
                peak, for prediction. Change the method to see the others.",
            Self::Audit => "Each row is a result of the theory, with the values of its left and right sides here. A theorem \
                holds, is violated, is unresolved because the simulation is too noisy, or is not applicable. The conjecture is \
                false, and f finds a case that refutes it.",
        }
    }
}
