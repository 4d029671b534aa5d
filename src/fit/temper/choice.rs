//! The ways of choosing α, and what each finds.

use crate::numerics::text::rounded;

/// The probability of the intervals that α is chosen for.
pub const LEVEL: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Sandwich,
    Coverage,
    SafeBayes,
    LeaveOneOut,
}

impl Method {
    pub const ALL: [Self; 4] = [
        Self::Sandwich,
        Self::Coverage,
        Self::SafeBayes,
        Self::LeaveOneOut,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sandwich => "sandwich",
            Self::Coverage => "coverage",
            Self::SafeBayes => "safebayes",
            Self::LeaveOneOut => "loo",
        }
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Sandwich => "intervals of the right size on average",
            Self::Coverage => "95% intervals that cover in resampled tables",
            Self::SafeBayes => "predicting each row from those before it",
            Self::LeaveOneOut => "predicting each row from all the others",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub method: Method,
    /// Or why this table has none.
    pub answer: Result<Answer, String>,
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub alpha: f64,
    /// The α that the data cannot tell from it; for `Coverage`, that the resamples cannot.
    pub range: Option<(f64, f64)>,
    /// How it was found, and how to use it.
    pub remarks: Vec<String>,
    /// What the method looked at, by increasing α. For `Sandwich` it is the posterior's variance
    /// over the robust one, and for `Coverage` the share of intervals that cover. For the other
    /// two it is the log score less its best value.
    pub curve: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Debug)]
pub struct CurvePoint {
    pub alpha: f64,
    pub value: f64,
    /// Its standard error.
    pub error: f64,
}

impl Answer {
    /// Says so if α is at an end of the range that was searched.
    pub fn remark_on_ends(&mut self, lowest: f64, highest: f64) {
        if self.alpha <= lowest || self.alpha >= highest {
            let (lowest, highest) = (rounded(lowest, 2), rounded(highest, 2));
            self.remarks.push(format!(
                "it is at an end of the search, from {lowest} to {highest}"
            ));
        }
    }

    pub fn remark_if_above_one(&mut self) {
        if self.alpha > 1.0 {
            self.remarks.push("it is above 1, so use 1".into());
        }
    }
}

/// The α to refit with for intervals: that of `Coverage`, or failing it of `Sandwich`, up to 1.
pub fn for_intervals(choices: &[Choice]) -> Option<(Method, f64)> {
    [Method::Coverage, Method::Sandwich]
        .into_iter()
        .find_map(|method| {
            let choice = choices.iter().find(|choice| choice.method == method)?;
            Some((method, choice.answer.as_ref().ok()?.alpha.min(1.0)))
        })
}
