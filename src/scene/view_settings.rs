//! How a scenario is looked at. None of this changes a result.

use super::Chart;
use crate::contract::{InputError, Parameter, Quantity, choose};
use crate::fit::temper::Method;
use crate::models::MODELS;
use crate::numerics::text::shortest;
use crate::simulation::{Scenario, TARGET, USER_SERIES, parse_size};
use crate::theory::{BOUNDS, BoundSide};

pub const BETA: Parameter = Parameter::real("beta", 0.0, 0.0, 1000.0).described(
    "β",
    "How far the prior is drawn in towards θ₀. B(β) is an upper bound for β < 1−α, and a lower one past that.",
);

pub const DATASETS: Parameter = Parameter::count("datasets", 12, 1, 200)
    .described("dataset", "How many datasets have been drawn.")
    .stepping(1.0, 200.0, 1.0);

pub const SHIFT: Parameter = Parameter::real("shift", 1.5, -4.0, 4.0)
    .described(
        "ρ mean",
        "The mean of your ρ, in posterior standard deviations from the posterior's.",
    )
    .stepping(-4.0, 4.0, 0.25);

pub const STRETCH: Parameter = Parameter::real("stretch", 1.5, 0.1, 4.0)
    .described(
        "ρ sd",
        "The standard deviation of your ρ, as a multiple of the posterior's.",
    )
    .stepping(0.1, 3.0, 0.1);

/// The series that are neither a quantity nor an estimator.
const OTHER_SERIES: &str = "simulated rate_d_n rate_d_log_n rate_fast rate_own bound_beta chosen \
    rate_slow bound_past_pole pole half_dimension \
    log_predictors posterior running_average earlier average prior localised_prior truth objective \
    best_objective fisher ratio local_ratio reverse_kl promised over under own_bound own_probable \
    upper lower mean robust criterion sandwich safebayes loo";

/// The key of a series of any chart, since what is hidden stays so from chart to chart.
pub fn series_named(name: &str) -> Result<&'static str, InputError> {
    let estimators = MODELS
        .iter()
        .flat_map(|model| model.estimators())
        .map(|e| e.name());
    let quantities = Quantity::ALL.iter().map(|quantity| quantity.name());
    let mut keys = Vec::from_iter(quantities.chain(estimators).chain(OTHER_SERIES.split(' ')));
    keys.extend(USER_SERIES);
    keys.sort_unstable();
    keys.dedup();
    choose("series", name, &keys, |key| key)
}

#[derive(Clone, Debug, PartialEq)]
pub struct ViewSettings {
    pub chart: Chart,
    /// The cursor sits on the simulated n nearest to this.
    pub cursor: u64,
    /// Whether rates are multiplied by n; None for wherever they are d/n and d log n / n.
    pub times_n: Option<bool>,
    /// False for only the few curves that make the chart's point.
    pub has_all_curves: bool,
    /// Whether the rates have the band of the loss's quantiles.
    pub has_quantiles: bool,
    pub beta: f64,
    /// The keys of the series that are not drawn.
    pub hide: Vec<String>,
    pub target: Option<f64>,
    pub datasets: u64,
    pub shift: f64,
    pub stretch: f64,
    /// The parameter of the map and the profile; None for the first.
    pub across: Option<&'static str>,
    /// The map's bound; None for the first that is finite.
    pub bound: Option<Quantity>,
    /// The profile's quantity; None for the loss with its bounds.
    pub quantity: Option<Quantity>,
    /// The Data view's coefficient; None for the first.
    pub term: Option<String>,
    /// The way of choosing α whose curve it shows.
    pub method: Method,
}

/// What a scenario file and `plot` start from. The explorer starts from [`opening`](Self::opening).
impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            chart: Chart::Rates,
            cursor: 1000,
            times_n: Some(false),
            has_all_curves: true,
            has_quantiles: false,
            beta: BETA.default,
            hide: Vec::new(),
            target: None,
            datasets: DATASETS.default as u64,
            shift: SHIFT.default,
            stretch: STRETCH.default,
            across: None,
            bound: None,
            quantity: None,
            term: None,
            method: Method::Coverage,
        }
    }
}

impl ViewSettings {
    /// Every setting, as [`assign`](Self::assign) reads it.
    pub fn settings(&self) -> [(&'static str, String); 16] {
        let optional = |text: Option<&str>| text.unwrap_or("auto").to_owned();
        [
            ("chart", self.chart.name().into()),
            ("cursor", self.cursor.to_string()),
            (
                "times_n",
                optional(self.times_n.map(|is_on| is_on.to_string()).as_deref()),
            ),
            ("beta", shortest(self.beta)),
            ("hide", self.hide.join(",")),
            ("target", optional(self.target.map(shortest).as_deref())),
            ("datasets", self.datasets.to_string()),
            ("shift", shortest(self.shift)),
            ("stretch", shortest(self.stretch)),
            ("across", optional(self.across)),
            ("bound", optional(self.bound.map(Quantity::name))),
            ("quantity", optional(self.quantity.map(Quantity::name))),
            (
                "curves",
                if self.has_all_curves { "all" } else { "few" }.into(),
            ),
            ("quantiles", self.has_quantiles.to_string()),
            ("term", optional(self.term.as_deref())),
            ("method", self.method.name().into()),
        ]
    }

    pub fn assign(&mut self, key: &str, text: &str, scenario: &Scenario) -> Result<(), InputError> {
        let text = text.trim();
        let number = |parameter: Parameter| Ok(parameter.parse(text)?.unwrap_or(parameter.default));
        let given = Some(text).filter(|text| !text.eq_ignore_ascii_case("auto"));
        match choose(
            "view setting",
            key,
            &self.settings().map(|pair| pair.0),
            |key| key,
        )? {
            "chart" => self.chart = Chart::named(text)?,
            "cursor" => self.cursor = parse_size(text)?,
            "times_n" => {
                let word = choose("times_n", text, &["true", "false", "auto"], |word| word)?;
                self.times_n = word.parse().ok();
            }
            "curves" => {
                self.has_all_curves = choose("curves", text, &["all", "few"], |word| word)? == "all"
            }
            "quantiles" => {
                self.has_quantiles =
                    choose("quantiles", text, &["true", "false"], |word| word)? == "true"
            }
            "term" => self.term = given.map(String::from),
            "method" => self.method = choose("method", text, &Method::ALL, Method::name)?,
            "beta" => self.beta = number(BETA)?,
            "hide" => {
                let keys = text.split(',').filter(|key| !key.trim().is_empty());
                self.hide = keys
                    .map(|key| series_named(key).map(String::from))
                    .collect::<Result<_, _>>()?;
            }
            "target" => self.target = TARGET.parse(text)?,
            "datasets" => self.datasets = number(DATASETS)? as u64,
            "shift" => self.shift = number(SHIFT)?,
            "stretch" => self.stretch = number(STRETCH)?,
            "across" => {
                self.across = given
                    .map(|name| scenario.setup.parameter(name).map(Parameter::name))
                    .transpose()?
            }
            "bound" => {
                let upper = BOUNDS.iter().filter(|bound| bound.side == BoundSide::Upper);
                let bounds = Vec::from_iter(upper.map(|bound| bound.quantity));
                self.bound = given
                    .map(|name| choose("bound", name, &bounds, Quantity::name))
                    .transpose()?
            }
            _ => self.quantity = given.map(str::parse).transpose()?,
        }
        Ok(())
    }
}
