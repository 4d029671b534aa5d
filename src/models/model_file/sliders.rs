//! A file's constants and true values as parameters.

use crate::contract::Parameter;
use crate::language::Setting;
use std::collections::BTreeSet;
use std::sync::Mutex;

/// Settings of a run and output columns. A file's own of such a name is called `model.NAME`.
const TAKEN: [&str; 16] = [
    "alpha",
    "order",
    "delta",
    "n",
    "seed",
    "estimator",
    "model",
    "loss",
    "truth",
    "reps",
    "precision",
    "quantity",
    "method",
    "value",
    "se",
    "note",
];
/// The end of a range that the file leaves open.
const FAR: f64 = 1e100;
const LONGEST: f64 = 1000.0;

/// Text that lives for ever. Equal texts share one copy, so reloading a file leaks only what is new.
pub fn interned(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().expect("no holder panics");
    let kept = known
        .get(text)
        .copied()
        .unwrap_or_else(|| String::leak(text.into()));
    known.insert(kept);
    kept
}

/// α, the order, the file's `settings` and δ, interned likewise.
pub fn parameters(settings: &[Setting]) -> &'static [Parameter] {
    static KNOWN: Mutex<Vec<&[Parameter]>> = Mutex::new(Vec::new());
    let mut list = vec![Parameter::ALPHA, Parameter::ORDER];
    list.extend(settings.iter().map(parameter).chain([Parameter::DELTA]));
    let mut known = KNOWN.lock().expect("no holder panics");
    known
        .iter()
        .copied()
        .find(|&other| *other == list)
        .unwrap_or_else(|| {
            let kept: &[Parameter] = list.leak();
            known.push(kept);
            kept
        })
}

/// The name in the file of the setting behind `parameter`, if there is one.
pub fn name_in_file(parameter: &Parameter) -> Option<&'static str> {
    parameter
        .role
        .is_none()
        .then(|| parameter.name.trim_start_matches("model."))
}

fn parameter(setting: &Setting) -> Parameter {
    let Setting {
        name,
        range: [low, high],
        ..
    } = setting;
    let key = if TAKEN.contains(&&**name) {
        format!("model.{name}")
    } else {
        name.clone()
    };
    let (symbol, about) = match setting.is_true_value {
        true => (format!("{name}₀"), format!("The true value of {name}.")),
        false => (
            key.clone(),
            format!("The constant {name} of the model file."),
        ),
    };
    let value = setting.value.unwrap_or(0.0);
    let mut parameter = Parameter::real(interned(&key), value, low.max(-FAR), high.min(FAR))
        .described(interned(&symbol), interned(&about));
    (parameter.role, parameter.whole, parameter.synthetic_only) =
        (None, setting.is_whole, setting.is_true_value);
    let parameter = with_slider(parameter, setting);
    match (setting.value, setting.is_derived) {
        (None, _) => parameter.optional("not given"),
        (_, true) => parameter.optional("as the file computes it"),
        _ => parameter,
    }
}

/// A slider over a constant's range, or else around the value. A true value stays off its bounds.
fn with_slider(parameter: Parameter, setting: &Setting) -> Parameter {
    let (value, [low, high]) = (parameter.default, setting.range);
    if setting.is_whole {
        let top = if high.is_finite() {
            high.floor()
        } else {
            (10.0 * value).min(LONGEST).max(value)
        };
        let bottom = if low.is_finite() {
            low.ceil()
        } else {
            value.min(1.0)
        };
        return if bottom >= 1.0 {
            parameter.scaling(bottom, top)
        } else {
            stepped(parameter, bottom, top, 1.0, false)
        };
    }
    let is_scale = value > 0.0
        && high.is_infinite()
        && (low == 0.0 || (low.is_infinite() && !setting.is_true_value));
    if is_scale {
        return parameter.scaling(value / 10.0, value * 10.0);
    }
    if low > 0.0 && high.is_finite() && high >= 50.0 * low && !setting.is_true_value {
        return parameter.scaling(low, high);
    }
    let reach = 4.0 * value.abs().max(1.0);
    let [bottom, top] = if (high - low).is_finite() {
        [low, high]
    } else {
        [low.max(value - reach), high.min(value + reach)]
    };
    stepped(parameter, bottom, top, 0.0, setting.is_true_value)
}

/// About 20 to 50 round steps.
fn stepped(parameter: Parameter, low: f64, high: f64, least_step: f64, is_open: bool) -> Parameter {
    let rough = (high - low) / 50.0;
    let unit = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * unit)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * unit)
        .max(least_step);
    let inset = if is_open { step } else { 0.0 };
    let tidy = |x: f64| crate::numerics::text::rounded(x, 12).parse().unwrap_or(x);
    parameter.stepping(tidy(low + inset), tidy(high - inset), step)
}
