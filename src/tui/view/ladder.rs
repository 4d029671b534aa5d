//! The Bound view's ladder: each bound at the cursor's n, with its numbers filled in.

use super::painter::{BOLD, PLAIN, Painter, Spans};
use crate::charts::{style_of, theorem_loss};
use crate::model::Quantity::{self, *};
use crate::numerics::text::{rounded, shortest};
use crate::theory::{Point, Status};
use ratatui::layout::Rect;

/// From this width there is room for each formula in symbols beside its numbers.
const WIDE: u16 = 110;
/// From this height there is room for headings, and for the reason that an assumption holds.
const TALL: u16 = 30;

/// A bound, its short name, its formula, and what it gives away over the rung before.
const RUNGS: [(Quantity, &str, &str, &str); 11] = [
    (
        BoundMi,
        "MI",
        "(a·llr + mi/n)/(1−a)",
        "one change of measure",
    ),
    (
        BoundPacBayes,
        "PAC",
        "(a·llr + kl_prior/n)/(1−a)",
        "the prior's mismatch: the log n",
    ),
    (
        BoundOracle,
        "oracle",
        "ψ(nα)/(n(1−α))",
        "fitting each sample",
    ),
    (
        BoundLocalised,
        "local",
        "(ψ(nα) − ψ_D(nβ))/(n(1−α−β))",
        "nothing: it wins the log n back",
    ),
    (
        BoundRate,
        "kl ≤",
        "α(2c/(1−α))²·d/n",
        "worst-case constants",
    ),
    (
        BoundCover,
        "cover",
        "(a·min K + log_cover/n)/(1−a)",
        "every cell as if equally likely",
    ),
    (
        BoundMle,
        "MLE",
        "slack + (a·K + log_cover/n)/(1−a)",
        "moving ε from the cover",
    ),
    (BoundMleBest, "best", "the same on the best cover", ""),
    (BoundGen, "MI", "√(mi/2n)", "Hoeffding's inequality"),
    (
        BoundGenPacBayes,
        "PAC",
        "√(kl_prior/2n)",
        "the prior's mismatch",
    ),
    (
        BoundGenFinite,
        "log M",
        "√(log M/2n)",
        "every predictor as if equally likely",
    ),
];

pub fn lines(painter: &Painter, point: &Point, area: Rect) -> Vec<Spans> {
    let (width, is_tall) = (area.width.saturating_sub(2), area.height >= TALL);
    let (theme, loss) = (painter.theme, theorem_loss(&point.premises));
    let value = |quantity| {
        point.reading(quantity).map(|r| {
            format!(
                "{}{}",
                if r.se.is_some() { "≈" } else { "" },
                rounded(r.value, 3)
            )
        })
    };
    let method = match point.reading(loss).and_then(|reading| reading.se) {
        Some(se) => format!("± {}; ≈ is simulated", rounded(se, 1)),
        None => "exact".into(),
    };
    let rungs = RUNGS.iter().filter_map(|&(bound, name, formula, price)| {
        let ratio = point.ratio(bound, if bound == BoundRate { Kl } else { loss });
        let ratio = ratio.map_or(String::new(), |ratio| {
            format!("{}×", rounded(ratio.value, 3))
        });
        let filled = filled_in(point, bound).unwrap_or(formula.into());
        Some(vec![
            (name.into(), theme.ink(style_of(bound).1)),
            (value(bound)?, BOLD),
            (ratio, PLAIN),
            (formula.into(), PLAIN),
            (filled, theme.muted()),
            (price.into(), PLAIN),
        ])
    });
    let headings = [
        "",
        "value",
        "ratio",
        "formula",
        "with the numbers",
        "what it gives away",
    ];
    let headings = headings.map(|text| (text.into(), theme.muted())).to_vec();
    let name = if loss == Renyi { loss.label() } else { "gap" };
    let mut rows = vec![vec![
        (name.into(), theme.accent()),
        (value(loss).unwrap_or("–".into()), BOLD),
    ]];
    rows.extend(rungs);
    if width < WIDE {
        rows[1..].iter_mut().for_each(|row| _ = row.remove(3));
    } else if is_tall {
        rows.insert(0, headings);
    }
    let top = usize::from(width >= WIDE && is_tall);
    let mut lines = painter.columns(rows, width);
    lines[top].push((
        format!("at n = {}, {method}", shortest(point.n() as f64)),
        theme.muted(),
    ));
    lines.extend(assumptions(painter, point, width, is_tall));
    if is_tall {
        lines.insert(0, Vec::new());
    }
    lines
}

/// Those that fail come first, in case there is no room for all.
fn assumptions(painter: &Painter, point: &Point, width: u16, is_tall: bool) -> Vec<Spans> {
    let theme = painter.theme;
    let (holding, others): (Vec<_>, Vec<_>) = point
        .assumptions()
        .into_iter()
        .partition(|assumption| assumption.status == Status::Holds);
    let explained = others.iter().chain(holding.iter().filter(|_| is_tall));
    let explained = explained.flat_map(|assumption| {
        let mark = match assumption.status {
            Status::Holds => ("✓", theme.good()),
            Status::Fails => ("✗", theme.bad()),
            Status::Unknown => ("?", theme.doubtful()),
        };
        painter.hang(mark, 2, &assumption.to_string(), width)
    });
    let named = holding.iter().filter(|_| !is_tall);
    let named = named.map(|held| vec![("✓ ".into(), theme.good()), (held.name.into(), PLAIN)]);
    explained.chain(painter.flow(named, width)).collect()
}

/// A bound's formula with this point's numbers, where they are all finite.
fn filled_in(point: &Point, bound: Quantity) -> Option<String> {
    let premises = &point.premises;
    let raw = |quantity| Some(point.reading(quantity)?.value).filter(|value| value.is_finite());
    let text = |value: f64| rounded(value, 3);
    let number = |quantity| raw(quantity).map(text);
    let (size, n) = (point.n() as f64, shortest(point.n() as f64));
    let (a, rest) = (rounded(premises.order, 6), text(1.0 - premises.order));
    let theorem =
        |fit, complexity| Some(format!("({a}·{fit} + {}/{n})/{rest}", number(complexity)?));
    let root = |complexity: String| Some(format!("√({complexity}/(2·{n}))"));
    // The terms that are not quantities of their own are recovered from the bounds.
    let psi = || Some(raw(BoundOracle)? * size * (1.0 - premises.alpha));
    match bound {
        BoundMi => theorem(number(Llr)?, point.information()),
        BoundPacBayes => theorem(number(Llr)?, KlPrior),
        BoundOracle => Some(format!("{}/({n}·{rest})", text(psi()?))),
        BoundLocalised => {
            let room = 1.0 - premises.alpha - raw(BestBeta)?;
            let refund = if raw(BestBeta)? == 0.0 {
                0.0
            } else {
                psi()? - raw(bound)? * size * room
            };
            Some(format!(
                "({} − {})/({n}·{})",
                text(psi()?),
                text(refund),
                text(room)
            ))
        }
        BoundRate => Some(format!(
            "{a}·(2·{}/{rest})²·{}/{n}",
            number(CAlpha)?,
            number(premises.dimension_quantity())?
        )),
        BoundCover => theorem(
            text(((1.0 - premises.order) * raw(bound)? - raw(LogCover)? / size) / premises.order),
            LogCover,
        ),
        BoundMle => Some(format!(
            "at ε = {}, log_cover = {}",
            number(Epsilon)?,
            number(LogCover)?
        )),
        BoundMleBest => Some(format!(
            "at ε = {}, {} cells",
            number(BestEpsilon)?,
            shortest(raw(BestCells)?)
        )),
        BoundGen => root(number(point.information())?),
        BoundGenPacBayes => root(number(KlPrior)?),
        _ => root(text(premises.facts.bounded_loss?.log_predictors)),
    }
}
